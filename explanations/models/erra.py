from django.db import models

from recommender.models import Catalog


class ErraModel(models.Model):
    """The trained ERRA model that a catalog's studies may use."""

    catalog = models.OneToOneField(Catalog, models.CASCADE, related_name="erra")
    name = models.CharField(max_length=200)
    files = models.JSONField(help_text="Each file of the model's folder, and its stored name.")
    covered = models.JSONField(help_text="The catalog's items that it can write about.")
    preview = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name
