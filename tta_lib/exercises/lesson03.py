"""Answers and usual mistakes for lesson 03."""

import math

import numpy as np

from tta_lib.exercises.exercise import Exercise

_rng = np.random.default_rng(3)
_SAMPLES = [(_rng.normal(1, 1, (m, n)), _rng.normal(size=n)) for m, n in [(2, 4), (3, 7), (5, 20)]]


def _shared_fraction(gamma: np.ndarray) -> float:
    return gamma[~np.eye(len(gamma), dtype=bool)].mean() / np.diag(gamma).mean()


def _gram(errors: np.ndarray) -> np.ndarray:
    return errors @ errors.T / errors.shape[1]


EXERCISES = {
    1: Exercise(
        answer=lambda k, rho: (1 + rho) / (2 * k),
        cases=[(1, 0.5), (3, 0.2), (4, 0.9), (10, -0.5)],
        hint="Count the entries of Γ: how many equal 1, how many ρ, and how many are there in all?",
        mistakes={
            "That is the formula for views that are all correlated; here most pairs are not.": (
                lambda k, rho: rho + (1 - rho) / (2 * k)
            ),
            "Each pair appears twice in Γ, as (i, j) and as (j, i).": (
                lambda k, rho: (2 + rho) / (4 * k)
            ),
            "A factor is missing: squaring an average of 2k views gives 1/(2k) twice.": (
                lambda k, rho: 1 + rho
            ),
            "There are 2k views, not k.": lambda k, rho: (1 + rho) / k,
        },
    ),
    2: Exercise(
        answer=lambda predictions, y: _shared_fraction(_gram(predictions - y)),
        cases=_SAMPLES,
        hint="Divide the mean of the off-diagonal entries of Γ by the mean of its diagonal.",
        mistakes={
            "You centred the errors. Γ is not a covariance: a shared bias counts too.": (
                lambda predictions, y: _shared_fraction(np.cov(predictions - y))
            ),
            "np.corrcoef centres and rescales the errors, and Γ does neither.": (
                lambda predictions, y: _shared_fraction(np.corrcoef(predictions - y))
            ),
            "The diagonal of Γ has slipped into the numerator.": (
                lambda predictions, y: (
                    _gram(predictions - y).mean() / np.mean((predictions - y) ** 2)
                )
            ),
            "Γ is made of the errors, predictions - y, not of the predictions.": (
                lambda predictions, y: _shared_fraction(_gram(predictions))
            ),
        },
    ),
    3: Exercise(
        answer=math.ceil(1 / (1 - 0.75)),
        hint="Write the gain of m views as a fraction of the gain 1 - ρ of infinitely many.",
        mistakes={"One view gains nothing, so count the original among the views.": 3},
    ),
}
