"""One streaming reader for Amazon's JSON lines of 2014, 2018 and 2023, and for plain tables."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from explanations.reviews.jsonlines import JsonLines, holds_json
from explanations.reviews.scales import STARS, Scale, evident_scale
from recommender.errors import SlantError
from recommender.sources.ids import MOVIELENS, read_by_item
from recommender.sources.tables import Row
from recommender.sources.tables.records import excerpt

ASIN = "asin"
# Each column's other names, the likeliest first.
_OTHER_NAMES = {
    "rating": ["overall", "stars", "star_rating", "review/score", "score"],
    "text": ["reviewText", "review/text", "review_body", "review", "body", "content", "comment"],
    "user": ["user_id", "reviewerID", "reviewer", "customer_id", "username"],
    "title": ["summary", "headline", "review_title", "review_headline"],
    "parent_asin": [],
}
_ID_FIELDS = ["item_id", "movieId", "asin", "product_id", "book_id", "recipe_id", "business_id"]
_STARS = re.compile(r"(\d{1,3}(?:[.,]\d+)?) ?(?:(?:/|out of|of) ?([1-9]\d{0,2}))? ?(stars?)?", re.I)


class RawReview(NamedTuple):
    item: str
    user: str  # empty where the file names none
    rating: float
    text: str  # as in the file: it may be empty, or hold markup
    title: str = ""
    parent: str = ""  # Amazon 2023: the product of which the item is a variant


class _Entry(NamedTuple):
    place: int
    review: RawReview
    out_of: float | None  # where the rating is written like 8/10


class ReviewFile:
    """Each iteration streams the file anew, and leaves out reviews without a rating.

    `id_scheme` is "asin", "movielens", or None where the id column's name shows none.
    """

    def __init__(self, path: Path, scale: Scale | None) -> None:
        self.name = name = path.name
        self._source = _Lines(path, name) if holds_json(path, name) else _Rows(path)
        self.id_scheme = {"movieid": MOVIELENS, "asin": ASIN}.get(_folded(self._source.id_column))
        self.scale = scale or (STARS if self.id_scheme == ASIN else self._evident_scale())

    def __iter__(self) -> Iterator[RawReview]:
        low, high = self.scale
        for place, review, out_of in self._source:
            if not low <= review.rating <= high or out_of not in (None, high):
                rating = f"{review.rating:g}" + (f"/{out_of:g}" if out_of else "")
                raise SlantError(
                    f"{self.name}, {self._source.unit} {place}: the rating {rating} is not on the "
                    f"scale {self.scale}. Correct it, or state the scale, as in 0-10 (--scale)."
                )
            yield review

    def _evident_scale(self) -> Scale:
        # Every rating is read, since a file may be sorted by them.
        ratings: Counter[float] = Counter()
        stated = None
        for _, review, out_of in self._source:
            ratings[float(f"{review.rating:.3g}")] += 1
            stated = stated or out_of
        if not ratings:
            raise SlantError(f"{self.name} has no review with a rating. Check the file.")
        if stated:
            return Scale(min(*ratings, 1) if stated > 1 else 0, stated)
        return evident_scale(ratings, self.name)


def read_reviews(
    path: str | os.PathLike[str], scale: tuple[float, float] | None = None
) -> ReviewFile:
    """Open a file of reviews, gzipped or not."""
    return ReviewFile(Path(path), Scale(*scale) if scale else None)


class _Rows:
    unit = "row"

    def __init__(self, path: Path) -> None:
        optional = ["user", "title", "parent_asin"]
        self._table = read_by_item(path, ["rating", "text"], optional, _OTHER_NAMES)
        self.id_column = self._table.headings["item"]

    def __iter__(self) -> Iterator[_Entry]:
        for row in self._table:
            if not row.lacks("rating"):
                rating, out_of = self._rating(row)
                item, user = row.identifier("item"), row["user"]
                review = RawReview(
                    item, user, rating, row["text"], row["title"], row["parent_asin"]
                )
                yield _Entry(row.number, review, out_of)

    def _rating(self, row: Row) -> tuple[float, float | None]:
        worded = _STARS.fullmatch(row["rating"])
        if worded and (worded[2] or worded[3]):
            return float(worded[1].replace(",", ".")), float(worded[2]) if worded[2] else None
        return row.decimal("rating"), None


class _Lines:
    unit = "line"

    def __init__(self, path: Path, name: str) -> None:
        self._name = name
        self._lines = JsonLines(path, name)
        # Amazon leaves a field out where it is empty, so one line does not show the layout.
        keys = {key for _, record in islice(self._lines, 1000) for key in record}
        spelled = {_folded(key): key for key in sorted(keys)}
        self._keys = {}
        for column, others in {"item": _ID_FIELDS, **_OTHER_NAMES}.items():
            if key := next(filter(None, map(spelled.get, map(_folded, [column, *others]))), None):
                self._keys[column] = key
            elif column in ("item", "rating", "text"):
                raise SlantError(
                    f"{name} has no field '{column}' (or {', '.join(others)}). "
                    "Give the file of reviews, not that of the products' metadata."
                )
        self.id_column = self._keys["item"]

    def __iter__(self) -> Iterator[_Entry]:
        columns = ("item", "user", "text", "title", "parent_asin")
        keys = [self._keys.get(column, "") for column in columns]
        for line, record in self._lines:
            item, user, text, title, parent = (_text(record.get(key)) for key in keys)
            if not item:
                raise self._error(line, f"'{keys[0]}' is missing. Correct or remove the line.")
            if (rating := record.get(self._keys["rating"])) is None:
                continue
            try:
                stars = float(rating)
            except (TypeError, ValueError, OverflowError):
                found = excerpt(str(rating))
                raise self._error(line, f"the rating is {found}, but must be a number.") from None
            if not math.isnan(stars):
                yield _Entry(line, RawReview(item, user, stars, text, title, parent), None)

    def _error(self, line: int, message: str) -> SlantError:
        return SlantError(f"{self._name}, line {line}: {message}")


def _folded(key: str) -> str:
    return re.sub(r"[\W_]", "", key).casefold()


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    is_number = isinstance(value, int | float) and value == value  # pandas writes NaN for nothing
    return str(value).removesuffix(".0") if is_number else ""
