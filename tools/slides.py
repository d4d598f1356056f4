"""Present lessons in JupyterLab at 1280×720, and list the slides that do not fit."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tools.browser import PANEL, Notebook, chromium, next_frame, open_notebook, start_lab
from tta_lib.course import files

# Folded answers are measured open, since a lecturer will open them.
MEASURE = f"""async () => {{
    const cells = {PANEL}.content.widgets;
    const shown = cells.filter(cell => cell.node.checkVisibility({{visibilityProperty: true}}));
    const inside = query => shown.flatMap(cell => [...cell.node.querySelectorAll(query)]);
    inside("details").forEach(details => details.open = true);
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    await document.fonts.ready;
    const boxes = shown.map(cell => cell.node.getBoundingClientRect());
    const hidden = inside(".cm-scroller, .jp-OutputArea-output, .jp-RenderedMarkdown, .widget-box")
        .map(node => node.scrollWidth - node.clientWidth);
    const cut = inside(".widget-label, .widget-readout, .widget-button")
        .map(node => node.scrollWidth - node.clientWidth);
    const top = boxes[0].top, bottom = boxes.at(-1).bottom;
    return [
        shown.map(cell => cells.indexOf(cell)),
        shown[0].model.sharedModel.getSource(),
        Math.ceil(Math.max(0, bottom - top - innerHeight, -top)),
        Math.max(0, ...hidden, ...cut, ...boxes.map(box => Math.ceil(box.right - innerWidth))),
    ];
}}"""


class Slide(NamedTuple):
    number: int
    cells: list[int]  # counted from 0
    source: str  # of its first cell
    too_tall: int  # pixels
    too_wide: int

    @property
    def fits(self) -> bool:
        return not (self.too_tall or self.too_wide)

    def __str__(self) -> str:
        excess = {"tall": self.too_tall, "wide": self.too_wide}
        faults = ", ".join(f"{pixels} px too {way}" for way, pixels in excess.items() if pixels)
        words = " ".join(self.source.split()[:8])
        return f"slide {self.number}, cells {self.cells}, {words!r}: {faults or 'fits'}"


@contextmanager
def presenting(notebook: Notebook) -> Iterator[None]:
    """Start the deck from the toolbar, on its first slide, and leave it by its own button."""
    page = notebook.page
    page.evaluate(f"() => {{ {PANEL}.content.activeCellIndex = 0 }}")
    page.locator(".jp-NotebookPanel-toolbar [data-command='deck:toggle']").click()
    page.locator(".jp-Deck .jp-deck-mod-onscreen").first.wait_for()
    try:
        yield
    finally:
        page.locator(".jp-deck-mod-stop").click()
        page.locator(".jp-Deck").wait_for(state="detached")


def slide_number(notebook: Notebook) -> tuple[int, int]:
    """The number in the corner of the screen, and the count of slides."""
    corner = notebook.page.locator("body").get_attribute("data-tta-slide") or ""
    number, count = map(int, corner.split("/"))
    return number, count


def current_slide(notebook: Notebook) -> Slide:
    next_frame(notebook.page)
    return Slide(slide_number(notebook)[0], *notebook.page.evaluate(MEASURE))


def step_through(notebook: Notebook) -> Iterator[Slide]:
    """Each slide in turn while it is on the screen, reached by PageDown."""
    for _ in range(slide_number(notebook)[1]):
        yield current_slide(notebook)
        notebook.page.keyboard.press("PageDown")


def review(notebook: Notebook, pictures: Path) -> list[str]:
    """Save a picture of every slide, and return what is wrong."""
    notebook.run_all()
    errors = notebook.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    faults = [f"a cell failed or warned: {text[-300:]}" for text in errors.all_inner_texts()]
    shutil.rmtree(pictures, ignore_errors=True)
    with presenting(notebook):
        for slide in step_through(notebook):
            notebook.page.screenshot(path=pictures / f"{slide.number:02}.png")
            faults += [] if slide.fits else [str(slide)]
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", default=[""], help="such as 03; default: all")
    prefixes = tuple(parser.parse_args().prefixes)
    chosen = [path for path in files.lessons() if path.name.startswith(prefixes)]
    if not chosen:
        sys.exit(f"No lesson starts with {' or '.join(prefixes)}.")
    failed = False
    with tempfile.TemporaryDirectory() as home, start_lab(Path(home)) as lab, chromium() as browser:
        for path in chosen:
            pictures = Path("_build", "slides", path.stem)
            with open_notebook(browser, lab, path.name) as notebook:
                faults = review(notebook, pictures)
            print(f"{path.name}: {len(faults)} to mend; pictures in {pictures}", flush=True)
            for fault in faults:
                print(f"  {fault}")
            failed |= bool(faults)
    sys.exit(failed)


if __name__ == "__main__":
    main()
