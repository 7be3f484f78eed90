"""Refutations of claims about arrays, from what a hunt finds."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from flint import fmpq

from axioms.atoms.floats import Floats
from axioms.kernel.goals import Goal, Not, Sequent
from axioms.kernel.logic import Exists
from axioms.kernel.regions import Region
from axioms.kernel.terms import Term, node, num
from axioms.prover import forms
from axioms.prover.arrays.facts import has_calls
from axioms.prover.arrays.hunting import Exact, Target, hunt, with_sign
from axioms.prover.arrays.samples import Points
from axioms.prover.state import Proof, Search, Stuck
from axioms.prover.witnesses.quantified import as_failure, as_somewhere

_TIGHT = ("strictly-convex", "strongly-convex")
_BY_CHORDS = ("convex", "quasiconvex", "increasing", *_TIGHT)
_MOST_TRIED = 6


def is_about_arrays(goal: Goal) -> bool:
    """Whether the goal asks for a witness, on a region with symbols."""
    view = as_somewhere(goal) or as_failure(goal)
    return bool(view and view.region.symbols)


def witness(search: Search, goal: Goal, effort: int) -> Proof:
    if (claim := as_somewhere(goal)) and not has_calls(claim.term, claim.region):
        target = with_sign(claim.term, claim.signs, claim.region)
    elif (failure := as_failure(goal)) and failure.name in _BY_CHORDS:
        target = against(failure.name, failure.term, failure.region, failure.moving)
    else:
        raise Stuck(goal)
    pairs = islice(hunt(target, effort), _MOST_TRIED)
    return search.first(goal, (partial(_at, search, *pair, goal) for pair in pairs))


def against(shape: str, term: Term, region: Region, moving: frozenset[str]) -> Target:
    """The ends of a segment on which the term lacks a shape."""

    def every(start: Points, end: Points, compare: Any) -> Any:
        found = (compare(start.values[name], end.values[name]) for name in moving)
        return np.hstack([each.reshape(start.count, -1) for each in found]).all(axis=1)

    def score(start: Points, end: Points) -> Floats:
        middle, scale = start.toward(end, moving, 0.5), start.scale(term) + end.scale(term)
        if shape == "quasiconvex":
            gap = middle(term) - np.maximum(start(term), end(term))
        elif shape == "increasing":
            gap = np.where(every(start, end, np.less_equal), start(term) - end(term), np.nan)
        else:
            gap = middle(term) - (start(term) + end(term)) / 2
        usable = start.inside & middle.inside & end.inside & ~every(start, end, np.equal)
        return np.where(usable, gap / scale, np.nan)

    return Target(region, moving, score, shape in _TIGHT, None if shape == "increasing" else term)


def as_term(value: Any) -> Term:
    if np.ndim(value):
        return node("list", tuple(map(as_term, value)))
    fraction = Fraction(np.asarray(value).item())
    return num(fmpq(fraction.numerator, fraction.denominator))


def _coordinates(names: Mapping[str, Term], values: Exact) -> tuple[Term, ...]:
    return tuple(as_term(values[name]) for name in names)


def _at(search: Search, start: Exact, end: Exact, goal: Goal) -> Proof:
    last = partial(_at, search, start, end)
    if isinstance(goal, Sequent) and isinstance(goal.proposition, Exists):
        point = _coordinates(goal.proposition.domain.variables, start)
        return search.by(goal, "witness", point, last=last)
    if not isinstance(goal, Not):
        return search.prove(goal)
    names = goal.domain.variables
    first, second = (_coordinates(names, point) for point in (start, end))
    if goal.name == "strongly-convex":
        return search.by(goal, "no_modulus", *forms.fresh(goal.region), 0, last=last)
    if goal.name != "increasing":
        return search.by(goal, "chord", first, second, fmpq(1, 2))
    # Where several names rise, one of them makes the term fall on the way.
    attempts, way = [], dict(start)
    for name in (name for name in names if np.any(start[name] != end[name])):
        step = ("drop", _coordinates(names, way), name, as_term(end[name] - start[name]))
        attempts.append(partial(search.by, goal, *step))
        way[name] = end[name]
    return search.first(goal, attempts)
