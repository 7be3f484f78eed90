"""Finding a point at which a formula is not real and finite, and saying so."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from axioms import printing
from axioms.errors import DomainError, either
from axioms.kernel import clock
from axioms.kernel.clock import TooLarge
from axioms.kernel.functions.gamma import GAMMAS
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import hull, point
from axioms.kernel.regions import Region
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.signs import NONZERO, SYMBOLS, ZERO
from axioms.kernel.statements import Function
from axioms.kernel.terms import UNDEFINED, Term, node, tidy, walk
from axioms.prover import forms
from axioms.prover.arrays import domains
from axioms.prover.guesses.numeric import Samples, signs_at, to_float
from axioms.prover.rounds import new_search
from axioms.prover.state import Point, Search, Stuck
from axioms.syntax.tree import Span, pointed

_FUEL = 1200  # For all of a formula's operations together.


def refuse_undefined(
    function: Function, search: Search | None = None, *, ability: str | None = None
) -> None:
    """Raise `DomainError` if a short search finds such a point. Finding none proves nothing.

    An objective names its `ability`. Of any other function the user chooses the whole domain.
    """
    search, fuel = search or new_search(), _FUEL
    with suppress(clock.OutOfTime, RecursionError, TooLarge):
        for goal in function.defined():
            with suppress(Stuck):
                search.remember(goal, search.by(goal, "evident"))
                continue
            for operation, need in conditions(goal):
                failure = partial(_Failure, function, operation, need, ability)
                search.begin(0)
                search.fuel = start = min(search.fuel, fuel)
                try:
                    search.prove(need)
                except Stuck as stuck:
                    if need.region.symbols:
                        if place := domains.failing(need):
                            raise failure(place).among_arrays() from None
                        continue
                    if stuck.false and stuck.near and stuck.goal == need:
                        raise failure(stuck.near).error(exact=True) from None
                    with suppress(TooLarge):
                        for place in _zeros(need) if 0 not in need.signs else ():
                            raise failure(place).error(exact=False) from None
                if (fuel := fuel - start + search.fuel) <= 0:
                    return


def _arrays(term: Term) -> set[Term]:
    return {symbol for symbol in term.symbols if symbol.op == "array"}


def _zeros(need: Sign) -> Iterator[Point]:
    """Near which points a factor changes sign, and so, being continuous, is 0."""
    if any(sub.op == "if" for sub in walk(need.term)):
        return
    for factor, power in forms.factored(need.term, need.region):
        samples = Samples(need.region, factor)
        values = samples.values(factor)
        if power < 0 or not ((values < 0).any() and (values > 0).any()):
            continue
        low, high = (
            samples.place(samples.indices[:, f(values)]) for f in (np.nanargmin, np.nanargmax)
        )
        if signs_at(factor, low) != {-1} or signs_at(factor, high) != {1}:
            continue
        for _ in range(60):
            between = {name: (low[name] + high[name]) / 2 for name in low}
            low, high = (between, high) if signs_at(factor, between) == {-1} else (low, between)
        # The zero may lie in a gap of the region, as x = 0 does under the guard x != 0.
        span = Region({n: hull(point(low[n]), point(high[n])) for n in low})
        if all(span.signs(fact) <= signs for fact, signs in need.region.facts):
            yield high


@dataclass(frozen=True)
class _Failure:
    """An operation whose need is not met at a place."""

    function: Function
    operation: Term
    need: Sign
    ability: str | None
    place: Point

    @property
    def names(self) -> list[str]:
        """Those that bear on it."""
        region, box = self.need.region, self.function.region.box
        involved = self.operation.names.union(
            (name for name in box if region.box[name] != box[name]),
            *(fact.names for fact, _ in region.facts),
        )
        return sorted(involved & self.place.keys(), key=lambda name: (name == "w", name))

    def error(self, *, exact: bool) -> DomainError:
        formula = self.function.formula
        span = self._span(self.operation)
        in_formula = self.operation in walk(formula.written) or self.operation.indexed
        if not in_formula and not self.operation.names:
            return DomainError("An end of a range is undefined. Write a real number there.")
        where = ", ".join(
            f"{n} = {self.place[n]}"
            if exact and self.place[n].height_bits() < 40
            else f"{n} ≈ {to_float(self.place[n]):.9g}"
            for n in self.names
        )
        where = f" at {where}" if where else ""
        text = str(span)
        problem = f"{text if len(text) < 60 else 'This part'} is undefined{where}."
        if self.operation is UNDEFINED:
            problem, advice = f"No piece applies{where}.", "End with (value, True)."
        elif not in_formula:
            advice = "A condition needs a value wherever those before it hold. Put one before it."
        else:
            advice = self._open_end() or self._pole() or self._cut() or self._in_general()
        return DomainError(pointed(problem, span, advice))

    def among_arrays(self) -> DomainError:
        """An operation inside a sum has an index, and the place names it."""
        operation, region = self.operation, self.need.region
        spans = self.function.formula.source.spans if self.function.formula.source else {}
        alike = (t for t in spans if t.op == operation.op and _arrays(t) == _arrays(operation))
        span = self._span(operation if operation in spans else next(alike, operation))
        at = domains.in_words(self.place, region, self.need.term.names)
        if operation.op == "eigenvalues":
            advice = 'Eigenvalues need a symmetric matrix: give it the range "symmetric".'
        else:
            advice = f"Narrow a range, or add a condition with {either('--where', 'where=')}."
        return DomainError(pointed(f"{span!s:.60} is undefined at {at}.", span, advice))

    def _span(self, part: Term) -> Span:
        """Where it was typed or, if it was not, where it stands in the printed formula."""
        formula = self.function.formula
        if formula.source and part in formula.source.spans:
            return formula.source.spans[part]
        whole, own = printing.formula(formula.written), printing.formula(part)
        start = whole.find(own)
        return Span(own, 0, len(own)) if start < 0 else Span(whole, start, start + len(own))

    def _open_end(self) -> str | None:
        """Open an end of a range if that is a cure. A loss cannot leave out x = 0, 1 or w = 0."""
        function, need = self.function, self.need
        for name in reversed(self.names):
            interval, value = {**function.box, **function.parameters}[name], self.place[name]
            opened = interval._replace(
                low_open=interval.low_open or value == interval.low,
                high_open=interval.high_open or value == interval.high,
            )
            fixed = self.ability and name in function.box and name != self.ability
            if (
                fixed
                or (name == self.ability == "w" and function.is_objective and not value)
                or opened == interval
                or opened.is_empty
            ):
                continue
            with suppress(Stuck):
                new_search().prove(need.on(need.region.within(name, opened)))
                if name == self.ability:
                    change = either(f'--ability "{opened}"', f'ability="{opened}"')
                else:
                    flag, key = (
                        ("parameter", "parameters") if name in function.parameters else ("box",) * 2
                    )
                    change = either(
                        f'--{flag} "{name}={opened}"', f'{key}={{"{name}": "{opened}"}}'
                    )
                return f"Leave that end open: {change}"
        return None

    def _pole(self) -> str | None:
        if self.operation.op in GAMMAS:
            return "It has a pole where its argument is 0, -1, -2, ... Keep a range between poles."
        if node("loggamma", self.operation.args) in walk(self.function.formula.written):
            return "loggamma(u) is real only for u > 0. For log(abs(gamma(u))), write gammaln(u)."
        return None

    def _cut(self) -> str | None:
        """Cut the domain to where the need is met, if that is a side and leaves something."""
        from axioms.atoms.symbolic import is_modest

        term, signs, region = self.need.term, self.need.signs, self.function.region
        usable = (
            not self.ability and term.names and self.need.region == region and is_modest(term, 40)
        )
        if not usable or not (seen := Samples(region, term).signs(term) & signs - ZERO):
            return None
        side = signs if signs != NONZERO else frozenset({max(seen)})
        argument = self.operation.args[0]
        spelled = self._span(argument) if tidy(argument) is term else printing.formula(term)
        condition = f"{spelled} {SYMBOLS[side]} 0"
        change = either(f'--where "{condition}"', f'where="{condition}"')
        return f"Narrow a range, or keep to the part where it has a value: {change}"

    def _in_general(self) -> str:
        guard = ", or write u*log(u) as xlogx(u)." if self.operation.op == "log" else "."
        return (
            "A formula needs a value on its whole domain. Change it or a range,\n"
            f"guard that case with Piecewise{guard}"
        )
