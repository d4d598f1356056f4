"""The positions of an explorer that its lesson discusses, which its cell lists as `stops`."""

from typing import NamedTuple

from nbformat import NotebookNode

from tools.decks import origin
from tta_lib.explorers.catalogue import all_explorers
from tta_lib.widgets.declaration import Position
from tta_lib.widgets.explorer import Explorer

Move = str | Position  # the label of a preset, or some values of the controls


class Stop(NamedTuple):
    explorer: Explorer
    position: Position
    name: str  # the presets that lead here, and what differs from the start


def in_words(explorer: Explorer, values: Position) -> str:
    """Such as "views m = 8, correlation ρ = 0.5"."""
    words = []
    for name, control in explorer.controls.items():
        if name in values and control.kind == "toggle":
            words.append(f"{'with' if values[name] else 'without'} {control.label}")
        elif name in values:
            words.append(f"{control.label} = {control.text(values[name])}")
    return ", ".join(words)


def stop_after(moves: list[Move], explorer: Explorer, start: Position) -> Stop:
    position = dict(start)
    for move in moves:
        if isinstance(move, str) and move not in explorer.presets:
            known = ", ".join(map(repr, explorer.presets))
            raise ValueError(f"{move!r} is not a preset; expected one of {known}.")
        position |= explorer.changes(**(explorer.presets[move] if isinstance(move, str) else move))
    by_hand = {name for move in moves if not isinstance(move, str) for name in move}
    named = (set(position) - _coordinates(explorer)) | by_hand
    changed = {name: position[name] for name in named if position[name] != start[name]}
    presets = ", then ".join(move for move in moves if isinstance(move, str))
    return Stop(explorer, position, ": ".join(filter(None, [presets, in_words(explorer, changed)])))


def _start(explorer: Explorer, position: Position) -> Stop:
    values = {name: position[name] for name in set(position) - _coordinates(explorer)}
    return Stop(explorer, position, f"At the start: {in_words(explorer, values)}".rstrip(": "))


def _coordinates(explorer: Explorer) -> set[str]:
    """The controls of the dragged points, which the picture shows better than a caption does."""
    return {name for handle in explorer.handles for name in (handle.first, handle.second)}


def stops_of(cell: NotebookNode) -> list[Stop]:
    """The start of the cell's explorer, and then its stops. Without a list, each preset is one.

    An explorer that is declared in a cell has none, since only its kernel can draw it.
    """
    origins = [origin(output) for output in cell.get("outputs", [])]
    shown = next((it for it in origins if it.get("explorer") in all_explorers()), None)
    if shown is None:
        return []
    explorer, start = all_explorers()[shown["explorer"]], dict(shown["position"])
    listed = cell.metadata.get("stops", [[label] for label in explorer.presets])
    if not isinstance(listed, list) or not all(isinstance(moves, list) for moves in listed):
        raise ValueError(
            f'The stops of {explorer.name} are {listed!r}; expected lists, as in [[{{"m": 4}}]].'
        )
    try:
        stops = [stop_after(moves, explorer, start) for moves in listed]
    except (TypeError, ValueError) as error:
        raise ValueError(f"A stop of {explorer.name} cannot be reached: {error}") from None
    return [_start(explorer, start), *stops]
