"""Selection frequencies, in the cells of the paper's Figures 4 and 5 and Tables 3 and 4."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from study.analysis.choices import FORMAT_CONTRAST, Choice, ChoiceArrays
from study.analysis.goodman import Interval, goodman
from study.design.conditions import BUCKETS, GENERATED

NO_BIAS = "no_bias"


@dataclass(frozen=True)
class Cell:
    """How often A, B and C were chosen in one setting."""

    counts: tuple[int, ...]

    @property
    def n(self) -> int:
        return sum(self.counts)

    @property
    def intervals(self) -> tuple[Interval, ...]:
        return goodman(self.counts)

    def changes_from(self, baseline: "Cell") -> tuple[int | None, ...]:
        """The paper's arrows: 1, 0 or -1 per bucket, or None if either cell is empty."""
        if not (self.n and baseline.n):
            return (None,) * len(self.counts)
        return tuple(
            int(np.sign(count * baseline.n - base * self.n))  # in integers, so ties are exact
            for count, base in zip(self.counts, baseline.counts, strict=True)
        )

    def as_json(self) -> dict[str, Any]:
        counted = {"n": self.n, "counts": list(self.counts)}
        if not self.n:
            return (
                counted | dict.fromkeys(Interval._fields) | {"reason": "No choices in this cell."}
            )
        share, lower, upper = map(list, zip(*self.intervals, strict=True))
        return counted | {"share": share, "lower": lower, "upper": upper}


@dataclass(frozen=True)
class Frequencies:
    no_explanation: Cell
    # "all", "itemized" and "fluent", each with the cells "no_bias", "A+", "A-", ... "C-".
    blocks: dict[str, dict[str, Cell]]

    def as_json(self) -> dict[str, Any]:
        return {"no_explanation": self.no_explanation.as_json()} | {
            name: {column: cell.as_json() for column, cell in block.items()}
            for name, block in self.blocks.items()
        }


def count_frequencies(trials: ChoiceArrays) -> Frequencies:
    def cell(selected: NDArray[np.bool_]) -> Cell:
        return Cell(tuple(np.bincount(trials.chosen[selected], minlength=len(BUCKETS)).tolist()))

    columns = {NO_BIAS: trials.dose == 0}
    for index, bucket in enumerate(BUCKETS):
        columns[f"{bucket}+"] = (trials.biased == index) & (trials.dose > 0)
        columns[f"{bucket}-"] = (trials.biased == index) & (trials.dose < 0)
    explained = trials.contrast != FORMAT_CONTRAST["none"]
    blocks = {"all": explained} | {
        name: trials.contrast == FORMAT_CONTRAST[name] for name in ("itemized", "fluent")
    }
    return Frequencies(
        no_explanation=cell(~explained),
        blocks={
            name: {column: cell(in_block & in_column) for column, in_column in columns.items()}
            for name, in_block in blocks.items()
        },
    )


def count_generated(choices: Iterable[Choice]) -> Cell:
    chosen = [choice.chosen_bucket for choice in choices if choice.format == GENERATED]
    return Cell(tuple(map(chosen.count, BUCKETS)))
