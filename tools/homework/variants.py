"""Turns a homework's source and a seed into a notebook with that seed's numbers.

The cells tagged `draw` put random numbers into `drawn`. They are left out of the result, and each
`drawn.name` in the other cells is replaced by its value. So students get numbers, and no generator.
"""

import ast
import contextlib
import copy
import hashlib
import io
import re
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from nbformat import NotebookNode

from tools.homework.folders import HomeworkError

SOURCES = Path(__file__).parents[2] / "assessment" / "homework"
PLACEHOLDER = re.compile(r"\bdrawn\.([a-z]\w*)")
HIDDEN_REGION = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS).*?END \1", re.DOTALL)


def generator(seed: str, name: str) -> np.random.Generator:
    """The hash is a slow one, so that trying out many seeds takes long even with the sources."""
    key = hashlib.pbkdf2_hmac("sha256", seed.encode(errors="replace"), name.encode(), 200_000)
    return np.random.default_rng(int.from_bytes(key))


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def literal(value: Any) -> str:
    """Python's text for a number or an array, with six significant digits."""
    digits = "{:.6g}".format
    if np.ndim(value) == 0:
        return digits(value)
    items = np.array2string(
        np.asarray(value),
        separator=", ",
        formatter={"all": digits},
        threshold=sys.maxsize,
        max_line_width=96,
        prefix="   ",
    )
    return f"np.array(\n   {items})" if "\n" in items else f"np.array({items})"


def fill(source: NotebookNode, rng: np.random.Generator) -> NotebookNode:
    """The notebook with its numbers, and with a `version` that names those that students see."""
    drawn = SimpleNamespace()
    namespace = {"np": np, "rng": rng, "drawn": drawn}
    notebook = copy.deepcopy(source)
    for cell in notebook.cells:
        if has_tag(cell, "draw"):
            exec(cell.source, namespace)
        elif has_tag(cell, "checks"):
            cell.source = (SOURCES / "checks.py").read_text("utf-8").strip()
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "draw")]

    texts = {name: literal(value) for name, value in vars(drawn).items()}
    shown = {
        name
        for cell in without_claims(notebook).cells
        for name in PLACEHOLDER.findall(HIDDEN_REGION.sub("", cell.source))
    }
    numbers = repr([text for name, text in texts.items() if name in shown])
    texts["version"] = hashlib.sha256(numbers.encode()).hexdigest()[:8]
    notebook.metadata["homework_version"] = texts["version"]

    for cell in notebook.cells:
        if unknown := set(PLACEHOLDER.findall(cell.source)) - set(texts):
            raise HomeworkError(f"Cell {cell.id} uses drawn.{min(unknown)}, which is never drawn.")
        cell.source = PLACEHOLDER.sub(lambda match: texts[match[1]], cell.source)
    return notebook


def without_claims(notebook: NotebookNode) -> NotebookNode:
    """The cells tagged `claims` assert what the marking guide says, so students do not get them."""
    cells = [cell for cell in notebook.cells if not has_tag(cell, "claims")]
    return NotebookNode({**notebook, "cells": cells})


def rehearse(notebook: NotebookNode) -> dict[str, float]:
    """The points that a filled notebook earns in each test cell, found without a kernel."""
    namespace: dict[str, Any] = {}
    points = {}
    for cell in notebook.cells:
        if cell.cell_type != "code" or has_tag(cell, "figure"):
            continue
        code = ast.parse(cell.source)
        award = code.body.pop() if cell.metadata.get("nbgrader", {}).get("grade") else None
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compile(code, cell.id, "exec"), namespace)
            if award:
                points[cell.metadata.nbgrader.grade_id] = eval(ast.unparse(award), namespace)
    return points


def full_points(notebook: NotebookNode) -> dict[str, float]:
    """The points that each test cell is worth."""
    roles = [cell.metadata.get("nbgrader", {}) for cell in notebook.cells]
    tests = [role for role in roles if role.get("grade") and not role["solution"]]
    return {test["grade_id"]: test["points"] for test in tests}
