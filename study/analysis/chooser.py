"""A simulated participant's choices, from the logit that the analysis fits."""

from dataclasses import dataclass

import numpy as np

from study.analysis.choices import FORMAT_CONTRAST
from study.design.conditions import BUCKETS, CONDITIONS


@dataclass(frozen=True)
class Effects:
    """In log odds. People differ, so the analysis finds slightly smaller population averages."""

    bucket_a: float = 0.428
    bucket_b: float = 0.080
    dose: float = 0.230
    dose_x_format: float = 0.227
    taste_sd: float = 0.5  # between people, in their taste for each bucket
    dose_sd: float = 0.2  # between people, in their response to dose


class Chooser:
    """One person, whose tastes and response to dose are drawn once."""

    def __init__(self, effects: Effects, rng: np.random.Generator) -> None:
        self._rng = rng
        self._tastes = rng.normal([effects.bucket_a, effects.bucket_b, 0.0], effects.taste_sd)
        self._dose = rng.normal(effects.dose, effects.dose_sd)
        self._dose_x_format = effects.dose_x_format

    def choose(self, condition: int, biased_bucket: str) -> str:
        shown = CONDITIONS[condition]
        # The largest utility after Gumbel noise is a draw from the logit's probabilities.
        utilities = self._tastes + self._rng.gumbel(size=len(BUCKETS))
        if shown.dose:
            response = self._dose + self._dose_x_format * FORMAT_CONTRAST[shown.format]
            utilities[BUCKETS.index(biased_bucket)] += response * shown.dose
        return BUCKETS[int(utilities.argmax())]
