"""Why a convex function is strictly so."""

from dataclasses import replace

from axioms.kernel.goals import (
    Convex,
    Defined,
    NowhereAffine,
)
from axioms.kernel.rules.strictness import free
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import NOUGHT
from axioms.prose.layout import items, sentences
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_void, of_kind
from axioms.prose.wordings.goals import adjective
from axioms.prose.wordings.matrices import hessian_of


@wording("definite", gist="a definite Hessian")
def definite(pen: Pen, step: Step, name: Name) -> str:
    goal, (smooth, *minors) = step.goal, step.children
    if not minors:
        return "the domain holds no segment."
    opening, name = pen.named(name, goal.term)
    matrix = hessian_of(pen, name, free(goal))
    texts = [pen.prove(each, matrix.minor(tuple(range(k + 1)))) for k, each in enumerate(minors)]
    lead = f"{matrix.described} is positive definite, as its leading minors are positive:"
    body = lead + items(texts) if len(texts) > 1 else texts[0]
    return sentences(opening, pen.aside(smooth), body, f"so {pen.claim(goal, name)}.")


@wording("analytic", gist="analyticity")
def analytic(pen: Pen, step: Step, name: Name) -> str:
    goal, (*conditions, sign) = step.goal, step.children
    opening, name = pen.named(name, goal.term)
    (variable,) = free(goal)
    letter = pen.variable(variable)
    return sentences(
        opening,
        f"inside the domain ${name}$ is analytic, so if it were affine on a segment it would be so",
        "throughout.",
        pen.aside(*conditions),
        f"but at ${letter} = {pen.value(variable, step.arguments[0])}$,",
        pen.prove(sign, name.derived(letter, letter), stated=True),
    )


@wording("pieces", gist="each piece in turn")
def pieces(pen: Pen, step: Step, name: Name) -> str:
    parts, conditions = of_kind(step, NowhereAffine)
    own = replace(name, told=None, piece=True)
    texts = [pen.prove(each, own) for each in parts if not is_void(each)]
    guard = pen.fact(step.arguments[0], ZERO)
    lead = f"every segment has a part on one side of {guard}, or lies in that set."
    return sentences(
        lead, pen.aside(*conditions), items(texts), f"so {pen.claim(step.goal, name)}."
    )


@wording("strict_sum", gist="a strictly convex addend for each variable")
def strict_sum(pen: Pen, step: Step, name: Name) -> str:
    (*convex, rest), (nowhere_affine, _) = of_kind(step, Convex)[0], of_kind(step, NowhereAffine)
    texts = []
    for shape, strict in zip(convex, nowhere_affine, strict=True):
        opening, own = pen.named(name.nameless, shape.goal.term)
        texts.append(sentences(opening, pen.prove(shape, own), pen.prove(strict, own)))
    if rest.goal.term is not NOUGHT:
        texts.append(f"as for the rest, {pen.prove(rest, name.nameless)}")
    return sentences(
        f"each variable is in an addend of {pen.subject(name, step.goal.term)} that is",
        f"{adjective('strictly-convex', name)} in its own variables:",
        items(texts),
        pen.aside(*of_kind(step, Defined)[0]),
        f"along any segment one of them moves, so {pen.claim(step.goal, name)}.",
    )
