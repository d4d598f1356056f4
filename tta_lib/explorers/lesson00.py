"""Figures of lesson 00: TTA at work on a photograph."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from tta_lib.experiments.denoising import VIEWS, Denoiser, add_noise, load_denoiser, load_photograph
from tta_lib.explorers.charts import show_grey, show_image
from tta_lib.explorers.own_sliders import keep_still
from tta_lib.theory.arguments import Array
from tta_lib.widgets import Explorer, Numbers, marks, picture, slider, theme
from tta_lib.widgets.controls import choice

__all__ = ["compare", "keep_still", "more_views", "two_paths"]

DETAILS = {"camera": np.s_[25:105, 80:160], "chelsea": np.s_[30:110, 60:140]}
COUNTS = np.arange(1, len(VIEWS) + 1)


def two_paths(noisy: Array, denoiser: Denoiser) -> None:
    with picture(
        "Test-time augmentation: run the model on two copies of the input, then average",
        "A noisy photograph and its mirror image are both denoised. The mirrored result is "
        "turned back, and the two results are averaged.",
    ) as figure:
        axes, outputs = figure.subplots(), []
        for view, y in zip(VIEWS, (0.6, -0.6), strict=False):
            output = denoiser(view.apply(noisy))
            outputs.append(view.invert(output))
            stages = [noisy, view.apply(noisy), output, outputs[-1], np.mean(outputs, axis=0)]
            heights = [0, y, y, y, 0]
            for step, (image, height) in enumerate(zip(stages, heights, strict=True)):
                x = 1.45 * step
                axes.imshow(image, vmin=0, vmax=255, extent=(x, x + 1, height - 0.5, height + 0.5))
                if step:
                    tail = x - 0.45, heights[step - 1]
                    axes.annotate("", (x, height), tail, arrowprops={"arrowstyle": "-|>", "lw": 2})
        steps = ["input", "1. transform", "2. predict", "3. turn back", "4. average"]
        axes.set_xticks(0.5 + 1.45 * np.arange(5), steps, size=14)
        axes.set(xlim=(0, 6.8), ylim=(-1.15, 1.1), yticks=[], frame_on=False)
        axes.tick_params(length=0)


def compare(clean: Array, images: dict[str, Array]) -> None:
    """Each image above a close-up of its error.

    The titles give no MSE, because the students' slides must not answer the lesson's question.
    """
    with picture(
        "The same model makes a smaller error when its eight views are averaged",
        "Top: the noisy photograph, denoised once, and denoised with TTA. Bottom: the error in "
        "a boxed piece of sky, magnified. The error becomes weaker from left to right.",
        height=5.6,
    ) as figure:
        panels, (row, column, size) = figure.subplots(2, len(images)), (6, 186, 64)
        for (top, bottom), (name, image) in zip(panels.T, images.items(), strict=True):
            show_grey(top, image, name)
            top.add_patch(Rectangle((column, row), size, size, fill=False, ec="black", lw=1.5))
            error = (image - clean)[row : row + size, column : column + size]
            shown = show_image(bottom, error, vmin=-25, vmax=25)
        panels[1, 0].set_ylabel("error in the box")
        figure.colorbar(shown, ax=panels[1], panchor=False, label="grey levels", extend="both")


@cache
def _denoised() -> dict[str, Numbers]:
    denoiser, found = load_denoiser(), {}
    for name, detail in DETAILS.items():
        clean = load_photograph(name)
        noisy = add_noise(clean)
        outputs = [view.invert(denoiser(view.apply(noisy))) for view in VIEWS]
        averages = np.cumsum(outputs, axis=0) / COUNTS[:, None, None]
        risks = np.mean((averages - clean) ** 2, axis=(1, 2))
        found[name] = Numbers(details=[average[detail] for average in averages], risks=risks)
    return found


def _more_views(m: int, photograph: str) -> Numbers:
    details, risks = _denoised()[photograph].details, _denoised()[photograph].risks[:m]
    gain = 1 - risks[-1] / risks[0]
    readout = f"m = {m}: MSE {risks[-1]:.0f}, against {risks[0]:.0f} with no TTA ({gain:.0%} less)"
    return Numbers(m=m, details=details, risks=risks, readout=readout)


def _draw_more_views(figure: Figure) -> None:
    left, middle, right = figure.subplots(1, 3)
    left.set_title("no TTA (detail)")
    middle.set_title("uniform TTA (detail)")
    marks.GreyImage(left, lambda v: v.details[0])
    marks.GreyImage(middle, lambda v: v.details[v.m - 1])
    right.set(xlim=(0.5, 8.5), ylim=(0, 150), xticks=COUNTS, xlabel="number of views m")
    right.set_ylabel("MSE, whole photograph")
    marks.line(right, theme.NO_TTA, "no TTA", lambda v: ([1, 8], v.risks[0]))
    marks.line(right, theme.UNIFORM, "uniform TTA", lambda v: (COUNTS[: v.m], v.risks), marker="o")
    marks.cursor(right, theme.UNIFORM, at=lambda v: (v.m, v.risks[-1]))
    right.legend(loc="lower right")


more_views = Explorer(
    name="lesson00.more_views",
    title="A photograph denoised with m views, and its error",
    description="A detail of a photograph denoised once, the same detail averaged over m views, "
    "and the mean squared error against m.",
    controls={
        "m": slider("views m", COUNTS.tolist(), 4),
        "photograph": choice("photograph", *DETAILS),
    },
    presets={"No TTA": {"m": 1}, "One flip": {"m": 2}, "All eight": {"m": 8}},
    mentioned=[{"m": 8, "photograph": "chelsea"}],
    compute=_more_views,
    draw=_draw_more_views,
    height=3.9,
)
