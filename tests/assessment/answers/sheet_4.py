"""The boxed answers of sheet 4, recomputed from the data in its questions."""

from itertools import product

import numpy as np
from scipy import special, stats

import tta_lib as tta
from tests.assessment.answers import routes


def problem_1(problem):
    m, rho = problem.given("m = # views"), problem.given(r"\rho = #")
    original, average = problem.given("without TTA is #, its average single-view risk is #,")
    gamma = routes.alike(m, (m * average - original) / (m - 1), rho * average)
    gamma[0, 0] = original
    no_tta, single, uniform = routes.three_risks(routes.errors_with(gamma))

    def with_added_view(risk):
        larger = np.pad(gamma, (0, 1), constant_values=problem.given("old views is #."))
        larger[m, m] = risk
        return larger

    added = problem.given("whose risk is #.")
    limit = routes.root(lambda r: routes.uniform_risk(with_added_view(r)) - uniform, added, 2)
    return {
        "a": [uniform, single - uniform, single - no_tta, no_tta - uniform],
        "b": [
            routes.uniform_risk(with_added_view(added)),
            routes.correlation(with_added_view(added)),
        ],
        "c": [limit],
    }


def problem_2(problem):
    counts, kinds = problem.table()[:, 0].astype(int), problem.table()[:, 1:]

    def measure(photographs):
        right, right_with_tta = photographs > 0.5, photographs.mean(axis=1) > 0.5
        sensitivity = np.mean(right[:, 1:] != right[:, :1])
        changed = np.mean(right_with_tta != right[:, 0])
        return sensitivity, changed, right_with_tta.mean() - right[:, 0].mean()

    # The bound on a vote is linear, so it is enough to check every single photograph.
    for k in (1, 2, 3):
        for disagrees in product([0, 1], repeat=2 * k):
            vote_changes = sum(disagrees) > (2 * k + 1) / 2
            assert vote_changes <= 2 * k * np.mean(disagrees) / (k + 1) + 1e-12

    sensitivity, changed, gain = measure(np.repeat(kinds, counts, axis=0))
    sensitivity_on_e, changed_on_e, _ = measure(kinds[["ABCDEF".index("E")]])
    added = kinds.shape[1] - 1
    return {
        "a": [sensitivity, kinds.mean(axis=1), changed, gain, added * sensitivity],
        "c": [sensitivity_on_e, added * sensitivity_on_e / (added / 2 + 1), changed_on_e],
    }


def problem_3(problem):
    chance = problem.given("worn with probability #,")
    if_worn, if_not = problem.given("# if its part is worn, and the probability # if")
    worn = np.array(list(product([True, False], repeat=2)))  # shape (machines, parts)
    assert chance == 0.5, "the means below take the four machines as equally likely"
    fails = worn.all(axis=1)
    says_fails = np.where(worn.T, if_worn, if_not)
    views = np.stack([1 - says_fails, says_fails], axis=-1)
    average = views.mean(axis=0)
    d = np.mean(np.where(fails, average[:, 1], average[:, 0]) - np.sum(average**2, axis=1))
    levels = np.unique(average[:, 1])
    return {
        "a": [fails[says_fails[0] == if_worn].mean()],
        "b": [levels, [fails[average[:, 1] == level].mean() for level in levels]],
        "c": [d, tta.ambiguity(views)],
    }


def problem_4(problem):
    mu, m = problem.given(r"\mu = # and m = #,")
    rho = problem.given(r"\rho = #")
    logits = special.logit(problem.given("the probabilities #."))
    assert len(logits) == m
    signals = logits / (2 * mu)
    calibrated = routes.calibrated_logit(signals, mu, rho)
    if_independent = routes.calibrated_logit(signals, mu, 0)

    def error_rate(noise_variance):
        return stats.norm(mu, np.sqrt(noise_variance)).cdf(0)

    variances = [1, routes.alike(m, 1, rho).mean(), routes.alike(1000, 1, rho).mean()]
    return {
        "a": [special.expit(logits.mean()), logits.mean() / calibrated, special.expit(calibrated)],
        "b": [logits.mean() / if_independent, special.expit(if_independent)],
        "c": [error_rate(variance) for variance in variances],
    }
