"""A function of arrays as a theorem states it: its domain, and that it is defined there."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from flint import fmpq

from axioms.coq.arrays.scalars import whole_range
from axioms.coq.arrays.scope import ArrayScript, Scope
from axioms.coq.arrays.terms import (
    STRUCTURES,
    ArrayNotation,
    ends,
    is_entrywise,
    without_tables,
)
from axioms.coq.notation import as_typed
from axioms.coq.terms import Declined, compared
from axioms.coq.theorems.theorem import Theorem
from axioms.kernel import arrays
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, Interval
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import NEGATIVE, POSITIVE, ZERO
from axioms.kernel.statements import Function
from axioms.kernel.terms import Term, bound, node, num, tidy, var

_DEFINED = (
    "f",
    "domain",
    "convex",
    "convex_domain",
    "strictly_convex",
    "quasiconvex",
    "increasing",
)
_MOST_DATA = 1000  # Coq reads about 100 long fractions a second.
_ORDER = ("size", "map", "array", "var")


def stated(written: Term) -> Term:
    return as_typed(without_tables(written))


def _type(symbol: Term) -> str:
    if symbol.op == "array":
        return {1: "vector", 2: "matrix"}.get(symbol.axes, f"({'nat -> ' * symbol.axes}R)")
    return {"size": "nat", "map": "(nat -> nat)", "var": "R"}[symbol.op]


def entries_of(data: Term, show: Callable[[fmpq], str]) -> str:
    values, width = data.value.values, int(data.args[-1].value)
    if len(values) > _MOST_DATA or data.axes > 2:
        raise Declined(f"Coq is given no data with over {_MOST_DATA:,} entries or two axes.")
    rows = [
        f"[{'; '.join(map(show, values[k : k + width]))}]" for k in range(0, len(values), width)
    ]
    return rows[0] if data.axes == 1 else "[" + ";\n   ".join(rows) + "]"


class Subject:
    """Sizes come first among the arguments, and what moves comes last."""

    def __init__(self, function: Function, moving: frozenset[str] = frozenset()) -> None:
        self.function, self.box = function, {**function.box, **function.parameters}
        found = {name: var(name) for name in self.box} | {s.value.name: s for s in function.symbols}
        self.data = {
            n: found.pop(n) for n in sorted(found) if found[n].args and found[n].value.values
        }
        order = sorted(found, key=lambda n: (n in moving, _ORDER.index(found[n].op), n))
        self.symbols = {name: found[name] for name in order}
        self.structured = [n for n, s in self.symbols.items() if s.axes and s.value.structure]
        if moving.intersection(self.structured):
            raise Declined("The Coq library cannot move a symmetric or definite matrix.")
        self.notation = ArrayNotation(order, _DEFINED)
        self.cuts = [(stated(term), signs) for term, signs in function.cuts]
        self.ranged = [
            n for n, s in self.symbols.items() if s.op in _ORDER[:2] or ends(self.range(n))
        ]
        self.uncut = len(self.ranged) + len(self.structured)  # The domain's parts before its cuts.
        self.names = {name: self.notation.names[name] for name in order}
        self.definitions = ["From CrowdAxioms Require Import Arrays."]
        self.definitions += ["Open Scope list_scope."] * bool(self.data)
        for name, data in self.data.items():
            # With its own name, data could hide a name that the proof uses.
            self.notation.names[name] = self.notation.fresh(f"{name}_data")
            entries = entries_of(data, lambda q: self.notation.term(num(q)))
            maker = "listed" if data.axes == 1 else "rows"
            head = f"Definition {self.notation.names[name]} : {_type(data)}"
            self.definitions.append(f"{head} := {maker}\n  {entries}.")
        self.claims: list[tuple[str, Callable[[Scope], None]]] = []

    def kernel_range(self, name: str) -> Interval:
        return self.box[name] if name in self.box else self.symbols[name].value.range

    def range(self, name: str, cuts: int = 0) -> Interval:
        """The range that the first conditions leave. The kernel's has a rational end a little
        beyond each irrational one, and that is not among the user's hypotheses."""
        interval = self.kernel_range(name)
        for bounded, upper in filter(None, map(self.end_of, self.cuts[cuts:])):
            if bounded == name and upper:
                interval = interval._replace(high=INFINITY, high_open=True)
            elif bounded == name:
                interval = interval._replace(low=MINUS_INFINITY, low_open=True)
        return interval

    def end_of(self, cut: Fact) -> tuple[str, bool] | None:
        """The name to which a condition gives an irrational end, and whether that is the upper."""
        (term, signs), lengths = cut, []
        while is_entrywise(term, signs):
            lengths.append(term.args[0])
            term = term.args[1]
        sides = compared(term) or (term, term)
        for (part, at), upper in ((sides, -1 in signs), (sides[::-1], 1 in signs)):
            if at.names or at.loose or tidy(at).op == "num" or len(signs - ZERO) != 1:
                continue
            for name, symbol in self.symbols.items():
                places = map(bound, reversed(range(symbol.axes)))
                each = node("entry", (symbol, *places)) if symbol.axes else symbol
                if (
                    part is each
                    and symbol.op in _ORDER[2:]
                    and arrays.shape(symbol) == tuple(lengths)
                ):
                    end, side = self.kernel_range(name)[upper], NEGATIVE if upper else POSITIVE
                    if isinstance(end, fmpq) and Region({}).signs(tidy(at) - end) == side:
                        return name, upper
        return None

    def binders(self, *points: Mapping[str, str]) -> str:
        """The points' names with their types, each name once."""
        groups: list[tuple[str, list[str]]] = []
        for name, symbol in self.symbols.items():
            if not groups or groups[-1][0] != _type(symbol):
                groups.append((_type(symbol), []))
            groups[-1][1].extend(dict.fromkeys(point[name] for point in points or [self.names]))
        return " ".join(f"({' '.join(names)} : {kind})" for kind, names in groups)

    @property
    def kind(self) -> str:
        return " -> ".join([*map(_type, self.symbols.values()), "R"])

    def at(self, function: str, point: Mapping[str, str] | None = None) -> str:
        return " ".join([function, *(point or self.names).values()])

    def entrywise(self, name: str, body: Callable[[str], str], each: str = "each {} ") -> str:
        """A claim, or with no `each` an array, from that for one entry. `body` takes its places."""

        def nested(lengths: Sequence[Term], places: str) -> str:
            if not lengths:
                return body(places)
            with self.notation.binding() as index:
                inner = nested(lengths[1:], f"{places} {index}")
            return f"{each.format(self.notation.whole(lengths[0]))}(fun {index} => {inner})"

        return nested(arrays.shape(self.symbols[name]), "")

    def domain(self, cuts: int | None = None) -> str:
        """The ranges and the first conditions, one part of a conjunction for each."""
        parts = [self._range(name) for name in self.ranged]
        for name in self.structured:
            matrix = self.symbols[name]
            size = self.notation.whole(matrix.args[0])
            parts.append(f"{STRUCTURES[matrix.value.structure]} {size} {self.names[name]}")
        parts += [self.notation.condition(*cut) for cut in self.cuts[:cuts]]
        return " /\\\n  ".join(parts) or "True"

    def _range(self, name: str) -> str:
        symbol, text, notation = self.symbols[name], self.names[name], self.notation
        if symbol.op == "size":
            return f"({notation.within(text, whole_range(symbol))})%nat"
        if symbol.op == "map":
            last = notation.whole(symbol.args[1])
            return self.entrywise(name, lambda i: f"(1 <= {text}{i} <= {last})%nat")
        return self.entrywise(name, lambda i: notation.within(text + i, self.range(name)))

    def define(self, written: Term | None = None) -> None:
        if written:
            formula = self.notation.term(written)
            self.definitions.append(f"Definition f {self.binders()} : R :=\n  {formula}.")
        self.definitions.append(f"Definition domain {self.binders()} : Prop :=\n  {self.domain()}.")

    def everywhere(self, claim: str, cuts: int | None = None) -> str:
        given = self.at("domain") if cuts is None else self.domain(cuts)
        every = f"forall {self.binders()},\n     " if self.symbols else ""
        return f"{every}{given} ->\n     {claim}"

    def region(self, cuts: int | None = None) -> Region:
        facts = ((tidy(term), signs) for term, signs in self.cuts[:cuts])
        return Region(self.box, (), self.function.symbols).assuming(facts)

    def theorem(self) -> Theorem:
        """The claims have one script, since they share its scalar lemmas."""
        script = ArrayScript()
        for number, (_, prove) in enumerate(self.claims, start=1):
            script.write("split. " * (number < len(self.claims)) + "{{")
            prove(Scope(script))
            script.write("}}")
        claims = [f"({text})" if self.claims[1:] else text for text, _ in self.claims]
        return Theorem(self.definitions, [(" /\\\n  ".join(claims), script)])
