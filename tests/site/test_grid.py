"""The grids of the site keep to their budget, and spend it well."""

import pytest

from tools.site.grid import choose_grid, size
from tta_lib.explorers.catalogue import all_explorers
from tta_lib.explorers.lesson03 import floor

EXPLORERS = all_explorers()


@pytest.mark.parametrize("most", [1, 20, 200])
@pytest.mark.parametrize("explorer", EXPLORERS.values(), ids=EXPLORERS)
def test_a_grid_holds_the_start_and_keeps_to_its_budget(explorer, most):
    start = explorer.position()
    grid = choose_grid(explorer, start, most)
    whole = size({name: control.values for name, control in explorer.controls.items()})
    assert min(most, whole) / 2 <= size(grid) <= most
    for name, control in explorer.controls.items():
        assert start[name] in grid[name]
        assert grid[name] == [value for value in control.values if value in grid[name]]


def test_ends_and_presets_come_before_other_values():
    grid = choose_grid(floor, floor.position(), 42)
    assert {1, 5, 8, 32} <= set(grid["m"])
    assert {-0.5, -0.25, 0, 0.3, 1} <= set(grid["rho"])


def test_a_large_budget_gives_every_value():
    grid = choose_grid(floor, floor.position(), 10_000)
    assert grid == {name: list(control.values) for name, control in floor.controls.items()}
