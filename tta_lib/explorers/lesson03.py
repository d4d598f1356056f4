"""Figures of lesson 03: what averaging removes, and what it cannot."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure

from tta_lib.experiments.simulation import correlate, mean_and_margin, normal_draws
from tta_lib.explorers.charts import panels
from tta_lib.explorers.error_plane import SHADES, vectors
from tta_lib.theory.arguments import Array
from tta_lib.widgets import MAY_LEAVE, Explorer, Numbers, marks, picture, slider, steps, theme
from tta_lib.widgets.readout import rounded_parts

__all__ = [
    "error_vectors",
    "floor",
    "gammas",
    "other_photographs",
    "real_floor",
    "shared_parts",
    "vectors",
]

MOST_VIEWS = 32
SIMULATED = np.array([1, 2, 4, 8, 16, 32])
SMOOTH = np.geomspace(1, MOST_VIEWS, 40)
EXAMPLES = 1000
SHOWN = 10


def error_vectors(errors: Sequence[Sequence[float]]) -> None:
    """Two views' positive errors on two examples, as bars and as arrows, with their average."""
    arrows = np.vstack([errors, np.mean(errors, axis=0)])
    looks = {"view 1": theme.NO_TTA, "view 2": theme.GUIDE, "uniform TTA": theme.UNIFORM}
    with picture(
        "The same errors, drawn as bars and as arrows",
        "Left: the errors of two views and of their average, on two examples. Right: each pair "
        "of errors as an arrow. The average ends halfway between the two arrowheads.",
        height=3.6,
    ) as figure:
        left, right = figure.subplots(1, 2)
        for index, ((name, look), vector) in enumerate(zip(looks.items(), arrows, strict=True)):
            places = np.array([1, 2]) + 0.27 * (index - 1)
            left.bar_label(left.bar(places, vector, 0.26, fc=look.color, label=name))
            style = {"arrowstyle": "-|>", "color": look.color, "lw": 2, "shrinkA": 0}
            right.annotate("", vector, (0, 0), arrowprops=style)
            right.annotate(name, vector, (8, 2), textcoords="offset points", color=look.color)
        right.plot(*arrows[:2].T, ":", c=theme.GUIDE.color, lw=1.2)
        right.plot(*arrows[2], "o", c=theme.UNIFORM.color, ms=9)
        reach = (0, 1.25 * arrows.max())
        left.set_xticks([1, 2], ["example 1", "example 2"])
        left.set(ylabel="error", ylim=reach)
        right.set(xlim=reach, ylim=reach, aspect="equal")
        right.set(xlabel="error on example 1", ylabel="error on example 2")


def _floor(m: int, rho: float, seed: int) -> Numbers:
    draws = normal_draws(seed, MOST_VIEWS, EXAMPLES)
    counts = np.arange(1, MOST_VIEWS + 1)
    counts = counts[1 + (counts - 1) * rho >= -1e-12]
    simulated = SIMULATED[: np.searchsorted(SIMULATED, counts[-1], side="right")]
    losses = np.stack([correlate(draws[:k], rho).mean(axis=0) ** 2 for k in simulated])
    risks = np.maximum(rho + (1 - rho) / counts, 0)
    v = Numbers(curve=(counts, risks), simulation=(simulated, *mean_and_margin(losses)))
    v.floor = rho if rho >= 0 else np.nan
    if m > counts[-1]:
        v.here = v.errors = v.mean = ([], [])
        v.readout = f"{m} views cannot all have ρ = {rho:g}; at most {counts[-1]} can."
        return v
    errors, examples = correlate(draws[:m, :SHOWN], rho), np.arange(1, SHOWN + 1)
    v.here = m, risks[m - 1]
    v.errors, v.mean = (np.tile(examples, m), errors.ravel()), (examples, errors.mean(axis=0))
    change = "stays at" if m == 1 or rho == 1 else "falls from 1 to"
    v.readout = f"m = {m}, ρ = {rho:g}: the risk {change} {risks[m - 1]:.4g}"
    return v


def _draw_floor(figure: Figure) -> None:
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    marks.log_ticks(left, "x", SIMULATED.tolist())
    left.set(xlim=(0.9, 36), ylim=(-0.04, 1.3), xlabel="number of views m", ylabel="risk")
    marks.level(left, theme.MEAN_VIEW, 1, "average single-view risk")
    marks.line(left, theme.UNIFORM, "uniform TTA", lambda v: v.curve)
    marks.simulation(left, theme.UNIFORM, lambda v: v.simulation)
    marks.line(left, theme.GUIDE, "floor ρ", lambda v: ([1, MOST_VIEWS], v.floor))
    marks.cursor(left, theme.UNIFORM, at=lambda v: v.here)

    right.set(xlim=(0.3, SHOWN + 0.7), ylim=(-4.5, 4.5), xlabel="example", ylabel="error")
    right.axhline(0, color="black", lw=0.8)
    marks.points(right, theme.GUIDE, "one view", lambda v: v.errors, ms=4, alpha=0.6, gid=MAY_LEAVE)
    marks.points(right, theme.UNIFORM, "their average", lambda v: v.mean, marker="_", ms=20, mew=4)
    marks.legend(figure, columns=3)


floor = Explorer(
    name="lesson03.floor",
    title="The risk of uniform TTA, for m views with correlation ρ",
    description="Left: the risk of uniform TTA against the number of views, in theory and "
    "simulated. Right: the errors of the views on ten examples, and their average.",
    controls={
        "m": slider("views m", range(1, MOST_VIEWS + 1), 8),
        "rho": slider("correlation ρ", steps(-0.5, 1, 0.05), 0.3),
    },
    presets={
        "Orthogonal": {"rho": 0},
        "Like real views": {"rho": 0.75},
        "Errors that cancel": {"m": 5, "rho": -0.25},
    },
    mentioned=[{"m": m, "rho": rho} for m in (8, 32) for rho in (0.4, 0.5, 0.75)]
    + [{"m": m, "rho": rho} for m in (2, 3, 4, 8) for rho in (0.2, 0.6)],
    compute=_floor,
    draw=_draw_floor,
    random=True,
)


def _shared_parts(m: int, noise: float, bias: float, seed: int) -> Numbers:
    draws = normal_draws(seed, MOST_VIEWS + 1, EXAMPLES)
    own = np.stack([draws[:k].mean(axis=0) for k in SIMULATED])
    losses = (bias - noise * draws[-1] + own) ** 2
    shared = noise**2 + bias**2
    parts = rounded_parts([noise**2, bias**2, 1 / m], 3)
    terms = "risk {:.3f} = noise {:.3f} + bias {:.3f} + own errors {:.3f}"
    return Numbers(
        layers=list(pairwise([0, noise**2, shared, shared + 1 / SMOOTH])),
        curve=(SMOOTH, shared + 1 / SMOOTH),
        here=(m, shared + 1 / m),
        simulation=mean_and_margin(losses),
        readout=f"{terms.format(sum(parts), *parts)};  ρ = {shared / (shared + 1):.2f}",
    )


def _draw_shared_parts(figure: Figure) -> None:
    axes = figure.subplots()
    marks.log_ticks(axes, "x", SIMULATED.tolist())
    axes.set(xlim=(0.95, 34), ylim=(0, 3.7), xlabel="number of views m", ylabel="risk")
    layer = partial(marks.area, axes)
    layer(theme.GUIDE, "label noise σ²", lambda v: marks.band(SMOOTH, *v.layers[0]), alpha=0.8)
    layer(theme.VERMILION, "shared bias b²", lambda v: marks.band(SMOOTH, *v.layers[1]), alpha=0.55)
    layer(theme.SKY, "own errors 1/m", lambda v: marks.band(SMOOTH, *v.layers[2]), alpha=0.3)
    marks.line(axes, theme.UNIFORM, "uniform TTA", lambda v: v.curve)
    marks.simulation(axes, theme.UNIFORM, lambda v: (SIMULATED, *v.simulation))
    marks.cursor(axes, theme.UNIFORM, at=lambda v: v.here)


shared_parts = Explorer(
    name="lesson03.shared_parts",
    title="The risk of uniform TTA, in three layers",
    description="The risk against the number of views, as three stacked layers. The layers of "
    "label noise and shared bias are constant. The layer of the views' own errors gets thinner.",
    controls={
        "m": slider("views m", range(1, MOST_VIEWS + 1), 8),
        "noise": slider("label noise σ", steps(0, 1, 0.1), 0.5),
        "bias": slider("shared bias b", steps(0, 1, 0.1), 0.5),
    },
    presets={"Nothing shared": {"noise": 0, "bias": 0}, "Noisy labels": {"noise": 1}},
    mentioned=[{"m": m, "noise": noise} for m in (1, 8) for noise in (0.5, 1)],
    compute=_shared_parts,
    draw=_draw_shared_parts,
    random=True,
)


def real_floor(gamma: Array, names: Sequence[str], risks: Sequence[Sequence[float]]) -> None:
    """`risks[k - 1]` holds the risk of every subset of k views."""
    m, mean_risk = len(gamma), np.trace(gamma) / len(gamma)
    shared = gamma[~np.eye(m, dtype=bool)].mean()
    with picture(
        "Real views share most of their error",
        "Left: the matrix Γ of the denoiser, large everywhere. Right: the risk of every subset "
        "of views against its size, far above the curve of the 1/m law.",
        height=4.2,
    ) as figure:
        left, right = figure.subplots(1, 2)
        figure.colorbar(left.imshow(gamma, vmin=0, cmap="Purples"), label="Γ (grey levels²)")
        left.set_yticks(range(m), [f"{name} ({i})" for i, name in enumerate(names, 1)])
        left.set_xticks(range(m), map(str, range(1, m + 1)))
        left.set_xlabel("view")
        counts, blue = np.linspace(1, m, 60), theme.UNIFORM.color
        sizes = np.repeat(range(1, m + 1), [len(row) for row in risks])
        right.plot(sizes, np.concatenate(risks), "o", ms=5, c=blue, mfc="w", label="a subset")
        right.plot(counts, shared + (mean_risk - shared) / counts, c=blue, label="formula")
        marks.level(right, theme.GUIDE, shared, "floor of the formula")
        right.plot(counts, mean_risk / counts, "--", c=theme.GREEN.color, label="1/m law")
        right.set(xlabel="number of views averaged", ylabel="risk (grey levels²)", ylim=(0, None))


def gammas(title: str, matrices: Mapping[str, Array]) -> None:
    """Each named Γ as tiles, in the colours of the explorer of errors as vectors."""
    means = ", ".join(f"{name}: {gamma.mean():g}" for name, gamma in matrices.items())
    with picture(title, f"Matrices as tiles, with their means. {means}.", height=3.2) as figure:
        for axes, gamma in panels(figure, matrices):
            axes.pcolor(gamma[::-1], cmap=SHADES, vmin=-2, vmax=2, ec="white", lw=2)
            axes.set(xlabel=f"mean of Γ: {gamma.mean():g}", aspect="equal")
            axes.set(xticks=[], yticks=[], frame_on=False)


def other_photographs(predicted: float, gains: Mapping[str, Array]) -> None:
    """`gains` holds each pixel's gain, as a share of its photograph's risk with no TTA."""
    with picture(
        "The ρ of one photograph roughly predicts the gain on others",
        "The measured gain on three other photographs, against the line predicted from the "
        "cameraman. Two intervals include the prediction. The gain on the rocket is smaller.",
        height=2.8,
    ) as figure:
        axes, blue = figure.subplots(), theme.UNIFORM.color
        mean, margin = mean_and_margin(100 * np.array(list(gains.values())))
        axes.errorbar(
            mean, list(gains), xerr=margin, fmt="o", c=blue, label="measured, 95% interval"
        )
        axes.axvline(100 * predicted, c=blue, lw=1.5, label="predicted from the cameraman")
        axes.set(
            xlim=(0, 30), ylim=(-0.5, len(gains) - 0.5), xlabel="gain, % of the risk without TTA"
        )
