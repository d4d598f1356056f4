"""Two steps that nbgrader_config.py adds to `nbgrader autograde`."""

import re
from collections import defaultdict
from pathlib import Path

import nbformat
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution

Result = tuple[NotebookNode, dict]
COURSE = Path(__file__).parent


def name_of(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def without_tags(markdown: str) -> str:
    """The formgrader would read `a<b` as the start of an HTML tag, and would run a script."""
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", markdown)


class RestoreCells(NbGraderPreprocessor):
    """Puts a student's answers and added cells into a fresh copy of the released notebook.

    So it does no harm if cells were deleted, copied or moved, or have lost their metadata.
    """

    def preprocess(self, nb: NotebookNode, resources: dict) -> Result:
        homework = resources["nbgrader"]["assignment"]
        fresh = nbformat.read(COURSE / "release" / homework / f"{homework}.ipynb", 4)
        released = {name_of(cell): cell for cell in fresh.cells}
        name_with_text = {cell.source: name for name, cell in released.items()}

        answers = defaultdict(list)
        added_after = defaultdict(list)
        place = name_of(fresh.cells[0])
        for cell in nb.cells:
            name = name_of(cell) if name_of(cell) in released else name_with_text.get(cell.source)
            if name:
                place = name
                answers[name].append(cell.source)
            elif cell.source.strip():
                is_code = cell.cell_type == "code"
                added_after[place].append(
                    new_code_cell(cell.source)
                    if is_code
                    else new_markdown_cell(without_tags(cell.source))
                )

        # The written answer may also be in a cell of the student's own, or among the calculations.
        calculations = released.get(f"{homework}-calculations")
        has_other_work = any(added_after.values()) or bool(
            calculations and set(answers[name_of(calculations)]) - {calculations.source}
        )
        fresh.cells = []
        for name, cell in released.items():
            if is_solution(cell):
                cell.source = self.answer(cell, answers[name], has_other_work)
            fresh.cells += [cell, *added_after[name]]
        return fresh, resources

    def answer(self, blank: NotebookNode, copies: list[str], has_other_work: bool) -> str:
        if filled_in := [text for text in copies if text.strip() not in ("", blank.source.strip())]:
            text = "\n\n".join(filled_in)
            return text if blank.cell_type == "code" else without_tags(text)
        if blank.cell_type == "code":
            # A blank that was put back would overwrite an answer in an added cell above it.
            return blank.source if copies else "# This cell was not in the submission."
        # nbgrader gives an unchanged cell 0 points, without asking a person.
        return "*The answer may be in another cell.*" if has_other_work else blank.source


class RunCells(Execute):
    """Names the cell that ended a run, and gives no points to a test that shows no result."""

    def preprocess_cell(self, cell: NotebookNode, resources: dict, index: int) -> Result:
        name = name_of(cell) or "added by the student"
        try:
            cell, resources = super().preprocess_cell(cell, resources, index)
        except DeadKernelError:
            self.log.error("Not marked, crashed: The kernel died in the cell %s.", name)
            raise
        except CellTimeoutError:
            self.log.error("Not marked, stuck: The cell %s could not be interrupted.", name)
            raise
        is_test = is_grade(cell) and not is_solution(cell)
        if is_test and not {"execute_result", "error"} & {o.output_type for o in cell.outputs}:
            cell.outputs.append(new_output("error", ename="NoResult", evalue="", traceback=[]))
        return cell, resources
