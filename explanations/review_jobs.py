"""Importing reviews and extracting aspects as background jobs."""

from contextlib import nullcontext

from django.core.files.storage import default_storage

from explanations.extraction import Extraction
from explanations.review_import import ReviewSource, import_reviews
from recommender.catalogs import find_catalog
from recommender.jobs.uploads import local
from recommender.progress import Progress


def from_upload(
    progress: Progress, name: str, reviews: str, mapping: str, scale: str, per_sign: int, seed: int
) -> str:
    with local(reviews) as path, local(mapping) if mapping else nullcontext() as mapping_path:
        source = ReviewSource(path, mapping_path, scale)
        summary = import_reviews(find_catalog(name), source, per_sign, seed, progress=progress)
    default_storage.delete(reviews)  # it names the reviewers
    return summary


def extract(progress: Progress, name: str, extractor: str, replace: bool, limit: int | None) -> str:
    return Extraction(find_catalog(name), extractor, replace, limit).run(progress)
