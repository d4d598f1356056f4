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

from tests.browser.probes import ROLES, bad_formulas
from tools.browser import PATIENCE
from tools.decks import slide_type
from tta_lib.course import files
from tta_lib.explorers.catalogue import all_explorers

ROOT = Path(__file__).resolve().parents[2]
SITE = ROOT / "_site"
LESSONS = {f"notebooks/{path.stem}.html": path for path in files.lessons()}
MANUAL = ["README.html", *(f"docs/{path.stem}.html" for path in sorted(ROOT.glob("docs/*.md")))]
PAGES = ["index.html", *LESSONS, "notebooks/glossary.html", *MANUAL]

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
    frame = figure.locator(".tta-picture")
    expect(frame).to_have_attribute("aria-busy", "false", timeout=500 * PATIENCE)
    assert frame.get_attribute("alt").endswith(readout)
    behind, front = (Image.open(on_disk(url)).convert("RGBA") for url in frame.evaluate(LAYERS))
    seen = np.asarray(Image.alpha_composite(behind, front), dtype=int)
    assert np.abs(seen - canvas.pixels()).max() < 48, position  # the palette rounds colours
    assert frame.is_visible()


def inputs_of(figure, explorer):
    roles = {name: (ROLES[it.kind], it.label) for name, it in explorer.controls.items()}
    return {
        name: figure.get_by_role(role, name=label, exact=True)
        for name, (role, label) in roles.items()
    }


def position_of(inputs, explorer):
    text_of = """it => it.type === "checkbox" ? +it.checked + ""
        : it.getAttribute("aria-valuetext") ?? it.selectedOptions[0].text"""
    texts = {name: element.evaluate(text_of) for name, element in inputs.items()}
    return {
        name: next(value for value in control.values if control.text(value) == texts[name])
        for name, control in explorer.controls.items()
    }


def set_by_hand(element, control, value):
    if control.kind == "slider":
        box = element.locator("xpath=following-sibling::input")
        box.fill(str(value))
        box.press("Enter")
    elif control.kind == "choice":
        element.select_option(value)
    else:
        element.set_checked(value)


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


def try_explorer(figure, explorer, start):
    canvas, inputs = explorer.canvas(), inputs_of(figure, explorer)

    def assert_at(changes):
        position = start | position_of(inputs, explorer)
        assert changes.items() <= position.items(), explorer.name
        assert_shows(figure, explorer, canvas, position)

    def click(label):
        figure.get_by_role("button", name=label, exact=True).click()

    assert_at(start)
    for name, control in explorer.controls.items():
        set_by_hand(inputs[name], control, control.values[-1])
        assert_at({name: control.values[-1]})
    for label, preset in explorer.presets.items():
        click("Reset")
        click(label)
        assert_at(start | preset)
    for changes in explorer.mentioned:
        click("Reset")
        for name, value in changes.items():
            set_by_hand(inputs[name], explorer.controls[name], value)
        assert_at(start | changes)


@pytest.mark.parametrize("name", LESSONS)
def test_controls_presets_and_mentioned_positions_show_the_right_picture(browser, name):
    with visiting(browser, name) as page:
        figures = page.locator(".tta-figure").all()
        for figure, output in zip(figures, stored_pictures(LESSONS[name]), strict=True):
            assert figure.locator(".still img").get_attribute("alt") == output.data["text/plain"]
            if "explorer" in (origin := output.metadata.get("tta_course", {})):
                try_explorer(figure, all_explorers()[origin["explorer"]], origin["position"])


def test_a_point_can_be_dragged(browser):
    with visiting(browser, "notebooks/03_uncorrelated_errors.html", width=1280) as page:
        figure = page.locator(".tta-figure:has(.tta-grip)").first
        grip, readout = figure.locator(".tta-grip").first, figure.locator(".tta-readout")
        grip.hover()
        before, box = readout.text_content(), grip.bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] - 60, box["y"] + 60, steps=3)
        expect(readout).not_to_have_text(before)
        assert grip.bounding_box()["x"] < box["x"]


def test_dragging_a_point_keeps_the_number_of_views_that_the_lesson_asks_for(browser):
    with visiting(browser, "notebooks/03_uncorrelated_errors.html", width=1280) as page:
        figure = page.locator(".tta-figure:has(.tta-grip)").first
        explorer = all_explorers()["lesson03.vectors"]
        inputs = inputs_of(figure, explorer)
        set_by_hand(inputs["m"], explorer.controls["m"], 2)
        for view in (1, 2):
            grip = figure.locator(".tta-grip").nth(view - 1)
            grip.hover()
            box, visited = grip.bounding_box(), set()
            page.mouse.down()
            for step in range(12):
                page.mouse.move(box["x"] - 15 * step, box["y"] + 10 * step * (-1) ** view)
                position = position_of(inputs, explorer)
                visited.add((position[f"x{view}"], position[f"y{view}"]))
                assert position["m"] == 2
            page.mouse.up()
            assert len(visited) > 3
        expect(figure).to_contain_text("one moved point at a time")


@pytest.mark.parametrize("name", LESSONS)
def test_a_page_offers_its_notebook_and_asks_for_no_kernel(name):
    text = html.unescape((SITE / name).read_text("utf-8"))
    offered = set(re.findall(r'<a (?=[^>]*download)[^>]*href="([^"]+)"', text))
    assert offered == {LESSONS[name].name}
    lesson = nbformat.read(LESSONS[name], as_version=4)
    lesson.cells = [cell for cell in lesson.cells if slide_type(cell) != "notes"]
    speakers_words = [cell.metadata.pop("say") for cell in lesson.cells if "say" in cell.metadata]
    assert speakers_words
    assert nbformat.read(SITE / "notebooks" / offered.pop(), as_version=4) == lesson
    assert not re.search("find_spec|Replace each|New draws|Save figure|Run All", text)


def test_figures_and_formulas_in_tables_are_legible_on_a_phone(browser):
    with visiting(browser, "notebooks/03_uncorrelated_errors.html") as page:
        figure = page.locator(".tta-figure.live").first
        picture = figure.locator(".tta-picture")
        assert picture.bounding_box()["width"] >= 700  # where a tick label is 12 px high
        figure.locator(".fit input").check()
        assert picture.bounding_box()["width"] <= 390
    with visiting(browser, "docs/sheet.html") as page:
        shrunk = """formulas => formulas.map(
            it => it.getBoundingClientRect().width / it.width.baseVal.value)"""
        assert min(page.locator("td mjx-container > svg").evaluate_all(shrunk)) > 0.95


@pytest.mark.parametrize(
    ("query", "lesson"), [("Theorem 3.4", "07_consistency"), ("Eq. 29", "05_redundancy")]
)
def test_search_leads_to_a_numbered_result(browser, query, lesson):
    with visiting(browser, "index.html", width=1280) as page:
        page.locator(".sidebar-search").fill(query)
        page.keyboard.press("Enter")
        page.locator("#search-results a").first.click()
        page.wait_for_url(f"**/{lesson}.html*#*")
        expect(
            page.locator(":target").locator("xpath=ancestor-or-self::section[1]")
        ).to_contain_text(query)


def test_on_a_phone_the_page_opens_at_the_theorem(browser):
    with visiting(browser, "search.html?q=Theorem+3.4") as page:
        page.locator("#search-results a").first.click()
        page.wait_for_url("**/07_consistency.html*#*")
        page.evaluate("async () => { await window.MathJax.startup.promise }")
        theorem = page.locator("blockquote", has_text="Theorem 3.4").first
        expect(theorem).to_be_in_viewport(ratio=0.3)
        page.wait_for_timeout(500)
        assert 0 <= theorem.bounding_box()["y"] < 200


def test_search_finds_a_lesson(browser):
    with visiting(browser, "index.html", width=1280) as page:
        page.locator(".sidebar-search").fill("orthogonal")
        page.keyboard.press("Enter")
        page.locator("#search-results a[href*='03_uncorrelated_errors']").first.click()
        expect(page.locator("h1")).to_contain_text("Uncorrelated errors")


def test_a_lesson_prints_with_pictures_and_without_controls_or_answers(browser):
    name = "notebooks/03_uncorrelated_errors.html"
    with visiting(browser, name, width=660) as page:
        clutter = page.locator("input, button, details, .sidebar-drawer, footer, .tta-picture")
        assert clutter.filter(visible=True).count()
        page.emulate_media(media="print")
        assert clutter.filter(visible=True).count() == 0
        pictures = stored_pictures(LESSONS[name])
        unfolded = [it for it in pictures if "answer" not in it.metadata.get("tta_course", {})]
        assert page.locator(".still:visible").count() == len(unfolded)
        cut = "blocks => blocks.filter(block => block.scrollWidth > block.clientWidth + 1).length"
        assert page.locator("pre, div.math").evaluate_all(cut) == 0


def test_a_printed_report_holds_its_tables(browser):
    with visiting(browser, "notebooks/10_your_own_model.html", width=660) as page:
        page.emulate_media(media="print")
        tables = page.locator(".cell_output table")
        assert tables.filter(visible=True).count() == tables.count() > 1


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
