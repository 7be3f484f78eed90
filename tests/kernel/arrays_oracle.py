"""What goals with arrays mean, worked out with plain loops at a few small sizes."""

import math
import random
from contextlib import suppress
from itertools import product

import numpy as np

from axioms.atoms import FORMS
from axioms.kernel import goals
from axioms.kernel.intervals import Infinity

from . import oracle

NOISE, DRAWS = 1e-7, 60
_NUMBERS = [0, 1, -1, 2, -2, 0.5, -0.5, 0.25, 3]


class Undefined(Exception):
    pass


def value(term, at, places=()):
    """`at` has each name's value, and `places` the bound indices from the innermost."""
    op, args = term.op, term.args
    if op in ("sum", "prod", "sup", "table"):
        terms = [value(args[1], at, (k + 1, *places)) for k in range(round(value(args[0], at)))]
        if not terms:
            raise Undefined
        return {"sum": sum, "prod": math.prod, "sup": max, "table": np.array}[op](terms)
    if op == "if":
        return value(args[1 if _sign(value(args[0], at, places)) in term.value else 2], at, places)
    if op in ("size", "index", "array", "map"):
        if term.value.values:
            return np.array([float(v) for v in term.value.values]).reshape(_lengths(term, at))
        return at[term.value.name]
    if op in ("var", "bound"):
        return at[term.value] if op == "var" else places[term.value]
    with np.errstate(all="ignore"):
        found = _operate(term, [value(arg, at, places) for arg in args])
    if not np.isfinite(found).all():
        raise Undefined
    return found


def _operate(term, args):
    match term.op, args:
        case ("num" | "pi", _):
            return math.pi if term.op == "pi" else float(term.value)
        case ("add" | "mul" | "max" | "list", _):
            return {"add": sum, "mul": math.prod, "max": max, "list": np.array}[term.op](args)
        case "pow", (base, exponent):
            return np.float64(0 if abs(base) < 1e-12 else base) ** exponent
        case "abs", (u,):
            return abs(u)
        case "entry", (array, *where):
            if not all(
                p == round(p) and 1 <= p <= n for p, n in zip(where, array.shape, strict=True)
            ):
                raise Undefined
            return array[tuple(round(p) - 1 for p in where)]
        case "singular_values", (matrix,):
            return np.sqrt(np.maximum(np.linalg.eigvalsh(matrix.T @ matrix), 0))
        case (("det" | "inverse" | "eigenvalues"), (matrix,)):
            if matrix.shape[0] != matrix.shape[1]:
                raise Undefined
            if term.op == "det":
                return np.linalg.det(matrix)
            if term.op == "inverse" and abs(np.linalg.det(matrix)) > 1e-9:
                return np.linalg.inv(matrix)
            if term.op == "eigenvalues" and np.allclose(matrix, matrix.T):
                return np.linalg.eigvalsh(matrix)
            raise Undefined
    return FORMS[term.op].numpy(np, np.float64(args[0]))


def _sign(number):
    return int(number > NOISE) - int(number < -NOISE)


def _lengths(symbol, at):
    return [round(value(length, at)) for length in symbol.args]


def _numbers(interval):
    ends = [float(end) for end in interval[:2] if not isinstance(end, Infinity)]
    found = [*_NUMBERS, *ends, *(end + step for end in ends for step in (0.5, -0.5, 1, 2))]
    return [n for n in found if oracle.contains(interval, oracle.Fraction(n))] or ends


def _drawn(region, sizes, rng):
    at = {name: rng.choice(_numbers(interval)) for name, interval in region.box.items()} | sizes
    for symbol in sorted(region.symbols, key=lambda symbol: symbol.value.name):
        known, lengths = symbol.value, _lengths(symbol, at)
        if min(lengths, default=1) < 1:
            raise Undefined
        if symbol.op in ("index", "map"):
            drawn = np.array([rng.randint(1, lengths[-1]) for _ in range(math.prod(lengths[:-1]))])
            at[known.name] = drawn.reshape(lengths[:-1])[()]
        elif symbol.op == "array" and not known.values:
            drawn = np.array(rng.choices(_numbers(known.range), k=math.prod(lengths)), float)
            drawn = drawn.reshape(lengths)
            if known.structure == "symmetric":
                drawn = (drawn + drawn.T) / 2
            elif known.structure:
                drawn = drawn @ drawn.T + np.eye(len(drawn)) * (known.structure == "pd") / 4
            at[known.name] = drawn
    return at


def _inside(region, at):
    try:
        return all(_sign(value(term, at)) in signs for term, signs in region.facts)
    except Undefined:
        return False


def _pairs(region, moving):
    """Points of the region, two at a time, that differ only in the moving names."""
    rng = random.Random(0)
    sizes = sorted((s.value for s in region.symbols if s.op == "size"), key=lambda s: s.name)
    for choice in product(*(range(int(s.range.low), int(s.range.low) + 3) for s in sizes)):
        chosen = {size.name: n for size, n in zip(sizes, choice, strict=True)}
        for _ in range(DRAWS // 3 ** max(0, len(sizes) - 1)):
            with suppress(Undefined):
                start, other = _drawn(region, chosen, rng), _drawn(region, chosen, rng)
                if _inside(region, start):
                    yield start, start | {name: other[name] for name in moving}


def _fails(goal, start, end):
    if isinstance(goal, goals.Defined):
        try:
            value(goal.term, start)
        except Undefined:
            return True
        return any(s.op in ("sup", "abs") and s.names & goal.smooth for s in oracle.walk(goal.term))
    if isinstance(goal, goals.Sign):
        return _sign(value(goal.term, start)) not in goal.signs
    if isinstance(goal, goals.Rising):
        end = end | {name: np.maximum(start[name], end[name]) for name in goal.moving}
    middle = start | {name: (start[name] + end[name]) / 2 for name in goal.moving}
    if not (_inside(goal.region, middle) and _inside(goal.region, end)):
        return False
    a, b, c = (value(goal.term, at) for at in (start, middle, end))
    if isinstance(goal, goals.Continuous):
        near = start | {n: start[n] + 1e-6 * (end[n] - start[n]) for n in goal.moving}
        return abs(value(goal.term, near) - a) > 0.05
    if isinstance(goal, goals.NowhereAffine):
        quarter = start | {name: (start[name] + middle[name]) / 2 for name in goal.moving}
        flat = not _sign(a + c - 2 * b) and not _sign(a + b - 2 * value(goal.term, quarter))
        return flat and any(np.any(start[name] != end[name]) for name in goal.moving)
    gaps = {goals.Convex: b - (a + c) / 2, goals.Quasiconvex: b - max(a, c), goals.Rising: a - c}
    return _sign(gaps[type(goal)]) > 0


def is_false(goal):
    """Whether samples show the goal to be false."""
    for start, end in _pairs(goal.region, getattr(goal, "moving", ())):
        with suppress(Undefined):
            if _fails(goal, start, end):
                return True
    return False
