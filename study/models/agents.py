from django.db import models

from study.models.participants import Participant


class AgentReply(models.Model):
    """What a language model said when a rehearsal put one question to it."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="agent_replies")
    step = models.CharField(max_length=30)
    field = models.TextField()
    request = models.TextField()
    text = models.TextField(blank=True)
    answer = models.TextField(blank=True, help_text="As it went into the form. Empty if unusable.")
    fault = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text or self.fault
