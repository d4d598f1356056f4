"""Rebuild the shipped part of Fashion-MNIST, and refit the two classifiers."""

import argparse
import gzip
from dataclasses import asdict
from pathlib import Path

import numpy as np

from tta_lib.experiments.classification import TRAINING_SIZE, train_classifier
from tta_lib.experiments.photographs import DATA

DEBIAN = Path("/usr/share/datasets/fashion-mnist")
SIZES = {"train": TRAINING_SIZE["fashion"], "t10k": 3000}


def first_rows(directory: Path, kind: str, header: int, shape: tuple[int, ...]) -> np.ndarray:
    """The first rows of the official training file, then those of the test file."""
    parts = []
    for split, size in SIZES.items():
        content = gzip.decompress((directory / f"{split}-{kind}-ubyte.gz").read_bytes())
        parts.append(np.frombuffer(content, np.uint8, offset=header).reshape(-1, *shape)[:size])
    return np.concatenate(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, nargs="?", default=DEBIAN)
    directory = parser.parse_args().directory
    try:
        images = first_rows(directory, "images-idx3", 16, (28, 28))
        y = first_rows(directory, "labels-idx1", 8, ())
    except FileNotFoundError as error:
        parser.error(
            f"{error.filename} is missing. Install Debian's dataset-fashion-mnist, or name "
            "a directory that holds the four .gz files of Fashion-MNIST."
        )
    np.savez_compressed(DATA / "fashion.npz", images=images, y=y)
    for dataset in TRAINING_SIZE:
        weights = asdict(train_classifier(dataset))
        single = {name: part.astype(np.float32) for name, part in weights.items()}
        np.savez_compressed(DATA / f"{dataset}_classifier.npz", **single)


if __name__ == "__main__":
    main()
