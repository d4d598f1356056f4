"""Lay out the sources for Sphinx as they lie in the repository, so that their links hold."""

import base64
import html
import io
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from PIL import Image

from tools.site.frames import Job
from tta_lib.explorers.catalogue import all_explorers
from tta_lib.widgets.text import FOOTER

LINK = re.compile(r"(!?)\[([^\[\]]*)\]\(([^()\s#]+)(#[^()\s]*)?\)")
FIGURE = """<figure class="tta-figure"><div class="tta-pan still">
<img src="../{figure}.png" width="{width}" height="{height}" alt="{alt}"></div>{script}
<label class="fit">Swipe the figure sideways, or <input type="checkbox"> see all of it</label>
</figure>"""
FOLDED = "<details><summary>The answer as a picture</summary>{}</details>"
INDEX = """# Test-time augmentation

In this course, every result is derived and then checked with code. The sliders on these pages
move through pictures that were drawn beforehand, so you need to install nothing. To change the
code or to have an exercise checked, [run the lessons as notebooks](README.md).

```{{toctree}}
:caption: Lessons
:titlesonly:

{lessons}
notebooks/glossary
```

```{{toctree}}
:caption: Manual
:titlesonly:

About and install <README>
{guides}
```
"""


def outputs(notebook: NotebookNode) -> list[NotebookNode]:
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def pictures(notebook: NotebookNode, name: str) -> Iterator[tuple[str, NotebookNode]]:
    """Each stored picture, with the name that it has on the site."""
    found = [output for output in outputs(notebook) if "image/png" in output.get("data", {})]
    return ((f"figures/{name}-{number}", output) for number, output in enumerate(found, 1))


def write_lesson(name: str, notebook: NotebookNode, source: Path, site: Path) -> list[Job]:
    """Turn each picture into HTML with its description. Return the explorers left to draw."""
    jobs = []
    (site / "figures").mkdir(parents=True, exist_ok=True)
    for output in outputs(notebook):  # a report shows its tables, on paper too
        if "text/html" in output.get("data", {}):
            output.data["text/html"] = output.data["text/html"].replace("<details", "<details open")
    for figure, output in pictures(notebook, name):
        still, script = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"]))), ""
        if "explorer" in (origin := output.metadata.get("tta_course", {})):
            still = still.crop((0, 0, still.width, still.height - FOOTER))  # it speaks of Jupyter
        if origin.get("explorer") in all_explorers():  # one declared in a cell stays a still
            jobs.append(Job(origin["explorer"], dict(origin["position"]), site / figure))
            script = f'<script defer src="../{figure}/frames.js"></script>'
        still.save(site / f"{figure}.png")
        about = {"figure": figure, "alt": html.escape(output.data["text/plain"]), "script": script}
        markup = FIGURE.format(width=still.width, height=still.height, **about)
        output.data = {"text/html": FOLDED.format(markup) if "answer" in origin else markup}
    (source / "notebooks").mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, source / "notebooks" / f"{name}.ipynb")
    return jobs


def with_local_links(text: str, folder: Path, root: Path, source: Path) -> str:
    """Bring along the files that Markdown in `folder` links to, and drop remote pictures."""

    def follow(link: re.Match[str]) -> str:
        is_picture, words, address, _ = link.groups()
        if re.match(r"\w+:|//", address):
            return words if is_picture else link[0]
        target = (folder / unquote(address)).resolve()
        if target.is_relative_to(root / "assessment"):
            sys.exit(
                f"The site was not built: a page in {folder} has the link {link[0]}, but nothing "
                "in assessment/ may be published. Name the file without a link."
            )
        if target.is_dir():  # a static site has no listings
            return words
        if target.is_file() and target.is_relative_to(root):
            copy_file(target, root, source)
        return link[0]

    return LINK.sub(follow, text)


def copy_file(path: Path, root: Path, source: Path) -> None:
    copy = source / path.relative_to(root)
    if copy.exists() or path.suffix == ".ipynb":  # write_lesson brings those
        return
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, copy)
    if path.suffix == ".md":
        text = with_local_links(path.read_text("utf-8"), path.parent, root, source)
        copy.write_text(text, "utf-8")


def write_manual(lessons: Mapping[str, NotebookNode], root: Path, source: Path) -> None:
    guides = sorted(root.glob("docs/*.md"))
    for path in [root / "README.md", root / "notebooks/glossary.md", *guides]:
        copy_file(path, root, source)
    for cell in (cell for notebook in lessons.values() for cell in notebook.cells):
        if cell.cell_type == "markdown":
            cell.source = with_local_links(cell.source, root / "notebooks", root, source)
    index = INDEX.format(
        lessons="\n".join(f"notebooks/{name}" for name in lessons),
        guides="\n".join(f"docs/{path.stem}" for path in guides),
    )
    (source / "index.md").write_text(index, "utf-8")
