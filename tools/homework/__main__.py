"""What `make homework` and `make marks` run."""

import argparse
import os
import sys
from pathlib import Path

from tools.homework.build import build
from tools.homework.collect import collect
from tools.homework.folders import Homework, HomeworkError
from tools.homework.mark import mark


def marks(course: Path, number: str, folder: str) -> None:
    # nbgrader takes seconds to import.
    from tools.homework.hand_marks import remember_hand_marks
    from tools.homework.table import write_table

    if not (course / "gradebook.db").exists():
        raise HomeworkError(f"There is no course in {course}. Run make homework SEED=... first.")
    homework = Homework(course, f"homework{number.removeprefix('homework')}")
    if not homework.source.exists():
        numbers = sorted(path.name.removeprefix("homework") for path in course.glob("source/*"))
        raise HomeworkError(f"Give the homework's number: HOMEWORK={' or '.join(numbers)}.")
    remember_hand_marks(homework)
    if folder:
        collect(homework, Path(folder).expanduser())
    if not homework.students():
        raise HomeworkError(f"{homework.name} has no submissions. Give their folder with FROM=...")
    mark(homework)
    write_table(homework)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.homework", description=__doc__)
    parser.add_argument("--course", type=Path, default=Path("_homework"))
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("build", help="build the course, with the seed in HOMEWORK_SEED")
    marking = commands.add_parser("marks", help="collect and mark one homework")
    marking.add_argument("number")
    marking.add_argument("folder", nargs="?", default="", help="the handed-in files")
    arguments = parser.parse_args()
    try:
        if arguments.command == "build":
            build(arguments.course, os.environ.get("HOMEWORK_SEED", ""))
        else:
            marks(arguments.course, arguments.number, arguments.folder)
    except (HomeworkError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
