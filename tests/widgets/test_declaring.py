"""A lecturer's own explorer and exercise: the manual's examples run, and mistakes are named."""

import re
from dataclasses import replace
from pathlib import Path

import nbformat
import numpy as np
import pytest

from tta_lib.course.running import run_lesson
from tta_lib.exercises import Exercise
from tta_lib.widgets import Explorer, Numbers, canvas, marks, slider, table, theme

PAGE = (Path(__file__).parents[2] / "docs/adapting.md").read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.slow
def test_the_examples_run_in_one_notebook(tmp_path):
    cells = [nbformat.v4.new_code_cell(example) for example in EXAMPLES]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "20_mine.ipynb")
    notebook = run_lesson(tmp_path / "20_mine.ipynb", tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    stills = [output for output in outputs if "image/png" in output.get("data", {})]
    assert [still.data["text/plain"][-4:] for still in stills] == ["0.67", "0.75"]
    assert (tmp_path / "a_poor_view.pdf").read_bytes().startswith(b"%PDF")
    blank, mistaken, right = outputs[-1].text.splitlines()
    assert "not answered" in blank and "Equal weights" in mistaken and ": correct" in right


def declare(**changes):
    parts = {
        "controls": {"a": slider("a", np.linspace(0, 1, 11), 0.3)},
        "compute": lambda a: Numbers(a=a, readout="the same text"),
        "draw": lambda figure: marks.line(figure.subplots(), theme.GREEN, at=lambda v: (0, v.a)),
    }
    return Explorer(name="mine", title="Mine", description="A figure.", **parts | changes)


def picture(explorer, **position):
    drawn = explorer.canvas()
    drawn.move(explorer.compute(**explorer.position(**position)))
    return drawn.pixels().tobytes()


@pytest.mark.parametrize(
    ("title", "sentence"),
    [("Risk", "Risk."), ("Is it?", "Is it?"), ("It is!", "It is!"), ("It is.", "It is.")],
)
def test_a_title_gets_a_full_stop_only_if_it_needs_one(title, sentence, monkeypatch):
    shown = []
    monkeypatch.setattr(canvas, "display", lambda data, **_: shown.append(data["text/plain"]))
    monkeypatch.setenv("TTA_STILLS", "1")
    explorer, expected = replace(declare(), title=title), f"{sentence} A figure."
    with canvas.picture(title, "A figure.") as figure:
        figure.subplots()
    explorer.show()
    assert shown == [expected, f"{expected} the same text"]
    live = table.describe(explorer, explorer.position(), explorer.canvas().figure)
    assert live["description"] == expected


@pytest.mark.parametrize("values", [np.linspace(0, 1, 11), np.arange(-0.3, 1, 0.1), (0, 0.3, 1)])
def test_a_slider_takes_numbers_as_people_type_them(values):
    control = slider("a", values, 0.3)
    assert control.values[control.values.index(control.default)] == 0.3
    assert "0" in map(control.text, control.values)
    assert {type(value) for value in control.values} <= {int, float}


def moving_bar(**style):
    def draw(figure):
        axes = figure.subplots()
        (bar,) = axes.bar(0, 1, **style)
        marks.follow(axes, lambda v: v.a, bar.set_height)

    return declare(draw=draw)


def moving_limits(figure):
    axes = figure.subplots()
    marks.follow(axes, lambda v: (0, 1 + v.a), axes.set_ylim)


def test_an_animated_artist_follows_the_slider():
    assert picture(moving_bar(animated=True), a=0.2) != picture(moving_bar(animated=True), a=0.8)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: declare(controls={"a": [1, 2]}), "control 'a' is a list.*slider"),
        (lambda: declare(controls=[slider("a", [1, 2], 1)]), "controls is not a dict"),
        (lambda: slider("a", [1, 2], 3), "default of the slider 'a' is 3; expected one of 1, 2"),
        (lambda: slider("a", 10, 3), "values of the slider 'a' are 10"),
        (lambda: slider("a", ["low", "high"], "low"), "finite numbers"),
        (lambda: slider("a", [1, 1, 2], 1), "all differ"),
        (lambda: declare(compute=lambda b: None), r"compute must be a function of \(a\)"),
        (lambda: declare(draw=lambda figure, numbers: None), r"draw .* \(figure\).*'numbers'"),
        (lambda: declare(presets={"High": {"a": 2}}), "preset 'High'.*a is 2"),
        (lambda: declare(presets={"High": {"b": 1}}), "preset 'High'.*b is not a parameter"),
        (lambda: declare(compute=lambda a: {"a": a}).show(), "no readout"),
        (lambda: declare(draw=lambda f: marks.line(f.subplots(), "red")).show(), "look is 'red'"),
        (lambda: moving_bar().show(), "changed a Rectangle.*animated=True"),
        (lambda: declare(draw=moving_limits).show(), "Limits and ticks cannot change"),
        (lambda: Exercise(abs, "hint"), "needs cases"),
        (lambda: Exercise(abs, "hint", cases=[1, 2]), r"A case is 1; expected a tuple"),
        (lambda: Exercise(4, "hint", mistakes={3: "Count again."}), "map a hint to a wrong answer"),
    ],
)
def test_a_mistake_is_named_at_once(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
