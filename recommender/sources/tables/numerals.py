"""Numbers as people write them, with either decimal mark."""

import re
from collections.abc import Sequence
from decimal import Decimal

_GROUPING = " '’\xa0\u202f\u2009"


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+"
    digits = rf"(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(rf"[+-]?(?:{digits})(?:[eE][+-]?\d{{1,2}})?")


_SIGNS = str.maketrans("−－．，", "--.,")
_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {
    ".": str.maketrans("", "", "," + _GROUPING),
    ",": str.maketrans(",", ".", "." + _GROUPING),
}


def readings(text: str) -> dict[str, Decimal]:
    """The text's value under each decimal mark that it allows: 1,234 has two."""
    text = text.translate(_SIGNS).removeprefix("'")
    return {
        mark: Decimal(text.translate(_TO_PLAIN[mark]))
        for mark, pattern in _PATTERNS.items()
        if len(text) <= 100 and pattern.fullmatch(text)
    }


def decimal_marks(column: Sequence[str], whole: bool) -> set[str]:
    """The decimal marks that a column's unambiguous cells point to."""
    marks: set[str] = set()
    bare = any(text.isdecimal() for text in column)
    for text in column:
        values = readings(text)
        if whole and len(values) == 2:
            # 1,234 is whole only if grouped, and so is 1,000 among numbers without decimals.
            if "," in text and bare:
                del values[","]
            values = {mark: value for mark, value in values.items() if value == int(value)}
        if len(values) == 1:
            marks.update(values)
    return marks
