"""From a statement to what the kernel confirms of it, within a time limit."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from axioms.errors import InvalidCertificate
from axioms.kernel import clock
from axioms.kernel.checker import Checked, Step, check
from axioms.kernel.statements import Entails, Function, Statement
from axioms.prover.domain import refuse_undefined
from axioms.prover.rounds import Rounds
from axioms.prover.state import Proof, Search, Stuck

Status = Literal["proved", "refuted", "unknown"]


@dataclass(frozen=True)
class Outcome:
    """What the kernel confirmed or, if nothing, where and why the search ended."""

    statement: Statement
    checked: Checked | None
    stuck: Stuck | None = None
    reason: str = ""
    # Further checked statements that bear on this one, such as the modulus that is refuted.
    beside: tuple[Checked, ...] = ()
    seconds: float = 10.0  # The time limit of the search, which its printing keeps too.

    @property
    def status(self) -> Status:
        return "unknown" if not self.checked else "proved" if self.checked.holds else "refuted"

    def steps(self, rule: str) -> list[tuple[Any, ...]]:
        """The arguments of each use of a rule."""
        return [step[1:] for step in self.checked.steps if step[0] == rule] if self.checked else []

    def step(self, rule: str) -> tuple[Any, ...] | None:
        return next(iter(self.steps(rule)), None)


def settle(
    statement: Statement,
    seconds: float,
    search: Search,
    witnesses: Iterable[Step] = (),
    most_rounds: int | None = None,
) -> Outcome:
    """`witnesses` are refutations to try first, each after the `witness` for its parameters."""
    rounds, reason = Rounds(search, most_rounds), "The search ran out of rules to try."
    search.current = None  # The search may have served another property.
    try:
        with clock.limit(seconds):
            found = _evidence(statement, rounds, witnesses)
            if found:
                return Outcome(statement, check(statement, *found), seconds=seconds)
    except clock.OutOfTime:
        reason = f"The time limit of {seconds:g} s ended the search."
    except (RecursionError, OverflowError, clock.TooLarge):
        reason = "The terms grew too large."
    except (InvalidCertificate, Stuck) as error:
        reason = f"The kernel did not accept the prover's evidence. {error}"
    return Outcome(statement, None, rounds.open or search.current, reason, seconds=seconds)


def _evidence(
    statement: Statement, rounds: Rounds, witnesses: Iterable[Step]
) -> tuple[bool, Proof] | None:
    if isinstance(statement, Entails):
        return True, _entailment(rounds.search, statement)
    preamble = rounds.prove(*statement.premises())
    if preamble is None:
        if isinstance(function := getattr(statement, "function", None), Function):
            ability = statement.roles.ability if hasattr(statement, "roles") else None
            refuse_undefined(function, rounds.search, ability=ability)
        return None
    rounds.open = None
    if (denial := statement.denial()) is None:
        proof = rounds.prove(*statement.claims())
        return None if proof is None else (True, preamble + proof)
    found = rounds.decide(statement.claims(), denial, witnesses)
    return (found[0], preamble + found[1]) if found else None


def _entailment(search: Search, statement: Entails) -> Proof:
    """Use each assumption where its hints say, and leave the rest to Z3."""
    *definitions, goal = statement.goals(True)
    proof = [step for definition in definitions for step in search.prove(definition)]
    for index, assumption in enumerate(statement.assumptions):
        for values in assumption.at:
            proof.append(("hypothesis", index, values))
            *needed, goal = search.apply(goal, *proof[-1])
            proof += [step for need in needed for step in search.prove(need)]
    return [*proof, ("polynomial",)]
