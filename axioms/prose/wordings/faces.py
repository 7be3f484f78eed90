"""Signs from an edge of the box, or by a new variable."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import Infinity, Interval
from axioms.kernel.signs import NONNEGATIVE
from axioms.kernel.terms import Term, num
from axioms.printing.parts import length
from axioms.prose.layout import given, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import VARIABLE_LETTERS, Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, of_kind
from axioms.prose.terms.forms import oriented


@wording("face", gist="monotonicity")
def face(pen: Pen, step: Step, name: Name) -> str:
    goal, (variable, upper, _) = step.goal, step.arguments
    needed, away, at_end = step.children
    opening, name = pen.named(name, goal.term)
    if not opening:
        opening, name = pen.shown(name, goal.term)
    least = (name if goal.signs <= NONNEGATIVE else -name).telling(None)
    end = goal.region.box[variable][upper]
    before = pen.aside(needed)
    rising = pen.prove(away, (-least if upper else least).telling(away.goal.term))
    closing = from_there(
        pen, goal, name, at_end, variable, end if isinstance(end, Infinity) else num(end)
    )
    return sentences(opening, before, then("then", rising) if opening else rising, closing)


def from_there(
    pen: Pen, goal: Sign, name: Name, there: Step, variable: str, at: Term | Infinity
) -> str:
    """The value from which the named term moves away from 0, and so the goal."""
    least, letter = (
        (name if goal.signs <= NONNEGATIVE else -name).telling(None),
        pen.variable(variable),
    )
    if isinstance(at, Infinity):
        own, where = least.labelled(f"lim {name}"), f"as ${letter} → {pen.end(variable, at)}$"
    elif name.single:
        own, where = least.labelled(f"{name}({pen.value(variable, at)})"), ""
    else:
        own = least.restricted() if at.names else replace(least, spelled=False)
        where = f"at ${letter} = {pen.value(variable, at)}$"
    value, result = pen.prove(there, own, stated=True), f"${name} {pen.relation(name, goal.signs)}$"
    if re.fullmatch(r"\$[^$]*\$\.", value):
        return f"since {sentences(value[:-1], where)}, this gives {result}."
    return f"{f'{where}, {value}' if where else then('also', value)} hence {result} throughout."


def ends(
    pen: Pen, letter: str, interval: Interval, steps: Sequence[Step]
) -> Iterator[tuple[Step, Name]]:
    """The steps that keep a new variable in its interval, each with a name such as u − 1."""
    finite = [
        (end, upper) for upper, end in enumerate(interval[:2]) if not isinstance(end, Infinity)
    ]
    for step, (end, upper) in zip(steps, finite, strict=False):
        label = letter + (f" {'−+'[end < 0]} {pen(abs(end))}" if end else "")
        yield step, Name(label, negated=bool(upper), told=None if end else step.goal.term)


@wording("generalise")
def generalise(pen: Pen, step: Step, name: Name) -> str:
    goal, (outer, variable, inner, interval) = step.goal, step.arguments
    (*bounds, equal, general), conditions = of_kind(step, Sign)
    if inner.op == "var":  # Only the range changes, and it grows.
        with pen.calling({variable: inner}):
            return sentences(
                pen.aside(*conditions, equal), pen.prove(general, name.telling(None), stated=True)
            )
    letter = pen.fresh(VARIABLE_LETTERS)
    with pen.calling({variable: letter}):
        left = str(name) or pen(name.value(goal.term))
        meaning = pen(oriented(inner, goal.region))
        opening = f"${left} = {pen(name.value(outer))}$ with ${letter} = {meaning}$."
        needed = then("note that", pen.aside(*conditions, equal))
        reasons = [
            pen.prove(each, label)
            for each, label in ends(pen, letter, interval, bounds)
            if each.rule != "enclose" or not (label.told or is_affine(inner, inner.names))
        ]
        scope = pen.range(variable, interval)
        if general.rule == "enclose" and length(outer) < 12:
            closing = f"so {scope}, and {pen.claim(goal, name.telling(goal.term))}."
        else:
            closing = given(scope, variable) + pen.anew(step, general, name, outer)
    return sentences(opening, then("here", sentences(*reasons)), needed, closing)
