"""Questions about any formula: a shape property, or an inequality.

The domain is `box`, such as {"x": "(0, oo)"}, cut by the conditions in `where`. A name with no
range ranges over all reals. Proved means for all values of the `parameters`, and a refutation
names some.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from axioms.formulas.inputs import read_problem
from axioms.kernel import clock
from axioms.kernel.statements import Holds, Shape
from axioms.prover.outcomes import Outcome, settle
from axioms.prover.rounds import new_search
from axioms.verifier.asking import as_claim, as_function, doubt_about, modulus_of, shape_name
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.shapes import settle_shape
from axioms.verifier.verdicts import Verdict

Ranges = Mapping[Any, Any] | None


def decide(
    formula: Any,
    property: str,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    modulus: Any = None,
    timeout: float = TIMEOUT,
) -> Verdict:
    """Decide whether a formula has a shape property, such as "concave" or "log-convex".

    "strongly-convex" and "smooth" take a `modulus`. Without one they claim that some modulus works,
    and `witness["modulus"]` is the best that is proved; that search takes at most three timeouts.
    """
    name, problem = shape_name(property), read_problem(formula, box, where, parameters)
    return _answer(Shape(as_function(problem), name, modulus_of(modulus)), timeout)


def convex(
    formula: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    timeout: float = TIMEOUT,
) -> Verdict:
    """Decide whether a formula is convex, jointly in the variables of the box."""
    return decide(formula, "convex", box, where=where, parameters=parameters, timeout=timeout)


def prove(
    inequality: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    timeout: float = TIMEOUT,
) -> Verdict:
    """Decide an inequality such as "log(1 + x) <= x", a chain of them, or an identity with ==."""
    problem = read_problem(inequality, box, where, parameters, claim=True)
    return _answer(as_claim(problem), timeout)


def _answer(statement: Shape | Holds, timeout: float) -> Verdict:
    search, seconds = new_search(), clock.seconds(timeout)
    if doubt := doubt_about(statement.function, seconds, search, getattr(statement, "moving", ())):
        return Verdict(Outcome(statement, None, reason=doubt))
    if isinstance(statement, Shape):
        return Verdict(settle_shape(statement, seconds, search))
    return Verdict(settle(statement, seconds, search))
