"""What a lesson's file says of itself: its edition, its blank exercises, its solutions."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

Notebook = dict[str, Any]

CHECKED = re.compile(r'(?m)^check\(\s*["\'](\d+\.\d+)')
UNANSWERED = re.compile(r"(Exercise [^:]+: not answered yet\.\n)+")  # a line for each part


def read(path: Path) -> Notebook | None:
    """None for a file that is no notebook."""
    try:
        notebook = json.loads(path.read_bytes())
        parts = [notebook, *notebook["cells"]]
        return notebook if all(isinstance(part["metadata"], dict) for part in parts) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def stamp(notebook: Notebook) -> None:
    """Record the edition, its cells and its blank exercises, to tell a reader's changes by."""
    for cell in _tagged(notebook, "exercise"):
        if _number(cell) and UNANSWERED.fullmatch(_printed(cell)):
            cell["metadata"].update(blank=_source(cell), blank_output=_printed(cell))
    setup = _tagged(notebook, "setup")  # a new address makes no new edition
    cells = [cell for cell in notebook["cells"] if cell not in setup]
    text = json.dumps([_source(cell) for cell in cells])
    notebook["metadata"]["tta_course"] = {
        "edition": hashlib.sha256(text.encode()).hexdigest()[:12],
        "cells": " ".join(cell["id"] for cell in cells),
    }


def edition(notebook: Notebook) -> str | None:
    """The lessons of the first release have none."""
    return notebook["metadata"].get("tta_course", {}).get("edition")


def added_cells(notebook: Notebook) -> list[str]:
    """The opening words of each cell that was added since the lesson was stamped."""
    own = notebook["metadata"].get("tta_course", {}).get("cells", "").split()
    setup = _tagged(notebook, "setup")
    added = [cell for cell in notebook["cells"] if cell.get("id") not in own and cell not in setup]
    return [" ".join(_source(cell).split())[:60] for cell in added if _source(cell).strip()]


def has_solutions(notebook: Notebook) -> bool:
    return bool(_tagged(notebook, "solution"))


def is_handout(notebook: Notebook) -> bool:
    marked = notebook["metadata"].get("tta_course", {}).get("handout", False)
    return marked or (bool(_tagged(notebook, "exercise")) and not has_solutions(notebook))


def remove_speakers_notes(notebook: Notebook) -> None:
    """Remove the cells whose slide type is Notes, and the speaker's words for each slide."""
    notebook["cells"] = [cell for cell in notebook["cells"] if not _is_speakers_note(cell)]
    for cell in notebook["cells"]:
        cell["metadata"].pop("say", None)


def handout(lesson: Path) -> bytes:
    """The lesson without solutions or speaker's notes, and with its exercises blank again."""
    notebook = read(lesson)
    if notebook is None:
        raise ValueError(f"{lesson} is not a notebook.")
    remove_speakers_notes(notebook)
    solutions = _tagged(notebook, "solution")
    notebook["cells"] = [cell for cell in notebook["cells"] if cell not in solutions]
    answered = []
    for cell in notebook["cells"]:
        if blank := cell["metadata"].get("blank"):
            cell["source"] = blank.splitlines(keepends=True)
            text = cell["metadata"].get("blank_output", "").splitlines(keepends=True)
            cell["outputs"] = [{"name": "stdout", "output_type": "stream", "text": text}]
        elif (number := _number(cell)) and not UNANSWERED.fullmatch(_printed(cell)):
            answered.append(number)
    if answered:
        raise ValueError(
            f"{lesson} has answers to {', '.join(answered)} in cells of your own; delete those "
            "cells, and make the handout again."
        )
    notebook["metadata"].setdefault("tta_course", {})["handout"] = True
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _tagged(notebook: Notebook, tag: str) -> list[Notebook]:
    return [cell for cell in notebook["cells"] if tag in cell["metadata"].get("tags", [])]


def _is_speakers_note(cell: Notebook) -> bool:
    return cell["metadata"].get("slideshow", {}).get("slide_type") == "notes"


def _source(cell: Notebook) -> str:
    return "".join(cell["source"])


def _printed(cell: Notebook) -> str:
    return "".join("".join(output.get("text", "")) for output in cell.get("outputs", []))


def _number(cell: Notebook) -> str | None:
    found = CHECKED.search(_source(cell)) if cell["cell_type"] == "code" else None
    return found[1] if found else None
