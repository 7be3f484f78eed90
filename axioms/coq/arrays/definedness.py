"""The claim that each divisor, logarithm and root is defined, in every term of every sum."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from axioms.coq.arrays.goals import asked, follow, learn
from axioms.coq.arrays.hypotheses import enter, gapped
from axioms.coq.arrays.scope import Scope
from axioms.coq.arrays.subject import Subject
from axioms.coq.arrays.terms import (
    FOLDS,
    body_at,
)
from axioms.coq.notation import conditions
from axioms.coq.theorems.theorem import conjunction
from axioms.kernel import arrays
from axioms.kernel.goals import Sign
from axioms.kernel.regions import Fact
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.signs import ANY
from axioms.kernel.terms import INDEXED, NOUGHT, Term, tidy, walk

Path = tuple[Term | Fact, ...]  # The indices and the guards that stand around a subterm.


def defined(subject: Subject, terms: Iterable[Term]) -> None:
    """Each condition of the domain is defined where those before it hold, and so are the terms
    where they all do."""
    for count, (cut, _) in enumerate(subject.cuts):
        signed(subject, list(_needs(cut, ())), count)
    signed(subject, [need for term in terms for need in _needs(term, ())])


def _needs(term: Term, path: Path) -> Iterator[tuple[Path, Fact]]:
    for guards, fact in conditions(term):
        if not fact.term.loose and not any(condition.term.loose for condition in guards):
            yield (*path, *(condition[:2] for condition in guards)), fact[:2]
    for sub in walk(term, lambda sub: sub.op not in (*INDEXED, "if")):
        if sub.op == "if" and atoms_of(sub):
            guard, then, otherwise = sub.args
            yield from _needs(guard, path)
            yield from _needs(then, (*path, (guard, sub.value)))
            yield from _needs(otherwise, (*path, (guard, ANY - sub.value)))
        elif sub.op in FOLDS:
            index = arrays.index(f"#d{len(path)}", tidy(sub.args[0]))
            yield from _needs(body_at(sub, index), (*path, index))


def signed(subject: Subject, needs: list[tuple[Path, Fact]], cuts: int | None = None) -> None:
    """Claim that terms have these signs, under their binders and guards."""
    found = {_printed(subject, *need): need for need in needs}

    def prove(scope: Scope) -> None:
        enter(subject, scope, cuts)
        for number, (path, (term, signs)) in enumerate(found.values(), start=1):
            scope.write("split." * (number < len(found)))
            inner, region = scope.copy(), subject.region(cuts)
            for item in path:
                if isinstance(item, Term):
                    inner, region = inner.opened(item), region.extended(symbols=[item])
                else:
                    inner.write(f"intros {(proof := scope.script.name('H'))}.")
                    learn(inner, *item, f"({gapped(inner, *item)} {proof})")
                    region = region.assume(tidy(item[0]), item[1])
            follow(inner, term, asked(Sign(tidy(term), region, signs)))

    if found:
        subject.claims.append((subject.everywhere(conjunction(list(found)), cuts), prove))


def _printed(subject: Subject, path: Path, fact: Fact) -> str:
    if not path:
        return subject.notation.comparison(fact[0], fact[1], NOUGHT)
    if not isinstance(path[0], Term):
        return f"({subject.notation.condition(*path[0])} -> {_printed(subject, path[1:], fact)})"
    with subject.notation.binding() as index:
        subject.notation.names[path[0].value.name] = index
        inner = _printed(subject, path[1:], fact)
    return f"each {subject.notation.whole(path[0].args[0])} (fun {index} => {inner})"
