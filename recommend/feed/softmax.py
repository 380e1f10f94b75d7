"""Fitting a conditional logit: each reader chose one of some candidates, by a softmax over weighted features."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recommend.feed.tally import Values
from textproc.compiling import compiled

Table = NDArray[np.float32]

MOST_STEPS = 30
SETTLED = 0.05  # a step that promises less log-likelihood than this ends the fit


@dataclass(frozen=True)
class Choices:
    """The candidates of all choices, a row each. Choice i starts at row `starts[i]`, and took row `taken[i]`."""

    features: Table
    starts: NDArray[np.intp]
    taken: NDArray[np.intp]


@dataclass(frozen=True)
class Posterior:
    """The most probable weights and their covariance."""

    weights: Values
    covariance: Values

    def worth(self, columns: NDArray[np.intp]) -> float:
        """About how much log-likelihood would be lost without these features, once the others made up for them."""
        weights = self.weights[columns]
        return float(weights @ np.linalg.solve(self.covariance[np.ix_(columns, columns)], weights) / 2)

    def without(self, columns: NDArray[np.intp]) -> "Posterior":
        """The posterior given that these weights are zero."""
        gain = np.linalg.solve(self.covariance[np.ix_(columns, columns)], self.covariance[columns]).T
        return Posterior(self.weights - gain @ self.weights[columns], self.covariance - gain @ self.covariance[columns])


def fit_softmax(choices: Choices, prior: Values, precision: float) -> Posterior:
    """Newton's method, under a Gaussian prior around `prior`. With few choices the weights stay near it."""

    def loss_at(weights: Values) -> tuple[float, Values]:
        log_chances = _log_chances(choices, weights)
        return precision * np.sum((weights - prior) ** 2) / 2 - log_chances[choices.taken].sum(), np.exp(log_chances)

    weights = prior
    loss, chances = loss_at(weights)
    for _ in range(MOST_STEPS):
        gradient, curvature = _derivatives(choices, chances)
        gradient += precision * (weights - prior)
        covariance = np.linalg.inv(curvature + precision * np.eye(len(prior))).astype(np.float64)
        step = covariance @ gradient
        while (promise := step @ gradient) > SETTLED and (tried := loss_at(weights - step))[0] > loss:
            step /= 2
        if promise <= SETTLED:
            break
        weights, (loss, chances) = weights - step, tried
    return Posterior(weights, covariance)


def _log_chances(choices: Choices, weights: Values) -> Values:
    scores = (choices.features @ weights.astype(np.float32)).astype(np.float64)
    sizes = np.diff(choices.starts, append=len(scores))
    scores -= np.maximum.reduceat(scores, choices.starts).repeat(sizes)
    log_chances: Values = scores - np.log(np.add.reduceat(np.exp(scores), choices.starts)).repeat(sizes)
    return log_chances


def _derivatives(choices: Choices, chances: Values) -> tuple[Values, Values]:
    """The loss's gradient and Hessian, summed over a few hundred choices at a time to keep the copies small."""
    width = choices.features.shape[1]
    gradient, curvature = -choices.features[choices.taken].sum(axis=0, dtype=np.float64), np.zeros((width, width))
    bounds = np.append(choices.starts, len(chances))
    for first in range(0, len(choices.starts), 256):
        block = bounds[first : first + 257]
        rows = slice(block[0], block[-1])
        expected, deviations = _spread(choices.features[rows], chances[rows].astype(np.float32), block - block[0])
        gradient += expected
        curvature += deviations.T @ deviations
    return gradient, curvature


@compiled
def _spread(features: Table, chances: Table, bounds: NDArray[np.intp]) -> tuple[Values, Table]:
    """The sum of each choice's expected features, and each row's deviation from them times the root of its chance."""
    width = features.shape[1]
    total, deviations = np.zeros(width), np.empty_like(features)
    for choice in range(len(bounds) - 1):
        expected = np.zeros(width, np.float32)
        for row in range(bounds[choice], bounds[choice + 1]):
            for column in range(width):
                expected[column] += chances[row] * features[row, column]
        for row in range(bounds[choice], bounds[choice + 1]):
            root = np.sqrt(chances[row])
            for column in range(width):
                deviations[row, column] = root * (features[row, column] - expected[column])
        total += expected
    return total, deviations
