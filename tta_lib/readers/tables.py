"""Wide and long tables of predictions, as arrays."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tta_lib.readers.advice import WITHOUT_LABELS
from tta_lib.readers.dialects import (
    FEWEST_COUNTED,
    KEYS,
    NO_VALUE,
    SUMMARIES,
    TRUTH_VALUES,
    as_floats,
    counts_rows,
    read_cells,
    refuse,
)
from tta_lib.theory.arguments import SUM_SLACK, Array

TARGETS = ("y", "target", "label", "truth")
GAPS = ("", "NaN", "nan")  # NA is a name too, as of North America
SAVED_INDEX = re.compile(r"(?i:index)|X(\.\d+)?|\.\.\.\d+")  # as pandas and R name one
BOOKKEEPING = ("epoch", "fold", "seed", "step", "split", "run", "batch")
FRACTION = r"[-+]?\d*[.,]\d*[1-9].*"
TEXT_LABELS = (
    "a number. For two classes write the labels as 0 and 1; for more, use a long table, "
    "with the columns id, view, label and one for each class"
)
REMOVE = "predictions, but this column {}: remove it, or list the others in `views`"


class ClassScores(np.ndarray):
    """Predictions that remember the names of their class columns, for `diagnose` to quote.

    The names travel with the array because `Predictions` is a tuple, which cannot grow. An array
    that is made from this one has no names, since its classes may be different ones.
    """

    class_names: list[str] | None = None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Arithmetic gives ordinary arrays, and a sum gives an ordinary number."""
        plain = np.asarray(array)
        return plain[()] if plain.ndim == 0 else plain


def read_table(
    data: bytes, target: str | None, views: list[str] | None, group: str | None, *, logits: bool
) -> dict[str, Any]:
    """The same arrays as an .npz archive holds."""
    targets = TARGETS if target is None else (target.strip().casefold(),)
    frame, separator = read_cells(data, targets)
    column = {name.casefold(): name for name in frame.columns}
    found = [name for key, name in column.items() if key in targets]
    if len(found) > 1:
        raise ValueError(f"the columns {found} could each be the target; name one as `target`.")
    if "view" in column and views is not None and not {v.casefold() for v in views} <= set(column):
        names = frame[column["view"]]
        chosen = _named("views", views, {name.casefold(): name for name in names.unique()})
        frame, views = frame[names.str.casefold().isin(map(str.casefold, chosen))], None
    keys = {key: frame[name] for key, name in _key_columns(column, group).items()}
    for labels in keys.values():
        refuse(labels.to_frame(), labels.isin(GAPS), "a value")
    y = frame[found]
    others = {key: name for key, name in column.items() if key not in (*KEYS, *targets)}
    others.pop((group or "").strip().casefold(), None)
    if views is None:
        outputs = _outputs(frame[list(others.values())], y.iloc[:, 0], keys.get("view"))
    else:
        outputs = _named("views", views, others)
    if not outputs:
        raise ValueError(f"it has only the columns {list(frame.columns)}; expected predictions.")

    if "view" in keys and "prediction" in column and len(outputs) > 1:
        raise ValueError(f"it has the columns {outputs}; expected 'prediction' or one a class.")
    by_class = "view" in keys and len(outputs) > 1
    unlabelled = _unlabelled_rows(y, classes=outputs if by_class else [])
    if by_class:
        values = as_floats(frame[outputs], separator, outputs, unlabelled)
        if views is None:
            known = frame[~unlabelled]
            ids = keys["id"][~unlabelled] if "id" in keys else None
            _refuse_false_classes(known[outputs], values[~unlabelled], known[found[0]], ids)
        truth = _class_labels(y, outputs, unlabelled)
    else:
        y = y.map(lambda cell: TRUTH_VALUES.get(cell.casefold(), cell))
        if not y.iloc[:, 0].str.contains(r"\d").any():
            refuse(y, ~unlabelled, TEXT_LABELS)
        logs = outputs if logits else []
        numbers = as_floats(y.join(frame[outputs]), separator, logs, unlabelled)
        values, truth = numbers[:, 1:], numbers[:, 0]
    groups = keys["group"].str.casefold().to_numpy(str) if "group" in keys else None

    if "view" not in keys:
        if "id" in keys:
            refuse(keys["id"].to_frame(), keys["id"].duplicated(), "each id once")
            _warn_of_summary(keys["id"])
        return {"predictions": values.T, "y": truth, "names": outputs, "groups": groups}
    if "id" not in keys:
        raise ValueError("it has a column 'view'; expected a column 'id' too, to match the rows.")
    rows, names = _arrange(keys["id"], keys["view"])
    _require_agreement(y, truth, rows)
    if groups is not None:
        _require_agreement(keys["group"].to_frame(), groups, rows)
        groups = groups[rows[0]]
    predictions = _with_class_names(values[rows], outputs) if by_class else values[rows, 0]
    return {"predictions": predictions, "y": truth[rows[0]], "names": names, "groups": groups}


def _unlabelled_rows(y: pd.DataFrame, classes: list[str]) -> NDArray[np.bool_]:
    """The rows whose target is missing. A word such as NA is a label if it names a class."""
    names = {name.casefold() for name in classes}
    names |= {word for name in names for word in re.findall(r"[^\W_]+$", name)}  # less a prefix
    unlabelled = y.iloc[:, 0].str.casefold().isin(set(NO_VALUE) - names).to_numpy()
    if unlabelled.all():
        raise ValueError(
            f"column {y.columns[0]!r} has no values; expected the targets. {WITHOUT_LABELS}"
        )
    if unlabelled.any():
        warnings.warn(
            f"The column {y.columns[0]!r} has no value in {unlabelled.sum():,} row(s), of which "
            f"the first is on line {y.index[unlabelled.argmax()]}. These targets are read as NaN. "
            "They are left out if `ignore` is set to nan.",
            stacklevel=5,
        )
    return unlabelled


def _warn_of_summary(ids: pd.Series) -> None:
    """A spreadsheet often ends with a total. But an id such as Max may be a real one."""
    if ids.iat[-1].casefold() in SUMMARIES:
        warnings.warn(
            f"The last row, on line {ids.index[-1]}, has the id {ids.iat[-1]!r} and is read as an "
            "example. If it is a summary of the other rows, remove it.",
            stacklevel=5,
        )


def _with_class_names(values: Array, names: list[str]) -> ClassScores:
    scores = values.view(ClassScores)
    scores.class_names = names
    return scores


def _named(argument: str, names: list[str], available: dict[str, str]) -> list[str]:
    """The table's own spelling of each name."""
    keys = [" ".join(name.casefold().split()) for name in names]
    if not keys or not set(keys) <= set(available) or len(set(keys)) < len(keys):
        among = list(available.values())[:20]
        raise ValueError(f"`{argument}` is {', '.join(names)!r}; expected from {among}, each once.")
    return [available[key] for key in keys]


def _key_columns(column: dict[str, str], group: str | None) -> dict[str, str]:
    keys = {key: column[key] for key in ("id", "view") if key in column}
    groups = [column[key] for key in ("group", "groups") if key in column]
    if group is not None:
        groups = _named("group", [group], column)
    if len(groups) > 1:
        raise ValueError("it has the columns 'group' and 'groups'; name one as `group`.")
    return keys | ({"group": groups[0]} if groups else {})


def _outputs(frame: pd.DataFrame, y: pd.Series, views: pd.Series | None) -> list[str]:
    """The columns that hold predictions: not a saved index, a spare target or other bookkeeping."""
    by_class = views is not None and "prediction" not in map(str.casefold, frame.columns)
    labels = set(y.str.casefold()) if by_class else set()
    first_view = slice(None) if views is None else views == views.iat[0]
    ranks = counts_rows(y[first_view])  # then a view may count too
    outputs = []
    for name in frame.columns:
        key, cells = name.casefold(), frame[name]
        whole = all(map(str.isdecimal, cells))
        if key not in labels and key != "prediction":
            if key in TARGETS and not (by_class and cells.str.fullmatch(FRACTION).any()):
                continue
            if whole and SAVED_INDEX.fullmatch(name):
                if key == "index" or cells[first_view].is_unique:
                    continue
            elif whole and key in BOOKKEEPING:
                refuse(cells.to_frame(), cells != "", REMOVE.format("describes the run"))
            elif (counts_rows(cells) or counts_rows(cells[first_view])) and not ranks:
                refuse(cells.to_frame(), cells != "", REMOVE.format("counts the rows"))
        outputs.append(name)
    return outputs


def _refuse_false_classes(
    frame: pd.DataFrame, values: Array, y: pd.Series, ids: pd.Series | None
) -> None:
    """A column that no label names, and that does not behave like the scores beside it."""
    if ids is None or (values.min() >= 0 and np.abs(values.sum(axis=1) - 1).max() <= SUM_SLACK):
        return  # among probabilities, a rare class may round to 0 throughout
    labels = set(y.str.casefold())
    if labels >= set(map(str, range(frame.shape[1]))):
        return  # each is named by its position
    names = frame.columns.str.casefold()
    numbered = names.str.replace(r"\d+", "0", regex=True).duplicated(keep=False)
    values = np.nan_to_num(values, neginf=0)
    whole = ~np.any(values % 1, axis=0)
    fixed = (pd.DataFrame(values).groupby(ids.to_numpy()).transform("first") == values).all()
    dull = (np.ptp(values, axis=0) == 0) | (fixed.to_numpy() & whole)
    second, largest = np.partition(values, -2, axis=1)[:, -2:].T
    rest = values.sum(axis=1, keepdims=True) - values
    signs = {
        "comes on top of probabilities that sum to 1": (abs(rest - 1) <= SUM_SLACK).all(axis=0),
        "is the same in every view": dull,
        "alone holds whole numbers": whole & (len(values) >= FEWEST_COUNTED),
        "repeats the largest score": (values == largest[:, None]).all(axis=0)
        & all(second == largest),
    }
    for sign, odd in signs.items():
        if np.sum(~odd) >= 2:
            false = np.broadcast_to(odd & ~numbered & ~names.isin(labels), frame.shape)
            refuse(frame, false, REMOVE.format(f"{sign}, and no label names it"))


def _arrange(ids: pd.Series, views: pd.Series) -> tuple[NDArray[np.intp], list[str]]:
    """The row that holds each view of each example. Examples are sorted by their id."""
    view_of, _ = pd.factorize(views.str.casefold())
    names = views.groupby(view_of).first().tolist()
    examples = sorted(ids.unique(), key=_natural)
    example_of = pd.Index(examples).get_indexer(ids)
    repeated = pd.Series(example_of * len(names) + view_of).duplicated().to_numpy()
    if repeated.any():
        row = repeated.argmax()
        raise ValueError(
            f"line {ids.index[row]} repeats view {views.iat[row]!r} of id {ids.iat[row]!r}; "
            "expected one row for each."
        )
    for example in np.flatnonzero(np.bincount(example_of) < len(names))[:1]:
        own = example_of == example
        missing = np.setdiff1d(range(len(names)), view_of[own])[0]
        raise ValueError(
            f"id {examples[example]!r}, on line {ids.index[own.argmax()]}, has no row for view "
            f"{names[missing]!r}; expected every view of every example."
        )
    return np.lexsort((example_of, view_of)).reshape(len(names), -1), names


def _natural(text: str) -> tuple[list[Any], str]:
    """A key by which img2 comes before img10."""
    parts = re.split(r"(\d+)", text)
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], text


def _require_agreement(cells: pd.DataFrame, values: NDArray[Any], rows: NDArray[np.intp]) -> None:
    codes, _ = pd.factorize(values)  # so that NaN agrees with NaN
    differs = np.zeros(len(values), bool)
    differs[rows] = codes[rows] != codes[rows[0]]
    refuse(cells, differs, "the same value as in the other rows of its id")


def _class_labels(
    y: pd.DataFrame, classes: list[str], unlabelled: NDArray[np.bool_]
) -> NDArray[Any]:
    """A label names its column, less a prefix such as p_. Else it counts columns from 0.

    A missing label gives NaN, and a negative one that names no class is kept, for `ignore`.
    """
    known = y[~unlabelled]
    labels = known.iloc[:, 0].str.casefold().str.replace(r"^(-?\d+)[.,]0*$", r"\1", regex=True)
    names = [name.casefold() for name in classes]
    starts = (names[0][:length] for length in range(len(names[0]), -1, -1))
    shared = next(start for start in starts if all(name.startswith(start) for name in names))
    prefix = re.findall(r"^(?:.*[\W_]|\D*)", shared)[0]  # not the c of p_cat and p_cow
    short = [re.sub(r"^0+(?=\d)", "", name.removeprefix(prefix)) for name in names]
    spellings = [names, short]
    if not any(name.isdigit() for name in short):
        spellings.append([str(i) for i in range(len(names))])
    if labels.isin(list(TRUTH_VALUES)).all() and not {*names, *short} & set(TRUTH_VALUES):
        labels = labels.map(TRUTH_VALUES)
    best = max(spellings, key=lambda spelling: labels.isin(spelling).sum())
    numbers = {label: int(label) for label in labels.unique() if re.fullmatch(r"-\d{1,9}", label)}
    numbers |= {name: i for i, name in enumerate(best)}
    expected = f"one of the classes {best[:10]}{' ...' * (len(best) > 10)}"
    refuse(known, ~labels.isin(list(numbers)), expected)
    return labels.map(numbers).reindex(y.index).to_numpy()
