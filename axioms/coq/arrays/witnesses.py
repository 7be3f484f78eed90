"""The points of a refutation: their sizes are numbers, so Coq unfolds each sum into its terms."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product

from flint import fmpq

from axioms.atoms.written import minus, plus, raised, times
from axioms.coq.arrays.hypotheses import gapped
from axioms.coq.arrays.scalars import compares, scalar_sign, stays
from axioms.coq.arrays.scope import Scope, Symbol
from axioms.coq.arrays.subject import Subject
from axioms.coq.arrays.terms import FOLDS, refilled
from axioms.coq.terms import RELATIONS, Declined, placed
from axioms.kernel.arrays import STRUCTURES, shape
from axioms.kernel.clock import tick
from axioms.kernel.signs import ANY, NONNEGATIVE, POSITIVE, ZERO, Signs
from axioms.kernel.sums import WrittenOut, axis
from axioms.kernel.terms import NOUGHT, ONE, Term, node, num, tidy, var

_MOST_TERMS = 200  # In one sum, or one array.
Places = tuple[int, ...]


@dataclass(frozen=True)
class Value:
    """The entries of an array, or under no place a number. Beyond its axes an array is 0."""

    lengths: Places
    entry: Callable[[Places], Term]

    @classmethod
    def of(cls, term: Term) -> Value:
        write, lengths = WrittenOut({}), tuple(len(axis(length)) for length in shape(term))
        data = {symbol.value.name for symbol in term.symbols if symbol.value.values}
        if term.names - data or len(lengths) > 2:
            raise Declined("A witness is no number, vector or matrix of constants.")

        def entry(places: Places) -> Term:
            places = tuple(max(1, place) for place in places)  # As `listed` has it.
            if any(place > length for place, length in zip(places, lengths, strict=True)):
                return NOUGHT
            return placed(tidy(write.entry(term, places) if places else write(term)))

        return cls(lengths, entry)

    @property
    def places(self) -> list[Places]:
        return list(product(*(range(1, length + 1) for length in self.lengths)))

    def mixed(self, other: Value, mix: Callable[[Term, Term], Term]) -> Value:
        return Value(self.lengths, lambda places: mix(self.entry(places), other.entry(places)))


Point = Mapping[str, Value]


def mixture(weight: fmpq) -> Callable[[Term, Term], Term]:
    return lambda a, b: plus(times(minus(ONE, num(weight)), a), times(num(weight), b))


def _whole(term: Term, point: Point, bound: Places) -> int:
    if term.op in ("add", "mul", "pow", "num"):
        args = tuple(num(_whole(arg, point, bound)) for arg in term.args)
        return int(tidy(node(term.op, args, term.value)).value)
    if term.op == "bound":
        return bound[term.value]
    name = term.args[0].value.name if term.op == "entry" else term.value.name
    return int(point[name].entry(tuple(_whole(p, point, bound) for p in term.args[1:])).value)


def written_out(term: Term, point: Point, bound: Places = ()) -> Term:
    """The term at a point, just as Coq unfolds it."""
    tick()
    if term.op == "var":
        return point[term.value].entry(())
    if term.op == "entry" and term.args[0].op == "array":
        places = tuple(_whole(place, point, bound) for place in term.args[1:])
        array = term.args[0]
        return (Value.of(array) if array.value.values else point[array.value.name]).entry(places)
    if term.op in (*FOLDS, "size", "bound", "entry"):
        count = _whole(term.args[0] if term.op in FOLDS else term, point, bound)
        if count > _MOST_TERMS:
            raise Declined(f"A witness has a size above {_MOST_TERMS}.")
        if term.op not in FOLDS:
            return plus(*[ONE] * count)
        terms = [written_out(term.args[1], point, (k + 1, *bound)) for k in range(count)]
        if term.op == "sup":
            return reduce(lambda a, b: node("max", (a, b)), terms)
        terms = [placed(each) if each.op == "num" else each for each in terms]
        return plus(*terms) if term.op == "sum" else times(*terms)
    return refilled(term, [written_out(arg, point, bound) for arg in term.args])


class Witness:
    """A contradiction with the hypothesis G, at points of the subject's domain."""

    def __init__(self, subject: Subject, scope: Scope) -> None:
        self.subject, self.scope = subject, scope

    def _text(self, name: str, value: Value) -> str:
        def listed(places: Places) -> str:
            if len(places) == len(value.lengths):
                entry = value.entry(places)
                return self.scope.notation.term(entry) if kind != "map" else self.scope.whole(entry)
            inner = (listed((*places, k + 1)) for k in range(value.lengths[len(places)]))
            return f"[{'; '.join(inner)}]"

        if (kind := self.subject.symbols[name].op) == "size":
            return self.scope.whole(value.entry(()))
        if len(value.places) > _MOST_TERMS:
            raise Declined(f"A witness has more than {_MOST_TERMS} entries.")
        maker = "mapped_to " if kind == "map" else ("", "listed ", "rows ")[len(value.lengths)]
        return f"({maker}{listed(())})"

    def at(self, point: Point) -> Scope:
        """The scope in which the subject's names have these values."""
        scope, names = self.scope.copy(), self.subject.notation.names
        scope.symbols |= {
            name: Symbol(self._text(name, point[name])) for name in self.subject.symbols
        }
        scope.symbols |= {name: Symbol(names[name]) for name in self.subject.data}
        return scope

    def arguments(self, first: Point, second: Point, moving: frozenset[str]) -> str:
        """Values for the subject's `binders`."""
        return " ".join(
            self._text(name, point[name])
            for name in self.subject.symbols
            for point in (first, second)[: 1 + (name in moving)]
        )

    def denies(self, left: Term, signs: Signs, right: Term, proof: str) -> None:
        """`proof` shows a comparison that is false. Its holes are the goals that are left."""
        scope = self.scope
        lemma = f"negation_ok {RELATIONS[signs]} {scope(left)} {scope(right)}"
        scope.apply(f"proj1 ({lemma}) _ ({proof})", holes=0)
        compares(scope, left, ANY - signs, right)

    def entrywise(self, lengths: Sequence[int], prove: Callable[[Places], None]) -> None:
        """Close a goal that is `each` on these axes."""
        if not lengths:
            prove(())
            return
        for count in range(lengths[0], 0, -1):
            self.scope.apply(f"each_more {count - 1} _", holes=2)
        self.scope.write("apply each_none.")
        for place in range(1, lengths[0] + 1):
            self.entrywise(lengths[1:], lambda rest, k=place: prove((k, *rest)))  # type: ignore[misc]

    def member(self, point: Point) -> None:
        """Close the goal that the point lies in the domain."""
        subject, scope = self.subject, self.scope
        count = subject.uncut + len(subject.cuts)
        scope.write("exact I." * (not count))
        for number, part in enumerate([*subject.ranged, *subject.structured, *subject.cuts]):
            scope.write("refine (conj _ _)." * (number + 1 < count))
            if not isinstance(part, str):
                scope.apply(gapped(self.at(point), part[0], part[1], "proj1"))
                scalar_sign(scope, written_out(part[0], point), part[1])
            elif number < len(subject.ranged):
                self._in_range(part, point)
            else:
                self._structured(subject.symbols[part].value.structure, point[part])

    def _structured(self, structure: str, matrix: Value) -> None:
        scope, size = self.scope, matrix.lengths[0]
        forms = [NONNEGATIVE, POSITIVE][: STRUCTURES.index(structure) - 1]
        scope.write("refine (conj _ _). " * len(forms))
        self.entrywise(
            matrix.lengths,
            lambda at: compares(scope, matrix.entry(at), ZERO, matrix.entry(at[::-1])),
        )
        z = {k: var(f"#z{k}") for k in range(1, size + 1)}
        form = plus(*(plus(*(times(z[i], matrix.entry((i, j)), z[j]) for j in z)) for i in z))
        for signs in forms:
            scope.write("intros z" + " Apart" * (signs == POSITIVE) + ".")
            inner = scope.copy()
            inner.symbols |= {each.value: Symbol(f"z {k}%nat") for k, each in z.items()}
            if signs == POSITIVE:
                inner.facts[plus(*(raised(each, 2) for each in z.values())), POSITIVE] = "Apart"
            scalar_sign(inner, form, signs)

    def _in_range(self, name: str, point: Point) -> None:
        def prove(places: Places) -> None:
            if self.subject.symbols[name].op in ("size", "map"):
                self.scope.write("cbv; lia.")
                return
            entry, interval = point[name].entry(places), self.subject.range(name)
            stays(self.scope, entry, interval)

        self.entrywise(point[name].lengths, prove)
