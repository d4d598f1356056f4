"""Compare an answer with the right one and with the usual wrong ones."""

import copy
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np


class Feedback(NamedTuple):
    status: Literal["correct", "wrong", "unanswered"]
    message: str


UNANSWERED = Feedback("unanswered", "not answered yet.")


@dataclass(frozen=True)
class Exercise:
    """A number, a word or a function to find.

    Attributes
    ----------
    answer : The right value, or a function that computes it.
    hint : For a wrong answer that is none of `mistakes`.
    cases : For a function, the tuples of arguments to try it on.
    mistakes : From a hint to the wrong answer that earns it, in the form of `answer`.
    """

    answer: Any
    hint: str
    cases: Sequence[tuple[Any, ...]] = ()
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    rtol: float = 1e-6
    atol: float = 1e-9

    def grade(self, attempt: Any) -> Feedback:
        if _is_blank(attempt):
            return UNANSWERED
        if callable(attempt) != callable(self.answer):
            wanted = "the function itself, without calling it" if self.cases else "a value"
            return Feedback("wrong", f"not yet. Pass {wanted}.")
        try:
            results = self._results(attempt)
        except Exception as error:  # the student's code may raise anything
            return Feedback("wrong", f"your function raised {type(error).__name__}: {error}")
        if all(result is ... for result in results):
            return UNANSWERED
        if all(map(_is_blank, results)):
            return Feedback("unanswered", "not answered yet: your function returns nothing.")

        agreement = self._agreement(results, self.answer)
        if all(agreement):
            tried = f", on all {len(self.cases)} inputs" if self.cases else ""
            return Feedback("correct", f"correct{tried}.")
        for hint, mistake in self.mistakes.items():
            if all(self._agreement(results, mistake)):
                return Feedback("wrong", f"not yet. {hint}")
        failure = self._describe(agreement.index(False), results) if self.cases else ""
        return Feedback("wrong", f"not yet. {self.hint}{failure}")

    def _results(self, attempt: Any) -> list[Any]:
        if not callable(attempt):
            return [attempt]
        # Copies, since a function that changes its arguments would spoil the next try.
        return [attempt(*copy.deepcopy(case)) for case in self.cases]

    def _agreement(self, results: list[Any], reference: Any) -> list[bool]:
        return list(map(self._agrees, results, self._results(reference)))

    def _agrees(self, result: Any, expected: Any) -> bool:
        if isinstance(expected, str):
            return isinstance(result, str) and result.strip(" ().").lower() == expected.lower()
        try:
            numbers = np.asarray(result, dtype=float)
        except (TypeError, ValueError):
            return False
        same_shape = numbers.shape == np.shape(expected)
        return same_shape and bool(np.allclose(numbers, expected, self.rtol, self.atol))

    def _describe(self, index: int, results: list[Any]) -> str:
        function: Callable[..., Any] = self.answer
        arguments = zip(inspect.signature(function).parameters, self.cases[index], strict=False)
        given = ", ".join(f"{name} = {_brief(value)}" for name, value in arguments)
        expected = _brief(self._results(function)[index])
        return f"\nFor {given}, yours gives {_brief(results[index])}; expected {expected}."


def _is_blank(value: Any) -> bool:
    return value is None or value is ...


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
        return str(value.round(4).tolist()) if value.size <= 9 else f"an array {value.shape}"
    if callable(value):
        return "a function"
    return f"{value:.6g}" if isinstance(value, float) else str(value)[:80]
