"""From a question to an answer that the kernel has checked, within a time limit."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from axioms import printing
from axioms.errors import InvalidCertificate
from axioms.kernel import clock
from axioms.kernel.checker import check
from axioms.kernel.goals import Goal
from axioms.kernel.statements import Statement
from axioms.kernel.statements.answers import Answered, Conjugate, Extremum, Prox, Subdifferential
from axioms.prover.outcomes import Outcome
from axioms.prover.state import Proof, Search, Stuck
from axioms.solve import guesses
from axioms.solve.cases import Unsolved
from axioms.solve.guesses import Guess
from axioms.solve.vectors.guesses import guess as of_an_array

_GUESSERS: dict[type, Callable[[Any], Iterator[Guess]]] = {
    Extremum: guesses.extremum,
    Conjugate: guesses.conjugate,
    Prox: guesses.prox,
    Subdifferential: guesses.subdifferential,
}
_MOST_EFFORT = 6
FAILURES = (
    Unsolved,
    Stuck,
    InvalidCertificate,
    clock.OutOfTime,
    clock.TooLarge,
    RecursionError,
    ArithmeticError,
)


def guessed(question: Answered) -> Iterator[Guess]:
    guess = of_an_array if question.function.symbols else _GUESSERS[type(question)]
    return guess(question)


def proof_of(
    search: Search,
    goals: Sequence[Goal],
    prove: Callable[[Search, Goal], Proof],
    most: int = _MOST_EFFORT,
) -> Proof:
    """Each goal in turn, with growing effort. Raises `Stuck` at one that stays open."""
    proof: Proof = []
    for goal in goals:
        for effort in range(most):
            search.begin(effort)
            try:
                proof += prove(search, goal)
                break
            except Stuck as stuck:
                if (
                    effort + 1 == most
                    or (stuck.false and stuck.goal == goal)
                    or (effort and not search.out_of_budget)
                ):
                    raise
    return proof


def proved(statement: Statement, search: Search, prove: Callable[[Search, Goal], Proof]) -> Outcome:
    steps = proof_of(search, statement.premises(), Search.prove)
    steps += proof_of(search, statement.claims(), prove)
    return Outcome(statement, check(statement, True, steps))


def reason_for(error: Exception, seconds: float) -> str:
    if isinstance(error, clock.OutOfTime):
        return f"The time limit of {seconds:g} s ended the search."
    if isinstance(error, Unsolved):
        return str(error)
    return (
        "No proof of it was found."
        if isinstance(error, Stuck | InvalidCertificate)
        else "The terms grew too large."
    )


def solve(question: Answered, seconds: float, search: Search) -> Outcome:
    """The first guess that is proved. An unknown has the last one for its statement, if any."""
    outcome = Outcome(question, None, reason="No guess was found, exactly or in floats.")
    with clock.limit(seconds):
        try:
            for statement, tactics, share in guessed(question):
                try:
                    with clock.limit(clock.remaining() * share):
                        return proved(statement, search, tactics.prove)
                except FAILURES as error:
                    stuck = error if isinstance(error, Stuck) else None
                    guess = f"The guess was: {printing.predicate(statement):.300}."
                    outcome = Outcome(
                        statement,
                        None,
                        stuck,
                        f"{guess} {reason_for(error, seconds)}",
                    )
        except FAILURES as error:
            if outcome.statement is question:
                outcome = Outcome(question, None, reason=reason_for(error, seconds))
    return outcome
