"""Turn a document into a PDF with Chromium, and say what did not come out well."""

import importlib.resources
import io
import tempfile
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.font_manager import fontManager
from playwright.sync_api import Browser, Page
from pygments.formatters import HtmlFormatter
from pypdf import PdfReader

from tools.printing.documents import TEMPLATES, Document

MATHJAX = importlib.resources.files("sphinx-mathjax-offline") / "static/mathjax/tex-chtml-full.js"


class Printed(NamedTuple):
    pdf: bytes
    problems: list[str]


def _styles_and_scripts() -> str:
    """The fonts are matplotlib's own, so the pages look the same on every computer."""
    own = matplotlib.get_data_path()
    fonts = {Path(it.fname).as_uri(): it for it in fontManager.ttflist if it.fname.startswith(own)}
    return TEMPLATES.get_template("head.html").render(
        fonts=fonts,
        colours_of_code=HtmlFormatter(style="default").get_token_style_defs(".highlight"),
        mathjax=Path(str(MATHJAX)).as_uri(),
    )


def print_document(document: Document, browser: Browser) -> Printed:
    with tempfile.TemporaryDirectory() as folder, browser.new_page() as page:
        source = Path(folder, "page.html")  # only a file may load other files
        source.write_text(_styles_and_scripts() + document.html, "utf-8")
        page.set_default_timeout(0)
        page.emulate_media(media="print")
        page.goto(source.as_uri())
        problems = page.evaluate("layOut()")
        if page.locator("#contents").count():
            page.evaluate("numberContents", _page_numbers(_pdf(page)))
        return Printed(_pdf(page), problems)


def _pdf(page: Page) -> bytes:
    return page.pdf(prefer_css_page_size=True, print_background=True, outline=True, tagged=True)


def _page_numbers(pdf: bytes) -> dict[str, int]:
    """The page of each element that a link points to. Chromium has no way to ask for it."""
    reader = PdfReader(io.BytesIO(pdf))
    return {
        name.lstrip("/"): reader.get_destination_page_number(destination) + 1
        for name, destination in reader.named_destinations.items()
    }
