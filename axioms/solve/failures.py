"""Witnesses that a property fails for every value in a range of its parameters."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, product
from typing import Any

import numpy as np
from flint import fmpq

from axioms.kernel.checker import Step
from axioms.kernel.goals import Goal, Not, Sequent, Sign
from axioms.kernel.intervals import Infinity
from axioms.kernel.logic import Compare, Domain, Exists, Or
from axioms.kernel.regions import Region
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE
from axioms.kernel.statements.answers import ALONG, INFINITE
from axioms.kernel.terms import HALF, ONE, Term, apply, node, num, substitute, var
from axioms.prover.guesses.numeric import (
    Samples,
    centre,
    denoised,
    estimate,
    has_signs,
    middle,
    to_float,
)
from axioms.prover.guesses.places import within
from axioms.prover.state import Attempt, Proof, Search, Stuck
from axioms.prover.witnesses.chords import axes_and_diagonals
from axioms.solve.cases import Case, Undecided, Unsolved, by_cases
from axioms.solve.lines import Piece, extended
from axioms.solve.margins import Margin
from axioms.solve.numbers import as_float
from axioms.solve.optima import Optimum, optimum
from axioms.solve.tactics import close_by, far_along, with_step

Place = Mapping[str, Term]
_MOST_SPLITS, _MOST_TRIED = 2, 150


def lowest(case: Case, margin: Margin, asked: Sequence[str]) -> Optimum:
    """The infimum of a margin over all else."""
    others = margin.region.names.difference(asked)
    domain = Domain.of(
        margin.region, others, (f for f in margin.region.facts if f[0].names & others)
    )
    return optimum(case, extended(margin.term, domain), domain.ranges)


@dataclass(frozen=True)
class Failures:
    """`turns` are the exact values at which the property turns, and `anchors` points at which it
    only just fails there."""

    margins: Sequence[Margin]
    asked: tuple[str, ...]
    turns: Sequence[Term] = ()
    anchors: Sequence[Place] = ()

    def prove(self, search: Search, goal: Any, splits: int = 0) -> Proof:
        attempts: Iterator[Attempt]
        if isinstance(goal, Sequent) and isinstance(goal.proposition, Or):
            steps = (("choose", index) for index in range(len(goal.proposition.parts)))
            each = partial(self.prove, search, splits=_MOST_SPLITS)
            attempts = chain(
                (partial(with_step, search, goal, s, each) for s in steps),
                self._split(search, goal, splits),
            )
        else:
            attempts = chain(self._attempts(search, goal), self._split(search, goal, splits))
        return search.known(goal) or search.remember(goal, search.first(goal, attempts, 0.8))

    def _split(self, search: Search, goal: Any, splits: int) -> Iterator[Attempt]:
        name = self.asked[0]
        if splits < _MOST_SPLITS and len(self.asked) == 1 and not goal.region.box[name].is_point:
            guard = var(name) - middle(goal.region.box[name].interior)

            def each(part: Goal) -> Proof:
                return (
                    self.prove(search, part, splits + 1)
                    if isinstance(part, Sequent | Not)
                    else search.prove(part)
                )

            yield partial(with_step, search, goal, ("cases", guard, (NEGATIVE, NONNEGATIVE)), each)

    def _attempts(self, search: Search, goal: Any) -> Iterator[Attempt]:
        context = Region(
            {n: i for n, i in goal.region.box.items() if n in self.asked}, goal.region.facts
        )
        trials = self._trials(context)
        fixed = [*self._simple(trials), *self.anchors]
        smalls = [s for turn in self.turns for s in self._smalls(Case(context), turn)]
        yield from self._tested(search, goal, fixed, smalls, trials)
        if self._is_inequality(goal):
            for place, (name, side) in product(self.anchors, product(self._bound(goal), (1, -1))):
                steps = {n: HALF * side * int(n == name) for n in place}
                yield partial(
                    self._guarded, goal, close_by, search, goal, Case(context), place, steps
                )
        for margin in self.margins[:7]:
            tactic = partial(self._at_lowest, search, margin)
            yield partial(
                self._guarded,
                goal,
                by_cases,
                search,
                goal,
                goal.region.names - set(self.asked),
                tactic,
            )
        yield from self._tested(search, goal, self._sliding(fixed, smalls), smalls, trials)
        if self._is_inequality(goal):
            for place in self._paths():
                yield partial(
                    self._guarded,
                    goal,
                    by_cases,
                    search,
                    goal,
                    frozenset(),
                    partial(far_along, search, place=place),
                )
        if isinstance(goal, Not):
            yield from (partial(search.by, goal, *step) for step in self._without_modulus(goal))
            yield partial(search.prove, goal)

    def _without_modulus(self, goal: Not) -> Iterator[Step]:
        if goal.name in ("strongly-convex", "smooth"):
            yield from (("no_modulus", "#k", side) for side in range(1 + (goal.name == "smooth")))

    def _guarded(self, goal: Goal, tactic: Any, *arguments: Any) -> Proof:
        with suppress(Unsolved, Undecided):
            return list(tactic(*arguments))
        raise Stuck(goal)

    def _is_inequality(self, goal: Any) -> bool:
        return (
            isinstance(goal, Sequent)
            and isinstance(goal.proposition, Exists)
            and isinstance(goal.proposition.body, Compare)
        )

    def _bound(self, goal: Any) -> list[str]:
        return list((goal.domain if isinstance(goal, Not) else goal.proposition.domain).variables)

    def _at_lowest(self, search: Search, margin: Margin, goal: Any, case: Case) -> Proof:
        found = lowest(case, margin, self.asked)
        if case.has(found.value, POSITIVE):
            raise Stuck(goal)
        if found.attained:
            chains = self._chains(search, goal, found.place, [])
            return search.first(goal, (partial(search.chain, goal, steps) for steps in chains))
        if self._is_inequality(goal):
            return far_along(search, goal, case, found.place)
        places = ({n: substitute(t, {ALONG: k}) for n, t in found.place.items()} for k in (1, 10))
        chains = (steps for place in places for steps in self._chains(search, goal, place, []))
        return search.first(goal, (partial(search.chain, goal, steps) for steps in chains))

    def _trials(self, context: Region) -> dict[str, np.ndarray]:
        """Values of the parameters, some very near to a turn."""
        samples = Samples(context, sum(map(var, self.asked), ONE))
        columns = dict(samples.columns)
        if len(self.asked) == 1:
            (name,), interval = self.asked, context.box[self.asked[0]]
            near = [as_float(t) + d * s for t in self.turns for d in (1e-2, 1e-4) for s in (1, -1)]
            near = [v for v in near if to_float(interval.low) < v < to_float(interval.high)]
            columns[name] = np.append(columns[name], near)
        mild = np.all([abs(c) <= 50 for c in columns.values()], axis=0)
        kept = within(context, columns)
        kept = np.flatnonzero(kept & mild if (kept & mild).any() else kept)
        return {name: column[kept[:: 1 + len(kept) // 40]] for name, column in columns.items()}

    def _simple(self, trials: dict[str, np.ndarray]) -> Iterator[Place]:
        """Simple points at which some margin is negative for all the trials."""
        count = len(trials[self.asked[0]])
        for margin in self.margins if count else ():
            others = Region({n: i for n, i in margin.region.box.items() if n not in self.asked})
            term = substitute(margin.term, dict.fromkeys(self.asked, 1))
            samples = Samples(others, node("add", (term, *map(var, others.box))))
            size = samples.indices.shape[1]
            every = {n: np.tile(c, count) for n, c in samples.columns.items()}
            every |= {name: np.repeat(column, size) for name, column in trials.items()}
            values = denoised(estimate(margin.term, every))
            fails = ((values < 0) & within(margin.region, every)).reshape(count, size)
            found = samples.indices[:, fails.all(axis=0)]
            for index in np.argsort(samples.complexity(found), kind="stable")[:2]:
                yield {name: num(at) for name, at in samples.place(found[:, index]).items()}

    def _smalls(self, case: Case, turn: Term) -> list[Term]:
        """Terms that are positive in this case, and that vanish as the parameter nears a turn."""
        gap = var(self.asked[0]) - turn
        if case.signs(gap) not in (POSITIVE, NEGATIVE):
            return []
        gap *= min(case.signs(gap))
        small = gap / (gap + 1) / 4
        return [small, small**2, apply("exp", -(gap**-1)) / 4]

    @property
    def _rest(self) -> Region:
        return Region({n: i for n, i in self.margins[0].region.box.items() if n not in self.asked})

    def _sliding(self, fixed: list[Place], smalls: list[Term]) -> Iterator[Place]:
        """Points that slide to an anchor or to an end."""
        rest = self._rest
        for start in [*fixed[-2:], {name: num(at) for name, at in centre(rest).items()}]:
            for small, (name, interval), side in product(smalls, rest.box.items(), (1, -1)):
                end = interval[side < 0]
                yield {**start, name: start[name] + small * side}
                yield {
                    **start,
                    name: small**-1 * -side if isinstance(end, Infinity) else small * side + end,
                }

    def _paths(self) -> Iterator[Place]:
        for (name, interval), side in product(self._rest.box.items(), (1, -1)):
            low, high = (
                INFINITE * e.sign if isinstance(e, Infinity) else num(e) for e in interval[:2]
            )
            start = {n: num(at) for n, at in centre(self._rest).items()}
            yield {**start, name: Piece(low, high, low).path(side)}

    def _tested(
        self,
        search: Search,
        goal: Any,
        places: Any,
        smalls: list[Term],
        trials: dict[str, np.ndarray],
    ) -> Iterator[Attempt]:
        """The witnesses at these places whose subgoals seem to hold."""

        def seems_true(need: Goal) -> bool:
            if not isinstance(need, Sign) or not need.term.names <= trials.keys():
                return True
            values = denoised(estimate(need.term, trials))
            return bool(
                has_signs(values, need.signs).any()
                and not has_signs(values, NONZERO - need.signs).any()
            )

        chains = (steps for place in places for steps in self._chains(search, goal, place, smalls))
        for steps in islice(chains, _MOST_TRIED):
            with suppress(Stuck):
                needs = [goal]
                for step in steps:
                    needs += search.apply(needs.pop(), *step)
                if all(map(seems_true, needs)):
                    yield partial(search.chain, goal, steps)

    def _chains(
        self, search: Search, goal: Any, place: Place, smalls: list[Term]
    ) -> Iterator[list[Step]]:
        at = tuple(place[name] for name in self._bound(goal))
        if isinstance(goal, Sequent):
            with suppress(Stuck):
                last = search.apply(goal, "witness", at)[-1]
                rests = self._chains(search, last, place, smalls) if isinstance(last, Not) else [[]]
                yield from ([("witness", at), *rest] for rest in rests)
            return
        names = self._bound(goal)
        if goal.name == "strongly-convex":
            step = ("no_modulus", "#k", 0)
            rests = self._chains(search, search.apply(goal, *step)[-1], place, smalls)
            yield from ([step, *rest] for rest in rests)
            return
        if goal.name == "convex" and not goal.term.branching:
            yield from (
                [("negative_minor", at, rows)]
                for rows in dict.fromkeys(m.rows for m in self.margins)
                if rows
            )
            return
        for size in (ONE, ONE / 8, *smalls[:2], *smalls[3:5]):
            if goal.name == "increasing":
                for name in names:
                    before = tuple(
                        t - size * int(n == name) for n, t in zip(names, at, strict=True)
                    )
                    yield from ([("drop", start, name, size)] for start in (at, before))
            for way in axes_and_diagonals(names)[:4] if goal.name != "increasing" else ():
                ends = (
                    tuple(t + size * (way.get(n, 0) * s) for n, t in zip(names, at, strict=True))
                    for s in (-1, 1)
                )
                yield [("chord", *ends, fmpq(1, 2))]
