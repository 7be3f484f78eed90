"""Deciding whether a given formula is the answer."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product
from typing import Any

import numpy as np
from flint import fmpq

from axioms.errors import InputError
from axioms.kernel import clock
from axioms.kernel.checker import Step, check
from axioms.kernel.goals import Goal, Sequent, Sign
from axioms.kernel.logic import Domain, Or
from axioms.kernel.regions import Region
from axioms.kernel.statements.answers import BOUND, INFINITE, SLACK, Answered, is_infinite
from axioms.kernel.terms import ONE, Term, node, num, replace, substitute, var
from axioms.prover.arrays.samples import size_near
from axioms.prover.arrays.witnesses import as_term
from axioms.prover.guesses.numeric import Samples, estimate, middle, simplest, value_at
from axioms.prover.guesses.places import Solved
from axioms.prover.outcomes import Outcome
from axioms.prover.state import Point, Proof, Search, Stuck
from axioms.solve.cases import Case
from axioms.solve.guesses import Prover, tactics_for
from axioms.solve.solving import FAILURES, guessed, proof_of, proved, reason_for
from axioms.solve.tactics import Tactics, with_step
from axioms.solve.values import Numbers

_MOST_PLACES = 4
_SIMPLE = [fmpq(k, 2) for k in (0, 1, -1, 2, -2, 4, -4, 6, -6)]


def _places(claim: Answered, truth: Answered | None, region: Region) -> Iterator[Point]:
    """Simple points of the region, at which the claim seems to differ from the guess if any."""
    solved = Solved.of(region, frozenset(region.box))
    samples = Samples(solved.region, node("add", (ONE, *map(var, solved.region.box))))
    differs = np.full(samples.inside.shape, truth is None)
    columns = {**samples.columns, INFINITE.value: np.full(samples.inside.shape, np.inf)}
    for own, other in zip(claim.answers, truth.answers, strict=True) if truth else ():
        with np.errstate(all="ignore"):
            first, second = (estimate(solved.term(term), columns) for term in (own, other))
            noise = np.nan_to_num(abs(first[0] - first[1]) + abs(second[0] - second[1]))
            differs |= abs(first[0] - second[0]) > 100 * noise + 1e-13
    found = samples.indices[:, differs & samples.inside]
    for index in np.argsort(samples.complexity(found), kind="stable")[:_MOST_PLACES]:
        yield solved.lift(samples.place(found[:, index]))


def _numbers(claim: Answered, truth: Answered | None, place: dict[str, Term]) -> tuple[Term, ...]:
    """Values for a slack, a bound or a slope that may show the claim wrong at this point."""
    case = Case(Region({}))
    terms = [t for each in (truth, claim) if each for t in each.answers]
    finite = [t for t in (case.resolved(substitute(t, place)) for t in terms) if not is_infinite(t)]
    values = [value_at(term, {}, 64) or fmpq(0) for term in finite]
    gaps = {abs(a - b) for a in values for b in values} - {fmpq(0)}
    slacks = [simplest(gap / 4, gap / 2) for gap in sorted(gaps)] or [fmpq(1, 1000)]
    bound = fmpq(max(map(abs, values), default=fmpq(100)).ceil() + 1)
    return tuple(dict.fromkeys([*map(num, slacks), *finite, num(bound), num(-bound)]))


def _arrays(claim: Answered, truth: Answered | None, domain: Domain) -> Iterator[dict[str, Term]]:
    """Small arrays of simple numbers, at which the claim seems to differ from the guess."""
    generator, ranges = np.random.default_rng(0), dict(domain.ranges)

    def drawn(variable: Term, sizes: dict[Term, Term]) -> Any:
        interval = variable.value.range if variable.axes else ranges[variable.value]
        values = [float(v) for v in (*_SIMPLE, middle(interval)) if interval.has(v)]
        lengths = [int(replace(n, sizes).value) for n in variable.args]
        if variable.axes and variable.value.structure:
            return np.diag(abs(generator.choice(values, lengths[0])) + 1)
        return generator.choice(values, lengths).tolist()

    for count, _ in product((1, 2, 3), range(30)):
        clock.tick()
        sizes = {s: num(size_near(s, count)) for s in domain.symbols if s.op == "size"}
        variables = {name: v for name, v in domain.variables.items() if v not in sizes}
        values = {name: drawn(variable, sizes) for name, variable in variables.items()}
        point = Numbers(variables, values, frozenset())
        if next(point.outside(domain), None) is None:
            found = [point.value(each.answers[0]) for each in (claim, truth) if each]
            if len(found) == 1 or not np.allclose(*found):
                exact = {name: as_term(value) for name, value in values.items()}
                yield exact | {size.value.name: value for size, value in sizes.items()}


def _at_fixed_sizes(numbers: tuple[Term, ...], search: Search, goal: Goal) -> Proof:
    each = partial(_at_fixed_sizes, numbers, search)
    if not isinstance(goal, Sequent):
        return search.prove(goal)
    steps: list[Step] = [("witness", (number,)) for number in numbers]
    if isinstance(goal.proposition, Or):
        steps = [("choose", index) for index in range(len(goal.proposition.parts))]
    elif not goal.proposition.domain.variables.keys() <= {SLACK, BOUND}:
        return search.prove(goal)
    return search.first(goal, (partial(with_step, search, goal, step, each) for step in steps))


def _refutation(
    claim: Answered, truth: Answered | None, tactics: Prover | None, search: Search, goal: Goal
) -> Proof:
    assert isinstance(goal, Sequent)
    if isinstance(goal.proposition, Or):
        steps = (("choose", index) for index in range(len(goal.proposition.parts)))
        each = partial(_refutation, claim, truth, tactics, search)
        return search.first(
            goal, (partial(with_step, search, goal, step, each) for step in steps), 0.9
        )
    domain = goal.proposition.domain

    if claim.function.symbols:
        close = partial(_at_fixed_sizes, (num(fmpq(1, 1000)), num(1000)), search)
        points = (
            tuple(map(place.get, domain.variables))
            for place in islice(_arrays(claim, truth, domain), _MOST_PLACES)
        )
        return search.first(
            goal, (partial(with_step, search, goal, ("witness", p), close) for p in points), 0.9
        )

    def at(point: Point) -> Proof:
        place = {name: num(point[name]) for name in domain.variables}
        assert isinstance(tactics, Tactics)
        own = tactics.at(place, _numbers(claim, truth, place))
        return with_step(
            search, goal, ("witness", tuple(place.values())), partial(own.prove, search)
        )

    return search.first(
        goal, (partial(at, p) for p in _places(claim, truth, domain.within(goal.region))), 0.9
    )


def _premises(claim: Answered, search: Search) -> Proof:
    try:
        return proof_of(search, claim.premises(), Search.prove)
    except Stuck as stuck:
        if not stuck.false or not stuck.near or not isinstance(stuck.goal, Sign):
            raise
        place = ", ".join(
            f"{name} = {at}" for name, at in stuck.near.items() if name in stuck.goal.term.names
        )
        raise InputError(
            f"The claim has no value at {place}. Give it a case for there, as in "
            '"y*log(y) - y if y > 0 else 0 if y == 0 else oo".'
        ) from None


def decide_claim(claim: Answered, seconds: float, search: Search) -> Outcome:
    """A guess at the true answer shows where to look for a witness, and how to prove the claim."""
    truth = None
    tactics: Prover | None = None if claim.function.symbols else tactics_for(claim)
    try:
        with clock.limit(seconds):
            premises = _premises(claim, search)
            with suppress(*FAILURES, InputError, StopIteration), clock.limit(seconds / 3):
                truth, tactics, _ = next(guessed(claim))
            with suppress(*FAILURES), clock.limit(clock.remaining() / 2):
                refute = partial(_refutation, claim, truth, tactics)
                steps = proof_of(search, [claim.denial()], refute, 2)
                return Outcome(claim, check(claim, False, premises + steps))
            return proved(claim, search, tactics.prove if tactics else Search.prove)
    except FAILURES as error:
        stuck = error if isinstance(error, Stuck) else None
        return Outcome(claim, None, stuck, reason_for(error, seconds))
