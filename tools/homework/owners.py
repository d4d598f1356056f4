"""Finds out from the names of files and folders whose work they hold."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path

# Course platforms put the student's name first, or between fixed words.
MOODLE = re.compile(r"(?P<student>.+)_(?P<number>\d+)_assignsubmission_")
BLACKBOARD = re.compile(r".+_(?P<student>[^_]+)_attempt_\d{4}-")
CANVAS = re.compile(r"(?P<student>[^_]+)_(late_)?(?P<number>\d{3,})_\d{3,}_")
PLATFORMS = (MOODLE, BLACKBOARD, CANVAS)

COPY_NUMBER = re.compile(r"\((\d{1,2})\)|[ -]copy ?(\d+)")
NOT_PART_OF_A_NAME = re.compile(
    rf"{COPY_NUMBER.pattern}|^copy[ _]of[ _]| copy\b|homework[ _-]?\d(?!\d)|untitled\d*|your_name"
)


def student_id(name: str) -> str:
    """A name in a form that is safe for a folder, for nbgrader and for a spreadsheet."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).lower()))


def owner(path: Path) -> tuple[str, str]:
    """The student whom a file's folder or its own name gives, and a platform's number for them."""
    name = path.parts[0].removesuffix(".zip") if len(path.parts) > 1 else path.stem
    name = name.lower().removesuffix(".ipynb")
    for platform in PLATFORMS:
        match = platform.match(name)
        if match and (student := student_id(NOT_PART_OF_A_NAME.sub(" ", match["student"]))):
            return student, match.groupdict().get("number", "")
    # "homework1" and "homework1 (1)" name nobody, and are probably from two different students.
    return student_id(NOT_PART_OF_A_NAME.sub(" ", name)) or student_id(f"unnamed {name}"), ""


def is_litter(path: Path) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


def files_by_student(folder: Path) -> dict[str, list[Path]]:
    owners = {
        path: owner(path.relative_to(folder))
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not is_litter(path.relative_to(folder))
    }
    files = defaultdict(list)
    for path, (student, number) in owners.items():
        # The number can change from week to week, so it is used only to tell namesakes apart.
        numbers = {other for name, other in owners.values() if name == student and other}
        files[f"{student}_{number}" if number and len(numbers) > 1 else student].append(path)
    return files


def copy_number(path: Path) -> int:
    """The 2 of `work (2).ipynb` or `work-Copy2.ipynb`, and otherwise 0."""
    return max((int(a or b) for a, b in COPY_NUMBER.findall(path.name.lower())), default=0)
