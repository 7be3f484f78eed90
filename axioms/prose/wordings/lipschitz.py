"""Lipschitz continuity. The second point has the first one's letters, with primes."""

from axioms.kernel.rules.arrays.segments import directional, with_directions
from axioms.kernel.rules.moduli import MODULUS, slack
from axioms.kernel.statements import Shape
from axioms.kernel.terms import NOUGHT, ONE, Term, tidy, var
from axioms.printing.parts import renamed
from axioms.prose.layout import listed, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step
from axioms.prose.wordings.arrays import direction_letters


def distance(statement: Shape) -> Term:
    """That between the two points."""
    arrays = {array.value.name: array for array in statement.function.arrays}
    moving = {name: arrays.get(name) or var(name) for name in sorted(statement.moving)}
    return slack(NOUGHT, {x: renamed(x, f"{name}′") for name, x in moving.items()}, ONE)


def modulus_of(pen: Pen, statement: Shape) -> Term:
    """The one that is claimed, or a letter. From now on the primes are printed as they are."""
    pen.translate({f"{name}′": var(f"{name}′") for name in statement.moving})
    if statement.modulus is None:
        pen.translate({MODULUS: var(pen.letter_for(MODULUS, "mLμ"))})
    return tidy(statement.modulus or var(MODULUS))


def argument(pen: Pen, statement: Shape, name: Name, step: Step, holds: bool) -> str:
    m, names = modulus_of(pen, statement), statement.function.variables
    primed = (pen.variable(x + "′" * (x in statement.moving)) for x in names)
    change = f"{name}({', '.join(map(pen.variable, names))}) − {name}({', '.join(primed)})"
    gap, some = Name(pen.fresh("DG")), statement.modulus is None
    return sentences(
        f"the property means that{f', for some ${pen(m)} > 0$, we have' * some}",
        f"${change} ≤ {pen(m * distance(statement))}$ at any two points.",
        f"let ${gap}$ be the right side minus the left.",
        f"we refute each ${pen(m)} > 0$." * (some and not holds),
        then("then", pen.prove(step, gap, stated=True)),
    )


@wording("lipschitz", gist="the mean value inequality")
def lipschitz(pen: Pen, step: Step, name: Name) -> str:
    (function, names, _, m), (*conditions, room, rest) = step.arguments, step.children
    directions = with_directions(step.goal.region, frozenset(names))[1]
    letters = direction_letters(pen, directions)
    before, slope = pen.aside(*conditions), directional(function, directions)
    with pen.calling(letters):
        ways = listed(f"${pen(x)}$ in a direction ${pen(v)}$" for x, v in directions.items())
        opening = f"move {ways}. the derivative of ${pen(function)}$ along that is ${pen(slope)}$."
        bounded = then("now", pen.prove(room, stated=True))
    fact = pen.fact(*rest.goal.region.facts[-1]) if rest.goal.region != step.goal.region else ""
    return sentences(
        before,
        opening,
        bounded,
        f"so no slope exceeds ${pen(m)}$, and the mean value inequality",
        f"gives {fact}." if fact else "applies.",
        then("so", pen.prove(rest, name, stated=True)),
    )
