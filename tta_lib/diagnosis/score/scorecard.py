"""The scores of each average on each example, and the gain of one average over another."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from tta_lib.diagnosis.sample import Indices
from tta_lib.diagnosis.score.uncertainty import Gain, accuracy_gain, paired_gain


@dataclass(frozen=True, eq=False)
class Measure:
    """One way to score predictions, such as the risk."""

    values: dict[str, NDArray[Any]]  # for each average, one value for each example
    groups: Indices | None
    is_loss: bool = True
    grain: float = 0  # see paired_gain

    def mean(self, average: str) -> float:
        return float(self.values[average].mean())

    def gain(self, new: str = "uniform", old: str = "baseline") -> Gain:
        """How much better the average `new` is than the average `old`."""
        more, less = (old, new) if self.is_loss else (new, old)
        return paired_gain(self.values[more], self.values[less], self.groups, grain=self.grain)


class Accuracy(Measure):
    """Its values are true or false, so its verdict comes from McNemar's test."""

    def gain(self, new: str = "uniform", old: str = "baseline") -> Gain:
        return accuracy_gain(self.values[old], self.values[new], self.groups).gain


@dataclass
class Scorecard:
    """The keys of `measures` are "risk", and maybe "accuracy", "calibrated" and "metric"."""

    measures: dict[str, Measure]
    temperatures: dict[str, float] = field(default_factory=dict)  # fitted on all folds
    # For each example, twice its log loss minus its log loss after the held-out temperature.
    room_to_double: dict[str, NDArray[Any]] = field(default_factory=dict)
    calibration_fails: bool = False  # no temperature calibrates the baseline
    metric_name: str | None = None
    # Shape (examples, classes), with NaN where an example lacks the class.
    metric_by_class: dict[str, NDArray[Any]] = field(default_factory=dict)
