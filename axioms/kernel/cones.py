"""Quotients of polynomials in coordinates that are all ≥ 0, where coefficients show signs."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from axioms.kernel.algebra import ATOMS, Algebra, Polynomial, Ratio
from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.regions import Region
from axioms.kernel.signs import ANY, NONNEGATIVE, POSITIVE, ZERO, Signs
from axioms.kernel.terms import Term

_MOST_TERMS, _MOST_BITS = 25_000, 8000  # A call into FLINT cannot be interrupted.


def normal_forms(algebra: Algebra, terms: Sequence[Term]) -> list[Ratio]:
    """In the same atoms, though a later term may call for finer ones than an earlier one."""
    for term in terms:
        algebra.of(term)
    return [algebra.of(term) for term in terms]


def _bits(p: Polynomial) -> int:
    return max(map(fmpq.height_bits, p.coeffs()), default=0)


def _may_be_long(p: Polynomial, images: Sequence[Polynomial]) -> bool:
    """Count the monomials that may come. Each group of variables that the images mix keeps its
    degree."""
    degree = int(p.total_degree())
    if math.comb(degree + len(images) - 1, degree) <= _MOST_TERMS:
        return False
    supports = [set(image.monoms()) for image in images]
    groups: list[set[tuple[int, ...]]] = []
    for support in supports:
        mixed = support.union(*(group for group in groups if group & support))
        groups = [*(group for group in groups if not group & support), mixed]
    members = [[i for i, support in enumerate(supports) if support <= group] for group in groups]
    kinds = {tuple(int(sum(m[i] for i in own)) for own in members) for m in p.monoms()}
    counts = (
        map(math.comb, (k + len(own) - 1 for k, own in zip(kind, members, strict=True)), kind)
        for kind in kinds
    )
    return sum(map(math.prod, counts)) > _MOST_TERMS


def _composed(p: Polynomial, images: Sequence[Polynomial]) -> Polynomial:
    """A form with linear forms in place of its variables."""
    tick()
    if p.is_constant():
        return p
    bits = _bits(p) + int(p.total_degree()) * max(map(_bits, images))
    if bits > _MOST_BITS or _may_be_long(p, images):
        raise TooLarge
    return p.compose(*images)


@dataclass(frozen=True)
class Cone:
    """Points with coordinates ≥ 0, of which each set in `positive` holds one that is > 0.

    Each of the `quotients` is a pair of forms in the coordinates. The second is not 0 at the
    points, and the product of the two has the sign of the term that they stand for.
    """

    quotients: tuple[tuple[Polynomial, Polynomial], ...]
    positive: frozenset[frozenset[int]]

    @classmethod
    def of(cls, terms: Sequence[Term], coordinates: Sequence[Term], region: Region) -> Cone | None:
        """The terms in n + 1 coordinates that are ≥ 0 and affine in the n atoms, and independent.

        So each atom, and the number 1, is a linear form in them. None if they are not such.
        """
        algebra = Algebra(region)
        ratios = normal_forms(algebra, (*terms, *coordinates))
        ratios = ratios[len(terms) :] + ratios[: len(terms)]
        degrees = [p.degrees() for ratio in ratios for p in ratio]
        atoms = [i for i in range(ATOMS) if any(each[i] > 0 for each in degrees)]
        size, signs = len(atoms) + 1, [region.signs(each) for each in coordinates]
        if len(coordinates) != size or not all(each <= NONNEGATIVE for each in signs):
            return None
        if any(top.total_degree() > 1 or not bottom.is_one() for top, bottom in ratios[:size]):
            return None
        ring = fmpq_mpoly_ctx.get(("u", size), "lex")

        def form(p: Polynomial, degree: int) -> Polynomial:
            rows = (([powers[i] for i in atoms], c) for powers, c in p.terms())
            return ring.from_dict({(*powers, degree - sum(powers)): c for powers, c in rows})

        units = [unit.monoms()[0] for unit in ring.gens()]
        matrix = fmpq_mat([[form(top, 1)[unit] for unit in units] for top, _ in ratios[:size]])
        if not matrix.det():
            return None
        rows = matrix.inv().tolist()
        images = [ring.from_dict(dict(zip(units, row, strict=True))) for row in rows]
        quotients = []
        for top, bottom in ratios[size:]:
            scale, parts = bottom.factor_squarefree()
            odd = math.prod((part for part, k in parts if k % 2), start=bottom**0 * scale)
            top, odd = (_composed(form(p, p.total_degree()), images) for p in (top, odd))
            quotients.append((top, odd))
        positive = [frozenset({i}) for i in range(size) if signs[i] <= POSITIVE]
        one = frozenset(i for i, weight in enumerate(rows[-1]) if weight > 0)
        return cls(tuple(quotients), frozenset([*positive, one]))

    def halves(self, i: int, j: int, ratio: fmpq) -> Iterator[Cone]:
        """Where uᵢ > ratio·uⱼ, with the difference as uᵢ; and where not, with that as uⱼ."""
        above = frozenset([*(each for each in self.positive if i not in each), frozenset({i})])
        below = frozenset(each | {i} if j in each else each for each in self.positive)
        for larger, smaller, scale, positive in ((i, j, ratio, above), (j, i, 1 / ratio, below)):
            images = list(self.quotients[0][0].context().gens())
            images[larger] += images[smaller] * scale
            moved = ((_composed(p, images), _composed(q, images)) for p, q in self.quotients)
            yield Cone(tuple(moved), positive)

    def excludes(self, index: int, signs: Signs) -> bool:
        """Whether the coefficients show that a quotient has none of these signs."""
        top, bottom = self.quotients[index]
        if any(s * t in signs for s in _signs(top) - ZERO for t in _signs(bottom) - ZERO):
            return False
        return 0 not in signs or (_signs(top) != ANY and self._has_positive_monomial(top))

    def _has_positive_monomial(self, p: Polynomial) -> bool:
        supports = {frozenset(i for i, k in enumerate(powers) if k) for powers in p.monoms()}
        for choice in map(frozenset, product(*self.positive)):
            tick()
            if not any(support <= choice for support in supports):
                return False
        return True


def _signs(p: Polynomial) -> Signs:
    """Those that a form may have where its variables are ≥ 0."""
    return ZERO | {1 if c > 0 else -1 for c in p.coeffs()}
