from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.path import Path


@pytest.fixture
def numbers():
    """What an explorer computes at a position."""
    return lambda explorer, **changes: explorer.compute(**explorer.position(**changes))


@pytest.fixture
def drawn():
    """The readout at a position, and the points of each labelled line as they are drawn."""

    def draw(explorer, **changes):
        canvas = explorer.canvas()
        readout = canvas.move(explorer.compute(**explorer.position(**changes)))
        lines = [line for axes in canvas.figure.axes for line in axes.lines]
        return readout, {line.get_label(): line.get_xydata() for line in lines}

    return draw


@pytest.fixture
def clear_notes():
    """The texts inside the panels at a position, without those that a line runs through."""

    def is_clear(text):
        box = text.get_window_extent()
        paths = [line.get_transform().transform_path(line.get_path()) for line in text.axes.lines]
        return not any(path.intersects_bbox(box, filled=False) for path in paths)

    def draw(explorer, **changes):
        canvas = explorer.canvas()
        canvas.move(explorer.compute(**explorer.position(**changes)))
        texts = [text for axes in canvas.figure.axes for text in axes.texts]
        return [text.get_text() for text in texts if is_clear(text)]

    return draw


@pytest.fixture
def assert_simulated():
    def check(simulation, expected):
        mean, margin = simulation
        assert np.all(np.abs(mean - expected) < 4 * margin / 1.96)

    return check


@pytest.fixture
def drawn_areas():
    """The visible filled shapes at a position, each as a list of polygons of shape (corners, 2).

    A shape is found by its label, or by (index of its axes, index among the axes' visible shapes).
    """

    def draw(explorer, **changes):
        canvas = explorer.canvas()
        canvas.move(explorer.compute(**explorer.position(**changes)))
        areas = {}
        for panel, axes in enumerate(canvas.figure.axes):
            visible = [patch for patch in axes.patches if patch.get_visible()]
            for index, patch in enumerate(visible):
                path = patch.get_patch_transform().transform_path(patch.get_path())
                areas[panel, index] = polygons_of(path)
                if patch.get_label():
                    areas[patch.get_label()] = areas[panel, index]
        return areas

    return draw


@pytest.fixture
def drawn_bars(drawn_areas):
    """The same shapes as bars: each has the arrays `left`, `right`, `x`, `bottom` and `top`.

    `bottom` is the lower edge and `top` the upper one, also for a bar that points down.
    """

    def draw(explorer, **changes):
        bars = {}
        for key, polygons in drawn_areas(explorer, **changes).items():
            left, bottom = np.reshape([corners.min(axis=0) for corners in polygons], (-1, 2)).T
            right, top = np.reshape([corners.max(axis=0) for corners in polygons], (-1, 2)).T
            middle = (left + right) / 2
            bars[key] = SimpleNamespace(left=left, right=right, x=middle, bottom=bottom, top=top)
        return bars

    return draw


@pytest.fixture
def drawn_band(drawn_areas):
    """One shape that `marks.band` made, as its x, its lower edge and its upper edge."""

    def draw(explorer, key, **changes):
        (corners,) = drawn_areas(explorer, **changes)[key]
        lower, upper = np.split(corners, 2)
        return lower[:, 0], lower[:, 1], upper[::-1, 1]

    return draw


def polygons_of(path):
    if path.codes is None:
        return [path.vertices] if len(path.vertices) else []
    corners = path.codes != Path.CLOSEPOLY
    starts = np.flatnonzero(path.codes[corners] == Path.MOVETO)
    return np.split(path.vertices[corners], starts)[1:]
