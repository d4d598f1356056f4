"""Whose file is it, and is anything lost?"""

import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from tools.homework.collect import collect
from tools.homework.folders import Homework, HomeworkError
from tools.homework.owners import owner


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("homework1_first_last.ipynb", "first_last"),
        ("First Last - Homework 1 (2).ipynb", "first_last"),
        ("Copy of homework1_s0123-Copy1.ipynb", "s0123"),
        ("Copy_of_homework1_s0123.ipynb", "s0123"),
        ("s0123 copy 2.ipynb", "s0123"),
        ("s0123 - Copy.ipynb", "s0123"),
        ("s0123.ipynb.txt", "s0123"),
        ("First Last_987_assignsubmission_file/a/Untitled.ipynb", "first_last"),
        ("First Last_987_assignsubmission_onlinetext_/onlinetext.html", "first_last"),
        ("lastfirst_LATE_1234_567890_my work-1.ipynb", "lastfirst"),
        ("Homework 1_s0123_attempt_2026-10-01-12-00-00_work.ipynb", "s0123"),
        ("homework1_2026_0123_first.ipynb", "2026_0123_first"),
        ("s0123.zip/homework1.ipynb", "s0123"),
        ("Zoe\u0308.ipynb", "zoë"),
        ("--[a]*.ipynb", "a"),
        ("homework1.ipynb", "unnamed_homework1"),
        ("homework1 (1).ipynb", "unnamed_homework1_1"),
        ("Untitled (1).ipynb", "unnamed_untitled_1"),
        ("homework1_your_name (1).ipynb", "unnamed_homework1_your_name_1"),
    ],
)
def test_the_owner_of_a_file(path, student):
    assert owner(Path(path))[0] == student


def write(path, title):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(title)]), path)
    return path


@pytest.fixture
def homework(tmp_path):
    homework = Homework(tmp_path / "course", "homework1")
    write(homework.release, "# Homework 1")
    return homework


def test_the_homework_is_preferred_to_newer_files_of_other_kinds(homework, tmp_path):
    right = write(tmp_path / "in/a/work.ipynb", "# Homework 1")
    write(tmp_path / "in/a/notes (3).ipynb", "# Notes")
    write(tmp_path / "in/a/.ipynb_checkpoints/work (4).ipynb", "# Homework 1, older")
    (tmp_path / "in/a/work (5).ipynb").write_text("[]")
    collect(homework, tmp_path / "in")
    assert homework.submitted("a").read_bytes() == right.read_bytes()


def test_the_folder_of_another_week_replaces_nothing(homework, tmp_path):
    write(tmp_path / "in/a.ipynb", "# Homework 2")
    with pytest.raises(HomeworkError, match="nothing was collected"):
        collect(homework, tmp_path / "in")
    assert homework.students() == []


def test_a_late_file_that_is_not_the_homework_does_not_replace_it(homework, tmp_path):
    right = write(tmp_path / "in/a.ipynb", "# Homework 1")
    write(tmp_path / "late/a.ipynb", "# Notes")
    write(tmp_path / "late/b.ipynb", "# Homework 1")
    collect(homework, tmp_path / "in")
    collect(homework, tmp_path / "late")
    assert homework.submitted("a").read_bytes() == right.read_bytes()


def test_a_folder_that_only_wraps_the_submissions_is_not_a_student(homework, tmp_path):
    write(tmp_path / "in/unzipped/a.ipynb", "# Homework 1")
    write(tmp_path / "in/unzipped/b.ipynb", "# Homework 1")
    with pytest.raises(HomeworkError, match="several students"):
        collect(homework, tmp_path / "in")
    collect(homework, tmp_path / "in/unzipped")
    assert homework.students() == ["a", "b"]


@pytest.mark.parametrize("inside", [".", "in"], ids=["flat", "wrapped"])
def test_a_zip_file_with_a_students_zip_file_in_it(homework, tmp_path, inside):
    write(tmp_path / "download/in/a.ipynb", "# Homework 1")
    zipped = write(tmp_path / "b/week 1/work.ipynb", "# Homework 1, zipped")
    shutil.make_archive(tmp_path / "download/in/b", "zip", tmp_path / "b")
    (tmp_path / "download/in/c.zip").write_bytes(b"PK, but cut off")
    root = tmp_path / ("download" if inside == "in" else "download/in")
    collect(homework, Path(shutil.make_archive(tmp_path / "all", "zip", root)))
    assert homework.students() == ["a", "b", "c"]
    assert homework.submitted("b").read_bytes() == zipped.read_bytes()


def test_namesakes_are_two_students(homework, tmp_path):
    for number in (11, 12):
        write(tmp_path / f"in/Same Name_{number}_assignsubmission_file/a.ipynb", "# Homework 1")
    collect(homework, tmp_path / "in")
    assert homework.students() == ["same_name_11", "same_name_12"]


@pytest.mark.parametrize(
    ("downloads", "owners"),
    [
        ([[11], [12]], {"same_name": 11, "same_name_12": 12}),
        ([[12], [11, 12]], {"same_name": 12, "same_name_11": 11}),
        ([[11, 12], [12]], {"same_name_11": 11, "same_name_12": 12}),
    ],
)
def test_namesakes_stay_apart_when_one_of_them_is_late(homework, tmp_path, downloads, owners):
    for day, numbers in enumerate(downloads):
        for number in numbers:
            path = tmp_path / f"{day}/Same Name_{number}_assignsubmission_file/a.ipynb"
            write(path, f"# Homework 1, by {number}")
        collect(homework, tmp_path / str(day))
    assert homework.students() == sorted(owners)
    for student, number in owners.items():
        assert f"by {number}" in homework.submitted(student).read_text()


class NameFromAMac(zipfile.ZipInfo):
    def _encodeFilenameFlags(self):
        return self.filename.encode(), self.flag_bits  # UTF-8, without the flag that says so


@pytest.mark.parametrize("entry", [NameFromAMac, zipfile.ZipInfo])
@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["week/Jose\u0301.ipynb", "week/李伟.ipynb", "week/Zoë.ipynb"], ["josé", "zoë", "李伟"]),
        (["late/homework1_s0123.ipynb"], ["s0123"]),
        (["s0123/work.ipynb"], ["s0123"]),
        (["s0123/homework1.ipynb"], ["s0123"]),
        (["First Last_987_assignsubmission_file/homework1_me.ipynb"], ["first_last"]),
    ],
)
def test_the_zip_file_of_a_folder(homework, tmp_path, entry, names, students):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name in names:
            archive.writestr(entry(name), homework.release.read_bytes())
            archive.writestr(entry(f"__MACOSX/{name.replace('/', '/._')}"), b"\0\5")
    collect(homework, tmp_path / "all.zip")
    assert homework.students() == students


def test_a_path_that_does_not_exist_is_named(homework, tmp_path):
    with pytest.raises(HomeworkError, match="nowhere is neither a folder nor a zip"):
        collect(homework, tmp_path / "nowhere")
