"""The design's invariants, against expectations spelled out here and not taken from the code."""

from collections import Counter
from itertools import pairwise, permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from study.design.plans import balanced_plan, independent_plan, overflow_plan, plan_for

TWELVE = range(1, 13)
BIASED = range(5, 13)
DIRECTIONS = ({5, 6, 9, 10}, {7, 8, 11, 12})
SCREENS = ("ABC", "ACB", "BAC", "BCA", "CAB", "CBA")
ASPECT_ORDERS = (["", "", *"NPPNNPNPPN"], ["", "", *"PNNPPNPNNP"])

seeded = settings(derandomize=True, deadline=None, max_examples=40)
seeds = st.integers(min_value=-(2**63), max_value=2**64)
indices = st.integers(min_value=0, max_value=100_000)
plans_of_any_kind = st.one_of(
    st.builds(balanced_plan, seeds, indices),
    st.builds(independent_plan, seeds, indices),
    st.builds(overflow_plan, seeds, st.text()),
)


def aligned(seed, size, index):
    return [balanced_plan(seed, slot) for slot in range(index * size, (index + 1) * size)]


def tally(plans, *fields, conditions=TWELVE):
    return Counter(
        tuple(getattr(trial, field) for field in fields)
        for plan in plans
        for trial in plan
        if trial.condition in conditions
    )


def once_each(*factors):
    return Counter(product(*factors))


def aspect_orders(plan):
    return [trial.aspect_order for trial in sorted(plan, key=lambda trial: trial.condition)]


class TestEveryPlan:
    @seeded
    @given(plans_of_any_kind)
    def test_has_each_condition_and_triple_once_in_position_order(self, plan):
        assert [trial.position for trial in plan] == list(TWELVE)
        assert sorted(trial.condition for trial in plan) == list(TWELVE)
        assert sorted(trial.triple for trial in plan) == list(TWELVE)

    @seeded
    @given(plans_of_any_kind)
    def test_biases_a_bucket_in_just_the_biased_conditions(self, plan):
        for trial in plan:
            assert trial.biased_bucket in (("A", "B", "C") if trial.condition in BIASED else ("",))
            assert trial.screen_order in SCREENS

    @seeded
    @given(st.sampled_from(["balanced", "independent"]), seeds, indices)
    def test_takes_its_aspect_orders_from_the_slots_parity(self, assignment, seed, slot):
        assert aspect_orders(plan_for(assignment, seed, slot)) == ASPECT_ORDERS[slot % 2]


class TestOneBalancedSlot:
    @seeded
    @given(seeds, indices)
    def test_splits_the_biased_buckets_3_3_2(self, seed, slot):
        counts = tally([balanced_plan(seed, slot)], "biased_bucket", conditions=BIASED)
        assert sorted(counts.values()) == [2, 3, 3]

    @seeded
    @given(seeds, indices)
    def test_sends_each_direction_of_bias_to_every_bucket(self, seed, slot):
        for direction in DIRECTIONS:
            trials = [t for t in balanced_plan(seed, slot) if t.condition in direction]
            assert {trial.biased_bucket for trial in trials} == set("ABC")

    @seeded
    @given(seeds, indices)
    def test_has_each_screen_order_twice(self, seed, slot):
        assert sorted(t.screen_order for t in balanced_plan(seed, slot)) == sorted(SCREENS * 2)


class TestSixBalancedSlots:
    @seeded
    @given(seeds, indices)
    def test_cross_biased_condition_bucket_and_aspect_order(self, seed, index):
        fields = ("condition", "biased_bucket", "aspect_order")
        counts = tally(aligned(seed, 6, index), *fields, conditions=BIASED)
        assert counts == once_each(BIASED, "ABC", "PN")

    @seeded
    @given(seeds, indices)
    def test_cross_condition_and_screen_order(self, seed, index):
        counts = tally(aligned(seed, 6, index), "condition", "screen_order")
        assert counts == once_each(TWELVE, SCREENS)


class TestTwelveBalancedSlots:
    @pytest.mark.parametrize("field", ["position", "triple"])
    @seeded
    @given(seeds, indices)
    def test_cross_condition_and(self, field, seed, index):
        assert tally(aligned(seed, 12, index), "condition", field) == once_each(TWELVE, TWELVE)

    @seeded
    @given(seeds, indices)
    def test_have_each_condition_follow_each_other_once(self, seed, index):
        neighbours = Counter(
            (first.condition, second.condition)
            for plan in aligned(seed, 12, index)
            for first, second in pairwise(plan)
        )
        assert neighbours == Counter(permutations(TWELVE, 2))


@seeded
@given(seeds, indices)
def test_36_balanced_slots_cross_condition_bucket_aspect_order_and_screen_order(seed, index):
    fields = ("condition", "biased_bucket", "aspect_order", "screen_order")
    counts = tally(aligned(seed, 36, index), *fields, conditions=BIASED)
    assert counts == once_each(BIASED, "ABC", "PN", SCREENS)


@pytest.mark.parametrize("assignment", ["balanced", "independent"])
def test_no_plan_repeats_across_slots_or_seeds(assignment):
    plans = [plan_for(assignment, seed, slot) for seed in range(3) for slot in range(180)]
    assert len(set(plans)) == len(plans)


@pytest.mark.parametrize(
    "make_plan",
    [
        pytest.param(lambda n: independent_plan(7, n), id="independent slots"),
        pytest.param(lambda n: overflow_plan(7, f"person {n}"), id="overflow"),
        pytest.param(lambda n: balanced_plan(n, 0), id="a balanced slot over seeds"),
    ],
)
def test_what_is_left_to_chance_is_uniform(make_plan):
    plans = [make_plan(n) for n in range(240)]
    for counts, cells in (
        (tally(plans, "condition", "position"), 144),
        (tally(plans, "condition", "triple"), 144),
        (tally(plans, "position", "triple"), 144),
        (tally(plans, "condition", "biased_bucket", "screen_order", conditions=BIASED), 144),
        (tally(plans, "position", "screen_order"), 72),
    ):
        assert len(counts) == cells
        assert chisquare(list(counts.values())).pvalue > 0.001


def test_independent_plans_draw_each_trial_afresh():
    plans = [independent_plan(7, slot) for slot in range(600)]
    missing_a_bucket = sum(len({t.biased_bucket for t in plan} - {""}) < 3 for plan in plans)
    chance = 3 * (2 / 3) ** 8 - 3 * (1 / 3) ** 8
    assert missing_a_bucket / len(plans) == pytest.approx(chance, abs=0.04)
    assert any(len({trial.screen_order for trial in plan}) < 6 for plan in plans)


def test_overflow_plans_use_both_rows_of_aspect_orders():
    rows = Counter(
        ASPECT_ORDERS.index(aspect_orders(overflow_plan(7, f"person {n}"))) for n in range(200)
    )
    assert min(rows[0], rows[1]) > 75


def test_an_overflow_key_that_looks_like_a_slot_does_not_get_its_plan():
    assert all(overflow_plan(7, str(n)) != independent_plan(7, n) for n in range(12))


@pytest.mark.parametrize("assignment", ["balanced", "independent"])
def test_a_negative_slot_is_refused(assignment):
    with pytest.raises(ValueError, match="no slot -1"):
        plan_for(assignment, 7, -1)


def test_an_unknown_assignment_is_refused():
    with pytest.raises(ValueError, match="not 'random'"):
        plan_for("random", 7, 0)
