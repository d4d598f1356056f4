"""The boxed answers of sheet 3, recomputed from the data in its questions."""

from itertools import count, product

import numpy as np
from scipy import optimize, special, stats

import tta_lib as tta
from tests.assessment.answers import routes


def problem_1(problem):
    gamma = problem.matrix()
    assert np.array_equal(gamma, gamma.T) and np.linalg.eigvalsh(gamma).min() > 0
    closed_form, lowest = routes.best_weights(gamma)
    constrained, constrained_risk = routes.best_weights(gamma, lowest=0)
    np.testing.assert_allclose(constrained, problem.given("u = #"), atol=1e-7)
    clipped = closed_form.clip(0) / closed_form.clip(0).sum()
    no_tta, _, uniform = routes.three_risks(routes.errors_with(gamma))
    return {
        "a": [uniform, no_tta],
        "b": [np.linalg.inv(gamma).sum(axis=1), closed_form, lowest],
        "c": [clipped, tta.tta_risk(gamma, clipped), constrained_risk],
        "d": [gamma @ constrained],
    }


def problem_2(problem):
    m, n = problem.given("m = # views"), problem.given("n = # labelled")
    uniform, best = problem.given(r"risk #, and the closed form has the risk R^\ast = #.")

    def one_worse_view(ratio):
        risks = np.array([ratio] + [1] * (m - 1))
        return np.diag(risks * best * np.sum(1 / risks))

    gamma = one_worse_view(routes.root(lambda r: one_worse_view(r).mean() - uniform, 1, 100))
    assert np.isclose(routes.best_weights(gamma)[1], best)
    fitted, in_sample = routes.simulated_fits(gamma, n)

    def price(size):
        return best * (m - 1) / (size - m)

    def shrunk_risk(alpha):
        return best + (1 - alpha) ** 2 * price(n) + alpha**2 * (uniform - best)

    alpha = optimize.minimize_scalar(shrunk_risk).x
    shrunk = (1 - alpha) * fitted + alpha / m
    return {
        "a": [
            routes.confirmed(best + price(n), routes.risks_of(fitted, gamma)),
            routes.confirmed(best * (n - m + 1) / n, in_sample),
        ],
        "b": [next(size for size in count(m + 1) if best + price(size) < uniform)],
        "c": [alpha, routes.confirmed(shrunk_risk(alpha), routes.risks_of(shrunk, gamma))],
    }


def problem_3(problem):
    views = problem.table()
    np.testing.assert_allclose(views.sum(axis=1), 1)
    by_logits = special.softmax(np.log(views).mean(axis=0))
    single_view, of_average = -np.log(views).mean(axis=0), -np.log(by_logits)
    for pair in np.random.default_rng(0).uniform(size=(500, 2)):
        assert (pair.mean() > 0.5) == (special.logit(pair).mean() > 0)
    return {
        "a": [views.mean(axis=0), stats.gmean(views).sum(), by_logits],
        "b": [single_view[0], of_average[0], single_view[2] - of_average[2]],
    }


def problem_4(problem):
    counts = problem.table().astype(int)
    gains = np.repeat([0, -1, 1, 0], counts.ravel())
    margin = problem.given("reaches # standard errors") * stats.sem(gains)
    corrupted, corrected = counts[0, 1], counts[1, 0]
    tosses = product([0, 1], repeat=corrected + corrupted)
    without = np.array(problem.given("# on the first input, and # on the second"))
    with_tta = np.array(problem.given("probabilities become # and #."))

    def brier_risk(true_class):
        return np.mean([routes.brier([p, 1 - p], 0) for p in true_class])

    return {
        "a": [gains.mean(), gains.var(ddof=1), margin],
        "b": [
            sum(sum(sequence) <= corrupted for sequence in tosses),
            stats.binomtest(corrected, corrected + corrupted).pvalue,
        ],
        "c": [gains.mean() + margin],
        "d": [
            np.mean(without > 0.5),
            np.mean(with_tta > 0.5),
            brier_risk(without),
            brier_risk(with_tta),
        ],
    }
