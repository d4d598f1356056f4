"""nbgrader's settings. You may change this file in a built course, and a new build keeps it."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent))  # for marking_steps.py
c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "tta"
c.CourseDirectory.root = str(Path(__file__).resolve().parent)

# The seconds after which a cell is interrupted. The model answers need less than one.
c.Execute.timeout = 30

# nbgrader's own stub raises an error, which would stop Run All at the first question.
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE"}

c.Autograde.sanitize_preprocessors = [
    "marking_steps.RestoreCells",
    "nbgrader.preprocessors.OverwriteCells",
    "nbgrader.preprocessors.CheckCellMetadata",
]
c.Autograde.autograde_preprocessors = [
    "marking_steps.RunCells",
    "nbgrader.preprocessors.LimitOutput",
    "nbgrader.preprocessors.SaveAutoGrades",
    "nbgrader.preprocessors.AssignLatePenalties",
    "nbgrader.preprocessors.CheckCellMetadata",
]
