from typing import Any

from django.db import migrations, models


def mark_jobs(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("recommender", "Job").objects.using(schema_editor.connection.alias)
    jobs.exclude(catalog=None).update(for_catalog=True)
    # An import without a catalog was meant to make one, and must not merge into a namesake.
    for job in jobs.filter(function="recommender.importing.jobs.from_tables", catalog=None):
        job.arguments["new"] = True
        job.save(update_fields=["arguments"])


class Migration(migrations.Migration):
    dependencies = [("recommender", "0002_bounded_numbers")]

    operations = [
        migrations.AddField(
            model_name="job",
            name="for_catalog",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="origin",
            field=models.CharField(
                blank=True,
                db_default="",
                help_text="The address of the job's form.",
                max_length=200,
            ),
        ),
        migrations.RunPython(mark_jobs, migrations.RunPython.noop),
    ]
