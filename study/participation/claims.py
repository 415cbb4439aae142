"""Who holds which slot. Every function here runs inside the caller's transaction."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef

from study.models import Claim, Participant, Slot, Study
from study.participation import rows


def claim(participant: Participant, now: datetime) -> Slot | None:
    """Take the lowest free slot below the target, if there is one."""
    target = _take_turn(participant.study_id, now)
    slot = (
        Slot.objects.filter(study_id=participant.study_id, number__lt=target)
        .filter(~Exists(Claim.objects.filter(slot=OuterRef("pk"), live=True)))
        .order_by("number")
        .first()
    )
    if slot:
        Claim.objects.create(
            participant=participant, slot=slot, expires_at=_lapse(participant, now)
        )
    return slot


def renew(participant: Participant, now: datetime, for_good: bool = False) -> bool:
    """Extend the claim, taking a lapsed one back if its slot is free. Says whether it is held."""
    expires_at = None if for_good else _lapse(participant, now)
    if rows.update(Claim, {"expires_at": expires_at}, participant_id=participant.pk, live=True):
        return True
    own = Claim.objects.filter(participant_id=participant.pk)
    target = _take_turn(participant.study_id, now)
    lapsed = own.filter(slot__number__lt=target).first()
    if lapsed is None or Claim.objects.filter(slot_id=lapsed.slot_id, live=True).exists():
        return False
    return bool(own.update(live=True, expires_at=expires_at))


def release(participant: Participant) -> None:
    Claim.objects.filter(participant=participant).update(live=False, expires_at=None)


def _take_turn(study_id: int, now: datetime) -> int:
    """Queue behind other claimants, let idle claims lapse, and return the study's target.

    PostgreSQL queues on the study's row; on SQLite the transaction already excludes all others.
    """
    studies = Study.objects.select_for_update(no_key=True).values_list("target", flat=True)
    target = studies.get(pk=study_id)
    # No join here: the expiry must be tested on the row itself, in case its holder renews it.
    in_study = Exists(Slot.objects.filter(pk=OuterRef("slot_id"), study_id=study_id))
    Claim.objects.filter(in_study, expires_at__lte=now).update(live=False, expires_at=None)
    return target


def _lapse(participant: Participant, now: datetime) -> datetime:
    return now + timedelta(minutes=participant.study.idle_minutes)
