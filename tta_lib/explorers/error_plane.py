"""Errors as vectors: the explorer that lessons 03 to 06 share, each on a layer of its own.

There are two equally likely examples, so a view's errors are a point in the plane. The inner
product is the mean over the examples, which makes a squared length a risk.
"""

from collections.abc import Callable

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.path import Path

from tta_lib.theory.arguments import Array
from tta_lib.theory.weights import optimal_weights
from tta_lib.widgets import MAY_LEAVE, Explorer, Numbers, marks, slider, steps, theme
from tta_lib.widgets.controls import Handle, choice
from tta_lib.widgets.declaration import Position
from tta_lib.widgets.readout import rounded_parts

VIEWS = (1, 2, 3)
REACH = 2.9  # room for a circle around the origin that passes through the corner (2, 2)
# The line has no ends. Room for the widest circle around the centroid would shrink the rest.
MAY_BE_CUT = ("affine hull", "spread")
DISC = 0.24  # the radius of the disc that marks an arrowhead, in the units of the axes
TURN = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.column_stack([np.cos(TURN), np.sin(TURN)])
SHADES = colormaps["PRGn_r"]  # no entry of Γ exceeds 4, so the dark ends stay unused
SINGLE_VIEW = "average single-view risk"
COVERED = 0.3  # a marker this near to the centre of a disc hides the disc's number
LOOKS = {
    "no TTA": theme.NO_TTA,
    SINGLE_VIEW: theme.MEAN_VIEW,
    "uniform TTA": theme.UNIFORM,
    "constrained weights": theme.WEIGHTED,
    "weights of any sign": theme.VERMILION,
    "ambiguity": theme.SKY,
} | {f"without view {view}": theme.GREEN for view in VIEWS}


def _risk(errors: Array) -> Array:
    return np.mean(errors**2, axis=-1).round(12)  # so that a tie is a tie on every machine


def _circle(centre: Array | float, risk: float | Array) -> Array:
    return centre + np.sqrt(2 * risk) * CIRCLE


def _arrows(errors: Array) -> Array:
    """Shafts and barbs, which end at the rim of the disc that marks each arrowhead."""
    lengths = np.linalg.norm(errors, axis=1, keepdims=True)
    along = errors / np.maximum(lengths, 2 * DISC)
    tips, across = errors - DISC * along, along[:, ::-1] * [-1, 1]
    tails = [0 * tips, tips - 0.16 * along + 0.08 * across, tips - 0.16 * along - 0.08 * across]
    return np.vstack([marks.strokes(tail, tips) for tail in tails])


def _beside(tip: Array, index: int) -> Array:
    """A place for a view's number just beyond its disc, in another direction for each view."""
    angle = np.arctan2(tip[1], tip[0]) + (index - 1)
    return tip + 1.9 * DISC * np.array([np.cos(angle), np.sin(angle)])


def _listed(weights: Array) -> str:
    rounded = rounded_parts(weights.round(9).tolist(), 2)
    return ", ".join(f"{w:.2f}" for w in rounded).replace("-", "−")


def _centroid_layer(errors: Array) -> Numbers:
    single_view, uniform = _risk(errors).mean().round(12), _risk(errors.mean(axis=0))
    return Numbers(
        risks={"no TTA": _risk(errors[0]), SINGLE_VIEW: single_view, "uniform TTA": uniform},
        shapes={"average single-view circle": _circle(0, single_view)},
        readout=f"mean of the diagonal of Γ: {single_view:.2f};  mean of all of Γ: {uniform:.2f}",
    )


def _weights_layer(errors: Array) -> Numbers:
    centroid = errors.mean(axis=0)
    constrained = optimal_weights(errors @ errors.T / 2)
    # The closed-form weights where Γ has an inverse. Least squares also serves where it has none.
    free = 1 / len(errors) - np.linalg.lstsq((errors - centroid).round(12).T, centroid, 1e-9)[0]
    nearest = {"constrained weights": constrained @ errors, "weights of any sign": free @ errors}
    shapes = nearest | {"as good as weighted TTA": _circle(0, _risk(constrained @ errors))}
    if len(errors) == 2:
        shapes["affine hull"] = errors[0] + np.outer([-70, 70], errors[1] - errors[0])
    return Numbers(
        risks={"no TTA": _risk(errors[0]), "uniform TTA": _risk(centroid)}
        | {name: _risk(point) for name, point in nearest.items()},
        shapes=shapes,
        readout=f"constrained weights ({_listed(constrained)});  of any sign ({_listed(free)})",
    )


def _dropping_layer(errors: Array) -> Numbers:
    uniform = _risk(errors.mean(axis=0))
    others = (errors.sum(axis=0) - errors) / (len(errors) - 1)
    without = dict(zip(VIEWS, _risk(others), strict=False))
    spare = " or ".join(str(view) for view, risk in without.items() if risk <= uniform)
    return Numbers(
        risks={"uniform TTA": uniform} | {f"without view {k}": r for k, r in without.items()},
        shapes={
            "as good as uniform TTA": _circle(0, uniform),
            "moves": marks.strokes(errors, others),
            "without a view": others,
        },
        readout=f"view {spare} can be dropped" if spare else "dropping any view raises the risk",
    )


def _ambiguity_layer(errors: Array) -> Numbers:
    centroid = errors.mean(axis=0)
    ambiguity = _risk(errors - centroid).mean().round(12)
    uniform, spread = rounded_parts([float(_risk(centroid)), ambiguity], 2)
    single_view = uniform + spread
    return Numbers(
        risks={SINGLE_VIEW: single_view, "ambiguity": spread, "uniform TTA": uniform},
        shapes={"spokes": marks.strokes(centroid, errors), "spread": _circle(centroid, ambiguity)},
        readout=f"{SINGLE_VIEW} {single_view:.2f} − ambiguity {spread:.2f} "
        f"= uniform TTA {uniform:.2f}",
    )


LAYERS = {
    "centroid": _centroid_layer,
    "best weights": _weights_layer,
    "drop a view": _dropping_layer,
    "ambiguity": _ambiguity_layer,
}


def _vectors(layer: str, m: int, **coordinates: float) -> Numbers:
    tips = np.array([[coordinates[f"x{view}"], coordinates[f"y{view}"]] for view in VIEWS], float)
    errors = tips[:m]
    v = LAYERS[layer](errors)
    v.shapes |= {"errors": _arrows(errors), "hull": errors[[*range(m), 0]]}
    centroid = errors.mean(axis=0)
    v.shapes |= {"uniform TTA": centroid, "its error": np.outer([0, 1], centroid)}
    return Numbers(m=m, tips=tips, gamma=(errors @ errors.T / 2).round(12) + 0.0, **vars(v))


def _draw_plane(axes: Axes) -> Callable[[Numbers], None]:
    axes.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), aspect="equal")
    axes.set(xticks=range(-2, 3), yticks=range(-2, 3))
    axes.set(xlabel="error on example 1", ylabel="error on example 2")
    axes.axhline(0, c="0.85", lw=1)
    axes.axvline(0, c="0.85", lw=1)
    inside = marks.area(axes, theme.GUIDE, alpha=0.14)
    point = {"ls": "", "ms": 11, "mec": "white", "zorder": 4}
    styles: dict[str, tuple[theme.Look, dict]] = {
        "hull": (theme.GUIDE, {"ls": "-", "lw": 1}),
        "affine hull": (theme.VERMILION, {"lw": 1.4}),
        "average single-view circle": (theme.MEAN_VIEW, {"lw": 1.8}),
        "as good as uniform TTA": (theme.UNIFORM, {"lw": 1.6}),
        "as good as weighted TTA": (theme.WEIGHTED, {"lw": 1.6}),
        "moves": (theme.GREEN, {"ls": ":", "lw": 1.6}),
        "spread": (theme.SKY, {"lw": 1.4}),
        "errors": (theme.GUIDE, {"ls": "-", "lw": 1.8}),
        "its error": (theme.UNIFORM, {"lw": 3}),
        "spokes": (theme.SKY, {"ls": "-", "lw": 4}),
        "without a view": (theme.GREEN, point | {"ms": 13}),
        "uniform TTA": (theme.UNIFORM, point | {"ms": 13}),
        "constrained weights": (theme.WEIGHTED, point | {"ms": 13}),
        "weights of any sign": (theme.VERMILION, point | {"ms": 10, "mew": 0.5}),
    }
    shapes = {
        name: (marks.points if "ms" in style else marks.line)(
            axes, look, f"_{name}", gid=MAY_LEAVE if name in MAY_BE_CUT else None, **style
        )
        for name, (look, style) in styles.items()
    }
    marks.points(axes, theme.NO_TTA, marker="+", ms=12, mew=2).set_data([0], [0])
    discs = [
        (
            marks.points(axes, look, marker="o", ms=19, mec="white", zorder=3),
            marks.points(
                axes, look, f"_number {view}", marker=f"${view}$", ms=10, mew=0.4, zorder=5
            ),
        )
        for view, look in zip(VIEWS, [theme.NO_TTA, theme.GUIDE, theme.GUIDE], strict=True)
    ]

    def move(v: Numbers) -> None:
        inside.set_path(Path(v.shapes["hull"]))
        for name, shape in shapes.items():
            shape.set_visible(name in v.shapes)
            shape.set_data(*np.reshape(v.shapes.get(name, []), (-1, 2)).T)
        markers = [v.shapes[name] for name in v.shapes if "ms" in styles[name][1]]
        for index, ((disc, digit), tip) in enumerate(zip(discs, v.tips, strict=True)):
            in_use = index < v.m
            others = [v.tips[other] for other in range(v.m) if other != index]
            covered = np.linalg.norm(np.vstack(others + markers) - tip, axis=1).min() < COVERED
            place = _beside(tip, index) if covered else tip
            disc.set(data=tip[:, None], alpha=1 if in_use else 0.2)
            digit.set(data=place[:, None], color="black" if covered else "white")
            digit.set_visible(in_use or not covered)

    return move


def _draw_gamma(axes: Axes) -> Callable[[Numbers], None]:
    axes.set(xlim=(0.5, 3.5), ylim=(3.5, 0.5), xticks=VIEWS, yticks=VIEWS, aspect="equal")
    axes.set(title="Γ: inner products", xlabel="view", frame_on=False)
    axes.tick_params(length=0)
    cells = {}
    for i, j in np.ndindex(3, 3):
        tile = marks.area(axes, theme.GUIDE)
        tile.set_path(marks.bars(j + 1, i + 1.47, 0.94, i + 0.53))
        weight = "bold" if i == j else "normal"
        cells[i, j] = tile, marks.note(axes, (j + 0.5) / 3, (2.5 - i) / 3, size=12, weight=weight)

    def move(v: Numbers) -> None:
        for (i, j), (tile, number) in cells.items():
            entry = v.gamma[i, j] if max(i, j) < v.m else None
            number.set_text("" if entry is None else f"{entry:.2f}".replace("-", "−"))
            tile.set_facecolor("white" if entry is None else SHADES(0.5 + entry / 16))

    return move


def _draw_risks(axes: Axes) -> Callable[[Numbers], None]:
    axes.set(xlim=(-0.35, 4), ylim=(0, 4), yticks=[], xticks=range(5), xlabel="mean square")
    axes.spines["left"].set_visible(False)
    axes.spines["bottom"].set_bounds(0, 4)
    rows = [
        (
            marks.note(axes, 0.54, (3.72 - row) / 4, size=12),
            marks.area(axes, theme.GUIDE, alpha=0.1),
            marks.area(axes, theme.GUIDE),
            marks.points(axes, theme.GUIDE, ms=9),
        )
        for row in range(4)
    ]

    def move(v: Numbers) -> None:
        for row in rows:
            for mark in row:
                mark.set_visible(False)
        for index, (name, risk) in enumerate(v.risks.items()):
            (label, track, bar, key), look, y = rows[index], LOOKS[name], 3.36 - index
            label.set(text=f"{name}: {risk:.2f}", visible=True)
            track.set(path=marks.band([0, 4], y - 0.16, y + 0.16), visible=True)
            bar.set_path(marks.band([0, risk], y - 0.16, y + 0.16))
            bar.set(facecolor=look.color, visible=True)
            key.set(data=([-0.2], [y]), color=look.color, marker=look.marker, visible=True)

    return move


def _draw_vectors(figure: Figure) -> None:
    plane, gamma, risks = figure.subplots(1, 3, width_ratios=[3.5, 2, 2.5])
    for axes, draw in [(plane, _draw_plane), (gamma, _draw_gamma), (risks, _draw_risks)]:
        marks.follow(axes, lambda v: v, draw(axes))


def _placed(*tips: tuple[float, float]) -> Position:
    position: Position = {"m": len(tips)}
    for view, (x, y) in enumerate(tips, 1):
        position |= {f"x{view}": x, f"y{view}": y}
    return position


_START = _placed((1.4, -0.8), (1.8, 1.2), (-1.1, 1.7))

vectors = Explorer(
    name="lesson03.vectors",
    title="The views' errors as vectors: drag the numbered arrowheads",
    description="Left: each view's errors on two examples, as an arrow from the origin, and the "
    "average of these error vectors. Middle: the matrix Γ of their inner products. Right: the "
    "risks, which are squared lengths.",
    controls={"layer": choice("show", *LAYERS), "m": slider("views m", [2, 3], 3)}
    | {
        f"{axis}{view}": slider(f"view {view} {way}", steps(-2, 2, 0.1), _START[f"{axis}{view}"])
        for view in VIEWS
        for axis, way in [("x", "across"), ("y", "up")]
    },
    handles=[Handle(f"x{view}", f"y{view}", when={"m": range(view, 4)}) for view in VIEWS],
    presets={
        "Right angle": _placed((1.6, -0.8), (0.8, 1.6)),
        "All around": _placed((1.6, 0.2), (-1.0, 1.3), (-0.6, -1.5)),
        "Huddled": _placed((1.5, 0.7), (1.0, 1.5), (0.5, 0.8)),
        "Spread out": _placed((1.9, -0.5), (1.8, 1.8), (-0.7, 1.7)),
        "One behind": _placed((0.6, 0.6), (0.6, 1.8)),
        "One far off": _placed((1.0, -0.6), (-0.6, 1.0), (1.8, 1.8)),
        "Same direction": _placed((1.6, 0.8), (1.6, 0.8)),
        "Opposite": _placed((1.6, -0.8), (-1.6, 0.8)),
        "Two together": _placed((1.2, -1.2), (1.2, -1.2), (1.3, 1.3)),
        "Twins": _placed((0.9, 0.5), (0.9, 0.5), (-1.8, -1.0)),
    },
    mentioned=[
        {"m": 2},
        {"m": 3},
        _placed((1.6, 0.6), (0.6, 1.6)),
        {"layer": "ambiguity"} | _placed((1.5, 0.7), (1.0, 1.5), (-1, -1)),
        {"layer": "ambiguity"} | _placed((1.5, 0.7), (1.0, 1.5), (2, 2)),
    ],
    compute=_vectors,
    draw=_draw_vectors,
    height=4.3,
)
