"""Check an answer to an exercise, at once and in the notebook."""

import importlib
from typing import Any

from tta_lib.exercises.exercise import Exercise

__all__ = ["check"]


def find(number: str) -> Exercise:
    """Exercise "3.1" is `EXERCISES[1]` in the module `lesson03`."""
    try:
        lesson, index = map(int, number.split("."))
        return importlib.import_module(f"{__name__}.lesson{lesson:02}").EXERCISES[index]
    except (AttributeError, ValueError, KeyError, ModuleNotFoundError):
        raise ValueError(f"number is {number!r}; expected an exercise, such as '3.1'.") from None


def check(number: str, answer: Any) -> None:
    """Print whether `answer` solves an exercise, with a hint if it is a known mistake.

    A wrong answer, a missing one (`...`) or one that raises never stops the notebook.

    Examples
    --------
    >>> check("3.1", ...)
    Exercise 3.1: not answered yet.
    """
    print(f"Exercise {number}: {find(number).grade(answer).message}")
