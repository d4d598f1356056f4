"""The course's identities, on generated errors. Hypothesis is seeded, so a run repeats."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import tta_lib as tta

seeded = settings(derandomize=True, deadline=None, database=None)


@st.composite
def samples(draw):
    """Small integers make duplicates, zero errors and singular matrices common."""
    m, n = draw(st.integers(2, 6)), draw(st.integers(1, 8))
    predictions = draw(arrays(np.int64, (m, n), elements=st.integers(-6, 6), fill=st.nothing()))
    y = draw(arrays(np.int64, n, elements=st.integers(-3, 3)))
    free = draw(arrays(np.float64, m - 1, elements=st.floats(-2, 2)))
    return predictions, y, np.append(free, 1 - free.sum())


def direct_risk(predictions, y):
    return np.mean((predictions.mean(axis=0) - y) ** 2)


@seeded
@given(samples())
def test_the_quadratic_form_is_the_risk_of_the_average(sample):
    predictions, y, w = sample
    direct = np.mean((w @ predictions - y) ** 2)
    assert tta.tta_risk(tta.gamma_matrix(predictions, y), w) == pytest.approx(direct, abs=1e-9)


@seeded
@given(samples())
def test_risk_is_error_minus_an_ambiguity_that_ignores_the_labels(sample):
    predictions, y, w = sample
    error, ambiguity, risk = tta.ambiguity_decomposition(predictions, y, w)
    assert risk == pytest.approx(np.mean((w @ predictions - y) ** 2), abs=1e-9)
    assert risk == pytest.approx(error - ambiguity, abs=1e-9)
    other = tta.ambiguity_decomposition(predictions, 5 - y, w)
    assert other.ambiguity == pytest.approx(ambiguity, abs=1e-9)


@seeded
@given(samples())
def test_tta_is_no_worse_than_the_mean_view(sample):
    predictions, y, _ = sample
    assert tta.tta_risk(tta.gamma_matrix(predictions, y)) <= np.mean((predictions - y) ** 2) + 1e-9


@seeded
@given(samples())
def test_eq_29_measures_what_a_removal_saves(sample):
    predictions, y, _ = sample
    m = len(predictions)
    lhs, rhs = tta.redundancy_sides(tta.gamma_matrix(predictions, y))
    without = np.array([direct_risk(np.delete(predictions, k, axis=0), y) for k in range(m)])
    saved = direct_risk(predictions, y) - without
    np.testing.assert_allclose(rhs - lhs, m**2 * (m - 1) ** 2 * saved, atol=1e-7)


@seeded
@given(samples(), st.sampled_from([1e-12, 1, 1e12]))
def test_optimal_weights_meet_the_optimality_conditions(sample, unit):
    """No view overlaps less with the average's error than the average does: a certificate."""
    gamma = tta.gamma_matrix(*sample[:2])
    w = tta.optimal_weights(unit * gamma)
    assert w.min() >= 0 and w.sum() == pytest.approx(1)
    assert (gamma @ w).min() >= w @ gamma @ w - 1e-9


@seeded
@given(samples())
def test_each_greedy_step_is_the_best_single_removal(sample):
    predictions, y, _ = sample
    order, risks = tta.greedy_pruning(tta.gamma_matrix(predictions, y))
    assert sorted(order) == list(range(len(predictions)))
    for step in range(1, len(order)):
        options = combinations(order[step - 1 :], len(order) - step)
        best = min(direct_risk(predictions[list(views)], y) for views in options)
        assert direct_risk(predictions[order[step:]], y) == pytest.approx(best, abs=1e-9)
        assert risks[step] == pytest.approx(best, abs=1e-9)
