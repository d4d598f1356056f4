"""Answers and usual mistakes for lesson 10."""

import itertools

import numpy as np
from scipy.special import stdtrit

from tta_lib.exercises.exercise import Exercise

_rng = np.random.default_rng(10)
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
        answer=1,
        hint="A pair has risk (Γ₀₀ + 2Γ₀ⱼ + Γⱼⱼ) / 4. Compare that with Γ₀₀, for each j.",
        mistakes={
            "A worse view can still help, if it shares little of the original's error.": 0,
            "Each pair beats its own mean view, but the rival here is the original.": 5,
            "The flip is not the only view whose penalty outweighs its ambiguity.": 4,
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
