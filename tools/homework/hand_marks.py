"""Finds the answers that have changed since the lecturer gave them points by hand.

nbgrader keeps such points when it runs a notebook again, whatever the new answer says.
"""

import hashlib

import nbformat
from nbgrader.api import Grade, Gradebook
from nbgrader.utils import is_grade, is_solution

from tools.homework.folders import Homework
from tools.homework.mark import MARKED
from tools.homework.record import Record


def open_gradebook(homework: Homework) -> Gradebook:
    return Gradebook(f"sqlite:///{homework.course / 'gradebook.db'}")


def grades_of(homework: Homework, student: str, gradebook: Gradebook) -> list[Grade]:
    return gradebook.find_submission_notebook(homework.name, homework.name, student).grades


def answer_checksums(homework: Homework, student: str) -> dict[str, str]:
    """A student's own cells belong to the question that is marked next, or else to the last one."""
    answers: dict[str, list[str]] = {}
    texts: list[str] = []
    for cell in nbformat.read(homework.autograded(student), 4).cells:
        if is_solution(cell) or "nbgrader" not in cell.metadata:
            texts.append(cell.source)
        if is_grade(cell):
            question = cell.metadata.nbgrader.grade_id
            answers[question], texts = texts, []
    answers[question] += texts
    return {name: hashlib.sha256(repr(text).encode()).hexdigest() for name, text in answers.items()}


def remember_hand_marks(homework: Homework) -> None:
    """Records which answers the lecturer's points were for, before a new file replaces them."""
    with open_gradebook(homework) as gradebook:
        for student in homework.students():
            record = Record.load(homework, student)
            if record.status != MARKED or not homework.autograded(student).exists():
                continue
            checksums = answer_checksums(homework, student)
            record.hand_marked |= {
                grade.name: checksums[grade.name]
                for grade in grades_of(homework, student, gradebook)
                if grade.manual_score is not None and not grade.needs_manual_grade
            }
            record.save(homework, student)


def changed_answers(homework: Homework, student: str, grades: list[Grade]) -> list[str]:
    """The questions whose points were given by hand to an earlier answer."""
    earlier = Record.load(homework, student).hand_marked
    checksums = answer_checksums(homework, student)
    return sorted(
        grade.name
        for grade in grades
        if grade.manual_score is not None and earlier.get(grade.name) != checksums[grade.name]
    )
