import numpy as np
import pytest
from scipy.special import softmax

from recommend.feed.softmax import Choices, fit_softmax

TRUE = np.array([1.5, -1.0, 0.0])


def choices(count, columns=slice(None)):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(count, 6, 3)).astype(np.float32)
    starts = np.arange(count) * 6
    taken = starts + (features @ TRUE + rng.gumbel(size=(count, 6))).argmax(axis=1)
    return Choices(features.reshape(-1, 3)[:, columns], starts, taken)


def test_planted_weights_are_found_and_a_useless_feature_is_worth_nothing():
    posterior = fit_softmax(choices(4_000), np.zeros(3), 1.0)
    assert posterior.weights == pytest.approx(TRUE, abs=0.08)
    assert posterior.worth(np.array([2])) < 3 < 100 < posterior.worth(np.array([1]))


def test_dropping_a_useless_feature_equals_fitting_without_it():
    dropped = fit_softmax(choices(500), np.zeros(3), 1.0).without(np.array([2]))
    refitted = fit_softmax(choices(500, slice(2)), np.zeros(2), 1.0)
    assert dropped.weights == pytest.approx([*refitted.weights, 0], abs=0.03)


def test_a_few_choices_leave_the_weights_near_the_prior():
    assert fit_softmax(choices(2), np.ones(3), 100.0).weights == pytest.approx(np.ones(3), abs=0.06)


def test_the_covariance_inverts_the_features_variance_within_each_choice():
    some = choices(600)
    posterior = fit_softmax(some, np.zeros(3), 2.0)
    features = some.features.reshape(-1, 6, 3)
    chances = softmax(features @ posterior.weights, axis=1)
    curvature = sum(np.cov(rows.T, aweights=weights, ddof=0) for rows, weights in zip(features, chances, strict=True))
    assert np.linalg.inv(posterior.covariance) == pytest.approx(curvature + 2 * np.eye(3), abs=0.01)
