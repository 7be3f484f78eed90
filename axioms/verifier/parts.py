"""Where a function of one or two variables is convex, and where it is nowhere so."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from axioms.errors import InvalidCertificate
from axioms.kernel import clock
from axioms.kernel.calculus import determinant, second_derivatives
from axioms.kernel.checker import close
from axioms.kernel.goals import Convex, Defined, Goal, NowhereAffine, Sign
from axioms.kernel.intervals import End, Infinity, Interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import NEGATIVE, ZERO
from axioms.kernel.statements import Function
from axioms.kernel.terms import NOUGHT
from axioms.printing.domains import member, range_of
from axioms.printing.statements import Phrase, listed
from axioms.prover.guesses.numeric import Samples, middle
from axioms.prover.guesses.turns import turns
from axioms.prover.rounds import new_search
from axioms.prover.state import Stuck
from axioms.prover.witnesses.chords import looks_convex

_DEPTH = 8  # A box is halved this often at most, on each side in turn.
_FUEL = 60  # For one of the many boxes in two variables.


@dataclass(frozen=True)
class Part:
    """A box on which the kernel confirmed that the function is convex or, if `convex` is False,
    that it is convex on no smaller box. Conditions and parameters are as for the whole."""

    convex: bool
    intervals: Mapping[str, Interval]

    @property
    def box(self) -> dict[str, str]:
        """The ranges, as `convex` takes them."""
        return {name: _spelled(interval) for name, interval in self.intervals.items()}

    def __repr__(self) -> str:
        return f"Part(convex={self.convex}, box={self.box})"


def parts_of(function: Function, status: str, seconds: float) -> tuple[Part, ...]:
    """`status` is that of convexity on the whole domain."""
    if status == "proved":
        return (Part(True, function.box),)
    if any(signs == ZERO for _, signs in function.region.facts):
        return ()  # An equation leaves no boxes.
    found: list[Part] = []
    finder = _Finder(function)
    with (
        suppress(clock.OutOfTime, clock.TooLarge, InvalidCertificate, RecursionError),
        clock.limit(seconds),
    ):
        if len(function.box) <= 2 and finder.confirms(function.defined(), 4000):
            found.extend(finder.on_line() if len(function.box) == 1 else finder.on_plane())
    return tuple(found)


class _Finder:
    def __init__(self, function: Function) -> None:
        self._term, self._region = function.formula.term, function.region
        self._names, self._moving = function.variables, frozenset(function.box)
        self._search = new_search()

    def confirms(self, goals: Sequence[Goal], fuel: float) -> bool:
        self._search.begin(0)
        self._search.fuel = fuel
        try:
            close(goals, [step for goal in goals for step in self._search.prove(goal)])
        except (Stuck, clock.TooLarge):
            return False
        return True

    def _part(self, region: Region, fuel: float) -> Part | None:
        """Samples say which of the two to try."""
        term, moving = self._term, self._moving
        intervals = {name: region.box[name] for name in self._names}
        for goals in self._nowhere(region):
            if self.confirms(goals, fuel):
                return Part(False, intervals)
        if looks_convex(term, region, moving) and self.confirms(
            [Convex.of(term, region, moving)], fuel
        ):
            return Part(True, intervals)
        return None

    def _nowhere(self, region: Region) -> Iterator[list[Goal]]:
        """Strictly concave along one variable, or a saddle at every point."""
        for name in self._names:
            one = frozenset({name})
            if looks_convex(-self._term, region, one) and not looks_convex(self._term, region, one):
                yield [Convex.of(-self._term, region, one), NowhereAffine(-self._term, region, one)]
        if len(self._names) == 2 and not self._term.branching:
            inner = region.interior(self._names)
            minor = determinant(second_derivatives(self._term, self._names), (0, 1))
            if Samples(inner, minor).signs(minor) - {0} == NEGATIVE:
                yield [Defined(self._term, inner, self._moving), Sign(minor, inner, NEGATIVE)]

    def on_line(self) -> Iterator[Part]:
        (name,) = self._names
        whole, last = self._region.box[name], None
        ends = [(whole.low,) * 2, *turns(self._term, self._region, name), (whole.high,) * 2]
        for (_, low), (high, _) in pairwise(ends):
            if low >= high:
                continue
            piece = self._region.within(name, Interval(low, high))
            if last and last.convex and last.intervals[name].high == low:
                joined = self._region.within(name, Interval(last.intervals[name].low, high))
                if (part := self._part(joined, 1600)) and part.convex:
                    last = part
                    continue
            yield from [last] if last else ()
            last = self._part(piece, 1600)
        yield from [last] if last else ()

    def on_plane(self) -> Iterator[Part]:
        """Larger boxes first, so that the time limit leaves an even picture."""
        pending = [self._region]
        for depth in range(_DEPTH + 1):
            regions, pending = pending, []
            for region in regions:
                if region.enclose(NOUGHT) is None or not Samples(region, NOUGHT).inside.any():
                    continue
                if part := self._part(region, _FUEL * (1 + 8 / (1 + depth))):
                    yield part
                    continue
                name = self._names[depth % 2]
                low, high = (interval := region.box[name])[:2]
                at = (low + high) / 2 if interval.is_bounded else middle(interval)
                halves = (
                    interval._replace(high=at, high_open=False),
                    interval._replace(low=at, low_open=False),
                )
                pending += [region.within(name, half) for half in halves[: 2 - interval.is_point]]


def _spelled(interval: Interval) -> str:
    def number(end: End) -> str:
        if isinstance(end, Infinity) or end.q < 10 or 10**12 % end.q:
            return str(end)
        return f"{Decimal(int(end.p)) / int(end.q):f}"

    low, high, low_open, high_open = interval
    return f"{'[('[low_open]}{number(low)}, {number(high)}{'])'[high_open]}"


def in_words(parts: tuple[Part, ...]) -> Phrase:
    def box(part: Part) -> Phrase:
        ranges = part.intervals.items()
        return listed("", ([member(n, range_of(i), decimals=True)] for n, i in ranges), " and ")

    sentences: list[Phrase] = []
    for convex, words in ((True, "It is convex on "), (False, "It is convex on no part of ")):
        if boxes := [box(part) for part in parts if part.convex == convex]:
            more = f"; and {len(boxes) - 4} more boxes" if len(boxes) > 4 else ""
            sentences.append([*listed(words, boxes[:4], "; "), f"{more}."])
    return listed("", sentences, " \n")
