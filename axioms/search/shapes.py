"""Counterexamples to a shape property or an inequality of any formula, on any region.

Each property is tested by its definition, at points that Hypothesis draws. Nothing here uses the
goals that the kernel reduces it to, so that the search and the prover each test the other.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq
from hypothesis import strategies as st

from axioms.errors import InputError
from axioms.kernel.calculus import derivative, is_affine
from axioms.kernel.regions import Region
from axioms.kernel.signs import ANY, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs
from axioms.kernel.statements import Holds, Shape
from axioms.kernel.terms import Term, add, num, substitute
from axioms.search.cases import Case, written_out
from axioms.search.coordinates import fraction, place, spans
from axioms.search.engine import simplest
from axioms.search.finds import CAVEATS, Counterexample, number
from axioms.search.losses import rational

_DIGITS = 8
Place = Mapping[str, fmpq]


class Chord(NamedTuple):
    """Values at two points and midway, and m·‖difference‖²/8, by which m‖x‖²/2 sags. The
    `reach` is m²·‖difference‖²."""

    start: Term
    middle: Term
    end: Term
    sag: Term
    reach: Term

    @property
    def gap(self) -> Term:
        return self.middle - (self.start + self.end) / 2


# For each property: the ways to break it, each in words and as terms that must all have signs.
Breach = tuple[str, Signs, list[Term]]
_BREACHES: dict[str, Callable[[Chord], list[Breach]]] = {
    "convex": lambda c: [("lies above the chord", POSITIVE, [c.gap])],
    "concave": lambda c: [("lies below the chord", POSITIVE, [-c.gap])],
    "strictly-convex": lambda c: [("does not lie below the chord", NONNEGATIVE, [c.gap])],
    "strictly-concave": lambda c: [("does not lie above the chord", NONPOSITIVE, [c.gap])],
    "strongly-convex": lambda c: [("sags too little under the chord", POSITIVE, [c.gap + c.sag])],
    "smooth": lambda c: [("is too far from the chord", POSITIVE, [c.gap**2 - c.sag**2])],
    "lipschitz": lambda c: [("changes too quickly", POSITIVE, [(c.end - c.start) ** 2 - c.reach])],
    "increasing": lambda c: [("falls", POSITIVE, [c.start - c.end])],
    "decreasing": lambda c: [("rises", POSITIVE, [c.end - c.start])],
    "quasiconvex": lambda c: [
        ("is above both ends", POSITIVE, [c.middle - c.start, c.middle - c.end])
    ],
    "quasiconcave": lambda c: [
        ("is below both ends", POSITIVE, [c.start - c.middle, c.end - c.middle])
    ],
    "log-convex": lambda c: [
        ("is not positive", NONPOSITIVE, [c.middle]),
        ("is above the geometric mean of the ends", POSITIVE, [c.middle**2 - c.start * c.end]),
    ],
    "log-concave": lambda c: [
        ("is not positive", NONPOSITIVE, [c.middle]),
        ("is below the geometric mean of the ends", POSITIVE, [c.start * c.end - c.middle**2]),
    ],
}


def against(statement: Shape | Holds, *, seed: int, examples: int) -> Counterexample | None:
    """Arrays are written out at a few small sizes, which share the examples."""
    if statement.name in ("strongly-convex", "smooth", "lipschitz") and not getattr(
        statement, "modulus", None
    ):
        raise InputError(f"To search for a counterexample to {statement.name}, give a modulus.")
    cases = list(written_out(statement))
    found = (_against(case, seed, -(-examples // len(cases))) for case in cases)
    return next(filter(None, found), None)


def _against(case: Case, seed: int, examples: int) -> Counterexample | None:
    region = case.region

    def attempt(drawn: tuple[tuple[tuple[Fraction, Fraction], bool], ...]) -> Counterexample | None:
        units = [span[::-1] if backward else span for span, backward in drawn]
        start, end = (
            (
                {
                    name: rational(place(u, region.box[name]))
                    for name, u in zip(region.box, side, strict=True)
                }
                for side in zip(*units, strict=True)
            )
            if units
            else ({}, {})
        )
        if case.wanted == "holds":
            return _false_at(case, _on_equations(region, start, region.box))
        return next(_broken(case, start, end), None)

    cases = st.tuples(*(st.tuples(spans(_DIGITS), st.booleans()) for _ in region.box))
    drawn = simplest(cases, lambda drawn: attempt(drawn) is not None, seed=seed, examples=examples)
    return None if drawn is None else attempt(drawn)


def _has(term: Term, signs: Signs) -> bool:
    """Whether a constant certainly has one of the signs."""
    possible = Region({}).signs(term, 128)
    return (possible if len(possible) == 1 else Region({}).signs(term, 1024)) <= signs


def _is_inside(region: Region, at: Place) -> bool:
    in_box = all(interval.has(at[name]) for name, interval in region.box.items())
    return in_box and all(_has(substitute(fact, at), signs) for fact, signs in region.facts)


def _on_equations(region: Region, at: Place, movable: Mapping[str, object]) -> Place:
    """The point, with one coordinate changed for each affine equation so that it holds."""
    spare = sorted(movable)
    for fact in (fact for fact, signs in region.facts if signs == ZERO):
        for name in reversed(spare):
            if name in fact.names and is_affine(fact, frozenset({name})):
                step = substitute(fact / derivative(fact, name), at)
                at = {**at, name: at[name] - step.value} if step.op == "num" else at
                spare = [other for other in spare if other not in fact.names] or spare[:-1]
                break
    return at


def _false_at(case: Case, at: Place) -> Counterexample | None:
    failed = any(_has(substitute(term, at), ANY - signs) for term, signs in case.parts)
    if not failed or not _is_inside(case.region, at):
        return None
    return _found(case, [at], "The claim is false at {0}.")


def _broken(shape: Case, start: Place, drawn: Place) -> Iterator[Counterexample]:
    region, term = shape.region, shape.term
    moving = dict.fromkeys(sorted(shape.moving))
    start = _on_equations(region, start, moving)
    ends = [_on_equations(region, {**start, **{name: drawn[name] for name in moving}}, moving)]
    there = "at {1} "
    if shape.wanted in ("increasing", "decreasing"):
        there = ""
        ends = [{**start, name: drawn[name]} for name in moving if drawn[name] > start[name]]
    for end in ends:
        places = [start, {name: (start[name] + end[name]) / 2 for name in start}, end]
        if end == start or not all(_is_inside(region, at) for at in places):
            continue
        distance = add(*(num((end[name] - start[name]) ** 2) for name in moving))
        m = substitute(shape.modulus or num(0), start)
        first, middle, last = (substitute(term, at) for at in places)
        for words, signs, terms in _BREACHES[shape.wanted](
            Chord(first, middle, last, distance * m / 8, distance * m**2)
        ):
            if all(_has(part, signs) for part in terms):
                yield _found(shape, places, f"From {{0}} to {{2}}, the value {there}{words}.")


def _found(case: Case, places: list[Place], words: str) -> Counterexample:
    names = case.variables
    points = tuple(tuple(fraction(at[name]) for name in names) for at in places)
    fixed = {**case.sizes, **{n: fraction(at) for n, at in places[0].items() if n not in names}}
    given = ", ".join(f"{name} = {number(value)}" for name, value in fixed.items())
    form = "({})" if len(names) > 1 else "{}"
    spelled = [form.format(", ".join(map(number, point))) for point in points]
    spelled[0] = f"{form.format(', '.join(names))} = {spelled[0]}"
    lines = [f"Take {given}."] * bool(given) + [words.format(*spelled), CAVEATS["confirmed"]]
    return Counterexample(case.name, "confirmed", points, "\n".join(lines), fixed, names)
