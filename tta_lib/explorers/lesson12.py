"""Figures of lesson 12: reliability, temperature, abstaining and prediction sets."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit, ndtr, softmax

from tta_lib.experiments import classification, pretrained
from tta_lib.experiments.simulation import correlate, mean_and_margin, normal_draws
from tta_lib.theory.arguments import Array
from tta_lib.widgets import MAY_LEAVE, Explorer, Numbers, marks, picture, slider, steps, theme
from tta_lib.widgets.controls import choice

SIDES = {"no TTA": theme.NO_TTA, "uniform TTA": theme.UNIFORM}
Curves = Mapping[str, Sequence[tuple[Array, Array]]]  # for each panel, the x and y of its curves


def _reliability_axes(axes: Axes, low: float) -> None:
    axes.plot([low, 1], [low, 1], c=theme.GUIDE.color, ls=":", lw=1.5, label="calibrated")
    axes.text(0.03, 0.93, "underconfident", transform=axes.transAxes, c=theme.GUIDE.color)
    axes.text(0.55, 0.015, "overconfident", transform=axes.transAxes, c=theme.GUIDE.color)
    axes.set(xlim=(low, 1.02), ylim=(low, 1.08), xlabel="confidence", ylabel="share right")


def reliability(title: str, panels: Curves) -> None:
    description = f"The share right against confidence, without and with TTA: {', '.join(panels)}."
    with picture(title, description) as figure:
        for axes, (name, curves) in zip(figure.subplots(1, 2), panels.items(), strict=True):
            _reliability_axes(axes, 0.1)
            for (label, look), curve in zip(SIDES.items(), curves, strict=True):
                axes.plot(*curve, c=look.color, ls=look.dash, marker=look.marker, label=label)
            axes.set_title(name)


def underconfidence(title: str, rows: Mapping[str, tuple[float, float]]) -> None:
    """For each model, the underconfidence of the mean view and of uniform TTA."""
    description = f"A bar from the mean view to uniform TTA, for {', '.join(rows)}."
    with picture(title, description, height=3.3) as figure:
        axes, (start, end), places = figure.subplots(), np.transpose([*rows.values()]), [*rows]
        axes.axvline(0, c=theme.GUIDE.color, ls=":", lw=1.5)
        axes.hlines(places, start, end, theme.GREEN.color, lw=8, alpha=0.4, label="ambiguity")
        axes.plot(start, places, "^", c=theme.MEAN_VIEW.color, ms=11, label="mean view")
        axes.plot(end, places, "o", c=theme.UNIFORM.color, ms=11, label="uniform TTA")
        axes.set(xlabel="underconfidence D (below 0: overconfident)", ylim=(len(rows) - 0.5, -0.5))


MU = 0.7
TEMPERATURES = steps(0.05, 1.5, 0.05)
LOGITS = np.r_[0, np.geomspace(0.005, 12, 120)]
NOISE = np.linspace(-6, 6, 601)
DENSITY = softmax(-(NOISE**2) / 2)  # of a standard normal, on that grid


def _temperature(m: int, rho: float, temperature: float, seed: int) -> Numbers:
    """By symmetry the label may be +1, so that a positive logit is a right answer."""
    best = rho + (1 - rho) / m
    z = 2 * MU * (MU + np.sqrt(best) * NOISE)
    risks = 2 * expit(-z / np.array(TEMPERATURES)[:, None]) ** 2 @ DENSITY
    drawn = 2 * MU * (MU + correlate(normal_draws(seed, 16, 8000)[:m], rho).mean(axis=0))
    groups = drawn[np.argsort(np.abs(drawn))].reshape(10, -1)
    confidence, accuracy = expit(np.abs(z) / temperature) @ DENSITY, ndtr(MU / np.sqrt(best))
    return Numbers(
        curve=(expit(LOGITS / temperature), expit(LOGITS / best)),
        groups=(expit(np.median(abs(groups), axis=1) / temperature), *mean_and_margin(groups > 0)),
        risks=risks,
        here=(temperature, risks[TEMPERATURES.index(temperature)]),
        least=(best, 2 * expit(-z / best) ** 2 @ DENSITY),
        readout=f"mean confidence {confidence:.1%}, accuracy {accuracy:.1%};  "
        f"the best T is {best:.2f}",
    )


def _draw_temperature(figure: Figure) -> None:
    left, right = figure.subplots(1, 2)
    _reliability_axes(left, 0.45)
    right.set(xlim=(0, 1.55), ylim=(-0.01, 0.5), xlabel="temperature T", ylabel="Brier risk")
    marks.line(left, theme.UNIFORM, "theory", lambda v: v.curve)
    marks.simulation(left, theme.UNIFORM, lambda v: v.groups, gid=MAY_LEAVE)
    marks.line(right, theme.UNIFORM, "_risks", lambda v: (TEMPERATURES, v.risks))
    marks.cursor(right, theme.UNIFORM, at=lambda v: v.here)
    marks.points(right, theme.GREEN, "best T", lambda v: v.least, ms=10)


temperature = Explorer(
    name="lesson12.temperature",
    title="The mean logit of m calibrated views, divided by T",
    description="Left: its reliability diagram, in theory and simulated. Right: its Brier risk "
    "against the temperature.",
    controls={
        "temperature": slider("temperature T", TEMPERATURES, 1.0),
        "m": slider("views m", (1, 2, 4, 8, 16), 4),
        "rho": slider("correlation ρ", steps(0, 1, 0.2), 0.2),
    },
    presets={"No temperature": {"temperature": 1.0}, "Many views": {"m": 16}, "Copies": {"rho": 1}},
    mentioned=[
        {"temperature": 0.4},
        {"m": 16, "temperature": 0.25},
        {"m": 16, "rho": 0},
        {"rho": 0.6, "temperature": 0.7},
    ],
    compute=_temperature,
    draw=_draw_temperature,
    random=True,
)


def risk_curves(title: str, panels: Curves) -> None:
    description = f"Brier risk against temperature, without and with TTA: {', '.join(panels)}."
    with picture(title, description) as figure:
        for axes, (name, curves) in zip(figure.subplots(1, 2), panels.items(), strict=True):
            marks.log_ticks(axes, "x", [0.25, 0.5, 1, 2, 4])
            axes.axvline(1, c=theme.GUIDE.color, ls=":", lw=1.5, label="raw: T = 1")
            for (label, look), (x, risks) in zip(SIDES.items(), curves, strict=True):
                axes.plot(x, risks, c=look.color, ls=look.dash, label=label)
                axes.plot(x[risks.argmin()], risks.min(), look.marker, c=look.color, ms=10)
            least = np.min([risks for _, risks in curves])
            axes.set(title=name, xlabel="temperature T", ylabel="Brier risk")
            axes.set_ylim(least - 0.01, least + 0.08)


def abstaining(title: str, panels: Mapping[str, Mapping[str, Array]]) -> None:
    """Entry k - 1 of each curve is the error rate on the k examples that are least in doubt."""
    description = f"The error rate against the share of examples answered: {', '.join(panels)}."
    looks = [theme.UNIFORM, theme.GREEN, theme.VERMILION, theme.NO_TTA]
    with picture(title, description) as figure:
        for axes, (name, curves) in zip(figure.subplots(1, 2), panels.items(), strict=True):
            for (label, errors), look, dash in zip(
                curves.items(), looks, ["-", "-.", ":", "--"], strict=True
            ):
                share = np.linspace(0, 100, len(errors) + 1)[1:]
                axes.plot(share[share >= 40], 100 * errors[share >= 40], dash, c=look.color)
                axes.lines[-1].set_label(label)
            axes.set(title=name, xlabel="share answered (%)", ylabel="error rate (%)", ylim=0)


def ranks(title: str, scores: Array, k: int) -> None:
    """Each gap between the scores is a rank for a new one. The first k are missed."""
    description = f"{len(scores)} scores on a line from 0 to 1, with the gaps numbered."
    edges = np.r_[0, np.sort(scores), 1]
    with picture(title, description, height=2.2) as figure:
        axes = figure.subplots()
        axes.axvspan(0, edges[k], color=theme.VERMILION.color, alpha=0.25, label="missed")
        axes.axvline(edges[k], c=theme.VERMILION.color, label="threshold τ")
        axes.plot(scores, 0 * scores, "o", c="black", ms=10, label="held-out examples")
        for gap, middle in enumerate((edges[:-1] + edges[1:]) / 2, 1):
            axes.text(middle, 0.4, str(gap), ha="center")
        axes.set(xlim=(0, 1), ylim=(-0.5, 1), yticks=[], xlabel="probability of the true class")
        axes.set_ylabel("new rank")


SPLITS = 100
SET_SIZES = ["0", "1", "2", "3", "4+"]


@cache
def _both_sides(model: str) -> pretrained.Scores:
    if model in pretrained.NETWORKS:
        h, y, sizes = pretrained.load_network(model)
    else:
        z, y, _ = classification.view_logits("fashion")
        h, sizes = softmax(z, axis=-1), np.ones(z.shape[-1], np.int64)
    return pretrained.Scores(np.stack([h[0], h.mean(axis=0)]), y, sizes)


@cache
def _sets(alpha: float, model: str) -> Numbers:
    """Half of the examples set the threshold and the rest are tested, in many random splits."""
    sides, y, sizes = _both_sides(model)
    rows = np.tile(np.arange(len(y)), (SPLITS, 1))
    held_out, tested = np.split(np.random.default_rng(12).permuted(rows, axis=1), 2, axis=1)
    k, results = int(alpha * (held_out.shape[1] + 1)), []
    for p in sides:
        true = p[np.arange(len(y)), y]
        thresholds = np.sort(true[held_out], axis=1)[:, k - 1, None]
        coverage = 100 * np.mean(true[tested] >= thresholds, axis=1)
        counts = np.ravel(
            [(p[t] >= tau) @ sizes for t, tau in zip(tested, thresholds, strict=True)]
        )
        shares = 100 * np.bincount(counts.clip(max=4), minlength=5) / len(counts)
        results.append((coverage, shares, coverage.mean(), counts.mean()))
    coverage, shares, mean_coverage, mean_size = map(np.array, zip(*results, strict=True))
    readout = "no TTA → uniform TTA:  mean size {:.2f} → {:.2f},  coverage {:.1f}% → {:.1f}%"
    return Numbers(
        promised=100 * (1 - alpha),
        coverage=np.sort(coverage),
        shares=shares,
        mean_size=mean_size,
        readout=readout.format(*mean_size, *mean_coverage),
    )


def _draw_sets(figure: Figure) -> None:
    left, right = figure.subplots(1, 2)
    left.set(xlim=(-0.6, 4.6), ylim=(0, 100), xlabel="classes in the set", ylabel="examples (%)")
    left.set_xticks(range(len(SET_SIZES)), SET_SIZES)
    right.set(xlim=(0, SPLITS + 1), ylim=(70, 100.5), ylabel="coverage (%)")
    right.set_xlabel(f"{SPLITS} random splits, sorted")
    for i, (label, look) in enumerate(SIDES.items()):
        x, name = (
            np.arange(len(SET_SIZES)) + 0.4 * i - 0.2,
            f"{label} ({['left', 'right'][i]} bars)",
        )
        marks.area(left, look, at=lambda v, i=i, x=x: marks.bars(x, v.shares[i], 0.38))
        marks.line(right, look, name, lambda v, i=i: (range(1, SPLITS + 1), v.coverage[i]))
    marks.line(right, theme.VERMILION, "1 − α", lambda v: ([1, SPLITS], v.promised), ls=":")


sets = Explorer(
    name="lesson12.sets",
    title="The size and the coverage of conformal sets",
    description="Left: how often a set holds 0, 1, 2, 3 or more classes, without and with TTA. "
    "Right: the share of sets that hold the true class, in each of 100 random splits.",
    controls={
        "alpha": slider("miss rate α", (0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2), 0.2),
        "model": choice("model", *pretrained.NETWORKS, "Fashion"),
    },
    presets={"95%": {"alpha": 0.05}, "98%": {"alpha": 0.02}},
    mentioned=[{"alpha": 0.05, "model": name} for name in [*pretrained.NETWORKS, "Fashion"]],
    compute=_sets,
    draw=_draw_sets,
)
