"""Views that no repair explains. Their faults say what was seen, and do not claim a cause."""

import numpy as np

from tta_lib.diagnosis.faults import outputs, targets
from tta_lib.diagnosis.faults.common import (
    FEW,
    LUCK,
    SAME,
    Fault,
    Flags,
    Glance,
    known,
    mean,
    median,
    rounded,
    span,
)
from tta_lib.diagnosis.faults.outputs import Layout
from tta_lib.diagnosis.faults.patterns import depends_on
from tta_lib.diagnosis.sample import Sample
from tta_lib.theory.arguments import Array

FAR = 25  # times the best view's squared error, which is five times its size
WILD = 100  # times a constant's squared error, which is ten times the spread of y
BIASED = 0.6  # of a constant's squared error, in the bias alone
STEADY = 0.05  # of the typical squared error, which is left when a steady error is taken away
COARSE = 10  # with fewer values than this, predictions can be constant or exact by luck
MISSES = 10  # of the next best view, beside which a view with none is suspect

ALL_CONSTANT = Fault(
    "constant_view",
    (),
    False,
    "Every view is a constant: it gives the same prediction for every example. Either the examples "
    "never reached the model, or the model has learnt nothing about them.",
)


def constant_views(glance: Glance) -> dict[int, Fault]:
    """The views that give every example the same prediction, by their numbers."""
    sample = glance.sample
    constant = [i for i in range(len(sample.views)) if _is_constant(sample, i)]
    if not constant:
        return {}
    # In a sound pipeline, a classifier can fall back on its prior, and hard masks can be empty.
    graded = any(len(np.unique(known(view))) >= COARSE for view in glance.views())
    broken = graded and not sample.classifies and len(sample.y) >= FEW
    found = {}
    for i in constant:
        message = (
            f"View {sample.names[i]!r} is constant: it gives the same prediction for every "
            "example. Either it is no prediction, such as an array that was never filled, or its "
            "augmentation erases the input. Mend it or leave it out."
        )
        found[i] = Fault("constant_view", (sample.names[i],), broken, message)
    return found


def _is_constant(sample: Sample, i: int) -> bool:
    """Reads on only while the rows agree, which for a sound view is one block."""
    low, high, compared = np.inf, -np.inf, False
    for rows in sample.split(np.arange(len(sample.y))):
        values = sample.views[i][rows].astype(np.float64)
        if not sample.classifies:
            values[~sample.labelled(sample.y[rows])] = np.nan
        compared |= bool(np.any(np.sum(~np.isnan(values), axis=0) + np.isfinite(low) > 1))
        low, high = np.fmin(low, np.fmin.reduce(values)), np.fmax(high, np.fmax.reduce(values))
        if np.any(low < high):
            return False
    return compared


def copy_of_y(glance: Glance, risks: Array, best: int, second: int) -> Fault | None:
    if not risks[best] < SAME * risks[second]:
        return None
    # Where y has few values, a sound view may hit them all, unless the next best is far from that.
    y = known(glance.y)
    misses = len(glance.sample.y) * risks[second] / (np.ptp(y) or 1) ** 2
    if len(np.unique(y)) < COARSE and misses < MISSES:
        return None
    name = glance.sample.names[best]
    message = f"View {name!r} equals y. If it is a copy of the targets, leave it out."
    return Fault("copy_of_y", (name,), True, message)


def filler(glance: Glance, i: int) -> Fault | None:
    view, name = glance.view(i), glance.sample.names[i]
    if (value := targets.distant_value(view, lambda: [glance.y])) is None:
        return None
    message = (
        f"View {name!r} {targets.filler_in_words(view, value)}. If {value:g} stands for a missing "
        "prediction, it spoils the average. Drop those examples from y and from every view."
    )
    return Fault("filler_in_view", (name,), True, message)


def far_out_of_line(glance: Glance, i: int, peer: int) -> Fault | None:
    """A view or an output that is far worse than its peer's, with more than noise as the cause."""
    for layout in reversed(list(outputs.layouts(glance, i, peer))):
        if layout.noun and outputs.holds_masks(layout.y):  # a poor view may miss a rare class
            continue
        typical, peers = _typical(layout.view - layout.y), _typical(layout.peer - layout.y)
        far = (typical > FAR * peers) & (_labelled_rows(layout) >= FEW)
        if not far.any():
            continue
        wild = far & (typical > WILD * outputs.constant_error(layout.y))
        stray = wild | (far & _biased(layout))
        if not stray.any() and _systematic(layout, far):
            stray = far
        if stray.any():
            return _out_of_line(glance, i, peer, layout, stray, wild=bool(wild.any()))
    return None


def out_of_line(glance: Glance, i: int, peer: int) -> Fault:
    """For a view that some repair improves, but does not bring into line."""
    whole = next(outputs.layouts(glance, i, peer))
    return _out_of_line(glance, i, peer, whole, np.array([True]), wild=False)


def _typical(errors: Array) -> Array:
    """For each output, the median over the rows of the mean squared error."""
    return median(mean(errors**2, axis=2), axis=1)


def _labelled_rows(layout: Layout) -> Array:
    return np.any(~np.isnan(layout.y), axis=2).sum(axis=1)


def _biased(layout: Layout) -> Flags:
    slope, offset = outputs.simplest_line(layout.view, layout.y)
    line = slope * layout.y + offset
    bias, noise = outputs.error(line, layout.y), outputs.error(line, layout.view)
    chance = (1 + bias / noise) ** (1 - _labelled_rows(layout) / 2)  # the F test of a line
    return (bias > BIASED * outputs.constant_error(layout.y)) & (chance < LUCK / len(bias))


def _systematic(layout: Layout, chosen: Flags) -> bool:
    """Are the errors of these outputs much the same in most rows, or do they depend on y?"""
    errors = (layout.view - layout.y)[chosen]
    deviations = errors - median(errors, axis=1)[:, None]
    if np.any(_typical(deviations) < STEADY * _typical(errors)):
        return True
    return depends_on(errors.swapaxes(0, 1), layout.y.swapaxes(0, 1))


def _out_of_line(
    glance: Glance, i: int, peer: int, layout: Layout, stray: Flags, wild: bool
) -> Fault:
    names = glance.sample.names
    view, other, y = layout.view[stray], layout.peer[stray], layout.y[stray]
    error, peers = mean((view - y) ** 2), mean((other - y) ** 2)
    gross = outputs.is_gross(error, peers, outputs.constant_error(y).mean())
    broken = wild or bool(gross and not outputs.cancels(glance, peer))
    where = "" if stray.all() else outputs.where(layout, stray)
    message = (
        f"View {names[i]!r} is out of line with the other views{where}: its mean squared error is "
        f"{rounded(error)}, against {rounded(peers)} for view {names[peer]!r}. It runs "
        f"{span(view)}, and y runs {span(y)}. None of the repairs that were tried brings it into "
        "line. Check that its output was transformed back, also after a zoom or a rotation. If it "
        "is no prediction, but an id or some other column, leave it out."
    )
    if not broken:
        message += " If the pipeline is right, this augmentation simply harms the model."
    return Fault("out_of_line", (names[i],), broken, message)
