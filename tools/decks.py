"""The slides of a lesson, and how long each one takes."""

from typing import NamedTuple

from nbformat import NotebookNode

MINUTES_FOR_A_SLIDE = 3
MINUTES_FOR_A_DEMO = (2, 2, 1)  # the question, the explorer and the answer


class Slide(NamedTuple):
    number: int  # counted from 1, as in the corner of the screen
    cells: list[NotebookNode]  # all that it shows
    speech: list[str]  # the speaker's words: the course's own, and then the Notes cells


def slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "")


def slides_of(lesson: NotebookNode) -> list[Slide]:
    """A fragment counts as a slide, which also shows the cells of the slide before it."""
    slides: list[Slide] = []
    for cell in lesson.cells:
        kind = slide_type(cell)
        if kind == "skip":
            continue
        if kind in ("slide", "subslide", "fragment") or not slides:
            kept = slides[-1].cells.copy() if kind == "fragment" and slides else []
            slides.append(Slide(len(slides) + 1, kept, []))
        if "say" in cell.metadata:
            slides[-1].speech.append(cell.metadata.say)
        if kind == "notes":
            slides[-1].speech.append(cell.source)
        else:
            slides[-1].cells.append(cell)
    return slides


def origin(output: NotebookNode) -> dict:
    """Which explorer drew an output, and at which position. It is empty for other outputs."""
    return output.get("metadata", {}).get("tta_course", {})


def shows_explorer(cell: NotebookNode) -> bool:
    return any("explorer" in origin(output) for output in cell.get("outputs", []))


def minutes_of(slides: list[Slide]) -> dict[int, int]:
    """The minutes for each slide of a whole deck, by its number."""
    minutes = {slide.number: MINUTES_FOR_A_SLIDE for slide in slides}
    for slide in slides:
        if any(map(shows_explorer, slide.cells)):
            minutes |= dict(enumerate(MINUTES_FOR_A_DEMO, slide.number - 1))
    return {slide.number: minutes[slide.number] for slide in slides}
