"""Repairs of a classifier's view: its classes renumbered or exchanged, or its scores negated."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from tta_lib.diagnosis.faults.common import (
    LEAST_ROWS,
    LUCK,
    MOST_VALUES,
    WORSE_THAN_CHANCE,
    Glance,
    Repair,
    draw,
    renumbered,
)
from tta_lib.diagnosis.sample import Indices, Sample
from tta_lib.theory.arguments import Array

MOST_SCORES, MOST_ANSWERS = 2**22, 2**15  # of each view; only the top class of each row is kept
NET_GAIN = 1e-3  # McNemar's test of a repair; ten corrected answers can pass it
FAR_BELOW = 0.6  # of the accuracy after a clear repair, which is the most that a view had before
IN_LINE = 0.8  # of the peer's accuracy; an augmentation that confuses classes stays below it
SELDOM = 0.25  # a sound model is right about as often as it is consistent, not this share of it
RELIABLE = 0.6  # of the answers; a model that is merely fooled follows a renumbering less well


class Guess(NamedTuple):
    """A fault that the view may have, and the view's answers once that fault is undone."""

    code: str
    text: str
    answers: Indices


def repair(glance: Glance, i: int, peer: int) -> Repair | None:
    sample = glance.sample
    most = np.clip(MOST_SCORES // sample.views[i][0].size, LEAST_ROWS, MOST_ANSWERS)
    rows, count = draw(len(sample.y), most), sample.n_classes or 2
    for view in {i, peer} - glance.answers.keys():
        glance.answers[view] = _top(sample, view, rows)
    y, answers, peers = sample.y[rows], glance.answers[i], glance.answers[peer]
    for guess in chain(_renumberings(answers, y, count), _rescorings(sample, i, peer, rows)):
        if found := _tried(guess, answers, peers, y, count):
            return found
    if not _consistently_wrong(answers, y):
        return None
    shared = _consistently_wrong(peers, y)
    doubtful = shared and (count == 2 or _consistency(answers, y) < RELIABLE)
    text = "has its classes in another order: it gives each class one answer, but a wrong one."
    return Repair("classes_renumbered", text, shared, WORSE_THAN_CHANCE if doubtful else "")


def _tried(guess: Guess, answers: Indices, peers: Indices, y: Indices, count: int) -> Repair | None:
    """The guess as a repair, if it brings the accuracy on the classes that it touches into line."""
    right = np.array([answers, guess.answers, peers]) == y
    was_right, is_right, _ = right
    gained, changed = np.sum(is_right > was_right), np.sum(is_right != was_right)
    if not gained or bdtrc(gained - 1, changed, 0.5) > NET_GAIN:
        return None
    touched = np.isin(y, guess.answers[guess.answers != answers])
    if not touched.any():
        return None
    before, after, peer = right[:, touched].mean(axis=1)
    clear = before < FAR_BELOW * after and after > IN_LINE * peer
    if not clear or not _beyond_chance(guess.answers, y) or _consistently_wrong(guess.answers, y):
        return None
    # A peer that is no better than chance cannot show that the fault is this view's alone.
    shared = bool(peer < FAR_BELOW * after or not _beyond_chance(peers, y))
    sound_reading = ""
    if guess.code == "class_offset":
        sound_reading = "the model is biased about that class on such inputs"
    elif shared and (count == 2 or guess.code == "scores_negated" or after < RELIABLE):
        sound_reading = WORSE_THAN_CHANCE
    effect = f"Undoing this raises its accuracy on those classes from {before:.1%} to {after:.1%}."
    return Repair(guess.code, f"{guess.text}. {effect}", shared, sound_reading)


def _logits(sample: Sample, i: int, rows: Indices) -> Array:
    scores = sample.views[i][rows].reshape(len(rows), -1).astype(np.float64)
    if sample.kind == "probabilities":
        return np.log(np.hstack([1 - scores, scores]) if scores.shape[1] == 1 else scores)
    return np.hstack([np.zeros_like(scores), scores]) if scores.shape[1] == 1 else scores


def _top(sample: Sample, i: int, rows: Indices, sign: int = 1, offsets: Array | int = 0) -> Indices:
    pieces = replace(sample, views=[sample.views[i]]).split(rows)
    return np.concatenate([(sign * _logits(sample, i, r) - offsets).argmax(axis=1) for r in pieces])


def _rescorings(sample: Sample, i: int, peer: int, rows: Indices) -> Iterator[Guess]:
    """Faults of the scores: a wrong sign, or an offset in one class."""
    if sample.n_classes == 2:  # a wrong sign is an exchange, and an offset a choice of threshold
        return
    some = rows[draw(len(rows), min(LEAST_ROWS, MOST_VALUES // sample.views[i][0].size))]
    logits, y = _logits(sample, i, some), sample.y[some]
    if np.sum(logits.argmin(axis=1) == y) > np.sum(logits.argmax(axis=1) == y):
        text = "has the wrong sign: the true class gets the lowest score"
        yield Guess("scores_negated", text, _top(sample, i, rows, sign=-1))
    offsets = np.nan_to_num(np.median(logits - _logits(sample, peer, some), axis=0))
    offsets -= np.median(offsets)
    k = np.abs(offsets).argmax()
    text = f"has an offset of about {offsets[k]:+.2g} in the logit of class {k}"
    only_k = offsets * (np.arange(len(offsets)) == k)
    yield Guess("class_offset", text, _top(sample, i, rows, offsets=only_k))


def _renumberings(answers: Indices, y: Indices, count: int) -> Iterator[Guess]:
    """Faults that the answers suggest: all classes shifted, or some of them exchanged."""
    places, order = _usual_answers(answers, y, count), np.arange(count)
    order[list(places.values())] = list(places)
    step = int(np.bincount((y - answers) % count).argmax())
    shifted = (answers + step) % count
    fits = np.sum(shifted == y) >= np.sum(order[answers] == y)
    if count > 2 and step and fits and _beyond_chance(shifted, y):
        shortest = (step + count // 2) % count - count // 2
        yield Guess("classes_renumbered", f"answers class k where y has k{shortest:+}", shifted)
    if places:
        yield Guess("classes_renumbered", renumbered("classes", places), order[answers])


def _usual_answers(answers: Indices, y: Indices, count: int) -> dict[int, int]:
    """The classes whose usual answer is another class, as far as these form a renumbering."""
    cells, hits = np.unique(y * count + answers, return_counts=True)
    true, said = np.divmod(cells, count)
    chance = bdtrc(hits - 1, np.bincount(y)[true], np.bincount(answers)[said] / len(y))
    most = np.zeros(count, int)
    np.maximum.at(most, true, hits)
    usual = (hits == most[true]) & (true != said) & (chance < np.sqrt(LUCK) / count)
    places = dict(zip(true[usual].tolist(), said[usual].tolist(), strict=True))
    # In a renumbering, every class that moves is also the answer for some other class.
    while loose := places.keys() - places.values():
        places = {label: answer for label, answer in places.items() if label not in loose}
    return places


def _beyond_chance(answers: Indices, y: Indices) -> bool:
    count = max(answers.max(), y.max()) + 1
    chance = np.mean(np.bincount(y, minlength=count)[answers]) / len(y)
    return bool(bdtrc(np.sum(answers == y) - 1, len(y), chance) < LUCK / count)


def _consistently_wrong(answers: Indices, y: Indices) -> bool:
    """For classes too rare to link: is the view far more often consistent than right?"""
    return bool(np.mean(answers == y) < SELDOM * _consistency(answers, y))


def _consistency(answers: Indices, y: Indices) -> float:
    """How often two examples with the same answer have the same label, or 0 if that is chance."""
    order = np.lexsort([np.random.default_rng(0).random(len(y)), answers])
    pairs = np.diff(answers[order]) == 0
    first, second = y[order][:-1][pairs], y[order][1:][pairs]
    if not pairs.any() or not _beyond_chance(first, second):
        return 0.0
    return float(np.mean(first == second))
