"""In each lecture, the first slide that uses a term of the glossary sets it in bold.

This finds a term that was forgotten. It cannot judge an explanation, or read inside a picture.
"""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tools import decks, lectures
from tta_lib.course import files

GLOSSARY = files.lessons()[0].with_name("glossary.md").read_text("utf-8")
LECTURES = lectures.all_lectures(lectures.GUIDE.read_text("utf-8"))

# These mean on a slide what they mean in everyday English or in basic probability.
# "TTA" is the subject of the course.
KNOWN = {
    "corrected",
    "decision",
    "disagreement",
    "error",
    "example",
    "percentage point",
    "score",
    "spread",
    "test-time augmentation",
    "uncorrelated errors",
}

# These entries of the glossary only combine other terms, which are checked one by one.
COMBINED = {"risk of uniform tta", "risk without tta"}

# The other ways in which slides write a term, apart from its plural.
VARIANTS = {
    "abstaining": ["abstain"],
    "ambiguity": [r"\bar A", "Ā"],
    "average single-view risk": [r"\bar R", "R̄"],
    "calibrated": ["calibration"],
    "closed-form weights": ["closed form"],
    "convex loss": ["convex", "convexity"],
    "correlation of the errors": ["correlation", r"\rho", "ρ"],
    "corrupted": ["corrupts"],
    "cross-entropy": ["log loss"],
    "cross-validation": ["CV"],
    "easy and hard examples": ["easy example", "hard example"],
    "empirical risk minimisation": ["ERM"],
    "equivariant": ["equivariance"],
    "error matrix": [r"\Gamma", "Γ"],
    "exchangeable": ["exchangeability"],
    "greedy pruning": ["pruning", "pruned"],
    "held-out examples": ["held out"],
    "in-sample risk": ["in sample"],
    "inner product of two error vectors": ["inner product"],
    "interpolate": ["interpolation"],
    "invariant": ["invariance"],
    "kullback-leibler divergence": ["KL"],
    "mean squared error": ["MSE"],
    "nested cross-validation": ["nested CV"],
    "orthogonal errors": ["orthogonal"],
    "overconfident": ["overconfidence"],
    "overfitting": ["overfit"],
    "pretrained network": ["pretrained"],
    "redundant view": ["redundant", "redundancy"],
    "singular matrix": ["singular"],
    "strict consistency": ["strictly consistent"],
    "underconfident": ["underconfidence"],
}

# A longer piece of bold text stresses a statement, and does not introduce a term.
MOST_WORDS_IN_BOLD = 5


def plain(text):
    """The text without capitals and hyphens, and without the signs of Markdown."""
    text = re.sub(r"<details>|</?summary>|</details>|\]\([^)]*\)|[$*`]", "", text)
    return re.sub(r"[\s-]+", " ", text).lower()


def terms_in(glossary):
    """An entry such as "Corrected, corrupted" holds two terms, and "Error matrix, Γ" holds one."""
    terms = set()
    for entry in re.findall(r"(?m)^- \*\*(.+?)\.\*\* ", glossary):
        names = re.sub(r" \(.*?\)", "", entry).lower().split(", ")
        terms |= {name for name in names if re.search("[a-z]{3}", name)}
    return terms


TERMS = terms_in(GLOSSARY)
TERM_OF = {
    plain(name).removesuffix("s"): term
    for term in sorted(TERMS - COMBINED)
    for name in [term, *VARIANTS.get(term, [])]
}
# The longest name wins, so "error rate" is no use of "error".
ANY_NAME = "|".join(map(re.escape, sorted(TERM_OF, key=len, reverse=True)))
USE = re.compile(rf"(?<![^\W_])({ANY_NAME})(?:s|es|ses)?(?![^\W_])")


def used_in(text):
    return {TERM_OF[name] for name in USE.findall(plain(text))}


def explained_in(text):
    in_bold = re.findall(r"\*\*(.+?)\*\*", text) + re.findall(r"\\textbf\{(.+?)\}", text)
    short = [words for words in in_bold if len(words.split()) <= MOST_WORDS_IN_BOLD]
    return used_in(" | ".join(short))


def text_of(cells):
    """The Markdown, what the code prints, and each figure's description and readout.

    The title of a deck is left out, because it names what the deck is going to explain.
    """
    texts = []
    for cell in cells:
        if cell.cell_type == "markdown":
            texts.append(re.sub(r"\A# .*", "", cell.source))
        for output in cell.get("outputs", []):
            texts.append(output.get("text") or output.get("data", {}).get("text/plain", ""))
    return "\n| ".join(texts)


def unexplained(slides):
    """`slides` maps a name to a slide's cells. Each term is reported once, at its first use."""
    seen, found = set(KNOWN), {}
    for name, cells in slides.items():
        text = text_of(cells)
        if missing := used_in(text) - explained_in(text) - seen:
            found[name] = sorted(missing)
        seen |= used_in(text)
    return found


@pytest.mark.parametrize("lecture", LECTURES, ids=lambda lecture: lecture.title)
def test_a_lecture_explains_each_term_where_it_first_uses_it(lecture):
    slides = {}
    for part in lecture.parts:
        if part.lesson:
            deck = decks.slides_of(nbformat.read(part.lesson, as_version=4))
            for slide in part.chosen(deck):
                slides[f"deck {part.activity}, slide {slide.number}"] = slide.cells
    lines = [f"{name}: {', '.join(terms)}" for name, terms in unexplained(slides).items()]
    assert not lines, "These terms are not in bold at their first use:\n" + "\n".join(lines)


def test_the_lists_above_name_only_terms_of_the_glossary():
    assert KNOWN | COMBINED | set(VARIANTS) <= TERMS


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["The **risk** is this.", "Two risks."], {}),
        (["Two risks.", "The **risk** is this."], {0: ["risk"]}),
        (["The **Brier risk** is this.", "The risk."], {1: ["risk"]}),
        (["The **error matrix** is this.", r"$\Gamma_{ij}$ and $\bar A$"], {1: ["ambiguity"]}),
        (["**So this lowers the risk a lot.**"], {0: ["risk"]}),
        (["# Ambiguity\nA brisk preview of two losses."], {0: ["loss"]}),
    ],
)
def test_a_term_counts_as_explained_only_in_bold_and_in_time(texts, expected):
    slides = {number: [new_markdown_cell(text)] for number, text in enumerate(texts)}
    assert unexplained(slides) == expected


def test_the_description_of_a_figure_is_read():
    figure = new_output("display_data", {"text/plain": "The MSE falls."})
    assert unexplained({1: [new_code_cell(outputs=[figure])]}) == {1: ["mean squared error"]}
