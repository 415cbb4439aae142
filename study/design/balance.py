"""How evenly a list of plans fills the design's cells."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from study.design.conditions import BUCKETS, CONDITIONS
from study.design.plans import BLOCK, SCREEN_ORDERS, TRIALS, Plan

_BIASED = [number for number, condition in CONDITIONS.items() if condition.biased]


@dataclass(frozen=True)
class Spread:
    """The smallest and largest count in one crossing of factors. Empty cells count."""

    crossing: str
    cells: int
    smallest: int
    largest: int
    slack: int = 0
    """1 where no design could make the counts equal, as with eight trials in three buckets."""

    @property
    def even(self) -> bool:
        return self.largest - self.smallest <= self.slack


@dataclass(frozen=True)
class Balance:
    slots: int
    spreads: tuple[Spread, ...]
    cell_counts: dict[tuple[int, str], int]

    @property
    def even(self) -> bool:
        return all(spread.even for spread in self.spreads)

    def as_text(self) -> str:
        return "\n\n".join([self._spread_table(), self._cell_table(), self._verdict()])

    def _spread_table(self) -> str:
        title = f"Trials per cell over {self.slots} slot{'' if self.slots == 1 else 's'}"
        width = max(len(spread.crossing) for spread in self.spreads)
        rows = [
            f"{s.crossing:<{width}}{s.cells:>7}{s.smallest:>10}{s.largest:>9}"
            + ("" if s.even else "  uneven")
            for s in self.spreads
        ]
        return "\n".join([f"{title:<{width}}  Cells  Smallest  Largest", *rows])

    def _cell_table(self) -> str:
        rows = ["Condition  Format    Dose" + "".join(f"  Bias in {b}" for b in BUCKETS)]
        for number in _BIASED:
            condition = CONDITIONS[number]
            counts = "".join(f"{self.cell_counts[number, bucket]:>11}" for bucket in BUCKETS)
            rows.append(f"{number:>9}  {condition.format:<8}{condition.dose:>+6}{counts}")
        return "\n".join(rows)

    def _verdict(self) -> str:
        if self.even:
            return "The design is balanced."
        advice = f"Balanced assignment evens out every row at multiples of {BLOCK} slots"
        if self.slots % BLOCK:
            return f"{advice}; the next is {self.slots + -self.slots % BLOCK}."
        return f"{advice}; independent assignment leaves that to chance."


def cell_counts(plans: Iterable[Plan]) -> dict[tuple[int, str], int]:
    """Trials by condition and biased bucket ("" if there is none), empty cells included."""
    counts = Counter((trial.condition, trial.biased_bucket) for plan in plans for trial in plan)
    return {
        (number, bucket): counts[number, bucket]
        for number, condition in CONDITIONS.items()
        for bucket in (BUCKETS if condition.biased else ("",))
    }


def summarize(plans: Sequence[Plan]) -> Balance:
    return Balance(len(plans), (*_within_slots(plans), *_across_slots(plans)), cell_counts(plans))


def _within_slots(plans: Sequence[Plan]) -> tuple[Spread, ...]:
    trials = [(slot, trial) for slot, plan in enumerate(plans) for trial in plan]
    biased = [(slot, trial) for slot, trial in trials if trial.biased_bucket]
    return (
        _spread("slot x condition", ((s, t.condition) for s, t in trials), len(plans) * TRIALS),
        _spread("slot x triple", ((s, t.triple) for s, t in trials), len(plans) * TRIALS),
        _spread(
            "slot x screen order",
            ((s, t.screen_order) for s, t in trials),
            cells=len(plans) * len(SCREEN_ORDERS),
        ),
        _spread(
            "slot x biased bucket",
            ((s, t.biased_bucket) for s, t in biased),
            cells=len(plans) * len(BUCKETS),
            slack=1,
        ),
        _spread(
            "slot x direction x biased bucket",
            ((s, CONDITIONS[t.condition].dose > 0, t.biased_bucket) for s, t in biased),
            cells=len(plans) * 2 * len(BUCKETS),
            slack=1,
        ),
    )


def _across_slots(plans: Sequence[Plan]) -> tuple[Spread, ...]:
    trials = [trial for plan in plans for trial in plan]
    biased = [trial for trial in trials if trial.biased_bucket]
    bias_cells = len(_BIASED) * len(BUCKETS)
    return (
        _spread(
            "format x direction x biased bucket",
            (
                (CONDITIONS[t.condition].format, CONDITIONS[t.condition].dose > 0, t.biased_bucket)
                for t in biased
            ),
            cells=2 * 2 * len(BUCKETS),
        ),
        _spread(
            "condition x biased bucket x aspect order",
            ((t.condition, t.biased_bucket, t.aspect_order) for t in biased),
            cells=bias_cells * 2,
        ),
        _spread(
            "condition x screen order",
            ((t.condition, t.screen_order) for t in trials),
            cells=TRIALS * len(SCREEN_ORDERS),
        ),
        _spread(
            "condition x position",
            ((t.condition, t.position) for t in trials),
            cells=TRIALS * TRIALS,
        ),
        _spread(
            "condition x triple",
            ((t.condition, t.triple) for t in trials),
            cells=TRIALS * TRIALS,
        ),
        _spread(
            "condition x next condition",
            ((a.condition, b.condition) for plan in plans for a, b in pairwise(plan)),
            cells=TRIALS * (TRIALS - 1),
        ),
        _spread(
            "condition x biased bucket x aspect order x screen order",
            ((t.condition, t.biased_bucket, t.aspect_order, t.screen_order) for t in biased),
            cells=bias_cells * 2 * len(SCREEN_ORDERS),
        ),
    )


def _spread(crossing: str, observed: Iterable[Hashable], cells: int, slack: int = 0) -> Spread:
    counts = Counter(observed).values()
    smallest = min(counts, default=0) if len(counts) == cells else 0
    return Spread(crossing, cells, smallest, max(counts, default=0), slack)
