"""A step's content as HTML.

Rendering was a third of a page's cost, yet everyone meets the same rows, cards and page frames.
So those are rendered apart and remembered, by everything that goes into them.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import get_language

from study.materials import materials_for
from study.models import Participant
from study.participation.progress import percent_done
from study.participation.stages import correction, withdrawal
from study.participation.visit import Answers
from study.quality import attention

# Where a frame takes its rows or cards. Escaping keeps it out of anything that a user wrote.
PARTS = "<!-- parts -->"


def step_html(
    person: Participant, content: dict[str, Any], answers: Answers, problems: Answers
) -> str:
    answers = answers or content.get("answers", {})

    def filled(entry: dict[str, Any], name: str) -> dict[str, Any]:
        state = {"answer": answers.get(name, ""), "problem": problems.get(name, "")}
        return {**entry, "field": name, **state}

    materials, stage = materials_for(person.study), content["stage"]
    frame = {
        **{key: value for key, value in content.items() if key not in ("items", "cards")},
        "questions": [filled(q, f"question-{q['key']}") for q in content.get("questions", ())],
        "problems": problems,
        "title": materials.title,
        "contact": materials.content["contact"],
        "catalog": materials.catalog,
        "rehearsal": person.study.rehearsal,
        "percent": percent_done(person),
        "correction": correction.step_for(person),
        "withdrawal": stage != "withdrawal" and withdrawal.step_for(person),
    }
    # A form that comes back holds whatever was sent, which is not worth remembering.
    render = _render if answers else _remembered
    if "cards" in content:
        parts = [render("offer", {"card": card}) for card in content["cards"]]
    elif "items" in content:
        rows = [filled(item, f"item-{item['item']}") for item in content["items"]]
        if "check" in content:
            rows.insert(len(rows) // 2, filled({"title": content["check"]}, attention.FIELD))
        parts = [render("row", {"item": row, "options": content["options"]}) for row in rows]
    else:
        return _render(stage, frame)
    return render(stage, frame).replace(PARTS, "".join(parts))


@dataclass(frozen=True)
class _Call:
    name: str
    key: tuple[str | None, str]
    context: dict[str, Any] = field(compare=False)


def _render(name: str, context: dict[str, Any]) -> str:
    return render_to_string(f"participant/{name}.html", context)


def _remembered(name: str, context: dict[str, Any]) -> str:
    return _once(_Call(name, (get_language(), repr(context)), context))


@lru_cache(maxsize=4096)
def _once(call: _Call) -> str:
    return _render(call.name, call.context)
