"""Stage 2: twelve choices."""

from typing import Any

from django.utils.translation import gettext as _

from study.design.conditions import CONDITIONS
from study.materials import Materials
from study.models import Card, Participant, Trial
from study.participation import claims
from study.participation.stages import questionnaire
from study.participation.visit import Answers, InvalidAnswers, StaleStep, Visit


def show(visit: Visit) -> dict[str, Any]:
    trial, cards = _current(visit)
    visit.mark_shown(trial)
    return {
        "page": trial.position,
        "pages": len(CONDITIONS),
        "text": visit.materials.wording["scenario"],
        "cards": [card_content(visit.materials, card, trial.format) for card in cards],
    }


def answer(visit: Visit, answers: Answers) -> None:
    trial, cards = _current(visit)
    chosen = next((card for card in cards if card.item == answers.get("choice")), None)
    if chosen is None:
        raise InvalidAnswers({"choice": _("Choose one of the three.")})
    last = trial.position == len(CONDITIONS)
    if last:
        visit.advance(Participant.Stage.QUESTIONNAIRE)
    else:
        visit.advance(Participant.Stage.CHOICE, trial.position + 1)
    Trial.objects.filter(pk=trial.pk).update(
        chosen_bucket=chosen.bucket, chosen_item=chosen.item, **visit.timing(trial, answers)
    )
    if last and not visit.materials.questions:
        questionnaire.answer(visit, {})
    else:
        claims.renew(visit.participant, visit.now)


def card_content(materials: Materials, card: Card, format: str) -> dict[str, Any]:
    item = materials.items[card.item]
    itemized = format == "itemized"
    return {
        **item.label(),
        "synopsis": item.synopsis,
        "aspects": card.aspects if itemized else [],
        "text": "" if itemized else card.explanation,
    }


def _current(visit: Visit) -> tuple[Trial, list[Card]]:
    person = visit.participant
    cards = list(
        Card.objects.filter(trial__participant_id=person.pk, trial__position=person.page)
        .select_related("trial")
        .order_by("screen_position")
    )
    if not cards:
        raise StaleStep
    return cards[0].trial, cards
