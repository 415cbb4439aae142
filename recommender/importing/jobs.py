"""The imports as background jobs. Their file arguments are the names of kept uploads."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

from recommender.catalogs import find_catalog, refit
from recommender.importing.movielens import import_movielens
from recommender.importing.tables import ImportOptions, import_catalog
from recommender.importing.tmdb import import_tmdb
from recommender.jobs.models import Job
from recommender.jobs.uploads import local
from recommender.progress import Progress
from recommender.sources.pool import PoolRule


def from_tables(
    progress: Progress,
    name: str,
    items: str,
    ratings: str,
    posters: str,
    options: dict[str, Any],
    new: bool = False,
) -> str:
    with ExitStack() as stack:
        files = _local(stack, items), _local(stack, ratings), _local(stack, posters)
        summary = import_catalog(
            name, *files, ImportOptions(**options), progress, follow_paths=False, new=new
        )
    if new:
        _link_job(name)
    return summary


def from_movielens(
    progress: Progress,
    name: str,
    edition: str,
    archive: str,
    review_counts: str,
    seed: int,
    rule: dict[str, Any],
) -> str:
    with ExitStack() as stack:
        source, counts = _local(stack, archive) or edition, _local(stack, review_counts)
        pool_rule = PoolRule(**{**rule, "genres": tuple(rule["genres"])})
        summary = import_movielens(name, source, pool_rule, seed, counts, progress)
    _link_job(name)
    return summary


def from_tmdb(progress: Progress, name: str, links: str, replace: bool, language: str) -> str:
    with ExitStack() as stack:
        return import_tmdb(find_catalog(name), _local(stack, links), replace, language, progress)


def fit_again(progress: Progress, name: str) -> str:
    return refit(find_catalog(name), progress)


def _link_job(name: str) -> None:
    """Let the page of the job that made a catalog lead to it."""
    running = Job.objects.filter(function__startswith=__name__, state=Job.State.RUNNING)
    running.filter(catalog=None, arguments__name=name).update(catalog=find_catalog(name))


def _local(stack: ExitStack, upload: str) -> Path | None:
    return stack.enter_context(local(upload)) if upload else None
