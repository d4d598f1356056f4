"""Time things in turns, and report a figure beside its target."""

import time
import tracemalloc
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np


class Result(NamedTuple):
    what: str
    figure: float
    unit: str
    target: float
    at_least: bool
    detail: str = ""

    @property
    def met(self) -> bool:
        return self.figure >= self.target if self.at_least else self.figure <= self.target

    def __str__(self) -> str:
        target = f"{'>=' if self.at_least else '<='} {self.target:g}"
        verdict = "met   " if self.met else "MISSED"
        return f"{verdict} {self.what}: {self.figure:.2f}{self.unit} ({target})  {self.detail}"


def milliseconds(*calls: Callable[[], Any], rounds: int) -> list[float]:
    """The median time of each call. They take turns, so a busy spell slows all of them."""
    times = np.empty((rounds, len(calls)))
    for turn, index in np.ndindex(times.shape):
        start = time.perf_counter()
        calls[index]()
        times[turn, index] = time.perf_counter() - start
    return (1000 * np.median(times, axis=0)).tolist()


def peak_megabytes(call: Callable[[], Any]) -> float:
    """The most that Python and numpy hold at once, beyond what they held before."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
