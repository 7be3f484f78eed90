"""A CVXPY expression is read with the value and the domain that CVXPY computes."""

import functools
import warnings

import cvxpy as cp
import numpy as np
import pytest

from axioms import FormulaError, InputError, convex, prove
from axioms.syntax.problems import pose

from .posed import value_at

x, v, w = cp.Variable(name="x"), cp.Variable(3, name="v"), cp.Variable(8, name="w")
M, N = cp.Variable((2, 2), name="M"), cp.Variable((2, 4), name="N")
C, T = cp.Variable((3, 1), name="C"), cp.Variable((2, 3, 2), name="T")
S = cp.Variable((3, 3), name="S", symmetric=True)
A = np.array([[1, 0, -1], [0.5, 2, 0]])
positive = cp.Variable(name="s", nonneg=True)


def having(*names):
    """Older releases of CVXPY lack some atoms."""
    return [getattr(cp, name) for name in names if hasattr(cp, name)]


OF_ENTRIES = [
    *having("exp", "log", "log1p", "entr", "logistic", "xexp", "abs", "pos", "neg", "sqrt"),
    *having("inv_pos", "square", "huber", "loggamma", "log_normcdf", "sign"),
    *(functools.partial(cp.power, p=p) for p in (0, 1, 2, 3, 4, 6, 1.5, 1 / 3, -2)),
]
ALONG_AXES = having("sum", "max", "min", "prod", "log_sum_exp", "norm1", "norm_inf", "mean", "ptp")
OF_VECTORS = [
    *having("sum_squares", "geo_mean", "tv", "harmonic_mean", "std", "var", "inv_prod", "diff"),
    *having("cumsum", "cumprod", "cummax", "diag"),
    *(functools.partial(cp.pnorm, p=p) for p in (2, 3, 1.5, 0.5, -1)),
    *(functools.partial(cp.sum_largest, k=k) for k in (1, 2, 20)),
    functools.partial(cp.sum_smallest, k=2),
]
OF_PAIRS = having("kl_div", "rel_entr", "maximum", "minimum", "multiply")
OF_SYMMETRIC = having("lambda_max", "lambda_min", "log_det", "tr_inv", "trace")
EXPRESSIONS = [
    *(atom(v) for atom in OF_ENTRIES),
    *(atom(u) for atom in OF_VECTORS for u in (v, w)),
    *(atom(N, axis=a, keepdims=k) for atom in ALONG_AXES for a, k in ((0, True), (1, False))),
    *(atom(N) for atom in ALONG_AXES),
    *(atom(*pair) for atom in OF_PAIRS for pair in ((w, x), (C, C.T), (N, N[0]))),
    *(atom(u) for atom in OF_SYMMETRIC for u in (S, A @ S @ A.T + x * np.eye(2))),
    *(cp.norm(u, p) for u in (M, N, N.T) for p in (1, 2, "inf", "fro", "nuc")),
    *(atom(N, axis=axis) for atom in (cp.cumsum, cp.cummax, cp.diff) for axis in (0, 1)),
    *(cp.reshape(N, shape, order) for shape in ((4, 2), (8,), (2, 1, 4)) for order in "CF"),
    *(w[key] for key in (-1, np.s_[::-1], np.s_[5:1:-2], np.s_[1::3], [0, 3, 3], np.arange(8) > 4)),
    *(N[key] for key in (1, np.s_[:, 1:3], np.s_[:1, -1], np.s_[[0, 1], [3, 0]], np.s_[:, [2, 0]])),
    *(cp.diag(u, k) for u in (v, S) for k in (0, 1, -1)),
    cp.log_det(M),
    cp.von_neumann_entr(S),
    cp.lambda_sum_largest(S, 2),
    cp.lambda_sum_smallest(S, 2),
    cp.condition_number(S),
    cp.matrix_frac(v, S),
    cp.matrix_frac(cp.hstack([C, C + 1]), S),
    cp.quad_form(v, A.T @ A),
    cp.quad_form(C, A.T @ A, assume_PSD=True),
    cp.quad_form(A[0], S),
    cp.quad_over_lin(N, x),
    cp.geo_mean(v, [1, 2, 3]),
    cp.geo_mean(v, [1, 0, 3]),
    cp.huber(w, 0.75),
    cp.scalene(w, 2, 3),
    cp.dotsort(v, [1, -2]),
    cp.cvar(w, 0.7),
    cp.mixed_norm(N, 2, 1),
    cp.tv(N),
    cp.pnorm(N, 2, axis=0),
    cp.norm(A @ v - 1),
    cp.hstack([v[::-1], x]),
    cp.hstack([x, x + 1]),
    cp.hstack([M, N]),
    cp.vstack([v, v + 1]),
    cp.vstack([x, x + 1]),
    cp.vstack([N, w[:4]]),
    cp.bmat([[M, N], [N.T, np.eye(4)]]),
    cp.concatenate([N, M], axis=1),
    cp.vec(cp.upper_tri(S), order="F"),
    cp.kron(A, M),
    cp.convolve([1, 2], w),
    cp.outer(v, w),
    cp.vdot(N, N + 1),
    cp.log_det(np.eye(3) + x * A.T @ A),
    cp.trace(M @ A[:, :2]) + (M.T @ v[:2])[1],
    cp.transpose(T, (1, 2, 0)),
    cp.sum(T, axis=(0, 2)),
    cp.promote(x, (9,)),
    C.T @ C + x,
    C + N[:1],
    cp.log(cp.log(x + 1) + v[0]),
    cp.perspective(cp.sum_squares(v) + cp.exp(x), positive),
    cp.gmatmul(A, cp.Variable(3, name="p", pos=True)),
    cp.eye_minus_inv(M),
    cp.dist_ratio(v, A[0], A[1]),
]


def drawn(variable, rng, signed):
    """Odd sixteenths, which keep off the edges of domains. Unless signed, likely in the domain."""
    value = (2 * rng.integers(-12 * signed, 16, variable.shape) + 1) / 16
    if variable.ndim == 2 and variable.shape[0] == variable.shape[1]:
        value = value + (0 if signed else 4) * np.eye(len(value))
        value = value + value.T if variable.attributes["symmetric"] else value
    return abs(value) if variable.is_nonneg() else value


def compare_with_cvxpy(expression, rng, points=4):
    """How many of the points were in the domain. Random weights tell the entries apart."""
    weights = rng.integers(1, 64, expression.shape)
    total = cp.sum(cp.multiply(weights, expression))
    problem, inside = pose(total), 0
    for trial in range(points):
        point = {leaf.name(): drawn(leaf, rng, trial % 2) for leaf in total.variables()}
        for leaf in total.variables():
            leaf.value = point[leaf.name()]
        ours = value_at(problem, point)
        with warnings.catch_warnings(action="ignore"):
            theirs = all(np.all(c.violation() <= 1e-12) for c in total.domain[::-1])
            assert (ours is not None) == (theirs and np.isfinite(total.value))
        if ours is not None:
            inside += 1
            assert ours == pytest.approx(float(np.sum(total.value)), rel=1e-7, abs=1e-7)
    return inside


@pytest.mark.parametrize("expression", EXPRESSIONS, ids=lambda e: str(e)[:30].replace("\n", ""))
def test_each_atom_has_cvxpys_value_and_domain(expression):
    assert compare_with_cvxpy(expression, np.random.default_rng(0))


def random_expression(rng, depth):
    def pick(options):
        return options[rng.integers(len(options))]

    if not depth:
        return pick([x, v, w, M, N, C, S])
    u = random_expression(rng, depth - 1)
    other = rng.integers(-8, 9, u.shape) / 4
    moves = [pick(OF_ENTRIES[:13]), lambda u: u + other, lambda u: pick(OF_PAIRS)(u, x)]
    if u.ndim:
        axis, keepdims = int(rng.integers(u.ndim)), bool(rng.integers(2))
        moves += [
            lambda u: pick(ALONG_AXES)(u, axis=axis, keepdims=keepdims),
            lambda u: u - cp.max(u, axis=axis, keepdims=True) / 3,
            lambda u: rng.integers(-2, 3, (pick([1, 2, 3]), u.shape[0])) @ u + 1 / 3,
            lambda u: u[:: pick([-1, 2])].T,
            lambda u: pick([cp.hstack, cp.vstack])([u, other + x]),
            lambda u: cp.vec(u, order=pick("CF")),
        ]
    return pick(moves)(u)


@pytest.mark.parametrize("seed", range(40))
def test_a_random_composition_has_cvxpys_value_and_domain(seed):
    rng = np.random.default_rng(seed)
    compare_with_cvxpy(random_expression(rng, 3), rng)


@pytest.mark.parametrize(
    "constraint",
    [
        A @ v <= [1, 2],
        w >= -0.5,
        cp.NonNeg(N + 1),
        S >> 0,
        M >> np.eye(2),
        cp.SOC(x + 2, v),
        cp.SOC(w[:4] + 1.5, N),
        cp.SOC(v[:2] + 2, N, axis=1),
    ],
    ids=lambda constraint: type(constraint).__name__,
)
def test_a_constraint_holds_where_cvxpy_says_so(constraint):
    rng, seen = np.random.default_rng(0), set()
    objective = cp.Minimize(sum(map(cp.sum, constraint.variables())))
    claim, problem = pose(constraint, claim=True), pose(cp.Problem(objective, [constraint]))
    for trial in range(16):
        point = {leaf.name(): drawn(leaf, rng, trial % 2) for leaf in constraint.variables()}
        for leaf in constraint.variables():
            leaf.value = point[leaf.name()]
        seen.add(holds := bool(np.all(constraint.violation() <= 1e-12)))
        assert value_at(claim, point) == holds == (value_at(problem, point) is not None)
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("attributes", "inside", "outside"),
    [
        ({"nonneg": True}, [[0, 1], [2, 3]], [[0, 1], [-1, 0]]),
        ({"neg": True}, [[-1, -1], [-2, -3]], [[-1, -1], [-1, 0]]),
        ({"bounds": [0.5, None]}, [[0.5, 1], [9, 1]], [[1, 1], [0.25, 1]]),
        ({"bounds": [None, np.array([[1, np.inf], [2, 3]])]}, [[1, 9], [2, 3]], [[1, 0], [3, 0]]),
        ({"symmetric": True}, [[0, 1], [1, 0]], [[0, 1], [2, 0]]),
        ({"PSD": True}, [[2, 1], [1, 2]], [[1, 2], [2, 1]]),
        ({"NSD": True}, [[-2, 1], [1, -2]], [[-1, 2], [2, -1]]),
    ],
)
def test_attributes_cut_the_domain(attributes, inside, outside):
    problem = pose(cp.sum(cp.Variable((2, 2), name="X", **attributes)))
    assert value_at(problem, {"X": np.array(inside)}) == np.sum(inside)
    assert value_at(problem, {"X": np.array(outside)}) is None


def test_a_parameter_is_its_value_unless_it_has_a_range_or_none():
    weight = cp.Parameter(name="a", nonneg=True)
    assert str(pose(weight * x).parameters["a"]) == "[0, oo)"
    weight.value = 0.1
    assert value_at(pose(weight * x), {"x": 10}) == 1
    assert str(pose(weight * x, parameters={weight: "[-1, 1]"}).parameters["a"]) == "[0, 1]"


def test_a_square_is_defined_everywhere_as_it_is_in_a_solver():
    assert value_at(pose(x**2.0), {"x": -3}) == 9


def test_a_shared_part_is_read_once():
    u = functools.reduce(lambda u, _: cp.maximum(u, u + 1), range(25), x)
    assert value_at(pose(u), {"x": 1}) == 26


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: cp.ceil(x), "ceil cannot be read"),
        (lambda: cp.Variable(name="k", integer=True), "declared integer"),
        (lambda: cp.real(cp.Variable(name="z", complex=True)), "declared complex"),
        (lambda: x + cp.Variable(name="x"), "Two CVXPY variables"),
        (lambda: cp.Maximize(x), "objective.expr"),
        (lambda: cp.power(x, cp.Parameter(name="p")), "depends on p"),
        (lambda: cp.sum_largest(cp.Variable(60), 30), "5,000"),
        (lambda: functools.reduce(lambda u, _: cp.abs(u), range(1200), x), "nested too deeply"),
    ],
)
def test_what_cannot_be_said_is_refused(build, message):
    with pytest.raises(FormulaError, match=message):
        pose(build())


@pytest.mark.parametrize("atom", [cp.exp, cp.log])
def test_a_range_never_misses_an_unnamed_variable(atom):
    with pytest.raises(InputError, match="name="):
        pose(atom(cp.Variable()), {"x": "[0, 1]"})


@pytest.mark.parametrize(
    ("expression", "box", "where", "ranges"),
    [
        (x * cp.log(x), None, (), {"x": "(0, oo)"}),
        (cp.power(x, 3), {x: "[-1, 1]"}, (), {"x": "[0, 1]"}),
        (cp.log(1 + cp.exp(x)), {"x": "[-1, 1]"}, [x <= 0.5], {"x": "[-1, 1/2]"}),
        (
            cp.sum(v**3),
            {v[0]: "[-1, 1]"},
            [v <= 2],
            {"v_0": "[0, 1]", "v_1": "[0, 2]", "v_2": "[0, 2]"},
        ),
        (v[0] ** 2, {v: "[0, 1]"}, (), dict.fromkeys(["v_0", "v_1", "v_2"], "[0, 1]")),
    ],
)
def test_the_box_is_cut_by_atoms_and_constraints_and_has_every_entry(
    expression, box, where, ranges
):
    function = pose(expression, box, where).function
    assert {name: str(range) for name, range in function.box.items()} == ranges
    assert not function.where


@pytest.mark.parametrize(
    ("expression", "status"),
    [(cp.sqrt(1 + cp.square(x)), "proved"), (x * cp.log(x), "proved"), (x * cp.exp(x), "refuted")],
)
def test_what_dcp_rejects_is_decided(expression, status):
    assert not expression.is_dcp()
    assert convex(expression).status == status


def test_a_claim_about_a_vector_is_about_every_entry():
    box = {v[:2]: "[0, 1]", v[2]: "[0, 2]"}
    assert prove(cp.square(v) <= v, box).status == "refuted"
    assert prove(cp.square(v) <= 2 * v, box).status == "proved"
