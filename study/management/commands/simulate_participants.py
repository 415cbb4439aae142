from argparse import ArgumentParser
from typing import Any

from recommender.management.base import MAX_SEED, SlantCommand, between
from study.analysis.people import Effects, assumption
from study.models.studies import MAX_PARTICIPANTS
from study.participation.simulation import fill_rehearsal


class Command(SlantCommand):
    help = "Send simulated people through a rehearsal until N have finished."

    def add_arguments(self, parser: ArgumentParser) -> None:
        effect = between(-20, 20, float)
        parser.add_argument("slug")
        parser.add_argument(
            "--participants", type=between(1, MAX_PARTICIPANTS), required=True, metavar="N"
        )
        parser.add_argument(
            "--effect", type=effect, default=Effects.dose, help="log odds per step of dose"
        )
        parser.add_argument(
            "--format-effect",
            type=effect,
            default=Effects.dose_x_format,
            help="how much larger that is for itemized than for fluent",
        )
        parser.add_argument(
            "--assume",
            type=assumption,
            action="append",
            metavar="COLUMN=VALUE",
            help="plant an effect, such as dose:arm[warned]=-0.1 or sure/arm[warned]=0.5",
        )
        parser.add_argument(
            "--dropout", type=between(0, 0.95, float), default=0.0, help="the share who leave"
        )
        parser.add_argument("--seed", type=between(0, MAX_SEED), help="default: the study's")

    def handle(self, *args: Any, **options: Any) -> None:
        names = ("slug", "participants", "effect", "format_effect", "dropout", "seed")
        given = {name: options[name] for name in names}
        with self.progress() as progress:
            summary = fill_rehearsal(progress, **given, assume=dict(options["assume"] or ()))
        self.note(summary)
