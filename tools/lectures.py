"""The plans of the lectures, which are read from the tables of the teaching guide."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tools.decks import Slide
from tta_lib.course import files

GUIDE = Path(__file__).resolve().parents[1] / "docs" / "teaching.md"

Row = dict[str, str]


class Part(NamedTuple):
    """One row of a plan: a deck, or something else, such as an exercise in pairs."""

    activity: str
    lesson: Path | None
    slides: str = "all"
    minutes: str = ""  # such as "32–76"
    if_late: str = ""

    def chosen(self, slides: list[Slide]) -> list[Slide]:
        """Those of a whole deck's slides that the plan shows."""
        if self.slides == "all":
            return slides
        numbers = numbers_in(self.slides)
        if not numbers or not set(numbers) <= {slide.number for slide in slides}:
            raise ValueError(
                f"{GUIDE.name} asks for the slides {self.slides!r} of deck {self.activity}; "
                f"expected 'all', or numbers from 1 to {len(slides)}, such as '1–6, 8'."
            )
        return [slides[number - 1] for number in numbers]


class Lecture(NamedTuple):
    title: str
    parts: list[Part]


def numbers_in(text: str) -> list[int]:
    """The numbers that a text such as "1–3, 8" names."""
    ranges = re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", text)
    return [number for low, high in ranges for number in range(int(low), int(high or low) + 1)]


def rows_with(column: str, guide: str) -> Iterator[Row]:
    """The rows of each Markdown table that has this column."""
    for table in re.findall(r"(?m)(?:^\|.*\n?)+", guide):
        header, _, *rows = [_cells_of(line) for line in table.splitlines()]
        if column in header:
            yield from (dict(zip(header, row, strict=False)) for row in rows)


def _cells_of(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().removesuffix("|").split("|")[1:]]


def planned_lectures(guide: str) -> list[Lecture]:
    lessons = {path.name[:2]: path for path in files.lessons()}
    lectures: list[Lecture] = []
    for row in rows_with("Slides", guide):
        if row["Lecture"] or not lectures:
            lectures.append(Lecture(row["Lecture"], []))
        deck = row["Deck"]
        if deck.isdigit() and deck not in lessons:
            raise ValueError(f"{GUIDE.name} plans deck {deck}, but there is no such lesson.")
        part = Part(deck, lessons.get(deck), row["Slides"], row["Minutes"], row["If you are late"])
        lectures[-1].parts.append(part)
    return lectures


def all_lectures(guide: str) -> list[Lecture]:
    """The planned lectures, and a short one for each deck that no plan shows whole."""
    lectures = planned_lectures(guide)
    whole = {part.lesson for it in lectures for part in it.parts if part.slides == "all"}
    for path in files.lessons():
        if path not in whole:
            number = path.name[:2]
            lectures.append(Lecture(f"Deck {number}", [Part(number, path)]))
    return lectures
