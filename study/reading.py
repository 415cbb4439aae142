"""Reading a study's data as of one moment, without blocking its participants."""

from contextlib import AbstractContextManager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from study.analysis.choices import Choice
from study.models import Participant, Study, Trial

READER = "reader"


def one_moment() -> AbstractContextManager[Any]:
    """Inside this, every query on the READER connection sees the same data."""
    return transaction.atomic(using=READER)


def participants_of(study: Study) -> QuerySet[Participant]:
    return Participant.objects.using(READER).filter(study_id=study.pk)


def included_choices(study: Study) -> list[Choice]:
    return _choices(study, participant__included=True)


def excluded_choices(study: Study) -> list[Choice]:
    """Of people who completed the study, and whom a rule or a researcher then left out."""
    completed = Participant.Status.COMPLETED
    return _choices(study, participant__included=False, participant__status=completed)


def has_simulated(study: Study) -> bool:
    return participants_of(study).filter(simulated=True).exists()


def _choices(study: Study, **filters: Any) -> list[Choice]:
    trials = Trial.objects.using(READER).filter(participant__study_id=study.pk, **filters)
    rows = trials.order_by("participant_id", "position").values_list(
        "participant__public_id", *Choice._fields[1:]
    )
    return [Choice(*row) for row in rows]
