"""On paper, an explorer appears at the positions that its text discusses."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from tools import decks, lectures
from tools.stops import stops_of
from tta_lib.course import files

LESSONS = {path.name[:2]: nbformat.read(path, as_version=4) for path in files.lessons()}


def explorer_cells(lesson):
    return [cell for cell in lesson.cells if decks.shows_explorer(cell)]


def in_italics(text):
    return set(re.findall(r"(?<!\*)\*([^*\n]+)\*(?!\*)", text))


@pytest.mark.parametrize("number", LESSONS)
def test_each_explorer_has_stops_that_all_differ(number):
    for cell in explorer_cells(LESSONS[number]):
        assert cell.metadata.get("stops"), cell.source
        positions = [str(stop.position) for stop in stops_of(cell)]
        assert len(set(positions)) == len(positions) > 1, cell.source


@pytest.mark.parametrize("number", LESSONS)
def test_each_preset_that_the_lesson_or_the_guide_names_is_a_stop(number):
    lesson, guide = LESSONS[number], lectures.GUIDE.read_text("utf-8")
    # A position that only a solution names would give that solution away.
    public = [cell for cell in lesson.cells if "solution" not in cell.metadata.get("tags", [])]
    texts = [cell.source for cell in public if cell.cell_type == "markdown"]
    texts += [cell.metadata.get("say", "") for cell in lesson.cells]
    rows = lectures.rows_with("Move", guide)
    texts += [row["Move"] for row in rows if row["Explorer"].startswith(number)]
    stops = [stop for cell in explorer_cells(lesson) for stop in stops_of(cell)]
    presets = {label for stop in stops for label in stop.explorer.presets}
    for label in presets & in_italics("\n".join(texts)):
        assert any(label in stop.name for stop in stops), label


@pytest.mark.parametrize("number", LESSONS)
def test_each_slide_has_words_for_the_speaker(number):
    assert [slide.number for slide in decks.slides_of(LESSONS[number]) if not slide.speech] == []


def floor_cell(**metadata):
    origin = {"explorer": "lesson03.floor", "position": {"m": 8, "rho": 0.5}}
    shown = new_output("display_data", {}, metadata={"tta_course": origin})
    return new_code_cell(outputs=[shown], metadata=metadata)


def test_moves_add_up_within_a_stop_but_not_between_stops():
    stops = stops_of(floor_cell(stops=[["Orthogonal", {"m": 2}], [{"m": 32}]]))
    assert [(stop.position, stop.name) for stop in stops] == [
        ({"m": 8, "rho": 0.5}, "At the start: views m = 8, correlation ρ = 0.5"),
        ({"m": 2, "rho": 0}, "Orthogonal: views m = 2, correlation ρ = 0"),
        ({"m": 32, "rho": 0.5}, "views m = 32, correlation ρ = 0.5"),
    ]


def test_without_a_list_each_preset_is_a_stop():
    start, *stops = stops_of(floor_cell())
    assert [stop.name.partition(":")[0] for stop in stops] == list(start.explorer.presets)


@pytest.mark.parametrize(
    ("stops", "cause"),
    [
        ([["Orthogonl"]], "'Orthogonl' is not a preset; expected one of .*'Orthogonal'"),
        ([[{"m": 1000}]], "m is 1000"),
        ([[{"n": 2}]], "n is not a parameter"),
        (["Orthogonal"], "expected lists"),
    ],
)
def test_a_wrong_stop_is_named(stops, cause):
    with pytest.raises(ValueError, match=f"lesson03.floor.*{cause}"):
        stops_of(floor_cell(stops=stops))
