import itertools

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from axioms.crowd import Responses, aggregate
from axioms.crowd.methods.theorem3_cut import certified_cost
from axioms.crowd.programs import SolveError, program
from axioms.crowd.simulation import Crowd, simulate
from axioms.errors import InputError

BOTH = pytest.mark.parametrize("method", ["theorem3", "theorem3-cut"])


def frame(*rows):
    return pd.DataFrame(rows, columns=["task", "worker", "label"])


def tables(workers, tasks):
    cells = st.tuples(st.integers(0, tasks - 1), st.integers(0, workers - 1))
    answers = st.dictionaries(cells, st.integers(0, 1), min_size=1, max_size=workers * tasks)
    return answers.map(lambda given: Responses.of(frame(*((*k, a) for k, a in given.items()))))


def printed_sum(table, x, w):
    """Equation (2) of the paper. The last axis of x is the task, and that of w the worker."""
    x, w = np.asarray(x)[..., table.task], np.asarray(w)[..., table.worker]
    x = np.where(table.signs("test") > 0, x, 1 - x)
    return np.where(w <= 2 * x - 1, -w - x - 1, w - 5 * x + 1).sum(axis=-1)


@pytest.fixture(scope="module")
def crowd():
    return simulate(Crowd.spammer_hammer(0.4), tasks=60, l=6).table


@settings(max_examples=60, derandomize=True, deadline=None)
@given(tables(workers=8, tasks=8))
def test_the_cut_has_the_value_that_cvxpy_finds(table):
    cut, solved = aggregate(table, "theorem3-cut"), aggregate(table, "theorem3")
    assert cut.value == printed_sum(table, cut.x, cut.w)
    assert solved.value == pytest.approx(printed_sum(table, solved.x, solved.w))
    assert solved.value == pytest.approx(cut.value, abs=1e-6)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(tables(workers=5, tasks=4))
def test_the_cut_is_the_least_of_all_minimisers(table):
    m, n = len(table.tasks), len(table.workers)
    points = np.array(list(itertools.product(*[(0, 0.5, 1)] * m, *[(0, 1)] * n)))
    values = printed_sum(table, points[:, :m], points[:, m:])
    best = points[values == values.min()]
    cut = aggregate(table, "theorem3-cut")
    assert cut.value == values.min()
    assert cut.confidence.tolist() == np.abs(best[:, :m] - 0.5).min(axis=0).tolist()
    assert cut.w.tolist() == best[:, m:].min(axis=0).tolist()


@pytest.mark.parametrize("q", [0.1, 0.3, 0.5, 0.8])
def test_the_two_methods_agree_on_a_crowd(q):
    table = simulate(Crowd.spammer_hammer(q), tasks=200, l=9).table
    cut, solved = aggregate(table, "theorem3-cut"), aggregate(table, "theorem3")
    assert solved.value == pytest.approx(cut.value)
    assert cut.is_global and solved.is_global
    assert (solved.x[~cut.tied] == cut.x[~cut.tied]).all()


@pytest.mark.parametrize(
    ("taken", "able", "flow"),
    [(False, False, 0), (True, False, 2), (True, True, -1), (False, False, 3)],
)
def test_a_flow_that_proves_nothing_is_refused(taken, able, flow):
    def check(taken, able, flow):
        arrays = [-3], [0], [0], [taken], [able], [flow]
        return certified_cost(*map(np.array, arrays))

    assert check(True, True, 0) == -3
    with pytest.raises(RuntimeError, match="does not prove"):
        check(taken, able, flow)


@BOTH
def test_labels_keep_their_names_and_gaps(method):
    rows = [("a", "u", "yes"), ("a", "v", "yes"), ("b", "u", "no"), ("b", "v", "no")]
    rows += [("c", "u", "yes"), ("c", "v", "no"), ("d", "idle", None)]
    result = aggregate(frame(*rows), method)
    assert result.labels.dropna().to_dict() == {"a": "yes", "b": "no"}
    assert result.x.to_dict() == {"a": 1, "b": 0, "c": 0.5, "d": 0.5}
    assert not np.signbit(result.x).any()
    assert result.confidence.tolist() == [0.5, 0.5, 0, 0]
    assert result.to_frame()["status"].tolist() == ["ok", "ok", "tied", "unlabelled"]
    assert result.w.dropna().to_dict() == {"u": 1, "v": 1}
    assert result.random_labels().isna().tolist() == [False, False, False, True]


@BOTH
def test_one_class_is_given_to_every_task(method):
    result = aggregate(frame((1, 1, "cat"), (2, 1, "cat")), method)
    assert result.labels.tolist() == result.random_labels().tolist() == ["cat", "cat"]


@BOTH
def test_three_classes_are_refused(method):
    with pytest.raises(InputError, match=f"{method} takes two classes"):
        aggregate(frame((1, 1, "a"), (1, 2, "b"), (1, 3, "c")), method)


@pytest.mark.parametrize("solver", ["clarabel", "SCS", "OSQP", "SCIPY"])
def test_solver_noise_is_a_tie(solver):
    spammers = simulate(Crowd.spammer_hammer(0), tasks=30, l=20).table
    result = aggregate(spammers, "theorem3", solver=solver)
    assert result.tied.all()
    assert (result.x == 0.5).all()


def test_random_rounding_follows_x_and_its_seed():
    table = simulate(Crowd.spammer_hammer(0.3), tasks=1000, l=2).table
    task = program("theorem3", table)
    result = task.solve([task.x == 0.8])
    assert (result.labels == 1).all()
    assert (result.random_labels(seed=1) == 1).mean() == pytest.approx(0.8, abs=0.04)
    assert result.random_labels(seed=1).equals(result.random_labels(seed=1))
    assert not result.random_labels(seed=1).equals(result.random_labels(seed=2))


def test_the_problem_is_one_that_cvxpy_can_solve_by_itself(crowd):
    problem = program("theorem3", crowd).problem
    assert problem.is_dcp()
    assert len(problem.constraints) == 4
    assert problem.solve() == pytest.approx(aggregate(crowd, "theorem3-cut").value)


def test_constraints_bind_for_one_solve_only(crowd):
    task = program("theorem3", crowd)
    bound = task.solve([cp.norm(task.w) <= 1, task.x[0] == 0.25])
    assert bound.x.iloc[0] == pytest.approx(0.25)
    assert np.linalg.norm(bound.w) == pytest.approx(1)
    assert task.solve().value == pytest.approx(aggregate(crowd, "theorem3-cut").value)
    assert task.solve().value < bound.value - 1


def test_a_failed_solve_is_never_an_answer(crowd):
    task = program("theorem3", crowd)
    attempts = {
        "infeasible": lambda: task.solve([task.x[0] >= 2]),
        "user_limit": lambda: task.solve(solver="CLARABEL", max_iter=1),
        "optimal_inaccurate": lambda: task.solve(solver="SCS", eps_abs=0.1, eps_rel=0.1),
        "solver_error": lambda: task.solve([cp.norm(task.w) <= 1], solver="SCIPY"),
    }
    for status, attempt in attempts.items():
        with pytest.raises(SolveError, match=status) as caught:
            attempt()
        assert caught.value.status == status


def test_bad_solvers_and_constraints_are_named(crowd):
    task = program("theorem3", crowd)
    with pytest.raises(InputError, match="no solver 'best'"):
        task.solve(solver="best")
    with pytest.raises(InputError, match="not convex"):
        task.solve([cp.square(task.x) >= 0.5])
    with pytest.raises(InputError, match="Give CVXPY constraints"):
        task.solve(["x >= 0"])
