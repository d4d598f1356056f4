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
    noisy = any(noise for _, noise in photographs)
    said = " ".join("; ".join(captions).replace("\n", " ") + "." for _, captions in rows)
    description = f"The first choice under each of eight views, and of uniform TTA: {said}"
    with picture(title, description, height=0.8 + 1.55 * len(rows)) as figure:
        figure.get_layout_engine().set(w_pad=0.02, wspace=0)  # type: ignore[union-attr, call-arg]
        grid = figure.subplots(len(rows), len(VIEWS) + 1, squeeze=False)
        for row, (images, captions) in zip(grid, rows, strict=True):
            for axes, view, caption in zip(row, images, captions, strict=False):
                # A PDF viewer would shrink the full picture by averaging, which hides the noise.
                axes.imshow(np.asarray(view)[::3, ::3] if noisy else view)
                axes.set(xticks=[], yticks=[], frame_on=False)
                axes.set_xlabel(caption, size=11)
            row[-1].set(frame_on=False, xticks=[], yticks=[], box_aspect=1)
            row[-1].text(0.5, 0.5, captions[-1], ha="center", va="center", size=11)
        for axes, name in zip(grid[0], [*VIEWS, "uniform TTA"], strict=True):
            axes.set_title(name.replace(", ", ",\n"), size=11)
        grid[0, -1].title.set_color(theme.UNIFORM.color)


def gammas(title: str, matrices: Mapping[str, Array]) -> None:
    """Each matrix has its own colours, which span the entries of the seven ordinary views."""
    description = (
        f"The matrix Γ of {', '.join(matrices)}. The colours cover the entries of the first "
        "seven views. The upside-down view's own risk is far above them, and is printed."
    )
    with picture(title, description, height=3.9) as figure:
        panels = figure.subplots(1, len(matrices), sharey=True)
        for axes, (name, gamma) in zip(panels, matrices.items(), strict=True):
            top = 1.25 * gamma[:-1, :-1].max()  # the darkest colours are hard to tell apart
            image = axes.imshow(gamma, cmap="magma_r", vmin=0, vmax=top)
            last = len(gamma) - 1
            axes.text(last, last, f"{gamma[-1, -1]:.1f}", c="w", ha="center", va="center", size=10)
            axes.set_title(name)
            axes.set_xticks(range(len(VIEWS)), map(str, range(1, len(VIEWS) + 1)))
            figure.colorbar(image, ax=axes, location="bottom", extend="max", shrink=0.9)
        panels[0].set_yticks(range(len(VIEWS)), [f"{v}  {i}" for i, v in enumerate(VIEWS, 1)])


@cache
def _first_views(network: str, noise: int) -> Array:
    """Column m - 1 uses m views.

    The rows are the penalty, the ambiguity, the gain in Brier risk after a temperature and its
    margin, and the gain in accuracy and its margin.
    """
    h, y, sizes = pretrained.load_network(network, noise)
    risks = np.array([pretrained.brier(p, y, sizes).mean() for p in h])
    averages = [h[:m].mean(axis=0) for m in range(1, len(h) + 1)]
    tempered = [pretrained.temper_held_out(p, y, sizes) for p in averages]
    scores = np.array([pretrained.brier(p, y, sizes) for p in tempered])
    right = 100 * (np.argmax(averages, axis=2) == y)
    penalties = [risks[:m].mean() - risks[0] for m in range(1, len(h) + 1)]
    ambiguities = [np.mean(h[:m].var(axis=0) @ sizes) for m in range(1, len(h) + 1)]
    fair = *mean_and_margin(scores[0] - scores), *mean_and_margin(right - right[0])
    return np.array([penalties, ambiguities, *fair])


def _adding_views(m: int, network: str = "ResNet-18", noise: int | None = None) -> Numbers:
    rows = _first_views(network, noise or 0)[:, :m]
    penalty, ambiguity, tempered, tempered_margin, accuracy, margin = rows
    spread, saved = rounded_parts([ambiguity[-1], -penalty[-1]], 4)
    subtracted = f"({-saved:.4f})" if saved > 0 else f"{-saved:z.4f}"
    raw = f"ambiguity {spread:.4f} − penalty {subtracted} = raw gain {spread + saved:z.4f}"
    return Numbers(
        m=np.arange(1, m + 1),
        mean_view=-penalty,
        gain=ambiguity - penalty,
        tempered=tempered,
        tempered_margin=tempered_margin,
        accuracy=accuracy,
        margin=margin,
        source_note=network if noise is None else f"noise {noise}",
        tempered_note=f"{tempered[-1]:+z.3f} ± {tempered_margin[-1]:.3f}".replace("-", "−"),
        accuracy_note=f"{accuracy[-1]:+z.1f} ± {margin[-1]:.1f} points".replace("-", "−"),
        readout=f"last view: {VIEWS[m - 1]};  {raw.replace('-', '−')}",
    )


def _draw_adding_views(figure: Figure, raw: Interval, tempered: Interval, points: Interval) -> None:
    left, middle, right = figure.subplots(1, 3)
    left.set(ylim=raw, ylabel="gain in raw Brier risk")
    middle.set(ylim=tempered, ylabel="gain after a temperature")
    right.set(ylim=points, ylabel="gain in accuracy (points)")
    for axes in (left, middle, right):
        axes.set(xlim=(0.7, 8.3), xticks=range(1, 9), xlabel="number of views m")
        marks.level(axes, theme.NO_TTA, 0, "no TTA")
    shade, line = partial(marks.area, left, alpha=0.25), partial(marks.line, left)
    shade(theme.GREEN, "ambiguity", lambda v: marks.band(v.m, v.mean_view, v.gain))
    line(theme.MEAN_VIEW, "minus the penalty", lambda v: (v.m, v.mean_view), marker="^")
    line(theme.UNIFORM, "uniform TTA", lambda v: (v.m, v.gain), marker="o")
    marks.error_bars(
        middle, theme.UNIFORM, "_tempered", lambda v: (v.m, v.tempered, v.tempered_margin)
    )
    marks.error_bars(right, theme.UNIFORM, "_accuracy", lambda v: (v.m, v.accuracy, v.margin))
    marks.note(left, 0.3, 0.06, lambda v: v.source_note, size=12)
    marks.note(middle, 0.5, 0.06, lambda v: v.tempered_note, size=12)
    marks.note(right, 0.5, 0.06, lambda v: v.accuracy_note, size=12)


_DESCRIPTION = (
    "The gain of uniform TTA as views are added. Left: in raw Brier risk, as the ambiguity minus "
    "the penalty. Middle: in Brier risk after a temperature. Right: in accuracy. The bars are "
    "paired 95% intervals."
)

networks = Explorer(
    name="lesson11.networks",
    title="The gain from averaging the first m views, on 1,000 photographs",
    description=_DESCRIPTION,
    controls={
        "m": slider("views m", range(1, 9), 7),
        "network": choice("network", *pretrained.NETWORKS),
    },
    presets={"Original and mirror": {"m": 2}, "All eight": {"m": 8}},
    mentioned=[{"m": m, "network": name} for m in (2, 7, 8) for name in pretrained.NETWORKS],
    compute=_adding_views,
    draw=partial(
        _draw_adding_views, raw=(-0.095, 0.02), tempered=(-0.016, 0.044), points=(-1.5, 3.6)
    ),
)

noise = Explorer(
    name="lesson11.noise",
    title="ResNet-18's gain from its first m views, on noisy photographs",
    description=_DESCRIPTION,
    controls={
        "noise": slider("noise in grey levels", pretrained.NOISES, 25),
        "m": slider("views m", range(1, 9), 7),
    },
    presets={"Heavy noise": {"noise": 50}, "Original and mirror": {"m": 2}},
    mentioned=[{"noise": level, "m": m} for level in pretrained.NOISES for m in (2, 7)],
    compute=_adding_views,
    draw=partial(
        _draw_adding_views, raw=(-0.12, 0.025), tempered=(-0.036, 0.046), points=(-4.8, 4.4)
    ),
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
        grid = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)[0]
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
    with picture(title, description, height=4.6) as figure:
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], color=theme.NO_TTA.color, ls=theme.NO_TTA.dash, lw=1.5)
        looks = [(theme.SKY, 3), (theme.GREEN, 8), (theme.VERMILION, 8), (theme.GUIDE, 4)]
        for (name, rows), (look, size) in zip(kinds.items(), looks, strict=True):
            label = f"{name}: {rows.sum()}"
            axes.plot(before[rows], after[rows], look.marker, c=look.color, ms=size, label=label)
        axes.set(xlabel="probability of the true class without TTA", ylabel="with uniform TTA")
        marks.legend(figure, columns=2)
