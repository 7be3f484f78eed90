"""Trying to prove and to refute in turn, with growing effort."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, islice

from axioms.kernel.checker import Step
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import (
    Continuous,
    Convex,
    ConvexRegion,
    Defined,
    Goal,
    Has,
    Not,
    NowhereAffine,
    Quasiconvex,
    Rising,
    Semidefinite,
    Sequent,
    Sign,
    Slope,
)
from axioms.kernel.logic import Or
from axioms.prover import properties
from axioms.prover.arrays import constants
from axioms.prover.arrays import tactics as for_arrays
from axioms.prover.arrays import witnesses as in_arrays
from axioms.prover.guesses.numeric import centre
from axioms.prover.shapes import convexity, cuts, moduli, quasiconvexity, regularity, strictness
from axioms.prover.signs.tactics import prove_sign
from axioms.prover.state import Point, Proof, Search, Stuck
from axioms.prover.witnesses import points, refutations, sliding, weights
from axioms.prover.witnesses.quantified import as_failure, as_modulus, as_somewhere, chosen

_HINTS_A_ROUND = 4
_LEAST_ROUNDS = 3


def new_search() -> Search:
    return Search(
        {
            Sign: partial(_prove_sign, prove_sign),
            Defined: regularity.prove_defined,
            Continuous: regularity.prove_continuous,
            Rising: regularity.prove_rising,
            Slope: regularity.prove_slope,
            Convex: convexity.prove_convex,
            ConvexRegion: cuts.prove_convex_region,
            NowhereAffine: strictness.prove_nowhere_affine,
            Quasiconvex: quasiconvexity.prove_quasiconvex,
            Semidefinite: convexity.prove_semidefinite,
            Has: properties.prove_property,
            Not: weights.prove_never_convex,
            Sequent: _prove_sequent,
        },
        {
            **for_arrays.TACTICS,
            Sign: partial(_prove_sign, for_arrays.TACTICS[Sign]),
            Sequent: _prove_sequent,
            Not: _prove_sequent,
        },
    )


def _prove_sign(tactic: Callable[[Search, Sign], Proof], search: Search, goal: Sign) -> Proof:
    if (
        any("′" in name for name in goal.term.names)
        and not goal.region.signs(goal.term) <= goal.signs
    ):
        with suppress(Stuck):
            return search.first(goal, moduli.by_slopes(search, goal))
    return tactic(search, goal)


def _prove_sequent(search: Search, goal: Goal) -> Proof:
    if sliding.is_for_every_modulus(goal):
        with suppress(Stuck):
            return sliding.refute(search, goal)
    if in_arrays.is_about_arrays(goal):
        return in_arrays.witness(search, goal, 1 + search.effort)
    if somewhere := as_somewhere(goal):
        return points.find_point(search, somewhere)
    if modulus := as_modulus(goal):
        ways = [moduli] * (not modulus.region.symbols) + [constants]
        return search.first(
            goal, (partial(way.prove_some_modulus, search, modulus) for way in ways), 0.8
        )
    if failure := as_failure(goal):
        return refutations.refute(search, failure, ())
    return search.first(goal, (partial(search.by, goal, *step) for step in _choices(goal)))


def _choices(goal: Goal) -> list[Step]:
    if isinstance(goal, Sequent) and isinstance(goal.proposition, Or):
        return [("choose", index) for index in range(len(goal.proposition.parts))]
    return []


class Rounds:
    """Tries both verdicts with growing effort. `open` is the goal at which the last proof stuck."""

    def __init__(self, search: Search, most: int | None = None) -> None:
        self.search, self._most = search, most
        self.open: Stuck | None = None

    def _efforts(self) -> Iterable[int]:
        for effort in islice(count(), self._most):
            self.search.begin(effort)
            yield effort
            if effort + 1 >= _LEAST_ROUNDS and not self.search.out_of_budget:
                return

    def _try(self, goals: Sequence[Goal]) -> Proof | None:
        proof: Proof = []
        for goal in goals:
            try:
                proof += self.search.prove(goal)
            except Stuck as stuck:
                self.open = stuck
                return None
            except TooLarge:
                self.open = Stuck(goal)
                return None
        return proof

    def prove(self, *goals: Goal) -> Proof | None:
        for _ in self._efforts():
            if (proof := self._try(goals)) is not None or (self.open and self.open.false):
                return proof
        return None

    def decide(
        self, holds: Sequence[Goal], fails: Goal, witnesses: Iterable[Step] = ()
    ) -> tuple[bool, Proof] | None:
        """Prove all of `holds`, or else `fails`. `witnesses` are refutations to try first."""
        search = self.search
        search.hints.clear()
        options = [([step], search.apply(fails, *step)[0]) for step in _choices(fails)]
        options = options or [([], fails)]
        used: dict[Goal, list[Point]] = {option: [] for _, option in options}
        for effort in self._efforts():
            for choice, option in options:
                if refutation := self._at_a_glance(option, witnesses, first=effort == 0):
                    return False, choice + refutation
            if (proof := self._try(holds)) is not None:
                return True, proof
            out_of_budget = search.out_of_budget
            for choice, option in options:
                search.begin(effort)
                if refutation := self._refute(option, used[option]):
                    return False, choice + refutation
                out_of_budget |= search.out_of_budget
            search.out_of_budget = out_of_budget
        return None

    def _at_a_glance(self, goal: Goal, witnesses: Iterable[Step], *, first: bool) -> Proof | None:
        if first and sliding.is_for_every_modulus(goal):
            with suppress(Stuck, TooLarge), self.search.allowing(self.search.fuel / 2):
                return sliding.refute(self.search, goal)
        if in_arrays.is_about_arrays(goal):
            with suppress(Stuck, TooLarge):
                return in_arrays.witness(self.search, goal, 0) if first else None
            return None
        if first and (somewhere := as_somewhere(goal)):
            with suppress(Stuck, TooLarge):
                return points.at_a_glance(self.search, somewhere)
        if not (failure := as_failure(goal)):
            return None
        place = centre(failure.region)
        for step in witnesses:
            if step[0] == "witness":
                if isinstance(goal, Sequent):
                    place |= {name: at.value for name, at in chosen(goal, step[1]).items()}
                continue
            with suppress(Stuck):
                return refutations.by_witness(self.search, failure, place, step)
        if first or failure.name == "axiom1":
            with suppress(Stuck, TooLarge), self.search.allowing(self.search.fuel / 2):
                return refutations.refute(self.search, failure, ())
        return None

    def _refute(self, goal: Goal, used: list[Point]) -> Proof | None:
        if in_arrays.is_about_arrays(goal) or not (failure := as_failure(goal)):
            with suppress(Stuck):
                return self.search.prove(goal)
            return None
        # Hints in the new variables of a composition say nothing about the old ones.
        names = failure.region.box.keys()
        hints = [hint for hint in self.search.hints if hint not in used and hint.keys() <= names]
        if self.open and self.open.near in hints:
            hints.sort(key=lambda hint: self.open is not None and hint != self.open.near)
        hints = hints[:_HINTS_A_ROUND] or ([] if used else [centre(failure.region)])
        used += hints
        if hints:
            with suppress(Stuck, TooLarge):
                return refutations.refute(self.search, failure, hints)
        if failure.name == "p2":
            with suppress(Stuck, TooLarge):
                return refutations.refute(self.search, failure, (), through="axiom1")
        return None
