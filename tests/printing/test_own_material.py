"""What a lecturer adds or gets wrong is printed, or else it is named."""

import base64
import io
import os

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from pypdf import PdfReader

from tools.lectures import Lecture, Part
from tools.printing import documents, figures
from tools.printing.build import about_added_cells, about_skipping, write_figures
from tools.printing.lessons import as_stored, run_for_print
from tools.printing.printer import print_document
from tta_lib.course import files


def saved(folder, *cells):
    path = folder / "20_mine.ipynb"
    nbformat.write(new_notebook(cells=[new_markdown_cell("# 20 · Mine"), *cells]), path)
    return path


def slide(text, kind="slide"):
    return new_markdown_cell(text, metadata={"slideshow": {"slide_type": kind}})


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (r"$\frac{1}{$ and more", "a formula is wrong"),
        (r"$\nosuchcommand$", "a formula is wrong"),
        ("A line.\n\n" * 60, "it is too full"),
        ("$$" + "x + " * 90 + "x$$", "a formula or a table is too wide"),
        ("$" + "x + " * 90 + "x$", "something is cut off"),
        ("![A dog](dog.png)", "a picture is missing"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_slide(text, problem, tmp_path, printed):
    _, deck = documents.deck(as_stored(saved(tmp_path, slide(text))))
    pages, problems = printed(deck)
    assert len(pages) == 2
    assert len(problems) == 1 and problems[0].startswith(f"slide 2: {problem}")


def test_a_slide_that_is_a_little_too_full_shrinks(tmp_path, browser):
    lines = "\n\n".join(f"Line {number}." for number in range(20))
    _, deck = documents.deck(as_stored(saved(tmp_path, slide(lines))))
    result = print_document(deck, browser)
    heights = []

    def note(text, page_matrix, text_matrix, font, size):
        if text.startswith("Line"):
            heights.append(text_matrix[5] * page_matrix[3] + page_matrix[5])

    page = PdfReader(io.BytesIO(result.pdf)).pages[1]
    page.extract_text(visitor_text=note)
    assert result.problems == []
    assert len(heights) == 20
    assert 0 < min(heights) < max(heights) < page.mediabox.height


def test_a_picture_beside_the_lesson_and_an_attached_one_are_found(tmp_path, printed):
    Image.new("RGB", (9, 9)).save(tmp_path / "my dog.png")
    cell = slide("![A dog](my%20dog.png) ![The same](attachment:a.png)")
    picture = base64.b64encode((tmp_path / "my dog.png").read_bytes()).decode()
    cell.attachments = {"a.png": {"image/png": picture}}
    _, deck = documents.deck(as_stored(saved(tmp_path, cell)))
    assert printed(deck)[1] == []


def test_code_and_its_output_stay_text(tmp_path, printed):
    text = "<b>costs $1 and $2</b>"
    cell = new_code_cell(f"print({text!r})", outputs=[new_output("stream", text=text)])
    _, deck = documents.deck(as_stored(saved(tmp_path, cell)))
    assert printed(deck)[0][0].count(text) == 2


def test_an_escaped_dollar_starts_no_formula(tmp_path, printed):
    _, deck = documents.deck(as_stored(saved(tmp_path, slide(r"From \$1 to \$2, if $x < y$."))))
    assert "From $1 to $2, if x < y" in printed(deck)[0][1]


def test_a_speakers_note_is_only_in_the_script(tmp_path):
    path = saved(tmp_path, slide("A slide."), slide("Tell the joke.", "notes"))
    lesson = as_stored(path)
    script = documents.script(Lecture("Mine", [Part("20", path)]), {lesson.name: lesson})
    assert "Tell the joke." in script.html
    for document in [*documents.deck(lesson), *documents.notes([lesson], "notes")]:
        assert "A slide." in document.html and "joke" not in document.html


def test_an_answered_exercise_is_blank_again_and_an_added_cell_is_named(tmp_path):
    (source,) = files.chosen_lessons("03")
    notebook, path = nbformat.read(source, as_version=4), tmp_path / source.name
    next(cell for cell in notebook.cells if "blank" in cell.metadata).source = "my_answer = 7"
    notebook.cells.append(new_markdown_cell("The exam asks about the floor."))
    nbformat.write(notebook, path)
    lesson = as_stored(path)
    assert "my_answer" not in next(documents.notes([lesson], "notes")).html
    (remark,) = about_added_cells(path)
    assert "The exam asks about the floor." in remark


def test_a_pyplot_figure_becomes_a_vector_and_an_image_stays_an_image(tmp_path, monkeypatch):
    monkeypatch.setattr("os.environ", os.environ.copy())
    code = (
        "import matplotlib.pyplot as plt\nfrom PIL import Image\n"
        "plt.plot([1, 2])\nplt.show()\ndisplay(Image.new('RGB', (9, 9)))"
    )
    lesson = run_for_print(saved(tmp_path, new_code_cell(code)))
    assert [name[-4:] for name, _ in figures.files_of(lesson)] == [".pdf", ".svg", ".png"]


def test_a_skipped_lesson_keeps_its_stored_pictures_and_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr("os.environ", os.environ.copy())
    code = "from tta_lib.course.skipping import LessonSkipped\nraise LessonSkipped('No torch.')"
    cell = new_code_cell(code, outputs=[new_output("stream", text="stored")])
    path = saved(tmp_path, cell)
    lesson = run_for_print(path)
    assert lesson.notebook.cells[1].outputs[0].text == "stored"
    assert about_skipping(lesson)[0].endswith("PNG pictures are used. It says: No torch.")


def test_a_renamed_figure_leaves_no_old_file_and_the_lecturers_own_stays(tmp_path):
    own = tmp_path / "20_mine" / "01_own.png"
    own.parent.mkdir()
    own.write_bytes(b"mine")
    for title in ("Before", "After"):
        picture = new_output("display_data", {"image/png": "AAAA", "text/plain": title})
        write_figures([as_stored(saved(tmp_path, new_code_cell(outputs=[picture])))], tmp_path)
    assert sorted(path.name for path in own.parent.glob("*.png")) == ["01_after.png", own.name]


def test_only_sheets_and_the_project_go_to_the_students(tmp_path):
    (tmp_path / "sheets").mkdir()
    for name in ("sheets/five", "project", "exam", "resit", "README"):
        (tmp_path / f"{name}.md").write_text("# A paper")
    public = [it.path.name for it in documents.papers(tmp_path) if "students" in it.path.parts]
    assert public == ["five.pdf", "project.pdf"]
    assert len(list(documents.papers(tmp_path))) == 8
    assert list(documents.papers(tmp_path / "removed")) == []


@pytest.mark.parametrize(
    "fold",
    [
        "<details><summary>Solution</summary>\n\nThe secret.\n\n</details>",
        "<details>\r\n<summary>Solution</summary>\r\nThe secret.\r\n</details>",
        "<details open><summary>Solution</summary>\n\nThe secret, in a fold without an end.",
        "- <details><summary>Solution</summary>\n\n  The secret.\n\n  </details>",
        "A question. <details><summary>Solution</summary>\n\nThe secret.\n\n</details>",
        "<details>\n\n<details>\n\nAn inner fold.\n\n</details>\n\nThe secret.\n\n</details>",
    ],
)
def test_a_fold_is_left_out_of_the_students_paper_however_it_is_typed(fold, tmp_path):
    (tmp_path / "exam.md").write_bytes(f"\ufeff# Exam\n\nWhat is it?\n\n{fold}\n".encode())
    questions, solutions = documents.papers(tmp_path)
    assert "<h1>Exam</h1>" in questions.html and "What is it?" in questions.html
    assert "secret" in solutions.html and "secret" not in questions.html


def test_a_mistyped_fold_stops_the_printing(tmp_path):
    (tmp_path / "exam.md").write_text(
        "<detials><summary>Solution</summary>\n\nIt is 4.\n\n</details>"
    )
    with pytest.raises(ValueError, match=r"exam\.md has a <summary> that is not inside <details>"):
        list(documents.papers(tmp_path))


def test_a_name_spells_out_greek_letters_and_signs():
    assert figures.slug("The views' ρ = −0.25, w₂ / Γ") == "the-views-rho-minus-0.25-w2-gamma"
