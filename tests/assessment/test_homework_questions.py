"""The questions work for every seed. Nothing here needs a kernel or nbgrader."""

import re
from itertools import pairwise

import nbformat
import numpy as np
import pytest

from tests.assessment.homework_answers import cell, hard_coded_answers, model_answers, with_cells
from tools.homework import variants

SEEDS = 10


@pytest.fixture(
    scope="module", params=sorted(variants.SOURCES.glob("*.ipynb")), ids=lambda p: p.stem
)
def source(request):
    return nbformat.read(request.param, 4)


@pytest.fixture(scope="module")
def years(source):
    return [variants.fill(source, np.random.default_rng(seed)) for seed in range(SEEDS)]


def points_for(notebook, answers):
    answers = {**answers, "calculations": ""}
    return sum(variants.rehearse(with_cells(variants.without_claims(notebook), answers)).values())


def test_the_model_answers_earn_every_point_and_the_guides_claims_hold(years):
    for notebook in years:
        assert any(variants.has_tag(cell, "claims") for cell in notebook.cells)
        assert variants.rehearse(notebook) == variants.full_points(notebook)


def test_last_years_answers_fail(years):
    earned = [points_for(new, model_answers(old)) for old, new in pairwise(years)]
    assert np.mean(earned) < 1 and max(earned) <= 5  # of 15, when some numbers happen to recur


def test_answers_that_fit_only_the_visible_examples_earn_nothing(years):
    assert not any(points_for(notebook, hard_coded_answers(notebook)) for notebook in years)


def test_the_points_in_the_text_are_those_that_are_given(source):
    text = "\n".join(cell.source for cell in source.cells)
    promised = [int(points) for points in re.findall(r"## Question \d .* \((\d) points", text)]
    given = [cell(source, f"question-{n}").metadata.nbgrader.points for n in range(1, 6)]
    assert promised == given and sum(given) == 20


def test_every_version_has_its_own_code(years):
    assert len({notebook.metadata.homework_version for notebook in years}) == SEEDS


def test_correcting_a_hidden_test_keeps_the_version(source, years):
    more = with_cells(source, {"draw-5": cell(source, "draw-5").source + "\ndrawn.extra = 1"})
    test = cell(more, "question-1")
    test.source = test.source.replace("award_points(", "drawn.extra\naward_points(")
    assert variants.fill(more, np.random.default_rng(0)).metadata == years[0].metadata


def test_each_seed_and_each_homework_has_its_own_numbers():
    pairs = [("7", "homework1"), ("007", "homework1"), ("7", "homework2"), ("7", "homework1")]
    first, padded, second, repeated = (variants.generator(*pair).random() for pair in pairs)
    assert first == repeated and len({first, padded, second}) == 3
