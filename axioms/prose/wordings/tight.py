"""Claims with no room to spare: equality on a curve, to high order, or in a limit."""

from axioms.kernel.rules.tight import expansion
from axioms.kernel.signs import NONNEGATIVE, ZERO
from axioms.kernel.terms import Term, resolve
from axioms.prose.layout import items, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_routine, is_void
from axioms.prose.vocabulary import fits
from axioms.prose.wordings.faces import from_there


def _introduced(pen: Pen, step: Step, name: Name) -> tuple[str, Name, Name]:
    """The sentence that names the term, that name, and the name of the multiple that is ≥ 0."""
    opening, name = pen.named(name, step.goal.term)
    if not opening:
        opening, name = pen.shown(name, step.goal.term)
    return opening, name, (name if step.goal.signs <= NONNEGATIVE else -name).telling(None)


def _at(pen: Pen, step: Step, name: Name, variable: str, at: Term) -> str:
    value = pen.prove(step, name.restricted() if at.names else name.telling(None), stated=True)
    return sentences(f"at ${pen.variable(variable)} = {pen.value(variable, at)}$,", value)


def _hence(pen: Pen, step: Step, name: Name) -> str:
    return f"hence ${name} {pen.relation(name, step.goal.signs)}$."


@wording("anchor", gist="monotonicity")
def anchor(pen: Pen, step: Step, name: Name) -> str:
    variable, at, upper, *_ = step.arguments
    *conditions, there, away = step.children
    opening, name, least = _introduced(pen, step, name)
    before = pen.aside(*conditions)
    rising = pen.prove(away, (-least if upper else least).telling(away.goal.term))
    return sentences(
        opening,
        before,
        then("then", rising) if opening else rising,
        from_there(pen, step.goal, name, there, variable, at),
    )


@wording("between", gist="concavity between two curves")
def between(pen: Pen, step: Step, name: Name) -> str:
    variable, low, high, _ = step.arguments
    *conditions, first, last, concavity = step.children
    opening, name, least = _introduced(pen, step, name)
    before = pen.aside(*conditions)
    shape = pen.prove(concavity, (-least).telling(concavity.goal.term))
    return sentences(
        opening,
        before,
        then("then", shape) if opening else shape,
        "so it is enough to look at the two ends.",
        _at(pen, first, name, variable, low),
        _at(pen, last, name, variable, high),
        _hence(pen, step, name),
    )


@wording("tends", gist="monotonicity")
def tends(pen: Pen, step: Step, name: Name) -> str:
    variable, upper, _, _, form = step.arguments
    *conditions, compared, limit, away = step.children
    opening, name, least = _introduced(pen, step, name)
    rising = pen.prove(away, (-least if upper else least).telling(away.goal.term))
    end = pen.end(variable, step.goal.region.box[variable][upper])
    relation = "=" if is_routine(compared) else "≥≤"[least.negated]
    written = f" near there ${name} {relation} {pen(name.value(form))}$, and" if fits(form) else ""
    value = pen.prove(limit, least.labelled(f"lim {name}"), stated=True)
    return sentences(
        opening,
        then("then", rising) if opening else rising,
        pen.aside(*conditions, compared),
        f"as ${pen.variable(variable)} → {end}$,{written}",
        value,
        _hence(pen, step, name),
    )


@wording("taylor", gist="Taylor's theorem")
def taylor(pen: Pen, step: Step, name: Name) -> str:
    atom, centre, order, _, variable, bounds = step.arguments
    *conditions, rest = step.children
    polynomial = expansion(atom, centre, order, variable)[2]
    with pen.calling({variable: pen.fresh("θηξζκρ")}):
        series = f"${pen(atom)} = {pen(polynomial)}$"
        if not fits(polynomial):
            series = f"${pen(atom)}$ is a polynomial of degree {order} in its argument"
            series += f" whose last coefficient is ${pen.variable(variable)}$"
        opening = f"by Taylor's theorem {series}, for some ${pen.variable(variable)}$ with"
        scope = pen.range(variable, bounds)
        with pen.knowing({variable: bounds}):
            needed = then("note that", pen.aside(*conditions))
            argument = then("then", pen.anew(step, rest, name))
    return sentences(opening, f"{scope}.", needed, argument)


@wording("squeeze", gist="a squeeze")
def squeeze(pen: Pen, step: Step, name: Name) -> str:
    goal, (guard, bound, _) = step.goal, step.arguments
    value = goal.region.assume(guard, ZERO).pin(resolve(goal.term, guard, ZERO))
    subject = pen.subject(name, goal.term) if name else "the formula"
    hard = [child for child in step.children if not is_routine(child) and not is_void(child)]
    return sentences(
        f"{subject} is continuous where {pen.fact(guard, ZERO)} too, since near there it differs "
        f"from ${pen(name.value(value))}$ by at most ${pen(bound)}${':' if hard else '.'}",
        items(map(pen.prove, hard)),
    )


@wording("glue", gist="a supporting line where two convex pieces meet")
def glue(pen: Pen, step: Step, name: Name) -> str:
    variable, at, slope, _ = step.arguments
    needed, above, *halves = step.children
    opening, name = pen.named(name, step.goal.term)
    place = f"${pen.variable(variable)} = {pen.value(variable, at)}$"
    gap = pen.function(above.goal.term).telling(None)
    line = f"the line with slope ${pen(name.value(slope))}$ that meets it there"
    return sentences(
        opening,
        f"take each side of {place} in turn.",
        items(pen.prove(half, name) for half in halves),
        pen.aside(needed),
        f"near {place}, ${name}$ stays {name.either('above', 'below')} {line}.",
        f"indeed, let ${gap}$ be its distance from that line, counted",
        f"{name.either('upward', 'downward')}.",
        then("then", pen.prove(above, gap)),
        f"so its slope does not turn back at that point, and {pen.claim(step.goal, name)}.",
    )
