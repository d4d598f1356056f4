"""The lecturer's whole job, from the seed to the table of marks. Run by `make test-homework`."""

import contextlib
import csv
import json
import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.assessment.homework_answers import cell, hard_coded_answers, model_answers, with_cells
from tools.homework.folders import Homework

ROOT = Path(__file__).parents[2]
SEED = """007 it's "private" $HOME $(x"""
QUESTIONS = [f"question-{number}" for number in range(1, 6)]

# The loops sleep, to spare the processor. Only their cells get a short time limit.
LOOP = "import time\nwhile True:\n    time.sleep(0.1)"
DEAF_LOOP = f"import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n{LOOP}"
SHORT_LIMIT = "c.Execute.timeout_func = lambda cell: 2 if 'while True' in cell.source else 120\n"


def make_command(folder, *arguments):
    """The folder borrows the repository's code and environment, and keeps its own course."""
    for name in ("Makefile", "assessment", "tools", ".venv"):
        if not (folder / name).exists():
            (folder / name).symlink_to(ROOT / name)
    return ["make", f"--directory={folder}", "--assume-old=.venv/homework", *arguments]


def make(folder, *arguments):
    return subprocess.run(make_command(folder, *arguments), capture_output=True, text=True)


def succeed(folder, *arguments):
    result = make(folder, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def read_table(homework):
    with homework.table.open(encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def untidy(right):
    """Right answers, in a notebook that has been through a lot."""
    notebook = with_cells(right, {"question-2": "4.0", "checks": ""})
    notebook.cells.remove(cell(notebook, "question-3"))
    notebook.cells.remove(cell(notebook, "data"))
    cell(notebook, "answer-4").metadata = {}
    cell(notebook, "question-1").metadata = {}
    answer = cell(notebook, "answer-1")
    notebook.cells.insert(notebook.cells.index(answer), new_code_cell("import warnings"))
    answer.source = answer.source.replace("return row", "warnings.warn('careful'); return row")
    return notebook


def saved_by_colab(notebook):
    """Colab's older format, with a byte order mark, and at worst without any of our metadata."""
    cells = [new_code_cell("from google.colab import files"), *notebook.cells]
    cells = [{**cell, "metadata": {"id": cell.id}} for cell in cells]
    for entry in cells:
        del entry["id"]
    metadata = {"colab": {"provenance": []}, "kernelspec": {"name": "python3", "display_name": ""}}
    content = {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells}
    return json.dumps(content).encode("utf-8-sig")


def hand_in(homework, inbox):
    blank = nbformat.read(homework.release, 4)
    answers = model_answers(nbformat.read(homework.source, 4))
    right = with_cells(blank, {**answers, "question-5": "The risk<script>is lower."})
    # It scores the views where it should score their average, and is otherwise right.
    slip = answers["answer-2"].replace("predictions.mean(axis=0), y", "predictions, y")
    wrong = "three_risks = tta_risk = undo_mirror = lambda *_: 1\nbound_fails_above = 1"
    notebooks = {
        "Zoë Right_1234_assignsubmission_file/my work.ipynb": right,
        "blank.ipynb": blank,
        "homework1_half.ipynb": blank,
        "homework1_half (1).ipynb": with_cells(
            blank, {"answer-1": answers["answer-1"], "answer-2": slip}
        ),
        "Copy of Homework 1 - wrong.ipynb": with_cells(
            blank, {"answer-1": wrong, "calculations": "# My reply is no."}
        ),
        "hard-coded.ipynb": with_cells(blank, hard_coded_answers(blank)),
        "loop.ipynb": with_cells(right, {"answer-4": LOOP}),
        "deaf.ipynb": with_cells(right, {"answer-4": DEAF_LOOP}),
        "crash.ipynb": with_cells(right, {"answer-3": "import os\nos._exit(1)"}),
        "untidy.ipynb.txt": with_cells(untidy(right), {"title": "# My homework"}),
        "other.ipynb": new_notebook(cells=[new_markdown_cell("# Homework 2")]),
    }
    for name, notebook in notebooks.items():
        (inbox / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, inbox / name)
    with zipfile.ZipFile(inbox / "colab.zip", "w") as archive:
        archive.writestr("Copy_of_homework1.ipynb", saved_by_colab(right))
        archive.writestr("sketch.png", b"\x89PNG")
    (inbox / "=scan.pdf").write_bytes(b"%PDF-1.7\n\xff\xfe")
    (inbox / ".DS_Store").write_bytes(b"\0")


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    """Homework 1 after it was set, handed in and marked once."""
    folder = tmp_path_factory.mktemp("a lecturer")
    assert "seed is short" in succeed(folder, "homework", "SEED=2026")
    assert "have changed" in succeed(folder, "homework", f"SEED={SEED}")
    homework = Homework(folder / "_homework", "homework1")
    with (homework.course / "nbgrader_config.py").open("a") as file:
        file.write(SHORT_LIMIT)
    (homework.course / "class.txt").write_text("Zoë Right\nNever Seen\n\n", "utf-8")
    hand_in(homework, folder / "week 1")
    before = contents(folder / "week 1")
    succeed(folder, "marks", "HOMEWORK=1", "FROM=week 1")
    assert contents(folder / "week 1") == before
    return homework


@pytest.fixture(scope="module")
def table(week):
    return read_table(week)


@pytest.mark.parametrize(
    ("student", "status", "points", "total", "note"),
    [
        ("zoë_right", "written answer to mark", "3,4,5,3,", "", ""),
        ("blank", "marked", "0,0,0,0,0", "0", ""),
        ("half", "marked", "3,3,0,0,0", "6", "not marked: homework1_half.ipynb"),
        ("wrong", "written answer to mark", "0,0,0,0,", "", ""),
        ("hard_coded", "marked", "0,0,0,0,0", "0", ""),
        ("loop", "written answer to mark", "3,4,5,0,", "", "answer-4 ran out of time"),
        ("deaf", "stuck", ",,,,", "", "answer-4 could not be interrupted"),
        ("crash", "crashed", ",,,,", "", "died in the cell homework1-answer-3"),
        ("untidy", "written answer to mark", "3,4,5,3,", "", "other numbers"),
        ("colab", "written answer to mark", "3,4,5,3,", "", "not marked: sketch.png"),
        ("other", "wrong notebook", ",,,,", "", "not homework1"),
        ("scan", "unreadable", ",,,,", "", "not a notebook"),
        ("never_seen", "missing", ",,,,", "", ""),
    ],
)
def test_each_kind_of_submission(table, student, status, points, total, note):
    row = table[student]
    assert (row["status"], row["total"], row["out_of"]) == (status, total, "20")
    assert ",".join(row[question] for question in QUESTIONS) == points
    assert note in row["notes"] if note else row["notes"] == ""


def test_the_table_has_no_other_rows_and_no_formula(table):
    assert len(table) == 13
    assert table["scan"]["file"] == "'=scan.pdf"


def test_students_get_no_answers_and_nobody_gets_the_seed(week):
    released = contents(week.course / "release")
    assert len(released) == len(list((ROOT / "assessment/homework").glob("*.ipynb")))
    for text in released.values():
        for secret in (b"SOLUTION", b"HIDDEN", b"Marking guide", b"drawn.", b"rng", b"award_p"):
            assert secret not in text.replace(b"def award_points", b"")
    assert not any(b"$HOME" in text for text in contents(week.course).values())


@pytest.mark.parametrize("number", [2, 3, 4])
def test_the_model_answers_of_the_other_weeks_earn_every_point(week, tmp_path, number):
    homework = Homework(tmp_path / "_homework", f"homework{number}")
    shutil.copytree(week.course, homework.course)
    answers = model_answers(nbformat.read(homework.source, 4))
    (tmp_path / "in").mkdir()
    right = with_cells(nbformat.read(homework.release, 4), answers)
    nbformat.write(right, tmp_path / "in/right.ipynb")
    succeed(tmp_path, "marks", f"HOMEWORK={number}", "FROM=in")
    row = read_table(homework)["right"]
    assert [row[name] for name in [*QUESTIONS, "notes"]] == ["3", "4", "5", "3", "", ""]


def test_run_all_on_the_blank_version_shows_no_error(week):
    cells = nbformat.read(week.autograded("blank"), 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert "error" not in {output.output_type for output in outputs}
    assert any("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["homework"], "needs a seed"),
        (["homework", f"SEED={SEED[2:]}"], "has submissions"),
        (["marks", "HOMEWORK=9"], "HOMEWORK=1"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(week, arguments, message):
    before = contents(week.course)
    result = make(week.course.parent, *arguments)
    assert result.returncode and message in result.stderr and "Traceback" not in result.stderr
    assert contents(week.course) == before


@contextlib.contextmanager
def formgrader(folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = f"--no-browser --allow-root --port={port} --IdentityProvider.token=test"
    options += " --ServerApp.port_retries=0"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def request(path, method="GET", **body):
        address = f"http://127.0.0.1:{port}/{path}"
        data = json.dumps(body).encode() if body else None
        headers = {"Authorization": "token test"}
        with opener.open(urllib.request.Request(address, data, headers, method=method)) as reply:
            return reply.read().decode()

    command = make_command(folder, "formgrader", f"JUPYTER_ARGS={options}")
    with subprocess.Popen(command, start_new_session=True) as server:
        try:
            deadline = time.monotonic() + 120
            while server.poll() is None and time.monotonic() < deadline:
                with contextlib.suppress(OSError):
                    request("api/status")
                    break
                time.sleep(0.3)
            yield request
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGTERM)


def test_hand_marks_survive_a_new_build_and_a_second_marking(week, table, tmp_path):
    again = Homework(tmp_path / "_homework", week.name)
    shutil.copytree(week.course, again.course)
    with formgrader(tmp_path) as request:
        listed = json.loads(request("formgrader/api/submitted_notebooks/homework1/homework1"))
        (submission,) = [entry["id"] for entry in listed if entry["student"] == "zoë_right"]
        assert "risk&lt; script&gt;is lower" in request(f"formgrader/submissions/{submission}/")
        grades = json.loads(request(f"formgrader/api/grades?submission_id={submission}"))
        (written,) = [grade["id"] for grade in grades if grade["needs_manual_grade"]]
        request(f"formgrader/api/grade/{written}", "PUT", manual_score=3.5)

    kept = ["submitted", "autograded", "marks", "records", "release"]
    before = [contents(again.course / name) for name in kept]
    succeed(tmp_path, "homework", f"SEED={SEED}")
    assert [contents(again.course / name) for name in kept] == before

    # One student hands in again, and the lecturer repairs one notebook and removes another.
    right = nbformat.read(again.submitted("zoë_right"), 4)
    inbox = shutil.copytree(week.course.parent / "week 1", tmp_path / "week 1")
    nbformat.write(with_cells(right, {"answer-4": ""}), inbox / "zoë right (2).ipynb")
    nbformat.write(with_cells(right, {"answer-3": ""}), again.submitted("crash"))
    shutil.rmtree(again.submitted("deaf").parent)
    (inbox / "deaf.ipynb").unlink()
    output = succeed(tmp_path, "marks", "HOMEWORK=1", "FROM=week 1")

    second = read_table(again)
    assert "Marking half" not in output and second["half"] == table["half"]
    assert (second["zoë_right"]["question-5"], second["zoë_right"]["total"]) == ("3.5", "15.5")
    assert "which were kept" in second["zoë_right"]["notes"]
    assert week.submitted("zoë_right").read_bytes() in contents(again.records("zoë_right")).values()
    succeed(tmp_path, "feedback", "HOMEWORK=1")
    assert "15.5 / 20" in (again.course / "feedback/zoë_right/homework1/homework1.html").read_text()
    assert [second["crash"][question] for question in QUESTIONS] == ["3", "4", "0", "3", ""]


@pytest.fixture
def one_student(week, tmp_path):
    """A copy of the marked course, in which only Zoë has handed in."""
    homework = Homework(tmp_path / "_homework", week.name)
    shutil.copytree(week.course, homework.course)
    for student in set(homework.students()) - {"zoë_right"}:
        shutil.rmtree(homework.submitted(student).parent)
    return homework


def test_a_changed_answer_has_no_total_until_it_is_marked_again(one_student, tmp_path):
    def marks(*arguments):
        succeed(tmp_path, "marks", "HOMEWORK=1", *arguments)
        row = read_table(one_student)["zoë_right"]
        return row["status"], row["question-5"], row["total"]

    late = nbformat.read(one_student.submitted("zoë_right"), 4)
    cell(late, "question-5").source = "I have changed my mind."
    (tmp_path / "late").mkdir()
    nbformat.write(late, tmp_path / "late/zoë right.ipynb")
    with formgrader(tmp_path) as request:
        listed = json.loads(request("formgrader/api/submitted_notebooks/homework1/homework1"))
        (submission,) = [entry["id"] for entry in listed if entry["student"] == "zoë_right"]
        grades = json.loads(request(f"formgrader/api/grades?submission_id={submission}"))
        (written,) = [grade["id"] for grade in grades if grade["needs_manual_grade"]]
        request(f"formgrader/api/grade/{written}", "PUT", manual_score=4)
        assert marks("FROM=late") == marks() == ("changed answer to mark", "4", "")
        request(f"formgrader/api/grade/{written}", "PUT", manual_score=4)  # as Resolve does
    assert marks() == ("marked", "4", "19")


def test_a_table_that_was_saved_in_a_spreadsheet_is_kept(one_student, tmp_path):
    edited = "student;question-5\r\nzoë_right;4,5\r\n".encode("cp1252")
    one_student.table.write_bytes(edited)
    assert "homework1_edited_1.csv" in succeed(tmp_path, "marks", "HOMEWORK=1")
    assert "edited" not in succeed(tmp_path, "marks", "HOMEWORK=1")
    assert one_student.table.with_stem("homework1_edited_1").read_bytes() == edited
    assert read_table(one_student)["zoë_right"]["question-1"] == "3"


def test_a_class_list_in_another_encoding_is_not_misread(one_student, tmp_path):
    (one_student.course / "class.txt").write_text("Zoë Right", "cp1252")
    assert "class.txt with the encoding UTF-8" in make(tmp_path, "marks", "HOMEWORK=1").stderr
