"""A polynomial as a combination of others: solved in floats, and then made exact."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from flint import fmpq, fmpq_mat

from axioms.kernel import clock
from axioms.kernel.algebra import Polynomial
from axioms.prover.guesses.numeric import Floats, to_float


def _sparse(columns: Sequence[Polynomial]) -> tuple[list[int], list[int], Floats, int]:
    """Where each column starts, the row of each coefficient, the coefficients, and the height."""
    rows: dict[tuple[int, ...], int] = {}
    starts, places, values = [0], list[int](), list[float]()
    for column in columns:
        clock.tick()
        places += [rows.setdefault(monomial, len(rows)) for monomial in column.monoms()]
        values += map(to_float, column.coeffs())
        starts.append(len(places))
    return starts, places, np.array(values), len(rows)


def _exact(target: Polynomial, columns: list[Polynomial]) -> list[fmpq] | None:
    monomials = dict.fromkeys(m for p in (*columns, target) for m in p.monoms())
    entries = [p.to_dict() for p in (*columns, target)]
    clock.tick()
    echelon, rank = fmpq_mat([[each.get(m, 0) for each in entries] for m in monomials]).rref()
    weights = [fmpq(0)] * len(columns)
    for row in echelon.tolist()[:rank]:
        if (pivot := next(j for j, entry in enumerate(row) if entry)) == len(columns):
            return None
        weights[pivot] = row[-1]
    return weights


def cheapest(
    target: Polynomial,
    columns: Sequence[Polynomial],
    costs: Sequence[float],
    free: Sequence[Polynomial],
) -> dict[int, fmpq] | None:
    """Weights ≥ 0 for `columns`, and any for the `free` ones after them, that give the target.

    The simplex method ends at a vertex, where few weights are not 0.
    """
    import highspy

    everything = [*columns, *free, *(-p for p in free)]
    starts, places, values, height = _sparse([*everything, target])
    count, end = len(everything), starts[-2]
    if not count or not np.isfinite(values).all() or target.is_zero():
        return None
    wanted = np.zeros(height)
    wanted[places[end:]] = values[end:] / abs(values[end:]).max()
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = count, height
    program.col_cost_ = [*costs, *[0.1] * (2 * len(free))]
    program.col_lower_, program.col_upper_ = np.zeros(count), np.full(count, math.inf)
    program.row_lower_ = program.row_upper_ = wanted
    matrix = program.a_matrix_
    matrix.start_, matrix.index_, matrix.value_ = starts[:-1], places[:end], values[:end]
    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("solver", "simplex")
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("simplex_iteration_limit", 5000)
    solver.setOptionValue("time_limit", max(0.0, clock.remaining()))
    solver.passModel(program)
    solver.run()
    clock.tick()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    used = [int(i) for i in np.flatnonzero(np.array(solver.getSolution().col_value) > 1e-12)]
    if (weights := _exact(target, [everything[i] for i in used])) is None:
        return None
    found: dict[int, fmpq] = {}
    for index, weight in zip(used, weights, strict=True):
        if index >= len(columns) + len(free):
            index, weight = index - len(free), -weight
        found[index] = found.get(index, 0) + weight
    is_valid = all(weight >= 0 for index, weight in found.items() if index < len(columns))
    return {index: weight for index, weight in found.items() if weight} if is_valid else None


def gram_matrices(
    target: Polynomial,
    blocks: Sequence[tuple[Polynomial, Sequence[Polynomial]]],
    free: Sequence[Polynomial],
) -> list[Floats] | None:
    """For each multiplier g and basis b a semidefinite Q, so that the target is Σ g·bᵀQb and a
    combination of the `free` polynomials. An interior-point method finds those of largest rank."""
    import clarabel
    from scipy import sparse

    triangles = [np.tril_indices(len(basis)) for _, basis in blocks]
    columns = [
        g * basis[int(i)] * basis[int(j)]
        for (g, basis), triangle in zip(blocks, triangles, strict=True)
        for i, j in zip(*triangle, strict=True)
    ]
    scales = np.concatenate([np.where(i == j, 1, math.sqrt(2)) for i, j in triangles])
    starts, places, values, height = _sparse([*columns, *free, target])
    count = len(columns) + len(free)
    whole = sparse.csc_matrix((values, places, starts), shape=(height, count + 1))
    wanted = whole[:, -1].toarray().ravel()
    equal = whole[:, :-1] @ sparse.diags(np.concatenate([scales, np.ones(len(free))]))
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.time_limit = max(0.0, clock.remaining())
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
    solution = clarabel.DefaultSolver(
        sparse.csc_matrix((count, count)),
        np.zeros(count),
        sparse.vstack([equal, -sparse.eye(len(columns), count)], format="csc").sorted_indices(),
        np.concatenate([wanted / abs(wanted).max(), np.zeros(len(columns))]),
        [clarabel.ZeroConeT(height), *(clarabel.PSDTriangleConeT(len(b)) for _, b in blocks)],
        settings,
    ).solve()
    clock.tick()
    if "Infeasible" in str(solution.status) or not solution.r_prim < 1e-6:
        return None
    entries, matrices = iter(np.array(solution.x)[: len(columns)] / scales), []
    for (_, basis), (rows, others) in zip(blocks, triangles, strict=True):
        matrices.append(matrix := np.zeros((len(basis), len(basis))))
        matrix[rows, others] = matrix[others, rows] = [next(entries) for _ in rows]
    return matrices
