"""Figures of lesson 08: the exact linear model, and experiments with small networks."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tta_lib.experiments import linear, sweep
from tta_lib.experiments.simulation import mean_and_margin
from tta_lib.explorers.charts import panels, show_estimates
from tta_lib.theory.arguments import Array
from tta_lib.widgets import MAY_LEAVE, Explorer, Numbers, marks, picture, slider, steps, theme
from tta_lib.widgets.controls import Handle
from tta_lib.widgets.readout import rounded_parts

PLANE_SIZES = (13, 15, 18, 23, 33, 53, 103)
FITS = 60


def one_fit(b: Array, targets: Mapping[str, Array]) -> None:
    """The model b and its projection on the diagonal, seen from each named target."""
    with picture(
        "TTA moves the model to the diagonal, wherever the target is",
        "Two coefficients b and their projection Pb, with their squared distances from a target "
        "on the diagonal and from one off it.",
        height=4,
    ) as figure:
        ends = [(b, "b: no TTA", theme.NO_TTA), ((b + b[::-1]) / 2, "Pb: TTA", theme.UNIFORM)]
        for axes, (name, beta) in zip(figure.subplots(1, 2), targets.items(), strict=True):
            axes.axline((0, 0), slope=1, c=theme.GUIDE.color, ls=":", label="invariant models")
            axes.annotate("", ends[1][0], b, arrowprops={"arrowstyle": "->", "shrinkB": 6})
            for end, label, look in ends:
                axes.plot(*np.transpose([beta, end]), c=look.color, ls=look.dash, lw=1.5)
                axes.plot(*end, look.marker, c=look.color, ms=10, label=label)
            axes.plot(*beta, "X", c=theme.VERMILION.color, ms=13, label="target β")
            before, after = (np.sum((end - beta) ** 2) for end, _, _ in ends)
            axes.set(xlim=(-0.2, 4.6), ylim=(-0.3, 2.4), aspect="equal", yticks=range(3))
            axes.set(title=f"{name}: squared distance {before:g} → {after:g}")
            axes.set(xlabel="coefficient of input 1", ylabel="coefficient of input 2")


def _target(asymmetry: float, level: float) -> Array:
    return level + np.sqrt(asymmetry / 2) * np.array([1, -1])


def _projection(n: int, asymmetry: float, noise: float, level: float, seed: int) -> Numbers:
    beta = _target(asymmetry, level)
    fits = beta + noise * linear.unit_errors(seed, 2, PLANE_SIZES, FITS)[PLANE_SIZES.index(n)]
    tta = (fits + fits[:, ::-1]) / 2
    gains = np.sort(np.sum((fits - beta) ** 2 - (tta - beta) ** 2, axis=1))
    risks = linear.excess_risks(n, d=2, k=1, noise=noise, asymmetry=asymmetry)
    expected = float(risks.no_tta - risks.tta)
    readout = f"TTA helps {np.sum(gains > 0)} of {FITS} fits; expected gain {_signed(expected)}"
    return Numbers(beta=beta, fits=fits, tta=tta, gains=gains, expected=expected, readout=readout)


def _draw_projection(figure: Figure) -> None:
    left, right = figure.subplots(1, 2)
    left.set(xlim=(-1.2, 2.2), ylim=(-1.1, 1.5), aspect="equal")
    left.set(xlabel="coefficient of input 1", ylabel="coefficient of input 2")
    left.axline((0, 0), slope=1, color=theme.GUIDE.color, ls=":", lw=1.5, label="invariant models")
    path = partial(marks.line, left, ls="-", lw=0.5, gid=MAY_LEAVE)
    path(theme.GUIDE, at=lambda v: marks.strokes(v.fits, v.tta).T)
    marks.points(left, theme.NO_TTA, "no TTA", lambda v: v.fits.T, ms=4, gid=MAY_LEAVE)
    marks.points(left, theme.UNIFORM, "uniform TTA", lambda v: v.tta.T, ms=5, gid=MAY_LEAVE)
    marks.points(left, theme.VERMILION, "target β (drag it)", lambda v: v.beta, ms=15, mec="white")
    right.set(xlim=(0, FITS + 1), ylim=(-0.55, 0.8), ylabel="gain of TTA")
    right.set_xlabel(f"{FITS} training sets, sorted by gain")
    right.axhline(0, color="black", lw=0.8)
    bars = partial(marks.bars, np.arange(1, FITS + 1), width=1)
    marks.area(right, theme.UNIFORM, at=lambda v: bars(v.gains), alpha=0.6, gid=MAY_LEAVE)
    marks.line(right, theme.GREEN, "expected gain", lambda v: ([0, FITS + 1], v.expected))


def _signed(value: float) -> str:
    return f"{value:+z.3f}".replace("-", "−")


projection = Explorer(
    name="lesson08.projection",
    title="Least-squares fits before and after TTA, and the gain of each",
    description="Left: least-squares fits scattered about the target in the plane of two "
    "coefficients, each joined to its projection on the diagonal. Right: the gain of each.",
    controls={
        "asymmetry": slider("asymmetry ‖Qβ‖²", steps(0, 0.5, 0.025), 0.0),
        "n": slider("training examples n", PLANE_SIZES, 13),
        "noise": slider("label noise σ", steps(0.2, 1, 0.1), 1.0),
        "level": slider("β along the diagonal", steps(0.2, 0.8, 0.1), 0.5),
    },
    handles=[Handle("asymmetry", "level", place=_target)],
    presets={
        "Break even": {"asymmetry": 0.1, "n": 13, "noise": 1},
        "Wrong symmetry": {"asymmetry": 0.4},
        "Plenty of data": {"n": 103},
    },
    mentioned=[{"asymmetry": 0.1, "n": 103}],
    compute=_projection,
    draw=_draw_projection,
    random=True,
)

D, K = 10, 5
SIZES = (*range(16, 21), *range(21, 61, 5), *range(61, 161, 10), *range(161, 512, 50))
SIMULATED = (20, 40, 80, 160, 320)
CURVE = np.unique(np.geomspace(SIZES[0], SIZES[-1], 50).round())


def _trade_off(n: int, asymmetry: float, noise: float, seed: int) -> Numbers:
    beta = np.r_[1, np.zeros(D - 2), -1] * np.sqrt(asymmetry / 2)
    fits = beta + noise * linear.unit_errors(seed, D, SIMULATED, 200)
    both = np.stack([fits, (fits + fits[..., ::-1]) / 2])
    risks = np.sum((both - beta) ** 2, axis=-1)
    here = linear.excess_risks(n, d=D, k=K, noise=noise, asymmetry=asymmetry)
    ambiguity, penalty = float(here.mean_view - here.tta), float(here.mean_view - here.no_tta)
    shown = rounded_parts([ambiguity, -penalty], 3)
    return Numbers(
        **linear.excess_risks(CURVE, d=D, k=K, noise=noise, asymmetry=asymmetry)._asdict(),
        here=(n, here.tta),
        bars=100 * np.array([ambiguity, -penalty, ambiguity - penalty]) / max(ambiguity, penalty),
        simulations=[(SIMULATED, *mean_and_margin(side)) for side in risks],
        readout=f"n = {n}: ambiguity {shown[0]:.3f} − penalty {abs(shown[1]):.3f} "
        f"= gain {_signed(sum(shown))}",
    )


def _draw_trade_off(figure: Figure) -> None:
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    marks.log_ticks(left, "x", SIMULATED)
    marks.log_ticks(left, "y", [0.01, 0.1, 1, 10])
    left.set(xlim=(15, 560), ylim=(0.002, 12), xlabel="training examples n", ylabel="excess risk")
    marks.line(left, theme.NO_TTA, "no TTA", lambda v: (CURVE, v.no_tta))
    marks.line(left, theme.UNIFORM, "uniform TTA", lambda v: (CURVE, v.tta), lw=5, alpha=0.55)
    label = "trained on the views"
    marks.line(left, theme.GREEN, label, lambda v: (CURVE, v.trained_with_views), ls="-.", lw=1.3)
    marks.error_bars(left, theme.NO_TTA, None, lambda v: v.simulations[0], mfc="white", ms=6)
    marks.simulation(left, theme.UNIFORM, lambda v: v.simulations[1], ms=6)
    marks.cursor(left, theme.UNIFORM, at=lambda v: v.here)
    right.set(xlim=(-0.6, 2.6), ylim=(-110, 110), ylabel="% of the larger term")
    right.set_xticks(range(3), ["ambiguity", "− penalty", "= gain"])
    right.axhline(0, color="black", lw=0.8)
    for x, look in enumerate([theme.SKY, theme.VERMILION, theme.UNIFORM]):
        marks.area(right, look, at=lambda v, x=x: marks.bars(x, v.bars[x]))


trade_off = Explorer(
    name="lesson08.trade_off",
    title="The risk of least squares, and the two terms of the gain",
    description="Left: the excess risk against the training size without TTA, with TTA, and "
    "after training on the views. Right: ambiguity, penalty and gain at the chosen size.",
    controls={
        "n": slider("training examples n", SIZES, 31),
        "asymmetry": slider("asymmetry ‖Qβ‖²", steps(0, 0.5, 0.025), 0.1),
        "noise": slider("label noise σ", steps(0.5, 2, 0.25), 1.0),
    },
    presets={
        "Invariant target": {"asymmetry": 0},
        "Slight asymmetry": {"asymmetry": 0.1},
        "Break even": {"n": 61, "asymmetry": 0.1, "noise": 1},
        "Much data": {"n": 311},
    },
    mentioned=[
        {"n": 311, "asymmetry": 0.1},
        {"asymmetry": 0.5},
        {"asymmetry": 0.1, "noise": 2},
        {"asymmetry": 0.1, "noise": 2, "n": 211},
    ],
    compute=_trade_off,
    draw=_draw_trade_off,
    random=True,
)

FEW = (12, 20, 30, 50)  # training examples
# No d equals an n, where the gain is infinite.
INPUTS = tuple(
    d for d in (*range(2, 60, 2), 60, 70, 80, 100, 120, 160, 200, 240, 320, 400) if d not in FEW
)


def _complexity(d: int, n: int) -> Numbers:
    inputs = range(2, d + 1, 2)  # the curve ends at the slider, and gives nothing away
    gains = np.array([linear.invariant_gain(n, size, size // 2) for size in inputs])
    gains[np.isinf(gains)] = np.nan
    readout = f"d = {d}, n = {n}: expected gain {gains[-1]:.3f}"
    return Numbers(n=n, d=d, inputs=inputs, gains=gains, readout=readout)


def _draw_complexity(figure: Figure) -> None:
    axes = figure.subplots()
    marks.log_ticks(axes, "x", [2, 5, 10, 20, 50, 100, 200, 400])
    marks.log_ticks(axes, "y", [0.03, 0.1, 0.3, 1, 3, 10, 30])
    axes.set(xlim=(1.8, 450), ylim=(0.012, 40), xlabel="inputs d", ylabel="expected gain")
    shade = partial(marks.area, axes, theme.GUIDE, alpha=0.15)
    shade("more inputs than examples", lambda v: marks.band([v.n, 450], *axes.get_ylim()))
    marks.line(axes, theme.UNIFORM, "gain of uniform TTA", lambda v: (v.inputs, v.gains))
    marks.cursor(axes, theme.UNIFORM, at=lambda v: (v.d, v.gains[-1]))


complexity = Explorer(
    name="lesson08.complexity",
    title="The gain of TTA against the size of the linear model",
    description="The expected gain of the minimum-norm fit for an invariant target, from "
    "two inputs up to the chosen number. The part with more inputs than examples is shaded.",
    controls={
        "d": slider("inputs d", INPUTS, 18),
        "n": slider("training examples n", FEW, 30),
    },
    presets={"Just under n": {"d": 28, "n": 30}, "Far beyond n": {"d": 400}},
    mentioned=[{"d": d} for d in (10, 40, 60, 120)],
    compute=_complexity,
    draw=_draw_complexity,
)


def dim_pixels(inputs: Array, theory: Sequence[Array], simulated: Mapping[float, Array]) -> None:
    """Some inputs and their mirror images; the gain against a, as a curve and as samples."""
    with picture(
        "The mirror keeps the label, but puts bright pixels where dim ones were",
        "Left: rows of ten pixels whose right half is dim, and their mirror images. Right: the "
        "gain of TTA becomes negative as that half gets dimmer, in theory and simulated.",
        height=3.5,
    ) as figure:
        *left, right = figure.subplots(1, 3, width_ratios=[1, 1, 2])
        views = {"inputs": inputs, "mirrored": inputs[:, ::-1]}
        for axes, (name, rows) in zip(left, views.items(), strict=True):
            axes.imshow(np.abs(rows), vmin=0, vmax=1.5, aspect="auto")
            axes.set(xticks=[], yticks=[], title=name, xlabel="pixels")
        left[0].set_ylabel("examples")
        right.plot(*theory, c=theme.UNIFORM.color, label="formula")
        mean, margin = mean_and_margin(np.array(list(simulated.values())))
        right.errorbar(list(simulated), mean, margin, fmt="o", mfc="white", label="simulated, 95%")
        marks.level(right, theme.NO_TTA, 0, "no TTA")
        right.set(xlabel="standard deviation a of the dim pixels", ylabel="expected gain")
        right.legend()


TASKS = {"denoising": "Denoising", "fashion": "Fashion-MNIST", "digits": "Digits"}
MEASURES = {
    "raw": ("raw Brier risk", theme.VERMILION),
    "tempered": ("Brier risk after a temperature", theme.GREEN),
    "error": ("error rate", theme.SKY),
}


def _by_factor(
    title: str,
    factor: str,
    xlabel: str,
    values: Mapping[str, Sequence[Any]],
    measures: Sequence[str] = tuple(MEASURES),
) -> None:
    description = f"The gain on three tasks, with 95% intervals. Horizontal axis: {xlabel}."
    classifier_unit = "gain, percentage points" if list(measures) == ["error"] else "gain × 100"
    with picture(title, description, height=4) as figure:
        for axes, task in panels(figure, {name: task for task, name in TASKS.items()}):
            records = [sweep.runs(task, **{factor: value}) for value in values[task]]
            if task == "denoising":
                series = {("squared error", theme.UNIFORM): list(map(sweep.relative_gain, records))}
            else:
                series = {MEASURES[m]: [100 * sweep.gain(r, m) for r in records] for m in measures}
            for index, ((label, look), gains) in enumerate(series.items()):
                places = np.arange(len(gains)) + 0.07 * (index - len(series) // 2)
                means = np.transpose(list(map(sweep.over_seeds, gains)))
                show_estimates(axes, look, label, places, *means, ls=look.dash, lw=2.4)
            axes.axhline(0, color="black", lw=0.8)
            ticks = [["no", "yes"][v] if isinstance(v, bool) else f"{v:,}" for v in values[task]]
            axes.set_xticks(range(len(ticks)), ticks)
            unit = "gain, % of the risk" if task == "denoising" else classifier_unit
            axes.set(xlabel=xlabel, ylabel=unit, xmargin=0.15)


def by_training_size() -> None:
    title = "More data lower the denoiser's gain; the trends in the error rate are unclear"
    _by_factor(title, "n", "training examples", sweep.SIZES)


def by_width(*, only_error_rate: bool = False) -> None:
    if only_error_rate:
        finding, measures = "any trend in the error rate could be chance", ["error"]
    else:
        finding, measures = "for the classifiers it depends on the measure", list(MEASURES)
    widths = dict.fromkeys(TASKS, sweep.WIDTHS)
    _by_factor(f"Larger denoisers gain more; {finding}", "width", "hidden units", widths, measures)


def by_training() -> None:
    title = "Training on the views lowers the gain of TTA only for the denoiser"
    _by_factor(title, "augmented", "trained on the views", dict.fromkeys(TASKS, (False, True)))


def gain_against_ambiguity(measure: str = "raw") -> None:
    results, raw = sweep.load_results(), measure == "raw"
    tasks = {name: task for task, name in TASKS.items() if raw or task != "denoising"}
    with picture(
        "The gain equals the ambiguity only where there is no penalty"
        if raw
        else f"The ambiguity says little about a classifier's gain in {MEASURES[measure][0]}",
        "The gain against the ambiguity, with one point for each network. A line is fitted to "
        "the networks that were trained without the views.",
    ) as figure:
        for axes, task in panels(figure, tasks):
            for augmented, look in [(True, theme.GREEN), (False, theme.UNIFORM)]:
                rows = results[(results["task"] == task) & (results["augmented"] == augmented)]
                label = "trained on the views" if augmented else "trained without them"
                point = rows["ambiguity"], sweep.gain(rows, measure)
                axes.plot(*point, look.marker, c=look.color, mfc="none", mew=1.5, label=label)
            axes.plot(*np.polynomial.Polynomial.fit(*point, 1).linspace(2), c=look.color, lw=1.5)
            if raw:
                axes.axline((0, 0), slope=1, c=theme.GUIDE.color, ls=":", label="gain = ambiguity")
            axes.axhline(0, color="black", ls=theme.NO_TTA.dash, lw=1.5, label="no TTA")
            axes.margins(y=0.12)
            axes.set_xlabel("ambiguity")
        figure.axes[0].set_ylabel(f"gain in {'risk' if raw else MEASURES[measure][0]}")
