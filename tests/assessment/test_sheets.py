"""The problem sheets and the exam have the right answers, and their marks add up."""

import re
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest
import sympy as sp

from tests.assessment.formulas import BOX_CONTENT, boxes_in, calculations_in, evaluate, rounding_of
from tests.assessment.papers import FOLD, PAPERS, PROJECTS, parts_of, problems_of

each_paper = pytest.mark.parametrize("path", PAPERS, ids=lambda path: path.stem)
each_problem = pytest.mark.parametrize(
    "problem", [problem for path in PAPERS for problem in problems_of(path)], ids=str
)


def distance(written, computed):
    """The largest difference between two numbers, arrays or functions of one symbol."""
    assert np.shape(written) == np.shape(computed)
    difference = written - np.asarray(computed)
    if isinstance(difference, sp.Expr):
        symbols = difference.free_symbols
        difference = [float(difference.subs(dict.fromkeys(symbols, x))) for x in (0.3, 2, 7, 11)]
    return np.max(np.abs(difference))


def recompute(problem):
    routes = import_module(f"tests.assessment.answers.{problem.paper}")
    return getattr(routes, f"problem_{problem.number}")(problem)


def compare_boxes(problem, answers):
    boxes = {part: boxes_in(text) for part, text in parts_of(problem.solution).items()}

    boxed = {part: len(values) for part, values in boxes.items() if values}
    assert boxed == {part: len(values) for part, values in answers.items()}
    assert sum(boxed.values()) == problem.solution.count(r"\boxed")
    for part, values in answers.items():
        for (written, rounding), computed in zip(boxes[part], values, strict=True):
            assert distance(written, computed) <= rounding, (
                f"part ({part}) says {written}, but the answer is {computed}"
            )


@each_problem
def test_every_boxed_answer_is_found_by_a_second_route(problem):
    compare_boxes(problem, recompute(problem))


@each_problem
def test_one_wrong_digit_in_any_box_is_noticed(problem):
    answers, text = recompute(problem), problem.solution
    for box in re.finditer(rf"\\boxed{{{BOX_CONTENT}}}", text):
        last = max(i for i in range(*box.span()) if text[i].isdigit())
        changed = text[:last] + str(int(text[last]) % 9 + 1) + text[last + 1 :]
        with pytest.raises(AssertionError, match="but the answer is"):
            compare_boxes(replace(problem, solution=changed), answers)


@each_problem
def test_the_arithmetic_on_the_way_is_right(problem):
    calculations = list(calculations_in(problem.question + problem.solution))
    assert calculations
    for left, relation, right in calculations:
        error = distance(evaluate(left), evaluate(right))
        assert error <= rounding_of(relation, right), left + relation + right


@each_problem
def test_the_solution_awards_the_marks_that_the_question_offers(problem):
    offered = {
        part: int(re.fullmatch(r".* \[(\d+) marks?\]", text.strip())[1])
        for part, text in parts_of(problem.question).items()
    }
    awarded = {
        part: sum(map(int, re.findall(r"\*\((\d+) marks?\)\*", text)))
        for part, text in parts_of(problem.solution).items()
    }
    assert awarded == offered
    assert sum(offered.values()) == problem.marks


@each_paper
def test_the_problems_add_up_to_the_total(path):
    problems = problems_of(path)
    total = re.search(r"(\d+) marks", path.read_text(encoding="utf-8"))[1]
    assert sum(problem.marks for problem in problems) == int(total)
    assert [problem.number for problem in problems] == list(range(1, len(problems) + 1))


@pytest.mark.parametrize("path", PAPERS + PROJECTS, ids=lambda path: path.stem)
def test_students_get_no_answer_and_no_link_that_paper_cannot_follow(path):
    text = path.read_text(encoding="utf-8")
    assert not any("<details" in fold for fold in FOLD.findall(text))
    for_students = FOLD.sub("", text)
    assert not re.search(r"\\boxed|</?details|\*\(\d+ marks?\)\*|Mistakes to look", for_students)
    assert not re.search(r"\]\((?!https://)", text)
