"""Theorem 3's sum, minimised by CVXPY."""

from axioms.crowd.fitting.loss import Loss
from axioms.crowd.fitting.total import Total
from axioms.crowd.programs import program_of
from axioms.crowd.results.solution import Solution
from axioms.crowd.tables.table import Responses


def theorem3(table: Responses, *, solver: str | None = None) -> Solution:
    """A minimiser of the catalog's maximum of two planes. Of several, the solver chooses."""
    return program_of(Total(Loss.of("theorem3"), table, "theorem3")).solve(solver=solver)
