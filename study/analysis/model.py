"""The choice model: utility = bucket + dose * d + dose_x_format * d * f + screen position."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from study.analysis.choices import ChoiceArrays
from study.analysis.logit import Fit, Floats, NotEstimable, fit_logit, is_identified

TERMS = ("bucket_A", "bucket_B", "dose", "dose_x_format")
SCREEN_TERMS = ("screen_first", "screen_second")
ALPHA = 0.05


class Term(NamedTuple):
    """An estimate with a 95% interval and a two-sided p. The model's are in log odds."""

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

        at = [list(self.terms).index(name) for name in names]
        estimates, covariance = self.fit.estimates[at], self.fit.covariance[np.ix_(at, at)]
        wald = estimates @ np.linalg.pinv(covariance) @ estimates
        return float(fdtrc(len(at), self.fit.clusters - 1, wald / len(at)))

    def as_json(self) -> dict[str, Any]:
        if not self.terms:
            return {"terms": dict.fromkeys(TERMS), "reason": self.reason}
        return {"terms": {name: term._asdict() for name, term in self.terms.items()}}


def fit_model(trials: ChoiceArrays) -> Model:
    design = design_of(trials)
    # Position cannot be estimated if it is unknown, or if the buckets never changed places.
    if not is_identified(design):
        design = design[:, :, : len(TERMS)]
    try:
        fit = fit_logit(design, trials.chosen, trials.participant)
    except NotEstimable as error:
        return Model({}, str(error))
    units = np.eye(len(fit.estimates))
    terms = (term_of(fit, value, unit) for value, unit in zip(fit.estimates, units, strict=True))
    return Model(dict(zip(TERMS + SCREEN_TERMS, terms, strict=False)), fit=fit)


def term_of(fit: Fit, value: float, gradient: Floats) -> Term:
    """Any function of the estimates, by the delta method."""
    from scipy.special import stdtr, stdtrit

    degrees = fit.clusters - 1
    se = float(np.sqrt(gradient @ fit.covariance @ gradient))
    margin = stdtrit(degrees, 1 - ALPHA / 2) * se
    p = 2 * stdtr(degrees, -abs(value / se))
    return Term(*map(float, (value, se, value - margin, value + margin, p)))


def design_of(trials: ChoiceArrays) -> Floats:
    """(trials, buckets, terms). Bucket C and the third position are the references."""
    design = np.zeros((len(trials.chosen), 3, len(TERMS + SCREEN_TERMS)))
    design[:, 0, 0] = 1
    design[:, 1, 1] = 1
    design[:, :, 2] = trials.dose[:, None] * (trials.biased[:, None] == np.arange(3))
    design[:, :, 3] = design[:, :, 2] * trials.contrast[:, None]
    design[:, :, 4] = trials.screen == 0
    design[:, :, 5] = trials.screen == 1
    return design
