import json

import numpy as np
import pytest
from django.core.management import CommandError

from study.analysis.choices import Choice, ChoiceArrays
from study.analysis.chooser import Chooser, Effects
from study.analysis.model import fit_model
from study.analysis.power import Point, PowerCurve
from study.analysis.replicates import TESTED, kinds_of, simulate_choices, t_statistics
from study.design.plans import plan_for


@pytest.mark.parametrize("assignment", ["balanced", "independent"])
def test_simulated_runs_get_the_real_analysis_t(assignment):
    plans = [plan_for(assignment, 1, slot) for slot in range(50)]
    kinds = kinds_of(plans)
    chosen = simulate_choices(kinds, Effects(), 3, 0)
    statistics = t_statistics(kinds, chosen, [20, 50])
    for size, runs in zip([20, 50], statistics, strict=True):
        for run, found in enumerate(runs):
            choices = [
                Choice(
                    str(slot), trial.condition, trial.biased_bucket, "ABC"[chosen[slot, at, run]]
                )
                for slot, plan in enumerate(plans[:size])
                for at, trial in enumerate(plan)
            ]
            terms = fit_model(ChoiceArrays.of(choices)).terms
            expected = [terms[name].estimate / terms[name].se for name in TESTED]
            assert found == pytest.approx(expected, abs=1e-3)


def test_simulated_runs_choose_as_simulated_participants_do():
    effects = Effects(bucket_a=1, dose=0.6, dose_x_format=-0.8, taste_sd=1.5, dose_sd=0.7)
    plan, rng = plan_for("balanced", 1, 0), np.random.default_rng(0)
    people = [Chooser(effects, rng) for _ in range(3000)]
    one_by_one = [
        ["ABC".index(p.choose(t.condition, t.biased_bucket)) for p in people] for t in plan
    ]
    at_once = simulate_choices(kinds_of([plan]), effects, 30_000, 0)[0]
    for bucket in range(3):
        slow, fast = np.equal(one_by_one, bucket), at_once == bucket
        assert slow.mean(axis=1) == pytest.approx(fast.mean(axis=1), abs=0.035)
        # What a person's trials share is what clustering is for.
        assert slow.mean(axis=0).std() == pytest.approx(fast.mean(axis=0).std(), abs=0.015)


def test_a_run_with_separation_has_no_statistic():
    kinds = kinds_of([plan_for("balanced", 1, slot) for slot in range(12)], left_out=[2])
    assert kinds.shape == (12, 11)
    chosen = simulate_choices(kinds, Effects(), 2, 0)
    chosen[:, :, 0] = 0
    assert np.isnan(t_statistics(kinds, chosen, [12])[0]).tolist() == [[True] * 2, [False] * 2]


def test_the_number_needed_is_read_off_the_curve():
    # A z-test's power at 100 and 400 people. It reaches 80% at 196.2.
    points = [Point(n, 2000, {"dose": power}) for n, power in ((100, 0.51597), (400, 0.97933))]
    assert PowerCurve(Effects(), tuple(points)).needed("dose", 0.8) == 197
    assert PowerCurve(Effects(), tuple(points)).needed("dose", 0.99) is None
    assert PowerCurve(Effects(dose=0), tuple(points)).needed("dose", 0.8) is None


def test_the_command_gives_the_reference_figures_and_their_cost(run):
    options = ("power_analysis", "--participants", 129, "--hourly-rate", 10, "--minutes", 30)
    result = json.loads(run(*options, "--fee-percent", 20, "--format", "json"))
    assert result["power"]["dose"] == pytest.approx(0.995, abs=0.006)
    assert result["power"]["dose_x_format"] == pytest.approx(0.68, abs=0.035)
    assert result["needed"] == pytest.approx({"dose": 48, "dose_x_format": 175}, rel=0.08)
    assert result["half"]["effects"] == {"dose": 0.115, "dose_x_format": 0.1135}
    assert result["half"]["needed"] == pytest.approx({"dose": 185, "dose_x_format": 680}, rel=0.1)
    assert result["cost"] == 129 * 6
    assert result["cost_of_needed"]["dose"] == result["needed"]["dose"] * 6
    assert "or 180 in whole blocks of 36" in " ".join(run(*options).split())


@pytest.mark.parametrize(
    "options", [(), ("--participants", 3), ("--participants", 50, "--effect", "nan")]
)
def test_the_command_names_what_it_needs(run, options):
    with pytest.raises(CommandError, match="from "):
        run("power_analysis", *options)
