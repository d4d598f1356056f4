"""The explorers' shortcuts, against the long way round."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose
from scipy.integrate import quad

import tta_lib as tta
from tta_lib.explorers import lesson01, lesson02, lesson03, lesson04, lesson06


def numbers(explorer, **changes):
    return explorer.compute(**explorer.position(**changes))


def assert_simulated(simulation, expected):
    mean, margin = simulation
    assert np.all(np.abs(mean - expected) < 4 * margin / 1.96)


def test_polynomial_risks_and_folds():
    v = numbers(lesson01.folds, folds=3)
    for degree in (0, 4):
        fit = Polynomial.fit(v.x, v.y, degree)
        estimation = quad(lambda t, fit=fit: (fit(t) - np.sin(np.pi * t)) ** 2 / 2, -1, 1)[0]
        assert v.risks[degree] == pytest.approx(estimation + 0.3**2)
        losses = [
            (Polynomial.fit(np.delete(v.x, k), np.delete(v.y, k), degree)(v.x[k]) - v.y[k]) ** 2
            for k in np.split(np.arange(30), 3)
        ]
        assert v.scores[degree] == pytest.approx(np.mean(losses))


def test_the_best_of_ten_coin_flippers():
    v = numbers(lesson01.selection)
    assert v.expected[lesson01.CANDIDATES.index(10)] == pytest.approx(0.423, abs=5e-4)
    assert_simulated(v.simulation, v.expected)


def test_biased_views():
    v = numbers(lesson02.bound, m=5, bias=0.7, spread=0.4)
    means = np.r_[0, [0.7] * 4]
    gamma = np.diag(np.r_[1, [0.4**2] * 4]) + np.outer(means, means)
    assert_allclose([v.tta[4], v.mean_view[4]], [tta.tta_risk(gamma), np.diag(gamma).mean()])


@pytest.mark.parametrize("rho", [-0.1, 0, 0.75])
def test_the_floor(rho):
    v = numbers(lesson03.floor, rho=rho)
    counts, *simulation = v.simulation
    assert_simulated(simulation, v.risks[counts - 1])


def test_the_pink_contour_has_the_constrained_risk():
    v = numbers(lesson04.triangle, rho=0.75, ratio=2)
    gamma = np.outer([1, 1.2, 2], [1, 1.2, 2]) * tta.equicorrelated_gamma(3, 0.75)
    for point in v.contours[-1][:-1:9]:
        w = np.linalg.solve(np.vstack([lesson04.CORNERS.T, np.ones(3)]), np.r_[point, 1])
        assert w @ gamma @ w == pytest.approx(v.risks[1])


def test_the_price_of_fitting():
    v, n = numbers(lesson04.price, m=4, ratio=2, rho=0.5), np.array(lesson04.SIMULATED)
    assert_simulated(v.simulation, v.least * (n - 1) / (n - 4))


def test_the_balance_of_error_and_ambiguity():
    v, sizes = numbers(lesson06.balance, m=3, rho=0.4, ratio=1.5), np.array([1, 1.5, 1.5])
    gamma = np.outer(sizes, sizes) * tta.equicorrelated_gamma(3, 0.4)
    w = np.array([0.2, 0.4, 0.4])
    at = np.flatnonzero(lesson06.GRID == 0.2)[0]
    assert_allclose([v.error[at], v.risk[at]], [w @ np.diag(gamma), tta.tta_risk(gamma, w)])
