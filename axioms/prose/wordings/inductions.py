"""Induction on the number of terms."""

from collections.abc import Iterator
from contextlib import contextmanager

from axioms.kernel.goals import Convex, Rising
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import node
from axioms.prose.layout import items, listed, sentences, then
from axioms.prose.names import NAMELESS, Name
from axioms.prose.pen import VARIABLE_LETTERS, Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, new_indices, of_kind
from axioms.prose.wordings.convexity import as_a_norm

_GIST = "induction on the number of terms"


@contextmanager
def _partial_sums(pen: Pen, step: Step, name: Name, base: Step) -> Iterator[tuple[str, Name, str]]:
    """The opening, the name of the term with partial sums in it, and the proof for one term."""
    family, partials, tables, ranges = step.arguments[:4]
    letters = {partial: pen.fresh("spqr") for partial in partials}
    own, (place,) = Name(pen.fresh("FGK"), negated=name.negated), new_indices(step, base)
    for table in tables:
        pen.term_at(table, [place])
    sums = listed(f"${pen(node('sum', table.args))}$" for table in tables)
    first = pen.prove(base, own, stated=True)
    with pen.calling(letters):
        some = listed(f"${letter}$" for letter in letters.values())
        plural = "s" * bool(tables[1:])
        bounds = listed(map(pen.range, partials, ranges))
        opening = (
            f"we use {_GIST}. let {some} be the sum{plural} of the first few terms of {sums},"
            f" so that {bounds}, and let ${own} = {pen(own.value(family))}$."
        )
        with pen.knowing(dict(zip(partials, ranges, strict=True))):
            yield opening, own, f"with just one term, of any index ${pen(place)}$, {first}"


def _side_conditions(pen: Pen, step: Step, *told: Step) -> str:
    others = (each for each in step.children if each not in told)
    return pen.aside(*(each for each in others if getattr(each.goal, "signs", None) != ZERO))


@wording("sign_induction", gist=_GIST)
def sign_induction(pen: Pen, step: Step, name: Name) -> str:
    *_, base, following = step.children
    with _partial_sums(pen, step, name, base) as (opening, own, first):
        before, after = _side_conditions(pen, step, base, following), own.labelled(pen.fresh("GK"))
        formula, after = pen.shown(after, following.goal.term)
        later = sentences(
            f"suppose that ${own} {pen.relation(own, step.goal.signs)}$.",
            f"one more term, of any index, turns ${own}$ into {formula or f'${after}$.'}",
            then("then", pen.prove(following, after, stated=True)),
        )
    closing = f"with all the terms, this says that {pen.claim(step.goal, name)}."
    return sentences(opening, before, items([first, later]), closing)


@wording("convex_induction", gist=_GIST)
def convex_induction(pen: Pen, step: Step, name: Name) -> str:
    if known := as_a_norm(pen, step, name):
        return known
    outer, variable, interval = step.arguments[4:]
    (base, convex), (rising,) = of_kind(step, Convex)[0], of_kind(step, Rising)[0]
    letter, function = pen.fresh(VARIABLE_LETTERS), pen.function(outer, NAMELESS)
    with (
        _partial_sums(pen, step, name, base) as (opening, own, first),
        pen.calling({variable: letter}),
    ):
        with pen.knowing({variable: interval}):
            before = _side_conditions(pen, step, base, rising, convex)
        later = sentences(
            f"one more term, of any index, turns ${own.signed}$ into ${function} = {pen(outer)}$,",
            f"with ${letter} = {own.signed}$ and {pen.range(variable, interval)}.",
            items(pen.prove(each, function, stated=True) for each in (rising, convex)),
            f"so if ${own.signed}$ is convex, it stays so.",
        )
    closing = f"with all the terms, this says that {pen.claim(step.goal, name)}."
    return sentences(opening, before, items([first, later]), closing)
