from typing import Any

from django.db import migrations


def mark_jobs(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("recommender", "Job").objects.using(schema_editor.connection.alias)
    jobs.exclude(catalog=None).update(for_catalog=True)
    # An import without a catalog was meant to make one, and must not merge into a namesake.
    for job in jobs.filter(function="recommender.importing.jobs.from_tables", catalog=None):
        job.arguments["new"] = True
        job.save(update_fields=["arguments"])


class Migration(migrations.Migration):
    dependencies = [("recommender", "0003_job_origin")]

    operations = [migrations.RunPython(mark_jobs, migrations.RunPython.noop)]
