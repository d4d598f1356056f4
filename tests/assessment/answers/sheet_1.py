"""The boxed answers of sheet 1, recomputed from the data in its questions."""

from itertools import product

import numpy as np
import sympy as sp

import tta_lib as tta
from tests.assessment.answers.routes import root, three_risks


def problem_1(problem):
    y, *views = problem.table()
    errors = np.array(views) - y
    gamma = tta.gamma_matrix(views, y)
    no_tta, pair_single, pair_uniform = three_risks(errors[[0, 2]])
    _, absolute_single, absolute_uniform = three_risks(errors[[0, 2]], np.abs)
    assert tta.tta_risk(gamma) < no_tta < pair_uniform < pair_single
    return {
        "a": [*np.diag(gamma), np.diag(gamma).mean()],
        "b": [tta.tta_risk(gamma)],
        "c": [pair_uniform, pair_single],
        "d": [absolute_uniform, absolute_single],
    }


def problem_2(problem):
    x, y = problem.given("x = #, and the clean signal is y = #")

    def model(signal):
        return np.convolve(np.pad(signal, (0, 1), "edge"), [0.5, 0.5], "valid")

    original, not_turned_back = model(x), model(x[::-1])
    second = not_turned_back[::-1]
    no_tta, _, uniform = three_risks([original - y, second - y])
    _, faulty_single, faulty_uniform = three_risks([original - y, not_turned_back - y])
    np.testing.assert_allclose(model(x + 3.7) - 3.7, original)
    return {
        "a": [original, second],
        "b": [no_tta, uniform],
        "c": [faulty_uniform, np.mean((not_turned_back - y) ** 2), faulty_single],
    }


def problem_3(problem):
    pair = problem.given("errors # and #.")
    _, single, uniform = three_risks(np.c_[pair], lambda e: np.sqrt(np.abs(e)))
    triple = problem.given("the errors #. Compute the loss of the median")
    grid = np.array([errors for errors in product(range(-6, 7), repeat=3) if any(errors)])
    worst_ratio = np.max(np.median(grid, axis=1) ** 2 / np.mean(grid**2, axis=1))
    assert np.isclose(worst_ratio, problem.given("never more than # times"))
    return {
        "b": [uniform, single],
        "c": [np.median(triple) ** 2, np.mean(triple**2)],
        "d": [worst_ratio],
    }


def problem_4(problem):
    label = problem.given("the label #.")
    upstream, downstream = problem.given("predicts # for the upstream fish and # for")
    p = sp.Symbol("p")
    views = np.array([[upstream, downstream], [downstream, upstream]])
    no_tta, mirrored = (views - label) ** 2 @ [p, 1 - p]
    uniform = (views.mean(axis=0) - label) ** 2 @ [p, 1 - p]

    m = problem.given("We use # views")
    single, averaged = problem.given("#. Their average prediction has an MSE of #")
    others = problem.given("original one, have an average MSE of #")
    original = root(lambda risk: np.mean([risk] + [others] * (m - 1)) - single, 0, 1000)
    return {
        "a": [no_tta, (no_tta + mirrored) / 2, uniform],
        "b": [*sp.solve(no_tta - mirrored), *sp.solve(no_tta - uniform)],
        "d": [original, averaged / original - 1],
    }
