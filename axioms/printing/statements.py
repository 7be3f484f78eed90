"""What a statement says, whole, from the terms that the kernel checks.

A statement is written as a `Phrase`, which is set as plain text or as LaTeX. A new kind of
statement registers its `about`, and its `says` and `whole` unless the defaults serve.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import singledispatch

from axioms.kernel.arrays import COUNTING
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
from axioms.kernel.terms import ONE, Term, node, var
from axioms.printing import tex
from axioms.printing.conditions import logic
from axioms.printing.domains import Domain, declared, domain, member
from axioms.printing.folding import folded
from axioms.printing.parts import call, fraction
from axioms.printing.plain import Plain
from axioms.printing.typeset import Printer

Phrase = list[str | Term]  # Words, and mathematics that is ready to print.


def listed(lead: str, parts: Iterable[Phrase], separator: str = ", ") -> Phrase:
    """The parts after their `lead`, or nothing if there are none."""
    return [each for k, part in enumerate(parts) for each in (separator if k else lead, *part)]


def _members(found: Domain, names: Iterable[str], symbols: Iterable[Term]) -> Iterator[Phrase]:
    for name in names:
        yield [member(name, found.ranges[name])]
    for where, words in map(declared, symbols):
        yield [where, f" ({words})" * bool(words)]


def symbols_of(function: Function) -> tuple[list[Term], list[Term], list[Term]]:
    """The arrays that move, those that are fixed, and the sizes."""
    moving = list(function.arrays)
    others = sorted(function.symbols - {*moving}, key=lambda s: s.value.name)
    return moving, [s for s in others if s.op != "size"], [s for s in others if s.op == "size"]


def on_domain(function: Function, variables: Sequence[str] = ()) -> Phrase:
    """ " on x in R^n, with a in (0, oo), where x <= a, for every size n"."""
    found, (moving, fixed, sizes) = domain(function), symbols_of(function)
    counted: Iterator[Phrase] = (
        [var(s.value.name) if s.value.range == COUNTING else declared(s)[0]] for s in sizes
    )
    return [
        *listed(
            " on ",
            _members(
                found, variables or [n for n in function.variables if n in function.box], moving
            ),
        ),
        *listed(", with ", _members(found, function.parameters, fixed)),
        *listed(", where ", ([condition] for condition in found.conditions)),
        *listed(", for all sizes " if sizes[1:] else ", for every size ", counted),
    ]


@singledispatch
def about(statement: Statement) -> Phrase:
    """What it is about. The statements of one certificate share this."""
    raise NotImplementedError(f"{type(statement).__name__} has no wording.")


@about.register
def _(statement: Shape) -> Phrase:
    return [folded(statement.function.formula.written), *on_domain(statement.function)]


@about.register
def _(statement: Holds) -> Phrase:
    return [logic(folded(statement.function.formula.written)), *on_domain(statement.function)]


@about.register
def _(statement: Satisfies | NeverConvex) -> Phrase:
    function, roles = statement.function, statement.roles
    formula = folded(roles.model or function.formula.written)
    if not roles.fit(function) or (roles == Roles() and function.is_objective):
        return [formula, *on_domain(function)]
    sliced: Iterator[Phrase] = ([var(n), " = ", folded(t)] for n, t in roles.slice.items())
    return [
        formula,
        *on_domain(function, (roles.answer, roles.ability)),
        *listed(", on the slice ", sliced),
        *("; spammer ", var(roles.ability), f" = {roles.spammer}"),
    ]


def _assumed(statement: Entails, index: int) -> Phrase:
    each = statement.assumptions[index]
    says, given = (logic(folded(t)) for t in (each.says, each.given))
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
        *(". Then ", logic(folded(statement.conclusion))),
    ]


@singledispatch
def says(statement: Statement) -> Phrase:
    """What it says of its subject."""
    return [statement.name]


@says.register
def _(statement: Shape) -> Phrase:
    modulus = statement.modulus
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
    return set().union(*(part.names for part in phrase if isinstance(part, Term)))


def as_text(phrase: Phrase) -> str:
    plain = Plain(_names(phrase))
    return "".join(part if isinstance(part, str) else plain(part) for part in phrase)


def as_latex(phrase: Phrase) -> str:
    """Words, with mathematics between dollar signs."""
    printer = Printer(_names(phrase))
    return "".join(
        tex.words(part) if isinstance(part, str) else f"${printer(part).latex.strip()}$"
        for part in phrase
    )


def definition(function: Function, letter: str) -> str:
    """The function and its domain, as one formula in LaTeX."""
    members = [part for part in on_domain(function) if isinstance(part, Term)]
    named = call(letter, *map(var, function.variables))
    equation = node("chain", (named, folded(function.formula.written)), ("==",))
    printer = Printer(_names([equation, *members]))
    rest = r",\ ".join(printer(member).latex.strip() for member in members)
    return rf"{printer(equation).latex.strip()}, \qquad {rest}"
