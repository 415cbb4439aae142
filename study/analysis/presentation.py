"""The analysis in words and rounded numbers, so that the page and the terminal say the same."""

from dataclasses import dataclass
from typing import NamedTuple

from study.analysis import published
from study.analysis.frequencies import NO_BIAS, Cell
from study.analysis.model import Model
from study.analysis.results import Analysis
from study.design.conditions import BUCKETS

BLOCK_TITLES = {
    "all": "Both formats",
    "itemized": "Itemized explanations",
    "fluent": "Fluent explanations",
}
_ARROWS = {1: "▲", 0: "=", -1: "▼", None: ""}
_CHANGES = {1: "higher", 0: "same", -1: "lower", None: ""}
_TERM_MEANINGS = {
    "bucket_A": "Bucket A against C",
    "bucket_B": "Bucket B against C",
    "dose": "One step of bias towards positive",
    "dose_x_format": "That step, itemized minus fluent",
    "screen_first": "Shown first against third",
    "screen_second": "Shown second against third",
}


@dataclass(frozen=True)
class Entry:
    """How often one bucket was chosen in one cell. Without choices, its estimates are empty."""

    bucket: str
    count: int
    n: int
    share: str
    half_width: str
    bounds: str
    arrow: str
    change: str  # the arrow as a word
    own_bucket: bool  # the chosen bucket is the biased one
    published: str


class TermRow(NamedTuple):
    name: str
    meaning: str
    estimate: str
    se: str
    bounds: str
    p: str


def no_explanation_entries(analysis: Analysis) -> list[Entry]:
    return _entries(analysis.frequencies.no_explanation, published.NO_EXPLANATION)


def block_entries(analysis: Analysis, block: str) -> dict[str, list[Entry]]:
    """The entries for A, B and C in each column of Table 3, or of a half of Table 4."""
    cells, paper = analysis.frequencies.blocks[block], published.BLOCKS[block]
    return {NO_BIAS: _entries(cells[NO_BIAS], paper[NO_BIAS])} | {
        column: _entries(cell, paper[column], cells[NO_BIAS], biased_bucket=column[0])
        for column, cell in cells.items()
        if column != NO_BIAS
    }


def term_rows(model: Model) -> list[TermRow]:
    return [
        TermRow(
            name=name,
            meaning=_TERM_MEANINGS[name],
            estimate=f"{term.estimate:z.3f}",
            se=f"{term.se:.3f}",
            bounds=f"{term.lower:.3f} to {term.upper:.3f}",
            p="< 0.001" if term.p < 0.001 else f"{term.p:.3f}",
        )
        for name, term in model.terms.items()
    ]


def sample_sentence(analysis: Analysis, simulated: bool) -> str:
    people = _counted(
        analysis.participants, "simulated participant" if simulated else "participant"
    )
    sentence = f"{people}, {_counted(analysis.trials, 'choice')}."
    if analysis.generated_trials:
        left_out = _counted(analysis.generated_trials, "choice")
        sentence += f" Left out: {left_out} among generated explanations."
    return sentence


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _entries(
    cell: Cell, paper: published.Published, baseline: Cell | None = None, biased_bucket: str = ""
) -> list[Entry]:
    changes = cell.changes_from(baseline) if baseline else (None,) * len(BUCKETS)
    intervals = cell.intervals or (None,) * len(BUCKETS)
    return [
        Entry(
            bucket=bucket,
            count=count,
            n=cell.n,
            share=f"{interval.share:.2f}" if interval else "",
            half_width=f"{interval.half_width:.2f}" if interval else "",
            bounds=f"{interval.lower:.2f}–{interval.upper:.2f}" if interval else "",
            arrow=_ARROWS[change],
            change=_CHANGES[change],
            own_bucket=bucket == biased_bucket,
            published=f"{share:.2f} ± {half_width:.2f}",
        )
        for bucket, count, interval, change, share, half_width in zip(
            BUCKETS, cell.counts, intervals, changes, *paper, strict=True
        )
    ]
