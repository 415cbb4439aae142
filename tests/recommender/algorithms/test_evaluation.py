import json
from dataclasses import replace

import numpy as np
import pytest

from recommender.algorithms.evaluation import evaluate
from recommender.algorithms.ratings import Ratings

RANKERS = ["popularity", "itemknn", "wrmf", "slim", "borda"]


@pytest.fixture(scope="module")
def evaluation(starter):
    return evaluate(starter)


def test_on_the_starter_borda_is_nearly_twice_as_good_as_popularity(evaluation):
    assert evaluation.ndcg_at_10["popularity"] == pytest.approx(0.2, abs=0.02)
    assert evaluation.ndcg_at_10["borda"] >= 1.9 * evaluation.ndcg_at_10["popularity"]
    for intervals in (evaluation.ndcg_at_10_interval, evaluation.recall_at_10_interval):
        assert all(intervals[name][0] > intervals["popularity"][1] for name in RANKERS[1:])


@pytest.mark.parametrize("rule", ["paper", "widest"])
def test_on_the_starter_bucket_a_is_what_people_prefer(evaluation, rule):
    assert evaluation.rules[rule].buckets["A"].share.low > 0.7
    assert evaluation.rules[rule].a_minus_b.low > 0.2


def test_the_result_is_plain_json_with_a_number_for_each_ranker(evaluation):
    result = json.loads(json.dumps(evaluation.to_dict(), allow_nan=False))
    assert list(result["ndcg_at_10"]) == RANKERS
    for name, (low, high) in result["ndcg_at_10_interval"].items():
        assert low < result["ndcg_at_10"][name] < high


def test_ratings_without_a_pattern_show_no_gain_so_nothing_leaks():
    random = np.random.RandomState(0)
    items = [str(n) for n in range(80)]
    triples = [(u, item, 5) for u in range(200) for item in random.choice(items, 15, False)]
    low, high = evaluate(
        Ratings.from_triples(items, triples, (1, 5))
    ).borda_over_popularity_interval
    assert low < 1 < high


def test_any_rule_can_be_scored_repeatably_and_progress_is_told(planted):
    steps, rules = [], {"upside down": lambda n: [(n - i, n // 2 + i, 1 + i) for i in range(9)]}
    found = evaluate(planted, rules=rules, max_users=48, progress=lambda *step: steps.append(step))

    buckets = found.rules["upside down"].buckets
    assert buckets["C"].share.low > buckets["A"].share.high
    assert steps == [(0, 2), (1, 2), (2, 2)]
    assert evaluate(planted, rules=rules, max_users=48) == found


def test_a_catalog_too_small_for_triples_still_gets_its_ndcg(planted):
    found = evaluate(replace(planted.select(planted.item < 30), items=planted.items[:30]))
    assert found.ndcg_at_10["borda"] > found.ndcg_at_10["popularity"]
    assert found.rules["paper"].buckets["A"].share is None
