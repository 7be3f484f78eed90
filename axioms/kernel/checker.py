"""The one gate: only `check` makes a `Checked`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from axioms.errors import InvalidCertificate
from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.goals import Goal
from axioms.kernel.rules import RULES
from axioms.kernel.statements import Statement

Step = tuple[Any, ...]  # A rule's name, then its arguments.


@dataclass(frozen=True, eq=False)
class Derivation:
    """A goal, the rule that was applied to it, and the derivations of the subgoals that it left."""

    goal: Goal
    rule: str
    arguments: tuple[Any, ...]
    children: list[Derivation] = field(default_factory=list)

    def __iter__(self) -> Iterator[Derivation]:
        """This derivation and all below it, in the order of the steps."""
        stack = [self]
        while stack:
            yield (top := stack.pop())
            stack += reversed(top.children)


@dataclass(frozen=True)
class Checked:
    """A statement that is proved (`holds`) or refuted, with what the check relied on.

    `derivations` has the tree that was checked for each of the statement's goals.
    """

    statement: Statement
    holds: bool
    steps: tuple[Step, ...]
    trusted: tuple[str, ...]
    derivations: tuple[Derivation, ...] = field(compare=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is checked again, so that unpickling is no second gate."""
        return check, (self.statement, self.holds, self.steps)


def subgoals(goal: Goal, step: Step) -> list[Goal]:
    name, *arguments = step
    if not isinstance(goal, RULES[name].goal):
        raise InvalidCertificate(
            f"The rule does not apply to a goal of kind {type(goal).__name__}."
        )
    if goal.region.symbols and not RULES[name].arrays:
        raise InvalidCertificate("The rule does not apply to a goal with arrays.")
    return RULES[name].apply(goal, *arguments)


def close(goals: Sequence[Goal], steps: Sequence[Step]) -> tuple[Derivation, ...]:
    """Apply each step to the first open goal. Return only if that leaves none."""
    roots: list[Derivation] = []
    stack = [(goal, roots) for goal in reversed(goals)]
    for number, step in enumerate(steps, start=1):
        tick()
        try:
            if not stack:
                raise InvalidCertificate("No goal is left for it.")
            goal, siblings = stack.pop()
            siblings.append(derivation := Derivation(goal, step[0], step[1:]))
            stack += [(subgoal, derivation.children) for subgoal in reversed(subgoals(goal, step))]
        except InvalidCertificate as error:
            raise InvalidCertificate(f"Step {number} ({step[0]}) fails. {error}") from None
    if stack:
        raise InvalidCertificate("The evidence ends with goals still open.")
    return tuple(roots)


def check(statement: Statement, holds: bool, steps: Sequence[Step]) -> Checked:
    """Confirm a proof or a refutation, or raise `InvalidCertificate`."""
    try:
        derivations = close(statement.goals(holds), steps)
    except (TooLarge, RecursionError):
        raise InvalidCertificate("The terms are too large.") from None
    trusted = sorted({part for step in steps for part in RULES[step[0]].trusts})
    return Checked(statement, holds, tuple(steps), ("exact rationals", *trusted), derivations)
