"""How far a search got, and what stayed open."""

from __future__ import annotations

from contextlib import suppress
from itertools import pairwise

from axioms.errors import InvalidCertificate
from axioms.kernel.calculus import derivative, determinant, second_derivatives
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import About, Continuous, Defined, Goal, Semidefinite, Sign, Slope
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import NOUGHT, num, walk
from axioms.printing import numbers
from axioms.printing.parts import length
from axioms.prose.layout import items, listed, plain, sentences
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.steps import ratio
from axioms.prose.terms.forms import alternatives
from axioms.prose.vocabulary import fits
from axioms.prover.outcomes import Outcome
from axioms.prover.state import Stuck

_MOST_LINKS = 4


def name_derivatives(pen: Pen, goal: Goal) -> None:
    """Most goals on the way are about a derivative of the function, or about its Hessian."""
    if not isinstance(goal, About) or goal.term.branching or len(walk(goal.term)) > 300:
        return
    term, name = goal.term, pen.name_of(goal.term)
    variables = sorted(getattr(goal, "moving", term.names) & term.names) if name.is_function else []
    named = []
    with suppress(InvalidCertificate, TooLarge):
        for variable in variables:
            first, letter = derivative(term, variable), pen.variable(variable)
            named += [
                (first, name.derived(letter)),
                (derivative(first, variable), name.derived(letter, letter)),
            ]
        if len(variables) == 2:
            named.append(
                (determinant(second_derivatives(term, variables), (0, 1)), Name(f"det ∇²{name}"))
            )
    for own, label in named:
        if own.args and not pen.name_of(own):
            pen.call(own, label)


def _clause(pen: Pen, goal: Goal, *, formula: bool = False) -> str:
    """The goal with what its region adds to the domain, or with `formula` all of its region."""
    term, domain = getattr(goal, "term", None), pen.region
    where = pen.conditions(goal.region, domain, term.names if term else ())
    if formula and term:
        ranges = {
            n: pen.range(n, goal.region.box[n])
            for n in pen.in_order(term.names & goal.region.box.keys())
        }
        where = {**ranges, **where}
    for index in sorted(s.value.name for s in (term.symbols if term else ()) if s.op == "index"):
        where[index] = f"each ${pen.variable(index)}$"
    name, pen.region = pen.name_of(term), goal.region
    said = pen.claim(goal, name if formula else name.telling(term))
    if isinstance(goal, Sign) and (formula or not name) and goal.term is not NOUGHT:
        form = min(alternatives(name.value(goal.term), goal.region), key=length)
        if fits(form):
            said = f"${pen.equation(name, goal.term, form)} {pen.relation(name, goal.signs)}$"
    pen.region = domain
    return said + f" for {listed(where.values())}" * bool(where)


def _with_arrays(stuck: Stuck) -> Stuck:
    """Below the last goal with arrays, the variables stand for sums that the reader has not met."""
    goals = [goal for goal, _ in stuck.trail]
    last = max((k for k, goal in enumerate(goals) if goal.region.symbols), default=None)
    if last is None or stuck.goal.region.symbols:
        return stuck
    shorter = Stuck(goals[last])
    shorter.trail = stuck.trail[:last]
    return shorter


def open_goal(pen: Pen, stuck: Stuck) -> str:
    stuck = _with_arrays(stuck)
    names = getattr(stuck.goal, "term", num(0)).names
    near = {
        n: num(numbers.rounded(at, up=False, digits=6))
        for n, at in (stuck.near or {}).items()
        if n in names
    }
    place, clause = (
        f", near {pen.assignments(near)}" * bool(near),
        _clause(pen, stuck.goal, formula=True),
    )
    if stuck.false:
        return f"the last attempt needed that {clause}, which is false{place.lstrip(',')}."
    return f"it stayed open whether {clause}{place}."


def _is_news(goal: Goal, last: Goal | None) -> bool:
    """Whether a goal on the way says more than the one after it."""
    if isinstance(goal, Sign) and isinstance(last, Sign):
        return not ratio(goal.term, last.term)
    return not isinstance(goal, Slope) and not type(goal) is type(last) is Semidefinite


def progress(pen: Pen, outcome: Outcome) -> str:
    stuck, reason = outcome.stuck, plain(outcome.reason)
    if stuck is None:
        return reason or "the certificate has no evidence either way."
    stuck = _with_arrays(stuck)
    premises, goals = outcome.statement.premises(), [*(goal for goal, _ in stuck.trail), stuck.goal]
    settled = [
        g for _, done in stuck.trail for g in done if not isinstance(g, Defined | Continuous)
    ]
    settled = [
        g for g in settled if isinstance(g, Semidefinite) or getattr(g, "term", num(0)).names
    ]
    settled = [g for g in settled if getattr(g, "signs", None) != ZERO]
    shown = dict.fromkeys(_clause(pen, goal) for goal in settled[:_MOST_LINKS])
    texts = []
    if premises and goals[0] not in premises:
        texts.append("the formula is defined on the whole domain.")
    if shown:
        texts.append(f"the search settled these parts: {items(f'{s}.' for s in shown)}")
    way = [goal for goal, last in pairwise(goals[1:]) if _is_news(goal, last)]
    if way:
        links = items(f"{_clause(pen, goal)}." for goal in way[:_MOST_LINKS])
        texts.append(
            f"the search set out to show each of these by the next: {links}"
            if len(way) > 1
            else f"the search set out to show that {links}"
        )
    return sentences(*texts, open_goal(pen, stuck), reason)
