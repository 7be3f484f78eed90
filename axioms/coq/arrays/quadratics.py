"""Quadratic forms: their signs, and convexity by a second derivative that is constant."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from axioms.atoms.written import TWO, minus, plus, quotient, times
from axioms.coq.arrays.equations import equal
from axioms.coq.arrays.goals import Step, follow, follows
from axioms.coq.arrays.scalars import structured
from axioms.coq.arrays.scope import Symbol
from axioms.coq.arrays.signs import knowing
from axioms.coq.arrays.terms import refilled
from axioms.coq.terms import Declined, rebuilt
from axioms.kernel.arrays import array, has_structure, over, shape
from axioms.kernel.goals import Along, Convex, Sign
from axioms.kernel.signs import NONNEGATIVE
from axioms.kernel.terms import ONE, Term, entry, node, var

_WEIGHT = var("#weight")


@follows("rayleigh", Sign)
def rayleigh(step: Step, matrix: Term, weights: Term, side: int) -> None:
    is_psd = matrix.op == "array" and has_structure(matrix.value.structure, "psd")
    if not is_psd or weights.axes != 1 or side:
        raise Declined("The proof uses eigenvalues, which the Coq library does not define.")
    scope = step.scope

    def product(i: Term, j: Term) -> Term:
        return times(entry(weights, i), node("entry", (matrix, i, j)), entry(weights, j))

    form = over("sum", shape(matrix), product, simplify=False)
    vector = over("table", shape(weights), lambda i: entry(weights, i), simplify=False)
    proof = f"(proj2 {structured(scope, matrix, 'psd')} {scope.notation.function(vector)})"
    knowing(step, form, NONNEGATIVE, proof)


@follows("second_derivative", Convex)
def second_derivative(step: Step) -> None:
    scope, guide = step.scope, step.guide.children[-1]
    assert isinstance(step.goal, Along) and isinstance(guide.goal, Sign)
    second, moving = guide.goal.term, step.term.names & step.goal.moving
    if second.names & moving or not all(scope.symbols[name].ends for name in moving):
        raise Declined("The Coq library differentiates a term with arrays only if it is quadratic.")
    scope = scope.having(_WEIGHT.value, Symbol(f"share {scope.weight}"))
    for name in moving:
        first, last = scope.symbols[name].ends
        places = "".join(
            f" i{k}_" for s in step.term.symbols if s.value.name == name for k in range(s.axes)
        )
        gap = f"{last}{places} - {first}{places}"
        scope = scope.having(
            f"{name}′", Symbol(f"(fun{places} => {gap})" if places else f"({gap})")
        )
        scope = scope.having(f"{name}#0", Symbol(first)).having(f"{name}#1", Symbol(last))

    def at(term: Term, value: Callable[[Term, Term], Term], primed: str = "") -> Term:
        """With a value, from those at the two ends, for each thing that moves or its direction."""

        def change(sub: Term, args: tuple[Term, ...]) -> Term:
            if sub.op == "var" and sub.value in names:
                return value(*(var(f"{names[sub.value]}#{k}") for k in "01"))
            if sub.op == "entry" and args[0].op == "array" and args[0].value.name in names:
                ends = (array(f"{names[args[0].value.name]}#{k}", args[0].args) for k in "01")
                return value(*(node("entry", (end, *args[1:])) for end in ends))
            return refilled(sub, args)

        names = {name + primed: name for name in moving}
        return rebuilt(term, change)

    def mixed(a: Term, b: Term) -> Term:
        return plus(times(minus(ONE, _WEIGHT), a), times(_WEIGHT, b))

    chord = mixed(at(step.term, lambda a, _: a), at(step.term, lambda _, b: b))
    rate = times(_WEIGHT, minus(ONE, _WEIGHT), at(second, lambda a, b: minus(b, a), "′"))
    scope.apply("quadratic_chord", scope.weight, scope.path(step.term), scope(second), holes=2)
    # Facts are about a point, and this goal has none.
    plain = replace(scope.copy(), on_segment=False, facts={}, shown={})
    equal(plain, minus(chord, at(step.term, mixed)), quotient(rate, TWO))
    follow(scope.at_any_point(), second, guide)
