"""The moves of an algebraic proof: identities, powers, symmetry, new variables and coefficients."""

from collections.abc import Sequence
from dataclasses import replace

from flint import fmpq

from axioms.kernel.algebra import Algebra, Polynomial
from axioms.kernel.goals import Convex, Sign
from axioms.kernel.rules.polynomials import closed_cones
from axioms.kernel.rules.registry import side_of
from axioms.kernel.signs import NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import (
    NOUGHT,
    ONE,
    Term,
    add,
    base_and_exponent,
    coefficient,
    mul,
    node,
    num,
    substitute,
    var,
)
from axioms.output.phrases import counted
from axioms.printing.parts import factors_of, length, product
from axioms.prose.layout import listed, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import VARIABLE_LETTERS, Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_absurd, is_routine, of_kind, tools
from axioms.prose.vocabulary import fits

_MOST_MONOMIALS = 14  # More are described, and not printed.


def _sum(addends: Sequence[Term]) -> Term:
    return node("add", tuple(addends)) if addends[1:] else addends[0] if addends else NOUGHT


def _scaled(scale: fmpq, term: Term) -> Term:
    own, rest = coefficient(term)
    return product([num(scale * own), *factors_of(rest)])


def _weighted(scale: fmpq, addends: Sequence[Term]) -> Term:
    """A multiple of a sum, with a weight that all its addends share in front."""
    weights = {coefficient(addend)[0] for addend in addends}
    if addends[1:] and (scale < 0 or len(weights) == 1):
        shared = weights.pop() if len(weights) == 1 else fmpq(1)
        return product([num(scale * shared), _sum([_scaled(1 / shared, t) for t in addends])])
    return _sum([_scaled(scale, addend) for addend in addends])


def _left(pen: Pen, goal: Sign, name: Name) -> tuple[str, str, Name]:
    """What to write for the goal's term, after the sentence that brings that in."""
    if name or length(goal.term) < 60:
        return "", str(name) or pen(name.value(goal.term)), name
    opening, name = pen.named(name, goal.term)
    return opening, str(name), name


def _on_faith(*steps: Step) -> str:
    """What steps that are too plain to spell out rest on, if that is more than algebra."""
    return " (by Z3)" * ("Z3" in tools(*steps))


def _why_nonnegative(pen: Pen, addends: Sequence[Term]) -> str:
    powers = [base_and_exponent(t) for addend in addends for t in factors_of(addend)]
    odd = dict.fromkeys(base for base, k in powers if base.names and (k.q > 1 or k.p % 2))
    shown = [base for base in odd if pen.region.signs(base) <= NONNEGATIVE]
    if len(shown) < len(odd) or len(shown) > 5:
        return ", since no term is negative" * bool(addends[1:])
    squares = ["squares are never negative"] * any(k.q == 1 and not k.p % 2 for _, k in powers)
    strict = [base for base in shown if pen.region.signs(base) == POSITIVE]
    sides = (strict, ">"), ([base for base in shown if base not in strict], "≥")
    bounds = [f"${', '.join(map(pen, bases))} {side} 0$" for bases, side in sides if bases]
    return f", since {listed([*bounds, *squares])}" * bool(bounds or squares)


def _rotated(steps: Sequence[Step], names: Sequence[str]) -> list[Step]:
    """The steps for the first one's term with the variables rotated, if there is one for each."""
    orders = ([*names[k:], *names[:k]] for k in range(1, len(names) if steps else 0))
    turns = (dict(zip(names, map(var, order), strict=True)) for order in orders)
    images = {substitute(steps[0].goal.term, turn) for turn in turns}
    found = [each for each in steps[1:] if each.goal.term in images]
    return found if len(found) == len(names) - 1 else []


@wording("decomposition", gist="a sum of terms that are never negative")
def decomposition(pen: Pen, step: Step, name: Name) -> str:
    goal, (multiplier, addends) = step.goal, step.arguments
    (equal, positive, *signs), defined = of_kind(step, Sign)
    idle = [t for t in addends if t is not NOUGHT and goal.region.signs(t) == ZERO]
    live = [t for t in addends if t not in idle]
    scale = name.value(num(side_of(goal))).value
    total = _weighted(scale, live)
    if multiplier is not ONE:
        total = product([*factors_of(total), node("pow", (multiplier, num(-1)))])
    hard = [each for each in signs if not is_routine(each)]
    alike = _rotated(hard, sorted(goal.term.names))
    reasons = pen.aside(*defined, equal, positive)
    vanishing = _weighted(scale, idle)
    if multiplier is not ONE:
        vanishing = product([*factors_of(vanishing), node("pow", (multiplier, num(-1)))])
    if is_absurd(goal):
        whole = _sum([*live, *idle])
        formula = f"${pen(whole)}$" if fits(whole) else "a sum of products of them and of squares"
        return sentences(
            reasons, f"the conditions make {formula} positive, though it expands to $0$."
        )
    opening, left, name = _left(pen, goal, name)
    relation = pen.relation(name, goal.signs)
    if not fits(node("add", (total, vanishing))):
        identity = (
            f"${left} {relation}$: the certificate writes it as {counted(len(live), 'term')} of "
            f"that sign or $0${', and multiples of the equations' * bool(idle)}."
        )
    elif idle and not hard and all(len(factors_of(coefficient(t)[1])) == 1 for t in idle):
        identity = f"by the conditions ${left} = {pen(total)} {relation}$."
    elif idle and not hard:
        identity = (
            f"${left} = {pen(_sum([total, vanishing]))}$. By the conditions "
            f"${pen(vanishing)} = 0$, so ${left} {relation}${_why_nonnegative(pen, live)}."
        )
    elif alike:
        rest = [t for t in live if all(t is not each.goal.term for each in (hard[0], *alike))]
        identity = (
            f"{'by the conditions ' * bool(idle)}${left}$ is "
            f"{f'${pen(scale)}$ times ' * (scale != 1)}"
            f"the cyclic sum of ${pen(hard[0].goal.term)}$ over "
            f"${', '.join(map(pen.variable, sorted(goal.term.names)))}$"
            f"{f', plus ${pen(_sum(rest))}$' * bool(rest)}"
            f"{f', over ${pen(multiplier)}$' * (multiplier is not ONE)}."
        )
    elif hard:
        identity = f"{'by the conditions ' * bool(idle)}${left} = {pen(total)}$."
    else:
        sides = " = ".join(dict.fromkeys([left, pen(total)]))
        identity = f"${sides} {relation}${_why_nonnegative(pen, live)}."
    parts = [pen.prove(each) for each in hard if each not in alike]
    likewise = f"the other terms of that sum are alike{_on_faith(*alike)}." * bool(alike)
    closing = f"so ${left} {relation}$." * bool(hard)
    return sentences(opening, reasons, identity, then("here", sentences(*parts)), likewise, closing)


def _as_new(pen: Pen, step: Step, meaning: str, like: Name) -> str:
    """Name the term of a subgoal, and prove that."""
    letter = replace(pen.function(step.goal.term, like), spelled=True)
    return sentences(f"let ${letter}$ be {meaning}.", then("then", pen.prove(step, letter)))


@wording("powers", gist="comparing powers")
def powers(pen: Pen, step: Step, name: Name) -> str:
    goal, (left, right, exponent), raised = step.goal, step.arguments, step.children[-1]
    (equal, *signs, _), defined = of_kind(step, Sign)
    flip = 1 not in goal.signs and -1 in goal.signs
    first, second = (right, left) if flip else (left, right)
    own = Name("", negated=flip)
    word = {2: "square", 3: "cube"}.get(exponent, f"{exponent}th power")
    if fits(first) and fits(second):
        claim = f"${pen(first)} {pen.relation(own, goal.signs).removesuffix(' 0')} {pen(second)}$"
        opening = f"we must show {claim}."
    else:
        opening = f"move the terms with one of the roots to one side of {pen.claim(goal, name)}."
    which = "both sides are" if signs[1:] else "the side that is to be the larger is"
    enough = f"{which} $≥ 0$, so we may compare their {word}s" if signs else f"take {word}s"
    return sentences(
        pen.aside(*defined, equal),
        opening,
        pen.aside(*signs),
        f"{enough}.",
        _as_new(pen, raised, f"the difference of the {word}s", own),
    )


@wording("symmetry", gist="symmetry")
def symmetry(pen: Pen, step: Step, name: Name) -> str:
    (names, cyclic), (*same, ordered) = step.arguments, step.children
    letters = [pen.variable(each) for each in names]
    opening, name = ("", name) if name else pen.named(name, step.goal.term)
    order = listed(f"${each} ≥ {letters[-1]}$" for each in letters[:-1])
    chain = " ≥ ".join(letters)
    return sentences(
        opening,
        f"the claim is {'cyclic' if cyclic else 'symmetric'} in ${', '.join(letters)}$"
        f"{_on_faith(*same)}, so without loss of generality take "
        f"{order if cyclic else f'${chain}$'}.",
        then("then", pen.prove(ordered, name, stated=True)),
    )


@wording("substitution", gist="a change of variables")
def substitution(pen: Pen, step: Step, name: Name) -> str:
    goal, (olds, values, names, inners, _, _) = step.goal, step.arguments
    *needs, changed = step.children
    opening, name = ("", name) if name else pen.named(name, goal.term)
    with pen.calling({each: pen.fresh(VARIABLE_LETTERS) for each in names}):
        meanings = [f"${pen.variable(n)} = {pen(t)}$" for n, t in zip(names, inners, strict=True)]
        equations = [f"${pen.variable(n)} = {pen(t)}$" for n, t in zip(olds, values, strict=True)]
        factors = {value / var(old) for old, value in zip(olds, values, strict=True)}
        how = "after this substitution"
        if len(factors) == 1 and olds[1:] and not names:
            equations = [f"${pen(factors.pop())} = 1$"]
            how = f"with each of ${', '.join(map(pen.variable, olds))}$ multiplied by that"
        lead = "by the conditions," if goal.region.facts else "then"
        return sentences(
            opening,
            f"put {listed(meanings)}." * bool(names),
            f"{lead} {listed(equations)}{_on_faith(*needs)}.",
            _as_new(pen, changed, f"${name}$ {how}", name),
        )


def _expansion(p: Polynomial, letters: Sequence[Term]) -> Term:
    monomials = ((c, zip(letters, powers, strict=True)) for powers, c in p.terms())
    return add(*(mul(num(c), *(t ** int(k) for t, k in powers)) for c, powers in monomials))


def _denominator(goal: Sign) -> Polynomial:
    return Algebra(goal.region).of(goal.term).bottom


@wording("coefficients", gist="the coefficients after a difference substitution")
def coefficients(pen: Pen, step: Step, name: Name) -> str:
    goal, (coordinates, _, cuts) = step.goal, step.arguments
    cones = list(closed_cones(goal, *step.arguments))
    opening, left, name = _left(pen, goal, name)
    live = [cone.quotients[0][0] for cone, reason in cones if not reason]
    polynomials = [p for cone, _ in cones for pair in cone.quotients for p in pair]
    used = [t for i, t in enumerate(coordinates) if any(p.degrees()[i] > 0 for p in polynomials)]
    letters = {t: t if t.op in ("var", "num") else var(pen.fresh(VARIABLE_LETTERS)) for t in used}
    meanings = [f"${pen(letter)} = {pen(t)}$" for t, letter in letters.items() if letter is not t]
    listing = ", ".join(pen(letter) for letter in letters.values() if letter.names)
    is_whole = _denominator(goal).is_constant()
    subject = (
        f"${left}$" if is_whole else f"the numerator of ${left}$, over a positive denominator,"
    )
    sign = "positive" if 1 in name.signs(goal.signs) else "negative"
    scale = name.value(ONE).value
    signs = (
        f"${pen(letter)} {'>' if goal.region.signs(t) == POSITIVE else '≥'} 0$"
        for t, letter in letters.items()
        if letter.names
    )
    weak = all(goal.region.signs(t) != POSITIVE for t in used if t.names)
    known = f"${listing} ≥ 0$" if weak else listed(signs)
    setting = f"put {listed(meanings)}, so that {known}." if meanings else ""
    conclusion = f"so ${left} {pen.relation(name, goal.signs)}$."
    if not goal.term.names or not live or len(goal.signs - ZERO) != 1:
        if live and goal.term.names:
            return f"{pen.claim(goal, name)}, by the signs of coefficients in the certificate."
        found = "then the conditions cannot all hold, as the signs of their coefficients show."
    elif len(cuts) == 1 and is_whole and len(live[0]) <= _MOST_MONOMIALS:
        shown = _expansion(live[0] * scale, [letters.get(t, t) for t in coordinates])
        found, conclusion = f"${left} = {pen(shown)} {pen.relation(name, goal.signs)}$.", ""
    elif len(cuts) == 1:
        terms = counted(len(live[0]), "term")
        found = f"in ${listing}$, {subject} has {terms}, and every coefficient is {sign}."
    else:
        void = f", unless the case contradicts a condition, as {len(cones) - len(live)} do"
        found = (
            f"write {subject} as a form in ${', '.join(map(pen, letters.values()))}$. Compare one "
            "with a multiple of another, make the difference a new variable, and repeat as the "
            f"certificate lists. In each of the {len(cones)} cases every coefficient is {sign}"
            f"{void * (len(live) < len(cones))}."
        )
    return sentences(opening, pen.aside(*step.children), setting, then("then", found), conclusion)


@wording("weighted_jensen", gist="Jensen's inequality")
def weighted_jensen(pen: Pen, step: Step, name: Name) -> str:
    goal, (outer, variable, interval, weights, points, rest) = step.goal, step.arguments
    (shape,), _ = of_kind(step, Convex)
    *needs, last = (each for each in step.children if each is not shape)
    opening, left, name = _left(pen, goal, name)
    concave = coefficient(outer)[0] < 0
    with pen.calling({variable: pen.fresh(VARIABLE_LETTERS)}):
        letter = pen.function(outer, Name("", negated=concave))
        formula = f"${letter}({pen.variable(variable)}) = {pen(letter.value(outer))}$"
        function = f"let {formula} for {pen.range(variable, interval)}."
        curvature = pen.prove(shape, letter, stated=True)
    equal = len(set(weights)) == 1
    weighted = "equal weights" if equal else f"the weights {listed(f'${pen(w)}$' for w in weights)}"
    gap = name.value(rest * side_of(goal))
    bound = f"${left} {pen.relation(name, goal.signs | ZERO).removesuffix(' 0')} {pen(gap)}$"
    jensen = (
        f"by Jensen's inequality for ${letter}$ at {listed(f'${pen(at)}$' for at in points)}, with "
        f"{weighted}, {bound if fits(gap) else f'the sum in ${left}$ has a bound with one root'}."
    )
    like = replace(name, negated=name.negated != (side_of(goal) < 0))
    ending = "" if rest is NOUGHT else _as_new(pen, last, "that bound", like)
    return sentences(opening, function, curvature, pen.aside(*needs), jensen, ending)


@wording("tangent_plane", gist="a tangent plane")
def tangent_plane(pen: Pen, step: Step, name: Name) -> str:
    goal, (smooth, shape, plane) = step.goal, step.children
    opening, name = pen.named(name, goal.term)
    upright = name.over(fmpq(side_of(goal)))
    place = dict(zip(sorted(goal.term.names), map(num, step.arguments[0]), strict=True))
    where = "above" if 1 in name.signs(goal.signs) else "below"
    return sentences(
        opening,
        pen.aside(smooth),
        pen.prove(shape, upright, stated=True),
        f"so it lies {where} its tangent plane at the point with {pen.assignments(place)}, which "
        f"is ${pen(upright.value(plane.goal.term))}$.",
        pen.aside(plane),
        f"hence ${name} {pen.relation(name, goal.signs)}$.",
    )
