"""Guesses at each kind of answer for a function of numbers, each with the tactics to prove it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, Protocol

from axioms.errors import InputError
from axioms.kernel import clock
from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Goal
from axioms.kernel.logic import constants
from axioms.kernel.regions import Region
from axioms.kernel.statements.answers import (
    INFINITE,
    OTHER,
    SLOPE,
    Answered,
    Conjugate,
    Extremum,
    Prox,
    Subdifferential,
    is_infinite,
)
from axioms.kernel.terms import Term, substitute, var
from axioms.prover.state import Proof, Search
from axioms.solve.cases import Case, Unsolved, Values, explore
from axioms.solve.descent import Descent
from axioms.solve.optima import Optimum
from axioms.solve.simplifying import simplified, size
from axioms.solve.tactics import Tactics

_LONGEST = 60  # A longer closed form for a number says less than its digits do.


class Prover(Protocol):
    def prove(self, search: Search, goal: Goal) -> Proof: ...


class Guess(NamedTuple):
    statement: Answered
    tactics: Prover
    share: float = 1.0  # Of the time that is left.


def context_of(question: Answered) -> Region:
    return question.given.within(constants(question.function.region))


def tactics_for(question: Answered) -> Tactics:
    f = question.function.formula.term
    match question:
        case Extremum(largest=largest):
            return Tactics(-f if largest else f, question.domain)
        case Conjugate(dual=dual):
            return Tactics(f, question.domain, -var(dual) * question.variable)
        case Prox(centre=centre, step=step):
            return Tactics(
                f, question.domain, (question.variable - var(centre)) ** 2 / (var(step) * 2)
            )
    assert isinstance(question, Subdifferential)
    return Tactics(*question.other, known=Optimum(var(SLOPE), {OTHER: question.variable}))


def conjugate(question: Conjugate) -> Iterator[Guess]:
    tactics = tactics_for(question)

    def value(case: Case) -> Values:
        return (simplified(case, -tactics.optimum(case).value),)

    yield Guess(replace(question, value=explore(value, context_of(question))[0]), tactics)


def prox(question: Prox) -> Iterator[Guess]:
    tactics = tactics_for(question)

    def point(case: Case) -> Values:
        if (found := tactics.optimum(case)).value is INFINITE:
            raise InputError(
                "For some values of the parameters the domain is empty, so there is no prox. Add "
                'a condition on the parameters, such as "a <= b".'
            )
        if not found.attained:
            raise InputError(
                "For some points there is no prox: the minimum is approached at an end where the "
                "function jumps, or which its domain leaves out. Close that end, as in [0, oo)."
            )
        return tuple(found.place.values())

    yield Guess(replace(question, value=explore(point, context_of(question))[0]), tactics)


def subdifferential(question: Subdifferential) -> Iterator[Guess]:
    tactics = tactics_for(question)

    def slopes(case: Case) -> Values:
        line, x = tactics.line(case), case(question.variable)
        sides, ends = dict(line.beside(x)), []
        for side in (-1, 1):
            if side not in sides:
                ends.append(INFINITE * side)
            elif sides[side] is sides.get(-side):
                ends.append(
                    simplified(case, substitute(derivative(sides[side].term, OTHER), {OTHER: x}))
                )
            else:
                ends.append(simplified(case, line.slope(sides[side], -side)))
        return (INFINITE, -INFINITE) if ends[0] is INFINITE or ends[1] is -INFINITE else tuple(ends)

    low, high = explore(slopes, context_of(question))
    yield Guess(replace(question, low=low, high=high), tactics)


def extremum(question: Extremum) -> Iterator[Guess]:
    tactics, side = tactics_for(question), -1 if question.largest else 1
    context, kinds = context_of(question), set[bool]()

    def value(case: Case) -> Values:
        found = tactics.optimum(case)
        kinds.update([] if is_infinite(found.value) else [found.attained])
        return (found.value if side > 0 else simplified(case, -found.value),)

    def closed_form() -> Guess:
        (found,) = explore(value, context)
        attained = next(iter(kinds)) if len(kinds) == 1 else None
        return Guess(replace(question, low=found, high=found, attained=attained), tactics)

    def at(found: Optimum, low: Term | None = None, share: float = 0.4) -> Guess:
        low, high = (end * side for end in (low or found.value, found.value)[::side])
        attained = None if is_infinite(found.value) else found.attained
        return Guess(
            replace(question, low=low, high=high, attained=attained),
            replace(tactics, known=found),
            share,
        )

    if context.box:
        yield closed_form()
        return
    descent = Descent(tactics.f, question.function.region)
    far, exact = descent.far(), descent.exact()
    if far and exact and Case(context).below(far.value, exact.value):
        exact = None
    if exact:
        yield at(exact)
    elif not far:
        guess = None
        with (
            suppress(Unsolved, clock.OutOfTime, clock.TooLarge),
            clock.limit(clock.remaining() / 8),
        ):
            guess = closed_form()
        if (
            guess
            and size(guess.statement.answers[0]) < _LONGEST
            and descent.is_lowest(guess.statement.answers[0] * side)
        ):
            yield guess._replace(share=0.3)
    if far:
        yield at(far, share=0.7)
    if bracket := descent.bracket():
        yield at(bracket[1], bracket[0], 1.0)
