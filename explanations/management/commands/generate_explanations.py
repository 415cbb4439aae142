from argparse import ArgumentParser
from typing import Any

from explanations.writing import write_by_rule
from recommender.catalogs import find_catalog
from recommender.management.base import SlantCommand


class Command(SlantCommand):
    help = "Write the fluent texts that are missing or outdated."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the catalog")
        parser.add_argument("--writer", choices=["template"], default="template")

    def handle(self, *args: Any, **options: Any) -> None:
        self.note(f"Wrote {write_by_rule(find_catalog(options['name']))} texts.")
