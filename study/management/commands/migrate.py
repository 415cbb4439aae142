from typing import Any

from django.contrib.auth.models import Group
from django.core.management.commands import migrate
from django.db import connection

from study.backup.keys import remember_key
from study.site.researchers import researchers


class Command(migrate.Command):
    help = "Bring the database's tables, and the Researchers group, up to this version of Slant."

    def handle(self, *args: Any, **options: Any) -> None:
        super().handle(*args, **options)
        only_looking = options["plan"] or options["check_unapplied"]
        if not only_looking and Group._meta.db_table in connection.introspection.table_names():
            researchers()
            remember_key()
