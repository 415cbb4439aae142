"""The recommender's figures in docs/figures.md.

python benchmarks/ranking.py quality [--dislike-weight W]    evaluation, as JSON
python benchmarks/ranking.py tuning [--rule widest]          the search behind the defaults
python benchmarks/ranking.py speed

Each runs on the starter catalog, or on generated ratings given --users N [--items N].
"""

import argparse
import csv
import gzip
import json
import resource
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from recommender.algorithms.buckets import RULES
from recommender.algorithms.ensemble import Ensemble, EnsembleConfig
from recommender.algorithms.evaluation import evaluate
from recommender.algorithms.ratings import Ratings
from recommender.algorithms.tuning import tune

T = TypeVar("T")

STARTER = Path(__file__).parents[1] / "fixtures" / "starter"
LIMIT_MS = 20


def starter() -> Ratings:
    with (STARTER / "items.csv").open(encoding="utf-8") as file:
        items = [row["item"] for row in csv.DictReader(file)]
    with gzip.open(STARTER / "ratings.csv.gz", "rt") as file:
        triples = ((r["user"], r["item"], float(r["rating"])) for r in csv.DictReader(file))
        return Ratings.from_triples(items, triples, (0.5, 5))


def generated(users: int, items: int, seed: int = 0) -> Ratings:
    """About 45 ratings a user, as in the starter, from eight tastes and a long tail."""
    random = np.random.default_rng(seed)
    traits = random.normal(size=(8, items))
    fame = 1 / (np.arange(items) + 30)
    parts: list[tuple[np.ndarray, ...]] = []
    for start in range(0, users, 2000):
        taste = random.normal(size=(min(2000, users - start), 8)) @ traits / 8**0.5
        chance = fame * np.exp(taste)
        chance *= random.lognormal(3.6, 0.8, (len(taste), 1)) / chance.sum(axis=1, keepdims=True)
        user, item = np.nonzero(random.random(chance.shape) < chance)
        value = np.clip(np.round(random.normal(3 + taste[user, item], 0.8)), 1, 5)
        parts.append(((user + start).astype("i4"), item.astype("i4"), value.astype("f4")))
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    return Ratings(tuple(map(str, range(items))), columns[0], columns[1], columns[2], (1, 5))


def timed(step: str, work: Callable[[], T]) -> T:
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    print(f"{step}: {time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)")
    return result


def speed(ratings: Ratings) -> None:
    print(f"{ratings.users:,} users, {len(ratings.items):,} items, {len(ratings.value):,} ratings")
    stored = timed("fit, with imports", lambda: Ensemble.fit(ratings)).to_bytes()
    ensemble = timed(f"load {len(stored) / 1e6:.1f} MB", lambda: Ensemble.from_bytes(stored))
    times = []
    for user in range(min(ratings.users, 500)):
        liked = [item for item, answer in ratings.answers(user).items() if answer == "liked"]
        start = time.perf_counter()
        ensemble.rank(liked, ensemble.items, seed=user)
        times.append((time.perf_counter() - start) * 1000)
    median, slow = np.percentile(times, [50, 99])
    print(f"rank every item: median {median:.2f} ms, 99th percentile {slow:.2f} ms")
    print("nDCG@10:", timed("evaluate", lambda: evaluate(ratings)).ndcg_at_10)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    if len(ratings.items) <= 400 and slow > LIMIT_MS:
        raise SystemExit(f"Ranking took more than {LIMIT_MS} ms.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("what", choices=["quality", "tuning", "speed"])
    parser.add_argument("--users", type=int)
    parser.add_argument("--items", type=int, default=400)
    parser.add_argument("--dislike-weight", type=float, default=0.0)
    parser.add_argument("--rule", choices=RULES, default="paper")
    options = parser.parse_args()
    data = generated(options.users, options.items) if options.users else starter()
    if options.what == "speed":
        speed(data)
    elif options.what == "quality":
        config = EnsembleConfig(dislike_weight=options.dislike_weight)
        print(json.dumps(evaluate(data, config).to_dict(), indent=2))
    else:
        print(json.dumps(tune(data, shown=RULES[options.rule]).to_dict(), indent=2))
