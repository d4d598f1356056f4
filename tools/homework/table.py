"""Writes the table of marks. Unlike `nbgrader export`, it gives no 0 to unmarked work."""

import csv
from collections import Counter
from itertools import count

from nbgrader.api import Grade, Gradebook

from tools.homework.folders import Homework, HomeworkError
from tools.homework.hand_marks import changed_answers, grades_of, open_gradebook
from tools.homework.mark import MARKED
from tools.homework.owners import student_id
from tools.homework.record import Record

TO_READ = "written answer to mark"
TO_READ_AGAIN = "changed answer to mark"


def class_list(homework: Homework) -> list[str]:
    """Everyone in `class.txt`, with a submission for this homework, or with earlier marks."""
    path = homework.course / "class.txt"
    try:
        names = path.read_text("utf-8-sig").splitlines() if path.exists() else []
    except UnicodeDecodeError:
        raise HomeworkError(f"Save {path} with the encoding UTF-8, and run this again.") from None
    seen = {folder.parent.name for folder in homework.course.glob("autograded/*/*/")}
    return sorted({*homework.students(), *seen, *map(student_id, names)} - {""})


def column(homework: Homework, cell_name: str) -> str:
    return cell_name.removeprefix(f"{homework.name}-")


def points(grade: Grade) -> float | None:
    """None if a person has still to mark the answer."""
    return None if grade.auto_score is None and grade.manual_score is None else grade.score


def row(homework: Homework, student: str, gradebook: Gradebook) -> dict[str, str]:
    if student not in homework.students():
        return {"student": student, "status": "missing"}
    record = Record.load(homework, student)
    entries = {"student": student, "status": record.status, "file": as_text(record.file)}
    notes = list(record.notes)
    if record.other_files:
        notes.append(f"Also handed in, and not marked: {', '.join(record.other_files)}.")
    if record.status == MARKED:
        grades = grades_of(homework, student, gradebook)
        scores = {column(homework, grade.name): points(grade) for grade in grades}
        entries |= {name: f"{score:g}" for name, score in scores.items() if score is not None}
        changed = [column(homework, name) for name in changed_answers(homework, student, grades)]
        if changed:
            entries["status"] = TO_READ_AGAIN
            notes.append(f"Your points for {', '.join(changed)} were given to an earlier answer.")
        elif None in scores.values():
            entries["status"] = TO_READ
        else:
            entries["total"] = f"{sum(scores.values()):g}"
        kept = any(grade.needs_manual_grade and grade.manual_score is not None for grade in grades)
        if kept and not changed:
            notes.append("It was run again after you gave marks by hand, which were kept.")
    return entries | {"notes": " ".join(notes)}


def as_text(name: str) -> str:
    """A spreadsheet would take a file's name for a formula if it began like one."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


def keep_edited_table(homework: Homework) -> None:
    """The lecturer may have typed into the table since it was written."""
    table, written = homework.table, homework.table_as_written
    if not table.exists() or (written.exists() and written.read_bytes() == table.read_bytes()):
        return
    paths = (table.with_stem(f"{table.stem}_edited_{number}") for number in count(1))
    kept = table.rename(next(path for path in paths if not path.exists()))
    print(
        f"The table was saved by another program, so that version is kept as {kept}. Points that "
        "you typed there are not in the new table. Give them in the formgrader."
    )


def write_table(homework: Homework) -> None:
    with open_gradebook(homework) as gradebook:
        notebook = gradebook.find_notebook(homework.name, homework.name)
        questions = sorted(column(homework, cell.name) for cell in notebook.grade_cells)
        out_of = f"{notebook.max_score:g}"
        rows = [row(homework, student, gradebook) for student in class_list(homework)]

    homework.table.parent.mkdir(exist_ok=True)
    keep_edited_table(homework)
    # The byte order mark lets Excel read names with accents.
    with homework.table.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        columns = ["student", "status", *questions, "total", "out_of", "file", "notes"]
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows({**entries, "out_of": out_of} for entries in rows)
    homework.table_as_written.write_bytes(homework.table.read_bytes())

    width = max(len(entries["student"]) for entries in rows)
    for entries in rows:
        result = f"{entries['total']} of {out_of}" if "total" in entries else entries["status"]
        print(f"{entries['student']:{width}}  {result:22}  {entries.get('notes', '')}".rstrip())
    print(f"Wrote {homework.table}.")
    statuses = Counter(entries["status"] for entries in rows)
    if waiting := statuses[TO_READ] + statuses[TO_READ_AGAIN]:
        print(f"Notebooks to mark by hand: {waiting}. Run make formgrader, and then this again.")
