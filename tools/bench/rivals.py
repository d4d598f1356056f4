"""What an explorer is compared with. This module runs in the notebook's kernel."""

from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
from IPython.display import display

from tta_lib.widgets import marks, png
from tta_lib.widgets.explorer import Explorer
from tta_lib.widgets.theme import DPI, WIDTH, themed


def timed_slider(explorer: Explorer) -> str | None:
    """The first slider that has room for several presses to positions not yet seen."""
    sliders = (name for name, it in explorer.controls.items() if it.kind == "slider")
    return next((name for name in sliders if len(explorer.controls[name].values) >= 8), None)


def _stock_slider(explorer: Explorer, name: str) -> widgets.SelectionSlider:
    control = explorer.controls[name]
    options = [(control.text(value), value) for value in control.values]
    return widgets.SelectionSlider(options=options, layout={"width": "460px"})


def ours(explorer: Explorer, name: str) -> None:
    explorer.show(**{name: explorer.controls[name].values[0]})


def stock_interact(explorer: Explorer, name: str) -> None:
    """The same figure and numbers in the usual pattern: a new pyplot figure on every move."""

    def plot(value: object) -> None:
        with themed():
            figure = plt.figure(figsize=(WIDTH, explorer.height), dpi=DPI, layout="constrained")
            numbers = explorer.compute(**explorer.position(**{name: value}))
            marks.lay_out(figure, explorer.draw)(numbers)
            figure.suptitle(f"{explorer.title}\n{numbers.readout}", size=13)
            for artist in figure.findobj(lambda artist: artist.get_animated()):
                artist.set_animated(False)
            plt.show()

    widgets.interact(plot, value=_stock_slider(explorer, name))


def blitted_image(explorer: Explorer, name: str) -> None:
    """The same quick drawing behind ipywidgets' own slider and image, with no fetching ahead."""
    canvas, slider = explorer.canvas(), _stock_slider(explorer, name)
    width, height = canvas.figure.canvas.get_width_height()
    image = widgets.Image(width=width, height=height)

    def redraw(_: Any = None) -> None:
        canvas.move(explorer.compute(**explorer.position(**{name: slider.value})))
        image.value = png.quick(canvas.pixels())

    redraw()
    slider.observe(redraw, "value")
    display(widgets.VBox([slider, image]))
