"""A user's arguments as the kernel's statements. What cannot be asked is refused here."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from axioms import printing
from axioms.errors import FormulaError, InputError, either
from axioms.kernel import clock
from axioms.kernel.signs import ANY, NONNEGATIVE, NONZERO, ZERO, Signs, flipped
from axioms.kernel.statements import PROPERTIES, SHAPES, Function, Holds, Shape
from axioms.kernel.statements.function import comparisons
from axioms.kernel.terms import Term, primitive, tidy, under_binders, walk
from axioms.prover.arrays.samples import seems
from axioms.prover.domain import refuse_undefined
from axioms.prover.natural_domain import natural
from axioms.prover.regions import is_inhabited, refuse_nonconvex
from axioms.prover.state import Search
from axioms.syntax.notations import load_reader
from axioms.syntax.problems import Problem, pose

_LEAST_SECONDS = 2  # For reading, so that a short time limit gives an unknown verdict and no error.
_SYNONYMS = {
    "nondecreasing": "increasing",
    "nonincreasing": "decreasing",
    "lipschitzsmooth": "smooth",
    "lipschitzgradient": "smooth",
    "lipschitzcontinuous": "lipschitz",
    "lipschitzcontinuity": "lipschitz",
    "lsmooth": "smooth",
    "smoothness": "smooth",
}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def shape_name(given: Any) -> str:
    """A property as people type it: "Quasi-convexity" and "log concave" are understood."""
    if not isinstance(given, str):
        raise InputError(f'A property is text, such as "concave", not {given!r:.60}.')
    if given in SHAPES:
        return given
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


def ask(
    formula: Any,
    box: Any = None,
    where: Any = (),
    parameters: Any = None,
    wrt: Any = None,
    *,
    claim: bool = False,
    modulus: Any = None,
    seconds: float = _LEAST_SECONDS,
) -> Problem:
    """Read a question, within its time limit."""
    for given in (formula, *(where if isinstance(where, list | tuple) else [where])):
        load_reader(given)
    try:
        with clock.limit(max(seconds, _LEAST_SECONDS)):
            return pose(formula, box, where, parameters, wrt, claim=claim, modulus=modulus)
    except (clock.OutOfTime, clock.TooLarge):
        raise FormulaError(
            "The formula is too large to read within the time limit. Simplify it, or raise "
            f"{either('--timeout', 'timeout')}."
        ) from None


def function_in(problem: Problem) -> Function:
    """The formula on its natural domain."""
    function = natural(problem.function, problem.unranged)
    if problem.question.claim:
        return function
    if not function.moving:
        raise InputError("The formula has no variable that moves. Give one a range in the box.")
    for condition in function.where:
        found = comparisons(condition.written)
        if condition.written.names & function.moving and (
            found is None or any(signs == NONZERO for _, signs in found)
        ):
            raise FormulaError(
                f"{printing.condition(condition.written)!r:.60} cannot cut a convex region. A "
                "condition is an inequality, a chain such as a < b < c, or an equation such as "
                "x + y == 1. Ask about each part of the domain in turn."
            )
    return function


def statement_in(problem: Problem, wanted: str) -> Shape | Holds:
    """`wanted` is a shape property, or "holds"."""
    function, modulus = function_in(problem), problem.modulus
    if wanted == "holds":
        return Holds(function)
    if modulus is not None:
        own = {symbol.value.name: symbol for symbol in function.symbols}  # With natural ranges.
        modulus = under_binders(
            modulus, lambda t, _: own[t.value.name] if t in t.symbols else None, simplify=False
        )
        if (number := tidy(modulus)).op == "num" and number.value <= 0:
            raise InputError(f"A modulus is above 0, not {number.value}.")
        is_fixed = not modulus.names & function.moving  # `Shape` refuses one that moves.
        if is_fixed and not seems(number, function.region, NONNEGATIVE):
            raise InputError(
                f"A modulus is not negative, but {printing.formula(modulus):.60} can be. Give its "
                'parameters ranges, such as "(0, oo)".'
            )
        modulus = number if number.op == "num" and not modulus.names else modulus
    if reason := vacuity(function, wanted):
        raise InputError(reason)
    return Shape(function, wanted, modulus)


def vacuity(function: Function, wanted: str) -> str | None:
    """Why monotonicity would say nothing: an equation holds each variable in place."""
    if SHAPES[wanted].basic != "increasing":
        return None
    region, sides = function.region, dict[Term, Signs]()
    for fact, signs in region.facts:
        while fact.op == "sup":
            fact = fact.args[1]
        scale, monic = primitive(fact)
        sides[monic] = sides.get(monic, ANY) & (signs if scale > 0 else flipped(signs))
    held = {name for name, interval in region.box.items() if interval.is_point}
    for fact in (fact for fact, signs in sides.items() if signs == ZERO):
        entries = (sub for sub in walk(fact) if sub.op == "entry" and sub.loose)
        held |= (fact.names & region.box.keys()).union(*(entry.names for entry in entries))
    if not held >= function.moving or ZERO not in sides.values():
        return None
    return (
        f"No variable can move alone in this region, so every formula is {wanted} on it. Solve the "
        "equation for one variable, and put that in the formula."
    )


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
