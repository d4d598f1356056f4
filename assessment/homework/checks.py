# The functions that test your answers. Run this cell. You do not need to read it.
import contextlib
import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

Answer = Callable[[], object]


def _problem(answer: Answer, shape: tuple[int, ...], expected: ArrayLike | None = None) -> str:
    """What is wrong with an answer, or an empty string if nothing is."""
    try:
        # nbgrader would give no points to a right answer that prints a warning.
        with contextlib.redirect_stderr(sys.stdout):
            result = answer()
        items = np.array(result, dtype=object).flatten()
        if any(item is ... for item in items):
            return "there is no answer yet."
        if any(item is None for item in items):
            return "there is no answer yet. (A function needs a return statement.)"
        values = np.asarray(result, dtype=float)
    except Exception as error:
        return f"your code stopped with {type(error).__name__}: {error}"
    if values.shape != shape:
        return f"the result has the shape {values.shape}, but it should have the shape {shape}."
    if expected is not None and not np.allclose(values, expected, rtol=1e-3, atol=1e-6):
        return f"the result is {values.round(6)}, but it should be {expected}."
    return ""


def check_example(label: str, answer: Answer, expected: ArrayLike) -> None:
    """Compares an answer with a worked example."""
    problem = _problem(answer, np.shape(expected), expected)
    print(f"{label}: {problem or 'right for this example.'}")


def check_form(label: str, answer: Answer, shape: tuple[int, ...] = ()) -> None:
    """Says whether an answer has the right form, without saying whether it is right."""
    problem = _problem(answer, shape)
    print(f"{label}: {problem or 'the form is right. The value is tested after you hand in.'}")


def award_points(*tests: tuple[float, str, Answer, ArrayLike]) -> float:
    """Adds up the points of the hidden tests that pass."""
    total = 0.0
    for points, label, answer, expected in tests:
        problem = _problem(answer, np.shape(expected), expected)
        earned = 0 if problem else points
        print(f"{earned:g} of {points:g} for {label}: {problem or 'right.'}")
        total += earned
    return total
