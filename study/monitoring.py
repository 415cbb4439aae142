"""How fieldwork is going. Nothing here reads a choice, so watching cannot invite stopping early."""

from collections import Counter
from datetime import datetime, timedelta
from statistics import median
from typing import Any

from django.db.models import Count

from study.counts import count_people
from study.design.conditions import BUCKETS, CONDITIONS
from study.models import Participant, Study, Trial
from study.reading import READER, one_moment

Status, Stage = Participant.Status, Participant.Stage
MOST_LISTED = 100
FUNNEL = {
    "Arrived": "arrived",
    "Consented": "consented",
    "Finished stage 1": "rated",
    "Saw a choice": "saw_a_choice",
    "Made all choices": "chose",
    "Finished": "finished",
    "Included": "included",
}
SPANS = {
    "Consent": ("started_at", "consented_at"),
    "Instructions and stage 1": ("consented_at", "rated_at"),
    "Choices": ("first_trial_at", "chose_at"),
    "Questionnaire": ("chose_at", "finished_at"),
}
_FIELDS = (
    *("id", "public_id", "status", "stage", "page", "exclusion_reason", "flags", "failed_checks"),
    *("started_at", "consented_at", "rated_at", "first_trial_at", "chose_at", "finished_at"),
    *("last_answer_at", "place_until"),
)


def monitor(study: Study, now: datetime) -> dict[str, Any]:
    with one_moment():
        everyone = Participant.objects.using(READER).filter(study_id=study.pk)
        people = list(everyone.values_list(*_FIELDS, named=True))
        counts, cells = count_people(study), _cells(study)
    under_way = [person for person in people if person.status == Status.ACTIVE]
    idle_since = now - timedelta(minutes=study.idle_minutes)
    active = [p for p in under_way if p.stage != Stage.WELCOME and _last_seen(p) > idle_since]
    left = [p for p in under_way if not _holds_place(p, now) and _last_seen(p) <= idle_since]
    left += [person for person in people if person.status == Status.CUT_OFF]
    flagged = [person for person in people if person.flags or person.failed_checks]
    return {
        "now": now,
        "arrived": counts.arrived,
        "included": counts.included,
        "excluded": counts.excluded,
        "places_left": max(0, study.target - sum(_holds_place(p, now) for p in people)),
        "funnel": [(label, getattr(counts, name)) for label, name in FUNNEL.items()],
        "statuses": [
            (label, counts.by_status[status])
            for status, label in Status.choices
            if counts.by_status[status] and status != Status.ACTIVE
        ],
        "left": _where(left),
        "minutes": [(label, _median_minutes(people, *span)) for label, span in SPANS.items()],
        "active_count": len(active),
        "active": [
            (person, _last_seen(person))
            for person in sorted(active, key=_last_seen, reverse=True)[:MOST_LISTED]
        ],
        "flag_counts": sorted(Counter(f for person in flagged for f in _flags(person)).items()),
        "flagged": [(person, ", ".join(_flags(person))) for person in flagged[-MOST_LISTED:]],
        "cells": cells,
    }


def _last_seen(person: Any) -> datetime:
    return person.last_answer_at or person.started_at


def _holds_place(person: Any, now: datetime) -> bool:
    return person.place_until is not None and person.place_until > now


def _flags(person: Any) -> list[str]:
    names = [flag.replace("_", " ") for flag in person.flags.split()]
    return names + ["failed a check"] * bool(person.failed_checks)


def _where(people: list[Any]) -> list[tuple[str, int]]:
    """Counts by the page last reached, with stage 1's many pages in tens."""

    def place(person: Any) -> tuple[int, int, str]:
        order, label = Stage.values.index(person.stage), str(Stage(person.stage).label)
        if person.stage == Stage.RATING:
            first = (person.page - 1) // 10 * 10 + 1
            return order, first, f"Stage 1, pages {first}–{first + 9}"
        return order, person.page, f"{label} {person.page or ''}".strip()

    return [(key[2], count) for key, count in sorted(Counter(map(place, people)).items())]


def _median_minutes(people: list[Any], start: str, stop: str) -> float | None:
    moments = ((getattr(person, start), getattr(person, stop)) for person in people)
    spans = [(end - begin).total_seconds() / 60 for begin, end in moments if begin and end]
    return median(spans) if spans else None


def _cells(study: Study) -> list[tuple[Any, list[int]]]:
    trials = Trial.objects.using(READER).filter(
        participant__study_id=study.pk, participant__included=True
    )
    counted = trials.values_list("condition", "biased_bucket").annotate(count=Count("id"))
    counts = {(condition, bucket): count for condition, bucket, count in counted}
    return [
        (condition, [counts.get((number, bucket), 0) for bucket in BUCKETS])
        if condition.biased
        else (condition, [counts.get((number, ""), 0)])
        for number, condition in CONDITIONS.items()
    ]
