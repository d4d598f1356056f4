"""The boxed answers of the exam, recomputed from the data in its questions."""

import numpy as np
import sympy as sp
from scipy import special, stats

import tta_lib as tta
from tests.assessment.answers import routes
from tests.assessment.papers import numbers_in


def problem_1(problem):
    slope = problem.given(r"\max(e, #e)")
    risks = routes.three_risks(problem.table(), lambda e: np.maximum(e, slope * e))
    first, last = problem.given("numbered from # to #.")
    original, mirrored = problem.given("answers # for the image itself, and # for")
    turned_back = np.arange(first, last + 1)[::-1][mirrored - first]
    return {"a": list(risks), "d": [turned_back, np.mean([original, turned_back])]}


def problem_2(problem):
    size, risk = problem.given("has # views, and every view has the risk #.")
    within = problem.given(r"same family have \Gamma_{ij} = #")
    between = problem.given(r"different families have \Gamma_{ij} = #")

    def families(k):
        inside, across = routes.alike(k, risk, within), np.full((k, k), between)
        return np.block([[inside, across], [across, inside]])

    _, single, uniform = routes.three_risks(routes.errors_with(families(size)))
    rho = routes.correlation(families(size))
    k = sp.Symbol("k")
    sum_of_entries = sp.interpolate([int(families(views).sum()) for views in range(1, 6)], k)
    any_size = sum_of_entries / (2 * k) ** 2

    before, ambiguity = problem.given(r"R_{\mathrm{TTA}} = # and \bar A = #.")
    bias, original = problem.given("has the mean #."), problem.given("R(f) = #,")
    shared = bias + np.sqrt(before - bias**2) * np.array([1, -1])

    def two_views(angle):
        own = np.sqrt(2 * ambiguity) * np.array([np.cos(angle), np.sin(angle)])
        return np.array([shared + own, shared - own])

    errors = two_views(routes.root(lambda a: np.mean(two_views(a)[0] ** 2) - original, 0, np.pi))
    no_tta, single_before, uniform_before = routes.three_risks(errors)
    assert np.allclose([uniform_before, tta.ambiguity(errors)], [before, ambiguity])
    _, _, uniform_after = routes.three_risks(errors - bias)
    return {
        "a": [uniform, rho, single - uniform],
        "b": [any_size, sp.limit(any_size, k, sp.oo), rho * single],
        "d": [single_before - no_tta, tta.ambiguity(errors - bias), uniform_after],
    }


def problem_3(problem):
    first, second, shared = problem.given(r"risks # and #, and \Gamma_{12} = #.")
    gamma = np.array([[first, shared], [shared, second]])
    weights, lowest = routes.best_weights(gamma)
    n = problem.given("n = # examples")
    small = problem.given(r"small set of # views with R^\ast = #")
    large = problem.given(r"large set of # views with R^\ast = #")

    def expected_risk(m, best, size):
        return best + best * (m - 1) / (size - m)

    def simulated_risk(m, best):
        orthogonal = np.eye(m) * m * best
        fitted, _ = routes.simulated_fits(orthogonal, n, trials=5000)
        return routes.confirmed(expected_risk(m, best, n), routes.risks_of(fitted, orthogonal))

    equal = routes.root(lambda x: expected_risk(*small, x) - expected_risk(*large, x), n, 10**4)
    return {
        "a": [weights, lowest, routes.uniform_risk(gamma) - lowest],
        "c": [simulated_risk(*small), simulated_risk(*large), equal],
    }


def problem_4(problem):
    views = np.array(problem.given("three classes the probabilities # and #."))
    of_average = routes.brier(views.mean(axis=0), 0)
    single_view = np.mean([routes.brier(view, 0) for view in views])

    logits = special.logit(problem.given("first class the probabilities # and #."))
    rho = problem.given(r"\rho = #")
    old, needed = (
        routes.calibrated_logit(np.ones(1), 1, 0) / routes.calibrated_logit(np.ones(m), 1, rho)
        for m in (problem.given("logits of # views"), problem.given("only # views"))
    )
    assert old < needed

    # A classifier of two classes with one confidence and one accuracy has the given numbers.
    squared_length, brier_risk = problem.given("= # and the Brier risk #.")
    confidence = routes.root(lambda q: q**2 + (1 - q) ** 2 - squared_length, 0.5, 1)
    p = np.array([confidence, 1 - confidence])
    scores = [routes.brier(p, 0), routes.brier(p, 1)]
    accuracy = routes.root(lambda a: np.dot([a, 1 - a], scores) - brier_risk, 0, 1)

    # The gain is largest if every disagreement falls on a photograph of its own.
    added_views = problem.given("uses # views") - 1
    largest_gain = np.full(added_views, problem.given("sensitivity is #%")).sum()
    assert largest_gain < problem.given("by # percentage points")
    return {
        "a": [of_average, single_view - of_average],
        "b": [special.expit(logits.mean())],
        "c": [old, needed],
        "d": [p @ [accuracy, 1 - accuracy] - p @ p],
        "e": [largest_gain],
    }


def problem_5(problem):
    patients, scans = problem.given("on # patients, with # scans")
    means = problem.given("of the patients are #")
    assert len(means) == patients
    (header,) = (line for line in problem.question.splitlines() if "Degrees of freedom" in line)
    quantiles = stats.t.ppf(0.975, numbers_in(header))
    np.testing.assert_allclose(problem.table()[0], quantiles.round(2))

    n = patients * scans
    by_scan = stats.t.interval(0.95, n - 1, scale=problem.given("deviation #.") / np.sqrt(n))[1]
    by_patient = stats.ttest_1samp(means, 0).confidence_interval()
    assert by_patient.low < 0 < means.mean() - by_scan
    corrected, corrupted = problem.given("corrects # of them and corrupts #.")
    p_value = stats.binomtest(corrected, corrected + corrupted).pvalue
    assert p_value < problem.given("at the #% level") / 100
    return {
        "a": [means.mean(), by_scan, stats.tstd(means), by_patient.high - means.mean()],
        "c": [p_value],
    }
