"""Figures of lesson 15: abstaining and prediction sets."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from matplotlib.figure import Figure
from scipy.special import softmax

from tta_lib.experiments import classification, pretrained
from tta_lib.theory.arguments import Array
from tta_lib.widgets import Explorer, Numbers, marks, picture, slider, theme
from tta_lib.widgets.controls import choice

SIDES = {"no TTA": theme.NO_TTA, "uniform TTA": theme.UNIFORM}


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
        label = "calibration examples"
        axes.plot(scores, 0 * scores, "o", c="black", ms=10, label=label, clip_on=False)
        for gap, middle in enumerate((edges[:-1] + edges[1:]) / 2, 1):
            axes.text(middle, 0.4, str(gap), ha="center")
        axes.set(xlim=(0, 1), ylim=(-0.5, 1), yticks=[], xlabel="probability of the true class")
        axes.set_ylabel("new rank")


SPLITS = 100
MODELS = [*pretrained.NETWORKS, "Fashion"]
SET_SIZES = ["0", "1", "2", "3", "4+"]


@cache
def _both_sides(model: str) -> pretrained.Scores:
    """No TTA and uniform TTA, each after its own temperature."""
    if model in pretrained.NETWORKS:
        h, y, sizes = pretrained.load_network(model)
        h = h[:-1]  # without the upside-down view
    else:
        z, y, _ = classification.view_logits("fashion")
        h, sizes = softmax(z, axis=-1), np.ones(z.shape[-1], np.int64)
    sides = [pretrained.temper_held_out(p, y, sizes) for p in (h[0], h.mean(axis=0))]
    return pretrained.Scores(np.stack(sides), y, sizes)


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
        source_note=f"{model}, α = {alpha:g}",
        readout=readout.format(*mean_size, *mean_coverage),
    )


def _draw_sets(figure: Figure) -> None:
    left, right = figure.subplots(1, 2)
    left.set(xlim=(-0.6, 4.6), ylim=(0, 100), xlabel="classes in the set", ylabel="examples (%)")
    left.set_xticks(range(len(SET_SIZES)), SET_SIZES)
    right.set(xlim=(0, SPLITS + 1), ylim=(70, 100.5), ylabel="coverage (%)")
    right.set_xlabel(f"{SPLITS} random splits, sorted")
    for i, (label, look) in enumerate(SIDES.items()):
        x = np.arange(len(SET_SIZES)) + 0.4 * i - 0.2
        name = f"{label} ({['left', 'right'][i]} bars)"
        marks.area(left, look, at=lambda v, i=i, x=x: marks.bars(x, v.shares[i], 0.38))
        marks.line(right, look, name, lambda v, i=i: (range(1, SPLITS + 1), v.coverage[i]))
    marks.line(right, theme.VERMILION, "1 − α", lambda v: ([1, SPLITS], v.promised), ls=":")
    marks.note(right, 0.65, 0.06, lambda v: v.source_note, size=12)


sets = Explorer(
    name="lesson15.sets",
    title="The size and the coverage of prediction sets",
    description="Left: how often a set holds 0, 1, 2, 3 or more classes, without and with TTA. "
    "Right: the share of sets that hold the true class, in each of 100 random splits.",
    controls={
        "alpha": slider("miss rate α", (0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2), 0.05),
        "model": choice("model", *MODELS),
    },
    presets={"95%": {"alpha": 0.05}, "98%": {"alpha": 0.02}},
    mentioned=[{"alpha": alpha, "model": name} for alpha in (0.02, 0.05, 0.2) for name in MODELS],
    compute=_sets,
    draw=_draw_sets,
)
