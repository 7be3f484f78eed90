"""Sums of values of one function: by Jensen's inequality, or else by a tangent at equality."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from flint import fmpq

from axioms.kernel.calculus import derivative
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import hull
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import side_of
from axioms.kernel.terms import (
    NOUGHT,
    ONE,
    Term,
    add,
    apply,
    coefficient,
    mul,
    num,
    rebuilt,
    substitute,
    var,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples
from axioms.prover.polynomials.scatter import scatter
from axioms.prover.polynomials.tangents import on_diagonal
from axioms.prover.signs.conditions import bounding_steps
from axioms.prover.signs.substitution import range_of
from axioms.prover.state import Attempt, Proof, Search, Stuck

Values = list[tuple[Term, Term]]  # The weight and the point of each value of a function.


def _separated(term: Term, name: str) -> tuple[Term, list[str]] | None:
    """A function of `name`, and the variables at which the term adds its values to a constant."""
    parts: dict[str, list[Term]] = {}
    for addend in forms.addends(term):
        if len(addend.names) == 1:
            parts.setdefault(min(addend.names), []).append(addend)
    functions = {substitute(add(*own), {each: var(name)}) for each, own in parts.items()}
    return (functions.pop(), sorted(parts)) if len(functions) == 1 and len(parts) > 1 else None


def _sums(goal: Sign, name: str) -> Iterator[tuple[Term, Values]]:
    """Each function whose values, with weights of one sign, are some of the term's addends."""
    term, points = goal.term * side_of(goal), scatter(goal.region, goal.term.names)
    if found := _separated(term, name):
        scale, function = coefficient(found[0])
        yield function * (scale / abs(scale)), [(num(abs(scale)), var(each)) for each in found[1]]
    groups: dict[Term, Values] = {}
    for addend in forms.addends(term):
        for factor in addend.args if addend.op == "mul" else (addend,):
            if factor.names and factor.op in FUNCTIONS:
                weight = addend / factor
                for sign in signs if len(signs := points.signs(weight)) == 1 else ():
                    function = rebuilt(factor, [var(name)]) * sign
                    groups.setdefault(function, []).append((weight * sign, factor.args[0]))
    yield from ((function, values) for function, values in groups.items() if len(values) > 1)


def _by_jensen(search: Search, goal: Sign, outer: Term, name: str, values: Values) -> Proof:
    region, (weights, places) = goal.region, zip(*values, strict=True)
    total = add(*weights)
    mean = add(*(weight * at for weight, at in values)) / total
    rest = goal.term * side_of(goal) + total * substitute(outer, {name: mean})
    rest -= add(*(weight * substitute(outer, {name: at}) for weight, at in values))
    seen = scatter(region, goal.term.names).signs(rest)
    # A rest that varies is a second problem, and seldom an easier one.
    if -1 in seen or (1 in seen and not _is_constant(goal, rest)):
        raise Stuck(goal)
    interval = reduce(hull, (range_of(at, region) for at in places))
    first = min(places[0].names)
    walls = [
        at for fact, _ in region.facts if fact.names == {first} for at in forms.roots(fact, first)
    ]
    if walls and interval.low == 0 and all(at.op == "var" for at in places):
        # The interval needs rational ends, so measure in units of an end such as π.
        outer, interval = (
            substitute(outer, {name: walls[0] * var(name)}),
            interval._replace(high=fmpq(1), high_open=False),
        )
        places = tuple(at / walls[0] for at in places)
    curvature = derivative(derivative(outer, name), name)
    if -1 in Samples(Region({name: interval}), curvature).signs(curvature):
        raise Stuck(goal)
    return search.by(goal, "weighted_jensen", outer, name, interval, weights, places, rest)


def _is_constant(goal: Sign, term: Term) -> bool:
    values = scatter(goal.region, goal.term.names).values(term)
    return bool(values.size and values.max() - values.min() < 1e-7 * abs(values).max())


def _constraints(goal: Sign, name: str, names: list[str]) -> Iterator[tuple[Term, Term]]:
    """Each g for which a fact bounds Σ g(xᵢ), with the x at which all can be equal on its edge."""
    for fact, _ in goal.region.facts:
        if fact.names != set(names):
            continue
        found, product = _separated(fact, name), mul(*map(var, names))
        if found and not (fact - add(*(substitute(found[0], {name: var(n)}) for n in names))).names:
            level = found[0]
        elif any(coefficient(t)[1] is product for t in forms.addends(fact)) and len(fact.args) == 2:
            level = apply("log", var(name))
        else:
            continue
        if at := on_diagonal(fact, goal.region, names):
            yield level, at


def _by_tangent(search: Search, goal: Sign, name: str, f: Term, g: Term, at: Term) -> Proof:
    """f(x) ≥ f(a) + λ·(g(x) − g(a)) for each variable, with the λ that makes it tangent at a."""
    term, names, region = goal.term * side_of(goal), sorted(goal.term.names), goal.region
    slope = substitute(derivative(f, name) / derivative(g, name), {name: at})
    gap = f - substitute(f, {name: at}) - slope * (g - substitute(g, {name: at}))
    gaps = [substitute(gap, {name: var(each)}) for each in names]
    levels = add(*(substitute(g, {name: var(each)}) - substitute(g, {name: at}) for each in names))
    rest = forms.expanded(term - add(*gaps) - slope * levels, region)
    addends = [t for t in (rest, *gaps, slope * levels) if t is not NOUGHT]
    points = scatter(region, goal.term.names)
    if rest.names or not points.size or any(-1 in points.signs(addend) for addend in addends):
        raise Stuck(goal)
    step = ("decomposition", ONE, tuple(addends))
    for need in search.apply(goal, *step):
        if isinstance(need, Sign) and need.term in gaps:
            is_general = -1 not in Samples(region.whole, need.term).signs(need.term)
            steps = [] if is_general else bounding_steps(search, need)
            search.remember(need, search.chain(need, [*steps, ("forget", ())]))
    return search.by(goal, *step)


def attempts(search: Search, goal: Sign) -> Iterator[Attempt]:
    (name,) = forms.fresh(goal.region)
    found = _separated(goal.term * side_of(goal), name)
    if found and not derivative(derivative(found[0], name), name).names:
        return  # A quadratic has a shorter proof by squares.
    if found or not forms.is_algebraic(goal.term):
        for outer, values in _sums(goal, name):
            yield partial(_by_jensen, search, goal, outer, name, values)
    if found and set(found[1]) == goal.term.names:
        for level, at in _constraints(goal, name, found[1]):
            yield partial(_by_tangent, search, goal, name, found[0], level, at)
