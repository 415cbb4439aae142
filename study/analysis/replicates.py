"""Many simulated runs of one design at once, for power: their choices, and the model's tests.

The choices follow `chooser.Chooser`, and the tests `model.fit_model` without the screen terms,
which simulated people ignore. That leaves 25 kinds of trial, so a fit needs only their counts.
"""

from collections.abc import Collection, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from study.analysis.choices import FORMAT_CONTRAST, ChoiceArrays
from study.analysis.chooser import Effects
from study.analysis.model import TERMS, design_of
from study.design.columns import Floats
from study.design.conditions import BUCKETS, CONDITIONS
from study.design.plans import Plan

Integers = NDArray[np.integer[Any]]

TESTED = ("dose", "dose_x_format")
# A kind of trial is a dose, a format's contrast and a biased bucket.
_KINDS = [(0, 0.0, -1), *product((-2, -1, 1, 2), (0.5, -0.5), range(3))]
_DOSE, _CONTRAST, _BIASED = map(np.array, zip(*_KINDS, strict=True))
_DESIGN = design_of(
    ChoiceArrays(_BIASED, _DOSE, _CONTRAST, _BIASED, _BIASED, np.full((len(_KINDS), 3), -1))
)[:, :, : len(TERMS)]
_CARDS = _DESIGN.reshape(-1, len(TERMS))
_CACHED_PEOPLE = 48  # so few that their arrays stay in the processor's cache
_MAX_STEPS = 12
_TOLERANCE = 1e-3


def kinds_of(plans: Sequence[Plan], left_out: Collection[int] = ()) -> Integers:
    """(people, trials): each trial's kind, without the conditions that are `left_out`."""

    def kind(number: int, bucket: str) -> int:
        condition = CONDITIONS[number]
        if not condition.biased:
            return 0
        contrast = FORMAT_CONTRAST[condition.format]
        return _KINDS.index((condition.dose, contrast, BUCKETS.index(bucket)))

    known = {(n, bucket): kind(n, bucket) for n in CONDITIONS for bucket in BUCKETS}
    return np.array(
        [
            [known.get((t.condition, t.biased_bucket), 0) for t in p if t.condition not in left_out]
            for p in plans
        ]
    )


def simulate_choices(kinds: Integers, effects: Effects, runs: int, *seed: int) -> Integers:
    """(people, trials, runs): the bucket chosen. More people change no earlier one's choices."""
    traits, luck = np.random.default_rng(seed).spawn(2)
    groups = np.split(kinds, range(_CACHED_PEOPLE, len(kinds), _CACHED_PEOPLE))
    return np.concatenate([_choose(group, effects, runs, traits, luck) for group in groups])


def _choose(
    kinds: Integers, effects: Effects, runs: int, traits: Generator, luck: Generator
) -> Integers:
    single = np.float32  # half the memory, and most of the time goes on moving memory
    a, b, c, response = traits.standard_normal((len(kinds), 4, 1, runs), single).swapaxes(0, 1)
    dose, contrast = (each[kinds, None].astype(single) for each in (_DOSE, _CONTRAST))
    response = effects.dose + effects.dose_sd * response
    boost = np.exp(dose * response + effects.dose_x_format * dose * contrast) - 1
    tastes = (effects.bucket_a, a), (effects.bucket_b, b), (0.0, c)
    first, second, third = (
        np.exp(mean + effects.taste_sd * own) * (1 + boost * (_BIASED[kinds, None] == bucket))
        for bucket, (mean, own) in enumerate(tastes)
    )
    second += first
    drawn = luck.random(boost.shape, single) * (second + third)
    return (drawn >= first).astype(np.int8) + (drawn >= second)


def t_statistics(kinds: Integers, chosen: Integers, sizes: Sequence[int]) -> Floats:
    """(sizes, runs, TESTED): t among the first so many people, or NaN where there is no fit."""
    runs = chosen.shape[2]
    # Each choice's row in a table of (run, kind, bucket chosen).
    rows = chosen + (3 * kinds[:, :, None] + len(_CARDS) * np.arange(runs))
    added = [
        np.bincount(rows[start:end].ravel(), minlength=runs * len(_CARDS))
        for start, end in zip([0, *sizes], sizes, strict=False)
    ]
    estimates, influence = _fit(np.cumsum(added, axis=0).reshape(-1, len(_KINDS), 3))
    tables = influence.reshape(len(sizes), -1, len(TESTED)).astype(np.float32)
    variances = []
    for size, table in zip(sizes, tables, strict=True):
        by_person = table.take(rows[:size], axis=0).sum(axis=1)
        variances.append(np.square(by_person).sum(axis=0) * size / (size - 1))
    with np.errstate(divide="ignore", invalid="ignore"):
        return estimates.reshape(len(sizes), runs, -1) / np.sqrt(variances)


def _fit(counts: Integers) -> tuple[Floats, Floats]:
    """Each run's tested estimates, and how far one choice of each card moves them."""
    trials = counts.sum(axis=2, keepdims=True)
    observed = counts.reshape(len(counts), -1) @ _CARDS
    squares = np.einsum("ci,cj->cij", _CARDS, _CARDS).reshape(len(_CARDS), -1)
    ridge = 1e-9 * np.eye(len(TERMS))  # one run's singular matrix must not stop the others
    estimates = np.zeros_like(observed)
    for _ in range(_MAX_STEPS):
        odds = np.exp(estimates @ _CARDS.T).reshape(counts.shape)
        chances = odds / (odds @ np.ones((3, 1)))
        means = (chances.swapaxes(0, 1) @ _DESIGN).swapaxes(0, 1)
        expected = (trials * chances).reshape(len(counts), -1)
        information = (expected @ squares).reshape(-1, *ridge.shape) + ridge
        information -= (trials * means).swapaxes(1, 2) @ means
        inverse = np.linalg.inv(information)
        step = (inverse @ (observed - expected @ _CARDS)[:, :, None])[:, :, 0]
        settled = np.abs(step).max(axis=1) < _TOLERANCE
        estimates += np.clip(step, -2, 2)
        if settled.all():
            break
    tested = [TERMS.index(name) for name in TESTED]
    scores = (_DESIGN - means[:, :, None]).reshape(len(counts), len(_CARDS), -1)
    return np.where(settled[:, None], estimates[:, tested], np.nan), scores @ inverse[:, :, tested]
