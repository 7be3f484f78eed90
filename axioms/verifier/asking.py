"""A user's arguments as the kernel's statements. What cannot be asked is refused here."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from numbers import Real
from typing import Any

from axioms.errors import FormulaError, InputError, either
from axioms.formulas.inputs import read_problem
from axioms.formulas.ranges import parse_rational
from axioms.formulas.statements import read_claim, read_function
from axioms.formulas.translation import Translation
from axioms.kernel import clock
from axioms.kernel.statements import PROPERTIES, SHAPES, Function, Holds
from axioms.kernel.terms import Term, num
from axioms.prover.domain import refuse_undefined
from axioms.prover.regions import is_inhabited, refuse_nonconvex
from axioms.prover.state import Search

_SYNONYMS = {
    "nondecreasing": "increasing",
    "nonincreasing": "decreasing",
    "lipschitzsmooth": "smooth",
    "lipschitzgradient": "smooth",
    "lsmooth": "smooth",
    "smoothness": "smooth",
}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def shape_name(given: Any) -> str:
    """A property as people type it: "Quasi-convexity" and "log concave" are understood."""
    if not isinstance(given, str):
        raise InputError(f'A property is text, such as "concave", not {given!r:.60}.')
    typed = _letters(given).replace("convexity", "convex").replace("concavity", "concave")
    typed = typed.replace("strictcon", "strictlycon").replace("strongcon", "stronglycon")
    names = {_letters(name): name for name in SHAPES} | _SYNONYMS
    if typed in names:
        return names[typed]
    if typed in PROPERTIES:
        call = either("axioms verify", "verify(Objective(formula))")
        raise InputError(f"{typed} is a property of a loss L(x, w). Ask with {call}.")
    nearest = [names[close] for close in get_close_matches(typed, names, 1, 0.55)]
    hint = f" Did you mean {nearest[0]}?" if nearest else ""
    raise InputError(f"Unknown property {given!r:.60}.{hint} Choose from {', '.join(SHAPES)}.")


def modulus_of(given: Any) -> Term | None:
    """A modulus exactly. A float stands for the decimal that it prints as."""
    if given is None:
        return None
    is_number = isinstance(given, Real) or getattr(given, "is_Number", False)
    if isinstance(given, bool) or not (
        isinstance(given, str) or (is_number and math.isfinite(given))
    ):
        raise InputError(f'A modulus is a number such as 2 or "1/4", not {given!r:.60}.')
    if (modulus := parse_rational(str(given))) <= 0:
        raise InputError(f"A modulus is above 0, not {modulus}.")
    return num(modulus)


def function_from(formula: Any, box: Any, where: Any, parameters: Any) -> Function:
    return as_function(read_problem(formula, box, where, parameters))


def claim_from(claim: Any, box: Any, where: Any, parameters: Any) -> Holds:
    return as_claim(read_problem(claim, box, where, parameters, claim=True))


def as_function(problem: Translation) -> Function:
    parts = problem.text, problem.ranges, problem.parameters, problem.where
    try:
        if not problem.ranges:
            read_function(problem.text, {"_": "[0, 0]"}, problem.parameters)
            raise InputError("The formula has no variable that moves. Give one a range in the box.")
        return read_function(*parts)
    except FormulaError:
        if not _reads(*parts, claim=True):
            raise
    call = either("axioms prove", "prove(...)")
    raise FormulaError(f"This is an inequality, and not a function. To decide it, use {call}.")


def as_claim(problem: Translation) -> Holds:
    parts = problem.text, problem.ranges, problem.parameters, tuple(problem.where)
    if not _reads(*parts, claim=True) and _reads(*parts, claim=False):
        call = either("axioms decide or axioms classify", "decide(...) or classify(...)")
        raise FormulaError(
            "This is a function, and claims nothing. Compare it with something, as in "
            f'"log(1 + x) <= x", or ask about its shape with {call}.'
        )
    return read_claim(*parts)


def _reads(*parts: Any, claim: bool) -> bool:
    try:
        read_function(*parts, claim=claim)
    except InputError:
        return False
    return True


def doubt_about(
    function: Function, seconds: float, search: Search, moving: Iterable[str] = ()
) -> str | None:
    """Refuse a domain that is empty or not convex, or on which the formula has no value.

    Returns the reason why no verdict can be given on it, if there is one.
    """
    inhabited = not function.region.facts
    with suppress(clock.OutOfTime, RecursionError, clock.TooLarge), clock.limit(seconds):
        inhabited = is_inhabited(function, search)
        refuse_undefined(function, search)
        if inhabited and moving:
            refuse_nonconvex(function, frozenset(moving))
    return None if inhabited else "No point of the region was found, nor was it shown to be empty."
