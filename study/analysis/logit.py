"""A conditional logit by Newton's method, with errors clustered by participant.

statsmodels' ConditionalLogit ignores a request for clustered errors, and is too slow to simulate.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from study.analysis.clustering import Fit, NotEstimable, check_estimable, clustered
from study.design.columns import Floats

# Newton's steps shrink quadratically towards a maximum. Under separation there is none, and they
# keep their length until rounding hides them, which takes more steps than are allowed here.
_MAX_STEPS = 25
_TOLERANCE = 1e-8


def rivals_of(columns: Iterable[Floats], chosen: NDArray[np.int64]) -> Floats:
    """Each card that was passed over, less the chosen one, as (terms, cards - 1, trials).

    A choice can turn on nothing else.
    """
    stacked = np.array(list(columns))
    terms, trials, cards = stacked.shape
    order = (chosen + np.arange(cards)[:, None]) % cards + cards * np.arange(trials)
    turned = stacked.reshape(terms, -1).take(order, axis=1)
    return turned[:, 1:] - turned[:, :1]


def products_of(terms: Floats) -> Floats:
    """The sums of products of any array's terms, which are its first axis."""
    flat = terms.reshape(len(terms), -1)
    return flat @ flat.T


def fit_logit(rivals: Floats, cluster: NDArray[np.int64], groups: int = 1) -> Fit:
    """`cluster` holds an index for each trial."""
    check_estimable(products_of(rivals), cluster, groups)
    return clustered(*_maximise(rivals), cluster, groups)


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
