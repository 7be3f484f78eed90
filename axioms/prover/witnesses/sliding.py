"""Why no modulus works: two points that slide toward an edge as the modulus grows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice, permutations

from flint import fmpq

from axioms.kernel.goals import Goal, Not, Sequent
from axioms.kernel.intervals import INFINITY, Infinity, Interval
from axioms.kernel.logic import Domain, Exists, ForAll, Shaped
from axioms.kernel.rules.moduli import MODULUS
from axioms.kernel.sums import axis
from axioms.kernel.terms import NOUGHT, ONE, Term, apply, node, num, replace, var
from axioms.prover import forms
from axioms.prover.arrays.samples import size_near
from axioms.prover.guesses.numeric import landmarks, middle, width
from axioms.prover.state import Proof, Search

Place = dict[str, Term]
_MOST_TRIED = 40


def is_for_every_modulus(goal: Goal) -> bool:
    """Whether the goal denies Lipschitz continuity, or a modulus of a function of arrays."""
    match goal:
        case Sequent(Exists(), context) if MODULUS in context.box:
            return True
        case Sequent(Exists(_, ForAll(bound, _))):
            return MODULUS in bound.variables
        case Sequent(Exists(_, Shaped(_, name, domain, False))):
            return bool(domain.symbols) and name in ("smooth", "strongly-convex")
    return False


def refute(search: Search, goal: Goal) -> Proof:
    if isinstance(goal, Not):
        (name,), sides = forms.fresh(goal.region), range(1 + (goal.name == "smooth"))
        last = partial(_by_chord, search, var(name))
        return search.first(
            goal, (partial(search.by, goal, "no_modulus", name, k, last=last) for k in sides)
        )
    assert isinstance(goal, Sequent) and isinstance(goal.proposition, Exists)
    claim = goal.proposition
    if MODULUS not in goal.region.box:
        plain = (_filled(claim.domain, _plain(claim.domain, at)) for at in (1, -1))
        last = partial(refute, search)
        return search.first(
            goal, (partial(search.by, goal, "witness", p, last=last) for p in dict.fromkeys(plain))
        )
    names = [name for name in claim.domain.variables if f"{name}′" in claim.domain.variables]

    def places() -> Iterator[tuple[Term, ...]]:
        for ends in _ends(
            claim.domain, names, var(MODULUS) + 2, getattr(claim.body, "term", NOUGHT)
        ):
            for start, end in (ends, ends[::-1]):
                yield _filled(claim.domain, start | {f"{name}′": end[name] for name in names})

    return search.first(
        goal, (partial(search.by, goal, "witness", p) for p in islice(places(), _MOST_TRIED)), 0.3
    )


def _by_chord(search: Search, k: Term, goal: Not) -> Proof:
    ends = islice(_ends(goal.domain, sorted(goal.moving), k + 1, goal.term), _MOST_TRIED)
    steps = (("chord", *(_filled(goal.domain, end) for end in pair), fmpq(1, 2)) for pair in ends)
    return search.first(goal, (partial(search.by, goal, *step) for step in steps), 0.3)


def _ranges(domain: Domain) -> dict[str, Interval]:
    definite = Interval(fmpq(0), INFINITY, True, True)
    own = {
        s.value.name: definite if s.value.structure in ("psd", "pd") else s.value.range
        for s in domain.symbols
    }
    return {**dict(domain.ranges), **own}


def _plain(domain: Domain, wanted: int) -> Place:
    """The least sizes, and otherwise the wanted number if it is allowed."""
    place = {
        n: num(wanted if i.has(fmpq(wanted)) else middle(i)) for n, i in _ranges(domain).items()
    }
    for symbol in domain.symbols:
        if symbol.op != "array":
            place[symbol.value.name] = num(size_near(symbol, 1)) if symbol.op == "size" else ONE
    return place


def _filled(domain: Domain, place: Mapping[str, Term]) -> tuple[Term, ...]:
    """An array has its one value in each entry or, if it is symmetric, on the diagonal."""
    sizes = {s: place[s.value.name] for s in domain.symbols if s.op == "size"}

    def filled(name: str, variable: Term, *at: int) -> Term:
        if len(at) == variable.axes:
            return NOUGHT if len(set(at)) > 1 and variable.value.structure else place[name]
        places = axis(replace(variable.args[len(at)], sizes))
        return node("list", tuple(filled(name, variable, *at, k) for k in places))

    return tuple(filled(*pair) for pair in domain.variables.items())


def _ends(
    domain: Domain, names: list[str], large: Term, term: Term
) -> Iterator[tuple[Place, Place]]:
    """One variable goes far out, or near an end or a kink. The others stay, or go with it."""
    ranges, plain = _ranges(domain), _plain(domain, 1)
    pairs = {name: list(_near_edges(ranges[name], large, landmarks(term, name))) for name in names}
    for far, name in permutations(names, 2):  # The slope in one may grow with another.
        if not ranges[far].is_bounded and pairs[far]:
            start, step = {**plain, far: pairs[far][0][0]}, min(width(ranges[name]), fmpq(1)) / 4
            ends = (num(middle(ranges[name]) + side) for side in (0, step))
            yield {**start, name: next(ends)}, {**start, name: next(ends)}
    for number in range(max(map(len, pairs.values()))):
        own = {name: each[number] for name, each in pairs.items() if number < len(each)}
        for chosen in dict.fromkeys([*((name,) for name in own), tuple(own)]):
            start, end = ({**plain, **{name: own[name][k] for name in chosen}} for k in (0, 1))
            yield start, end


def _near_edges(
    interval: Interval, large: Term, marks: tuple[fmpq, ...]
) -> Iterator[tuple[Term, Term]]:
    inner = [at for at in dict.fromkeys([fmpq(0), *marks[:2]]) if interval.interior.has(at)]
    for power in (large**2, apply("exp", large * 4)):
        for end, inward in ((interval.high, -1), (interval.low, 1)):
            if isinstance(end, Infinity):
                start = -power * inward + middle(interval)
                yield start, start - power * inward
            else:
                step = power**-1 * min(width(interval), fmpq(1)) * inward / 64
                yield step + end, step * 4 + end
        for at in inner:
            step = power**-1 * min(width(interval), fmpq(1)) / 64
            yield from ((num(at), step + at), (-step + at, step + at))
