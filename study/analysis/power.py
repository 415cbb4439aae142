"""Power against sample size, from simulating a design."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from study.analysis.chooser import Effects
from study.analysis.model import ALPHA
from study.analysis.replicates import TESTED, Integers, kinds_of, simulate_choices, t_statistics
from study.design.plans import BLOCK, Plan

SIZES = (12, 24, 36, 48, 72, 108, 144, 180, 252, 360, 540, 720, 1080, 1440, 2160, 3600)
RUNS = 2000
# Large samples get fewer runs, which bounds the time that any request can take.
_PEOPLE_PER_SIZE = 1_000_000
_MIN_RUNS = 200
# Later plans are drawn in the same way, so these stand in for them.
_PLANS = 1440
_BATCH = 50
_PILOT_RUNS = 100
_SURE = 0.995
_SHORTEST_CURVE = 180


class Point(NamedTuple):
    participants: int
    runs: int
    power: dict[str, float]  # by term

    def error(self, term: str) -> float:
        """The standard error that comes from simulating only so many runs."""
        return sqrt(self.power[term] * (1 - self.power[term]) / self.runs)


@dataclass(frozen=True)
class PowerCurve:
    effects: Effects
    points: tuple[Point, ...]

    def at(self, participants: int) -> Point:
        return next(point for point in self.points if point.participants == participants)

    def needed(self, term: str, target: float) -> int | None:
        """The sample at which power reaches `target`; None if no simulated one does."""
        if not getattr(self.effects, term):
            return None
        if self.points[0].power[term] >= target:
            return self.points[0].participants
        for below, above in pairwise(self.points):
            if above.power[term] >= target:
                # Power's probit is nearly linear in the root of the sample size.
                low, high, aim = map(_probit, (below.power[term], above.power[term], target))
                start, end = sqrt(below.participants), sqrt(above.participants)
                root = start + (end - start) * (aim - low) / (high - low)
                return min(ceil(root**2), above.participants)
        return None


def planned_trials(plan: Callable[[int], Plan], left_out: Collection[int] = ()) -> Integers:
    """What a simulation needs of a study's first plans, given the plan of each slot."""
    return kinds_of([plan(slot) for slot in range(_PLANS)], left_out)


def power_curve(
    design: Integers, effects: Effects, participants: int, seed: int, fixed: bool = True
) -> PowerCurve:
    """Power at `participants`, and at SIZES until it is all but certain for both effects.

    Power depends a little on which plans were drawn. Unless they are `fixed`, as a study's are,
    each batch of runs starts at another block of them.
    """
    from scipy.special import stdtrit

    sizes = sorted({*SIZES, participants})
    planted = np.array([getattr(effects, term) != 0 for term in TESTED])
    rejections = {size: np.zeros(len(TESTED)) for size in sizes}
    runs = dict.fromkeys(sizes, 0)
    for done in range(0, RUNS, _BATCH):
        if done == _PILOT_RUNS:
            sure = [size for size in sizes if all(rejections[size][planted] / done >= _SURE)]
            last = max(min(sure, default=sizes[-1]), _SHORTEST_CURVE)
            sizes = [size for size in sizes if size <= last or size == participants]
        going = [size for size in sizes if done < max(_MIN_RUNS, _PEOPLE_PER_SIZE / size)]
        first = 0 if fixed else BLOCK * done // _BATCH
        kinds = design.take(range(first, first + going[-1]), axis=0, mode="wrap")
        chosen = simulate_choices(kinds, effects, _BATCH, seed, done)
        for size, t in zip(going, t_statistics(kinds, chosen, going), strict=True):
            # A run without a fit has NaN, and so counts as a miss.
            rejections[size] += (np.abs(t) > stdtrit(size - 1, 1 - ALPHA / 2)).sum(axis=0)
            runs[size] += _BATCH
    powers = ((rejections[size] / runs[size]).tolist() for size in sizes)
    return PowerCurve(
        effects,
        tuple(
            Point(size, runs[size], dict(zip(TESTED, power, strict=True)))
            for size, power in zip(sizes, powers, strict=True)
        ),
    )


def _probit(power: float) -> float:
    return NormalDist().inv_cdf(min(max(power, 0.5 / RUNS), 1 - 0.5 / RUNS))
