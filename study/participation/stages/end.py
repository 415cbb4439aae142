"""The last page. It is the only one with a code, and follows the last commit."""

from typing import Any

from recommender.models import MODEL_WRITTEN
from study.models import Participant
from study.participation.visit import Answers, StaleStep, Visit

Status = Participant.Status


def show(visit: Visit) -> dict[str, Any]:
    study, status = visit.participant.study, visit.participant.status
    if status == Status.DECLINED:
        return {"ending": "declined", "code": study.declined_code}
    if status == Status.INELIGIBLE:
        return {"ending": "ineligible", "code": study.ineligible_code}
    return {
        "ending": "completed",
        "code": study.completed_code,
        "debrief": visit.materials.wording["debrief"],
        "model_written": MODEL_WRITTEN in visit.materials.aspect_sources,
    }


def answer(visit: Visit, answers: Answers) -> None:
    raise StaleStep
