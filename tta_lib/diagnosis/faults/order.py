"""Views that are unrelated to y: their rows are in another order, or they know nothing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tta_lib.diagnosis.faults import strays, targets
from tta_lib.diagnosis.faults.common import (
    CLEAR,
    FEW,
    FEW_LABELS,
    SAME,
    WORSE_THAN_CHANCE,
    Fault,
    Glance,
    mean,
    median,
)
from tta_lib.diagnosis.faults.outputs import holds_masks
from tta_lib.diagnosis.faults.patterns import NOISE, Pattern, depends_on
from tta_lib.diagnosis.sample import Indices
from tta_lib.theory.arguments import Array

MISSING = 4  # standard errors: a correlation this far short of what is expected is missing
TRACE = 0.05  # a correlation below this share of the best view's is none, however many the rows
FAIR = 0.5  # the highest correlation with y that is expected of an unknown model
GOOD = 0.85  # the highest correlation with y that is expected of a view beside a good one
SOUND_ELSEWHERE = 0.3  # of the best view's correlation, reached in some part by a view that slipped
OPPOSED = 0.5  # of the best view's correlation, with a minus sign, in a view that runs against y
PARTS, PART_ROWS = 4, 50  # a dropped batch spoils only the rows after it
LIFELIKE = 0.3, 1.5  # the spread of a useful model's predictions, as a share of that of y
RARE = 40  # values of y that must differ from the usual one, for chance to be near normal


class Part(NamedTuple):
    """All the rows of a glance, or a stretch of them."""

    rows: Indices
    y: Pattern
    chance: float  # the usual correlation of y with a shuffled copy
    related: Array  # each view's correlation with y, filled in as the views are read

    def negligible(self, best: int) -> float:
        """A correlation below this counts as none."""
        return max(NOISE * self.chance, TRACE * self.related[best])


class Relations(NamedTuple):
    """How the views are related to y, with each output measured in its own unit."""

    glance: Glance
    units: Array
    parts: list[Part]  # the whole comes first
    average: Pattern  # of the views

    def view(self, i: int) -> Array:
        return self.glance.view(i) / self.units


def faults(glance: Glance) -> Iterator[tuple[int | None, Fault]]:
    """Each unrelated view by its number, or None for a fault of them all."""
    if len(glance.y) < (FEW_LABELS if glance.sample.classifies else FEW):
        return
    relations = _correlate(glance)
    whole = relations.parts[0]
    if not whole.y.spread:
        return
    if not _any_is_related(whole, relations.average):
        if fault := _of_all(relations):
            yield None, fault
        return
    for i in range(len(glance.sample.views)):
        if fault := _of_view(relations, i, best=int(whole.related.argmax())):
            yield i, fault


def _units(glance: Glance) -> Array:
    """The spread of each output or channel, so that one with large values does not decide alone."""
    if glance.sample.classifies or holds_masks(glance.y):
        return np.ones(1)
    others = tuple(axis for axis in range(glance.y.ndim) if axis != glance.axis + 1)

    def spread(values: Array) -> Array:
        deviations = values - mean(values, others, keepdims=True)
        return np.sqrt(mean(deviations**2, others, keepdims=True))

    # Where y hardly varies, the spread of the views keeps their noise from being magnified.
    units = np.maximum(spread(glance.y), np.min([spread(view) for view in glance.views()], axis=0))
    return np.where(units > np.sqrt(SAME) * np.abs(mean(glance.y, others, True)), units, np.inf)


def _correlate(glance: Glance) -> Relations:
    m, rows, units = len(glance.sample.views), np.arange(len(glance.y)), _units(glance)
    stretches = np.array_split(rows, PARTS) if len(rows) >= PARTS * PART_ROWS else []
    parts = []
    for stretch in [rows, *stretches]:
        y = Pattern(glance.y[stretch] / units)
        parts.append(Part(stretch, y, y.chance(), np.empty(m)))
    total = np.zeros_like(glance.y)
    for i in range(m):
        view = glance.view(i) / units
        total += view
        for part in parts:
            part.related[i] = part.y.correlation(Pattern(view[part.rows]))
    return Relations(glance, units, parts, Pattern(total / m))


def _any_is_related(whole: Part, average: Pattern) -> bool:
    by_one_view = whole.related.max() >= CLEAR * whole.chance
    return by_one_view or whole.y.correlation(average) >= NOISE * whole.chance


def _of_view(relations: Relations, i: int, best: int) -> Fault | None:
    """A view that is unrelated to y throughout, or else in one part."""
    glance, parts = relations.glance, relations.parts
    doubtful = [part for part in parts if part.related[i] < part.negligible(best)]
    if not doubtful:
        return None
    whole, view, best_view = parts[0], relations.view(i), relations.view(best)
    # A view that is poor throughout may miss a whole part by luck.
    sound_elsewhere = max(part.related[i] for part in parts) > SOUND_ELSEWHERE * whole.related[best]
    for part in doubtful:
        mine, bests = Pattern(view[part.rows]), Pattern(best_view[part.rows])
        if not _has_lost_track(part, i, best, mine, bests):
            continue
        name, alike = glance.sample.names[i], mine.resembles(bests)
        if part is not whole and not (alike and sound_elsewhere):
            continue
        if not glance.sample.classifies and depends_on(view[part.rows], best_view[part.rows]):
            return strays.out_of_line(glance, i, best)  # such as an angle that was not turned back
        first, last = glance.rows[part.rows[[0, -1]]]
        where = "" if part is whole else f", at least from about row {first} to {last}"
        if _runs_against(part, i, best):
            return _against(name, where)
        return _out_of_order(name, where) if alike else _unrelated(name)
    return None


def _has_lost_track(part: Part, i: int, best: int, mine: Pattern, bests: Pattern) -> bool:
    """Is the view clearly nearer to no relation than to what its spread leads one to expect?"""
    expected = np.arctanh(min(part.related[best] * mine.reach(bests), GOOD))
    lost_y = 2 * max(part.related[i], 0) < expected - CLEAR * part.chance
    lost_best_view = mine.correlation(bests) < max(part.negligible(best), NOISE * bests.chance())
    return bool(lost_y and lost_best_view)


def _runs_against(part: Part, i: int, best: int) -> bool:
    return bool(part.related[i] < -max(CLEAR * part.chance, OPPOSED * part.related[best]))


def _against(name: str, where: str) -> Fault:
    message = (
        f"View {name!r} runs against y{where}: it is high where y is low, unlike the other views. "
        "Check its sign, the order of its rows, and whether its output was transformed back."
    )
    return Fault("runs_against_y", (name,), True, message)


def _out_of_order(name: str, where: str) -> Fault:
    message = (
        f"The rows of view {name!r} do not line up with y or with the other views{where}. Was the "
        "loader shuffled, or was a batch dropped? If not, this view is no prediction, or its "
        "augmentation removes everything that the model needs."
    )
    return Fault("rows_out_of_order", (name,), True, message)


def _unrelated(name: str) -> Fault:
    message = (
        f"View {name!r} is no better than a constant: unlike the other views, it is unrelated to "
        "y. Either it is no prediction, or its augmentation removes all that the model needs."
    )
    return Fault("unrelated_view", (name,), False, message)


def _of_all(relations: Relations) -> Fault | None:
    """Finding no relation is a fault only where even a weak one would have shown."""
    glance, average, whole = relations.glance, relations.average, relations.parts[0]
    y, chance = whole.y, whole.chance
    related = y.correlation(average)
    if related < -CLEAR * chance:
        message = (
            "No view beats a constant prediction, because they all run against y. "
            f"{glance.question} If the pipeline is right, then {WORSE_THAN_CHANCE}."
        )
        return Fault("runs_against_y", (), False, message)
    missing = min(average.reach(y), FAIR) - related > MISSING * chance
    if not (missing and _varies_often(glance)):
        return None
    views = (Pattern(relations.view(i)) for i in range(len(glance.sample.views)))
    agreements, spreads = np.transpose([(v.correlation(average) ** 2, v.spread) for v in views])
    # Unrelated views each give 1/m of their average's variance, and so correlate with it at 1/√m.
    if (agreements.sum() - 1) / (len(spreads) - 1) < NOISE * chance:
        lifelike = LIFELIKE[0] < np.median(spreads) / y.spread < LIFELIKE[1]
        return _all_shuffled(broken=bool(lifelike and related > -NOISE * chance))
    if not glance.sample.classifies and depends_on(sum(glance.views(), np.zeros(1)), glance.y):
        return targets.UNEXPLAINED
    question = glance.question if glance.sample.classifies else "Was y saved in another order?"
    message = (
        "The views agree with each other, but none is related to y. Either the model is no better "
        f"than a constant on these examples, or the rows of y do not line up with theirs. "
        f"{question}"
    )
    return Fault("unrelated_to_y", (), False, message)


def _varies_often(glance: Glance) -> bool:
    usual = median(glance.y, axis=0)
    return bool(np.sum(glance.labelled & (glance.y != usual)) >= RARE)


def _all_shuffled(broken: bool) -> Fault:
    message = (
        "No view is related to y or to the other views, so none beats a constant. Does the loader "
        "shuffle on every pass? Averaging unrelated predictions lowers the risk, but that is not "
        "a gain from TTA."
    )
    if not broken:
        message += " If the rows are in order, then the model's predictions are mostly noise."
    return Fault("all_shuffled", (), broken, message)
