"""Figures of lesson 14: the order of a question's options, and votes."""

import json
from collections.abc import Mapping
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.path import Path
from numpy.typing import ArrayLike
from scipy import special, stats

from tta_lib.experiments.photographs import DATA
from tta_lib.experiments.pretrained import LETTERS, ORDERS
from tta_lib.explorers import charts
from tta_lib.theory.arguments import Array
from tta_lib.widgets import Explorer, Numbers, marks, picture, slider, steps, theme
from tta_lib.widgets.controls import Handle

RISKS = {
    "no TTA": theme.NO_TTA,
    "average\nsingle-view risk": theme.MEAN_VIEW,
    "uniform TTA": theme.UNIFORM,
}
ODD = np.arange(1, 50, 2)
VOTERS = [1, 3, 5, 9, 15, 25, 49]
EDGES = np.linspace(0, 1, 201)


def question() -> None:
    asked = json.loads((DATA / "question.json").read_text(encoding="utf-8"))
    h, options = np.array(asked["probabilities"]), asked["options"]
    rows = [*zip(h, ORDERS, strict=True), (h.mean(axis=0), ORDERS[0])]
    chosen = "; ".join(options[p.argmax()] for p, _ in rows)
    description = f"The model's choice under eight orders, and that of uniform TTA: {chosen}."
    with picture(f"“{asked['question']}”", description, height=3.5) as figure:
        axes = figure.subplots()
        for row, (p, order) in enumerate(rows):
            for place, option in enumerate(order):
                best = option == p.argmax()
                axes.barh(row, 0.97, 0.9, place, color=theme.SKY.color if best else "0.94")
                cell, weight = f"{options[option]}  {p[option]:.2f}", "bold" if best else "normal"
                axes.text(place + 0.48, row, cell, ha="center", va="center", size=12, weight=weight)
        axes.axhline(7.5, c="black", lw=1.5)
        axes.set_xticks(np.arange(4) + 0.48, list(LETTERS))
        axes.set_yticks(range(9), [*(f"order {i}" for i in range(1, 9)), "uniform TTA"])
        axes.set(frame_on=False, xlim=(0, 4), ylim=(8.5, -0.5))
        axes.tick_params(length=0, labeltop=True, labelbottom=False)


def _projection(a: float, b: float, q: float) -> Numbers:
    model, chances = np.array([a, b]), np.array([q, 1 - q])
    average, angles = np.full(2, model.mean()), np.linspace(0, np.pi / 2, 200)
    alone, swapped, tta = 2 * (1 - np.array([model, model[::-1], average])) ** 2 @ chances
    ambiguity, gain = round((a - b) ** 2 / 2, 3), round(alone - tta, 3) + 0.0
    said = f"ambiguity {ambiguity:.3f} − penalty ({ambiguity - gain:z.3f}) = gain {gain:+z.3f}"
    ellipse = 1 - np.sqrt(alone / (2 * chances[:, None])) * [np.cos(angles), np.sin(angles)]
    return Numbers(
        model=model,
        average=average,
        contour=ellipse.clip(min=0),  # there are no models outside the square
        risks=[alone, (alone + swapped) / 2, tta],
        readout=said.replace("-", "−"),
    )


def _draw_projection(figure: Figure) -> None:
    left, right = figure.subplots(1, 2)
    left.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    left.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), aspect=1)
    left.set(xlabel="a: right option shown first", ylabel="b: shown second")
    left.plot([0, 1], [0, 1], ":", c=theme.GUIDE.color, label="equivariant models")
    left.plot(1, 1, "*", c=theme.VERMILION.color, ms=16, label="perfect model")
    shade = partial(marks.area, left, theme.GREEN, alpha=0.2)
    shade("lower risk", lambda v: marks.band(v.contour[0], v.contour[1], 1))
    marks.line(left, theme.GUIDE, at=lambda v: np.c_[v.model, v.average], ls="-", lw=1.2)
    marks.points(left, theme.NO_TTA, "model (drag it)", lambda v: v.model, ms=12)
    marks.points(left, theme.UNIFORM, "uniform TTA", lambda v: v.average, ms=10)
    right.set(xlim=(-0.6, 2.6), ylim=(0, 2), ylabel="Brier risk")
    right.set_xticks(range(3), list(RISKS))
    for x, look in enumerate(RISKS.values()):
        marks.area(right, look, at=lambda v, x=x: marks.bars(x, v.risks[x]))


projection = Explorer(
    name="lesson14.projection",
    title="A model of two options, and its average over both orders",
    description="Left: a model as a point in a square, joined to its TTA on the diagonal, with the "
    "models of lower risk shaded. Right: the risk without TTA, the average single-view risk and "
    "the risk of uniform TTA.",
    controls={
        "a": slider("probability if first, a", steps(0, 1, 0.025), 0.8),
        "b": slider("probability if second, b", steps(0, 1, 0.025), 0.1),
        "q": slider("right option is first, q", steps(0.1, 0.9, 0.1), 0.5),
    },
    handles=[Handle("a", "b")],
    presets={
        "Always says A": {"a": 1, "b": 0},
        "Shuffled": {"q": 0.5},
        "Lazy examiner": {"q": 0.9},
    },
    mentioned=[{"a": 0.9, "b": 0.1, "q": q} for q in (0.5, 0.6, 0.7, 0.8)]
    + [{"a": 1, "b": 0, "q": 0.9}],
    compute=_projection,
    draw=_draw_projection,
    height=4.4,
)


def by_place(title: str, panels: Mapping[str, tuple[Array, Array]]) -> None:
    """Each panel holds a share for each letter, and the half-widths of their 95% intervals."""
    description = f"For each of the letters A to D: {'; '.join(panels)}."
    with picture(title, description, height=3.6) as figure:
        for axes, (shares, margins) in charts.panels(figure, panels):
            axes.bar(list(LETTERS), 100 * shares, yerr=100 * margins, color=theme.SKY.color)
            marks.level(axes, theme.GUIDE, 100 * shares.mean(), "if the position did not matter")
            axes.set_ylabel("percent")


def forecast(ambiguities: Mapping[str, float], gains: ArrayLike, margins: ArrayLike) -> None:
    description = "For three groups of orders, the ambiguity beside the measured gain."
    with picture(
        "On shuffled questions, the gain is near the ambiguity", description, 3.6
    ) as figure:
        axes, names = figure.subplots(), list(ambiguities)
        axes.bar(names, [*ambiguities.values()], 0.5, color=theme.SKY.color, label="ambiguity")
        label = "gain measured with the labels, 95%"
        axes.errorbar(names, gains, margins, fmt="o", c=theme.UNIFORM.color, ms=10, label=label)
        marks.level(axes, theme.NO_TTA, 0, "no TTA")
        axes.set(ylabel="gain in raw Brier risk")


def bounds() -> None:
    description = "A step from 0 to 1 at one half, under a line and a parabola that touch it there."
    with picture(
        "Neither bound is ever below the loss of the vote", description, height=2.7
    ) as figure:
        axes = figure.subplots()
        axes.fill_between([0.5, 1], 1, color="0.85", label="the vote can be wrong")
        axes.plot(EDGES, 2 * EDGES, "--", c=theme.VERMILION.color, label="2W")
        axes.plot(EDGES, 4 * EDGES**2, c=theme.GREEN.color, label="4W²")
        axes.set(xlabel="share of wrong views W", xlim=(0, 1), ylim=(0, 2.1), ylabel="bound")
        axes.legend(loc="upper left")


def _vote(m: int, rho: float, accuracy: float) -> Numbers:
    error, independent = 1 - accuracy, stats.binom.sf(ODD // 2, ODD, 1 - accuracy)
    if rho == 0:
        errors, thetas = independent, np.full(len(EDGES), error)
        floor = np.heaviside(error - 0.5, 0.5)
    else:
        shapes = (1 / rho - 1) * error, (1 / rho - 1) * accuracy
        wrong = np.arange(ODD[-1] + 1)[:, None]
        errors = np.sum(stats.betabinom.pmf(wrong, ODD, *shapes) * (wrong > ODD // 2), axis=0)
        thetas, floor = special.betaincinv(*shapes, EDGES), special.betaincc(*shapes, 0.5)
    one, many = errors[[0, m // 2]]
    readout = f"error rate: one answer {one:.1%},  vote (m = {m}) {many:.1%},  floor {floor:.1%}"
    curves = {"errors": errors, "independent": independent, "thetas": thetas}
    return Numbers(here=(m, many), floor=floor, readout=readout, **curves)


def _draw_vote(figure: Figure) -> None:
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    marks.log_ticks(left, "x", VOTERS)
    left.set(xlim=(0.9, 54), ylim=(-0.015, 0.52), xlabel="answers m", ylabel="error rate")
    left.yaxis.set_major_formatter("{x:.0%}")
    marks.line(left, theme.SKY, "if independent", lambda v: (ODD, v.independent))
    marks.line(left, theme.GREEN, "majority vote", lambda v: (ODD, v.errors))
    marks.line(left, theme.GUIDE, "floor", lambda v: (ODD[[0, -1]], v.floor))
    marks.cursor(left, theme.GREEN, at=lambda v: v.here)
    right.set(xlim=(0, 100), ylim=(-0.02, 1.02), yticks=[0, 0.5, 1])
    right.set(xlabel="questions, easiest first (%)", ylabel="chance of a mistake θ")
    right.axhline(0.5, color=theme.GUIDE.color, lw=0.8)

    def questions(first: float, last: float) -> Path:
        return marks.band([100 * first, 100 * last], 0, 1)

    marks.area(right, theme.GUIDE, "easy", lambda v: questions(0, 1 - v.floor), alpha=0.15)
    marks.area(right, theme.VERMILION, "hard", lambda v: questions(1 - v.floor, 1), alpha=0.5)
    marks.line(right, theme.GUIDE, "θ", lambda v: (100 * EDGES, v.thetas), ls="-", color="black")


vote = Explorer(
    name="lesson14.vote",
    title="The error rate of a majority vote, with two options",
    description="Left: the error rate of the vote against the number of answers, with its floor. "
    "Right: the questions sorted by their probability of a wrong answer, which has a beta "
    "distribution, with the shares of easy and of hard questions shaded.",
    controls={
        "rho": slider("correlation ρ", steps(0, 0.9, 0.025), 0.0),
        "m": slider("answers m", VOTERS, 5),
        "accuracy": slider("accuracy of one answer p", steps(0.5, 0.95, 0.05), 0.7),
    },
    presets={"Independent": {"rho": 0}, "A little alike": {"rho": 0.2}, "Much alike": {"rho": 0.6}},
    mentioned=[
        {"rho": 0.2, "m": 49},
        {"rho": 0.6, "m": 49},
        {"rho": 0.2, "m": 1, "accuracy": 0.85},
    ],
    compute=_vote,
    draw=_draw_vote,
)


def two_floors(counts: ArrayLike, beta: ArrayLike, two_kinds: ArrayLike) -> None:
    """The error rate of a vote of each size, under two distributions of θ."""
    description = (
        "The error rate of a vote against the number of answers. With a beta distribution it "
        "levels off, and with two kinds of easy questions it falls to zero."
    )
    curves = [
        ("θ has a beta distribution", beta, theme.GREEN),
        ("θ is 0 or 0.44, so no question is hard", two_kinds, theme.VERMILION),
    ]
    with picture("The same correlation can give different floors", description, 3.6) as figure:
        axes = figure.subplots()
        for label, errors, (color, dash, marker) in curves:
            axes.plot(counts, 100 * np.array(errors), c=color, ls=dash, marker=marker, label=label)
        marks.log_ticks(axes, "x", [1, 3, 9, 25, 99, 299, 999])
        axes.set(xlabel="answers in the vote m", ylabel="error rate (%)")


def real_vote(wrong: Mapping[str, Array], errors: Mapping[str, list[float]]) -> None:
    """By name: the share of questions with 0 to 8 wrong answers, and the error of 1 to 8 votes."""
    looks = {"measured": theme.GREEN, "if independent": theme.SKY, "beta model": theme.GUIDE}
    description = "How many of the eight answers are wrong, and the error rate of their vote."
    with picture("The model repeats its mistakes, so a vote gains little", description) as figure:
        left, right = figure.subplots(1, 2)
        for axes, curves, start in [(left, wrong, 0), (right, errors, 1)]:
            for name, values in curves.items():
                color, dash, marker = looks[name]
                y = 100 * np.array(values)
                axes.plot(range(start, 9), y, c=color, ls=dash, marker=marker, label=name)
        left.set(xlabel="wrong answers, of eight", ylabel="questions (%)", xticks=range(9))
        right.set(xlabel="answers in the vote m", ylabel="error rate (%)", xticks=range(1, 9))
