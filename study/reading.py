"""Reading a study's data as of one moment, without blocking its participants."""

from contextlib import AbstractContextManager
from operator import eq
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Length

from study.analysis.choices import Choice
from study.analysis.observations import Observations, observe
from study.materials import materials_for
from study.models import Card, Participant, QuestionAnswer, Study, TrialAnswer

READER = "reader"

# The analysis's columns, which are named as in an export, and where they are stored.
_OF_TRIAL = {"participant": "trial__participant__public_id", "position": "trial__position"}
_CARDS: dict[str, Any] = {
    **_OF_TRIAL,
    "arm": "trial__participant__arm",
    **{name: f"trial__{name}" for name in ("condition", "aspect_order", "fallback")},
    **{name: name for name in ("bucket", "screen_position", "item", "explainer", "dose", "seen")},
    "chosen": "trial__chosen_bucket",
    "characters": Length("explanation"),
}
_ANSWERS = _OF_TRIAL | {name: name for name in ("item", "question", "answer")}


def one_moment() -> AbstractContextManager[Any]:
    """Inside this, every query on the READER connection sees the same data."""
    return transaction.atomic(using=READER)


def participants_of(study: Study) -> QuerySet[Participant]:
    return Participant.objects.using(READER).filter(study_id=study.pk)


def observations_of(study: Study) -> tuple[Observations, Observations]:
    """Of the included, and of those who completed the study and were then left out."""
    completed = Participant.Status.COMPLETED
    return _observed(study, included=True), _observed(study, included=False, status=completed)


def replies_of(study: Study) -> dict[str, dict[str, str]]:
    """The included people's answers to the questionnaire, by its key and their id."""
    answers = QuestionAnswer.objects.using(READER).filter(
        participant__study_id=study.pk, participant__included=True
    )
    replies: dict[str, dict[str, str]] = {}
    for key, who, answer in answers.values_list("question", "participant__public_id", "answer"):
        replies.setdefault(key, {})[who] = answer
    return replies


def included_choices(study: Study) -> list[Choice]:
    """In the paper's design."""
    return observations_of(study)[0].as_choices()


def excluded_choices(study: Study) -> list[Choice]:
    """In the paper's design."""
    return observations_of(study)[1].as_choices()


def has_simulated(study: Study) -> bool:
    return participants_of(study).filter(simulated=True).exists()


def _observed(study: Study, **filters: Any) -> Observations:
    people = participants_of(study).filter(**filters)

    def table(model: Any, columns: dict[str, Any]) -> dict[str, Any]:
        rows = model.objects.using(READER).filter(trial__participant__in=people)
        values = zip(*rows.values_list(*columns.values()), strict=True)
        return dict.fromkeys(columns, ()) | dict(zip(columns, values, strict=False))

    cards = table(Card, _CARDS)
    cards["chosen"] = [*map(eq, cards["bucket"], cards["chosen"])]
    items = materials_for(study).items if study.snapshot_id else {}
    cards["training_ratings"] = [items[key].ratings for key in cards["item"]]
    design = materials_for(study).design if study.snapshot_id else study.read_design()
    return observe(design, cards, table(TrialAnswer, _ANSWERS) if design.questions else None)
