"""Ways to an answer that use definitions and brute force, and none of the course's formulas."""

import numpy as np
from scipy import optimize


def three_risks(errors, loss=np.square):
    """No TTA, the average single-view risk and uniform TTA, from errors of shape (m, n)."""
    errors = np.asarray(errors, dtype=float)
    return loss(errors[0]).mean(), loss(errors).mean(), loss(errors.mean(axis=0)).mean()


def errors_with(gamma):
    """Errors of shape (m, m) that have this error matrix. It fails if no errors have it."""
    values, vectors = np.linalg.eigh(gamma)
    assert values.min() > -1e-9, "no views can have this error matrix"
    return vectors * np.sqrt(values.clip(0) * len(gamma))


def alike(m, risk, shared):
    """The error matrix of m views with one risk, and one entry for every pair."""
    return np.where(np.eye(m, dtype=bool), float(risk), shared)


def uniform_risk(gamma):
    return three_risks(errors_with(gamma))[2]


def correlation(gamma):
    return gamma[~np.eye(len(gamma), dtype=bool)].mean() / np.diag(gamma).mean()


def best_weights(gamma, lowest=None):
    """The weights with the lowest risk, and that risk, from a numerical optimiser."""
    m = len(gamma)
    best = optimize.minimize(
        lambda w: w @ gamma @ w,
        np.full(m, 1 / m),
        jac=lambda w: 2 * gamma @ w,
        bounds=[(lowest, None)] * m,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-14,
    )
    return best.x, best.fun


def root(function, low, high):
    return optimize.brentq(function, low, high)


def brier(p, label):
    return np.sum((np.asarray(p) - np.eye(len(p))[label]) ** 2)


def simulated_fits(gamma, n, trials=20_000):
    """The weights that each of many Gaussian samples chooses, and their in-sample risks."""
    m = len(gamma)
    errors = np.linalg.cholesky(gamma) @ np.random.default_rng(0).normal(size=(trials, m, n))
    estimates = errors @ errors.transpose(0, 2, 1) / n
    weights = np.linalg.inv(estimates).sum(axis=2)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights, np.einsum("ti,tij,tj->t", weights, estimates, weights)


def risks_of(weights, gamma):
    return np.einsum("ti,ij,tj->t", weights, gamma, weights)


def confirmed(value, draws):
    """The value, once it is within four standard errors of the mean of the simulated draws."""
    assert abs(value - draws.mean()) < 4 * draws.std() / np.sqrt(len(draws))
    return value


def calibrated_logit(signals, mu, rho):
    """The true log odds of the exact model, by Bayes' rule on all the signals at once."""
    precision = np.linalg.inv(alike(len(signals), 1, rho))
    if_positive, if_negative = signals - mu, signals + mu
    return (if_negative @ precision @ if_negative - if_positive @ precision @ if_positive) / 2
