"""Convexity of h(u₁, …), from the shapes of h and of each inner term."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from axioms.kernel.calculus import derivative, is_affine
from axioms.kernel.goals import Convex
from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import POSITIVE
from axioms.kernel.terms import (
    BRANCHES,
    Term,
    add,
    apply,
    base_and_exponent,
    coefficient,
    primitive,
    replace,
    substitute,
    var,
    walk,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples, estimate, simplest
from axioms.prover.guesses.places import cloud, highest
from axioms.prover.signs.substitution import in_terms_of, range_of
from axioms.prover.state import Attempt, Proof, Search, Stuck
from axioms.prover.witnesses.chords import looks_convex

_MANY = 4  # Variables, for a Hessian.


def _compose(search: Search, goal: Convex, outer: Term, inners: dict[str, Term]) -> Proof:
    curvature_signs = tuple(
        0
        if is_affine(inner, goal.moving)
        else 1
        if looks_convex(inner, goal.region, goal.moving)
        else -1
        for inner in inners.values()
    )
    ranges = tuple(range_of(inner, goal.region) for inner in inners.values())
    box = Region({**goal.region.box, **dict(zip(inners, ranges, strict=True))})
    moving = goal.moving | set(inners)
    if goal.cut and not (Samples(box, outer).are_real(outer) and looks_convex(outer, box, moving)):
        ranges = tuple(_seen_range(inner, goal.region) for inner in inners.values())
        box = Region({**goal.region.box, **dict(zip(inners, ranges, strict=True))})
    for (name, inner), curvature_sign in zip(inners.items(), curvature_signs, strict=True):
        if curvature_sign < 0 and not looks_convex(-inner, goal.region, goal.moving):
            raise Stuck(goal)
        if curvature_sign and not outer.branching:
            slope = derivative(outer, name)
            if -curvature_sign in Samples(box, slope).signs(slope):
                raise Stuck(goal)
    if not looks_convex(outer, box, moving):
        raise Stuck(goal)
    return search.by(
        goal, "compose", outer, tuple(inners), tuple(inners.values()), ranges, curvature_signs
    )


def _seen_range(inner: Term, region: Region) -> Interval:
    """The range, with each end moved in to a simple number that the facts seem to keep it from."""
    ends, points = list(range_of(inner, region)), cloud(region, inner)
    for upper, side in enumerate((-1, 1)):
        top = highest(lambda at, side=side: side * estimate(inner, at)[0], region, points)[0]  # type: ignore[misc]
        if abs(top) < 1000:
            guess = fmpq(round(top * 10**6), 10**6)
            end = simplest(guess, guess + fmpq(1, 200)) * side
            if ends[0] < end < ends[1]:
                ends[upper], ends[2 + upper] = end, all(0 not in s for _, s in region.facts)
    return Interval(*ends)


def of_one_form(search: Search, goal: Convex) -> Iterator[Attempt]:
    """A function of one linear form is a problem in one variable."""
    names = goal.term.names & goal.moving
    subterms = walk(goal.term, lambda sub: not is_affine(sub, goal.moving))
    linear = [t for t in subterms if t.names & names and is_affine(t, goal.moving)]
    if len(names) < 2 or any(t.names & names != names for t in linear):
        return
    (name,) = forms.fresh(goal.region)

    def attempt() -> Proof:
        outer = in_terms_of(goal.term, linear[0], name, goal.region)
        if outer is None or outer.names & names:
            raise Stuck(goal)
        return _compose(search, goal, outer, {name: linear[0]})

    if len({primitive(t - substitute(t, dict.fromkeys(names, 0)))[1] for t in linear}) == 1:
        yield attempt


def of_affine_arguments(search: Search, goal: Convex) -> Iterator[Attempt]:
    """Where the functions' arguments are affine, and fewer than the names in them, they serve as
    the variables. Parameters inside them then drop out."""
    moving = (u for u in forms.arguments(goal.term) if u.names & goal.moving)
    chosen = [u for u in moving if len(u.names) > 1 and is_affine(u, goal.moving)]
    inners = dict(zip(forms.fresh(goal.region, len(chosen)), chosen, strict=True))
    outer = replace(goal.term, {inner: var(name) for name, inner in inners.items()})
    if not outer.names & goal.moving and len(outer.names) < len(goal.term.names):
        yield partial(_compose, search, goal, outer, inners)


def of_inner_terms(search: Search, goal: Convex) -> Iterator[Attempt]:
    """h(u) for each u through which alone the term moves, then h(kinks) and h(arguments)."""
    term = goal.term
    nonaffine = [t for t in walk(term) if t is not term and not is_affine(t, goal.moving)]
    (name,) = forms.fresh(goal.region)
    outers = ((inner, replace(term, {inner: var(name)})) for inner in nonaffine[-40:])
    for inner, outer in [(u, h) for u, h in outers if not h.names & goal.moving][:4]:
        if not is_affine(outer, frozenset({name})):
            yield partial(_compose, search, goal, outer, {name: inner})
    kinks = walk(term, lambda sub: sub is term or sub.op not in BRANCHES)
    for chosen in ([t for t in kinks if t.op in BRANCHES], forms.arguments(term)):
        chosen = [t for t in chosen if t in nonaffine and looks_convex(t, goal.region, goal.moving)]
        inners = dict(zip(forms.fresh(goal.region, len(chosen)), chosen, strict=True))
        outer = replace(term, {inner: var(name) for name, inner in inners.items()})
        inners = {name: inner for name, inner in inners.items() if name in outer.names}
        if 0 < len(inners) <= 6:
            yield partial(_compose, search, goal, outer, inners)


def of_absolute_values(search: Search, goal: Convex) -> Iterator[Attempt]:
    """A root of even powers is not smooth at 0. As a function of absolute values it is, inside."""
    base, exponent = base_and_exponent(goal.term)
    if exponent.q == 1 or base.op not in ("add", "mul"):
        return
    if goal.region.interior(goal.moving).signs(base) <= POSITIVE:
        return
    spellings = [base] if all(coefficient(addend)[0] > 0 for addend in base.args) else []
    if not base.branching:
        spellings += filter(None, [forms.squares(base, sorted(base.names & goal.moving))])
    for written in spellings:
        powers = (base_and_exponent(t) for t in walk(written) if t.names & goal.moving)
        roots = list(dict.fromkeys(root for root, k in powers if k.q == 1 and k.p % 2 == 0))
        named = dict(zip(forms.fresh(goal.region, len(roots)), roots, strict=True))
        inners = {name: apply("abs", root) for name, root in named.items()}
        new = {term: var(name) for terms in (named, inners) for name, term in terms.items()}
        outer = replace(written, new) ** exponent
        if not outer.names & goal.moving:
            yield partial(_compose, search, goal, outer, inners)


def of_a_norm(search: Search, goal: Convex) -> Iterator[Attempt]:
    """In a function of a norm and of other variables, such as ‖x‖³/t², the norm is one variable."""
    (name,) = forms.fresh(goal.region)
    powers = {t: base_and_exponent(t) for t in walk(goal.term)}
    for square in dict.fromkeys(b for b, k in powers.values() if k.q > 1 and b.op == "add"):
        degree = max(powers[t][1] for t in walk(square))
        norm, moving = square ** (1 / degree), square.names & goal.moving
        if degree > 1 and len(moving) > 1 and norm is not goal.term:
            lengths = {t: var(name) ** (k * degree) for t, (b, k) in powers.items() if b is square}
            outer = replace(goal.term, lengths)
            if not outer.names & moving and looks_convex(norm, goal.region, goal.moving):
                yield partial(_compose, search, goal, outer, {name: norm})


def of_two_halves(search: Search, goal: Convex) -> Iterator[Attempt]:
    """c·F(S + T) is c·F(F⁻¹(u/c) + F⁻¹(v/c)) with u = c·F(S) and v = c·F(T). So a long log-sum-exp,
    norm or harmonic mean is one of two terms, applied to two that are half as long."""
    term, names = goal.term, forms.fresh(goal.region, 2)
    for mean in term.args if term.op == "mul" else (term,):
        base, k = base_and_exponent(mean)
        total = mean.args[0] if mean.op == "log" else base
        if total is mean or total.op != "add" or len(total.names & goal.moving) < _MANY:
            continue
        weight, middle = term / mean, len(total.args) // 2
        halves = add(*total.args[:middle]), add(*total.args[middle:])
        if halves[0].names & halves[1].names & goal.moving <= weight.names:
            scaled = (var(name) / weight for name in names)
            whole = add(*(apply("exp", u) if mean.op == "log" else u ** (1 / k) for u in scaled))
            outer, *inners = (weight * replace(mean, {total: t}) for t in (whole, *halves))
            yield partial(_compose, search, goal, outer, dict(zip(names, inners, strict=True)))
