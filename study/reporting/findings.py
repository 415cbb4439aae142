"""A study's analysis, read from the database."""

from typing import Any

from study.analysis.results import analyze
from study.blinding import is_interim
from study.models import Study
from study.reading import has_simulated, included_choices


def analysis_json(study: Study) -> dict[str, Any]:
    """What `analyze_results --format json` prints. Blinding is the caller's job."""
    return analyze(included_choices(study)).as_json() | {
        "simulated": has_simulated(study),
        "interim": is_interim(study),
    }
