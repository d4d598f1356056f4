"""What nbgrader's gradebook does not know about a submission."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self

from tools.homework.folders import Homework


@dataclass
class Record:
    file: str = ""
    other_files: list[str] = field(default_factory=list)
    status: str = ""
    notes: list[str] = field(default_factory=list)
    marked_inputs: str = ""  # a checksum of all that the last successful marking depended on
    platform_number: str = ""  # the course platform's number for the student, in this homework
    # For each question with points given by hand, a checksum of the answer that they were for.
    hand_marked: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, homework: Homework, student: str) -> Self:
        path = homework.records(student) / "record.json"
        return cls(**json.loads(path.read_text("utf-8"))) if path.exists() else cls()

    def save(self, homework: Homework, student: str) -> None:
        homework.records(student).mkdir(parents=True, exist_ok=True)
        path = homework.records(student) / "record.json"
        path.write_text(json.dumps(asdict(self), indent=1), "utf-8")
