"""How well a model predicts labels that it was not fitted to.

A task's labels resemble each other for reasons that say nothing of its class, such as a blurred
photograph. A model with parameters for that would predict best without labelling any better. So
every model gets the same allowance for it: the chance of the label c on a task is multiplied by

    (κ + the times that the task got c) / (κ + the times that the model expects),

with the κ that suits the model best. That is the posterior mean of a gamma-distributed factor.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from axioms.crowd.methods.evidence import Estimate, Evidence, Positions
from axioms.crowd.methods.selection.candidates import Candidate, Settings
from axioms.crowd.tables.graph import Floats

# A tenth of the labels is held out, and then further tenths until about this many were fitted.
# Past ten classes a label counts for more.
FOLDS = 10
_WORK = 40_000
# A close contest goes on for this many times as long.
_LONGER = 4
# A larger table than that is judged on a sample of its tasks, of at least this share.
_LEAST_SHARE = 1 / 3
# A prediction costs the square of the classes. The labels predicted, times that, stay under
# the first of these, unless that leaves them outside the range.
_MOST_PREDICTED = 200_000_000
_PREDICTED = 3_000, 300_000
_KAPPAS = np.append(2.0 ** np.arange(-2, 6), 1e9)
CORRELATIONS = 1 / (1 + _KAPPAS)
_LEAST_CHANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Fold:
    """What is fitted, the responses held out, and the known answers that were hidden."""

    fitted: Evidence
    held_out: tuple[Positions, Positions, Positions]
    hidden: Positions
    answers: Positions


def folds(evidence: Evidence, rng: np.random.Generator) -> tuple[list[Fold], list[Fold]]:
    """Disjoint tenths of the labels: those for every model, and more for a close contest.

    The first two each hide half of the known answers.
    """
    sampled = _some_tasks(evidence, max(_WORK, _LEAST_SHARE * len(evidence.table)), rng)
    sampled[evidence.held] = True
    sample = evidence.among(sampled)
    size = len(sample.table)
    tenth, half = rng.permutation(size) % FOLDS, rng.permutation(len(sample.held)) % 2
    # Of a table with many classes, only some tasks have their labels predicted.
    predicted = _some_tasks(
        sample, float(np.clip(_MOST_PREDICTED / sample.shape[2] ** 2, *_PREDICTED)), rng
    )
    work = size * max(sample.shape[2] / 10, 1)
    first, made = max(round(_WORK / work), 2 if len(sample.held) else 1), []
    for index in range(min(first * _LONGER, FOLDS)):
        out, hidden = (tenth == index) & predicted[sample.table.task], half == index
        task, worker, label = (codes[out] for codes in sample.codes)
        fitted = sample.part(~out, ~hidden)
        made.append(
            Fold(fitted, (task, worker, label), sample.held[hidden], sample.answers[hidden])
        )
    return made[:first], made[first:]


def _some_tasks(evidence: Evidence, labels: float, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Random tasks that have just over this many labels, or all of them."""
    degrees = evidence.table.task_degrees
    order, marks = rng.permutation(len(degrees)), np.empty(len(degrees), bool)
    marks[order] = np.cumsum(degrees[order]) - degrees[order] < labels
    return marks


@dataclass(frozen=True, eq=False)
class Trial:
    """`by_kappa` is −log P of each held-out label (columns) at each κ (rows).

    The rest is for the hidden known answers: the model's posterior by class and task, the tasks'
    votes, and the answers.
    """

    by_kappa: Floats
    posterior: Floats
    votes: Positions
    answers: Positions

    @classmethod
    def of(cls, candidate: Candidate, fold: Fold, settings: Settings) -> Self:
        fit, hidden = candidate.estimate(fold.fitted, settings), fold.hidden
        votes = fold.fitted.table.task_degrees[hidden]
        return cls(_losses(fit, fold), fit.posterior[:, hidden], votes, fold.answers)

    @classmethod
    def joined(cls, trials: list[Self]) -> Self:
        columns = zip(*((t.by_kappa, t.posterior, t.votes, t.answers) for t in trials), strict=True)
        return cls(*(np.concatenate(column, axis=-1) for column in columns))

    @cached_property
    def _best(self) -> int:
        return int(self.by_kappa.sum(axis=1).argmin())

    @property
    def correlation(self) -> float:
        """The posterior mean of ρ = 1/(1 + κ), where each κ was as likely beforehand."""
        return float(softmax(-self.by_kappa.sum(axis=1)) @ CORRELATIONS)

    @property
    def losses(self) -> Floats:
        """Those at the best κ."""
        return self.by_kappa[self._best]


def _losses(fit: Estimate, fold: Fold) -> Floats:
    """A row for each κ, and a column for each held-out label."""
    evidence, (task, worker, label) = fold.fitted, fold.held_out
    classes, (tasks, place) = evidence.shape[2], np.unique(task, return_inverse=True)
    beside = np.isin(evidence.codes[0], tasks)
    other_task, other_worker, other_label = (codes[beside] for codes in evidence.codes)
    # A task whose every label was held out has no posterior, and is a guess for every model.
    chances = _LEAST_CHANCE + fit.chances(
        np.concatenate([task, other_task]), np.concatenate([worker, other_worker])
    )
    chances, others = chances[: len(task)].T, chances[len(task) :].T
    at = np.searchsorted(tasks, other_task)

    def by_task(weights: NDArray[np.generic]) -> Floats:
        return np.stack([np.bincount(at, row, len(tasks))[place] for row in weights])

    seen, expected = by_task(other_label == np.arange(classes)[:, None]), by_task(others)
    losses = np.empty((len(_KAPPAS), len(task)))
    for row, kappa in zip(losses, _KAPPAS, strict=True):
        odds = chances * (kappa + seen) / (kappa + expected)
        row[:] = np.log(odds.sum(axis=0) / odds[label, np.arange(len(task))])
    return losses
