"""The steps of formats 1 and 2 in today's rules. Each choice of a value is now a `witness`.

Nothing here is trusted: the kernel checks the steps that come out.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel.certificates import SIGNATURES, Json
from axioms.kernel.checker import Step, close, subgoals
from axioms.kernel.encoding import Reader
from axioms.kernel.goals import Goal, Not, Sequent
from axioms.kernel.logic import Exists
from axioms.kernel.statements import Statement
from axioms.kernel.terms import Term, num, substitute
from axioms.prover.guesses.numeric import middle
from axioms.prover.rounds import Rounds, new_search

# The rules that are gone, with the types of their arguments.
RETIRED: dict[str, tuple[Any, ...]] = {
    "instance": (str, fmpq),
    "throughout": (),
    "example": (tuple[Term, ...],),
    "modulus": (fmpq,),
}
# The rules that are now a use of another: the types of their arguments, and how that use begins.
_RESTATED: dict[str, tuple[tuple[Any, ...], Step]] = {
    "widen": ((), ("forget", ())),
    "thin": ((Term,), ("countable_level",)),
    "bend": ((tuple[Term, ...], tuple[str, ...]), ("negative_minor",)),
}
_ON_THE_WAY = ("choose", "proposition_2", "no_modulus")
_REFUTING = ("chord", "drop", "negative_minor", "rise", "tilt", "curve", "pairs")


def steps_of(statement: Statement, holds: bool, evidence: Json) -> list[Step]:
    typed, rows = Reader(evidence.get("terms")), Reader([])(evidence.get("steps"), list)
    return with_witnesses(statement.goals(holds), [read_step(typed, row) for row in rows])


def read_step(typed: Reader, row: Any, signatures: Mapping[str, Any] = SIGNATURES) -> Step:
    match row:
        case [str(rule), *_] if rule in _RESTATED:
            kinds, start = _RESTATED[rule]
            return *start, *typed.step(row, {rule: kinds})[1:]
    return typed.step(row, {**signatures, **RETIRED})


def with_witnesses(goals: Sequence[Goal], steps: Sequence[Step]) -> list[Step]:
    """Old steps for a statement's goals. Only the last of those ever had a quantifier."""
    goal, own = goals[-1], (*RETIRED, *_ON_THE_WAY, *_REFUTING)
    start = next((k for k, step in enumerate(steps) if step[0] in own), None)
    if start is None or not isinstance(goal, Sequent | Not):
        return list(steps)
    done, rest = list(steps[:start]), list(steps[start:])
    if rest[0][0] == "choose":
        done.append(rest.pop(0))
        goal = subgoals(goal, done[-1])[-1]
    if isinstance(goal, Sequent) and isinstance(goal.proposition, Exists):
        rest = _as_one_witness(goal.proposition, rest)
    return done + _mended(goal, rest)


def _as_one_witness(claim: Exists, steps: list[Step]) -> list[Step]:
    """A variable that the old steps left free could have any value."""
    place = {name: num(middle(interval)) for name, interval in claim.domain.ranges}
    names, kept = list(claim.domain.variables), []
    for rule, *arguments in steps:
        if rule == "instance":
            place[arguments[0]] = num(arguments[1])
        elif rule == "example":
            place.update(zip(names, arguments[0], strict=False))
        elif rule == "modulus":
            place.update(dict.fromkeys(names, num(arguments[0])))
        elif rule != "throughout":
            kept.append((rule, *arguments))
    if place.keys() != set(names):
        raise InvalidCertificate("A value is given to no variable of the statement.")
    return [("witness", tuple(place[name] for name in names)), *(_put(s, place) for s in kept)]


def _put(value: Any, place: dict[str, Term]) -> Any:
    if type(value) is tuple:
        return tuple(_put(item, place) for item in value)
    return substitute(value, place) if isinstance(value, Term) else value


def _closes(goal: Goal, steps: Sequence[Step]) -> bool:
    with suppress(InvalidCertificate):
        return bool(close([goal], steps))
    return False


def _mended(goal: Goal, steps: list[Step]) -> list[Step]:
    """The steps if they still close the goal. Otherwise their witness stands, and the prover
    supplies the side conditions, which are now listed otherwise."""
    if _closes(goal, steps):
        return steps
    if not isinstance(goal, Sequent | Not):
        ends = (steps[k:] for k in range(len(steps)))
        return next((end for end in ends if _closes(goal, end)), None) or _proved(goal)
    if not steps:
        raise InvalidCertificate("The evidence ends with goals still open.")
    *needs, last = subgoals(goal, steps[0])
    return [steps[0], *(s for need in needs for s in _proved(need)), *_mended(last, steps[1:])]


def _proved(goal: Goal) -> list[Step]:
    if (proof := Rounds(new_search(), 3).prove(goal)) is None:
        raise InvalidCertificate("The witness does not meet its conditions.")
    return proof
