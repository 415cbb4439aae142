"""From a recruitment link to a participant."""

import re
from collections.abc import Mapping

from django.db import IntegrityError, transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from study.models import Participant, Study
from study.recruitment.platforms import id_parameters
from study.site import throttle

# Wide enough for previews' ids; an unreplaced {{%PROLIFIC_PID%}} or %SURVEY_CODE% is not an id.
_ID = re.compile(r"[\w.@+:-]{1,200}")


class TurnedAway(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def enter(study: Study, parameters: Mapping[str, str], address: str = "") -> Participant:
    """The person whom the link names, new or returning. Raises TurnedAway."""
    platform_id, submission_id = (_identifier(parameters, name) for name in id_parameters(study))
    digest = platform_hash(study, platform_id)
    if digest and (known := study.participants.filter(platform_hash=digest).first()):
        return _resume(known, submission_id)
    if study.status != Study.Status.OPEN:
        raise TurnedAway(study.status)
    if not (platform_id or study.allow_anonymous or study.rehearsal):
        raise TurnedAway("no_id")
    try:
        with transaction.atomic():
            if not throttle.may_arrive(study.pk, address):
                raise TurnedAway("crowded")
            return study.participants.create(
                platform_id=platform_id, submission_id=submission_id, platform_hash=digest
            )
    except IntegrityError:  # a parallel first visit won
        return _resume(study.participants.get(platform_hash=digest), submission_id)


def platform_hash(study: Study, platform_id: str) -> str:
    if not platform_id:
        return ""
    return salted_hmac(f"platform id {study.pk}", platform_id, algorithm="sha256").hexdigest()


def _resume(person: Participant, submission_id: str) -> Participant:
    # A platform id alone can be guessed, so it reopens only a record with nothing in it.
    if person.stage == Participant.Stage.CONSENT or (
        submission_id and constant_time_compare(submission_id, person.submission_id)
    ):
        return person
    raise TurnedAway("started")


def _identifier(parameters: Mapping[str, str], name: str) -> str:
    value = parameters.get(name, "").strip()
    return value if _ID.fullmatch(value) else ""
