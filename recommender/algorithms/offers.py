"""What stage 1 ends in: sets of items to offer, or a reason that there are none."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from recommender.algorithms.buckets import PAPER, Rule, Shape, triple_ranks
from recommender.algorithms.ensemble import Ensemble

Answers = Mapping[str, str]
"""By item: unseen, disliked, neutral or liked. An item that was not asked about is absent."""


@dataclass(frozen=True)
class Offer:
    triples: list[list[tuple[int, str]]]
    """For each set, the rank and item in each bucket."""
    candidates: int
    """n, the length of the ranking."""

    @classmethod
    def cut(cls, ranking: Sequence[str], ranks: Sequence[Sequence[int]]) -> Self:
        return cls([[(rank, ranking[rank - 1]) for rank in each] for each in ranks], len(ranking))


@dataclass(frozen=True)
class Ineligible:
    reason: str


LIKED_NOTHING = Ineligible("liked nothing")
TOO_FEW_UNSEEN = Ineligible("too few unseen items")


def rank(ensemble: Ensemble, answers: Answers, candidates: Collection[str], seed: int) -> list[str]:
    liked = [item for item, answer in answers.items() if answer == "liked"]
    disliked = [item for item, answer in answers.items() if answer == "disliked"]
    return ensemble.rank(liked, candidates, seed, disliked)


def full_offer(
    ensemble: Ensemble,
    answers: Answers,
    recommendable: Collection[str],
    rule: Rule,
    seed: int,
    shape: Shape = PAPER,
) -> Offer | Ineligible:
    """The end of a full stage 1, in which the candidates are the items answered as unseen."""
    candidates = [item for item in recommendable if answers.get(item) == "unseen"]
    if "liked" not in answers.values():
        return LIKED_NOTHING
    if len(candidates) < shape.size:
        return TOO_FEW_UNSEEN
    ranking = rank(ensemble, answers, candidates, seed)
    return Offer.cut(ranking, triple_ranks(len(ranking), rule, shape))
