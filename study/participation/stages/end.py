"""The last page. A code is shown only after the commit that earned it."""

from typing import Any

from study.materials import Materials
from study.models import Participant, Study
from study.participation import rows
from study.participation.visit import Answers, StaleStep, Visit
from study.recruitment.payment import PAID_ENDINGS
from study.recruitment.platforms import code_for, return_link


def show(visit: Visit) -> dict[str, Any]:
    person = visit.participant
    content = (receipt(person) if person.ending else {}) | {
        "withdrawn": person.status == Participant.Status.WITHDRAWN,
        "cut_off": person.status == Participant.Status.CUT_OFF,
    }
    if person.first_trial_at:
        content |= debrief(visit.materials)
        if person.debriefed_at is None:
            rows.update(Participant, {"debriefed_at": visit.now}, id=person.pk, debriefed_at=None)
    return content


def answer(visit: Visit, answers: Answers) -> None:
    raise StaleStep


def receipt(person: Participant) -> dict[str, Any]:
    person.study.refresh_from_db(fields=person.study.get_deferred_fields())  # in one query
    link = return_link(person)
    on_sona = person.study.platform == Study.Platform.SONA and bool(person.platform_id)
    return {
        "ending": person.ending,
        "code": code_for(person.study, person.ending),
        "return_url": link,
        "credit_by_hand": on_sona and not link and person.ending in PAID_ENDINGS,
    }


def debrief(materials: Materials) -> dict[str, Any]:
    return {
        "debrief": materials.wording["debrief"],
        "model_written": materials.model_written,
        "generated": any(each.personal for each in materials.design.used.values()),
    }
