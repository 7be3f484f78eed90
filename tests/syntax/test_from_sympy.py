"""A SymPy expression is read with the value and the domain that SymPy computes."""

import functools
import operator

import numpy as np
import pytest
import sympy as sp

from axioms import FormulaError, InputError, prove
from axioms.atoms.floats import evaluate
from axioms.syntax.problems import pose

from .posed import value_at

x, y = sp.symbols("x y", real=True)
i, j, m, n = sp.symbols("i j m n", integer=True)
a, B = sp.IndexedBase("a"), sp.IndexedBase("B")


def pick(rng, options):
    return options[rng.integers(len(options))]


def drawn(rng, shape=()):
    return (2 * rng.integers(-12, 20, shape) + 1) / 16


def real_or_nan(value):
    number = complex(value.evalf()) if value.is_finite else np.nan
    return number.real if abs(number.imag) < 1e-20 else np.nan


def random_scalar(rng, depth):
    if not depth:
        return pick(rng, [x, y, x - y, x / 3, y + 0.25, sp.pi * x])
    u, v = (random_scalar(rng, depth - 1) for _ in "uv")
    unary = [sp.exp, sp.log, sp.sqrt, sp.Abs, sp.atan, sp.asin, sp.tanh, sp.sign, sp.erfc, sp.cbrt]
    test = pick(rng, [sp.And, sp.Or, sp.Xor, sp.Implies, sp.Equivalent])(x > y / 3, y <= 1)
    forms = [
        lambda: pick(rng, unary)(u),
        lambda: pick(rng, [operator.add, operator.sub, operator.mul, sp.Max, sp.Min])(u, v),
        lambda: u ** pick(rng, [2, 3, -1, -2, sp.Rational(3, 2), y]),
        lambda: sp.Piecewise((u, test), (v, pick(rng, [True, x > 0]))),
    ]
    return pick(rng, forms)()


def has_only_real_parts(expression, point):
    """SymPy may pass through complex numbers on its way to a real one, and a formula may not."""
    if isinstance(expression, sp.Piecewise):
        taken = (piece for piece, test in expression.args if test.subs(point))
        return has_only_real_parts(next(taken, sp.nan), point)
    parts = all(has_only_real_parts(arg, point) for arg in expression.args)
    return parts and not np.isnan(real_or_nan(expression.subs(point)))


@pytest.mark.parametrize("seed", range(40))
def test_a_random_expression_has_sympys_value_and_domain(seed):
    rng = np.random.default_rng(seed)
    expression = random_scalar(rng, 2)
    problem = pose(expression)
    for _ in range(3):
        point = {"x": drawn(rng), "y": drawn(rng)}
        exact = {x: sp.Rational(point["x"]), y: sp.Rational(point["y"])}
        real = has_only_real_parts(expression, exact)
        theirs = real_or_nan(expression.subs(exact)) if real else np.nan
        assert value_at(problem, point) == pytest.approx(theirs, nan_ok=True)


@pytest.mark.parametrize(
    "constant",
    [
        sp.EulerGamma,
        sp.Catalan,
        sp.GoldenRatio,
        sp.E,
        sp.re(sp.loggamma(-sp.pi)),
        sp.Float("0.1", 40),
    ],
)
def test_a_constant_has_its_value(constant):
    assert value_at(pose(constant * x), {"x": 1}) == pytest.approx(float(constant))


@pytest.mark.parametrize(
    "total",
    [
        sp.Sum(a[i] ** 2 * i, (i, 1, n)) / n,
        sp.Product(a[i] + x, (i, 1, n)),
        sp.Sum(sp.Sum(B[i, j] * a[j], (j, 1, n)) ** 2, (i, 1, m)),
        sp.Sum((a[i + 1] - a[i]) ** 2, (i, 1, n - 1)),
        sp.Sum(a[i] * sp.Sum(a[i], (i, 1, n)), (i, 1, n)),
        sp.Sum(B[i, j] * sp.KroneckerDelta(i, j), (i, 1, m), (j, 1, n)),
        sp.Sum(x**i, (i, 5, 2)) + sp.Product(x + i, (i, 4, 1)),
        sp.Sum(a[i], (i, 1, n)) * sp.Symbol("i"),
        sp.Sum(a[sp.Idx("k", (1, n))], sp.Idx("k", (1, n))),
    ],
    ids=str,
)
@pytest.mark.parametrize("count", [1, 3])
def test_a_sum_has_sympys_value(total, count):
    rng = np.random.default_rng(0)
    point = {"a": drawn(rng, count), "B": drawn(rng, (2, count)), "x": 0.5, "i": 7}
    values = {a[k + 1]: entry for k, entry in enumerate(point["a"])} | {x: 0.5, sp.Symbol("i"): 7}
    values |= {B[r + 1, c + 1]: point["B"][r, c] for r, c in np.ndindex(2, count)}
    theirs = total.replace(sp.Idx, lambda *_: j).subs({n: count, m: 2}).doit().subs(values)
    assert value_at(pose(total), point | {"n": count, "m": 2}) == pytest.approx(float(theirs))


def test_an_inner_sum_may_start_after_the_outer_index():
    pairs = pose(sp.Sum(a[i] * a[j], (j, i + 1, n), (i, 1, n)))
    assert value_at(pairs, {"a": [2, 3, 5]}) == 6 + 10 + 15


def test_no_claim_covers_a_size_at_which_a_sum_runs_backwards():
    problem = pose(sp.Sum(a[i], (i, 3, n)))
    assert value_at(problem, {"a": [1], "n": 1}) is None
    assert value_at(problem, {"a": [1, 2, 4], "n": 3}) == 4


def matrix_expressions(rows, columns):
    A, S = sp.MatrixSymbol("A", rows, columns), sp.MatrixSymbol("S", columns, columns)
    v, r = sp.MatrixSymbol("v", columns, 1), sp.MatrixSymbol("r", 1, rows)
    return [
        v.T * S * v,
        (r * A * v)[0, 0] * x,
        sp.Trace(v * r * A) + sp.Trace(S**3),
        sp.Determinant(S + x * sp.Identity(columns)),
        v.T * sp.Inverse(S) * A.T * r.T,
        sp.Trace(S**-2 * sp.HadamardProduct(S, S.T, v * v.T)),
        sp.OneMatrix(1, rows) * sp.HadamardPower(A, 3) * v,
        r * (A * v).applyfunc(sp.exp),
        sp.DotProduct(v, S * v),
        sp.Trace(sp.DiagMatrix(v) * S),
        sp.Sum(v[i, 0] * S[i, 0], (i, 0, columns - 1)),
        r * sp.FunctionMatrix(rows, columns, sp.Lambda((i, j), i + 2 * j)) * v,
    ]


def sympys_value(expression, point):
    matrices = {
        symbol: sp.ImmutableMatrix(np.reshape(point[symbol.name], symbol.shape))
        for symbol in expression.atoms(sp.MatrixSymbol)
    }
    value = expression.xreplace({**matrices, x: sp.Float(point["x"])})
    value = value.replace(lambda u: isinstance(u, sp.BlockMatrix), lambda u: u.as_explicit())
    value = value.replace(lambda u: isinstance(u, sp.MatrixExpr), lambda u: u.doit().as_explicit())
    return float((value[0] if value.is_Matrix else value).doit())


def random_matrices(rows, columns):
    rng = np.random.default_rng(0)
    shapes = {"A": (rows, columns), "S": (columns, columns), "v": columns, "r": rows, "x": ()}
    return {name: drawn(rng, shape) for name, shape in shapes.items()}


@pytest.mark.parametrize("case", range(12))
def test_a_matrix_expression_has_sympys_value_at_a_fixed_size_and_at_any(case):
    point, fixed = random_matrices(2, 3), matrix_expressions(2, 3)[case]
    theirs = sympys_value(fixed, point)
    assert value_at(pose(fixed), point) == pytest.approx(theirs)
    general = pose(matrix_expressions(m, n)[case])
    assert value_at(general, point | {"m": 2, "n": 3}) == pytest.approx(theirs)


A, S, v = sp.MatrixSymbol("A", 2, 3), sp.MatrixSymbol("S", 3, 3), sp.MatrixSymbol("v", 3, 1)


@pytest.mark.parametrize(
    "expression",
    [
        v.T * sp.Matrix([[1, 2, 3], [4, 5, 6], [7, 8, sp.Rational(1, 3)]]) * v,
        v.T * sp.Matrix([[2, 1, 0], [1, 2, 0], [0, 0, 1]]) * S * v,
        sp.Matrix([[x, 1]]) * A * sp.Matrix([1, x**2, 0.5]),
        sp.Trace(S[1:, :2] * A[:, 1:]) + (S[1, :] * v)[0, 0],
        sp.Determinant(sp.BlockMatrix([[S, v], [v.T, sp.Identity(1)]])),
    ],
    ids=range(5),
)
def test_explicit_matrices_slices_and_blocks_have_sympys_value(expression):
    point = random_matrices(2, 3)
    assert value_at(pose(expression), point) == pytest.approx(sympys_value(expression, point))


@pytest.mark.parametrize(
    ("assumptions", "range"),
    [
        ({}, "(-oo, oo)"),
        ({"complex": True}, "(-oo, oo)"),
        ({"positive": True}, "(0, oo)"),
        ({"nonpositive": True}, "(-oo, 0]"),
        ({"negative": False}, "[0, oo)"),
        ({"extended_negative": True}, "(-oo, 0)"),
    ],
)
def test_an_assumption_is_a_range(assumptions, range):
    assert str(pose(sp.Symbol("t", **assumptions) ** 3).box["t"]) == range


def test_a_range_must_keep_to_the_assumptions():
    t, p = sp.Symbol("t", positive=True), sp.IndexedBase("p", positive=True)
    with pytest.raises(InputError, match="goes beyond"):
        pose(abs(t), {"t": "[-1, 1]"})
    assert value_at(pose(sp.Sum(p[i], (i, 1, n))), {"p": [1, 0]}) is None
    assert value_at(pose(sp.Symbol("t", nonzero=True) + 1), {"t": 0}) is None


def test_a_claim_that_sympy_has_already_settled_has_a_verdict():
    verdict = prove(x**2 >= 0)
    assert verdict.status == "proved" and verdict.proof()
    assert prove(x**2 < 0).status == "refuted"


def test_a_symbol_may_have_any_name():
    first, e = sp.Symbol("x_{1}"), sp.Symbol("e")
    problem = pose(
        first * sp.Symbol(r"\alpha") + e * sp.E + sp.Dummy("e"),
        {first: "[0, 1]", e: "[0, 1]", r"\alpha": "[0, 1]"},
    )
    assert set(problem.box) == {"x_1", "alpha", "e", "_e"}


def test_a_shared_part_is_read_once():
    u = functools.reduce(
        lambda u, _: sp.Add(u, sp.Mul(2, u, evaluate=False), evaluate=False), range(25), x
    )
    assert evaluate(pose(u).written, {"x": 1}) == 3**25


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: n**2 - n, "an integer"),
        (lambda: sp.Symbol("z", imaginary=True) ** 2, "more than a real number"),
        (lambda: sp.Symbol("q", irrational=True), "more than a real number"),
        (lambda: sp.Sum(a[i], (i, 1, sp.Symbol("k", even=True))), "size or an index"),
        (lambda: sp.exp(sp.I * x), "real and finite"),
        (lambda: sp.Function("exp")(x), "no definition"),
        (lambda: type("gamma", (sp.Function,), {})(x), "gamma cannot be read"),
        (lambda: sp.LambertW(x, -1), "LambertW cannot be read"),
        (lambda: sp.floor(x), "floor cannot be read"),
        (lambda: sp.Integral(x, x), "doit"),
        (lambda: x - sp.Symbol("x"), "Two different SymPy symbols"),
        (lambda: sp.Symbol("x_{1}") - sp.Symbol("x_1"), "Two different SymPy symbols"),
        (lambda: sp.Sum(a[j], (j, i + 3, n), (i, 1, n)), "backwards"),
        (lambda: sp.Integer(10) ** 5000 * x, "too long"),
        (
            lambda: functools.reduce(lambda u, _: sp.Pow(u, y, evaluate=False), range(1200), x),
            "deeply",
        ),
    ],
)
def test_what_cannot_be_said_is_refused(build, message):
    with pytest.raises(FormulaError, match=message):
        pose(build())
