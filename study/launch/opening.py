"""Opening a study."""

from django.db import transaction
from django.utils import timezone

from recommender.errors import SlantError
from study.launch.checklist import blockers
from study.launch.freezing import freeze
from study.launch.slots import store_slots
from study.materials import Materials
from study.models import Snapshot, Study


def open_study(study: Study) -> None:
    """Freeze a draft and let people in."""
    snapshot = freeze(study)
    if problems := blockers(Materials(snapshot.content)):
        raise SlantError(f"Cannot open {study.slug}. {' '.join(problems)}")
    store_slots(study, study.target)
    with transaction.atomic():
        Snapshot.objects.bulk_create([snapshot], ignore_conflicts=True)
        drafts = Study.objects.filter(pk=study.pk, status=Study.Status.DRAFT)
        if not drafts.update(status=Study.Status.OPEN, snapshot=snapshot, opened_at=timezone.now()):
            raise SlantError(f"{study.slug} has been opened already.")
    study.refresh_from_db()
