"""Choose a lesson's cells for the site, and make them true on a page that has no kernel."""

import html
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.address.urls import Address
from tta_lib.course import editions

RUN_ELSEWHERE = (
    "*This page cannot run code or check an answer. For that, and for the steps that need a "
    "running notebook, {ways}.*"
)


def published(lesson: Path) -> NotebookNode:
    """The lesson without what the lecturer wrote only for themselves."""
    notebook = nbformat.read(lesson, as_version=4)
    editions.remove_speakers_notes(notebook)
    return notebook


def about_added_cells(lesson: Path) -> list[str]:
    added = editions.added_cells(published(lesson))
    return [
        f"{lesson.name} has a cell that you added, which is on the site: {it!r}" for it in added
    ]


def adapt(notebook: NotebookNode, lesson: str, address: Address) -> None:
    cells = [cell for cell in notebook.cells if not _tagged(cell, "setup")]
    ways = _ways_to_run(lesson, address)
    notice = RUN_ELSEWHERE.format(ways=ways)
    for cell in cells:
        if _tagged(cell, "needs-kernel"):
            cell.source = notice
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata["tags"] = sorted({*cell.metadata.get("tags", []), "hide-input"})
    cells.insert(1, nbformat.v4.new_markdown_cell(f"To run this lesson yourself, {ways}."))
    notebook.cells = cells


def _tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _ways_to_run(lesson: str, address: Address) -> str:
    # As HTML, since Sphinx turns a Markdown link to a notebook into a link to its page.
    download = f'<a href="{html.escape(lesson)}" download>download the notebook</a>'
    at_home = f"{download} and [open it in Jupyter](../README.md)"
    hosts = " or ".join(address.host_links(lesson))
    return f"open it in {hosts}, or {at_home}" if hosts else at_home
