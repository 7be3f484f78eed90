"""Propositions: plain data over terms, with and, or, not, for all and exists.

Every term is taken to be defined where it is read, and each condition of a domain where those
before it hold: a statement's premises see to that. `goals.goals_of` says what proves a proposition.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile

from axioms.errors import InvalidCertificate
from axioms.kernel import arrays
from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import ANY, Signs
from axioms.kernel.terms import Term, replace, var

# Only a region with a symbol takes terms with binders, so this one stays when the others are gone.
_SPARE = arrays.size("#n")


@dataclass(frozen=True)
class Domain:
    """What a quantifier runs over: real variables in their ranges, and sizes, indices and arrays
    as they are declared, where all the conditions hold."""

    ranges: tuple[tuple[str, Interval], ...] = ()
    conditions: tuple[Fact, ...] = ()
    symbols: tuple[Term, ...] = ()

    @classmethod
    def of(cls, region: Region, names: Iterable[str], conditions: Iterable[Fact] = ()) -> Domain:
        """These of a region's variables. Data has one value, and is never among them."""
        own = frozenset(names)
        symbols = (s for s in region.symbols if s.value.name in own and not s.value.values)
        ranges = tuple(pair for pair in region.box.items() if pair[0] in own)
        return cls(ranges, tuple(conditions), tuple(sorted(symbols, key=lambda s: s.value.name)))

    @property
    def variables(self) -> dict[str, Term]:
        """In alphabetical order, which is that of a witness's coordinates."""
        found = {name: var(name) for name, _ in self.ranges}
        return dict(sorted({**found, **{s.value.name: s for s in self.symbols}}.items()))

    def beside(self, context: Region) -> Region:
        """The context, ready for terms in which these variables have been replaced."""
        names = [*(name for name, _ in self.ranges), *(s.value.name for s in self.symbols)]
        if len(set(names) - context.names) < len(names):
            raise InvalidCertificate("A bound variable is not new.")
        return context.extended(symbols=[_SPARE]) if self.symbols else context

    def within(self, context: Region) -> Region:
        """The context with these variables too, and with the conditions as hypotheses."""
        box = {**dict(self.ranges), **self.beside(context).box}
        return Region(box, context.facts, [*context.symbols, *self.symbols]).assuming(
            self.conditions
        )


@dataclass(frozen=True)
class Compare:
    """The term has one of these signs."""

    term: Term
    signs: Signs


@dataclass(frozen=True)
class Shaped:
    """As the domain's variables move, the term has the named property or, unless `holds`, not."""

    term: Term
    name: str
    domain: Domain
    holds: bool = True


@dataclass(frozen=True)
class And:
    parts: tuple[Proposition, ...]


@dataclass(frozen=True)
class Or:
    parts: tuple[Proposition, ...]


@dataclass(frozen=True)
class ForAll:
    domain: Domain
    body: Proposition


@dataclass(frozen=True)
class Exists:
    domain: Domain
    body: Proposition


Proposition = Compare | Shaped | And | Or | ForAll | Exists


def any_of(parts: Iterable[Proposition]) -> Proposition:
    parts = tuple(parts)
    return parts[0] if len(parts) == 1 else Or(parts)


def for_all(outer: Domain, body: Proposition) -> Proposition:
    """One quantifier where two would stand in a row, and none where it would bind nothing."""
    if not isinstance(body, ForAll):
        return body if outer == Domain() else ForAll(outer, body)
    inner = body.domain
    ranges, symbols = outer.ranges + inner.ranges, outer.symbols + inner.symbols
    return ForAll(Domain(ranges, outer.conditions + inner.conditions, symbols), body.body)


def negation(proposition: Proposition) -> Proposition:
    """ "Not", moved inwards by De Morgan's laws."""
    match proposition:
        case Compare(term, signs):
            return Compare(term, ANY - signs)
        case Shaped(term, name, domain, holds):
            return Shaped(term, name, domain, not holds)
        case And(parts):
            return any_of(map(negation, parts))
        case Or(parts):
            return And(tuple(map(negation, parts)))
        case ForAll(domain, body):
            return Exists(domain, negation(body))
        case Exists(domain, body):
            return ForAll(domain, negation(body))


def substituted(proposition: Proposition, values: Mapping[Term, Term]) -> Proposition:
    """With terms for free variables. A binder that captured a name of those terms is not new in
    their context, so no proof can open it."""

    def inner(domain: Domain) -> Domain:
        if any(variable in values for variable in domain.variables.values()):
            raise InvalidCertificate("A variable is bound twice.")
        conditions = tuple((replace(term, values), signs) for term, signs in domain.conditions)
        return Domain(domain.ranges, conditions, tuple(replace(s, values) for s in domain.symbols))

    match proposition:
        case Compare(term, signs):
            return Compare(replace(term, values), signs)
        case Shaped(term, name, domain, holds):
            return Shaped(replace(term, values), name, inner(domain), holds)
        case And(parts) | Or(parts):
            return type(proposition)(tuple(substituted(part, values) for part in parts))
        case ForAll(domain, body) | Exists(domain, body):
            return type(proposition)(inner(domain), substituted(body, values))


def constants(region: Region) -> Region:
    """The context of a closed proposition about a region: its data alone."""
    return Region({}, (), (symbol for symbol in region.symbols if symbol.value.values))


def roles(region: Region, moving: frozenset[str]) -> tuple[Domain, Domain]:
    """The parameters, with the leading facts that are about them alone, and the rest."""
    fixed = tuple(takewhile(lambda fact: not fact[0].names & moving, region.facts))
    parameters = Domain.of(region, region.names - moving, fixed)
    return parameters, Domain.of(region, moving, region.facts[len(fixed) :])


def somewhere(term: Term, signs: Signs, region: Region, given: Iterable[str] = ()) -> Proposition:
    """The term has one of these signs at some point of the region. `given` names stay free."""
    return Exists(
        Domain.of(region, region.names.difference(given), region.facts), Compare(term, signs)
    )


def lacks(
    term: Term, name: str, region: Region, moving: frozenset[str], given: Iterable[str] = ()
) -> Proposition:
    """For some value of the parameters but the `given`, the term lacks the property."""
    parameters = Domain.of(region, region.names.difference(moving, given))
    failure = Shaped(term, name, Domain.of(region, moving, region.facts), holds=False)
    return Exists(parameters, failure) if parameters.variables else failure
