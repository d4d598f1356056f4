"""An explorer with a tick box for each view, for lesson 10 and for its upload panel."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from os.path import commonprefix

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.path import Path

from tta_lib.diagnosis.render.words import headline, number, printable
from tta_lib.diagnosis.sample import Sample
from tta_lib.diagnosis.score.averages import kept_views
from tta_lib.diagnosis.score.metrics import Score
from tta_lib.diagnosis.score.uncertainty import Gain
from tta_lib.diagnosis.subsets import Comparison, Subsets
from tta_lib.theory.arguments import Array
from tta_lib.widgets import Explorer, Numbers, marks, theme
from tta_lib.widgets.controls import toggle

LONGEST_NAME = 24


def explore_sample(sample: Sample, metric: str | Score | None, trust: bool) -> Explorer:
    """The explorer for a reader's own predictions."""
    subsets = Subsets(sample, metric, trust)
    presets = {
        "All views": range(len(sample.names)),
        "No TTA": [sample.baseline],
        "Pruned": kept_views(subsets.gamma),
    }
    return tick_explorer("lesson10.your_views", sample.names, lambda: subsets, presets)


def tick_explorer(
    name: str,
    names: Sequence[str],
    subsets: Callable[[], Subsets],
    presets: Mapping[str, Sequence[int]],
    mentioned: Sequence[Sequence[int]] = (),
) -> Explorer:
    """`subsets` is a function, so that a lesson's predictions are computed only when needed."""
    keys = [f"view{i}" for i in range(len(names))]
    # A tick box typesets $...$ and \(...\) in its label, so those signs are disarmed.
    plain = str.maketrans({"$": "＄", "\\": "\\\u200b"})
    labels = [short.translate(plain) for short in _short_names(names)]

    @lru_cache(maxsize=256)
    def compute(**ticked: bool) -> Numbers:
        return _numbers([i for i, key in enumerate(keys) if ticked[key]], subsets())

    def only(views: Sequence[int]) -> dict[str, bool]:
        return {key: i in views for i, key in enumerate(keys)}

    return Explorer(
        name=name,
        title="Uniform TTA of the ticked views, compared with no TTA",
        description="On the left, bars show the risk of each view. Lines mark the risk without "
        "TTA, the average single-view risk and the risk of uniform TTA. On the right is the gain "
        "over no TTA in each measure, with its 95% interval.",
        controls={key: toggle(label) for key, label in zip(keys, labels, strict=True)},
        presets={label: only(views) for label, views in presets.items()},
        mentioned=[only(views) for views in mentioned],
        compute=compute,
        draw=lambda figure: _draw(figure, subsets()),
        height=max(4.4, 1.8 + 0.24 * len(names)),
    )


def _numbers(views: list[int], subsets: Subsets) -> Numbers:
    """`gains` is empty where there is no verdict, since a drawn interval would suggest one."""
    if not views:
        readout = "There is nothing to average. Tick a view."
        return Numbers(views=views, gains={}, risk=np.nan, single_view=np.nan, readout=readout)
    [found] = subsets.compare([views])
    gains = {}
    if views == [subsets.sample.baseline]:
        readout = "This view alone is no TTA. Tick another view."
    elif not found.trusted:
        readout = "These predictions look broken, so there is no verdict."
    else:
        gains = found.gains
        readout = headline(gains[found.leading].verdict, found.phrases[found.leading]) + "."
    return Numbers(
        views=views, gains=gains, risk=found.risk, single_view=found.mean_member, readout=readout
    )


def _draw(figure: Figure, subsets: Subsets) -> None:
    everything = range(len(subsets.gamma))
    main = [everything, kept_views(subsets.gamma)]
    pairs = [(subsets.sample.baseline, view) for view in everything]
    found = subsets.compare([*main, *pairs])
    measures = {key: phrase.removeprefix("the ") for key, phrase in found[0].phrases.items()}
    if subsets.sample.classifies:
        measures["risk"] = "raw Brier risk"  # it is drawn beside the calibrated one
    # Long names of views take room from both columns, and the captions must keep theirs.
    longest = max(map(len, _short_names(subsets.sample.names)))
    widths = [1, 1 + longest / LONGEST_NAME]
    grid = figure.add_gridspec(len(measures), 2, wspace=0.06, width_ratios=widths)
    _risk_panel(figure.add_subplot(grid[:, 0]), subsets, measures["risk"])
    for row, (key, measure) in enumerate(measures.items()):
        # The axis holds every pair with the baseline, and leaves room around the main averages.
        reach = max(2.2 * _farthest(found[: len(main)], key), 1.1 * _farthest(found, key))
        [label] = _short_names([measure])
        _gain_panel(figure.add_subplot(grid[row, 1]), key, label, reach or 1.0)
    figure.axes[-1].set_xlabel("gain, with its 95% interval")


def _farthest(comparisons: Sequence[Comparison], key: str) -> float:
    gains = [comparison.gains[key] for comparison in comparisons]
    return max(max(abs(gain.low), abs(gain.high)) for gain in gains)


def _risk_panel(axes: Axes, subsets: Subsets, label: str) -> None:
    names, risks = subsets.sample.names, np.diag(subsets.gamma)
    axes.barh(range(len(names)), risks, 0.7, fill=False, edgecolor=theme.GUIDE.color)
    axes.set_yticks(range(len(names)), _short_names(names), parse_math=False)
    ends = [len(names) - 0.4, -0.6]
    axes.set(ylim=ends, xlim=(0, 1.05 * risks.max() or 1), xlabel=label)
    marks.area(axes, theme.GUIDE, "a ticked view", lambda v: _bars(risks, v.views), alpha=0.3)
    marks.line(axes, theme.NO_TTA, "no TTA", lambda v: (risks[subsets.sample.baseline], ends))
    marks.line(axes, theme.MEAN_VIEW, "average single-view risk", lambda v: (v.single_view, ends))
    marks.line(axes, theme.UNIFORM, "uniform TTA", lambda v: (v.risk, ends))


def _bars(risks: Array, views: Sequence[int]) -> Path:
    rows = np.array(views, int)
    return marks.bars(risks[rows] / 2, rows + 0.35, risks[rows], rows - 0.35)


def _gain_panel(axes: Axes, key: str, label: str, reach: float) -> None:
    scale = 100 if key == "accuracy" else 1  # accuracy is drawn in percentage points
    axes.set(xlim=(-scale * reach, scale * reach), ylim=(-1, 3), yticks=[])
    axes.locator_params(axis="x", nbins=5)
    axes.spines["left"].set_visible(False)
    axes.plot([0, 0], [-1, 0.8], color=theme.NO_TTA.color, ls=theme.NO_TTA.dash)
    interval = marks.line(axes, theme.UNIFORM, lw=4, solid_capstyle="butt")
    centre = marks.points(axes, theme.UNIFORM, ms=11, clip_on=False)
    # An arrowhead at either end of the axis says that the interval goes on beyond it.
    cut_low = marks.points(axes, theme.UNIFORM, marker="<", ms=13, clip_on=False)
    cut_high = marks.points(axes, theme.UNIFORM, marker=">", ms=13, clip_on=False)
    caption = marks.note(axes, 0.5, 0.74)
    cut_low.set_data([-scale * reach], [0])
    cut_high.set_data([scale * reach], [0])

    def move(gain: Gain | None) -> None:
        cut_low.set_visible(gain is not None and gain.low < -reach)
        cut_high.set_visible(gain is not None and gain.high > reach)
        if gain is None:
            interval.set_data([], [])
            centre.set_data([], [])
            caption.set_text(f"{label}: no verdict")
            return
        mean, low, high = scale * np.clip([gain.mean, gain.low, gain.high], -reach, reach)
        interval.set_data([low, high], [0, 0])
        centre.set_data([mean], [0])
        centre.set_visible(abs(gain.mean) <= reach)
        points = f"{scale * gain.mean:+z.1f} percentage points"
        size = points if key == "accuracy" else number(gain.mean, "+")
        caption.set_text(f"{label}: {gain.verdict} ({size})")

    marks.follow(axes, lambda v: v.gains.get(key), move)


def _short_names(names: Sequence[str]) -> list[str]:
    """Long names lose their middle, unless only that tells them apart."""
    whole = [printable(name) for name in names]
    short = [name if len(name) <= LONGEST_NAME else f"{name[:11]}…{name[-12:]}" for name in whole]
    labels = []
    for name, label in zip(whole, short, strict=True):
        alike = [other for other, its in zip(whole, short, strict=True) if its == label]
        start = max(len(commonprefix(alike)) - 6, 0)  # noqa: RUF071, as these are no paths
        labels.append(f"…{name[start : start + LONGEST_NAME - 2]}…" if alike[1:] else label)
    distinct = len(set(labels)) == len(labels)
    return labels if distinct else [f"{i + 1} {label}" for i, label in enumerate(labels)]
