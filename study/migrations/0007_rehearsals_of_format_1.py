import re
from typing import Any

from django.db import migrations


def link_rehearsals(apps: Any, schema_editor: Any) -> None:
    """Format 1 named a rehearsal after the first 35 characters of its study's slug."""
    earlier: list[Any] = []
    for study in apps.get_model("study", "Study").objects.order_by("id"):
        if study.rehearsal and (name := re.fullmatch(r"(.+)-rehearsal-\d+", study.slug)):
            found = {
                each.rehearsal_of_id or each.pk for each in earlier if each.slug[:35] == name[1]
            }
            if len(found) == 1:
                study.rehearsal_of_id = found.pop()
                study.save(update_fields=["rehearsal_of"])
        earlier.append(study)


class Migration(migrations.Migration):
    dependencies = [("study", "0006_key_print_and_rehearsal_of")]

    operations = [migrations.RunPython(link_rehearsals, migrations.RunPython.noop)]
