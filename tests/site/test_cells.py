"""What a lecturer adds to a lesson does not reach the site unnoticed."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tools.site import cells
from tta_lib.course import files

(ORIGINAL,) = files.chosen_lessons("03")


@pytest.fixture
def edited(tmp_path):
    lesson = nbformat.read(ORIGINAL, as_version=4)
    lesson.cells[0].metadata["say"] = "Pause here"
    lesson.cells += [
        new_markdown_cell("This is in the exam", metadata={"slideshow": {"slide_type": "notes"}}),
        new_code_cell("scratch = 0.25"),
    ]
    nbformat.write(lesson, tmp_path / ORIGINAL.name)
    return tmp_path / ORIGINAL.name


def test_the_speakers_notes_are_not_published(edited):
    lesson = cells.published(edited)
    text = nbformat.writes(lesson)
    assert "Pause here" not in text and "This is in the exam" not in text
    sources = [cell.source for cell in nbformat.read(ORIGINAL, as_version=4).cells]
    assert [cell.source for cell in lesson.cells] == [*sources, "scratch = 0.25"]


def test_any_other_added_cell_is_named(edited):
    assert cells.about_added_cells(ORIGINAL) == []
    (remark,) = cells.about_added_cells(edited)
    assert edited.name in remark and "scratch = 0.25" in remark
