"""The verdicts in words, with their evidence."""

from tta_lib.diagnosis.render.parts import Finding, Paragraph, Result
from tta_lib.diagnosis.render.words import headline, number, percent, phrase, score
from tta_lib.diagnosis.score.uncertainty import TIE

NO_INTERVAL = "It does not vary within this sample, so no interval can be estimated."


def findings(result: Result) -> list[Finding]:
    return [_finding(result, key) for key in result["details"].get("leading", result["verdict"])]


def overview(result: Result) -> Paragraph:
    """The two figures in which the lessons think: the gain in percent, and ρ."""
    risk = result["risk"]
    measure = "the raw Brier risk" if result["n_classes"] else "the risk"
    text = (
        f"On this sample, {measure} of uniform TTA is "
        f"{_compared(risk['uniform'], risk['baseline'])} that of no TTA, and "
        f"{_compared(risk['uniform'], risk['mean_member'])} the average single-view risk."
    )
    if result["rho"] is not None:
        text += (
            f" The correlation between the errors of the views is rho = {result['rho']:z.2f}. "
            "The closer rho is to 1, the less there is for averaging to remove."
        )
    return Paragraph(text, has_symbols=True)


def _compared(risk: float, other: float) -> str:
    if abs(risk - other) <= TIE * other:
        return "the same as"
    if other <= TIE * risk:
        return "higher than"
    return f"{percent(abs(risk / other - 1))} {'lower' if risk < other else 'higher'} than"


def evidence(result: Result, key: str) -> list[str]:
    """The sentences that support the verdict in the measure `key`."""
    before, after = (score(key, result[key][way]) for way in ("baseline", "uniform"))
    both = f"It is {before} without TTA and {after} with it"
    if key == "accuracy":
        return [f"{both}.", *_accuracy_evidence(result)]
    if key == "calibrated":
        temperatures = result["calibrated"]["temperatures"]
        alone, uniform = number(temperatures["baseline"]), number(temperatures["uniform"])
        both += f", after temperatures of {alone} and {uniform}"
    low, high = _interval(result, key)
    mean = number((low + high) / 2, "+")
    if _has_no_width(low, high):
        return [f"{both}.", f"The gain is {mean}. {NO_INTERVAL}"]
    interval = f"a 95% interval from {number(low, '+')} to {number(high, '+')}"
    return [f"{both}.", f"The gain is {mean}, with {interval}."]


def _interval(result: Result, key: str) -> list[float]:
    return result["gain_interval"] if key == "risk" else result[key]["gain_interval"]


def _has_no_width(low: float, high: float) -> bool:
    return high - low <= TIE * abs(high)


def _finding(result: Result, key: str) -> Finding:
    verdict = result["verdict"][key] if key in result["verdict"] else result[key]["verdict"]
    measure, lines = phrase(result, key), evidence(result, key)
    if not result["trusted"]:  # a picture of the interval would suggest a verdict
        return Finding(verdict, f"Not to be trusted: {measure}", lines, None)
    interval = _interval(result, key)
    drawn = None if _has_no_width(*interval) else interval
    return Finding(verdict, headline(verdict, measure), lines, drawn)


def _accuracy_evidence(result: Result) -> list[str]:
    accuracy = result["accuracy"]
    (low, high), p = accuracy["gain_interval"], accuracy["p_value"]
    p_value = "p < 0.0001" if p < 1e-4 else f"p = {p:.2g}"
    points = 100 * (accuracy["uniform"] - accuracy["baseline"])
    interval = "a 95% interval over groups" if result["n_groups"] else "a 95% interval"
    lines = [
        f"With {accuracy['corrected']:,} corrected and {accuracy['corrupted']:,} corrupted "
        f"answers, McNemar's test gives {p_value}.",
        f"The gain is {points:+z.1f} points, with {interval} from {100 * low:+.1f} to "
        f"{100 * high:+.1f}.",
    ]
    if result["trusted"] and result["verdict"]["accuracy"] == "unclear" and low * high > 0:
        lines.append(
            "Too few examples changed for that interval to be reliable, so the test decides."
        )
    return lines
