"""A figure that is built once, and then only has its moving marks redrawn."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from numpy.typing import NDArray

from tta_lib.widgets import marks, png
from tta_lib.widgets.text import QuickText
from tta_lib.widgets.theme import DPI, WIDTH, themed

Draw = Callable[[Figure], None]

LINE = 0.3  # inches for the title, and again for the readout under it


class Numbers(SimpleNamespace):
    """What an explorer's `compute` returns: named values, one of which is a `readout`.

    The readout is the line of text above the figure. The marks pick their data from the rest.
    """


def titled_figure(title: str, height: float, header_lines: int) -> Figure:
    layout = ConstrainedLayoutEngine(rect=(0, 0, 1, 1 - header_lines * LINE / height), w_pad=0.08)
    figure = Figure(figsize=(WIDTH, height), dpi=DPI, layout=layout)
    FigureCanvasAgg(figure)
    figure.text(0.5, 1 - 0.75 * LINE / height, title, ha="center", size=14, weight="bold")
    return figure


class Canvas:
    def __init__(self, title: str, height: float, draw: Draw) -> None:
        with themed():
            self.figure = titled_figure(title, height, header_lines=2)
            self._readout = QuickText(0.5, 1 - 1.48 * LINE / height)
            self.figure.add_artist(self._readout)
            self._update = marks.lay_out(self.figure, draw)
            moving = self.figure.findobj(lambda artist: artist.get_animated())
            self.moving = sorted(moving, key=lambda artist: artist.get_zorder())
            self._agg: Any = self.figure.canvas
            self._background = self._draw_background()
            for artist in self.figure.findobj():
                artist.stale = False

    def _draw_background(self) -> Any:
        shown = [artist for artist in self.moving if artist.get_visible()]
        for artist in shown:  # matplotlib would otherwise paint animated images into it
            artist.set_visible(False)
        self._agg.draw()
        self.figure.set_layout_engine("none")
        for artist in shown:
            artist.set_visible(True)
        return self._agg.copy_from_bbox(self.figure.bbox)

    def move(self, numbers: Numbers) -> str:
        """Give the marks new data, and return the line of text that sums it up."""
        if not isinstance(getattr(numbers, "readout", None), str):
            raise ValueError(
                'compute gave no readout; expected it to return Numbers(readout="some text", ...).'
            )
        self.figure.stale = (
            False  # matplotlib sets this when an artist that is not animated changes
        )
        self._update(numbers)
        if self.figure.stale:
            raise ValueError(_about_frozen(self.figure))
        self._readout.set_text(numbers.readout)
        return numbers.readout

    def pixels(self) -> NDArray[np.uint8]:
        self._agg.restore_region(self._background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        return np.asarray(self._agg.buffer_rgba())

    def export(self, file_format: str, dpi: float = 2 * DPI, title: str = "") -> bytes:
        """A full redraw, in any format that matplotlib writes. `title` goes in its properties."""
        metadata = {"Title": title} if file_format in ("png", "pdf", "svg") else None
        for artist in self.moving:
            artist.set_animated(False)
        with themed(), io.BytesIO() as buffer:
            self.figure.savefig(buffer, format=file_format, dpi=dpi, metadata=metadata)
            return buffer.getvalue()


def _about_frozen(figure: Figure) -> str:
    changed = figure.findobj(lambda artist: artist.stale and not artist.get_animated())
    return (
        f"A move changed a {type(changed[0]).__name__} that is drawn only once, so the picture "
        "would not follow the sliders. Create a line, a patch or a text with animated=True. "
        "Limits and ticks cannot change."
    )


def with_title(title: str, description: str) -> str:
    """The title as a sentence of its own, followed by the description."""
    full_stop = "" if title.endswith((".", "?", "!")) else "."
    return f"{title}{full_stop} {description}"


def publish(
    pixels: NDArray[np.uint8], description: str, bundle: Any = None, metadata: Any = None
) -> None:
    """Display a picture with its description, which is what a saved notebook keeps."""
    still = {"image/png": png.as_base64(png.compact(pixels)), "text/plain": description}
    metadata = {"image/png": {"alt": description}, **(metadata or {})}
    display(still | (bundle or {}), metadata=metadata, raw=True)


@contextmanager
def picture(title: str, description: str, height: float = 3.8) -> Iterator[Figure]:
    """A figure without sliders: draw on it inside the block, and it is shown at the end."""
    with themed():
        figure = titled_figure(title, height, header_lines=1)
        yield figure
        marks.legend(figure)
        agg: Any = figure.canvas
        agg.draw()
    publish(np.asarray(agg.buffer_rgba()), with_title(title, description))
