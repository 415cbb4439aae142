"""Reading a study's data as of one moment, without blocking its participants."""

from contextlib import AbstractContextManager
from typing import Any

from django.db import transaction

from study.analysis.choices import Choice
from study.models import Study, Trial

READER = "reader"


def one_moment() -> AbstractContextManager[Any]:
    """Inside this, every query on the READER connection sees the same data."""
    return transaction.atomic(using=READER)


def included_choices(study: Study) -> list[Choice]:
    trials = Trial.objects.using(READER).filter(
        participant__study_id=study.pk, participant__included=True
    )
    rows = trials.order_by("participant_id", "position").values_list(
        "participant__public_id", *Choice._fields[1:]
    )
    return [Choice(*row) for row in rows]


def has_simulated(study: Study) -> bool:
    return study.participants.filter(simulated=True).exists()
