"""From the bytes of a table, however it was saved, to cells that know their place.

A frame here holds text without stray spaces. Its index is the line in the file, counted from 1.
"""

import codecs
import csv
import re
import unicodedata
from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tta_lib.readers.advice import WITHOUT_LABELS
from tta_lib.theory.arguments import Array

LONGEST_PREAMBLE = 200  # lines
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
FEWEST_COUNTED = 10  # in a shorter table, data can run 1, 2, 3 by chance
KEYS = ("id", "view", "group", "groups")
TRUTH_VALUES = {"false": "0", "true": "1"}
NO_VALUE = ("", "nan", "na", "n/a", "#n/a", "<na>", "null")
SUMMARIES = ("mean", "average", "median", "std", "sd", "min", "max", "sum", "total")
THOUSANDS = re.compile(r"[-+]?([1-9]\d{0,2}[.,])?\d{3}|[-+]?\d{1,2}")
LINE_END = re.compile(r"\r*\n|\r")
QUOTED_CELL = re.compile(r'(?<![^,;\t \r\n])"(?:[^"]++|"")*+"(?![^,;\t \r\n])')


def read_cells(data: bytes, targets: Sequence[str]) -> tuple[pd.DataFrame, str]:
    """The rows under the header, which is found by its target column, and their separator."""
    lines = _lines(_decode(data))
    top, separator, header = _find_header(lines, targets)
    for number, line in enumerate(lines[:top], 1):
        cells = _split(line, separator)
        if len(cells) >= len(header) and sum(map(_is_number, cells)) > 1 and line[0] != "#":
            raise ValueError(f"line {number} holds data; expected it under the header.")
    rows = {
        number: line
        for number, line in enumerate(lines[top + 1 :], top + 2)
        if line.strip(f'{separator} \t\xa0\x1a"')
        and not (line.startswith("#") and separator not in line)
    }
    if not rows:
        raise ValueError(f"no rows follow the header on line {top + 1}; expected examples.")
    for number, line in rows.items():  # an open quote would swallow the rows after it
        if '"' in line and _split(f"{line}{separator}.", separator)[-1] != ".":
            raise ValueError(f"line {number} opens a quote; expected it to close.")
    width = max(len(header), 1 + max(line.count(separator) for line in rows.values()))
    # In one block: pandas' own reader makes one for each column, which slows every later step.
    table = np.full((len(rows), width), "", object)
    for row, line in zip(table, rows.values(), strict=True):
        cells = _split(line, separator)
        row[: len(cells)] = cells
    frame = pd.DataFrame(table, list(rows), dtype=object)
    quoted = all(line[0] == '"' != line[-1] for line in rows.values()) and lines[top][0] == '"'
    if _has_row_names(frame, header, quoted):
        header = ["", *header]
    return _name_columns(frame, header), separator


def _decode(data: bytes) -> str:
    encodings = ["utf-8-sig", "cp1252"]
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings:
        try:
            if "\0" not in (text := data.decode(encoding)):
                return unicodedata.normalize("NFC", text)
        except UnicodeDecodeError:
            continue
    raise ValueError("it is not text in UTF-8, UTF-16 or cp1252; expected a table or an .npz file.")


def _lines(text: str) -> list[str]:
    """A row with a quoted line break is joined. Empty lines after it keep the numbering."""
    marked = QUOTED_CELL.sub(lambda cell: LINE_END.sub("\0", cell[0]), text)
    rows = LINE_END.split(marked)
    return [line for row in rows for line in [row.replace("\0", " "), *[""] * row.count("\0")]]


def _split(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # far too long to be a cell
        return [line]
    return list(map(_tidy, cells))


def _tidy(cell: str) -> str:
    return " ".join(cell.split())


def _is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def _find_header(lines: list[str], targets: Sequence[str]) -> tuple[int, str, list[str]]:
    """Of the lines that name a target, the one with the most names. It may be a comment."""
    candidates = []
    for number, line in enumerate(lines[:LONGEST_PREAMBLE]):
        for separator in ",;\t ":
            cells = _split(line.lstrip("# "), separator)
            if len(cells) > 1 and any(cell.casefold() in targets for cell in cells):
                names = sum(cell != "" and not _is_number(cell) for cell in cells)
                below = next((row for row in lines[number + 1 : number + 20] if row.strip()), "")
                heads_data = any(map(_is_number, _split(below, separator)))
                rank = (heads_data, not line.startswith("#"), names, -number)
                if separator != " " or line.startswith('"'):  # as R's write.table has it
                    candidates.append(((True, *rank), number, separator, cells))
                elif between := _separator_under(cells, below):  # else it is just a sentence
                    candidates.append(((False, *rank), number, between, cells))
    if not candidates:
        first = next((line for line in lines if line.strip()), None)
        if first is None:
            raise ValueError("it is empty; expected a table or an .npz archive.")
        raise ValueError(
            f"it begins {first[:60]!r} and has no target; expected a header with a column "
            f"{' / '.join(targets)}, and commas, semicolons or tabs between columns. If another "
            f"column holds the true values, give its name as `target`. {WITHOUT_LABELS}"
        )
    return max(candidates)[1:]


def _separator_under(words: list[str], row: str) -> str | None:
    """What separates a row that has a cell for each word of a header, and perhaps a row name."""
    for separator in ",;\t ":
        cells = _split(row, separator)
        fits = len(cells) - len(words) in (0, 1) and not any(" " in cell for cell in cells)
        if fits and _is_number(cells[-1]):
            return separator
    return None


def counts_rows(cells: pd.Series) -> bool:
    """Whether the cells hold each number from 0 or 1 upwards once, and too many for chance."""
    if len(cells) < FEWEST_COUNTED or not cells.iat[0].isdecimal():
        return False
    return any(set(cells) == set(map(str, range(i, i + len(cells)))) for i in (0, 1))


def _has_row_names(frame: pd.DataFrame, header: list[str], quoted: bool) -> bool:
    """R's write.table leaves its row names out of the header. But a name may just be missing."""
    first, names = frame[0], [name.casefold() for name in header]
    one_more = len(header) < frame.shape[1] and (frame[len(header)] != "").all() and header[-1]
    if not one_more or not first.is_unique:
        return False
    if quoted or ("view" in names and names[0] in KEYS):  # these repeat in a long table
        return True
    for column, name in enumerate(names):
        cells = (TRUTH_VALUES.get(cell.casefold(), cell) for cell in frame[column])
        if name and name not in KEYS and "view" not in names and not any(map(_is_number, cells)):
            return True  # as the header stands, text would fall where numbers belong
    if names[0] in KEYS:
        return first.equals(frame[1])
    if not counts_rows(first):
        return False
    # A target or a view may count too, but then another column follows it.
    numbers = frame.map(lambda cell: float(cell.replace(",", ".")) if _is_number(cell) else np.nan)
    gaps = numbers.drop(columns=0).sub(numbers[0], axis=0).abs().mean()
    return not (gaps < len(frame) / 5).any()


def _name_columns(frame: pd.DataFrame, header: list[str]) -> pd.DataFrame:
    filled = frame != ""
    named: dict[int, str] = {}
    taken = set()
    for column in frame.columns:
        name = header[column] if column < len(header) else ""
        if name.casefold() in taken:
            raise ValueError(f"column {column + 1} repeats {name!r}; expected each name once.")
        if re.fullmatch(r"unnamed: \d+(\.\d+)?", name.casefold()):  # as pandas renames them
            if not named or frame[column].str.fullmatch(r"\d*").all():
                _refuse_footer(frame[column])
                continue
            name = ""
        if name:
            named[column] = name
            taken.add(name.casefold())
        elif not named:  # unnamed columns in front are an index
            _refuse_footer(frame[column])
        elif filled[column].any():
            line = filled[column].idxmax()
            raise ValueError(
                f"line {line}, column {column + 1} holds {frame.at[line, column]!r} under no name; "
                "expected a name in the header for each column, and id over any row names."
            )
    return frame[list(named)].rename(columns=named)


def _refuse_footer(index: pd.Series) -> None:
    numbers = index.map(_is_number)
    text = ~numbers & (index != "")
    stray = text & (index.str.casefold().isin(SUMMARIES) | (text.sum() == 1))
    if numbers.sum() > text.sum() and stray.any():
        raise ValueError(
            f"line {stray.idxmax()} is labelled {index[stray].iat[0][:40]!r} among numbered rows; "
            "expected only examples. Remove a summary row, or name this column id."
        )


def refuse(frame: pd.DataFrame, wrong: object, expected: str) -> None:
    """Raise for the first cell that is `wrong`, if there is one."""
    for row, column in np.argwhere(np.reshape(np.asarray(wrong), frame.shape))[:1]:
        cell = frame.iat[row, column]
        raise ValueError(
            f"line {frame.index[row]}, column {frame.columns[column]!r} "
            f"{f'holds {cell[:40]!r}' if cell else 'is empty'}; expected {expected}."
        )


def as_floats(
    frame: pd.DataFrame, separator: str, logs: Sequence[str], unlabelled: NDArray[np.bool_]
) -> Array:
    """One decimal mark serves the whole table. The columns `logs` may hold -inf, the log of 0.

    In the `unlabelled` rows a cell may have no value, and then gives NaN.
    """
    cells = [cell.replace("−", "-") for cell in frame.to_numpy().ravel()]
    values = np.array([float(c.replace(",", ".")) if _is_number(c) else np.nan for c in cells])
    impossible = np.reshape([cell.casefold() == "-inf" for cell in cells], frame.shape)
    impossible &= frame.columns.isin(logs)
    gaps = np.zeros(frame.shape, bool)
    gaps[unlabelled] = frame[unlabelled].map(str.casefold).isin(NO_VALUE)
    wrong = ~np.isfinite(values).reshape(frame.shape) & ~impossible & ~gaps
    way_out = "remove a column that holds no predictions, or list the others in `views`"
    refuse(frame, wrong & (wrong | gaps).all(axis=0), f"numbers: {way_out}")
    refuse(frame, wrong, "a finite number, with no unit or thousands separator")
    commas, points = (np.array([mark in cell for cell in cells]) for mark in ",.")
    if commas.any() and points.any():
        refuse(frame, min(commas, points, key=sum), "one decimal mark throughout the table")
    filled = ~gaps.ravel()
    if all(map(THOUSANDS.fullmatch, compress(cells, filled))):
        if separator != ";":
            refuse(frame, commas, "a decimal point, since this comma could also mark thousands")
        if _larger_without_mark(np.abs(values[filled]), (commas | points)[filled]):
            refuse(frame, commas | points, "no mark of thousands, which this seems to be")
    return np.where(impossible, -np.inf, values.reshape(frame.shape))


def _larger_without_mark(sizes: Array, marked: NDArray[np.bool_]) -> bool:
    """Whether 950 stands beside 1.250: nearer, as a ratio, to 1250 than to 1.25."""
    mixed = marked.any() and not marked.all()
    return bool(mixed and np.median(sizes[~marked]) > np.sqrt(1000) * np.median(sizes[marked]))
