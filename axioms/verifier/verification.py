"""Shah and Zhou's six properties of an objective."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from axioms.errors import InputError, stoppable
from axioms.kernel import clock
from axioms.kernel.checker import Step
from axioms.kernel.statements import PROPERTIES
from axioms.kernel.terms import NOUGHT, num
from axioms.prover.guesses.numeric import ladder
from axioms.prover.outcomes import Outcome, settle
from axioms.prover.rounds import new_search
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.notes import notes
from axioms.verifier.objective import Objective, require_objective, statement_of
from axioms.verifier.shapes import with_concavity
from axioms.verifier.verdicts import Report


@stoppable()
def verify(
    objective: Objective, properties: Iterable[str] | str | None = None, *, timeout: float = TIMEOUT
) -> Report:
    """Decide axiom1, axiom2, p1, p2, p3 and convex, or some of them, in `timeout` seconds each."""
    objective, seconds = require_objective(objective), clock.seconds(timeout)
    wanted = PROPERTIES if properties is None else property_names(properties)
    search = new_search()
    outcomes: dict[str, Outcome] = {}
    for name in (name for name in PROPERTIES if name in wanted):
        statement = statement_of(objective, name)
        if statement.obstacle:
            outcomes[name] = Outcome(statement, None, None, statement.obstacle)
        elif name == "p3" and "axiom2" in outcomes and not outcomes["axiom2"].checked:
            outcomes[name] = replace(outcomes["axiom2"], statement=statement)
        else:
            witnesses = list(_theorem_1_points(outcomes)) if name == "convex" else []
            outcomes[name] = settle(statement, seconds, search, witnesses)
            if name == "convex" and outcomes[name].status == "refuted":
                outcomes[name] = with_concavity(outcomes[name], statement.function, seconds, search)
    return Report(statement.function, outcomes, tuple(notes(statement, outcomes)))


def property_names(names: Iterable[str] | str) -> list[str]:
    """Names as people type them: "P1, Axiom 2" is ["p1", "axiom2"]."""
    listed = (
        str(names).split(",")
        if isinstance(names, str) or not isinstance(names, Iterable)
        else names
    )
    cleaned = ["".join(filter(str.isalnum, str(name).lower())) for name in listed]
    cleaned = ["convex" if name == "convexity" else name for name in cleaned if name]
    for name in cleaned or [""]:
        if name not in PROPERTIES:
            raise InputError(f"Unknown property {name!r}. Choose from {', '.join(PROPERTIES)}.")
    return cleaned


def _theorem_1_points(outcomes: Mapping[str, Outcome]) -> Iterator[Step]:
    """Where both axioms hold, Theorem 1's chord for the proved ε, or for ever smaller ones."""
    if all(name in outcomes and outcomes[name].status == "proved" for name in ("axiom1", "axiom2")):
        found = outcomes["axiom1"].step("epsilon")
        for size in found or ladder(16):
            yield "chord", (NOUGHT, NOUGHT), (num(size / 2), num(1 - size / 2)), size
