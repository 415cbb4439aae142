"""What a design comes to in people, minutes and money, quickly enough for any page."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil

from study.design.assignment import block_length
from study.design.schema import Design
from study.models import Study
from study.models.studies import MAX_PARTICIPANTS
from study.participation.progress import minutes_for

USUAL_SIZE = 100
"""Where a design assumes no effect, power proposes nothing."""


@dataclass
class Outline:
    study: Study

    @cached_property
    def design(self) -> Design:
        return self.study.read_design()

    @cached_property
    def block(self) -> int:
        return block_length(self.design)

    @property
    def needed(self) -> dict[str, int | None]:
        """People for 80% power, by planned column."""
        return _proposed(self.design)[1]

    @property
    def proposed(self) -> int | None:
        return _proposed(self.design)[0]

    @property
    def size(self) -> int:
        return min(self.proposed or self.block * ceil(USUAL_SIZE / self.block), MAX_PARTICIPANTS)

    @cached_property
    def minutes(self) -> int:
        return minutes_for(self.study)

    @property
    def hourly_rate(self) -> float:
        from study.reporting.planning import Proposal

        return Proposal.hourly_rate

    @property
    def cost(self) -> int:
        return round(self.study.target * self.minutes / 60 * self.hourly_rate)


@lru_cache(maxsize=32)
def _proposed(design: Design) -> tuple[int | None, dict[str, int | None]]:
    from study.reporting.planning import proposed_size

    return proposed_size(design)
