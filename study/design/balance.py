"""How evenly a list of plans fills the design's cells."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from study.design.assignment import block_length
from study.design.conditions import BUCKETS, CONDITIONS
from study.design.plans import BLOCK, SCREEN_ORDERS, TRIALS, Plan
from study.design.schema import Condition, Design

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
    """Of the paper's conditions. Empty for other designs."""
    block: int = BLOCK

    @property
    def even(self) -> bool:
        return all(spread.even for spread in self.spreads)

    def as_text(self) -> str:
        cells = [self._cell_table()] if self.cell_counts else []
        return "\n\n".join([self._spread_table(), *cells, self._verdict()])

    def _spread_table(self) -> str:
        title = f"Trials per cell over {self.slots} slot{'' if self.slots == 1 else 's'}"
        width = max(len(title), *(len(spread.crossing) for spread in self.spreads))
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
        advice = f"Balanced assignment evens out every row at multiples of {self.block} slots"
        if self.slots % self.block:
            return f"{advice}; the next is {self.slots + -self.slots % self.block}."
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


def balance_of(design: Design, plans: Sequence[Plan]) -> Balance:
    """For the plans of any design's first slots."""
    if design.has_paper_conditions:
        return summarize(plans)
    met: Counter[tuple[Any, ...]] = Counter()
    for plan in plans:
        for trial in plan:
            dealt = list(zip(trial.explainers, trial.doses, strict=True))
            places = [trial.screen_order.index(bucket) for bucket in design.buckets]
            met[trial.arm, trial.condition, "position", trial.position] += 1
            met[trial.arm, trial.condition, "triple", trial.triple] += 1
            met[trial.arm, trial.condition, "aspect order", trial.aspect_order] += 1
            for at, (treatment, place) in enumerate(zip(dealt, places, strict=True)):
                met[trial.arm, trial.condition, "treatment x bucket", treatment, at] += 1
                met[trial.arm, trial.condition, "treatment x place", treatment, place] += 1
                met[trial.arm, trial.condition, "bucket x place", at, place] += 1

    counts: dict[str, list[int]] = {}
    for arm in design.arms:
        for condition in design.conditions_of(arm.name):
            for (crossing, *cell), cards in _cells(design, condition).items():
                count = met[arm.name, condition.number, crossing, *cell]
                counts.setdefault(f"condition x {crossing}", []).append(count // cards)
    if len(design.arms) > 1:
        people = Counter(plan[0].arm for plan in plans)
        counts = {"arm (slots)": [people[arm.name] for arm in design.arms]} | {
            f"arm x {crossing}": cells for crossing, cells in counts.items()
        }
    spreads = (Spread(name, len(cells), min(cells), max(cells)) for name, cells in counts.items())
    return Balance(len(plans), tuple(spreads), {}, block_length(design))


def _cells(design: Design, condition: Condition) -> dict[tuple[Any, ...], int]:
    """The cells that a condition should fill evenly, each with the cards that it takes a trial."""
    cells: dict[tuple[Any, ...], int] = {}
    for crossing in ("position", "triple"):
        cells |= {(crossing, number + 1): 1 for number in range(design.trials)}
    if any(treatment.explainer != "none" for treatment in condition.treatments):
        cells |= {("aspect order", order): 1 for order in "PN"}
    if design.cards > 1:
        cards = range(design.cards)
        cells |= {("bucket x place", at, place): 1 for at in cards for place in cards}
    if len(alike := Counter(condition.treatments)) > 1:
        for crossing in ("treatment x bucket", "treatment x place"):
            cells |= {(crossing, each, at): alike[each] for each in alike for at in cards}
    return cells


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
