import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from recommender.management.base import SlantCommand
from study.analysis.results import analyze
from study.analysis.text import as_text
from study.analysis.trials_file import read_choices
from study.launch.drafts import find_study
from study.reading import has_simulated, included_choices
from study.reporting.page import standalone_html


class Command(SlantCommand):
    help = "Analyse a study, or a table of trials."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("slug", nargs="?")
        source.add_argument("--trials", type=Path, metavar="FILE", help="an exported trials table")
        parser.add_argument("--format", choices=["text", "json", "html"], default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["trials"]:
            title, simulated = options["trials"].name, False
            analysis = analyze(read_choices(options["trials"]))
        else:
            self.prepare_database()
            study = find_study(options["slug"])
            title, simulated = study.slug, has_simulated(study)
            analysis = analyze(included_choices(study))
        if options["format"] == "json":
            self.stdout.write(json.dumps(analysis.as_json() | {"simulated": simulated}, indent=2))
        elif options["format"] == "html":
            self.stdout.write(standalone_html(analysis, title, simulated))
        else:
            self.stdout.write(as_text(analysis, simulated))
