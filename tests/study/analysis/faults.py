"""Simulated studies with a fault planted in people's answers, and the check that should find it."""

from dataclasses import replace
from functools import cache

import numpy as np

from study.analysis.checks import Checks
from study.analysis.people import Assumptions, Effects
from study.analysis.planned import fit_tests
from study.analysis.replicates import Replicates
from study.analysis.spread import spread_of
from study.design.assignment import slot_plan
from study.design.presets import load_design


@cache
def _trials(preset, people):
    design, slots = load_design(preset), np.arange(people)
    plans = [slot_plan(design, "balanced", 0, slot) for slot in range(people)]
    replicates = Replicates(Assumptions.of(design), plans)
    return replicates.observations(slots, replicates.answers(slots, 1, 0), 0)


def suspected(study):
    return {who: int(who) % 3 == 0 for who in set(study.participant)}


def faulty_study(preset, people, seed, fault=None, slope_sd=Effects.dose_sd):
    """`fault` gives what it adds to each card's appeal."""
    rng, study = np.random.default_rng(seed), _trials(preset, people)
    dose, cards = study.layout.dose, np.arange(study.design.cards)
    ratings = np.rint(rng.lognormal(5 - cards, 0.8, dose.shape))
    traits = {
        "characters": (rng.normal(100, 20, dose.shape) + 10 * dose)
        * (study.layout.explainer != "none"),
        "training_ratings": ratings,
        "item": ratings.astype(str),
        "seen": 1.0 * (rng.random(dose.shape) < 0.1),
    }
    study = replace(study, traits=traits)
    tastes = rng.normal(0.3 * cards[::-1], Effects.taste_sd, (people, len(cards)))[study.person]
    slopes = rng.normal(Effects.dose, slope_sd, people)[study.person, None]
    appeal = tastes + slopes * dose + (fault(study, rng) if fault else 0)
    if study.design.has_choice:
        study = replace(study, chosen=(appeal + rng.gumbel(size=dose.shape)).argmax(axis=1))
    answers = {key: np.rint(4 + rng.normal(size=dose.shape)) for key in study.answers}
    for key in list(answers)[:1] if not study.design.has_choice else ():
        answers[key] = np.rint(4 + appeal + rng.normal(size=dose.shape))
    return replace(study, answers=answers)


def _bucket(study, at):
    return np.arange(study.design.cards) == at


def _of_suspicious(study, rng):
    return -0.4 * study.layout.dose * (study.participant.astype(int) % 3 == 0)[:, None]


# By the check's name. The first two faults replace the effect that they pass for.
FAULTS = {
    "length": lambda s, rng: Effects.dose * (s.traits["characters"] / 10 - s.layout.dose),
    "popularity": lambda s, rng: (
        0.2 * np.log2(1 + s.traits["training_ratings"]) - 0.3 * np.arange(s.design.cards)[::-1]
    ),
    "asymmetry": lambda s, rng: 0.5 * np.minimum(s.layout.dose, 0),
    "lack_of_fit": lambda s, rng: np.choose(s.layout.dose + 2, [0, -0.6, 0.4, 0.6, 0]),
    "dose_by_bucket": lambda s, rng: 0.4 * s.layout.dose * _bucket(s, 0),
    "dose_by_trial": lambda s, rng: (
        -0.8 * s.layout.dose * (s.layout.position[:, None] / s.design.trials - 0.5)
    ),
    "suspicion": _of_suspicious,
    "bucket_by_explained": lambda s, rng: 0.9 * _bucket(s, 2) * (s.layout.explainer != "none"),
    "spread": lambda s, rng: s.layout.dose * rng.normal(0, 0.7, s.people)[s.person, None],
}


def check_p(name, preset, people, seed, planted):
    """None if the check does not apply."""
    slope_sd = 0 if name == "spread" else Effects.dose_sd
    study = faulty_study(preset, people, seed, FAULTS[name] if planted else None, slope_sd)
    tests = fit_tests(study)
    if name == "spread":
        spread = spread_of(study, tests[0])
        return spread and spread.p
    check = getattr(Checks(study, tests), name)(*[suspected(study)] * (name == "suspicion"))
    return check and check.p
