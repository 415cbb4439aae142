from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("study", "0008_ranker"),
    ]

    operations = [
        migrations.AddField(
            model_name="participant",
            name="data_use",
            field=models.BooleanField(help_text="If asked after the debrief.", null=True),
        ),
        migrations.AddField(
            model_name="study",
            name="ask_data_use",
            field=models.BooleanField(
                default=False,
                help_text="After the debrief, ask whether their answers may still be used. A no erases them and frees the slot. Pay is the same either way.",
                verbose_name="ask to use the data",
            ),
        ),
    ]
