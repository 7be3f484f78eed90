"""The sum of a convex loss over a table, as one vectorised CVXPY problem."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import cvxpy as cp
import numpy as np
from scipy.sparse import csr_array

from axioms.crowd.fitting.dcp import NotDCPError, translate
from axioms.crowd.fitting.loss import Parameters
from axioms.crowd.fitting.total import TIE, Part, Total
from axioms.crowd.results.solution import Solution
from axioms.crowd.tables.table import Responses
from axioms.errors import InputError
from axioms.verifier.objective import Objective

__all__ = ["NotDCPError", "Program", "SolveError", "program"]

_ACCURACY = 1e-6
# At their defaults, these first-order solvers call a point optimal while its noise exceeds a tie.
_TIGHTER = {name: {"eps_abs": 1e-9, "eps_rel": 1e-9} for name in ("SCS", "OSQP")}
_ADVICE = {
    cp.INFEASIBLE: "No point meets the constraints.",
    cp.UNBOUNDED: "The sum has no minimum: it falls without limit as w grows. Bound the ability.",
}


class SolveError(InputError):
    """A solve that gave no accurate optimum. `status` is CVXPY's name for the outcome."""

    status: str


def _failure(solver: str, status: str) -> SolveError:
    advice = _ADVICE.get(status, "Try another solver or other solver options.")
    error = SolveError(f"{solver} gave no answer: the status is {status}. {advice}")
    error.status = status
    return error


@dataclass(frozen=True, eq=False, repr=False)
class Program:
    """A `cvxpy.Problem` and its variables, in the order of `table.tasks` and `table.workers`."""

    problem: Any
    x: Any
    w: Any
    _total: Total = field(repr=False)

    @property
    def table(self) -> Responses:
        return self._total.table

    def __repr__(self) -> str:
        return f"<Program: {self.table.summary()}>"

    def solve(
        self, constraints: Iterable[Any] = (), *, solver: str | None = None, **options: Any
    ) -> Solution:
        """Minimise under these further constraints. `options` go to `cvxpy.Problem.solve`.

        The default solver is HiGHS for a linear program, and Clarabel for any other.
        Raises `SolveError` unless the status is "optimal" and the point passes our own checks.
        """
        total, extra = self._total, _checked(constraints)
        # Solvers have absolute tolerances, which a loss in small units would meet anywhere.
        scaled = cp.Minimize(self.problem.objective.expr / total.loss.scale)
        problem = cp.Problem(scaled, [*self.problem.constraints, *extra])
        solver = _solver(problem, solver)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # They repeat the status.
                problem.solve(solver=solver, **(_TIGHTER.get(solver, {}) | options))
        except cp.SolverError as error:
            raise _failure(solver, cp.SOLVER_ERROR) from error
        # CVXPY also fills in the variables for "optimal_inaccurate" and "user_limit".
        if problem.status != cp.OPTIMAL:
            unbounded = problem.status == cp.settings.INFEASIBLE_OR_UNBOUNDED and not extra
            raise _failure(solver, cp.UNBOUNDED if unbounded else problem.status)
        if any(np.max(rule.violation()) > _ACCURACY for rule in problem.constraints):
            raise _failure(solver, cp.OPTIMAL_INACCURATE)

        loss = total.loss
        x = np.clip(self.x.value, 0, 1)
        w = np.clip(self.w.value, 0, loss.top if loss.ability.is_bounded else None)
        value, slack = total.value(x, w), _ACCURACY * total.scale
        # problem.value is infinite where noise puts x a hair outside the domain of an atom.
        misses = [abs(value - problem.solution.opt_val * loss.scale)]
        if not extra:
            misses.append(value - total.value(*total.swept(x, w)))
        if not all(miss <= slack for miss in misses):
            raise _failure(solver, cp.OPTIMAL_INACCURATE)
        x = np.where(np.abs(x - 0.5) <= TIE, 0.5, x) if extra else total.with_ties(x, w)
        return total.solution(x, w, free=not extra, is_global=True, converged=True)


def _solver(problem: Any, name: str | None) -> str:
    installed = cp.installed_solvers()
    if name is None:
        # Clarabel's factorisation fills in on a large table, where the simplex method stays sparse.
        if problem.is_qp() and problem.objective.expr.is_pwl():
            return cp.HIGHS if cp.HIGHS in installed else cp.SCIPY
        return cp.CLARABEL
    if str(name).upper() not in installed:
        raise InputError(f"There is no solver {name!r}. Choose from {', '.join(installed)}.")
    return name.upper()


def _checked(constraints: Iterable[Any]) -> list[Any]:
    extra = list(constraints) if isinstance(constraints, Iterable) else [constraints]
    for rule in extra:
        if not isinstance(rule, cp.Constraint):
            raise InputError(f"Give CVXPY constraints on the program's x and w, not {rule!r:.60}.")
        if not rule.is_dcp():
            raise InputError(f"The constraint {rule!s:.200} is not convex by CVXPY's rules.")
    return extra


def program(
    objective: Objective | str,
    data: Any,
    *,
    parameters: Parameters | None = None,
    worker_penalty: Any = None,
    task_penalty: Any = None,
) -> Program:
    """The problem of minimising an objective's sum, or a named model's, as `fit` defines it.

    Raises `NotDCPError` if the loss or a penalty has no exact form in CVXPY's rules.
    """
    return program_of(
        Total.of(objective, data, "program", parameters, worker_penalty, task_penalty)
    )


def program_of(total: Total) -> Program:
    graph, ability = total.graph, total.loss.ability
    x, w = cp.Variable(graph.m, name="x"), cp.Variable(graph.n, name="w")
    first, *penalties = (_sum(part, x, w) for part in total.parts)
    box = [x >= 0, x <= 1, w >= 0, *([w <= float(ability.high)] if ability.is_bounded else [])]
    return Program(cp.Problem(cp.Minimize(sum(penalties, first)), box), x, w, total)


def _sum(part: Part, x: Any, w: Any) -> Any:
    graph, edges = part.graph, np.arange(len(part.graph.A))
    of_task = csr_array((graph.A.astype(float), (edges, graph.i)), (len(edges), graph.m))
    of_worker = csr_array((np.ones(len(edges)), (edges, graph.j)), (len(edges), graph.n))
    agreement = of_task @ x + (graph.A < 0).astype(float)
    costs = translate(part.summand.term, part.summand.box, agreement, of_worker @ w)
    return cp.sum(costs if costs.shape else costs + np.zeros(len(edges)))  # It may be a constant.
