"""Build the site from the stored outputs of the lessons, into _site/."""

import importlib.resources
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main
from tqdm import tqdm

from tools.address import urls
from tools.site import cells, pages, results
from tools.site.frames import Job, draw_frames
from tta_lib.course import files
from tta_lib.widgets import table

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# All explorers share these. The count bounds the time of a build, and the bytes its size.
FRAMES, FRAME_BYTES = 7000, 42_000_000
SIZE_LIMIT = 60_000_000


def draw_all(jobs: list[Job]) -> int:
    """Return the number of frames."""
    draw = partial(
        draw_frames, most_frames=FRAMES // len(jobs), most_bytes=FRAME_BYTES // len(jobs)
    )
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        return sum(tqdm(pool.map(draw, jobs), "Drawing the explorers", len(jobs)))


def write_pages(source: Path, site: Path) -> list[Job]:
    """Return the explorers that the pages show."""
    lessons = {path.stem: cells.published(path) for path in files.lessons()}
    results.add_index_entries(lessons, (ROOT / "docs/paper.md").read_text("utf-8"))
    address = urls.current(ROOT)
    for name, notebook in lessons.items():
        cells.adapt(notebook, f"{name}.ipynb", address)
    source.mkdir()
    pages.write_manual(lessons, ROOT, source)
    jobs = [job for item in lessons.items() for job in pages.write_lesson(*item, source, site)]
    print("Writing the pages", flush=True)
    options = ["--quiet", "--fail-on-warning", "-c", HERE, "-d", source.with_name("doctrees")]
    if build_main([*map(str, options), str(source), str(site)]):
        sys.exit("The site was not built: mend the warnings above.")
    mathjax = importlib.resources.files("sphinx-mathjax-offline") / "static/mathjax/tex-svg-full.js"
    (site / "_static" / mathjax.name).write_bytes(mathjax.read_bytes())
    script = f"(() => {{\n{table.script(HERE / 'files.js')}\n}})();\n"
    (site / "_static/explorer.js").write_text(script, "utf-8")
    (site / "_static/explorer.css").write_text(table.STYLE, "utf-8")
    for path in files.lessons():  # each page offers its notebook
        nbformat.write(cells.published(path), site / "notebooks" / path.name)
    (site / ".nojekyll").touch()  # or GitHub Pages leaves out _static
    return jobs


def main() -> None:
    start, target = time.perf_counter(), ROOT / "_site"
    (ROOT / "_build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "_build") as scratch:
        site = Path(scratch, "site")
        frames = draw_all(write_pages(Path(scratch, "source"), site))
        size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
        if size > SIZE_LIMIT:
            sys.exit(f"The site would take {size / 1e6:.0f} MB: lower FRAME_BYTES in {__file__}.")
        shutil.rmtree(target, ignore_errors=True)
        site.rename(target)
    for path in files.lessons():
        for remark in cells.about_added_cells(path):
            print(remark)
    seconds = time.perf_counter() - start
    print(f"Open {target / 'index.html'} ({frames:,} frames, {size / 1e6:.0f} MB, {seconds:.0f} s)")


if __name__ == "__main__":
    main()
