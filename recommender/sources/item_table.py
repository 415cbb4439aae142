"""A researcher's table of items, or of some of their details."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recommender.sources.ids import read_by_item
from recommender.sources.tables import Row, Table
from recommender.sources.tables.records import excerpt

LENGTHS = {"title": 500, "genres": 500, "synopsis": 20_000, "synopsis_source": 100, "poster": 2000}
KEY_LENGTH = 100
ROWS = 2_000_000
_OTHER_NAMES = {
    "title": ["name", "book_title", "movie_title", "recipe_name", "item_name"],
    "year": [
        "release_year",
        "publication_year",
        "year_of_publication",
        "original_publication_year",
    ],
    "genres": ["genre", "categories", "category"],
    "synopsis": ["description", "overview", "summary", "plot", "blurb"],
    "poster": ["cover", "image"],
}
_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
_DATE = re.compile(r"(\d{4})[-/.]\d\d?(?:[-/.]\d\d?.*)?|\d\d?[-/.]\d\d?[-/.](\d{4})")


@dataclass(frozen=True)
class ListedItem:
    key: str
    row: Row
    details: dict[str, Any]
    """The cells that are filled, by column."""


def open_items(path: Path, *, with_titles: bool) -> Table:
    required = ["title"] if with_titles else []
    return read_by_item(path, required, [*LENGTHS, "year"], _OTHER_NAMES, lists_items=True)


def listed_item(key: str, row: Row) -> ListedItem:
    for column, limit in {"item": KEY_LENGTH, **LENGTHS}.items():
        if len(row[column]) > limit:
            raise row.error(f"{column} is over {limit:,} characters long. Shorten it.")
    if not key.isprintable():
        raise row.error(f"the id {excerpt(key)} holds a line break or hidden character. Retype it.")
    if _ERROR.fullmatch(key):
        raise row.error(f"the id is {key}, which is a spreadsheet's error. Correct its formula.")
    details: dict[str, Any] = {
        column: unicodedata.normalize("NFC", row[column])
        for column in LENGTHS
        if not row.lacks(column) or (column == "title" and row[column].isalpha())
    }
    if (year := _year(row)) is not None:
        details["year"] = year
    return ListedItem(key, row, details)


def distinct_items(listed: Iterator[ListedItem]) -> dict[str, ListedItem]:
    """Rows that share an id must agree."""
    items: dict[str, ListedItem] = {}
    for item in listed:
        first = items.setdefault(item.key, item)
        for column, value in item.details.items():
            if first.details.setdefault(column, value) != value:
                raise item.row.error(
                    f"item {excerpt(item.key)} is also in row {first.row.number}, with another "
                    f"{column}. Keep one of the two, or give each an id of its own."
                )
        if len(items) > ROWS:
            raise item.row.error(f"the file lists over {ROWS:,} items. Keep those that you need.")
    return items


def genre_list(text: str) -> str:
    genres = text.split("|") if "|" in text else re.split("[,;]", text)
    return "|".join(filter(None, map(str.strip, genres)))


def _year(row: Row) -> int | None:
    if row.lacks("year") or row["year"].lower() in ("unknown", "?"):
        return None
    date = _DATE.fullmatch(row["year"])
    year = int(date[1] or date[2]) if date else row.integer("year")
    if not -9999 <= year <= 9999:
        raise row.error(f"year is {year}, but must have at most four digits.")
    return year or None  # some catalogs write 0 for unknown
