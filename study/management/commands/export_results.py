from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from recommender.management.base import SlantCommand
from study.export.writing import export_folder
from study.launch.drafts import find_study


class Command(SlantCommand):
    help = "Write a study's data to a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--output", type=Path, required=True, metavar="DIR")
        parser.add_argument("--format", choices=["csv"], default="csv")
        parser.add_argument(
            "--with-identifiers", action="store_true", help="add the recruitment platform's ids"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        study = find_study(options["slug"])
        counts = export_folder(study, options["output"], options["with_identifiers"])
        for name, rows in counts.items():
            self.note(f"{options['output'] / name}: {rows:,} rows")
