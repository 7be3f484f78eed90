import cvxpy as cp
import numpy as np
import pytest

from axioms import FormulaError, InputError, convex, prove
from axioms.atoms.symbolic import symbol, to_sympy
from axioms.formulas.inputs import read_problem
from axioms.formulas.statements import read_function
from axioms.kernel.terms import num, substitute

x, v = cp.Variable(name="x"), cp.Variable(3, name="v")
M = cp.Variable((2, 2), name="M")
A = np.array([[1, 0, -1], [0.5, 2, 0]])

EXPRESSIONS = [
    *(cp.sum(atom(v)) for atom in (cp.exp, cp.log, cp.log1p, cp.entr, cp.logistic, cp.xexp)),
    *(cp.sum(atom(v)) for atom in (cp.abs, cp.pos, cp.neg, cp.sqrt, cp.inv_pos, cp.cumsum)),
    *(cp.power(x, p) for p in (2, 3, 4, 6, 1.5, 1 / 3, -2)),
    *(cp.pnorm(v, p) for p in (1, 2, 3, 0.5, -1, "inf")),
    *(atom(v) for atom in (cp.max, cp.min, cp.log_sum_exp, cp.sum_squares, cp.geo_mean, cp.tv)),
    *(atom(v) for atom in (cp.harmonic_mean, cp.mean, cp.prod)),
    *(cp.sum(atom(v, x)) for atom in (cp.kl_div, cp.rel_entr, cp.maximum, cp.minimum, cp.multiply)),
    cp.quad_over_lin(v, x),
    cp.geo_mean(v, [1, 2, 3]),
    cp.sum(cp.huber(v, 0.75)),
    cp.sum_largest(v, 2),
    cp.quad_form(v, A.T @ A),
    cp.norm(A @ v - 1) / x,
    cp.hstack([v[::-1], x]) @ np.arange(4),
    cp.norm(M, "fro") + cp.trace(M @ A[:, :2]) + (M.T @ v[:2])[1],
    cp.log_sum_exp(M, axis=0) @ [1, 2] + cp.max(M, axis=1) @ [3, 4],
    cp.reshape(M, (4,), order="F") @ np.arange(4) + cp.convolve([1, 2], v)[1],
    cp.log(cp.log(x + 1) + v[0]),
]


@pytest.mark.parametrize("expression", EXPRESSIONS, ids=lambda e: str(e)[:30].replace("\n", ""))
def test_values_and_domain_are_those_of_cvxpy(expression):
    problem = read_problem(expression, None)
    function = read_function(problem.text, problem.ranges, {}, problem.where)
    formula = to_sympy(function.formula.term)
    rng, inside = np.random.default_rng(0), 0
    for trial in range(6):
        point = {}
        for variable in expression.variables():
            eighths = 2 * rng.integers(-6 * (trial % 2), 8, variable.shape) + 1
            variable.value = eighths / 8
            for place in np.ndindex(variable.shape):
                point["_".join([variable.name(), *map(str, place)])] = num(int(eighths[place])) / 8
        ours = all(function.box[name].has(at.value) for name, at in point.items()) and all(
            to_sympy(substitute(condition.term, point)) == 1 for condition in function.where
        )
        with np.errstate(invalid="ignore"):
            assert ours == all(np.all(c.violation() <= 0) for c in expression.domain)
        if ours:
            inside += 1
            value = formula.evalf(subs={symbol(name): to_sympy(at) for name, at in point.items()})
            assert float(value) == pytest.approx(expression.value)
    assert inside


@pytest.mark.parametrize(
    ("expression", "box", "ranges", "where"),
    [
        (x * cp.log(x), None, {"x": "(0, oo)"}, ()),
        (cp.power(x, 3), {x: "[-1, 1]"}, {"x": "[0, 1]"}, ()),
        (cp.log(1 + cp.exp(x)), {"x": "[-1, 1]"}, {"x": "[-1, 1]"}, ()),
        (cp.Variable(name="p", pos=True), {"p": "[-1, 1]"}, {"p": "(0, 1]"}, ()),
        (cp.Variable(name="p", bounds=[0.5, None]), None, {"p": "[1/2, oo)"}, ()),
        (cp.sum(v), {v: "[0, 1]"}, dict.fromkeys(["v_0", "v_1", "v_2"], "[0, 1]"), ()),
        (cp.sum(v), {"v": "[0, 1]"}, dict.fromkeys(["v_0", "v_1", "v_2"], "[0, 1]"), ()),
        (
            cp.sqrt(v[0] - v[1]),
            {v[0]: "[0, 1]", "v[1]": "[0, 2]", v[2:]: "[0, 3]"},
            {"v_0": "[0, 1]", "v_1": "[0, 2]", "v_2": "[0, 3]"},
            ("v_0 - v_1 >= 0",),
        ),
    ],
)
def test_the_domain_is_the_box_cut_by_atoms_and_attributes(expression, box, ranges, where):
    problem = read_problem(expression, box)
    assert (problem.ranges, problem.where) == (ranges, where)


def test_constraints_are_conditions():
    problem = read_problem(cp.sum_squares(v), None, [v >= 0, cp.sum(v) == 1, "v_0 < v_1"])
    assert set(problem.ranges.values()) == {"[0, oo)"}
    assert problem.where == ("v_0 + v_1 + v_2 == 1", "v_0 < v_1")
    assert read_problem(x, None, x <= 1).ranges == {"x": "(-oo, 1]"}


def test_a_claim_about_a_vector_is_about_every_entry():
    box = {v[:2]: "[0, 1]", v[2]: "[0, 2]"}
    assert prove(cp.square(v) <= v, box).status == "refuted"
    assert prove(cp.square(v) <= 2 * v, box).status == "proved"


@pytest.mark.parametrize(
    ("expression", "status"),
    [(cp.sqrt(1 + cp.square(x)), "proved"), (x * cp.log(x), "proved"), (x * cp.exp(x), "refuted")],
)
def test_what_dcp_rejects_is_decided(expression, status):
    assert not expression.is_dcp()
    assert convex(expression).status == status


def test_a_parameter_is_its_value_unless_it_has_a_range_or_none():
    weight = cp.Parameter(name="a", nonneg=True)
    assert read_problem(weight * x, None).parameters == {"a": "[0, oo)"}
    weight.value = 0.1
    assert read_problem(weight * x, None).text == "0.1*x"
    assert read_problem(weight * x, None, (), {weight: "[-1, 1]"}).parameters == {"a": "[0, 1]"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (cp.exp(v), "3 values"),
        (cp.lambda_max(M), "lambda_max cannot be written out"),
        (cp.Variable(name="k", integer=True), "declared integer"),
        (x + cp.Variable(name="x"), "Two CVXPY variables"),
        (cp.Maximize(x), "objective.expr"),
        (cp.sum(cp.Variable(10**6)), "limit is 2,000"),
    ],
)
def test_what_cannot_be_written_out_is_refused(given, message):
    with pytest.raises(FormulaError, match=message):
        read_problem(given, None)


def test_a_range_never_misses_an_unnamed_variable():
    with pytest.raises(InputError, match='name="x"'):
        read_problem(cp.exp(cp.Variable()), {"x": "[0, 1]"})
