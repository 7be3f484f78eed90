"""The terms of a sum, a product or a maximum, and the classical inequalities between sums."""

from collections.abc import Sequence

from axioms.kernel.arrays import at, bind, over, shape, total
from axioms.kernel.goals import Convex, Quasiconvex, Rising
from axioms.kernel.rules.arrays.binders import norm
from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE, ZERO
from axioms.kernel.terms import ONE, apply, entry, substitute
from axioms.prose.layout import listed, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import VARIABLE_LETTERS, Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_routine, new_indices, ratio
from axioms.prose.wordings.convexity import as_a_norm
from axioms.prose.wordings.goals import adjective

_OF_EACH = {Convex: "convexity", Quasiconvex: "quasi-convexity", Rising: "monotonicity"}


def _of_each_term(step: Step) -> str:
    return f"the {_OF_EACH.get(type(step.goal), 'sign')} of each term"


@wording("termwise", gist=_of_each_term, routine=True)
def termwise(pen: Pen, step: Step, name: Name) -> str:
    goal, (inner,) = step.goal, step.children
    if known := as_a_norm(pen, step, name):
        return known
    while inner.rule == "termwise" and inner.goal.term.op == goal.term.op:
        (inner,) = inner.children
    pen.term_at(goal.term, places := new_indices(step, inner))
    whole = "sum" if goal.term.op == "sum" else name.either("maximum", "minimum")
    if isinstance(goal, Convex | Quasiconvex):
        shape = adjective(type(goal).__name__.lower(), name)
        closing = f"so {pen.claim(goal, name)}, as a {whole} of {shape} functions."
    else:
        indices = listed(f"${pen(place)}$" for place in places)
        closing = f"taking the {whole} over {indices}, we find that {pen.claim(goal, name)}."
    return sentences(pen.prove(inner, name.nameless), closing)


def learnt(pen: Pen, step: Step, name: Name, fact: str, told: Sequence[Step] = ()) -> str:
    """The side conditions that are not `told`, a fact, and the goal given that."""
    *conditions, rest = step.children
    before = pen.aside(*(each for each in conditions if each not in told))
    return sentences(before, fact, then("so", pen.prove(rest, name, stated=True)))


@wording("one_term", gist="the bound by one term")
def one_term(pen: Pen, step: Step, name: Name) -> str:
    whole, place = step.arguments
    for signs in (s for fact, s in step.goal.region.facts if fact is whole and whole.op == "sup"):
        if signs <= NONPOSITIVE:  # This is a condition on every entry.
            given = f"{pen.fact(at(whole, place), signs)}, by the conditions."
            is_all = ratio(at(whole, place), step.goal.term) and is_routine(step.children[-1])
            return given if is_all else learnt(pen, step, name, given)
    what = "a maximum" if whole.op == "sup" else "a sum of terms $≥ 0$"
    why = f"{what} is at least each of its terms, so" if pen.once(what) else "likewise"
    return learnt(pen, step, name, f"{why} {pen.compared(whole, '>=', at(whole, place))}.")


@wording("attained", gist="the term at which a maximum is attained")
def attained(pen: Pen, step: Step, name: Name) -> str:
    (largest,), (place,) = step.arguments, new_indices(step, step.children[-1])
    equal = pen.compared(largest, "==", pen.term_at(largest, [place]))
    return learnt(pen, step, name, f"choose ${pen(place)}$ so that {equal}.")


@wording("product", gist="the logarithm of a product")
def product(pen: Pen, step: Step, name: Name) -> str:
    (part,), (*conditions, rest) = step.arguments, step.children
    (place,) = new_indices(step, conditions[-1])
    logarithm = apply("exp", bind("sum", place, apply("log", at(part, place))))
    return sentences(
        pen.aside(*conditions),
        f"the factors are positive, so {pen.compared(part, '==', logarithm)}.",
        then("then", pen.prove(rest, name.telling(None))),
    )


@wording("cauchy_schwarz", gist="the Cauchy–Schwarz inequality")
def cauchy_schwarz(pen: Pen, step: Step, name: Name) -> str:
    first, second, mixed = map(total, step.arguments)
    bound = pen.compared(mixed**2, "<=", first * second)
    text = f"by the Cauchy–Schwarz inequality{_given(pen, step)}, {bound}."
    return learnt(pen, step, name, text)


def _given(pen: Pen, step: Step) -> str:
    """The bound on each mixed term, unless it is an equation."""
    gap = step.children[-2].goal
    if gap.term.op == "num":
        return ""
    (place,) = new_indices(step, step.children[-2])
    return f", as {pen.fact(gap.term, NONNEGATIVE)} for each ${pen(place)}$"


@wording("hoelder", gist="Hölder's inequality")
def hoelder(pen: Pen, step: Step, name: Name) -> str:
    *tables, share = step.arguments
    first, second, mixed = map(total, tables)
    bound = pen.compared(apply("abs", mixed), "<=", first**share * second ** (ONE - share))
    return learnt(pen, step, name, f"by Hölder's inequality{_given(pen, step)}, {bound}.")


@wording("minkowski", gist="Minkowski's inequality")
def minkowski(pen: Pen, step: Step, name: Name) -> str:
    first, second, p = step.arguments
    both = over("table", shape(first), lambda *at: entry(first, *at) + entry(second, *at))
    bound = pen.compared(norm(both, p), "<=", norm(first, p) + norm(second, p))
    return learnt(pen, step, name, f"by Minkowski's inequality, {bound}.")


@wording("jensen", gist="Jensen's inequality")
def jensen(pen: Pen, step: Step, name: Name) -> str:
    values, concave, outer, variables, points, ranges = step.arguments
    *conditions, convex, rest = step.children
    (place,) = new_indices(step, convex)
    letters = {variable: pen.fresh(VARIABLE_LETTERS) for variable in variables}
    function, count = pen.function(convex.goal.term, Name("", negated=concave)), values.args[0]
    means = {v: total(u) / count for v, u in zip(variables, points, strict=True)}
    bound = pen.compared(total(values), (">=", "<=")[concave], count * substitute(outer, means))
    with pen.calling(letters):
        within = listed(map(pen.range, variables, ranges))
        opening = f"let ${function}({', '.join(letters.values())}) = {pen(outer)}$ for {within}."
        shape = then("then", pen.prove(convex, function, stated=True))
        needed = pen.aside(*(e for e in conditions if getattr(e.goal, "signs", ZERO) != ZERO))
    at_points = listed(
        f"${letters[v]} = {pen(entry(u, place))}$" for v, u in zip(variables, points, strict=True)
    )
    return sentences(
        opening,
        shape,
        needed,
        f"by Jensen's inequality, at {at_points} for each ${pen(place)}$, we get {bound}.",
        then("so", pen.prove(rest, name, stated=True)),
    )
