"""Matching a table's item ids with a catalog's, and never across id schemes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from recommender.errors import SlantError
from recommender.sources.tables import Table, read_table

MOVIELENS = "movielens"
ML_100K = "ml-100k"
CUSTOM = "custom"

_KINDS = ("book", "recipe", "film", "game", "song", "album", "product")
_ALIASES = ("item_id", "movieId")
_NAMED_IDS = tuple(f"{kind}_id" for kind in _KINDS)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[. '’]\d{3})+")
_CODES = ("isbn", "asin", "sku")


def read_by_item(
    path: Path,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    fallbacks: Mapping[str, Sequence[str]] | None = None,
    *,
    lists_items: bool = False,
) -> Table:
    """A table with an `item` column. Outside a list of items, a bare `id` may be the row's."""
    vaguer = ("id", *_CODES) if lists_items else (*_CODES, *_KINDS, "id")
    names = {"item": (*_NAMED_IDS, *vaguer), **(fallbacks or {})}
    return read_table(path, ["item", *required], optional, {"item": _ALIASES}, path.name, names)


def scheme_of(table: Table) -> str | None:
    """The scheme that the id column's heading names. Most headings name none."""
    heading = re.sub("[^a-z]", "", table.headings["item"].lower())
    return MOVIELENS if heading == "movieid" else None


def require_scheme(name: str, theirs: str | None, catalogs: str) -> None:
    """Refuse the file `name` if it says that it has MovieLens ids, and the catalog has others."""
    if theirs == MOVIELENS != catalogs:
        raise SlantError(
            f"{name} goes by today's MovieLens ids, but the catalog's id scheme is {catalogs}, "
            "where the same number means another item. If the file does hold the catalog's own "
            "ids, name their column item."
        )


class KnownIds:
    """Finds an item by its id, even where a spreadsheet dropped its zeros or grouped its digits."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = dict.fromkeys(keys)
        numbers = {key: number for key in self._keys if (number := _number(key)).isdecimal()}
        uses = Counter(numbers.values())
        self._by_number = {number: key for key, number in numbers.items() if uses[number] == 1}

    def find(self, text: str) -> str | None:
        return text if text in self._keys else self._by_number.get(_number(text))

    def among(self, numbers: Mapping[str, int], name: str) -> dict[str, int]:
        """The entries of the file `name` that are about these items, of which there must be one."""
        found = {key: number for text, number in numbers.items() if (key := self.find(text))}
        if not found:
            raise self.none_found(name)
        return found

    def none_found(self, name: str) -> SlantError:
        examples = ", ".join(map(repr, list(self._keys)[:3]))
        return SlantError(
            f"Nothing in {name} is about an item of the catalog, whose ids look like {examples}. "
            "Check that it is the right file, and that it uses the same ids."
        )


def _number(key: str) -> str:
    return re.sub(r"\D", "", key) if _GROUPED.fullmatch(key) else key.lstrip("0")
