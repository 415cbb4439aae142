from django.db import models

from recommender.models import Item

SAMPLE = "sample"


class OwnText(models.Model):
    """What an explainer of the researcher's own says of an item at one dose."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="own_texts")
    explainer = models.CharField(max_length=40, help_text="Its name in a design.")
    # Empty for a table, a digest of the prompt for a prompt, and SAMPLE for the audit's samples.
    template = models.CharField(max_length=64, blank=True, editable=False)
    dose = models.SmallIntegerField(default=0)
    text = models.TextField(blank=True)
    image = models.CharField(max_length=100, blank=True, editable=False)
    alt = models.TextField("alternative text", blank=True, help_text="What the image shows.")
    writer = models.CharField(max_length=100, help_text="Exports carry this label.")
    model_version = models.CharField(max_length=200, blank=True)
    prompt = models.TextField(blank=True)
    # A digest of the prompt as filled in. Once the item would fill it otherwise, this is outdated.
    basis = models.CharField(max_length=64, blank=True, editable=False)
    fault = models.TextField(blank=True, help_text="Why the model gave no text.")

    class Meta:
        verbose_name = "own explanation"
        ordering = ["explainer", "item_id", "-dose"]
        constraints = [
            models.UniqueConstraint(
                fields=["item", "explainer", "template", "dose"], name="one_own_text_per_dose"
            )
        ]

    def __str__(self) -> str:
        return f"{self.item}, {self.explainer}, dose {self.dose}"


class Tone(models.Model):
    """How a model labels a set of texts, kept because labelling is slow."""

    digest = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField()
    log_odds = models.FloatField(help_text="The mean, of praise against blame.")
    praise = models.FloatField(help_text="The share that it takes for praise.")

    def __str__(self) -> str:
        return f"{self.praise:.0%} praise"
