"""Who is owed what. Payment follows the ending alone, never inclusion."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from recommender.errors import SlantError
from study.models import Event, Participant, Study
from study.participation.erasure import NO_PLATFORM_IDS

EARNED = (Participant.Ending.COMPLETED, Participant.Ending.INELIGIBLE)


def unpaid(study: Study) -> QuerySet[Participant]:
    people = study.participants.filter(ending__in=EARNED, paid_at=None)
    return people.exclude(platform_id="").order_by("finished_at")


@transaction.atomic
def mark_paid(study: Study, people: Collection[int], user: Any = None) -> int:
    count = unpaid(study).filter(pk__in=people).update(paid_at=timezone.now())
    if count:
        Event.record(study, Event.Kind.PAID, user, detail=f"{count} people")
    return count


@transaction.atomic
def purge_platform_ids(study: Study, user: Any = None) -> int:
    """Forget who everyone was, except those still at work or owed a payment or a debrief."""
    if study.status != Study.Status.CLOSED:
        raise SlantError("Close the study first: people need their ids to resume and be paid.")
    count = (
        study.participants.exclude(platform_id="")
        .exclude(ending__in=EARNED, paid_at=None)
        .exclude(first_trial_at__isnull=False, debriefed_at=None)
        .exclude(place_until__gt=timezone.now(), status=Participant.Status.ACTIVE)
        .update(**NO_PLATFORM_IDS)
    )
    Event.record(study, Event.Kind.PURGED, user, detail=f"{count} platform ids")
    return count
