"""Proofs of an answer's goals: a bound by a tangent, and its sharpness by a point or a path."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from axioms.kernel.calculus import derivative, is_affine
from axioms.kernel.goals import Goal, Sequent, Sign
from axioms.kernel.intervals import Infinity
from axioms.kernel.logic import Compare, Domain, Exists, Or
from axioms.kernel.regions import Region
from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE, ZERO
from axioms.kernel.statements.answers import ALONG, BOUND, SLACK, SLOPE, is_infinite
from axioms.kernel.terms import (
    BRANCHES,
    HALF,
    NOUGHT,
    ONE,
    Term,
    add,
    apply,
    primitive,
    resolve,
    sides,
    substitute,
    var,
    walk,
)
from axioms.prover.forms import addends
from axioms.prover.state import Attempt, Proof, Search, Stuck
from axioms.prover.witnesses.chords import looks_convex
from axioms.solve.cases import Case, Unsolved, by_cases
from axioms.solve.limits import growth, has_value, limit_along
from axioms.solve.lines import Line, Piece, extended
from axioms.solve.optima import FAR, Optimum, optimum

_MOST_ORDER = 6


def with_step(search: Search, goal: Goal, step: tuple[Any, ...], each: Any) -> Proof:
    """The step, and `each` subgoal's proof."""
    return [step, *(s for subgoal in search.apply(goal, *step) for s in each(subgoal))]


def exactly(search: Search, goal: Goal) -> Proof:
    """A bound that is tight is most often an identity."""
    with suppress(Stuck):
        if isinstance(goal, Sign) and goal.term.names and not goal.term.branching:
            return search.by(goal, "identity")
    return search.prove(goal)


def _positive(goal: Sequent, place: Mapping[str, Term]) -> tuple[tuple[Term, ...], Term]:
    """A path's coordinates, and the term that is to be positive somewhere on it."""
    claim = goal.proposition
    assert isinstance(claim, Exists) and isinstance(claim.body, Compare)
    term = substitute(claim.body.term, place) * max(claim.body.signs - ZERO)
    return tuple(place[name] for name in claim.domain.variables), term


def far_along(search: Search, goal: Sequent, case: Case, place: Mapping[str, Term]) -> Proof:
    """Show that a sign is taken far along a path."""
    path, term = _positive(goal, place)
    term = case.resolved(term, FAR)
    found = growth(case, term)
    if side := case.sign(found.limit):
        if side < 0:
            raise Stuck(goal)
        return search.by(goal, "approach", ALONG, path, found.scale, found.form)
    # The largest parts cancel, so the rest is bounded by a guess.
    value, s = limit_along(case, term), var(ALONG)
    guesses = [(ONE, value - s**-1), (ONE, value - s**-HALF * 10)]
    if is_infinite(value):
        scale, fixed = apply("log", s), add(*(t for t in addends(term) if ALONG not in t.names))
        guesses = [(scale, (fixed - 10) / scale + HALF / 2)]
    return search.first(
        goal, (partial(search.by, goal, "approach", ALONG, path, *g) for g in guesses)
    )


def close_by(
    search: Search, goal: Sequent, case: Case, start: Mapping[str, Term], steps: Mapping[str, Term]
) -> Proof:
    """Show that a sign is taken a little way from a point, within one step of it."""
    s = var(ALONG)
    path, term = _positive(goal, {name: at + steps[name] * s for name, at in start.items()})
    slope = form = case.resolved(term, {ALONG: HALF})
    if not has_value(case, form, ALONG, NOUGHT, smooth=True):
        return far_along(search, goal, case, {n: at + steps[n] / s for n, at in start.items()})
    for order in range(_MOST_ORDER + 1):
        if (side := case.sign(substitute(slope, {ALONG: 0}))) > 0:
            return search.by(goal, "nearby", ALONG, path, form, order)
        if side:
            break
        slope = derivative(slope, ALONG)
    raise Stuck(goal)


@dataclass(frozen=True)
class Tactics:
    """For goals that turn on where f + `tilt` is lowest on a domain.

    That is computed in each case, unless it is `known`. `numbers` are tried for a slack, a bound or
    a slope that is to exist, as in a refutation.
    """

    f: Term
    domain: Domain
    tilt: Term = NOUGHT
    known: Optimum | None = None
    numbers: tuple[Term, ...] = ()
    _found: dict[Region, Optimum] = field(default_factory=dict, init=False, compare=False)

    @property
    def moving(self) -> frozenset[str]:
        return frozenset(self.domain.variables)

    def at(self, values: Mapping[str, Term], numbers: tuple[Term, ...]) -> Tactics:
        """The same at these values of the parameters."""
        conditions = tuple((substitute(t, values), signs) for t, signs in self.domain.conditions)
        known = self.known and replace(
            self.known, place={n: substitute(t, values) for n, t in self.known.place.items()}
        )
        f, tilt = (substitute(term, values) for term in (self.f, self.tilt))
        return Tactics(f, replace(self.domain, conditions=conditions), tilt, known, numbers)

    def optimum(self, case: Case) -> Optimum:
        if self.known:
            return self.known
        box = {n: i for n, i in case.region.box.items() if n not in (SLACK, BOUND)}
        term = case(extended(self.f + self.tilt, self.domain))
        if (key := Region(box, (*case.region.facts, (term, ZERO)))) not in self._found:
            self._found[key] = optimum(
                Case(Region(box, case.region.facts)), term, self.domain.ranges
            )
        return self._found[key]

    def line(self, case: Case) -> Line:
        return Line(case, extended(self.f, self.domain), *self.domain.ranges[0])

    def prove(self, search: Search, goal: Goal) -> Proof:
        if isinstance(goal, Sign) and goal.signs == NONNEGATIVE and goal.term.names & self.moving:
            attempts: list[Attempt] = [
                partial(self._in_cases, search, goal, self._bound),
                partial(search.prove, goal),
            ]
            return search.first(goal, attempts, 0.9)
        if not isinstance(goal, Sequent):
            return search.prove(goal)
        claim, each = goal.proposition, partial(self.prove, search)
        if isinstance(claim, Exists) and claim.domain.variables.keys() != self.moving:
            steps = (("witness", (number,)) for number in self.numbers)
            return search.first(goal, (partial(with_step, search, goal, s, each) for s in steps))
        tactic = self._choose if isinstance(claim, Or) else self._reach
        attempts = [partial(self._in_cases, search, goal, tactic)]
        return search.first(
            goal, attempts + [partial(search.prove, goal)] * (not goal.region.box), 0.9
        )

    def _in_cases(self, search: Search, goal: Goal, tactic: Any) -> Proof:
        try:
            if goal.region.enclose(NOUGHT) is None:
                return search.by(goal, "empty")
            return by_cases(search, goal, self.moving, partial(tactic, search))
        except Unsolved:  # A case with no samples may have no points.
            return search.by(goal, "empty")

    def _choose(self, search: Search, goal: Sequent, case: Case) -> Proof:
        assert isinstance(goal.proposition, Or)
        if goal.region.box:
            self.optimum(case)  # Its cases come before the choice.
        steps = (("choose", index) for index in range(len(goal.proposition.parts)))
        each = partial(self.prove, search)
        return search.first(goal, (partial(with_step, search, goal, s, each) for s in steps), 0.9)

    def _reach(self, search: Search, goal: Sequent, case: Case) -> Proof:
        found, claim = self.optimum(case), goal.proposition
        assert isinstance(claim, Exists) and isinstance(claim.body, Compare)
        if self.tilt is NOUGHT and found.value.op == "var" and found.value.value == SLOPE:
            return self._leave(search, goal, case, *found.place.values())
        if found.attained:
            point = tuple(found.place[name] for name in claim.domain.variables)
            return search.by(goal, "witness", point, last=partial(exactly, search))
        if 0 in claim.body.signs:
            raise Stuck(goal)
        return far_along(search, goal, case, found.place)

    def _leave(self, search: Search, goal: Sequent, case: Case, at: Term) -> Proof:
        """A slope that is no subgradient fails a little way to one side."""
        ((name, _),), attempts = self.domain.ranges, []
        for side, piece in self.line(case).beside(case(at)):
            end = piece.end(side)
            step = ONE * side if is_infinite(end) else (end - case(at)) / 2
            attempts.append(partial(close_by, search, goal, case, {name: case(at)}, {name: step}))
        return search.first(goal, attempts, 0.9)

    def _bound(self, search: Search, goal: Sign, case: Case) -> Proof:
        if goal.region.signs(goal.term) <= goal.signs or not (found := self.optimum(case)).attained:
            return search.prove(goal)
        if len(self.domain.ranges) > 1:
            return search.first(goal, self._planes(search, goal, found.place), 0.9)
        fixed = (
            sides(t)[0] for t in walk(goal.term) if t.op in BRANCHES and not t.names & self.moving
        )
        for guard in (guard for guard in fixed if not guard.branching):
            if resolve(goal.term, guard, signs := case.signs(guard)) is not goal.term:
                return search.by(
                    goal,
                    "cases",
                    guard,
                    (signs,),
                    last=lambda rest: self._bound(search, rest, case),
                )
        ((name, at),), line = found.place.items(), self.line(case)
        if not line.looks_convex():
            return search.prove(goal)
        beside = dict(line.beside(at := case(at)))
        if len(beside) == 1 or beside[1] is beside[-1]:
            return self._tangent(search, goal, self.f, line, at, next(iter(beside.values())))
        scale, guard = primitive(var(name) - at)
        parts = (NONPOSITIVE, NONNEGATIVE)[:: 1 if scale > 0 else -1]
        needed, *halves = search.apply(goal, "cases", guard, parts)
        proof = [("cases", guard, parts), *search.prove(needed)]
        for half, signs, side in zip(halves, parts, (-1, 1), strict=True):
            proof += self._tangent(
                search, half, resolve(self.f, guard, signs), line, at, beside[side]
            )
        return proof

    def _tangent(
        self, search: Search, goal: Any, bowl: Term, line: Line, at: Term, piece: Piece
    ) -> Proof:
        name, interval = line.name, line.interval
        is_corner = at in line.corners or any(line.case.vanishes(at - end) for end in line.corners)
        if is_affine(bowl, self.moving) or (
            is_corner and not has_value(line.case, piece.term, name, at, smooth=True)
        ):
            return search.prove(goal)
        walls = []
        for side in (-1, 1):
            end = piece.end(side)
            is_open = end.op == "num" and not interval.has(end.value)
            if not is_infinite(end) and not is_open and not line.case.vanishes(at - end):
                walls.append((end - var(name)) * side)
        return search.by(
            goal,
            "tangent",
            bowl,
            (name,),
            (at,),
            piece.term,
            tuple(walls),
            last=partial(exactly, search),
        )

    def _planes(self, search: Search, goal: Sign, place: Mapping[str, Term]) -> Iterator[Attempt]:
        if self.f.branching or not looks_convex(self.f, goal.region, self.moving):
            return
        names = tuple(sorted(self.moving))
        walls = [
            (var(name) - end) * side
            for name, interval in self.domain.ranges
            for end, side in ((interval.low, 1), (interval.high, -1))
            if not isinstance(end, Infinity) and (place[name] - end) is not NOUGHT
        ]
        for each in dict.fromkeys([(), tuple(walls)]):
            yield partial(
                search.by,
                goal,
                "tangent",
                self.f,
                names,
                tuple(map(place.get, names)),
                self.f,
                each,
            )
