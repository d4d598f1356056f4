"""Read the problem sheets and the exam from their Markdown."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tests.assessment.formulas import evaluate

ASSESSMENT = Path(__file__).parents[2] / "assessment"
# These lists are empty in a copy of the course without the marked work, so its tests are skipped.
PAPERS = [*sorted(ASSESSMENT.glob("sheets/sheet_[1-4].md")), *ASSESSMENT.glob("exam.md")]
PROJECTS = [*ASSESSMENT.glob("project.md")]
FOLD = re.compile(
    r"^<details><summary>(?:Solution|Marking guide)</summary>\n\n(.*?)\n\n</details>$",
    re.DOTALL | re.MULTILINE,
)
NUMBER = r"-?\d+(?:[./]\d+)?"


def parts_of(text):
    """The text of each part, by its letter."""
    _, *pieces = re.split(r"(?m)^\*\*\(([a-z])\)\*\* ", text)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def numbers_in(text):
    return [evaluate(number) for number in re.findall(NUMBER, text)]


@dataclass
class Problem:
    paper: str
    number: int
    marks: int
    question: str
    solution: str

    def __str__(self):
        return f"{self.paper}-{self.number}"

    def given(self, phrase):
        """The data that stand in the question where `phrase` has `#`: numbers, or vectors."""
        pattern = re.escape(phrase).replace(r"\#", rf"({NUMBER}|\([^()]+\))")
        found = re.findall(pattern, self.question.replace("$", ""))
        assert len(found) == 1, f"{self}: the question must say '{phrase}' exactly once"
        if phrase.count("#") == 1:
            return evaluate(found[0])
        return [evaluate(text) for text in found[0]]

    def table(self):
        """The numbers in the question's table, without its first column."""
        lines = [line for line in self.question.splitlines() if line.startswith("|")]
        rows = [numbers_in(line.split("|", 2)[2]) for line in lines[2:]]
        return np.array(rows, dtype=float)

    def matrix(self):
        (text,) = re.findall(r"\\begin{pmatrix}.*\\end{pmatrix}", self.question)
        return evaluate(text)


def problems_of(path):
    problems = []
    for section in path.read_text(encoding="utf-8").split("\n## ")[1:]:
        heading, body = section.split("\n", 1)
        title = re.fullmatch(r"(?:Problem|Question) (\d+)\. .+ \((\d+) marks\)", heading)
        assert title, f"{path.name}: '{heading}' needs a number and its marks"
        folds = FOLD.findall(body)
        assert len(folds) == 1, f"{path.name}: '{heading}' needs exactly one solution"
        problems.append(
            Problem(path.stem, int(title[1]), int(title[2]), FOLD.sub("", body), folds[0])
        )
    return problems
