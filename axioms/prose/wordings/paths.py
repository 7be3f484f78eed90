"""Limits, small steps and tangents."""

from axioms.kernel.goals import Convex, Sign
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import ONE
from axioms.prose.layout import sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, of_kind
from axioms.prover.guesses.numeric import Samples
from axioms.prover.witnesses.quantified import chosen


def _positive(pen: Pen, step: Step) -> str:
    """The term that is to be positive at some point."""
    body = step.goal.proposition.body
    return pen(body.term if 1 in body.signs else -body.term)


def _is_equation(step: Step) -> bool:
    """Whether the bound only rearranges the term, as one sees on each piece."""
    goal = step.goal
    return (
        isinstance(goal, Sign)
        and 0 in goal.signs
        and not goal.term.indexed
        and Samples(goal.region, goal.term).signs(goal.term) == ZERO
    )


@wording("approach", gist="a limit")
def approach(pen: Pen, step: Step, name: Name) -> str:
    (variable, path, scale, form), (*conditions, limit) = step.arguments, step.children
    s, term = pen.variable(variable), _positive(pen, step)
    pen.region = conditions[-2].goal.region
    times = f"the positive ${pen(scale)}$ times " * (scale is not ONE)
    return sentences(
        f"take {pen.assignments(chosen(step.goal, path))} for ${s} > 1$.",
        f"there ${term}$ is at least {times}${pen(form)}$.",
        f"as ${s} → ∞$ the latter tends to ${pen(limit.goal.term)}$, which is positive.",
        pen.aside(*(each for each in step.children if not _is_equation(each))),
        f"so ${term} > 0$ for all large ${s}$.",
    )


@wording("nearby", gist="Taylor's theorem")
def nearby(pen: Pen, step: Step, name: Name) -> str:
    (variable, path, form, order), last = step.arguments, step.children[-1]
    s, term = pen.variable(variable), _positive(pen, step)
    lower = ("", "is $0$, and ", f"vanishes with its derivatives of order below {order}, and ")[
        min(order, 2)
    ]
    own = ("is", "has the slope", f"has, at order {order}, the derivative")[min(order, 2)]
    pen.region = step.children[-order - 2].goal.region
    return sentences(
        f"take {pen.assignments(chosen(step.goal, path))} for $0 < {s} ≤ 1$.",
        f"there ${term} = {pen(form)}$.",
        f"at ${s} = 0$ the right side {lower}{own} ${pen(last.goal.term)}$, which is positive.",
        pen.aside(*step.children),
        f"so ${term} > 0$ for all small ${s}$.",
    )


@wording("tangent", gist="the tangent of a convex function")
def tangent(pen: Pen, step: Step, name: Name) -> str:
    (bowl, names, at, piece, _), last = step.arguments, step.children[-1]
    (convex,), others = of_kind(step, Convex)
    near = f", near which it equals ${pen(piece)}$" * (piece is not bowl)
    place = pen.assignments(dict(zip(sorted(names), at, strict=True)))
    lower = "$0$" if last.rule == "identity" else f"${pen(last.goal.term)}$"
    return sentences(
        pen.prove(convex),
        pen.aside(*others[:-1]),
        f"so ${pen(bowl)}$ lies above its tangent at {place}{near}.",
        f"with the tangent in its place, ${pen(step.goal.term)}$ becomes {lower}.",
        "" if last.rule == "identity" else then("and", pen.prove(last)),
        f"hence {pen.claim(step.goal, name)}.",
    )


@wording("entrywise", gist="a choice for each entry")
def entrywise(pen: Pen, step: Step, name: Name) -> str:
    (variable, terms), (*conditions, gap, each) = step.arguments, step.children
    (array,) = step.goal.proposition.domain.variables
    return sentences(
        f"we choose the entries of ${pen.variable(array)}$ one by one, so that each entry of",
        f"${pen(terms)}$ is negative, with the chosen number as ${pen.variable(variable)}$.",
        f"their sum is at least ${pen(step.goal.proposition.body.term)}$:",
        pen.aside(*conditions),
        pen.prove(gap),
        "for one term, with a letter for each of its entries and sums, such a choice exists:",
        pen.prove(each, stated=True),
    )


@wording("cancel_inverse", gist="cancelling a matrix against its inverse")
def cancel_inverse(pen: Pen, step: Step, name: Name) -> str:
    *conditions, last = step.children
    return sentences(
        pen.aside(*conditions),
        f"a matrix cancels against its inverse, so {pen.fact(*last.goal.region.facts[-1])}."
        * bool(last.goal.region.facts),
        pen.prove(last, name, stated=True),
    )
