"""Questions about any formula: a shape property, or an inequality.

The domain is `box`, such as {"x": "(0, oo)"}, cut by the conditions in `where`. A name with no
range is taken wherever the formula has a value. Proved means for all values of the `parameters`,
and a refutation names some. With `wrt`, such as "x" or ["w", "b"], every other name is a parameter.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from axioms.errors import stoppable
from axioms.kernel import clock
from axioms.kernel.statements import Shape
from axioms.prover.outcomes import Outcome, settle
from axioms.prover.rounds import new_search
from axioms.syntax.problems import Problem
from axioms.verifier.asking import ask, doubt_about, shape_name, statement_in
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.readings import under_every_reading
from axioms.verifier.shapes import with_best_modulus
from axioms.verifier.verdicts import Verdict

Ranges = Mapping[Any, Any] | None


@stoppable()
def decide(
    formula: Any,
    property: str,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    modulus: Any = None,
    timeout: float = TIMEOUT,
) -> Verdict:
    """Decide whether a formula has a shape property, such as "concave" or "log-convex".

    "strongly-convex", "smooth" and "lipschitz" take a `modulus`, which may be a formula in the
    parameters. Without one they claim that some modulus works, and `witness["modulus"]` is the one
    that is proved. For a formula in numbers, the search for the best takes at most three timeouts.
    """
    name, seconds = shape_name(property), clock.seconds(timeout)
    problem = ask(formula, box, where, parameters, wrt, modulus=modulus, seconds=seconds)
    return _answer(problem, name, seconds)


def convex(
    formula: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    timeout: float = TIMEOUT,
) -> Verdict:
    """Decide whether a formula is convex, jointly in the variables of the box."""
    return decide(
        formula, "convex", box, where=where, parameters=parameters, wrt=wrt, timeout=timeout
    )


@stoppable()
def prove(
    inequality: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    timeout: float = TIMEOUT,
) -> Verdict:
    """Decide an inequality such as "log(1 + x) <= x", a chain of them, or an identity with ==."""
    seconds = clock.seconds(timeout)
    problem = ask(inequality, box, where, parameters, wrt, claim=True, seconds=seconds)
    return _answer(problem, "holds", seconds)


def _answer(problem: Problem, wanted: str, seconds: float) -> Verdict:
    def outcome_of(reading: Problem) -> Outcome:
        statement, search = statement_in(reading, wanted), new_search()
        moving = getattr(statement, "moving", ())
        if doubt := doubt_about(statement.function, seconds, search, moving):
            return Outcome(statement, None, reason=doubt)
        outcome = settle(statement, seconds, search)
        if isinstance(statement, Shape):
            return with_best_modulus(statement, outcome, seconds, search)
        return outcome

    return Verdict(under_every_reading(problem, outcome_of))
