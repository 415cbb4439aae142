"""The choice model: utility = bucket + dose * d + dose_x_format * d * f + screen position."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from study.analysis.choices import ChoiceArrays
from study.analysis.logit import Floats, NotEstimable, fit_logit, is_identified

TERMS = ("bucket_A", "bucket_B", "dose", "dose_x_format")
SCREEN_TERMS = ("screen_first", "screen_second")


class Term(NamedTuple):
    """In log odds, with a 95% interval and a two-sided p."""

    estimate: float
    se: float
    lower: float
    upper: float
    p: float


@dataclass(frozen=True)
class Model:
    terms: dict[str, Term]  # empty if the model cannot be estimated
    reason: str = ""  # why it cannot

    def as_json(self) -> dict[str, Any]:
        if not self.terms:
            return {"terms": dict.fromkeys(TERMS), "reason": self.reason}
        return {"terms": {name: term._asdict() for name, term in self.terms.items()}}


def fit_model(trials: ChoiceArrays) -> Model:
    design = _design(trials)
    # Position cannot be estimated if it is unknown, or if the buckets never changed places.
    if not is_identified(design):
        design = design[:, :, : len(TERMS)]
    try:
        fit = fit_logit(design, trials.chosen, trials.participant)
    except NotEstimable as error:
        return Model({}, str(error))

    from scipy.special import stdtr, stdtrit

    degrees = fit.clusters - 1
    se = np.sqrt(fit.covariance.diagonal())
    margin = stdtrit(degrees, 0.975) * se
    p = 2 * stdtr(degrees, -np.abs(fit.estimates / se))
    rows = np.column_stack([fit.estimates, se, fit.estimates - margin, fit.estimates + margin, p])
    return Model(dict(zip(TERMS + SCREEN_TERMS, map(Term._make, rows.tolist()), strict=False)))


def _design(trials: ChoiceArrays) -> Floats:
    """(trials, buckets, terms). Bucket C and the third position are the references."""
    design = np.zeros((len(trials.chosen), 3, len(TERMS + SCREEN_TERMS)))
    design[:, 0, 0] = 1
    design[:, 1, 1] = 1
    design[:, :, 2] = trials.dose[:, None] * (trials.biased[:, None] == np.arange(3))
    design[:, :, 3] = design[:, :, 2] * trials.contrast[:, None]
    design[:, :, 4] = trials.screen == 0
    design[:, :, 5] = trials.screen == 1
    return design
