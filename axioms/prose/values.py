"""A function's values at a witness's points, with enough digits to check the comparison by hand."""

from __future__ import annotations

from collections.abc import Mapping

from axioms.kernel.signs import NEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import Term
from axioms.printing import numbers
from axioms.printing.parts import length
from axioms.printing.typeset import RELATION
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.places import Place, at
from axioms.prose.steps import Step

_FEWEST_DIGITS, _MOST_DIGITS = 4, 30


def applied(pen: Pen, name: Name, place: Place) -> str:
    """f(1, 2)."""
    return f"{name}({pen.point(place)})"


def _digits(gap: Term, values: list[Term]) -> int:
    """So many that the gap shows in the last three."""
    found = [
        None if term.names or term.indexed else numbers.enclosure(term, 2)
        for term in (gap, *values)
    ]
    sizes = [numbers.magnitude(each.low) for each in found if each and each.low]
    wanted = max(sizes) - sizes[0] + 3 if found[0] and found[0].low else 0
    return max(wanted, _FEWEST_DIGITS) if wanted <= _MOST_DIGITS else _FEWEST_DIGITS


def _is_simple(value: Term) -> bool:
    return value.op == "num" and numbers.is_simple(value.value)


def evaluated(pen: Pen, value: Term, digits: int, *, decimal: bool = False) -> str:
    """ "log(2) = 0.6931…", or the half of it that is short enough."""
    if value.names or value.indexed or (_is_simple(value) and (not decimal or value.value.q == 1)):
        return pen(value)
    expansion = numbers.expansion(value, digits)
    if not expansion:
        return pen(value)
    short = value.value.height_bits() <= 16 if value.op == "num" else length(value) <= 34
    return f"{pen(value)} = {expansion}" if short and not pen.idiom.is_decimal(value) else expansion


def tabulated(pen: Pen, name: Name, values: Mapping[str, Term], gap: Term) -> str:
    """The values of the goal's term, each on its line, with enough digits to show the gap."""
    shown = {label: name.value(term) for label, term in values.items()}
    digits, mixed = _digits(gap, list(shown.values())), not all(map(_is_simple, shown.values()))
    rows = (f"{label} = {evaluated(pen, t, digits, decimal=mixed)}" for label, t in shown.items())
    return " ".join(f"$${row}$$," for row in rows)


def difference(pen: Pen, name: Name, first: str, second: str, sign: Step, other: str = "") -> str:
    """How two values differ, by the step that signs the first less the second, or `other`."""
    gap, of_arrays = at(name.value(sign.goal.term), {}), sign.goal.term.indexed
    if gap.names or gap.indexed or (sign.children and not of_arrays):
        taken = f"({second})" if " + " in second and not second.endswith(")/2") else second
        return pen.prove(sign, name.labelled(f"{first} − {taken}"), stated=True)
    other = other or f"${second}$"
    signs = sign.goal.region.signs(gap, *sign.arguments * (sign.rule == "enclose"))
    if sign.rule == "identity" or signs == ZERO:
        return f"${first}$ equals {other}."
    tool = ", as interval arithmetic confirms" * (gap.op != "num")
    if signs not in (POSITIVE, NEGATIVE):
        return f"${first} {RELATION[name.signs(sign.goal.signs)]} {second}${tool}."
    size = gap if signs == POSITIVE else -gap
    amount = pen(size) if _is_simple(size) else numbers.expansion(size, 3)
    verb = "exceeds" if signs == POSITIVE else "falls short of"
    return f"${first}$ {verb} {other}{f' by ${amount}$' * bool(amount)}{tool}."


def compared(
    pen: Pen,
    name: Name,
    values: Mapping[str, Term],
    first: str,
    second: str,
    sign: Step,
    other: str = "",
) -> str:
    argument = difference(pen, name, first, second, sign, other)
    rows = tabulated(pen, name, values, at(sign.goal.term, {}))
    return f"{rows} {'so' if argument.startswith('$') else 'and'} {argument}"
