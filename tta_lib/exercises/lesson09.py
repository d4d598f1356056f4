"""Answers and usual mistakes for lesson 09."""

import numpy as np
from scipy.special import log_softmax, ndtr

from tta_lib.exercises.exercise import Exercise
from tta_lib.experiments.scoring import average

_rng = np.random.default_rng(9)
_LOGITS = [
    (_rng.normal(0, 2, (2, 1, 3)),),
    (_rng.normal(0, 2, (5, 4, 2)),),
    (_rng.normal(0, 3, (3, 6, 10)),),
    (np.array([[[900.0, 0.0]], [[0.0, 900.0]]]),),
]


def _kl(log_p: np.ndarray, log_q: np.ndarray) -> float:
    return np.sum(np.exp(log_p) * (log_p - log_q), axis=-1).mean()


def _ambiguity(logits: np.ndarray) -> float:
    return _kl(average(logits, "logits"), log_softmax(logits, axis=-1))


_CORRECTED, _CORRUPTED = ndtr(-1), ndtr(-0.5)  # of the easy and of the hard examples

EXERCISES = {
    1: Exercise(
        answer=lambda m, k: m / (2 * (m - k)),
        cases=[(3, 1), (5, 1), (8, 3), (16, 2)],
        hint="In the worst case the k views give the true class nothing. What is the mean then?",
        mistakes={
            "That is the case of one bad view; there are k.": lambda m, k: m / (2 * (m - 1)),
            "The mean has to pass one half, not one.": lambda m, k: m / (m - k),
            "The bad views still count in the mean: divide by m, not m - k.": lambda m, k: 0.5,
            "The fraction is upside down: more bad views need more confidence.": (
                lambda m, k: (m - k) / (2 * m)
            ),
        },
    ),
    2: Exercise(
        answer=_ambiguity,
        cases=_LOGITS,
        hint="Compare the mean of the views' log-normalisers with the log-normaliser of their "
        "mean. For huge logits, scipy.special.logsumexp avoids overflow.",
        mistakes={
            "The sign is reversed: an ambiguity is never negative.": lambda z: -_ambiguity(z),
            "KL is not symmetric. The average comes first: KL(q̄ ‖ h_i).": (
                lambda z: _kl(log_softmax(z, axis=-1), average(z, "logits"))
            ),
            "You averaged probabilities; this identity is about averaged logits.": (
                lambda z: _kl(average(z, "probabilities"), log_softmax(z, axis=-1))
            ),
            "A factor 1/m is missing: take the mean over views.": lambda z: len(z) * _ambiguity(z),
        },
    ),
    3: Exercise(
        answer=_CORRECTED / (_CORRECTED + _CORRUPTED),
        atol=0.021,
        hint="Balance the easy examples that one view gets wrong against the hard examples "
        "that one view gets right by luck.",
        mistakes={
            "Half would be right only if both kinds lay equally far from zero.": 0.5,
            "That is the share of easy examples.": _CORRUPTED / (_CORRECTED + _CORRUPTED),
        },
    ),
}
