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
    a, b, c = (sorted(ranks[:TRIPLES]) for ranks in bucket_ranks(n, rule))
    return list(zip(a, b, c, strict=True))


def bucket_ranks(n: int, rule: Rule = "paper") -> tuple[range, range, range]:
    """The ranks that A, B and C may show: the twelve of the rule, then their replacements."""
    if n < MIN_CANDIDATES:
        raise ValueError(f"{TRIPLES} triples need {MIN_CANDIDATES} candidates, not {n}")
    s = n // 3
    if rule == "paper":
        return range(1, s + 1), range(s + 1, 2 * s + 1), range(2 * s + 1, n + 1)
    if rule == "widest":
        return range(1, s + 1), range((n - TRIPLES) // 2 + 1, n - s + 1), range(n, n - s, -1)
    raise ValueError(f"The rule is 'paper' or 'widest', not {rule!r}")


RULES: Mapping[str, ShownRanks] = {
    rule: partial(triple_ranks, rule=rule) for rule in get_args(Rule)
}
