"""The site that `make site` built, opened from the disk with the network off."""

import html
import re
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.probes import bad_formulas, eventually
from tools.browser import PATIENCE
from tta_lib.course import files
from tta_lib.explorers.catalogue import all_explorers

ROOT = Path(__file__).resolve().parents[2]
SITE = ROOT / "_site"
LESSONS = {f"notebooks/{path.stem}.html": path for path in files.lessons()}
MANUAL = ["README.html", *(f"docs/{path.stem}.html" for path in sorted(ROOT.glob("docs/*.md")))]
PAGES = ["index.html", *LESSONS, *MANUAL]

# The two layers that the reader sees, once the browser has decoded them.
LAYERS = """async frame => {
    const behind = new Image();
    behind.src = getComputedStyle(frame).backgroundImage.slice(5, -2);
    await Promise.all([behind.decode(), frame.decode()]);
    return [behind.src, frame.src];
}"""


@contextmanager
def visiting(browser, name, width=390):
    assert SITE.is_dir(), "Run `make site` first."
    with browser.new_context(offline=True, viewport={"width": width, "height": 844}) as context:
        context.set_default_timeout(1000 * PATIENCE)
        page, faults = context.new_page(), []
        page.on("request", lambda ask: ask.url.startswith(SITE.as_uri()) or faults.append(ask.url))
        page.on("requestfailed", lambda ask: faults.append(f"{ask.url}: {ask.failure}"))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(f"{SITE.as_uri()}/{name}")
        page.evaluate("async () => { await window.MathJax?.startup.promise }")
        yield page
        assert faults == []


def on_disk(address):
    return Path(url2pathname(urlsplit(address).path))


def stored_pictures(path):
    cells = nbformat.read(path, as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return [output for output in outputs if "image/png" in output.get("data", {})]


def assert_shows(figure, explorer, canvas, position):
    readout = canvas.move(explorer.compute(**position))
    frame = figure.locator(".frame")
    eventually(figure.page, lambda: frame.get_attribute("alt").endswith(readout), readout)
    behind, front = (Image.open(on_disk(url)).convert("RGBA") for url in frame.evaluate(LAYERS))
    seen = np.asarray(Image.alpha_composite(behind, front), dtype=int)
    assert np.abs(seen - canvas.pixels()).max() < 48, position  # the palette rounds colours
    assert frame.is_visible()


def position_of_controls(figure, explorer):
    texts = figure.locator("label").evaluate_all(
        """labels => labels.map(({control}) => control.type === "checkbox" ? +control.checked + ""
            : control.getAttribute("aria-valuetext") ?? control.selectedOptions[0].text)"""
    )
    return {
        name: next(value for value in control.values if control.text(value) == text)
        for (name, control), text in zip(explorer.controls.items(), texts, strict=True)
    }


@pytest.mark.parametrize("name", PAGES)
def test_a_page_reads_on_a_phone_with_its_maths_and_descriptions(browser, name):
    with visiting(browser, name) as page:
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert page.locator(".math").count() == page.locator(".math > mjx-container").count()
        assert bad_formulas(page.locator("article")) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.locator("article img:not([alt]), article img[alt='']").count() == 0
        links = page.locator(".sidebar-tree a").evaluate_all("links => links.map(a => a.href)")
        assert {on_disk(link) for link in links} >= {SITE / other for other in PAGES[1:]}


@pytest.mark.parametrize("name", LESSONS)
def test_every_control_and_preset_shows_the_right_picture(browser, name):
    stored = stored_pictures(LESSONS[name])
    with visiting(browser, name) as page:
        figures = page.locator(".tta-figure").all()
        for figure, output in zip(figures, stored, strict=True):
            assert figure.locator(".still").get_attribute("alt") == output.data["text/plain"]
            origin = output.metadata.get("tta_course", {})
            if "explorer" not in origin:
                continue
            explorer, start = all_explorers()[origin["explorer"]], origin["position"]
            canvas = explorer.canvas()
            assert_shows(figure, explorer, canvas, start)
            for control, key in zip(
                figure.locator("input, select").all(), explorer.controls, strict=True
            ):
                keys = ["Space"] if explorer.controls[key].kind == "toggle" else ["End", "Home"]
                for press in keys:
                    control.press(press)
                    position = start | position_of_controls(figure, explorer)
                    ends = explorer.controls[key].values
                    wanted = {"End": ends[-1], "Home": ends[0], "Space": not start[key]}
                    assert position[key] == wanted[press]
                    assert_shows(figure, explorer, canvas, position)
            presets = {label: explorer.position(**p) for label, p in explorer.presets.items()}
            for label, position in (presets | {"Reset": start}).items():
                figure.get_by_role("button", name=label, exact=True).click()
                assert position_of_controls(figure, explorer).items() <= position.items()
                assert_shows(figure, explorer, canvas, position)


def test_search_finds_a_lesson(browser):
    with visiting(browser, "index.html", width=1280) as page:
        page.locator(".sidebar-search").fill("orthogonal")
        page.keyboard.press("Enter")
        page.locator("#search-results a[href*='03_uncorrelated_errors']").first.click()
        expect(page.locator("h1")).to_contain_text("Uncorrelated errors")


def test_a_lesson_prints_with_pictures_and_without_controls_or_answers(browser):
    name = "notebooks/03_uncorrelated_errors.html"
    with visiting(browser, name, width=660) as page:
        clutter = page.locator("input, button, details, .sidebar-drawer, footer, .frame")
        assert clutter.filter(visible=True).count()
        page.emulate_media(media="print")
        assert clutter.filter(visible=True).count() == 0
        assert page.locator(".still:visible").count() == len(stored_pictures(LESSONS[name]))
        cut = "blocks => blocks.filter(block => block.scrollWidth > block.clientWidth + 1).length"
        assert page.locator("pre, div.math").evaluate_all(cut) == 0


def test_every_link_within_the_site_leads_somewhere():
    texts = {path: path.read_text("utf-8") for path in SITE.rglob("*.html")}
    assert {SITE / name for name in PAGES} <= set(texts)
    for path, text in texts.items():
        for address in re.findall(r'<[^>]* (?:href|src)="([^"]*)"', text):
            link = urlsplit(html.unescape(address))
            if not link.scheme:
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                assert target.is_file() and target.is_relative_to(SITE), (path, address)
                if link.fragment:
                    assert f'id="{unquote(link.fragment)}"' in texts[target], (path, address)


def test_it_takes_under_60_megabytes():
    assert 0 < sum(path.stat().st_size for path in SITE.rglob("*") if path.is_file()) < 60e6
