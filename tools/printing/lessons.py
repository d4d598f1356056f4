"""A lesson as it goes on paper: with vector pictures, and without what only a kernel can show."""

import base64
import io
import os
import re
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_output
from PIL import Image

from tools.decks import origin
from tools.printing.vectors import PNG, vector_forms
from tools.stops import Stop, stops_of
from tta_lib.course.running import run_lesson
from tta_lib.course.skipping import LessonSkipped
from tta_lib.widgets.text import FOOTER

KERNEL_SETTINGS = {
    "PYTHONSTARTUP": str(Path(__file__).with_name("startup.py")),
    "TTA_STILLS": "1",
    "HF_HUB_OFFLINE": "1",
}


class Lesson(NamedTuple):
    name: str  # of its file, without the suffix
    notebook: NotebookNode
    folder: Path  # where the pictures lie that its text includes
    why_not_run: str = ""

    @property
    def number(self) -> str:
        return self.name[:2]

    @property
    def title(self) -> str:
        texts = (cell.source for cell in self.notebook.cells if cell.cell_type == "markdown")
        heading = re.search(r"(?m)^# (.+)", "\n".join(texts))
        return heading[1] if heading else self.name


def run_for_print(path: Path) -> Lesson:
    """This changes the environment, so call it in a process of its own."""
    os.environ.update(KERNEL_SETTINGS)
    try:
        notebook = run_lesson(path)
    except LessonSkipped as reason:
        return as_stored(path)._replace(why_not_run=str(reason))
    lesson = _for_paper(path, notebook)
    for cell in lesson.notebook.cells:
        try:
            _add_stops(cell)
        except ValueError as error:
            raise ValueError(f"{path.name}: {error}") from None
    return lesson


def as_stored(path: Path) -> Lesson:
    """The lesson with its stored pictures, which are PNG."""
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "explorer" in origin(output):
                output.data[PNG] = _without_footer(output.data[PNG])
    return _for_paper(path, notebook)


def _for_paper(path: Path, notebook: NotebookNode) -> Lesson:
    stored = nbformat.read(path, as_version=4).cells
    pairs = zip(notebook.cells, stored, strict=True)
    notebook.cells = [cell for cell, stored_cell in pairs if not _needs_kernel(stored_cell)]
    for cell in notebook.cells:
        if "blank" in cell.metadata:  # an exercise, which the lecturer may have answered
            cell.source, cell.outputs = cell.metadata.blank, []
    return Lesson(path.stem, notebook, path.parent)


def _needs_kernel(cell: NotebookNode) -> bool:
    uploads = any(origin(output).get("widget") == "upload" for output in cell.get("outputs", []))
    return uploads or bool({"setup", "needs-kernel"} & set(cell.metadata.get("tags", [])))


def _without_footer(picture: str) -> str:
    """The footer of a stored explorer tells the reader to run the cell."""
    image, buffer = Image.open(io.BytesIO(base64.b64decode(picture))), io.BytesIO()
    image.crop((0, 0, image.width, image.height - FOOTER)).save(buffer, "png")
    return base64.b64encode(buffer.getvalue()).decode()


def _add_stops(cell: NotebookNode) -> None:
    """Name the explorer's own picture, and add an output for each of its stops."""
    if stops := stops_of(cell):
        start, *others = stops
        shown = next(output for output in cell.outputs if "explorer" in origin(output))
        shown.metadata["caption"] = start.name
        cell.outputs += map(_drawn, others)


def _drawn(stop: Stop) -> NotebookNode:
    explorer, canvas = stop.explorer, stop.explorer.canvas()
    readout = canvas.move(explorer.compute(**stop.position))
    data = vector_forms(canvas.figure) | {"text/plain": f"{explorer.title}. {readout}"}
    about = {"stop": explorer.name, "position": stop.position, "readout": readout}
    return new_output("display_data", data, metadata={"tta_course": about, "caption": stop.name})
