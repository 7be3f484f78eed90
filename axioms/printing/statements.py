"""What a statement says, whole, from the terms that the kernel checks.

A statement is written as a `Phrase`, which is set as plain text or as LaTeX. A new kind of
statement registers its `about`, and its `says` and `whole` unless the defaults serve.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import singledispatch
from typing import NamedTuple

from axioms.kernel.parser import parse
from axioms.kernel.statements import (
    Entails,
    Function,
    Holds,
    NeverConvex,
    Roles,
    Satisfies,
    Shape,
    Statement,
)
from axioms.kernel.terms import ONE, Term, num, var
from axioms.printing import tex
from axioms.printing.conditions import logic
from axioms.printing.domains import Domain, Range, domain
from axioms.printing.folding import folded
from axioms.printing.parts import fraction
from axioms.printing.plain import Plain
from axioms.printing.typeset import Printer

_REALS = r"\mathbb{R}"


class Member(NamedTuple):
    """ "x in [0, 1]"."""

    name: str
    range: Range


Phrase = list[str | Term | Member]  # Words, and mathematics that is ready to print.


def modulus_of(statement: Shape) -> Term | None:
    return None if statement.modulus is None else num(statement.modulus)


def slice_of(statement: Satisfies | NeverConvex) -> dict[str, Term]:
    """The written value of each variable that the slice sets."""
    names = [*statement.function.box, *statement.function.parameters]
    return {name: parse(text, names).written for name, text in statement.roles.slice.items()}


def assumption_of(statement: Entails, index: int) -> tuple[Term, Term]:
    """What it says and where, as written."""
    each = statement.assumptions[index]
    names = [*statement.constants, *each.variables]
    says, given = (
        parse(t, names, statement.functions, claim=True) for t in (each.says, each.given)
    )
    return says.written, given.written


def conclusion_of(statement: Entails) -> Term:
    return parse(statement.conclusion, statement.constants, statement.functions, claim=True).written


def listed(lead: str, parts: Iterable[Phrase], separator: str = ", ") -> Phrase:
    """The parts after their `lead`, or nothing if there are none."""
    return [each for k, part in enumerate(parts) for each in (separator if k else lead, *part)]


def _members(found: Domain, names: Iterable[str]) -> Iterator[Phrase]:
    return ([Member(name, found.ranges[name])] for name in names)


def on_domain(function: Function, variables: Sequence[str] = ()) -> Phrase:
    """ " on x in [0, 1], with a in (0, oo), where x <= a"."""
    found = domain(function)
    return [
        *listed(" on ", _members(found, variables or function.variables)),
        *listed(", with ", _members(found, function.parameters)),
        *listed(", where ", ([condition] for condition in found.conditions)),
    ]


@singledispatch
def about(statement: Statement) -> Phrase:
    """What it is about. The statements of one certificate share this."""
    return [statement.subject]


@about.register
def _(statement: Shape) -> Phrase:
    return [folded(statement.function.formula.written), *on_domain(statement.function)]


@about.register
def _(statement: Holds) -> Phrase:
    return [logic(folded(statement.function.formula.written)), *on_domain(statement.function)]


@about.register
def _(statement: Satisfies | NeverConvex) -> Phrase:
    function, roles = statement.function, statement.roles
    formula = folded(function.formula.written)
    if not roles.fit(function) or (roles == Roles() and function.is_objective):
        return [formula, *on_domain(function)]
    sliced: Iterator[Phrase] = ([var(n), " = ", folded(t)] for n, t in slice_of(statement).items())
    return [
        formula,
        *on_domain(function, (roles.answer, roles.ability)),
        *listed(", on the slice ", sliced),
        *("; spammer ", var(roles.ability), f" = {roles.spammer}"),
    ]


def _assumed(statement: Entails, index: int) -> Phrase:
    says, given = (logic(folded(t)) for t in assumption_of(statement, index))
    every = listed(" for all ", ([var(name)] for name in statement.assumptions[index].variables))
    return [says, *every, *listed(" where ", [[given]] * (given is not logic(ONE)))]


@about.register
def _(statement: Entails) -> Phrase:
    names: list[Phrase] = [[var(name)] for name in statement.constants]
    names += [[var(name), "(·)"] for name in statement.functions]
    assumed = (_assumed(statement, index) for index in range(len(statement.assumptions)))
    return [
        *listed("For all real ", names),
        ", assume: " if names else "Assume: ",
        *(listed("", assumed, "; ") or ["nothing"]),
        *(". Then ", logic(folded(conclusion_of(statement)))),
    ]


@singledispatch
def says(statement: Statement) -> Phrase:
    """What it says of its subject."""
    return [statement.name]


@says.register
def _(statement: Shape) -> Phrase:
    modulus = modulus_of(statement)
    block = listed(" in ", ([var(name)] for name in statement.block))
    moduli: list[Phrase] = [[fraction(folded(modulus))]] if modulus else []
    return [statement.wanted, *block, *listed(" with modulus ", moduli)]


@singledispatch
def whole(statement: Statement) -> Phrase:
    return [*says(statement), " of ", *about(statement)]


@whole.register
def _(statement: Holds | Entails) -> Phrase:
    return about(statement)


def _names(phrase: Phrase) -> set[str]:
    names = {part.name for part in phrase if isinstance(part, Member)}
    return names.union(*(part.names for part in phrase if isinstance(part, Term)))


def as_text(phrase: Phrase) -> str:
    plain = Plain(_names(phrase))

    def spelled(part: str | Term | Member) -> str:
        if not isinstance(part, Member):
            return part if isinstance(part, str) else plain(part)
        low, high = part.range
        first, last = (
            infinite if not end.at else plain(end.at) if end.cut else str(end.at.value)
            for end, infinite in ((low, "-oo"), (high, "oo"))
        )
        return f"{part.name} in {'[('[low.open]}{first}, {last}{'])'[high.open]}"

    return "".join(map(spelled, phrase))


def as_latex(phrase: Phrase) -> str:
    """Words, with mathematics between dollar signs."""
    printer = Printer(_names(phrase))

    def spelled(part: str | Term | Member) -> str:
        if not isinstance(part, Member):
            return tex.words(part) if isinstance(part, str) else f"${printer(part).latex.strip()}$"
        low, high = part.range
        first, last = (
            printer(fraction(end.at)).latex if end.at else infinite
            for end, infinite in ((low, r"-\infty"), (high, r"\infty"))
        )
        inside = f"{'[('[low.open]}{first}, {last}{'])'[high.open]}"
        return rf"${printer(var(part.name)).latex} \in {inside if low.at or high.at else _REALS}$"

    return "".join(map(spelled, phrase))
