"""Whether a set is convex: the prover's cuts, or two points whose midpoint lies outside."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from axioms.kernel import clock
from axioms.kernel.checker import check
from axioms.kernel.goals import Goal, Sequent
from axioms.kernel.logic import Exists, Or, Proposition
from axioms.kernel.regions import Region
from axioms.kernel.signs import ZERO
from axioms.kernel.statements.answers import ConvexSet
from axioms.kernel.terms import ONE, Term, node, num, substitute, var
from axioms.prover.guesses.numeric import Samples, denoised, estimate, has_signs
from axioms.prover.guesses.places import cloud, rounded
from axioms.prover.outcomes import Outcome
from axioms.prover.state import Proof, Search, Stuck
from axioms.solve.equations import solutions
from axioms.solve.numbers import as_float
from axioms.solve.solving import FAILURES, proof_of, reason_for

Place = dict[str, Term]
_MOST_POINTS, _MOST_PAIRS = 400, 6


def _inside(region: Region, columns: dict[str, np.ndarray]) -> np.ndarray:
    met = [has_signs(denoised(estimate(t, columns)), signs) for t, signs in region.facts]
    return np.asarray(np.all(met, axis=0))


def _points(region: Region, effort: int) -> Iterator[Place]:
    """Points that seem to lie in the region, simple ones first. An equation is solved for them."""
    equation = next((fact for fact, signs in region.facts if signs == ZERO), None)
    loose = region.with_facts(fact for fact in region.facts if fact[1] != ZERO)
    for each in dict.fromkeys([region, loose]):
        samples = Samples(each, node("add", (ONE, *map(var, region.box))))
        found = samples.indices[:, samples.inside]
        order = np.argsort(samples.complexity(found), kind="stable")
        places = [
            samples.place(found[:, k]) for k in order[: _MOST_POINTS if each is region else 30]
        ]
        if effort and equation is None:
            columns = cloud(region, ONE)
            for k in range(min(150, len(next(iter(columns.values()))))):
                places += islice(
                    rounded(region, {n: float(c[k]) for n, c in columns.items()}), 3, 4
                )
        for place in ({name: num(at) for name, at in place.items()} for place in places):
            if each is region:
                yield place
                continue
            assert equation is not None
            name = max(equation.names)
            line = substitute(equation, {n: at for n, at in place.items() if n != name})
            for root in islice(solutions(line, name, region.whole), 2):
                if np.isfinite(as_float(root)):
                    yield place | {name: root}


def _pairs(region: Region, moving: frozenset[str], effort: int) -> Iterator[tuple[Place, Place]]:
    places = list(_points(region, effort))
    if len(places) < 2:
        return
    columns = {name: np.array([as_float(place[name]) for place in places]) for name in region.box}
    second, first = np.tril_indices(len(places), -1)
    start = {name: column[first] for name, column in columns.items()}
    end = {
        name: (column[second] if name in moving else start[name])
        for name, column in columns.items()
    }
    middle = {name: start[name] / 2 + end[name] / 2 for name in columns}
    leaves = _inside(region, start) & _inside(region, end) & ~_inside(region, middle)
    for k in np.flatnonzero(leaves)[:_MOST_PAIRS]:
        yield places[first[k]], places[second[k]]


def _in_arrays(search: Search, goal: Sequent) -> Proof:
    """Hunt for each condition's failure at the midpoint in turn."""
    claim = goal.proposition
    assert isinstance(claim, Exists)

    def failing(part: Proposition) -> Proof:
        point, *_ = search.prove(Sequent(Exists(claim.domain, part), goal.region))
        return search.by(goal, *point)

    parts = claim.body.parts if isinstance(claim.body, Or) else (claim.body,)
    return search.first(goal, (partial(failing, part) for part in parts))


def _refutation(statement: ConvexSet, search: Search, goal: Goal) -> Proof:
    assert isinstance(goal, Sequent) and isinstance(goal.proposition, Exists)
    names, function = goal.proposition.domain.variables, statement.function
    if function.symbols:
        return _in_arrays(search, goal)

    def at(first: Place, second: Place) -> Proof:
        place = first | {f"{name}′": value for name, value in second.items()}
        return search.by(goal, "witness", tuple(place[name] for name in names))

    pairs = _pairs(function.region, function.moving, search.effort)
    return search.first(goal, (partial(at, *pair) for pair in pairs))


def decide_set(statement: ConvexSet, seconds: float, search: Search) -> Outcome:
    failure: Exception = Stuck(statement.denial())
    try:
        with clock.limit(seconds):
            premises = proof_of(search, statement.premises(), Search.prove)
            for most, holds in ((1, False), (2, True), (2, False), (6, True)):
                goals = statement.claims() if holds else [statement.denial()]
                try:
                    prove = Search.prove if holds else partial(_refutation, statement)
                    steps = premises + proof_of(search, goals, prove, most)
                    return Outcome(statement, check(statement, holds, steps))
                except (Stuck, clock.TooLarge) as error:
                    failure = error
    except FAILURES as error:
        failure = error
    stuck = failure if isinstance(failure, Stuck) else None
    return Outcome(statement, None, stuck, reason_for(failure, seconds))
