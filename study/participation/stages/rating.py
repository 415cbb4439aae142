"""Stage 1: seen and liked."""

from typing import Any

from django.utils.translation import gettext as _

from study.materials import label
from study.models import Participant, RatingPage
from study.participation import elicitation, progress, rows
from study.participation.trials import begin_choices
from study.participation.visit import Answers, InvalidAnswers, StaleStep, Visit
from study.quality import attention

ANSWERS = ("unseen", "disliked", "neutral", "liked")


def show(visit: Visit) -> dict[str, Any]:
    page = find_page(visit, visit.participant.page)
    visit.mark_shown(page)
    shown = content(visit, page)
    if page.check_expected:
        wanted = dict(shown["options"])[page.check_expected]
        shown["check"] = _("Attention check: choose “%(answer)s” here.") % {"answer": wanted}
    return shown


def answer(visit: Visit, answers: Answers) -> None:
    person = visit.participant
    page = find_page(visit, person.page)
    given = validated(page, answers, with_check=bool(page.check_expected))
    check = answers[attention.FIELD] if page.check_expected else ""
    failed = person.failed_checks + (check != page.check_expected)
    limit = visit.materials.settings.failed_checks_limit
    if limit and failed >= limit:
        visit.end(Participant.Status.FAILED_CHECKS, "rule: failed checks", failed_checks=failed)
    else:
        visit.advance(Participant.Stage.RATING, page.number + 1, failed_checks=failed)
    visit.mark_answered(page, answers, answers=given, check_answer=check)
    if person.page > person.rating_pages_issued and not elicitation.ask_more(visit):
        begin_choices(visit)


def find_page(visit: Visit, number: int) -> RatingPage:
    for page in rows.fetch(RatingPage, participant_id=visit.participant.pk, number=number):
        return page
    raise StaleStep


def content(visit: Visit, page: RatingPage) -> dict[str, Any]:
    unseen = _("Not %(verb)s") % {"verb": visit.materials.catalog.verb}
    labels = (unseen, _("Disliked"), _("Neutral"), _("Liked"))
    return {
        "page": page.number,
        **progress.rating_length(visit.participant),
        "items": [label(visit.materials.items[key]) for key in page.items],
        "options": list(zip(ANSWERS, labels, strict=True)),
    }


def validated(page: RatingPage, answers: Answers, with_check: bool = False) -> dict[str, str]:
    fields = [f"item-{key}" for key in page.items] + [attention.FIELD] * with_check
    if missing := [field for field in fields if answers.get(field) not in ANSWERS]:
        raise InvalidAnswers(dict.fromkeys(missing, _("Choose one answer.")))
    return {key: answers[f"item-{key}"] for key in page.items}
