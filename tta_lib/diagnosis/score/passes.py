"""The passes over the predictions: to choose weights, to fit temperatures, and to score."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tta_lib.diagnosis.sample import Block, Indices, Sample
from tta_lib.diagnosis.score.averages import Average, candidates, top_class, top_classes
from tta_lib.diagnosis.score.metrics import Metric, settled
from tta_lib.diagnosis.score.scorecard import Accuracy, Measure, Scorecard
from tta_lib.diagnosis.score.temperatures import HIGHEST, best_temperatures, brier_curves, tempered
from tta_lib.theory.arguments import Array

Plan = Sequence[tuple[Indices, Mapping[str, Average]]]  # each fold, and the averages to score on it
Advance = Callable[[int], object]  # is told how many rows were just read

FIT_VALUES = 2**19  # of each fold, temperatures are fitted on about this many probabilities,
FIT_ROWS = 400  # but on no fewer examples
HUGE = 1e300  # a sum of squared errors, which must leave room for further arithmetic


class Survey(NamedTuple):
    """Sums over the examples. All but the first two are for classifiers."""

    n: int
    products: Array  # (folds, m, m): Γ of each fold, times its size
    right_alone: Array  # (m,)
    right_without: Array  # (m,): the uniform average of the other views
    log_losses: Array  # no TTA, probabilities averaged, logits averaged
    ties: Array  # of uniform TTA: all ties, those with the true class in them, those that it won

    @property
    def gamma(self) -> Array:
        return self.products.sum(axis=0) / self.n


def _unwatched(rows: int) -> None:
    """Stands in where there is no progress bar to advance."""


def survey(sample: Sample, folds: list[Indices], advance: Advance = _unwatched) -> Survey:
    """The first pass, which needs no fitted weights."""
    m = len(sample.views)
    products, log_losses, ties = np.zeros((len(folds), m, m)), np.zeros(3), np.zeros(3)
    alone, without = np.zeros(m), np.zeros(m)
    for product, fold in zip(products, folds, strict=True):
        for rows in sample.split(fold):
            with np.errstate(over="ignore", invalid="ignore"):
                outputs, targets, logs = sample.read(rows)
                errors = (outputs - targets).reshape(m, -1)
                product += errors @ errors.T
                if logs is not None:
                    labels, total = sample.y[rows], outputs.sum(axis=0)
                    alone += np.sum(top_class(outputs) == labels, axis=1)
                    without += np.sum(top_class(total - outputs) == labels, axis=1)
                    log_losses += _log_losses(logs, labels, sample.baseline)
                    ties += _ties(total / m, labels)
            advance(len(rows))
    if not (np.abs(products).max() < HUGE and np.isfinite(log_losses).all()):
        raise ValueError("predictions - y overflows when squared; expected errors below 1e140.")
    return Survey(len(sample.y), products, alone, without, log_losses, ties)


def _ties(average: Array, labels: Indices) -> list[int]:
    top = top_classes(average)
    tied = top.sum(axis=1) > 1
    with_true_class = tied & top[np.arange(len(labels)), labels]
    won = tied & (top.argmax(axis=1) == labels)
    return [tied.sum(), with_true_class.sum(), won.sum()]


def _log_losses(logs: Array, labels: Indices, baseline: int) -> list[float]:
    true = logs[:, np.arange(len(labels)), labels]  # shape (m, rows)
    return [
        -true[baseline].sum(),
        np.sum(np.log(len(logs)) - _log_sum_exp(true.T)),
        np.sum(_log_sum_exp(logs.mean(axis=0)) - true.mean(axis=0)),
    ]


def _log_sum_exp(logs: Array) -> Array:
    """Along the last axis. On small blocks, scipy's takes longer than the rest of the pass."""
    top = logs.max(axis=1)
    return top + np.log(np.exp(logs - top[:, None]).sum(axis=1))


def held_out_plan(sample: Sample, folds: list[Indices], survey: Survey) -> Plan:
    """The averages that are scored on a fold are chosen from the other folds alone."""
    others = (np.delete(survey.products, k, axis=0).sum(axis=0) for k in range(len(folds)))
    return [(fold, candidates(sample, gamma)) for fold, gamma in zip(folds, others, strict=True)]


def score(
    sample: Sample, plan: Plan, metric: Metric | None = None, advance: Advance = _unwatched
) -> Scorecard:
    """Score each average on each example, in every measure that applies."""
    plan, positions = _without_repeats(plan)
    temperatures = _fit_temperatures(sample, plan) if sample.classifies else None
    scores = _score_examples(sample, plan, temperatures, metric, advance)

    def named(values: Iterable[Any]) -> dict[str, Any]:
        listed = list(values)
        return {name: listed[position] for name, position in positions.items()}

    card = Scorecard({"risk": Measure(named(scores["risk"]), sample.groups)})
    if temperatures is not None:
        card.measures["accuracy"] = Accuracy(named(scores["accuracy"]), sample.groups)
        card.measures["calibrated"] = Measure(named(scores["calibrated"]), sample.groups)
        card.temperatures = named(temperatures[-1].tolist())
        card.room_to_double = named(scores["room_to_double"])
        card.calibration_fails = _calibration_fails(card)
    if metric:
        finished = named(map(metric.finish, scores["metric"]))
        card.measures["metric"] = Measure(
            finished, metric.groups, is_loss=False, grain=metric.grain
        )
        card.metric_name = metric.name
        if metric.by_class:
            card.metric_by_class = named(map(metric.by_class, scores["metric"]))
    return card


def _calibration_fails(card: Scorecard) -> bool:
    """No temperature softens a vote, whose Brier score is 0 if it is right and 2 if it is wrong."""
    only_votes = np.isin(card.measures["risk"].values["baseline"], (0, 2)).all()
    return bool(only_votes or card.temperatures["baseline"] >= HIGHEST)


def _without_repeats(plan: Plan) -> tuple[Plan, dict[str, int]]:
    """The plan with each distinct average once, and the position in it of each name's average.

    This saves time, because pruning often keeps all the views, or only the baseline.
    """
    first_names: dict[Any, str] = {}
    positions = {}
    for name in plan[0][1]:
        recipe = tuple((*ways[name].weights, ways[name].of_logits) for _, ways in plan)
        first_names.setdefault(recipe, name)
        positions[name] = list(first_names).index(recipe)
    shorter = [(fold, {name: ways[name] for name in first_names.values()}) for fold, ways in plan]
    return shorter, positions


def _score_examples(
    sample: Sample, plan: Plan, temperatures: Array | None, metric: Metric | None, advance: Advance
) -> dict[str, NDArray[Any]]:
    """The last pass. Each array that it returns has the shape (averages, examples, ...)."""
    scores: dict[str, NDArray[Any]] = {}
    for k, (fold, averages) in enumerate(plan):
        for rows, block, outputs in _averaged(sample, fold, averages):
            if temperatures is None:
                found = {"risk": _squared_errors(block, averages)}
            else:
                found = _classifier_scores(outputs, sample.y[rows], temperatures[k])
            if metric:
                kept = [metric.keep(block.targets, settled(output)) for output in outputs]
                found["metric"] = np.array(kept, float)
            for key, values in found.items():
                if key not in scores:
                    shape = len(averages), len(sample.y), *values.shape[2:]
                    scores[key] = np.empty(shape, values.dtype)
                scores[key][:, rows] = values
            advance(len(rows))
    return scores


def _squared_errors(block: Block, averages: Mapping[str, Average]) -> Array:
    """The errors are averaged, not the predictions, since the targets may dwarf the errors."""
    errors = block._replace(outputs=block.outputs - block.targets)
    return _squared(np.stack([average.of(errors) for average in averages.values()]))


def _classifier_scores(
    outputs: Array, labels: Indices, temperatures: Array
) -> dict[str, NDArray[Any]]:
    """From probabilities of shape (averages, rows, classes) to scores of shape (averages, rows)."""
    adjusted = tempered(outputs, temperatures[:, None, None])
    before, after = _log_loss(outputs, labels), _log_loss(adjusted, labels)
    return {
        "risk": _brier(outputs, labels),
        "accuracy": top_class(outputs) == labels,
        "calibrated": _brier(adjusted, labels),
        "room_to_double": (2 * before - after).astype(np.float32),
    }


def _brier(probabilities: Array, labels: Indices) -> Array:
    errors = probabilities.copy()
    errors[:, np.arange(len(labels)), labels] -= 1
    return _squared(errors)


def _log_loss(probabilities: Array, labels: Indices) -> Array:
    true = probabilities[:, np.arange(len(labels)), labels]
    return -np.log(np.maximum(true, np.finfo(float).tiny))


def _averaged(
    sample: Sample, fold: Indices, averages: Mapping[str, Average]
) -> Iterator[tuple[Indices, Block, Array]]:
    for rows in sample.split(fold):
        block = sample.read(rows)
        yield rows, block, np.stack([average.of(block) for average in averages.values()])


def _squared(errors: Array) -> Array:
    return np.einsum("arv,arv->ar", errors, errors)


def _fit_temperatures(sample: Sample, plan: Plan) -> Array:
    """Shape (folds + 1, averages): for each fold from the other folds, and lastly from all."""
    most = max(FIT_ROWS, FIT_VALUES // sample.views[0][0].size)
    sums, counts = [], []
    for fold, averages in plan:
        some = fold
        if len(fold) > most:
            some = np.random.default_rng(0).choice(fold, most, replace=False)
        blocks = _averaged(sample, np.sort(some), averages)
        sums.append(sum(brier_curves(p, sample.y[rows]) for rows, _, p in blocks))
        counts.append(len(some))
    used = 1 - np.eye(len(plan) + 1, len(plan))
    risks = np.tensordot(used, np.array(sums), 1) / (used @ counts)[:, None, None]
    return best_temperatures(risks)
