"""The sign of a term from its limit at an end of a variable's range."""

from __future__ import annotations

from flint import fmpq

from axioms.atoms.written import minus, opposite, times
from axioms.coq.proofs.signs import Guides, from_end, positive_side
from axioms.coq.proofs.task import Context, Task, follows
from axioms.coq.script import Variable
from axioms.coq.terms import (
    TWO,
    Declined,
    Fact,
    bounds,
    constant,
    inner_point,
    lowered,
    need,
    negated,
    put,
    raised,
)
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Continuous, Rising, Sign
from axioms.kernel.intervals import Infinity, hull, point
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from axioms.kernel.terms import NOUGHT, ONE, PI, Term, node, num, var, walk

_ASYMPTOTES = {"atan": times(PI, raised(TWO, -1)), "erf": ONE}
_NO_LIMIT = "The Coq library cannot find a limit."


def limit(task: Task, term: Term, name: str, upper: bool) -> tuple[Term, list[Fact]]:
    """The library's `limit`, if it is finite, and the facts that it rests on."""
    limits: dict[Term, Term | int] = {}  # ±1 stands for ±∞.
    facts: list[Fact] = []
    for sub in walk(term, lambda sub: name in sub.names):
        if name not in sub.names or sub.op == "var":
            limits[sub] = (1 if upper else -1) if name in sub.names else sub
            continue
        finite = tuple(end for arg in sub.args if isinstance(end := limits[arg], Term))
        infinite = [end for arg in sub.args if isinstance(end := limits[arg], int)]
        if sub.branching and sub.op in ("if", "max"):
            raise Declined(_NO_LIMIT)
        if not infinite:
            limits[sub] = value = node(sub.op, finite)
            facts += filter(None, [need(value)])
        elif sub.op == "mul":
            factors = () if negated(sub) else finite
            sides = [POSITIVE if 1 in task.context.region.signs(t) else NEGATIVE for t in factors]
            facts += map(Fact, factors, sides)
            limits[sub] = (-1) ** (infinite.count(-1) + sides.count(NEGATIVE) + bool(negated(sub)))
        else:
            limits[sub] = _at_infinity(sub, infinite)
    if not isinstance(result := limits[term], Term):
        raise Declined(_NO_LIMIT)
    return result, facts


def _at_infinity(term: Term, signs: list[int]) -> Term | int:
    sign, op = signs[0], term.op
    if op == "pow" and (n := term.args[1].value) and (n.q == 1 or sign > 0):
        return NOUGHT if n == -1 else raised(NOUGHT, -n) if n < 0 else sign if n.p % 2 else 1
    if op in _ASYMPTOTES:
        return _ASYMPTOTES[op] if sign > 0 else opposite(_ASYMPTOTES[op])
    if (op == "add" and len(set(signs)) == 1) or (op in ("exp", "log") and sign > 0):
        return sign
    if op != "exp":
        raise Declined(_NO_LIMIT)
    return NOUGHT


def _from_limit(
    task: Task,
    name: str,
    upper: bool,
    start: fmpq,
    form: Term,
    rising: Derivation,
    there: Derivation,
    over: Derivation | None = None,
    continuous: Derivation | None = None,
) -> None:
    """The term falls toward the end, and from `start` on it is at least the form."""
    assert isinstance(rising.goal, Rising) and isinstance(there.goal, Sign)
    form = opposite(form) if task.signs <= NONPOSITIVE else form
    positive_side(task)
    script, term, moving = task.script, task.term, frozenset({name})
    interval, strict = rising.goal.region.box[name], rising.goal.strict
    end = interval[upper]
    if isinstance(end, Infinity):
        value, facts = limit(task, form, name, upper)
    else:
        value, facts = put(form, {name: constant(end)}), []
    task.have_all(facts)
    whole = Context(script, {**task.context.box, name: interval})
    for fact in facts:
        whole.note(fact, whole.assumed if fact.term.names else None)
    rest = [*(fact for fact in whole.facts if fact.term is not var(name)), *facts]
    tail = whole.copy()
    tail.note(Fact(var(name), NONNEGATIVE if upper else NONPOSITIVE, num(start)))
    script.apply("by_sum", value, POSITIVE if strict else NONNEGATIVE, there.goal.signs, checks=1)
    script.apply("widen", [*bounds(name, interval), *rest], checks=1)
    if isinstance(end, Infinity):
        script.apply("from_infinity", Variable(name), upper, start, rest, form, strict, checks=2)
    else:
        script.apply("from_end", Variable(name), upper, start, end, rest, form, strict, checks=2)
        closed = whole.copy()
        closed.box[name] = hull(point(start), point(end))
        task.sub(Continuous, form, moving, on=closed).prove(continuous)
    task.sub(Sign, minus(term, form), NONNEGATIVE, on=tail).prove(over)
    task.sub(Rising, opposite(term) if upper else term, moving, strict, on=whole).prove(rising)
    task.sign(value, there.goal.signs, there)


@follows("tends")
def tends(
    task: Task, guides: Guides, name: str, upper: bool, strictly: bool, start: fmpq, form: Term
) -> None:
    _, second, over, there, rising = guides
    # The guide is about the form itself, and Coq's goal may be about its opposite.
    continuous = second if isinstance(second.goal, Continuous) and 1 in task.signs else None
    _from_limit(task, name, upper, start, lowered(form), rising, there, over, continuous)


@follows("face")
def face(task: Task, guides: Guides, name: str, upper: bool, strictly: bool) -> None:
    _, rising, there = guides
    interval = there.goal.region.box[name]
    if isinstance(end := interval[upper], Infinity):
        _from_limit(task, name, upper, inner_point(interval), task.term, rising, there)
    else:
        from_end(task, name, constant(end), upper, rising, there)
