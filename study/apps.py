from django.apps import AppConfig
from django.core import checks


class StudyConfig(AppConfig):
    name = "study"

    def ready(self) -> None:
        from study.backup.keys import check_key  # it needs the models

        checks.register(check_key, checks.Tags.database)
