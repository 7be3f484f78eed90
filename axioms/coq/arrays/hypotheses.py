"""From the hypothesis that points lie in a domain to a scope that knows it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from axioms.atoms.written import minus, opposite, plus
from axioms.coq.arrays.equations import equal
from axioms.coq.arrays.goals import asked, follow, learn
from axioms.coq.arrays.scalars import scalar_sign, stays
from axioms.coq.arrays.scope import Scope, Symbol, range_text
from axioms.coq.arrays.subject import Subject, entries_of
from axioms.coq.arrays.terms import (
    body_at,
    is_entrywise,
)
from axioms.coq.terms import RELATIONS, Declined, compared
from axioms.kernel import arrays
from axioms.kernel.goals import Quasiconvex
from axioms.kernel.signs import Signs
from axioms.kernel.terms import Term, entry, tidy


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


def _take(
    subject: Subject, scope: Scope, first: Mapping[str, str], second: Mapping[str, str]
) -> None:
    """Take the names of `binders`."""
    names = (text for name in first for text in dict.fromkeys((first[name], second[name])))
    scope.write(" ".join(f"intro {name}." for name in names))


def _assume(subject: Subject, scope: Scope, cuts: int | None = None) -> list[str]:
    """Take a hypothesis that a point is in the domain, and name its parts."""
    proofs = [
        scope.script.name("H") for _ in (*subject.ranged, *subject.structured, *subject.cuts[:cuts])
    ]
    pattern = f"({' & '.join(proofs)})" if proofs[1:] else "".join(proofs) or "_"
    scope.write(
        f"intros {pattern}." + f" try red in {pattern}." * (len(proofs) == 1 and cuts is None)
    )
    return proofs


def _fixed(subject: Subject, scope: Scope, point: Mapping[str, str], proofs: Sequence[str]) -> None:
    known = dict(zip(subject.ranged, proofs, strict=False))
    structure = dict(zip(subject.structured, proofs[len(subject.ranged) :], strict=False))
    for name, text in point.items():
        ranged = known.get(name, "I")
        scope.symbols[name] = Symbol(
            text, subject.range(name), ranged, structure=structure.get(name, "")
        )
    for name, data in subject.data.items():
        proof, lengths = scope.script.name("H"), " ".join(map(scope.whole, data.args))
        entries = entries_of(data, lambda q: f"{q.p} # {q.q}")
        lemma = "listed_ranged" if data.axes == 1 else "rows_ranged"
        arguments = f"{range_text(data.value.range)} {lengths} {entries}"
        scope.write(f"pose proof ({lemma} {arguments} ltac:(checked)) as {proof}.")
        scope.symbols[name] = Symbol(subject.notation.names[name], data.value.range, proof)


def enter(subject: Subject, scope: Scope, cuts: int | None = None) -> None:
    """The goal is a claim `everywhere`."""
    point = {name: scope.script.name("a") for name in subject.symbols}
    _take(subject, scope, point, point)
    _fixed(subject, scope, point, proofs := _assume(subject, scope, cuts))
    for number, proof in enumerate(proofs[subject.uncut :]):
        learn(scope, *subject.cuts[number], f"({gapped(scope, *subject.cuts[number])} {proof})")
        _narrow(subject, scope, number, proof)


def _narrow(subject: Subject, scope: Scope, number: int, proof: str) -> None:
    """If a condition, as printed, gives an irrational end, show the kernel's rational one."""
    if not (end := subject.end_of(subject.cuts[number])):
        return
    (term, signs), name = subject.cuts[number], end[0]
    symbol, interval = scope.symbols[name], subject.range(name, number + 1)
    lengths = arrays.shape(subject.symbols[name])
    places = "".join(f" i{k}_" for k, _ in enumerate(lengths))
    claim = f"ranged {range_text(interval)} ({symbol.text}{places})"
    for k, length in reversed(list(enumerate(lengths))):
        claim = f"each {scope.whole(length)} (fun i{k}_ => {claim})"
    shown, inner = scope.claim(claim)
    indices = [scope.new_index(length) for length in lengths]
    for index in indices:
        inner, term = inner.opened(index), body_at(term, index)
        place = inner.symbols[index.value.name]
        proof = f"({proof} {place.text} {place.ranged})"
    learn(inner, term, signs, f"({gapped(inner, term, signs)} {proof})")

    def prove(inner: Scope, gap: Term, side: Signs) -> None:
        if (-1 in side) == end[1]:  # The gap is the condition's, and a constant more.
            known = tidy(term) if (-1 in side) == (-1 in signs) else opposite(tidy(term))
            old, gap = gap, plus(known, tidy(minus(gap, known)))
            inner.apply("sign_as", RELATIONS[side], inner(old), inner(gap), holes=2)
            equal(inner.copy(), old, gap)
        scalar_sign(inner, gap, side)

    stays(inner, entry(subject.symbols[name], *indices), interval, prove)
    scope.symbols[name] = replace(symbol, range=interval, ranged=shown)


def segment(
    subject: Subject, scope: Scope, moving: frozenset[str], *, weighed: bool = True
) -> tuple[Scope, list[str]]:
    """The goal is about two points of the domain and, if `weighed`, a weight.

    Returns the scope on their segment, and the proof of each part of the domain there.
    """
    name, weight = scope.script.name, "w" if weighed else "halfway"
    first = {each: name("a") for each in subject.symbols}
    second = first | {each: name("b") for each in first if each in moving}
    _take(subject, scope, first, second)
    scope.write("intros s." * weighed)
    near, far = _assume(subject, scope), _assume(subject, scope)
    scope.write("intros Hs. pose (w := Build_weight s ltac:(clear - Hs; lra))." * weighed)
    _fixed(subject, scope, first, near)
    scope, proofs = replace(scope, moving=moving, on_segment=True, weight=weight), [*near]
    for each in sorted(moving):
        axes = range(subject.symbols[each].axes)
        places, path, interval = "".join(f" i{k}_" for k in axes), name("x"), subject.range(each)
        pair = f"({first[each]}{places}) ({second[each]}{places})"
        scope.write(f"pose ({path} := fun p{places} => line {weight} {pair} p).")
        ranged, motion = "I", f"(straight_line {weight} {pair})"
        if each in subject.ranged:
            k, on_axis = subject.ranged.index(each), "".join(f" i{k}_ H{k}_" for k in axes)
            ranged = f"(ranged_line {weight} {range_text(interval)} {pair}"
            ranged += f" ({near[k]}{on_axis}) ({far[k]}{on_axis}) p)"
            scope.write(f"pose proof (fun p{on_axis} => {ranged}) as {(proof := name('H'))}.")
            proofs[k] = ranged = f"({proof} p)"
        motion = f"(fun{places} => {motion})" if axes else motion
        scope.symbols[each] = Symbol(
            f"{path} p", interval, ranged, motion, (first[each], second[each])
        )
    for number, (term, signs) in enumerate(subject.cuts):
        k, gap = subject.uncut + number, gapped(scope, term, signs)
        proof = f"({gap} {near[k]})"
        if term.names & moving:
            at_ends = (
                f"({scope.anywhere(gap)} {p})" for p in (f"First {near[k]}", f"Last {far[k]}")
            )
            proof = _between(subject, scope, number, " ".join(at_ends))
        proofs[k] = f"({gapped(scope, term, signs, 'proj1')} {proof})"
        learn(scope, term, signs, proof)
        _narrow(subject, scope, number, proofs[k])
    return scope, proofs


def _between(subject: Subject, scope: Scope, number: int, at_ends: str) -> str:
    """A condition that holds at the ends holds between them, as its sides are quasi-convex."""
    (term, signs), name = subject.cuts[number], scope.script.name("H")
    if 1 in signs and -1 in signs:
        raise Declined("A condition leaves a gap in what moves.")
    scope.write(f"assert ({name} : forall p : point, {scope.holds(term, signs)}).")
    scope.apply("cut", RELATIONS[signs], scope.path(term), at_ends, holes=2)
    for side, level in ((1, term), (-1, opposite(term))):
        if side in signs:
            scope.write("exact I.")
        else:
            goal = Quasiconvex(tidy(level), subject.region(number), scope.moving)
            follow(scope, level, asked(goal))
    return f"({name} p)"
