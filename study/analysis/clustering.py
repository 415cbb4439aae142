"""Errors clustered by participant, which choices and scales share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from study.design.columns import Floats

_NO_VARIANCE = 1e-16


class NotEstimable(Exception):
    """The data give no estimate. The message says why."""


class Fit(NamedTuple):
    estimates: Floats
    covariance: Floats
    clusters: int
    groups: int = 1  # of participants, which the model compares

    @property
    def degrees(self) -> int:
        """Of freedom. As in a t-test, each group's own mean uses one up."""
        return self.clusters - self.groups


def is_identified(products: Floats) -> bool:
    """Whether columns can be told apart, given the sums of their products."""
    return np.linalg.matrix_rank(products, hermitian=True) == len(products)


def check_estimable(products: Floats, cluster: NDArray[np.int64], groups: int) -> None:
    # The clustered covariance has rank G - 1 at most.
    if np.count_nonzero(np.bincount(cluster)) <= max(len(products), groups):
        raise NotEstimable(
            "Too little data: errors clustered by participant need more participants "
            "than the model has terms."
        )
    if not is_identified(products):
        raise NotEstimable(
            "These trials cannot tell the model's terms apart. "
            "It needs answers under every explainer, dose and arm that it compares."
        )


def clustered(
    estimates: Floats, scores: Floats, information: Floats, cluster: NDArray[np.int64], groups: int
) -> Fit:
    """The sandwich, with the factor G / (G - groups). `scores` is (terms, rows)."""
    clusters = int(np.count_nonzero(np.bincount(cluster)))
    totals = np.stack([np.bincount(cluster, weights=score) for score in scores])
    influence = np.linalg.solve(information, totals)
    covariance = clusters / (clusters - groups) * influence @ influence.T
    if covariance.diagonal().min() < _NO_VARIANCE:
        raise NotEstimable("All participants chose alike, so the errors cannot be estimated.")
    return Fit(estimates, covariance, clusters, groups)
