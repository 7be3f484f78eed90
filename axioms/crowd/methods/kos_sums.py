"""KOS on sums at the nodes, which takes a fraction of the time that messages on the edges do.

Let uᵢ be the sum of A·y over a task's edges, and vⱼ that of A·x over a worker's. Step 2 says that
x = uᵢ − A·y and then y′ = vⱼ − A·x = y + vⱼ − A·uᵢ. Summed over each node's l or r edges, that is

    v = Aᵀu − s,    u′ = Av − (l − 1)·u,    s′ = (r − 1)·v,

where sⱼ is the sum of y over a worker's edges. If y′ is multiplied by wⱼ, then after k iterations

    y = Vⱼ − A·Σₜ wⱼ^(k − t + 1)·uᵢ⁽ᵗ⁾ + wⱼᵏ·y⁽⁰⁾,    V′ = w·(V + v),    s′ = w·(r − 1)·v,

so that u′ needs every earlier u, and the sum of each power of w over a task's workers.
"""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axioms.crowd.results.aggregation import Skills
from axioms.crowd.tables.graph import Floats, Graph
from axioms.crowd.tables.table import Responses

# A degree under 2²⁷ times a residue fits in 64 bits.
PRIME = 2**35 - 31
# Edges taken at a time, so that what is gathered for them stays in the cache.
BLOCK = 1 << 14


def at_the_nodes(
    table: Responses, graph: Graph, y: Floats, iterations: int
) -> tuple[Floats, Skills]:
    """Each task's xᵢ and each worker's skill, from the start y, which is overwritten."""
    s = graph.matrix_of(y).T @ np.ones(graph.m)
    y *= graph.A
    sums = _sums(table, graph.matrix, graph.matrix_of(y) @ np.ones(graph.n), s)
    tasks, workers = np.zeros(graph.m), np.zeros(graph.n)
    v = np.zeros(graph.n)
    for _ in range(iterations):
        workers += v
        u, v = next(sums), next(sums)
        tasks += u
    return u, partial(_skills, table, graph, y, [tasks], None, workers, v)


def normalised_at_the_nodes(
    table: Responses, graph: Graph, y: Floats, iterations: int
) -> tuple[Floats, Skills]:
    """The same where wⱼ = 1/(r − 1). A task whose xᵢ is 0 from the all-ones start gets 0."""
    A, links, loads = graph.matrix, graph.matrix_of(np.ones(len(y))), table.worker_degrees
    w, transposed = (loads > 1) / (loads - 1).clip(min=1), A.T
    powers = list(accumulate([w] * (iterations - 1), np.multiply, initial=np.ones(graph.n)))
    echoes = [links @ power for power in powers[1:]]

    def run(V: Floats, s: Floats, start: Any = None) -> tuple[list[Floats], Floats, Floats]:
        """Every u, and the last V and v. The start y is V, and `start` if given, times A."""
        us: list[Floats] = []
        for k, power in enumerate(powers):
            u = A @ V if start is None else A @ V + start @ power
            for echo, earlier in zip(echoes, reversed(us), strict=False):
                u -= echo * earlier
            us.append(u)
            v = transposed @ u - s
            if k < iterations - 1:
                V, s = w * (V + v), (loads > 1) * v
        return us, V, v

    us, V, _ = run(np.ones(graph.n), loads.astype(float))
    silent = np.abs(us[-1]) <= 1e-11 * (links @ np.abs(V) + sum(map(np.abs, us)))
    s = graph.matrix_of(y).T @ np.ones(graph.m)
    y *= graph.A
    us, V, v = run(np.zeros(graph.n), s, graph.matrix_of(y))
    return np.where(silent, 0, us[-1]), partial(_skills, table, graph, y, us, w, V, v)


def _skills(
    table: Responses,
    graph: Graph,
    y: Floats,
    us: list[Floats],
    w: Floats | None,
    V: Floats,
    v: Floats,
) -> Floats:
    """From the last x, which is Σₜ wⱼ^(k − t)·uᵢ⁽ᵗ⁾ − A·Vⱼ − wⱼ^(k − 1)·A·y⁽⁰⁾. `y` is A·y⁽⁰⁾."""
    y = y.copy()
    for low in range(0, len(y), BLOCK):
        edges = slice(low, low + BLOCK)
        i, j, x = table.task[edges].astype(np.intp), table.worker[edges].astype(np.intp), y[edges]
        x -= us[0].take(i, mode="clip")
        factor = 1 if w is None else w.take(j, mode="clip")
        for u in us[1:]:
            x *= factor
            x -= u.take(i, mode="clip")
        x += V.take(j, mode="clip") * graph.A[edges]
        np.abs(x, out=x)
    sizes = graph.matrix_of(y).T @ np.ones(graph.m)
    # Messages that are 0, as from a task with one label, come out as rounding errors.
    heard = sizes > 1e-11 * (np.abs(V) + 1) * table.worker_degrees
    return (1 + np.divide(v, sizes, out=np.full(graph.n, np.nan), where=heard).clip(-1, 1)) / 2


def zero_from_ones(table: Responses, graph: Graph, iterations: int) -> NDArray[np.bool_]:
    """Whether xᵢ is 0 from the all-ones start, in whole numbers modulo a large prime."""

    def zeros(dtype: type, modulus: int | None) -> NDArray[np.bool_]:
        A = graph.matrix_of(graph.A.astype(dtype))
        sums = _sums(
            table, A, A @ np.ones(graph.n, dtype), table.worker_degrees.astype(dtype), modulus
        )
        return next(islice(sums, 2 * (iterations - 1), None)) == 0

    # Arithmetic that wraps round at 2³² is quicker, and mostly shows that no task has a 0.
    suspects = zeros(np.int32, None)
    return suspects & zeros(np.int64, PRIME) if table.task_degrees[suspects].any() else suspects


def _sums(table: Responses, A: Any, u: Any, s: Any, modulus: int | None = None) -> Iterator[Any]:
    """u and v in turn, for ever."""
    l, r = ((degrees - 1).astype(A.dtype) for degrees in (table.task_degrees, table.worker_degrees))
    transposed = A.T
    while True:
        yield u
        v = transposed @ u
        v -= s
        yield v if modulus is None else np.remainder(v, modulus, out=v)
        u, s = A @ v - l * u, r * v
        if modulus is not None:
            u %= modulus
