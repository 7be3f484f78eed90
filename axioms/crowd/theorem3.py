"""Theorem 3's sum, minimised by CVXPY."""

from axioms.crowd.loss import Loss
from axioms.crowd.programs import program_of
from axioms.crowd.solution import Solution
from axioms.crowd.table import Responses
from axioms.crowd.total import Total


def theorem3(table: Responses, *, solver: str | None = None) -> Solution:
    """A minimiser of the catalog's maximum of two planes. Of several, the solver chooses."""
    return program_of(Total(Loss.of("theorem3"), table, "theorem3")).solve(solver=solver)
