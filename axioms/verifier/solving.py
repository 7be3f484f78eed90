"""Questions whose answer is computed, and then proved: a minimum, a conjugate, a prox and so on.

The domain is given as for `decide`, and outside it the function is +∞. With a `claim`, the user's
own formula is decided instead, and the result is a `Verdict`.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from axioms.errors import InputError, either, stoppable
from axioms.kernel import clock
from axioms.kernel.arrays import new_name, over
from axioms.kernel.statements import Function, Shape
from axioms.kernel.statements.answers import (
    Answered,
    Conjugate,
    ConvexSet,
    Extremum,
    Prox,
    Subdifferential,
    When,
)
from axioms.kernel.terms import HALF, NOUGHT
from axioms.prover.natural_domain import natural
from axioms.prover.outcomes import Outcome, settle
from axioms.prover.rounds import new_search
from axioms.prover.state import Search
from axioms.solve.claims import decide_claim
from axioms.solve.range_claims import decide_ranges
from axioms.solve.ranges import find_ranges
from axioms.solve.sets import decide_set
from axioms.solve.solving import solve
from axioms.syntax.claims import read_claim
from axioms.syntax.problems import Problem, elaborate
from axioms.verifier.answers import Answer
from axioms.verifier.asking import ask, doubt_about, function_in, shape_name, statement_in
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.questions import Ranges
from axioms.verifier.readings import under_every_reading, with_one_reading
from axioms.verifier.verdicts import Verdict


@stoppable()
def minimum(
    formula: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    claim: Any = None,
    timeout: float = TIMEOUT,
) -> Any:
    """The global infimum: a formula in the parameters, or else a bracket at most 10⁻⁸ wide."""
    return _extremum(False, _asked(formula, box, where, parameters, wrt), claim, timeout)


@stoppable()
def maximum(
    formula: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    claim: Any = None,
    timeout: float = TIMEOUT,
) -> Any:
    """The global supremum, as `minimum` gives the infimum. Off its domain the function is −∞."""
    return _extremum(True, _asked(formula, box, where, parameters, wrt), claim, timeout)


@stoppable()
def conjugate(
    formula: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    claim: Any = None,
    timeout: float = TIMEOUT,
) -> Any:
    """The supremum of y·x − f(x), as a function of y that is `oo` off its domain."""
    problem, function = _of_one("A conjugate", _asked(formula, box, where, parameters, wrt))
    question = Conjugate(function, dual := _unused(function, "yuz"), NOUGHT)
    if claim is not None:
        question = replace(question, value=read_claim(claim, problem, function, like=[dual]))
    return _answer(question, claim is not None, timeout)


@stoppable()
def prox(
    formula: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    claim: Any = None,
    timeout: float = TIMEOUT,
) -> Any:
    """The x that minimises f(x) + ‖x − v‖²/(2t), as a function of v and t > 0, for a convex f."""
    problem, function = _of_one("A prox", _asked(formula, box, where, parameters, wrt))
    centre, step = _unused(function, "vuz"), _unused(function, "tsh")
    value = over("table", function.arrays[0].args if function.arrays else (), lambda *_: NOUGHT)
    if claim is not None:
        value = read_claim(claim, problem, function, like=[centre], numbers=[step], is_point=True)
    return _answer(Prox(function, centre, step, value), claim is not None, timeout)


@stoppable()
def subdifferential(
    formula: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    claim: Any = None,
    timeout: float = TIMEOUT,
) -> Any:
    """The least and the greatest subgradient of a convex function of one number, at each point.

    A `claim` is a pair of formulas, or one formula if the two are the same.
    """
    problem, function = _of_one("A subdifferential", _asked(formula, box, where, parameters, wrt))
    if function.arrays:
        raise InputError(
            "A subdifferential is an interval of slopes, so it needs a function of one number. "
            "For a sum over entries, ask about one term."
        )
    ends = [NOUGHT, NOUGHT]
    if claim is not None:
        pair = claim if isinstance(claim, tuple | list) else (claim, claim)
        if len(pair) != 2:
            raise InputError("Claim one formula, or two: the least subgradient and the greatest.")
        ends = [read_claim(end, problem, function, moving=True) for end in pair]
    return _answer(Subdifferential(function, *ends), claim is not None, timeout)


@stoppable()
def when(
    formula: Any,
    property: str,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    claim: Any = None,
    timeout: float = TIMEOUT,
) -> Any:
    """For which values of the parameters a formula has a property, or an inequality "holds"."""
    is_claim = isinstance(property, str) and property.strip().lower() == "holds"
    wanted, seconds = "holds" if is_claim else shape_name(property), clock.seconds(timeout)
    problem = ask(formula, box, where, parameters, wrt, claim=is_claim)
    statement, search = statement_in(problem, wanted), new_search()
    function = statement.function
    used = frozenset().union(*(f.written.names for f in (function.formula, *function.where)))
    if not (asked := tuple(name for name in function.parameters if name in used)):
        example = either('--parameter "p=(-oo, oo)"', 'parameters={"p": "(-oo, oo)"}')
        raise InputError(f"The formula has no parameter to ask about. Name one, as in {example}.")
    question = When(function, wanted, asked, HALF)
    if claim is not None:
        question = replace(
            question, verdict=read_claim(claim, problem, function, is_condition=True)
        )
    if doubt := doubt_about(function, seconds, search, getattr(statement, "moving", ())):
        outcome = Outcome(question, None, reason=doubt)
    else:
        outcome = (find_ranges if claim is None else decide_ranges)(question, seconds, search)
    return Answer(outcome) if claim is None else Verdict(outcome)


@stoppable()
def convex_set(
    conditions: Any,
    box: Ranges = None,
    *,
    parameters: Ranges = None,
    wrt: Any = None,
    timeout: float = TIMEOUT,
) -> Verdict:
    """Decide whether the points of the box that meet all the conditions form a convex set."""
    seconds = clock.seconds(timeout)

    def outcome_of(problem: Problem) -> Outcome:
        function = natural(problem.function, problem.unranged)
        if not function.moving:
            raise InputError("The conditions have no variable that moves. Give one a range.")
        return decide_set(ConvexSet(function), seconds, new_search())

    return Verdict(under_every_reading(ask("0", box, conditions, parameters, wrt), outcome_of))


def _function(problem: Problem) -> Function:
    """With the conditions on parameters first, where they say for which values the question is."""
    function = function_in(problem)
    where = sorted(function.where, key=lambda each: bool(each.written.names & function.moving))
    return replace(function, where=tuple(where))


def _asked(*question: Any) -> Problem:
    return with_one_reading(ask(*question))


def _of_one(kind: str, problem: Problem) -> tuple[Problem, Function]:
    problem = elaborate(problem.question, problem.axes, 0)  # A short vector stays a vector.
    function = _function(problem)
    if len(function.moving) > 1:
        raise InputError(
            f"{kind} is of one variable, which may be a vector, and here "
            f"{', '.join(function.variables)} move. Choose one with {either('--wrt', 'wrt')}."
        )
    if any(array.value.structure for array in function.arrays):
        raise InputError(f"{kind} is not computed over symmetric or semidefinite matrices.")
    return problem, function


def _unused(function: Function, letters: str) -> str:
    taken = function.region.names
    return next(
        name for name in (letters[0], new_name(taken | {*"yvt"}, letters[1:])) if name not in taken
    )


def _extremum(largest: bool, problem: Problem, claim: Any, timeout: float) -> Any:
    function = _function(problem)
    value = NOUGHT if claim is None else read_claim(claim, problem, function)
    return _answer(Extremum(function, value, value, largest), claim is not None, timeout)


def _answer(question: Answered, is_claim: bool, timeout: float) -> Answer | Verdict:
    seconds, search = clock.seconds(timeout), new_search()
    if doubt := _doubt(question, seconds, search):
        outcome = Outcome(question, None, reason=doubt)
    else:
        outcome = (decide_claim if is_claim else solve)(question, seconds, search)
    return Verdict(outcome) if is_claim else Answer(outcome)


def _doubt(question: Answered, seconds: float, search: Search) -> str | None:
    """Refuse what cannot be asked, or say why it is not known that it can."""
    function, needs_convexity = question.function, isinstance(question, Prox | Subdifferential)
    doubt_about(function, seconds, search, function.moving if needs_convexity else ())
    if not needs_convexity:
        return None
    convexity = Verdict(settle(Shape(function, "convex"), seconds / 2, search))
    if convexity.status == "refuted":
        raise InputError(
            f"A {question.name} is computed for a convex function, and this one is not convex. "
            f"{convexity.explanation}"
        )
    if convexity.status == "unknown":
        return f"The function was not proved to be convex. {convexity.explanation}"
    return None
