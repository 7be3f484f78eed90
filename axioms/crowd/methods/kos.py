"""The iterative algorithm of Karger, Oh and Shah."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from axioms.crowd.checks import check_count, check_flag
from axioms.crowd.methods.kos_sums import at_the_nodes, normalised_at_the_nodes, zero_from_ones
from axioms.crowd.methods.moments import moments
from axioms.crowd.results.aggregation import Aggregation
from axioms.crowd.tables.graph import Floats, Graph
from axioms.crowd.tables.table import Responses
from axioms.crowd.theory import gain
from axioms.errors import InputError
from axioms.output.phrases import counted

# An iteration multiplies a message by less than 2⁵², on any graph of under 2²⁷ edges.
RESCALE_EVERY = 16
MAX_RECORDED = 20_000_000
# Labels from which to estimate a crowd's quality.
ENOUGH = 200_000


class KosWarning(UserWarning):
    """The table is one on which KOS is known to do badly. The result's notes say the same."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KosAggregation(Aggregation):
    """The result of KOS. `messages`, if asked for, has a row an iteration and an edge.

    Its columns are iteration, task, worker, x (from the task), y (from the worker) and exponent.
    The messages of the algorithm as printed are x·2^exponent and y·2^exponent.
    """

    messages: pd.DataFrame | None = None


def kos(
    table: Responses,
    *,
    iterations: int = 10,
    seed: int = 0,
    start: Literal["normal", "ones"] | ArrayLike = "normal",
    normalise: bool | None = None,
    messages: bool = False,
    warn: bool = True,
) -> KosAggregation:
    """Weigh each answer by how well its worker agrees with the others on their other tasks.

    `start` is y⁽⁰⁾: N(1, 1), all ones, or a number for each response in the table's order.
    `normalise` divides a worker's messages by their degree − 1, so that busy workers do not take
    over. By default it does so where loads are uneven.

    A score is xᵢ scaled into [−1, 1], positive for the last class. A task on which the messages
    hold nothing, or only the start's noise, falls back on the vote. A skill is the share of a
    worker's answers that agree with the task messages, weighted by their size.
    """
    check_count("iterations", iterations, least=1)
    for name, flag in (("messages", messages), ("warn", warn)):
        check_flag(name, flag)
    if messages and iterations * len(table) > MAX_RECORDED:
        raise InputError(
            f"{iterations:,} iterations on {len(table):,} labels are past the limit of "
            f"{MAX_RECORDED:,} recorded messages. Ask for fewer iterations."
        )
    graph, normalise = Graph.of(table, "kos"), normalises(table, normalise)
    notes = list(_cautions(table, graph, normalise)) if warn and iterations > 1 else []
    for note in notes:
        warnings.warn(note, KosWarning, stacklevel=3)

    # 1: y⁽⁰⁾ ~ N(1, 1).
    y = _start(start, len(table), seed)
    record: list[pd.DataFrame] | None = [] if messages else None
    # Rescaling needs the messages, and without it they cannot overflow.
    quick = isinstance(start, str) and not messages and iterations <= RESCALE_EVERY
    # The start's noise has mean 0. Where xᵢ is 0 without it, it alone would pick the sign.
    if isinstance(start, str) and not normalise:
        silent = zero_from_ones(table, graph, iterations)
    elif isinstance(start, str) and start == "normal" and not quick:
        silent = on_the_edges(table, graph, np.ones(len(y)), iterations, normalise)[0] == 0
    else:
        silent = np.zeros(graph.m, bool)
    if quick:
        at_nodes = normalised_at_the_nodes if normalise else at_the_nodes
        estimate, skills = at_nodes(table, graph, y, iterations)
    else:
        estimate, skills = on_the_edges(table, graph, y, iterations, normalise, record)

    # 4: ŝᵢ = sign(xᵢ). The source leaves sign(0) open.
    silent = silent | (estimate == 0)
    if unreached := int((silent & (table.task_degrees > 0)).sum()):
        notes.append(f"The messages say nothing on {counted(unreached, 'task')}: the vote decides.")
    return KosAggregation.from_signed(
        table,
        graph.or_vote(estimate, silent),
        skills,
        method="kos",
        fell_back=silent,
        notes=notes,
        iterations=iterations,
        messages=pd.concat(record, ignore_index=True) if record else None,
    )


def normalises(table: Responses, normalise: bool | None) -> bool:
    """The user's choice, or else whether two workers' loads differ by more than one label."""
    if normalise is None:
        return bool(np.ptp(table.worker_degrees[table.worker_degrees > 0]) > 1)
    check_flag("normalise", normalise)
    return normalise


def on_the_edges(
    table: Responses,
    graph: Graph,
    y: Floats,
    iterations: int,
    normalise: bool = False,
    record: list[pd.DataFrame] | None = None,
) -> tuple[Floats, Floats]:
    """Each task's xᵢ and each worker's skill, by the algorithm as printed.

    Every array has an entry an edge (i, j). The numbered steps are those of the source.
    """
    A, exponent = graph.A, np.zeros(graph.m, np.int64)
    divisor = (table.worker_degrees - 1).clip(min=1)
    for k in range(1, iterations + 1):
        # 3: xᵢ ← Σ over j in ∂i of A·y, where at the end y is still that of iteration kmax − 1.
        estimate = graph.by_task(A * y)
        if normalise or k == iterations:
            # What rounding leaves of 0 has no sign, and must not grow.
            estimate[np.abs(estimate) <= 1e-13 * graph.by_task(np.abs(y))] = 0
        # 2: x ← Σ over j′ in ∂i ∖ j of A·y, and then y ← Σ over i′ in ∂j ∖ i of A·x.
        x = estimate.take(graph.i) - A * y
        y = graph.by_worker(A * x).take(graph.j) - A * x

        if normalise:
            y /= divisor[graph.j]
        if record is not None:
            record.append(_recorded(table, k, x, y, exponent))
        if k % RESCALE_EVERY == 0:
            # A power of two rounds nothing and changes no sign. Components grow at their own
            # rates, so one common factor would push the slower ones to zero.
            _, shift = np.frexp(graph.peak(graph.by_task(np.abs(y))))
            y, exponent = np.ldexp(y, -shift[graph.i]), exponent + shift
    return estimate, graph.agreement(x)


def _start(start: ArrayLike, edges: int, seed: int) -> Floats:
    if isinstance(start, str) and start == "normal":
        noise = np.random.default_rng(seed).standard_normal(edges)
        return np.add(noise, 1, out=noise)
    if isinstance(start, str) and start == "ones":
        return np.ones(edges)
    try:
        given = np.asarray(start)
    except ValueError:  # Rows of different lengths.
        given = np.zeros(0)
    if given.shape != (edges,) or given.dtype.kind not in "iuf" or not np.abs(given).max() < 1e30:
        raise InputError(
            f"start must be 'normal', 'ones', or {counted(edges, 'number')} under 1e30 in size, "
            "one a response."
        )
    return given.astype(float)


def _recorded(
    table: Responses, k: int, x: Floats, y: Floats, exponent: NDArray[np.int64]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "iteration": k,
            "task": table.tasks.take(table.task),
            "worker": table.workers.take(table.worker),
            "x": x,
            "y": y,
            "exponent": exponent[table.task],
        }
    )


def _cautions(table: Responses, graph: Graph, normalise: bool) -> Iterator[str]:
    """The ways in which the table departs from the hypotheses of Theorem 2.1."""
    per_task, per_worker = (d[d > 0] for d in (table.task_degrees, table.worker_degrees))
    if not normalise and per_worker.std() > per_worker.mean() / 2:
        yield (
            f"The table is far from regular: workers gave {per_worker.min():,} to "
            f"{per_worker.max():,} labels. The busiest take over in KOS as published, whatever "
            "their skill. Leave the option normalise at its default."
        )
    # A message meets a node in proportion to its degree.
    l, r = (float(d @ d / d.sum()) for d in (per_task, per_worker))
    # The first quarter of a large table shows q well enough for a warning.
    last = table.task[min(max(ENOUGH, len(table) // 4), len(table) - 1)]
    estimate = moments(graph.first(last + 1), exact=False)
    G = gain(l, r, estimate[1]) if estimate else 0
    if G <= 1:
        yield (
            f"The table seems to be below the transition: q^2 (l - 1)(r - 1) is about {G:.2f}, "
            "and under 1 iterating does harm. Collect more labels or use the method auto."
        )
