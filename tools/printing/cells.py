"""Markdown, code and outputs as HTML for paper, where nothing can be unfolded or followed."""

import html
import re
from pathlib import Path
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from tools.decks import origin
from tools.printing.figures import is_picture
from tools.printing.vectors import PNG, SVG
from tta_lib.course import files


class _Renderer(IPythonRenderer):
    """Marks each formula, so that other dollar signs stay text and a broken formula is found."""

    def inline_math(self, body: str) -> str:
        return rf'<span class="math">\({html.escape(body)}\)</span>'

    def block_math(self, body: str) -> str:
        return rf'<span class="math">\[{html.escape(body)}\]</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def markdown(
    text: str, folder: Path, attachments: dict | None = None, folds: bool = True
) -> Markup:
    """Each fold becomes a box, or is left out if `folds` is false."""
    # Its option embed_images would close each fold straight after the fold's title.
    renderer = _Renderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    return _for_paper(MarkdownWithMath(renderer=renderer).render(text), folder, folds)


def _for_paper(markup: str, folder: Path, folds: bool = True) -> Markup:
    page = BeautifulSoup(f"<body>{markup}", "html5lib").body  # it ends a fold where a browser does
    for image in page.select("img[src]"):
        image["src"] = urljoin(f"{folder.absolute().as_uri()}/", str(image["src"]))
    for fold in page.select("details"):
        if folds:
            fold.name, fold["class"] = "section", "fold"
        else:
            fold.extract()
    for title in page.select("summary"):
        title.name, title["class"] = "p", "fold-title"
    for link in page.select("a[href]"):
        address = str(link["href"])
        if part := re.fullmatch(r"(\d\d_\w+)\.ipynb(?:#.*)?|(glossary|credits)\.md", address):
            link["href"] = f"#part-{part[1] or part[2]}"
        elif not re.match("https?:", address):
            link.unwrap()
    return Markup(page.decode_contents())


def outputs(cell: NotebookNode) -> list[NotebookNode]:
    """What the cell itself shows, without the pictures of its explorer's stops."""
    return [output for output in cell.get("outputs", []) if "stop" not in origin(output)]


def stops(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.get("outputs", []) if "stop" in origin(output)]


def on_slide(cell: NotebookNode, folder: Path) -> Markup:
    """As in a live deck, a cell with a picture or with the tag `hide-input` hides its code."""
    if cell.cell_type == "markdown":
        return markdown(cell.source, folder, cell.get("attachments"))
    shown = outputs(cell)
    hides_code = any(map(is_picture, shown)) or "hide-input" in cell.metadata.get("tags", [])
    return Markup().join([_code("" if hides_code else cell.source), *map(output, shown)])


def in_notes(cell: NotebookNode, folder: Path) -> Markup:
    """A collapsed cell shows only its opening comment, which says what it does."""
    if cell.cell_type == "markdown":
        return markdown(cell.source, folder, cell.get("attachments"))
    shown, source = cell.get("outputs", []), cell.source
    if any("answer" in origin(it) for it in shown):
        source = ""
    elif cell.metadata.get("jupyter", {}).get("source_hidden"):
        source = re.match(r"(#.*\n?)*", source)[0]
    return Markup().join([_code(source), *map(output, shown)])


def _code(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), HtmlFormatter()) if source.strip() else "")


def output(shown: NotebookNode) -> Markup:
    data = shown.get("data", {})
    if is_picture(shown):
        return _figure(shown)
    if "text/html" in data:
        return _for_paper(data["text/html"], files.lessons_directory())
    if "text/latex" in data:
        return markdown(data["text/latex"], files.lessons_directory())
    text = shown.get("text") or data.get("text/plain")
    if not text or shown.get("name") == "stderr":
        return Markup()
    return Markup('<pre class="output">{}</pre>').format(strip_ansi(text))


def _figure(picture: NotebookNode) -> Markup:
    description = html.escape(picture.data.get("text/plain", ""))
    if svg := picture.data.get(SVG):  # inline, so that its text gets the page's fonts
        drawing = svg[svg.index("<svg") :].replace("<svg", f'<svg aria-label="{description}"', 1)
    else:
        drawing = f'<img src="data:image/png;base64,{picture.data[PNG]}" alt="{description}">'
    kind = "stop" if "stop" in origin(picture) else ""
    caption = picture.metadata.get("caption", "").replace(" = ", "\N{NBSP}=\N{NBSP}")
    figure = Markup('<figure class="{}">{}<figcaption>{}</figcaption></figure>')
    return figure.format(kind, Markup(drawing), caption)
