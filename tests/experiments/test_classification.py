"""The shipped images and classifiers, and what lesson 09 says about them."""

import numpy as np
import pytest
from scipy.special import softmax

from tta_lib.experiments import classification, scoring
from tta_lib.experiments.classification import MIRROR, Shift, load_images, view_logits


def mean_losses(logits, y):
    return np.mean(scoring.losses(scoring.average(logits, "probabilities"), y), axis=1)


@pytest.mark.parametrize(
    ("dataset", "sizes", "side"), [("fashion", (3000, 3000), 28), ("digits", (1000, 797), 8)]
)
def test_the_splits_share_no_image(dataset, sizes, side):
    train, test = (load_images(dataset, split) for split in ("train", "test"))
    for (images, y), size in zip((train, test), sizes, strict=True):
        assert images.shape == (size, side, side) and (images.min(), images.max()) == (0, 1)
        assert set(y) == set(range(10))
    assert not {x.tobytes() for x in train.images} & {x.tobytes() for x in test.images}


def test_each_view_moves_a_pixel_the_way_its_name_says():
    image = np.zeros((1, 5, 5))
    image[0, 2, 1] = 1
    moved = {
        v.name: np.argwhere(v.apply(image)[0]).tolist() for v in classification.VIEWS["fashion"]
    }
    assert moved == {
        "identity": [[2, 1]],
        "shift left": [[2, 0]],
        "shift right": [[2, 2]],
        "shift up": [[1, 1]],
        "shift down": [[3, 1]],
        "flip left-right": [[2, 3]],
    }


def test_a_shift_fills_in_with_background():
    row = np.array([[1.0, 0.0, 1.0]])
    assert Shift("", right=1).apply(row).tolist() == [[0, 1, 0]]
    assert Shift("", right=0.5).apply(row).tolist() == [[0.5, 0.5, 0.5]]


def test_tta_helps_on_fashion():
    logits, y, names = view_logits("fashion")
    assert logits.shape == (len(names), 3000, 10) and names[0] == "identity"
    assert np.all(mean_losses(logits, y) < mean_losses(logits[:1], y))


def test_whole_pixel_shifts_hurt_on_digits():
    logits, y, _ = view_logits("digits", classification.shifts(1))
    assert np.all(mean_losses(logits, y) > 2 * mean_losses(logits[:1], y))


def test_a_view_that_changes_the_label_needs_its_classes_swapped_back():
    images, garments = load_images("fashion")
    boots = images[garments == classification.GARMENTS.index("ankle boot")]
    x, y = np.concatenate([boots, MIRROR.apply(boots)]), np.repeat([0, 1], len(boots))

    def f(x):  # the heel is the heavier half
        return np.stack([x[..., 14:].sum(axis=(1, 2)), 1.1 * x[..., :14].sum(axis=(1, 2))], axis=1)

    assert mean_losses([f(x), f(MIRROR.apply(x))], y)[2] == 0.5
    assert mean_losses([f(x), f(MIRROR.apply(x))[:, ::-1]], y)[2] < 0.05


def test_training_again_gives_the_shipped_digit_classifier():
    images = load_images("digits").images
    shipped = softmax(classification.load_classifier("digits")(images), axis=1)
    again = softmax(classification.train_classifier("digits")(images), axis=1)
    # Training is not bit-reproducible across BLAS builds.
    assert np.abs(shipped - again).max() < 0.02


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: view_logits("mnist"), "dataset is 'mnist'"),
        (lambda: load_images("digits", "validation"), "split is 'validation'"),
        (lambda: classification.train_classifier("digits", 5000), "n is 5000"),
        (lambda: classification.train_classifier("digits", 5), "leaves out a class"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
