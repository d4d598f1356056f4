"""The numbers of lesson 08's explorers, against formulas written out and against real fits."""

import itertools
import re
from contextlib import nullcontext

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from tta_lib.experiments import sweep
from tta_lib.explorers import lesson08


def numbers_in(readout):
    return [float(word.replace("−", "-")) for word in re.findall(r"−?\d+\.\d+", readout)]


def heights(bars):
    """Negative for a bar that points down from zero."""
    assert np.all((bars.top == 0) | (bars.bottom == 0))
    return bars.top + bars.bottom


def test_the_fits_as_drawn_are_projected_and_counted(drawn, drawn_bars):
    position = {"asymmetry": 0.2, "level": 0.7, "n": 23, "noise": 0.8}
    readout, lines = drawn(lesson08.projection, **position)
    (beta,), fits, averaged = lines["target β (drag it)"], lines["no TTA"], lines["uniform TTA"]
    assert (beta.mean(), (beta[0] - beta[1]) ** 2 / 2) == pytest.approx((0.7, 0.2))
    assert averaged == pytest.approx(fits @ np.full((2, 2), 0.5))
    variances = np.mean((fits - beta) ** 2, axis=1)
    assert abs(variances.mean() - 0.8**2 / 20) < 4 * stats.sem(variances)
    gains = np.linalg.norm(fits - beta, axis=1) ** 2 - np.linalg.norm(averaged - beta, axis=1) ** 2
    assert heights(drawn_bars(lesson08.projection, **position)[1, 0]) == pytest.approx(
        sorted(gains)
    )
    assert lines["expected gain"][:, 1] == pytest.approx(0.8**2 / 20 - 0.2)
    assert readout == f"TTA helps {np.sum(gains > 0)} of 60 fits; expected gain −0.168"


def test_the_handle_lies_on_the_drawn_target(drawn):
    (handle,) = lesson08.projection.handles
    _, lines = drawn(lesson08.projection, **{handle.first: 0.4, handle.second: 0.3})
    assert lines["target β (drag it)"][0] == pytest.approx(handle.place(0.4, 0.3))


@pytest.mark.parametrize("explorer", [lesson08.projection, lesson08.trade_off])
def test_break_even_is_so_wherever_the_reader_was(drawn, explorer):
    readout, _ = drawn(explorer, **(explorer.corners()[-1] | explorer.presets["Break even"]))
    assert readout.endswith("gain +0.000")


def test_the_three_risks_as_drawn(drawn, drawn_bars, numbers, assert_simulated):
    position = {"n": 51, "asymmetry": 0.2, "noise": 1.5}
    readout, lines = drawn(lesson08.trade_off, **position)
    laws = {
        "no TTA": lambda n: 10 * 2.25 / (n - 11),
        "uniform TTA": lambda n: 0.2 + 5 * 2.25 / (n - 11),
        "trained on the views": lambda n: 0.2 + 5 * 2.45 / (n - 6),
    }
    for name, law in laws.items():
        assert lines[name][:, 1] == pytest.approx(law(lines[name][:, 0]))
    assert readout == "n = 51: ambiguity 0.481 − penalty 0.400 = gain +0.081"
    v = numbers(lesson08.trade_off, **position)
    bars = drawn_bars(lesson08.trade_off, **position)
    for x, term in enumerate([0.48125, -0.4, 0.08125]):
        assert bars[1, x].x == pytest.approx([x])
        assert heights(bars[1, x]) == pytest.approx([100 * term / 0.48125])
    for (n, *simulation), name in zip(v.simulations, ["no TTA", "uniform TTA"], strict=True):
        assert_simulated(simulation, laws[name](np.array(n)))


def test_the_terms_add_up_as_shown(numbers):
    canvas = lesson08.trade_off.canvas()
    for n, asymmetry in itertools.product(lesson08.SIZES, [0, 0.025, 0.1, 0.475]):
        readout = canvas.move(numbers(lesson08.trade_off, n=n, asymmetry=asymmetry))
        ambiguity, penalty, gain = numbers_in(readout)
        assert ambiguity - penalty == pytest.approx(gain, abs=1e-9), readout


@pytest.mark.parametrize("d", [4, 22, 40])
def test_the_gain_against_d_is_that_of_real_fits(drawn, d):
    rng, beta = np.random.default_rng(0), np.ones(d) / np.sqrt(d)
    x = rng.standard_normal((1500, 12, d))
    y = x @ beta + rng.standard_normal((1500, 12))
    fits = np.einsum("tdn,tn->td", np.linalg.pinv(x), y)
    gains = np.sum((fits - beta) ** 2 - ((fits + fits[:, ::-1]) / 2 - beta) ** 2, axis=1)
    readout, lines = drawn(lesson08.complexity, d=d, n=12)
    end, gain = lines["gain of uniform TTA"][-1]
    assert end == d and abs(gain - gains.mean()) < 4 * stats.sem(gains) < gain / 4
    assert numbers_in(readout) == pytest.approx([gain], abs=5e-4)


@pytest.mark.parametrize("n", lesson08.FEW)
def test_the_shading_begins_where_d_is_n(drawn_band, n):
    x, _, _ = drawn_band(lesson08.complexity, "more inputs than examples", n=n)
    assert x[0] == n and x[-1] >= max(lesson08.INPUTS)


def test_the_gain_rises_until_d_is_n_and_then_falls(drawn):
    d, gain = drawn(lesson08.complexity, d=400)[1]["gain of uniform TTA"].T
    assert np.all(np.diff(gain[d < 30]) > 0) and np.all(np.diff(gain[d > 30]) < 0)
    assert gain[np.isin(d, [40, 60, 120])] == pytest.approx([1.7582, 0.6403, 0.2615], abs=5e-5)
    assert not set(lesson08.INPUTS) & set(lesson08.complexity.controls["n"].values)


def test_the_error_rate_alone_is_drawn_in_percentage_points(monkeypatch):
    figure = Figure()
    monkeypatch.setattr(lesson08, "picture", lambda *_, **__: nullcontext(figure))
    lesson08.by_width(only_error_rate=True)
    for axes, task in zip(figure.axes[1:], ["fashion", "digits"], strict=True):
        runs = [sweep.runs(task, width=width) for width in sweep.WIDTHS]
        points = [100 * np.mean(run["error_no_tta"] - run["error_tta"]) for run in runs]
        (curve,) = axes.containers
        assert list(curve.lines[0].get_ydata()) == pytest.approx(points)
        assert axes.get_ylabel() == "gain, percentage points"
