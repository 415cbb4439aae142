from django.db import models

from study.models.studies import Study


class ProlificStudy(models.Model):
    """One sitting's study on Prolific. The row comes first, so that it is asked for only once."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="prolific_studies")
    sitting = models.PositiveSmallIntegerField()
    asked_at = models.DateTimeField(null=True)
    prolific_id = models.CharField(max_length=64, blank=True, help_text="Empty until confirmed.")
    project = models.CharField(max_length=64, blank=True)
    group = models.CharField(max_length=64, blank=True, help_text="A second sitting's allow-list.")
    currency = models.CharField(max_length=3, blank=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["study", "sitting"], name="one_prolific_per_sitting")
        ]

    def __str__(self) -> str:
        return f"{self.study}, sitting {self.sitting}"

    @property
    def url(self) -> str:
        return f"https://app.prolific.com/researcher/workspaces/studies/{self.prolific_id}"


class ReturnRequest(models.Model):
    """A message that was, or may have been, sent."""

    prolific_study = models.ForeignKey(
        ProlificStudy, models.CASCADE, related_name="return_requests"
    )
    submission = models.CharField(max_length=64, unique=True, help_text="A keyed hash of its id.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.submission[:12]
