"""That a term is 0: its branches are taken, and its function values written in common atoms."""

from __future__ import annotations

from contextlib import suppress

from axioms.atoms.written import minus, opposite
from axioms.coq.proofs.laws import Equations, SpreadEquations
from axioms.coq.proofs.task import Task, follows
from axioms.coq.terms import Declined, Fact, constant, is_arithmetic, replaced
from axioms.kernel.checker import Derivation
from axioms.kernel.clock import TooLarge
from axioms.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs
from axioms.kernel.terms import BRANCHES, NOUGHT, Term, walk


def _sides(term: Term) -> list[tuple[Fact, Term]]:
    """Each side of a branch, with the condition for it."""
    first = term.args[0]
    if term.op == "if":
        return [
            (Fact(first, term.value), term.args[1]),
            (Fact(first, ANY - term.value), term.args[2]),
        ]
    guard, second = (
        (first, opposite(first)) if term.op == "abs" else (minus(*term.args), term.args[1])
    )
    return [(Fact(guard, NONNEGATIVE), first), (Fact(guard, NONPOSITIVE), second)]


def _settle(task: Task, term: Term) -> bool:
    """Replace a subterm by its value, or its branch, if the region fixes that."""
    context = task.context
    if term.op in BRANCHES:
        for first, (fact, value) in zip((True, False), _sides(term), strict=True):
            if task.knows(fact):
                task.script.apply("replace", term, value)
                task.script.apply("branch", first, checks=1)
                task.sign(fact.term, fact.signs)
                task.term = replaced(
                    task.term, {term: value if value.op != "num" else constant(value.value)}
                )
                return True
    enclosure = context.region.enclose(term)
    if (
        not enclosure
        or not enclosure.is_point
        or not task.evident(minus(term, constant(enclosure.low)), ZERO)
    ):
        return False
    task.script.apply("replace", term, value := constant(enclosure.low))
    task.script.apply("enclosure", [], checks=1)
    task.term = replaced(task.term, {term: value})
    return True


def take_branches(task: Task) -> None:
    """From the outside in, since an inner term may be defined only on its own branch."""
    while any(_settle(task, sub) for sub in reversed(walk(task.term)) if not is_arithmetic(sub)):
        pass


def first_guard(term: Term, kinds: tuple[str, ...] = BRANCHES) -> Term | None:
    """The guard of such a branch, if there is one, that is evaluated at every point."""
    for sub in walk(term, lambda sub: sub.op != "if"):
        if sub.op in kinds:
            guard = _sides(sub)[0][0].term
            return first_guard(guard, kinds) or guard
    return None


def cases(
    task: Task, guard: Term, parts: tuple[Signs, ...], guides: list[Derivation | None]
) -> None:
    """The parts must hold every sign that the region is known to leave the guard."""
    for part, guide in zip(parts[:-1], guides, strict=False):
        task.script.apply("either", guard, part, NOUGHT.value, checks=1)
        task.assumed(Fact(guard, part)).prove(guide)
    task.script.apply("know", [last := Fact(guard, parts[-1])], checks=1)
    task.assumed(last).prove(guides[-1])


def by_signs_of(task: Task, guard: Term) -> None:
    cases(task, guard, (NEGATIVE, ZERO, POSITIVE), [None] * 3)


def cancelled(task: Task) -> bool:
    """Close the goal that a term is 0 by algebra, if that will do."""
    with suppress(Declined), task.attempt():
        try:
            if Equations(task, laws=False).cancels(task.term):
                return True
            take_branches(task)
            forms = (Equations, False), (Equations, True), (SpreadEquations, True)
            if any(form(task, laws).cancels(task.term) for form, laws in forms):
                return True
        except TooLarge:
            pass
        raise Declined
    return False


@follows("identity")
def identity(task: Task, guides: list[Derivation]) -> None:
    if task.signs != ZERO:
        task.have(Fact(task.term, ZERO))
        task.script.apply("enclosure", [], checks=1)
    elif not cancelled(task) and not task.enclosed():
        take_branches(task)
        if not (guard := first_guard(task.term)):
            task.last_resort()
        else:
            by_signs_of(task, guard)
