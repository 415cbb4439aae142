"""The R and Python scripts that travel with an export, and reproduce its planned tests."""

import json
from pathlib import Path

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from study.design.columns import levels
from study.design.hypotheses import planned_tests
from study.design.schema import CHOICE, Design, PlannedTest

SCRIPTS = {
    "planned_tests.R": "export/planned_tests.R",
    "planned_tests.py": "export/planned_tests.py.txt",
}


def write_scripts(design: Design, folder: Path, format: str) -> None:
    context = {
        "format": _literals(format),
        "trials": design.trials,
        **{f"{f}s": _literals(*levels(design, f)) for f in ("arm", "bucket", "explainer")},
        "dosed": _literals(*levels(design, "explainer", beside_dose=True)),
        "set_aside": _literals(*["erra"] * design.is_paper),
        "tests": [_test(design, test) for test in planned_tests(design)],
    }
    for name, template in SCRIPTS.items():
        (folder / name).write_text(render_to_string(template, context), encoding="utf-8")


def _test(design: Design, test: PlannedTest) -> dict[str, SafeString]:
    per = "card" if test.outcome == CHOICE else design.questions[test.keys[0]].about
    return {
        "outcome": _literals(test.outcome),
        "per": _literals(per),
        "terms": _literals(*map(":".join, test.factors)),
    }


def _literals(*texts: str) -> SafeString:
    """Strings as both languages read them in any locale, so that a name never becomes code."""
    quoted = ", ".join(json.dumps(text, ensure_ascii=False) for text in texts)
    return SafeString("".join(c if c.isascii() else f"\\U{ord(c):08x}" for c in quoted))
