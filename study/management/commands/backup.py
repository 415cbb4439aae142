from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from recommender.management.base import SlantCommand
from study.backup.saving import save


class Command(SlantCommand):
    help = "Save the database, media, models and secret key as one file. Studies can stay open."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a zip file, or a folder for a dated one")

    def prepare_database(self) -> None:
        """The database is saved as it is, even if an upgrade has yet to migrate it."""

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["path"]
        if path.is_dir():
            path /= f"slant-{timezone.now():%Y-%m-%dT%H%M%SZ}.zip"
        with self.progress() as progress:
            manifest = save(path, progress)
        rows = sum(table["rows"] for table in manifest["tables"].values())
        self.note(
            f"Saved {rows:,} rows and {len(manifest['media']):,} files. "
            "The backup holds platform ids and the secret key, so keep it private."
        )
        self.stdout.write(str(path))
