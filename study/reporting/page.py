"""The analysis as HTML: a partial for the admin, and a file that stands alone."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from study.analysis import figures, presentation, published
from study.analysis.frequencies import NO_BIAS
from study.analysis.presentation import BLOCK_TITLES, Entry
from study.analysis.results import Analysis
from study.design.conditions import BUCKETS

STYLESHEET = "analysis/analysis.css"
# With fewer clusters than this, clustered errors tend to be too small.
_FEW_PARTICIPANTS = 30


def analysis_context(analysis: Analysis, simulated: bool = False) -> dict[str, Any]:
    """The context of analysis/results.html, under one key so that it cannot shadow a page's own."""
    return {
        "results": {
            "analysis": analysis,
            "simulated": simulated,
            "sample": presentation.sample_sentence(analysis, simulated),
            "charts": _charts(analysis, "Simulated" if simulated else "This study"),
            "buckets": BUCKETS,
            "table_3": [_block(analysis, "all")],
            "table_4": [_block(analysis, "itemized"), _block(analysis, "fluent")],
            "terms": presentation.term_rows(analysis.model),
            "few_participants": analysis.participants < _FEW_PARTICIPANTS,
            "citation": published.CITATION,
            "published_participants": published.PARTICIPANTS,
        }
    }


def standalone_html(analysis: Analysis, title: str, simulated: bool) -> str:
    stylesheet = Path(str(finders.find(STYLESHEET))).read_text(encoding="utf-8")
    context = analysis_context(analysis, simulated) | {"title": title, "stylesheet": stylesheet}
    return render_to_string("analysis/standalone.html", context)


def _block(analysis: Analysis, name: str) -> dict[str, Any]:
    columns = presentation.block_entries(analysis, name).values()
    return {"title": BLOCK_TITLES[name], "rows": list(zip(*columns, strict=True))}


def _charts(analysis: Analysis, label: str) -> list[dict[str, Any]]:
    unexplained = analysis.frequencies.no_explanation
    neutral = analysis.frequencies.blocks["all"][NO_BIAS]
    top = figures.shared_top(unexplained, neutral)
    return [
        _chart(
            "Figure 4",
            "No explanation",
            figures.selection_svg(unexplained, published.NO_EXPLANATION, label, top),
            presentation.no_explanation_entries(analysis),
        ),
        _chart(
            "Figure 5",
            "Neutral explanations",
            figures.selection_svg(neutral, published.BLOCKS["all"][NO_BIAS], label, top),
            presentation.block_entries(analysis, "all")[NO_BIAS],
        ),
    ]


def _chart(number: str, title: str, svg: str, entries: list[Entry]) -> dict[str, Any]:
    bars = " ".join(
        f"Bucket {entry.bucket}: "
        + (f"{entry.share}, interval {entry.bounds}" if entry.n else "no choices")
        + f"; paper {entry.published}."
        for entry in entries
    )
    return {
        "number": number,
        "title": title,
        "source": "data:image/svg+xml;base64," + b64encode(svg.encode()).decode(),
        "alt": f"Bar chart of selection frequency with {title.lower()}. {bars}",
        "entries": entries,
    }
