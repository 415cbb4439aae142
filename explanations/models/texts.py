from typing import Any, cast

from django.db import models

from explanations.fluent.mixes import Mix
from recommender.models import Item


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
