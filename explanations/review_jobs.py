"""Importing reviews and extracting aspects as background jobs."""

from contextlib import nullcontext

from django.core.files.storage import default_storage

from explanations.extraction import Extraction
from explanations.review_import import ReviewSource, import_reviews
from recommender.catalogs import find_catalog
from recommender.errors import SlantError
from recommender.jobs.uploads import local
from recommender.progress import Progress


def from_upload(
    progress: Progress, name: str, reviews: str, mapping: str, scale: str, per_sign: int, seed: int
) -> str:
    # The upload names the reviewers, so it stays only for a failure that a retry could mend.
    try:
        with local(reviews) as path, local(mapping) if mapping else nullcontext() as mapping_path:
            source = ReviewSource(path, mapping_path, scale)
            summary = import_reviews(find_catalog(name), source, per_sign, seed, progress=progress)
    except SlantError:
        default_storage.delete(reviews)
        raise
    default_storage.delete(reviews)
    return summary


def extract(progress: Progress, name: str, extractor: str, replace: bool, limit: int | None) -> str:
    return Extraction(find_catalog(name), extractor, replace, limit).run(progress)
