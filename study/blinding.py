"""Outcomes stay hidden while a real study collects data, until someone chooses to look.

Looking is allowed, but logged: a decision to stop or to exclude that follows a look can bias a
result, so the report says when the first one was.
"""

from typing import Any

from study.models import Event, Study


def is_interim(study: Study) -> bool:
    """Whether real data may still arrive."""
    return not study.rehearsal and study.status in (Study.Status.OPEN, Study.Status.PAUSED)


def is_blind(study: Study) -> bool:
    return is_interim(study) and not study.events.filter(kind=Event.Kind.UNBLINDED).exists()


def unblind(study: Study, user: Any = None, how: str = "") -> None:
    """Call this before showing outcomes. Only the first look at interim data is logged."""
    if is_blind(study):
        Event.record(study, Event.Kind.UNBLINDED, user, detail=how)
