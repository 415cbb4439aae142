from argparse import ArgumentParser
from typing import Any

from explanations.curation.importing import DEFAULT_SOURCE, import_aspects
from explanations.writing import wanted_texts
from recommender.catalogs import find_catalog
from recommender.management.base import SlantCommand


class Command(SlantCommand):
    help = "Add and update a catalog's aspects from a table or a filled task sheet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the catalog")
        parser.add_argument("file", help="a table with the columns item, sentiment and text")
        parser.add_argument(
            "--source", default=DEFAULT_SOURCE, help="who wrote the new aspects that name nobody"
        )
        parser.add_argument(
            "--skip-unknown", action="store_true", help="skip rows about items outside the catalog"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        catalog = find_catalog(options["name"])
        chosen = {name: options[name] for name in ("source", "skip_unknown")}
        self.note(import_aspects(catalog, options["file"], **chosen))
        if missing := len(wanted_texts(catalog)):
            self.note(
                f"{missing} texts are now to be written. Run generate_explanations {catalog}."
            )
