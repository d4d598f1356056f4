"""Links of the manual must hold on a site that asks nothing of the internet."""

import nbformat
import pytest

from tools.site.pages import write_manual


def test_linked_files_come_along_and_remote_pictures_do_not(tmp_path):
    root, source = tmp_path / "root", tmp_path / "source"
    (root / "docs").mkdir(parents=True)
    (root / "code").mkdir()
    (root / "notebooks").mkdir()
    (root / "notebooks/glossary.md").touch()
    (root / "README.md").write_text(
        "[![Launch](https://example.org/badge.svg)](https://example.org/) [the code](code/)"
    )
    (root / "docs/guide.md").write_text("[back](../README.md#top) [credits](../code/CREDITS.md)")
    (root / "code/CREDITS.md").write_text("![a picture](picture.png)")
    (root / "code/picture.png").write_bytes(b"picture")
    (root / "code/unlinked.py").touch()

    write_manual({}, root, source)

    assert (source / "README.md").read_text() == "[Launch](https://example.org/) the code"
    assert {path.name for path in (source / "code").iterdir()} == {"CREDITS.md", "picture.png"}
    assert "docs/guide" in (source / "index.md").read_text()


@pytest.fixture
def root(tmp_path):
    """A checkout with marked work, to which nothing links yet."""
    pages = ["README.md", "notebooks/glossary.md", "docs/guide.md"]
    for name in [*pages, "assessment/exam.md", "assessment/homework/1.ipynb", "assessment/a.png"]:
        path = tmp_path / "root" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    return tmp_path / "root"


def test_marked_work_may_be_named_and_stays_off_the_site(root, tmp_path):
    (root / "docs/guide.md").write_text("The exam is in `assessment/exam.md`.")
    write_manual({}, root, tmp_path / "source")
    copied = {path.name for path in (tmp_path / "source").rglob("*.*")}
    assert copied == {"README.md", "glossary.md", "guide.md", "index.md"}


@pytest.mark.parametrize("in_lesson", [False, True])
@pytest.mark.parametrize(
    "link",
    [
        "[the exam](../assessment/exam.md#answers)",
        "[homework](../docs/../assessment/homework/1.ipynb)",
        "![a picture](../assessment/a.png)",
        "[the folder](../assessment/)",
    ],
)
def test_a_link_to_marked_work_is_refused(root, tmp_path, link, in_lesson):
    lesson = nbformat.v4.new_notebook()
    if in_lesson:
        lesson.cells.append(nbformat.v4.new_markdown_cell(link))
    else:
        (root / "docs/guide.md").write_text(link)
    with pytest.raises(SystemExit, match="nothing in assessment/ may be published") as refusal:
        write_manual({"01_lesson": lesson}, root, tmp_path / "source")
    assert link in str(refusal.value)
    assert not (tmp_path / "source/assessment").exists()
