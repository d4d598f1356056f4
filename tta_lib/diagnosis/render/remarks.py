"""Findings about sound input that qualify the verdicts, in words."""

from collections.abc import Iterator
from typing import Any

from tta_lib.diagnosis.render.findings import evidence
from tta_lib.diagnosis.render.parts import Result
from tta_lib.diagnosis.render.words import headline, phrase
from tta_lib.diagnosis.score.temperatures import HIGHEST

MOST_RECALLS = 3  # classes to name for their lost recall
MOST_DICE = 16  # classes to list with their Dice scores
NO_CALIBRATION = (
    f"The Brier risks cannot be compared fairly here, because no temperature up to {HIGHEST:g} "
    "calibrates the model without TTA. Either its probabilities are all close to 0 or 1, as votes "
    "are, or it does no better than chance on this sample. Averaging softens votes, so the raw "
    "risk, the calibrated risk and the log loss can all favour TTA even if it corrects no answer. "
    "If you saved votes, diagnose the model's logits instead."
)


def remarks(result: Result) -> Iterator[str]:
    details = result["details"]
    if "ties" in details:
        yield _ties(details["ties"], result["n"])
    if details.get("calibration_fails"):
        yield NO_CALIBRATION
    elif "calibrated" in result:
        yield _raw_brier_risk(result)
    if details.get("commonest_suffices"):
        yield (
            f"Accuracy says little here. Always answering class {details['commonest_class']}, the "
            f"most common one, has an accuracy of {details['commonest_share']:.1%}."
        )
    if details.get("lost_recalls"):
        yield _lost_recalls(details["lost_recalls"])
    if details.get("dice_by_class"):
        yield _dice_by_class(details["dice_by_class"])


def _ties(ties: dict[str, Any], n: int) -> str:
    return (
        f"In {ties['count']:,} of the {n:,} uniform averages ({ties['count'] / n:.1%}), two or "
        "more classes tie for the top. The class with the lowest number is then taken as the "
        "answer. With another rule for ties, the accuracy of uniform TTA could be anywhere from "
        f"{ties['worst']:.1%} to {ties['best']:.1%}."
    )


def _raw_brier_risk(result: Result) -> str:
    verdict = result["verdict"]["risk"]
    title = headline(verdict, phrase(result, "risk"))
    sentences = [f"{title} when no temperature is applied.", *evidence(result, "risk")]
    if verdict != result["calibrated"]["verdict"]:
        sentences.append(
            "This verdict differs from the calibrated one because of confidence alone, which is "
            "all that a temperature changes."
        )
    return " ".join(sentences)


def _lost_recalls(recalls: list[dict[str, Any]]) -> str:
    falls = [f"class {c['label']} from {c['before']:.0%} to {c['after']:.0%}" for c in recalls]
    return (
        f"Uniform TTA clearly lowers the recall of {', and of '.join(_cut(falls, MOST_RECALLS))}."
    )


def _dice_by_class(classes: list[dict[str, Any]]) -> str:
    worst_first = sorted(classes, key=lambda c: c["after"] - c["before"])
    changes = [
        f"class {c['label']} from {c['before']:.3f} to {c['after']:.3f}" for c in worst_first
    ]
    listed = "; ".join(_cut(changes, MOST_DICE))
    text = (
        "Each channel of the masks is a class, counted from 0. Uniform TTA changes the Dice score "
        f"of each class as follows, with the worst change first: {listed}."
    )
    if falls := [f"class {c['label']}" for c in worst_first if c["clearly_falls"]]:
        text += f" It clearly lowers the Dice score of {' and of '.join(falls)}."
    return text


def _cut(items: list[str], most: int) -> list[str]:
    """The first items, and a count of the others if there are any."""
    return items if len(items) <= most else [*items[:most], f"{len(items) - most} more"]
