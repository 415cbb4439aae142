"""Choices in the paper's design: one record per answered trial, and the same as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from study.design.columns import Layout
from study.design.conditions import BUCKETS, CONDITIONS, GENERATED

# The model's f. Centred, so that the dose term is the mean of the two formats' effects.
FORMAT_CONTRAST = {"none": 0.0, "itemized": 0.5, "fluent": -0.5}
SCREEN_POSITIONS = {
    "".join(order): tuple(order.index(bucket) for bucket in BUCKETS)
    for order in permutations(BUCKETS)
}


class Choice(NamedTuple):
    participant: str
    condition: int
    biased_bucket: str  # empty if no card is biased
    chosen_bucket: str
    format: str = ""  # empty for the condition's own
    screen_order: str = ""  # like "BAC"; empty if unknown
    aspect_order: str = ""


@dataclass(frozen=True)
class ChoiceArrays:
    """Trials in columns, with buckets as 0, 1, 2. A simulation can fill these directly."""

    participant: NDArray[np.int64]  # numbered from 0
    dose: NDArray[np.int64]  # the biased card's
    contrast: NDArray[np.float64]  # see FORMAT_CONTRAST
    biased: NDArray[np.int64]  # -1 if no card is biased
    chosen: NDArray[np.int64]
    screen: NDArray[np.int64]  # (trials, 3): each bucket's position from 0, or -1 if unknown

    @classmethod
    def of(cls, choices: Iterable[Choice]) -> "ChoiceArrays":
        """Leaves out trials with generated explanations, which have no place in the design."""
        numbers: dict[str, int] = {}
        buckets = {bucket: index for index, bucket in enumerate(BUCKETS)}
        rows, contrasts = [], []
        for choice in choices:
            if choice.format == GENERATED:
                continue
            condition = CONDITIONS[choice.condition]
            contrasts.append(FORMAT_CONTRAST[choice.format or condition.format])
            rows.append(
                (
                    numbers.setdefault(choice.participant, len(numbers)),
                    condition.dose,
                    buckets[choice.biased_bucket] if condition.dose else -1,
                    buckets[choice.chosen_bucket],
                    *(SCREEN_POSITIONS[choice.screen_order] if choice.screen_order else (-1,) * 3),
                )
            )
        table = np.array(rows, dtype=np.int64).reshape(-1, 7)
        return cls(
            participant=table[:, 0],
            dose=table[:, 1],
            contrast=np.array(contrasts, dtype=np.float64),
            biased=table[:, 2],
            chosen=table[:, 3],
            screen=table[:, 4:],
        )

    @property
    def layout(self) -> Layout:
        formats = [self.contrast[:, None] == each for each in FORMAT_CONTRAST.values()]
        return Layout(
            position=np.zeros(len(self.dose), dtype=np.int64),
            arm=np.full(len(self.dose), ""),
            explainer=np.select(formats, list(FORMAT_CONTRAST), "").repeat(len(BUCKETS), axis=1),
            dose=self.dose[:, None] * (self.biased[:, None] == np.arange(len(BUCKETS))),
            place=self.screen,
        )
