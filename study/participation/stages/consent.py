from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from study.materials import Materials
from study.models import Participant, Study
from study.participation import places
from study.participation.progress import expected_minutes
from study.participation.visit import Answers, InvalidAnswers, Visit


def show(visit: Visit) -> dict[str, Any]:
    return {
        "text": consent_text(visit.materials),
        "minutes": expected_minutes(visit.materials),
    }


def consent_text(materials: Materials) -> SafeString:
    """Whatever the researcher wrote, it says so if answers leave Slant."""
    if not materials.design.sends_answers:
        return materials.wording["consent"]
    outside = _(
        "To prepare what you are shown, your answers about what you know and like are sent to a "
        "computer model outside this website, which the researchers or another provider run. It "
        "is not told your name or your id on any recruitment platform."
    )
    return format_html("{}<p>{}</p>", materials.wording["consent"], outside)


def answer(visit: Visit, answers: Answers) -> None:
    match answers.get("consent"):
        case "yes":
            _keep_place(visit)
            visit.advance(
                Participant.Stage.INSTRUCTIONS,
                consent_version=visit.materials.consent_version,
                consented_at=visit.now,
            )
        case "no":
            visit.end(Participant.Status.DECLINED, "declined consent")
        case _:
            raise InvalidAnswers({"consent": _("Please say whether you agree to take part.")})


def _keep_place(visit: Visit) -> None:
    """Someone who left the consent page open may have lost their place. Say so before any work."""
    person = visit.participant
    if person.study.status == Study.Status.CLOSED:
        raise InvalidAnswers({"consent": _("Sorry, this study has closed.")})
    if person.place_until is None or person.place_until <= visit.now:
        visit.advance(person.stage, place_until=None)  # rows lock in one order: person, then study
        if not places.has_room(person.study_id, visit.now):
            raise InvalidAnswers({"consent": _("Sorry, this study has filled up meanwhile.")})
