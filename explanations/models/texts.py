from typing import Any, cast

from django.db import models

from explanations.fluent.mixes import Mix
from recommender.models import Catalog, Item

RULE_BASED = "template"
RESEARCHER = "researcher"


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
    model_version = models.CharField(max_length=200, blank=True)
    prompt = models.TextField(blank=True)
    # A model's earlier attempts, each with its reply and its faults.
    refused = models.JSONField(default=list, editable=False)
    needs_review = models.BooleanField(
        default=False, help_text="No text of the model's passed, so this is the rule-based one."
    )

    class Meta:
        ordering = ["item_id", "-positives", "-aspect_order"]
        constraints = [
            models.UniqueConstraint(
                fields=["item", "positives", "negatives", "aspect_order"], name="one_text_per_mix"
            )
        ]

    def __str__(self) -> str:
        return f"{self.item}, mix {self.mix.key}"

    @property
    def mix(self) -> Mix:
        return Mix(self.positives, self.negatives, cast(Any, self.aspect_order))


class ModelReply(models.Model):
    """What a model answered to a prompt, kept so that no prompt is paid for twice."""

    catalog = models.ForeignKey(Catalog, models.CASCADE, related_name="model_replies")
    # Of the provider, the model and the prompt.
    digest = models.CharField(max_length=64)
    text = models.TextField(blank=True)
    model_version = models.CharField(max_length=200, blank=True)
    failure = models.TextField(blank=True, help_text="Why there is no text.")

    class Meta:
        verbose_name_plural = "model replies"
        constraints = [
            models.UniqueConstraint(fields=["catalog", "digest"], name="one_reply_per_prompt")
        ]

    def __str__(self) -> str:
        return self.text or self.failure
