"""RGBA pixels to PNG: quickly for a moving slider, or small for storing."""

import base64
import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def quick(pixels: NDArray[np.uint8]) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).convert("RGB").save(buffer, "png", compress_level=1)
    return buffer.getvalue()


def compact(pixels: NDArray[np.uint8]) -> bytes:
    """With a palette of 256 colours, which takes about a third of the space."""
    buffer = io.BytesIO()
    image = Image.fromarray(pixels).convert("RGB")
    image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(buffer, "png")
    return buffer.getvalue()


def as_base64(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")
