"""Lesson 12's explorers, against Bayes' rule, a simulation and the coverage theorem."""

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import multivariate_normal, norm, sem

import tta_lib as tta
from tta_lib.experiments import pretrained
from tta_lib.explorers import lesson12

MU = lesson12.MU


@pytest.mark.parametrize(("m", "rho", "temperature"), [(4, 0.2, 1.0), (2, 0.6, 0.5), (1, 0, 1.5)])
def test_the_temperature(drawn, rng, m, rho, temperature):
    readout, lines = drawn(lesson12.temperature, m=m, rho=rho, temperature=temperature)
    covariance = tta.equicorrelated_gamma(m, rho)
    plus, minus = (multivariate_normal(np.full(m, mean), covariance) for mean in (MU, -MU))

    def deserved(confidence):
        signals = np.outer(temperature * logit(confidence) / (2 * MU), np.ones(m))
        return expit(plus.logpdf(signals) - minus.logpdf(signals))

    confidence, right = lines["theory"][:100].T
    np.testing.assert_allclose(right, deserved(confidence), rtol=1e-6)
    confidence, right = lines["simulated, 95%"].T
    np.testing.assert_allclose(right, deserved(confidence), atol=4 * 0.5 / np.sqrt(800))

    z = 2 * MU * plus.rvs(50_000, rng).reshape(-1, m).mean(axis=1)
    for t, risk in [*lines["_risks"][::7], *lines["best T"]]:
        losses = 2 * expit(-z / t) ** 2
        assert abs(losses.mean() - risk) < 4 * sem(losses)
    best, least = lines["best T"][0]
    assert least <= lines["_risks"][:, 1].min() + 1e-12

    stated = expit(abs(z) / temperature)
    assert abs(float(readout.split()[2][:-2]) / 100 - stated.mean()) < 4 * sem(stated) + 0.0005
    assert f"accuracy {norm.cdf(MU / np.sqrt(covariance.mean())):.1%}" in readout
    assert best == pytest.approx(covariance.mean()) and readout.endswith(f"{best:.2f}")


@pytest.mark.parametrize(("alpha", "k"), [(0.05, 25), (0.2, 100)])
def test_the_sets(drawn, numbers, rng, alpha, k):
    readout, lines = drawn(lesson12.sets, alpha=alpha)
    v, (h, y, sizes) = numbers(lesson12.sets, alpha=alpha), pretrained.load_network("ResNet-18")
    np.testing.assert_allclose(lines["1 − α"][:, 1], 100 - 100 * alpha)
    sides = {"no TTA (left bars)": h[0], "uniform TTA (right bars)": h.mean(axis=0)}
    for side, (label, p) in enumerate(sides.items()):
        coverage = lines[label][:, 1]
        assert abs(coverage.mean() - 100 * (1 - k / 501)) < 4 * sem(coverage)
        assert f"{coverage.mean():.1f}%" in readout and f"{v.mean_size[side]:.2f}" in readout

        splits = []
        for _ in range(100):
            rows = rng.permutation(1000)
            threshold = sorted(p[rows[:500], y[rows[:500]]])[k - 1]
            counts = np.sum(sizes * (p[rows[500:]] >= threshold), axis=1)
            splits.append([counts.mean(), 100 * np.mean(counts == 1)])
        difference = np.mean(splits, axis=0) - [v.mean_size[side], v.shares[side, 1]]
        assert np.all(abs(difference) < 4 * np.sqrt(2) * sem(splits))
