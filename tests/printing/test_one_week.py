"""The whole of `make print`, for the two lessons of the first lecture."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import nbformat
import pytest
from pypdf import PdfReader

from tools import decks
from tools.printing.build import ROOT, build
from tta_lib.course import files

PATHS = files.chosen_lessons("00,02")
SLIDES = decks.slides_of(nbformat.read(PATHS[1], as_version=4))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("print")
    (folder / "lecturer").mkdir()
    (folder / "lecturer" / "mine.txt").write_text("my own")
    assert build(PATHS, folder) == []
    return folder


@pytest.fixture(scope="module")
def read(folder, pages_of):
    return lambda name: pages_of((folder / name).read_bytes())


def test_only_the_scripts_of_lectures_with_all_their_lessons_are_written(folder):
    scripts = [path.name for path in (folder / "lecturer" / "scripts").iterdir()]
    assert scripts == ["lecture_1_what_averaging_guarantees.pdf"]


def test_a_file_of_the_lecturers_own_is_kept(folder):
    assert (folder / "lecturer" / "mine.txt").read_text() == "my own"


def test_the_students_folder_has_no_solutions_and_no_exam(folder):
    names = [path.name for path in (folder / "students").rglob("*.pdf")]
    assert {"lecture_notes_00_02.pdf", "02_upper_bound.pdf", "notation.pdf"} <= set(names)
    assert not [name for name in names if re.search("exam|solutions|answers", name)]


def test_the_students_deck_keeps_its_numbers_and_withholds_its_answers(read):
    pages = read("students/slides/02_upper_bound.pdf")
    answers = [it.number for it in SLIDES if any("<details" in cell.source for cell in it.cells)]
    withheld = [number for number, page in enumerate(pages, 1) if "find the answer" in page]
    assert len(pages) == len(SLIDES)
    assert withheld == answers != []
    assert not re.search("What you should see|False|Bias only:", " ".join(pages))


def test_the_lecturers_deck_has_the_answers_and_a_page_for_each_stop(read):
    pages = read("lecturer/slides/02_upper_bound_with_answers.pdf")
    stops = [stop for it in SLIDES for cell in it.cells for stop in cell.metadata.get("stops", [])]
    assert len(pages) == len(SLIDES) + len(stops)
    for words in ("What you should see", "False", "Bias only: views m = 16, bias b = 1.5"):
        assert words in " ".join(pages)


def test_each_entry_of_the_contents_gives_the_page_of_its_heading(read):
    pages = read("students/lecture_notes_00_02.pdf")
    entries = re.findall(r"(\d\. [A-Z][^\d]+?) (\d+)(?= )", pages[1])
    assert len(entries) >= 9
    for heading, number in entries:
        assert heading in pages[int(number) - 1]
        assert number in pages[int(number) - 1].split()


def test_the_script_has_the_words_the_moves_the_clock_and_the_exercise(read):
    text = " ".join(read("lecturer/scripts/lecture_1_what_averaging_guarantees.pdf"))
    for words in ("0:32 · slide 1 · 3 min", "Bias only: views", "Do.", "2.1 ·", "Solution"):
        assert words in text
    opening = " ".join(SLIDES[0].speech[0].split()[:5])
    assert opening in text


def test_every_stored_picture_has_become_a_vector_file(folder):
    for path in PATHS:
        cells = nbformat.read(path, as_version=4).cells
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        stored = [it for it in outputs if "image/png" in it.get("data", {})]
        own = [it for it in stored if "answer" not in decks.origin(it)]
        stops = sum(len(cell.metadata.get("stops", [])) for cell in cells)
        suffixes = [file.suffix for file in (folder / "figures" / path.stem).glob("[0-9]*")]
        assert set(suffixes) == {".pdf", ".svg"}
        assert suffixes.count(".pdf") == suffixes.count(".svg") >= len(own) + stops


def test_a_figure_is_named_after_what_it_shows_and_keeps_its_text(folder, pages_of):
    (pdf,) = folder.glob("figures/00_*/*_a-photograph-denoised*_all-eight*camera.pdf")
    assert "m = 8: MSE 96" in pages_of(pdf.read_bytes())[0]
    assert "m = 8: MSE 96" in "".join(
        ElementTree.parse(pdf.with_suffix(".svg")).getroot().itertext()
    )


def test_an_explorer_on_a_slide_is_no_bitmap(folder):
    pages = PdfReader(folder / "lecturer/slides/02_upper_bound_with_answers.pdf").pages
    stops = [page for page in pages if "bias b" in page.extract_text()]
    assert stops and not any(page.images for page in stops)


@pytest.mark.parametrize(
    ("arguments", "programs", "message"),
    [(["99"], None, "ONLY is '99'"), (["02"], "", "The program chromium is missing")],
)
def test_what_is_wrong_is_named_before_any_lesson_runs(arguments, programs, message, monkeypatch):
    if programs is not None:
        monkeypatch.setenv("PATH", programs)
        monkeypatch.delenv("CHROMIUM", raising=False)
    command = [sys.executable, "-m", "tools.printing", *arguments]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith(message)
