"""Whether the input can be trusted, the verdict in each measure, and which verdict comes first."""

from typing import NamedTuple

from tta_lib.diagnosis.decide.baseline import doubts_about_baseline
from tta_lib.diagnosis.faults import Fault
from tta_lib.diagnosis.sample import Sample
from tta_lib.diagnosis.score.scorecard import Scorecard
from tta_lib.diagnosis.score.uncertainty import Gain
from tta_lib.theory.arguments import Array


class Verdicts(NamedTuple):
    """One average against no TTA."""

    gains: dict[str, Gain]  # by the key of the measure
    leading: list[str]  # the measures that get a headline, in the order of the report


def is_trusted(faults: list[Fault]) -> bool:
    return not any(fault.broken for fault in faults)


def weigh_faults(faults: list[Fault], sample: Sample, gamma: Array, trust: bool) -> list[Fault]:
    """The faults as the result gives them. If the reader trusts the input, all are cautions."""
    if trust:
        faults = [fault._replace(broken=False) for fault in faults]
    if is_trusted(faults):  # only sound views can cast doubt on the baseline
        faults = faults + doubts_about_baseline(sample, gamma)
    return faults


def standard_measures(card: Scorecard) -> list[str]:
    """A classifier's raw Brier risk is not among them, since it also scores confidence."""
    if "accuracy" not in card.measures:
        return ["risk"]
    return ["accuracy"] if card.calibration_fails else ["accuracy", "calibrated"]


def judge(card: Scorecard, trusted: bool, average: str = "uniform") -> Verdicts:
    """The reader's metric leads. After it, a measure that can tell comes before one that cannot.

    If the input is not trusted, no measure can tell. Nor can a calibration that failed.
    """
    gains = {key: measure.gain(average) for key, measure in card.measures.items()}
    if not trusted:
        gains = {key: gain._replace(verdict="unclear") for key, gain in gains.items()}
    elif card.calibration_fails:
        gains["calibrated"] = gains["calibrated"]._replace(verdict="unclear")
    standard = sorted(standard_measures(card), key=lambda key: gains[key].verdict == "unclear")
    return Verdicts(gains, ["metric", *standard] if card.metric_name else standard)
