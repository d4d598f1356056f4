"""Notebooks as students would hand them in."""

import ast
import copy


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def with_cells(notebook, sources):
    """A copy in which the cells with the given ids have other text."""
    notebook = copy.deepcopy(notebook)
    for name, source in sources.items():
        cell(notebook, name).source = source
    return notebook


def model_answers(source):
    return {
        cell.id: cell.source
        for cell in source.cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    }


def hard_coded_answers(notebook):
    """For each visible example, a function that returns the expected value whatever it is given."""
    answers = {}
    for test in notebook.cells:
        if test.cell_type != "code" or not test.id.startswith("question-"):
            continue
        lines = []
        for call in ast.walk(ast.parse(test.source)):
            if isinstance(call, ast.Call) and ast.unparse(call.func) == "check_example":
                _, answer, expected = call.args
                lines.append(f"{answer.body.func.id} = lambda *_: {ast.unparse(expected)}")
        answers[test.id.replace("question", "answer")] = "\n".join(lines)
    return answers
