"""A sum of products of entries, read as linear algebra: which matrix is paired with what."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from axioms.kernel import matrices
from axioms.kernel.arrays import at, bind, index, new_name, over, shape
from axioms.kernel.clock import TooLarge
from axioms.kernel.regions import Region
from axioms.kernel.signs import NONNEGATIVE
from axioms.kernel.sums import monomials, normal
from axioms.kernel.terms import Term, base_and_exponent, entry, mul, walk

_MOST_POWER, _MOST_OUTER = 4, 2


def factors_of(term: Term) -> list[Term]:
    """A small whole power counts as several factors."""
    found = []
    for factor in term.args if term.op == "mul" else (term,):
        base, power = base_and_exponent(factor)
        found += [base] * int(power) if power in range(2, _MOST_POWER + 1) else [factor]
    return found


def summed(indices: Iterable[Term], factors: Sequence[Term]) -> Term:
    """The sum of a product, with each factor as far out as it can stand."""
    for k in indices:
        inside = [factor for factor in factors if k in factor.symbols]
        total = bind("sum", k, mul(*inside)) if inside else k.args[0]
        factors = [*(factor for factor in factors if k not in factor.symbols), total]
    return mul(*factors)


class Pairing(NamedTuple):
    """A product as the sum, over the `indices`, of one entry of a matrix times the `rest`."""

    cell: Term
    indices: tuple[Term, ...]
    rest: tuple[Term, ...]

    @property
    def matrix(self) -> Term:
        return self.cell.args[0]

    @property
    def others(self) -> list[Term]:
        return [k for k in reversed(self.indices) if k not in self.cell.args]

    def weights(self) -> Term:
        """The matrix N for which the product is ⟨M, N⟩."""
        _, i, j = self.cell.args
        body = summed(self.others, self.rest)
        if i is j:
            unit = matrices.unit(i.args[0])
            return bind("table", i, over("table", i.args, lambda k: entry(unit, i, k) * body))
        return bind("table", i, bind("table", j, body))

    def sides(self) -> tuple[Term, Term, list[Term], list[Term]] | None:
        """Vectors u and v, with the indices and factors left, if the product is a sum of uᵀMv."""
        _, i, j = self.cell.args
        left, right = ([f for f in self.rest if k in f.symbols] for k in (i, j))
        if i is j or not set(left).isdisjoint(right):
            return None
        u, v = bind("table", i, mul(*left)), bind("table", j, mul(*right))
        return u, v, self.others, [f for f in self.rest if f not in left and f not in right]

    def vectors(self) -> tuple[Term, Term, Term] | None:
        """(u, v, c) if the product is c·uᵀMv."""
        _, i, j = self.cell.args
        (left, near), (right, far) = self._reached(i), self._reached(j)
        if near & far:
            return None
        spare = [k for k in self.others if k not in near | far]
        scale = summed(spare, [f for f in self.rest if f.symbols.isdisjoint(near | far)])
        u, v = (
            bind("table", k, summed([o for o in self.others if o in reach], part))
            for k, reach, part in ((i, near, left), (j, far, right))
        )
        return u, v, scale

    def _reached(self, start: Term) -> tuple[list[Term], set[Term]]:
        reach = {start}
        for _ in self.indices:
            linked = (f.symbols for f in self.rest if not f.symbols.isdisjoint(reach))
            reach |= set(self.indices) & frozenset().union(*linked)
        return [f for f in self.rest if not f.symbols.isdisjoint(reach)], reach


def pairings(term: Term, taken: Iterable[str] = ()) -> Iterator[Pairing]:
    """Each entry of a matrix, at two summed indices, in which a product is linear. Only the sums
    around it are opened, so that the other factors keep their form."""

    def found(factors: list[Term], new: int, indices: tuple[Term, ...]) -> Iterator[Pairing]:
        for factor in dict.fromkeys(factors[new:]):
            rest = factors.copy()
            rest.remove(factor)
            if factor.op == "sum":
                names = term.names.union(taken, *(k.names for k in indices))
                k = index(new_name(names), factor.args[0])
                yield from found([*rest, *factors_of(at(factor, k))], len(rest), (*indices, k))
            elif factor.op == "entry" and factor.args[0].axes == 2:
                whole, *places = factor.args
                fits = all(k in indices for k in places) and whole.symbols.isdisjoint(indices)
                if fits and shape(whole) == tuple(k.args[0] for k in places):
                    yield Pairing(factor, indices, tuple(rest))

    return found(factors_of(term), 0, ())


def spread(term: Term) -> list[Term]:
    """Addends of the term, with sums taken over each of their own. Powers stay as they are."""
    if term.op == "add":
        return [addend for arg in term.args for addend in spread(arg)]
    if term.op == "sum":
        k = index(new_name(term.names), term.args[0])
        return [bind("sum", k, addend) for addend in spread(at(term, k))]
    sums = [arg for arg in term.args if term.op == "mul" and arg.op in ("add", "sum")]
    if len(sums) == 1:
        return [addend * (term / sums[0]) for addend in spread(sums[0])]
    return [term]


def squared(term: Term, region: Region) -> Term:
    """A product, with its sums in an order which shows it to be ≥ 0, if there is one."""
    if region.signs(term) <= NONNEGATIVE:
        return term
    factors, indices = factors_of(term), list[Term]()
    while total := next((f for f in factors if f.op == "sum"), None):
        factors.remove(total)
        name = new_name(region.names.union(*(k.names for k in indices)))
        indices.append(index(name, total.args[0]))
        factors += factors_of(at(total, indices[-1]))
    for count in range(min(_MOST_OUTER, len(indices) - 1) + 1):
        for outer in combinations(indices, count):
            inside = summed([k for k in indices if k not in outer], factors)
            parts = factors_of(inside)
            if sum(part.op == "sum" for part in parts) != 1:
                inside = mul(*(normal(part) if part.op == "sum" else part for part in parts))
                if region.extended(symbols=outer).signs(inside) <= NONNEGATIVE:
                    return summed(outer, [inside])
    return term


def expanded(term: Term) -> list[Term]:
    """The monomials of the normal form."""
    plain = normal(term)
    return monomials(sum(monomials(plain), plain * 0))


def same(first: Term, second: Term) -> bool:
    """Whether two terms or arrays have one normal form."""
    with suppress(TooLarge):
        if first.axes:
            return shape(first) == shape(second) and normal(first) is normal(second)
        return expanded(first - second) == [first * 0]
    return False


def nodes(term: Term, *kinds: str) -> list[Term]:
    """The subterms of these kinds that depend on no bound index, outer ones first."""
    return [sub for sub in reversed(walk(term)) if sub.op in kinds and not sub.loose]
