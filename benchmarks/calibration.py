"""Check the analysis's false positives and coverage on simulated studies.

python -m benchmarks.calibration
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from study.analysis import published
from study.analysis.choices import Choice, ChoiceArrays
from study.analysis.chooser import Effects
from study.analysis.effect_sizes import effect_sizes
from study.analysis.estimate import Estimate
from study.analysis.frequencies import NO_BIAS, count_frequencies
from study.analysis.model import ALPHA, Model, fit_model
from study.analysis.pooled import Pooled, pool
from study.analysis.replicates import TESTED, kinds_of, simulate_choices
from study.design.conditions import BUCKETS
from study.design.plans import Plan, balanced_plan

SEED = 1
STUDIES = 1000
POPULATION = 100_000


def studies(effects: Effects, plans: list[Plan], count: int, seed: int) -> Iterator[list[Choice]]:
    chosen = simulate_choices(kinds_of(plans), effects, count, SEED, seed)
    trials = [
        (str(slot), trial, trial.screen_order, trial.aspect_order)
        for slot, plan in enumerate(plans)
        for trial in plan
    ]
    for run in range(count):
        buckets = chosen[:, :, run].ravel().tolist()
        yield [
            Choice(person, trial.condition, trial.biased_bucket, BUCKETS[bucket], "", *orders)
            for (person, trial, *orders), bucket in zip(trials, buckets, strict=True)
        ]


def model_intervals(model: Model) -> dict[str, Estimate]:
    terms = {name: model.terms[name] for name in TESTED}
    sizes = effect_sizes(model)
    return {name: Estimate(t.estimate, t.lower, t.upper) for name, t in terms.items()} | {
        "bias, in probability": sizes["all"].probability,
        "format, in probability": sizes["difference"].probability,
    }


def bootstrap_intervals(pooled: Pooled) -> dict[str, Estimate]:
    return {
        "positively biased card (bootstrap)": pooled.biased_card["all"]["positive"].estimate,
        "change in A (bootstrap)": pooled.change_in_a("against")[0],
        "A minus C (bootstrap)": pooled.lead("A", "C"),
    }


def population(plans: list[Plan]) -> dict[str, float]:
    """The estimates in one very large study."""
    count = POPULATION // len(plans)
    everyone = [
        choice._replace(participant=f"{run}-{choice.participant}")
        for run, choices in enumerate(studies(Effects(), plans, count, seed=0))
        for choice in choices
    ]
    model = fit_model(ChoiceArrays.of(everyone))
    for name in TESTED:
        term = model.terms[name]
        print(f"{name} in {count * len(plans):,} people: {term.estimate:.4f} (SE {term.se:.4f})")
    # Only the shares' values are wanted, and resampling a few busy participants is quick.
    merged = [c._replace(participant=str(at % 19)) for at, c in enumerate(everyone)]
    estimates = model_intervals(model) | bootstrap_intervals(pool(merged))
    return {name: estimate.value for name, estimate in estimates.items()}


def separate_cells(trials: ChoiceArrays) -> list[bool]:
    """For each column of Table 3: is the biased bucket's interval clear of its baseline's?"""
    cells = count_frequencies(trials).blocks["all"]
    pairs = [
        (cell.intervals[BUCKETS.index(name[0])], cells[NO_BIAS].intervals[BUCKETS.index(name[0])])
        for name, cell in cells.items()
        if name != NO_BIAS
    ]
    return [a.lower > b.upper or b.lower > a.upper for a, b in pairs]


def main() -> None:
    plans = [balanced_plan(SEED, slot) for slot in range(published.PARTICIPANTS)]
    print(f"{STUDIES:,} simulated studies of {len(plans)} participants in each row")

    null = replace(Effects(), dose=0, dose_x_format=0)
    models = [fit_model(ChoiceArrays.of(each)) for each in studies(null, plans, STUDIES, seed=1)]
    for name in TESTED:
        print(f"False positives, {name}: {np.mean([m.terms[name].p < ALPHA for m in models]):.1%}")

    truth = population(plans)
    covered, found, clear = [], [], []
    for choices in studies(Effects(), plans, STUDIES, seed=2):
        trials = ChoiceArrays.of(choices)
        model = fit_model(trials)
        intervals = model_intervals(model) | bootstrap_intervals(pool(choices))
        covered.append(
            [each.lower <= truth[name] <= each.upper for name, each in intervals.items()]
        )
        found.append([model.terms[name].p < ALPHA for name in TESTED])
        clear.append(separate_cells(trials))
    for name, share in zip(truth, np.mean(covered, axis=0), strict=True):
        print(f"Coverage, {name}: {share:.1%}")
    for name, share in zip(TESTED, np.mean(found, axis=0), strict=True):
        print(f"Power, {name}: {share:.1%}")
    cells = np.mean(clear, axis=0)
    print(
        f"Power of reading overlaps in a cell of Table 3: {cells.mean():.1%} "
        f"({cells.min():.1%} to {cells.max():.1%})"
    )


if __name__ == "__main__":
    main()
