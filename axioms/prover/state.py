"""The state of one search: what is proved, what failed, and how much work is left."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel.checker import Step, subgoals
from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.goals import Goal, Sign
from axioms.kernel.terms import Term

Proof = list[Step]
Point = dict[str, fmpq]
Attempt = Callable[[], Proof]
Tactics = Mapping[type, Callable[["Search", Any], Proof]]
# From the top, each goal on the way to an open one, with those of its subgoals that were settled.
Trail = tuple[tuple[Goal, tuple[Goal, ...]], ...]


class Stuck(Exception):
    """A goal stayed open. `near` is where, if known, and `false` says that it fails there."""

    trail: Trail = ()

    def __init__(self, goal: Goal, near: Point | None = None, *, false: bool = False) -> None:
        super().__init__(goal, near)
        self.goal, self.near, self.false = goal, near, false


def _has_branches(goal: Sign) -> bool:
    return goal.term.branching or any(fact.branching for fact, _ in goal.region.facts)


class Search:
    """Goals are tried in rounds of growing effort. What one round proves, the next keeps.

    Work is counted in fuel, about a box a unit, so that a search goes the same way on any machine
    until a time limit ends it.
    """

    def __init__(self, tactics: Tactics, for_arrays: Tactics) -> None:
        self._tactics, self._for_arrays = tactics, for_arrays
        self._proofs: dict[Goal, Proof] = {}
        self._failures: dict[Goal, tuple[int, float, Stuck]] = {}
        self._active: set[Goal] = set()
        self._trail: Trail = ()
        self._granted = False
        self.irreducible: set[Term] = set()
        self.hints: list[Point] = []  # Where goals failed, for those who look for a witness.
        self.current: Stuck | None = None  # Where the work is, should a time limit end it.
        self.depth = 0  # How many derivatives deep the current goal is.
        self.begin(0)

    def begin(self, effort: int) -> None:
        self.effort, self.fuel, self.out_of_budget = effort, 400.0 * 4**effort, False

    def burn(self, amount: float, goal: Goal, near: Point | None = None) -> None:
        self.current = Stuck(goal, near)
        self.current.trail = self._trail
        tick()
        self.fuel -= amount
        if self.fuel < 0:
            self.out_of_budget = True
            raise self.current

    @contextmanager
    def allowing(self, fuel: float) -> Iterator[None]:
        kept = max(0.0, self.fuel - fuel)
        self.fuel -= kept
        try:
            yield
        finally:
            self.fuel = max(0.0, self.fuel) + kept

    @contextmanager
    def granting(self, fuel: float) -> Iterator[None]:
        """Give the block fuel beside the round's. Within another such block it shares that."""
        if self._granted:
            yield
            return
        kept, self.fuel, self._granted = self.fuel, fuel, True
        try:
            yield
        finally:
            self.fuel, self._granted = kept, False

    @property
    def at_top(self) -> bool:
        """Whether the goal in hand is the statement's own inequality, or a case of it."""
        whole = (g for g in self._active if not isinstance(g, Sign) or not _has_branches(g))
        return len(list(whole)) <= 1

    def known(self, goal: Goal) -> Proof | None:
        return self._proofs.get(goal)

    def counterexample(self, goal: Goal) -> Point | None:
        """Where the goal has already been found false."""
        stuck = self._failures[goal][2] if goal in self._failures else None
        return stuck.near if stuck and stuck.false else None

    def remember(self, goal: Goal, proof: Proof) -> Proof:
        self._proofs[goal] = proof
        return proof

    def prove(self, goal: Goal) -> Proof:
        if goal in self._proofs:
            return self._proofs[goal]
        if goal in self._failures:
            effort, fuel, stuck = self._failures[goal]
            if stuck.false or (effort == self.effort and fuel >= self.fuel):
                raise self._noted(stuck)
        if goal in self._active:
            raise Stuck(goal)
        tick()
        fuel = self.fuel
        self._active.add(goal)
        try:
            tactics = self._for_arrays if goal.region.symbols else self._tactics
            if type(goal) not in tactics:
                raise Stuck(goal)
            return self.remember(goal, tactics[type(goal)](self, goal))
        except Stuck as error:
            stuck = Stuck(error.goal, error.near, false=error.false and error.goal == goal)
            stuck.trail = error.trail
            self._failures[goal] = self.effort, fuel, stuck
            raise self._noted(error) from None
        finally:
            self._active.remove(goal)

    def deeper(self, goal: Goal) -> Proof:
        """Prove a goal about a derivative."""
        self.depth += 1
        try:
            return self.prove(goal)
        finally:
            self.depth -= 1

    def _noted(self, stuck: Stuck) -> Stuck:
        if stuck.near and stuck.near not in self.hints:
            self.hints.insert(0 if stuck.false else len(self.hints), stuck.near)
        return stuck.with_traceback(None)

    def apply(self, goal: Goal, *step: Any) -> list[Goal]:
        try:
            return subgoals(goal, step)
        except (InvalidCertificate, TooLarge):
            raise Stuck(goal) from None

    def by(self, goal: Goal, *step: Any, last: Callable[[Any], Proof] | None = None) -> Proof:
        """Apply a rule and prove its subgoals, the last one by `last` if that is given."""
        goals, outer = self.apply(goal, *step), self._trail
        proof = [step]
        try:
            for index, subgoal in enumerate(goals, start=1):
                self._trail = (*outer, (goal, tuple(goals[: index - 1])))
                proof += (last if last and index == len(goals) else self.prove)(subgoal)
        except Stuck as stuck:
            stuck.trail = stuck.trail or self._trail
            raise
        finally:
            self._trail = outer
        return proof

    def chain(self, goal: Goal, steps: Sequence[Step]) -> Proof:
        """Apply each step to the last subgoal of the one before."""
        first, *rest = steps
        return self.by(goal, *first, last=(lambda g: self.chain(g, rest)) if rest else None)

    def first(self, goal: Goal, attempts: Iterable[Attempt], share: float = 0.6) -> Proof:
        """The first attempt that succeeds, each with a share of the fuel that is left."""
        failure = Stuck(goal)
        for attempt in attempts:
            try:
                with self.allowing(self.fuel * share):
                    return attempt()
            except (TooLarge, ArithmeticError):
                continue
            except Stuck as stuck:
                if stuck.false and stuck.goal == goal:
                    raise
                failure = stuck if stuck.near or not failure.near else failure
        raise failure
