"""A formula with its domain: ranges, cut by conditions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from axioms.kernel.goals import Defined
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.regions import Fact, Region
from axioms.kernel.rules.registry import defined, require
from axioms.kernel.signs import POSITIVE
from axioms.kernel.terms import NOUGHT, ONE, Term, tidy, walk


@dataclass(frozen=True)
class Formula:
    """A term exactly as written. A condition is the term that is 1 where it holds, and else 0.

    `source` is what a reader keeps for its messages. It is no part of any statement.
    """

    written: Term
    source: Any = field(default=None, compare=False, repr=False)

    @cached_property
    def term(self) -> Term:
        return tidy(self.written)


def comparisons(condition: Term) -> list[Fact] | None:
    """The comparisons, as written, of a condition that is a chain or a conjunction of them."""
    found = []
    while condition.op == "if" and condition.args[2] is NOUGHT:
        found.append((condition.args[0], condition.value))
        condition = condition.args[1]
    return found if condition is ONE else None


def facts_of(condition: Term) -> list[Fact]:
    found = comparisons(condition)
    return [(condition, POSITIVE)] if found is None else found


@dataclass(frozen=True)
class Function:
    """A formula of the variables in `box` and of the `arrays`, on the domain that `where` leaves.

    Claims are for all values of the `parameters`, of every other symbol and of every function that
    it calls. `declared` has the symbols that are parameters although no formula shows them.
    """

    formula: Formula
    box: Mapping[str, Interval]
    parameters: Mapping[str, Interval]
    where: tuple[Formula, ...] = ()
    arrays: tuple[Term, ...] = ()
    declared: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        names = [*self.box, *self.parameters, *(symbol.value.name for symbol in self.symbols)]
        require(len(set(names)) == len(names), "Two variables have one name.")
        require(all(name.isidentifier() for name in names), "A name is no identifier.")
        ranges = (*self.box.values(), *self.parameters.values())
        require(not any(interval.is_empty for interval in ranges), "A range is empty.")
        require(all(a.op == "array" and not a.value.values for a in self.arrays), "Data move.")
        require(all(symbol.op != "index" for symbol in self.symbols), "An index is not bound.")

    @property
    def _terms(self) -> list[Term]:
        return [formula.written for formula in (self.formula, *self.where)]

    @cached_property
    def symbols(self) -> frozenset[Term]:
        terms = (*self._terms, *self.arrays, *self.declared)
        return frozenset().union(*(term.symbols for term in terms))

    @cached_property
    def moving(self) -> frozenset[str]:
        return frozenset(self.box).union(array.value.name for array in self.arrays)

    @cached_property
    def cuts(self) -> tuple[Fact, ...]:
        """The comparisons, as written, that cut the ranges."""
        return tuple(fact for condition in self.where for fact in facts_of(condition.written))

    @cached_property
    def _regions(self) -> list[Region]:
        """The ranges, and what is left of them after each cut."""
        calls = sorted({s.value for term in self._terms for s in walk(term) if s.op == "call"})
        box = {**self.box, **self.parameters, **{f"{name}()": REALS for name in calls}}
        regions = [Region(box, (), self.symbols)]
        for written, signs in self.cuts:
            regions.append(regions[-1].assume(tidy(written), signs))
        return regions

    @property
    def region(self) -> Region:
        return self._regions[-1].extended()  # A region remembers every enclosure, so make another.

    @cached_property
    def loses_parameters(self) -> bool:
        """Whether a cut of the moving names has become one of the parameters, as x ≥ a does where
        x is 1. The region then leaves out values for which the domain is merely empty."""
        cuts = ((tidy(written), signs) for written, signs in self.cuts)
        own = self._regions[0].assuming(cut for cut in cuts if not cut[0].names & self.moving)
        left = self._regions[-1].uncut(self.moving)
        narrowed = any(left.box[name] != own.box[name] for name in self.parameters)
        return narrowed or not set(left.facts) <= set(own.facts)

    @property
    def fibred(self) -> Region:
        """The region, with each cut as it stands if it would otherwise lose parameters."""
        if not self.loses_parameters:
            return self.region
        return self._regions[0].with_facts((tidy(written), signs) for written, signs in self.cuts)

    def domain(self) -> list[Defined]:
        """Each comparison is defined where those before it hold."""
        return [defined(t, r) for (t, _), r in zip(self.cuts, self._regions, strict=False)]

    def defined(self) -> list[Defined]:
        """So is the formula, as written, where they all do."""
        return [*self.domain(), defined(self.formula.written, self.region)]

    @property
    def is_objective(self) -> bool:
        """Whether it is an L(x, w) with x in [0, 1] and w in [0, W] or [0, W), for a W > 0."""
        if self.box.keys() != {"x", "w"} or str(self.box["x"]) != "[0, 1]" or not self.is_plain:
            return False
        return self.box["w"].low == 0 and not self.box["w"].low_open and self.box["w"].high > 0

    @property
    def is_plain(self) -> bool:
        """Whether it is a function of numbers on a whole box."""
        return not self.cuts and not self.symbols

    @property
    def variables(self) -> list[str]:
        """The names that move, in the order in which people list them."""
        return ["x", "w"] if self.moving == {"x", "w"} else sorted(self.moving)
