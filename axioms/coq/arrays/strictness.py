"""That a convex term is straight only on a segment along which nothing moves."""

from __future__ import annotations

from axioms.atoms.written import plus
from axioms.coq.arrays.equations import equal
from axioms.coq.arrays.goals import Step, asked, follow
from axioms.coq.arrays.scope import Scope
from axioms.coq.arrays.shapes import all_straight, listed, scalar_of
from axioms.coq.arrays.terms import body_at
from axioms.coq.proofs.strictness import strictly_convex
from axioms.coq.proofs.task import unsupported
from axioms.coq.terms import Declined
from axioms.kernel.arrays import at
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import Convex, NowhereAffine
from axioms.kernel.rules.arrays.reduction import freed
from axioms.kernel.rules.registry import opened
from axioms.kernel.terms import Term

RULES = ("strict_sum", "separable")


def _straight(scope: Scope, term: Term) -> str:
    """Open the claim that a term is straight, and return its name."""
    name = scope.script.name("H")
    scope.write(f"assert ({name} : On (straight w) {scope.path(term)}).")
    return name


def _restated(scope: Scope, old: Term, new: Term, flat: str) -> str:
    name = _straight(scope, new)
    scope.apply("shape_as (straight w)", scope.path(new), scope.path(old), "_", flat, holes=0)
    equal(scope.at_any_point(), new, old)
    return name


def unmoved(scope: Scope, term: Term, flat: str, guide: Derivation, symbol: Term) -> None:
    """Close the goal that a number or an array is the same at both ends, from the proof `flat`
    that the term is straight."""
    if guide.rule not in RULES:
        raise unsupported(guide)
    step = Step(scope, term, guide)
    name = symbol.value.name if symbol.axes else symbol.value
    if guide.rule == "separable":
        _separable(step, _restated(scope, term, step.goal.term, flat), name, bool(symbol.axes))
        return
    convex, (addends,) = list(step.guides(Convex)), guide.arguments
    if (k := next((k for k, each in enumerate(addends) if name in each.names), None)) is None:
        raise Declined("A variable that is held at one value is in no strictly convex part.")
    own, others = convex.pop(k), [Step(scope, term, each).goal.term for each in convex]
    flat = _restated(scope, term, plus(addends[k], plus(*others)), flat)
    part = _straight(scope, addends[k])
    scope.apply("straight_part w", scope.path(addends[k]), scope.path(plus(*others)), flat, holes=2)
    follow(scope, addends[k], own)
    for n in range(len(others) - 1, 0, -1):
        scope.apply("chord_Rplus w", scope.path(plus(*others[:n])), scope.path(others[n]), holes=2)
    for other, each in zip(others, convex, strict=True):
        follow(scope, other, each)
    unmoved(scope, addends[k], part, list(step.guides(NowhereAffine))[k], symbol)


def _separable(step: Step, flat: str, name: str, is_array: bool) -> None:
    """Each term of the sum is straight. Any one of them holds a number in place."""
    goal = step.goal
    assert isinstance(goal, NowhereAffine)
    scope, term, region = step.scope, goal.term, goal.region
    while term.op == "sum":
        region, index = opened(region, length := term.args[0])
        n, (each, first) = scope.whole(length), map(scope.script.name, "HH")
        terms = scope.anywhere(scope.notation.function(term))
        scope.write(f"unshelve epose proof (straight_terms w {n} {terms} {flat} _) as {each}.")
        convex = asked(Convex.of(at(term, index), region, goal.moving))
        follow(scope.opened(index), body_at(term, index), convex)
        if is_array:
            scope = scope.opened(index)
        else:
            scope.write(f"assert ({first} : (1 <= 1 <= {n})%nat) by lia.")
            scope = scope.with_index(index, "1%nat", first)
        place = scope.symbols[index.value.name]
        flat = _restated(
            scope, body_at(term, index), at(term, index), f"({each} {place.text} {place.ranged})"
        )
        term = at(term, index)
    scalar, movers = scalar_of(scope, term, goal.moving, freed(term, region, ())[2], [])
    if (k := next((k for k, mover in enumerate(movers) if name in mover.names), None)) is None:
        raise Declined("A variable that is held at one value is in no strictly convex part.")
    numbers, (convex, nowhere_affine) = f"(seq 0 {len(movers)})", step.guide.children[-2:]
    claim = (
        f"ConvexSet {numbers} {{0}} /\\ Shows (on_segments strictly_below {numbers}) {{0}} {{1}}"
    )
    moving = frozenset(scalar.names[mover] for mover in movers)
    lemma = scalar.lemma(
        claim,
        nowhere_affine,
        NowhereAffine,
        moving,
        prove=lambda task: strictly_convex(task, convex, nowhere_affine),
    )
    given = f"{k} eq_refl {all_straight(scope, movers)} Hs {flat} eq_refl"
    scope.apply("unmoved_at", lemma, "w", *listed(scope, scalar, movers), given)
    scope.write(f"exact {scalar.satisfied(scope.at_any_point())}.")
