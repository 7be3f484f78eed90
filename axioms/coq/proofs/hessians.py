"""Convexity from the second derivative along a segment, which is a quadratic form."""

from __future__ import annotations

from axioms.atoms.written import minus, plus, times
from axioms.coq.proofs.task import Task, guide_for, unsupported
from axioms.coq.script import DIRECTIONS, direction
from axioms.coq.terms import TWO, Declined, Fact, derivative, lowered, needs, raised
from axioms.kernel.calculus import second_derivatives
from axioms.kernel.checker import Derivation, subgoals
from axioms.kernel.goals import Semidefinite, Sign
from axioms.kernel.intervals import REALS
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import NOUGHT, Term, tidy, var

_MOST_ROWS = 4


def _differentiated(task: Task, names: list[str], lemma: str) -> tuple[Term, list[Term]]:
    """Apply a lemma that leaves the sign of the form. Returns that and its variables."""
    speeds = {name: var(direction(name)) for name in names}
    first = derivative(task.term, speeds)
    if len(names) > _MOST_ROWS and needs(first, names, smooth=True):
        raise Declined(f"A Hessian with divisors and over {_MOST_ROWS} rows takes Coq too long.")
    task.have_all(needs(task.term, names, smooth=True) + needs(first, names, smooth=True))
    task.script.apply(lemma, DIRECTIONS, checks=1)
    task.context.box.update((speed.value, REALS) for speed in speeds.values())
    return derivative(first, speeds), list(speeds.values())


def second_order(task: Task, names: list[str], guide: Derivation) -> None:
    form, speeds = _differentiated(task, names, "curvature")
    semidefinite(task.sub(Sign, form, NONNEGATIVE), speeds, guide)


def definite(task: Task, names: list[str]) -> None:
    """Strict convexity. Whichever variable moves, the form is positive once the others are
    eliminated by positive pivots."""
    form, speeds = _differentiated(task, names, "definite")
    region = task.context.tidied(task.context.assumed)
    hessian = Semidefinite(second_derivatives(tidy(task.term), names), region)
    for index, speed in enumerate(speeds):
        guide = _leaving(hessian, index)
        task.script.apply("Forall_cons")
        task.script.apply("either", speed, NEGATIVE, NOUGHT.value, checks=1)
        for side in (NEGATIVE, POSITIVE):
            if side == POSITIVE:
                task.script.apply("know", [Fact(speed, side)], checks=1)
            semidefinite(task.sub(Sign, form, POSITIVE).assumed(Fact(speed, side)), speeds, guide)
    task.script.apply("Forall_nil")


def _leaving(goal: Semidefinite, kept: int) -> Derivation:
    index = len(goal.matrix) - 1 if kept == 0 else 0
    pivot, rest = subgoals(goal, ("pivot", index, False))
    if not (positive := guide_for(pivot)):
        raise Declined("The Coq library proves strict convexity only from a definite Hessian.")
    if len(goal.matrix) == 1:
        return Derivation(goal, "minors", (), [positive])
    assert isinstance(rest, Semidefinite)
    return Derivation(goal, "pivot", (index, False), [positive, _leaving(rest, max(0, kept - 1))])


def _form(matrix: list[list[Term]], speeds: list[Term]) -> Term:
    """The quadratic form, with each pair of variables once."""
    pairs = ((i, j) for i in range(len(speeds)) for j in range(i, len(speeds)))
    return plus(
        *(
            times(matrix[i][j] if i == j else times(TWO, matrix[i][j]), times(speeds[i], speeds[j]))
            for i, j in pairs
        )
    )


def _matrix(guide: Derivation) -> list[list[Term]]:
    assert isinstance(guide.goal, Semidefinite)
    return [[lowered(entry) for entry in row] for row in guide.goal.matrix]


def semidefinite(task: Task, speeds: list[Term], guide: Derivation) -> None:
    """The goal's term is the quadratic form of the guide's matrix."""
    matrix, guides = _matrix(guide), guide.children
    if guide.rule == "pivot":
        index, zero = guide.arguments
        row, others = matrix[index], speeds[:index] + speeds[index + 1 :]
        for entry, reason in zip(row if zero else [row[index]], guides, strict=False):
            task.have(Fact(entry, ZERO if zero else POSITIVE), reason)
        line = plus(*(times(entry, speed) for entry, speed in zip(row, speeds, strict=True)))
        if zero:
            taken = minus(
                times(TWO, line, speeds[index]), times(row[index], raised(speeds[index], 2))
            )
        else:
            taken = times(raised(row[index], -1), raised(line, 2))
        task.become(plus(rest := _form(_matrix(guides[-1]), others), taken))
        task.script.apply("have_sign", rest, task.signs)
        semidefinite(task.alike(rest), others, guides[-1])
        task.script.apply("enclosure", [], checks=1)
    elif guide.rule != "minors":
        raise unsupported(guide)
    elif len(speeds) < 2:
        for (entry,) in matrix:
            task.have(Fact(entry, task.signs), guides[0])
        task.become(plus(*(times(raised(speeds[0], 2), entry) for (entry,) in matrix)))
        task.script.apply("enclosure", [], checks=1)
    elif len(speeds) == 2:
        task.become(_form(matrix, speeds))
        task.script.apply("quadratic")
        (a, b), (_, c) = matrix
        for minor, reason in zip((a, c, minus(times(a, c), times(b, b))), guides, strict=True):
            task.sign(minor, NONNEGATIVE, reason)
    else:
        semidefinite(task, speeds, _by_pivot(guide))


def _by_pivot(guide: Derivation) -> Derivation:
    """The library knows the minors of two rows only."""
    for index, _ in enumerate(_matrix(guide)):
        pivot, rest = subgoals(guide.goal, ("pivot", index, False))
        if (first := guide_for(pivot)) and (second := guide_for(rest)):
            return Derivation(guide.goal, "pivot", (index, False), [first, second])
    raise Declined("The proof uses the minors of a matrix that has no positive pivot.")
