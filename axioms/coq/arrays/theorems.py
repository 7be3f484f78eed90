"""Theorems that a function of arrays has a shape, or that an inequality holds, for all sizes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from axioms.atoms.written import minus, opposite, plus, raised, times
from axioms.coq.arrays import strictness
from axioms.coq.arrays.definedness import defined, signed
from axioms.coq.arrays.goals import FOLLOWERS, follow
from axioms.coq.arrays.hypotheses import enter, gapped
from axioms.coq.arrays.scope import Scope
from axioms.coq.arrays.segments import Segments
from axioms.coq.arrays.subject import Subject, stated
from axioms.coq.arrays.terms import swapped
from axioms.coq.arrays.witnesses import Point, Value, Witness, written_out
from axioms.coq.proofs.task import unsupported
from axioms.coq.terms import TWO, Declined, call
from axioms.coq.theorems.theorem import Theorem, conjunction
from axioms.coq.theorems.witnesses import conjunct
from axioms.kernel.arrays import over, shape
from axioms.kernel.checker import Checked, Derivation
from axioms.kernel.goals import Sequent
from axioms.kernel.signs import POSITIVE
from axioms.kernel.statements import SHAPES, Holds, Shape
from axioms.kernel.terms import NOUGHT, Term, entry, var
from axioms.prover.witnesses.quantified import chosen

RULES = frozenset((*(rule for _, rule in FOLLOWERS), *strictness.RULES))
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
    defined(subject, [term for term, _ in parts])
    claim = subject.everywhere(conjunction([subject.notation.condition(*part) for part in parts]))

    def prove(scope: Scope) -> None:
        enter(subject, scope)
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
    proof = conjunct(f"(G {witness.arguments(point, point, frozenset())} _)", index, count)
    proof = f"{gapped(witness.at(point), term, wanted)} {proof}"
    witness.denies(written_out(term, point), wanted, NOUGHT, proof)
    witness.member(point)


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
    defined(subject, [formula, modulus or NOUGHT])
    if found and modulus and modulus.op != "num":
        signed(subject, [((), (modulus, POSITIVE))])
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
        enter(subject, scope)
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
