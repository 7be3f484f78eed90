"""For which values of its parameters a property holds: guessed, and then proved range by range."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, product
from typing import Any

from flint import fmpq

from axioms.kernel import clock
from axioms.kernel.calculus import is_affine
from axioms.kernel.checker import check
from axioms.kernel.goals import Convex, Goal, Not, Sequent, Sign
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, Infinity, Interval, meet
from axioms.kernel.logic import Domain
from axioms.kernel.regions import Region
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from axioms.kernel.statements import Formula
from axioms.kernel.statements.answers import When, cases
from axioms.kernel.terms import HALF, NOUGHT, ONE, Term, node, num, substitute, var
from axioms.prover.guesses.numeric import middle, simplest, value_at
from axioms.prover.outcomes import Outcome, settle
from axioms.prover.state import Attempt, Proof, Search, Stuck
from axioms.prover.witnesses.quantified import as_modulus
from axioms.solve.cases import Case, Values, explore
from axioms.solve.equations import solutions
from axioms.solve.failures import Failures, Place, lowest
from axioms.solve.margins import Margin, Sweep, Turn, margins
from axioms.solve.numbers import as_float, recognised
from axioms.solve.simplifying import size
from axioms.solve.solving import FAILURES, proof_of, reason_for
from axioms.solve.tactics import with_step

OPEN = HALF  # The verdict of a case that stays open.
_GAPS = (fmpq(1, 10**6), fmpq(1, 10**4), fmpq(1, 50))


@dataclass(frozen=True)
class Range:
    """The verdict from where the last range ended up to `high`, which is None at the far end.
    `retreats` counts how often it has been drawn back from its ends."""

    verdict: Term
    high: Term | None
    closed: bool = False
    retreats: int = 0


def _verdict(name: str, ranges: list[Range]) -> Term:
    term = ranges[-1].verdict
    for each in reversed(ranges[:-1]):
        assert each.high is not None
        signs = NONPOSITIVE if each.closed else NEGATIVE
        term = node("if", (var(name) - each.high, each.verdict, term), signs)
    return term


def _merged(ranges: list[Range]) -> list[Range]:
    following = [*(each.verdict for each in ranges[1:]), None]
    return [
        each for each, verdict in zip(ranges, following, strict=True) if each.verdict is not verdict
    ]


def _rational(term: Term) -> fmpq:
    return term.value if term.op == "num" else value_at(term, {}, 64) or fmpq(0)


class Finder:
    """`gaps` are left beside a turn that is not proved exactly. The usual ones scale with it, and
    with any others every end is rational."""

    def __init__(self, question: When, search: Search, gaps: Sequence[fmpq] = _GAPS) -> None:
        self.question, self.search, self.gaps = question, search, gaps
        self.margins = [margin for goal in question.where().claims() for margin in margins(goal)]
        self.failures = Failures(self.margins, question.asked)
        self.name = question.asked[0]
        self.interval = question.function.region.box[self.name]

    def status(self, value: Term) -> Term:
        """The verdict at one value."""
        facts = ((var(self.name) - value, ZERO),)
        statement = self.question.where(facts)
        if value.op != "num":
            function = self.question.function
            formula = Formula(substitute(function.formula.written, {self.name: value}))
            modulus = self.question.modulus and substitute(
                self.question.modulus, {self.name: value}
            )
            statement = replace(
                self.question, function=replace(function, formula=formula), modulus=modulus
            ).where()
        outcome = settle(statement, clock.remaining() / 8, self.search, most_rounds=2)
        return {"proved": ONE, "refuted": NOUGHT, "unknown": OPEN}[outcome.status]

    def _exact(self, turn: Turn) -> Term | None:
        scale, holding = max(1, abs(turn.at)), float(turn.holding)
        if abs(holding - turn.at) < 1e-5 * scale:
            slack = fmpq(2, 10**6)  # The finest step of a margin blurs a turn by as much.
            return num(simplest(turn.holding - slack, turn.holding + slack))
        if scale > 1e5:
            return num(round(float(f"{turn.at:.9g}")))
        near = min(1, abs(turn.at) * 10)
        found = chain(recognised(turn.at, 1e-9 * near), self._solved(turn))
        # A turn that is approached only far out is seen short of where it is.
        used = frozenset().union(*(margin.term.names for margin in self.margins))
        if any(not 1e-3 < abs(at) < 100 for name, at in turn.place.items() if at and name in used):
            loose = (
                each for tolerance in (1e-4, 1e-2) for each in recognised(turn.at, tolerance * near)
            )
            found = chain(found, loose, [num(turn.holding)] * (abs(holding - turn.at) < 0.13))
        beyond = (
            t for t in found if (as_float(t) - turn.at) * (holding - turn.at) > -1e-10 * scale
        )
        return next((t for t in beyond if t.op == "num" or self.gaps is _GAPS), None)

    def _solved(self, turn: Turn) -> Iterator[Term]:
        """Where the last point to fail is exact, so is the value at which it does."""
        place = {name: next(recognised(at, 1e-8), NOUGHT) for name, at in turn.place.items()}
        for margin in self.margins:
            for root in islice(
                solutions(substitute(margin.term, place), self.name, margin.region), 4
            ):
                if not root.names and size(root) < 30 and abs(as_float(root) - turn.at) < 1e-8:
                    yield root

    def _anchors(self, turn: Turn, at: Term) -> Iterator[Place]:
        place = {name: value for name, value in turn.place.items() if name != "#"}
        if not turn.place:
            return
        for tolerance in (1e-2, 1e-5):
            options = (islice(recognised(value, tolerance), 2) for value in place.values())
            yield from (
                dict(zip(place, each, strict=True)) for each in islice(product(*options), 3)
            )
        if len(place) == 1:
            ((name, value),) = place.items()
            for margin in self.margins[:2]:
                for root in islice(
                    solutions(substitute(margin.term, {self.name: at}), name, margin.region), 8
                ):
                    if not root.names and abs(as_float(root) - value) < 1e-3:
                        yield {name: root}
        if len(place) == 2 and (last := list(place.values())[1]):
            for ratio in islice(recognised(next(iter(place.values())) / last, 1e-6), 1):
                side = ONE * (1 if last > 0 else -1)
                yield dict(zip(place, (ratio * side, side), strict=True))
        slack = fmpq(1, 10**5)
        exact = {name: fmpq(*value.as_integer_ratio()) for name, value in place.items()}
        yield {
            name: num(simplest(v - abs(v) * slack, v + abs(v) * slack)) for name, v in exact.items()
        }

    def guess(self) -> list[Range]:
        sweep = Sweep(self.margins, self.name, self.question.function.region)
        turns, ranges = sweep.turns(), list[Range]()
        verdict, exact, anchors = NOUGHT if sweep.fails[0] else ONE, list[Term](), list[Place]()
        for turn in turns:
            at = self._exact(turn)
            if at is None:
                low, high = (
                    self._beside(fmpq(*turn.at.as_integer_ratio()), side, self.gaps[0])
                    for side in (-1, 1)
                )
                ranges += [Range(verdict, low, True), Range(OPEN, high)]
            elif at in exact:
                del ranges[-1]
                ranges.append(Range(self.status(at), at, True))
            else:
                there = self.status(at)
                ranges += [Range(verdict, at), Range(ONE if there is OPEN else there, at, True)]
                exact.append(at)
            anchors += self._anchors(turn, at or num(turn.holding))
            verdict = ONE - verdict
        ends = [num(end) for end in self.interval[:2] if not isinstance(end, Infinity)]
        self.failures = replace(self.failures, turns=[*exact, *ends], anchors=anchors)
        return self._checked([*ranges, Range(verdict, None)])

    def _beside(self, value: fmpq, side: int, gap: fmpq) -> Term:
        """A short decimal, a little to one side."""
        grid = gap
        while self.gaps is _GAPS and grid * 10 <= gap * abs(value):
            grid *= 10
        while self.gaps is _GAPS and value and grid > abs(value) / 1000 and grid > gap / 10**6:
            grid /= 10
        return num(((value / grid).ceil() + 1 if side > 0 else (value / grid).floor() - 1) * grid)

    def _checked(self, ranges: list[Range]) -> list[Range]:
        """The margins do not show what is strict, so the prover is asked at one value of each."""
        question = self.question
        is_strict = any(isinstance(g, Sign) and 0 not in g.signs for g in question.where().claims())
        is_plain = not is_strict and not question.wanted.startswith(("strict", "strong", "smooth"))
        for k, each in enumerate(ranges):
            span = self._span(ranges, k)
            if (
                not is_plain
                and question.modulus is None
                and each.verdict is ONE
                and not span.is_empty
            ):
                found = self.status(num(middle(span)))
                ranges[k] = replace(each, verdict=NOUGHT if found is NOUGHT else ONE)
            elif each.verdict is NOUGHT and k and each.high and span.low < span.high:
                # Between two ranges that hold, rounding alone may make a margin of 0 negative.
                is_proved = self.status(num(middle(span))) is ONE
                ranges[k] = replace(each, verdict=ONE if is_proved else NOUGHT)
        return _merged(
            [
                each
                for k, each in enumerate(ranges)
                if not self._span(ranges, k).is_empty or k + 1 == len(ranges)
            ]
        )

    def _span(self, ranges: list[Range], k: int) -> Interval:
        span, before, own = self.interval, ranges[k - 1], ranges[k]
        if k and before.high:
            span = meet(span, Interval(_rational(before.high), INFINITY, before.closed, True))
        if own.high:
            span = meet(span, Interval(MINUS_INFINITY, _rational(own.high), True, not own.closed))
        return span

    def _retreated(self, ranges: list[Range], k: int) -> list[Range]:
        """With a range that was not proved drawn back from its turns, or in the end left open."""
        own, before, span = ranges[k], ranges[:k], self._span(ranges, k)
        if own.retreats == len(self.gaps) or span.is_point or len(ranges) == 1:
            return _merged([*before, replace(own, verdict=OPEN), *ranges[k + 1 :]])
        gap = self.gaps[own.retreats]
        low = self._beside(fmpq(span.low), 1, gap) if k else None
        high = self._beside(fmpq(span.high), -1, gap) if own.high else None
        if not all(span.has(end.value) for end in (low, high) if end) or (
            low and high and low.value >= high.value
        ):
            return _merged([*before, replace(own, verdict=OPEN), *ranges[k + 1 :]])
        parts = [Range(OPEN, low)] if low else []
        parts.append(Range(own.verdict, high, True, own.retreats + 1))
        parts += [replace(own, verdict=OPEN)] if high else []
        return _merged([*before, *parts, *ranges[k + 1 :]])

    def prove(self, search: Search, goal: Any) -> Proof:
        if isinstance(goal, Not) or (isinstance(goal, Sequent) and not as_modulus(goal)):
            return self.failures.prove(search, goal)
        attempts: list[Attempt] = [*self._from_an_end(search, goal), partial(search.prove, goal)]
        for turn in (*self.failures.turns, NOUGHT) if len(self.question.asked) == 1 else ():
            guard = var(self.name) - turn
            if len(signs := goal.region.signs(guard)) > 1 and not any(
                t is guard and 0 not in s for t, s in goal.region.facts
            ):
                parts = tuple(frozenset({sign}) for sign in sorted(signs))

                def each(part: Goal) -> Proof:
                    return (
                        self.prove(search, part)
                        if type(part) is type(goal) and part.region != goal.region
                        else search.prove(part)
                    )

                attempts.append(partial(with_step, search, goal, ("cases", guard, parts), each))
                break
        return search.remember(goal, search.first(goal, attempts, 0.7))

    def _from_an_end(self, search: Search, goal: Goal) -> Iterator[Attempt]:
        """f + p·g is convex from one value of p on if it is so there, and g is convex too."""
        if not isinstance(goal, Convex) or not is_affine(goal.term, frozenset({self.name})):
            return
        interval = goal.region.box[self.name]
        for end, side in ((interval.low, 1), (interval.high, -1)):
            if (
                not interval.is_bounded
                and not isinstance(end, Infinity)
                and self.name in goal.term.names
            ):
                first = substitute(goal.term, {self.name: end})
                slope = substitute(goal.term, {self.name: end + side}) - first
                parts = node("add", (first, node("mul", ((var(self.name) - end) * side, slope))))
                steps = [("rewrite", goal.term, parts), ("combine",), ("combine",)]
                yield partial(search.chain, goal, steps)

    def in_ranges(self) -> tuple[When, Proof]:
        """The answer for one parameter. What is not proved at first is drawn back from its ends."""
        ranges, done = self.guess(), dict[tuple[Goal, ...], Proof]()
        while True:
            statement = replace(self.question, verdict=_verdict(self.name, ranges))
            proof: Proof = []
            for k, (facts, (verdict,)) in enumerate(cases(statement.verdict)):
                goals = tuple(statement.goals_in(facts, verdict))
                try:
                    with clock.limit(clock.remaining() / 4):
                        done[goals] = done.get(goals) or proof_of(self.search, goals, self.prove, 3)
                except FAILURES:
                    clock.tick()
                    ranges = self._retreated(ranges, k)
                    break
                proof += done[goals]
            else:
                return statement, proof

    def in_cases(self) -> tuple[When, Proof]:
        """The answer for several parameters: where the infimum of every margin is ≥ 0."""
        asked, region = self.question.asked, self.question.function.region
        strict = [
            g.term
            for g in self.question.where().claims()
            if isinstance(g, Sign) and 0 not in g.signs
        ]

        def holds(case: Case, margin: Margin) -> bool:
            found = lowest(case, margin, asked)
            is_strict = found.attained and (
                self.question.wanted.startswith("strict")
                or margin.term in strict
                or -margin.term in strict
            )
            return case.has(found.value, POSITIVE if is_strict else NONNEGATIVE)

        def verdict(case: Case) -> Values:
            return (num(int(all(holds(case, margin) for margin in self.margins))),)

        statement = replace(
            self.question, verdict=explore(verdict, Domain.of(region, asked).within(Region({})))[0]
        )
        return statement, proof_of(self.search, statement.claims(), self.prove)


def seen_turn(question: When, search: Search) -> float | None:
    """Where floats see the verdict change, if just once."""
    finder = Finder(question, search)
    turns = Sweep(finder.margins, finder.name, question.function.region).turns()
    return turns[0].at if len(turns) == 1 else None


def find_ranges(
    question: When, seconds: float, search: Search, gaps: Sequence[fmpq] = _GAPS
) -> Outcome:
    if question.function.symbols:
        return Outcome(question, None, reason="A range is sought only for a function of numbers.")
    try:
        with clock.limit(seconds):
            proof_of(search, question.where().premises(), Search.prove)
            finder = Finder(question, search, gaps)
            statement, proof = finder.in_cases() if question.asked[1:] else finder.in_ranges()
            if not statement.claims():
                return Outcome(question, None, reason="No range of values was proved either way.")
            premises = proof_of(search, statement.premises(), Search.prove)
            return Outcome(statement, check(statement, True, premises + proof))
    except FAILURES as error:
        stuck = error if isinstance(error, Stuck) else None
        return Outcome(question, None, stuck, reason_for(error, seconds))
