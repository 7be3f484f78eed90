"""With no range, a formula is taken where it has a value, if that set is convex."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from axioms.atoms.floats import evaluate, to_float
from axioms.atoms.written import opposite, where
from axioms.errors import DomainError, InputError, InvalidCertificate, either
from axioms.kernel import arrays, clock
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Region
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.signs import NONZERO, POSITIVE, SYMBOLS, ZERO, Signs, flipped
from axioms.kernel.statements import Formula, Function
from axioms.kernel.terms import NOUGHT, ONE, Term, tidy, under_binders, var, walk
from axioms.kernel.terms import replace as replaced
from axioms.prover import forms
from axioms.prover.regions import refuse_nonconvex

_MOST_CUTS, _SAMPLES = 24, 200


def natural(function: Function, unranged: frozenset[str]) -> Function:
    """The function with each operation's needs of the `unranged` names added to its domain.

    A name that a condition bounds on its own, as x ≥ −1 does, counts as having a range.
    """
    region, cut = function.region, function
    ranges = {**function.box, **function.parameters}
    free = frozenset(name for name in unranged if region.box.get(name) == ranges.get(name))
    with suppress(InvalidCertificate, clock.TooLarge):
        for _ in range(_MOST_CUTS if free else 0):
            if (narrower := next(_narrowings(cut, free), None)) is None:
                break
            cut = narrower
        if len(cut.where) > len(function.where) and not cut.symbols and not function.where:
            try:
                refuse_nonconvex(cut, cut.moving)
            except InputError:
                return function
    return cut if cut is function or cut.region.signs(ONE) else function


def _narrowings(function: Function, free: frozenset[str]) -> Iterator[Function]:
    counts = [len(Function(c, {}, {}, (c,)).cuts) for c in function.where]
    places = [k for k, count in enumerate(counts) for _ in range(count)]
    for goal, place in zip(function.defined(), [*places, len(counts)], strict=True):
        for operation, need in conditions(goal):
            guarded = (need.region.facts, need.region.box) != (goal.region.facts, goal.region.box)
            if guarded or not need.term.names & free or need.signs == NONZERO:
                continue
            if operation.op == "eigenvalues":
                if (matrix := operation.args[0]).op == "array" and not matrix.value.structure:
                    yield _redeclared(function, matrix, structure="symmetric")
                continue
            if operation.op == "pow" and need.region.signs(operation.args[1]) != POSITIVE:
                need = replace(need, signs=POSITIVE)
            if any(sub.op == "det" for sub in walk(need.term)):
                _refuse_determinant(need.term, free)
            elif not need.region.signs(need.term) <= need.signs and _can_fail(need):
                typed = (arg for arg in operation.args if tidy(arg) is need.term)
                yield _with_need(function, replace(need, term=next(typed, need.term)), place)


def _refuse_determinant(term: Term, free: frozenset[str]) -> None:
    matrix = term.args[0]
    if term.op == "det" and matrix.op == "array" and (name := matrix.value.name) in free:
        change = either(f'--box "{name}=pd"', f'{{"{name}": "pd"}}')
        raise DomainError(
            f"det({name}) may be negative, and the matrices where it is not form no convex set. "
            f"Keep to the positive definite ones: {change}"
        )


def _with_need(function: Function, need: Sign, place: int) -> Function:
    """A need of one number, or of each entry of one array, narrows its range."""
    term, signs = need.term, need.signs
    entries = [sub for sub in walk(term) if sub.op == "entry" and sub.args[0].op == "array"]
    if len(entries) == 1 and all(place.op == "index" for place in entries[0].args[1:]):
        array, *places = entries[0].args
        is_every = len(set(places)) == len(places) and array.args == tuple(
            p.args[0] for p in places
        )
        single = replaced(term, {entries[0]: var("#")})
        if is_every and (interval := _interval(single, signs, "#", array.value.range)):
            return _redeclared(function, array, range=interval)
    for name, before in {**function.box, **function.parameters}.items():
        if interval := _interval(term, signs, name, before):
            box, parameters = (
                {n: interval if n == name else ranges[n] for n in ranges}
                for ranges in (function.box, function.parameters)
            )
            return replace(function, box=box, parameters=parameters)
    indices = sorted((s for s in term.symbols if s.op == "index"), key=repr)
    if indices and 1 in signs:
        term, signs = opposite(term), flipped(signs)
    for index in reversed(indices):
        term = arrays.bind("sup", index, term, simplify=False)
    condition = Formula(where(term, SYMBOLS[signs], ONE, NOUGHT))
    return replace(function, where=(*function.where[:place], condition, *function.where[place:]))


def _interval(term: Term, signs: Signs, name: str, within: Interval) -> Interval | None:
    """Where a term in one name has these signs, if its factors show that to be one interval."""
    if term.names != {name} or term.indexed:
        return None
    region, ends = Region({name: within}), {}
    factors = forms.factored(tidy(term), region)
    for factor, power in factors:
        if 0 in region.signs(factor):
            if not (roots := forms.roots(factor, name)) or roots[0].op != "num":
                return None
            ends[roots[0].value] = 0 not in signs or power < 0
    cuts = sorted({within.low: within.low_open, within.high: within.high_open, **ends}.items())
    pieces = (
        Interval(low, high, *opens)
        for (low, high), opens in (zip(*pair, strict=True) for pair in pairwise(cuts))
    )

    def holds(piece: Interval) -> bool:
        inside = Region({name: piece.interior})
        return math.prod(min(inside.signs(f)) ** abs(power) for f, power in factors) in signs

    found = list(filter(holds, pieces))
    apart = any(not is_open and found and not found[0].has(end) for end, is_open in ends.items())
    return found[0] if len(found) == 1 and not apart else None


def _redeclared(function: Function, array: Term, **known: Any) -> Function:
    said = {"range": array.value.range, "structure": array.value.structure, **known}
    new = arrays.array(array.value.name, array.args, **said)

    def changed(term: Term) -> Term:
        return under_binders(term, lambda sub, _: new if sub is array else None, simplify=False)

    formula, *cuts = (
        replace(f, written=changed(f.written)) for f in (function.formula, *function.where)
    )
    moving, declared = (
        tuple(map(changed, terms)) for terms in (function.arrays, function.declared)
    )
    return replace(function, formula=formula, where=tuple(cuts), arrays=moving, declared=declared)


def _can_fail(need: Sign) -> bool:
    """Whether the term has the wrong sign at a sample. Equations are left out of account."""
    rng, region = np.random.default_rng(0), need.region
    values = _samples(region, rng)
    inside = np.ones(_SAMPLES, dtype=bool)
    for fact, signs in region.facts:
        if signs != ZERO:
            inside &= np.isin(np.sign(evaluate(fact, values, _SAMPLES)), list(signs))
    wrong = evaluate(need.term, values, _SAMPLES) * (1 if 1 in need.signs else -1) < -1e-9
    return bool((inside & wrong).any())


def _samples(region: Region, rng: np.random.Generator) -> Mapping[str, Any]:
    scales = 10 ** rng.uniform(-1.5, 3, _SAMPLES)

    def drawn(interval: Interval, shape: list[int]) -> Any:
        low, high = to_float(interval.low), to_float(interval.high)
        if interval.is_bounded:
            return rng.uniform(low, high, (_SAMPLES, *shape))
        spread = rng.standard_normal((*shape, _SAMPLES)) * scales
        spread = np.moveaxis(spread, -1, 0)
        return (
            low + abs(spread) if low > -np.inf else high - abs(spread) if high < np.inf else spread
        )

    values = {name: drawn(interval, []) for name, interval in region.box.items()}
    sizes = {s.value.name: int(s.value.range.low) for s in region.symbols if s.op == "size"}
    for symbol in sorted(region.symbols, key=repr):
        if symbol.op == "size" or symbol.value.values:
            continue
        shape = [int(evaluate(length, sizes)) for length in symbol.args]
        if symbol.op == "array":
            value, structure = drawn(symbol.value.range, shape), symbol.value.structure
            if structure:
                flipped_ = value.swapaxes(1, 2)
                value = value + flipped_ if structure == "symmetric" else value @ flipped_
        else:
            value = rng.integers(1, max(shape[-1], 1) + 1, (_SAMPLES, *shape[:-1]))
        values[symbol.value.name] = value
    return {**values, **sizes}
