"""Theorems that a function of arrays has a shape, or that an inequality holds, for all sizes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from axioms.atoms.written import minus, opposite, plus, raised, times
from axioms.coq.arrays import inductions, shapes, signs
from axioms.coq.arrays.goals import FOLLOWERS, follow
from axioms.coq.arrays.scalars import compares
from axioms.coq.arrays.scope import Scope
from axioms.coq.arrays.subject import Subject, gapped, sides, stated
from axioms.coq.arrays.terms import swapped
from axioms.coq.arrays.witnesses import Point, Value, Witness, mixture, written_out
from axioms.coq.proofs.task import unsupported
from axioms.coq.terms import TWO, Declined, call, placed
from axioms.coq.theorems.theorem import Theorem, conjunction
from axioms.coq.theorems.witnesses import conjunct
from axioms.kernel.arrays import over, shape
from axioms.kernel.checker import Checked, Derivation
from axioms.kernel.goals import Not, Sequent
from axioms.kernel.signs import NEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from axioms.kernel.statements import SHAPES, Holds, Shape
from axioms.kernel.terms import NOUGHT, Term, entry, node, num, tidy, var
from axioms.prover.witnesses.quantified import chosen

__all__ = ["RULES", "holds", "inductions", "shape_of", "shapes", "signs"]
RULES = frozenset(rule for _, rule in FOLLOWERS)
_F = var("f()")


def _chosen(guide: Derivation) -> tuple[int, Point, Derivation]:
    """Which option a refutation takes, the values that it fixes, and the step that follows."""
    index, point = 0, {}
    if guide.rule == "choose":
        (index,), (guide,) = guide.arguments, guide.children
    if guide.rule == "witness":
        assert isinstance(guide.goal, Sequent)
        point = {n: Value.of(t) for n, t in chosen(guide.goal, guide.arguments[0]).items()}
        guide = guide.children[-1]
    elif isinstance(guide.goal, Sequent):
        raise unsupported(guide)
    return index, point, guide


def holds(statement: Holds, checked: Checked) -> Theorem:
    subject = Subject(statement.function)
    parts = [(stated(term), wanted) for term, wanted in statement.parts]
    subject.define()
    subject.defined(term for term, _ in parts)
    claim = subject.everywhere(conjunction([subject.comparison(*part) for part in parts]))

    def prove(scope: Scope) -> None:
        subject.enter(scope)
        guides = checked.derivations[-len(parts) :]
        for number, (part, guide) in enumerate(zip(parts, guides, strict=True), start=1):
            scope.write("split." * (number < len(parts)))
            scope.apply(gapped(scope, *part, "proj1"))
            follow(scope, part[0], guide)

    def refute(scope: Scope) -> None:
        index, point, _ = _chosen(checked.derivations[-1])
        scope.write("intros G.")
        _fails_at(Witness(subject, scope), point, *parts[index], index, len(parts))

    subject.claims.append((claim, prove) if checked.holds else (f"~ ({claim})", refute))
    return subject.theorem()


def _fails_at(
    witness: Witness, point: Point, term: Term, wanted: frozenset[int], index: int, count: int
) -> None:
    left, right = (written_out(side, point) for side in sides(term))
    proof = conjunct(f"(G {witness.arguments(point, point, frozenset())} _)", index, count)
    witness.denies(left, wanted, right, proof)
    witness.member(point)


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
            scope, proofs = self.subject.segment(scope, self.moving)
            for number, proof in enumerate(proofs, start=1):
                scope.write("split." * (number < len(proofs)))
                scope.write(f"exact ({scope.anywhere(proof)} Middle).")

        body = self._chords(self.subject.at("domain", self.between))
        self.subject.definitions.append(f"Definition convex_domain : Prop :=\n  {body}.")
        self.subject.claims.append(("convex_domain", prove))

    def prove(self, basic: str, term: Term, guides: list[Derivation], scope: Scope) -> None:
        if basic == "strictly-convex":
            raise Declined("The Coq library has no strict convexity for a term with arrays.")
        if basic != "increasing":
            follow(self.subject.segment(scope, self.moving)[0], term, guides[0])
            return
        by_name = dict(zip(sorted(self.moving), guides, strict=True))
        for name in self.order:
            scope.write("split." * (name != self.order[-1]))
            along, _ = self.subject.segment(scope.copy(), frozenset({name}), weighed=False)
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


def _reduced(statement: Shape, subject: Subject, modulus: Term | None) -> list[Term]:
    """The terms, in f, that must have the basic shape."""

    def squares(symbol: Term) -> Term:
        return over("sum", shape(symbol), lambda *at: raised(entry(symbol, *at), 2), simplify=False)

    wanted = SHAPES[statement.wanted]
    if modulus:
        moving = (symbol for name, symbol in subject.symbols.items() if name in statement.moving)
        bowl = times(modulus, raised(TWO, -1), plus(*map(squares, moving)))
        both = [plus(bowl, _F), minus(bowl, _F)]
        return [minus(_F, bowl)] if wanted.basic == "strongly-convex" else both
    term = call("log", _F) if wanted.logarithmic else _F
    return [term if wanted.sign > 0 else opposite(term)]


def shape_of(statement: Shape, checked: Checked) -> Theorem:
    function, wanted = statement.function, SHAPES[statement.wanted]
    basic = "convex" if wanted.basic in ("strongly-convex", "smooth") else wanted.basic
    if basic not in ("convex", "strictly-convex", "quasiconvex", "increasing"):
        raise Declined(f"The Coq library does not define {basic} for a term with arrays.")
    subject, formula = Subject(function, statement.moving), stated(function.formula.written)
    segments = Segments(subject, statement.moving)
    guides = list(checked.derivations[len(statement.premises()) :])
    modulus, found = statement.modulus and stated(statement.modulus), False
    if wanted.has_modulus and not modulus:
        # The modulus that was found says more than that there is one.
        if not checked.holds or guides[0].rule != "witness":
            raise unsupported(guides[0])
        (modulus,), found = guides[0].arguments[0], True
        guides = guides[0].children[-1 - (wanted.basic == "smooth") :]
    subject.define(formula)
    subject.defined([formula, modulus or NOUGHT])
    if found and modulus and modulus.op != "num":
        subject.signed([((), (modulus, POSITIVE))])
    if function.cuts:
        segments.domain_is_convex()
    name, reduced = segments.define(basic), _reduced(statement, subject, modulus)
    subject.notation.names[_F.value] = subject.at("f")
    claims = [subject.everywhere(f"{subject.at('f')} > 0")] * wanted.logarithmic
    for term in reduced:
        text = f"({subject.at('fun')} => {subject.notation.term(term)})"
        claims.append(f"{name} {'f' if term is _F else text}")
    terms = [formula] * wanted.logarithmic + [swapped(term, {_F: formula}) for term in reduced]

    def positive(scope: Scope) -> None:
        subject.enter(scope)
        follow(scope, formula, guides[0])

    def refute(scope: Scope) -> None:
        index, point, guide = _chosen(guides[0])
        scope.write(f"intros All. pose proof {conjunct('All', index, len(claims))} as G.")
        if index < wanted.logarithmic:
            _fails_at(Witness(subject, scope), point, minus(formula, NOUGHT), POSITIVE, 0, 1)
        else:
            segments.refute(Witness(subject, scope), basic, terms[index], guide, point)

    if checked.holds:
        rest, count = guides[wanted.logarithmic :], len(reduced)
        proofs: list[Callable[[Scope], None]] = [positive] * wanted.logarithmic
        for index, term in enumerate(terms[-count:]):
            proofs.append(
                partial(segments.prove, basic, term, rest if count == 1 else [rest[index]])
            )
        subject.claims += zip(claims, proofs, strict=True)
    else:
        options = [f"({claim})" if claims[1:] else claim for claim in claims]
        subject.claims.append((f"~ ({conjunction(options)})", refute))
    return subject.theorem()
