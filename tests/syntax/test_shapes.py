"""Which names are arrays, which sizes are tied, and what is refused."""

from types import ModuleType

import numpy as np
import pytest

from axioms import FormulaError, InputError, printing
from axioms.atoms.floats import evaluate
from axioms.syntax.problems import pose

R = "(-oo, oo)"


def shapes(formula, *box, **options):
    """Each array with its lengths, as in "A[n,m] x[m]"."""
    symbols = pose(formula, *box, **options).function.symbols
    arrays = (s for s in symbols if s.op in ("array", "map"))
    return " ".join(sorted(f"{s}[{','.join(map(printing.formula, s.args))}]" for s in arrays))


def term(formula, *box, **options):
    return pose(formula, *box, **options).function.formula.term


@pytest.mark.parametrize(
    ("formula", "box", "expected"),
    [
        ("sum((A@x - b)**2) + lam*norm(x, 1)", None, "A[n,m] b[n] x[m]"),
        ("sum((A@x - b)**2)", {"x[i]": R, "b": R}, "A[n,m] x[m]"),
        ("t*logsumexp(x/t)", None, "x[n]"),
        ("norm(w, 1)", {"w": "[-1, 1]"}, "w[n]"),
        ("norm(W) + sum(y)", None, "W[n,m] y[d]"),
        ("x^T A x", None, "A[n,n] x[n]"),
        ("||A x - b||_2^2", None, "A[n,m] b[n] x[m]"),
        ("max(eigvalsh(A + t*B))", None, "A[n,n] B[n,n]"),
        ("norm(x - x_0)", None, "x[n] x_0[n]"),
        ("sum(x**2) - x_1", None, "x[n]"),
        ("Sum((x[i + 1] - x[i])**2, (i, 1, n - 1))", None, "x[n]"),
        ("Sum(x[i], (i, 0, n))", None, "x[n + 1]"),
        ("Sum(np.exp(x[i]), (i, 1, n))", None, "x[n]"),
        ("Sum(x[i]**2, (i, 1, 7))", None, "x[7]"),
        ("Sum(x[task[i]], (i, 1, n))", None, "task[n,m] x[m]"),
        ("sum(w*np.diff(x))", None, "w[n - 1] x[n]"),
        ("F.cross_entropy(X@W, y)", None, "W[m,d] X[n,m] y[n,d]"),
    ],
)
def test_use_decides_the_shapes(formula, box, expected):
    assert shapes(formula, box) == expected


@pytest.mark.parametrize(
    ("formula", "same"),
    [
        ("Sum(x[i], (i, 0, n - 1))", "sum(x)"),
        ("sum(x[k]**2 for k in range(n))", "Sum(x_i**2, (i, 1, n))"),
        ("logsumexp(x[i]/t)*t", "t*log(sum(exp(x/t)))"),
        ("Max(x[i], (i, 1, n))", "np.max(x)"),
        ("‖x‖₁", "sum(abs(x))"),
        ("Sum(x[i]**2, (i, 1, 3))", "x_1**2 + x_2**2 + x_3**2"),
        ("(1/2)x t(x + 1) + t", "x*t*(x + 1)/2 + t"),
        ("eigvalsh(X)[1]", "np.linalg.eigvalsh(X)[1]"),
        ("x[0]*x[2]", "x_0*x_2"),
        ("Sum(k, (k, 1, 100))*x", "5050*x"),
        ("torch.var(x)", "np.var(x, ddof=1)"),
        ("torch.norm(A, 1) + 0*A[0, 0]", "norm(A.ravel(), 1) + 0*A[0, 0]"),
        ("F.mse_loss(A@x, b)", "mean((A@x - b)**2)"),
        ("F.binary_cross_entropy_with_logits(z, y, reduction='sum')", "sum(softplus(z) - y*z)"),
        ("sum(jax.nn.softmax(Z)*Z.T)", "sum(special.softmax(Z, axis=1)*Z.T)"),
    ],
)
def test_two_spellings_are_one_term(formula, same):
    assert term(formula) is term(same)


@pytest.mark.parametrize(
    ("formula", "least"), [("sum(np.diff(x))", 1), ("max(np.diff(x))", 2), ("x[3] + sum(x)", 3)]
)
def test_a_size_starts_where_the_formula_has_a_value(formula, least):
    (size,) = (s for s in term(formula).symbols if s.op == "size")
    assert size.value.range.low == least


@pytest.mark.parametrize(
    ("formula", "box", "message"),
    [
        (lambda w: np.sum(np.ones((5, 3)) @ w - np.ones(4)), None, r"\(5,\) and \(4,\)"),
        ("A@x", None, r"one number, and this has the shape: \(n,\)"),
        ("sum(x y)", {"x[i]": R, "y[i]": R}, "cannot be multiplied"),
        ("Sum(x[i], (i, 1, n)) + Sum(x[j], (j, 1, m))", None, "n entries elsewhere, and m here"),
        ("Sum(x[i], (i, 1, n))", {"x[n]": R}, "names no size"),
        ("x[i]**2", None, "outside any sum"),
        ("trace(X^2)", None, "whole matrix, or of each entry"),
        ("sum(max(A@B, 0))", None, "whole matrix, or of each entry"),
        ("norm(Ax - b)", None, "A@x"),
        ("logdet(I + X)", None, "identity"),
        ("lnx + x", None, r"ln\(x\)"),
        ("sum(x)/n", None, r"len\(x\)"),
        ("sum(x)", {"x[1]": R}, "share one range"),
        ("norm(X)", {"x": R}, "x has a range but is not in the formula"),
        ("np.max([x] + [0])", None, "two readings"),
        ("torch.max(A, 1)", None, "gives a pair"),
        ("F.kl_div(p, q)", None, "Unknown function"),
        ("theta**3", {"thta": R}, "thta has a range but is not in the formula"),
        ("sum(x)", {"x[i]": "pd"}, "not for 1 indices"),
    ],
)
def test_what_does_not_fit_is_refused_with_the_cause(formula, box, message):
    with pytest.raises(InputError, match=message):
        pose(formula, box)


def test_beside_a_key_with_an_index_n_counts_the_entries_unless_it_cannot():
    box, mean = {"x[i]": R}, term("mean(x)")
    assert term("sum(x)/n", box) is mean
    assert term("sum(x)", box, parameters={"n": "[3, oo)"}) is term("sum(x) + 0*x[3]")
    assert "n" in pose("sum(x)*n", box, parameters={"n": "[0, oo)"}).parameters
    assert "n" in pose(lambda x, n: np.sum(x) * n, box).box


def test_a_condition_on_an_array_is_about_every_entry():
    where = ["A@x < b", "x[i] >= 0", "(x > 1) | (x < 1/2)"]
    cuts = pose("sum(x)", where=where).function.where
    values = {"A": np.eye(2), "b": np.array([3.0, 3.0])}
    for x, holds in (([0, 2], [1, 1, 1]), ([0.7, 3], [0, 1, 0]), ([2, -1], [1, 0, 1])):
        assert [evaluate(c.written, {**values, "x": np.array(x)}) for c in cuts] == holds


def test_data_are_named_symbols_with_their_structure():
    A = np.random.default_rng(0).normal(size=(500, 8))
    P = np.diag(np.arange(8.0))
    problem = pose(
        lambda w: np.sum(A.dot(w) ** 2) + w @ P @ w + np.sum(A.T @ A @ w), modulus="norm(A, 2)"
    )
    data = {repr(s): s.value for s in problem.function.symbols if s.value.values}
    assert {name: known.structure for name, known in data.items()} == {
        "A": "",
        "P": "psd",
        "M": "pd",
    }
    assert [float(v) for v in data["A"].values] == A.ravel().tolist()
    assert (problem.rounded, problem.modulus.names) == (True, {"A"})


def test_typed_data_are_exact_and_a_range_beside_data_is_a_numbers():
    t = np.array([0.1, 2.5])
    problem = pose(lambda a: np.sum(a * t), {"a": R})
    assert (problem.function.formula.term, problem.rounded) == (term("2.6*a"), False)


def test_labels_pick_their_entries():
    labels, scores = np.arange(600) % 3, np.random.default_rng(0).normal(size=(600, 3))
    written = term(lambda Z: np.sum(Z[np.arange(600), labels] ** 2) + 0 * np.sum(Z))
    assert evaluate(written, {"Z": scores}) == pytest.approx(
        np.sum(scores[np.arange(600), labels] ** 2)
    )


def test_a_function_may_call_pytorch_without_our_importing_it():
    torch = ModuleType("torch")
    assert term(lambda x: torch.sum(x.abs()) + x.var()) is term("norm(x, 1) + var(x, ddof=1)")


def test_shared_parts_are_read_once_and_depth_is_refused():
    def network(x, W, layers):
        for _ in range(layers):
            x = np.tanh(W @ x) + W @ x
        return np.sum(x)

    assert shapes(lambda x, W: network(x, W, 12)) == "W[n,n] x[n]"
    with pytest.raises(FormulaError, match="nested too deeply"):
        pose(lambda x, W: network(x, W, 500))


@pytest.mark.parametrize("shape", [(2, 4), (4, 2)])
def test_a_sum_over_singular_values_has_only_numpys(shape):
    X = np.random.default_rng(0).normal(size=shape)
    cubes = np.sum(np.linalg.svd(X, compute_uv=False) ** 3)
    assert evaluate(term("sum(svdvals(X)**3)"), {"X": X}) == pytest.approx(cubes)
    with pytest.raises(FormulaError, match="number of singular values"):
        pose("sum(exp(svdvals(X)))")
