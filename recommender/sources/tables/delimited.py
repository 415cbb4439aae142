"""Text tables: CSV, TSV and their kin."""

import csv
import io
import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from recommender.errors import SlantError
from recommender.sources.tables import limits
from recommender.sources.tables.encoding import encoding_of
from recommender.sources.tables.header import Header, Wanted
from recommender.sources.tables.records import Record, row_error
from recommender.sources.tables.unpacking import Unpacked

SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t ]*[\r\n]*', re.IGNORECASE)
_TOO_LONG = (
    f"the row is over {limits.ROW_CHARACTERS:,} characters long, which is the limit. "
    "Shorten it, or look for a quotation mark that is never closed."
)

csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.ROW_CHARACTERS))


class _Unreadable(Exception):
    """Raised where the row's number is not at hand."""


class DelimitedFile:
    point_is_decimal = False

    def __init__(self, path: Path, name: str, wanted: Wanted) -> None:
        self.name = name
        self._path = path
        self._encoding = encoding_of(path, name)
        with closing(self._lines()) as lines:
            top: list[str] = []
            try:
                for text in islice(lines, limits.HEADER_ROWS):
                    top.append(text)
                    if sum(map(len, top)) > limits.ROW_CHARACTERS:
                        break
            except _Unreadable as error:
                raise row_error(name, len(top) + 1, len(top) + 1, str(error)) from None
        stated = _SEPARATOR_LINE.fullmatch(top[0]) if top else None
        # A spreadsheet hides the sep= line; an editor counts it.
        self._hidden = 1 if stated else 0
        headers = {
            separator: header
            for separator in (stated[1] if stated else "") + SEPARATORS
            if (header := wanted.find(self._top_records(top, separator)))
        }
        if not headers:
            raise SlantError(f"{name} is empty. It needs a header row and rows beneath it.")
        self._separator = max(headers, key=lambda s: (headers[s].fit, len(headers[s].cells)))
        self.header: Header = headers[self._separator]

    def records(self) -> Generator[Record, None, None]:
        """The rows beneath the header, none shorter than it."""
        separator, width = self._separator, len(self.header.cells)
        number, line = self.header.number - 1, self.header.line
        # A short last row is ordinary only if a row above, or the header, was as short.
        shortest = max(at for at, cell in enumerate(self.header.cells, 1) if cell.strip())
        with closing(self._lines()) as lines:
            try:
                for text in islice(lines, line - 1, None):
                    if '"' in text:
                        cells, taken = _quoted_record(text, lines, separator)
                        span, text = len(taken), taken[-1]
                    else:
                        cells, span = text.split(separator), 1
                    if len(cells) != width:
                        if text.strip() == "```":  # closes a table copied from Markdown
                            cells = []
                        elif "".join(cells).strip():
                            _check_width(cells, width, len(cells) >= shortest or text[-1] in "\r\n")
                            shortest = min(shortest, len(cells))
                        cells += [""] * (width - len(cells))
                    if number >= self.header.number:
                        yield number + 1, line, cells
                    number += 1
                    line += span
            except _Unreadable as error:
                raise row_error(self.name, number + 1, line, str(error)) from None

    def _top_records(self, top: list[str], separator: str) -> Iterator[Record]:
        reader = csv.reader(top[self._hidden :], delimiter=separator, skipinitialspace=True)
        line = 1 + self._hidden
        with suppress(csv.Error):  # a wrong separator can make one huge cell
            for number, cells in enumerate(reader, 1):
                yield number, line, cells
                line = reader.line_num + 1 + self._hidden

    def _lines(self) -> Generator[str, None, None]:
        source = Unpacked(self._path, self.name)
        # Bytes that do not decode become lone surrogates, and so can be traced to their row.
        with io.TextIOWrapper(
            io.BufferedReader(source, 1 << 16), self._encoding, "surrogateescape", newline=""
        ) as stream:
            try:
                for text in iter(partial(stream.readline, limits.ROW_CHARACTERS + 1), ""):
                    if source.damaged and text[-1] not in "\r\n":
                        break
                    if len(text) > limits.ROW_CHARACTERS:
                        raise _Unreadable(_TOO_LONG)
                    if "\0" in text:
                        raise _Unreadable(
                            "this is binary (a NUL byte), not text. Save the table as CSV or .xlsx."
                        )
                    if not text.isascii():
                        text.encode()
                        if not (text := text.removeprefix("\ufeff")):
                            continue
                    yield text
            except UnicodeError:
                raise _Unreadable(
                    f"the text is not {self._encoding}, as the rows above are, so the file is cut "
                    'short or mixes encodings. Save it again as "CSV UTF-8".'
                ) from None
        if source.damaged:
            raise _Unreadable("the gzip file is cut short or damaged. Copy or download it again.")


def _check_width(cells: list[str], width: int, is_whole: bool) -> None:
    if "".join(cells[width:]).strip():
        raise _Unreadable(
            f"there are {len(cells)} cells, but the header has {width}. Put quotation marks around "
            "any text or number that holds the separator, or name the extra column."
        )
    if len(cells) < width and not is_whole:
        raise _Unreadable(
            f"the file ends after {len(cells)} of this row's {width} cells, so it looks cut short. "
            "Copy it again or, if the row is whole, add a line break after it."
        )


def _quoted_record(first: str, lines: Iterator[str], separator: str) -> tuple[list[str], list[str]]:
    """The cells of a row that has quotation marks, and the lines that it took up."""
    taken = [first]

    def rest() -> Iterator[str]:
        size = len(first)
        for text in lines:
            if (size := size + len(text)) > limits.ROW_CHARACTERS:
                raise _Unreadable(_TOO_LONG)
            taken.append(text)
            yield text
        raise _Unreadable(
            "a quotation mark opens here and is never closed, so the file looks cut short. "
            "Copy it again, or close the quotation."
        )

    def parse(strict: bool) -> list[str]:
        source = chain(taken.copy(), rest())
        return next(csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict))

    try:
        cells = parse(strict=True)
    except csv.Error:  # something follows a closing quotation mark
        mark = re.escape(separator)
        padding = "[ \xa0]" if separator == "\t" else "[ \xa0\t]"
        quoted = rf'{padding}*+"((?:[^"]++|"")*+)"{padding}*+(?={mark}|[\r\n]|\Z)'
        if len(taken) == 1 and not re.search(rf'"{padding}++(?:{mark}|[\r\n]|\Z)', first):
            # The marks belong to the text, as in: "Crocodile" Dundee
            found = re.findall(rf"(?:^|{mark})(?:{quoted}|([^{mark}]*))", first)
            return [inner.replace('""', '"') or plain for inner, plain in found], taken
        cells = parse(strict=False)
        cell = rf'(?:{quoted}|(?!{padding}*+")[^{mark}]*+)'
        if not re.fullmatch(rf"{cell}(?:{mark}{cell})*+[\r\n]*", "".join(taken)):
            raise _Unreadable(
                "a quotation mark opens here and is not closed at the end of its cell. "
                'Close it, and write a mark inside a quoted cell twice ("").'
            ) from None
    # Breaks inside cells follow the file's own line ending, which is no part of the text.
    if len(taken) > 1 and first[-1] in "\r\n" and not re.search(r"(?<!\r)\n\Z", taken[-1]):
        cells = [cell.replace("\r\n", "\n").replace("\r", "\n") for cell in cells]
    return cells, taken
