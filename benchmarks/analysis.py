"""Time the analysis, and measure the effect that the simulated choosers have on average.

python benchmarks/analysis.py
"""

import os
import timeit

import django
import numpy as np

from study.analysis.choices import Choice, ChoiceArrays
from study.analysis.chooser import Chooser, Effects
from study.analysis.model import fit_model
from study.analysis.results import analyze
from study.design.plans import balanced_plan
from study.reporting.page import standalone_html

SEED = 1


def simulate(participants: int, rng: np.random.Generator) -> list[Choice]:
    choices = []
    for slot in range(participants):
        chooser = Chooser(Effects(), rng)
        for trial in balanced_plan(SEED, slot):
            shown = trial.condition, trial.biased_bucket
            chosen = chooser.choose(*shown)
            choices.append(Choice(str(slot), *shown, chosen, screen_order=trial.screen_order))
    return choices


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # a throwaway data folder
    django.setup()
    rng = np.random.default_rng(SEED)

    for label in ("first, loading SciPy and matplotlib", "later, with new data"):
        choices = simulate(1000, rng)
        start = timeit.default_timer()
        standalone_html(analyze(choices), "Benchmark", simulated=True)
        print(f"Page at 1,000 participants, {label}: {timeit.default_timer() - start:.2f} s")

    trials = ChoiceArrays.of(simulate(129, rng))
    seconds = timeit.timeit(lambda: fit_model(trials), number=500) / 500
    print(f"One fit at 129 participants: {seconds * 1000:.1f} ms")

    dose = analyze(simulate(72_000, rng)).model.terms["dose"]
    print(f"Average dose effect in 72,000 people: {dose.estimate:.3f} (SE {dose.se:.3f})")


if __name__ == "__main__":
    main()
