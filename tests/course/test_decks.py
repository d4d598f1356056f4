"""A deck is as long as a part of a lecture, and its slides can be read while listening."""

import re

import nbformat
import pytest

from tools import decks
from tta_lib.course import files

MOST_WORDS = 40
NOT_WORDS = re.compile(
    r"""
    \$\$.*?\$\$ | \$.*?\$       # formulas
    | <summary>.*?</summary>    # the label of a fold
    | </?[a-z][^>]*>            # other HTML tags
    | \]\([^)]*\)               # the target of a link
    """,
    re.DOTALL | re.VERBOSE,
)

each_lesson = pytest.mark.parametrize("path", files.lessons(), ids=lambda path: path.stem)


def slides_of(path):
    return decks.slides_of(nbformat.read(path, as_version=4))


def count_words(markdown):
    """Bare numbers and the punctuation of Markdown have no letter, so they do not count."""
    return sum(any(map(str.isalpha, token)) for token in NOT_WORDS.sub(" ", markdown).split())


@each_lesson
def test_a_deck_has_10_to_16_slides(path):
    slides = slides_of(path)
    assert decks.slide_type(slides[0].cells[0]) == "slide"
    assert 10 <= len(slides) <= 16


def test_only_the_words_of_a_slide_are_counted():
    markdown = (
        "## 1. Two words\n<details><summary>An answer</summary>\n"
        "| three | $a < b$ | 12 |\n$$\n\\text{not this}\n$$\n[four five](page.md)</details>"
    )
    assert count_words(markdown) == 5


@each_lesson
def test_only_a_proof_has_more_than_40_words_on_a_slide(path):
    too_long = {}
    for number, cells, _ in slides_of(path):
        texts = [cell.source for cell in cells if cell.cell_type == "markdown"]
        words = sum(map(count_words, texts))
        if words > MOST_WORDS and "proof" not in cells[0]["metadata"].get("tags", []):
            too_long[f"slide {number}"] = words
    assert not too_long
