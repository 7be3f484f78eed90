"""Convexity of terms with sums: term by term, by composition, by induction, or to second order."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product

from flint import fmpq

from axioms.kernel.arrays import at, bind
from axioms.kernel.calculus import is_affine
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Along, Convex
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.rules.registry import opened
from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from axioms.kernel.sums import monomials
from axioms.kernel.terms import (
    INDEXED,
    NOUGHT,
    ONE,
    Term,
    add,
    apply,
    mul,
    node,
    replace,
    substitute,
    tidy,
    var,
    walk,
)
from axioms.prover import forms as scalar_forms
from axioms.prover.arrays import constants, facts, forms, induction, rewriting, spectra
from axioms.prover.arrays.rewriting import by_rule
from axioms.prover.arrays.samples import seems, seems_convex, signs_seen
from axioms.prover.shapes.cuts import expanded_logarithms
from axioms.prover.state import Attempt, Proof, Search, Stuck

_MOST_GAUGES = 16


def prove_convex(search: Search, goal: Convex) -> Proof:
    if is_affine(goal.term, goal.moving):
        return [("affine",)]
    search.burn(1, goal)
    if not _seems_convex(goal, goal.term):
        raise Stuck(goal)
    return search.first(goal, _attempts(search, goal), share=0.85)


def _seems_convex(goal: Along, term: Term, region: Region | None = None) -> bool:
    return seems_convex(term, region or goal.region, goal.moving)


def not_affine(goal: Along) -> list[Term]:
    return [atom for atom in atoms_of(goal.term) if not is_affine(atom, goal.moving)]


def _attempts(search: Search, goal: Convex) -> Iterator[Attempt]:
    term, nonaffine = goal.term, not_affine(goal)
    if not term.indexed:
        yield partial(_as_scalar, search, goal)
    yield from rewriting.preparations(search, goal)
    yield from _by_structure(search, goal)
    yield from spectra.for_shape(search, goal)
    if not nonaffine:
        yield from _of_affine_arguments(search, goal)
        yield partial(_as_scalar, search, goal)
    else:
        yield from _termwise(search, goal, nonaffine)
        yield from constants.through_the_image(search, goal)
        for old, new in islice(expanded_logarithms(term, goal.region), 1):
            yield partial(search.by, goal, "rewrite", old, new)
        yield from _gathered(search, goal, nonaffine)
        yield from compositions(search, goal, nonaffine)
        if len(nonaffine) == 1 and nonaffine[0].op == "sum" and nonaffine[0] is not term:
            yield partial(induction.for_convexity, search, goal, nonaffine[0])
    if any(atom.op != "entry" and atom.names & goal.moving for atom in atoms_of(term)):
        yield partial(search.by, goal, "second_derivative")
        yield from rewriting.guards_as_weights(search, goal)
        yield from rewriting.off_the_ends(search, goal)
    yield from rewriting.last_resorts(search, goal)


def _by_structure(search: Search, goal: Convex) -> Iterator[Attempt]:
    """The rules of disciplined convex programming, wherever the parts look convex."""
    term, combine = goal.term, partial(by_rule, search, "combine")
    moving = [arg for arg in term.args if arg.names & goal.moving]
    if term.op in ("sum", "sup"):
        inner, place = opened(goal.region, term.args[0])
        if _seems_convex(goal, at(term, place), inner):
            yield partial(search.by, goal, "termwise")
    elif term.op in ("add", "max"):
        apart = [arg for arg in term.args if _seems_convex(goal, arg)]
        if len(apart) == len(term.args):
            yield partial(combine, goal)
        elif term.op == "add":
            spare = (arg for arg in apart if not is_affine(arg, goal.moving))
            for arg in islice((arg for arg in spare if _seems_convex(goal, term - arg)), 1):
                parts = node("add", (arg, term - arg))
                yield partial(search.by, goal, "rewrite", term, parts, last=combine)
    elif term.op == "mul" and len(moving) == 1:
        weight = mul(*(arg for arg in term.args if arg is not moving[0]))
        if seems(weight, goal.region, NONNEGATIVE):
            yield partial(combine, goal)
        elif weight is not -ONE and seems(weight, goal.region, NONPOSITIVE):
            turned = node("mul", (-weight, -moving[0]))
            yield partial(search.by, goal, "rewrite", term, turned, last=combine)


def _of_affine_arguments(search: Search, goal: Convex) -> Iterator[Attempt]:
    """A function of numbers, applied to the largest affine parts of the term."""
    parts = walk(goal.term, lambda sub: not is_affine(sub, goal.moving))
    affine = [t for t in parts if t.names & goal.moving and is_affine(t, goal.moving)]
    if len(affine) == 1 and affine[0].indexed:
        (name,) = scalar_forms.fresh(goal.region)
        yield partial(
            compose, search, goal, replace(goal.term, {affine[0]: var(name)}), {name: affine[0]}
        )


def _as_scalar(search: Search, goal: Convex) -> Proof:
    """One term of a norm or a log-sum-exp is a function of its inverse, so that cancels first."""
    plain = forms.cancelled(goal.term)
    if plain is not goal.term:
        with suppress(Stuck):
            return search.by(goal, "rewrite", goal.term, plain)
    proof, known = facts.informed(search, goal)
    return proof + facts.as_scalar(search, known)


def _termwise(search: Search, goal: Convex, nonaffine: list[Term]) -> Iterator[Attempt]:
    """Take inside a sum what is linear in it: alone, with a tangent plane of the rest in the
    affine sums, or with an equal share of the rest."""
    term, region = goal.term, goal.region

    def options(length: Term, place: Term) -> Iterator[tuple[Term, Term]]:
        sums = forms.sums_by_length(term).get(length, [])
        if linear := forms.linear_in(term, (whole for whole in sums if whole in nonaffine), region):
            rest = forms.put(term, dict.fromkeys(linear, NOUGHT))
            yield forms.each_of(linear, place), rest
            affine = (s for s in sums if s not in nonaffine and s.names & goal.moving)
            weights = forms.tangent(rest, affine, region)
            left = rest - forms.combined(weights)
            with suppress(TooLarge):
                left = min(left, add(*monomials(left)), key=lambda each: len(walk(each)))
            yield forms.each_of(linear | weights, place), left
            yield forms.each_of(linear | weights, place, left), NOUGHT
        with suppress(TooLarge):
            yield from ((each, NOUGHT) for each in forms.summands(term, place))

    tried: set[Term] = set()
    for length in forms.lengths_in(add(*nonaffine)):
        inner, place = opened(region, length)
        for each, rest in options(length, place):
            whole = bind("sum", place, each)
            if whole is term or whole in tried or place not in each.symbols:
                continue
            tried.add(whole)
            if _seems_convex(goal, each, inner) and _seems_convex(goal, rest):
                yield partial(_as_sum, search, goal, whole, rest)


def _as_sum(search: Search, goal: Convex, whole: Term, rest: Term) -> Proof:
    termwise = partial(by_rule, search, "termwise")
    if rest is NOUGHT:
        return search.by(goal, "rewrite", goal.term, whole, last=termwise)

    def both(parts: Convex) -> Proof:
        return search.by(parts, "combine", last=termwise)

    return search.by(goal, "rewrite", goal.term, node("add", (rest, whole)), last=both)


def _gathered(search: Search, goal: Convex, nonaffine: list[Term]) -> Iterator[Attempt]:
    """Make one sum of what stands under a root, as Σx² − (Σx)²/n is the sum of (x − mean)²."""
    for part in scalar_forms.arguments(goal.term):
        if part.loose or part.op != "add":
            continue
        for length, sums in forms.sums_by_length(part).items():
            moving = [whole for whole in sums if whole.names & goal.moving]
            if len(moving) > 1 and not set(moving).isdisjoint(nonaffine):
                inner, place = opened(goal.region, length)
                weights = forms.tangent(part, sums, goal.region)
                each = forms.each_of(weights, place, part - forms.combined(weights))
                with suppress(TooLarge):
                    each = tidy(scalar_forms.product(scalar_forms.factored(each, inner.whole)))
                yield partial(search.by, goal, "rewrite", part, bind("sum", place, each))


def compositions(search: Search, goal: Convex, nonaffine: list[Term]) -> Iterator[Attempt]:
    """h(the term's arguments), and h(norms or means of the sums)."""
    term, region = goal.term, goal.region
    arguments = [
        arg for arg in dict.fromkeys(term.args) if not set(nonaffine).isdisjoint(atoms_of(arg))
    ]
    inners = dict(zip(scalar_forms.fresh(region, len(arguments)), arguments, strict=True))
    negated = term.op == "mul" and len(term.args) == 2 and term.args[0] is -ONE
    if term.op not in INDEXED and term.op != "add" and not negated:
        outer = node(term.op, tuple(_named(arg, inners) for arg in term.args), term.value)
        yield partial(compose, search, goal, tidy(outer), inners)
    names = scalar_forms.fresh(region, len(nonaffine))
    for chosen in islice(product(*(_gauges(goal, atom) for atom in nonaffine)), _MOST_GAUGES):
        if term not in chosen and -term not in chosen:
            values = {
                atom: forms.Plain(gauge, region).solved(atom, var(name)) or var(name)
                for atom, gauge, name in zip(nonaffine, chosen, names, strict=True)
            }
            outer = forms.cancelled(forms.put(term, values))
            yield partial(compose, search, goal, outer, dict(zip(names, chosen, strict=True)))


def _named(term: Term, inners: dict[str, Term]) -> Term:
    return next((var(name) for name, inner in inners.items() if inner is term), term)


def _gauges(goal: Convex, atom: Term) -> list[Term]:
    """Functions of one sum that are known to be convex or concave if it is of their kind: the sum,
    a p-norm, the logarithm of a sum of exponentials, and a geometric mean."""
    parts = [sub for sub in walk(atom) if sub.names & goal.moving]
    found = [atom]
    if atom.op == "sum" and goal.region.signs(atom) <= NONNEGATIVE:
        exponents = (t.args[1] for t in reversed(parts) if t.op == "pow")
        found += [atom ** (ONE / p) for p in exponents if not p.names & goal.moving and not p.loose]
    if atom.op in ("sum", "det") and goal.region.signs(atom) == POSITIVE:
        found.append(apply("log", atom))
    if atom.op == "sum" and any(sub.op == "log" for sub in parts):
        found.append(apply("exp", atom / atom.args[0]))
    return [gauge for gauge in dict.fromkeys(found) if curvature_of(goal, gauge)]


def curvature_of(goal: Along, term: Term) -> int:
    """1 if the term seems convex, −1 if it seems concave, and otherwise 0."""
    return next((sign for sign in (1, -1) if _seems_convex(goal, term * sign)), 0)


def direction(term: Term, name: str, box: Region) -> int:
    """1 if the term seems to rise with the variable, −1 if it seems to fall, and otherwise 0."""
    seen = signs_seen(substitute(term, {name: var(name) + fmpq(1, 64)}) - term, box) - ZERO
    return min(seen) if len(seen) == 1 else 0


def compose(search: Search, goal: Convex, outer: Term, inners: dict[str, Term]) -> Proof:
    ranges = tuple(facts.range_of(search, inner, goal.region) for inner in inners.values())
    box = goal.region.whole.extended(dict(zip(inners, ranges, strict=True)))
    signs = []
    for name, inner in inners.items():
        signs.append(0 if is_affine(inner, goal.moving) else direction(outer, name, box))
        if not is_affine(inner, goal.moving) and not (
            signs[-1] and _seems_convex(goal, inner * signs[-1])
        ):
            raise Stuck(goal)
    if not seems_convex(outer, box, goal.moving.union(inners)):
        raise Stuck(goal)
    return search.by(
        goal, "compose", outer, tuple(inners), tuple(inners.values()), ranges, tuple(signs)
    )
