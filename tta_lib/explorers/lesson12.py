"""Figures of lesson 12: reliability diagrams and temperatures."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import expit, ndtr, softmax

from tta_lib.experiments.simulation import correlate, mean_and_margin, normal_draws

# Released copies of lesson 12 still hold the sections that are now lesson 15.
from tta_lib.explorers.lesson15 import SIDES, abstaining, ranks, sets  # noqa: F401
from tta_lib.theory.arguments import Array
from tta_lib.widgets import MAY_LEAVE, Explorer, Numbers, marks, picture, slider, steps, theme

Curves = Mapping[str, Sequence[tuple[Array, Array]]]  # for each panel, the x and y of its curves


def _reliability_axes(axes: Axes, low: float) -> None:
    axes.plot([low, 1], [low, 1], c=theme.GUIDE.color, ls=":", lw=1.5, label="calibrated")
    axes.text(0.03, 0.93, "underconfident", transform=axes.transAxes, c=theme.GUIDE.color)
    axes.text(0.55, 0.015, "overconfident", transform=axes.transAxes, c=theme.GUIDE.color)
    # The extra room at the bottom keeps the word clear of the lowest error bars.
    axes.set(xlim=(low, 1.02), ylim=(low - 0.1, 1.1), xlabel="confidence", ylabel="accuracy")


def reliability(title: str, panels: Curves) -> None:
    description = f"Accuracy against confidence, without and with TTA: {', '.join(panels)}."
    with picture(title, description) as figure:
        for axes, (name, curves) in zip(figure.subplots(1, 2), panels.items(), strict=True):
            _reliability_axes(axes, 0.1)
            for (label, look), curve in zip(SIDES.items(), curves, strict=True):
                axes.plot(*curve, c=look.color, ls=look.dash, marker=look.marker, label=label)
            axes.set_title(name)


def underconfidence(title: str, rows: Mapping[str, tuple[float, float]]) -> None:
    """For each model, the average D of the single views, and the D of uniform TTA."""
    description = f"A bar from the views' average D to the D of uniform TTA, for {', '.join(rows)}."
    with picture(title, description, height=3.3) as figure:
        axes, (start, end), places = figure.subplots(), np.transpose([*rows.values()]), [*rows]
        axes.axvline(0, c=theme.GUIDE.color, ls=":", lw=1.5)
        axes.hlines(places, start, end, theme.GREEN.color, lw=8, alpha=0.4, label="ambiguity")
        axes.plot(
            start, places, "^", c=theme.MEAN_VIEW.color, ms=11, label="average over single views"
        )
        axes.plot(end, places, "o", c=theme.UNIFORM.color, ms=11, label="uniform TTA")
        axes.set(xlabel="D (a calibrated classifier has D = 0)", ylim=(len(rows) - 0.5, -0.5))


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
    risk = risks[TEMPERATURES.index(temperature)]
    return Numbers(
        curve=(expit(LOGITS / temperature), expit(LOGITS / best)),
        groups=(expit(np.median(abs(groups), axis=1) / temperature), *mean_and_margin(groups > 0)),
        risks=risks,
        here=(temperature, risk),
        readout=f"mean confidence {confidence:.1%}, accuracy {accuracy:.1%}, Brier risk {risk:.4f}",
    )


def _draw_temperature(figure: Figure) -> None:
    left, right = figure.subplots(1, 2)
    _reliability_axes(left, 0.45)
    right.set(xlim=(0, 1.55), ylim=(-0.01, 0.5), xlabel="temperature T", ylabel="Brier risk")
    marks.line(left, theme.UNIFORM, "theory", lambda v: v.curve)
    marks.simulation(left, theme.UNIFORM, lambda v: v.groups, gid=MAY_LEAVE)
    marks.line(right, theme.UNIFORM, "_risks", lambda v: (TEMPERATURES, v.risks))
    marks.cursor(right, theme.UNIFORM, at=lambda v: v.here)


temperature = Explorer(
    name="lesson12.temperature",
    title="The average logit of m calibrated views, divided by T",
    description="Left: the reliability diagram of the average logit, in theory and simulated. "
    "Right: its Brier risk against the temperature.",
    controls={
        "temperature": slider("temperature T", TEMPERATURES, 1.0),
        "m": slider("views m", (1, 2, 4, 8, 16), 4),
        "rho": slider("correlation ρ", steps(0, 1, 0.2), 0.2),
    },
    presets={"No temperature": {"temperature": 1.0}, "Many views": {"m": 16}, "Copies": {"rho": 1}},
    mentioned=[
        {"temperature": 0.4},
        {"m": 1},
        {"m": 2},
        {"m": 2, "temperature": 0.6},
        {"m": 8},
        {"m": 8, "temperature": 0.3},
        {"m": 16, "temperature": 0.25},
        {"rho": 0, "temperature": 0.25},
        {"m": 16, "rho": 0},
        {"m": 16, "rho": 0, "temperature": 0.05},
        {"rho": 0.6},
        {"rho": 0.6, "temperature": 0.7},
        {"m": 16, "rho": 0.6, "temperature": 0.6},
        {"m": 16, "rho": 0.6, "temperature": 0.65},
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
