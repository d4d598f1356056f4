"""Run a lesson from top to bottom in a fresh kernel."""

import re
import tempfile
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

CELL_TIMEOUT = 300  # seconds: far beyond any cell, even on a crowded server


class LessonError(Exception):
    """A lesson that did not run to its end. The message names the cell."""


def run_lesson(path: Path) -> NotebookNode:
    """The lesson with new outputs. The file is left as it is."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise LessonError(f"{path.name} is not a notebook: {error}") from None
    started = [0]
    # With no kernel folders to search, Jupyter takes this Python, whatever else is installed.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=CELL_TIMEOUT,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        on_cell_start=lambda cell, cell_index: started.append(cell_index),
    )
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            return client.execute(cwd=empty, cleanup_kc=True)
    except CellExecutionError as error:
        cause = f"{error.ename}: {error.evalue}"
    except CellTimeoutError:
        cause = f"It ran for more than {CELL_TIMEOUT} seconds."
    except DeadKernelError:
        cause = "The kernel died; it may have run out of memory."
    source = re.sub("(?m)^", "    ", notebook.cells[started[-1]].source)
    raise LessonError(f"{path.name} failed in cell {started[-1] + 1}:\n{source}\n{cause}")
