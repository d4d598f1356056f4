"""The choices for the argument `metric`. Each is written as a mean of one value an example."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from tta_lib.diagnosis.sample import Indices, Sample, is_binary
from tta_lib.diagnosis.score.averages import as_given, top_class
from tta_lib.diagnosis.score.uncertainty import LEVEL, deal, pseudo_values
from tta_lib.theory.arguments import Array, Seed

Score = Callable[[Any, Any], float]

JACKKNIFE_PARTS = 50
BEST_PSNR = 100  # decibels, for an example with no error
FOUND = 0.5  # the output above which a pixel is in the mask, for Dice
MOST_REGIONS = 4  # channels of a mask that overlap, to be taken for classes
BITS = 40  # of an average that no order of summing changes
NOISE = 1e-6  # the share by which a score computed in float32 may be out
TINY = 1e-300  # stands in for a probability of 0, so that the odds stay finite


class Metric(NamedTuple):
    name: str
    keep: Callable[[Array, Array], NDArray[Any]]  # what it needs of a block's targets and average
    groups: Indices | None  # the units that are independent
    finish: Callable[[Array], Array] = np.asarray  # from all that was kept, to the values
    grain: float = 0  # see paired_gain
    by_class: Callable[[Array], Array] | None = None  # from the same, to a value for each class


def as_metric(metric: str | Score | None, sample: Sample, rng: Seed) -> Metric | None:
    if metric is None:
        return None
    if callable(metric):
        return _own(metric, sample, rng)
    if not isinstance(metric, str) or metric not in METRICS:
        raise ValueError(
            f"metric is {metric!r}; expected one of {', '.join(METRICS)}, or in Python a function "
            "(y, prediction) -> float."
        )
    return METRICS[metric](sample)


def settled(average: Array) -> Array:
    """Rounded, so that what ties does so in every order of the views."""
    fraction, exponent = np.frexp(average)
    return np.ldexp(np.round(fraction * 2.0**BITS), exponent - BITS)


def _require(fits: Any, name: str, expected: str) -> None:
    if not fits:
        raise ValueError(
            f"metric is {name!r}, which does not suit this input; expected {expected}."
        )


def _labels(sample: Sample) -> NDArray[Any]:
    """y itself, or if it has entries with no label, a flat array of all the others."""
    return sample.y if sample.ignore is None else sample.y[sample.labelled(sample.y)]


def _is_zero_or_one(sample: Sample) -> bool:
    return is_binary(_labels(sample))


def _balanced_accuracy(sample: Sample) -> Metric:
    _require(sample.classifies, "balanced_accuracy", "the kind probabilities or logits")
    counts = np.bincount(sample.y)
    shares = 1 / (np.count_nonzero(counts) * counts[sample.y])

    def finish(right: Array) -> Array:
        mean = shares @ right
        return mean + len(right) * shares * (right - mean)

    def keep(targets: Array, average: Array) -> NDArray[Any]:
        return top_class(average) == targets.argmax(axis=1)

    # That no example of a rare class changed is little evidence, so allow for one that did.
    grain = shares.max()
    return Metric("balanced_accuracy", keep, sample.groups, finish, grain)


def _auc(sample: Sample) -> Metric:
    """The mean over classes or tags, each against the rest, with DeLong's placements as values."""
    y, n = sample.y, len(sample.y)
    if sample.n_classes:
        classes = [1] if sample.n_classes == 2 else np.arange(sample.n_classes)
        positives = y[:, None] == classes
        negatives = ~positives
    else:
        holds_tags = y.ndim <= 2 and _is_zero_or_one(sample)
        _require(holds_tags, "auc", "a classifier, or tags of 0 and 1 in y")
        tags = y.reshape(n, -1)
        positives, negatives = ((tags == value) & sample.labelled(tags) for value in (1, 0))
    columns = np.flatnonzero(positives.any(axis=0) & negatives.any(axis=0))
    _require(len(columns), "auc", "both positive and negative examples in y")
    rarer = np.minimum(positives.sum(axis=0), negatives.sum(axis=0))
    widen = _widening(max(2, rarer.sum()), n)

    def keep(_: Array, average: Array) -> Array:
        if sample.n_classes == 2:  # the odds still differ where a probability rounds to 1
            return average[:, 1:] / np.maximum(average[:, :1], TINY)
        return average

    def finish(scores: Array) -> Array:
        areas, shares, values = [], np.zeros(n), np.zeros(n)
        for column in columns:
            positive, negative = positives[:, column], negatives[:, column]
            score = scores[:, column]
            beats = _share_below(score[positive], score[negative])
            beaten = 1 - _share_below(score[negative], score[positive])
            areas.append(beats.mean())
            shares[positive] += n / len(beats)
            values[positive] += beats * n / len(beats)
            values[negative] += (beaten - areas[-1]) * n / len(beaten)
        return np.mean(areas) + widen * (values - np.mean(areas) * shares) / len(columns)

    return Metric("auc", keep, sample.groups, finish)


def _widening(few: int, n: int) -> float:
    """How much wider a t-interval must be if its spread rests on only `few` of the n examples."""
    quantiles = stdtrit(few - 1, 1 - LEVEL / 2) / stdtrit(n - 1, 1 - LEVEL / 2)
    return float(quantiles * (few / (few - 1)) ** 0.5)


def _share_below(scores: Array, others: Array) -> Array:
    """A tie counts half."""
    others = np.sort(others)
    below = others.searchsorted(scores, "left") + others.searchsorted(scores, "right")
    return below / (2 * len(others))


def _dice(sample: Sample) -> Metric:
    masks = not sample.classifies and sample.y[0].size > 1 and _is_zero_or_one(sample)
    _require(masks, "dice", "the kind regression, with masks of 0 and 1 in y")

    axis = _class_axis(sample)

    def keep(targets: Array, average: Array) -> Array:
        """Column 0 is for all the classes together, and any further columns for each class."""
        found = average > FOUND
        columns = [_overlap(found, targets)[:, None]]
        if axis is not None:
            found, targets = by_class(found, axis), by_class(targets, axis)
            columns.append(np.where(targets.any(axis=-1), _overlap(found, targets), np.nan))
        return np.hstack(columns)

    def by_class(values: NDArray[Any], axis: int) -> NDArray[Any]:
        masks = np.moveaxis(values.reshape(len(values), *sample.y.shape[1:]), axis, 1)
        return masks.reshape(*masks.shape[:2], -1)

    return Metric(
        "dice", keep, sample.groups, lambda kept: kept[:, 0], by_class=lambda kept: kept[:, 1:]
    )


def _overlap(found: NDArray[Any], masks: Array) -> Array:
    """The Dice score along the last axis. Empty against empty scores 1."""
    both, total = np.sum(found * masks, axis=-1), np.sum(found + masks, axis=-1)
    return np.where(total > 0, 2 * both / np.maximum(total, 1), 1)


def _class_axis(sample: Sample) -> int | None:
    """The axis of y that lists the classes, if there is one. It comes before or after the image.

    No pixel is in two classes, which tells the classes from the slices of a volume. Regions
    that overlap, such as a tumour and its core, are taken for classes only if they are few.
    """
    y = sample.y
    if y.ndim < 4 or 1 in (y.shape[1], y.shape[-1]):
        return None
    axes = sorted([1, y.ndim - 1], key=lambda axis: y.shape[axis])
    for axis in axes:
        if all(np.sum(example == 1, axis=axis - 1).max() <= 1 for example in y):
            return axis
    return axes[0] if y.shape[axes[0]] <= MOST_REGIONS else None


def _psnr(sample: Sample) -> Metric:
    labels = _labels(sample)
    peak = float(labels.max()) - float(labels.min())
    images = not sample.classifies and sample.y[0].size > 1 and peak
    _require(images, "psnr", "the kind regression, with images or signals in y that vary")
    counts = np.array([sample.labelled(example).sum() for example in sample.y])

    def keep(targets: Array, average: Array) -> Array:
        return np.sum(((average - targets) / peak) ** 2, axis=1)

    def finish(sums: Array) -> Array:
        return -10 * np.log10(np.maximum(sums / counts, 10 ** (-BEST_PSNR / 10)))

    return Metric("psnr", keep, sample.groups, finish)


METRICS = {"auc": _auc, "balanced_accuracy": _balanced_accuracy, "dice": _dice, "psnr": _psnr}


def _own(function: Score, sample: Sample, rng: Seed) -> Metric:
    name = getattr(getattr(function, "func", function), "__name__", "<lambda>")
    name = "your metric" if name == "<lambda>" else name
    n, shape = len(sample.y), sample.views[0].shape[1:]
    parts = deal(n, sample.groups, rng, JACKKNIFE_PARTS)
    if _is_a_loss(function, sample):
        raise ValueError(
            "metric gives perfect predictions a lower score than shuffled ones; expected higher "
            "to be better. Negate a loss: lambda y, prediction: -loss(y, prediction)."
        )

    def call(prediction: Array, rows: Indices) -> float:
        where = "" if len(rows) == n else " when some examples are left out, as its interval needs"
        given = "probabilities" if sample.classifies else "predictions"
        y, prediction = sample.y[rows], prediction[rows]
        if sample.ignore is not None:
            y, prediction = y[sample.labelled(y)], prediction[sample.labelled(y)]
        expected = f"expected one finite number from y and {given} of shape {prediction.shape}"
        try:
            value = float(function(y, prediction))
        except (TypeError, ValueError) as error:
            raise ValueError(f"metric fails{where} ({error}); {expected}.") from error
        if not np.isfinite(value):
            raise ValueError(f"metric gives {value}{where}; {expected}.")
        return value

    def finish(prediction: Array) -> Array:
        return pseudo_values(lambda rows: call(prediction, rows), parts)

    return Metric(name, lambda _, average: as_given(average, shape), parts, finish)


def _is_a_loss(function: Score, sample: Sample) -> bool:
    y = _labels(sample)
    perfect = y.astype(float)
    if sample.n_classes:
        one_hot = y[:, None] == np.arange(sample.n_classes)
        perfect = as_given(one_hot.astype(float), sample.views[0].shape[1:])
    with warnings.catch_warnings(action="ignore"), suppress(ArithmeticError, TypeError, ValueError):
        shuffled = np.random.default_rng(0).permutation(perfect)
        best, chance = float(function(y.copy(), perfect)), float(function(y.copy(), shuffled))
        return best < chance - NOISE * abs(chance)
    return False  # many a score is undefined for perfect predictions
