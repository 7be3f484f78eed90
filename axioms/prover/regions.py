"""Finding that a region is empty or not convex, and saying so."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from flint import fmpq

from axioms import printing
from axioms.errors import InputError
from axioms.kernel import smt
from axioms.kernel.calculus import is_affine
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Sign
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import POSITIVE, ZERO
from axioms.kernel.statements import Function
from axioms.kernel.terms import NOUGHT, ONE, node, var
from axioms.prover import forms
from axioms.prover.arrays import domains
from axioms.prover.guesses.numeric import Samples, contains, signs_at
from axioms.prover.guesses.places import Solved, cloud, inner_point, rounded, within
from axioms.prover.state import Point, Search, Stuck

_Z3_WORK = 200_000


def _independent_parts(region: Region) -> list[Region]:
    """The region with each set of facts that shares no variable with the others."""
    parts: list[tuple[frozenset[str], list[Fact]]] = []
    for fact in region.facts:
        linked = [part for part in parts if part[0] & fact[0].names]
        names = fact[0].names.union(*(names for names, _ in linked))
        parts = [part for part in parts if part not in linked]
        parts.append((names, [*(each for _, facts in linked for each in facts), fact]))
    return [region.with_facts(facts) for _, facts in parts]


def is_inhabited(function: Function, search: Search) -> bool:
    """Whether the domain is shown to have a point. Raises `InputError` if it has none."""
    region = function.region
    if not region.facts:
        return True
    if not region.symbols:
        region = Solved.of(region, frozenset(region.box)).region
    if domains.has_point(region) if region.symbols else _has_point(region):
        return True
    search.begin(0)
    try:
        search.prove(Sign(NOUGHT, region, POSITIVE))
    except (Stuck, TooLarge):
        return False
    conditions = " and ".join(printing.condition(c.written) for c in function.where if c.source)
    raise InputError(
        f"The region is empty: no point of the ranges has {conditions:.200}. Check the direction "
        "of each inequality."
        if conditions
        else "A range is empty. Put the lower end first."
    )


def _has_point(region: Region) -> bool:
    if inner_point(region) is not None:
        return True
    if len(parts := _independent_parts(region)) > 1:
        return all(map(_has_point, parts))
    algebraic = all(forms.is_algebraic(fact) for fact, _ in region.facts)
    return algebraic and smt.solve(ONE, POSITIVE, region, _Z3_WORK)[0] == "sat"


def refuse_nonconvex(function: Function, moving: frozenset[str]) -> None:
    """Raise `InputError` if two points of the domain are found whose midpoint is not in it."""
    region = function.region
    advice = "This property needs a convex region. Ask about a convex part, or use prove."
    for fact, signs in region.facts:
        with suppress(TooLarge):
            if signs == ZERO and not is_affine(fact, moving):
                raise InputError(
                    "An equation that cuts the region must be affine, as x + y == 1 is. Solve it "
                    f"for one variable, and put that in the formula. {advice}"
                )
    if all(is_affine(fact, moving) for fact, _ in region.facts):
        return
    if region.symbols:
        if pair := domains.leaving(region, moving):
            first, second = (domains.in_words(end, region, region.names) for end in pair)
            raise InputError(
                f"The region is not convex: the points {first} and {second} lie in it, and their "
                f"midpoint does not. {advice}"
            )
        return
    solved = Solved.of(region, moving)
    if ends := _leaving(solved.region, solved.moving(moving)):
        names = [*function.variables, *function.parameters]
        first, second = (", ".join(str(solved.lift(end)[name]) for name in names) for end in ends)
        raise InputError(
            f"The region is not convex: ({', '.join(names)}) = ({first}) and ({second}) lie in it, "
            f"and their midpoint does not. {advice}"
        )


def _leaving(region: Region, moving: frozenset[str]) -> tuple[Point, Point] | None:
    first = {name: np.tile(column, 8) for name, column in cloud(region, NOUGHT).items()}
    order = np.random.default_rng(0).permutation(len(next(iter(first.values()))))
    second = {name: column[order] if name in moving else column for name, column in first.items()}
    grid = Samples(region, node("add", tuple(map(var, region.box))))
    if len(holes := np.flatnonzero(~grid.inside)):  # Pair half with their mirror images in a hole.
        for name in moving & first.keys():
            centres = np.resize(grid.columns[name][holes], len(order))
            second[name][::2] = (2 * centres - first[name])[::2]
    middle = {name: first[name] / 2 + second[name] / 2 for name in first}
    found = np.flatnonzero(within(region, second) & ~within(region, middle))
    size = sum(abs(ends[name][found]) for ends in (first, second) for name in first)
    for index in found[np.argsort(size, kind="stable")][:5]:
        ends = (
            rounded(region, {n: float(c[index]) for n, c in e.items()}) for e in (first, second)
        )
        for start, end in zip(*ends, strict=True):
            between = {name: (start[name] + end[name]) / fmpq(2) for name in start}
            outside = any(not signs_at(fact, between) & signs for fact, signs in region.facts)
            if outside and contains(region, start) and contains(region, end):
                return start, end
    return None
