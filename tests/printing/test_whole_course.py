"""Every page of the course fits. These tests use the stored outputs, and run no lesson."""

import re

import pytest
from bs4 import BeautifulSoup

from tools.printing import documents
from tools.printing.build import ROOT
from tools.printing.lessons import as_stored
from tta_lib.course import files

LESSONS = [as_stored(path) for path in files.lessons()]
PAPERS = list(documents.papers(ROOT / "assessment"))
ASKS_FOR_A_KERNEL = r"(?i)\bkernel\b|is a still|\brun all\b|not answered yet|notebook is running"


def letters(text):
    return re.sub("[^a-z]", "", text.lower())


def test_the_notes_fit_and_ask_for_no_kernel(printed):
    _, with_solutions = documents.notes(LESSONS, "notes")
    pages, problems = printed(with_solutions)
    assert problems == []
    assert [page for page in pages if re.search(ASKS_FOR_A_KERNEL, page)] == []
    assert [
        page for page in pages if re.search(r"\$|\\frac|\\mathbb|\*\*[A-Z][a-z]|\|---", page)
    ] == []
    assert all(letter in "".join(pages) for letter in "Γρσ")


def test_the_students_notes_lack_the_solutions_and_nothing_else():
    without, complete = (
        BeautifulSoup(it.html, "html.parser") for it in documents.notes(LESSONS, "")
    )
    solutions = [it.parent for it in complete.select(".fold-title") if it.text == "Solution"]
    cells = [cell for lesson in LESSONS for cell in lesson.notebook.cells]
    assert len(solutions) == sum("solution" in cell.metadata.get("tags", []) for cell in cells)
    for solution in solutions:
        solution.extract()
    texts = [[part.text.split() for part in notes.select(".part")] for notes in (without, complete)]
    assert texts[0] == texts[1]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.number)
def test_each_slide_fits_on_one_page(lesson, printed):
    _, with_answers = documents.deck(lesson)
    pages, problems = printed(with_answers)
    assert problems == []
    assert len(pages) == with_answers.html.count('class="slide"')


@pytest.mark.parametrize(
    "pair", list(zip(PAPERS[::2], PAPERS[1::2], strict=True)), ids=lambda it: it[0].path.stem
)
def test_no_sentence_of_a_solution_is_in_the_paper_for_students(pair, printed):
    (source,) = (ROOT / "assessment").rglob(f"{pair[0].path.stem}.md")
    text, fold = source.read_text("utf-8"), r"(?s)<details>.*?</details>"
    sentences = re.findall(r"[A-Z][a-z ,]{40,}", " ".join(re.findall(fold, text)))
    private = [
        letters(it) for it in sentences if letters(it) not in letters(re.sub(fold, "", text))
    ]
    (questions, problems), (solutions, more_problems) = map(printed, pair)
    assert problems + more_problems == []
    title = text.splitlines()[0].removeprefix("# ")
    for number, page in enumerate(questions, 1):
        assert page.startswith(f"{title} {number} ")
    assert all(page.startswith("With solutions") for page in solutions)
    assert [it for it in private if it in letters("".join(questions))] == []
    # A few sentences are interrupted by the end of a page.
    assert sum(it in letters("".join(solutions)) for it in private) > 0.9 * len(private) > 5
