"""The end of the first of two sittings."""

from typing import Any

from study.participation.stages import end
from study.participation.visit import Answers, StaleStep, Visit


def show(visit: Visit) -> dict[str, Any]:
    return end.receipt(visit.participant)


def answer(visit: Visit, answers: Answers) -> None:
    raise StaleStep
