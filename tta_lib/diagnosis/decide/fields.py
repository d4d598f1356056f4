"""The decision and the figures behind it, as the plain values that a `Diagnosis` holds."""

from typing import Any

import numpy as np

from tta_lib.diagnosis.decide import remarks
from tta_lib.diagnosis.decide.advice import BY_RISK, Advice, advise, challengers, lowest_risk
from tta_lib.diagnosis.decide.verdicts import Verdicts, is_trusted, judge
from tta_lib.diagnosis.faults import Fault
from tta_lib.diagnosis.sample import Sample
from tta_lib.diagnosis.score.averages import candidates, kept_views
from tta_lib.diagnosis.score.passes import Survey
from tta_lib.diagnosis.score.scorecard import Scorecard
from tta_lib.diagnosis.score.uncertainty import TIE, accuracy_gain
from tta_lib.theory.arguments import Array
from tta_lib.theory.redundancy import greedy_pruning, redundancy_sides
from tta_lib.theory.weights import SINGULAR, optimal_weights

Fields = dict[str, Any]


def result_fields(sample: Sample, faults: list[Fault], survey: Survey, card: Scorecard) -> Fields:
    trusted = is_trusted(faults)
    verdicts = judge(card, trusted)
    advice = advise(card) if trusted else None
    fields = {
        **_input_fields(sample, faults),
        **_risk_fields(survey.gamma, card, verdicts),
        **_view_fields(sample, survey),
        "trusted": trusted,
        "verdict": _test_outcomes(card),
        "recommended": lowest_risk(card) if trusted else "baseline",
        "beats_uniform": challengers([card.measures["risk"]], BY_RISK) if trusted else [],
        "advice": _advice_field(advice, sample, survey.gamma, card) if advice else None,
        "details": _details(sample, survey, card, verdicts, advice),
    }
    if sample.classifies:
        fields |= _classifier_fields(sample, survey, card, verdicts)
    if card.metric_name:
        fields["metric"] = {"name": card.metric_name} | _summary("metric", card, verdicts)
    return fields


def _test_outcomes(card: Scorecard) -> dict[str, str]:
    """For trusted input these are the verdicts. `Diagnosis.to_dict` withholds them otherwise."""
    keys = [key for key in ("risk", "accuracy") if key in card.measures]
    return {key: card.measures[key].gain().verdict for key in keys}


def _input_fields(sample: Sample, faults: list[Fault]) -> Fields:
    return {
        "n": len(sample.y),
        "n_groups": None if sample.groups is None else int(sample.groups.max()) + 1,
        "n_classes": sample.n_classes,
        "names": list(sample.names),
        "kind": sample.kind,
        "baseline": sample.names[sample.baseline],
        "warnings": [fault.message for fault in faults],
        "faults": [
            {"code": code, "views": list(views), "broken": bool(broken), "message": message}
            for code, views, broken, message in faults
        ],
    }


def _risk_fields(gamma: Array, card: Scorecard, verdicts: Verdicts) -> Fields:
    risk, gain = card.measures["risk"], verdicts.gains["risk"]
    single_view = float(np.diag(gamma).mean())
    shared = float(gamma[~np.eye(len(gamma), dtype=bool)].mean())
    least, *_, most = np.linalg.eigvalsh(gamma).tolist()
    return {
        "risk": {way: risk.mean(way) for way in BY_RISK} | {"mean_member": single_view},
        "gain_interval": [gain.low, gain.high],
        "ambiguity": max(single_view - risk.mean("uniform"), 0.0),  # Eq. 34
        "penalty": single_view - risk.mean("baseline"),
        "gamma": gamma.tolist(),
        "rho": shared / single_view if single_view else None,
        "condition_number": None if least <= SINGULAR * most else most / least,
    }


def _view_fields(sample: Sample, survey: Survey) -> Fields:
    names, gamma = sample.names, survey.gamma
    without = (np.delete(np.delete(gamma, k, 0), k, 1).mean() for k in range(len(names)))
    views = {"risk": np.diag(gamma).tolist(), "risk_without": [max(float(r), 0.0) for r in without]}
    if sample.classifies:
        views["accuracy"] = (survey.right_alone / survey.n).tolist()
        views["accuracy_without"] = (survey.right_without / survey.n).tolist()
    lhs, rhs = redundancy_sides(gamma)
    return {
        "views": views,
        "weights": optimal_weights(gamma).tolist(),
        "pruning_order": [names[k] for k in greedy_pruning(gamma).order],
        "kept": [names[k] for k in kept_views(gamma)],
        "redundant": [names[k] for k in np.flatnonzero(rhs >= lhs - TIE * abs(lhs))],
    }


def _classifier_fields(
    sample: Sample, survey: Survey, card: Scorecard, verdicts: Verdicts
) -> Fields:
    right = card.measures["accuracy"].values
    change = accuracy_gain(right["baseline"], right["uniform"], sample.groups)
    log_losses = (survey.log_losses / survey.n).clip(0).tolist()
    temperatures = {way: card.temperatures[way] for way in ("baseline", "uniform")}
    return {
        "accuracy": {
            **_means("accuracy", card),
            "corrected": change.corrected,
            "corrupted": change.corrupted,
            "p_value": change.p_value,
            "gain_interval": [change.gain.low, change.gain.high],
        },
        "log_loss": dict(zip(("baseline", "uniform", "logits_averaged"), log_losses, strict=True)),
        "calibrated": _summary("calibrated", card, verdicts) | {"temperatures": temperatures},
    }


def _means(key: str, card: Scorecard) -> dict[str, float]:
    return {way: card.measures[key].mean(way) for way in card.measures[key].values}


def _summary(key: str, card: Scorecard, verdicts: Verdicts) -> Fields:
    measure, gain = card.measures[key], verdicts.gains[key]
    return {
        "baseline": measure.mean("baseline"),
        "uniform": measure.mean("uniform"),
        "gain_interval": [gain.low, gain.high],
        "verdict": gain.verdict,
    }


def _advice_field(advice: Advice, sample: Sample, gamma: Array, card: Scorecard) -> Fields:
    """Exactly what `combine` does. The weights are fitted on all the examples."""
    average = candidates(sample, gamma)[advice.average]
    space = "probabilities" if sample.classifies else "values"
    return {
        "average": advice.average,
        "weights": average.weights.tolist(),
        "space": "logits" if average.of_logits else space,
        "temperature": advice.temperature,
        "decided_by": card.metric_name or advice.decided_by,
    }


def _details(
    sample: Sample, survey: Survey, card: Scorecard, verdicts: Verdicts, advice: Advice | None
) -> Fields:
    """What the report and `combine` need besides the other fields."""
    details = {
        "shape": list(sample.views[0].shape[1:]),
        "baseline_is_guessed": sample.baseline_is_guessed,
        "baseline_is_inferred": sample.baseline_is_inferred,
        "left_out": list(sample.left_out),
        "ignored_share": sample.ignored_share,
        "leading": verdicts.leading,
        "scores": {key: _means(key, card) for key in card.measures},
    }
    if sample.classifies:
        details["temperatures"] = card.temperatures
        details["calibration_fails"] = card.calibration_fails
        details |= remarks.about_classes(sample, card) | remarks.about_ties(survey, card)
    if card.metric_by_class:
        details |= remarks.about_dice(sample, card)
    if advice:
        details |= remarks.about_advice(card, advice)
    return details
