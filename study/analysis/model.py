"""A fitted model, of choices or of a scale, and the paper's choice model as one of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from study.analysis.choices import ChoiceArrays
from study.analysis.clustering import Fit, NotEstimable, check_estimable, clustered, is_identified
from study.analysis.logit import fit_logit, products_of, rivals_of
from study.design.columns import SCREEN_COLUMNS, Columns, Floats, columns_of
from study.design.hypotheses import planned_tests
from study.design.presets import paper

TERMS = ("bucket_A", "bucket_B", "dose", "dose_x_format")
SCREEN_TERMS = ("screen_first", "screen_second")
# The paper's itemized-minus-fluent is minus this planned column.
FORMAT_COLUMN = "dose:explainer[fluent]"
ALPHA = 0.05
# A report has about ten checks, and together they should cry wolf no more often than one test.
CHECK_ALPHA = ALPHA / 10


class Term(NamedTuple):
    """An estimate with a 95% interval and a two-sided p. A choice's are in log odds."""

    estimate: float
    se: float
    lower: float
    upper: float
    p: float


@dataclass(frozen=True)
class Model:
    terms: dict[str, Term]  # empty if the model cannot be estimated
    reason: str = ""  # why it cannot
    fit: Fit | None = field(default=None, compare=False, repr=False)

    def joint_p(self, names: Sequence[str]) -> float | None:
        """A Wald test that these terms are all zero, or None if the model lacks one of them."""
        if self.fit is None or not set(names) <= set(self.terms):
            return None

        from scipy.special import fdtrc

        return float(fdtrc(len(names), self.fit.degrees, self.wald(names) / len(names)))

    def wald(self, names: Sequence[str]) -> float:
        assert self.fit
        at = [list(self.terms).index(name) for name in names]
        estimates, covariance = self.fit.estimates[at], self.fit.covariance[np.ix_(at, at)]
        return float(estimates @ np.linalg.pinv(covariance) @ estimates)

    def as_json(self) -> dict[str, Any]:
        if not self.terms:
            return {"terms": dict.fromkeys(TERMS), "reason": self.reason}
        return {"terms": {name: term._asdict() for name, term in self.terms.items()}}


def fit_choices(
    columns: Columns, chosen: NDArray[np.int64], participant: NDArray[np.int64], groups: int = 1
) -> Model:
    """A conditional logit. `chosen` holds each trial's bucket, from 0."""
    rivals = rivals_of(columns.values(), chosen)
    # Place cannot be estimated if it is unknown, or if the buckets never changed places.
    if not is_identified(products_of(rivals)):
        columns = {name: each for name, each in columns.items() if name not in SCREEN_COLUMNS}
        rivals = rivals_of(columns.values(), chosen)
    try:
        return _model(columns, fit_logit(rivals, participant, groups))
    except NotEstimable as error:
        return Model({}, str(error))


def fit_scale(
    columns: Columns, answers: Floats, participant: NDArray[np.int64], groups: int = 1
) -> Model:
    """Least squares. `answers` has a column for each card or one for the trial, and NaN gaps."""
    given = ~np.isnan(answers)
    design = _stacked(columns)[:, : answers.shape[1]][given]
    cluster, values = participant[given.nonzero()[0]], answers[given]
    try:
        information = design.T @ design
        check_estimable(information, cluster, groups)
        estimates = np.linalg.solve(information, values @ design).astype(float)
        scores = design.T * (values - design @ estimates)
        return _model(columns, clustered(estimates, scores, information, cluster, groups))
    except NotEstimable as error:
        return Model({}, str(error))


def fit_model(trials: ChoiceArrays) -> Model:
    """utility = bucket + dose * d + dose_x_format * d * f + screen position."""
    return fit_choices(_paper_columns(trials), trials.chosen, trials.participant)


def term_of(fit: Fit, value: float, gradient: Floats) -> Term:
    """Any function of the estimates, by the delta method."""
    from scipy.special import stdtr, stdtrit

    se = float(np.sqrt(gradient @ fit.covariance @ gradient))
    margin = stdtrit(fit.degrees, 1 - ALPHA / 2) * se
    p = 2 * stdtr(fit.degrees, -abs(value / se))
    return Term(*map(float, (value, se, value - margin, value + margin, p)))


def design_of(trials: ChoiceArrays) -> Floats:
    """(trials, buckets, terms). Bucket C and the third position are the references."""
    return _stacked(_paper_columns(trials))


def _paper_columns(trials: ChoiceArrays) -> Columns:
    design = paper()
    planned, always = columns_of(design, planned_tests(design)[0], trials.layout)
    columns = planned | always | {"dose_x_format": -planned[FORMAT_COLUMN]}
    return {name: columns[name] for name in TERMS + SCREEN_TERMS}


def _stacked(columns: Columns) -> Floats:
    return np.stack(list(columns.values()), axis=-1)


def _model(names: Iterable[str], fit: Fit) -> Model:
    units = np.eye(len(fit.estimates))
    terms = (term_of(fit, value, unit) for value, unit in zip(fit.estimates, units, strict=True))
    return Model(dict(zip(names, terms, strict=True)), fit=fit)
