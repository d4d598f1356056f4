"""Answers and usual mistakes for lesson 10."""

import itertools

import numpy as np
from scipy.special import stdtrit

from tta_lib.exercises.exercise import Exercise

_rng = np.random.default_rng(10)
_OUTPUTS = [
    (np.arange(height * width).reshape(height, width),)
    for height, width in [(2, 2), (3, 3), (2, 4)]
]
_GROUPED = [
    (_rng.normal(1, 1, count)[groups] + _rng.normal(size=len(groups)), groups)
    for count, size in [(3, 2), (4, 10), (12, 5)]
    for groups in [_rng.permutation(np.repeat(np.arange(count), size))]
]


def _means(gains: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.bincount(groups, gains) / np.bincount(groups)


def _margin(values: np.ndarray, freedom: float | None = None, ddof: int = 1) -> float:
    quantile = stdtrit(freedom or len(values) - 1, 0.975)
    return quantile * values.std(ddof=ddof) / np.sqrt(len(values))


def _fewest_corrected(sides: int) -> int:
    return next(count for count in itertools.count(1) if sides * 0.5**count < 0.05)


EXERCISES = {
    1: Exercise(
        answer=lambda output: np.roll(np.rot90(output, -1), -1, axis=1),
        cases=_OUTPUTS,
        hint="Undo each step, the last one first. Test that invert(apply(image)) equals image.",
        mistakes={
            "The order is wrong: the last step is the first to be undone.": (
                lambda output: np.rot90(np.roll(output, -1, axis=1), -1)
            ),
            "That applies the view again, which undoes a flip but not a turn or a shift.": (
                lambda output: np.rot90(np.roll(output, 1, axis=1))
            ),
            "The turn is undone, but the output is still off by a pixel.": (
                lambda output: np.rot90(output, -1)
            ),
            "The shift goes the wrong way, which leaves the output off by two pixels.": (
                lambda output: np.roll(np.rot90(output, -1), 1, axis=1)
            ),
        },
    ),
    2: Exercise(
        answer=lambda gains, groups: _margin(_means(gains, groups)),
        cases=_GROUPED,
        hint="Average within each group first, then treat those means as the sample.",
        mistakes={
            "That takes the examples as independent; only the groups are.": (
                lambda gains, groups: _margin(gains)
            ),
            "1.96 is too small for a few groups: take the quantile of Student's t.": (
                lambda gains, groups: _margin(_means(gains, groups), freedom=np.inf)
            ),
            "The degrees of freedom count the groups, not the examples.": (
                lambda gains, groups: _margin(_means(gains, groups), freedom=len(gains) - 1)
            ),
            "The variance of a sample divides by one fewer than its size: pass ddof=1.": (
                lambda gains, groups: _margin(_means(gains, groups), ddof=0)
            ),
        },
        rtol=1e-4,  # so that 1.96 is recognised
    ),
    3: Exercise(
        answer=_fewest_corrected(sides=2),
        hint="How likely is a fair coin to land the same way c times running?",
        mistakes={
            "The test has two sides: c corruptions and no correction would be as surprising.": (
                _fewest_corrected(sides=1)
            )
        },
    ),
}
