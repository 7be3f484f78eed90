"""The low-rank method: the signs of the leading singular vector of the matrix of answers."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh, svds

from axioms.crowd.checks import check_count
from axioms.crowd.methods.kos import normalises
from axioms.crowd.results.aggregation import Aggregation
from axioms.crowd.tables.graph import Floats, Graph
from axioms.crowd.tables.table import Responses
from axioms.output.phrases import counted

# Power iteration serves all components at once. Those that are slow to settle go to Lanczos.
WARM_UP = 30
# A component of at most this many tasks is solved directly.
DENSE = 60
# Lanczos stalls where the top singular values nearly coincide, as they do on a long chain.
MOST_RESTARTS = 200


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SpectralAggregation(Aggregation):
    """The result of the low-rank method, with the largest singular values that were asked for."""

    singular_values: tuple[float, ...] = ()


def spectral(
    table: Responses,
    *,
    iterations: int | None = None,
    seed: int = 0,
    normalise: bool | None = None,
    singular_values: int = 0,
) -> SpectralAggregation:
    """Alternate u = Av and v = Aᵀu from v ~ N(1, 1), and label each task by the sign of u.

    It runs `iterations` times. By default u is the limit, the leading singular vector. That has no
    sign of its own, so each connected component takes the one that agrees with the vote. A score is
    u scaled into [−1, 1]. A skill is the share of a worker's answers that agree with u, weighted
    by |u|. `normalise` divides each worker's v by their load, by default where loads are uneven.
    """
    check_count("singular_values", singular_values, least=0)
    steps = WARM_UP if iterations is None else iterations
    graph = Graph.of(table, "spectral")
    A, rng = graph.matrix, np.random.default_rng(seed)
    w = 1 / table.worker_degrees.clip(min=1) if normalises(table, normalise) else np.ones(graph.n)

    u, v = _power(graph, w, rng.normal(1, 1, graph.n), steps)
    plain, plain_v = _power(graph, w, np.ones(graph.n), steps)
    vote, stalled, notes = graph.by_task(graph.A), 0, []
    if iterations is None:
        # Two starts that end at one vector have both converged.
        u *= np.copysign(1, _dot(graph, u, plain))
        slow = np.flatnonzero(graph.peak(u - plain) > 1e-9)
        scaled = graph.matrix_of(graph.A * np.sqrt(w)[graph.j])
        for places in pd.Series(slow).groupby(graph.component[slow]).indices.values():
            tasks = slow[places]
            try:
                u[tasks] = _leading(scaled[tasks], vote[tasks], plain[tasks])
            except ArpackNoConvergence:
                u[tasks], stalled = plain[tasks], stalled + len(tasks)
        v = w * (A.T @ u)

    # Where the vote is orthogonal to u, nothing picks a sign, and the vote itself decides. So it
    # does where the answers cancel but for the start's noise.
    alignment = _dot(graph, u, vote)
    u *= np.sign(alignment)
    even = _cancels(graph, plain_v) & (iterations is not None or vote == 0)
    silent = (np.abs(alignment) < 1e-5) | _cancels(graph, v) | even
    if stalled:
        notes.append(
            f"The singular vector did not converge on {counted(stalled, 'task')}, which are linked "
            f"too loosely. Their labels are from {WARM_UP} steps of power iteration."
        )
    largest, settled = _largest(A, singular_values, rng)
    if not settled:
        notes.append("The singular values did not converge, and may be a little low.")
    if unreached := int((silent & (table.task_degrees > 0)).sum()):
        notes.append(f"The vector says nothing on {counted(unreached, 'task')}: the vote decides.")
    return SpectralAggregation.from_signed(
        table,
        graph.or_vote(u, silent),
        graph.agreement(u[graph.i]),
        method="spectral",
        fell_back=silent,
        notes=notes,
        iterations=iterations,
        converged=not stalled if iterations is None else None,
        singular_values=largest,
    )


def _power(graph: Graph, w: Floats, v: Floats, steps: int) -> tuple[Floats, Floats]:
    """The last u, with the largest entry of each component of size 1, and the v that gave it."""
    A = graph.matrix
    u, transposed = A @ v, A.T
    for _ in range(steps - 1):
        # A power of two rounds nothing, so that what cancels from ones does so exactly.
        v = w * (transposed @ np.ldexp(u, -np.frexp(graph.peak(u))[1]))
        u = A @ v
    return u / graph.peak(u).clip(min=np.finfo(float).tiny), v


def _dot(graph: Graph, a: Floats, b: Floats) -> Floats:
    """For each task, the inner product over its component."""
    return np.asarray(np.bincount(graph.component, a * b)[graph.component], float)


def _leading(A: Any, vote: Floats, guess: Floats) -> Floats:
    """The leading left singular vector, with its largest entry of size 1.

    Of several, it is the one nearest the vote. It may be 0 if the vote is orthogonal to them.
    """
    A = A[:, np.unique(A.indices)]
    transposed = A.T
    if len(vote) <= DENSE:
        values, vectors = np.linalg.eigh((A @ transposed).toarray())
        top = vectors[:, values > values[-1] * (1 - 1e-10)]
        u = top @ (vote @ top)
    elif guess.any():
        gram = LinearOperator((len(guess),) * 2, lambda u: A @ (transposed @ u), dtype=float)
        u = eigsh(gram, 1, v0=guess, tol=1e-10, maxiter=MOST_RESTARTS)[1][:, 0]
    else:
        u = guess
    peak = np.abs(u).max()
    return u / peak if peak > 1e-9 else np.zeros_like(u)


def _cancels(graph: Graph, v: Floats) -> NDArray[np.bool_]:
    """Whether each task's weighted answers cancel, to within the accuracy of the iteration."""
    terms = graph.A * v[graph.j]
    return np.abs(graph.by_task(terms)) <= 1e-6 * graph.by_task(np.abs(terms))


def _largest(A: Any, count: int, rng: np.random.Generator) -> tuple[tuple[float, ...], bool]:
    """The `count` largest singular values, or all, in falling order, and whether they settled."""
    if count == 0:
        return (), True
    settled = True
    if count >= min(A.shape):  # The sparse solver cannot give them all.
        values = np.linalg.svd(A.toarray(), compute_uv=False)
    else:
        start = rng.normal(size=min(A.shape))
        solve = partial(svds, A, count, maxiter=MOST_RESTARTS, return_singular_vectors=False)
        try:
            values = solve(v0=start)
        except ArpackNoConvergence:
            with warnings.catch_warnings(action="ignore"):  # That it stops short, as the note says.
                values, settled = solve(solver="lobpcg", random_state=rng), False
    return tuple(sorted(map(float, values), reverse=True)), settled
