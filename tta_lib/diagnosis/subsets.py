"""The verdicts on the uniform average of any of the views, for a figure with tick boxes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tta_lib.diagnosis.decide.verdicts import is_trusted, judge
from tta_lib.diagnosis.faults import find_faults
from tta_lib.diagnosis.render.words import phrases
from tta_lib.diagnosis.sample import Sample
from tta_lib.diagnosis.score import passes
from tta_lib.diagnosis.score.averages import uniform_over
from tta_lib.diagnosis.score.metrics import Score, as_metric
from tta_lib.diagnosis.score.uncertainty import Gain, make_folds

ORDER = ("metric", "accuracy", "calibrated", "risk")


class Comparison(NamedTuple):
    """The uniform average of some views, against no TTA."""

    trusted: bool  # if not, every verdict is "unclear", and none should be shown
    gains: dict[str, Gain]  # by the key of the measure
    phrases: dict[str, str]  # the same measures in words
    leading: str  # the key of the measure with which a report would open
    risk: float
    mean_member: float  # the average single-view risk


class Subsets:
    """Scores and judges as `diagnose` does, but fits no weights, and reads Γ only once."""

    def __init__(
        self, sample: Sample, metric: str | Score | None = None, trust: bool = False
    ) -> None:
        self.sample, self._trust = sample, trust
        self._metric = as_metric(metric, sample, 0)
        self._folds = make_folds(len(sample.y), sample.groups, 0)
        self.gamma = passes.survey(sample, self._folds).gamma

    def compare(self, subsets: Sequence[Sequence[int]]) -> list[Comparison]:
        """Each subset is a list of view numbers. One pass over the predictions scores them all."""
        named = {"baseline": [self.sample.baseline]} | {str(views): views for views in subsets}
        averages = {name: uniform_over(views, len(self.gamma)) for name, views in named.items()}
        card = passes.score(self.sample, [(fold, averages) for fold in self._folds], self._metric)
        keys = [key for key in ORDER if key in card.measures]
        if card.calibration_fails:  # a drawn interval would suggest a verdict
            keys.remove("calibrated")
        words = phrases(self.sample.kind, card.metric_name)
        comparisons = []
        for views in subsets:
            trusted = self._is_trusted(views)
            verdicts = judge(card, trusted, str(views))
            comparison = Comparison(
                trusted=trusted,
                gains={key: verdicts.gains[key] for key in keys},
                phrases={key: words[key] for key in keys},
                leading=verdicts.leading[0],
                risk=card.measures["risk"].mean(str(views)),
                mean_member=float(np.diag(self.gamma)[list(views)].mean()),
            )
            comparisons.append(comparison)
        return comparisons

    def _is_trusted(self, views: Sequence[int]) -> bool:
        """The checks see these views and the baseline, as they would in a report on them."""
        used = sorted({self.sample.baseline, *views})
        if self._trust or len(used) < 2:
            return True
        sample = self.sample.only([self.sample.names[i] for i in used])
        return is_trusted(find_faults(sample, self.gamma[np.ix_(used, used)]))
