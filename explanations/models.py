from typing import Any, cast

from django.core.exceptions import ValidationError
from django.db import models

from explanations.fluent.mixes import Mix
from recommender.models import Item

MAX_ASPECT_WORDS = 5


class Aspect(models.Model):
    """A short reason to like or dislike an item."""

    class Sentiment(models.TextChoices):
        POSITIVE = "positive"
        NEGATIVE = "negative"

    class Link(models.TextChoices):
        IS = "is", "is"
        HAS = "has", "has"

    class Status(models.TextChoices):
        CANDIDATE = "candidate"
        APPROVED = "approved"
        REJECTED = "rejected"

    item = models.ForeignKey(Item, models.CASCADE, related_name="aspects")
    sentiment = models.CharField(max_length=8, choices=Sentiment)
    link = models.CharField(
        max_length=3, choices=Link, help_text="It “is” suspenseful; it “has” wooden acting."
    )
    text = models.CharField(max_length=100)
    rank = models.PositiveSmallIntegerField(default=1, help_text="1 is shown first in its sign.")
    status = models.CharField(max_length=9, choices=Status, default=Status.CANDIDATE)
    source = models.CharField(
        max_length=100, default="researcher", help_text="Who wrote it. Exports carry this label."
    )

    class Meta:
        ordering = ["item_id", "-sentiment", "rank", "id"]
        constraints = [models.UniqueConstraint(fields=["item", "text"], name="one_aspect_per_text")]

    def __str__(self) -> str:
        return f"{self.link} {self.text}"

    def clean(self) -> None:
        self.text = " ".join(self.text.split())
        if len(self.text.split()) > MAX_ASPECT_WORDS:
            raise ValidationError({"text": f"Use at most {MAX_ASPECT_WORDS} words."})


class FluentText(models.Model):
    """One mix of an item's aspects, as prose."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="texts")
    positives = models.PositiveSmallIntegerField()
    negatives = models.PositiveSmallIntegerField()
    aspect_order = models.CharField(max_length=1, blank=True)
    text = models.TextField()
    writer = models.CharField(max_length=40)
    # What the text was written from. Once that differs from the item's aspects, it is outdated.
    basis = models.JSONField(editable=False)

    class Meta:
        ordering = ["item_id", "-positives", "-aspect_order"]
        constraints = [
            models.UniqueConstraint(
                fields=["item", "positives", "negatives", "aspect_order"], name="one_text_per_mix"
            )
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def mix(self) -> Mix:
        return Mix(self.positives, self.negatives, cast(Any, self.aspect_order))
