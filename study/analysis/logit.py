"""A conditional logit by Newton's method, with errors clustered by participant.

statsmodels' ConditionalLogit ignores a request for clustered errors, and is too slow to simulate.
"""

import numpy as np
from numpy.typing import NDArray

from study.analysis.clustering import Fit, NotEstimable, check_estimable, clustered
from study.design.columns import Floats

# Newton's steps shrink quadratically towards a maximum. Under separation there is none, and they
# keep their length until rounding hides them, which takes more steps than are allowed here.
_MAX_STEPS = 25
_TOLERANCE = 1e-8


def differences(design: Floats) -> Floats:
    """Between a trial's cards, which is all that a choice can turn on."""
    return (design[:, 1:] - design[:, :1]).reshape(-1, design.shape[2])


def fit_logit(
    design: Floats, chosen: NDArray[np.int64], cluster: NDArray[np.int64], groups: int = 1
) -> Fit:
    """`design` is (trials, cards, terms); `chosen` and `cluster` hold an index per trial."""
    check_estimable(differences(design), cluster, groups)
    trials, cards, _ = design.shape
    # Each card that was passed over, less the chosen one, as (terms, cards - 1, trials).
    rows = np.arange(trials)
    others = (chosen + np.arange(1, cards)[:, None]) % cards
    rivals = np.ascontiguousarray((design[rows, others] - design[rows, chosen]).transpose(2, 0, 1))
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
