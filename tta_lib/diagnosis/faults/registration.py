"""Repairs of an output that was not transformed back: a flip, a turn and a shift."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from tta_lib.diagnosis.faults.common import (
    FEW,
    LEFT,
    MOST_ROWS,
    MOST_VALUES,
    NOTICED,
    SAME,
    Flags,
    Repair,
    centred,
    falls,
    known,
    mean,
    percent,
)
from tta_lib.diagnosis.sample import Indices, Sample
from tta_lib.theory.arguments import Array

CHANNELS = 4  # an axis no longer than this holds colours or coordinates, not places
IMAGES = 32  # on which a move is judged, whatever their size
PIXELS = 32  # in fewer, some move fits each image by luck
LEAST_VALUES = 128  # of all images together, for the same reason
LEFT_OF_FEW = 0.1  # the share of its distance from the peer that a move on few images may leave
IN_LINE = 1.5  # times the peer's error, within which a view is in line with it
GAP_LEFT = 0.2  # or else the share of the gap to the peer's error that a move may leave
GAP_LEFT_BY_EACH = 0.1  # the same for a move for each image, which has more freedom
MOVED_SHARE = 0.25  # of the images, which their own moves must bring clearly nearer to the peer
HALF_LEFT = 0.85  # of the error in half of the image, which a shift that suits it better leaves
NO_SWAP = (0, 0)


class Move(NamedTuple):
    """Applied in this order, to images whose first axis counts them."""

    swap: tuple[int, int]
    flip: tuple[int, ...]
    lags: Indices

    @property
    def turns(self) -> bool:
        return self.swap != NO_SWAP or bool(self.flip)

    def turn(self, images: Array) -> Array:
        return np.flip(images.swapaxes(*self.swap), self.flip)

    def aligned(self, images: Array, target: Array) -> tuple[Array, Array]:
        """The moved images and the target, without the part that came in over a border."""
        return self.turn(images)[_overlap(-self.lags)], target[_overlap(self.lags)]

    def errors(self, images: Array, target: Array) -> tuple[float, float]:
        """Before and after the move, on that same part."""
        moved, kept = self.aligned(images, target)
        return mean((images[_overlap(self.lags)] - kept) ** 2), mean((moved - kept) ** 2)

    def steps(self) -> list[str]:
        steps = [] if self.swap == NO_SWAP else ["swap axes {} and {}".format(*self.swap)]
        steps += [f"flip axis {axis}" for axis in self.flip]
        if shifts := [f"{lag:+} along axis {axis}" for axis, lag in enumerate(self.lags) if lag]:
            steps.append(f"shift it by {' and '.join(shifts)}")
        return steps

    def __str__(self) -> str:
        return ", then ".join(self.steps())


class Errors(NamedTuple):
    """Mean squared distances before and after a move, each of shape (2, images)."""

    view: Array  # from y
    peer: Array  # from y
    apart: Array  # between the view and its peer


class Images(NamedTuple):
    """The whole images on which moves of a view are judged. They are read only when needed."""

    sample: Sample
    i: int
    peer: int
    rows: Indices
    axes: list[int]  # those that hold places

    @property
    def enough(self) -> bool:
        """A few small objects can all be missed in the same direction by luck."""
        return len(self.rows) >= min(FEW, len(self.sample.y))

    def read(self, rows: Indices) -> list[Array]:
        arrays = self.sample.views[self.i], self.sample.views[self.peer], self.sample.y
        labelled = self.sample.labelled(self.sample.y[rows])
        return [np.where(labelled, array[rows].astype(np.float64), np.nan) for array in arrays]

    def best_move(self, rows: Indices) -> Move:
        view, _, y = self.read(rows)
        return _best_move(view, y, self.axes)

    def errors(self, moves: list[Move]) -> Errors:
        """The effect of one move for each image."""
        table = []
        for move, row in zip(moves, self.rows[:, None], strict=True):
            view, peer, y = self.read(row)
            table.append([move.errors(view, y), move.errors(peer, y), move.errors(view, peer)])
        return Errors(*np.moveaxis(np.array(table), 0, -1))


def repair(sample: Sample, i: int, peer: int) -> Repair | None:
    """One move for all images, or else, if that leaves the view out of line, one for each."""
    axes = [axis for axis in range(1, sample.y.ndim) if sample.y.shape[axis] > CHANNELS][-3:]
    if not axes or sample.y.size < LEAST_VALUES or not len(rows := _rows_not_blank(sample)):
        return None
    images = Images(sample, i, peer, rows, axes)
    view, _, y = images.read(rows[: max(MOST_VALUES // sample.y[0].size, 1)])
    move, constant = _best_move(view, y, axes), float(known(y).var())
    errors = images.errors([move] * len(rows))
    found = _one_move(images, move, errors, constant)
    remaining = errors.view[1] if found else errors.view[0]
    if each := _a_move_each(images, remaining, errors.peer[0], constant):
        return each
    if not found and mean(remaining) > IN_LINE * mean(errors.peer[0]):
        return _stretched(images)
    return found


def _rows_not_blank(sample: Sample) -> Indices:
    def is_marked(row: int) -> bool:
        labels = sample.y[row][sample.labelled(sample.y[row])]
        return bool(labels.min() < labels.max())

    drawn = np.random.default_rng(0).permutation(len(sample.y))[:MOST_ROWS]
    return np.fromiter(itertools.islice(filter(is_marked, drawn), IMAGES), np.intp)


def _one_move(images: Images, move: Move, errors: Errors, constant: float) -> Repair | None:
    before, after = mean(errors.view, axis=1)
    peer_before, peer_after = mean(errors.peer, axis=1)
    apart_before, apart_after = mean(errors.apart, axis=1)
    shared = bool(peer_after < peer_before)
    nears_y = after < min(LEFT * before, constant) or (not shared and falls(*errors.view))
    # A poor model stays far from y even when mended, but it comes close to its peer.
    share = LEFT if images.enough else LEFT_OF_FEW
    nears_peer = after < before and apart_after < min(share * apart_before, constant)
    if not ((images.enough and nears_y) or nears_peer):
        return None
    peer = min(peer_before, peer_after)
    close = after < IN_LINE * peer or after - peer < GAP_LEFT * (before - peer)
    if not close and after > constant:  # among so many moves, one helps even a shuffled view a bit
        return None
    found = _in_words(f"if you {move}", after / before, shared)
    # A model can itself be off by a pixel or a time step, but it cannot mirror its output.
    clearly_this_view = not shared and (nears_peer or after < LEFT * before)
    if not (move.turns or clearly_this_view):
        found = found._replace(sound_reading="the model itself places its output slightly off")
    return found._replace(in_line=close and not _a_half_needs_another_shift(images, move))


def _stretched(images: Images) -> Repair | None:
    """A zoom about the centre, which no shift of the whole image improves. It is never named."""
    stay = Move(NO_SWAP, (), np.zeros(images.sample.y.ndim, np.intp))
    if not _a_half_needs_another_shift(images, stay):
        return None
    return Repair("out_of_line", "", shared=False, in_line=False, left=1.0)


def _a_half_needs_another_shift(images: Images, move: Move) -> bool:
    """After a zoom or a slanted rotation, no single shift suits all parts of the images."""
    if not images.enough:
        return False
    table = []
    for row in images.rows[:, None]:
        view, _, y = images.read(row)
        table.append(_errors_of_halves(*move.aligned(view, y), images.axes))
    unshifted, *shifted = np.moveaxis(np.array(table), 0, -1)  # each of shape (halves, images)
    pairs = (pair for errors in shifted for pair in zip(unshifted, errors, strict=True))
    return any(
        mean(after) < HALF_LEFT * mean(before) and falls(before, after) for before, after in pairs
    )


def _errors_of_halves(image: Array, y: Array, axes: list[int]) -> list[list[float]]:
    """Without a shift and with each shift by one step, the error in each half along each axis."""
    axes = [axis for axis in axes if y.shape[axis] >= 4]  # a border and two halves
    inner = tuple(slice(1, -1) if axis in axes else slice(None) for axis in range(y.ndim))
    shifted = (np.roll(image, step, axis) for axis in axes for step in (1, -1))
    table = []
    for moved in itertools.chain([image], shifted):
        squares = (moved - y)[inner] ** 2
        table.append([mean(half) for axis in axes for half in np.array_split(squares, 2, axis)])
    return table


def _a_move_each(images: Images, remaining: Array, peers: Array, constant: float) -> Repair | None:
    """`remaining` and `peers` are each image's errors: the view's so far, and its peer's."""
    if not images.enough or images.sample.y[0].size < PIXELS:
        return None
    if mean(peers) > LEFT * mean(remaining):
        return None
    worst = images.rows[[np.argmax(np.nan_to_num(remaining - peers))]]
    if not images.best_move(worst).steps():  # which spares the search of the other images
        return None
    moves = [images.best_move(row) for row in images.rows[:, None]]
    errors = images.errors(moves)
    before, after = mean(errors.view, axis=1)
    apart_before, apart_after = mean(errors.apart, axis=1)
    peer = mean(errors.peer[0])
    closes_the_gap = after - peer < GAP_LEFT_BY_EACH * (before - peer)
    in_line = closes_the_gap and apart_after < LEFT * apart_before
    if np.sum(errors.apart[1] < LEFT * errors.apart[0]) < MOVED_SHARE * len(moves):
        return None
    if not (in_line and after < LEFT * min(constant, before, mean(remaining))):
        return None
    examples = list(dict.fromkeys(str(move) for move in moves if move.steps()))[:2]
    how = f"with a flip or shift that differs from image to image, such as: {'; '.join(examples)}"
    return _in_words(how, after / before, shared=False)


def _in_words(how: str, left: float, shared: bool) -> Repair:
    text = (
        f"seems not to have been transformed back: its error falls by {percent(1 - left)} {how} "
        "(the axes are numbered as in y)."
    )
    question = "Is y flipped, turned or shifted against the model's inputs?"
    return Repair("not_transformed_back", text, shared, left=left, question=question)


def _best_move(images: Array, y: Array, axes: list[int]) -> Move:
    """For each flip and turn, the peak of the cross-correlation with y gives the shift."""
    spectrum, deviations = fft.rfftn(centred(y), axes=axes), centred(images)
    turns = list(_turns(y.shape, axes))
    peaks = [_peak(spectrum, turn.turn(deviations), axes) for turn in turns]
    heights = np.array([height for height, _ in peaks])
    simplest = int(np.argmax(_are_highest(heights)))
    return _refined(turns[simplest]._replace(lags=peaks[simplest][1]), images, y, axes)


def _peak(spectrum: NDArray[Any], images: Array, axes: list[int]) -> tuple[float, Indices]:
    """The highest cross-correlation with y, and the shortest shift that reaches it."""
    sizes, others = np.take(images.shape, axes), tuple(set(range(images.ndim)) - set(axes))
    cross = spectrum * fft.rfftn(images, axes=axes).conj()
    correlation = fft.irfftn(cross.sum(axis=others), sizes)
    shifts = (np.argwhere(_are_highest(correlation)) + sizes // 2) % sizes - sizes // 2
    lags = np.zeros(images.ndim, np.intp)
    lags[axes] = shifts[np.abs(shifts).sum(axis=1).argmin()]
    return correlation.max(), lags


def _are_highest(values: Array) -> Flags:
    return values >= values.max() - SAME * abs(values.max())


def _turns(shape: tuple[int, ...], axes: list[int]) -> Iterator[Move]:
    swaps = [pair for pair in itertools.combinations(axes, 2) if shape[pair[0]] == shape[pair[1]]]
    flips = [some for k in range(len(axes) + 1) for some in itertools.combinations(axes, k)]
    for swap, flip in itertools.product([NO_SWAP, *swaps], flips):
        yield Move(swap, flip, np.zeros(len(shape), np.intp))


def _refined(move: Move, images: Array, y: Array, axes: list[int]) -> Move:
    """A shift that pads, and does not wrap, biases the peak. Step on while the overlap improves."""

    def left(move: Move) -> float:
        if np.any(2 * np.abs(move.lags) > y.shape):
            return np.inf
        before, after = move.errors(images, y)
        return float(after / before) if before > 0 and after >= 0 else np.inf

    units = np.eye(y.ndim, dtype=np.intp)[axes]
    while True:
        step = min((move._replace(lags=move.lags + unit) for unit in [*units, *-units]), key=left)
        if not left(step) < NOTICED * left(move):
            return move
        move = step


def _overlap(lags: Indices) -> tuple[slice, ...]:
    return tuple(slice(lag, None) if lag >= 0 else slice(lag) for lag in lags)
