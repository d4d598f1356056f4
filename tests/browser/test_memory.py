"""The kernel's memory, in one notebook that shows every explorer of the course."""

import math

import pytest
from nbformat import v4

from tests.browser.probes import Live, kernel_megabytes, write_notebook
from tools.browser import open_notebook
from tta_lib.explorers.catalogue import all_explorers

EXPLORERS = all_explorers()
SHOW = "from tta_lib.explorers.catalogue import all_explorers\nall_explorers()[{!r}].show()"


@pytest.fixture(scope="module")
def notebook(browser, lab):
    cells = [v4.new_code_cell(SHOW.format(name)) for name in EXPLORERS]
    write_notebook(lab.directory / "memory.ipynb", cells)
    with open_notebook(browser, lab, "memory.ipynb") as notebook:
        notebook.run_all()
        yield notebook


@pytest.fixture(scope="module")
def explorers(notebook):
    return [
        Live(notebook, cell, {"explorer": name, "position": explorer.position()})
        for cell, (name, explorer) in enumerate(EXPLORERS.items())
    ]


def test_it_stays_flat_over_300_moves(notebook, explorers):
    def walk(round_trips):
        for live in explorers:
            live.walk(live.shuttle(2 * round_trips, farthest=1)[0])
        return kernel_megabytes(notebook)

    before = walk(1)  # which fills the caches
    assert walk(math.ceil(150 / len(explorers))) - before < 6  # the PNGs alone come to over 10


def test_it_stays_flat_over_20_runs_of_a_cell(notebook, explorers):
    live = explorers[0]

    def run(times):
        for _ in range(times):
            notebook.run_cell(live.cell)
        return kernel_megabytes(notebook)

    before = run(3)
    assert run(20) - before < 20  # the figures alone come to over 60
    live.press()
    live.wait_for(1)
