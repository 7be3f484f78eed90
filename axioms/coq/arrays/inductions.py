"""Induction on the number of terms in some sums."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from axioms.atoms.written import plus
from axioms.coq.arrays.goals import (
    Step,
    composition,
    follow,
    follows,
    identical,
    inside,
    learn,
)
from axioms.coq.arrays.scalars import kept
from axioms.coq.arrays.scope import Symbol, range_text
from axioms.coq.arrays.shapes import nonaffine, straight
from axioms.coq.arrays.terms import body_at, ends, swapped
from axioms.kernel.calculus import is_affine
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Convex, Rising, Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.terms import Term, node, var


def _induction(
    step: Step,
    family: Term,
    sums: dict[str, tuple[Term, Interval]],
    signs: Iterator[Derivation],
    guides: Iterator[Derivation],
) -> tuple[Step, str]:
    """Prove the claim for one term. Returns the goal for one term more, in which variables stand
    for the partial sums, and the hypothesis."""
    scope, (length,) = step.scope, {table.args[0] for table, _ in sums.values()}
    index, count = step.index(length), scope.new_index(length)

    def at(values: list[Term]) -> Term:
        return swapped(family, dict(zip(map(var, sums), values, strict=True)), deep=True)

    def first(count: Term) -> list[Term]:
        return [node("sum", (count, table.args[1])) for table, _ in sums.values()]

    each = dict.fromkeys(sums, "")
    for name, (table, interval) in sums.items():
        if ends(interval):
            claim = f"ranged {range_text(interval)} ({scope.notation.function(table)} m)"
            each[name], inner = scope.claim(f"each {scope.whole(length)} (fun m => {claim})")
            inside(inner.opened(index), body_at(table, index), interval, signs)
    step.becomes(at(first(length)), identical(next(signs)))
    some = scope.with_index(count, "m")
    if isinstance(step.goal, Sign):
        claim = some.holds(at(first(count)), step.signs)
    else:
        claim = f"On {step.shape} {some.path(at(first(count)))}"
    scope.apply(f"counted (fun m => {claim})", scope.whole(length), scope.long(length), holes=2)
    k, last, following, hypothesis = map(scope.script.name, "iHHH")
    entries = [body_at(table, index) for table, _ in sums.values()]
    scope.write(f"intros {following}.")
    follow(scope.with_index(index, "1%nat", following), at(entries), next(guides))
    scope.write(f"intros {k} {last} {following} {hypothesis}.")
    scope = scope.with_index(index, f"(S (S {k}))", following).with_index(count, f"(S {k})", last)
    for (name, (table, interval)), partial in zip(sums.items(), first(count), strict=True):
        symbol = Symbol(scope(partial))
        if each[name]:
            proof, _ = scope.claim(f"ranged {range_text(interval)} {symbol.text}")
            scope.apply(kept(scope, table, interval, count), last, each[name], holes=0)
            symbol = Symbol(symbol.text, interval, proof)
        if scope.on_segment and is_affine(table, scope.moving):
            symbol = replace(symbol, motion=straight(scope, partial))
        scope = scope.having(name, symbol, moves=bool(table.names & scope.moving))
    return Step(scope, at(list(map(plus, map(var, sums), entries))), step.guide), hypothesis


@follows("sign_induction", Sign)
def sign_induction(
    step: Step,
    family: Term,
    partials: tuple[str, ...],
    tables: tuple[Term, ...],
    ranges: tuple[Interval, ...],
) -> None:
    sums, guides = (
        dict(zip(partials, zip(tables, ranges, strict=True), strict=True)),
        step.guides(Sign),
    )
    following, hypothesis = _induction(step, family, sums, guides, guides)
    learn(following.scope, family, step.signs, hypothesis)
    following.by(next(guides))


@follows("convex_induction", Convex)
def convex_induction(
    step: Step,
    family: Term,
    partials: tuple[str, ...],
    tables: tuple[Term, ...],
    ranges: tuple[Interval, ...],
    outer: Term,
    name: str,
    interval: Interval,
) -> None:
    sums = dict(zip(partials, zip(tables, ranges, strict=True), strict=True))
    signs, guides = step.guides(Sign), step.guides(Convex, Rising)
    following, hypothesis = _induction(step, family, sums, signs, guides)
    scope = composition(following, outer, {name: (family, interval)}, signs)
    scope = nonaffine(
        scope, outer, name, True, lambda: step.scope.write(f"exact {hypothesis}."), next(guides)
    )
    follow(scope, outer, next(guides))
