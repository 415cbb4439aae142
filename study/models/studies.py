import secrets

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from recommender.algorithms.buckets import MIN_CANDIDATES
from recommender.models import Catalog

MAX_PARTICIPANTS = 100_000


def new_seed() -> int:
    return secrets.randbelow(2**31)


def new_code() -> str:
    # No look-alike characters: people type these by hand.
    return "".join(secrets.choice("ACDEFHJKMNPRTWXY34679") for _ in range(8))


class Snapshot(models.Model):
    """All that an opened study shows. It never changes, and is named by its content."""

    digest = models.CharField(max_length=64, primary_key=True)
    content = models.JSONField()

    def __str__(self) -> str:
        return self.digest[:12]


class StudyQuerySet(models.QuerySet["Study"]):
    def visible_to(self, user: User | AnonymousUser) -> "StudyQuerySet":
        if not user.is_authenticated:
            return self.none()
        return self.all() if user.is_superuser else self.filter(members=user)


class Study(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    class Assignment(models.TextChoices):
        BALANCED = "balanced"
        INDEPENDENT = "independent"

    class Elicitation(models.TextChoices):
        FULL = "full"

    slug = models.SlugField(unique=True, help_text="Part of the participant link.")
    title = models.CharField(max_length=200, blank=True, help_text="Participants see this.")
    catalog = models.ForeignKey(Catalog, models.PROTECT, related_name="studies")
    members = models.ManyToManyField(
        settings.AUTH_USER_MODEL,
        related_name="studies",
        blank=True,
        help_text="The researchers who may see this study, beside superusers.",
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT, editable=False)
    rehearsal = models.BooleanField(
        default=False, help_text="For previews and simulated participants, never for real data."
    )
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, null=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    opened_at = models.DateTimeField(null=True, editable=False)

    target = models.PositiveIntegerField(
        "participants",
        default=180,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_PARTICIPANTS)],
        help_text="How many to include. A multiple of 36 balances every cell exactly.",
    )
    seed = models.PositiveBigIntegerField(default=new_seed)
    assignment = models.CharField(max_length=12, choices=Assignment, default=Assignment.BALANCED)
    elicitation = models.CharField(
        "stage 1", max_length=10, choices=Elicitation, default=Elicitation.FULL
    )
    items_to_rate = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(MIN_CANDIDATES + 1)],
        help_text="Limits a full stage 1 to the most rated items. Empty asks about all.",
    )

    consent = models.TextField(blank=True)
    instructions = models.TextField(blank=True)
    scenario = models.TextField(blank=True)
    debrief = models.TextField(blank=True)
    contact = models.CharField(
        max_length=300, blank=True, help_text="Whom participants can ask, and how."
    )

    participant_parameter = models.CharField(max_length=50, blank=True, default="PROLIFIC_PID")
    submission_parameter = models.CharField(max_length=50, blank=True, default="SESSION_ID")
    allow_anonymous = models.BooleanField(
        default=False, help_text="Let people in whose link carries no platform id."
    )
    completed_code = models.CharField(max_length=50, default=new_code)
    ineligible_code = models.CharField(max_length=50, default=new_code)
    declined_code = models.CharField(max_length=50, default=new_code)
    idle_minutes = models.PositiveSmallIntegerField(
        default=30,
        validators=[MinValueValidator(1)],
        help_text="After this long without an answer, a person's slot goes to the next one.",
    )

    objects = StudyQuerySet.as_manager()

    # Copied into the snapshot at opening, and read-only from then on.
    DESIGN = ("seed", "assignment", "elicitation", "items_to_rate")
    WORDING = ("consent", "instructions", "scenario", "debrief")

    class Meta:
        verbose_name_plural = "studies"
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("enter", args=[self.slug])


class Question(models.Model):
    class Kind(models.TextChoices):
        CHOICE = "choice", "Single choice"
        TEXT = "text", "Free text"

    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    position = models.PositiveSmallIntegerField(default=1)
    key = models.SlugField(help_text="Names the question in exports.")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CHOICE)
    text = models.CharField(max_length=500)
    options = models.TextField(blank=True, help_text="One on each line.")

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.UniqueConstraint(fields=["study", "key"], name="one_question_per_key")
        ]

    def __str__(self) -> str:
        return self.key
