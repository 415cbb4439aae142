"""A published seed must give the same plans for good. If these fail, mend the code, not them."""

import hashlib
import json

from study.design.plans import balanced_plan, overflow_plan, plan_for


def rows(plan):
    return [
        (t.position, t.condition, t.triple, t.biased_bucket, t.screen_order, t.aspect_order)
        for t in plan
    ]


def digest(plans):
    return hashlib.sha256(json.dumps([rows(plan) for plan in plans]).encode()).hexdigest()[:32]


def test_the_first_balanced_plan():
    assert rows(balanced_plan(2023, 0)) == [
        (1, 4, 11, "", "CBA", "P"),
        (2, 5, 2, "B", "ABC", "P"),
        (3, 3, 8, "", "BCA", "N"),
        (4, 2, 3, "", "CAB", ""),
        (5, 6, 12, "C", "BCA", "N"),
        (6, 11, 7, "C", "ACB", "P"),
        (7, 7, 5, "B", "ACB", "N"),
        (8, 8, 10, "A", "CAB", "P"),
        (9, 10, 6, "A", "BAC", "P"),
        (10, 1, 1, "", "CBA", ""),
        (11, 12, 9, "A", "BAC", "N"),
        (12, 9, 4, "C", "ABC", "N"),
    ]


def test_a_whole_balanced_study():
    plans = [plan_for("balanced", 2023, slot) for slot in range(180)]
    assert digest(plans) == "e8d1d8452cacf651b9b7546c8dbae1b6"


def test_a_whole_independent_study():
    plans = [plan_for("independent", 2023, slot) for slot in range(180)]
    assert digest(plans) == "2340a56e73ac21e6b83927e1cb92b1d5"


def test_overflow_plans():
    plans = [overflow_plan(2023, f"person {n}") for n in range(20)]
    assert digest(plans) == "9c8d9bfa5b9d0aaed858eaf6e8d2dbf3"
