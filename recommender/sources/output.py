"""The one writer of tables. A row is a sequence in the columns' order, or a mapping by column."""

import csv
import math
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import IO, Any

from recommender.errors import SlantError
from recommender.sources.escaping import guard

FilePath = str | os.PathLike[str]
Rows = Iterable[Sequence[Any] | Mapping[str, Any]]

SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
_EXACT_DIGITS = 10**15  # a spreadsheet rounds longer numbers


def write_table(path: FilePath, columns: Sequence[str], rows: Rows, *, bom: bool = False) -> int:
    """Write .xlsx or .tsv where the path ends so, and otherwise CSV. Returns the row count."""
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        return write_xlsx(path, {"Sheet1": (columns, rows)})["Sheet1"]
    if suffix in {".xls", ".ods", ".gz", ".zip", ".parquet"}:
        raise SlantError(f"Cannot write {path} as {suffix}. End its name in .csv, .tsv or .xlsx.")
    return write_csv(path, columns, rows, bom=bom, separator="\t" if suffix == ".tsv" else ",")


def write_csv(
    target: FilePath | IO[str],
    columns: Sequence[str],
    rows: Rows,
    *,
    bom: bool = False,
    separator: str = ",",
) -> int:
    """Write UTF-8 CSV to a path or a text stream, and return the row count.

    Excel needs `bom` to show accents on a double click, but Python's csv module then reads the
    mark as part of the first column's name. So it is for files that people open, not scripts.
    """
    if isinstance(target, str | os.PathLike):
        with (
            atomic_path(target) as draft,
            draft.open("w", encoding="utf-8", errors="replace", newline="") as stream,
        ):
            return write_csv(stream, columns, rows, bom=bom, separator=separator)
    write = target.write
    # Lines end in LF, but csv quotes a carriage return only if its own terminator has one.
    writer = csv.writer(
        SimpleNamespace(write=lambda line: write(line[:-2] + "\n")), delimiter=separator
    )
    if bom:
        write("\ufeff")
    writer.writerow(map(guard, columns))
    count = 0
    for row in _in_order(columns, rows):
        writer.writerow(map(_csv_cell, row))
        count += 1
    return count


def write_xlsx(path: FilePath, sheets: Mapping[str, tuple[Sequence[str], Rows]]) -> dict[str, int]:
    """Write a sheet per table, and return each one's row count.

    Rows that do not fit a sheet go on in "NAME (2)" and so on, under the same header.
    """
    counts = {}
    with atomic_path(path) as draft, _workbook(draft) as book:
        # Excel's own mark for "text as typed". It also keeps the cell from running once edited.
        literal = book.add_format({"quote_prefix": True})
        for title, (columns, rows) in sheets.items():
            sheet, count = _new_sheet(book, title, columns, literal), 0
            for row in _in_order(columns, rows):
                full, rest = divmod(count, SHEET_ROWS - 1)
                if full and not rest:
                    sheet = _new_sheet(book, f"{title[:25]} ({full + 1})", columns, literal)
                _write_row(sheet, rest + 1, row, literal)
                count += 1
            counts[title] = count
    return counts


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    from xlsxwriter import Workbook, exceptions  # slow to load

    try:
        with (
            TemporaryDirectory() as scratch,
            Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as book,
        ):
            yield book
    except exceptions.FileCreateError as error:
        raise error.args[0] from None  # the OSError, such as a full disk


def _new_sheet(book: Any, title: str, columns: Sequence[str], literal: Any) -> Any:
    sheet = book.add_worksheet(title)
    sheet.freeze_panes(1, 0)
    _write_row(sheet, 0, columns, literal)
    return sheet


def _write_row(sheet: Any, number: int, row: Sequence[Any], literal: Any) -> None:
    for place, value in enumerate(map(_plain, row)):
        if isinstance(value, int) and abs(value) >= _EXACT_DIGITS:
            value = str(value)
        if not isinstance(value, str):
            sheet.write(number, place, value)
        elif value:
            _write_text(sheet, number, place, value, literal)


def _write_text(sheet: Any, number: int, place: int, text: str, literal: Any) -> None:
    if len(text) > CELL_CHARACTERS:
        raise SlantError(
            f"The sheet {sheet.name} would have a text of {len(text):,} characters, and a "
            f"spreadsheet's cell holds {CELL_CHARACTERS:,}. Write CSV instead."
        )
    style = None if text[0].isalnum() or guard(text) == text else literal
    sheet.write_string(number, place, text.encode(errors="replace").decode(), style)


@contextmanager
def atomic_path(path: FilePath) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if the block succeeds."""
    try:
        target = Path(path)
        if target.is_dir():
            raise SlantError(f"Cannot write {path}: it is a folder. Give a file's name.")
        if target.exists() and not target.is_file():  # /dev/stdout cannot be replaced
            yield target
            return
        target = target.resolve()
        if not target.parent.is_dir():
            raise SlantError(
                f"Cannot write {path}: there is no folder {target.parent}. Create it first."
            )
        draft = target.with_name(f".{secrets.token_hex(8)}.part")
        draft.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            with suppress(FileNotFoundError):
                draft.unlink()
    except OSError as error:
        raise SlantError(
            f"Cannot write {path}: {error.strerror or error}. Check that the folder is writable "
            "and has room, and that no other program has the file open."
        ) from error


def _in_order(columns: Sequence[str], rows: Rows) -> Iterator[Sequence[Any]]:
    for row in rows:
        if type(row) is not tuple and isinstance(row, Mapping):
            yield [row[column] for column in columns]
        elif len(row) == len(columns):
            yield row
        else:
            raise ValueError(f"A row has {len(row)} cells for the columns {list(columns)}")


def _csv_cell(value: Any) -> Any:
    kind = type(value)
    if kind is int or value is None or (kind is float and math.isfinite(value)):
        return value
    if kind is not str:
        value = _plain(value)
        if isinstance(value, bool):
            return "true" if value else "false"
        if not isinstance(value, str):
            return value
    return value if value[:1].isalnum() else guard(value)


def _plain(value: Any) -> str | int | float | None:
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        if math.isfinite(value):
            return float(value)
        return None if math.isnan(value) else str(value)
    if isinstance(value, datetime):  # one without a zone is taken to be in UTC
        return (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)).isoformat()
    if isinstance(value, date):
        return value.isoformat()
    if hasattr(value, "dtype"):  # a NumPy scalar
        return _plain(value.item())
    return str(value)
