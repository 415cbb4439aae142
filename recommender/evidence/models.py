from django.db import models

FORMAT = 1


class Evidence(models.Model):
    """An evaluation of one fitted model.

    It goes by the model's and the ratings' files, which are named by their content. So it can
    never be shown for a refitted catalog, and stays true for a study that froze this model.
    """

    model_file = models.CharField(max_length=200)
    ratings_file = models.CharField(max_length=200)
    format = models.PositiveSmallIntegerField(default=FORMAT)
    evaluation = models.JSONField()
    tuning = models.JSONField(null=True, help_text="The search that chose the settings, if any.")
    computed_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name_plural = "evidence"
        constraints = [
            models.UniqueConstraint(
                fields=["model_file", "ratings_file"], name="one_evidence_per_model"
            )
        ]

    def __str__(self) -> str:
        return self.model_file
