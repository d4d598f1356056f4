"""Runs `nbgrader autograde` on each submission, in a process of its own."""

import hashlib
import re

import nbformat

from tools.homework.build import version_of
from tools.homework.collect import is_this_homework, read_notebook
from tools.homework.commands import nbgrader
from tools.homework.folders import Homework
from tools.homework.record import Record

MINUTES_FOR_A_SUBMISSION = 10
MARKED = "marked"


def mark(homework: Homework) -> None:
    """Marks every submission that is new, has changed, or could not be marked last time."""
    students = homework.students()
    for count, student in enumerate(students, 1):
        record = Record.load(homework, student)
        inputs = checksum_of_inputs(homework, student)
        if record.marked_inputs == inputs and homework.autograded(student).exists():
            continue
        print(f"Marking {student} ({count} of {len(students)})", flush=True)
        record.status, record.notes = mark_one(homework, student)
        record.marked_inputs = inputs if record.status == MARKED else ""
        record.save(homework, student)


def checksum_of_inputs(homework: Homework, student: str) -> str:
    paths = [homework.submitted(student), homework.source, homework.course / "nbgrader_config.py"]
    return hashlib.sha256(b"".join(p.read_bytes() for p in paths if p.exists())).hexdigest()


def mark_one(homework: Homework, student: str) -> tuple[str, list[str]]:
    """The status of a submission, and notes for the lecturer."""
    notebook = read_notebook(homework.submitted(student))
    if notebook is None:
        return "unreadable", [f"{homework.submitted(student)} is not a notebook."]
    if not is_this_homework(notebook, homework):
        return "wrong notebook", [f"This notebook is not {homework.name}."]

    command = ["autograde", homework.name, f"--student={student}", "--force"]
    outcome = nbgrader(homework.course, *command, seconds=60 * MINUTES_FOR_A_SUBMISSION)
    log_file = homework.records(student) / "autograde.log"
    log_file.parent.mkdir(parents=True, exist_ok=True)
    log_file.write_text(outcome.log, "utf-8")

    if outcome.timed_out:
        return "stuck", [f"The notebook was stopped after {MINUTES_FOR_A_SUBMISSION} minutes."]
    if not outcome.succeeded:
        # course/marking_steps.py writes this line.
        if failure := re.search(r"(?m)Not marked, (crashed|stuck): (.*)$", outcome.log):
            return failure[1], [failure[2]]
        return "failed", [f"nbgrader could not mark it. See {log_file}."]
    notes = errors_in(nbformat.read(homework.autograded(student), 4))
    if not any(version_of(homework) in cell.source for cell in notebook.cells):
        notes.append("It lacks this version's code, so it may have been made with other numbers.")
    return MARKED, notes


def errors_in(notebook: nbformat.NotebookNode) -> list[str]:
    """An error can cost a student the points for right code below it, so the lecturer is told."""
    notes = []
    for cell in notebook.cells:
        errors = {o.ename for o in cell.get("outputs", []) if o.output_type == "error"}
        name = cell.metadata.get("nbgrader", {}).get("grade_id", "added by the student")
        if errors & {"CellTimeoutError", "KeyboardInterrupt"}:
            notes.append(f"The cell {name} ran out of time.")
        elif errors:
            notes.append(f"The cell {name} stopped with {min(errors)}.")
    return notes
