import numpy as np
import pytest

from tta_lib.experiments import intervals


def runs(n, target=intervals.MIDDLE, mirrored=False, hypotheses="one interval"):
    samples = (intervals.sample(n, target, mirrored=mirrored, rng=seed) for seed in range(200))
    found = [intervals.outcomes(*sample, target, mirrored=mirrored) for sample in samples]
    return np.array([outcome[hypotheses] for outcome in found]).T


def assert_mean(values, expected):
    """The reference is itself a mean of 200 runs, rounded to three places."""
    assert abs(values.mean() - expected) < 4 * values.std() * np.sqrt(2 / 200) + 0.0005


@pytest.mark.parametrize(
    ("n", "mirrored", "gap"),
    [(100, False, 0.118), (1000, False, 0.038), (100, True, 0.085), (1000, True, 0.026)],
)
def test_the_worst_gap_of_one_interval(n, mirrored, gap):
    assert_mean(runs(n, mirrored=mirrored)[1], gap)


@pytest.mark.parametrize("mirrored", [False, True])
def test_unions_memorise(mirrored):
    least, gap = runs(100, mirrored=mirrored, hypotheses="unions")
    np.testing.assert_allclose(least, 0, atol=1e-12)
    np.testing.assert_allclose(gap, 0.8)


def test_a_mirror_that_breaks_the_label_tends_to_one_half():
    assert_mean(runs(1000, intervals.RIGHT_HALF, mirrored=True)[0], 0.473)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_interval_beats_every_other(seed):
    x, y = intervals.sample(15, rng=seed)

    def error(low, high):
        return np.mean(((low <= x) & (x <= high)) != y)

    assert error(*intervals.best_interval(x, y)) == min(error(a, b) for a in x for b in x)
