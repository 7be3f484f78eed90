"""The basic shapes of a function of arrays: their definitions, proofs and refutations."""

from __future__ import annotations

from dataclasses import replace

from axioms.atoms.written import plus
from axioms.coq.arrays.goals import follow
from axioms.coq.arrays.hypotheses import segment
from axioms.coq.arrays.scalars import compares
from axioms.coq.arrays.scope import Scope
from axioms.coq.arrays.strictness import unmoved
from axioms.coq.arrays.subject import Subject
from axioms.coq.arrays.witnesses import Point, Value, Witness, mixture, written_out
from axioms.coq.proofs.task import unsupported
from axioms.coq.terms import placed
from axioms.coq.theorems.theorem import conjunction
from axioms.coq.theorems.witnesses import conjunct
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Not
from axioms.kernel.signs import NEGATIVE, NONPOSITIVE, NONZERO
from axioms.kernel.terms import Term, node, num, tidy


class Segments:
    """Claims about the segments of a domain along which some arrays and numbers move."""

    def __init__(self, subject: Subject, moving: frozenset[str]) -> None:
        self.subject, self.moving, fresh = subject, moving, subject.notation.fresh
        self.order = [name for name in subject.names if name in moving]
        self.first, self.second = (
            subject.names | {name: fresh(f"{name}{k}") for name in self.order} for k in "12"
        )
        self.t, self.g = fresh("t"), fresh("g")
        self.between = subject.names | {name: self._mixed(name) for name in self.order}

    def _pairs(self, name: str, form: str, each: str = "each {} ") -> str:
        first, second = self.first[name], self.second[name]
        return self.subject.entrywise(name, lambda i: form.format(first + i, second + i), each)

    def _mixed(self, name: str) -> str:
        mixed = self._pairs(name, f"(1 - {self.t}) * {{}} + {self.t} * {{}}", "")
        return mixed if self.subject.symbols[name].axes else f"({mixed})"

    def _given(self, second: dict[str, str], weight: str = "") -> str:
        subject = self.subject
        given = " -> ".join(subject.at("domain", point) for point in (self.first, second))
        return f"forall {subject.binders(self.first, second)}{weight},\n    {given} ->"

    def _chords(self, claim: str, order: str = "<=") -> str:
        given = self._given(self.second, f" ({self.t} : R)")
        return f"{given} 0 {order} {self.t} {order} 1 ->\n    {claim}"

    def define(self, basic: str) -> str:
        subject, t, name = self.subject, self.t, basic.replace("-", "_")
        left, middle, right = (
            subject.at(self.g, p) for p in (self.first, self.between, self.second)
        )
        chord = f"(1 - {t}) * {left} + {t} * {right}"
        if basic == "increasing":
            parts = []
            for each in self.order:
                moved = self.first | {each: self.second[each]}
                claim = f"{self._pairs(each, '{} <= {}')} -> {left} <= {subject.at(self.g, moved)}"
                parts.append(f"({self._given(moved)}\n    {claim})")
            body = " /\\\n  ".join(parts)
        elif basic == "strictly-convex":
            same = conjunction([self._pairs(each, "{} = {}") for each in self.order])
            body = self._chords(f"~ ({same}) ->\n    {middle}\n    < {chord}", "<")
        else:
            bound = chord if basic == "convex" else f"Rmax ({left}) ({right})"
            body = self._chords(f"{middle}\n    <= {bound}")
        subject.definitions.append(
            f"Definition {name} ({self.g} : {subject.kind}) : Prop :=\n  {body}."
        )
        return name

    def domain_is_convex(self) -> None:
        def prove(scope: Scope) -> None:
            scope, proofs = segment(self.subject, scope, self.moving)
            for number, proof in enumerate(proofs, start=1):
                scope.write("split." * (number < len(proofs)))
                scope.write(f"exact ({scope.anywhere(proof)} Middle).")

        body = self._chords(self.subject.at("domain", self.between))
        self.subject.definitions.append(f"Definition convex_domain : Prop :=\n  {body}.")
        self.subject.claims.append(("convex_domain", prove))

    def prove(self, basic: str, term: Term, guides: list[Derivation], scope: Scope) -> None:
        if basic == "strictly-convex":
            scope, _ = segment(self.subject, scope, self.moving)
            scope.write("intros Moved.")
            scope.apply("strictly_chord w", scope.path(term), holes=2)
            follow(scope, term, guides[0])
            scope.write("intros Flat. apply Moved.")
            for name in self.order:
                scope.write("split." * (name != self.order[-1]))
                unmoved(scope.copy(), term, "Flat", guides[1], self.subject.symbols[name])
            return
        if basic != "increasing":
            follow(segment(self.subject, scope, self.moving)[0], term, guides[0])
            return
        by_name = dict(zip(sorted(self.moving), guides, strict=True))
        for name in self.order:
            scope.write("split." * (name != self.order[-1]))
            along, _ = segment(self.subject, scope.copy(), frozenset({name}), weighed=False)
            scope.write(f"intros {(proof := scope.script.name('H'))}.")
            along.symbols[name] = replace(along.symbols[name], motion=proof)
            follow(along, term, by_name[name])

    def refute(
        self, witness: Witness, basic: str, term: Term, guide: Derivation, rest: Point
    ) -> None:
        """The hypothesis G says that the term has the shape."""
        if guide.rule not in ("chord", "drop"):
            raise unsupported(guide)

        def at(coordinates: tuple[Term, ...]) -> Point:
            assert isinstance(guide.goal, Not)
            names = guide.goal.domain.variables
            return {**rest, **dict(zip(names, map(Value.of, coordinates), strict=True))}

        end: Point
        start, scope = at(guide.arguments[0]), witness.scope
        if guide.rule == "drop":
            _, name, step = guide.arguments
            end = {
                **start,
                name: start[name].mixed(Value.of(step), lambda a, b: placed(tidy(plus(a, b)))),
            }
            part = conjunct("G", self.order.index(name), len(self.order))
            proof = f"{part} {witness.arguments(start, end, frozenset({name}))} _ _ _"
            witness.denies(written_out(term, start), NONPOSITIVE, written_out(term, end), proof)
            witness.member(start)
            witness.member(end)
            first, second = start[name].entry, end[name].entry
            witness.entrywise(
                start[name].lengths, lambda at: compares(scope, first(at), NONPOSITIVE, second(at))
            )
            return
        end, mix = at(guide.arguments[1]), mixture(weight := guide.arguments[2])
        between = {**start, **{name: start[name].mixed(end[name], mix) for name in self.moving}}
        left, middle, right = (written_out(term, point) for point in (start, between, end))
        strict = basic == "strictly-convex"
        bound = node("max", (left, right)) if basic == "quasiconvex" else mix(left, right)
        proof = f"G {witness.arguments(start, end, self.moving)} {scope(num(weight))} _ _ _"
        witness.denies(middle, NEGATIVE if strict else NONPOSITIVE, bound, proof + " _" * strict)
        witness.member(start)
        witness.member(end)
        scope.write("clear; lra.")
        if strict:
            self._differ(scope, start, end)

    def _differ(self, scope: Scope, start: Point, end: Point) -> None:
        entries = (
            (name, at, start[name].entry(at), end[name].entry(at))
            for name in self.order
            for at in start[name].places
        )
        name, at, first, second = next(each for each in entries if each[2] is not each[3])
        same = conjunct("Same", self.order.index(name), len(self.order))
        proof = "".join([same, *(f" {place}%nat ltac:(lia)" for place in at)])
        scope.write("intros Same.")
        scope.apply(f"(_ : {scope(first)} <> {scope(second)}) ({proof})", holes=0)
        compares(scope, first, NONZERO, second)
