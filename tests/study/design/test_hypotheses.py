import pytest
from hypothesis import given, settings

from study.design.assignment import slot_plan
from study.design.columns import Layout, columns_of
from study.design.hypotheses import obstacle, planned_columns, planned_tests
from study.design.plans import PlannedTrial
from study.design.presets import load_design, presets
from study.design.reading import DesignError, read_design
from tests.study.design.generated import designs

THREE_OF_EACH = """
cards = 2
arms = [{ name = "z" }, { name = "y" }, { name = "x" }]
conditions = [
  { explainer = ["none", "fluent"], dose = [0, 1] },
  { explainer = ["itemized", "fluent"] },
  { explainer = "itemized", dose = [2, -1], repeat = 2 },
]
tests = [{ outcome = "choice", terms = ["dose", "explainer", "dose:arm", "bucket:trial"] }]
"""


def with_tests(preset, tests):
    text = presets()[preset]
    start = text.index("tests = [")
    end = text.index("}]\n" if text[start + 9] == "{" else "\n]\n", start) + 3
    return read_design(text[:start] + (tests and f"tests = [{tests}]\n") + text[end:])


def test_columns_are_differences_from_the_first_level():
    design = read_design(THREE_OF_EACH)
    trial = PlannedTrial(1, 1, 1, "A", "BA", "P", "y", ("fluent", "none"), (1, 0))
    planned, always = columns_of(design, design.tests[0], Layout.of([trial]))
    assert {name: column[0].tolist() for name, column in (planned | always).items()} == {
        "dose": [1, 0],
        "explainer[fluent]": pytest.approx([2 / 3, -1 / 3]),
        "explainer[itemized]": pytest.approx([-1 / 3, -1 / 3]),
        "dose:arm[y]": pytest.approx([2 / 3, 0]),
        "dose:arm[x]": pytest.approx([-1 / 3, 0]),
        "bucket[B]:trial": [0.75, -0.75],
        "bucket_A": [1, 0],
        "screen_first": [0, 1],
    }


def test_beside_dose_only_explainers_with_a_dose_count():
    design = load_design("balog")
    plan = slot_plan(design, "balanced", 0, 0)
    planned, _ = columns_of(design, design.tests[0], Layout.of(plan))
    assert list(planned) == ["dose", "dose:explainer[fluent]"]
    assert planned["dose:explainer[fluent]"].tolist() == [
        [dose * (0.5 if trial.explainers[0] == "fluent" else -0.5) for dose in trial.doses]
        for trial in plan
    ]


@pytest.mark.parametrize(
    ("preset", "columns"),
    [
        ("balog", "dose dose:explainer[fluent]"),
        (
            "warning",
            "dose dose:explainer[itemized] dose:arm[warned] sure/explainer[itemized] "
            "sure/arm[warned]",
        ),
        ("rerate", "before/dose before/explainer[fluent] after/dose after/explainer[fluent]"),
    ],
)
def test_left_out_the_tests_take_each_factor_that_varies(preset, columns):
    assert list(planned_columns(with_tests(preset, ""))) == columns.split()


def test_what_all_cards_share_is_tested_on_the_choice_of_bucket():
    design = read_design('conditions = [{ explainer = "none" }, { explainer = "fluent" }]')
    assert [test.terms for test in planned_tests(design)] == [("bucket:explainer",)]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(designs())
def test_default_tests_are_identified(design):
    assert all(not obstacle(design, test) for test in planned_tests(design))
    assert design.cards == 1 or len(planned_tests(design)) == 2


@pytest.mark.parametrize(
    ("preset", "outcome", "terms", "why"),
    [
        ("balog", "choice", ["dose:arm"], "needs at least two"),
        ("balog", "choice", ["explainer"], r"cards share explainer\[itemized]"),
        ("warning", "choice", ["dose", "trial"], "cards share trial"),
        ("warning", "sure", ["dose"], "about the whole trial, whose cards differ in dose"),
        ("rerate", "after", ["bucket"], "needs at least two"),
    ],
)
def test_a_test_that_no_data_could_answer_is_refused(preset, outcome, terms, why):
    with pytest.raises(DesignError, match=rf"Line \d+, tests\[1].terms: .*{why}"):
        with_tests(preset, f'{{ outcome = "{outcome}", terms = {terms} }}')


def test_terms_that_always_change_together_are_refused():
    with pytest.raises(DesignError, match=r"cannot tell dose:arm\[b] from"):
        read_design(
            'arms = [{ name = "a" }, { name = "b" }]\n'
            'conditions = [{ explainer = "fluent", dose = [1, 0, 0], arms = ["a"] },\n'
            '  { explainer = "itemized", dose = [1, 0, 0], arms = ["b"] }]\n'
            'tests = [{ outcome = "choice", terms = ["dose", "dose:explainer", "dose:arm"] }]'
        )
