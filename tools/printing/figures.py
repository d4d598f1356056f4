"""Each picture of a lesson as files, named after its title and its position."""

import base64
import re
import textwrap
import unicodedata
from collections.abc import Iterator

from nbformat import NotebookNode

from tools.decks import origin
from tools.printing.lessons import Lesson
from tools.printing.vectors import PDF, PNG, SVG
from tta_lib.explorers.catalogue import all_explorers

MOST_LETTERS = 60  # of a title, and again of a position


def is_picture(output: NotebookNode) -> bool:
    return bool({SVG, PNG} & set(output.get("data", {})))


def without_repeated_answers(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells, without each folded picture whose position is printed as a stop already."""
    stops, cells = [], []
    for cell in notebook.cells:
        origins = [origin(output) for output in cell.get("outputs", [])]
        stops += [(it["stop"], it["position"]) for it in origins if "stop" in it]
        if not any((it["answer"], it["position"]) in stops for it in origins if "answer" in it):
            cells.append(cell)
    return cells


def files_of(lesson: Lesson) -> Iterator[tuple[str, bytes]]:
    """A picture that has no vector form is written as the PNG that it is."""
    cells = without_repeated_answers(lesson.notebook)
    pictures = [
        output for cell in cells for output in cell.get("outputs", []) if is_picture(output)
    ]
    for number, picture in enumerate(pictures, 1):
        stem = f"{number:02}_{_name(picture)}"
        if PDF in picture.data:
            yield f"{stem}.pdf", base64.b64decode(picture.data[PDF])
        if SVG in picture.data:
            yield f"{stem}.svg", picture.data[SVG].encode()
        else:
            yield f"{stem}.png", base64.b64decode(picture.data[PNG])


def _name(picture: NotebookNode) -> str:
    about = origin(picture)
    if explorer := all_explorers().get(about.get("answer")):
        return f"{slug(explorer.title)}_answer"
    title = re.split(r"[.?:] ", picture.data.get("text/plain", "figure"))[0]
    if "stop" in about:
        return f"{slug(title)}_{slug(picture.metadata.caption)}"
    return slug(title)


def slug(text: str) -> str:
    """Plain letters and digits, which every system and LaTeX accept in the name of a file."""
    text = unicodedata.normalize("NFKC", text).replace("−", "minus ").replace("'", "")
    spelled = re.sub("[Α-ω]", lambda letter: f" {unicodedata.name(letter[0]).split()[-1]} ", text)
    words = " ".join(re.findall(r"\d+\.\d+|[a-z0-9]+", spelled.lower()))
    return textwrap.shorten(words, MOST_LETTERS, placeholder="").replace(" ", "-")
