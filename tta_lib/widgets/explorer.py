"""What a lesson holds: a declaration that can show itself."""

import html
from typing import Any

from tta_lib.widgets import png
from tta_lib.widgets.canvas import publish, with_title
from tta_lib.widgets.declaration import Declaration
from tta_lib.widgets.hosts import stills_only

FOLDED_PICTURE = (
    "<details><summary>The answer as a picture</summary>"
    '<img src="data:image/png;base64,{picture}" alt="{description}"></details>'
)


class Explorer(Declaration):
    """A figure with sliders, declared by keywords and displayed by `show`.

    It needs a `name`, a `title`, a `description` for readers who cannot see it, a dict of
    `controls`, a function `compute` from their values to `Numbers`, and a function `draw` that
    puts axes and marks on a matplotlib figure. `Declaration` describes all of the keywords.
    """

    def show(self, **start: Any) -> None:
        """Display the explorer in a notebook, starting from the given parameter values.

        If the environment variable TTA_STILLS is 1, only its picture is shown.
        """
        position = self.position(**start)
        if stills_only():
            canvas = self.canvas()
            readout = canvas.move(self.compute(**position))
            metadata = {"tta_course": {"explorer": self.name, "position": position}}
            description = with_title(self.title, f"{self.description} {readout}")
            publish(canvas.pixels(), description, None, metadata)
        else:
            from tta_lib.widgets.live import LiveExplorer  # the site needs no ipywidgets

            LiveExplorer(self, position).display()

    def show_answer(self, **changes: Any) -> None:
        """Display a folded picture of the position that answers the lesson's question.

        Readers who cannot move the sliders would otherwise never see that position.
        """
        position, canvas = self.position(**changes), self.canvas()
        description = f"{self.description} {canvas.move(self.compute(**position))}"
        pixels = canvas.pixels()
        folded = FOLDED_PICTURE.format(
            picture=png.as_base64(png.compact(pixels)), description=html.escape(description)
        )
        origin = {"answer": self.name, "position": position}
        publish(pixels, description, {"text/html": folded}, {"tta_course": origin})

    def __repr__(self) -> str:
        return f"<Explorer {self.name}({', '.join(self.controls)}): call .show()>"
