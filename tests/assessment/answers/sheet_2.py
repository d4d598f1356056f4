"""The boxed answers of sheet 2, recomputed from the data in its questions."""

from itertools import combinations

import numpy as np
import sympy as sp
from scipy import optimize

import tta_lib as tta
from tests.assessment.answers.routes import (
    alike,
    correlation,
    errors_with,
    root,
    three_risks,
    uniform_risk,
)


def problem_1(problem):
    errors = problem.table()
    gamma = tta.gamma_matrix(errors, np.zeros(errors.shape[1]))
    _, single, uniform = three_risks(errors)
    return {
        "a": [gamma],
        "b": [single, uniform, tta.tta_risk(gamma)],
        "c": [correlation(gamma)],
        "d": [three_risks(pair)[2] for pair in combinations(errors, 2)],
    }


def problem_2(problem):
    first, few, second, many = problem.given("risk # with # views, and the risk # with # views")

    def misfit(entries):
        return [alike(few, *entries).mean() - first, alike(many, *entries).mean() - second]

    risk, floor = optimize.fsolve(misfit, [1, 0])
    risks = {m: round(uniform_risk(alike(m, risk, floor)), 9) for m in range(1, 30)}
    target, impossible = problem.given("at most #? How many do you need for a risk of at most #?")
    assert impossible < floor

    intended = problem.given("average # different views")
    errors = errors_with(alike(intended - 1, risk, floor))
    with_copy = three_risks([*errors, errors[0]])[2]
    assert with_copy > risks[intended - 1]
    noise = problem.given(r"\sigma^2 = #")
    return {
        "a": [floor, risk, floor / risk],
        "b": [min(m for m in risks if risks[m] <= target)],
        "c": [risks[intended], with_copy],
        "d": [max(m for m in risks if risks[m] >= noise)],
    }


def problem_3(problem):
    factor = problem.given(r"R_2 \ge #R_1")
    share = problem.given(r"\frac{1}{#}")
    multiple = problem.given("> #(R_2 - R_1)")
    rng = np.random.default_rng(0)
    for errors in rng.normal(size=(500, 2, 2)):
        no_tta, single, uniform = three_risks(errors)
        second = np.mean(errors[1] ** 2)
        distance = np.mean((errors[0] - errors[1]) ** 2)
        assert np.isclose(single - uniform, distance / share)
        assert (uniform < no_tta) == (distance > multiple * (second - no_tta))
        assert uniform >= no_tta or second < factor * no_tta

    c = sp.Symbol("c")
    ratio = np.mean([1, -c]) ** 2
    largest = root(lambda value: three_risks([[1], [-value]])[2] - 1, 0, 100)
    assert np.isclose(largest**2, factor)
    return {"d": [ratio, largest, largest**2]}


def problem_4(problem):
    views = problem.table()
    # The gap between the two losses is the ambiguity, whatever the labels are.
    gaps = np.mean(views**2, axis=0) - views.mean(axis=0) ** 2
    ambiguity = tta.ambiguity(views)
    beliefs = problem.given("has the risk #. Another believes that each has the risk #.")

    stronger = problem.given("the ambiguity #.")
    risks = np.array(problem.given("risks are #, # and #,"))
    pairs = alike(len(risks), 0, 1)
    shared = root(lambda x: risks.mean() - np.mean(np.diag(risks) + x * pairs) - stronger, -99, 99)
    no_tta, single, uniform = three_risks(errors_with(np.diag(risks) + shared * pairs))
    return {
        "a": [gaps, ambiguity],
        "b": [belief - ambiguity for belief in beliefs],
        "c": [single - no_tta, no_tta - uniform],
    }
