"""A test's columns: the one place where terms become numbers, for fits and simulations alike."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from study.design.plans import PlannedTrial
from study.design.schema import CHOICE, FACTORS, Design, PlannedTest

Floats = NDArray[np.float64]
Columns = dict[str, Floats]
"""By name. Each is (trials, buckets)."""

INTERCEPT = "intercept"
SCREEN_COLUMNS = ("screen_first", "screen_second", "screen_third")
NUMBERS = ("dose", "trial")


@dataclass(frozen=True, eq=False)
class Layout:
    """What people meet. Each array has a row for each trial, and a card's a column per bucket."""

    position: NDArray[np.int64]  # from 1
    arm: NDArray[np.str_]
    explainer: NDArray[np.str_]
    dose: NDArray[Any]
    place: NDArray[np.int64]  # on the screen, from 0; -1 if unknown

    @classmethod
    def of(cls, trials: Iterable[PlannedTrial]) -> "Layout":
        rows = (
            (t.position, t.arm, t.explainers, t.doses, places_in(t.screen_order)) for t in trials
        )
        return cls(*map(np.array, zip(*rows, strict=True)))

    def __getitem__(self, rows: Any) -> "Layout":
        return Layout(*(getattr(self, field.name)[rows] for field in fields(self)))


def places_in(screen_order: str) -> list[int]:
    return [screen_order.index(bucket) for bucket in sorted(screen_order)]


def levels(design: Design, factor: str, beside_dose: bool = False) -> tuple[str, ...]:
    """In order of first appearance. The first is the reference."""
    if factor == "arm":
        return tuple(arm.name for arm in design.arms)
    if factor == "bucket":
        return tuple(design.buckets)
    return tuple(name for name in design.used if not beside_dose or any(design.doses_of(name)))


def term_columns(design: Design, factors: Sequence[str], layout: Layout) -> Columns:
    """A term's columns: every product of one column from each of its factors."""
    parts = (_factor(design, name, "dose" in factors, layout).items() for name in factors)
    ones = np.ones(layout.dose.shape)
    return {
        ":".join(name for name, _ in each): prod((column for _, column in each), start=ones)
        for each in product(*parts)
    }


def columns_of(design: Design, test: PlannedTest, layout: Layout) -> tuple[Columns, Columns]:
    """The planned columns of a test, and those that its model always has."""
    planned: Columns = {}
    for factors in test.factors:
        planned |= term_columns(design, factors, layout)
    if test.outcome != CHOICE:
        return planned, {INTERCEPT: np.ones(layout.dose.shape)}
    # Where bucket is itself a planned term, its columns say the same.
    buckets = {} if ("bucket",) in test.factors else bucket_columns(design, layout)
    return planned, buckets | screen_columns(design, layout)


def bucket_columns(design: Design, layout: Layout) -> Columns:
    """Against the last bucket."""
    return {
        f"bucket_{bucket}": np.broadcast_to(row, layout.dose.shape)
        for bucket, row in zip(design.buckets[:-1], np.eye(design.cards), strict=False)
    }


def screen_columns(design: Design, layout: Layout) -> Columns:
    """Against the last place."""
    names = SCREEN_COLUMNS[: design.cards - 1]
    return {name: (layout.place == at).astype(float) for at, name in enumerate(names)}


def named_column(design: Design, name: str, layout: Layout) -> Floats | None:
    """Any column that a test of this design could have, or None if there is no such column."""
    factors = re.sub(r"\[[^]]*]", "", name).split(":")
    if set(factors) <= set(FACTORS):
        return term_columns(design, factors, layout).get(name)
    always = bucket_columns(design, layout) | screen_columns(design, layout)
    return (always | {INTERCEPT: np.ones(layout.dose.shape)}).get(name)


def rows_per_trial(design: Design, test: PlannedTest) -> int:
    """One for each card, unless the outcome is about the trial as a whole."""
    by_card = test.outcome == CHOICE or any(design.questions[k].about == "card" for k in test.keys)
    return design.cards if by_card else 1


def groups_in(design: Design, test: PlannedTest) -> int:
    """How many groups of people the test compares. Each costs its errors a degree of freedom."""
    return len(design.arms) if any("arm" in factors for factors in test.factors) else 1


def _factor(design: Design, factor: str, beside_dose: bool, layout: Layout) -> Columns:
    if factor == "dose":
        return {factor: layout.dose.astype(float)}
    if factor == "trial":
        return {factor: layout.position[:, None].astype(float) - (design.trials + 1) / 2}
    values = {
        "explainer": layout.explainer,
        "arm": layout.arm[:, None],
        "bucket": np.array([list(design.buckets)]),
    }[factor]
    known = levels(design, factor, beside_dose)
    share = np.isin(values, known) / max(len(known), 1)
    return {f"{factor}[{level}]": (values == level) - share for level in known[1:]}
