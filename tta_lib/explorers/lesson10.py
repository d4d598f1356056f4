"""Figures of lesson 10, on the course's predictions or on the reader's own."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from IPython.display import display
from numpy.typing import ArrayLike

from tta_lib.diagnosis.inputs import as_sample
from tta_lib.diagnosis.render import page
from tta_lib.diagnosis.render.parts import Report
from tta_lib.diagnosis.render.text import as_text
from tta_lib.diagnosis.result import Diagnosis
from tta_lib.diagnosis.sample import Block, Indices, Sample
from tta_lib.diagnosis.score.metrics import Score
from tta_lib.diagnosis.subsets import Subsets
from tta_lib.experiments import classification
from tta_lib.explorers.charts import panels, show_estimates, temperature_curves
from tta_lib.explorers.view_ticks import explore_sample, tick_explorer
from tta_lib.theory.arguments import Array
from tta_lib.widgets import Explorer, marks, picture, theme

__all__ = ["temperature_curves", "tick_views", "ticks", "upload"]

# A slide shrinks a whole report to fit. A part of one has room for large type.
PART_STYLE = """<style>.tta-deck .tta-part div.tta-report {
  columns: auto; font-size: calc(20 * var(--px)) }</style>"""


class _SmallSample(Sample):
    """A sample that can afford to keep every block that it has read."""

    def read(self, rows: Indices) -> Block:
        blocks = self.__dict__.setdefault("blocks", {})
        if rows.tobytes() not in blocks:
            blocks[rows.tobytes()] = super().read(rows)
        return blocks[rows.tobytes()]


@cache
def _fashion() -> Subsets:
    predictions, y, names = classification.view_logits("fashion")
    sample = _SmallSample(list(predictions), y, "logits", names, None)
    return Subsets(sample, trust=True)  # they are sound, and the checks would slow every tick


ticks = tick_explorer(
    "lesson10.ticks",
    [view.name for view in classification.VIEWS["fashion"]],
    _fashion,
    {"Original and flip": [0, 5], "No flip": [0, 1, 2, 3, 4], "No original": [1, 2, 3, 4, 5]},
    mentioned=[(0, other) for other in range(1, 5)],
)


def tick_views(
    predictions: ArrayLike | Mapping[str, ArrayLike],
    y: ArrayLike,
    *,
    kind: str = "regression",
    names: Sequence[str] | None = None,
    groups: ArrayLike | None = None,
    baseline: str | None = None,
    metric: str | Score | None = None,
    trust: bool = False,
    ignore: float | None = None,
) -> Explorer:
    """The explorer `ticks` for any predictions. The arguments are those of `diagnose`."""
    sample = as_sample(predictions, y, kind, names, groups, baseline, ignore)
    return explore_sample(sample, metric, trust)


def upload() -> None:
    """Show a button that takes a file of predictions, and diagnoses it."""
    from tta_lib.explorers.upload.panel import show_panel  # the site needs no ipywidgets

    show_panel()


def show_part(diagnosis: Diagnosis, title: str | None = None) -> None:
    """The verdicts and advice of a report, or the one table whose title starts as given."""
    summary, sections = diagnosis._report()
    chosen = [section for section in sections if title and section.title.startswith(title)]
    if title and not chosen:
        raise ValueError(f"title is {title!r}; expected one of {[s.title for s in sections]}.")
    part = Report([] if title else summary, chosen)
    html = f'{PART_STYLE}<div class="tta-part">{page.fragment(part, unfolded=True)}</div>'
    display({"text/plain": as_text(part), "text/html": html}, raw=True)


def round_trip(spreads: Mapping[str, Array]) -> None:
    """For each stand-in of a model, how far its views differ at each pixel."""
    title = "Skipping pixels makes the views disagree at every edge"
    gaps = "; ".join(f"{name}, up to {spread.max():.0f}" for name, spread in spreads.items())
    with picture(title, f"Grey levels by which the views differ: {gaps}.", height=3.3) as figure:
        for axes, spread in panels(figure, spreads):
            shown = axes.imshow(spread, cmap="gray_r", vmin=0, vmax=150)
            axes.set(xticks=[], yticks=[])
            axes.spines[:].set_visible(True)
        figure.colorbar(shown, ax=figure.axes, extend="max", label="gap, in grey levels")


def pairing(before: Array, after: Array, intervals: Mapping[str, tuple[float, float]]) -> None:
    """Each example's loss with TTA against its loss without, beside three means ± margins."""
    title = "The intervals of the two risks overlap, yet the gain is clear"
    description = (
        "Left: an image's Brier scores with and without TTA rise together. Right: the intervals of "
        "the two risks overlap, while the interval of the gain lies clear of zero."
    )
    with picture(title, description, height=3.6) as figure:
        left, right = figure.subplots(1, 2, width_ratios=[2, 3])
        left.plot(before, after, ".", color=theme.GUIDE.color, ms=3, alpha=0.35)
        left.plot([0, 2], [0, 2], color=theme.NO_TTA.color, lw=1)
        left.set(xlabel="Brier score, no TTA", ylabel="Brier score, with TTA")
        left.set_title("one dot for each image")
        looks = theme.NO_TTA, theme.UNIFORM, theme.GREEN
        for row, ((mean, margin), look) in enumerate(zip(intervals.values(), looks, strict=True)):
            right.errorbar(mean, row, xerr=margin, color=look.color, marker=look.marker, capsize=6)
        right.axvline(0, color=theme.GUIDE.color, ls=theme.GUIDE.dash)
        right.set_yticks(range(len(intervals)), list(intervals))
        right.set(ylim=(2.6, -0.6), xlabel="mean, with its 95% interval")


def group_intervals(estimates: Array, margins: Mapping[str, Array]) -> None:
    """The intervals of some experiments whose true gain is 0, for each way of counting."""
    title = "If related examples count as independent, most intervals miss the true gain of 0"
    description = (
        f"The intervals of {len(estimates)} experiments. By example they are short, and most miss "
        "zero. By group they are long, and most contain zero."
    )
    with picture(title, description, height=3.4) as figure:
        runs = np.arange(1, len(estimates) + 1)
        for axes, margin in panels(figure, margins, "gain"):
            for label, look in [("contains 0", theme.GUIDE), ("misses 0", theme.VERMILION)]:
                rows = (abs(estimates) < margin) == (label == "contains 0")
                data = runs[rows], estimates[rows], margin[rows]
                show_estimates(axes, look, label, *data, ls="", ms=4, lw=1.5)
            axes.axhline(0, color="black", lw=1)
            axes.set_xlabel("experiment")


def dropout(accuracies: Array, switched_off: float) -> None:
    """The accuracy of the mean of 1, 2, ... passes of the same images, with dropout on."""
    title = "With dropout left on, averaging raises the accuracy even if the input never changes"
    description = (
        f"Accuracy rises from {accuracies[0]:.1%} with one pass to {accuracies[-1]:.1%} with "
        f"{len(accuracies)}, towards the {switched_off:.1%} of one pass with dropout off."
    )
    with picture(title, description, height=3.3) as figure:
        axes, passes = figure.subplots(), np.arange(1, len(accuracies) + 1)
        axes.plot(passes, 100 * accuracies, "v-", color=theme.GREEN.color, label="dropout on")
        marks.level(axes, theme.NO_TTA, 100 * switched_off, "one pass, dropout off")
        axes.set(xlabel="passes of the same image", ylabel="accuracy (%)", xticks=passes)
        axes.margins(y=0.15)
