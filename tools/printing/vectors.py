"""Give each picture of a running lesson a vector form, beside its PNG."""

import base64
import io
from typing import Any

import matplotlib
from IPython import get_ipython
from matplotlib.figure import Figure

from tta_lib.widgets.theme import themed

SVG, PDF, PNG = "image/svg+xml", "application/pdf", "image/png"
REAL_TEXT = {"svg.fonttype": "none", "pdf.fonttype": 42}  # and not outlines of letters
PHOTOGRAPH_DPI = 200


def vector_forms(figure: Figure) -> dict[str, str]:
    """The figure as SVG and as PDF, in the form in which a notebook holds them."""
    for artist in figure.findobj():
        artist.set_animated(False)
    svg, pdf = io.StringIO(), io.BytesIO()
    with themed(), matplotlib.rc_context(REAL_TEXT):
        figure.savefig(svg, format="svg", dpi=PHOTOGRAPH_DPI)
        figure.savefig(pdf, format="pdf", dpi=PHOTOGRAPH_DPI)
    return {SVG: svg.getvalue(), PDF: base64.b64encode(pdf.getvalue()).decode()}


def attach_vectors() -> None:
    """From now on, a plot that this kernel displays also carries the figure that was drawn last."""
    shell: Any = get_ipython()
    drawn: list[Figure] = []
    draw = Figure.draw

    def draw_and_remember(figure: Figure, renderer: Any) -> None:
        drawn[:] = [figure]
        draw(figure, renderer)

    def attach(message: dict[str, Any]) -> dict[str, Any]:
        if drawn and _is_plot(message["content"]):
            message["content"]["data"] |= vector_forms(drawn[0])
        return message

    Figure.draw = draw_and_remember
    shell.events.register("pre_run_cell", lambda _: drawn.clear())
    shell.display_pub.register_hook(attach)


def _is_plot(content: dict[str, Any]) -> bool:
    """Whether the picture comes from the course or from pyplot, and is not a file's image."""
    data = content.get("data", {})
    from_the_course = "alt" in content.get("metadata", {}).get(PNG, {})
    return PNG in data and (from_the_course or data.get("text/plain", "").startswith("<Figure"))
