"""A design's planned tests, fitted."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from study.analysis.model import ALPHA, Model, Term, fit_choices, fit_scale
from study.analysis.observations import Observations
from study.design.columns import Columns, Floats, columns_of, groups_in
from study.design.hypotheses import planned_tests
from study.design.schema import CHOICE, PlannedTest


@dataclass(frozen=True)
class Equivalence:
    """Two one-sided tests that an effect is smaller, either way, than the smallest of interest."""

    lower: float  # of the 90% interval, which lies within the bounds exactly when p < 0.05
    upper: float
    p: float


@dataclass(frozen=True)
class FittedTest:
    """In log odds for the choice, and in points for a scale."""

    test: PlannedTest
    columns: tuple[str, ...]  # the planned ones
    model: Model
    participants: int
    rows: int  # choices, or answers
    p_holm: dict[str, float] = field(default_factory=dict)

    @property
    def outcome(self) -> str:
        return self.test.outcome

    @property
    def reason(self) -> str:
        """Why there are no terms."""
        return self.model.reason

    @property
    def degrees(self) -> int | None:
        return self.model.fit.degrees if self.model.fit else None

    @property
    def terms(self) -> dict[str, Term]:
        return {name: term for name, term in self.model.terms.items() if name in self.columns}

    @property
    def adjusted(self) -> dict[str, Term]:
        """Bucket and place on the screen, or a scale's intercept."""
        return {name: term for name, term in self.model.terms.items() if name not in self.columns}

    @property
    def equivalence(self) -> dict[str, Equivalence]:
        """Empty unless the test names its smallest effect of interest."""
        from scipy.special import stdtr, stdtrit

        if not (self.test.smallest and self.degrees):
            return {}
        reach = float(stdtrit(self.degrees, 1 - ALPHA))
        return {
            name: Equivalence(
                term.estimate - reach * term.se,
                term.estimate + reach * term.se,
                float(stdtr(self.degrees, (abs(term.estimate) - self.test.smallest) / term.se)),
            )
            for name, term in self.terms.items()
        }

    def as_json(self) -> dict[str, Any]:
        head = {"outcome": self.outcome, "participants": self.participants, "n": self.rows}
        if self.reason:
            return head | {"terms": dict.fromkeys(self.columns), "reason": self.reason}
        terms = {n: term._asdict() | {"p_holm": self.p_holm[n]} for n, term in self.terms.items()}
        for name, each in self.equivalence.items():
            terms[name]["p_equivalence"] = each.p
        return head | {
            "terms": terms,
            "adjusted": {name: term._asdict() for name, term in self.adjusted.items()},
            "degrees": self.degrees,
            "smallest": self.test.smallest,
        }


def fit_tests(observations: Observations) -> list[FittedTest]:
    """Every planned test, with Holm's correction over all their planned columns."""
    fits = [fit_test(observations.tested, test) for test in planned_tests(observations.design)]
    # A column without an estimate was planned all the same, so it counts.
    raw = [fit.terms[name].p if fit.terms else 1.0 for fit in fits for name in fit.columns]
    steps = iter(holm(np.array(raw)).tolist())
    by_test = [{name: next(steps) for name in fit.columns} for fit in fits]
    return [
        replace(fit, p_holm=p if fit.terms else {}) for fit, p in zip(fits, by_test, strict=True)
    ]


def fit_test(
    observations: Observations, test: PlannedTest, more: Columns | None = None
) -> FittedTest:
    """`more` are further columns, for a check."""
    design, person = observations.design, observations.person
    planned, always = columns_of(design, test, observations.layout)
    columns, groups = planned | always | (more or {}), groups_in(design, test)
    if test.outcome == CHOICE:
        given = observations.chosen >= 0
        if not given.all():
            columns = {name: column[given] for name, column in columns.items()}
        model = fit_choices(columns, observations.chosen[given], person[given], groups)
    else:
        scores = observations.scores(test)
        given = ~np.isnan(scores)
        model = fit_scale(columns, scores, person, groups)
    people = len(np.unique(person[given.nonzero()[0]]))
    return FittedTest(test, tuple(planned), model, people, int(given.sum()))


def holm(p: Floats) -> Floats:
    """Holm's (1979) step-down correction, along the last axis."""
    order = np.argsort(p, axis=-1)
    steps = np.take_along_axis(p, order, axis=-1) * np.arange(p.shape[-1], 0, -1)
    raised = np.minimum(np.maximum.accumulate(steps, axis=-1), 1)
    return np.take_along_axis(raised, np.argsort(order, axis=-1), axis=-1)
