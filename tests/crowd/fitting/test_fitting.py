import math
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy

from axioms.catalog import MODELS
from axioms.crowd import aggregate, fit
from axioms.crowd.fitting.loss import Loss
from axioms.crowd.programs import SolveError
from axioms.crowd.simulation import Crowd, simulate
from axioms.errors import InputError
from axioms.verifier.objective import Objective

pytestmark = pytest.mark.filterwarnings("error")

ONE_LABEL = pd.DataFrame({"task": [0], "worker": [0], "label": [1]})


@pytest.fixture(scope="module")
def trial():
    return simulate(Crowd.spammer_hammer(0.4), tasks=100, l=8)


def unbounded(name):
    return Objective(MODELS[name].objective.formula, "[0, oo)")


def exactly(expression, objective, x, w):
    with mpmath.workdps(400):
        function = sympy.lambdify(objective.variables, expression, "mpmath")
        return float(function(mpmath.mpf(x), mpmath.mpf(w)))


@pytest.mark.parametrize("name", ["additive-noise", "glad", "minimax-entropy", "dawid-skene"])
def test_the_papers_models_beat_the_vote_among_spammers(name, trial):
    result = fit(name, trial.frame, starts=2)
    assert trial.error(result) < trial.error(aggregate(trial.table, "majority")) / 2
    assert result.converged and not result.is_global

    objective, labels = MODELS[name].objective, trial.frame
    x, w = result.x[labels["task"]].to_numpy(), result.w[labels["worker"]].to_numpy()
    loss = sympy.lambdify(objective.variables, objective.expr, "scipy")
    assert result.value == pytest.approx(loss(np.where(labels["label"] > 0, x, 1 - x), w).sum())


@pytest.mark.parametrize(
    ("objective", "w"),
    [
        *((entry.objective, 0.6) for entry in MODELS.values()),
        (unbounded("glad"), 1000),
        (unbounded("minimax-entropy"), 1000),
        (unbounded("minimax-entropy-as-printed"), 1000),
        (unbounded("additive-noise"), 100),
        (Objective("log(cosh(w*x)) - log(erfc(w*x))", "[0, oo)"), 30),
        (Objective("Piecewise((sqrt(x - 1/2)*w, x > 1/2), (xlogx(x) + abs(w - x), True))"), 0.6),
    ],
)
def test_floats_agree_with_sympy_far_into_the_tails(objective, w):
    loss = Loss.of(objective)
    for x in (0.25, 0.875):
        found = np.ravel(loss.with_slopes(np.array([x]), np.array([float(w)])))
        exact = [exactly(part, objective, x, w) for part in (objective.expr, *objective.gradient())]
        assert found == pytest.approx(exact, rel=1e-9, abs=1e-9)


def test_both_wells_are_reported_lowest_first():
    result = fit(Objective("-(x - w)**2 + x/10"), ONE_LABEL, starts=12)
    assert [(m.x[0], m.w[0]) for m in result.minima] == [(0, 1), (1, 0)]
    assert [m.value for m in result.minima] == pytest.approx([-1, -0.9])
    assert (result.value, sum(result.hits)) == (result.minima[0].value, 12)
    assert "12 starts met 2 local minima" in result.notes[-1]


def test_a_seed_fixes_the_result(trial):
    first, again, other = (fit("glad", trial.table, starts=4, seed=s) for s in (1, 1, 2))
    assert first.w.equals(again.w)
    assert [m.value for m in first.minima] == [m.value for m in again.minima]
    assert [m.value for m in first.minima] != [m.value for m in other.minima]


def test_the_saddle_of_a_tied_vote_is_left():
    opposed = pd.DataFrame({"task": [0, 0], "worker": [0, 1], "label": [0, 1]})
    result = fit(Objective("w*(1 - 2*x) + w**2/2"), opposed, starts=1)
    assert result.value == pytest.approx(-0.5)
    assert sorted(result.w) == pytest.approx([0, 1], abs=1e-6)


def test_a_task_that_only_spammers_answered_is_tied():
    apart = pd.DataFrame({"task": [0, 1], "worker": [0, 1], "label": [0, 1]})
    result = fit(Objective("w*(3 - 2*x)"), apart)
    assert (result.x[0], result.w[0], result.hits) == (0.5, 0, (8,))
    assert result.tied.all()


@pytest.mark.parametrize(
    "kink", ["max(-w - x - 1, w - 5*x + 1)", "Piecewise((-w-x-1, w <= 2*x-1), (w-5*x+1, True))"]
)
def test_descent_follows_a_kink_to_the_exact_optimum(kink, trial):
    result = fit(Objective(f"{kink} + sin(x)/10**9"), trial.table, starts=2)
    assert not result.is_global
    assert result.value == pytest.approx(aggregate(trial.table, "theorem3-cut").value, abs=1e-3)
    assert result.hits == (2,)


@pytest.mark.parametrize(
    ("formula", "x", "w", "value"),
    [
        ("sqrt(w)*(1 - 2*x) + w", 1, 0.25, -0.25),
        ("sqrt(w) + sqrt(1 - x)", 1, 0, 0),
        ("Piecewise((w*log(w) - w*x, w > 0), (0, True))", 1, 1, -1),
        ("Piecewise((x - w, x >= 0.7), (1, True))", 0.7, 1, -0.3),
        ("Piecewise((-x, Eq(w, 0)), (1 - w, True))", 1, 0, -1),
    ],
)
def test_jumps_guards_and_infinite_slopes_are_handled(formula, x, w, value):
    result = fit(Objective(formula), ONE_LABEL, starts=3)
    assert (result.x[0], result.w[0], result.value) == pytest.approx((x, w, value), abs=1e-5)


@pytest.mark.parametrize("objective", ["dawid-skene", unbounded("glad")])
def test_workers_who_are_never_wrong_are_marked_at_the_open_end(objective, trial):
    result = fit(objective, trial.table, starts=1)
    right = trial.frame["label"] == result.labels[trial.frame["task"]].to_numpy()
    assert result.at_open_end.tolist() == right.groupby(trial.frame["worker"]).all().tolist()
    assert math.isfinite(result.value)
    assert "There may be no minimum" in result.notes[0]


def test_the_search_stops_where_floats_lose_the_loss():
    loss = Loss.of(Objective("-x*log(sigmoid(w)) - (1 - x)*log(1 - sigmoid(w))", "[0, oo)"))
    assert loss.top == 16


def test_a_convex_loss_stays_off_its_open_end():
    result = fit(Objective("(x - 1)**2 - w", "[0, 2)"), ONE_LABEL)
    assert result.is_global and result.at_open_end[0]
    assert 2 - 1e-6 < result.w[0] < 2


@pytest.mark.parametrize("formula", ["(x - 1)**2 - w", "x - w"])
def test_a_convex_sum_with_no_floor_is_refused(formula):
    with pytest.raises(SolveError, match="no minimum"):
        fit(Objective(formula, "[0, oo)"), ONE_LABEL)


def test_a_slow_fall_without_limit_is_not_called_global(trial):
    result = fit(Objective("(x - 1)**2 - log(1 + w)", "[0, oo)"), trial.table, starts=1)
    assert not result.is_global
    assert result.at_open_end.all()


@pytest.mark.parametrize("unit", ["1", "1e-12", "1e12"])
def test_a_convex_loss_is_solved_globally_in_any_units(unit, trial):
    result = fit(Objective(f"{unit}*((x - 1)**2 + (w - 1/4)**2)"), trial.table)
    shares = (trial.frame["label"] > 0).groupby(trial.frame["task"]).mean()
    assert result.is_global and result.hits == (1,)
    assert result.x.to_numpy() == pytest.approx(shares.to_numpy(), abs=1e-4)
    assert result.w.to_numpy() == pytest.approx(0.25, abs=1e-4)
    assert result.tied.tolist() == (shares == 0.5).tolist()


def test_an_odd_power_is_minimised_on_its_negative_side():
    result = fit(Objective("(x - w)**3"), ONE_LABEL)
    assert (result.value, result.is_global) == (-1, False)


def test_an_unsettled_start_is_no_minimum(trial):
    result = fit("glad", trial.table, starts=2, iterations=1)
    assert (result.converged, result.minima) == (False, ())
    assert "2 starts did not settle" in result.notes[-1]


RIDGE = Objective("w*(1 - 2*x) + lam*(x**2 + w**2)", parameters={"lam": "(0, oo)"})


@pytest.mark.parametrize(
    ("lam", "convex"), [(1, True), (np.float64(0.99), False), (Fraction(3, 2), True)]
)
def test_a_parameter_takes_the_value_given(lam, convex):
    assert fit(RIDGE, ONE_LABEL, parameters={"lam": lam}, starts=1).is_global is convex


@pytest.mark.parametrize(
    ("objective", "options", "message"),
    [
        (RIDGE, {}, "Give lam a value"),
        (RIDGE, {"parameters": {"lam": 0}}, r"lam must be a number in \(0, oo\)"),
        (RIDGE, {"parameters": {"lam": math.nan}}, "lam must be a number"),
        (RIDGE, {"parameters": {"mu": 1}}, "no parameter 'mu'"),
        ("w*(1 - 2*x)", {}, r"pass Objective\(formula\)"),
        (len, {}, "Give an Objective"),
        ("glad", {"starts": 0}, "starts must be"),
        (Objective("10**400*x*w"), {}, "too large for floating point"),
        (Objective("exp(1000*x) + w"), {}, "no finite floating-point value"),
    ],
)
def test_bad_input_names_its_cause(objective, options, message):
    with pytest.raises(InputError, match=message):
        fit(objective, ONE_LABEL, **options)
