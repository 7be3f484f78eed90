"""A statement about numbers alone. One about arrays is written out, at a few small sizes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from axioms.errors import InputError, InvalidCertificate
from axioms.kernel.clock import TooLarge
from axioms.kernel.regions import Fact, Region
from axioms.kernel.rules.arrays.reduction import entries_of
from axioms.kernel.statements import Holds, Shape
from axioms.kernel.sums import WrittenOut, axis
from axioms.kernel.terms import Term, node, num, replace
from axioms.prover.arrays.samples import ordered, size_near

_MOST_NUMBERS = 60


class Case(NamedTuple):
    """`parts` are the comparisons of an inequality. The other names of the region are fixed."""

    name: str
    wanted: str
    region: Region
    term: Term
    parts: list[Fact]
    modulus: Term | None
    variables: tuple[str, ...]
    moving: frozenset[str]
    sizes: Mapping[str, Fraction]


def written_out(statement: Shape | Holds) -> Iterator[Case]:
    sizes, found = ordered(statement.function.symbols, "size"), False
    for choice in dict.fromkeys(tuple(size_near(size, n) for size in sizes) for n in (1, 2, 3, 5)):
        try:
            case = _at(statement, dict(zip(sizes, map(num, choice), strict=True)))
        except (TooLarge, InvalidCertificate):
            continue
        if len(case.region.box) <= _MOST_NUMBERS:
            found = True
            yield case
    if not found:
        raise InputError(
            f"The arrays are too large to search: the limit is {_MOST_NUMBERS} unknown entries in "
            "all. Leave their sizes open, or ask decide or prove, which have no such limit."
        )


def _at(statement: Shape | Holds, sizes: Mapping[Term, Term]) -> Case:
    """A map takes its indices in turn."""
    function, values = statement.function, dict(sizes)
    for symbol in ordered(function.symbols, "map"):
        places, targets = (axis(replace(length, sizes)) for length in symbol.args)
        values[symbol] = node("list", tuple(num(targets[(k - 1) % len(targets)]) for k in places))
    arrays = [replace(array, sizes) for array in ordered(function.symbols, "array")]
    entries, box = entries_of(Region(function.region.box), *arrays)
    write = WrittenOut(entries)

    def plain(term: Term) -> Term:
        return write(replace(term, values))

    cells = {a.value.name: dict.fromkeys(v.value for v in entries[a].values()) for a in entries}
    variables = tuple(cell for name in function.variables for cell in cells.get(name, [name]))
    moving = getattr(statement, "moving", function.moving)
    return Case(
        statement.name,
        getattr(statement, "wanted", "holds"),
        box.assuming((plain(fact), signs) for fact, signs in function.region.facts),
        plain(function.formula.term),
        [(plain(term), signs) for term, signs in getattr(statement, "parts", ())],
        plain(modulus) if (modulus := getattr(statement, "modulus", None)) else None,
        variables,
        frozenset(cell for name in moving for cell in cells.get(name, [name])),
        {size.value.name: Fraction(int(n.value)) for size, n in sizes.items()},
    )
