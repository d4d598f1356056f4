"""The three tables of a report, each with the notes that explain it."""

from collections.abc import Iterator

import numpy as np

from tta_lib.diagnosis.render.parts import Result, Section
from tta_lib.diagnosis.render.words import number, printable, quoted, score
from tta_lib.diagnosis.score.uncertainty import ROUNDING

LABELS = {
    "baseline": "no TTA",
    "mean_member": "average single-view risk",
    "uniform": "uniform TTA",
    "logits_averaged": "uniform TTA, logits averaged",
    "pruned": "pruned, held out",
    "weighted": "weighted, held out",
    "majority": "always the most common class",
}


def averages(result: Result) -> Section:
    columns = _score_columns(result)
    table = [["", *(printable(title) for title, _ in columns)]]
    for way, label in LABELS.items():
        cells = [column.get(way, "") for _, column in columns]
        if any(cells):
            table.append([label, *cells])
    return Section("Ways to average", table, list(_notes_on_averages(result)))


def _score_columns(result: Result) -> list[tuple[str, dict[str, str]]]:
    """The title of each column, and its cell for each average that it has scored."""
    details = result["details"]
    scores = details.get("scores", {})
    values = {
        "risk": result["risk"] | scores.get("risk", {}),
        "accuracy": result.get("accuracy", {}),
        "calibrated": scores.get("calibrated", {}),
        "T": details.get("temperatures", {}),
        "log loss": result.get("log_loss", {}),
        "metric": scores.get("metric", {}),
    }
    if "commonest_share" in details:
        values["accuracy"] = values["accuracy"] | {"majority": details["commonest_share"]}
    titles = {"metric": result["metric"]["name"]} if "metric" in result else {}
    return [
        (titles.get(key, key), {way: score(key, column[way]) for way in LABELS if way in column})
        for key, column in values.items()
        if column
    ]


def _notes_on_averages(result: Result) -> Iterator[str]:
    yield _why(result)
    without = "that example or its group" if result["n_groups"] else "that example"
    yield (
        "Held out means that each example is scored with weights, or with a choice of views, that "
        f"were fitted without {without}."
    )
    if "calibrated" in result:
        yield (
            "The calibrated risk is the Brier risk after a temperature T, which is held out in the "
            "same way. A T above 1 lowers the confidence, and a T below 1 raises it. Log loss is "
            "another name for the cross-entropy."
        )
    if result["advice"] and result["advice"]["average"] != result["recommended"]:
        yield (
            "If only the first column counted, the choice would be the row "
            f"'{LABELS[result['recommended']]}'. That choice is in the key 'recommended'."
        )


def _why(result: Result) -> str:
    scale = result["risk"]["mean_member"]
    ambiguity, penalty = (_rounded_to_zero(result[key], scale) for key in ("ambiguity", "penalty"))
    if not ambiguity:
        return "The views all predict the same, so there is no ambiguity and no penalty."
    return (
        "The gain in risk is the ambiguity minus the penalty. The ambiguity, which measures how "
        f"much the views disagree, is {number(ambiguity)}. Uniform TTA lowers the average "
        "single-view risk by exactly that much. The penalty, which is the average single-view "
        f"risk minus the risk of no TTA, is {number(penalty)}."
    )


def _rounded_to_zero(difference: float, scale: float) -> float:
    """A difference between risks of the size `scale`, or 0 if it is only rounding error."""
    return difference if abs(difference) > ROUNDING * scale else 0


def views(result: Result) -> Section:
    each, uniform = result["views"], result["risk"]["uniform"]
    changes = [_rounded_to_zero(risk - uniform, risk) for risk in each["risk_without"]]
    columns = {
        "view": [printable(name) for name in result["names"]],
        "weight": [f"{weight:.3f}" for weight in result["weights"]],
        "risk alone": [number(risk) for risk in each["risk"]],
        "risk if removed": [number(change, "+") for change in changes],
    }
    if "accuracy" in result:
        points = 100 * np.subtract(each["accuracy_without"], result["accuracy"]["uniform"])
        columns["accuracy alone"] = [f"{value:.1%}" for value in each["accuracy"]]
        columns["points if removed"] = [f"{value:+z.1f}" for value in points]
    notes = [
        "A column marked 'if removed' gives the change in uniform TTA when that one view is "
        "removed. A view is redundant if its removal does not raise the risk (Eq. 29). Redundant "
        f"on this sample: {quoted(result['redundant']) or 'none'}.",
        f"Pruning drops the views in this order: {quoted(result['pruning_order'])}. The risk on "
        f"this sample is lowest with {len(result['kept'])} of them left.",
    ]
    return Section("Views", [list(columns), *map(list, zip(*columns.values(), strict=True))], notes)


def gamma(result: Result) -> Section:
    matrix = result["gamma"]
    table = [["", *(str(i + 1) for i in range(len(matrix)))]]
    for i, (name, row) in enumerate(zip(result["names"], matrix, strict=True)):
        table.append([f"{i + 1} {printable(name)}", *map(number, row)])
    note = (
        "The diagonal holds the risk of each view. Each other entry is the mean product of the "
        "errors of two views. "
    )
    if (condition := result["condition_number"]) is None:
        note += "The matrix is singular, so different weights can give the same risk."
    else:
        note += (
            f"The condition number is {number(condition)}. The larger it is, the less certain the "
            "weights are."
        )
    shades = np.divide(matrix, np.max(matrix) or 1.0).tolist()
    return Section("Gamma: the errors that the views share", table, [note], shades)
