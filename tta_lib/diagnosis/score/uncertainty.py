"""What a sample can and cannot tell: paired intervals, McNemar's test, and folds."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, stdtrit

from tta_lib.diagnosis.sample import Indices
from tta_lib.theory.arguments import Array, Seed

LEVEL = 0.05
FOLDS = 5
TIE = 1e-10  # a gain this small beside the losses is rounding error
ROUNDING = 1e-12  # and so is this share of a single probability or risk


class Gain(NamedTuple):
    mean: float
    low: float
    high: float
    verdict: str


class AccuracyGain(NamedTuple):
    gain: Gain
    corrected: int
    corrupted: int
    p_value: float


class Recall(NamedTuple):
    label: int
    before: float
    after: float


def paired_gain(
    before: Array, after: Array, groups: Indices | None, *, level: float = LEVEL, grain: float = 0
) -> Gain:
    """The mean of `before - after`, with its t-interval over the groups or the examples.

    `grain` is a standard error to allow for besides that which the sample shows.
    """
    scale = float(max(abs(before).mean(), abs(after).mean())) or 1.0  # so that no square overflows
    gains = (before - after) / scale
    if np.abs(gains).max() <= TIE and not grain:
        return Gain(0.0, 0.0, 0.0, "unclear")
    mean = float(gains.mean())
    if groups is None:
        variance = float(gains.var(ddof=1)) / len(gains)
    else:
        variance = _cluster_variance(gains - mean, groups)
    quantile = stdtrit(_independent_units(len(gains), groups) - 1, 1 - level / 2)
    margin = float(quantile * np.hypot(np.sqrt(variance), grain / scale))
    low, high = mean - margin, mean + margin
    return Gain(mean * scale, low * scale, high * scale, _verdict(low, high))


def _verdict(low: float, high: float) -> str:
    if low > TIE:
        return "helps"
    return "hurts" if high < -TIE else "unclear"


def _independent_units(n: int, groups: Indices | None) -> int:
    return n if groups is None else int(groups.max()) + 1


def _cluster_variance(deviations: Array, groups: Indices) -> float:
    """The variance of the mean: the larger of two estimates, which agree for equal groups.

    The jackknife allows each group a variance of its own, but when one group of three holds
    most of the examples, its interval covers only 90%. Pooling their variances mends that.
    """
    sizes = np.bincount(groups)
    shares, means = sizes / len(groups), np.bincount(groups, deviations) / sizes
    jackknife = (len(sizes) - 1) * np.mean((means * shares / (1 - shares)) ** 2)
    pooled = shares @ means**2 * (shares @ shares) / (1 - shares @ shares)
    return float(max(jackknife, pooled))


def pseudo_values(statistic: Callable[[Indices], float], parts: Indices) -> Array:
    """A value for each example, by the jackknife, so that any statistic is treated as a mean.

    If it is a mean, each example gets the mean of its part. Take `parts` as their groups.
    """
    whole, shares = statistic(np.arange(len(parts))), np.bincount(parts) / len(parts)
    without = np.array([statistic(np.flatnonzero(parts != k)) for k in range(len(shares))])
    deviations = (whole - without) * (1 - shares) / shares
    return whole + (deviations - shares @ deviations)[parts]


def accuracy_gain(
    before: NDArray[Any], after: NDArray[Any], groups: Indices | None
) -> AccuracyGain:
    """Compare which examples were right, by McNemar's exact test.

    That test takes the examples as independent, so with groups the interval must agree too.
    """
    corrected, corrupted = int(np.sum(after & ~before)), int(np.sum(before & ~after))
    p_value = min(1.0, 2 * float(bdtr(min(corrected, corrupted), corrected + corrupted, 0.5)))
    gain = _accuracy_interval(1.0 - before, 1.0 - after, groups)
    if p_value >= LEVEL:
        gain = gain._replace(verdict="unclear")
    elif groups is None:
        gain = gain._replace(verdict="helps" if corrected > corrupted else "hurts")
    return AccuracyGain(gain, corrected, corrupted, p_value)


def _accuracy_interval(errors_before: Array, errors_after: Array, groups: Indices | None) -> Gain:
    """The t-interval within ±1, except where a sample with no spread would give it no width."""
    gains = errors_before - errors_after
    if np.ptp(gains) == 0:
        # A sample can miss this share of examples, which may all be corrected or all corrupted.
        unseen = 1 - LEVEL ** (1 / _independent_units(len(gains), groups))
        mean = float(gains[0])
        low, high = mean - unseen * (1 + mean), mean + unseen * (1 - mean)
        return Gain(mean, low, high, _verdict(low, high))
    gain = paired_gain(errors_before, errors_after, groups)
    if gain.high - gain.low <= TIE:  # the groups happen to agree, but their examples do not
        gain = paired_gain(errors_before, errors_after, None)
    return gain._replace(low=max(gain.low, -1.0), high=min(gain.high, 1.0))


def clearly_falls(before: Array, after: Array, groups: Indices, level: float = LEVEL) -> bool:
    """For some of the examples, whose `groups` therefore need not be numbered without gaps."""
    renumbered = np.unique(groups, return_inverse=True)[1]
    return bool(renumbered.any()) and paired_gain(before, after, renumbered, level=level).low > 0


def lost_recalls(
    y: Indices, before: NDArray[Any], after: NDArray[Any], groups: Indices | None
) -> list[Recall]:
    """McNemar's test within each class, at a level that they share. The greatest fall is first."""
    corrected, changed = (
        np.bincount(y, rows).astype(int) for rows in (after > before, after != before)
    )
    tested = max(2, np.sum(0.5**changed < LEVEL))  # with fewer changes, no class could pass
    lost = []
    for label in np.flatnonzero(bdtr(corrected, changed, 0.5) < LEVEL / tested).tolist():
        rows = y == label
        old, new = before[rows].astype(float), after[rows].astype(float)
        # The test takes the examples as independent, so an interval over groups must agree.
        if groups is None or clearly_falls(old, new, groups[rows]):
            lost.append(Recall(label, float(old.mean()), float(new.mean())))
    return sorted(lost, key=lambda recall: recall.after - recall.before)


def deal(n: int, groups: Indices | None, rng: Seed, most: int) -> Indices:
    """The part, of at most `most`, to which each row is dealt. A group is never divided."""
    units = np.arange(n) if groups is None else groups
    return (np.random.default_rng(rng).permutation(int(units.max()) + 1) % most)[units]


def make_folds(n: int, groups: Indices | None, rng: Seed) -> list[Indices]:
    """The rows of each fold."""
    fold = deal(n, groups, rng, FOLDS)
    return [np.flatnonzero(fold == k) for k in range(fold.max() + 1)]
