"""A negative minor of the Hessian, as a short chord that lies below the graph."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from axioms.atoms.written import minus, opposite, plus, times
from axioms.coq.proofs.claims import Reason, near_zero
from axioms.coq.proofs.signs import shown
from axioms.coq.proofs.task import Task
from axioms.coq.terms import Declined, Fact, placed, put
from axioms.coq.theorems.witnesses import Place, Witness
from axioms.kernel.calculus import Matrix, determinant, second_derivatives
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Not
from axioms.kernel.signs import NONPOSITIVE, POSITIVE
from axioms.kernel.terms import NOUGHT, ONE, Term, num, substitute, tidy, var

_STEP = "#s"


def _cofactor(matrix: Matrix, i: int, j: int) -> Term:
    rest = tuple(row[:j] + row[j + 1 :] for row in matrix[:i] + matrix[i + 1 :])
    return determinant(rest, tuple(range(len(rest)))) * (-1) ** (i + j)


def _directions(hessian: Matrix) -> Iterator[tuple[list[Term], Term | None]]:
    """Along a column of the adjugate, the curvature is the minor times a smaller one, which comes
    with it. If no such is positive, an axis or a diagonal may do."""
    places = range(len(hessian))
    for i in places:
        yield [_cofactor(hessian, i, j) for j in places], _cofactor(hessian, i, i)
    for i, j in ((i, j) for i in places for j in places if places[1:]):
        yield (
            [ONE if k == i else num(-1 if j < i else 1) if k == j else NOUGHT for k in places],
            None,
        )


def short_chord(
    witness: Witness, start: Place, guide: Derivation, gap: Callable[[Place], Term]
) -> Place:
    """The other end of a chord from `start`, in the domain, at which the gap is positive."""
    assert isinstance(guide.goal, Not)
    names: Sequence[str] = guide.arguments[1]
    at = {name: tidy(value) for name, value in start.items()}
    rows = second_derivatives(guide.goal.term, names)
    hessian = tuple(tuple(substitute(entry, at) for entry in row) for row in rows)
    with witness.reopened() as task:
        minor = shown(task, guide.children[-1])
        for direction, smaller in _directions(hessian):
            for side in (1, -1):
                steps = zip(names, (placed(each * side) for each in direction), strict=True)
                end = {**start, **{n: plus(start[n], times(d, var(_STEP))) for n, d in steps}}
                curvature = smaller and times(num(fmpq(-1, 4)), minor, placed(smaller))
                with suppress(Declined), task.attempt():
                    if smaller:
                        task.have(Fact(placed(smaller), POSITIVE))
                    _shorten(task, witness, end, (gap(end), [None, None, curvature]))
                    return end
        raise Declined("No chord was found near the point at which a minor is negative.")


def _shorten(task: Task, witness: Witness, end: Place, gap: tuple[Term, list[Reason]]) -> None:
    """A short step stays within each bound that has room, or that it moves away from."""
    walls = []
    for term, signs, level in (fact for group in witness.domain.groups for fact in group):
        there = put(term if level is NOUGHT else minus(term, level), end)
        if _STEP in there.names:
            walls.append(Fact(there, signs))
    forms = [gap]
    for there, signs, _ in walls:
        room = opposite(there) if signs <= NONPOSITIVE else there
        forms.append((room, [None] * (1 + (tidy(put(room, {_STEP: NOUGHT})) is NOUGHT))))
    near_zero(task, _STEP, forms)
    for wall in walls:
        task.knows(wall)
