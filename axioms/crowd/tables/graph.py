"""A two-class table as a signed bipartite graph: the matrix A of Karger, Oh and Shah."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from axioms.crowd.tables.table import Responses, degrees

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Graph:
    """Edge e joins task i[e] of m to worker j[e] of n, and carries the answer A[e] = ±1.

    Edges are in the order of their tasks.
    """

    task: NDArray[np.integer]
    worker: NDArray[np.integer]
    A: NDArray[np.int8]
    m: int
    n: int

    @classmethod
    def of(cls, table: Responses, method: str) -> Self:
        """The graph of a table. `method` is named if the table has more than two classes."""
        A = table.signs(method)
        return cls(table.task, table.worker, A, len(table.tasks), len(table.workers))

    def first(self, tasks: int) -> "Graph":
        """The graph of the first tasks."""
        edges = slice(np.searchsorted(self.task, np.int32(tasks)))
        return Graph(self.task[edges], self.worker[edges], self.A[edges], tasks, self.n)

    # NumPy would convert narrower indices again at every use.
    @cached_property
    def i(self) -> NDArray[np.intp]:
        return self.task.astype(np.intp)

    @cached_property
    def j(self) -> NDArray[np.intp]:
        return self.worker.astype(np.intp)

    def by_task(self, values: NDArray[Any]) -> Floats:
        """Sum a value an edge over each task's edges."""
        return np.asarray(np.bincount(self.i, values, self.m), np.float64)

    def by_worker(self, values: NDArray[Any]) -> Floats:
        """Sum a value an edge over each worker's edges."""
        return np.asarray(np.bincount(self.j, values, self.n), np.float64)

    @cached_property
    def matrix(self) -> Any:
        """A as a sparse matrix, a row a task."""
        from scipy.sparse import csr_array

        starts = np.append(0, degrees(self.task, self.m).cumsum()).astype(np.int32)
        entries = self.A.astype(float), self.worker.astype(np.int32, copy=False), starts
        return csr_array(entries, shape=(self.m, self.n))

    def matrix_of(self, values: NDArray[Any]) -> Any:
        """The sparse matrix with a value an edge in the place of A."""
        A = self.matrix
        return type(A)((values, A.indices, A.indptr), shape=A.shape)

    @cached_property
    def component(self) -> NDArray[np.intp]:
        """For each task, the number of its connected component."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        links = csr_array((self.A, (self.i, self.m + self.j)), shape=(self.m + self.n,) * 2)
        return connected_components(links, directed=False)[1][: self.m].astype(np.intp)

    def peak(self, by_task: Floats) -> Floats:
        """For each task, the largest size of a value in its component."""
        peaks = np.zeros(self.component.max() + 1)
        np.maximum.at(peaks, self.component, np.abs(by_task))
        return peaks[self.component]

    def agreement(self, beliefs: Floats) -> Floats:
        """Each worker's share of answers that have their edge's sign, weighted by its size."""
        with np.errstate(invalid="ignore"):  # No belief, no share.
            return (1 + self.by_worker(self.A * beliefs) / self.by_worker(np.abs(beliefs))) / 2

    def or_vote(self, scores: Floats, silent: NDArray[np.bool_]) -> Floats:
        """The scores scaled into [−1, 1], with the mean answer in the place of the silent ones."""
        scaled = scores / (np.abs(scores[~silent]).max(initial=0) or 1)
        if not silent.any():
            return scaled
        vote = self.matrix @ np.ones(self.n) / np.diff(self.matrix.indptr).clip(min=1)
        return np.where(silent, vote, scaled)
