"""A conditional logit by Newton's method, with errors clustered by participant.

statsmodels' ConditionalLogit ignores a request for clustered errors, and is too slow to simulate.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Newton's steps shrink quadratically towards a maximum. Under separation there is none, and they
# keep their length until rounding hides them, which takes more steps than are allowed here.
_MAX_STEPS = 25
_TOLERANCE = 1e-8


class NotEstimable(Exception):
    """The data give no estimate. The message says why."""


class Fit(NamedTuple):
    estimates: Floats
    covariance: Floats
    clusters: int


def is_identified(design: Floats) -> bool:
    """Whether the differences between a trial's cards tell all the terms apart."""
    differences = (design[:, 1:] - design[:, :1]).reshape(-1, design.shape[2])
    return np.linalg.matrix_rank(differences.T @ differences, hermitian=True) == design.shape[2]


def fit_logit(design: Floats, chosen: NDArray[np.int64], cluster: NDArray[np.int64]) -> Fit:
    """`design` is (trials, cards, terms); `chosen` and `cluster` hold an index per trial."""
    trials, cards, terms = design.shape
    clusters = int(np.count_nonzero(np.bincount(cluster)))
    if clusters <= terms:  # the clustered covariance has rank G - 1 at most
        raise NotEstimable(
            "Too little data: errors clustered by participant need more participants "
            "than the model has terms."
        )
    if not is_identified(design):
        raise NotEstimable(
            "These trials cannot tell the model's terms apart. "
            "It needs biased explanations in both formats, and variety in which card is biased."
        )
    # Each card that was passed over, less the chosen one, as (terms, cards - 1, trials).
    rows = np.arange(trials)
    others = (chosen + np.arange(1, cards)[:, None]) % cards
    rivals = np.ascontiguousarray((design[rows, others] - design[rows, chosen]).transpose(2, 0, 1))

    estimates, scores, information = _maximise(rivals)
    totals = np.stack([np.bincount(cluster, weights=score) for score in scores])
    influence = np.linalg.solve(information, totals)
    covariance = clusters / (clusters - 1) * influence @ influence.T
    if covariance.diagonal().min() < _TOLERANCE**2:
        raise NotEstimable("All participants chose alike, so the errors cannot be estimated.")
    return Fit(estimates, covariance, clusters)


def _maximise(rivals: Floats) -> tuple[Floats, Floats, Floats]:
    """The estimates, with each trial's score and the information matrix there."""
    flat = rivals.reshape(len(rivals), -1)
    estimates = np.zeros(len(rivals))
    # A diverging fit may overflow. Its steps are then not finite, so it never converges.
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(_MAX_STEPS):
            odds = np.exp(estimates @ flat).reshape(rivals.shape[1:])
            weighted = rivals * (odds / (1 + odds.sum(axis=0)))
            scores = -weighted.sum(axis=1)
            information = weighted.reshape(flat.shape) @ flat.T - scores @ scores.T
            try:
                step = np.linalg.solve(information, scores.sum(axis=1))
            except np.linalg.LinAlgError:
                break
            if np.abs(step).max() < _TOLERANCE:
                return estimates, scores, information
            estimates = estimates + step
    raise NotEstimable(
        "Separation: some kind of card was always or never chosen, "
        "so its effect has no finite estimate. More choices usually cure this."
    )
