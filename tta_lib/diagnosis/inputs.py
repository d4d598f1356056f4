"""Make a `Sample` of the arguments of `diagnose`, or say why they cannot be scored."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tta_lib.diagnosis.sample import Indices, Mask, Sample, blocks, has_label
from tta_lib.theory import arguments
from tta_lib.theory.arguments import KINDS, SUM_SLACK, as_names


def as_sample(
    predictions: Any,
    y: Any,
    kind: str,
    names: Any,
    groups: Any,
    baseline: Any = None,
    ignore: Any = None,
) -> Sample:
    if kind not in KINDS:
        raise ValueError(f"kind is {kind!r}; expected one of {', '.join(KINDS)}.")
    if y is None:
        raise ValueError(
            "y is None; expected the targets, because no risk can be measured without them. If "
            "you have no labels, tta.ambiguity(predictions) tells by how much averaging lowers "
            "the average single-view risk. Give it probabilities, not logits."
        )
    targets = arguments.as_numbers("y", y)
    views, names = _named_views(predictions, names, targets, kind)
    if baseline is not None and str(baseline) not in names:
        raise ValueError(f"baseline is {baseline!r}; expected a view's name, one of {names}.")
    ignore = _as_ignore(ignore, targets)
    labelled = None if ignore is None else has_label(targets, ignore)
    _check_targets(targets, labelled, kind, classes=max(views[0][0].size, 2))
    for i, view in enumerate(views):
        check_values(view, i, names[i], kind, labelled)

    n, rows, ignored_share = len(targets), np.arange(len(targets)), None
    if labelled is not None:
        rows, ignored_share = _labelled_rows(labelled, ignore), 1 - float(labelled.mean())
        if len(rows) < n:
            views, targets, labelled = [view[rows] for view in views], targets[rows], labelled[rows]
        if labelled.all():
            ignore = None
        else:  # only entries with no label can still be NaN or infinite
            views = [_zero_if_not_finite(view) for view in views]
    return Sample(
        views=views,
        y=targets if kind == "regression" else targets.astype(np.intp),
        kind=kind,
        names=names,
        groups=_as_groups(groups, n, rows),
        chosen_baseline=None if baseline is None else names.index(str(baseline)),
        ignore=ignore,
        class_names=getattr(predictions, "class_names", None),
        ignored_share=ignored_share,
    )


def _named_views(
    predictions: Any, names: Any, y: NDArray[Any], kind: str
) -> tuple[list[NDArray[Any]], list[str]]:
    """An array and a name for each view. The shapes of the arrays fit y."""
    if isinstance(predictions, Mapping) and names is not None:
        raise ValueError("predictions is a dict, whose keys name the views; expected no names.")
    views, labels = as_view_list(predictions)
    if len(views) < 2:
        raise ValueError(f"predictions holds {len(views)} view(s); expected at least 2.")
    given = labels if names is None else names
    _check_shapes(views, y, kind, given)
    names = as_names(given, len(views), views[0].shape)
    if labels and names != labels and set(names) == set(labels):
        raise ValueError(f"names is {names}; expected the order of predictions' rows, {labels}.")
    return views, names


def as_view_list(predictions: Any) -> tuple[list[NDArray[Any]], list[str] | None]:
    """An array for each view, and their names if the container has any."""
    labels = arguments.view_labels(predictions)
    if isinstance(predictions, Mapping):
        predictions = list(predictions.values())
    if not isinstance(predictions, list | tuple):  # a list is left unstacked, to spare memory
        predictions = arguments.as_numbers("predictions", predictions)
        if predictions.ndim < 2:
            raise ValueError(
                f"predictions has shape {predictions.shape}; expected (m, n, ...): views first."
            )
    views = [arguments.as_numbers(f"predictions[{i}]", view) for i, view in enumerate(predictions)]
    return views, as_names(labels, len(views)) if labels else None


def _check_shapes(views: list[NDArray[Any]], y: NDArray[Any], kind: str, names: Any) -> None:
    shapes = [view.shape for view in views]
    usual = max(shapes, key=lambda shape: (shape[:1] == y.shape[:1], shapes.count(shape)))
    for i, shape in enumerate(shapes):
        if shape != usual:
            short = shape[:1] != usual[:1] and shape[1:] == usual[1:]
            cause = "Was a last batch dropped?" if short else "Was its output transformed back?"
            raise ValueError(
                f"predictions[{i}], view {as_names(names, len(views))[i]!r}, has shape {shape}; "
                f"expected {usual}, like the other views. {cause}"
            )
    whole = (len(views), *usual)
    found = f"predictions has shape {whole} and y has shape {y.shape}"
    if 0 in whole or y.shape[:1] == (0,):
        raise ValueError(f"{found}: no examples; expected some.")
    if kind == "regression":
        fits, expected = usual == y.shape != (), "(m, n, ...) and (n, ...)"
    else:
        fits = len(usual) in (1, 2) and usual[:1] == y.shape
        expected = "(m, n, classes) and n class labels"
    if not fits:
        raise ValueError(f"{found}; expected {expected}. {_way_out(whole, y, kind)}".strip())
    if len(y) < 2:
        raise ValueError(f"{found}: 1 example; expected at least 2, to form an interval.")


def _way_out(whole: tuple[int, ...], y: NDArray[Any], kind: str) -> str:
    """What the reader probably meant by shapes that do not fit."""
    view = whole[1:]
    if view[:1] != y.shape[:1] == whole[:1]:
        return "predictions looks transposed: the views come first."
    if len(view) == 2 and view[:1] == y.shape and view[1] > 1:
        return "For a classifier, set kind to probabilities or logits."
    if view == y.shape and y.ndim == 2 and np.allclose(y.sum(axis=1), 1):
        return "If y is one-hot, give y.argmax(axis=1)."
    if view == y.shape and y.ndim >= 2:
        return (
            "For masks, or several labels an example, set kind to regression and give each "
            "pixel's or label's probability: for logits, their sigmoid."
        )
    mask = tuple(size for size in y.shape if size > 1)
    for axis in range(1, len(view)):
        if len(mask) > 1 and view[axis] > 1 and view[:axis] + view[axis + 1 :] == mask:
            return (
                "For probability maps, set kind to regression and make the masks one-hot: "
                f"np.moveaxis(np.eye({view[axis]})[y.squeeze()], -1, {axis}). Logits need a "
                "softmax first."
            )
    return ""


def check_values(
    view: NDArray[Any], index: int, name: str, kind: str, labelled: Mask | None = None
) -> None:
    """Where y has no label, a prediction may hold anything."""
    for block in blocks(len(view), view[0].size):
        part = view[block]
        if labelled is not None:
            part = part.astype(np.float64)
            part[~labelled[block]] = 1 / view[0].size  # valid for every kind
        fault = _not_finite(part, kind)
        if not fault and kind == "probabilities":
            fault = _not_probabilities(part)
        if fault:
            (row, *rest), problem = fault
            raise ValueError(
                f"predictions{[index, block.start + row, *rest]}, in view {name!r}, {problem}"
            )


def _not_finite(part: NDArray[Any], kind: str) -> tuple[list[int], str] | None:
    """The place of the first value that is NaN or infinite, and what to say about it."""
    allowed = np.isfinite(part)
    if kind == "logits" and part.ndim == 2 and not allowed.all():  # the logarithm of 0
        allowed |= np.isneginf(part) & allowed.any(axis=1, keepdims=True)
    if allowed.all():
        return None
    place = np.argwhere(~allowed)[0].tolist()
    return place, f"is {part[*place]}; expected a finite number."


def _not_probabilities(part: NDArray[Any]) -> tuple[list[int], str] | None:
    """The first row that is no distribution over the classes, and what to say about it."""
    part = part.reshape(len(part), -1).astype(np.float64)
    low, high, total = part.min(axis=1), part.max(axis=1), part.sum(axis=1)
    wrong = (low < -arguments.ROUNDING) | (high > 1 + arguments.ROUNDING)
    wrong |= (np.abs(total - 1) > SUM_SLACK) & (part.shape[1] > 1)
    if not wrong.any():
        return None
    row = int(wrong.argmax())
    hint = "For logits or log-probabilities, set kind to logits."
    if low.min() >= 0 and high.max() <= 1:
        hint = "Were they rounded, cut to the top few classes, or never normalised?"
    return [row], (
        f"runs from {low[row]:.3g} to {high[row]:.3g} and sums to {total[row]:.3g}; expected "
        f"probabilities from 0 to 1 that sum to 1. {hint}"
    )


def _check_targets(y: NDArray[Any], labelled: Mask | None, kind: str, classes: int) -> None:
    for block in blocks(len(y), y[0].size):
        part = y[block]
        if kind == "regression":
            allowed, expected = np.isfinite(part), "a finite number"
        else:
            allowed = np.isin(part, np.arange(classes))
            expected = f"a class label from 0 to {classes - 1}"
        if labelled is not None:
            allowed |= ~labelled[block]
        if not allowed.all():
            row, *rest = np.argwhere(~allowed)[0].tolist()
            value = part[row, *rest]
            may_be_a_class = kind != "regression" and np.isfinite(value)
            renumber = " If it is a class, number the classes from 0." if may_be_a_class else ""
            raise ValueError(
                f"y{[block.start + row, *rest]} is {value}; expected {expected}.{renumber} If "
                f"that value marks an entry with no label, set ignore to {value}."
            )


def _as_ignore(ignore: Any, y: NDArray[Any]) -> float | None:
    if ignore is None:
        return None
    if not isinstance(ignore, Real):
        raise ValueError(f"ignore is {ignore!r}; expected one number, such as 255, 0 or NaN.")
    with np.errstate(over="ignore"):  # y holds the value rounded to its own precision
        return float(y.dtype.type(ignore) if y.dtype.kind == "f" else ignore)


def _labelled_rows(labelled: Mask, ignore: float | None) -> Indices:
    """The examples that have a label in at least one entry."""
    rows = np.flatnonzero(labelled.reshape(len(labelled), -1).any(axis=1))
    if len(rows) < 2:
        raise ValueError(
            f"ignore is {ignore:g}, which leaves {len(rows)} example(s) with a label; expected at "
            "least 2, to form an interval."
        )
    return rows


def _zero_if_not_finite(view: NDArray[Any]) -> NDArray[Any]:
    finite = np.isfinite(view)
    return view if finite.all() else np.where(finite, view, 0)


def _as_groups(groups: Any, n: int, rows: Indices) -> Indices | None:
    """The groups of these rows, of n in all, as numbers from 0."""
    if groups is None:
        return None
    if arguments.has_masked(groups):
        raise ValueError("groups has masked entries; expected a group for each example.")
    labels = np.asarray(groups, dtype=object)
    if labels.shape != (n,):
        raise ValueError(f"groups has shape {labels.shape}; expected ({n},), one for each example.")
    numbers: dict[Any, int] = {}  # by first appearance, so that their spelling changes nothing
    codes = np.array([numbers.setdefault(_plain(g), len(numbers)) for g in labels[rows]], np.intp)
    for label, code in numbers.items():
        if label is None or str(label) in ("nan", "<NA>", "NaT"):
            raise ValueError(f"groups[{rows[codes == code][0]}] is {label}; expected a group.")
    if len(numbers) < 2:
        raise ValueError("groups holds 1 group; expected at least 2, to form an interval.")
    return codes


def _plain(label: Any) -> Any:
    return label.item() if hasattr(label, "item") else label  # equal tensors hash differently
