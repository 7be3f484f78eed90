"""What a model of the labels is fitted to, and what the fit gives back.

Arrays over tasks have a row a true class, so that sums over classes run along whole rows.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from axioms.crowd.tables.encoding import encode
from axioms.crowd.tables.gold import match_gold
from axioms.crowd.tables.graph import Floats
from axioms.crowd.tables.table import Responses
from axioms.errors import InputError
from axioms.output.phrases import counted

Positions = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Estimate:
    """A fitted model. `value` is the objective that it maximised.

    `chances(task, worker)` has a row for each such meeting, with the chance of each label.
    """

    posterior: Floats
    skills: Floats
    value: float
    iterations: int
    converged: bool
    chances: Callable[[Positions, Positions], Floats]


_Fitted = TypeVar("_Fitted", bound=Estimate)


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each worker with each label that they gave at least once.

    These are the columns of the confusion matrices that matter. There are no more of them than
    responses, however many classes there are.
    """

    of_response: Positions
    worker: Positions
    label: Positions
    of_task: Any  # Sparse, tasks by pairs.


@dataclass(frozen=True, eq=False)
class Evidence:
    """A table, and the tasks that are `held` at known `answers`."""

    table: Responses
    held: Positions
    answers: Positions
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, table: Responses, method: str, known: Any = None) -> Self:
        table.require_classes(method)
        if known is None:
            return cls(table, np.zeros(0, np.intp), np.zeros(0, np.intp))
        held, answers, notes = match_gold(known, table)
        return cls(
            table, held, answers, (*notes, f"Held {counted(len(held), 'task')} at a known answer.")
        )

    def part(self, responses: NDArray[np.bool_], known: NDArray[np.bool_]) -> Self:
        """The same tasks, workers and classes, with only these responses and known answers."""
        codes = {name: getattr(self.table, name)[responses] for name in ("task", "worker", "label")}
        return type(self)(replace(self.table, **codes), self.held[known], self.answers[known])

    def among(self, tasks: NDArray[np.bool_]) -> Self:
        """Only these tasks, which include those with a known answer."""
        part, place = self.part(tasks[self.table.task], tasks[self.held]), np.cumsum(tasks) - 1
        task, ids = place[part.table.task].astype(np.int32), self.table.tasks[tasks]
        return type(self)(replace(part.table, task=task, tasks=ids), place[part.held], part.answers)

    @property
    def shape(self) -> tuple[int, int, int]:
        """The numbers of tasks, of workers and of classes."""
        return len(self.table.tasks), len(self.table.workers), len(self.table.classes)

    @cached_property
    def codes(self) -> tuple[Positions, Positions, Positions]:
        """Each response's task, worker and label. NumPy would widen the table's at every use."""
        table = self.table
        return table.task.astype(np.intp), table.worker.astype(np.intp), table.label.astype(np.intp)

    @cached_property
    def starts(self) -> NDArray[np.int32]:
        """Where each task's responses begin, and where the last task's end."""
        return np.append(0, np.cumsum(self.table.task_degrees)).astype(np.int32)

    @cached_property
    def pairs(self) -> Pairs:
        table, (m, _, classes) = self.table, self.shape
        pair, pairs = encode(pd.Index(table.worker.astype(np.int64) * classes + table.label))
        worker, label = np.divmod(pairs.to_numpy(), classes)
        matrix = csr_array((np.ones(len(table)), pair, self.starts), shape=(m, len(pairs)))
        return Pairs(pair.astype(np.intp), worker, label, matrix)

    @cached_property
    def silent(self) -> Positions:
        """The tasks with neither a label nor a known answer."""
        return np.setdiff1d(np.flatnonzero(self.table.task_degrees == 0), self.held)

    @cached_property
    def given(self) -> tuple[Positions, Positions]:
        """Number each task with each class that it got: each response's number, and its task."""
        table, classes = self.table, self.shape[2]
        place, cells = encode(pd.Index(table.task.astype(np.int64) * classes + table.label))
        return place.astype(np.intp), cells.to_numpy() // classes

    @cached_property
    def unchecked(self) -> NDArray[np.bool_]:
        """Tasks none of whose workers meets another worker, or a known answer, elsewhere."""
        degrees, pairs = self.table.task_degrees, self.pairs
        checks = (degrees > 1).astype(float)
        checks[self.held] = 1
        by_worker = np.bincount(pairs.worker, pairs.of_task.T @ checks)
        elsewhere = pairs.of_task @ by_worker[pairs.worker] - checks * degrees
        elsewhere[self.held] = 1
        return (elsewhere == 0) & (degrees > 0)

    def require(self, method: str, size: int, limit: int) -> None:
        """Refuse a table on which `method` would need more numbers than its limit."""
        if size > limit:
            raise InputError(
                f"{method} needs {size:,} numbers for {counted(len(self.table), 'label')} in "
                f"{self.shape[2]:,} classes, which is past its limit of {limit:,}. "
                "Use the method one-coin or majority."
            )

    def by_class(self, weights: Floats) -> Floats:
        """Sum a number a response by its label (rows) and its task (columns)."""
        m, _, classes = self.shape
        sums = np.bincount(self.cells, weights, classes * m)
        return np.asarray(sums, float).reshape(classes, m)

    @cached_property
    def cells(self) -> Positions:
        """Each response's place in a flattened array of classes by tasks."""
        return self.table.label.astype(np.intp) * len(self.table.tasks) + self.table.task

    def vote(self) -> Floats:
        """Each class's share of each task's votes, or the known answer."""
        shares = self.by_class(np.ones(len(self.table)))
        shares /= self.table.task_degrees.clip(min=1)
        return self.pinned(shares)

    def best(self, fit_from: Callable[[Floats], _Fitted]) -> _Fitted:
        """The better fit from the vote and from the known answers, which may show it wrong."""
        m, _, classes = self.shape
        fits = [fit_from(self.vote())]
        if len(self.held):
            fits.append(fit_from(self.pinned(np.zeros((classes, m)))))
        return max(fits, key=lambda fit: fit.value)

    def posterior(self, joint: NDArray[Any]) -> tuple[NDArray[Any], float]:
        """Bayes' rule, in place, on log P(state, labels): the posterior and the log-likelihood.

        The first axis is the class and the last the task. A silent task gets no weight.
        """
        at_answers = joint[self.answers, ..., self.held]
        joint[..., self.held] = -np.inf
        joint[self.answers, ..., self.held] = at_answers
        states = tuple(range(joint.ndim - 1))
        peak = joint.max(axis=states)
        joint -= peak
        posterior = np.exp(joint, out=joint)
        total = posterior.sum(axis=states)
        posterior /= total
        posterior[..., self.silent] = 0
        return posterior, float(peak.sum(dtype=float) + np.log(total).sum(dtype=float))

    def pinned(self, shares: Floats) -> Floats:
        """Shares by class and task, with the known answers made certain in place."""
        shares[:, self.held] = 0
        shares[self.answers, self.held] = 1
        return shares


def one_coin_chances(posterior: Floats, task: Positions, right: Floats) -> Floats:
    """The chance of each label, where it is the truth with chance `right`, or else any other."""
    truth, right = posterior.T[task], right[:, None]
    return truth * right + (1 - truth) * (1 - right) / (len(posterior) - 1)
