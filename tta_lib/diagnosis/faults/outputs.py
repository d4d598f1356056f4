"""Repairs of a regression's outputs that are exchanged, or have a wrong scale, offset or sign."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from tta_lib.diagnosis.faults.common import (
    CLEAR,
    LEFT,
    LUCK,
    SAME,
    SIMPLER,
    Flags,
    Glance,
    Repair,
    are_probabilities,
    centred,
    falls,
    known,
    listed,
    mean,
    percent,
    renumbered,
)
from tta_lib.diagnosis.faults.patterns import depends_on
from tta_lib.diagnosis.sample import Indices
from tta_lib.theory.arguments import Array

MOST_OUTPUTS = 300  # to look at one by one: enough for the keypoints of a whole body
LUCK_OF_ANY = 1e-3  # the chance that noise passes the test in any one of the outputs
LEAST_LABELS = 6  # of an output; a line fits fewer by luck
UNSURE_SLOPE = 0.1  # on a 0/1 target, an unsure model explains any slope above this
OTHER_UNIT = 10  # a slope above this, or below its inverse, is a change of unit and not a bias

# As shares of a constant's squared error:
ACCURATE = 0.1
USEFUL = 0.6
USELESS = 0.9
HARMFUL = 1.5

# As multiples of the squared error of a sound view:
AS_GOOD = 1 / 0.6
IN_LINE = 4
MUCH_WORSE = 10
GROSS = 400


class Layout(NamedTuple):
    """A view, its peer and y, each arranged as (outputs, rows, places)."""

    noun: str  # what one output is called; empty if everything is one output
    names: list[str]
    view: Array
    peer: Array
    y: Array


class Fit(NamedTuple):
    """For each output of y, the output of the view that follows it, and along which line."""

    source: Indices
    slope: Array
    offset: Array

    @property
    def exchanged(self) -> Flags:
        return self.source != np.arange(len(self.source))

    @property
    def rescaled(self) -> Flags:
        return ((self.slope != 1) | (self.offset != 0)).ravel()

    @property
    def changes_unit(self) -> Flags:
        return np.abs(np.log(np.abs(self.slope.ravel()))) > np.log(OTHER_UNIT)

    def undo(self, view: Array) -> Array:
        return (view[self.source] - self.offset) / self.slope


def repair(glance: Glance, i: int, peer: int) -> Repair | None:
    """The simplest repair: of the whole output, of its channels, or of its values one by one."""
    best = None
    for layout in layouts(glance, i, peer):
        # A poor model stays far from y when mended, but it comes close to its peer.
        for target in (layout.y, layout.peer):
            found = _mend(layout, target, lambda: cancels(glance, peer))
            if found and (best is None or SIMPLER * found.left < best.left):
                best = found
    return best


def cancels(glance: Glance, peer: int) -> bool:
    """Do the views' biases cancel, so that their average is in line with the best view?"""
    average = sum(glance.views()) / len(glance.sample.views)
    peers_error = mean((glance.view(peer) - glance.y) ** 2)
    return bool(mean((average - glance.y) ** 2) < IN_LINE * peers_error)


def is_gross(faulty: Any, sound: Any, constant: Any) -> Any:
    """Is a squared error too large for the bias of a sound view, beside the other two errors?"""
    harmful = (faulty > MUCH_WORSE * sound) & (faulty > HARMFUL * constant)
    return harmful | (faulty > GROSS * sound)


def holds_masks(y: Array) -> bool:
    return bool(np.isin(known(y), [0, 1]).all())


def layouts(glance: Glance, i: int, peer: int) -> Iterator[Layout]:
    """The values as one output, then as channels, then as an output each."""
    arrays, n, axis = [glance.view(i), glance.view(peer), glance.y], len(glance.y), glance.axis + 1
    yield Layout("", [""], *(a.reshape(1, n, -1) for a in arrays))
    if glance.y.ndim > 2 and 1 < (count := glance.y.shape[axis]) <= MOST_OUTPUTS:
        channels = (np.moveaxis(a, axis, 0).reshape(count, n, -1) for a in arrays)
        yield Layout(f"axis {axis}'s channel", list(map(str, range(count))), *channels)
    is_mask = glance.y.ndim > 2 and holds_masks(glance.y)  # whose single pixels say too little
    if 1 < glance.sample.y[0].size <= MOST_OUTPUTS and not is_mask:
        names = [str(at if len(at) > 1 else at[0]) for at in np.ndindex(glance.y.shape[1:])]
        yield Layout("output", names, *(a.reshape(n, -1).T[..., None] for a in arrays))


def _mend(layout: Layout, target: Array, biases_cancel: Callable[[], bool]) -> Repair | None:
    """Fit the view to the target, and keep the outputs for which that is clearly a repair."""
    _, names, view, peer, y = layout
    source = _sources(view, target)
    fit = Fit(source, *simplest_line(view[source], target))
    if not (fit.exchanged | fit.rescaled).any():
        return None
    before = error(view, y)
    shared = error(fit.undo(peer), y) < error(peer, y)
    unsure = _merely_unsure(layout, fit)
    # A bias that the views share is the model's own, unless it leaves the model useless.
    models_own = shared & (before <= USELESS * constant_error(y))
    mended = _clearly_mended(layout, fit, target, fit.exchanged | ~(models_own | unsure))
    if not mended.any():
        return None
    repaired = view.copy()
    repaired[mended] = np.where(unsure[:, None, None], view[source], fit.undo(view))[mended]
    after, is_shared = error(repaired, y), bool(shared[mended].all())
    moves = {names[k]: names[source[k]] for k in np.flatnonzero(mended & fit.exchanged)}
    faults = [renumbered(f"{layout.noun}s", moves)] if moves else []
    faults += _lines_in_words(layout, fit, mended & ~unsure & fit.rescaled)
    share = percent(1 - after[mended].sum() / before[mended].sum())
    gross = (is_gross(before, after, constant_error(y)) | fit.changes_unit)[mended].any()
    wrong_sign = not is_shared and np.any(fit.slope[mended] < 0)
    spoils_the_average = gross and (is_shared or not biases_cancel())
    broken = bool(moves) or wrong_sign or spoils_the_average
    return Repair(
        code="outputs_exchanged" if moves else "scale_or_offset",
        text=f"{listed(faults, last='; it ')}. Undoing this lowers its error there by {share}.",
        shared=is_shared,
        sound_reading="" if broken else _sound_reading(is_shared),
        in_line=_is_in_line(layout, repaired, is_shared),
        left=np.nansum(after) / np.nansum(before),
    )


def _sound_reading(shared: bool) -> str:
    if shared:
        return "the model is strongly biased on these examples"
    return "the augmentation biases the model, which is harmless if other views cancel the bias"


def _is_in_line(layout: Layout, repaired: Array, shared: bool) -> bool:
    """Is the repaired view about as good as a sound one, or is the rest of its error just noise?"""
    if shared:
        allowed = ACCURATE * mean(constant_error(layout.y))
    else:
        allowed = IN_LINE * mean((layout.peer - layout.y) ** 2)
    errors = repaired - layout.y
    if mean(errors**2) < allowed:
        return True
    return not depends_on(errors.swapaxes(0, 1), layout.y.swapaxes(0, 1))


def _merely_unsure(layout: Layout, fit: Fit) -> Flags:
    """Probabilities of a 0/1 target have a slope below 1 whenever the model is unsure."""
    probabilities = holds_masks(layout.y) and are_probabilities(layout.view)
    return (fit.slope.ravel() >= UNSURE_SLOPE) & probabilities


def _clearly_mended(layout: Layout, fit: Fit, target: Array, candidates: Flags) -> Flags:
    """The candidates whose error the fit cuts by much, and by more than luck."""
    _, _, view, peer, y = layout
    undone = fit.undo(view)
    shrinkage = np.maximum(fit.slope.ravel() ** 2, 1)  # shrinking the noise earns no credit
    nearer = shrinkage * error(undone, target) < LEFT * error(view, target)
    useful = error(undone, y) < np.maximum(USEFUL * constant_error(y), AS_GOOD * error(peer, y))
    enough = np.sum(~np.isnan(y), axis=(1, 2)) >= LEAST_LABELS
    mended, level = candidates & nearer & useful & enough, min(LUCK, LUCK_OF_ANY / len(y))
    for k in np.flatnonzero(mended):
        mended[k] = falls(error(view[k], y[k]), shrinkage[k] * error(undone[k], y[k]), level)
    return mended


def _lines_in_words(layout: Layout, fit: Fit, outputs: Flags) -> Iterator[str]:
    """One phrase for each group of outputs that the same line repairs."""
    own_errors, waiting = error(fit.undo(layout.view), layout.y), outputs.copy()
    while waiting.any():
        k = waiting.argmax()
        undone = Fit(fit.source, fit.slope[k], fit.offset[k]).undo(layout.view)
        group = waiting & (error(undone, layout.y) <= SIMPLER * own_errors)
        line = _in_words(fit.slope[group].mean(), fit.offset[group].mean())
        yield line + where(layout, group)
        waiting &= ~group


def where(layout: Layout, outputs: Flags) -> str:
    if not layout.noun:
        return ""
    noun = f"{layout.noun}s" if outputs.sum() > 1 else layout.noun
    return f" in {noun} {listed(np.array(layout.names)[outputs])}"


def error(a: Array, b: Array) -> Array:
    """The mean squared distance, for each index of the first axis."""
    return mean(np.square(a - b).reshape(len(a), -1), axis=1)


def constant_error(y: Array) -> Array:
    """For each output, the error of the best constant prediction."""
    return error(y, _level(y))


def _level(values: Array) -> Array:
    return mean(values, axis=(1, 2), keepdims=True)


def _sources(view: Array, target: Array) -> Indices:
    """For each output of the target, the output of the view that follows it."""
    a, b = (centred(x.reshape(len(x), -1), axis=1) for x in (target, view))
    a, b = (np.nan_to_num(x / np.linalg.norm(x, axis=1, keepdims=True)) for x in (a, b))
    # The channels of a mask are each other's opposites, so there the sign counts.
    correlation = np.maximum(a @ b.T, 0) if holds_masks(target) else np.abs(a @ b.T)
    cost = 1 + SAME - correlation.clip(max=1) ** 2
    counts = np.sum(~np.isnan(target), axis=(1, 2))[:, None]
    moves = np.where(correlation > np.tanh(CLEAR / np.sqrt(counts - 3)), cost, np.inf)
    np.fill_diagonal(moves, LEFT * np.diag(cost))
    return linear_sum_assignment(moves)[1]


def simplest_line(view: Array, target: Array) -> Array:
    """The simplest slope and offset that give each output of the view from the target's.

    Fitted this way round, the line ignores noise, and undoing it harms a calibrated model.
    """
    level, centre = _level(view), _level(target)
    free = _level((view - level) * (target - centre)) / _level((target - centre) ** 2)
    through_zero = _level(view * target) / _level(target**2)
    sign, zero = np.where(free < 0, -1, 1), np.zeros_like(level)
    lines = [  # the simplest first
        (zero + 1, zero),
        (sign, zero),
        (sign, level - sign * centre),
        (through_zero, zero),
        (free, level - free * centre),
    ]
    errors = np.array([_level((view - a * target - b) ** 2) for a, b in lines])
    simplest = np.argmax(errors <= SIMPLER * np.fmin.reduce(errors), axis=0)
    return np.take_along_axis(np.array(lines), simplest[None, None], axis=0)[0]


def _in_words(slope: float, offset: float) -> str:
    if slope == 1:
        return f"has an offset of about {offset:+.3g}"
    line = f"about {slope:.3g} times y"
    if offset:
        line += f" {offset:+.3g}"
    fault = "runs against y, with the wrong sign" if slope < 0 else "is off in scale"
    return f"{fault} ({line})"
