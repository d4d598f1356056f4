"""From the hand to new pixels, in real JupyterLab and Chromium, near and over a slow line."""

import dataclasses
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import nbformat
import numpy as np
from playwright.sync_api import Locator, expect

from tools.bench.measure import Result
from tools.bench.rivals import timed_slider
from tools.bench.slow_line import SlowLine, slow_line
from tools.browser import Notebook, chromium, open_notebook, start_lab
from tta_lib.explorers.catalogue import all_explorers
from tta_lib.widgets.explorer import Explorer

ROUND_TRIP, PAUSE, AIMING = 0.1, 0.2, 0.3  # seconds; AIMING passes before the hand moves
PRESSES, STOCK_PRESSES = 7, 3
SET_UP = f"""import sys
sys.path.insert(0, {str(Path(__file__).resolve().parents[2])!r})
from tools.bench import rivals
from tta_lib.explorers.catalogue import all_explorers"""
ROW = "near {:3.0f} / {:4.0f} ms   far {:3.0f} / {:4.0f} ms   drag {:2} / {:2} of {:2} pictures"

# The clock stops at the first frame after the new picture has been decoded.
STOPWATCH = """cell => {
    window.stopwatch = new Promise(stop => {
        let start;
        window.addEventListener("keydown", event => { start = event.timeStamp },
            {capture: true, once: true});
        cell.addEventListener("load", async event => {
            await event.target.decode();
            requestAnimationFrame(() => stop(performance.now() - start));
        }, {capture: true, once: true});
        setTimeout(() => stop(null), 30000);
    });
}"""
COUNTER = """image => {
    const seen = new Set();
    (function look() {
        if (image.complete) seen.add(image.src);
        if (image.isConnected) requestAnimationFrame(look);
    })();
    return seen;
}"""


class Figures(NamedTuple):
    near: float  # milliseconds from a key to its picture
    near_stock: float
    far: float
    far_stock: float
    dragged: int  # pictures shown in a drag
    dragged_plain: int
    passed: int  # all the pictures that the drag passes


def _fresh(notebook: Notebook, rival: str) -> Locator:
    """A new copy, so that no position has been seen, with the mouse away from it."""
    notebook.page.mouse.move(0, 0)
    notebook.ask_kernel(f"globals().update(rival=rivals.{rival})")
    notebook.run_cell(1)
    output = notebook.cells.nth(1).locator(".jp-Cell-outputArea")
    output.locator("img").wait_for()
    notebook.wait_until_drawn()
    return output


def _slider(output: Locator, label: str) -> Locator:
    ours = output.get_by_role("slider", name=label, exact=True)
    return ours.or_(output.locator(".noUi-handle"))


def _press(notebook: Notebook, output: Locator, label: str, presses: int) -> float:
    page, times = notebook.page, []
    _slider(output, label).focus()
    time.sleep(AIMING)
    for press in range(presses):
        began = time.perf_counter()
        output.evaluate(STOPWATCH)
        page.keyboard.press("ArrowRight")
        times.append(page.evaluate("window.stopwatch"))
        if times[-1] is None:
            raise TimeoutError(f"No new picture after a key press on {label!r}.")
        phase = 0.003 * press  # meet the screen's frames in every phase
        time.sleep(max(0, began + PAUSE + phase - time.perf_counter()))
    return float(np.median(times))


def _drag(notebook: Notebook, output: Locator, label: str) -> int:
    """The new pictures on the screen during one second from one end to the other."""
    mouse, track = notebook.page.mouse, output.locator(".noUi-base")
    box = (track if track.count() else _slider(output, label)).bounding_box()
    y = box["y"] + box["height"] / 2
    mouse.move(box["x"] + 2, y)
    time.sleep(AIMING)
    seen = output.locator("img").evaluate_handle(COUNTER)
    # Playwright's own moves look for a drag-and-drop, and so come only about 28 times a second.
    devtools = notebook.page.context.new_cdp_session(notebook.page)
    held = {"type": "mouseMoved", "button": "left", "buttons": 1, "y": y}
    mouse.down()
    began = time.perf_counter()
    while (share := time.perf_counter() - began) < 1:
        devtools.send("Input.dispatchMouseEvent", held | {"x": box["x"] + 2 + share * box["width"]})
    mouse.move(box["x"] + box["width"] + 2, y)
    mouse.up()
    devtools.detach()
    return seen.evaluate("seen => seen.size") - 1


def _measure(notebook: Notebook, line: SlowLine, explorer: Explorer, name: str) -> Figures:
    control = explorer.controls[name]
    notebook.ask_kernel(f"globals().update(timed=(all_explorers()[{explorer.name!r}], {name!r}))")

    def opened(rival: str, round_trip: float) -> tuple[Notebook, Locator, str]:
        line.round_trip = 0
        output = _fresh(notebook, rival)
        line.round_trip = round_trip
        return notebook, output, control.label

    keys = [
        _press(*opened(rival, round_trip), presses)
        for round_trip in (0, ROUND_TRIP)
        for rival, presses in (("ours", PRESSES), ("stock_interact", STOCK_PRESSES))
    ]
    plain, dragged = (_drag(*opened(rival, ROUND_TRIP)) for rival in ("blitted_image", "ours"))
    last = explorer.canvas().move(
        explorer.compute(**explorer.position(**{name: control.values[-1]}))
    )
    expect(notebook.explorers.locator(".tta-readout")).to_have_text(last)
    return Figures(*keys, dragged, plain, len(control.values) - 1)


def _measure_all() -> Iterator[Figures]:
    cells = [nbformat.v4.new_code_cell(source) for source in (SET_UP, "rival(*timed)")]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    with (
        tempfile.TemporaryDirectory() as home,
        start_lab(Path(home)) as lab,
        slow_line(urlsplit(lab.url).port) as line,
        chromium() as browser,
    ):
        path = lab.directory / "b.ipynb"
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
        afar = dataclasses.replace(lab, url=f"http://127.0.0.1:{line.server_address[1]}/")
        with open_notebook(browser, afar, path.name) as notebook:
            notebook.run_cell(0)
            for explorer in all_explorers().values():
                if name := timed_slider(explorer):
                    figures = _measure(notebook, line, explorer, name)
                    print(f"  {explorer.name:26} {ROW.format(*figures)}", flush=True)
                    yield figures


def latency() -> Iterator[Result]:
    near, near_stock, far, far_stock, dragged, plain, passed = np.transpose(list(_measure_all()))

    def ratio(
        what: str, above: np.ndarray, below: np.ndarray, target: float, least: bool
    ) -> Result:
        each = above / np.maximum(below, 1)
        detail = f"{np.median(above):.0f} over {np.median(below):.0f}"
        detail += f"; {each.min():.1f}x to {each.max():.1f}x over {len(each)} explorers"
        return Result(what, np.median(each), "x", target, least, detail)

    yield ratio("key to pixels, speed-up on one machine", near_stock, near, 8, True)
    yield ratio("key to pixels, speed-up on the slow line", far_stock, far, 10, True)
    yield ratio("key to pixels, slow line over one machine", far, near, 1.2, False)
    yield ratio("pictures in a drag on the slow line", dragged, plain, 3, True)
    print(f"  A drag shows {np.median(dragged / passed):.0%} of the pictures that it passes.")
