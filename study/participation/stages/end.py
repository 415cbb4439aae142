"""The last page. A code is shown only after the commit that earned it."""

from collections.abc import Iterator
from typing import Any

from django.utils.html import format_html_join
from django.utils.translation import gettext as _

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
        "debrief": materials.wording["debrief"]
        + format_html_join("", "<p>{}</p>", _used(materials)),
        "model_written": materials.model_written,
        "generated": any(each.personal for each in materials.design.used.values()),
    }


def _used(materials: Materials) -> Iterator[list[str]]:
    """What the researcher's own wording may leave out."""
    ahead = {name: each for name, each in materials.design.used.items() if not each.personal}
    if any(each.model_made(materials.stock(name)) for name, each in ahead.items()):
        yield [_("Some or all of the notes were written by a language model.")]
    if materials.design.ranking:
        yield [_("Your recommendations were ranked by the researchers’ own computer model.")]
