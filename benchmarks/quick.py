"""Replay the quick stage 1 on held-out users, for the figures in docs/recommender.md.

python benchmarks/quick.py search [ORDER:PAGES:DEPTH ...]    compare policies on validation users
python benchmarks/quick.py report [ORDER:PAGES:DEPTH ...]    score them on the reported users

A policy opens with PAGES pages in ORDER, and freezes the ranking once its top DEPTH are unseen.
Both arms have the same users, models and hidden ratings, and a hidden film answers "not seen".
It runs on the starter catalog, or on another's file in the media folder, given --ratings FILE.
"""

import argparse
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from ranking import starter

from recommender.algorithms.buckets import RULES, Rule
from recommender.algorithms.ensemble import Ensemble
from recommender.algorithms.holdout import Case, Fold, Holdout
from recommender.algorithms.likes import Likes
from recommender.algorithms.metrics import ndcg, ratio
from recommender.algorithms.model import Vector
from recommender.algorithms.offers import Ineligible, Offer, full_offer
from recommender.algorithms.quick import AnsweredPage, Questions, QuickPolicy, QuickSettings
from recommender.algorithms.ratings import Ratings
from recommender.seeding import draw

MIN_KEPT, MAX_ANSWERS = 0.93, 125
DEFAULT = f"rated:{QuickSettings().opening_pages}:{QuickSettings().depth}"
MOST_RATED = "rated:20:12"
SEARCH = [
    *(MOST_RATED, "liked:20:12", "covering:20:12"),
    *("rated:8:30", "rated:4:30", "rated:2:36", "rated:6:36", "rated:4:40"),
    *("rated:2:45", "rated:4:45", "liked:4:45", "rated:4:60"),
]


def covering(training: Ratings) -> np.ndarray:
    """Each next item adds most to the sum over users of the root of their likes found so far."""
    likes = Likes(training).matrix.toarray()
    found, merit = np.zeros(len(likes)), np.zeros(len(training.items))
    for left in range(len(merit), 0, -1):
        best = np.argmax(np.where(merit, -1, (np.sqrt(found + 1) - np.sqrt(found)) @ likes))
        merit[best] = left
        found += likes[:, best]
    return merit


ORDERS: dict[str, Callable[[Ratings], np.ndarray]] = {
    "rated": Ratings.counts,
    "liked": lambda training: training.select(training.liked()).counts(),
    "covering": covering,
}


class Remembering(Ensemble):
    """Most pages add no like, so their scores are those of the page before."""

    _last: tuple[object, dict[str, Vector]] = (None, {})

    def scores(self, liked: Collection[str], disliked: Collection[str] = ()) -> dict[str, Vector]:
        profile = (set(liked), set(disliked) if self.config.dislike_weight else None)
        if profile != self._last[0]:
            self._last = profile, super().scores(liked, disliked)
        return self._last[1]


@dataclass(frozen=True)
class Replayed:
    user: int
    answers: int
    quick: float
    full: float


def take_part(policy: QuickPolicy, case: Case, seed: int) -> tuple[int, Offer | Ineligible]:
    def answered(items: list[str], after_freeze: bool = False) -> AnsweredPage:
        return AnsweredPage({item: case.shown.get(item, "unseen") for item in items}, after_freeze)

    pages = [answered(items) for items in policy.opening(seed)]
    while isinstance(step := policy.step(pages, seed), Questions):
        pages.append(answered(step.items, step.after_freeze))
    return sum(len(page.answers) for page in pages), step


def quality(outcome: Offer | Ineligible, case: Case) -> float:
    """nDCG@10 of bucket A as it would be offered."""
    top = [triple[0][1] for triple in outcome.triples] if isinstance(outcome, Offer) else []
    return ndcg(top, case.hidden_likes)


def replay(fold: Fold, ensemble: Ensemble, name: str, rule: Rule) -> Iterator[Replayed]:
    order, pages, depth = name.split(":")
    items = ensemble.items
    pool = [items[i] for i in np.argsort(-ORDERS[order](fold.training), kind="stable")]
    policy = QuickPolicy(ensemble, pool, items, rule, QuickSettings(int(pages), int(depth)))
    for case in fold.cases:
        if case.hidden_likes:
            seed = draw(0, "case", case.user)
            answers, outcome = take_part(policy, case, seed)
            everything = dict.fromkeys(items, "unseen") | case.shown
            full = full_offer(ensemble, everything, items, rule, seed)
            yield Replayed(case.user, answers, quality(outcome, case), quality(full, case))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("what", choices=["search", "report"])
    parser.add_argument("policies", nargs="*")
    parser.add_argument("--rule", choices=RULES, default="paper")
    parser.add_argument("--ratings", type=Path)
    options = parser.parse_args()
    ratings = Ratings.from_bytes(options.ratings.read_bytes()) if options.ratings else starter()
    holdout, searching = Holdout(ratings), options.what == "search"
    folds = holdout.validation() if searching else holdout.reported()
    fitted = [(fold, Remembering.fit(fold.training)) for fold in folds]
    for name in options.policies or (SEARCH if searching else [MOST_RATED, DEFAULT]):
        started = time.process_time()
        rows = [row for each in fitted for row in replay(*each, name, options.rule)]
        users, answers = [row.user for row in rows], [row.answers for row in rows]
        kept = ratio(users, [row.quick for row in rows], [row.full for row in rows], seed=0)
        median, most = np.percentile(answers, [50, 90])
        print(
            f"{name:15} {len(set(users))} users; answers: median {median:.0f}, "
            f"mean {np.mean(answers):.0f}, 90th percentile {most:.0f}, most {max(answers)}; "
            f"nDCG@10 kept {kept.value:.1%} ({kept.low:.1%}-{kept.high:.1%}); "
            f"{time.process_time() - started:.0f} s of CPU",
            flush=True,
        )
        if not searching and name == DEFAULT and (median > MAX_ANSWERS or kept.value < MIN_KEPT):
            raise SystemExit(f"The default must keep {MIN_KEPT:.0%} in {MAX_ANSWERS} answers.")


if __name__ == "__main__":
    main()
