"""Run the lessons, and write all that is printed from them."""

import json
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from tools import lectures
from tools.browser import chromium, find_chromium
from tools.printing import documents, figures
from tools.printing.documents import STUDENTS, Document
from tools.printing.lessons import Lesson, run_for_print
from tools.printing.printer import print_document
from tta_lib.course import editions, files

ROOT = Path(__file__).resolve().parents[2]
PROCESSES = 2


def say(line: str) -> None:
    print(line, flush=True)


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    files.write_whole(path, data)


def write_figures(lessons: list[Lesson], folder: Path) -> None:
    """A figure's name changes with the lesson, so the files of the run before are removed."""
    for lesson in lessons:
        wanted, record = dict(figures.files_of(lesson)), folder / lesson.name / ".written"
        earlier = record.read_text("utf-8").splitlines() if record.exists() else []
        for name in set(earlier) - set(wanted):
            record.with_name(name).unlink(missing_ok=True)
        write(record, "\n".join(wanted).encode())
        for name, data in wanted.items():
            write(record.with_name(name), data)
    write(folder / "credits.md", (files.lessons_directory() / "credits.md").read_bytes())


def documents_of(lessons: list[Lesson], plans: list[lectures.Lecture]) -> list[Document]:
    """The long ones come first, so that the processes finish together."""
    by_name = {lesson.name: lesson for lesson in lessons}
    some = [] if len(lessons) == len(files.lessons()) else [lesson.number for lesson in lessons]
    wanted = [*documents.notes(lessons, "_".join(["lecture_notes", *some]))]
    for lesson in lessons:
        wanted += documents.deck(lesson)
    for lecture in plans:
        if all(part.lesson.stem in by_name for part in lecture.parts if part.lesson):
            wanted.append(documents.script(lecture, by_name))
    return [*wanted, documents.page(ROOT / "docs" / "sheet.md", STUDENTS / "notation.pdf")]


def print_all(wanted: list[Document], folder: Path) -> list[str]:
    """Write each document, and return the problems on its pages."""
    problems = []
    with chromium() as browser:
        for document in wanted:
            printed = print_document(document, browser)
            write(folder / document.path, printed.pdf)
            problems += [f"{document.path}: {problem}" for problem in printed.problems]
            say(f"  {document.path}")
    return problems


def about_added_cells(path: Path) -> list[str]:
    added = editions.added_cells(json.loads(editions.handout(path)))
    return [f"{path.name} has a cell that you added, which is printed: {it!r}" for it in added]


def about_skipping(lesson: Lesson) -> list[str]:
    remark = f"Lesson {lesson.number} could not run, so its stored PNG pictures are used. It says:"
    return [f"{remark} {lesson.why_not_run}"] if lesson.why_not_run else []


def build(paths: list[Path], folder: Path) -> list[str]:
    """Write everything into `folder`, and return the problems on the pages."""
    # These steps can fail, so they come before the long part.
    find_chromium()
    plans = lectures.all_lectures(lectures.GUIDE.read_text("utf-8"))
    papers = list(documents.papers(ROOT / "assessment"))
    remarks = [remark for path in paths for remark in about_added_cells(path)]

    with ProcessPoolExecutor(PROCESSES, get_context("spawn")) as pool:
        say("Running the lessons, and drawing their figures")
        lessons = []
        for lesson in pool.map(run_for_print, paths):
            lessons.append(lesson)
            remarks += about_skipping(lesson)
            say(f"  {len(lessons)} of {len(paths)}: {lesson.name}")
        write_figures(lessons, folder / "figures")
        wanted = documents_of(lessons, plans) + papers
        say(f"Printing {len(wanted)} documents")
        shares = [pool.submit(print_all, wanted[i::PROCESSES], folder) for i in range(PROCESSES)]
        problems = [problem for share in shares for problem in share.result()]
    for remark in remarks:
        say(f"Note: {remark}")
    return problems
