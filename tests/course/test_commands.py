"""`tta-course copy`, `check` and `lab`."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import nbformat
import pytest

from tta_lib import cli
from tta_lib.course import copies, editions, files, launch

NAMES = [path.name for path in files.lessons()]


def tags_in(path):
    cells = json.loads(path.read_bytes())["cells"]
    return [tag for cell in cells for tag in cell["metadata"].get("tags", [])]


def test_copy_fills_the_folder_itself(tmp_path):
    target = tmp_path / "new" / "my lessons é"
    assert cli.main(["copy", str(target)]) == 0
    assert sorted(path.name for path in target.iterdir()) == [copies.RECORD, *NAMES, *files.PAGES]
    assert all((target / path.name).read_bytes() == path.read_bytes() for path in files.lessons())


@pytest.mark.parametrize("flags", [[], ["--no-solutions"]])
def test_every_link_holds_in_a_copied_folder(tmp_path, flags):
    cli.main(["copy", str(tmp_path / "copy"), *flags])
    texts = [path.read_text("utf-8") for path in (tmp_path / "copy").iterdir()]
    links = {link for text in texts for link in re.findall(r"\]\(([\w./-]+\.\w+)[)#]", text)}
    assert "credits.md" in links
    assert [link for link in links if not (tmp_path / "copy" / link).is_file()] == []


@pytest.mark.parametrize("flags", [[], ["--no-solutions"]])
def test_copy_keeps_what_the_reader_changed(tmp_path, capsys, flags):
    (tmp_path / NAMES[1]).write_text("my work")
    assert cli.main(["copy", str(tmp_path), *flags]) == 0
    assert (tmp_path / NAMES[1]).read_text() == "my work"
    assert f"Kept your {NAMES[1]}" in capsys.readouterr().out


def test_the_handout_has_every_exercise_and_no_solution(tmp_path):
    cli.main(["copy", str(tmp_path)])
    cli.main(["copy", str(tmp_path), "--no-solutions"])
    cli.main(["copy", str(tmp_path)])  # as `lab` does: it must not bring the solutions back
    for path in files.lessons()[1:]:
        handout = tmp_path / path.name
        nbformat.validate(json.loads(handout.read_bytes()))
        assert "solution" in tags_in(path)
        assert tags_in(handout) == [tag for tag in tags_in(path) if tag != "solution"]
        assert "<summary>Solution" not in handout.read_text(encoding="utf-8")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Lessons of the course that a test may change."""
    folder = shutil.copytree(files.lessons_directory(), tmp_path / "notebooks")
    monkeypatch.setattr(files, "lessons_directory", lambda: folder)
    return folder


@pytest.fixture
def lab(monkeypatch):
    monkeypatch.setattr(launch, "open_lab", lambda *_: 0)
    return lambda folder: cli.main(["lab", str(folder)])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_lecturers_answers_stay_out_of_a_handout(checkout, tmp_path, capsys):
    cli.main(["copy", str(tmp_path / "before"), "--no-solutions"])
    lesson = json.loads((checkout / NAMES[2]).read_bytes())
    cell = next(cell for cell in lesson["cells"] if 'check("2.1"' in "".join(cell["source"]))
    cell["source"] = ["mine = lambda b: (1 + b**2 / 4, 1 + b**2 / 2)\n", 'check("2.1", mine)']
    cell["outputs"][0]["text"] = ["Exercise 2.1: correct, on all 3 inputs.\n"]
    (checkout / NAMES[2]).write_text(json.dumps(lesson))
    assert cli.main(["copy", str(tmp_path / "after"), "--no-solutions"]) == 0
    assert contents(tmp_path / "after") == contents(tmp_path / "before")

    lesson["cells"].append(cell | {"metadata": {}, "id": "added"})
    (checkout / NAMES[2]).write_text(json.dumps(lesson))
    assert cli.main(["copy", str(tmp_path / "refused"), "--no-solutions"]) == 2
    assert "answers to 2.1" in capsys.readouterr().err and not (tmp_path / "refused").exists()


def edit(path, change):
    lesson = json.loads(path.read_bytes())
    change(lesson["cells"])
    path.write_text(json.dumps(lesson))


def test_speakers_notes_stay_out_and_other_added_cells_are_named(checkout, tmp_path, capsys):
    cli.main(["copy", str(tmp_path / "clean"), "--no-solutions"])
    assert "Warning" not in capsys.readouterr().out
    note = nbformat.v4.new_markdown_cell(
        "Pause here", metadata={"slideshow": {"slide_type": "notes"}}
    )
    scratch = nbformat.v4.new_code_cell("# the answer\n(1 + rho) / (2 * k)")
    edit(checkout / NAMES[3], lambda cells: cells.extend([note, scratch]))
    assert cli.main(["copy", str(tmp_path / "out"), "--no-solutions"]) == 0
    assert "Pause here" not in (tmp_path / "out" / NAMES[3]).read_text("utf-8")
    assert capsys.readouterr().out.endswith(f"\n  {NAMES[3]}: '# the answer (1 + rho) / (2 * k)'\n")


def test_the_speakers_words_stay_out_of_a_handout(checkout, tmp_path):
    lesson = checkout / NAMES[3]
    before = editions.handout(lesson)
    edit(lesson, lambda cells: [cell["metadata"].update(say="Pause here") for cell in cells])
    assert cli.main(["copy", str(tmp_path / "out"), "--no-solutions"]) == 0
    assert (tmp_path / "out" / NAMES[3]).read_bytes() == before
    assert b'"say":' not in before and b"Pause here" in lesson.read_bytes()


def test_marked_work_stays_out_of_a_handout(checkout, tmp_path):
    marked = checkout.with_name("assessment")
    marked.mkdir()
    for name in ("exam.md", "01_homework.ipynb"):
        (marked / name).write_text("the marking guide")
    assert cli.main(["copy", str(tmp_path / "out"), "--no-solutions"]) == 0
    handout = contents(tmp_path / "out")
    assert set(handout) == {copies.RECORD, *NAMES, *files.PAGES}
    assert not any(b"the marking guide" in content for content in handout.values())


@pytest.mark.parametrize("flags", [[], ["--no-solutions"]])
def test_only_the_courses_lessons_are_copied(checkout, tmp_path, flags):
    for stray in ("99_exam_answers.ipynb", NAMES[3].replace(".", "-Copy1.")):
        shutil.copy(checkout / NAMES[3], checkout / stray)
    cli.main(["copy", str(tmp_path / "out"), *flags])
    assert sorted(path.name for path in (tmp_path / "out").glob("*.ipynb")) == NAMES


@pytest.mark.parametrize("flags", [[], ["--no-solutions"]])
@pytest.mark.parametrize("stored_again", [False, True])
def test_an_untouched_copy_is_updated_and_an_edited_one_kept(
    checkout, tmp_path, flags, stored_again
):
    out = tmp_path / "out"
    cli.main(["copy", str(out), *flags])
    edit(out / NAMES[4], lambda cells: cells[0].update(source="My own words"))
    for name in NAMES[3:5]:
        lesson = json.loads((checkout / name).read_bytes())
        lesson["cells"][0]["source"] = "A corrected sentence"
        if stored_again:
            editions.stamp(lesson)
        (checkout / name).write_text(json.dumps(lesson))
    for _ in range(2):
        assert cli.main(["copy", str(out), *flags]) == 0
        assert "A corrected sentence" in (out / NAMES[3]).read_text("utf-8")
        assert "My own words" in (out / NAMES[4]).read_text("utf-8")


@pytest.mark.parametrize("flags", [[], ["--no-solutions"]])
def test_lessons_can_be_handed_out_a_week_at_a_time(tmp_path, lab, flags):
    assert cli.main(["copy", str(tmp_path), "--lessons", "03,06", *flags]) == 0
    assert cli.main(["copy", str(tmp_path), "--lessons", "9, 4", *flags]) == lab(tmp_path) == 0
    assert sorted(path.name[:2] for path in tmp_path.glob("*.ipynb")) == ["03", "04", "06", "09"]


@pytest.mark.parametrize("numbers", ["", "03,99", "3-6", "three"])
def test_a_wrong_choice_of_lessons_writes_nothing(tmp_path, capsys, numbers):
    assert cli.main(["copy", str(tmp_path / "out"), "--lessons", numbers]) == 2
    assert "such as 03,06" in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize("kept", [NAMES[:1], NAMES[2:4]])
def test_a_handout_stays_as_the_lecturer_left_it(tmp_path, lab, kept):
    cli.main(["copy", str(tmp_path), "--no-solutions"])
    for name in set(NAMES) - set(kept):
        (tmp_path / name).unlink()
    before = contents(tmp_path)
    assert lab(tmp_path) == cli.main(["copy", str(tmp_path)]) == 0
    assert contents(tmp_path) == before


def test_solutions_in_checkpoints_are_named(tmp_path, capsys):
    cli.main(["copy", str(tmp_path)])
    checkpoint = tmp_path / ".ipynb_checkpoints" / "02_upper_bound-checkpoint.ipynb"
    checkpoint.parent.mkdir()
    shutil.copy(tmp_path / NAMES[2], checkpoint)
    cli.main(["copy", str(tmp_path), "--no-solutions"])
    assert capsys.readouterr().out.endswith(f"share the folder.\n  {checkpoint}\n")


def test_lessons_of_an_earlier_release_are_kept_and_newer_ones_offered(tmp_path, lab, capsys):
    old = json.loads(files.lessons()[3].read_bytes())
    del old["metadata"]["tta_course"]
    (tmp_path / NAMES[3]).write_text(json.dumps(old))
    before = contents(tmp_path)
    lab(tmp_path)
    assert contents(tmp_path) == before
    cli.main(["copy", str(tmp_path)])
    assert contents(tmp_path).items() > before.items()
    printed = capsys.readouterr().out
    assert printed.count("Lessons 03 in") == printed.count("tta-course copy NEW_DIR") == 2
    assert "Kept your" not in printed


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_copy_replaces_no_symbolic_link(checkout, tmp_path):
    links = [tmp_path / name for name in NAMES[1:3]]
    links[0].symlink_to(checkout / NAMES[1])
    links[1].symlink_to(tmp_path / "missing")
    before = contents(checkout)
    assert cli.main(["copy", str(tmp_path), "--no-solutions"]) == 0
    assert all(link.is_symlink() for link in links) and contents(checkout) == before


def test_copy_refuses_a_file_and_the_source_folder(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert cli.main(["copy", str(tmp_path / "file")]) == 2
    assert cli.main(["copy", str(files.lessons_directory()), "--no-solutions"]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 2


@pytest.mark.slow
def test_check_names_the_failing_cell_and_goes_on(tmp_path, capsys):
    for name, last in [
        ("01_bad", "assert x == 2, 'not two'"),
        ("02_good", "open('03_damaged.ipynb')"),
    ]:
        cells = [nbformat.v4.new_code_cell(source) for source in ("x = 1", last)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / f"{name}.ipynb")
    (tmp_path / "03_damaged.ipynb").write_text("{")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cli.main(["check", str(tmp_path)]) == 1
    printed = capsys.readouterr().out
    assert "01_bad.ipynb failed in cell 2" in printed and "not two" in printed
    assert "02_good.ipynb ok" in printed and "03_damaged.ipynb is not a notebook" in printed
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_check_of_an_empty_folder_is_no_success(tmp_path):
    assert cli.main(["check", str(tmp_path)]) == 2


@pytest.mark.parametrize("damage", ["", "[]", '{"nbformat": 4, "cells": [7]}', '{"nbformat": 9}'])
def test_a_broken_notebook_takes_one_line(tmp_path, capfd, damage):
    (tmp_path / "01_broken.ipynb").write_text(damage)
    assert cli.main(["check", str(tmp_path)]) == 1
    printed, errors = capfd.readouterr()
    assert "is not a notebook" in printed and len(printed.splitlines()) == 3 and not errors


@pytest.mark.skipif(os.name == "nt", reason="no SIGINT to send")
@pytest.mark.slow
def test_ctrl_c_during_check_takes_one_line(tmp_path):
    cell = nbformat.v4.new_code_cell("open('started', 'w')\nimport time\ntime.sleep(200)")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "01_slow.ipynb")
    command = [sys.executable, "-m", "tta_lib.cli", "check", str(tmp_path)]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a runner may ignore it
    ) as run:
        while not (tmp_path / "started").exists() and run.poll() is None:
            time.sleep(0.1)
        run.send_signal(signal.SIGINT)
        assert run.communicate(timeout=60)[1] == "tta-course: interrupted.\n"
    assert run.returncode == 130
