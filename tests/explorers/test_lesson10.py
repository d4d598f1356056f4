"""The tick-boxes of lesson 10, against numpy and against the report."""

from itertools import product

import numpy as np
import pytest
from scipy import special

import tta_lib as tta
from tta_lib.exercises import find
from tta_lib.explorers import lesson10

pytestmark = pytest.mark.slow

approx = pytest.approx


def test_the_lines_as_drawn_are_the_risks_of_the_ticked_views(fashion, drawn):
    errors = special.softmax(fashion["predictions"], axis=-1) - np.eye(10)[fashion["y"]]
    _, lines = drawn(lesson10.ticks, view1=False, view3=False)
    ticked = errors[[0, 2, 4, 5]]
    expected = {"no TTA": errors[0], "uniform TTA": ticked.mean(axis=0)}
    expected["average single-view risk"] = ticked
    for label, part in expected.items():
        assert lines[label][:, 0] == approx(np.sum(part**2, axis=-1).mean())


def test_the_bars_as_drawn_are_the_risks_of_the_views(fashion, drawn_bars):
    errors = special.softmax(fashion["predictions"], axis=-1) - np.eye(10)[fashion["y"]]
    risks = np.sum(errors**2, axis=-1).mean(axis=1)
    bars = drawn_bars(lesson10.ticks, view1=False, view3=False)
    assert [bars[0, view].right[0] for view in range(6)] == approx(risks)
    filled = bars["a ticked view"]
    assert filled.left == approx(0) and filled.right == approx(risks[[0, 2, 4, 5]])
    assert (filled.bottom + filled.top) / 2 == approx([0, 2, 4, 5])


def test_broken_views_get_no_verdict_unless_they_are_trusted(fashion, rng):
    def shown(trust):
        explorer = lesson10.tick_views(shuffled, fashion["y"], kind="logits", trust=trust)
        canvas = explorer.canvas()
        readout = canvas.move(explorer.compute(**explorer.position()))
        drawn = [axes for axes in canvas.figure.axes[1:] if len(axes.lines[1].get_xdata())]
        return readout, [axes.texts[0].get_text().split(":")[0] for axes in drawn]

    shuffled = [rng.permutation(view) for view in fashion["predictions"][:3]]
    assert shown(False) == ("These predictions look broken, so there is no verdict.", [])
    readout, measures = shown(True)
    assert "no verdict" not in readout
    assert measures == ["accuracy", "raw Brier risk"]  # no temperature calibrates pure guessing


def test_the_intervals_as_drawn_are_those_of_the_report(fashion):
    canvas = lesson10.ticks.canvas()
    canvas.move(lesson10.ticks.compute(**lesson10.ticks.position(view1=False, view3=False)))
    found = tta.diagnose(fashion["predictions"][[0, 2, 4, 5]], fashion["y"], kind="logits")
    points = 100 * np.array(found.accuracy["gain_interval"])
    expected = [points, found.calibrated["gain_interval"], found.gain_interval]
    for axes, interval in zip(canvas.figure.axes[1:], expected, strict=True):
        assert axes.lines[1].get_xdata() == approx(interval)


def test_an_arrowhead_marks_each_end_of_an_interval_that_leaves_its_axis():
    canvas, only_partly_outside = lesson10.ticks.canvas(), 0
    for ticked in product([False, True], repeat=6):
        shown = lesson10.ticks.compute(**dict(zip(lesson10.ticks.controls, ticked, strict=True)))
        canvas.move(shown)
        gains = [*shown.gains.values()] or [None] * 3
        for axes, gain, scale in zip(canvas.figure.axes[1:], gains, [100, 1, 1], strict=True):
            left, right = axes.get_xlim()
            expected = {}
            if gain and scale * gain.low < left:
                expected["<"] = left
            if gain and scale * gain.high > right:
                expected[">"] = right
            if gain and left <= scale * gain.mean <= right:
                only_partly_outside += bool(expected)
                expected["o"] = scale * gain.mean
            points = [line for line in axes.lines if line.get_visible()]
            points = [line for line in points if len(line.get_xdata()) == 1]
            assert {line.get_marker(): line.get_xdata()[0] for line in points} == approx(expected)
    assert only_partly_outside


def assert_captions_fit(explorer):
    """At every choice of views, each caption lies between the bars and the edge of the figure."""
    canvas = explorer.canvas()
    bars, *panels = canvas.figure.axes
    for ticked in product([False, True], repeat=len(explorer.controls)):
        canvas.move(explorer.compute(**dict(zip(explorer.controls, ticked, strict=True))))
        for axes in panels:
            [caption] = axes.texts
            box = caption.get_window_extent()
            assert bars.bbox.x1 < box.x0 and box.x1 < canvas.figure.bbox.x1, caption


def test_the_captions_fit_at_every_choice_of_views():
    assert_captions_fit(lesson10.ticks)


def test_the_captions_fit_beside_long_names(fashion):
    def negative_mean_absolute_error(y, prediction):
        return -1e-5 * np.mean(abs(prediction - np.eye(10)[y]))

    names = [f"{side}_window_zoom_weak_warm_up" for side in ["wide", "narrow", "medium"]]
    predictions, y = fashion["predictions"][:3, :200], fashion["y"][:200]
    options = {"kind": "logits", "names": names, "metric": negative_mean_absolute_error}
    assert_captions_fit(lesson10.tick_views(predictions, y, baseline=names[0], **options))


def test_the_raw_brier_risk_has_the_same_name_in_both_panels():
    canvas = lesson10.ticks.canvas()
    canvas.move(lesson10.ticks.compute(**lesson10.ticks.position()))
    bars, *_, interval = canvas.figure.axes
    assert bars.get_xlabel() == interval.texts[0].get_text().split(":")[0] == "raw Brier risk"


@pytest.mark.parametrize(
    ("preset", "verdicts", "headline"),
    [
        ("Original and flip", ["hurts", "hurts", "hurts"], "Uniform TTA hurts accuracy"),
        ("No flip", ["unclear", "unclear", "helps"], "Cannot tell"),
        ("No original", ["unclear", "unclear", "helps"], "Cannot tell"),
    ],
)
def test_the_presets_show_what_the_lesson_says(numbers, drawn, preset, verdicts, headline):
    changes = lesson10.ticks.presets[preset]
    assert [gain.verdict for gain in numbers(lesson10.ticks, **changes).gains.values()] == verdicts
    assert headline in drawn(lesson10.ticks, **changes)[0]


def test_the_pairs_of_the_first_exercise_are_on_the_scale_and_give_its_answer():
    panels = lesson10.ticks.canvas().figure.axes[1:]
    gaining = []
    for other in range(1, 6):
        gains = lesson10.ticks.compute(**{f"view{i}": i in (0, other) for i in range(6)}).gains
        for axes, gain, scale in zip(panels, gains.values(), [100, 1, 1], strict=True):
            assert axes.get_xlim()[0] < scale * gain.low < scale * gain.high < axes.get_xlim()[1]
        gaining += [lesson10.ticks.controls[f"view{other}"].label] * (gains["risk"].mean > 0)
    assert gaining == ["shift down"] and find("10.1").answer == len(gaining)


def test_the_baseline_and_the_metric_are_those_of_the_report(scalars, numbers):
    def closeness(y, prediction):
        return -np.mean(abs(prediction - y))

    options = scalars | {"baseline": "crop", "metric": closeness}
    shown, found = numbers(lesson10.tick_views(**options)), tta.diagnose(**options)
    assert shown.gains["metric"][1:3] == approx(found.metric["gain_interval"])
    assert shown.readout.endswith(str(found).splitlines()[0])


def test_pruned_keeps_the_views_that_the_report_keeps(scalars):
    twins, y = scalars["predictions"][[0, 0, 0]], scalars["y"]  # any number of them ties
    ticked = lesson10.tick_views(twins, y).presets["Pruned"]
    assert list(ticked.values()) == [True, False, False]
    assert tta.diagnose(twins, y).kept == ["view 0"]


@pytest.mark.parametrize(
    "middles", [["hflip", "vflip", "crop"], ["a", f"{'b' * 40}1", f"{'b' * 40}2"]]
)
def test_names_that_differ_only_in_the_middle_stay_distinct(scalars, middles):
    names = [f"resnet50_imagenet_{middle}_fold0_logits_final" for middle in middles]
    controls = lesson10.tick_views(**scalars | {"names": names}).controls
    labels = [control.label for control in controls.values()]
    assert len(set(labels)) == 3 and max(map(len, labels)) < 28
    assert all(middle[:5] in label for middle, label in zip(middles, labels, strict=True))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [0, 1])
def test_any_names_and_errors_can_be_drawn(scalars, size):
    names = [r"$\frac$", "<b>\n", "long " * 50]
    explorer = lesson10.tick_views(size * scalars["predictions"], size * scalars["y"], names=names)
    canvas = explorer.canvas()
    for changes in [{}, *explorer.presets.values(), dict.fromkeys(explorer.controls, False)]:
        assert canvas.move(explorer.compute(**explorer.position(**changes)))
        canvas.pixels()
    assert canvas.figure.axes[0].get_yticklabels()[0].get_text() == names[0]
    assert "$" not in explorer.controls["view0"].label
