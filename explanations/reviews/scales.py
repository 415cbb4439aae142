"""Rating scales, and which ratings make a review positive or negative."""

import re
from typing import Literal, NamedTuple

from recommender.errors import SlantError

Sentiment = Literal["positive", "negative"]
_NUMBER = r"(-?\d{1,6}(?:\.\d{1,6})?)"


class Scale(NamedTuple):
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:g}-{self.high:g}"

    def sentiment(self, rating: float) -> Sentiment | None:
        """The paper's 4-5 and 1-2 stars; of ten points, 7-10 and 1-4."""
        share = (rating - self.low) / (self.high - self.low)
        return "positive" if share >= 0.65 else "negative" if share <= 0.4 else None


STARS = Scale(1, 5)


def parse_scale(text: str) -> Scale:
    ends = re.fullmatch(rf"\s*{_NUMBER}\s*(?:-|–|to|\.\.|:|,|\s)\s*{_NUMBER}\s*", text)
    if not ends or float(ends[1]) >= float(ends[2]):
        raise SlantError(f"{text!r} is not a scale. Give the lowest and highest rating, as 1-10.")
    return Scale(float(ends[1]), float(ends[2]))


def evident_scale(lowest: float, highest: float, name: str) -> Scale:
    """The usual scale that ratings in this range must be on."""
    if (lowest, highest) in ((0, 1), (-1, 1)):
        return Scale(lowest, highest)
    for above, top in ((4, 5), (7, 10), (50, 100)):
        if lowest >= 0 and above < highest <= top:
            return Scale(min(lowest, 1), top)
    raise SlantError(
        f"The ratings in {name} run from {lowest:g} to {highest:g}, which does not show their "
        "scale. State it, as in --scale 1-10."
    )
