from typing import Any

from django.utils.translation import gettext as _

from study.models import Participant
from study.participation.progress import expected_minutes
from study.participation.visit import Answers, InvalidAnswers, Visit


def show(visit: Visit) -> dict[str, Any]:
    return {
        "text": visit.materials.wording["consent"],
        "minutes": expected_minutes(visit.materials),
    }


def answer(visit: Visit, answers: Answers) -> None:
    match answers.get("consent"):
        case "yes":
            visit.advance(
                Participant.Stage.INSTRUCTIONS,
                consent_version=visit.materials.consent_version,
                consented_at=visit.now,
            )
        case "no":
            visit.end(Participant.Status.DECLINED, "declined consent")
        case _:
            raise InvalidAnswers({"consent": _("Please say whether you agree to take part.")})
