"""Sorts the handed-in files into nbgrader's folder `submitted`."""

import codecs
import hashlib
import tempfile
from pathlib import Path

import nbformat

from tools.homework.folders import Homework, HomeworkError
from tools.homework.owners import PLATFORMS, copy_number, files_by_student, owner
from tools.homework.record import Record
from tools.homework.unpack import unpack


def read_notebook(path: Path) -> nbformat.NotebookNode | None:
    """None if the file is missing or is anything but a notebook."""
    try:
        notebook = nbformat.reads(path.read_text("utf-8-sig"), 4)
        return notebook if all(isinstance(cell.source, str) for cell in notebook.cells) else None
    except Exception:  # nbformat has no one error for this
        return None


def is_this_homework(notebook: nbformat.NotebookNode, homework: Homework) -> bool:
    """Whether it has any cell of the homework, or the title, in case its metadata were lost."""
    title = nbformat.read(homework.release, 4).cells[0].source.splitlines()[0]
    return any(
        cell.source.startswith(title)
        or str(cell.metadata.get("nbgrader", {}).get("grade_id")).startswith(homework.name)
        for cell in notebook.cells
    )


def fits(path: Path, homework: Homework) -> bool:
    notebook = read_notebook(path)
    return notebook is not None and is_this_homework(notebook, homework)


def preference(path: Path, homework: Homework) -> tuple[bool, int, float]:
    """Among one student's files we take this homework, then the last copy, then the newest."""
    return fits(path, homework), copy_number(path), path.stat().st_mtime


def homeworks_in(folder: Path, homework: Homework) -> list[Path]:
    """The notebooks that are this homework, relative to the folder."""
    paths = [path for paths in files_by_student(folder).values() for path in paths]
    return [path.relative_to(folder) for path in paths if fits(path, homework)]


def wrapper_in(folder: Path, homework: Homework) -> Path | None:
    """The only folder inside this one, if that seems to hold the work of several students."""
    tops = {path.parts[0] for path in homeworks_in(folder, homework)}
    if len(tops) != 1:
        return None
    inner = folder / tops.pop()
    named = [
        student
        for student, paths in files_by_student(inner).items()
        if not student.startswith("unnamed") and any(fits(path, homework) for path in paths)
    ]
    return inner if len(named) > 1 else None


def wrapper_of_one(folder: Path, homework: Homework) -> Path | None:
    """The only folder inside this one, if it is `late` in `late/homework1_name.ipynb`."""
    notebooks = homeworks_in(folder, homework)
    if len(files_by_student(folder)) != 1 or len(notebooks) != 1 or len(notebooks[0].parts) != 2:
        return None
    notebook = notebooks[0]
    is_from_a_platform = any(platform.match(notebook.parts[0].lower()) for platform in PLATFORMS)
    is_a_student = is_from_a_platform or homework.records(owner(notebook)[0]).parent.exists()
    has_a_name = not owner(Path(notebook.name))[0].startswith("unnamed")
    if is_a_student or not (has_a_name and notebook.name.lower().startswith(homework.name)):
        return None
    return folder / notebook.parent


def among_namesakes(homework: Homework, student: str, path: Path) -> str:
    """A late file goes to the student with its platform number, and never to a namesake."""
    name, number = owner(path)
    if not number:
        return student
    earlier_number = Record.load(homework, name).platform_number
    if earlier_number == number:
        return name
    if earlier_number or f"{name}_{number}" in homework.students():
        return f"{name}_{number}"
    return student


def collect(homework: Homework, handed_in: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "handed in"
        unpack(handed_in, folder)
        wrapper = wrapper_in(folder, homework)
        if wrapper and handed_in.is_dir():
            raise HomeworkError(
                f"{handed_in / wrapper.name} seems to hold the work of several students. If so, "
                "give it as FROM. If it belongs to one student, remove the notebooks that should "
                "not be marked."
            )
        # The zip file of a folder has that folder around everybody's work.
        if not handed_in.is_dir():
            folder = wrapper or wrapper_of_one(folder, homework) or folder
        if not homeworks_in(folder, homework):
            raise HomeworkError(
                f"No file in {handed_in} is {homework.name}, so nothing was collected."
            )
        for name, paths in files_by_student(folder).items():
            chosen = max(paths, key=lambda path: preference(path, homework))
            student = among_namesakes(homework, name, chosen.relative_to(folder))
            take(homework, student, chosen)
            record = Record.load(homework, student)
            record.platform_number = owner(chosen.relative_to(folder))[1] or record.platform_number
            names = {*record.other_files, *(path.name for path in paths)}
            record.other_files = sorted(names - {record.file})
            record.save(homework, student)


def take(homework: Homework, student: str, path: Path) -> None:
    """A file is taken only once, so that a lecturer's repair in `submitted` stays."""
    submitted = homework.submitted(student)
    was_taken = kept_copy(homework, student, path).exists() and submitted.exists()
    if was_taken or (fits(submitted, homework) and not fits(path, homework)):
        return
    for file in (path, submitted):
        if file.exists():
            kept = kept_copy(homework, student, file)
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(file.read_bytes())
    submitted.parent.mkdir(parents=True, exist_ok=True)
    submitted.write_bytes(path.read_bytes().removeprefix(codecs.BOM_UTF8))  # nbgrader rejects it
    earlier = Record.load(homework, student)
    others = [name for name in [*earlier.other_files, earlier.file] if name]
    Record(
        file=path.name,
        other_files=others,
        platform_number=earlier.platform_number,
        hand_marked=earlier.hand_marked,
    ).save(homework, student)


def kept_copy(homework: Homework, student: str, path: Path) -> Path:
    checksum = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    return homework.records(student) / f"{checksum}{path.suffix}"
