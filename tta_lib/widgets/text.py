"""Lines of text that Pillow sets, much sooner than matplotlib would."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.font_manager import findfont
from matplotlib.text import Text
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

FOOTER = 30  # pixels
_font = cache(ImageFont.truetype)


class QuickText(Text):
    """One centred line of plain text, set by Pillow while it is being blitted.

    Matplotlib needs longer for such a line than for all other marks of a figure together.
    A saved figure is drawn by matplotlib as usual, and so keeps real text.
    """

    def __init__(self, x: float, y: float, text: str = "", **style: Any) -> None:
        plain: dict[str, Any] = {"ha": "center", "va": "center_baseline", "parse_math": False}
        super().__init__(x, y, text, animated=True, **plain, **style)
        self._font_file = str(findfont(self.get_fontproperties()))

    def draw(self, renderer: Any) -> None:
        if not (self.get_animated() and self.get_visible() and self.get_text()):
            return super().draw(renderer)
        size, box = renderer.points_to_pixels(self.get_fontsize()), self.get_bbox_patch()
        colours = to_hex(self.get_color()), box and to_hex(box.get_facecolor())
        pixels = _typeset(self.get_text(), self._font_file, size, *colours)
        x, y = self.get_transform().transform(self.get_position())
        corner = round(x - pixels.shape[1] / 2), round(y - pixels.shape[0] / 2)
        renderer.draw_image(renderer.new_gc(), *corner, pixels)


@lru_cache(maxsize=64)  # a move changes few of a figure's lines
def _typeset(text: str, font_file: str, size: float, colour: str, ground: str | None) -> NDArray:
    font = _font(font_file, size)
    width, height = round(font.getlength(text)) + 4, round(1.5 * size)
    image = Image.new("RGBA", (width, height), ground or f"{colour}00")
    ImageDraw.Draw(image).text((2, height // 2), text, colour, font, anchor="lm")
    return np.asarray(image)[::-1].copy()


def with_footer(pixels: NDArray[np.uint8], words: str) -> NDArray[np.uint8]:
    footer = Image.new("RGBA", (pixels.shape[1], FOOTER), "#E8F1F8")
    centre = footer.width // 2, footer.height // 2
    font = _font(str(findfont("DejaVu Sans")), 16)
    ImageDraw.Draw(footer).text(centre, words, "#004A75", font, anchor="mm")
    return np.vstack([pixels, np.asarray(footer)])
