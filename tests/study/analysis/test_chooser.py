import numpy as np
import pytest

from study.analysis.chooser import Chooser, Effects
from study.analysis.results import analyze
from tests.study.analysis.samples import simulated_choices


def test_people_who_are_alike_give_back_the_planted_effects():
    effects = Effects(
        bucket_a=0.8, bucket_b=-0.3, dose=0.5, dose_x_format=-0.4, taste_sd=0, dose_sd=0
    )
    terms = analyze(simulated_choices(2000, effects=effects)).model.terms
    assert [term.estimate for term in terms.values()] == pytest.approx(
        [0.8, -0.3, 0.5, -0.4, 0, 0], abs=0.06
    )


def test_differences_between_people_shrink_the_average_effect():
    dose = analyze(simulated_choices(8000)).model.terms["dose"]
    assert dose.lower < 0.209 < dose.upper < Effects().dose


def test_a_person_keeps_their_taste():
    rng = np.random.default_rng(0)
    people = [Chooser(Effects(taste_sd=1000), rng) for _ in range(20)]
    habits = {frozenset(person.choose(1, "") for _ in range(10)) for person in people}
    assert habits == {frozenset(bucket) for bucket in "ABC"}


def test_a_seed_repeats_the_choices():
    assert simulated_choices(5, seed=1) == simulated_choices(5, seed=1) != simulated_choices(5, 2)
