"""Strong convexity and smoothness."""

from axioms.kernel.arrays import squared_norm
from axioms.kernel.goals import Convex
from axioms.kernel.rules.moduli import MODULUS
from axioms.kernel.terms import Term, add, var
from axioms.printing.parts import product
from axioms.prose.layout import items, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step
from axioms.prover.witnesses.quantified import OfShape


def with_bowl(pen: Pen, name: Name, shape: str, moving: frozenset[str], m: Term) -> list[Name]:
    """What to call the terms that are convex if the named function has the modulus m."""
    symbols = getattr(pen.statement, "function", pen.region).symbols
    arrays = {symbol.value.name: symbol for symbol in symbols}
    squares = add(*(squared_norm(arrays.get(name) or var(name)) for name in moving))
    bowl = product([m / 2, squares])
    if shape == "strongly-convex":
        return [Name(f"{name} − {pen.operand(bowl)}", spelled=True)]
    return [Name(f"{pen(bowl)} {sign} {name}", spelled=True) for sign in "+−"]


def modulus(pen: Pen, step: Step, goal: OfShape, name: Name) -> str:
    (m,), convex = step.arguments[0], [c for c in step.children if isinstance(c.goal, Convex)]
    if not convex:  # It is a Lipschitz constant.
        *needs, bound = step.children
        rest = then("then", pen.prove(bound, name, stated=True))
        return sentences(f"take ${pen(var(MODULUS))} = {pen(m)}$.", pen.aside(*needs), rest)
    names = with_bowl(pen, name or pen.name_of(goal.term), goal.name, goal.moving, m)
    aside = pen.aside(*step.children[: -len(convex)])
    return sentences(f"take the modulus ${pen(m)}$.", aside, items(map(pen.prove, convex, names)))


@wording("no_modulus")
def no_modulus(pen: Pen, step: Step, name: Name) -> str:
    goal, (variable, index), letter = step.goal, step.arguments, pen.fresh("knj")
    smooth = goal.name == "smooth"
    with pen.calling({variable: letter}):
        m = var(variable) ** (1 if smooth else -1)
        own = with_bowl(pen, name, goal.name, goal.moving, m)[index]
        return sentences(
            f"a modulus that works still works when {'raised' if smooth else 'lowered'}, so it is",
            f"enough to refute the modulus ${pen(m)}$ for every ${letter} ≥ 1$.",
            pen.prove(step.children[0], own, stated=True),
        )
