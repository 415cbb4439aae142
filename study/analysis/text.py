"""The analysis for a terminal: plain text, 80 columns wide."""

from collections.abc import Mapping
from io import StringIO

from rich import box
from rich.console import Console
from rich.table import Table

from study.analysis import presentation, published
from study.analysis.frequencies import NO_BIAS
from study.analysis.presentation import BLOCK_TITLES, Entry
from study.analysis.results import Analysis
from study.design.conditions import BUCKETS

_KEY = (
    "Each entry is the share of choices ± half the width of its 95% Goodman interval, then the "
    "count, then the published value. ▲, ▼ and = mean higher than, lower than and the same as with "
    "no bias. * marks the biased bucket itself. A+ is positive bias in A, and A- negative."
)


def as_text(analysis: Analysis, simulated: bool = False) -> str:
    blocks = {name: presentation.block_entries(analysis, name) for name in BLOCK_TITLES}
    unbiased = {
        "No explanation": presentation.no_explanation_entries(analysis),
        "Neutral": blocks["all"][NO_BIAS],
    }
    parts: list[str | Table] = [
        presentation.sample_sentence(analysis, simulated),
        f"{_KEY} The paper is {published.CITATION}.",
        _frequency_table("Figures 4 and 5. Without bias", unbiased),
        *(
            _frequency_table(f"Table {3 if name == 'all' else 4}. {BLOCK_TITLES[name]}", block)
            for name, block in blocks.items()
        ),
        _model_table(analysis),
    ]
    output = StringIO()
    console = Console(file=output, width=80, color_system=None, markup=False, force_jupyter=False)
    for part in parts:
        console.print(part)
        console.print()
    return "\n".join(line.rstrip() for line in output.getvalue().splitlines()).strip() + "\n"


def _table(title: str, *headings: str) -> Table:
    return Table(*headings, title=title, title_justify="left", box=box.SIMPLE_HEAD, show_edge=False)


def _frequency_table(title: str, cells: Mapping[str, list[Entry]]) -> Table:
    """The paper's table turned on its side, to fit."""
    table = _table(title, "", *(f"Chose {bucket}" for bucket in BUCKETS))
    for name, entries in cells.items():
        label = "No bias" if name == NO_BIAS else name
        table.add_row(label, *map(_estimate, entries))
        table.add_row("  count", *(f"{entry.count} of {entry.n}" for entry in entries))
        table.add_row("  paper", *(entry.published for entry in entries))
    return table


def _estimate(entry: Entry) -> str:
    if not entry.n:
        return "no choices"
    return f"{entry.share} ± {entry.half_width} {entry.arrow}{'*' if entry.own_bucket else ''}"


def _model_table(analysis: Analysis) -> Table | str:
    title = "Conditional logit in log odds, clustered by participant"
    if not analysis.model.terms:
        return f"{title}\nNot estimated. {analysis.model.reason}"
    table = _table(title, "Term", "Estimate", "SE", "95% interval", "p")
    for column in table.columns[1:]:
        column.justify = "right"
    for row in presentation.term_rows(analysis.model):
        table.add_row(row.name, row.estimate, row.se, row.bounds, row.p)
    return table
