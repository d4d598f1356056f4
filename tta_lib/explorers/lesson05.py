"""Figures of lesson 05: the drop rule, the paper's Figure 1, its exact law, and pruning."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv

from tta_lib.explorers.charts import show_estimates
from tta_lib.explorers.digits import decimals_for
from tta_lib.theory.arguments import Array
from tta_lib.theory.redundancy import redundancy_probability, simulate_redundancy
from tta_lib.widgets import MAY_LEAVE, Explorer, Numbers, marks, picture, slider, steps, theme

PAPER = {0.33: 0.38, 0.99: 0.49}  # from the caption of its Figure 1
RHOS = 1 - np.linspace(1, 0.01, 60) ** 2  # denser near 1, where the law is steep
SIMULATED = (0, 0.2, 0.45, 0.7, 0.9)
MOST_DOTS = 300
TINY = 1e-6  # below the lower end of any interval that does not reach 0


def _with_interval(fraction: ArrayLike, trials: int) -> tuple[Array, Array]:
    """A fraction with the distances to the ends of its exact 95% (Clopper-Pearson) interval."""
    p = np.atleast_1d(np.asarray(fraction, dtype=np.float64))
    hits = np.round(p * trials)
    low = np.nan_to_num(betaincinv(hits, trials - hits + 1, 0.025), nan=0)
    high = np.nan_to_num(betaincinv(hits + 1, trials - hits, 0.975), nan=1)
    return p, np.array([p - low, high - p])


def _probability(p: float) -> str:
    """Three significant digits, so that even small probabilities can be compared."""
    return f"{p:.{decimals_for(p, significant=3)}f}" if p else "0"


def _verdicts(axes: Axes, x: Array, y: Array, holds: NDArray[np.bool_]) -> None:
    axes.plot(x[holds], y[holds], "v", c=theme.GREEN.color, ms=5, label="the rule holds")
    axes.plot(x[~holds], y[~holds], "X", c=theme.VERMILION.color, ms=5, label="it does not hold")


def crosses(gamma: Array, views: Sequence[int]) -> None:
    """Γ once for each of these views, with the entries that its removal would delete."""
    with picture(
        "Removing a view helps if the mean of its row and column is above the mean of Γ",
        "The matrix Γ with the row and column of one view shaded, and the mean of those entries.",
        height=3.3,
    ) as figure:
        m = len(gamma)
        for axes, k in zip(figure.subplots(1, len(views)), views, strict=True):
            cross = (np.indices((m, m)) == k).any(axis=0)
            axes.imshow(cross, cmap="gray_r", vmax=4)
            for (row, column), entry in np.ndenumerate(gamma):
                axes.text(column, row, f"{entry:g}", ha="center", va="center", size=16)
            means = f"shaded mean {gamma[cross].mean():.1f}, overall mean {gamma.mean():.1f}"
            axes.set(title=f"view {k + 1}: {means}", xlabel="view", ylabel="view")
            axes.set(xticks=range(m), xticklabels=range(1, m + 1), frame_on=False)
            axes.set(yticks=range(m), yticklabels=range(1, m + 1))


def figure_one(sides: Mapping[float, tuple[Array, Array]]) -> None:
    with picture(
        "Figure 1 rebuilt: in a small sample, either side can be the larger",
        "For each correlation, the trials fall on both sides of the line RHS = LHS. Right: the "
        "share of trials with RHS ≥ LHS, in our experiment and in the paper.",
        height=5.2,
    ) as figure:
        panels = figure.subplot_mosaic("ace;bde", width_ratios=[3, 3, 2])
        columns = [("a", "b"), ("c", "d")]
        for (top, bottom), (rho, (lhs, rhs)) in zip(columns, sides.items(), strict=True):
            x, y, holds = lhs / lhs.mean(), rhs / lhs.mean(), rhs >= lhs
            _verdicts(panels[top], x, y, holds)
            _verdicts(panels[bottom], x, y - x, holds)
            panels[top].axline((1, 1), slope=1, c="black", lw=0.8)
            panels[top].set(title=f"ρ = {rho}", xlim=(0, 2.5), ylim=(0, 2.5))
            panels[bottom].axhline(0, c="black", lw=0.8)
            panels[bottom].set(xlim=(0, 2.5), xlabel="LHS / mean LHS")
        panels["a"].set_ylabel("RHS / mean LHS")
        panels["b"].set_ylabel("(RHS − LHS)\n/ mean LHS")
        axes, places = panels["e"], np.arange(len(sides))
        ours = _with_interval([np.mean(rhs >= lhs) for lhs, rhs in sides.values()], len(lhs))
        theirs = _with_interval([PAPER[rho] for rho in sides], 100)
        green, grey = theme.GREEN.color, theme.GUIDE.color
        axes.errorbar(places - 0.12, *ours, fmt="v", c=green, label="ours, 95%")
        axes.errorbar(places + 0.12, *theirs, fmt="*", c=grey, ms=13, label="the paper's, 95%")
        axes.set_xticks(places, map(str, sides))
        axes.set(xlim=(-0.5, 1.5), xlabel="ρ")
        axes.set(ylim=(0, 1), ylabel="share of trials in which the rule holds")


def _law(rho: float, n: int, m: int, trials: int, seed: int) -> Numbers:
    run = simulate_redundancy(m, rho, n, trials, rng=seed)
    others = [
        simulate_redundancy(m, other, n, trials, rng=np.random.default_rng([seed, i])).probability
        for i, other in enumerate(SIMULATED, 1)
    ]
    margin = run.rhs - run.lhs
    dots = np.array([run.lhs / run.lhs.mean(), margin / np.sqrt(np.mean(margin**2))])[:, :MOST_DOTS]
    law = np.asarray(redundancy_probability(m, np.r_[RHOS, rho], n))
    fractions = dict(zip(SIMULATED, others, strict=True)) | {rho: run.probability}
    _, (below, above) = _with_interval(run.probability, trials)
    low, high = run.probability - below[0], run.probability + above[0]
    exact = _probability(law[-1]) if law[-1] >= TINY else f"< {TINY:f}"
    return Numbers(
        holds=dots[:, dots[1] >= 0],
        fails=dots[:, dots[1] < 0],
        here=(rho, run.probability),
        simulation=(list(fractions), *_with_interval(list(fractions.values()), trials)),
        law=law[:-1],
        exact=law[-1],
        readout=f"ρ = {rho:g}: holds in {np.sum(margin >= 0):,} of {trials:,} trials "
        f"(95%: {_probability(low)} to {_probability(high)}); exact law {exact}",
    )


def _draw_law(figure: Figure) -> None:
    left, right = figure.subplots(1, 2)
    left.set(xlim=(0, 3), xlabel="LHS / mean LHS")
    left.set(ylim=(-3.5, 3.5), ylabel="RHS − LHS (rescaled)")
    left.axhline(0, c="black", lw=0.8)
    marks.points(left, theme.GREEN, "holds", lambda v: v.holds, ms=5, mew=0, gid=MAY_LEAVE)
    marks.points(left, theme.VERMILION, "fails", lambda v: v.fails, ms=5, mew=0, gid=MAY_LEAVE)
    right.set(xlim=(-0.04, 1.04), xlabel="correlation ρ")
    right.set(ylim=(-0.03, 1), ylabel="Pr(the rule holds)")
    marks.level(right, theme.GUIDE, 0.5)
    marks.line(right, theme.GREEN, "exact law", lambda v: (RHOS, v.law))
    marks.simulation(right, theme.GREEN, lambda v: v.simulation)
    paper = list(PAPER), list(PAPER.values())
    marks.points(right, theme.GUIDE, "the paper", lambda v: paper, marker="*", ms=13, mfc="none")
    marks.cursor(right, theme.GREEN, at=lambda v: v.here)


law = Explorer(
    name="lesson05.law",
    title="How often the drop rule holds on a sample",
    description="Left: RHS minus LHS in each trial, up to 300 of them. Right: the exact "
    "probability of the rule against the correlation, with simulations and the paper's two values.",
    controls={
        "rho": slider("correlation ρ", sorted([*steps(0, 0.975, 0.025), *PAPER]), 0.33),
        "n": slider("examples n", [5, 10, 20, 50, 78, 200, 500, 2000], 20),
        "m": slider("views m", [2, 3, 4, 6, 8, 10, 15, 20, 32], 10),
        "trials": slider("trials", [20, 50, 100, 300, 1000, 3000], 100),
    },
    presets={
        "Paper, ρ = 0.33": {"rho": 0.33, "n": 20, "m": 10, "trials": 100},
        "Paper, ρ = 0.99": {"rho": 0.99, "n": 20, "m": 10, "trials": 100},
        "Another match": {"rho": 0.33, "n": 78, "m": 20},
        "Much data": {"n": 2000},
    },
    mentioned=[
        {"rho": 0.99, "n": 2000},
        {"n": 2000, "trials": 3000},
        {"m": 20},
        {"m": 20, "n": 50},
    ],
    compute=_law,
    draw=_draw_law,
    random=True,
)


def two_vectors(m: int, length: float, means: Array) -> None:
    """On two examples: d has this length along the first axis, and `means` holds draws of ē."""
    with picture(
        "The rule holds when the error of TTA points far enough in the direction of d",
        "Left: removing view k moves the error of TTA in the direction opposite to d. Right: the "
        "errors of TTA scatter around 0, and the rule holds only beyond a line to the right of 0.",
        height=4.4,
    ) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        origin, mean, d = np.array([[0, 0], [0.9, 1.1], [length, 0]])
        after = mean - d / (m - 1)
        left.add_patch(Circle((0, 0), float(np.hypot(*mean)), color="#f0f0f0", label="lower risk"))
        for start, end, look, name, side in [
            (origin, mean, theme.UNIFORM, "ē", "center"),
            (mean, mean + d, theme.NO_TTA, "d", "right"),
            (origin, after, theme.GREEN, "without view k", "right"),
        ]:
            arrow = {"arrowstyle": "-|>", "color": look.color, "lw": 2.4, "shrinkA": 0}
            left.annotate("", tuple(end), tuple(start), arrowprops=arrow)
            left.text(end[0], end[1] + 0.15, name, c=look.color, ha=side, size=15)
        left.plot(*np.c_[after, mean], ":", c=theme.GUIDE.color)
        threshold = length / (2 * (m - 1))
        _verdicts(right, means[:, 0], means[:, 1], means[:, 0] >= threshold)
        right.axvline(threshold, c="black", lw=1.5, label="‖d‖ / (2(m − 1))")
        for axes, title in [(left, "one sample"), (right, "the same d, and many draws of ē")]:
            axes.plot(0, 0, "+", c="black", ms=16, mew=2)
            axes.set(title=title, xlim=(-2.5, 2.5), ylim=(-2, 2), aspect="equal")
            axes.set_xlabel("direction of d")
        left.set_ylabel("at a right angle to d")


def bad_and_good(sizes: Sequence[int], fractions: Mapping[str, Array], trials: int) -> None:
    with picture(
        "With enough data, the drop rule holds only for the noisy view",
        "The fraction of trials in which the rule holds, against the sample size. It rises to 1 "
        "for the noisy view and falls to 0 for a good one.",
        height=3.2,
    ) as figure:
        axes = figure.subplots()
        for look, (label, p) in zip([theme.GREEN, theme.VERMILION], fractions.items(), strict=True):
            show_estimates(axes, look, label, sizes, *_with_interval(p, trials), ls=look.dash)
        marks.log_ticks(axes, "x", sizes)
        axes.set(
            ylim=(-0.05, 1.05),
            xlabel="examples n",
            ylabel="share of trials in\nwhich the rule holds",
        )


def pruning(dropped: Sequence[str], greedy: Array, exhaustive: Array, test: Array) -> None:
    with picture(
        "Removing the two careless views helps, and removing more does not",
        "The risk as views are removed one by one. On the validation photographs greedy pruning "
        "stays close to the best subset, and the test photographs agree on where to stop.",
        height=4.2,
    ) as figure:
        axes, places = figure.subplots(), np.arange(len(greedy))
        axes.plot(places, greedy, "o--", c=theme.SKY.color, label="greedy, validation")
        red = theme.VERMILION.color
        axes.plot(places, exhaustive, "x", c=red, ms=11, mew=2, label="best subset, validation")
        axes.plot(places, test, "o-", c=theme.UNIFORM.color, label="greedy, test")
        labels = ["none", *dropped[:-1]]
        axes.set_xticks(places, labels, rotation=25, ha="right", rotation_mode="anchor")
        axes.set(xlabel="view removed at each step", ylabel="risk (grey levels²)")
