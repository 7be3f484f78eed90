"""Proofs that a convex function is affine on no segment."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from axioms.kernel.calculus import derivative, determinant, is_affine, second_derivatives
from axioms.kernel.goals import NowhereAffine
from axioms.kernel.rules.strictness import free
from axioms.kernel.terms import NOUGHT, Term, add, first_guard, num, substitute, var
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples, axis
from axioms.prover.guesses.places import equation
from axioms.prover.state import Attempt, Proof, Search
from axioms.prover.witnesses.chords import looks_convex

_MOST_SPLITS = 4


def prove_nowhere_affine(search: Search, goal: NowhereAffine) -> Proof:
    if goal.region.enclose(NOUGHT) is None:
        return search.by(goal, "empty")
    search.burn(1, goal)
    return search.first(goal, _attempts(search, goal), share=0.7)


def _attempts(search: Search, goal: NowhereAffine) -> Iterator[Attempt]:
    term, region, names = goal.term, goal.region, free(goal)
    if found := equation(region, goal.moving):
        yield partial(search.by, goal, "eliminate", *found)
        return
    if len(names) > 1 or term.branching:
        yield from _by_addends(search, goal)
    if guard := first_guard(term):
        yield partial(search.by, goal, "pieces", guard)
        return
    yield partial(search.by, goal, "definite")
    if len(names) == 1:
        second = derivative(derivative(term, names[0]), names[0])
        points = sorted(axis(region.box[names[0]].interior)[0], key=lambda at: at.height_bits())
        for at in points[:6]:
            there = substitute(second, {names[0]: at})
            if Samples(region.uncut(goal.moving), there).signs(there) == {1}:
                yield partial(search.by, goal, "analytic", num(at))
                break
    elif len(region.facts) < _MOST_SPLITS:
        for guard in _flat_places(goal)[:2]:
            yield partial(search.by, goal, "pieces", guard)


def _by_addends(search: Search, goal: NowhereAffine) -> Iterator[Attempt]:
    """Addends in one variable each, or else any one that has them all."""
    term, names, box = goal.term, free(goal), goal.region.uncut(goal.moving)
    if term.op != "add":
        return
    nonaffine = [addend for addend in term.args if not is_affine(addend, goal.moving)]
    alone = [[t for t in nonaffine if t.names & goal.moving == {name}] for name in names]
    options = [tuple(add(*addends) for addends in alone)] if all(alone) and names[1:] else []
    if all(alone):
        options.append(tuple(min(addends, key=lambda t: t.branching) for addends in alone))
    options += [(addend,) for addend in nonaffine if addend.names >= set(names)][:2]
    for addends in dict.fromkeys(options):
        rest = term - add(*addends)
        convex = all(looks_convex(addend, box, goal.moving) for addend in addends)
        if convex and looks_convex(rest, goal.region, goal.moving):
            yield partial(search.by, goal, "strict_sum", addends)


def _flat_places(goal: NowhereAffine) -> list[Term]:
    """Guards at whose zeros the Hessian may be singular or missing: its factors' zeros, and the
    edges."""
    region, names = goal.region, free(goal)
    whole = determinant(second_derivatives(goal.term, names), tuple(range(len(names))))
    guards = [factor for factor, _ in forms.factored(whole, region.interior(names))]
    guards = [guard for guard in guards if is_affine(guard, goal.moving)]
    guards += [fact for fact, signs in region.facts if len(signs) > 1]
    for name in names:
        low, high, low_open, high_open = region.box[name]
        guards += [var(name) - end for end, o in ((low, low_open), (high, high_open)) if not o]
    guards += [var(name) for name in names]
    possible = ((guard, region.signs(guard)) for guard in guards if guard.names & goal.moving)
    return list(dict.fromkeys(guard for guard, signs in possible if 0 in signs and len(signs) > 1))
