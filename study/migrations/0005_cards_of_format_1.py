"""Every trial stored so far is of the paper's design, so its cards' treatments follow from it."""

from typing import Any

from django.db import migrations
from django.db.models import F


def fill(apps: Any, schema_editor: Any) -> None:
    cards, trials = (apps.get_model("study", name).objects for name in ("Card", "Trial"))
    for format, explainer in {
        "itemized": "itemized",
        "fluent": "fluent",
        "generated": "erra",
    }.items():
        cards.filter(trial__format=format).update(explainer=explainer)
    for dose in (-2, -1, 1, 2):
        cards.filter(trial__dose=dose, bucket=F("trial__biased_bucket")).update(dose=dose)
    trials.filter(cards__writer__startswith="fallback").update(fallback=True)


class Migration(migrations.Migration):
    dependencies = [("study", "0004_designs")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
