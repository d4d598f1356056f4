"""Where things are in a course that `make homework` has built."""

from dataclasses import dataclass
from pathlib import Path


class HomeworkError(Exception):
    """A problem that the lecturer can mend. Its message says how."""


@dataclass(frozen=True)
class Homework:
    """One homework in nbgrader's folders."""

    course: Path
    name: str

    def _notebook(self, *folders: str) -> Path:
        return self.course.joinpath(*folders, self.name, f"{self.name}.ipynb")

    @property
    def source(self) -> Path:
        return self._notebook("source")

    @property
    def release(self) -> Path:
        return self._notebook("release")

    @property
    def table(self) -> Path:
        return self.course / "marks" / f"{self.name}.csv"

    @property
    def table_as_written(self) -> Path:
        """A hidden copy, which shows whether somebody has changed the table."""
        return self.table.with_name(f".{self.table.name}")

    def submitted(self, student: str) -> Path:
        return self._notebook("submitted", student)

    def autograded(self, student: str) -> Path:
        return self._notebook("autograded", student)

    def records(self, student: str) -> Path:
        """A folder with every file that was collected from a student, and how its marking went."""
        return self.course / "records" / student / self.name

    def students(self) -> list[str]:
        """Everyone who has handed in something for this homework."""
        folders = self.course.glob(f"submitted/*/{self.name}")
        return sorted(folder.parent.name for folder in folders)
