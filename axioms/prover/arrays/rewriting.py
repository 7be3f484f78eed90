"""Steps that serve any goal about values: to take a guard apart, or to be rid of a product."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from axioms.kernel.arrays import at, bind
from axioms.kernel.goals import About, Along, Convex, Goal, Rising
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.rules.registry import opened
from axioms.kernel.signs import POSITIVE
from axioms.kernel.sums import axis
from axioms.kernel.terms import INDEXED, NOUGHT, ONE, branch, sides, walk
from axioms.prover.arrays.samples import ordered, seems
from axioms.prover.signs.tactics import by_cases
from axioms.prover.state import Attempt, Proof, Search

_FEW = 12  # Entries, for the scalar prover.


def by_rule(search: Search, rule: str, goal: Goal) -> Proof:
    return search.by(goal, rule)


def preparations(search: Search, goal: About) -> Iterator[Attempt]:
    moving = goal.moving if isinstance(goal, Along) else frozenset()
    for sub in reversed(walk(goal.term, lambda sub: sub.op not in INDEXED)):
        is_guard = sub.op == "if" and sub.args[0].indexed and not sub.args[0].names & moving
        if is_guard and (moving or any(atom.op != "index" for atom in atoms_of(*sub.args[1:]))):
            yield partial(by_cases, search, goal, sides(sub)[0])
            break
    for part in (atom for atom in atoms_of(goal.term) if atom.op == "prod"):
        inner, place = opened(goal.region, part.args[0])
        if inner.signs(at(part, place)) == POSITIVE or not isinstance(goal, Convex):
            yield partial(search.by, goal, "product", part)
        elif seems(at(part, place), inner, POSITIVE):
            yield from off_the_ends(search, goal)
            yield partial(search.by, goal, "product", part)
        break


def guards_as_weights(search: Search, goal: Convex) -> Iterator[Attempt]:
    """A sum over some of the places is smooth once it is a sum over all, with weights 1 and 0."""
    for whole in (atom for atom in atoms_of(goal.term) if atom.op == "sum"):
        _, place = opened(goal.region, whole.args[0])
        each = at(whole, place)
        if each.op == "if" and each.names & goal.moving and not each.args[0].names & goal.moving:
            guard, then, otherwise = each.args
            weight = branch(guard, each.value, ONE, NOUGHT)
            weighted = bind("sum", place, weight * then + (ONE - weight) * otherwise)
            yield partial(search.by, goal, "rewrite", whole, weighted)
            return


def off_the_ends(search: Search, goal: Convex) -> Iterator[Attempt]:
    for array in ordered(goal.term.symbols, "array"):
        known = array.value
        if known.name in goal.moving and known.range != known.range.interior:
            yield partial(search.by, goal, "closure", array)
            return


def last_resorts(search: Search, goal: About) -> Iterator[Attempt]:
    """With few entries in all, the scalar prover may do better."""
    if count_of_entries(goal) <= _FEW and not isinstance(goal, Rising):
        yield partial(search.by, goal, "written_out")


def count_of_entries(goal: About) -> float:
    terms = (goal.term, *(fact for fact, _ in goal.region.facts))
    symbols = frozenset().union(*(term.symbols for term in terms))
    if any(symbol.op in ("size", "map") for symbol in symbols):
        return math.inf
    unknown = (s for s in symbols if s.op == "array" and not s.value.values)
    return sum(math.prod(len(axis(length)) for length in array.args) for array in unknown)
