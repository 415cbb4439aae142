"""Finding and storing catalogs."""

from collections.abc import Sequence
from functools import lru_cache

from django.db import transaction

from recommender import storage
from recommender.algorithms.ensemble import Ensemble
from recommender.algorithms.ratings import Ratings
from recommender.errors import SlantError
from recommender.models import Catalog, Item


def find_catalog(name: str) -> Catalog:
    if catalog := Catalog.objects.filter(name=name).first():
        return catalog
    names = ", ".join(Catalog.objects.values_list("name", flat=True))
    remedy = f"Choose one of: {names}." if names else "Run demo --no-serve to add the starter one."
    raise SlantError(f"There is no catalog named {name!r}. {remedy}")


def store_catalog(
    catalog: Catalog, items: Sequence[Item], ratings: Ratings, ensemble: Ensemble
) -> None:
    """Save a new catalog whole. Its files are written first, outside the write lock."""
    catalog.ratings_file = storage.store("ratings", ratings.to_bytes(), ".npz")
    catalog.model_file = storage.store("models", ensemble.to_bytes(), ".npz")
    counts = dict(zip(ratings.items, ratings.counts(), strict=True))
    with transaction.atomic():
        catalog.save()
        for item in items:
            item.catalog = catalog
            item.rating_count = int(counts.get(item.key, 0))
        Item.objects.bulk_create(items)


@lru_cache(maxsize=8)
def load_ensemble(model_file: str) -> Ensemble:
    return Ensemble.from_bytes(storage.load(model_file))


def load_ratings(ratings_file: str) -> Ratings:
    return Ratings.from_bytes(storage.load(ratings_file))
