from django.db import migrations, models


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
    ]
