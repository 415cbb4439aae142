"""Numbers and names as a sentence says them. A difference of percentages is always in "points"."""

import re
from collections.abc import Iterable

from study.analysis.estimate import Estimate
from study.analysis.model import ALPHA, CHECK_ALPHA

SHARE = ".1f"
CHANGE = "+z.1f"
RATIO = ".2f"
COUNT = ",d"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Control characters stop LaTeX, spoil XML and command a terminal, so they become spaces."""
    return _CONTROL.sub(" ", text)


def number(value: float, style: str) -> str:
    return format(value, style).replace("-", "−")


def percent(share: Estimate) -> str:
    return with_interval(share.times(100), "z.1f", "%", "%")


def points(difference: Estimate, style: str = CHANGE) -> str:
    return with_interval(difference.times(100), style, " percentage points")


def ratio(estimate: Estimate, p: float) -> str:
    return with_interval(estimate, RATIO, aside=f"; {p_phrase(p)}")


def p_value(p: float) -> str:
    if p < 0.001:
        return "< 0.001"
    if p > 0.999:
        return "> 0.999"
    # Rounding must not hide which side of the threshold it is on.
    return f"{p:.5f}" if round(p, 3) == ALPHA else f"{p:.3f}"


def p_phrase(p: float) -> str:
    return f"p {p_value(p)}" if not 0.001 <= p <= 0.999 else f"p = {p_value(p)}"


def evidence(p: float) -> str:
    """A check's verdict, which “that” follows."""
    if p < CHECK_ALPHA:
        return "There is evidence"
    return "There is a weak sign" if p < ALPHA else "No sign"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def with_interval(
    estimate: Estimate, style: str, unit: str = "", bound_unit: str = "", aside: str = ""
) -> str:
    value, lower, upper = (
        number(each, style) for each in (estimate.value, estimate.lower, estimate.upper)
    )
    return f"{value}{unit} (95% CI {lower}{bound_unit} to {upper}{bound_unit}{aside})"
