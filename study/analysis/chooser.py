"""A simulated participant in the paper's design. `people` has those of any design."""

from functools import lru_cache

import numpy as np

from study.analysis.people import Assumptions, Effects, SimulatedPerson
from study.design.conditions import BUCKETS, CONDITIONS
from study.design.presets import paper

__all__ = ["Chooser", "Effects"]


class Chooser:
    """One person, whose tastes and response to dose are drawn once."""

    def __init__(self, effects: Effects, rng: np.random.Generator) -> None:
        assumptions = _assumptions(effects)
        self._person = SimulatedPerson(assumptions.design, assumptions, rng)

    def choose(self, condition: int, biased_bucket: str) -> str:
        shown = CONDITIONS[condition]
        doses = [shown.dose * (bucket == biased_bucket) for bucket in BUCKETS]
        # Neither the trial's position nor the order on the screen moves this person.
        return self._person.respond(1, "", [shown.format] * len(BUCKETS), doses, "ABC").bucket


@lru_cache(maxsize=8)
def _assumptions(effects: Effects) -> Assumptions:
    return Assumptions.of(paper(), effects)
