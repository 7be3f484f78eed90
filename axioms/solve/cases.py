"""Computing with parameters. A computation asks for signs, and is run again in each case where one
is not the same for all values. The cases become the branches of an answer, or steps of a proof."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from axioms.atoms.written import minus
from axioms.kernel.algebra import Algebra
from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.goals import Defined
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import inside
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.signs import ANY, NEGATIVE, NONZERO, POSITIVE, ZERO, Signs, flipped
from axioms.kernel.spread import Spread
from axioms.kernel.statements.answers import INFINITE, is_infinite
from axioms.kernel.terms import (
    NOUGHT,
    Term,
    first_guard,
    node,
    num,
    resolve,
    substitute,
    tidy,
    var,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import PRECISIONS, Samples, centre, signs_at
from axioms.prover.state import Point, Proof, Search

Values = tuple[Term, ...]
_DEEPEST = 14


class Unsolved(Exception):
    """No guess was found. The message says what was tried."""


class Undecided(Exception):
    """The computation goes different ways as this term has these signs."""

    def __init__(self, guard: Term, parts: tuple[Signs, ...]) -> None:
        super().__init__(guard, parts)
        self.guard, self.parts = guard, parts


class Case:
    """Values of the parameters, as samples show them. Each equation is solved for one of them."""

    def __init__(self, region: Region) -> None:
        self._values: dict[str, Term] = {}
        self._signs: dict[Term, Signs] = {}
        self._whole = region.whole
        while found := _equation(region):
            name, value = found
            self._values = {n: substitute(t, {name: value}) for n, t in self._values.items()}
            self._values[name] = value
            facts = [
                (end.term, end.signs) for end in inside(var(name), region.box[name], Region({}))
            ]
            rest = Region({n: i for n, i in region.box.items() if n != name})
            every = (*facts, *region.facts)
            region = rest.assuming((substitute(t, {name: value}), signs) for t, signs in every)
        self.region = region

    def __call__(self, term: Term) -> Term:
        return substitute(term, self._values)

    @property
    def is_inhabited(self) -> bool:
        return bool(Samples(self.region, num(1)).inside.any())

    def place(self) -> Point:
        """Some values that are of this case."""
        samples = Samples(self.region, num(1))
        return next(iter(samples.simplest_with(num(1), POSITIVE)), centre(self.region))

    def signs(self, term: Term) -> Signs:
        if (term := self(term)) not in self._signs:
            self._signs[term] = self._seen(term)
        return self._signs[term]

    def _seen(self, term: Term) -> Signs:
        if is_infinite(term):
            return POSITIVE if term is INFINITE else NEGATIVE
        possible = self.region.signs(term)
        if len(possible) == 1:
            return possible
        if not term.names:
            signs = ZERO if forms.cancels(term) else signs_at(term, {}, PRECISIONS[:3])
            return signs if len(signs) == 1 else ZERO
        samples = Samples(self.region, term)
        seen = samples.signs(term)
        if not seen:
            raise Unsolved("A case was too thin to sample.")
        if seen == ZERO or seen >= NONZERO:
            return seen | ZERO
        walls = (self.region.assume(t, ZERO) for t, signs in self.region.facts if 0 in signs)
        on_a_wall = any(wall.is_inhabited and wall.vanishes(term) for wall in map(Case, walls))
        zeros = (substitute(term, at) for at in samples.simplest_with(term, ZERO))
        return seen | ZERO if on_a_wall or any(map(forms.cancels, zeros)) else seen - ZERO

    def has(self, term: Term, wanted: Signs) -> bool:
        """Whether the term has one of these signs. Raises `Undecided` if only at some values."""
        seen = self.signs(term)
        if seen <= wanted or not seen & wanted:
            return seen <= wanted
        term = self.resolved(term)
        factors = forms.factored(term, self.region)
        changing = [(t, k) for t, k in factors if len(self.signs(t)) > 1] or [(term, 1)]
        guard = self._plain(changing[0][0])
        own = self.signs(guard)
        if len(changing) > 1 or changing[0][1] != 1 or wanted in (ZERO, NONZERO):
            raise Undecided(guard, tuple(frozenset({sign}) for sign in sorted(own)))
        side = wanted if 1 in self.signs(node("mul", (guard, term))) else flipped(wanted)
        parts = sorted((own & side, own - side), key=sum)
        raise Undecided(
            guard, tuple(parts) if all(parts) else tuple(frozenset({s}) for s in sorted(own))
        )

    def _plain(self, guard: Term) -> Term:
        """The multiple in which the last variable, which is the answer's own, stands alone."""
        slopes = {name: slope for name, slope, _ in forms.solutions(guard) if slope.op == "num"}
        name = next((name for name in reversed(self.region.box) if name in slopes), None)
        if name is None:
            return guard
        return guard / slopes[name]

    def sign(self, term: Term) -> int:
        self.has(term, ZERO)
        return min(self.signs(term))

    def below(self, first: Term, second: Term) -> bool:
        """Whether first < second. Either may be infinite."""
        if is_infinite(first) or is_infinite(second):
            return first is not second and (first is -INFINITE or second is INFINITE)
        return self.has(second - first, POSITIVE)

    def resolved(self, term: Term, at: dict[str, Term] | None = None) -> Term:
        """The term with the branches that it takes here, and `at` these values of other names."""
        term = self(term)
        while guard := first_guard(term):
            there = substitute(guard, at or {})
            signs = self.signs(there)
            if (taken := resolve(term, guard, signs)) is term:
                for side in (POSITIVE | ZERO, NEGATIVE | ZERO):
                    if (
                        resolve(term, guard, side) is not term
                        and resolve(term, guard, ANY - side) is not term
                    ):
                        self.has(there, side)
                taken = resolve(term, guard, frozenset({self.sign(there)}))
            term = taken
        return term

    def defines(self, term: Term) -> bool:
        """Whether the term, as it is written, has a value."""
        needs = conditions(Defined(self(term), self.region.whole))
        return all(self.has(need.term, need.signs) for _, need in needs)

    def is_real(self, term: Term) -> bool:
        """The same, at all values of the parameters."""
        try:
            return self.defines(term)
        except (Undecided, Unsolved):
            return False

    def agree(self, general: Term, special: Term) -> bool:
        """Whether a formula from a neighbouring case gives this case's value."""
        try:
            while general.op == "if":
                general = general.args[1 if self.has(tidy(general.args[0]), general.value) else 2]
            if general.branching or not general.names | special.names <= self._whole.names:
                return general is special
            needs = (need for _, need in conditions(Defined(general, self._whole)))
            return all(self.has(n.term, n.signs) for n in needs) and self.vanishes(
                general - special
            )
        except (Undecided, Unsolved):
            return False

    def vanishes(self, term: Term) -> bool:
        """Whether the term seems to be 0 throughout."""
        term = self(term)
        with suppress(TooLarge):
            if not term.branching and any(
                form(self.region).of(term).top.is_zero() for form in (Algebra, Spread)
            ):
                return True
        values = Samples(self.region, term).values(term)
        finite = values[np.isfinite(values)]
        return bool(finite.size and np.mean(finite == 0) > 0.9)


def _equation(region: Region) -> tuple[str, Term] | None:
    for name, interval in region.box.items():
        if interval.is_point:
            return name, num(interval.low)
    for fact, signs in region.facts:
        solved = {n: -b / a for n, a, b in forms.solutions(fact) if 0 not in region.whole.signs(a)}
        for name in reversed(region.box) if signs == ZERO else ():
            if name in solved:
                return name, solved[name]
    return None


def _written(guard: Term, region: Region) -> Term:
    """As v − a, which prints as a comparison of v with a."""
    for name in reversed(region.box):
        if name in guard.names and name not in (rest := var(name) - guard).names:
            return guard if rest is NOUGHT else minus(var(name), rest)
    return guard


def explore(
    compute: Callable[[Case], Values], region: Region, depth: int = 0, last: Term | None = None
) -> Values:
    """What is computed in each case, as terms that all branch alike."""
    tick()
    try:
        return compute(Case(region))
    except Undecided as split:
        if split.guard is last:
            raise
        guard, parts = split.guard, list(split.parts)
    if depth > _DEEPEST:
        raise Unsolved("There were too many cases.")
    try:
        found = [explore(compute, region.assume(guard, signs), depth + 1, guard) for signs in parts]
    except Undecided:
        parts = [frozenset({sign}) for sign in sorted(frozenset().union(*parts))]
        found = [explore(compute, region.assume(guard, signs), depth + 1) for signs in parts]
    if ZERO in parts:
        middle, boundary = parts.index(ZERO), Case(region.assume(guard, ZERO))
        for k in (k for k in reversed(range(len(parts))) if k != middle):
            if all(map(boundary.agree, found[k], found[middle])):
                parts[k] |= ZERO
                del parts[middle], found[middle]
                break
    result = found[-1]
    for signs, values in zip(parts[-2::-1], found[-2::-1], strict=True):
        if values != result:
            result = tuple(
                node("if", (_written(guard, region), *pair), signs)
                for pair in zip(values, result, strict=True)
            )
    return result


def by_cases(
    search: Search,
    goal: Any,
    moving: frozenset[str],
    tactic: Callable[[Any, Case], Proof],
    depth: int = 0,
) -> Proof:
    """The tactic's proof, in each case of the variables that do not move."""
    region = goal.region
    box = {name: interval for name, interval in region.box.items() if name not in moving}
    try:
        return tactic(goal, Case(Region(box, region.uncut(moving).facts)))
    except Undecided as split:
        step = ("cases", split.guard, split.parts)
    if depth > _DEEPEST:
        raise Unsolved("There were too many cases.")
    goals = search.apply(goal, *step)
    proof = [step, *(s for need in goals[: -len(step[2])] for s in search.prove(need))]
    for part in goals[-len(step[2]) :]:
        proof += by_cases(search, part, moving, tactic, depth + 1)
    return proof
