"""The shipped results of lesson 08 are complete, and come from the code beside them."""

import itertools

import numpy as np
import pytest

from tta_lib.experiments import sweep


def test_every_setting_has_every_seed_once():
    keys = sweep.load_results()[[*sweep.Setting._fields, "seed"]].tolist()
    assert keys == [(*s, seed) for s, seed in itertools.product(sweep.settings(), sweep.SEEDS)]


def test_every_record_obeys_the_ambiguity_decomposition():
    results = sweep.load_results()
    assert results["mean_view"] - results["ambiguity"] == pytest.approx(results["tta"], rel=1e-5)


@pytest.mark.parametrize(("task", "n"), [("denoising", 2000), ("fashion", 300), ("digits", 100)])
def test_training_again_gives_the_stored_record(task, n):
    stored = sweep.runs(task, n=n)[3]
    # Training is not bit-reproducible across BLAS builds; other seeds differ by far more.
    expected = pytest.approx(stored[list(sweep.Risks._fields)].item(), rel=5e-3)
    assert sweep.measure(sweep.Setting(task, n), seed=3) == expected


def test_the_interval_over_seeds_is_students():
    assert sweep.over_seeds(np.arange(5.0)) == pytest.approx((2, 2.776 * 0.5**0.5), rel=1e-3)


def test_a_setting_that_was_not_run_is_refused():
    with pytest.raises(ValueError, match="was not run"):
        sweep.runs("digits", width=17)
    with pytest.raises(ValueError, match="decay is set"):
        sweep.measure(sweep.Setting("digits", 100, decay=True), seed=0)
