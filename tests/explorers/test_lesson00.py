"""The numbers of lesson 00's explorer, and the cell that puts sliders on one's own function."""

import nbformat
import numpy as np
import pytest
from numpy.testing import assert_allclose

from tta_lib.course.running import run_lesson
from tta_lib.course.saving import WIDGET_VIEW, drop_widgets
from tta_lib.experiments import denoising
from tta_lib.explorers import lesson00
from tta_lib.widgets import marks


def test_two_views_of_the_cat_as_drawn(drawn):
    clean, f = denoising.load_photograph("chelsea"), denoising.load_denoiser()
    noisy = denoising.add_noise(clean)
    once, mirrored = f(noisy), np.fliplr(f(np.fliplr(noisy)))
    one, two = (np.mean((image - clean) ** 2) for image in (once, (once + mirrored) / 2))
    readout, lines = drawn(lesson00.more_views, m=2, photograph="chelsea")
    assert_allclose(lines["uniform TTA"], [[1, one], [2, two]])
    assert lines["no TTA"][:, 1] == pytest.approx(one)
    less = f"({1 - two / one:.0%} less)"
    assert readout == f"m = 2: MSE {two:.0f}, against {one:.0f} with no TTA {less}"


def test_no_preset_changes_the_photograph():
    assert all("photograph" not in preset for preset in lesson00.more_views.presets.values())


def test_the_comparison_does_not_give_away_the_mse_that_students_predict(monkeypatch):
    figures = []
    monkeypatch.setattr(marks, "legend", figures.append)
    clean = denoising.load_photograph("camera")
    lesson00.compare(clean, {"no TTA": clean + 2, "uniform TTA": clean + 1})
    titles = [axes.get_title() for axes in figures[0].axes if axes.get_title()]
    assert titles == ["no TTA", "uniform TTA"]


@pytest.mark.slow
def test_interact_is_saved_as_a_picture_and_a_variation_still_gets_its_sliders(tmp_path):
    sources = [
        "import matplotlib.pyplot as plt\nfrom ipywidgets import interact\n"
        "from tta_lib.explorers.own_sliders import keep_still\n"
        "def line(top=1):\n    plt.plot([0, top])\n    plt.show()",
        "with keep_still('A line.'):\n    interact(line, top=(0, 3))",
        "with keep_still('No plot.'):\n    interact(lambda top: None, top=(0, 3))",
    ]
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "own.ipynb")
    notebook = run_lesson(tmp_path / "own.ipynb")
    (_, plotted), (_, plain) = notebook.cells[1].outputs, notebook.cells[2].outputs
    assert WIDGET_VIEW in plotted.data and WIDGET_VIEW in plain.data
    drop_widgets(notebook)
    assert set(plotted.data) == {"image/png", "text/plain"}
    assert plotted.data["text/plain"] == "A line."
