"""The positions of an explorer that its lesson discusses, which its cell lists as `stops`."""

from collections.abc import Container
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
    name: str  # such as "Orthogonal: views m = 8, correlation ρ = 0"


def _in_words(explorer: Explorer, position: Position, by_hand: Container[str] = ()) -> str:
    """The coordinates of several dragged points would be a long list, so few of them are named."""
    handles = explorer.handles if len(explorer.handles) > 1 else []
    dragged = {name for handle in handles for name in (handle.first, handle.second)}
    words = []
    for name, control in explorer.controls.items():
        if control.kind == "toggle":
            if position[name] != control.default:
                words.append(f"{'with' if position[name] else 'without'} {control.label}")
        elif name not in dragged or name in by_hand:
            words.append(f"{control.label} = {control.text(position[name])}")
    return ", ".join(words)


def _start(explorer: Explorer, position: Position) -> Stop:
    presets = [label for label, it in explorer.presets.items() if it.items() <= position.items()]
    opening = f"At the start ({', '.join(presets)})" if presets else "At the start"
    return Stop(explorer, position, _joined(opening, _in_words(explorer, position)))


def _stop_after(moves: list[Move], explorer: Explorer, start: Position) -> Stop:
    position, presets, by_hand = dict(start), [], set()
    for move in moves:
        if not isinstance(move, str):
            position |= explorer.changes(**move)
            by_hand |= set(move)
        elif move in explorer.presets:
            position |= explorer.changes(**explorer.presets[move])
            presets.append(move)
        else:
            known = ", ".join(map(repr, explorer.presets))
            raise ValueError(f"{move!r} is not a preset; expected one of {known}.")
    name = _joined(", then ".join(presets), _in_words(explorer, position, by_hand))
    return Stop(explorer, position, name)


def _joined(opening: str, values: str) -> str:
    return ": ".join(part for part in (opening, values) if part)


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
        stops = [_stop_after(moves, explorer, start) for moves in listed]
    except (TypeError, ValueError) as error:
        raise ValueError(f"A stop of {explorer.name} cannot be reached: {error}") from None
    return [_start(explorer, start), *stops]
