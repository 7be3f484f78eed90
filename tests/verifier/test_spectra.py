"""Verdicts on determinants, inverses and spectra, against NumPy at random sizes."""

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from numpy.linalg import det, eigvalsh, inv, norm

import axioms
from axioms.atoms.floats import evaluate
from axioms.kernel import matrices
from axioms.kernel.arrays import data, over
from axioms.kernel.clock import TooLarge
from axioms.kernel.sums import WrittenOut
from axioms.kernel.terms import entry, node, num

from .test_arrays import checked

R = "(-oo, oo)"


def drawn(kind, n, rng):
    """A semidefinite matrix is often singular."""
    root = rng.normal(size=(n, n)) * rng.choice([0.3, 1, 3])
    if kind in (R, "symmetric"):
        return root if kind == R else root + root.T
    root[:, : rng.integers(n)] = 0
    return root @ root.T + np.eye(n) * (kind == "pd") / 4


def draws(*kinds):
    rng = np.random.default_rng(0)
    for n in rng.integers(1, 6, 200):
        yield [drawn(kind, n, rng) for kind in kinds]


# Each is read as a callable, and is evaluated by NumPy itself. P is semidefinite.
OBJECTIVES = {
    "barrier": ("pd", lambda X, P: np.trace(P @ X) - np.log(det(X + P))),
    "determinant": ("pd", lambda X, P: np.trace(P @ X) - det(X)),
    "information": ("pd", lambda X, P: np.log(det(X + P)) - np.log(det(X))),
    "design": ("pd", lambda X, P: np.trace(P @ inv(X))),
    "spread": ("symmetric", lambda X, P: eigvalsh(X + P)[-1] - eigvalsh(X + P)[0]),
    "cubes": ("symmetric", lambda X, P: np.sum(eigvalsh(X + P) ** 3)),
    "definite cubes": ("psd", lambda X, P: np.sum(eigvalsh(X + P) ** 3)),
    "nuclear": (R, lambda X, P: norm(P @ X, "nuc")),
    "nuclear less spectral": (R, lambda X, P: norm(X - P, "nuc") - norm(X - P, 2)),
    "square": (R, lambda X, P: np.trace(X @ P @ X)),
    "weighted norm": (R, lambda X, P: np.sqrt(np.trace(X.T @ P @ X))),
}
BOUNDS = {
    "Fejér": ("psd", lambda A, B: np.trace(A @ B) >= 0),
    "indefinite trace": ("symmetric", lambda A, B: np.trace(A @ B) >= 0),
    "Weyl": ("symmetric", lambda A, B: eigvalsh(A + B)[-1] <= eigvalsh(A)[-1] + eigvalsh(B)[-1]),
    "mixed norms": (R, lambda A, B: norm(A @ B) <= norm(A, 2) * norm(B)),
    "two spectral norms": (R, lambda A, B: norm(A @ B) <= norm(A, 2) * norm(B, 2)),
    "duality": (R, lambda A, B: np.sum(A * B) <= norm(A, 2) * norm(B, "nuc")),
    "rank two": (R, lambda A, B: norm(A + B, "nuc") <= 2 * norm(A + B, 2)),
}


@pytest.mark.parametrize("name", OBJECTIVES)
def test_convexity_is_proved_just_where_numpy_finds_no_chord_against_it(name):
    kind, f = OBJECTIVES[name]
    gaps = (2 * f((X + Y) / 2, P) - f(X, P) - f(Y, P) for X, Y, P in draws(kind, kind, "psd"))
    expected = "refuted" if any(gap > 1e-6 for gap in gaps) else "proved"
    verdict = axioms.convex(f, {"X[i,j]": kind}, parameters={"P[i,j]": "psd"}, timeout=60)
    assert checked(verdict) == expected
    assert "#" not in verdict.proof()


@pytest.mark.parametrize("name", BOUNDS)
def test_a_bound_is_proved_just_where_numpy_finds_nothing_against_it(name):
    kind, holds = BOUNDS[name]
    cases = [pair for pair in draws(kind, kind) if len(pair[0]) > 1]  # Size 1 has ties.
    expected = "proved" if np.mean([holds(*pair) for pair in cases]) == 1 else "refuted"
    verdict = axioms.prove(holds, {"A[i,j]": kind, "B[i,j]": kind}, timeout=60)
    assert checked(verdict) == expected
    assert "#" not in verdict.proof()


def test_a_verdict_names_the_theorem_that_it_trusts():
    verdict = axioms.decide("logdet(X)", "concave", {"X[i,j]": "pd"}, timeout=60)
    assert any("Davis" in part for part in verdict.trusted)
    assert "Davis's theorem" in " ".join(verdict.proof().split())


@pytest.mark.parametrize("wanted", ["strongly-convex", "smooth"])
def test_a_modulus_of_data_is_decided_on_each_side_of_the_extreme_eigenvalue(wanted):
    rng = np.random.default_rng(1)
    A, b = rng.integers(-9, 10, (30, 8)), rng.integers(-9, 10, 30)
    best = 2 * eigvalsh(A.T @ A)[0 if wanted == "strongly-convex" else -1]
    found = [
        checked(axioms.decide(lambda w: np.sum((A @ w - b) ** 2), wanted, modulus=m, timeout=60))
        for m in (int(best), int(best) + 1)
    ]
    assert found == ["proved", "refuted"][:: 1 if wanted == "strongly-convex" else -1]


@pytest.mark.parametrize("n", [1, 3, 4, 7])
def test_exact_eigenvalues_agree_with_numpy_and_are_zero_where_the_matrix_is_singular(n):
    root = np.random.default_rng(n).integers(-3, 4, (n + 2, n))
    found = matrices.spectrum(fmpq_mat((root @ root.T).tolist()))
    assert [float(each.low) for each in found] == pytest.approx(eigvalsh(root @ root.T), abs=1e-9)
    assert all(each.high - each.low < fmpq(1, 10**40) for each in found)
    assert [(each.low, each.high) for each in found[:2]] == [(0, 0)] * 2


def of_data(name, *lengths):
    values = np.random.default_rng(len(name)).integers(-5, 6, lengths).ravel().tolist()
    return data(name, lengths, list(map(fmpq, values)))


def test_products_of_data_are_written_out_as_numpy_computes_them():
    A, B, v = of_data("A", 4, 3), of_data("BB", 4, 4), of_data("vvv", 4)
    turned, product = matrices.transposed, matrices.product
    scaled = over("table", B.args, lambda i, j: entry(B, i, j) * entry(v, j) * entry(v, i))
    wholes = [product(turned(A), A), product(A, turned(A)), product(B, B), product(turned(B), B)]
    wholes += [product(scaled, A), product(product(turned(A), scaled), A), node("inverse", (B,))]
    for whole in wholes:
        found = [[float(cell.value) for cell in row] for row in WrittenOut({}).matrix(whole)]
        assert found == pytest.approx(evaluate(whole, {}))


def test_an_irrational_eigenvalue_is_no_number_unless_its_range_is_kept():
    largest, ranges = entry(node("singular_values", (of_data("A", 4, 3),)), num(3)), {}
    with pytest.raises(TooLarge):
        WrittenOut({})(largest)
    written = WrittenOut({}, ranges)(largest)
    near = {name: float(interval.low) for name, interval in ranges.items()}
    assert evaluate(written, near) == pytest.approx(evaluate(largest, {}))
