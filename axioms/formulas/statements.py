"""The kernel's statements, from plain text in which every name has its range."""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from axioms.errors import FormulaError, InputError
from axioms.formulas.parser import MOST_EXPONENT, parse
from axioms.formulas.ranges import parse_range
from axioms.formulas.vocabulary import RESERVED
from axioms.kernel import statements
from axioms.kernel.clock import TooLarge
from axioms.kernel.signs import NONZERO
from axioms.kernel.statements import Entails, Holds, Roles
from axioms.kernel.statements.function import Function, comparisons
from axioms.kernel.statements.roles import put
from axioms.kernel.terms import NOUGHT, ONE, base_and_exponent, node, tidy, walk

MOST_VARIABLES = MOST_PARAMETERS = 12
MOST_CONDITIONS = 40


def check_name(name: object) -> None:
    usable = isinstance(name, str) and name.isidentifier() and name.lower() not in RESERVED
    if not usable or (keyword.iskeyword(str(name)) and name != "lambda"):
        raise FormulaError(f"{name!r:.60} cannot name a variable. Choose a name such as y or lam.")


def read_function(
    text: str,
    box: Mapping[str, str],
    parameters: Mapping[str, str],
    where: Sequence[str] = (),
    *,
    claim: bool = False,
) -> Function:
    """With `claim` the formula is a condition, and may be about constants alone."""
    if not (0 if claim else 1) <= len(box) <= MOST_VARIABLES:
        raise InputError(f"The box has {len(box)} variables. Give 1 to {MOST_VARIABLES}.")
    for kind, given, most in (
        ("parameters", parameters, MOST_PARAMETERS),
        ("conditions", where, MOST_CONDITIONS),
    ):
        if len(given) > most:
            raise InputError(f"There are {len(given)} {kind}. The limit is {most}.")
    for name in (*box, *parameters):
        check_name(name)
    if both := sorted(box.keys() & parameters.keys()):
        raise InputError(f"{both[0]} is both a variable and a parameter. Rename one of them.")
    typed = {**dict(sorted(box.items())), **dict(sorted(parameters.items()))}
    intervals, conditions = {}, []
    for name in typed:
        intervals[name], ends = parse_range(name, typed[name])
        if ends and (both := sorted(typed.keys() & set(re.findall(r"\w+", typed[name])))):
            raise FormulaError(
                f"In the range of {name}, {both[0]} could be the constant or the variable. "
                "Rename the variable, or put the bound among the `where` conditions."
            )
        conditions += [statements.Formula(node("if", (t, ONE, NOUGHT), s)) for t, s in ends]
    formula = parse(text, list(typed), claim=claim)
    for condition in where:
        conditions.append(parse(condition, list(typed), claim=True))
        found = comparisons(conditions[-1].written)
        if found is None or (not claim and any(signs == NONZERO for _, signs in found)):
            raise FormulaError(
                f"{condition!r:.60} cannot cut a convex region. A condition is an inequality, a "
                "chain such as a < b < c, or an equation such as x + y == 1. Ask about each part "
                "of the domain in turn."
            )
    variables, fixed = ({n: intervals[n] for n in sorted(names)} for names in (box, parameters))
    return Function(formula, variables, fixed, tuple(conditions))


def read_claim(
    claim: str,
    box: Mapping[str, str],
    parameters: Mapping[str, str] | None = None,
    where: Sequence[str] = (),
) -> Holds:
    return Holds(read_function(claim, box, parameters or {}, where, claim=True))


def read_model(
    text: str, ability: str, parameters: Mapping[str, str], roles: Roles, slice: Mapping[str, str]
) -> tuple[Function, Roles]:
    """The model on its slice, still in its own names, and the roles with that slice."""
    for name in (roles.answer, roles.ability, *slice):
        check_name(name)
    if len(slice) > MOST_VARIABLES:
        raise InputError(f"The slice has {len(slice)} names. The limit is {MOST_VARIABLES}.")
    domain = read_function("0", {roles.answer: "[0, 1]", roles.ability: ability}, parameters)
    if domain.cuts:
        raise InputError("The ranges of an objective need rational or infinite ends.")
    names = [*domain.box, *domain.parameters]
    if taken := [name for name in slice if name in names]:
        raise InputError(f"{taken[0]} has a range, so the slice cannot set it.")
    values = {name: parse(value, names).written for name, value in slice.items()}
    model = parse(text, [*names, *values])
    if not values:
        return replace(domain, formula=model), replace(roles, slice={}, model=None)
    written = put(model.written, values)
    try:
        if any(abs(base_and_exponent(t)[1]) > MOST_EXPONENT for t in walk(tidy(written))):
            raise TooLarge
    except TooLarge:
        message = f"On the slice a power is too large. The limit is {MOST_EXPONENT:,}."
        raise FormulaError(message) from None
    spans = {put(term, values): span for term, span in model.source.spans.items()}
    formula = statements.Formula(written, replace(model.source, spans=spans))
    return replace(domain, formula=formula), replace(roles, slice=values, model=model.written)


class Assumption(NamedTuple):
    """The kernel's `Assumption`, in text."""

    says: str
    given: str = "True"
    variables: tuple[str, ...] = ()
    at: tuple[tuple[str, ...], ...] = ((),)
    name: str = ""


def read_entailment(
    constants: tuple[str, ...],
    functions: tuple[str, ...],
    assumptions: Sequence[Assumption],
    conclusion: str = "False",
) -> Entails:
    """Write conditions as in a Piecewise, and functions as L(x, w). Divide only by numbers."""
    read = []
    for says, given, variables, at, name in assumptions:
        names = [*constants, *variables]
        said, where = (parse(text, names, functions, claim=True).written for text in (says, given))
        values = tuple(tuple(parse(t, constants, functions).term for t in each) for each in at)
        read.append(statements.Assumption(said, where, variables, values, name))
    concluded = parse(conclusion, constants, functions, claim=True).written
    return Entails(constants, functions, tuple(read), concluded)
