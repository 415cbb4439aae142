from django.db import models

from explanations.models.aspects import Aspect
from recommender.models import Item


class ReviewSample(models.Model):
    """How many reviews an item has in a file, and how the stored ones were drawn from them."""

    # Empty while an import is staging it.
    item = models.OneToOneField(Item, models.CASCADE, null=True, related_name="review_sample")
    total = models.PositiveIntegerField(help_text="Reviews in the file, with neutral ones.")
    positives = models.PositiveIntegerField()
    negatives = models.PositiveIntegerField()
    source = models.CharField(max_length=255, help_text="The file's name.")
    seed = models.BigIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.total} reviews in {self.source}"


class ReviewQuerySet(models.QuerySet["Review"]):
    def of(self, item: Item) -> "ReviewQuerySet":
        return self.filter(sample__item=item)


class Review(models.Model):
    """A sampled review. Nothing here says who wrote it."""

    sample = models.ForeignKey(ReviewSample, models.CASCADE, related_name="reviews")
    sentiment = models.CharField(max_length=8, choices=Aspect.Sentiment)
    rating = models.FloatField(help_text="On the file's own scale.")
    title = models.TextField(blank=True)
    text = models.TextField()

    objects = ReviewQuerySet.as_manager()

    class Meta:
        ordering = ["sample_id", "-sentiment", "id"]

    def __str__(self) -> str:
        return self.title or self.text[:80]
