"""Rising and falling along one variable."""

from dataclasses import replace

from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import Rising
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import NOUGHT
from axioms.prose.layout import items, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_void, of_kind


@wording("slope", gist="the sign of the derivative")
def slope(pen: Pen, step: Step, name: Name) -> str:
    goal, (continuous, sloping) = step.goal, step.children
    if goal.variable not in goal.term.names:
        return f"{pen.subject(name, goal.term)} does not depend on ${pen.variable(goal.variable)}$."
    opening, name = pen.named(name, goal.term)
    joined = pen.prove(continuous, name)
    # The ends of the range need no mention if the derivative is the same all along it.
    argument = pen.prove(sloping, name, stated=is_affine(goal.term, goal.moving))
    along = f" in ${pen.variable(goal.variable)}$" * (len(goal.term.names) > 1)
    across = f"as ${name}$ is continuous{along}, " * (goal.term.branching and "\n" in argument)
    closing = f"{across or 'so '}{pen.claim(goal, name)}."
    return sentences(opening, joined, then("then", argument) if opening else argument, closing)


@wording("differentiate")
def differentiate(pen: Pen, step: Step, name: Name) -> str:
    goal, (smooth, sign) = step.goal, step.children
    opening, name = pen.named(name, goal.term)
    before = pen.aside(smooth)
    argument = pen.prove(sign, name.derived(pen.variable(goal.variable)))
    if name.piece and argument.startswith("$"):
        argument = f"${pen.equation(name, goal.term)}$, so {argument}"
    return sentences(opening, before, then("then", argument) if opening else argument)


def _monotone(pen: Pen, step: Step) -> str:
    """The proof that a guard is strictly monotone, unless it is affine."""
    return "" if is_affine(step.goal.term, step.goal.moving) else pen.prove(step)


@wording("countable_level")
def countable_level(pen: Pen, step: Step, name: Name) -> str:
    rising, others = of_kind(step, Rising)
    single = (
        f"only one value of ${pen.variable(step.goal.variable)}$ occurs, and it does not matter."
    )
    return sentences(*(_monotone(pen, each) for each in rising), pen.aside(*others), single)


def _side(pen: Pen, step: Step, name: Name, jumps: bool) -> str:
    """Where the function jumps, a piece differs from it on the boundary, and needs a letter."""
    if not jumps:
        return pen.prove(step, replace(name, piece=True, told=None))
    own = pen.function(step.goal.term, name)
    return f"let ${own} = {pen(own.value(step.goal.term))}$. {pen.prove(step, own)}"


@wording("jump", gist="a step in the right direction at each jump")
def jump(pen: Pen, step: Step, name: Name) -> str:
    goal, guard = step.goal, pen.fact(step.arguments[0], ZERO)
    opening, name = pen.named(name, goal.term)
    *conditions, monotone, below, onto, above, off = step.children
    before = sentences(pen.aside(*conditions), _monotone(pen, monotone))
    steps = {"reaching": onto, "leaving": off}
    steps = {way: e for way, e in steps.items() if not is_void(e) and e.goal.term is not NOUGHT}
    sides = items(_side(pen, e, name, bool(steps)) for e in (below, above) if not is_void(e))
    jumps = [
        f"on {way} the boundary, ${name}$ jumps by "
        + pen.prove(each, name.labelled(pen.fresh("JΔ")), stated=True)
        for way, each in steps.items()
    ]
    return sentences(
        opening,
        before,
        f"as ${pen.variable(goal.variable)}$ grows, it crosses the boundary {guard} once at most.",
        f"on each side ${name}$ equals a function that we follow up to the boundary." * bool(jumps),
        sides,
        *(jumps or ["the pieces agree there."]),
        f"so {pen.claim(goal, name)}.",
    )
