"""Finding the header row, and the wanted columns in it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from recommender.errors import SlantError
from recommender.sources.tables import limits
from recommender.sources.tables.records import Record, excerpt, row_error


@dataclass(frozen=True)
class Header:
    number: int
    line: int
    cells: list[str]
    matches: dict[str, list[int]]  # wanted column -> the cells that could be it
    missing: list[str]

    @property
    def fit(self) -> tuple[int, int, bool, int]:
        """Larger is better. Of equal rows the first wins, since data may repeat a column's name."""
        is_title = bool(self.missing) and sum(bool(cell.strip()) for cell in self.cells) == 1
        return -len(self.missing), len(self.matches), not is_title, -self.number


class Wanted:
    """The columns that a caller asks for."""

    def __init__(
        self,
        required: Sequence[str],
        optional: Sequence[str],
        aliases: Mapping[str, Sequence[str]],
        fallbacks: Mapping[str, Sequence[str]],
    ) -> None:
        self.required = list(required)
        self.columns = list(dict.fromkeys([*required, *optional]))
        self.aliases = aliases
        own = {_key(column) for column in self.columns}
        # A column's own name beats its aliases, and those beat each fallback in turn.
        self._spellings = {
            column: [
                {_key(column)},
                {_key(alias) for alias in aliases.get(column, ())} - own,
                *({_key(fallback)} - own for fallback in fallbacks.get(column, ())),
            ]
            for column in self.columns
        }

    def find(self, records: Iterable[Record]) -> Header | None:
        """The row that looks most like the header; None if every row is empty."""
        headers = (self._match(*record) for record in records if "".join(record[2]).strip())
        return max(headers, key=lambda header: header.fit, default=None)

    def positions(self, header: Header, name: str) -> dict[str, int]:
        """Where each wanted column stands, or the reason that this cannot be told."""
        if len(header.cells) > limits.COLUMNS:
            raise SlantError(f"{name} has over {limits.COLUMNS:,} columns. Remove the unused ones.")
        if header.missing:
            found = [excerpt(cell.strip()) for cell in header.cells if cell.strip()]
            raise SlantError(
                f"{name} has no column {' and no column '.join(map(self._names, header.missing))}. "
                f"Row {header.number} has {', '.join(found[:20])}{', ...' * (len(found) > 20)}. "
                f"It needs a header row that names {', '.join(self.required)}."
            )
        for column, places in header.matches.items():
            if len(places) > 1:
                both = " and ".join(f"{at + 1} ({excerpt(header.cells[at])})" for at in places[:2])
                message = f"columns {both} could both be '{column}'. Rename or remove one."
                raise row_error(name, header.number, header.line, message)
        return {column: places[0] for column, places in header.matches.items()}

    def _match(self, number: int, line: int, cells: list[str]) -> Header:
        keys = [_key(cell[:200]) for cell in cells[: limits.COLUMNS]]
        matches = {}
        for column in self.columns:
            for spellings in self._spellings[column]:
                if places := [at for at, key in enumerate(keys) if key in spellings]:
                    matches[column] = places
                    break
        missing = [column for column in self.required if column not in matches]
        return Header(number, line, cells, matches, missing)

    def _names(self, column: str) -> str:
        aliases = self.aliases.get(column)
        return f"'{column}' (or {', '.join(aliases)})" if aliases else f"'{column}'"


def _key(name: str) -> str:
    return re.sub(r"""[\s_.\-#"'\ufeff\u200b]""", "", name).casefold()
