from typing import Any

from django.db import migrations, models


def count_as_excluded(apps: Any, schema_editor: Any) -> None:
    """Whoever was excluded by hand before getting a slot was stored as overflow."""
    people = apps.get_model("study", "Participant").objects.using(schema_editor.connection.alias)
    people.filter(status="overflow", exclusion_reason__startswith="manual:").update(
        status="completed"
    )


class Migration(migrations.Migration):
    dependencies = [
        ("study", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="participant",
            name="first_sitting_paid_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[
                    ("opened", "Opened"),
                    ("paused", "Paused"),
                    ("resumed", "Resumed"),
                    ("closed", "Closed"),
                    ("ended", "Ended"),
                    ("unblinded", "Unblinded"),
                    ("excluded", "Excluded"),
                    ("erased", "Erased"),
                    ("purged", "Purged"),
                    ("invited", "Invited"),
                    ("paid", "Paid"),
                    ("debriefed", "Debriefed"),
                    ("edited", "Edited"),
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="participant",
            name="status",
            field=models.CharField(
                choices=[
                    ("active", "Active"),
                    ("waiting", "Waiting"),
                    ("completed", "Completed"),
                    ("overflow", "Overflow"),
                    ("ineligible", "Ineligible"),
                    ("declined", "Declined"),
                    ("failed_checks", "Failed checks"),
                    ("withdrawn", "Withdrawn"),
                    ("cut_off", "Cut off"),
                ],
                default="active",
                max_length=15,
            ),
        ),
        migrations.RunPython(count_as_excluded, migrations.RunPython.noop),
    ]
