"""Shah and Zhou's properties of a loss L(x, w): their proofs and their refutations."""

from dataclasses import replace

from flint import fmpq

from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import Has, Sign
from axioms.kernel.terms import Term, num, substitute
from axioms.prose.layout import given, items, listed, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import FUNCTION_LETTERS, Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_routine, of_kind
from axioms.prose.terms.idiom import as_fraction
from axioms.prose.values import applied, compared

_HALF = fmpq(1, 2)


def at(pen: Pen, name: Name, x: Term | fmpq | int, w: Term | fmpq | int) -> str:
    return f"{name}({pen.value('x', x)}, {pen.value('w', w)})"


def general(pen: Pen, name: Name, *, spammer: bool = False) -> str:
    """L(x, w), or L(x, 0)."""
    return f"{name}({pen.variable('x')}, {pen.value('w', 0) if spammer else pen.variable('w')})"


@wording("falls_in_x")
def falls_in_x(pen: Pen, step: Step, name: Name) -> str:
    return pen.prove(step.children[0], -name)


@wording("flat_at_zero")
def flat_at_zero(pen: Pen, step: Step, name: Name) -> str:
    (equal,) = step.children
    flat, left = substitute(step.goal.term, {"w": 0}), general(pen, name, spammer=True)
    value = substitute(flat, {"x": 0})
    opening = f"putting ${pen.variable('w')} = {pen.value('w', 0)}$ gives ${left} = {pen(flat)}"
    closing = f"which does not depend on ${pen.variable('x')}$."
    if flat is value:
        return f"{opening}$, {closing}"
    if is_routine(equal):
        subject = "each piece" if flat.branching else "this"
        return f"{opening}$. {subject} simplifies to ${pen(value)}$, {closing}"
    argument = pen.prove(equal, Name(f"{left} − {at(pen, name, 0, 0)}"))
    return sentences(
        f"{opening}$.", then("then", argument), f"so ${left} = {pen(value)}$, {closing}"
    )


@wording("epsilon")
def epsilon(pen: Pen, step: Step, name: Name) -> str:
    gain = Name(pen.fresh("DG"), True, spelled=True)
    difference = f"{general(pen, name)} − {general(pen, name, spammer=True)}"
    opening = f"take $ε = {pen(step.arguments[0])}$, and let ${gain} = {difference}$."
    return opening + items(pen.prove(each, gain) for each in step.children)


@wording("corners")
def corners(pen: Pen, step: Step, name: Name) -> str:
    signs, smooth = of_kind(step, Sign)
    slope = name.derived(pen.variable("w"))
    places = [f"$({x}, {pen.value('w', 0)})$" for x in (0, 1)]
    texts = [
        f"at {pen.assignments({'x': num(x), 'w': num(0)})}, {pen.prove(each, slope, stated=True)}"
        for x, each in enumerate(signs)
    ]
    return sentences(
        f"${name}$ is smooth at the corners {listed(places)}.",
        pen.aside(*smooth),
        items(texts),
        f"by continuity ${slope}$ keeps each sign on some square at its corner, of side $ε$ say."
        f" integrating from ${pen.variable('w')} = {pen.value('w', 0)}$ gives both inequalities.",
    )


@wording("proposition_2")
def proposition_2(pen: Pen, step: Step, name: Name) -> str:
    argument = pen.prove(step.children[0], name)
    if isinstance(step.goal, Has):
        return f"P2 implies Axiom 1 (Shah and Zhou, Proposition 2), so we prove P2. {argument}"
    return f"P2 implies Axiom 1 (Shah and Zhou, Proposition 2), so we refute Axiom 1. {argument}"


def _g(pen: Pen) -> tuple[Name, str]:
    g = Name(pen.threshold, True, True)
    return g, f"{g}({pen.variable('w')})"


@wording("threshold")
def threshold(pen: Pen, step: Step, name: Name) -> str:
    (term,), (defined, low, high, rising, up, down) = step.arguments, step.children
    (g, value), x = _g(pen), pen.variable("x")
    g = replace(g, told=rising.goal.term, single=len(term.names) == 1)
    opening = f"take ${value} = {pen(as_fraction(term))}$"
    if is_affine(term, term.names) and len(term.names) < 2 and all(map(is_routine, (low, high))):
        opening += ", which lies in $[1/2, 1)$ and never decreases." if term.names else "."
    else:
        opening = sentences(
            f"{opening} for {pen.range('w', low.goal.region.box['w'])}.",
            pen.aside(defined),
            then("then", pen.prove(low, Name(f"{value} − 1/2"), stated=True)),
            then("also", pen.prove(high, Name(f"1 − {value}"), stated=True)),
            pen.prove(rising, g, stated=True),
        )
    sides = [
        given(f"${x} < {value}$") + pen.prove(up, name, stated=True),
        given(f"${x} > {value}$") + pen.prove(down, -name, stated=True),
    ]
    return opening + items(sides)


def _level(pen: Pen, step: Step, name: Name, slopes: list[Step]) -> tuple[Name, str, str]:
    """The h of `turning` or `crossing`, its definition, and why L's slope has its sign."""
    term, slope = step.arguments[0], name.derived(pen.variable("w"))
    h = pen.call(term, Name(pen.fresh(FUNCTION_LETTERS), True, told=term))
    if all(
        each.rule == "differentiate"
        and each.children[-1].goal.term is term
        and is_routine(each.children[0])
        for each in slopes[-2:]
    ):
        return h, f"let ${h} = {slope} = {pen(term)}$.", ""
    texts = [
        given(f"${h} {'><'[i]} 0$") + pen.prove(each, name, stated=True)
        for i, each in enumerate(slopes[-2:])
    ]
    return (
        h,
        f"let ${h} = {pen(term)}$.",
        f"the slope of ${name}$ in ${pen.variable('w')}$ has the sign of ${h}$:{items(texts)}",
    )


@wording("turning")
def turning(pen: Pen, step: Step, name: Name) -> str:
    continuous, smooth, half, one, across, along, *slopes = step.children
    (x, w), (_, value) = map(pen.variable, "xw"), _g(pen)
    before = pen.aside(continuous, smooth)
    h, opening, signs = _level(pen, step, name, slopes)
    unseen, zero = h.telling(None), given(f"$1/2 ≤ {x} ≤ 1$ with ${h} = 0$")
    texts = [
        given(f"${x} < 1/2$", "x") + pen.prove(slopes[0], name, stated=True),
        f"at ${x} = 1/2$, {pen.prove(half, unseen, stated=True)}",
        f"at ${x} = 1$, {pen.prove(one, unseen, stated=True)}",
        zero + pen.prove(across, h.derived(x), stated=True),
        zero + pen.prove(along, h.derived(w), stated=True),
    ]
    closing = (
        f"so ${h}$ falls through each of its zeros in $[1/2, 1]$, and has just one, ${value} < 1$."
        f" by the implicit function theorem"
        f" ${pen.threshold}′ = −({h.derived(w)})/({h.derived(x)}) ≥ 0$."
        f" {_conclusion(pen, name)}"
    )
    inside = f"let {pen.range('w', half.goal.region.box['w'])}, and"
    return sentences(
        before, inside, opening, signs, "moreover:" * bool(signs), items(texts), closing
    )


def _conclusion(pen: Pen, name: Name) -> str:
    x, (g, value) = pen.variable("x"), _g(pen)
    return (
        f"the slope of ${name}$ in ${pen.variable('w')}$ is positive for ${x} < {value}$"
        f" and negative for ${x} > {value}$. with ${g}({pen.value('w', 0)}) = inf {g}$, this is P2."
    )


@wording("crossing")
def crossing(pen: Pen, step: Step, name: Name) -> str:
    *conditions, far, near, falling, rising, continuous, up, down = step.children
    x, (_, value) = pen.variable("x"), _g(pen)
    before = pen.aside(*conditions, continuous)
    h, opening, signs = _level(pen, step, name, [up, down])
    texts = [
        pen.prove(falling, -h, stated=True),
        pen.prove(rising, h, stated=True),
        given(f"${x} < 1/2$", "x") + pen.prove(near, h, stated=True),
        f"at ${x} = {pen(step.arguments[1])} < 1$, {pen.prove(far, h.telling(None), stated=True)}",
    ]
    closing = (
        f"let ${value}$ be the infimum of the ${x}$ at which ${h} < 0$. by these four facts"
        f" it lies in $[1/2, 1)$ and never decreases, and ${h}$ changes sign there."
        f" {_conclusion(pen, name)}"
    )
    inside = f"let {pen.range('w', far.goal.region.box['w'])}, and"
    return sentences(
        before, inside, opening, signs, "moreover:" * bool(signs), items(texts), closing
    )


def _pair(
    pen: Pen, step: Step, sign: Step, name: Name, *places: tuple[fmpq, fmpq]
) -> tuple[str, str, str]:
    """Two values and how they differ, and what the first and the second are called."""
    points = [{"x": num(x), "w": num(w)} for x, w in places]
    first, second = labels = [applied(pen, name, point) for point in points]
    values = {a: substitute(step.goal.term, p) for a, p in zip(labels, points, strict=True)}
    return compared(pen, name, values, second, first, sign), first, second


@wording("rise")
def rise(pen: Pen, step: Step, name: Name) -> str:
    left, right, w = step.arguments
    values, first, second = _pair(pen, step, step.children[0], name, (left, w), (right, w))
    return f"P1 would need ${second} ≤ {first}$. but {values}"


@wording("tilt")
def tilt(pen: Pen, step: Step, name: Name) -> str:
    places = ((x, fmpq(0)) for x in step.arguments)
    values, first, second = _pair(pen, step, step.children[0], name, *places)
    return f"we would need ${second} = {first}$. but {values}"


@wording("pairs")
def pairs(pen: Pen, step: Step, name: Name) -> str:
    g, signs, texts, bounds = pen.threshold, iter(step.children), [], []
    for rises, pair in zip((True, False), step.arguments, strict=True):
        if pair:
            x, first, second = pair
            values, before, after = _pair(pen, step, next(signs), name, (x, first), (x, second))
            there = f"{g}({pen.value('w', first if rises else second)})"
            texts.append(
                f"if ${there} {'<>'[rises]} {pen(x)}$, then P2 needs"
                f" ${after} {'<>'[rises]} {before}$."
                f" but {values} so ${there} {'≥≤'[rises]} {pen(x)}$"
            )
            bounds.append(x < _HALF if rises else x == 1)
    if any(bounds):
        rises = bool(step.arguments[0]) and bounds[0]
        return (
            f"{texts[0 if rises else -1]}, whereas P2 asks for ${g} {'≥ 1/2' if rises else '< 1'}$."
        )
    return f"{texts[0]}.\n{texts[1]}.\nno ${g}$ that never decreases meets both bounds."


@wording("curve")
def curve(pen: Pen, step: Step, name: Name) -> str:
    (corner, distance, height, size), (*conditions, failure) = step.arguments, step.children
    t, gain = pen.fresh("tsr"), Name(pen.fresh("DG"), True, len(failure.goal.term.names) == 1)
    x, w = pen.variable("x"), pen.variable("w")
    with pen.calling({"x": t}):
        path = f"({pen(-distance + 1 if corner else distance)}, {pen.value('w', height)})"
        spammer = f"({pen(-distance + 1 if corner else distance)}, {pen.value('w', 0)})"
        argument = sentences(pen.aside(*conditions), pen.prove(failure, gain, stated=True))
    return (
        f"for $0 < {t} < {pen(size)}$ take the point $({x}, {w}) = {path}$. as ${t} → 0$ it"
        f" enters every square at the corner $({int(corner)}, {pen.value('w', 0)})$, where Axiom 1"
        f" would need ${gain} = {name}{path} − {name}{spammer} {'><'[corner]} 0$."
        f" {then('but', argument)} so no $ε$ works."
    )
