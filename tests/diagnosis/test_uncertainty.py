"""The intervals and recommendations keep their promises, by simulation."""

import numpy as np
import pytest
from scipy import stats

import tta_lib as tta
from tta_lib.diagnosis.score.uncertainty import accuracy_gain, make_folds, paired_gain


def standard_error(rate, trials):
    return np.sqrt(rate * (1 - rate) / trials)


@pytest.mark.parametrize(
    "sizes",
    [None, [40] * 3, [10, 40, 160], [20] * 10, [5, 10, 20, 40, 80] * 2],
    ids=["no groups", "3 equal", "3 unequal", "10 equal", "10 unequal"],
)
def test_the_interval_covers_the_true_gain_95_times_in_100(rng, sizes):
    trials, truth = 3000, 0.3
    groups = None if sizes is None else np.repeat(np.arange(len(sizes)), sizes)
    covered = 0
    for _ in range(trials):
        luck = np.zeros(100) if sizes is None else rng.normal(size=len(sizes))[groups]
        before = 10 + rng.exponential(size=len(luck))
        gain = paired_gain(before, before - truth - luck - rng.normal(size=len(luck)), groups)
        covered += gain.low <= truth <= gain.high
    # The interval is exact for equal groups. For unequal ones it may be a point or two out.
    slack = 0 if sizes is None or len(set(sizes)) == 1 else 0.02
    assert abs(covered / trials - 0.95) < slack + 4 * standard_error(0.95, trials)


def test_equal_groups_give_the_t_interval_of_their_means(scalars):
    predictions, y, groups = scalars["predictions"], scalars["y"], np.arange(300) % 3
    gains = (predictions[0] - y) ** 2 - (predictions.mean(axis=0) - y) ** 2
    means = [gains[groups == group].mean() for group in range(3)]
    found = tta.diagnose(**scalars, groups=np.array(["x", "b", "m"])[groups])
    expected = stats.ttest_1samp(means, 0).confidence_interval()
    assert found.gain_interval == pytest.approx(list(expected))
    assert found == tta.diagnose(**scalars, groups=groups)


def test_corrections_from_one_group_are_no_evidence():
    before, after = np.arange(200) >= 20, np.ones(200, bool)
    assert accuracy_gain(before, after, None).gain.verdict == "helps"
    assert accuracy_gain(after, before, None).gain.verdict == "hurts"
    assert accuracy_gain(before, after, np.arange(200) // 20).gain.verdict == "unclear"
    assert accuracy_gain(before, after, np.arange(200) % 10).gain.verdict == "helps"


@pytest.mark.parametrize("count", [2, 3, 17])
def test_folds_hold_each_row_once_and_divide_no_group(rng, count):
    groups = rng.permutation(np.arange(100) % count)
    folds = make_folds(100, groups, rng)
    assert sorted(np.concatenate(folds)) == list(range(100))
    assert sum(len(set(groups[fold])) for fold in folds) == count and len(folds) > 1


def test_each_group_is_scored_with_weights_from_the_others(rng):
    groups = np.arange(90) % 3
    errors = rng.normal(size=(3, 90)) * (1.1 - np.eye(3)[:, groups])  # each has its own best view
    weighted, pruned = np.empty(90), np.empty(90)
    for group in range(3):
        own = groups == group
        gamma = tta.gamma_matrix(errors[:, ~own], np.zeros(60))
        order, risks = tta.greedy_pruning(gamma)
        weighted[own] = tta.optimal_weights(gamma) @ errors[:, own]
        pruned[own] = errors[order[risks.argmin() :]][:, own].mean(axis=0)
    found = tta.diagnose(errors, np.zeros(90), groups=groups)
    assert found.risk["weighted"] == pytest.approx(np.mean(weighted**2))
    assert found.risk["pruned"] == pytest.approx(np.mean(pruned**2))
    assert not found.beats_uniform


def test_weights_are_seldom_recommended_where_uniform_is_best(rng):
    found = [tta.diagnose(rng.normal(size=(8, 40)), np.zeros(40)) for _ in range(100)]
    assert all(tta.tta_risk(f.gamma, f.weights) < f.risk["uniform"] for f in found)
    assert np.mean([bool(f.beats_uniform) for f in found]) < 0.05


def test_weights_are_recommended_where_they_win(rng):
    found = tta.diagnose(rng.normal(size=(4, 5000)) * [[1], [1], [2], [2]], np.zeros(5000))
    assert found.recommended == "weighted"
    assert found.weights == pytest.approx([0.4, 0.4, 0.1, 0.1], abs=0.03)


def test_the_seed_moves_only_what_is_held_out(scalars):
    first, second = (tta.diagnose(**scalars, rng=seed) for seed in (1, 2))
    assert first == tta.diagnose(**scalars, rng=np.random.default_rng(1))
    assert first.risk["weighted"] != second.risk["weighted"]
    assert first.gain_interval == pytest.approx(second.gain_interval)


@pytest.mark.parametrize(("n", "groups", "units"), [(4, None, 4), (300, np.arange(300) % 5, 5)])
def test_with_no_changed_answer_the_interval_is_the_exact_binomial_bound(n, groups, units):
    right = np.arange(n) > 0
    bound = stats.binomtest(0, units, alternative="less").proportion_ci().high
    assert accuracy_gain(right, right, groups).gain == pytest.approx((0, -bound, bound, "unclear"))


def test_correcting_every_answer_of_a_small_sample_is_no_certainty():
    y = np.array([0, 1, 0, 1])
    views = np.where(y, [[0.4], [0.9]], [[0.6], [0.1]])
    found = tta.diagnose(views, y, kind="probabilities", baseline="view 0", trust=True)
    assert found.accuracy["gain_interval"] == pytest.approx([2 * 0.05**0.25 - 1, 1])
    assert "The gain is +100.0 points, with a 95% interval from -5.4 to +100.0." in str(found)


def test_groups_that_happen_to_gain_equally_are_no_surer_than_their_examples():
    before, after = np.arange(100) >= 4, np.ones(100, bool)
    expected = stats.ttest_1samp(1.0 - before, 0).confidence_interval()
    gain = accuracy_gain(before, after, np.arange(100) % 2).gain
    assert (gain.low, gain.high) == pytest.approx(tuple(expected))


def test_no_measure_claims_certainty_when_nothing_changed():
    views, y = [[0.2, 0.8, 0.3, 0.4], [0.1, 0.7, 0.4, 0.45]], [0, 1, 0, 1]
    auc, balanced = (
        tta.diagnose(views, y, kind="probabilities", metric=metric)
        for metric in ("auc", "balanced_accuracy")
    )
    assert "from -52.7 to +52.7" in str(auc)
    assert "no interval can be estimated" in str(auc) and "from 0 to 0" not in str(auc)
    one_answer = stats.t(3).ppf(0.975) / 4
    assert balanced.metric["gain_interval"] == pytest.approx([-one_answer, one_answer])


def test_the_interval_of_the_gain_in_accuracy_ends_at_100_points():
    before, after = np.arange(5) < 1, np.arange(5) < 4
    low, high = stats.ttest_1samp(1.0 * after - before, 0).confidence_interval()
    assert high > 1
    assert accuracy_gain(before, after, None).gain[:3] == pytest.approx((0.6, low, 1))
    assert accuracy_gain(after, before, None).gain[:3] == pytest.approx((-0.6, -1, -low))
