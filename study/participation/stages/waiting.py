"""The end of the first of two sittings."""

from typing import Any

from study.participation.stages import end
from study.participation.visit import Answers, StaleStep, Visit
from study.recruitment.platforms import needs_pass, sitting_pass


def show(visit: Visit) -> dict[str, Any]:
    person = visit.participant
    content = end.receipt(person)
    return content | {"sitting_pass": sitting_pass(person) if needs_pass(person.study) else ""}


def answer(visit: Visit, answers: Answers) -> None:
    raise StaleStep
