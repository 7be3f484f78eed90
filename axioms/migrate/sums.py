"""The evidence of format 2 about sums, whose rules are gone. Nothing here is trusted.

A refutation keeps its witness. A proof is found again, since no step of it fits today's goals.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from axioms.errors import InvalidCertificate
from axioms.kernel.certificates import SIGNATURES, Json
from axioms.kernel.checker import Step
from axioms.kernel.encoding import Reader
from axioms.kernel.goals import Goal, Not, Sequent
from axioms.kernel.logic import Exists
from axioms.kernel.statements import Holds, Shape
from axioms.kernel.terms import NOUGHT, Term, node, num
from axioms.migrate.steps import read_step
from axioms.prover.guesses.numeric import middle
from axioms.prover.rounds import Rounds, new_search
from axioms.prover.state import Stuck

_SIGNATURES = SIGNATURES | {"written_out": (int,)}
_WITNESSES = ("written_out", "choose", "instance", "no_modulus", "chord", "drop", "bend", "example")
_MOST_TERMS = 200


def steps_for_sums(statement: Shape | Holds, holds: bool, evidence: Json) -> list[Step]:
    typed = Reader(evidence.get("terms"))
    rows = [typed(row, list) for row in typed(evidence.get("steps"), list)]
    rounds = Rounds(new_search())
    premises, found = rounds.prove(*statement.premises()), None
    if not holds:
        old = [read_step(typed, row, _SIGNATURES) for row in rows if row and row[0] in _WITNESSES]
        with suppress(Stuck, KeyError, ValueError):
            found = _refutation(rounds, statement, old)
    if not found and (decided := rounds.decide(statement.claims(), statement.denial())):
        found = decided[1] if decided[0] == holds else None
    if premises is None or found is None:
        raise InvalidCertificate("Its evidence about sums could not be translated.")
    return premises + found


def _refutation(rounds: Rounds, statement: Shape | Holds, old: Sequence[Step]) -> list[Step]:
    """The old steps wrote the sums out at some n, in variables such as x[1]."""
    (rule, n), *rest = old
    if rule != "written_out" or not 0 < n <= _MOST_TERMS:
        raise ValueError
    function = statement.function
    entries = {
        symbol.value.name: [f"{symbol.value.name}[{k}]" for k in range(1, n + 1)]
        for symbol in function.symbols
        if symbol.op == "array"
    }
    place = {name: num(middle(interval)) for name, interval in function.region.box.items()}
    for symbol in function.symbols:
        name = symbol.value.name
        place |= dict.fromkeys(entries.get(name, ()), num(middle(symbol.value.range)))
        if symbol.op != "array":  # A map was the identity.
            identity = node("list", tuple(num(k + 1) for k in range(n)))
            place[name] = identity if symbol.axes else num(n)
    place |= {step[1]: num(step[2]) for step in rest if step[0] == "instance"}

    def at(names: Mapping[str, Term], values: Mapping[str, Term]) -> tuple[Term, ...]:
        return tuple(
            node("list", tuple(values[e] for e in entries[name]))
            if name in entries
            else values[name]
            for name in names
        )

    def point(goal: Not, coordinates: Sequence[Term]) -> dict[str, Term]:
        names = sorted(each for name in goal.moving for each in entries.get(name, [name]))
        return dict(zip(names, coordinates, strict=True))

    def steps(goal: Goal, pending: Sequence[Step]) -> list[Step]:
        step: tuple[Any, ...]
        if isinstance(goal, Sequent) and isinstance(goal.proposition, Exists):
            step = ("witness", at(goal.proposition.domain.variables, place))
        elif not isinstance(goal, Sequent | Not):
            return rounds.prove(goal) or []
        else:
            (rule, *arguments), *pending = pending
            step = (rule, *arguments)
            if isinstance(goal, Not) and rule in ("chord", "drop"):
                names, start = goal.domain.variables, point(goal, arguments[0])
                if rule == "chord":
                    step = (
                        rule,
                        at(names, start),
                        at(names, point(goal, arguments[1])),
                        arguments[2],
                    )
                else:
                    moved = next((a for a in entries if arguments[1] in entries[a]), arguments[1])
                    rise = {**dict.fromkeys(start, NOUGHT), arguments[1]: arguments[2]}
                    step = (rule, at(names, start), moved, *at({moved: NOUGHT}, rise))
        needs = rounds.search.apply(goal, *step)
        proofs = [steps(need, pending) for need in needs]
        if not all(proofs):
            raise Stuck(goal)
        return [step, *(each for proof in proofs for each in proof)]

    return steps(statement.denial(), [step for step in rest if step[0] != "instance"])
