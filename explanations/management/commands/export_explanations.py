from argparse import ArgumentParser
from typing import Any

from explanations import sheets
from explanations.writing import wanted_texts
from recommender.catalogs import find_catalog
from recommender.management.base import SlantCommand
from recommender.sources.output import write_table


class Command(SlantCommand):
    help = "Write the fluent texts that a study would take now as a table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the catalog")
        parser.add_argument("--output", required=True, metavar="FILE", help=".csv, .tsv or .xlsx")

    def handle(self, *args: Any, **options: Any) -> None:
        catalog = find_catalog(options["name"])
        count = write_table(options["output"], *sheets.texts(catalog))
        self.note(f"Wrote {count} texts to {options['output']}.")
        if missing := len(wanted_texts(catalog)):
            self.note(f"{missing} are missing or outdated. Run generate_explanations {catalog}.")
