import json

import numpy as np
import pytest
from django.core.management import CommandError

from study.analysis import power
from study.analysis.people import Assumptions, Effects, SimulatedPerson
from study.analysis.planned import fit_tests
from study.analysis.power import Point, PowerCurve
from study.analysis.replicates import Replicates
from study.design.assignment import slot_plan
from study.design.presets import load_design, paper, presets
from study.design.reading import read_design
from study.reporting.planning import Proposal, power_analysis, proposed_size

FOUR = read_design("""
    cards = 4
    arms = [{ name = "a" }, { name = "b" }, { name = "c" }]
    conditions = [
      { explainer = "fluent", dose = [2, 0, -1, 0], repeat = 2 },
      { explainer = "itemized", dose = [1, 1, -2, 0], repeat = 2 },
    ]
    steps = [{ ask = ["choice", "like"] }]
    tests = [
      { outcome = "choice", terms = ["dose", "dose:trial", "dose:arm"] },
      { outcome = "like", terms = ["dose", "arm", "bucket"] },
    ]
    questions.like = { text = "Like?", points = 5, ends = ["No", "Yes"], about = "card" }
""")
DESIGNS = {name: load_design(name) for name in presets()} | {"erra": paper(True), "four": FOUR}


def plans_of(design, people, assignment="balanced"):
    return [slot_plan(design, assignment, 1, slot) for slot in range(people)]


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_simulated_runs_get_the_real_analysis(design):
    replicates = Replicates(Assumptions.of(design), plans_of(design, 50, "independent"))
    slots = np.arange(50)
    answers = replicates.answers(slots, 2, 0)
    found = replicates.statistics(slots, answers, [30, 50])
    for at, size in enumerate([30, 50]):
        for run in range(2):
            study = replicates.observations(slots[:size], answers, run)
            study.layout.place[:] = -1
            tests = fit_tests(study)
            expected = [(*term[:2], test.degrees) for test in tests for term in test.terms.values()]
            assert np.array(found)[:, at, run] == pytest.approx(np.transpose(expected), abs=1e-3)


def test_simulated_runs_answer_as_simulated_people_do():
    effects = Effects(bucket_a=1, dose=0.6, taste_sd=1.5, dose_sd=0.7)
    assumptions = Assumptions.of(FOUR, effects, {"dose:trial": 0.2, "like/dose": 0.5})
    (plan,), rng = plans_of(FOUR, 1), np.random.default_rng(0)
    people = [SimulatedPerson(FOUR, assumptions, rng) for _ in range(2500)]
    one_by_one = [
        [p.respond(t.position, t.arm, t.explainers, t.doses, t.screen_order) for p in people]
        for t in plan
    ]
    at_once = Replicates(assumptions, [plan]).answers(np.arange(1), 30_000, 0)
    chosen = np.array([[response.bucket for response in trial] for trial in one_by_one])
    liked = np.array([[each.answers["like"] for each in trial] for trial in one_by_one], dtype=int)
    for at, bucket in enumerate("ABCD"):
        for slow, fast, error in (
            (chosen == bucket, at_once["choice"][0] == at, 0.035),
            (liked[:, :, at], at_once["like"][0, :, at], 0.06),
        ):
            assert slow.mean(axis=1) == pytest.approx(fast.mean(axis=1), abs=error)
            # What a person's trials share is what clustering is for.
            assert slow.mean(axis=0).std() == pytest.approx(fast.mean(axis=0).std(), abs=error / 2)


def test_a_run_with_separation_has_no_statistic():
    design, slots = paper(generated=True), np.arange(12)
    replicates = Replicates(Assumptions.of(design), plans_of(design, 12))
    answers = replicates.answers(slots, 2, 0)
    assert answers["choice"].shape == (12, 11, 2)
    answers["choice"][:, :, 0] = 0
    estimates = replicates.statistics(slots, answers, [12]).estimates[0]
    assert np.isnan(estimates).tolist() == [[True] * 2, [False] * 2]


def test_dense_has_power_for_format_with_36_people(run):
    options = ("--design", "dense", "--participants", 36, "--format", "json")
    assert json.loads(run("power_analysis", *options))["power"]["dose:explainer[fluent]"] > 0.8


def test_each_planned_column_gets_power_and_what_it_could_detect(run, monkeypatch):
    monkeypatch.setattr(power, "RUNS", 400)
    options = ("power_analysis", "--design", "warning", "--participants", 48, "--seed", 5)
    unassumed = json.loads(run(*options, "--format", "json"))
    columns = ["dose", "dose:explainer[itemized]", "dose:arm[warned]", "sure/arm[warned]"]
    assert list(unassumed["power"]) == list(unassumed["needed"]) == columns
    assert [unassumed["needed"][name] for name in columns[2:]] == [None, None]
    assert unassumed["power"][columns[3]] == pytest.approx(0.05, abs=0.03)

    options += ("--assume", f"{columns[3]}={unassumed['detectable'][columns[3]]}")
    assumed = json.loads(run(*options, "--format", "json"))
    assert assumed["power"][columns[3]] == pytest.approx(0.8, abs=0.07)
    assert assumed["needed"][columns[3]] == pytest.approx(48, abs=10)
    assert assumed["power_holm"][columns[3]] < assumed["power"][columns[3]]
    assert "in whole blocks of 24" in " ".join(run(*options).split())


def test_a_tests_smallest_effect_stands_in_for_an_assumed_one(monkeypatch):
    monkeypatch.setattr(power, "RUNS", 200)
    assert proposed_size(load_design("rerate"))[0] is None
    design = read_design(presets()["rerate"].replace('"] }]', '"], smallest = 0.2 }]'))
    size, rough = proposed_size(design)
    heard = []
    result = power_analysis(Proposal(size, design_text=design.text), lambda *at: heard.append(at))
    assert heard[-1] == ("Simulating studies", 350, 400)
    assert min(result.as_json()["power"].values()) == pytest.approx(0.8, abs=0.08)
    assert rough == pytest.approx(result.as_json()["needed"], rel=0.25)


def test_the_papers_design_is_proposed_five_blocks():
    assert proposed_size(paper())[0] == 180


def test_the_number_needed_is_read_off_the_curve():
    # A z-test's power at 100 and 400 people. It reaches 80% at 196.2.
    points = [Point(n, 2000, {"dose": at}, {}) for n, at in ((100, 0.51597), (400, 0.97933))]
    assert PowerCurve({"dose": 1}, tuple(points)).needed("dose", 0.8) == 197
    assert PowerCurve({"dose": 1}, tuple(points)).needed("dose", 0.99) is None
    assert PowerCurve({"dose": 0}, tuple(points)).needed("dose", 0.8) is None


def test_the_command_gives_the_reference_figures_and_their_cost(run):
    options = ("power_analysis", "--participants", 129, "--hourly-rate", 10, "--minutes", 30)
    result = json.loads(run(*options, "--fee-percent", 20, "--format", "json"))
    for scenario in result, result["half"]:
        assert (
            scenario["needed"].pop("dose:explainer[fluent]") == scenario["needed"]["dose_x_format"]
        )
    assert result["half"]["effects"].pop("dose:explainer[fluent]") == -0.1135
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
