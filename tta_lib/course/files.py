"""Find the lessons and copy them."""

import json
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).resolve().parents[1]


class Copied(NamedTuple):
    written: list[Path]
    kept: list[Path]  # they differ from ours, so they hold the reader's work


def in_checkout() -> bool:
    return not (PACKAGE / "notebooks").is_dir()


def lessons_directory() -> Path:
    return (PACKAGE.parent if in_checkout() else PACKAGE) / "notebooks"


def lessons(directory: Path | None = None) -> list[Path]:
    directory = directory or lessons_directory()
    found = sorted(directory.glob("[0-9][0-9]_*.ipynb"))
    if not found:
        raise ValueError(f"{directory} holds no lessons; expected files like 00_start_here.ipynb.")
    return found


def without_solutions(lesson: bytes) -> bytes:
    notebook = json.loads(lesson)
    notebook["cells"] = [
        cell for cell in notebook["cells"] if "solution" not in cell["metadata"].get("tags", [])
    ]
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def copy_lessons(directory: Path, *, solutions: bool = True) -> Copied:
    """Write the lessons that are missing from `directory`, and overwrite no one's work.

    The one file ever replaced is an untouched full lesson, by its handout.
    """
    if directory.exists() and not directory.is_dir():
        raise ValueError(f"{directory} is a file; expected a folder.")
    if directory.resolve() == lessons_directory():
        raise ValueError(f"{directory} holds the course's own lessons; expected another folder.")
    directory.mkdir(parents=True, exist_ok=True)
    copied = Copied([], [])
    for source in lessons():
        full, target = source.read_bytes(), directory / source.name
        handout = without_solutions(full)
        wanted = full if solutions else handout
        present = target.read_bytes() if target.exists() else None
        if present is None or present == full != wanted:
            write_whole(target, wanted)
            copied.written.append(target)
        elif present != wanted:
            copied.kept.append(target)
    return copied


def write_whole(path: Path, data: bytes) -> None:
    """Write through a temporary file, so that a failure leaves nothing half written."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
