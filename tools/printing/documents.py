"""What goes into each PDF, and whether it is for the students or for the lecturer."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup
from nbformat import NotebookNode

from tools import decks
from tools.lectures import Lecture, Part, numbers_in
from tools.printing import cells
from tools.printing.figures import slug, without_repeated_answers
from tools.printing.lessons import Lesson
from tta_lib.course import files

STUDENTS, LECTURER = Path("students"), Path("lecturer")
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.globals["cells"] = cells


class Document(NamedTuple):
    path: Path  # within the output folder
    html: str


def _document(path: Path, template: str, title: str, **content: Any) -> Document:
    return Document(path, TEMPLATES.get_template(template).render(title=title, **content))


def is_answer(slide: decks.Slide) -> bool:
    """In a notebook, every answer is folded."""
    origins = [decks.origin(output) for cell in slide.cells for output in cell.get("outputs", [])]
    texts = [cell.source for cell in slide.cells if cell.cell_type == "markdown"]
    return any("answer" in it for it in origins) or any("<details" in text for text in texts)


def deck(lesson: Lesson) -> Iterator[Document]:
    slides = decks.slides_of(lesson.notebook)
    content = {"lesson": lesson, "slides": slides, "is_answer": is_answer}
    for_students = STUDENTS / "slides" / f"{lesson.name}.pdf"
    for_lecturer = LECTURER / "slides" / f"{lesson.name}_with_answers.pdf"
    yield _document(for_students, "deck.html", lesson.title, answers=False, **content)
    yield _document(for_lecturer, "deck.html", lesson.title, answers=True, **content)


def notes(lessons: list[Lesson], name: str) -> Iterator[Document]:
    appendices = {
        page.stem: cells.markdown(page.read_text("utf-8"), page.parent)
        for page in reversed(files.pages())
    }
    paths = {False: STUDENTS / f"{name}.pdf", True: LECTURER / f"{name}_with_solutions.pdf"}
    for solutions, path in paths.items():
        parts = {lesson.name: _chapter(lesson, solutions) for lesson in lessons} | appendices
        title = "Test-time augmentation: lecture notes"
        yield _document(path, "notes.html", title, parts=parts, solutions=solutions)


def _chapter(lesson: Lesson, solutions: bool) -> Markup:
    return Markup("\n").join(
        cells.in_notes(cell, lesson.folder)
        for cell in without_repeated_answers(lesson.notebook)
        if cell.cell_type != "raw"
        and decks.slide_type(cell) != "notes"
        and (solutions or not _is_solution(cell))
    )


def _is_solution(cell: NotebookNode) -> bool:
    return "solution" in cell.metadata.get("tags", [])


class Cue(NamedTuple):
    """A slide in a script."""

    slide: decks.Slide
    start: int  # minutes into the lecture
    minutes: int


class Scene(NamedTuple):
    """One row of a lecture's plan, in a script: the slides of a deck, or an exercise."""

    part: Part
    lesson: Lesson | None
    cues: list[Cue]
    exercise: list[Markup]
    start: int
    end: int


def script(lecture: Lecture, lessons: Mapping[str, Lesson]) -> Document:
    scenes, clock = [], 0
    for part in lecture.parts:
        lesson, cues = lessons[part.lesson.stem] if part.lesson else None, []
        start = clock
        if lesson:
            slides = decks.slides_of(lesson.notebook)
            minutes = decks.minutes_of(slides)
            for slide in part.chosen(slides):
                cues.append(Cue(slide, clock, minutes[slide.number]))
                clock += minutes[slide.number]
        else:
            clock = max([clock, *numbers_in(part.minutes)])
        scenes.append(Scene(part, lesson, cues, _exercise(part.activity, lessons), start, clock))
    name = slug(f"lecture {lecture.title}" if lecture.title[:1].isdigit() else lecture.title)
    path = LECTURER / "scripts" / f"{name.replace('-', '_')}.pdf"
    return _document(path, "script.html", lecture.title, scenes=scenes)


def _exercise(activity: str, lessons: Mapping[str, Lesson]) -> list[Markup]:
    """The exercise that a row such as "Exercise 2.1 in pairs" names, up to its solution."""
    if named := re.search(r"Exercise (\d+\.\d+)", activity):
        for lesson in lessons.values():
            found: list[Markup] = []
            for cell in lesson.notebook.cells:
                if found or cell.source.startswith(f"**{named[1]} "):
                    found.append(cells.in_notes(cell, lesson.folder))
                if found and _is_solution(cell):
                    return found
    return []


def page(source: Path, path: Path, solutions: bool = False) -> Document:
    text = source.read_text("utf-8-sig")
    if solutions:  # in the title, which is at the top of every page
        text = re.sub(r"(?m)^# ", "# With solutions · ", text, count=1)
    heading = re.search(r"(?m)^# (.+)", text)
    text = re.sub(r"(?<=\d) (?=marks?\b)", "\N{NBSP}", text)
    body = cells.markdown(text, source.parent, folds=solutions)
    return _document(path, "page.html", heading[1] if heading else source.stem, body=body)


def papers(assessment: Path) -> Iterator[Document]:
    """Only the sheets and the project go to the students. Any other paper is kept back."""
    public = [*sorted(assessment.glob("sheets/*.md")), assessment / "project.md"]
    others = [path for path in sorted(assessment.glob("*.md")) if path not in public]
    for source in public + others:
        if source.is_file() and source.name != "README.md":
            folder = STUDENTS if source in public else LECTURER
            questions = page(source, folder / f"{source.stem}.pdf")
            if "fold-title" in questions.html:
                raise ValueError(
                    f"{source} has a <summary> that is not inside <details>, so students would "
                    "see the solution below it. Check how that fold begins."
                )
            yield questions
            yield page(source, LECTURER / f"{source.stem}_with_solutions.pdf", solutions=True)
