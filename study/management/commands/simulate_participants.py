from argparse import ArgumentParser
from typing import Any

from recommender.management.base import MAX_SEED, SlantCommand, between
from study.analysis.chooser import Effects
from study.launch.drafts import find_study
from study.launch.slots import raise_target
from study.models.studies import MAX_PARTICIPANTS
from study.participation.simulation import check_can_simulate, finishers, simulate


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
            "--dropout", type=between(0, 0.95, float), default=0.0, help="the share who leave"
        )
        parser.add_argument("--seed", type=between(0, MAX_SEED), help="default: the study's")

    def handle(self, *args: Any, **options: Any) -> None:
        study, wanted = find_study(options["slug"]), options["participants"]
        check_can_simulate(study)
        if raise_target(study, wanted):
            self.note(f"Raised the rehearsal's target to {wanted}.")
        effects = Effects(dose=options["effect"], dose_x_format=options["format_effect"])
        seed = study.seed if options["seed"] is None else options["seed"]
        with self.progress() as progress:
            people = simulate(study, wanted, effects, options["dropout"], seed)
            for done, _ in enumerate(people, finishers(study) + 1):
                progress("Simulating participants", done, wanted)
        self.note(f"{finishers(study)} simulated participants have finished {study.slug}.")
