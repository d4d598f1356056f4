"""Lesson 11's explorers, against Γ and against a count of the decisions that change."""

import re

import numpy as np
import pytest
from scipy.stats import sem

import tta_lib as tta
from tta_lib.experiments import pretrained, scoring
from tta_lib.explorers import lesson11


@pytest.mark.parametrize(
    ("explorer", "changes"),
    [
        (lesson11.networks, {"m": 8}),
        (lesson11.networks, {"m": 2, "network": "ViT-B/16"}),
        (lesson11.noise, {"m": 7, "noise": 50}),
    ],
)
def test_the_curves_and_the_readout(drawn, drawn_band, numbers, explorer, changes):
    m = changes["m"]
    h, y, sizes = pretrained.load_network(
        changes.get("network", "ResNet-18"), changes.get("noise", 0)
    )
    gamma = tta.gamma_matrix(h * np.sqrt(sizes), np.eye(31)[y])
    counts = np.arange(1, m + 1)
    penalties = np.array([np.trace(gamma[:k, :k]) / k - gamma[0, 0] for k in counts])
    gains = [gamma[0, 0] - tta.tta_risk(gamma[:k, :k]) for k in counts]
    before, after = h[0].argmax(axis=1) == y, h[:m].mean(axis=0).argmax(axis=1) == y
    points = (np.sum(after & ~before) - np.sum(before & ~after)) / 10
    margin = 196 * sem(1.0 * after - before)

    readout, lines = drawn(explorer, **changes)
    np.testing.assert_allclose(lines["uniform TTA"], np.c_[counts, gains], atol=1e-12)
    np.testing.assert_allclose(lines["minus the penalty"][:, 1], -penalties, atol=1e-12)
    band = drawn_band(explorer, "ambiguity", **changes)
    np.testing.assert_allclose(band, [counts, -penalties, gains], atol=1e-12)
    np.testing.assert_allclose(lines["_accuracy"][-1], [m, points])
    assert numbers(explorer, **changes).margin[-1] == pytest.approx(margin)

    shown = [float(text) for text in re.findall(r"-?\d\.\d+", readout.replace("−", "-"))]
    assert shown[0] - shown[1] == pytest.approx(shown[2])
    assert shown[1:3] == pytest.approx([penalties[-1], gains[-1]], abs=0.0001)
    note = numbers(explorer, **changes).accuracy_note.replace("−", "-")
    assert note == f"{points:+.1f} ± {margin:.1f} points"


@pytest.mark.parametrize(("noise", "m"), [(0, 8), (50, 7)])
@pytest.mark.slow
def test_the_gain_after_a_temperature_is_that_of_the_fair_comparison(drawn, numbers, noise, m):
    h, y, sizes = pretrained.load_network("ResNet-18", noise)
    before, after = (
        scoring.tempered_brier(np.log(np.repeat(p, sizes, axis=1)), y)
        for p in (h[0], h[:m].mean(axis=0))
    )
    _, lines = drawn(lesson11.noise, noise=noise, m=m)
    np.testing.assert_allclose(lines["_tempered"][-1], [m, np.mean(before - after)], atol=1e-5)
    margin = numbers(lesson11.noise, noise=noise, m=m).tempered_margin[-1]
    assert margin == pytest.approx(1.96 * sem(before - after), abs=1e-5)


@pytest.mark.parametrize("network", pretrained.NETWORKS)
def test_the_picture_names_its_network(clear_notes, network):
    assert network in clear_notes(lesson11.networks, m=8, network=network)


@pytest.mark.parametrize("noise", pretrained.NOISES)
def test_the_picture_names_its_noise(clear_notes, noise):
    assert f"noise {noise}" in clear_notes(lesson11.noise, m=8, noise=noise)
