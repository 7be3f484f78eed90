"""Regions: a box of intervals cut down by facts, and the enclosure of terms on them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import reduce

from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel import arrays, intervals
from axioms.kernel.clock import tick
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.intervals import BITS, REALS, Interval, meet, point, precision, with_signs
from axioms.kernel.signs import NONZERO, POSITIVE, Signs, flipped
from axioms.kernel.terms import INDEXED, NOUGHT, Term, primitive, resolve, substitute, walk

Fact = tuple[Term, Signs]
Key = tuple[tuple[tuple[str, Interval], ...], tuple[Fact, ...], frozenset[Term]]
_FALSE: Fact = (NOUGHT, POSITIVE)


class Region:
    """The points of a box at which each fact's term has one of the fact's signs.

    No interval of the box is empty: an empty region has a false fact instead. A point also gives
    each of the `symbols` (sizes, indices and arrays) a value that its declaration allows.
    """

    __slots__ = ("_enclosures", "_hash", "_key", "_points", "box", "facts", "symbols")

    def __init__(
        self, box: Mapping[str, Interval], facts: Iterable[Fact] = (), symbols: Iterable[Term] = ()
    ) -> None:
        self.box = dict(box)
        self.facts = tuple(facts)
        self.symbols = frozenset(symbols)
        for term, _ in self.facts:
            self.require_declared(term)
        self._key: Key | None = None
        self._hash = 0
        self._points: dict[str, fmpq] | None = None
        self._enclosures: dict[int, dict[Term, Interval] | None] = {}

    def require_declared(self, term: Term, axes: int = 0) -> None:
        """So where a region has no symbols, its facts and its goals are plain scalar terms."""
        if term.axes != axes:
            raise InvalidCertificate("An array stands where a number is needed, or the reverse.")
        if term.indexed and (term.loose or not self.symbols or not term.symbols <= self.symbols):
            raise InvalidCertificate(
                "A term has a size, an index or an array that is not declared."
            )

    @property
    def names(self) -> frozenset[str]:
        return frozenset(self.box).union([symbol.value.name for symbol in self.symbols])

    @property
    def key(self) -> Key:
        if self._key is None:
            self._key = tuple(self.box.items()), self.facts, self.symbols
        return self._key

    def __hash__(self) -> int:
        self._hash = self._hash or hash(self.key)
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Region) and self.key == other.key

    def __reduce__(self) -> tuple[object, ...]:
        return Region, (self.box, self.facts, self.symbols)

    def __repr__(self) -> str:
        return f"Region({ {name: str(range_) for name, range_ in self.box.items()} }, {self.facts})"

    def with_facts(self, facts: Iterable[Fact]) -> Region:
        """The same box and symbols, with just these facts."""
        return Region(self.box, facts, self.symbols)

    def extended(
        self, box: Mapping[str, Interval] | None = None, symbols: Iterable[Term] = ()
    ) -> Region:
        """The region with more variables, or other intervals for some, and more symbols."""
        return Region({**self.box, **(box or {})}, self.facts, self.symbols.union(symbols))

    @property
    def whole(self) -> Region:
        """The box alone."""
        return self.with_facts(()) if self.facts else self

    def uncut(self, moving: frozenset[str]) -> Region:
        """The box with only the facts about parameters."""
        return self.with_facts(fact for fact in self.facts if not fact[0].names & moving)

    def pin(self, term: Term) -> Term:
        """The term with its value in place of each variable whose interval is one point."""
        if self._points is None:
            self._points = {name: i.low for name, i in self.box.items() if i.is_point}
        return substitute(term, self._points) if self._points else term

    def within(self, name: str, interval: Interval) -> Region:
        interval = meet(self.box[name], interval)
        if interval.is_empty:
            return self.with_facts([_FALSE])
        narrowed = self.extended({name: interval})
        return narrowed.whole.assuming(self.facts) if interval.is_point else narrowed

    def interior(self, names: Iterable[str]) -> Region:
        return self.extended({name: self.box[name].interior for name in names})

    def assume(self, term: Term, signs: Signs) -> Region:
        """Add a fact. One of the form "a·v + b has these signs" narrows the box instead."""
        term = self.pin(term)
        if term.op == "num":
            return self if point(term.value).signs <= signs else self.with_facts([_FALSE])
        if len(term.names) == 1 and signs != NONZERO:
            scale, monic = primitive(term)
            head, *rest = monic.args if monic.op == "add" else (monic,)
            if head.op == "var" and all(t.op == "num" for t in rest):
                root = point(-sum((t.value for t in rest), fmpq(0)))
                side = with_signs(signs if scale > 0 else flipped(signs))
                return self.within(head.value, intervals.plus(root, side))
        known = (term, signs) in self.facts
        return self if known else self.with_facts([*self.facts, (term, signs)])

    def assuming(self, facts: Iterable[Fact]) -> Region:
        return reduce(lambda region, fact: region.assume(*fact), facts, self)

    def case(self, guard: Term, signs: Signs) -> Region:
        """The part where `guard` has these signs, with its branches taken in the facts too."""
        facts = [(resolve(term, guard, signs), known) for term, known in self.facts]
        start = self if tuple(facts) == self.facts else self.whole.assuming(facts)
        return start.assume(guard, signs)

    def enclose(self, term: Term, bits: int = BITS) -> Interval | None:
        """An interval that holds the term's value at every point of the region where it has one.

        None means that the enclosures contradict a fact, so that the region is empty.
        """
        if (known := self._enclosures.get(bits)) and term in known:
            return known[term]
        with precision(bits):
            if bits not in self._enclosures:
                self._enclosures[bits] = self._from_facts()
            known = self._enclosures[bits]
            return None if known is None else known.get(term) or self._evaluate(term, known)

    def signs(self, term: Term, bits: int = BITS) -> Signs:
        """Every sign that the term may have on the region."""
        enclosure = self.enclose(term, bits)
        if enclosure is None:
            return frozenset()
        return enclosure.signs.intersection(*[signs for t, signs in self.facts if t is term])

    def _from_facts(self) -> dict[Term, Interval] | None:
        known: dict[Term, Interval] = {}
        clipped: dict[Term, Interval] = {}
        for term, signs in self.facts:
            clipped[term] = meet(self._evaluate(term, known), with_signs(signs))
            if clipped[term].is_empty or not clipped[term].signs & signs:
                return None
            known[term] = clipped[term]
        return clipped

    def _evaluate(self, term: Term, known: dict[Term, Interval]) -> Interval:
        for sub in walk(term):
            if sub not in known:
                tick()
                known[sub] = self._operate(sub, [known[arg] for arg in sub.args])
                if sub.op == "add" and self.facts:
                    known[sub] = self._clip(sub, known[sub])
        return known[term]

    def _clip(self, term: Term, enclosure: Interval) -> Interval:
        """Use the facts about any multiple of a sum."""
        for fact, signs in self.facts:
            if len(fact.args) == len(term.args) and fact.names == term.names:
                (a, first), (b, second) = primitive(fact), primitive(term)
                side = with_signs(signs if a * b > 0 else flipped(signs))
                if first is second and not meet(enclosure, side).is_empty:
                    enclosure = meet(enclosure, side)
        return enclosure

    def _operate(self, term: Term, args: list[Interval]) -> Interval:
        match term.op:
            case "num":
                return point(term.value)
            case "var":
                return self.box[term.value]
            case "add" | "mul":
                result, operation = args[0], intervals.plus if term.op == "add" else intervals.times
                for index, arg in enumerate(args[1:], start=1):
                    result = operation(result, arg)
                    if index % 8 == 0:
                        tick()
                        result = intervals.shortened(result)
                return intervals.shortened(result)
            case "pow" if term.args[1].op == "num":
                return intervals.shortened(intervals.rational_power(args[0], term.args[1].value))
            case "pow":
                return intervals.real_power(*args)
            case "pi":
                return intervals.pi()
            case "abs":
                return intervals.absolute(args[0])
            case "max":
                return intervals.larger(*args)
            case "if":
                possible = args[0].signs
                if possible <= term.value or not possible & term.value:
                    return args[1] if possible & term.value else args[2]
                return intervals.hull(args[1], args[2])
            case "call":
                return REALS
        if term.op in INDEXED:
            return arrays.enclosure(term, args)
        return FUNCTIONS[term.op].enclosure(args[0])
