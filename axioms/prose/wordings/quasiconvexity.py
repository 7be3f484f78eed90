"""Proofs of quasi-convexity."""

from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import (
    Continuous,
    Defined,
    Quasiconvex,
    Rising,
)
from axioms.kernel.intervals import Interval
from axioms.kernel.terms import var
from axioms.prose.layout import items, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import VARIABLE_LETTERS, Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_void, of_kind
from axioms.prose.wordings.convexity import composed
from axioms.prose.wordings.goals import adjective


@wording("from_convex", gist="convexity")
def from_convex(pen: Pen, step: Step, name: Name) -> str:
    return f"{pen.prove(step.children[0], name)} hence it is {adjective('quasiconvex', name)}."


@wording("larger", gist="a maximum of quasi-convex parts")
def larger(pen: Pen, step: Step, name: Name) -> str:
    parts = items(pen.prove(each, name.nameless) for each in step.children)
    which = name.either("larger", "smaller")
    return f"{pen.claim(step.goal, name)}, as the {which} of two such functions: {parts}"


@wording("monotone_of", gist="composition with a function of one variable")
def monotone_of(pen: Pen, step: Step, name: Name) -> str:
    goal, (outer, variable, inner, interval, slope_sign) = step.goal, step.arguments
    letter, function = pen.fresh(VARIABLE_LETTERS), pen.function(outer, name)
    with pen.calling({variable: letter}):
        opening = composed(pen, step, name, function, {variable: (inner, interval)})
        if slope_sign:
            rising, shape = step.children[-2:]
            own = Name(letter, True, len(inner.names) == 1, slope_sign < 0, told=shape.goal.term)
            monotone = pen.prove(rising, function if slope_sign > 0 else -function, stated=True)
            body = items([monotone, pen.prove(shape, own)])
        else:
            body = then("here", pen.prove(step.children[-1], function, stated=True))
    why = "" if slope_sign else f", as ${letter}$ is affine"
    return sentences(opening, body, f"hence {pen.claim(goal, name)}{why}.")


def _valley(step: Step) -> str:
    sides = [each for each in of_kind(step, Rising)[0][-2:] if not is_void(each)]
    return (
        "falling and then rising" if sides[1:] or of_kind(step, Quasiconvex)[0] else "monotonicity"
    )


@wording("valley", gist=_valley)
def valley(pen: Pen, step: Step, name: Name) -> str:
    opening, name = pen.named(name, step.goal.term)
    *guards, falling, rising = of_kind(step, Rising)[0]
    middle, _ = of_kind(step, Quasiconvex)
    hard = [each for each in guards if not is_affine(each.goal.term, each.goal.moving)]
    parts = [(falling, -name), *((each, name) for each in middle), (rising, name)]
    texts = [pen.prove(each, own) for each, own in parts if not is_void(each)]
    if len(texts) == 1 and not middle:
        why = "a monotone function"
    else:
        why = f"a function that {name.either('falls and then rises', 'rises and then falls')}"
        why += f", with a {adjective('quasiconvex', name)} part between," * bool(middle)
    return sentences(
        opening,
        pen.aside(*of_kind(step, Defined, Continuous)[0]),
        *(f"{pen.prove(each)} the two sides of its zero are intervals." for each in hard),
        items(texts),
        f"{why} is {adjective('quasiconvex', name)}.",
    )


@wording("sublevel", gist="convex sublevel sets")
def sublevel(pen: Pen, step: Step, name: Name) -> str:
    goal, (variable, levels), (*ends, region) = step.goal, step.arguments, step.children
    letter, subject = pen.fresh("tcsr"), pen.subject(name, goal.term).strip("$")
    if name.negated:
        levels = Interval(-levels.high, -levels.low, levels.high_open, levels.low_open)
    opening = f"let {pen.range('', levels, letter)}, a range that holds every value of ${subject}$."
    own = Name(f"the set where ${subject} {name.either('≤', '≥')} {letter}$")
    with pen.calling({variable: -var(letter) if name.negated else letter}):
        argument = sentences(pen.aside(*ends), pen.prove(region, own, stated=True))
    return sentences(opening, argument, f"so {pen.claim(goal, name)}.")
