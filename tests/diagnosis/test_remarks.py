"""Findings about sound input: they are remarks in the report, and never warnings."""

import numpy as np
import pytest
from scipy import ndimage
from sklearn import metrics

import tta_lib as tta
from tta_lib.diagnosis.inputs import as_sample
from tta_lib.diagnosis.subsets import Subsets


def said(found):
    return " ".join(str(found).split())


def test_two_hard_votes_often_tie_and_the_report_says_how_often(rng):
    y = rng.integers(2, size=300)
    votes = np.where(rng.random((2, 300)) < 0.8, y, 1 - y)
    found = tta.diagnose(1.0 * votes, y, kind="probabilities", baseline="view 0")
    right = votes == y
    assert f"In {np.sum(votes[0] != votes[1])} of the 300 uniform averages" in said(found)
    assert f"from {right.all(axis=0).mean():.1%} to {right.any(axis=0).mean():.1%}" in said(found)
    assert not any(" tie" in warning for warning in found.warnings)


def test_ties_that_decide_nothing_are_not_mentioned(fashion):
    logits, y = fashion["predictions"].copy(), fashion["y"]
    logits[:, 0] = 0  # one tie with the true class in it, against a clear gain
    logits[:, 1:200] = 9 * (np.eye(10)[(y[1:200] + 1) % 10] + np.eye(10)[(y[1:200] + 2) % 10])
    assert "tie for" not in said(tta.diagnose(logits, y, kind="logits"))


@pytest.fixture
def organs(rng):
    """Two views are less noisy on the large organ, but they miss much of the small one."""
    field = ndimage.gaussian_filter(rng.normal(size=(40, 24, 24)), (0, 3, 3))
    field /= field.std()
    y = np.stack([field < 0, field > 1.6], axis=1)
    noise = np.reshape([0.35, 0.1], (2, 1, 1)) * rng.normal(size=(3, *y.shape))
    views = y + noise
    views[1:, :, 1] *= rng.random((40, 24, 24)) < 0.6
    return views.clip(0, 1), y


@pytest.mark.parametrize("axis", [1, 3], ids=["channels first", "channels last"])
def test_dice_for_each_class_shows_a_loss_that_the_whole_hides(organs, axis):
    views, y = organs
    given = np.moveaxis(views, 2, axis + 1), np.moveaxis(y, 1, axis)
    found = tta.diagnose(*given, baseline="view 0", metric="dice", trust=True)
    assert found.metric["verdict"] == "helps"
    for k in range(2):
        rows = y[:, k].any(axis=(1, 2))
        masks = y[rows, k].reshape(-1, 24 * 24)
        before, after = (
            metrics.f1_score(masks, (p[rows, k] > 0.5).reshape(masks.shape), average="samples")
            for p in (views[0], views.mean(axis=0))
        )
        assert f"class {k} from {before:.3f} to {after:.3f}" in said(found)
    assert "clearly lowers the Dice score of class 1." in said(found)


def test_the_slices_of_a_volume_are_not_taken_for_classes(rng):
    y = ndimage.gaussian_filter(rng.normal(size=(12, 8, 16, 16)), (0, 2, 2, 2)) > 0
    views = (y + 0.3 * rng.normal(size=(3, *y.shape))).clip(0, 1)
    assert "each class" not in said(tta.diagnose(views, y, metric="dice", trust=True))


def votes_that_correct_nothing(rng, accuracy):
    """Four views copy the first view's vote, and each reverses it at random one time in ten."""
    y = rng.integers(2, size=2000)
    first = np.where(rng.random(2000) < accuracy, y, 1 - y)
    return np.vstack([first, np.where(rng.random((4, 2000)) < 0.1, 1 - first, first)]), y


@pytest.mark.parametrize(
    ("accuracy", "kind", "scale"),
    [(0.8, "probabilities", 1), (0.998, "probabilities", 1), (0.8, "logits", 1200)],
    ids=["votes", "votes that need less than the highest temperature", "huge logits"],
)
def test_votes_get_no_calibrated_verdict_and_no_advice_that_rests_on_it(rng, accuracy, kind, scale):
    votes, y = votes_that_correct_nothing(rng, accuracy)
    predictions = votes if kind == "probabilities" else scale * (votes - 0.5)
    found = tta.diagnose(predictions, y, kind=kind, baseline="view 0")
    assert found.trusted and found.calibrated["verdict"] == "unclear"
    assert found.advice["average"] == "baseline" and found.advice["temperature"] is None
    assert "cannot be compared fairly" in said(found) and "Uniform TTA helps" not in said(found)
    [figure] = Subsets(as_sample(predictions, y, kind, None, None)).compare([range(5)])
    assert "calibrated" not in figure.gains and figure.leading == "accuracy"


def test_votes_that_correct_answers_are_still_advised(rng):
    y = rng.integers(2, size=500)
    votes = np.where(rng.random((5, 500)) < 0.8, y, 1 - y)
    found = tta.diagnose(votes, y, kind="probabilities", baseline="view 0")
    assert found.advice["average"] == "uniform" and found.advice["decided_by"] == "accuracy"


def test_an_overconfident_model_is_still_compared_after_calibration(fashion):
    found = tta.diagnose(10 * fashion["predictions"], fashion["y"], kind="logits")
    assert found.calibrated["temperatures"]["baseline"] > 20
    assert "cannot be compared" not in said(found) and "calibrated" in found.details["leading"]
