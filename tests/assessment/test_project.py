"""The marks of the project add up, and its program gives a file that the diagnosis accepts."""

import json
import re
import shlex
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from tests.assessment.papers import FOLD, PROJECTS


@pytest.fixture(params=PROJECTS, ids=lambda path: path.stem)
def brief(request):
    return request.param.read_text(encoding="utf-8")


def marks_by_criterion(text):
    marks = Counter()
    for criterion, number in re.findall(r"(?m)^\| (\w+) \| [^|]+ \| (\d+) \|$", text):
        marks[criterion] += int(number)
    return marks


def write_nuclei(root, pictures):
    """Noisy pictures with two bright squares each, in the folders of the real data."""
    rng = np.random.default_rng(0)
    for number in range(pictures):
        folder = root / "nuclei" / "stage1_train" / f"picture{number}"
        (folder / "images").mkdir(parents=True)
        (folder / "masks").mkdir()
        picture = rng.integers(0, 100, size=(256, 320), dtype=np.uint8)
        for nucleus, (top, left) in enumerate(rng.integers(0, 196, size=(2, 2))):
            mask = np.zeros_like(picture)
            mask[top : top + 60, left : left + 60] = 255
            picture[mask > 0] += 70
            Image.fromarray(mask).save(folder / "masks" / f"{nucleus}.png")
        Image.fromarray(picture).convert("RGBA").save(folder / "images" / f"{folder.name}.png")


def test_the_marking_guide_awards_the_marks_that_students_are_told(brief):
    (guide,) = FOLD.findall(brief)
    offered = marks_by_criterion(FOLD.sub("", brief))
    assert marks_by_criterion(guide) == offered
    assert f"carries {offered.total()} marks" in brief


@pytest.mark.slow
def test_the_program_and_the_command_give_a_diagnosis(brief, tmp_path, monkeypatch):
    write_nuclei(tmp_path, pictures=70)  # 60 for training, and 10 for validation
    monkeypatch.chdir(tmp_path)
    (program,) = re.findall(r"```python\n(.*?)```", brief, re.DOTALL)
    defined = {}
    exec(program, defined)

    tile = defined["tiles"][0]
    for how in defined["views"]:
        np.testing.assert_array_equal(defined["view"](np.copy, tile, *how), tile)

    (arguments,) = re.findall(r"```sh\ntta-course (.*)\n```", brief)
    command = [sys.executable, "-m", "tta_lib.cli", *shlex.split(arguments), "--json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert report["warnings"] == []
    assert (report["n"], report["n_groups"], report["baseline"]) == (40, 10, "identity")
