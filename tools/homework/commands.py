"""Runs one of nbgrader's commands in a process of its own."""

import contextlib
import multiprocessing
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import psutil

# Importing nbgrader takes longer than marking a notebook, so the processes share one import.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["nbgrader.apps.nbgraderapp"])


@dataclass(frozen=True)
class Outcome:
    succeeded: bool
    timed_out: bool
    log: str


def nbgrader(course: Path, *arguments: str, seconds: float | None = None) -> Outcome:
    with tempfile.NamedTemporaryFile() as log:
        process = PROCESSES.Process(target=launch, args=(course.resolve(), arguments, log.name))
        process.start()
        process.join(seconds)
        timed_out = process.is_alive()
        if timed_out:
            end_with_its_kernel(psutil.Process(process.pid))
            process.join()
        return Outcome(process.exitcode == 0, timed_out, log.read().decode(errors="replace"))


def launch(course: Path, arguments: tuple[str, ...], log: str) -> None:
    from nbgrader.apps.nbgraderapp import NbGraderApp

    os.chdir(course)
    # nbgrader looks for the program alembic on the path.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    # A student's "!pip install" from Colab should not change the packages that mark the others.
    os.environ.update(PIP_DRY_RUN="1", PIP_NO_INDEX="1")
    with Path(log).open("ab") as file:
        os.dup2(file.fileno(), sys.stdout.fileno())
        os.dup2(file.fileno(), sys.stderr.fileno())
    NbGraderApp.launch_instance(list(arguments))


def end_with_its_kernel(process: psutil.Process) -> None:
    for member in [*process.children(recursive=True), process]:
        with contextlib.suppress(psutil.NoSuchProcess):
            member.kill()
