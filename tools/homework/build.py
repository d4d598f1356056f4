"""Builds the nbgrader course from the sources and a seed."""

import shutil
import tempfile
from pathlib import Path

import nbformat

from tools.homework import variants
from tools.homework.commands import nbgrader
from tools.homework.folders import Homework, HomeworkError

TEMPLATE = Path(__file__).with_name("course")
SHORTEST_SAFE_SEED = 16


def build(course: Path, seed: str) -> None:
    if not seed.strip():
        raise HomeworkError(
            "The homework needs a seed, which decides its numbers. Choose a few words, keep them "
            "private, and run: make homework SEED='your words'"
        )
    paths = sorted(variants.SOURCES.glob("homework[0-9].ipynb"))
    if not paths:
        raise HomeworkError(f"There is no homework to build in {variants.SOURCES}.")
    notebooks = {Homework(course, path.stem): prepare(path, seed) for path in paths}
    changed = [
        homework
        for homework, notebook in notebooks.items()
        if homework.source.exists() and version_of(homework) != notebook.metadata.homework_version
    ]
    for homework in changed:
        if homework.students():
            raise HomeworkError(
                f"Nothing was changed. {homework.name} has submissions, and this build would give "
                "it other numbers. Use the seed that you used before. To start a new year, "
                f"rename the folder {course.name} first, and it will keep the old marks."
            )

    write_course(course, notebooks)
    for homework, notebook in notebooks.items():
        print(f"Wrote {homework.release} (version {notebook.metadata.homework_version}).")
    if len(seed) < SHORTEST_SAFE_SEED:
        print(
            "This seed is short, so somebody who has the sources could find it by trying many "
            "seeds. For a real class, use four or more unrelated words."
        )
    if changed:
        print(
            f"The numbers of {', '.join(homework.name for homework in changed)} have changed. If "
            "students already have the earlier version, build again with the earlier seed."
        )


def version_of(homework: Homework) -> str:
    return nbformat.read(homework.source, 4).metadata.homework_version


def prepare(path: Path, seed: str) -> nbformat.NotebookNode:
    """Fills in the numbers, and makes sure that the model answers earn every point with them."""
    notebook = variants.fill(nbformat.read(path, 4), variants.generator(seed, path.stem))
    earned = variants.rehearse(notebook)
    for test, points in variants.full_points(notebook).items():
        if earned[test] != points:
            raise HomeworkError(
                f"In {path.name}, the model answer earns {earned[test]:g} of the {points:g} points "
                f"of {test}. Run that notebook to see which test fails."
            )
    return variants.without_claims(notebook)


def write_course(course: Path, notebooks: dict[Homework, nbformat.NotebookNode]) -> None:
    """nbgrader works on a copy, so that a source which it rejects leaves the course as it was."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder)
        shutil.copytree(TEMPLATE, draft, dirs_exist_ok=True)
        for name in ("nbgrader_config.py", "gradebook.db"):  # the lecturer's settings and marks
            if (course / name).exists():
                shutil.copy(course / name, draft)
        for homework, notebook in notebooks.items():
            source = Homework(draft, homework.name).source
            source.parent.mkdir(parents=True)
            nbformat.write(notebook, source)
        generate_release(draft)

        if (course / "gradebook.db").exists():
            (draft / "gradebook.db").unlink()  # the formgrader may be writing to the real one
        shutil.copytree(draft, course, dirs_exist_ok=True)
    generate_release(course)


def generate_release(course: Path) -> None:
    outcome = nbgrader(course, "generate_assignment", "*", "--force", "--log-level=ERROR")
    if not outcome.succeeded:
        raise HomeworkError(f"nbgrader could not make the students' version:\n{outcome.log}")
