"""An objective's formula and roles, in any notation, as the kernel reads them."""

import ast
import re
from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

from axioms.errors import FormulaError, InputError, either
from axioms.formulas.boxes import name_of, split_list
from axioms.formulas.domains import folded
from axioms.formulas.notations import translate
from axioms.formulas.pieces import COMPARISON, Piece, joined, lift
from axioms.formulas.ranges import parse_rational
from axioms.formulas.spelling import Source
from axioms.formulas.statements import read_model
from axioms.formulas.translation import REALS, Translation
from axioms.kernel.statements import Function, Roles


def _naming() -> str:
    example = either("--variables z,p", 'variables=("z", "p")')
    return f"Name the answer and then the ability, as in {example}."


def read_roles(
    variables: Any, spammer: Any, slice: Any, parameters: Collection[str]
) -> tuple[Roles, dict[str, str]]:
    listed = split_list(variables) if isinstance(variables, str) else variables
    if not isinstance(listed, list | tuple) or len(listed) != 2:
        raise InputError(_naming())
    slice = _assignments(slice) if isinstance(slice, str) else slice
    if not isinstance(slice, Mapping | None):
        raise InputError(f'A slice maps names to formulas, as in {{"q": "p"}}, not {slice!r:.60}.')
    answer, ability = map(name_of, listed)
    names = [answer, ability, *parameters]
    values = {name_of(key): _text(value, names) for key, value in (slice or {}).items()}
    if len(values) < len(slice or {}):
        raise InputError("The slice sets one name twice. Keep one.")
    try:
        text = _text(spammer, values)
        origin = parse_rational(substituted(text, {n: f"({v})" for n, v in values.items()}))
    except InputError:
        raise InputError(
            f"The spammer's ability is a rational number, such as 0 or 1/2, not {spammer!r:.60}."
        ) from None
    return Roles(answer, ability, origin), values


def _assignments(text: str) -> dict[str, str]:
    """A slice as text, such as "q=p, K=3"."""
    values: dict[str, str] = {}
    for assignment in filter(None, split_list(text.strip("$"))):
        if not (found := re.fullmatch(r"([^=]+?)\s*=([^=]+)", assignment)):
            raise InputError(f'Cannot read {assignment!r:.60}. Write a name and a formula: "q=p".')
        if found[1] in values:
            raise InputError(f"The slice sets {found[1]} twice. Keep one.")
        values[found[1]] = found[2].strip()
    return values


def _text(given: Any, names: Collection[str]) -> str:
    return lift(given).text if isinstance(given, Real) else translate(given, names).text


def read_objective(
    formula: Any,
    roles: Roles,
    slice: Mapping[str, str],
    ability: str,
    parameters: Mapping[str, str],
) -> tuple[tuple[Function, Roles], tuple[Function, Roles] | None]:
    """The function, and that guarded by any conditions of its notation that narrow no range.

    The guarded one has no value where they fail, so the kernel must show that they never do.
    """
    box = {roles.answer: "[0, 1]", roles.ability: ability, **dict.fromkeys(slice, REALS)}
    given = translate(formula, [*box, *parameters])
    problem = Translation(given.text, given.where, box, {**given.parameters, **parameters})
    try:
        function = read_model(problem.text, ability, problem.parameters, roles, slice)
    except FormulaError as error:
        if slice or roles != Roles() or not str(error).endswith("as a parameter."):
            raise
        raise FormulaError(f"{error} {_naming()}") from None
    if not problem.where:
        return function, None
    problem = folded(problem, kept=[roles.answer, *slice])
    domain = problem.ranges[roles.ability], problem.parameters, roles, slice
    if not problem.where:
        return read_model(problem.text, *domain), None
    guard = joined("&", [Piece(text, COMPARISON) for text in problem.where]).text
    guarded = f"Piecewise(({problem.text}, {guard}))"
    return read_model(problem.text, *domain), read_model(guarded, *domain)


def unused(roles: Roles) -> list[str]:
    """The names that the slice sets and the formula lacks."""
    return [name for name in roles.slice if roles.model and name not in roles.model.names]


def substituted(text: str, values: Mapping[str, str]) -> str:
    """Formula text with other text in place of some names, all at once."""
    source = Source(text)
    names = [tree for tree in ast.walk(source.tree()) if isinstance(tree, ast.Name)]
    for tree in sorted(names, key=source.span, reverse=True):
        (start, end), name = source.span(tree), source.segment(tree)
        text = text[:start] + values.get(name, text[start:end]) + text[end:]
    return text
