"""Write the course's PDFs and figures. Arguments such as `03,06` pick some of the lessons."""

import sys
import time

from tools.printing.build import ROOT, build
from tta_lib.course import files
from tta_lib.course.running import LessonError


def main(numbers: str) -> None:
    start = time.perf_counter()
    try:
        paths = files.chosen_lessons(numbers, "ONLY") if numbers else files.lessons()
        problems = build(paths, ROOT / "_print")
    except (LessonError, OSError, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped. Some of the files in _print/ may be from an earlier run.")
    minutes = (time.perf_counter() - start) / 60
    print(f"Wrote _print/ in {minutes:.1f} minutes. What you can give out is in _print/students/.")
    if problems:
        sys.exit("\n  ".join(["These pages need mending:", *problems]))


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]))
