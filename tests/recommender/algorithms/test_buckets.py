import pytest

from recommender.algorithms.buckets import MIN_CANDIDATES, RULES, triple_ranks


def test_the_papers_triples_head_each_third():
    assert triple_ranks(302) == [(i, 100 + i, 200 + i) for i in range(1, 13)]


def test_the_widest_triples_are_the_top_the_middle_and_the_very_bottom():
    assert triple_ranks(302, "widest") == [(i, 145 + i, 290 + i) for i in range(1, 13)]


@pytest.mark.parametrize("rule", RULES)
def test_buckets_never_overlap_or_leave_the_ranking(rule):
    for n in range(MIN_CANDIDATES, 500):
        a, b, c = zip(*RULES[rule](n), strict=True)
        assert len({*a, *b, *c}) == 36
        assert min(a) == 1 and max(a) < min(b) and max(b) < min(c) and max(c) <= n


def test_35_candidates_or_an_unknown_rule_are_refused():
    with pytest.raises(ValueError, match="36 candidates, not 35"):
        triple_ranks(35)
    with pytest.raises(ValueError, match="'wide'"):
        triple_ranks(36, "wide")
