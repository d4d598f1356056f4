"""The numbers of the errors-as-vectors explorer, against the library and by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tta_lib as tta
from tta_lib.explorers.error_plane import LAYERS, REACH
from tta_lib.explorers.lesson03 import vectors

POSITIONS = {"start": {}, **vectors.presets}
everywhere = pytest.mark.parametrize("changes", POSITIONS.values(), ids=POSITIONS)


def errors_at(changes):
    at = vectors.position(**changes)
    return np.array([[at[f"x{view}"], at[f"y{view}"]] for view in range(1, at["m"] + 1)])


@everywhere
def test_every_layer_agrees_with_the_library(changes, numbers):
    errors = errors_at(changes)
    gamma = tta.gamma_matrix(errors, [0, 0])
    assert_allclose(numbers(vectors, **changes).gamma, gamma, atol=1e-9)
    single_view, ambiguity, uniform = tta.ambiguity_decomposition(errors, [0, 0])
    risks = numbers(vectors, **changes).risks
    assert_allclose(list(risks.values()), [gamma[0, 0], single_view, uniform], atol=1e-9)
    risks = numbers(vectors, layer="ambiguity", **changes).risks
    assert_allclose(list(risks.values()), [single_view, ambiguity, uniform], atol=0.01)

    dropping = numbers(vectors, layer="drop a view", **changes)
    lhs, rhs = tta.redundancy_sides(gamma)
    for k in range(len(errors)):
        rest = np.delete(errors, k, axis=0).mean(axis=0)
        assert dropping.risks[f"without view {k + 1}"] == pytest.approx(np.mean(rest**2))
        assert (str(k + 1) in dropping.readout) == (lhs <= rhs[k])


@everywhere
def test_no_weights_on_a_fine_grid_beat_the_constrained_weights(changes, numbers):
    errors = errors_at(changes)
    grid = np.indices([101] * (len(errors) - 1)).reshape(len(errors) - 1, -1).T / 100
    weights = np.c_[grid, 1 - grid.sum(axis=1)][grid.sum(axis=1) <= 1]
    least = np.mean((weights @ errors) ** 2, axis=1).min()
    found = numbers(vectors, layer="best weights", **changes).risks["constrained weights"]
    assert least - 1e-3 < found <= least + 1e-9


def test_the_centroid_as_drawn(drawn):
    readout, lines = drawn(vectors, **vectors.presets["Right angle"])
    assert readout == "mean of the diagonal of Γ: 1.60;  mean of all of Γ: 0.80"
    assert_allclose(lines["_uniform TTA"], [[1.2, 0.4]])
    assert_allclose(np.mean(lines["_average single-view circle"] ** 2, axis=1), 1.6)


def test_the_nearest_points_as_drawn(drawn):
    readout, lines = drawn(vectors, layer="best weights", **vectors.presets["One behind"])
    assert readout == "constrained weights (1.00, 0.00);  of any sign (1.50, −0.50)"
    assert_allclose(lines["_constrained weights"], [[0.6, 0.6]])
    assert_allclose(lines["_weights of any sign"], [[0.6, 0]], atol=1e-9)


def test_dropping_and_the_ambiguity_as_drawn(drawn):
    readout, lines = drawn(vectors, layer="drop a view", **vectors.presets["One far off"])
    assert readout == "view 3 can be dropped"
    assert_allclose(lines["_without a view"], [[0.6, 1.4], [1.4, 0.6], [0.2, 0.2]])
    readout, lines = drawn(vectors, layer="ambiguity", **vectors.presets["Huddled"])
    assert readout == "average single-view risk 1.15 − ambiguity 0.15 = uniform TTA 1.00"
    assert_allclose(np.mean((lines["_spread"] - 1) ** 2, axis=1), 0.88 / 6)


def test_no_weights_help_views_that_coincide(numbers):
    same = {f"{axis}{view}": 0.7 for axis in "xy" for view in (1, 2, 3)}
    risks = numbers(vectors, layer="best weights", **same).risks
    assert_allclose(list(risks.values()), 0.49)


@everywhere
def test_the_bars_are_as_long_as_the_risks(changes, drawn_bars):
    errors, bars = errors_at(changes), drawn_bars(vectors, **changes)
    risks = [np.mean(errors[0] ** 2), np.mean(errors**2), np.mean(errors.mean(axis=0) ** 2)]
    # Each bar is drawn over a pale track, so every second shape is a bar.
    assert_allclose([bars[2, index].right[0] for index in (1, 3, 5)], risks, atol=1e-9)


def test_the_shaded_triangle_joins_the_arrowheads(drawn_areas):
    (triangle,) = drawn_areas(vectors)[0, 0]
    assert_allclose(triangle[:3], errors_at({}))


def test_arrowheads_that_coincide_keep_their_numbers_apart(drawn):
    _, lines = drawn(vectors, **vectors.presets["Twins"])
    assert np.linalg.norm(lines["_number 1"] - lines["_number 2"]) > 0.3
    assert_allclose(lines["_number 3"], [[-1.8, -1.0]])


def test_with_two_together_a_best_view_can_be_dropped(numbers):
    v = numbers(vectors, layer="drop a view", **vectors.presets["Two together"])
    assert v.gamma[0, 0] == v.gamma[1, 1] < v.gamma[2, 2] and v.gamma[0, 2] == 0
    assert v.readout == "view 1 or 2 can be dropped"


@pytest.mark.parametrize("layer", LAYERS)
def test_nothing_is_cut_off_where_a_lesson_sends_the_reader(layer, numbers):
    for changes in [*POSITIONS.values(), *vectors.mentioned]:
        shapes = numbers(vectors, **changes | {"layer": layer}).shapes
        shapes.pop("affine hull", None)  # a line without ends
        for name, points in shapes.items():
            assert np.nanmax(np.abs(points)) < REACH - 0.1, (changes, name)


@pytest.mark.parametrize("corner", [(-2, -2), (-2, 2), (2, -2), (2, 2)])
def test_in_a_corner_the_circle_is_whole_and_the_numbers_are_clear_of_the_axes(corner, drawn):
    position = {f"{axis}{view}": corner[i] for i, axis in enumerate("xy") for view in (1, 2, 3)}
    _, lines = drawn(vectors, **position)
    assert np.abs(lines["_average single-view circle"]).max() < REACH
    assert max(np.abs(lines[f"_number {view}"]).max() for view in (1, 2, 3)) < REACH - 0.3
