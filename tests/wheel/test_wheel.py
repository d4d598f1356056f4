"""What a build packs, from a checkout in which a reader has worked."""

import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STRAYS = [
    "predictions.npz",
    "floor-1.png",
    "Untitled.ipynb",
    "10_my_private_model.ipynb",
    "03_uncorrelated_errors-Copy1.ipynb",
    ".ipynb_checkpoints/00_start_here-checkpoint.ipynb",
]
TRACKED = subprocess.check_output(["git", "ls-files"], cwd=ROOT / "notebooks", text=True)
LESSONS = set(TRACKED.split())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The wheel of the checkout, its source archive, and the wheel of that archive."""
    checkout = tmp_path_factory.mktemp("checkout")
    for name in ("tta_lib", "jupyter", "assessment"):
        shutil.copytree(ROOT / name, checkout / name)
    (checkout / "notebooks" / ".ipynb_checkpoints").mkdir(parents=True)
    singles = ["pyproject.toml", "README.md", "LICENSE", "tta_server.py"]
    for name in singles + [f"notebooks/{lesson}" for lesson in LESSONS]:
        shutil.copy(ROOT / name, checkout / name)
    for name in STRAYS:
        (checkout / "notebooks" / name).write_text("the reader's own")
    for options in (["--wheel", "--out-dir", "direct"], ["--out-dir", "archived"]):
        command = [sys.executable, "-m", "uv", "build", "--quiet", *options]
        subprocess.run(command, cwd=checkout, check=True)
    return checkout


@pytest.fixture(params=["direct", "archived"])
def packed(request, built):
    with zipfile.ZipFile(next((built / request.param).glob("*.whl"))) as wheel:
        return wheel.namelist()


def below(folder, names):
    return {name.partition(folder)[2] for name in names if folder in name}


def test_the_wheel_packs_the_lessons_and_nothing_beside_them(packed):
    assert below("tta_lib/notebooks/", packed) == LESSONS, "list each lesson in pyproject.toml"


def test_so_does_the_source_archive(built):
    with tarfile.open(next((built / "archived").glob("*.tar.gz"))) as archive:
        assert below("/notebooks/", archive.getnames()) == LESSONS


def marked_work(names):
    return [name for name in names if "assessment" in Path(name).parts]


def test_the_wheel_packs_no_marked_work(packed):
    assert marked_work(packed) == []


def test_nor_does_the_source_archive(built):
    with tarfile.open(next((built / "archived").glob("*.tar.gz"))) as archive:
        assert marked_work(archive.getnames()) == []


def test_the_wheel_holds_the_whole_library(packed):
    paths = [path for path in (ROOT / "tta_lib").rglob("*") if path.is_file()]
    names = {path.relative_to(ROOT).as_posix() for path in paths if path.suffix != ".pyc"}
    assert names | {"tta_server.py"} <= set(packed)


def test_the_wheel_gives_jupyter_two_extensions_and_no_settings(packed):
    extension = ROOT / "jupyter" / "extension"
    names = [path.relative_to(extension).as_posix() for path in extension.rglob("*.*")]
    assert below(".data/data/", packed) == {
        "etc/jupyter/jupyter_server_config.d/tta-course.json",
        *(f"share/jupyter/labextensions/tta-course/{name}" for name in names),
    }
