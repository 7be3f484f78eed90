"""A cyclic sum, from its parts: each lies above its tangent plane at the point of equality."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product

from axioms.kernel.calculus import derivative, is_affine
from axioms.kernel.goals import Sign
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import side_of
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import ONE, Term, add, num, substitute, var
from axioms.prover import forms
from axioms.prover.guesses.numeric import Samples
from axioms.prover.polynomials.constraints import solutions
from axioms.prover.polynomials.scatter import scatter
from axioms.prover.state import Attempt, Proof, Search

_MOST_CHOICES = 30


def on_diagonal(term: Term, region: Region, names: list[str]) -> Term | None:
    """A value that makes the term 0 if all these variables have it. It is 0 only at need."""
    first = names[0]
    diagonal = substitute(term, dict.fromkeys(names, var(first)))
    samples = Samples(
        Region({first: region.box[first]}), diagonal + var(first) * (not diagonal.names)
    )
    simple = [p[first] for p in samples.simplest_with(diagonal, ZERO) if p[first]]
    if simple:
        return num(simple[0])
    return next((each.value for each in solutions(diagonal, region)), None)


def _shortest(plane: Term, equations: list[Term], region: Region) -> Term:
    """An affine term, less the multiple of an affine equation that leaves the fewest addends."""
    options = [plane]
    for fact in (fact for fact in equations if is_affine(fact, fact.names)):
        options += [
            plane - fact * (derivative(plane, n) / derivative(fact, n)) for n in sorted(fact.names)
        ]
    return min(
        (forms.expanded(each, region) for each in options), key=lambda t: len(forms.addends(t))
    )


def _by_parts(
    search: Search, goal: Sign, addends: tuple[Term, ...], then: Callable[[Sign], Proof]
) -> Proof:
    step = ("decomposition", ONE, addends)
    for need in search.apply(goal, *step)[-len(addends) :]:
        assert isinstance(need, Sign)
        search.remember(need, search.known(need) or then(need))
    return search.by(goal, *step)


def attempts(search: Search, goal: Sign, then: Callable[[Sign], Proof]) -> Iterator[Attempt]:
    term, names, region = goal.term * side_of(goal), sorted(goal.term.names), goal.region
    equations = [fact for fact, signs in region.facts if signs == ZERO and fact.names == term.names]
    if len(names) < 3 or not (at := on_diagonal([*equations, term][0], region, names)):
        return
    turns = [
        dict(zip(names, map(var, names[k:] + names[:k]), strict=True)) for k in range(len(names))
    ]
    addends = forms.addends(term)
    images = ([substitute(addend, turn) for turn in turns] for addend in addends)
    whole = (row for row in images if len(set(row)) == len(row) and set(row) <= set(addends))
    orbits = list({frozenset(row): row for row in whole}.values())
    place, points = dict.fromkeys(names, at), scatter(region, term.names)
    choices = product(*(orbit[: 1 if not k else None] for k, orbit in enumerate(orbits)))
    for choice in islice(choices, _MOST_CHOICES) if orbits and points.size else ():
        part = add(*choice)
        slopes = (substitute(derivative(part, name), place) * (var(name) - at) for name in names)
        gap = part - _shortest(add(substitute(part, place), *slopes), equations, region)
        search.burn(2, goal)
        if points.signs(gap) == {1}:
            gaps = [substitute(gap, turn) for turn in turns]
            if -1 not in points.signs(rest := term - add(*gaps)):
                yield partial(_by_parts, search, goal, (*gaps, rest), then)
                return
