"""An objective's formula and roles, in any notation, as the kernel reads them."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from axioms.atoms.written import where
from axioms.errors import FormulaError, InputError, either
from axioms.kernel.clock import TooLarge
from axioms.kernel.intervals import REALS, Infinity
from axioms.kernel.statements import Formula, Function, Roles
from axioms.kernel.statements.function import facts_of
from axioms.kernel.statements.roles import put
from axioms.kernel.terms import (
    NOUGHT,
    ONE,
    UNDEFINED,
    Term,
    base_and_exponent,
    node,
    tidy,
    var,
    walk,
)
from axioms.syntax.domains import folded
from axioms.syntax.notations import read
from axioms.syntax.ranges import keys_of, name_of, split_list
from axioms.syntax.scalars import formula_of, parse
from axioms.syntax.symbols import MOST_VARIABLES
from axioms.syntax.tree import MOST_EXPONENT, Context


def _naming() -> str:
    example = either("--variables z,p", 'variables=("z", "p")')
    return f"Name the answer and then the ability, as in {example}."


def read_roles(
    variables: Any, spammer: Any, slice: Any, parameters: Collection[str]
) -> tuple[Roles, dict[str, Any]]:
    """The roles, and the slice's values as they were given."""
    listed = split_list(variables) if isinstance(variables, str) else variables
    if not isinstance(listed, list | tuple) or len(listed) != 2:
        raise InputError(_naming())
    slice = _assignments(slice) if isinstance(slice, str) else slice
    if not isinstance(slice, Mapping | None):
        raise InputError(f'A slice maps names to formulas, as in {{"q": "p"}}, not {slice!r:.60}.')
    answer, ability = map(name_of, listed)
    given = {name_of(key): value for key, value in (slice or {}).items()}
    if len(given) < len(slice or {}):
        raise InputError("The slice sets one name twice. Keep one.")
    values = _values(given, [answer, ability, *parameters])
    try:
        origin = tidy(put(parse(spammer, values).written, values))
    except InputError:
        origin = UNDEFINED
    if origin.op != "num":
        raise InputError(
            f"The spammer's ability is a rational number, such as 0 or 1/2, not {spammer!r:.60}."
        )
    return Roles(answer, ability, origin.value), given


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


def _values(slice: Mapping[str, Any], names: Collection[str]) -> dict[str, Term]:
    if len(slice) > MOST_VARIABLES:
        raise InputError(f"The slice has {len(slice)} names. The limit is {MOST_VARIABLES}.")
    if taken := [name for name in slice if name in names]:
        raise InputError(f"{taken[0]} has a range, so the slice cannot set it.")
    return {name_of(name): parse(value, names).written for name, value in slice.items()}


def read_model(
    formula: Any, ability: Any, parameters: Any, roles: Roles, slice: Mapping[str, Any]
) -> tuple[Function, Roles]:
    """The model on its slice, still in its own names, and the roles with that slice.

    It has no value where a condition of its notation fails, so the kernel must show that none does.
    """
    keys = keys_of({roles.answer: "[0, 1]", roles.ability: ability}, parameters)
    if any(key.ends or key.declared.shape for key in keys.values()):
        raise InputError("The ranges of an objective need rational or infinite ends, and no index.")
    reading = read(formula, Context(dict.fromkeys([*keys, *slice])))
    own = {name: d for name, d in reading.declared.items() if d.parameter and name not in slice}
    declared = {**own, **{name: key.declared for name, key in keys.items()}}
    if len(declared) > MOST_VARIABLES + 2:
        raise InputError(
            f"There are {len(declared) - 2} parameters. The limit is {MOST_VARIABLES}."
        )
    values, names = _values(slice, declared), [*declared, *slice]
    try:
        model = formula_of(reading.tree, names)
    except FormulaError as error:
        if slice or roles != Roles() or not str(error).endswith("as a parameter."):
            raise
        raise FormulaError(f"{error} {_naming()}") from None
    box, fixed = (
        {n: d.range or REALS for n, d in sorted(declared.items()) if d.parameter == kind}
        for kind in (False, True)
    )
    conditions = [formula_of(c, names, claim=True) for c in reading.conditions]
    conditions += [
        c for n, d in reading.declared.items() if n in names for c in _bounds(n, d.range)
    ]
    whole = Function(model, box | dict.fromkeys(values, REALS), fixed, tuple(conditions))
    whole = folded(whole, range(len(conditions)), [roles.answer, *values])
    written = model.written
    for guard, signs in (fact for c in whole.where[::-1] for fact in facts_of(c.written)[::-1]):
        written = node("if", (guard, written, UNDEFINED), signs)
    on_slice = _on_slice(replace(model, written=written), values)
    function = Function(on_slice, {name: whole.box[name] for name in box}, whole.parameters)
    return function, replace(roles, slice=values, model=written if values else None)


def _bounds(name: str, interval: Any) -> list[Formula]:
    """A range that a notation gives, as conditions."""
    ends = [] if interval is None else zip(interval[:2], interval[2:], "><", strict=True)
    return [
        Formula(where(var(name) - end, relation + "=" * (not is_open), ONE, NOUGHT))
        for end, is_open, relation in ends
        if not isinstance(end, Infinity)
    ]


def _on_slice(model: Formula, values: Mapping[str, Term]) -> Formula:
    if not values:
        return model
    written = put(model.written, values)
    try:
        if any(abs(base_and_exponent(t)[1]) > MOST_EXPONENT for t in walk(tidy(written))):
            raise TooLarge
    except TooLarge:
        message = f"On the slice a power is too large. The limit is {MOST_EXPONENT:,}."
        raise FormulaError(message) from None
    spans = {put(term, values): span for term, span in model.source.spans.items()}
    return Formula(written, model.source._replace(spans=spans))
