"""Proofs of convexity: by structure where that is enough, and otherwise by the Hessian."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import Convex, Defined, Semidefinite, Sign
from axioms.kernel.intervals import point
from axioms.kernel.rules.convexity import cells
from axioms.kernel.signs import NEGATIVE, POSITIVE
from axioms.kernel.terms import (
    NOUGHT,
    Term,
    add,
    apply,
    base_and_exponent,
    first_guard,
    mul,
    node,
    replace,
    resolve,
    substitute,
    var,
    walk,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples
from axioms.prover.guesses.places import equation
from axioms.prover.shapes import compositions, cuts
from axioms.prover.shapes.regularity import easy_guards
from axioms.prover.signs.expansions import limit_at
from axioms.prover.state import Attempt, Proof, Search, Stuck
from axioms.prover.witnesses.chords import looks_convex


def prove_convex(search: Search, goal: Convex) -> Proof:
    if is_affine(goal.term, goal.moving):
        return [("affine",)]
    search.burn(1, goal)
    return search.first(goal, _attempts(search, goal), share=0.7)


def _looks_convex(goal: Convex, term: Term) -> bool:
    return looks_convex(term, goal.region, goal.moving)


def _attempts(search: Search, goal: Convex) -> Iterator[Attempt]:
    term = goal.term
    if goal.cut and (found := equation(goal.region, goal.moving)):
        yield partial(search.by, goal, "eliminate", *found)
        return
    if goal.cut and _extends(search, goal):
        yield partial(search.by, goal, "whole_box")
    logarithms = {}
    if len(term.names & goal.moving) > 1 or term.branching:
        logarithms = dict(cuts.expanded_logarithms(term, goal.region))
        parts = forms.addends(replace(term, logarithms)) if logarithms else ()
        if parts and (goal.cut or all(_looks_convex(goal, part) for part in parts)):
            yield partial(search.by, goal, "rewrite", *next(iter(logarithms.items())))
    moving = [arg for arg in term.args if arg.names & goal.moving]
    if term.op in ("add", "max") and all(_looks_convex(goal, arg) for arg in moving):
        yield partial(search.by, goal, "combine")
    elif term.op == "add":
        yield from _regrouped(search, goal)
    elif term.op == "mul" and len(moving) == 1 and _looks_convex(goal, moving[0]):
        yield partial(search.by, goal, "combine")
    yield from easy_guards(search, goal)
    for kink in (t for t in walk(term) if t.op == "abs" and t.args[0].op == "mul"):
        # The zero set of u·v crosses itself. Those of u and v are smooth.
        apart = mul(*(apply("abs", factor) for factor in kink.args[0].args))
        yield partial(search.by, goal, "rewrite", kink, apart)
        break
    yield from compositions.of_one_form(search, goal)
    yield from compositions.of_affine_arguments(search, goal)
    yield from compositions.of_two_halves(search, goal)
    yield from compositions.of_absolute_values(search, goal)
    yield from compositions.of_a_norm(search, goal)
    if term.branching:
        yield from compositions.of_inner_terms(search, goal)
    if logarithms and not term.branching:  # Taken apart, they have tighter derivatives.
        apart, last = replace(term, logarithms), partial(_by_hessian, search)
        yield partial(search.by, goal, "rewrite", term, apart, last=last)
    else:
        yield partial(_by_hessian, search, goal)
    if term.branching:
        yield from _raised_faces(search, goal)
        yield partial(_glued, search, goal)
    else:
        yield from compositions.of_inner_terms(search, goal)
    yield partial(_simplified, search, goal)


def _extends(search: Search, goal: Convex) -> bool:
    """Whether the term is plainly defined, and looks convex, beyond the cuts too."""
    box = goal.region.uncut(goal.moving)
    try:
        search.apply(Defined(goal.term, box), "evident")
    except Stuck:
        return False
    return looks_convex(goal.term, box, goal.moving)


def _regrouped(search: Search, goal: Convex) -> Iterator[Attempt]:
    """Split a sum by its variables or by degree, or take off what the rest can spare."""
    groups: list[tuple[frozenset[str], list[Term]]] = []
    for addend in goal.term.args:
        names = frozenset() if is_affine(addend, goal.moving) else addend.names & goal.moving
        joined = [group for group in groups if group[0] & names]
        groups = [group for group in groups if group not in joined]
        merged = names.union(*(group[0] for group in joined))
        groups.append((merged, [addend, *(t for group in joined for t in group[1])]))
    splits = [[add(*terms) for _, terms in groups]] if len(groups) > 1 else []
    if not splits and len(goal.term.names) > 2:
        degrees: dict[int, list[Term]] = {}
        for addend in goal.term.args:
            degrees.setdefault(_degree(addend), []).append(addend)
        parts = [add(*terms) for terms in degrees.values()]
        if len(parts) > 1 and all(_looks_convex(goal, part) for part in parts):
            splits.append(parts)
    for addend in goal.term.args if not splits else ():
        rest = goal.term - addend
        awkward = addend.branching or len(goal.term.names) > 2 or search.effort
        if awkward and _looks_convex(goal, addend) and _looks_convex(goal, rest):
            splits.append([addend, rest])
            break
    for parts in splits:
        combine = partial(_by_rule, search, rule="combine")
        yield partial(
            search.by, goal, "rewrite", goal.term, node("add", tuple(parts)), last=combine
        )


def _degree(monomial: Term) -> int:
    powers = map(base_and_exponent, monomial.args if monomial.op == "mul" else (monomial,))
    return sum(int(k.floor()) for base, k in powers if base.op == "var")


def _by_rule(search: Search, goal: Convex, rule: str) -> Proof:
    return search.by(goal, rule)


def _glued(search: Search, goal: Convex) -> Proof:
    """Take apart the two sides of a point at which a piece, such as sin(x)/x, has no value."""
    name, *others = sorted(goal.term.names & goal.moving)
    roots = forms.roots(first_guard(goal.term) or NOUGHT, name)
    if others or not roots or roots[0].op != "num":
        raise Stuck(goal)
    gap = var(name) - roots[0]
    if not goal.region.box[name].interior.has(roots[0].value):
        raise Stuck(goal)
    rise = resolve(goal.term, gap, POSITIVE) - substitute(goal.term, {name: roots[0]})
    slope = limit_at(search, rise / gap, goal.region.assume(gap, POSITIVE), name, False)
    return search.by(goal, "glue", name, roots[0].value, slope, fmpq(1, 4))


def _by_hessian(search: Search, goal: Convex) -> Proof:
    if goal.cut and not goal.term.branching and cuts.is_smooth(search, goal):
        return search.by(goal, "curvature")
    step: tuple[object, ...] = ("hessian",)
    inner, infeasible = goal.region.interior(goal.moving), []
    if goal.cut:
        walls, signs, centre = cuts.enclosing(search, goal)
        step = ("hessian_inside", walls, signs, centre)
        inner = inner.uncut(goal.moving).assuming((wall, POSITIVE) for wall in walls)
    try:
        pieces = cells(goal.term)
    except InvalidCertificate:
        raise Stuck(goal) from None
    for index, cell in enumerate(pieces):
        region = inner.assuming(cell.path)
        if region.facts and not Samples(region, NOUGHT).inside.any():
            try:
                search.prove(Sign(NOUGHT, region, POSITIVE))
            except Stuck:
                continue
            infeasible.append(index)
    return search.by(goal, *step, tuple(infeasible))


def _raised_faces(search: Search, goal: Convex) -> Iterator[Attempt]:
    for top in (t for t in walk(goal.term) if t.op == "if"):
        guard = first_guard(top) or NOUGHT
        for name in sorted(guard.names & goal.moving):
            interval = goal.region.box[name]
            for upper in (False, True):
                if interval[2 + upper]:
                    continue
                if goal.region.within(name, point(interval[upper])).pin(guard) is NOUGHT:
                    side = POSITIVE if 1 in goal.region.signs(guard) else NEGATIVE
                    rest = resolve(goal.term, guard, side)
                    yield partial(search.by, goal, "raised_face", name, upper, rest)
                    rest = forms.unguarded(rest, goal.region.assume(guard, side))
                    yield partial(search.by, goal, "raised_face", name, upper, rest)
                    return


def _simplified(search: Search, goal: Convex) -> Proof:
    """A disguise, such as a root of an expanded square, may be all that is in the way."""
    if goal.term in search.irreducible or goal.term.branching:
        raise Stuck(goal)
    plain = forms.product(forms.factored(goal.term, goal.region))
    plain = replace(plain, {}, simplify=True)
    search.irreducible.add(plain)
    if len(walk(plain)) > len(walk(goal.term)) and not plain.branching:
        raise Stuck(goal)
    return search.by(goal, "rewrite", goal.term, plain)


def prove_semidefinite(search: Search, goal: Semidefinite) -> Proof:
    matrix, region = goal.matrix, goal.region
    for index, row in enumerate(matrix):
        if all(entry is NOUGHT for entry in row):
            return search.by(goal, "pivot", index, True)
    if len(matrix) <= 2:
        return search.by(goal, "minors")
    samples = Samples(region, node("add", tuple(entry for row in matrix for entry in row)))
    _refuse_by_eigenvalues(goal, samples)

    def attempts() -> Iterator[Attempt]:
        diagonal = [samples.values(row[i]) for i, row in enumerate(matrix)]
        for index, values in enumerate(diagonal):
            if (np.nan_to_num(values) == 0).all():
                yield partial(search.by, goal, "pivot", index, True)
                break
        else:
            index = min(
                range(len(matrix)),
                key=lambda i: ((diagonal[i] <= 0).sum(), len(walk(matrix[i][i]))),
            )
            yield partial(search.by, goal, "pivot", index, False)
        yield partial(search.by, goal, "minors")

    return search.first(goal, attempts(), share=0.8)


def _refuse_by_eigenvalues(goal: Semidefinite, samples: Samples) -> None:
    """Spend nothing on a matrix that is plainly indefinite at some sample."""
    matrices = np.array([[samples.values(entry) for entry in row] for row in goal.matrix]).T
    usable = np.flatnonzero(
        np.isfinite(matrices).all(axis=(1, 2)) & (abs(matrices) < 1e100).all(axis=(1, 2))
    )
    spectra = np.linalg.eigvalsh(matrices[usable])
    lowest = spectra[:, 0] / (abs(spectra).max(axis=1, initial=0) + 1e-6)
    if usable.size and lowest.min() < -1e-4:
        raise Stuck(goal, samples.place(samples.indices[:, usable[lowest.argmin()]]))
