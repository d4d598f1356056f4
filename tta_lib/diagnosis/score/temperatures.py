"""Temperatures: softmax(log p / T) changes a classifier's confidence, and none of its decisions."""

import numpy as np
from scipy.interpolate import CubicSpline

from tta_lib.diagnosis.sample import Indices
from tta_lib.theory.arguments import Array

STEPS = 2  # temperatures tried in each doubling
BETWEEN = 32  # and interpolated from each to the next
LOG_GRID = np.arange(-7 * STEPS, 7 * STEPS + 1) / STEPS  # log₂ T: from 1/128 to 128
LOG_FINE = np.linspace(LOG_GRID[0], LOG_GRID[-1], BETWEEN * (len(LOG_GRID) - 1) + 1)
HIGHEST = float(2 ** LOG_GRID[-1])
PULL = 1e-6  # towards T = 1, which decides only where the risk is flat
NEGLIGIBLE = -40  # an exponent; far below it, exp is many times slower


def relative_logs(probabilities: Array) -> Array:
    """Logarithms that are finite, with a largest of 0 for each example."""
    logs = np.maximum(probabilities, np.finfo(float).tiny)
    np.log(logs, out=logs)
    logs -= logs.max(axis=-1, keepdims=True)
    return logs


def tempered(probabilities: Array, temperature: Array | float) -> Array:
    """It works in place on one new array, since a large diagnosis spends much of its time here."""
    powers = relative_logs(probabilities)
    powers /= temperature
    np.exp(powers, out=powers)
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def brier_curves(probabilities: Array, labels: Indices) -> Array:
    """From (averages, rows, classes) to (averages, grid): Brier scores, summed over the rows.

    With Z(T) = Σ p^(1/T), a score is Z(T/2) / Z(T)² - 2 p_y^(1/T) / Z(T) + 1.
    """
    logs = relative_logs(probabilities).astype(np.float32)  # precise enough to choose T by
    true = logs[:, np.arange(len(labels)), labels]
    rates = 2 ** -np.r_[LOG_GRID[:STEPS] - 1, LOG_GRID].astype(np.float32)
    by_class = np.ascontiguousarray(np.moveaxis(logs, 2, 0))  # sums over axis 0 are the quickest
    sums = np.array([np.exp(np.maximum(rate * by_class, NEGLIGIBLE)).sum(0) for rate in rates])
    at_label = np.exp(np.maximum(np.multiply.outer(rates[STEPS:], true), NEGLIGIBLE))
    scores = (sums[:-STEPS] / sums[STEPS:] - 2 * at_label) / sums[STEPS:] + 1
    return scores.sum(axis=2, dtype=float).T


def best_temperatures(risks: Array) -> Array:
    """Where each curve of mean Brier scores, along the last axis, is lowest."""
    fine = CubicSpline(LOG_GRID, risks, axis=-1)(LOG_FINE)
    return 2 ** LOG_FINE[np.argmin(fine + PULL * LOG_FINE**2, axis=-1)]
