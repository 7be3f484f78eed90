"""Regions that conditions cut, and convexity on them."""

from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import (
    Continuous,
    Convex,
    ConvexRegion,
    Defined,
    Quasiconvex,
    Sign,
)
from axioms.kernel.signs import NONNEGATIVE
from axioms.prose.layout import items, listed, sentences
from axioms.prose.names import NAMELESS, Name
from axioms.prose.pen import Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_routine, of_kind, tools
from axioms.prose.wordings.convexity import by_second_derivatives


@wording("convex_cut")
def convex_cut(pen: Pen, step: Step, name: Name) -> str:
    steps = [step]
    while steps[-1].rule == "convex_cut" and (rest := of_kind(steps[-1], ConvexRegion)[0]):
        steps += rest
    texts = [
        _cut(pen, e) if e.rule == "convex_cut" else pen.prove(e, stated=True) for e in steps[::-1]
    ]
    domain = str(name) or "the domain"
    if not any(texts) and not name and len(step.goal.region.facts) <= len(pen.ends):
        return ""  # It is a box, with an end such as 1/e.
    if not any(texts):
        return f"{domain} is convex, as its conditions are affine."
    return f"{domain} is convex: {items(texts)}\n"


def _cut(pen: Pen, step: Step) -> str:
    """Why one condition keeps a convex set convex, unless it is affine."""
    index, level, signs = step.arguments
    (shapes, _), (same, _) = of_kind(step, Quasiconvex), of_kind(step, Sign)
    texts = [pen.aside(*of_kind(step, Defined)[0])]
    if same:
        typed, short = (
            pen.fact(*step.goal.region.facts[index]),
            all(is_routine(e, "polynomial", "lemmas") for e in same),
        )
        tool = ", by Z3" * (short and "Z3" in tools(*same))
        texts.append(f"the condition {typed} says the same as {pen.fact(level, signs)}{tool}.")
        texts.append("" if short else pen.aside(*same))
    if not is_affine(level, step.goal.moving):
        for each in shapes:
            side = NAMELESS if each.goal.term is level else -NAMELESS
            texts.append(
                pen.prove(
                    each.children[0] if each.rule == "from_convex" else each, side, stated=True
                )
            )
        texts.append("so the condition cuts out a convex set.")
    return sentences(*texts)


@wording("jointly", gist="convexity in more variables")
def jointly(pen: Pen, step: Step, name: Name) -> str:
    (joint,) = step.children
    letters = ", ".join(map(pen.variable, pen.in_order(joint.goal.moving)))
    return f"we show more: that this holds in $({letters})$ jointly. {pen.prove(joint, name)}"


@wording("eliminate", gist="eliminating a variable")
def eliminate(pen: Pen, step: Step, name: Name) -> str:
    (variable, value), (*conditions, smaller) = step.arguments, step.children
    term = smaller.goal.term
    other = pen.function(term, name)
    return sentences(
        f"on the domain ${pen.variable(variable)} = {pen(value)}$, which turns",
        pen.subject(name, step.goal.term),
        f"into ${other} = {pen(other.value(term))}$ and keeps segments straight.",
        pen.aside(*conditions),
        pen.prove(smaller, other, stated=True),
        f"hence {pen.claim(step.goal, name)}.",
    )


@wording("curvature", gist="a positive semidefinite Hessian")
def curvature(pen: Pen, step: Step, name: Name) -> str:
    return by_second_derivatives(pen, step, name, step.children, (), None)


@wording("hessian_inside", gist="a positive semidefinite Hessian")
def hessian_inside(pen: Pen, step: Step, name: Name) -> str:
    walls, signs, centre, infeasible = step.arguments
    at = next(i for i, each in enumerate(step.children) if isinstance(each.goal, Continuous))
    before, (continuous, *steps) = step.children[:at], step.children[at:]
    nonaffine = [each for each in before if isinstance(each.goal, Convex) and each.rule != "affine"]
    conditions = listed(map(pen.fact, walls, signs))
    texts = [pen.prove(each, -NAMELESS, stated=True) for each in nonaffine]
    own = set(zip(walls, signs, strict=True)) <= set(step.goal.region.facts)
    opening = (
        ""
        if own
        else f"the domain lies in the convex set where {conditions}, and we work on all of that."
    )
    if NONNEGATIVE in signs:
        place = dict(zip(sorted(step.goal.moving), centre, strict=True))
        opening = sentences(
            opening,
            f"the point {pen.assignments(place)} lies strictly inside, so the inside is dense.",
        )
    others = pen.aside(*(each for each in before if each not in nonaffine))
    argument = by_second_derivatives(pen, step, name, steps, infeasible, continuous)
    return sentences(opening, items(texts) if not own else pen.aside(*nonaffine), others, argument)
