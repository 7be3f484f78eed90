"""What a region knows of its sums and entries, and the step from there to a scalar goal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from axioms.kernel.algebra import Algebra
from axioms.kernel.arrays import at
from axioms.kernel.calculus import is_affine
from axioms.kernel.checker import Step
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import About, Along, Defined, Sign
from axioms.kernel.intervals import Interval, meet, with_signs
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Signs,
)
from axioms.kernel.terms import INDEXED, Term, node, primitive, substitute, var, walk
from axioms.prover import forms as scalar_forms
from axioms.prover.arrays import forms
from axioms.prover.arrays.samples import ordered, signs_seen
from axioms.prover.signs.substitution import short_range
from axioms.prover.state import Attempt, Proof, Search, Stuck

_Goal = TypeVar("_Goal", bound=About)
_SIDES = (POSITIVE, NONNEGATIVE, NEGATIVE, NONPOSITIVE)


def after(search: Search, goal: _Goal, steps: Iterable[Step]) -> tuple[Proof, _Goal]:
    """Take steps that each leave a goal of the same kind last, and prove what else they ask."""
    proof: Proof = []
    for step in steps:
        *needs, goal = search.apply(goal, *step)  # type: ignore[assignment]
        proof += [step, *(each for need in needs for each in search.prove(need))]
    return proof, goal


def knowing(goal: About, term: Term, signs: Signs) -> Step:
    """The step that adds a fact to a goal's region, once it is proved there."""
    return ("lemmas", (term,), (signs,)) if isinstance(goal, Sign) else ("cases", term, (signs,))


def range_of(search: Search, term: Term, region: Region) -> Interval:
    """The enclosure, cut at 0 if the term is shown to stay on the side that the samples suggest."""
    enclosure = short_range(term, region)
    is_cut = any(fact.names & term.names for fact, _ in region.facts)
    if enclosure.signs == ANY or (0 in enclosure.signs and is_cut):
        seen = signs_seen(term, region)
        for side in (side for side in _SIDES if seen and seen <= side and (is_cut or 0 in side)):
            if not enclosure.signs <= side and shown(search, Sign(term, region, side)):
                return meet(enclosure, with_signs(side))
    return enclosure


def shown(search: Search, goal: Sign) -> bool:
    """Whether a small share of the effort proves a goal that may help."""
    with suppress(Stuck, TooLarge), search.allowing(search.fuel / 4):
        search.prove(goal)
        return True
    return False


def places_for(total: Term, *terms: Term) -> list[Term]:
    """The places on the axis of a sum or a maximum that the terms speak of."""
    length = total.args[0]
    symbols = frozenset().union(*(term.symbols for term in terms))
    found = [k for k in ordered(symbols, "index") if k.args[0] is length]
    for sub in (sub for term in terms for sub in walk(term) if sub.op == "entry"):
        if sub.args[0].symbols & total.symbols:
            found += [p for p in sub.args[1:] if not p.loose and p.op != "index"]
    return list(dict.fromkeys(found))


class Instance(NamedTuple):
    """A fact at one place of its maxima. After the `steps`, the term equals a `form` whose signs
    an enclosure shows."""

    term: Term
    signs: Signs
    steps: tuple[Step, ...]
    form: Term


def instances(region: Region, about: Term) -> Iterator[Instance]:
    """A condition on every entry is an upper bound on a maximum. These are its instances at the
    places that a term speaks of."""
    pending = [Instance(fact, signs, (), fact) for fact, signs in region.facts]
    for term, signs, steps, form in pending:
        largest = [atom for atom in atoms_of(term) if atom.op == "sup"]
        for whole, weight in forms.linear_in(term, largest, region).items():
            side = NEGATIVE if weight.op == "num" and weight.value > 0 else POSITIVE
            if weight.op == "num" and signs <= side | ZERO:
                for place in places_for(whole, about):
                    one = at(whole, place)
                    lowered = node("add", (form, node("mul", (-weight, whole - one))))
                    taken = (*steps, ("one_term", whole, place))
                    pending.append(
                        Instance(forms.put(term, {whole: one}), side | signs, taken, lowered)
                    )
        if steps and not largest:
            yield Instance(term, signs, steps, form)


def by_instance(search: Search, goal: Sign, instance: Instance) -> Proof:
    proof, goal = after(search, goal, instance.steps)
    return proof + search.by(goal, "rewrite", goal.term, instance.form)


def informed(search: Search, goal: _Goal) -> tuple[Proof, _Goal]:
    """Add the instances of the region's conditions, and what it takes for the term to be defined
    when its atoms are free. A sign is also told the signs of its sums."""
    region = goal.region
    found = {each.term: each.signs for each in instances(region, goal.term)}
    spoken = node("add", (goal.term, *(fact for fact, _ in region.facts)))
    for _, need in conditions(Defined(spoken, region)):
        if need.region == region and need.term.indexed:
            found[need.term] = need.signs & found.get(need.term, ANY)
    for atom in atoms_of(goal.term) if isinstance(goal, Sign) else ():
        if atom.op == "sum" and primitive(goal.term)[1] is not atom and atom not in found:
            seen = signs_seen(atom, region) | ZERO
            found |= {atom: seen} if len(seen) == 2 else {}
    steps = [
        knowing(goal, term, signs)
        for term, signs in found.items()
        if not region.signs(term) <= signs and shown(search, Sign(term, region, signs))
    ]
    if isinstance(goal, Sign) and steps:
        steps = [("lemmas", *(tuple(step[k][0] for step in steps) for k in (1, 2)))]
    return after(search, goal, steps)


def relevant(goal: About) -> tuple[int, ...]:
    """The facts that bear on the term, directly or through other facts."""
    facts, kept = goal.region.facts, set[int]()

    def parts(term: Term) -> set[Term]:
        leaves = walk(term, lambda sub: sub.op not in INDEXED)
        return {sub for sub in leaves if sub.op in INDEXED or sub.op == "var"}

    def usable(fact: Term) -> bool:
        moving = goal.moving if isinstance(goal, Along) else frozenset()
        return all(is_affine(atom, moving) for atom in atoms_of(fact))

    reached = parts(goal.term)
    for _ in facts:
        for number, (fact, _) in enumerate(facts):
            if usable(fact) and (not reached or not reached.isdisjoint(parts(fact))):
                kept.add(number)
                reached |= parts(fact) if reached else set()
    return tuple(sorted(kept))


def as_scalar(search: Search, goal: About, last: Callable[[Any], Proof] | None = None) -> Proof:
    default = partial(concluded, search) if isinstance(goal, Sign) else None
    return search.by(goal, "abstract", relevant(goal), last=last or default)


def has_calls(term: Term, region: Region) -> bool:
    """Whether an unknown function is spoken of, which only Z3 can reason about."""
    terms = (term, *(fact for fact, _ in region.facts))
    return any(sub.op == "call" for each in terms for sub in walk(each))


def concluded(search: Search, goal: Sign) -> Proof:
    """A scalar sign. The newest fact, u ≥ 0, is best used by trading a variable for u itself."""
    term, region = goal.term, goal.region
    if has_calls(term, region):
        return search.by(goal, "polynomial")

    def attempts() -> Iterator[Attempt]:
        if region.facts and not region.signs(term) <= goal.signs:
            fact, signs = region.facts[-1]
            (new,) = scalar_forms.fresh(region)
            if signs != NONZERO:
                with suppress(TooLarge):
                    if Algebra(region).of(term - fact).top.is_zero():
                        yield partial(search.by, goal, "rewrite", term, fact)
                for name in sorted(fact.names & term.names, reverse=True)[:3]:
                    if (value := forms.solved(fact, name, var(new))) is not None:
                        outer = substitute(term, {name: value})
                        step = ("generalise", outer, new, fact, with_signs(signs))
                        yield partial(search.by, goal, *step)
        yield partial(search.prove, goal)

    return search.known(goal) or search.remember(goal, search.first(goal, attempts(), share=0.7))
