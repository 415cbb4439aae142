"""Stage 1: seen and liked."""

from typing import Any

from django.utils.translation import gettext as _

from study.models import Participant, RatingPage
from study.participation import elicitation, progress, rows
from study.participation.trials import begin_choices
from study.participation.visit import Answers, InvalidAnswers, StaleStep, Visit

ANSWERS = ("unseen", "disliked", "neutral", "liked")


def show(visit: Visit) -> dict[str, Any]:
    page = find_page(visit, visit.participant.page)
    visit.mark_shown(page)
    return content(visit, page)


def answer(visit: Visit, answers: Answers) -> None:
    person = visit.participant
    page = find_page(visit, person.page)
    given = validated(page, answers)
    visit.advance(Participant.Stage.RATING, page.number + 1)
    visit.mark_answered(page, answers, answers=given)
    if page.number == person.rating_pages_issued and not elicitation.ask_more(visit):
        begin_choices(visit)


def find_page(visit: Visit, number: int) -> RatingPage:
    for page in rows.fetch(RatingPage, participant_id=visit.participant.pk, number=number):
        return page
    raise StaleStep


def content(visit: Visit, page: RatingPage) -> dict[str, Any]:
    unseen = _("Not %(verb)s") % visit.materials.catalog
    labels = (unseen, _("Disliked"), _("Neutral"), _("Liked"))
    return {
        "page": page.number,
        **progress.rating_length(visit.participant),
        "items": [visit.materials.items[key].label() for key in page.items],
        "options": list(zip(ANSWERS, labels, strict=True)),
    }


def validated(page: RatingPage, answers: Answers) -> dict[str, str]:
    given = {key: answers.get(f"item-{key}", "") for key in page.items}
    if missing := [key for key, value in given.items() if value not in ANSWERS]:
        raise InvalidAnswers({f"item-{key}": _("Choose one answer.") for key in missing})
    return given
