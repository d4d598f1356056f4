"""What the front end needs: its script, and a table that describes an explorer to it."""

import itertools
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from tta_lib.widgets.canvas import with_title
from tta_lib.widgets.controls import Handle
from tta_lib.widgets.declaration import Declaration, Position

FRONT = Path(__file__).parent / "front"
STYLE = (FRONT / "explorer.css").read_text("utf-8")


def joined(*parts: Path) -> str:
    """Scripts in one piece, since neither a widget nor a page under file:// can import a file."""
    return "\n".join(part.read_text("utf-8") for part in parts)


def script(*source: Path) -> str:
    """The front end, with the scripts of one source of pictures."""
    return joined(FRONT / "controls.js", FRONT / "pictures.js", FRONT / "explorer.js", *source)


def as_indices(explorer: Declaration, position: Position) -> list[int]:
    indices = [control.values.index(position[name]) for name, control in explorer.controls.items()]
    return [*indices, position.get("seed", 0)]


def as_position(explorer: Declaration, at: Sequence[int]) -> Position:
    *indices, seed = at
    pairs = zip(explorer.controls.items(), indices, strict=True)
    position = {name: control.values[index] for (name, control), index in pairs}
    return position | ({"seed": seed} if explorer.random else {})


def describe(explorer: Declaration, start: Position, figure: Figure) -> dict[str, Any]:
    names, (width, height) = list(explorer.controls), figure.canvas.get_width_height()

    def changes(preset: Position) -> dict[int, int]:
        at = as_indices(explorer, start | explorer.changes(**preset))
        return {k: at[k] for k, name in enumerate([*names, "seed"]) if name in preset}

    def drawn_at(name: str, values: Container[Any]) -> tuple[int, list[bool]]:
        return names.index(name), [value in values for value in explorer.controls[name].values]

    return {
        "description": with_title(explorer.title, explorer.description),
        "size": {"width": width, "height": height},
        "controls": [
            {"kind": it.kind, "label": it.label, "texts": [it.text(value) for value in it.values]}
            for it in explorer.controls.values()
        ],
        "handles": [
            {
                "controls": [names.index(handle.first), names.index(handle.second)],
                "points": _points(explorer, handle, figure),
                "when": [drawn_at(*condition) for condition in handle.when.items()],
            }
            for handle in explorer.handles
        ],
        "presets": [[label, changes(preset)] for label, preset in explorer.presets.items()],
        "start": as_indices(explorer, start),
        "random": explorer.random,
    }


def _points(explorer: Declaration, handle: Handle, figure: Figure) -> list[list[int]]:
    """Each pair of indices whose point lies in the axes, with its pixel from the top left."""
    first, second = (explorer.controls[name].values for name in (handle.first, handle.second))
    axes, pairs = figure.axes[handle.axes], itertools.product(first, second)
    pixels = axes.transData.transform([tuple(handle.place(*pair)) for pair in pairs])
    box = axes.bbox.padded(1)
    inside = np.all((pixels >= box.p0) & (pixels <= box.p1), axis=1)
    indices = list(np.ndindex(len(first), len(second)))
    rows = np.column_stack([indices, pixels[:, 0], figure.bbox.height - pixels[:, 1]])
    return rows[inside].round().astype(int).tolist()
