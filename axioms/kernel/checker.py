"""The one gate: only `check` makes a `Checked`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from axioms.errors import InvalidCertificate
from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.goals import Goal
from axioms.kernel.rules import RULES
from axioms.kernel.statements import Statement

Step = tuple[Any, ...]  # A rule's name, then its arguments.


@dataclass(frozen=True)
class Checked:
    """A statement that is proved (`holds`) or refuted, with what the check relied on."""

    statement: Statement
    holds: bool
    steps: tuple[Step, ...]
    trusted: tuple[str, ...]


def subgoals(goal: Goal, step: Step) -> list[Goal]:
    name, *arguments = step
    if not isinstance(goal, RULES[name].goal):
        raise InvalidCertificate(
            f"The rule does not apply to a goal of kind {type(goal).__name__}."
        )
    return RULES[name].apply(goal, *arguments)


def close(goals: Sequence[Goal], steps: Sequence[Step]) -> None:
    """Apply each step to the first open goal. Return only if that leaves none."""
    stack = list(reversed(goals))
    for number, step in enumerate(steps, start=1):
        tick()
        try:
            if not stack:
                raise InvalidCertificate("No goal is left for it.")
            stack += reversed(subgoals(stack.pop(), step))
        except InvalidCertificate as error:
            raise InvalidCertificate(f"Step {number} ({step[0]}) fails. {error}") from None
    if stack:
        raise InvalidCertificate("The evidence ends with goals still open.")


def check(statement: Statement, holds: bool, steps: Sequence[Step]) -> Checked:
    """Confirm a proof or a refutation, or raise `InvalidCertificate`."""
    try:
        close(statement.goals(holds), steps)
    except (TooLarge, RecursionError):
        raise InvalidCertificate("The terms are too large.") from None
    trusted = sorted({part for step in steps for part in RULES[step[0]].trusts})
    return Checked(statement, holds, tuple(steps), ("exact rationals", *trusted))
