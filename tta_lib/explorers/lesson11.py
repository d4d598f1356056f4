"""Figures of lesson 11: three pretrained networks, on clean and on noisy photographs."""

from collections.abc import Mapping
from functools import cache, partial

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from tta_lib.experiments import pretrained
from tta_lib.experiments.simulation import mean_and_margin
from tta_lib.theory.arguments import Array
from tta_lib.widgets import Explorer, Numbers, marks, picture, slider, theme
from tta_lib.widgets.controls import choice
from tta_lib.widgets.readout import rounded_parts

VIEWS = list(pretrained.PHOTOGRAPH_VIEWS)
Interval = tuple[float, float]  # a mean, and the half-width of its 95% interval


def answers(title: str, *photographs: tuple[str, int]) -> None:
    """A row for each example and level of noise: its views, and ResNet-18's first choices."""
    rows = []
    for name, noise in photographs:
        image, classes, probabilities = pretrained.load_example(name)
        h, image = probabilities[pretrained.NOISES.index(noise)], pretrained.corrupt(image, noise)
        captions = [f"{classes[p.argmax()]}\n{p.max():.2f}" for p in [*h, h.mean(axis=0)]]
        rows.append(([view(image) for view in pretrained.PHOTOGRAPH_VIEWS.values()], captions))
    said = " ".join("; ".join(captions).replace("\n", " ") + "." for _, captions in rows)
    description = f"The first choice under each of eight views, and of uniform TTA: {said}"
    with picture(title, description, height=0.8 + 1.55 * len(rows)) as figure:
        figure.get_layout_engine().set(w_pad=0.02, wspace=0)  # type: ignore[union-attr, call-arg]
        grid = figure.subplots(len(rows), len(VIEWS) + 1, squeeze=False)
        for row, (images, captions) in zip(grid, rows, strict=True):
            for axes, view, caption in zip(row, images, captions, strict=False):
                axes.imshow(view)
                axes.set(xticks=[], yticks=[], frame_on=False)
                axes.set_xlabel(caption, size=11)
            row[-1].set(frame_on=False, xticks=[], yticks=[], box_aspect=1)
            row[-1].text(0.5, 0.5, captions[-1], ha="center", va="center", size=11)
        for axes, name in zip(grid[0], [*VIEWS, "uniform TTA"], strict=True):
            axes.set_title(name.replace(", ", ",\n"), size=11)
        grid[0, -1].title.set_color(theme.UNIFORM.color)


def gammas(title: str, matrices: Mapping[str, Array]) -> None:
    description = f"The matrix Γ of {', '.join(matrices)}, on one scale of colours."
    with picture(title, description, height=3.5) as figure:
        panels, top = figure.subplots(1, len(matrices), sharey=True), np.max([*matrices.values()])
        for axes, (name, gamma) in zip(panels, matrices.items(), strict=True):
            image = axes.imshow(gamma, cmap="magma_r", vmin=0, vmax=top)
            axes.set(title=name, xlabel="view")
            axes.set_xticks(range(len(VIEWS)), map(str, range(1, len(VIEWS) + 1)))
        panels[0].set_yticks(range(len(VIEWS)), [f"{v}  {i}" for i, v in enumerate(VIEWS, 1)])
        figure.colorbar(image, ax=panels, shrink=0.8)


@cache
def _first_views(network: str, noise: int) -> Array:
    """Rows: penalty, ambiguity, gain in accuracy and its margin. Column m - 1 uses m views."""
    h, y, sizes = pretrained.load_network(network, noise)
    risks = np.mean((h - np.eye(len(sizes))[y]) ** 2 @ sizes, axis=1)
    right, columns = 100 * (h.cumsum(axis=0).argmax(axis=2) == y), []
    for m in range(1, len(h) + 1):
        penalty, ambiguity = risks[:m].mean() - risks[0], np.mean(h[:m].var(axis=0) @ sizes)
        columns.append([penalty, ambiguity, *mean_and_margin(right[m - 1] - right[0])])
    return np.transpose(columns)


def _adding_views(m: int, network: str = "ResNet-18", noise: int = 0) -> Numbers:
    penalty, ambiguity, accuracy, margin = _first_views(network, noise)[:, :m]
    spread, saved = rounded_parts([ambiguity[-1], -penalty[-1]], 4)
    brier = f"ambiguity {spread:.4f} − penalty {-saved:z.4f} = gain {spread + saved:z.4f}"
    points = f"accuracy {accuracy[-1]:+z.1f} ± {margin[-1]:.1f} points"
    return Numbers(
        m=np.arange(1, m + 1),
        mean_view=-penalty,
        gain=ambiguity - penalty,
        accuracy=accuracy,
        margin=margin,
        readout=f"{brier};  {points}".replace("-", "−"),
    )


def _draw_adding_views(figure: Figure, brier: Interval, points: Interval) -> None:
    left, right = figure.subplots(1, 2)
    left.set(ylim=brier, ylabel="gain in Brier risk")
    right.set(ylim=points, ylabel="gain in accuracy (points)")
    for axes in (left, right):
        axes.set(xlim=(0.7, 8.3), xticks=range(1, 9), xlabel="number of views m")
        marks.level(axes, theme.NO_TTA, 0, "no TTA")
    shade, line = partial(marks.area, left, alpha=0.25), partial(marks.line, left)
    shade(theme.GREEN, "ambiguity", lambda v: marks.band(v.m, v.mean_view, v.gain))
    line(theme.MEAN_VIEW, "mean view: minus the penalty", lambda v: (v.m, v.mean_view), marker="^")
    line(theme.UNIFORM, "uniform TTA", lambda v: (v.m, v.gain), marker="o")
    marks.error_bars(right, theme.UNIFORM, "_accuracy", lambda v: (v.m, v.accuracy, v.margin))
    marks.note(left, 0.42, 0.07, lambda v: f"last view: {VIEWS[v.m[-1] - 1]}", size=12)


_DESCRIPTION = (
    "Left: the gain in Brier risk of the mean view and of uniform TTA, as views are added. "
    "Right: the gain in accuracy, with its paired 95% interval."
)

networks = Explorer(
    name="lesson11.networks",
    title="The first m views against no TTA, on 1,000 photographs",
    description=_DESCRIPTION,
    controls={
        "m": slider("views m", range(1, 9), 7),
        "network": choice("network", *pretrained.NETWORKS),
    },
    presets={"Original and mirror": {"m": 2}, "All eight": {"m": 8}},
    mentioned=[{"m": m, "network": name} for m in (2, 7, 8) for name in pretrained.NETWORKS],
    compute=_adding_views,
    draw=partial(_draw_adding_views, brier=(-0.095, 0.02), points=(-1, 3.6)),
)

noise = Explorer(
    name="lesson11.noise",
    title="ResNet-18's first m views against no TTA, with noise added",
    description=_DESCRIPTION,
    controls={
        "noise": slider("noise in grey levels", pretrained.NOISES, 0),
        "m": slider("views m", range(1, 9), 7),
    },
    presets={"Heavy noise": {"noise": 50}, "Original and mirror": {"m": 2}},
    mentioned=[{"noise": level, "m": m} for level in pretrained.NOISES for m in (2, 7)],
    compute=_adding_views,
    draw=partial(_draw_adding_views, brier=(-0.12, 0.025), points=(-3.8, 4.4)),
)


def figure_2(
    title: str, ours: Mapping[str, tuple[float, float, float]], published: Mapping[str, float]
) -> None:
    """`ours` holds a sensitivity, a gain and its margin, all in percent."""
    description = (
        "Left: the gain in accuracy of three networks against their sensitivity to the views, "
        "with wide intervals. Right: the published gains of four networks, as bars."
    )
    with picture(title, description) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        for name, (x, gain, margin) in ours.items():
            left.errorbar(x, gain, margin, fmt="o", color=theme.UNIFORM.color, capsize=4)
            left.annotate(name, (x, gain), (-7, 2), textcoords="offset points", ha="right")
        left.set(title="ours: 1,000 photographs, 7 views", xlabel="sensitivity (%)")
        left.set(ylabel="gain in accuracy (points)", xlim=(0, 15))
        bars = right.bar(list(published), list(published.values()), color=theme.GUIDE.color)
        right.bar_label(bars)
        right.set(title="published: 50,000 photographs, 30 views", xlabel="more sensitive →")
        right.tick_params(axis="x", labelsize=11)
        for axes in (left, right):
            marks.level(axes, theme.NO_TTA, 0)


def intervals(
    title: str, panels: Mapping[str, Mapping[str, Interval]], xlabel: str, pink: str = ""
) -> None:
    """Gains with their intervals: the same rows in each panel. Row `pink` is weighted TTA."""
    names = list(next(iter(panels.values())))
    description = f"The {xlabel}. Rows: {'; '.join(names)}. Panels: {'; '.join(panels)}."
    with picture(title, description, height=1.5 + 0.4 * len(names)) as figure:
        grid = figure.subplots(1, len(panels), sharex=True, sharey=True)
        for axes, (heading, rows) in zip(grid, panels.items(), strict=True):
            axes.axvline(0, color=theme.NO_TTA.color, ls=theme.NO_TTA.dash, lw=1.5)
            for place, (name, (mean, margin)) in enumerate(rows.items()):
                look = theme.WEIGHTED if name == pink else theme.UNIFORM
                axes.errorbar(mean, place, xerr=margin, fmt=look.marker, c=look.color, capsize=4)
            axes.set(title=heading, ylim=(len(names) - 0.5, -0.5))
            axes.set_yticks(range(len(names)), names)
        figure.supxlabel(xlabel, size=13)


def puzzle(title: str, before: Array, after: Array, kinds: Mapping[str, NDArray[np.bool_]]) -> None:
    """The true class's probability without and with TTA, for four kinds of photograph."""
    description = (
        "The probability of the true class with uniform TTA against that without, a point for "
        "each photograph. Those that were right all along lie mostly below the diagonal."
    )
    with picture(title, description, height=4.2) as figure:
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], color=theme.NO_TTA.color, ls=theme.NO_TTA.dash, lw=1.5)
        looks = [(theme.SKY, 3), (theme.GREEN, 8), (theme.VERMILION, 8), (theme.GUIDE, 4)]
        for (name, rows), (look, size) in zip(kinds.items(), looks, strict=True):
            label = f"{name}: {rows.sum()}"
            axes.plot(before[rows], after[rows], look.marker, c=look.color, ms=size, label=label)
        axes.set(xlabel="probability of the true class, no TTA", ylabel="the same, uniform TTA")
        axes.legend(loc="upper left")
