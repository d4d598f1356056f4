"""Lesson 15's explorer, against the coverage theorem and against other random splits."""

import numpy as np
import pytest
from scipy.stats import sem

from tta_lib.experiments import pretrained
from tta_lib.explorers import lesson12, lesson15
from tta_lib.explorers.catalogue import all_explorers


@pytest.mark.parametrize(("alpha", "k"), [(0.05, 25), (0.2, 100)])
def test_the_sets(drawn, drawn_bars, numbers, rng, alpha, k):
    readout, lines = drawn(lesson15.sets, alpha=alpha)
    bars = drawn_bars(lesson15.sets, alpha=alpha)
    mean_sizes = numbers(lesson15.sets, alpha=alpha).mean_size
    h, y, sizes = pretrained.load_network("ResNet-18")
    np.testing.assert_allclose(lines["1 − α"][:, 1], 100 - 100 * alpha)

    sides = {"no TTA (left bars)": h[0], "uniform TTA (right bars)": h[:7].mean(axis=0)}
    for side, (label, raw) in enumerate(sides.items()):
        coverage = lines[label][:, 1]
        assert abs(coverage.mean() - 100 * (1 - k / 501)) < 4 * sem(coverage)
        assert f"{coverage.mean():.1f}%" in readout and f"{mean_sizes[side]:.2f}" in readout

        p, splits = pretrained.temper_held_out(raw, y, sizes), []
        for _ in range(100):
            rows = rng.permutation(1000)
            threshold = sorted(p[rows[:500], y[rows[:500]]])[k - 1]
            counts = np.sum(sizes * (p[rows[500:]] >= threshold), axis=1)
            shares = [100 * np.mean(np.minimum(counts, 4) == size) for size in range(5)]
            splits.append([counts.mean(), *shares])
        difference = np.mean(splits, axis=0) - [mean_sizes[side], *bars[0, side].top]
        standard_errors = np.maximum(sem(splits), 0.005)  # a very rare size may not come up at all
        assert np.all(abs(difference) < 4 * np.sqrt(2) * standard_errors)


def test_what_the_lesson_says_of_the_sets(numbers):
    alone, averaged = numbers(lesson15.sets).mean_size
    assert averaged < alone and numbers(lesson15.sets).promised == 95
    alone, averaged = numbers(lesson15.sets, model="Fashion").mean_size
    assert averaged > alone

    small = numbers(lesson15.sets, alpha=0.2)
    assert not small.shares[1, 2:].any()
    assert (round(small.mean_size[1], 2), round(small.coverage[1].mean())) == (0.82, 80)


def test_the_explorer_is_still_found_where_it_was_released():
    assert lesson12.sets is all_explorers()["lesson12.sets"] is lesson15.sets


@pytest.mark.parametrize("model", lesson15.MODELS)
def test_the_picture_names_its_model_and_its_miss_rate(clear_notes, model):
    assert clear_notes(lesson15.sets, model=model, alpha=0.2) == [f"{model}, α = 0.2"]
