"""The checked input of a diagnosis, which is read a block at a time without a full copy."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tta_lib.theory.arguments import Array

BASELINES = ("identity", "original")
# Other names for the untouched view, without punctuation or the words that only say "prediction".
UNTOUCHED = re.compile(
    "orig(inal)?|identity|base(line)?|clean|plain|raw|vanilla|none|noop|rot(ate|ation)?0"
    "|(no|without)(tta|aug|augment(ation)?|transform)|un(augmented|touched|changed)"
)
FILLER = re.compile("y|p|pred(iction)?s?|prob(a|ability)?s?|logits?|scores?|outputs?|view|image")
BLOCK_SIZE = 2**17  # float64 values: one megabyte
LEAST_PROBABILITY = 1e-15  # stands in for 0 under a logarithm
MODERATE = 100  # logits within this distance of 0 need no shift to keep `exp` from overflowing

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Block(NamedTuple):
    outputs: Array  # (m, rows, values): what is averaged, so probabilities for a classifier
    targets: Array  # (rows, values): one-hot for a classifier
    logs: Array | None  # the logarithms of a classifier's outputs


@dataclass(frozen=True, eq=False)
class Sample:
    views: list[NDArray[Any]]
    y: NDArray[Any]
    kind: str
    names: list[str]
    groups: Indices | None  # numbered from 0
    chosen_baseline: int | None = None
    ignore: float | None = None  # the value that y holds at its entries with no label, if any
    class_names: list[str] | None = None
    ignored_share: float | None = None  # of the entries of y as it was given, if ignore was set
    left_out: tuple[str, ...] = ()  # the names of the views that `only` has removed

    @property
    def classifies(self) -> bool:
        return self.kind != "regression"

    @property
    def n_classes(self) -> int | None:
        return max(self.views[0][0].size, 2) if self.classifies else None

    @property
    def baseline(self) -> int:
        """The view that stands for no TTA."""
        return (self._untouched() or [0])[0]

    @property
    def baseline_is_guessed(self) -> bool:
        return len(self._untouched()) != 1

    @property
    def baseline_is_inferred(self) -> bool:
        """Whether a name such as "raw" made a later view the baseline, in place of the first."""
        name = self.names[self.baseline].strip().casefold()
        return self.chosen_baseline is None and self.baseline > 0 and name not in BASELINES

    def only(self, names: Collection[str]) -> "Sample":
        """The sample with only the views of these names, which must include the baseline."""
        kept = [i for i, name in enumerate(self.names) if name in names]
        if len(kept) != len(set(names)) or self.baseline not in kept or len(kept) < 2:
            raise ValueError(
                f"views is {list(names)}; expected the baseline, {self.names[self.baseline]!r}, "
                f"and at least one other of {self.names}."
            )
        return replace(
            self,
            views=[self.views[i] for i in kept],
            names=[self.names[i] for i in kept],
            chosen_baseline=None if self.chosen_baseline is None else kept.index(self.baseline),
            left_out=(*self.left_out, *(name for name in self.names if name not in names)),
        )

    def _untouched(self) -> list[int]:
        if self.chosen_baseline is not None:
            return [self.chosen_baseline]
        sure = [i for i, name in enumerate(self.names) if name.strip().casefold() in BASELINES]
        return sure[:1] or [i for i, name in enumerate(self.names) if _sounds_untouched(name)]

    def labelled(self, targets: NDArray[Any]) -> Mask:
        """Which entries of `targets`, a part of y, have a label."""
        if self.ignore is None:
            return np.ones(targets.shape, bool)
        return has_label(targets, self.ignore)

    def read(self, rows: Indices) -> Block:
        given = np.stack([view[rows] for view in self.views])
        given = given.reshape(len(self.views), len(rows), -1)
        values = given.astype(np.float64, copy=False)
        if not self.classifies:
            targets = self.y[rows].reshape(len(rows), -1)
            if self.ignore is not None:  # a 0 on both sides adds nothing to any error
                labelled = self.labelled(targets)
                values, targets = values * labelled, np.where(labelled, targets, 0)
            return Block(values, targets.astype(np.float64), None)
        if values.shape[2] == 1:  # two classes, of which only class 1 was given
            other = 1 - values if self.kind == "probabilities" else np.zeros_like(values)
            values = np.concatenate([other, values], axis=2)
        one_hot = np.zeros(values.shape[1:])
        one_hot[np.arange(len(rows)), self.y[rows]] = 1
        if self.kind == "probabilities":
            return Block(values, one_hot, np.log(np.maximum(values, LEAST_PROBABILITY)))
        if given.dtype == np.float16 and given.shape == values.shape and _are_moderate(values):
            probabilities = _exp_of_every_float16().take(given.view(np.uint16))
        else:
            values -= values.max(axis=2, keepdims=True)
            probabilities = np.exp(values)
        totals = probabilities.sum(axis=2, keepdims=True)
        probabilities /= totals
        values -= np.log(totals)
        if values.min() == -np.inf:  # a probability of 0: make it finite, yet the least of its row
            possible = values > -np.inf
            least = values.min(2, keepdims=True, where=possible, initial=np.log(LEAST_PROBABILITY))
            values = np.where(possible, values, least)
        return Block(probabilities, one_hot, values)

    def split(self, rows: Indices) -> Iterator[Indices]:
        """`rows` in pieces that are small enough to read."""
        row_size = len(self.views) * self.views[0][0].size
        return (rows[block] for block in blocks(len(rows), row_size))


def blocks(n: int, row_size: int) -> Iterator[slice]:
    """Consecutive slices of n rows. Each holds one row, or at most BLOCK_SIZE values."""
    step = max(1, BLOCK_SIZE // row_size)
    return (slice(start, start + step) for start in range(0, n, step))


def _are_moderate(logits: Array) -> bool:
    return bool(logits.min() > -MODERATE and logits.max() < MODERATE)


@cache
def _exp_of_every_float16() -> Array:
    """Indexed by a number's 16 bits. Looking up is several times as fast as computing `exp`."""
    with np.errstate(all="ignore"):
        return np.exp(np.arange(2**16, dtype=np.uint16).view(np.float16).astype(np.float64))


def has_label(targets: NDArray[Any], ignore: float) -> Mask:
    return ~np.isnan(targets) if np.isnan(ignore) else targets != ignore


def is_binary(y: NDArray[Any]) -> bool:
    parts = (y[block] for block in blocks(len(y), y[0].size))
    return all(np.all((part == 0) | (part == 1)) for part in parts)


def _sounds_untouched(name: str) -> bool:
    words = [word for word in re.findall(r"[^\W_]+", name.casefold()) if not FILLER.fullmatch(word)]
    return bool(UNTOUCHED.fullmatch("".join(words)))
