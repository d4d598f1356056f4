"""The plans of the teaching guide agree with the decks."""

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from tools import decks, lectures
from tta_lib.course import files

GUIDE = lectures.GUIDE.read_text("utf-8")
PLANNED = lectures.planned_lectures(GUIDE)


def test_the_guide_plans_five_lectures_and_every_deck_is_in_a_lecture():
    assert len(PLANNED) == 5
    parts = [part for lecture in lectures.all_lectures(GUIDE) for part in lecture.parts]
    assert {part.lesson for part in parts if part.slides == "all"} == set(files.lessons())


@pytest.mark.parametrize("lecture", PLANNED, ids=lambda lecture: lecture.title)
def test_the_minutes_of_a_plan_are_those_of_its_slides(lecture):
    clock = 0
    for part in lecture.parts:
        start, end = map(int, part.minutes.split("–"))
        assert start == clock
        if part.lesson:
            slides = decks.slides_of(nbformat.read(part.lesson, as_version=4))
            minutes = decks.minutes_of(slides)
            assert end - start == sum(minutes[slide.number] for slide in part.chosen(slides))
        clock = end
    assert clock == 90


def deck_of(*kinds):
    cells = [
        new_markdown_cell(str(index), metadata={"slideshow": {"slide_type": kind}})
        for index, kind in enumerate(kinds)
    ]
    return decks.slides_of(new_notebook(cells=cells))


def test_each_type_of_cell_goes_to_its_place():
    slides = deck_of("", "skip", "notes", "-", "fragment", "subslide")
    shown = [[cell.source for cell in slide.cells] for slide in slides]
    assert shown == [["0", "3"], ["0", "3", "4"], ["5"]]
    assert [slide.speech for slide in slides] == [["2"], [], []]


def test_a_plan_chooses_slides_and_may_name_no_others():
    slides = deck_of(*["slide"] * 5)
    chosen = lectures.Part("03", None, "1-2, 4–5").chosen(slides)
    assert [slide.number for slide in chosen] == [1, 2, 4, 5]
    with pytest.raises(ValueError, match="slides '4–6' of deck 03"):
        lectures.Part("03", None, "4–6").chosen(slides)
