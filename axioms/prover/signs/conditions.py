"""What the conditions say outright: a variable that is defined by its power, and bounds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from flint import fmpq

from axioms.kernel.checker import Step
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import Infinity
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs
from axioms.kernel.terms import Term, base_and_exponent, coefficient, var
from axioms.prover import forms
from axioms.prover.guesses.numeric import simplest, to_float
from axioms.prover.polynomials.constraints import changed
from axioms.prover.polynomials.scatter import scatter
from axioms.prover.state import Proof, Search, Stuck

_FAR = 1e4  # A variable that the conditions let go so far is taken to have no bound.


def _definitions(goal: Sign) -> Iterator[tuple[Term, Term, int, Term]]:
    """Each (fact, v, k, u) where the fact says vᵏ = u, for a u with one sign and no v in it."""
    for fact in (fact for fact, signs in goal.region.facts if signs == ZERO):
        for addend in forms.addends(fact):
            scale, power = coefficient(addend)
            base, k = base_and_exponent(power)
            value = (addend - fact) / scale
            is_power = base.op == "var" and k.q == 1 and k > 1 and base.value not in value.names
            if is_power and goal.region.whole.signs(value) <= NONNEGATIVE:
                yield fact, base, int(k.p), value


def by_definition(search: Search, goal: Sign) -> Proof:
    """From s² = x, put in s = √x, or s = −√x."""
    region = goal.region
    found = sorted(_definitions(goal), key=lambda each: region.box[each[1].value].is_bounded)
    for fact, variable, k, value in found[:1]:
        signs = region.signs(variable)
        if k % 2 == 0 and {-1, 1} <= signs:
            return search.by(goal, "cases", variable, (NEGATIVE, NONNEGATIVE))
        root = value ** fmpq(1, k) * (-1 if k % 2 == 0 and -1 in signs else 1)
        same = Sign(variable - root, region, ZERO)
        sides = (variable, root) if k % 2 or 1 in signs else (-root, -variable)
        search.remember(same, search.by(same, "powers", *sides, k))
        return changed(search, goal, {variable.value: root}, {}, search.prove, fact)
    raise Stuck(goal)


def _bounds(goal: Sign, name: str, upper: bool) -> Iterator[tuple[Term, Signs]]:
    """Ends for a variable, as the conditions seem to allow: a simple one, and one with room."""
    region, sign = goal.region, 1 if upper else -1
    values = scatter(region, goal.term.names).columns[name] * sign
    if values.size < 20 or (top := float(values.max())) > _FAR:
        return
    end, span = region.box[name][upper], min(float(np.ptp(values)), 1 + abs(top))
    if not isinstance(end, Infinity) and to_float(end) * sign - top < span:
        return
    for low, high in ((-1e-9, 0.08), (0.3, 0.6)) if span else ():
        at = simplest(*(fmpq(*(top + k * span).as_integer_ratio()) for k in (low, high))) * sign
        for signs in ((NEGATIVE, NONPOSITIVE) if upper else (POSITIVE, NONNEGATIVE))[bool(at) :]:
            yield var(name) - at, signs


def bounding_steps(search: Search, goal: Sign) -> list[Step]:
    """Steps that narrow the box to where the conditions hold, each with a bound that is proved."""
    names = goal.term.names & frozenset().union(*(fact.names for fact, _ in goal.region.facts))
    steps, narrowed = [], goal
    for name, upper in ((name, upper) for name in sorted(names) for upper in (False, True)):
        options = [("cases", gap, (signs,)) for gap, signs in _bounds(goal, name, upper)]

        def shown(step: Step, within: Sign = narrowed) -> Proof:
            search.by(within, *step, last=lambda _: [])
            return [step]

        try:
            steps += search.first(goal, (partial(shown, step) for step in options), 0.3)
        except Stuck:
            continue
        narrowed = search.apply(narrowed, *steps[-1])[-1]  # type: ignore[assignment]
    return steps


def by_bounds(search: Search, goal: Sign) -> Proof:
    if not (steps := bounding_steps(search, goal)):
        raise Stuck(goal)
    return search.chain(goal, steps)
