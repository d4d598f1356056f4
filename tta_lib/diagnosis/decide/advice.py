"""Which average to advise, and whether to advise a temperature with it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tta_lib.diagnosis.decide.verdicts import standard_measures
from tta_lib.diagnosis.score.scorecard import Measure, Scorecard
from tta_lib.diagnosis.score.uncertainty import paired_gain

BY_RISK = ("baseline", "uniform", "pruned", "weighted")  # the averages that Γ can score
LEAST_MISTAKES = 10  # that an average must make in the sample, to be given a temperature


class Advice(NamedTuple):
    average: str
    temperature: float | None
    decided_by: str  # the key of a measure
    temperature_withheld: bool  # one seemed to help, but the sample cannot support it


def advise(card: Scorecard) -> Advice:
    average = _advised_average(card)
    wanted = _temperature_seems_to_help(card, average)
    withheld = wanted and not _temperature_is_supported(card, average)
    if withheld and _loses_without_temperature(card, average):
        return Advice("baseline", None, "risk", withheld)
    temperature = card.temperatures[average] if wanted and not withheld else None
    return Advice(average, temperature, _decided_by(card, average), withheld)


def deciding_measures(card: Scorecard) -> list[str]:
    """The keys of the measures that the advice goes by, in order."""
    return ["metric"] if card.metric_name else standard_measures(card)


def lowest_risk(card: Scorecard) -> str:
    """The average to use if only the raw risk counts."""
    return _choose([card.measures["risk"]], BY_RISK)


def challengers(measures: Sequence[Measure], averages: Iterable[str]) -> list[str]:
    """The other forms of TTA that beat uniform TTA."""
    others = [way for way in averages if way not in ("baseline", "uniform")]
    return [way for way in others if beats(measures, way, "uniform")]


def beats(measures: Sequence[Measure], new: str, old: str) -> bool:
    """The first measure that can tell decides."""
    for measure in measures:
        verdict = measure.gain(new, old).verdict
        if verdict != "unclear":
            return verdict == "helps"
    return False


def _choose(measures: Sequence[Measure], averages: Iterable[str]) -> str:
    """No TTA unless an average beats it, and then uniform TTA unless another beats that too."""
    proven = [way for way in challengers(measures, averages) if beats(measures, way, "baseline")]
    if proven:
        return max(proven, key=lambda way: measures[-1].gain(way).mean)
    return "uniform" if beats(measures, "uniform", "baseline") else "baseline"


def _advised_average(card: Scorecard) -> str:
    """The choice by the risk if the deciding measures support it, and otherwise their own."""
    deciding = [card.measures[key] for key in deciding_measures(card)]
    by_risk, their_own = lowest_risk(card), _choose(deciding, card.measures["risk"].values)
    supported = beats(deciding, by_risk, "baseline") and not beats(deciding, their_own, by_risk)
    return by_risk if supported else their_own


def _decided_by(card: Scorecard, average: str) -> str:
    """The first deciding measure that tells the advice from its alternative, or else the last."""
    keys, tta = deciding_measures(card), "uniform" if average == "baseline" else average
    telling = (key for key in keys if card.measures[key].gain(tta).verdict != "unclear")
    return next(telling, keys[-1])


def _temperature_seems_to_help(card: Scorecard, average: str) -> bool:
    """It clearly lowers the Brier risk, or it lowers a risk that is clearly above no TTA's."""
    if "calibrated" not in deciding_measures(card):  # no other was scored with a temperature
        return False
    raw, calibrated = card.measures["risk"], card.measures["calibrated"]
    gain = paired_gain(raw.values[average], calibrated.values[average], raw.groups)
    return gain.verdict == "helps" or (gain.mean > 0 and raw.gain(average).verdict == "hurts")


def _temperature_is_supported(card: Scorecard, average: str) -> bool:
    """A temperature is learnt from mistakes. With few of them the Brier risk asks for certainty.

    The next mistake would then cost a huge log loss. So the sample must hold enough mistakes,
    and it must show that the temperature does not double the log loss.
    """
    right, room = card.measures["accuracy"], card.room_to_double[average].astype(float)
    if np.sum(~right.values[average]) < LEAST_MISTAKES:
        return False
    return paired_gain(room, np.zeros_like(room), right.groups).verdict == "helps"


def _loses_without_temperature(card: Scorecard, average: str) -> bool:
    """Whether the average beats no TTA in nothing but the calibrated risk, and loses in the raw."""
    accuracy, risk = (card.measures[key].gain(average).verdict for key in ("accuracy", "risk"))
    return accuracy != "helps" and risk == "hurts"
