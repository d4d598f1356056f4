"""Evaluate the small part of LaTeX in which the solutions write their numbers."""

import re
from functools import cache
from itertools import pairwise

import numpy as np
import sympy as sp
from sympy.parsing import sympy_parser

# Each rule rewrites one innermost construct, so they are applied until nothing changes.
TO_PYTHON = {
    r"\\boxed{([^{}]*)}": r"(\1)",
    r"\\frac{([^{}]*)}{([^{}]*)}": r"((\1)/(\2))",
    r"\\sqrt{([^{}]*)}": r" sqrt(\1)",
    r"\^{([^{}]*)}": r"^(\1)",
    r"\\log ([\d.]+)": r" log(\1)",
    r"\\Phi": " Phi",
    r"\\cdot": "*",
}
BOX_CONTENT = r"(?:[^{}]|{[^{}]*})*"
FUNCTIONS = {"sqrt": sp.sqrt, "log": sp.log, "Phi": lambda x: sp.erfc(-x / sp.sqrt(2)) / 2}
SYNTAX = (
    *sympy_parser.standard_transformations,
    sympy_parser.implicit_multiplication,
    sympy_parser.convert_xor,
)


def to_python(latex):
    rewritten = latex
    for pattern, replacement in TO_PYTHON.items():
        rewritten = re.sub(pattern, replacement, rewritten)
    return latex.strip(" .,\n") if rewritten == latex else to_python(rewritten)


def is_arithmetic(latex):
    """Whether a formula holds numbers and operations, but no symbol."""
    without_functions = re.sub("|".join(FUNCTIONS), "", to_python(latex))
    return bool(re.fullmatch(r"[-+*/^()\d., ]+", without_functions))


@cache
def evaluate(latex):
    """A number, an array for a vector or a matrix, or a SymPy expression if it has symbols."""
    if matrix := re.fullmatch(r"\\begin{pmatrix}(.*)\\end{pmatrix}", latex):
        rows = matrix[1].split(r"\\")
        return np.array([[evaluate(entry) for entry in row.split("&")] for row in rows])
    value = sympy_parser.parse_expr(to_python(latex), dict(FUNCTIONS), SYNTAX)
    if isinstance(value, tuple):
        return np.array(value, dtype=float)
    if value.free_symbols:
        return value
    return int(value) if value.is_Integer else float(value)


def rounding_of(relation, latex):
    """How far a value may be from `latex`: half of its last digit after ≈, and else nothing."""
    if relation != r"\approx":
        return 1e-7
    return 0.5 * 10 ** -len(re.search(r"\.(\d+)", latex)[1])


def boxes_in(text):
    """The value of each boxed answer, with the rounding that it allows."""
    boxes = re.findall(rf"(\\approx)? ?\\boxed{{({BOX_CONTENT})}}", text)
    assert len(boxes) == text.count(r"\boxed"), "a box has too many levels of braces"
    return [(evaluate(latex), rounding_of(relation, latex)) for relation, latex in boxes]


def calculations_in(text):
    """Each `left = right` or `left ≈ right` in the formulas that has only numbers on both sides."""
    for formula in re.findall(r"\$\$?([^$]+)\$\$?", text):
        for statement in formula.split(r"\qquad"):
            pieces = re.split(r"(=|\\approx)", statement)
            for (left, right), relation in zip(pairwise(pieces[::2]), pieces[1::2], strict=True):
                if is_arithmetic(left) and is_arithmetic(right):
                    yield left, relation, right
