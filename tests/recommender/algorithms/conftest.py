import csv
import gzip
from pathlib import Path

import numpy as np
import pytest

from recommender.algorithms.ensemble import Ensemble
from recommender.algorithms.ratings import Ratings

STARTER = Path(__file__).parents[3] / "fixtures" / "starter"


@pytest.fixture(scope="package")
def planted():
    """Three camps of users. Each likes its own 20 items (a0-a19, say) and dislikes a few others."""
    random = np.random.RandomState(0)
    items = [f"{camp}{n}" for camp in "abc" for n in range(20)]
    triples = []
    for user in range(150):
        for item in items:
            own = item[0] == "abc"[user % 3]
            if random.rand() < (0.6 if own else 0.1):
                triples.append((user, item, 5 if own else random.choice([1, 1, 3, 4])))
    return Ratings.from_triples(items, triples, (1, 5))


@pytest.fixture(scope="package")
def ensemble(planted):
    return Ensemble.fit(planted)


@pytest.fixture(scope="package")
def starter():
    with (STARTER / "items.csv").open(encoding="utf-8") as file:
        items = [row["item"] for row in csv.DictReader(file)]
    with gzip.open(STARTER / "ratings.csv.gz", "rt") as file:
        triples = ((r["user"], r["item"], float(r["rating"])) for r in csv.DictReader(file))
        return Ratings.from_triples(items, triples, (0.5, 5))
