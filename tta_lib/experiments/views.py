"""The eight flips and rotations of an image, each with its inverse."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

IMAGE_AXES = (-2, -1)


class View(NamedTuple):
    """Mirror left to right or not, then turn anticlockwise. Acts on the last two axes."""

    name: str
    mirrored: bool
    quarter_turns: int

    def apply(self, images: NDArray[Any]) -> NDArray[Any]:
        return np.rot90(self._mirror(images), self.quarter_turns, IMAGE_AXES)

    def invert(self, images: NDArray[Any]) -> NDArray[Any]:
        return self._mirror(np.rot90(images, -self.quarter_turns, IMAGE_AXES))

    def _mirror(self, images: NDArray[Any]) -> NDArray[Any]:
        return images[..., ::-1] if self.mirrored else images


# In this order the first 1, 2, 4 and 8 views each form a group.
VIEWS = (
    View("identity", False, 0),
    View("flip left-right", True, 0),
    View("flip up-down", True, 2),
    View("rotate 180", False, 2),
    View("rotate 90", False, 1),
    View("rotate 270", False, 3),
    View("transpose", True, 1),
    View("anti-transpose", True, 3),
)
