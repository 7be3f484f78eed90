"""Formulas whose other reading would give another verdict."""

import numpy as np
import pandas as pd
import pytest

import axioms
from axioms import DomainError, FormulaError, InputError, printing
from axioms.atoms.floats import evaluate
from axioms.syntax.problems import pose

A = np.arange(63.0).reshape(9, 7) % 5
MASK, SERIES, FRAME = A[:, 0] > 1, pd.Series(A[:, 1]), pd.DataFrame(A)


@pytest.mark.parametrize(
    ("formula", "axes"),
    [
        (r"\|\alpha x + \beta y\|", {"alpha": 0, "x": 1, "beta": 0, "y": 1}),
        (r"\|x - \gamma A x\|", {"x": 1, "gamma": 0, "A": 2}),
        (r"\|X - \alpha Y\|_F", {"X": 2, "alpha": 0, "Y": 2}),
        (r"\|X - Y/t\|_2", {"X": 2, "Y": 2, "t": 0}),
        (r"\|X - uv^\top\|_F", {"X": 2, "u": 1, "v": 1}),
        (r"x^T (A + \lambda I)^{-1} x", {"x": 1, "A": 2, "lambda": 0}),
        (r"\|(A + \lambda I)x\|^2", {"A": 2, "lambda": 0, "x": 1}),
        (r"\lambda_{\max}(A_0 + \sum_i x_i A_i)", {"A_0": 2, "x": 1, "A": 3}),
        (r"\log\det(\sum_i x_i F_i - G)", {"x": 1, "F": 3, "G": 2}),
        (r"\sum_i \|A_i x - b_i\|_2", {"A": 3, "x": 1, "b": 2}),
        (r"\sum_i x^T A_i x", {"x": 1, "A": 3}),
        (r"\sum_i \langle A_i, X \rangle^2", {"A": 3, "X": 2}),
        (r"\sum_i (Y_i - X_i^T \beta)^2", {"Y": 1, "X": 2, "beta": 1}),
        (r"\|\sum_i w_i X_i\|", {"w": 1, "X": 2}),
        ("x^T(A + tB)x", {"x": 1, "A": 2, "t": 0, "B": 2}),
        ("(1 - x)_+^2", {"x": 0}),
        ("norm(Y - X@beta, 1)", {"Y": 1, "X": 2, "beta": 1}),
        ("norm(X@W - Y, 2)", {"X": 2, "W": 2, "Y": 2}),
        ("norm(X - t*Y, 2) + t", {"X": 2, "t": 0, "Y": 2}),
    ],
)
def test_scalars_vectors_and_matrices_are_told_apart(formula, axes):
    assert pose(formula).axes == axes


@pytest.mark.parametrize(
    ("formula", "options", "moving"),
    [
        (r"f(x) = \|Ax - b\|^2 + \lambda \|x\|_1", {"box": {"lambda": "[0, oo)"}}, {"x"}),
        (r"J(\mathbf{w}, b) := \|\mathbf{w}\|^2 + C b", {}, {"w", "b"}),
        (r"J(\theta) = (y - \theta_0 - \theta_1 x)^2", {}, {"theta_0", "theta_1"}),
        (r"p(y \mid x) = xy", {}, {"x", "y"}),
        ("f(x) = a*x**2", {}, {"x"}),
        ("lambda x: a*x**2", {}, {"x"}),
        ("f(x) = a*x**2", {"wrt": "a"}, {"a"}),
        ("f(x, a) = a*x**2", {"parameters": {"a": "[0, 1]"}}, {"x"}),
        ("f(u) = a*x**2", {}, {"a", "x"}),
    ],
)
def test_a_heading_says_what_moves(formula, options, moving):
    assert pose(formula, **options).function.moving == moving


@pytest.mark.parametrize(
    ("formula", "options", "says"),
    [
        ("ax^2 + bx + c", {}, r"a\*x"),
        ("x^2 + xy", {}, r"x\*y"),
        ("AB = BA", {"claim": True}, "A@B"),
        (r"\|\Phi(x - y)\|", {}, "a function or a factor"),
        ("x^1/2", {}, "may be the exponent"),
        ("sum_i x_i^2", {}, "subscripts only on variables"),
        ("log_2 x", {}, "subscripts only on variables"),
        ("norm(x)_1", {}, "subscripts only on variables"),
        ("x**3", {"where": "X > 0"}, "has x, and not X"),
        (r"f(x) = \min_y (x - y)^2 - y^4", {}, "minimum over a variable"),
        (lambda w: np.sum((A @ w > 0) + MASK), {}, "sum of conditions"),
        (lambda w: (A @ w > 0) @ (A @ w > 1), {}, "sum of conditions"),
        (lambda w: (A @ w - SERIES).var(), {}, "ddof"),
        (lambda w: (FRAME * w).sum().max(), {}, "by columns"),
    ],
)
def test_what_has_two_readings_is_refused(formula, options, says):
    with pytest.raises(FormulaError, match=says):
        pose(formula, **options)


def test_a_reduction_leaves_the_index_of_a_sum_inside_it_alone():
    written = pose("sum(y*Sum(x[i], (i, 1, n)))", {"y[j]": "(-oo, oo)"}).written
    assert evaluate(written, {"x": A[0], "y": A[:, 0]}) == A[0].sum() * A[:, 0].sum()


def test_a_printed_table_reads_back():
    written = pose(r"\det(B + \sum_i x_i A_i)").written
    again = pose(printing.formula(written)).written
    point = {"A": A[:8, :2].reshape(4, 2, 2), "B": A[:2, :2], "x": A[0, :4]}
    assert evaluate(again, point) == evaluate(written, point)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        (r"\sqrt[3]{x}", -2),
        (r"\sqrt[4]{-2x}", 2),
        ("np.polyval([1, 2, 3], x)", 51),
        ("F.softplus(x + 8, beta=2)", np.log(2) / 2),
        ("F.gelu(x + 9)", 0.8413447),
    ],
)
def test_values_at_a_negative_number(formula, value):
    assert evaluate(pose(formula).written, {"x": -8.0}) == pytest.approx(value)


def test_a_whole_power_does_not_keep_its_base_positive_unasked():
    with pytest.raises(DomainError):
        axioms.convex(r"\sum_{i=1}^n x^i")


def test_a_modulus_or_a_minimum_for_a_vector_is_not_one_for_a_number():
    data = A[:, 0]
    with pytest.raises(FormulaError, match="t may be a vector or a number"):
        axioms.decide(lambda t: np.mean((data - t) ** 2), "smooth", modulus=1)
    with pytest.raises(FormulaError, match="b may be a vector or a number"):
        axioms.minimum(lambda w, b: np.sum((A @ w + b - data) ** 2))
    assert axioms.decide("sum((x - b)**2)", "smooth", wrt="x", modulus=2).status == "proved"


def test_a_family_of_matrices_takes_no_structure():
    with pytest.raises(InputError, match="one square matrix"):
        pose(r"\sum_i x^T A_i x", {"A_i": "psd"})


@pytest.mark.parametrize("formula", [r"x_1^3 + \sum_i i x_i", "x[1]**3 + sum(i*x[i])"])
def test_a_condition_in_code_does_not_recount_a_formulas_entries(formula):
    assert pose(formula, where=lambda x: np.sum(x) > 0).written is pose(formula).written


def test_a_papers_first_entry_is_codes_entry_0():
    asked = (pose(r"x_1 + \|x\|", where=where) for where in (lambda x: x[0] > 0, r"x_1 \gt 0"))
    assert len({problem.conditions for problem in asked}) == 1
    with pytest.raises(FormulaError, match="from 0 or from 1"):
        pose(lambda x: x[1] + np.sum(x), where=["x[1] > 0", "Sum(x[i], (i, 1, n)) > 0"])


@pytest.mark.parametrize(
    ("part", "is_view"),
    [
        (lambda r: r[0], True),
        (lambda r: r.real, True),
        (lambda r: np.asarray(r, dtype=float), True),
        (lambda r: r.astype(float), False),
        (lambda r: r[0, 0], False),
        (lambda r: r[[0, 1]], False),
    ],
)
def test_a_change_through_a_view_is_refused(part, is_view):
    def loss(W):
        residual = A @ W - A
        changed = part(residual)
        changed *= 2
        return np.sum(residual**2)

    if is_view:
        with pytest.raises(FormulaError, match="in place"):
            pose(loss)
    else:
        assert evaluate(pose(loss).written, {"W": A[:7]}) == loss(A[:7])


def test_a_range_makes_a_word_a_variable():
    assert pose("xy**2", {"xy": "[0, 1]"}).function.moving == {"xy"}


@pytest.mark.parametrize(
    ("formula", "ddof"),
    [
        ("x.var()", 0),
        ("np.abs(x).var()", 0),
        ("x.abs().var()", 1),
        ("x.var(dim=0)", 1),
        ("F.relu(x).var()", 1),
        (lambda x: x.var(), 0),
        (lambda x: x.var() + 0 * x.abs().sum(), 1),
    ],
)
def test_what_only_a_tensor_can_do_shows_whose_variance_is_meant(formula, ddof):
    x = np.array([1.0, 2, 7])
    assert evaluate(pose(formula).written, {"x": x}) == pytest.approx(x.var(ddof=ddof))


@pytest.mark.parametrize("rest", ["x_1^3", r"\sum_i i x_i"])
def test_a_printed_column_leaves_the_entries_counted_from_1(rest):
    written = pose(r"\sum_{i,j} A_{ij} x_i x_j + " + rest).written
    again = pose(printing.formula(written), {"A[i,j]": "(-oo, oo)"}).written
    point = {"A": A[:3, :3], "x": np.array([1.0, 2, 7])}
    assert evaluate(again, point) == evaluate(written, point)
