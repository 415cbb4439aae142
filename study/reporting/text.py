"""A document for a terminal: plain text, 80 columns wide."""

from collections.abc import Iterator, Mapping
from io import StringIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as Grid

from study.analysis.frequencies import NO_BIAS
from study.design.conditions import BUCKETS
from study.reporting.document import Bullets, Chart, Document, Subheading, Table, unfolded
from study.reporting.paper import Entry, PaperChart, PaperTable
from study.reporting.phrases import printable


def as_text(document: Document) -> str:
    output = StringIO()
    console = Console(
        file=output, width=80, color_system=None, markup=False, emoji=False, force_jupyter=False
    )
    parts = list(document.opening)
    for section in document.sections:
        parts += [f"{section.title}\n{'=' * len(section.title)}", *section.parts]
    for part in unfolded(parts):
        for block in _blocks(part):
            console.print(block)
            console.print()
    lines = printable(output.getvalue()).splitlines()
    return "\n".join(line.rstrip() for line in lines).strip() + "\n"


def _blocks(part: str | Bullets | Table | Chart) -> Iterator[RenderableType]:
    match part:
        case PaperChart():
            yield from (part.caption, _frequencies({"Share": part.entries}))
        case PaperTable():
            yield part.caption
            for title, cells in part.blocks.items():
                yield from (title, _frequencies(cells))
            yield f"{part.note} * marks the biased bucket itself."
        case Table():
            yield from filter(None, (part.caption, _table(part), part.note))
        case Bullets():
            items = Grid.grid(padding=(0, 1))
            for item in part:
                items.add_row("-", item)
            yield items
        case Subheading():
            yield f"{part}\n{'-' * min(len(part), 80)}"
        case Chart():
            return  # its numbers are in a table too
        case _:
            yield part


def _grid(*headings: str) -> Grid:
    grid = Grid(*headings, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in grid.columns:
        column.overflow = "fold"
    return grid


def _table(table: Table) -> Grid:
    grid = _grid(*table.headings)
    rows = [
        # Without its space, an interval moves to the next line only as a whole.
        [*[""] * repeated, *row[repeated : table.labels]]
        + [cell.replace(", ", ",") for cell in row[max(table.labels, repeated) :]]
        for row, repeated in table.grouped_rows
    ]
    for at, column in enumerate(grid.columns[table.labels :], table.labels):
        column.justify = "right"
        column.min_width = max((len(word) for row in rows for word in row[at].split()), default=0)
    for row in rows:
        grid.add_row(*row)
    return grid


def _frequencies(cells: Mapping[str, list[Entry]]) -> Grid:
    """The paper's table turned on its side, to fit."""
    grid = _grid("", *(f"Chose {bucket}" for bucket in BUCKETS))
    for name, entries in cells.items():
        label = "No bias" if name == NO_BIAS else name
        grid.add_row(label, *(entry.summary + "*" * entry.own_bucket for entry in entries))
        grid.add_row("  count", *(f"{entry.count} of {entry.n}" for entry in entries))
        grid.add_row("  paper", *(entry.published for entry in entries))
    return grid
