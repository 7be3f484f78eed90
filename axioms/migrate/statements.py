"""The statements of formats 1 and 2."""

from collections.abc import Mapping
from typing import Any

from axioms.errors import InvalidCertificate
from axioms.kernel.certificates import Json
from axioms.kernel.encoding import Malformed, Reader
from axioms.kernel.statements import (
    PROPERTIES,
    SHAPES,
    Entails,
    Function,
    Holds,
    NeverConvex,
    Roles,
    Satisfies,
    Shape,
    Statement,
)
from axioms.kernel.terms import num
from axioms.syntax.objectives import read_model
from axioms.syntax.ranges import parse_rational
from axioms.syntax.statements import Assumption, read_entailment, read_function

_TEXTS, _RANGES = tuple[str, ...], Mapping[str, str]


def statement_of(header: Json, name: str, entry: Json) -> Statement:
    wanted, within, names = name.partition(" in ")
    if name == "entails":
        return _entailment(header)
    if name == "holds":
        return Holds(_function(header, claim=True))
    if name == "never-convex":
        return NeverConvex(*_objective(header))
    if name in PROPERTIES and "count" not in header:
        function, roles = _objective(header)
        if "roles" in header or function.is_objective:
            return Satisfies(function, name, roles)
        if name != "convex":
            raise InvalidCertificate("The box is not the domain of an objective.")
    if wanted not in SHAPES:
        raise Malformed(f"{name!r:.60} is no property")
    modulus = num(parse_rational(_part(entry, "modulus", str))) if "modulus" in entry else None
    block = tuple(key.removesuffix("[i]") for key in names.split(", ")) if within else ()
    return Shape(_function(header), wanted, modulus, block)


def _part(given: Any, key: str, kind: Any, default: Any = None) -> Any:
    """A part of the JSON, which must be there unless it has a default."""
    if not isinstance(given, Mapping) or (key not in given and default is None):
        raise Malformed(f'it has no "{key}"')
    if kind is str and isinstance(given.get(key), str):
        return given[key]  # A formula may run over several lines.
    try:
        return Reader([])(given[key], kind) if key in given else default
    except Malformed:
        raise Malformed(f'its "{key}" is of the wrong kind') from None


def _function(header: Json, *, claim: bool = False) -> Function:
    box = _part(header, "box", _RANGES, {} if claim else None)
    parameters, where = _part(header, "parameters", _RANGES, {}), _part(header, "where", list, [])
    text, functions = _part(header, "formula", str), _part(header, "functions", _TEXTS, ())
    return read_function(text, box, parameters, where, claim=claim, functions=functions)


def _objective(header: Json) -> tuple[Function, Roles]:
    if "roles" not in header:
        return _function(header), Roles()
    keys = ("answer", "ability", "spammer")
    answer, ability, spammer = (_part(header["roles"], key, str) for key in keys)
    roles, domain = (
        Roles(answer, ability, parse_rational(spammer)),
        _function({**header, "formula": "0"}),
    )
    if not roles.fit(domain):
        raise Malformed('its "roles" do not fit its "box"')
    text, sliced = _part(header, "formula", str), _part(header["roles"], "slice", _RANGES, {})
    return read_model(text, header["box"][ability], header.get("parameters", {}), roles, sliced)


def _entailment(header: Json) -> Entails:
    assumptions = [
        Assumption(_part(a, "says", str), _part(a, "given", str), _part(a, "variables", _TEXTS))
        for a in _part(header, "assumptions", list)
    ]
    constants, functions = (_part(header, key, _TEXTS) for key in ("constants", "functions"))
    return read_entailment(constants, functions, assumptions, _part(header, "conclusion", str))
