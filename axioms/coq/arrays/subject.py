"""A function of arrays as a theorem states it: its domain, and that it is defined there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from flint import fmpq

from axioms.atoms.written import opposite
from axioms.coq.arrays.goals import asked, follow, learn
from axioms.coq.arrays.scalars import whole_range
from axioms.coq.arrays.scope import ArrayScript, Scope, Symbol, range_text
from axioms.coq.arrays.terms import (
    FOLDS,
    STRUCTURES,
    ArrayNotation,
    body_at,
    ends,
    is_entrywise,
    without_tables,
)
from axioms.coq.notation import as_typed, conditions
from axioms.coq.terms import RELATIONS, Declined, compared
from axioms.coq.theorems.theorem import Theorem, conjunction
from axioms.kernel import arrays
from axioms.kernel.goals import Quasiconvex, Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Fact, Region
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.signs import ANY, Signs
from axioms.kernel.statements import Function
from axioms.kernel.terms import INDEXED, NOUGHT, Term, num, tidy, var, walk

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
Path = tuple[Term | Fact, ...]  # The indices and the guards that stand around a subterm.


def stated(written: Term) -> Term:
    return as_typed(without_tables(written))


def _type(symbol: Term) -> str:
    if symbol.op == "array":
        return {1: "vector", 2: "matrix"}.get(symbol.axes, f"({'nat -> ' * symbol.axes}R)")
    return {"size": "nat", "map": "(nat -> nat)", "var": "R"}[symbol.op]


def _entries(data: Term, show: Callable[[fmpq], str]) -> str:
    values, width = data.value.values, int(data.args[-1].value)
    if len(values) > _MOST_DATA or data.axes > 2:
        raise Declined(f"Coq is given no data with over {_MOST_DATA:,} entries or two axes.")
    rows = [
        f"[{'; '.join(map(show, values[k : k + width]))}]" for k in range(0, len(values), width)
    ]
    return rows[0] if data.axes == 1 else "[" + ";\n   ".join(rows) + "]"


def gapped(scope: Scope, term: Term, signs: Signs, side: str = "proj2") -> str:
    """From a comparison as it is printed to the sign of its term or, with proj1, back."""
    if is_entrywise(term, signs):
        index, name = scope.new_index(length := term.args[0]), scope.script.name("i")
        each = gapped(scope.with_index(index, name), body_at(term, index), signs, side)
        lemma = f"all_below {RELATIONS[signs]} {scope.terms(term)} {scope.long(length)} ltac:(auto)"
        if side == "proj1":
            return f"(fun H {name} On_axis => {each} (proj1 ({lemma}) H {name} On_axis))"
        given = f"H : {scope.notation.condition(term, signs)}"
        return f"(fun {given} => proj2 ({lemma}) (fun {name} On_axis => {each} (H {name} On_axis)))"
    if not (pair := compared(term)):
        return f"(fun H : {scope.holds(term, signs)} => H)"
    return f"({side} (holds_gap {RELATIONS[signs]} {' '.join(map(scope, pair))}))"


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
            entries = _entries(data, lambda q: self.notation.term(num(q)))
            maker = "listed" if data.axes == 1 else "rows"
            head = f"Definition {self.notation.names[name]} : {_type(data)}"
            self.definitions.append(f"{head} := {maker}\n  {entries}.")
        self.claims: list[tuple[str, Callable[[Scope], None]]] = []

    def range(self, name: str) -> Interval:
        return self.box[name] if name in self.box else self.symbols[name].value.range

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

    def take(self, scope: Scope, first: Mapping[str, str], second: Mapping[str, str]) -> None:
        """Take the names of `binders`."""
        names = (text for name in first for text in dict.fromkeys((first[name], second[name])))
        scope.write(" ".join(f"intro {name}." for name in names))

    def assume(self, scope: Scope, cuts: int | None = None) -> list[str]:
        """Take a hypothesis that a point is in the domain, and name its parts."""
        proofs = [
            scope.script.name("H") for _ in (*self.ranged, *self.structured, *self.cuts[:cuts])
        ]
        pattern = f"({' & '.join(proofs)})" if proofs[1:] else "".join(proofs) or "_"
        scope.write(
            f"intros {pattern}." + f" try red in {pattern}." * (len(proofs) == 1 and cuts is None)
        )
        return proofs

    def fixed(self, scope: Scope, point: Mapping[str, str], proofs: Sequence[str]) -> None:
        known = dict(zip(self.ranged, proofs, strict=False))
        structure = dict(zip(self.structured, proofs[len(self.ranged) :], strict=False))
        for name, text in point.items():
            ranged = known.get(name, "I")
            scope.symbols[name] = Symbol(
                text, self.range(name), ranged, structure=structure.get(name, "")
            )
        for name, data in self.data.items():
            proof, lengths = scope.script.name("H"), " ".join(map(scope.whole, data.args))
            entries = _entries(data, lambda q: f"{q.p} # {q.q}")
            lemma = "listed_ranged" if data.axes == 1 else "rows_ranged"
            arguments = f"{range_text(data.value.range)} {lengths} {entries}"
            scope.write(f"pose proof ({lemma} {arguments} ltac:(checked)) as {proof}.")
            scope.symbols[name] = Symbol(self.notation.names[name], data.value.range, proof)

    def enter(self, scope: Scope, cuts: int | None = None) -> None:
        """The goal is a claim `everywhere`."""
        point = {name: scope.script.name("a") for name in self.symbols}
        self.take(scope, point, point)
        self.fixed(scope, point, proofs := self.assume(scope, cuts))
        for (term, signs), proof in zip(self.cuts, proofs[self.uncut :], strict=False):
            learn(scope, term, signs, f"({gapped(scope, term, signs)} {proof})")

    def region(self, cuts: int | None = None) -> Region:
        facts = ((tidy(term), signs) for term, signs in self.cuts[:cuts])
        return Region(self.box, (), self.function.symbols).assuming(facts)

    def segment(
        self, scope: Scope, moving: frozenset[str], *, weighed: bool = True
    ) -> tuple[Scope, list[str]]:
        """The goal is about two points of the domain and, if `weighed`, a weight.

        Returns the scope on their segment, and the proof of each part of the domain there.
        """
        name, weight = scope.script.name, "w" if weighed else "halfway"
        first = {each: name("a") for each in self.symbols}
        second = first | {each: name("b") for each in first if each in moving}
        self.take(scope, first, second)
        scope.write("intros s." * weighed)
        near, far = self.assume(scope), self.assume(scope)
        scope.write("intros Hs. pose (w := Build_weight s ltac:(clear - Hs; lra))." * weighed)
        self.fixed(scope, first, near)
        scope, proofs = replace(scope, moving=moving, on_segment=True, weight=weight), [*near]
        for each in sorted(moving):
            axes = range(self.symbols[each].axes)
            places, path, interval = "".join(f" i{k}_" for k in axes), name("x"), self.range(each)
            pair = f"({first[each]}{places}) ({second[each]}{places})"
            scope.write(f"pose ({path} := fun p{places} => line {weight} {pair} p).")
            ranged, motion = "I", f"(straight_line {weight} {pair})"
            if each in self.ranged:
                k, on_axis = self.ranged.index(each), "".join(f" i{k}_ H{k}_" for k in axes)
                ranged = f"(ranged_line {weight} {range_text(interval)} {pair}"
                ranged += f" ({near[k]}{on_axis}) ({far[k]}{on_axis}) p)"
                scope.write(f"pose proof (fun p{on_axis} => {ranged}) as {(proof := name('H'))}.")
                proofs[k] = ranged = f"({proof} p)"
            motion = f"(fun{places} => {motion})" if axes else motion
            scope.symbols[each] = Symbol(
                f"{path} p", interval, ranged, motion, (first[each], second[each])
            )
        for number, (term, signs) in enumerate(self.cuts):
            k, gap = self.uncut + number, gapped(scope, term, signs)
            proof = f"({gap} {near[k]})"
            if term.names & moving:
                at_ends = (
                    f"({scope.anywhere(gap)} {p})" for p in (f"First {near[k]}", f"Last {far[k]}")
                )
                proof = self._between(scope, number, " ".join(at_ends))
            proofs[k] = f"({gapped(scope, term, signs, 'proj1')} {proof})"
            learn(scope, term, signs, proof)
        return scope, proofs

    def _between(self, scope: Scope, number: int, at_ends: str) -> str:
        """A condition that holds at the ends holds between them, as its sides are quasi-convex."""
        (term, signs), name = self.cuts[number], scope.script.name("H")
        if 1 in signs and -1 in signs:
            raise Declined("A condition leaves a gap in what moves.")
        scope.write(f"assert ({name} : forall p : point, {scope.holds(term, signs)}).")
        scope.apply("cut", RELATIONS[signs], scope.path(term), at_ends, holes=2)
        for side, level in ((1, term), (-1, opposite(term))):
            if side in signs:
                scope.write("exact I.")
            else:
                goal = Quasiconvex(tidy(level), self.region(number), scope.moving)
                follow(scope, level, asked(goal))
        return f"({name} p)"

    def defined(self, terms: Iterable[Term]) -> None:
        """Each condition of the domain is defined where those before it hold, and so are the terms
        where they all do."""
        for count, (cut, _) in enumerate(self.cuts):
            self.signed(list(self._needs(cut, ())), count)
        self.signed([need for term in terms for need in self._needs(term, ())])

    def _needs(self, term: Term, path: Path) -> Iterator[tuple[Path, Fact]]:
        for guards, fact in conditions(term):
            if not fact.term.loose and not any(guard.term.loose for guard in guards):
                yield (*path, *(guard[:2] for guard in guards)), fact[:2]
        for sub in walk(term, lambda sub: sub.op not in (*INDEXED, "if")):
            if sub.op == "if" and atoms_of(sub):
                seam, then, otherwise = sub.args
                yield from self._needs(seam, path)
                yield from self._needs(then, (*path, (seam, sub.value)))
                yield from self._needs(otherwise, (*path, (seam, ANY - sub.value)))
            elif sub.op in FOLDS:
                index = arrays.index(f"#d{len(path)}", tidy(sub.args[0]))
                yield from self._needs(body_at(sub, index), (*path, index))

    def signed(self, needs: list[tuple[Path, Fact]], cuts: int | None = None) -> None:
        """Claim that terms have these signs, under their binders and guards."""
        found = {self._printed(*need): need for need in needs}

        def prove(scope: Scope) -> None:
            self.enter(scope, cuts)
            for number, (path, (term, signs)) in enumerate(found.values(), start=1):
                scope.write("split." * (number < len(found)))
                inner, region = scope.copy(), self.region(cuts)
                for item in path:
                    if isinstance(item, Term):
                        inner, region = inner.opened(item), region.extended(symbols=[item])
                    else:
                        inner.write(f"intros {(proof := scope.script.name('H'))}.")
                        learn(inner, *item, f"({gapped(inner, *item)} {proof})")
                        region = region.assume(tidy(item[0]), item[1])
                follow(inner, term, asked(Sign(tidy(term), region, signs)))

        if found:
            self.claims.append((self.everywhere(conjunction(list(found)), cuts), prove))

    def _printed(self, path: Path, fact: Fact) -> str:
        if not path:
            return self.notation.comparison(fact[0], fact[1], NOUGHT)
        if not isinstance(path[0], Term):
            return f"({self.notation.condition(*path[0])} -> {self._printed(path[1:], fact)})"
        with self.notation.binding() as index:
            self.notation.names[path[0].value.name] = index
            inner = self._printed(path[1:], fact)
        return f"each {self.notation.whole(path[0].args[0])} (fun {index} => {inner})"

    def theorem(self) -> Theorem:
        """The claims have one script, since they share its scalar lemmas."""
        script = ArrayScript()
        for number, (_, prove) in enumerate(self.claims, start=1):
            script.write("split. " * (number < len(self.claims)) + "{{")
            prove(Scope(script))
            script.write("}}")
        claims = [f"({text})" if self.claims[1:] else text for text, _ in self.claims]
        return Theorem(self.definitions, [(" /\\\n  ".join(claims), script)])
