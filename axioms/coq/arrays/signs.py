"""The rules for the sign of a term with arrays."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from axioms.atoms.written import TWO, minus, opposite, plus, quotient, raised, sqrt, times
from axioms.coq.arrays.equations import equal
from axioms.coq.arrays.goals import (
    Step,
    composition,
    follow,
    follows,
    identical,
    inside,
    learn,
    shown,
)
from axioms.coq.arrays.scalars import Scalar, about, counted, placed, scalar_sign
from axioms.coq.arrays.scope import Symbol, range_text
from axioms.coq.arrays.terms import OPERATIONS, body_at, swapped
from axioms.coq.terms import RELATIONS, Declined
from axioms.kernel.arrays import over, shape
from axioms.kernel.goals import Convex, Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.rules.arrays.reduction import freed
from axioms.kernel.signs import NONNEGATIVE, ZERO, Signs
from axioms.kernel.terms import NOUGHT, Term, entry, node, var


def summed(table: Term) -> Term:
    return node("sum", table.args)


def knowing(step: Step, term: Term, signs: Signs, proof: str) -> None:
    """Go on with the last subgoal, whose region has gained this fact."""
    guide = step.guide.children[-1]
    gained = (fact for fact in guide.goal.region.facts[::-1] if fact not in step.goal.region.facts)
    known = next((fact for fact, has in gained if has == signs), None)
    learn(step.scope, term, signs, proof, known)
    step.by(guide)


@follows("enclose", Sign)
def enclose(step: Step, bits: int) -> None:
    """On a region with no points, the facts that show it may be about anything."""
    scope, is_empty = step.scope, step.goal.region.enclose(step.term) is None
    facts = scope.facts if is_empty else about(scope, step.term)
    Scalar(scope, step.term, facts).close("sign_at", step.signs)


@follows("identity", Sign)
def identity(step: Step) -> None:
    step.becomes(NOUGHT, equal)
    step.scope.write("clear; cbn [holds]; lra.")


@follows("abstract", Sign)
def abstract(step: Step, kept: tuple[int, ...]) -> None:
    scope, region = step.scope, step.goal.region
    facts = [region.facts[number] for number in kept]
    facts += counted(scope, step.term, *(fact for fact, _ in facts))
    facts += [fact for fact in about(scope, step.term) if not fact[0].indexed]
    names = freed(step.term, region, kept)[2]
    Scalar(scope, step.term, facts, names).close("sign_at", step.signs, step.guide.children[-1])


@follows("forget", Sign)
def forget(step: Step, kept: tuple[int, ...]) -> None:
    step.by(step.guide.children[-1])


@follows("lemmas", Sign)
def lemmas(step: Step, terms: tuple[Term, ...], signs: tuple[Signs, ...]) -> None:
    *own, last = step.guides(Sign)
    for guide in own:
        assert isinstance(guide.goal, Sign)
        learn(step.scope, guide.goal.term, guide.goal.signs, shown(step.scope, guide))
    step.by(last)


@follows("bounded_by", Sign)
def bounded_by(step: Step, weight: Term, rest: Term) -> None:
    (same, *guides), scope = step.guides(Sign), step.scope
    for guide in guides:
        assert isinstance(guide.goal, Sign)
        learn(scope, guide.goal.term, guide.goal.signs, shown(scope, guide))
    more = times(weight, step.goal.region.facts[-1][0])
    step = step.becomes(plus(rest, more if 1 in step.signs else opposite(more)), identical(same))
    scalar_sign(scope, step.term, step.signs)


@follows("generalise", Sign)
def generalise(step: Step, outer: Term, name: str, inner: Term, interval: Interval) -> None:
    guides = step.guides(Sign)
    follow(composition(step, outer, {name: (inner, interval)}, guides), outer, next(guides))


@follows("termwise", Sign)
def termwise(step: Step) -> None:
    scope, whole = step.scope, step.term
    index, sign = (
        step.index(length := whole.args[0]),
        f"(fun z => holds {RELATIONS[step.signs]} z 0)",
    )
    lemma = f"kept {OPERATIONS[whole.op]} {sign} {scope.whole(length)} {scope.terms(whole)}"
    scope.apply(lemma, "ltac:(keeping)", scope.long(length))
    follow(scope.opened(index), body_at(whole, index), step.guide.children[0])


@follows("one_term", Sign)
def one_term(step: Step, whole: Term, place: Term) -> None:
    scope, gap = step.scope, minus(whole, body_at(whole, place))
    arguments = scope.terms(whole), scope.whole(place), placed(scope, place, whole.args[0])
    proof, inner = scope.claim(scope.holds(gap, NONNEGATIVE))
    if whole.op == "sum":
        index = step.index(whole.args[0])
        scope.apply("one_of_sum", *arguments)
        follow(inner.opened(index), body_at(whole, index), step.guide.children[1])
    else:
        scope.apply("one_of_largest", *arguments, holes=0)
    knowing(step, gap, NONNEGATIVE, proof)


@follows("attained", Sign)
def attained(step: Step, largest: Term) -> None:
    scope, index = step.scope, step.index(largest.args[0])
    name, on_axis, proof = map(scope.script.name, "iHH")
    lemma = f"attained {scope.terms(largest)} {scope.long(largest.args[0])}"
    scope.write(f"destruct ({lemma}) as ({name} & {on_axis} & {proof}).")
    step = replace(step, scope=scope.with_index(index, name, on_axis))
    knowing(step, minus(largest, body_at(largest, index)), ZERO, proof)


@follows("cauchy_schwarz", Sign)
def cauchy_schwarz(step: Step, *tables: Term) -> None:
    def gap(a: Term, b: Term, c: Term) -> Term:
        return minus(times(a, b), raised(c, 2))

    scope, index = step.scope, step.index(length := tables[0].args[0])
    proof, inner = scope.claim(scope.holds(gap(*map(summed, tables)), NONNEGATIVE))
    functions = map(scope.notation.function, tables)
    scope.apply("cauchy_schwarz", scope.whole(length), *functions, scope.long(length), holes=3)
    a, b, c = (body_at(table, index) for table in tables)
    for term, guide in zip((a, b, gap(a, b, c)), step.guides(Sign), strict=False):
        follow(inner.opened(index), term, guide)
    knowing(step, gap(*map(summed, tables)), NONNEGATIVE, proof)


@follows("minkowski", Sign)
def minkowski(step: Step, first: Term, second: Term, p: Term) -> None:
    if p is not TWO or first.axes != 1:
        raise Declined("The Coq library has Minkowski's inequality for vectors and p = 2 only.")
    scope, lengths = step.scope, shape(first)

    def norm(*vectors: Term) -> Term:
        def square(i: Term) -> Term:
            return raised(plus(*(entry(vector, i) for vector in vectors)), 2)

        return sqrt(over("sum", lengths, square, simplify=False))

    tables = (over("table", lengths, partial(entry, v), simplify=False) for v in (first, second))
    given = " ".join([scope.whole(lengths[0]), *map(scope.notation.function, tables)])
    gap = minus(plus(norm(first), norm(second)), norm(first, second))
    proof, _ = scope.claim(scope.holds(gap, NONNEGATIVE))
    scope.apply("minkowski", given, scope.long(lengths[0]), holes=0)
    knowing(step, gap, NONNEGATIVE, proof)


@follows("jensen", Sign)
def jensen(
    step: Step,
    values: Term,
    concave: bool,
    outer: Term,
    names: tuple[str, ...],
    points: tuple[Term, ...],
    ranges: tuple[Interval, ...],
) -> None:
    if len(names) != 1:
        raise Declined("The Coq library has Jensen's inequality for one variable only.")
    (name,), (table,), (interval,), scope = names, points, ranges, step.scope
    index, guides = step.index(length := table.args[0]), step.guides(Sign)
    curve = opposite(outer) if concave else outer

    def at(point: Term) -> Term:
        return swapped(curve, {var(name): point}, deep=True)

    signed = node("table", (length, opposite(values.args[1]))) if concave else values
    gap = minus(summed(signed), times(length, at(quotient(summed(table), length))))
    proof, inner = scope.claim(scope.holds(gap, NONNEGATIVE))
    function = f"(fun z => {scope.having(name, Symbol('z'))(curve)})"
    arguments = scope.terms(table), scope.notation.function(signed), scope(length)
    lemma = f"jensen {range_text(interval)} {function} {' '.join(arguments)} {scope.long(length)}"
    scope.apply(lemma, "ltac:(whole)", holes=3)
    inside(inner.opened(index), point := body_at(table, index), interval, guides)
    each = inner.opened(index)
    each.write("apply Ropp_eq_compat." * concave)
    identical(next(guides))(
        each, body_at(values, index), swapped(outer, {var(name): point}, deep=True)
    )
    weight, moved, straight, ranged, place = map(scope.script.name, "wzHHp")
    scope.write(f"intros {weight} {moved} {straight} {ranged}.")
    segment = replace(inner, moving=frozenset(), on_segment=True, point=place, weight=weight)
    symbol = Symbol(f"{moved} {place}", interval, f"({ranged} {place})", straight)
    follow(segment.having(name, symbol, moves=True), curve, next(step.guides(Convex)))
    knowing(step, gap, NONNEGATIVE, proof)
