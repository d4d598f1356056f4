"""What a report says, whatever its form, and the form for a terminal."""

import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

Facts = dict[str, Any]  # from Diagnosis.to_dict
Table = list[list[str]]  # the first row is the header

WIDTH = 88
LABELS = {
    "baseline": "no TTA",
    "mean_member": "mean view",
    "uniform": "uniform TTA",
    "logits_averaged": "uniform TTA, logits averaged",
    "pruned": "pruned, held out",
    "weighted": "weighted, held out",
}

HELD_OUT = {
    (): "Neither pruning nor weighting is shown to beat uniform TTA.",
    ("pruned",): "Pruning beats uniform TTA; weighting is not shown to.",
    ("weighted",): "Weighting beats uniform TTA; pruning is not shown to.",
    ("pruned", "weighted"): "Both pruning and weighting beat uniform TTA.",
}


class Finding(NamedTuple):
    verdict: str
    headline: str
    evidence: list[str]  # lines
    interval: Sequence[float]


class Section(NamedTuple):
    title: str
    table: Table
    notes: list[str]
    shades: list[list[float]] | None = None  # from -1 to 1, for a table that is a heat map


class Report(NamedTuple):
    findings: list[Finding]
    advice: list[str]
    warnings: list[str]
    about: str
    sections: list[Section]


def compose(facts: Facts) -> Report:
    groups = f" in {facts['n_groups']:,} groups" if facts["n_groups"] else ""
    loss = "the squared error, summed over the outputs of an example"
    if "accuracy" in facts:
        loss = (
            f"the Brier risk: the mean Brier score, summed over {facts['n_classes']:,} classes, "
            "with probabilities averaged"
        )
    about = (
        f"{len(facts['names'])} views of {facts['n']:,} examples{groups}. "
        f"No TTA means the view {facts['baseline']!r}. The risk is {loss}."
    )
    sections = [_averages(facts), _views(facts), _gamma(facts)]
    return Report(_findings(facts), _advice(facts), facts["warnings"], about, sections)


def _headline(verdict: str, measure: str) -> str:
    if verdict == "unclear":
        return f"Cannot tell from this sample whether TTA helps {measure}"
    return f"TTA {verdict} {measure}"


def number(value: float, sign: str = "") -> str:
    """Three significant digits, or all those before the point."""
    if 99.95 <= abs(value) < 1e7:
        return f"{value:{sign},.{int(abs(value) < 999.95)}f}"
    return f"{value:{sign}#.3g}" if value else "0"


def _findings(facts: Facts) -> list[Finding]:
    risk, (low, high) = facts["risk"], facts["gain_interval"]
    evidence = [
        f"{number(risk['baseline'])} without TTA, {number(risk['uniform'])} with it.",
        f"Gain {number((low + high) / 2, '+')}, "
        f"95% interval {number(low, '+')} to {number(high, '+')}.",
    ]
    verdict = facts["verdict"]["risk"]
    measure = "the Brier risk" if "accuracy" in facts else "the risk"
    findings = [Finding(verdict, _headline(verdict, measure), evidence, (low, high))]
    if accuracy := facts.get("accuracy"):
        p, (low, high) = accuracy["p_value"], accuracy["gain_interval"]
        evidence = [
            f"{accuracy['baseline']:.1%} without TTA, {accuracy['uniform']:.1%} with it: "
            f"{accuracy['corrected']:,} corrected, {accuracy['corrupted']:,} corrupted.",
            f"McNemar's p {'< 0.0001' if p < 1e-4 else f'= {p:.2g}'}; 95% interval "
            f"{'over groups ' if facts['n_groups'] else ''}{100 * low:+.1f} to {100 * high:+.1f} "
            "points.",
        ]
        verdict = facts["verdict"]["accuracy"]
        if verdict == "unclear" and low * high > 0:
            evidence.append("Too few examples changed to trust that interval over the test.")
        findings.append(Finding(verdict, _headline(verdict, "accuracy"), evidence, (low, high)))
    return findings


def _advice(facts: Facts) -> list[str]:
    choice, risk, accuracy = facts["recommended"], facts["risk"], facts.get("accuracy")
    advice = []
    if set(facts["verdict"].values()) == {"helps", "hurts"}:
        advice.append(
            "Accuracy and the Brier risk disagree. Accuracy counts only the top class, and the "
            "Brier risk also scores the confidence: go by the one that your application needs."
        )
    action = {
        "baseline": "do without TTA, since no average is shown to beat the model alone",
        "uniform": "average all views uniformly",
        "pruned": f"average only {', '.join(map(repr, facts['kept']))}",
        "weighted": "average with the weights in the table of views",
    }[choice]
    sentence = f"Going by the risk, {action}."
    if choice in ("pruned", "weighted"):
        sentence += (
            f" On held-out examples, this beats uniform TTA and no TTA, with a risk of "
            f"{number(risk[choice])}"
            + (f" and an accuracy of {accuracy[choice]:.1%}." if accuracy else ".")
        )
    elif choice == "uniform" and not facts["beats_uniform"]:
        sentence += f" {HELD_OUT[()]}"
    return [*advice, sentence]


def _averages(facts: Facts) -> Section:
    columns = [("risk", facts["risk"], number)]
    if "accuracy" in facts:
        columns.append(("accuracy", facts["accuracy"], "{:.1%}".format))
        columns.append(("log loss", facts["log_loss"], number))
    table = [["", *(title for title, _, _ in columns)]]
    for key, label in LABELS.items():
        cells = [show(values[key]) if key in values else "" for _, values, show in columns]
        if any(cells):
            table.append([label, *cells])
    winners = tuple(facts["beats_uniform"])
    notes = [
        _why(facts),
        "Held out: each example is scored with weights, or a choice of views, that were fitted "
        f"without it{' or its group' if facts['n_groups'] else ''}. {HELD_OUT[winners]}",
    ]
    if "accuracy" in facts:
        notes.append("Log loss is another name for the cross-entropy.")
    return Section("Ways to average", table, notes)


def _why(facts: Facts) -> str:
    rounding = 1e-12 * facts["risk"]["mean_member"]
    ambiguity, penalty = (facts[k] * (abs(facts[k]) > rounding) for k in ("ambiguity", "penalty"))
    if not ambiguity:
        return "Why: the views all predict the same, so there is no ambiguity and no penalty."
    return (
        f"Why: the views disagree, and averaging takes that ambiguity, {number(ambiguity)}, off "
        "the risk of the mean view. The penalty, by which that risk exceeds the risk of no TTA, "
        f"is {number(penalty)}. The gain is the ambiguity minus the penalty."
    )


def _views(facts: Facts) -> Section:
    names, views, uniform = facts["names"], facts["views"], facts["risk"]["uniform"]
    changes = [r - uniform if abs(r - uniform) > 1e-12 * r else 0 for r in views["risk_without"]]
    columns = {
        "view": [printable(name) for name in names],
        "weight": [f"{weight:.3f}" for weight in facts["weights"]],
        "risk alone": [number(risk) for risk in views["risk"]],
        "risk if removed": [number(change, "+") for change in changes],
    }
    if accuracy := facts.get("accuracy"):
        columns["accuracy alone"] = [f"{value:.1%}" for value in views["accuracy"]]
        columns["points if removed"] = [
            f"{100 * (value - accuracy['uniform']):+z.1f}" for value in views["accuracy_without"]
        ]
    notes = [
        "If removed: the change in uniform TTA when that view alone is left out. Redundant on "
        f"this sample (Eq. 29): {', '.join(map(repr, facts['redundant'])) or 'none'}.",
        f"Pruning order, the first to drop first: {', '.join(map(repr, facts['pruning_order']))}. "
        f"The risk on this sample is lowest with {len(facts['kept'])} left.",
    ]
    return Section("Views", [list(columns), *map(list, zip(*columns.values(), strict=True))], notes)


def _gamma(facts: Facts) -> Section:
    gamma, condition = facts["gamma"], facts["condition_number"]
    table = [["", *(str(i + 1) for i in range(len(gamma)))]]
    for i, (name, row) in enumerate(zip(facts["names"], gamma, strict=True)):
        table.append([f"{i + 1} {printable(name)}", *map(number, row)])
    note = "The diagonal holds each view's risk, and the rest is error that two views share. "
    if condition is None:
        note += "The matrix is singular (its condition number is infinite), so weights can tie."
    else:
        note += f"Condition number {number(condition)}: the larger, the less certain the weights."
    largest = max(map(max, gamma)) or 1.0
    shades = [[value / largest for value in row] for row in gamma]
    return Section("Gamma: how the views err together", table, [note], shades)


def printable(name: str) -> str:
    """With control characters spelled out, so that a name cannot steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in name)


def as_text(report: Report) -> str:
    wrap = textwrap.TextWrapper(WIDTH, break_on_hyphens=False, break_long_words=False).fill
    parts = ["\n".join("\n  ".join([f"{f.headline}.", *f.evidence]) for f in report.findings)]
    parts += [wrap(f"Warning: {warning}") for warning in report.warnings]
    parts += map(wrap, [*report.advice, report.about])
    for title, table, notes, _ in report.sections:
        first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
        rows = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in table]
        parts.append("\n".join([title, "-" * len(title), *map(str.rstrip, rows)]))
        parts += map(wrap, notes)
    return "\n\n".join(parts)
