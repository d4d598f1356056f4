"""A y that is not the sort of thing that the views predict, or that `kind` says."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from tta_lib.diagnosis.faults.common import (
    CLEAR,
    FEW,
    FEW_LABELS,
    Fault,
    Glance,
    are_probabilities,
    known,
    of_each_view,
    span,
)
from tta_lib.diagnosis.sample import Sample
from tta_lib.theory.arguments import Array

GAP = 3  # a filler such as 255 lies this many times the range of the other values from them
RECURS = 5  # times, at the least, so that a filler is no mere outlier
UNFORESEEN = 7 / 8  # of that gap, by which the predictions typically miss the filler
MANY_LEVELS = 20  # a y with more values than this is a measurement or a count, as a rule
SOME_HOLES, MOSTLY_HOLES = 0.1, 0.5  # shares of y that a filler such as 0 may take
HOLE_MISSED = 0.5  # of the usual distance of y from that filler, by which the views miss it
REST_FITTED = 0.4  # of that miss, by which a view misses the other values of y
SAME_LEVELS = 0.75  # the share of a view's values that must be values of y, for class labels
MOSTLY_EXACT = 0.5  # the share of class labels that a useful model gets exactly right
REPEATS = 4  # times that each value of a short scale occurs, on average
ORDERED = 0.4  # of the squared size of a random mistake; mistakes in a rating are smaller
UNORDERED = 0.3  # of that size; mistakes among classes are larger, and they also skip values
SKIPS = 1 / 3  # the least share of the mistakes that skip a value, among unordered classes
TELLING_LEVELS = 4  # on a shorter scale, every mistake is near the right value
CONFIDENT = 0.5  # a probability above this predicts that something is there
BEYOND_ONE = 1.25  # a mean of y that no probability can be predicting
LINEAR = 0.9  # a correlation with y at which a scale or an offset is the likelier fault

UNEXPLAINED = Fault(
    "incomparable_y",
    (),
    False,
    "All the views differ from y in a systematic way, which no flip, shift, scale or offset "
    "explains. Either y is in other coordinates or units than the predictions, or the model is "
    "strongly biased on these examples.",
)


def faults(glance: Glance) -> Iterator[Fault]:
    sample = glance.sample
    if fault := _constant(sample):
        yield fault
    levels = np.unique(known(glance.y))
    if sample.classifies or len(levels) < 2:
        return
    if fault := _distant_filler(glance) or _holes(glance):
        yield fault
    # Hard masks may be averaged: with two levels, their mean is a share of the votes.
    may_be_labels = len(levels) > 2 or sample.y[0].size == 1
    if may_be_labels and _views_hold(glance, levels):
        yield from _class_labels(glance, levels)
    elif levels.tolist() == [0, 1]:
        yield from _binary(glance)


def _constant(sample: Sample) -> Fault | None:
    if sample.classifies and len(sample.y) < FEW_LABELS:
        return None
    values: set[float] = set()
    for rows in sample.split(np.arange(len(sample.y))):
        labels = sample.y[rows][sample.labelled(sample.y[rows])]
        values |= {float(labels.min()), float(labels.max())}
        if len(values) > 1:
            return None
    message = (
        f"y is constant: every value is {values.pop():g}. Either it is the wrong column, or all "
        "your examples really have that target. The views were not checked against it."
    )
    return Fault("constant_y", (), False, message)


def distant_value(values: Array, others: Callable[[], Iterable[Array]]) -> float | None:
    """An end of the range that recurs, lies far from the rest, and is not echoed by the others."""
    for value in (np.nanmax(values), np.nanmin(values)):
        marked, rest = values == value, known(values[values != value])
        if marked.sum() < RECURS or not rest.size:
            continue
        gap = np.abs(rest - value).min()
        apart = gap > GAP * np.ptp(rest) > 0
        if value == -1 and set(np.unique(rest)) == {0, 1}:  # a mask, or else a scale of three
            apart = all(are_probabilities(other) for other in others())
        if apart and all(abs(np.median(x[marked]) - value) > UNFORESEEN * gap for x in others()):
            return float(value)
    return None


def filler_in_words(values: Array, filler: float) -> str:
    values = known(values)
    share, rest = float(f"{100 * np.mean(values == filler):.2g}"), values[values != filler]
    return f"is {filler:g} in {share:g}% of its places, and otherwise runs {span(rest)}"


def _distant_filler(glance: Glance) -> Fault | None:
    value = distant_value(glance.y, glance.views)
    return None if value is None else _filler(glance, value, broken=True)


def _holes(glance: Glance) -> Fault | None:
    """A frequent value, such as 0 in a depth map, at which the views predict as anywhere else."""
    levels, counts = np.unique(known(glance.y), return_counts=True)
    value, share = levels[counts.argmax()], counts.max() / counts.sum()
    if len(levels) <= MANY_LEVELS or share < SOME_HOLES or counts.max() < FEW:
        return None
    holes, rest = glance.y == value, glance.labelled & (glance.y != value)
    at_holes, elsewhere = np.inf, np.inf
    for view in glance.views():
        at_holes = min(at_holes, np.median(np.abs(view[holes] - value)))
        elsewhere = min(elsewhere, np.median(np.abs(view - glance.y)[rest]))
    missed = at_holes > HOLE_MISSED * np.median(np.abs(glance.y[rest] - value))
    if missed and elsewhere < REST_FITTED * at_holes:
        return _filler(glance, value, broken=bool(share > MOSTLY_HOLES))
    return None


def _filler(glance: Glance, value: float, broken: bool) -> Fault:
    message = (
        f"y {filler_in_words(glance.y, value)}. The views do not predict {value:g} there. If it "
        f'means "no label", leave those places out with the option ignore={value:g}.'
    )
    if not broken:
        message += " If it is a real target, the model is missing it."
    return Fault("filler_in_y", (), broken, message)


def _views_hold(glance: Glance, levels: Array) -> bool:
    """Are the values of y whole numbers that recur, and do the views hold the same ones?"""
    if np.any(levels % 1) or 2 * len(levels) > glance.labelled.sum():
        return False
    views = map(known, glance.views())
    return all(not np.any(v % 1) and np.isin(v, levels).mean() >= SAME_LEVELS for v in views)


def _class_labels(glance: Glance, levels: Array) -> Iterator[Fault]:
    """A wrong count or rating is near the right one, but a wrong class can be any other class."""
    y = known(glance.y)
    foreground = y != np.median(y)  # a blank background is hit exactly in grey pictures too
    exact = any(np.mean((known(v) == y)[foreground]) > MOSTLY_EXACT for v in glance.views())
    short = len(levels) <= MANY_LEVELS and REPEATS * len(levels) <= len(y)
    size, skips = _mistakes(glance, levels)
    could_be_map = short and glance.y.ndim > 2  # nested regions are numbered in order
    unordered = size > UNORDERED and skips > SKIPS
    ordered = size < ORDERED and not unordered and not could_be_map
    if ordered or not (exact or short):
        return
    message = (
        f"The views and y hold the same {len(levels)} whole numbers. If these are class labels, "
        "their average means nothing. Give each view's probabilities or logits instead, and set "
        "kind. For label maps, give probability maps and a one-hot y."
    )
    broken = exact and unordered and len(levels) >= TELLING_LEVELS
    if not broken:
        message += " If they are counts, ratings or votes, the input is fine as it is."
    yield Fault("class_labels", (), broken, message)


def _mistakes(glance: Glance, levels: Array) -> tuple[float, float]:
    """How far apart the views are when they differ, and how often they then skip a value.

    The distance is squared, and is a share of that between two different values of y. The views
    are compared with their median, since noisy labels would put any view far from y.
    """
    y, views = known(glance.y), np.array([known(view) for view in glance.views()])
    middle = np.quantile(views, 0.5, axis=0, method="lower")
    if np.sum(views != middle) < FEW:
        middle = y
    wrong = views != middle
    if wrong.sum() < FEW:
        return ORDERED, 0.0  # too few mistakes to tell, which leaves a caution
    shares = np.unique(y, return_counts=True)[1] / len(y)
    at_random = 2 * y.var() / (1 - shares @ shares)
    steps = np.abs(np.searchsorted(levels, views) - np.searchsorted(levels, middle))[wrong]
    return float(np.mean((views - middle)[wrong] ** 2) / at_random), float(np.mean(steps > 1))


def _binary(glance: Glance) -> Iterator[Fault]:
    """y holds only 0 and 1, and is scored as regression."""
    logits = [_are_logits(known(view), known(glance.y)) for view in glance.views()]
    if glance.sample.y[0].size > 1:
        text = (
            "seems to hold logits, but y holds masks or tags of 0 and 1. Apply the model's sigmoid "
            "or softmax first."
        )
        yield from of_each_view(glance.sample, logits, "logits_for_masks", True, text)
        return
    kind = "probabilities" if all(map(are_probabilities, glance.views())) else "logits"
    message = (
        "y holds a 0 or a 1 for each example, but kind is regression. If the views are a "
        f"classifier's {kind}, set kind to {kind}, and the report will also give the accuracy."
    )
    if not any(logits):
        message += " If they are meant to estimate y directly, the input is fine as it is."
    yield Fault("binary_y", (), any(logits), message)


def _are_logits(view: Array, y: Array) -> bool:
    return bool(view.min() < 0 and view.max() > 1 and np.median(np.abs(view - y)) > 1)


def incomparable(glance: Glance) -> Fault | None:
    """A y that lies where the views cannot reach, and that no scale or offset would explain."""
    if glance.sample.classifies or len(glance.y) < FEW:
        return None
    y = known(glance.y)
    total, ends = np.zeros_like(y), []
    for view in map(known, glance.views()):
        total += view
        ends += [view.min(), view.max()]
    average, reach = total / len(glance.sample.views), np.array(ends)
    if abs(np.corrcoef(average, y)[0, 1]) > LINEAR:
        return None
    seen = (
        f"y cannot be compared with the predictions: y runs {span(y)}, and the views {span(reach)}."
    )
    if are_probabilities(reach) and _exceeds_one(y[average > CONFIDENT]):
        advice = (
            "If y numbers objects or classes, give masks of 0 and 1 instead, such as y > 0. "
            "Otherwise, put the predictions and y on the same scale."
        )
    elif reach.max() < y.min() or reach.min() > y.max():
        advice = "Is y the right column, and is it on the same scale as the predictions?"
    else:
        return None
    return Fault("incomparable_y", (), True, f"{seen} {advice}")


def _exceeds_one(y: Array) -> bool:
    return len(y) >= FEW and y.mean() - CLEAR * y.std() / np.sqrt(len(y)) > BEYOND_ONE
