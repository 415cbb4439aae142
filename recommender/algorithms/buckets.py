"""Which ranks of a participant's ranking are shown, as buckets A, B and C."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal, get_args

TRIPLES = 12
MIN_CANDIDATES = 3 * TRIPLES

Rule = Literal["paper", "widest"]
Triple = tuple[int, int, int]
ShownRanks = Callable[[int], list[Triple]]


def triple_ranks(n: int, rule: Rule = "paper") -> list[Triple]:
    """The twelve triples' ranks in A, B and C, counted from 1, among `n` candidates.

    `paper` takes the first twelve ranks of each third. `widest` takes the top twelve, the middle
    twelve and the last twelve.
    """
    if n < MIN_CANDIDATES:
        raise ValueError(f"{TRIPLES} triples need {MIN_CANDIDATES} candidates, not {n}")
    if rule == "paper":
        above_b, above_c = n // 3, 2 * (n // 3)
    elif rule == "widest":
        above_b, above_c = (n - TRIPLES) // 2, n - TRIPLES
    else:
        raise ValueError(f"The rule is 'paper' or 'widest', not {rule!r}")
    return [(i, above_b + i, above_c + i) for i in range(1, TRIPLES + 1)]


RULES: Mapping[str, ShownRanks] = {
    rule: partial(triple_ranks, rule=rule) for rule in get_args(Rule)
}
