"""Stage 2: twelve choices."""

from typing import Any

from django.utils.translation import gettext as _

from study.design.conditions import CONDITIONS
from study.materials import FrozenItem
from study.models import Card, Participant, Trial
from study.participation import claims, rows
from study.participation.stages import questionnaire
from study.participation.visit import Answers, InvalidAnswers, StaleStep, Visit


def show(visit: Visit) -> dict[str, Any]:
    trial, cards = current_trial(visit.participant)
    person = visit.participant
    if person.first_trial_at is None:
        rows.update(Participant, {"first_trial_at": visit.now}, id=person.pk, first_trial_at=None)
    visit.mark_shown(trial)
    return {
        "page": trial.position,
        "pages": len(CONDITIONS),
        "text": visit.materials.wording["scenario"],
        "cards": [card_content(visit.materials.items[c.item], c, trial.format) for c in cards],
    }


def answer(visit: Visit, answers: Answers) -> None:
    trial, cards = current_trial(visit.participant)
    chosen = next((card for card in cards if card.item == answers.get("choice")), None)
    if chosen is None:
        raise InvalidAnswers({"choice": _("Choose one of the three.")})
    last = trial.position == len(CONDITIONS)
    if last:
        visit.advance(Participant.Stage.QUESTIONNAIRE, chose_at=visit.now)
    else:
        visit.advance(Participant.Stage.CHOICE, trial.position + 1)
    visit.mark_answered(trial, answers, chosen_bucket=chosen.bucket, chosen_item=chosen.item)
    if last and not visit.materials.questions:
        questionnaire.answer(visit, {})
    else:
        claims.renew(visit.participant, visit.now)


def card_content(item: FrozenItem, card: Card, format: str) -> dict[str, Any]:
    itemized = format == "itemized"
    return {
        **item.label(),
        "synopsis": item.synopsis,
        "aspects": card.aspects if itemized else [],
        "text": "" if itemized else card.explanation,
    }


def current_trial(person: Participant) -> tuple[Trial, list[Card]]:
    for trial in rows.fetch(Trial, participant_id=person.pk, position=person.page):
        cards = rows.fetch(Card, trial_id=trial.pk)
        return trial, sorted(cards, key=lambda card: card.screen_position)
    raise StaleStep
