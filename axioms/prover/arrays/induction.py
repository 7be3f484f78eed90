"""Induction on the number of terms, for a function of sums over one axis."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from axioms.kernel.arrays import total
from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import About, Convex, Sign
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, REALS, Interval
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.rules.registry import opened
from axioms.kernel.terms import Term, entry, substitute, var
from axioms.prover import forms as scalar_forms
from axioms.prover.arrays import facts, forms
from axioms.prover.state import Proof, Search, Stuck


class Family(NamedTuple):
    """The term with variables for the partial sums: the first arguments of both rules."""

    term: Term
    partials: tuple[str, ...]
    tables: tuple[Term, ...]
    ranges: tuple[Interval, ...]


def _family(search: Search, goal: About, length: Term) -> tuple[Family, list[Term], Region]:
    """With it come the next entries, and the region that holds those and the partial sums."""
    inner, place = opened(goal.region, length)
    tables = [forms.table(whole) for whole in forms.sums_by_length(goal.term)[length]]
    tables += [forms.ones(length)] * (length in atoms_of(goal.term))
    partials, terms = scalar_forms.fresh(inner, len(tables)), [entry(t, place) for t in tables]
    term = forms.put(goal.term, {total(t): var(p) for t, p in zip(tables, partials, strict=True)})
    ranges = tuple(_half_line(facts.range_of(search, each, inner)) for each in terms)
    wider = inner.extended(dict(zip(partials, ranges, strict=True)))
    return Family(term, partials, tuple(tables), ranges), terms, wider


def _half_line(interval: Interval) -> Interval:
    """A range for the partial sums of terms in this one."""
    if interval.low >= 0:
        return interval._replace(high=INFINITY, high_open=True)
    if interval.high <= 0:
        return interval._replace(low=MINUS_INFINITY, low_open=True)
    return REALS


def for_sign(search: Search, goal: Sign) -> Proof:
    lengths = list(forms.sums_by_length(goal.term))
    if len(lengths) != 1 or any(name.startswith("#") for name in goal.term.names):
        raise Stuck(goal)
    family, _, _ = _family(search, goal, lengths[0])
    return search.by(goal, "sign_induction", *family, last=partial(facts.as_scalar, search))


def for_convexity(search: Search, goal: Convex, nonaffine: Term) -> Proof:
    """Solve the term for its one sum that is not affine, so that fₘ₊₁ is a function of fₘ."""
    family, terms, wider = _family(search, goal, nonaffine.args[0])
    each = dict(zip(family.partials, terms, strict=True))
    (name,), unknown = (
        scalar_forms.fresh(wider),
        family.partials[family.tables.index(forms.table(nonaffine))],
    )
    if (value := forms.solved(family.term, unknown, var(name))) is None:
        raise Stuck(goal)
    shifted = {p: var(p) + term for p, term in each.items()}
    step = forms.cancelled(substitute(substitute(family.term, shifted), {unknown: value}))
    interval = facts.range_of(search, family.term, wider)

    def through_one_term(convex: Convex) -> Proof:
        """The step as a function of fₘ and of f₁ at the next entries, whatever the summand is."""
        (new,) = scalar_forms.fresh(convex.region)
        both = {**shifted, unknown: value + substitute(value, {**each, name: var(new)})}
        outer, first = (forms.cancelled(substitute(family.term, at)) for at in (both, each))
        return search.by(convex, "compose", outer, (new,), (first,), (interval,), (1,))

    def prove_step(convex: Convex) -> Proof:
        attempts = [partial(through_one_term, convex), partial(search.prove, convex)]
        if any(p != unknown and term.names & goal.moving for p, term in each.items()):
            return search.prove(convex)
        moved = [atom for atom in atoms_of(each[unknown]) if atom.names & goal.moving]
        is_plain = len(moved) == 1 and moved[0].op == "entry" and not each[unknown].branching
        is_plain &= is_affine(moved[0], goal.moving) if moved else False
        return search.first(convex, reversed(attempts) if is_plain else attempts, share=0.8)

    return search.by(goal, "convex_induction", *family, step, name, interval, last=prove_step)
