"""Rebuild the shipped photographs from scikit-image, and refit the two denoisers."""

from dataclasses import asdict

import numpy as np
from skimage import color, data, transform, util

from tta_lib.experiments.denoising import train_denoiser
from tta_lib.experiments.photographs import DATA, SPLITS


def grey_and_halved(name: str) -> np.ndarray:
    image = util.img_as_float(getattr(data, name)())
    if image.ndim == 3:
        image = color.rgb2gray(image)
    height, width = (size - size % 2 for size in image.shape)
    return util.img_as_ubyte(transform.downscale_local_mean(image[:height, :width], 2))


def main() -> None:
    names = sorted(name for split in SPLITS.values() for name in split)
    np.savez_compressed(DATA / "photographs.npz", **{name: grey_and_halved(name) for name in names})
    np.savez(DATA / "denoiser.npz", **asdict(train_denoiser()))
    np.savez(DATA / "denoiser_augmented.npz", **asdict(train_denoiser(augmented=True)))


if __name__ == "__main__":
    main()
