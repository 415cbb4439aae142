"""Reading a study's data as of one moment, without blocking its participants."""

from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Length

from study.analysis.choices import Choice
from study.analysis.observations import Observations, observe
from study.models import Card, Participant, QuestionAnswer, Study, Trial, TrialAnswer
from study.snapshot.materials import materials_for

READER = "reader"

# The analysis's columns, which are named as in an export, and where they are stored.
_TRIALS = {"participant": "participant__public_id", "arm": "participant__arm"} | {
    name: name
    for name in ("id", "position", "condition", "aspect_order", "fallback", "chosen_bucket")
}
_CARDS: dict[str, Any] = {"characters": Length("explanation")} | {
    name: name for name in ("bucket", "screen_position", "item", "explainer", "dose", "seen")
}
_ANSWERS = {name: name for name in ("item", "question", "answer")}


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
    theirs = Trial.objects.using(READER).filter(participant__in=people)
    trials = {
        name: np.array(each) for name, each in _columns(theirs.order_by("id"), _TRIALS).items()
    }

    def beside_trials(model: Any, fields: dict[str, Any]) -> dict[str, Any]:
        # Joined here, which takes half the time of reading a trial again for each of its cards.
        rows = model.objects.using(READER).filter(trial__in=theirs)
        own = _columns(rows, fields | {"trial": "trial_id"})
        at = np.searchsorted(trials["id"], own["trial"])
        return own | {name: column[at] for name, column in trials.items()}

    cards = beside_trials(Card, _CARDS)
    cards["chosen"] = np.array(cards["bucket"]) == cards["chosen_bucket"]
    items = materials_for(study).items if study.snapshot_id else {}
    cards["training_ratings"] = [items[key].ratings for key in cards["item"]]
    design = materials_for(study).design if study.snapshot_id else study.read_design()
    return observe(
        design, cards, beside_trials(TrialAnswer, _ANSWERS) if design.questions else None
    )


def _columns(rows: QuerySet[Any], fields: dict[str, Any]) -> dict[str, tuple[Any, ...]]:
    values = zip(*rows.values_list(*fields.values()), strict=True)
    return dict.fromkeys(fields, ()) | dict(zip(fields, values, strict=False))
