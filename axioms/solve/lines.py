"""A function of one variable, piece by piece, and where it is lowest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from axioms.kernel.calculus import derivative
from axioms.kernel.intervals import Infinity, Interval, hull
from axioms.kernel.logic import Domain
from axioms.kernel.regions import Region
from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs
from axioms.kernel.statements.answers import ALONG, INFINITE, is_infinite
from axioms.kernel.terms import NOUGHT, ONE, Term, first_guard, node, num, resolve, substitute, var
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples
from axioms.solve.cases import Case, Undecided, Unsolved
from axioms.solve.equations import solutions
from axioms.solve.limits import has_value, limit
from axioms.solve.simplifying import simplified, size


def extended(term: Term, domain: Domain) -> Term:
    """The term where the domain's conditions hold, and +∞ elsewhere."""
    for condition, signs in reversed(domain.conditions):
        term = node("if", (condition, term, INFINITE), signs)
    return term


@dataclass(frozen=True)
class Piece:
    """The function is `term` between two ends, which may be infinite."""

    low: Term
    high: Term
    term: Term

    @property
    def width(self) -> Term:
        """A distance that stays within the piece, from either end."""
        return (
            ONE if is_infinite(self.low) or is_infinite(self.high) else (self.high - self.low) / 2
        )

    @property
    def middle(self) -> Term:
        if is_infinite(self.low):
            return NOUGHT if is_infinite(self.high) else self.high - 1
        return self.low + self.width

    def end(self, side: int) -> Term:
        return self.high if side > 0 else self.low

    def path(self, side: int) -> Term:
        """Points inside it that tend to one end."""
        end, other, s = self.end(side), self.end(-side), var(ALONG)
        if is_infinite(end):
            return s * side + (NOUGHT if is_infinite(other) else other)
        return end - self.width / s * side


@dataclass(frozen=True)
class Lowest:
    """An infimum, and the point that attains it or else a path that approaches it."""

    value: Term
    point: Term
    attained: bool = True


class Line:
    """A term in one variable, for one case of the parameters. `pieces` leave out where it is +∞."""

    def __init__(self, case: Case, term: Term, name: str, interval: Interval) -> None:
        self.case, self.term, self.name, self.interval = case, case(term), name, interval
        low, high = (INFINITE * e.sign if isinstance(e, Infinity) else num(e) for e in interval[:2])
        every = list(self._pieces(self.term, low, high)) if low is not high else []
        for k in range(len(every) - 1, 0, -1):
            left, right = every[k - 1 : k + 1]
            if left.term is right.term and self._is_seamless(left):
                every[k - 1 : k + 1] = [Piece(left.low, right.high, left.term)]
        self.pieces = [piece for piece in every if piece.term is not INFINITE]
        ends = [low, *(piece.high for piece in every)]
        self.corners = [end for end in ends if self.value(end) is not INFINITE]

    def _pieces(self, term: Term, low: Term, high: Term) -> Iterator[Piece]:
        while guard := first_guard(term):
            if root := next(self.zeros(Piece(low, high, guard)), None):
                yield from self._pieces(term, low, root)
                yield from self._pieces(term, root, high)
                return
            there = substitute(guard, {self.name: Piece(low, high, term).middle})
            taken = resolve(term, guard, self.case.signs(there))
            term = (
                resolve(term, guard, frozenset({self.case.sign(there)})) if taken is term else taken
            )
        yield Piece(low, high, term)

    def _is_seamless(self, piece: Piece) -> bool:
        """Whether the piece's formula is smooth, and right, at its upper end."""
        taken = self.case.resolved(self.term, {self.name: piece.high})
        return taken is piece.term and has_value(
            self.case, taken, self.name, piece.high, smooth=True
        )

    def value(self, at: Term) -> Term:
        if is_infinite(at) or (at.op == "num" and not self.interval.has(at.value)):
            return INFINITE
        return substitute(self.case.resolved(self.term, {self.name: at}), {self.name: at})

    def beside(self, at: Term) -> Iterator[tuple[int, Piece]]:
        """The pieces just left (−1) and right (1) of a point. Inside a piece they are the same."""
        for piece in self.pieces:
            if self.case.below(piece.high, at):
                continue
            if not self.case.below(at, piece.high):
                yield -1, piece
                continue
            if self.case.below(piece.low, at):
                yield -1, piece
            if not self.case.below(at, piece.low):
                yield 1, piece
            return

    def _region(self, piece: Piece) -> Region:
        ends = (
            self.interval if is_infinite(end) else self.case.region.enclose(end) or self.interval
            for end in (piece.low, piece.high)
        )
        low, high = ends
        span = hull(low, high)._replace(low=low.low, high=high.high)
        return self.case.region.extended({self.name: span.interior})

    def zeros(self, piece: Piece) -> Iterator[Term]:
        """Those of the piece's term inside it. The ones that need no new case come first."""
        case, splits = self.case, []
        for root in dict.fromkeys(solutions(piece.term, self.name, self._region(piece))):
            try:
                if not case.defines(root):
                    continue
                residual = substitute(piece.term, {self.name: root})
                if case.is_real(residual) and not case.vanishes(residual):
                    continue
                if (
                    case.below(piece.low, root)
                    and case.below(root, piece.high)
                    and case.vanishes(residual)
                ):
                    yield simplified(case, root)
            except Undecided as split:
                splits.append(split)
        if splits:
            raise min(splits, key=lambda split: size(split.guard))

    def signs(self, piece: Piece, term: Term) -> Signs:
        """Those seen on the piece. A factor that does not move gets cases of its own."""
        if self.name not in term.names:
            return frozenset({self.case.sign(term)})
        region, x = self._region(piece), var(self.name)
        gaps = [
            gap
            for gap, end in ((x - piece.low, piece.low), (piece.high - x, piece.high))
            if not is_infinite(end)
        ]
        for factor, _ in forms.factored(term, region):
            if self.name not in factor.names:
                self.case.sign(factor)
        return (
            Samples(region.assuming((gap, POSITIVE) for gap in gaps), term).signs(term) - ZERO
            or ZERO
        )

    def curvature(self, piece: Piece) -> Signs:
        return self.signs(piece, derivative(derivative(piece.term, self.name), self.name))

    def slope(self, piece: Piece, side: int) -> Term:
        return limit(self.case, derivative(piece.term, self.name), self.name, piece.end(side), side)

    def limit(self, piece: Piece, side: int) -> Term:
        return limit(self.case, piece.term, self.name, piece.end(side), side)

    def looks_convex(self) -> bool:
        case = self.case
        if any(is_infinite(p.term) or not self.curvature(p) <= NONNEGATIVE for p in self.pieces):
            return False
        for left, right in pairwise(self.pieces):
            if left.high is not right.low or left.high not in self.corners:
                return False
            if case.below(self.slope(right, -1), self.slope(left, 1)):
                return False
        for piece in self.pieces:
            for side in (side for side in (-1, 1) if piece.end(side) in self.corners):
                near = self.limit(piece, side)
                if is_infinite(near) or not case.vanishes(
                    simplified(case, self.value(piece.end(side))) - near
                ):
                    return False
        ends = {end for piece in self.pieces for end in (piece.low, piece.high)}
        return bool(self.pieces) and ends.issuperset(self.corners)

    def lowest(self) -> Lowest:
        found = self._downhill() if self.looks_convex() else self._of_all()
        return Lowest(simplified(self.case, found.value), found.point, found.attained)

    def _at(self, point: Term, piece: Piece | None = None) -> Lowest:
        return Lowest(
            substitute(piece.term, {self.name: point}) if piece else self.value(point), point
        )

    def _toward(self, piece: Piece, side: int) -> Lowest:
        if piece.end(side) in self.corners:
            return self._at(piece.end(side))
        return Lowest(self.limit(piece, side), piece.path(side), attained=False)

    def _downhill(self) -> Lowest:
        """A convex function is lowest where its slope passes 0."""
        case = self.case
        for piece in self.pieces:
            first, is_flat = self.slope(piece, -1), self.curvature(piece) == ZERO
            if piece.low in self.corners or not is_flat:
                if case.has(first, NONNEGATIVE):
                    return self._toward(piece, -1)
            elif case.has(first, POSITIVE):
                return self._toward(piece, -1)
            elif piece.high not in self.corners and case.has(first, ZERO):
                return self._at(piece.middle, piece)
            if not is_flat and not case.has(self.slope(piece, 1), NONPOSITIVE):
                if root := next(self._stationary(piece), None):
                    return self._at(root, piece)
                raise Unsolved("No closed form was found for the point where the slope is 0.")
        return self._toward(self.pieces[-1], 1)

    def _stationary(self, piece: Piece) -> Iterator[Term]:
        return self.zeros(Piece(piece.low, piece.high, derivative(piece.term, self.name)))

    def _of_all(self) -> Lowest:
        """The least of the values at corners and where the slope is 0, and of the limits."""
        found = [self._at(corner) for corner in self.corners]
        for piece in self.pieces:
            if self.name not in piece.term.names:
                found.append(self._at(piece.middle, piece))
        limits = [
            Lowest(self.limit(piece, side), piece.path(side), attained=False)
            for piece in self.pieces
            for side in (-1, 1)
        ]
        if unbounded := [each for each in limits if each.value is -INFINITE]:
            return unbounded[0]
        for piece in self.pieces:
            if not self.curvature(piece) <= NONPOSITIVE:
                found += (self._at(root, piece) for root in self._stationary(piece))
        best = Lowest(INFINITE, NOUGHT)
        for each in (*found, *limits):
            best = each if self.case.below(each.value, best.value) else best
        return best
