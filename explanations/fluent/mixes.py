"""Which of an item's aspects an explanation shows, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

Link = Literal["is", "has"]
AspectOrder = Literal["P", "N", ""]

ASPECTS_SHOWN = 4


@dataclass(frozen=True)
class Phrase:
    """An aspect whose text completes "This film is ..." or "This film has ...", by its link."""

    text: str
    link: Link
    positive: bool


@dataclass(frozen=True)
class Mix:
    """How many aspects of each sign are shown, and which sign leads (none in a pure mix)."""

    positives: int
    negatives: int
    order: AspectOrder

    def __post_init__(self) -> None:
        if min(self.positives, self.negatives) < 0 or (
            self.positives + self.negatives != ASPECTS_SHOWN
        ):
            raise ValueError(f"A mix shares {ASPECTS_SHOWN} aspects between the signs: {self}.")
        if self.order not in (("P", "N") if self.positives and self.negatives else ("",)):
            raise ValueError(f"A mix of both signs has order P or N, a pure one none: {self}.")

    @classmethod
    def for_dose(cls, dose: int, order: AspectOrder) -> Self:
        """The mix on a card with this dose, in a trial with this aspect order."""
        neutral = ASPECTS_SHOWN // 2
        return cls(neutral + dose, neutral - dose, "" if abs(dose) == neutral else order)

    @property
    def dose(self) -> int:
        return self.positives - ASPECTS_SHOWN // 2

    @property
    def key(self) -> str:
        return f"{self.positives}+{self.negatives}{self.order}"

    def select(self, positives: Sequence[Phrase], negatives: Sequence[Phrase]) -> list[Phrase]:
        """The best-ranked aspects of each sign, in the order in which they are shown."""
        if len(positives) < self.positives or len(negatives) < self.negatives:
            raise ValueError(
                f"Mix {self.key} cannot be filled from {len(positives)} positive "
                f"and {len(negatives)} negative aspects."
            )
        praise, criticism = positives[: self.positives], negatives[: self.negatives]
        return [*criticism, *praise] if self.order == "N" else [*praise, *criticism]


MIXES = (
    Mix(4, 0, ""),
    Mix(3, 1, "P"),
    Mix(3, 1, "N"),
    Mix(2, 2, "P"),
    Mix(2, 2, "N"),
    Mix(1, 3, "P"),
    Mix(1, 3, "N"),
    Mix(0, 4, ""),
)
