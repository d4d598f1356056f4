"""Drive the course in a real JupyterLab and Chromium, apart from the user's own settings."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Locator, Page, sync_playwright

PATIENCE = 120  # seconds: a limit for a crowded machine, never a pause
SETTINGS = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
LAB_SETTINGS = ("JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR")
# The server answers these by asking the internet.
RELAYED = ("/lab/api/news", "/lab/api/update", "/lab/api/extensions")
EXTENSION = Path(__file__).parents[1] / "jupyter" / "extension"
PANEL = "window.jupyterapp.shell.currentWidget"


def find_chromium() -> str:
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        raise FileNotFoundError(
            "The program chromium is missing. Install Chromium or Google Chrome, or set the "
            "environment variable CHROMIUM to its path."
        )
    return program


@contextmanager
def chromium() -> Iterator[Browser]:
    """A headless browser that can reach nothing but this machine."""
    program = find_chromium()
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[offline])


@dataclass(frozen=True)
class Lab:
    url: str
    token: str
    home: Path

    @property
    def directory(self) -> Path:
        """The server's copy of the lessons. Other notebooks may be put there too."""
        return self.home / "lessons"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def start_lab(home: Path) -> Iterator[Lab]:
    """`tta-course lab` on a copy of the lessons, with all its files under `home`.

    It serves this checkout's extension, whichever one is installed.
    """
    shutil.copytree(EXTENSION, home / "extensions" / "tta-course", dirs_exist_ok=True)
    port, token, log = free_port(), secrets.token_hex(16), home / "server.log"
    folders = {name: str(home / name) for name in SETTINGS + LAB_SETTINGS}
    command = [sys.executable, "-m", "tta_lib.cli", "lab", str(home / "lessons"), "--"]
    command += ["--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    for app in ("LabApp", "JupyterNotebookApp"):
        command += [f"--{app}.expose_app_in_browser=True"]
        command += [f"--{app}.extra_labextensions_path={home / 'extensions'}"]
    environment = os.environ | folders | {"JUPYTER_TOKEN": token}
    runtime = home / "JUPYTER_RUNTIME_DIR"
    with serving(command, environment, log, lambda: _announced_url(runtime)) as url:
        yield Lab(url, token, home)


@contextmanager
def serving(
    command: list[str], environment: dict[str, str], log: Path, address: Callable[[], str | None]
) -> Iterator[str]:
    """Run a server, and give its address once `address` returns one."""
    with log.open("wb") as output:
        server = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (url := address()):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{log.read_text('utf-8')}")
            time.sleep(0.1)
        yield url
    finally:
        server.terminate()
        try:
            server.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            server.kill()


def _announced_url(runtime: Path) -> str | None:
    for path in runtime.glob("jpserver-*.json"):
        with suppress(ValueError, OSError):  # half written, or not listening yet
            about = json.loads(path.read_bytes())
            socket.create_connection(("127.0.0.1", about["port"])).close()
            return about["url"]
    return None


class Notebook:
    """A notebook open in JupyterLab, with every address asked for and every script error."""

    def __init__(self, page: Page, lab: Lab, name: str) -> None:
        self.page, self.lab, self.path = page, lab, lab.directory / name
        self.requests: list[str] = []
        self.script_errors: list[str] = []
        page.context.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.script_errors.append(str(error)))

    @property
    def cells(self) -> Locator:
        return self.page.locator(".jp-Notebook .jp-Cell")

    @property
    def explorers(self) -> Locator:
        return self.page.locator(".tta-explorer")

    def outside_requests(self) -> list[str]:
        ours = (self.lab.url, "data:", "blob:")
        return [
            url
            for url in self.requests
            if not url.startswith(ours) or urlsplit(url).path.startswith(RELAYED)
        ]

    def command(self, name: str) -> None:
        self.page.evaluate("async name => { await window.jupyterapp.commands.execute(name) }", name)

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")
        self.wait_until_drawn()

    def run_cell(self, index: int) -> None:
        self.page.evaluate(f"index => {{ {PANEL}.content.activeCellIndex = index }}", index)
        self.command("notebook:run-cell")
        self.wait_until_drawn()

    def ask_kernel(self, expression: str) -> str:
        """The repr of a Python expression, once the kernel has done all that came before."""
        reply = self.page.evaluate(
            f"""async answer => (await {PANEL}.sessionContext.session.kernel.requestExecute(
                {{code: "", silent: true, user_expressions: {{answer}}}}).done).content""",
            expression,
        )["user_expressions"]["answer"]
        if reply["status"] != "ok":
            raise RuntimeError(f"{expression}: {reply['ename']}: {reply['evalue']}")
        return reply["data"]["text/plain"]

    def wait_until_open(self) -> None:
        self.page.wait_for_function(
            f"""() => window.jupyterapp && !document.querySelector("#jupyterlab-splash")
                && {PANEL}?.sessionContext?.session?.kernel?.status === "idle" """,
            polling=100,
        )
        self.wait_until_drawn()

    def wait_until_drawn(self) -> None:
        """Until all text, widgets, pictures and fonts are on the page."""
        self.page.wait_for_function(
            f"""() => {PANEL}.content.widgets.every(cell => {{
                const outputs = [...cell.node.querySelectorAll(".jp-OutputArea-output")];
                const text = cell.node.querySelector(".jp-RenderedMarkdown");
                const pictures = [...cell.node.querySelectorAll(".jp-OutputArea img")];
                return cell.node.isConnected
                    && (cell.model.type !== "markdown" || text?.childElementCount)
                    && outputs.length >= (cell.model.outputs?.length ?? 0)
                    && outputs.every(output => output.hasChildNodes()
                        && !output.textContent.startsWith("Loading widget"))
                    && [...cell.node.querySelectorAll(".tta-explorer")].every(
                        explorer => explorer.querySelector("img"))
                    && pictures.every(picture => picture.complete && picture.naturalWidth);
            }}) && document.fonts.status === "loaded" """,
            polling=100,
        )
        next_frame(self.page)


def next_frame(page: Page) -> None:
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


@contextmanager
def open_notebook(
    browser: Browser, lab: Lab, name: str, *, notebook7: bool = False, windowing: str | None = None
) -> Iterator[Notebook]:
    """Open a notebook at 1280×720, in a fresh kernel and workspace, and run nothing."""
    # jupyterlab-deck remembers there that it was presenting.
    shutil.rmtree(lab.home / "JUPYTERLAB_SETTINGS_DIR", ignore_errors=True)
    if windowing:
        settings = lab.home / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab" / "notebook-extension"
        settings.mkdir(parents=True)
        chosen = json.dumps({"windowingMode": windowing})
        (settings / "tracker.jupyterlab-settings").write_text(chosen, "utf-8")
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(1000 * PATIENCE)
        notebook = Notebook(context.new_page(), lab, name)
        page, workspace = notebook.page, secrets.token_hex(4)
        try:
            route = "notebooks" if notebook7 else f"lab/workspaces/{workspace}/tree"
            page.goto(f"{lab.url}{route}/{name}?token={lab.token}")
            notebook.wait_until_open()
            yield notebook
        finally:
            page.close()
            headers = {"Authorization": f"token {lab.token}"}
            for session in context.request.get(f"{lab.url}api/sessions", headers=headers).json():
                if session["path"] == name:
                    context.request.delete(
                        f"{lab.url}api/sessions/{session['id']}", headers=headers
                    )
