"""Which tests a design plans, and whether its trials can tell their columns apart."""

from functools import lru_cache
from itertools import product
from math import prod

import numpy as np

from study.design.coherence import Place
from study.design.columns import (
    NUMBERS,
    Floats,
    Layout,
    columns_of,
    levels,
    rows_per_trial,
    term_columns,
)
from study.design.schema import CHOICE, Design, PlannedTest

MAX_COLUMNS = 40
_MANIPULATED = ("dose", "explainer", "arm")


@lru_cache(maxsize=32)
def planned_tests(design: Design) -> tuple[PlannedTest, ...]:
    """As written or, if they were left out, each factor that varies on each outcome."""
    if design.tests is not None:
        return design.tests
    asked = dict.fromkeys(key for step in design.steps for key in step.ask)
    outcomes = (key for key in asked if key == CHOICE or design.questions[key].points)
    return tuple(test for outcome in outcomes if (test := _default_test(design, outcome)))


def column_names(design: Design, test: PlannedTest) -> tuple[str, ...]:
    return tuple(columns_of(design, test, every_trial(design)[:1])[0])


def planned_columns(design: Design) -> dict[str, tuple[PlannedTest, str]]:
    """Each planned column with its test, under the label that power and `--assume` give it."""
    return {
        name if test.outcome == CHOICE else f"{test.outcome}/{name}": (test, name)
        for test in planned_tests(design)
        for name in column_names(design, test)
    }


def unidentified(design: Design) -> list[tuple[Place, str]]:
    """Each written test that no data could answer, and why."""
    reasons = (obstacle(design, test) for test in design.tests or ())
    return [(("tests", index, "terms"), why) for index, why in enumerate(reasons) if why]


def obstacle(design: Design, test: PlannedTest) -> str:
    """What keeps the design from identifying a test. Empty if nothing does."""
    widths = {
        (factor, "dose" in factors): len(levels(design, factor, "dose" in factors)) - 1
        for factors in test.factors
        for factor in factors
        if factor not in NUMBERS
    }
    for (factor, dosed), width in widths.items():
        if width < 1:
            which = " with a dose" if dosed and factor == "explainer" else ""
            return f"A term compares {factor}s, so the design needs at least two{which}."
    count = sum(prod(widths.get((f, "dose" in each), 1) for f in each) for each in test.factors)
    if count > MAX_COLUMNS:
        return f"Its terms make {count:,} columns, and a test takes at most {MAX_COLUMNS}."

    layout = every_trial(design)
    earlier = [_seen(test, column) for column in columns_of(design, test, layout)[1].values()]
    for term, factors in zip(test.terms, test.factors, strict=True):
        for name, column in term_columns(design, factors, layout).items():
            shared = bool(np.all(column == column[:, :1]))
            if np.ptp(column) == 0:
                return f"{name} is the same in every trial of this design. Remove {term}."
            if shared and test.outcome == CHOICE:
                return (
                    f"All of a trial's cards share {name}, so it cannot move the choice among "
                    f"them. Join it to something in which they differ, such as dose or bucket."
                )
            if not shared and rows_per_trial(design, test) == 1:
                return (
                    f"{test.outcome} is about the whole trial, whose cards differ in {name}. "
                    f'Remove {term}, or ask the question with about = "card".'
                )
            earlier.append(_seen(test, column))
            matrix = np.array(earlier)
            if np.linalg.matrix_rank(matrix @ matrix.T, hermitian=True) < len(earlier):
                return (
                    f"This design cannot tell {name} from the test's other terms, since they "
                    f"always change together. Remove {term}, or add a condition that parts them."
                )
    return ""


@lru_cache(maxsize=32)
def every_trial(design: Design) -> Layout:
    """Each kind of trial that a plan can hold: first and last, in each rotation and place."""
    kinds = dict.fromkeys(
        (arm, condition.treatments) for condition in design.numbered for arm in condition.arms
    )
    turns = range(design.cards)
    rows = []
    for (arm, treatments), turn, shift, position in product(
        kinds, turns, turns, (1, design.trials)
    ):
        explainers, doses = zip(*treatments[turn:], *treatments[:turn], strict=True)
        rows.append((position, arm, explainers, doses, [*turns[shift:], *turns[:shift]]))
    return Layout(*map(np.array, zip(*rows, strict=True)))


def _seen(test: PlannedTest, column: Floats) -> Floats:
    """As the model sees it: a choice turns only on how a trial's cards differ."""
    return (column - column[:, :1] if test.outcome == CHOICE else column).ravel()


def _default_test(design: Design, outcome: str) -> PlannedTest | None:
    terms: list[str] = []

    def add(*candidates: str) -> None:
        for term in candidates:
            if not obstacle(design, PlannedTest(outcome=outcome, terms=(*terms, term))):
                terms.append(term)
                return

    for factor in _MANIPULATED:
        # What a trial's cards share moves a choice only through something in which they differ.
        carrier = (terms or ["bucket"])[0].partition(":")[0]
        add(factor, *([f"{carrier}:{factor}"] if outcome == CHOICE else []))
    if not terms:
        add("bucket")
    return PlannedTest(outcome=outcome, terms=tuple(terms)) if terms else None
