"""Signs that the predictions were collected wrongly. Each warning names its view."""

import itertools
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tta_lib.diagnosis.sample import SUM_SLACK, Indices, Sample
from tta_lib.theory.checks import Array

FEW = 10  # groups, or examples
SAME = 1e-10  # squared distance between two views, beside their risks
MOST_VALUES = 2**21  # to look at when checking the order of the rows


def find_warnings(sample: Sample, gamma: Array) -> list[str]:
    moved = dict(_not_transformed_back(sample, best=int(np.diag(gamma).argmin())))
    return [
        *_identical(sample.names, gamma),
        *(_out_of_line(sample) | moved).values(),  # a flipped image also looks out of line
        *_probabilities_as_logits(sample),
        *_too_few(sample),
    ]


def _identical(names: list[str], gamma: Array) -> Iterator[str]:
    sums = np.add.outer(np.diag(gamma), np.diag(gamma))
    for i, first in enumerate(np.argmax(sums - 2 * gamma <= SAME * sums, axis=1)):
        if first < i:
            yield (
                f"View {names[i]!r} is identical to view {names[first]!r}. Either its augmentation "
                "never reached the model, or the model is invariant to it."
            )


def _spread_rows(n: int, most: int) -> Indices:
    """Rows in order. They are drawn, since a fixed stride could fall in step with the labels."""
    return np.sort(np.random.default_rng(0).choice(n, min(n, max(most, 1)), replace=False))


def _out_of_line(sample: Sample) -> dict[int, str]:
    """A view in another order varies as the others do, yet is unrelated to them and to y."""
    m, n, size = len(sample.views), len(sample.y), sample.views[0][0].size
    rows = _spread_rows(n, int(np.clip(MOST_VALUES // (m * size), 32, 2000)))
    stride = 1 if sample.classifies else 1 + len(rows) * m * size // (2 * MOST_VALUES)
    blocks = (sample.read(piece) for piece in sample.split(rows))
    values = np.hstack(
        [np.vstack([b.outputs, b.targets[None]])[..., ::stride].copy() for b in blocks]
    )
    found: dict[int, str] = {}
    for part in [np.arange(len(rows)), *np.array_split(np.arange(len(rows)), 4)]:
        whole = len(part) == len(rows)
        least = 50 if not whole else 20 if sample.classifies else FEW
        if len(part) < least:  # on fewer rows, a poor view can miss them all
            continue
        where = "" if whole else f", at least from about row {rows[part[0]]} to {rows[part[-1]]}"
        for i in _unrelated(values[:, part], whole):
            found.setdefault(
                i,
                f"The rows of view {sample.names[i]!r} do not line up with y or with the other "
                f"views{where}. Was the loader shuffled, or a batch dropped? If not, this "
                "augmentation leaves the model nothing to go on."
                if i < m
                else "The views agree with each other, but none is related to y. Either the rows "
                "of y do not line up with theirs, or the model does no better than chance.",
            )
    return found


def _unrelated(values: Array, blame_y: bool) -> list[int]:
    """Which of the views, or y in the last place, look shuffled. `values` is overwritten."""
    values -= values[:, :1].copy()  # first, so that a constant becomes exactly zero
    values -= values.mean(axis=1, keepdims=True)
    values /= max(values.max(), -values.min()) or 1.0
    flat, y = values.reshape(len(values), -1), values[-1]
    products = flat @ flat.T
    spread = np.diag(products)
    if spread[-1] < 1e-100:
        return []
    sizes = np.sqrt(np.maximum(spread, 1e-100))
    correlation = np.abs(products / sizes / sizes[:, None]).clip(max=1 - 1e-9)
    # The size of a chance correlation falls with the rows, and with the dimensions that y fills.
    covariance = (y.T @ y if y.shape[1] < len(y) else y @ y.T) / spread[-1]
    chance = np.sqrt(np.sum(covariance**2) / (len(y) - 1))
    with_y = correlation[-1, :-1]
    best = int(with_y.argmax())
    if with_y[best] < 3.5 * chance:
        agree = np.median(np.delete(correlation[best, :-1], best)) > 0.5
        return [len(with_y)] if blame_y and agree and 3.5 * chance < 0.3 else []
    related = np.maximum(with_y, correlation[best, :-1])
    return np.flatnonzero(
        (related < np.clip(4 * chance, 0.05 * with_y[best], 0.6 * with_y[best]))
        & (np.arctanh(with_y[best]) - np.arctanh(with_y) > 5.5 * chance)
        & (spread[:-1] > spread[best] / 10)  # a constant view is poor, but not shuffled
        & (spread[:-1] < spread[best] * 2)  # nor is a very noisy one
    ).tolist()


def _not_transformed_back(sample: Sample, best: int) -> Iterator[tuple[int, str]]:
    """Try each flip, turn and one-pixel shift on each view's output, and see if it mends it."""
    if sample.y.ndim < 2 or sample.y.size < 100:
        return
    rows = _spread_rows(len(sample.y), 2**18 // sample.y[0].size)
    y, reference = (array[rows].astype(np.float64) for array in (sample.y, sample.views[best]))
    repairs = dict(_repairs(y.shape))
    for i, view in enumerate(sample.views):
        images = view[rows].astype(np.float64)
        errors = {name: _distance(repair(images), y) for name, repair in repairs.items()}
        error = _distance(images, y)
        name = min(errors, key=errors.__getitem__, default="")
        if not name or errors[name] >= error:
            continue
        # A poor model stays far from y even when mended, but comes close to its best view.
        if any(_mends(images, repairs[name](images), target) for target in (y, reference)):
            warning = (
                f"The output of view {sample.names[i]!r} seems not to have been transformed back: "
                f"its error falls by {1 - errors[name] / error:.0%} if you {name} (axes as in y)."
            )
            yield i, warning


def _mends(before: Array, after: Array, target: Array) -> bool:
    """The distance must halve, and end below that of a blank image."""
    return _distance(after, target) < min(_distance(before, target) / 2, target.size * target.var())


def _distance(a: Array, b: Array) -> float:
    return float(np.sum((a - b) ** 2))


def _repairs(shape: tuple[int, ...]) -> Iterator[tuple[str, Any]]:
    axes = [axis for axis in range(1, len(shape)) if shape[axis] > 1]
    axes = ([axis for axis in axes if shape[axis] > 4] or axes)[-3:]  # not the colour channels
    swaps = [pair for pair in itertools.combinations(axes, 2) if shape[pair[0]] == shape[pair[1]]]
    flips = [some for k in range(len(axes) + 1) for some in itertools.combinations(axes, k)]
    for swap, flip in itertools.product([(), *swaps], flips):
        steps = [f"swap axes {swap[0]} and {swap[1]}"] if swap else []
        if steps := steps + [f"flip axis {axis}" for axis in flip]:
            yield ", then ".join(steps), partial(_turn, swap=swap or (0, 0), flip=flip)
    for axis, shift in itertools.product(axes, (-1, 1)):
        yield f"shift it by {shift:+} along axis {axis}", partial(np.roll, shift=shift, axis=axis)


def _turn(images: Array, swap: tuple[int, ...], flip: tuple[int, ...]) -> NDArray[Any]:
    return np.flip(images.swapaxes(*swap), flip)


def _probabilities_as_logits(sample: Sample) -> Iterator[str]:
    if sample.kind != "logits":
        return
    rows = _spread_rows(len(sample.y), 200)
    for name, view in zip(sample.names, sample.views, strict=True):
        values = view[rows].reshape(len(rows), -1).astype(np.float64)
        sums_to_one = values.shape[1] == 1 or np.abs(values.sum(axis=1) - 1).max() <= SUM_SLACK
        if sums_to_one and values.min() >= 0 and values.max() <= 1:
            yield (
                f"View {name!r} seems to hold probabilities, but kind is logits, so softmax "
                "was applied a second time."
            )


def _too_few(sample: Sample) -> Iterator[str]:
    count = len(sample.y) if sample.groups is None else sample.groups.max() + 1
    if count < FEW:
        yield (
            f"There are only {count} {'examples' if sample.groups is None else 'groups'}, so the "
            f"intervals are wide and rest on a normal approximation. Aim for {FEW} or more."
        )
