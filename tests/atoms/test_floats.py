"""The evaluator gives what NumPy computes from the arrays, and NaN where a term is undefined."""

import numpy as np
import pytest
from flint import fmpq

from axioms.atoms.floats import evaluate
from axioms.atoms.written import log, minus, raised, times, where
from axioms.kernel.arrays import array, data, index, index_map, over, size
from axioms.kernel.terms import HALF, NOUGHT, ONE, entry, node, num, var

m, n = size("m"), size("n")
A, S, x, t = array("A", [m, n]), array("S", [n, n]), array("x", [n]), var("t")


def row_times_x(i):
    return over("sum", [n], lambda j: entry(A, i, j) * entry(x, j))


def following(i):
    return where(minus(n, i), ">", entry(x, i + 1) * entry(x, i), NOUGHT)


def shifted(k):
    return over("table", [n, n], lambda i, j: entry(S, i, j) + where(i - j, "==", k, NOUGHT))


CASES = [
    (over("table", [m], row_times_x), lambda A, x, **_: A @ x),
    (
        over("sum", [m], lambda i: (row_times_x(i) - t) ** 2),
        lambda A, x, t, **_: sum((A @ x - t) ** 2),
    ),
    (over("table", [n, m], lambda j, i: entry(A, i, j)), lambda A, **_: A.T),
    (
        over("sup", [m, n], lambda i, j: entry(A, i, j) * j),
        lambda A, x, **_: (A * np.arange(1, len(x) + 1)).max(),
    ),
    (over("prod", [n], lambda i: entry(S, i, i)), lambda S, **_: S.diagonal().prod()),
    (over("sum", [m, n], lambda i, j: t), lambda A, t, **_: A.size * t),
    (over("sum", [n], following), lambda x, **_: x[1:] @ x[:-1]),
    (
        node("list", (node("list", (t, ONE)), over("table", [num(2)], lambda i: t * i))),
        lambda t, **_: [[t, 1], [t, 2 * t]],
    ),
    (node("inverse", (S,)), lambda S, **_: np.linalg.inv(S)),
    (node("eigenvalues", (S,)), lambda S, **_: np.linalg.eigvalsh(S)),
    (node("singular_values", (A,)), lambda A, **_: np.sqrt(abs(np.linalg.eigvalsh(A.T @ A)))),
    (
        over("table", [m], lambda k: node("det", (shifted(k),))),
        lambda A, S, **_: [np.linalg.det(S + (k + 1) * np.eye(len(S))) for k in range(len(A))],
    ),
]


@pytest.mark.parametrize(("term", "expected"), CASES, ids=range(len(CASES)))
@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (2, 3), (4, 2)])
def test_a_term_has_numpys_value_at_each_point_of_a_batch(term, expected, rows, columns):
    draw = np.random.default_rng(0).normal
    square = draw(size=(5, columns, columns))
    batch = {"A": draw(size=(5, rows, columns)), "x": draw(size=(5, columns)), "t": draw(size=5)}
    batch["S"] = square + square.swapaxes(1, 2)
    sizes = {"m": rows, "n": columns}
    for k, found in enumerate(evaluate(term, batch | sizes, batch=5)):
        point = {name: values[k] for name, values in batch.items()}
        assert found == pytest.approx(np.array(expected(**point)), abs=1e-7)
        assert evaluate(term, point | sizes) == pytest.approx(found)


def test_large_data_is_shared_by_the_points_of_a_batch():
    rng = np.random.default_rng(0)
    numbers, points = rng.integers(-9, 9, (300, 4)), rng.normal(size=(50, 4))
    points[7, 2] = np.nan
    D, w = data("D", (300, 4), [fmpq(int(k)) for k in numbers.flat]), array("w", [num(4)])
    row = lambda i: over("sum", [num(4)], lambda j: entry(D, i, j) * entry(w, j))  # noqa: E731
    found = evaluate(over("sum", [num(300)], lambda i: row(i) ** 2), {"w": points}, batch=50)
    assert found == pytest.approx(((points @ numbers.T) ** 2).sum(axis=1), nan_ok=True)


def test_indices_count_from_one_and_sizes_follow_from_shapes():
    chosen = entry(x, entry(index_map("p", n, n), index("i", n))) + n
    assert evaluate(chosen, {"x": [10, 20, 30], "p": [3, 1, 2], "i": 1}) == 33


@pytest.mark.parametrize(
    "term",
    [
        log(t),
        raised(t, -1),
        raised(log(t), 0),
        raised(ONE, log(t)),
        raised(t - 1, HALF),
        raised(t - 1, t + 2),
        times(NOUGHT, log(t)),
        where(log(t), ">", ONE, ONE),
        node("max", (ONE, log(t))),
        node("gamma", (t - 2,)),
        entry(x, n + 1),
        entry(x, t + HALF + 1),
        over("sum", [n - 2], lambda i: ONE),
        entry(node("inverse", (S,)), ONE, ONE),
        entry(node("eigenvalues", (S,)), ONE),
        node("det", (A,)),
    ],
    ids=repr,
)
def test_what_is_undefined_is_nan(term):
    assert np.isnan(
        evaluate(term, {"t": 0, "n": 2, "x": [1, 2], "S": [[1, 2], [0, 0]], "A": [[1, 2]]})
    )
