"""What terms and goals mean, worked out apart from the kernel: in fractions, or else in mpmath."""

import math
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise, product

import mpmath

from axioms.atoms import FORMS
from axioms.kernel import goals
from axioms.kernel.intervals import Infinity
from axioms.kernel.terms import walk

mp = mpmath.mp.clone()
mp.dps = 150
NOISE = mp.mpf(10) ** -70
STEP = Fraction(1, 10**25)


class NoValue(Exception):
    pass


class Undefined(NoValue):
    """The term is not real and finite at the point."""


class Unclear(NoValue):
    """The working precision cannot settle it."""


def fraction(number):
    return Fraction(int(number.p), int(number.q))


def real(number):
    exact = isinstance(number, Fraction)
    return mp.mpf(number.numerator) / number.denominator if exact else mp.mpf(number)


def sign(number):
    if not isinstance(number, Fraction) and abs(number) < NOISE:
        raise Unclear
    return (number > 0) - (number < 0)


def minus(a, b):
    return a - b if type(a) is type(b) else real(a) - real(b)


def value(term, at):
    """The term's value at a point. Every uninterpreted function is read as the square."""
    known = {}

    def of(sub):
        if sub not in known:
            if sub.op == "if":
                known[sub] = of(sub.args[1 if sign(of(sub.args[0])) in sub.value else 2])
            else:
                known[sub] = _operate(sub, [of(arg) for arg in sub.args], at)
        return known[sub]

    return of(term)


def _operate(term, args, at):
    op = term.op
    if op in ("num", "var", "pi"):
        return +mp.pi if op == "pi" else at[term.value] if op == "var" else fraction(term.value)
    if op == "pow":
        return _power(*args, whole=_is_whole(term.args[1]))
    if not all(isinstance(arg, Fraction) for arg in args):
        if op == "mul" and any(isinstance(arg, Fraction) and not arg for arg in args):
            return Fraction(0)
        args = [_modest(real(arg)) for arg in args]
    if op in ("add", "mul", "max"):
        return {"add": sum, "mul": math.prod, "max": max}[op](args)
    (u,) = args
    if op in ("abs", "call"):
        return abs(u) if op == "abs" else u * u
    if op in ("log", "xlogx") and sign(u) < (op == "log"):
        raise Undefined
    if isinstance(u, Fraction) and (op, u) in _RATIONAL:
        return Fraction(_RATIONAL[op, u])
    if not is_in_domain(op, u):
        raise Undefined
    return _modest(FORMS[op].mpmath(mp, _modest(real(u))))


_RATIONAL = {(op, 0): 0 for op in ("erf", "atan", "tanh", "sinh", "sin", "xlogx", "lambertw")}
_RATIONAL |= {("erfinv", 0): 0}
_RATIONAL |= {(op, 0): 1 for op in ("exp", "cosh", "cos")}
_RATIONAL |= {(op, 1): 0 for op in ("log", "xlogx", "acos", "acosh")}


def is_in_domain(op, u, *, interior=False):
    """Whether a special function has a real value at u."""
    if "gamma" in op:
        if u < -1000:
            raise Unclear  # mpmath would take as many steps.
        return real(u) > NOISE or bool(sign(minus(u, Fraction(int(mp.nint(real(u)))))))
    if op in ("asin", "acos", "atanh", "erfinv"):
        return sign(minus(Fraction(1), abs(u))) >= (interior or op in ("atanh", "erfinv"))
    edge = {"acosh": Fraction(1), "lambertw": -mp.exp(-1)}.get(op)
    return edge is None or sign(minus(u, edge)) >= interior


def _is_whole(term):
    return term.op == "num" and term.value.q == 1


def _power(base, exponent, whole):
    if whole and isinstance(base, Fraction) and (base or exponent >= 0):
        if max(abs(base.numerator), base.denominator).bit_length() > 2000:
            raise Unclear
        return base**exponent
    if whole and (exponent >= 0 or sign(base)):
        return _modest(base ** int(exponent))
    if sign(base) > 0:
        return _modest(real(base) ** _modest(real(exponent)))
    if base or sign(exponent) <= 0:
        raise Undefined
    return Fraction(0)


def _modest(number):
    if abs(number) > 10**30:
        raise Unclear
    return number


def contains(interval, number):
    """Whether the interval holds the number, or may within the noise."""
    for end, is_open, side in zip(interval[:2], interval[2:], (1, -1), strict=True):
        if isinstance(end, Infinity):
            if end.sign == side:
                return False
        elif isinstance(number, Fraction):
            if side * sign(number - fraction(end)) < is_open:
                return False
        elif side * minus(number, fraction(end)) < -NOISE * (1 + abs(number)):
            return False
    return True


_GRID = [Fraction(k, 8) for k in range(9)] + [Fraction(k, 2) for k in (-20, -4, -2, -1, 3, 4, 20)]


def samples(interval):
    """Simple numbers of the interval, with its closed ends and numbers near its open ones."""
    found = set(_GRID)
    for end, is_open, side in zip(interval[:2], interval[2:], (1, -1), strict=True):
        if not isinstance(end, Infinity):
            found.add(fraction(end) + Fraction(side * is_open, 1024))
    return sorted(number for number in found if contains(interval, number))


def grid(region, names):
    names = sorted(names & region.box.keys())
    for values in product(*(samples(region.box[name]) for name in names)):
        yield dict(zip(names, values, strict=True))


def inside(region, at):
    try:
        in_box = all(contains(region.box[name], number) for name, number in at.items())
        return in_box and all(sign(value(term, at)) in signs for term, signs in region.facts)
    except NoValue:
        return False


def is_false(goal):
    """Whether samples show the goal to be false. A goal that asks for an example counts as false if
    they hold none. Only `Defined` minds a point where the term is undefined."""
    if isinstance(goal, goals.Not) and goal.region.facts:
        return False  # The region may be empty, and then the rules would close the goal.
    terms = [t for row in goal.matrix for t in row] if hasattr(goal, "matrix") else [goal.term]
    names = set().union(*(t.names for t in (*terms, *(fact for fact, _ in goal.region.facts))))
    names |= {getattr(goal, "variable", "")}
    if isinstance(goal, goals.Has | goals.Not | goals.Convex):
        name, moving = getattr(goal, "name", "convex"), getattr(goal, "moving", {"x", "w"})
        failures = [
            _clearly(_FAILS[name], _Slice(goal, fixed, names & moving))
            for fixed in grid(goal.region, names - moving)
        ]
        if isinstance(goal, goals.Not):
            return not all(failures)
        return any(failures)
    points = grid(goal.region, names)
    return any(fails_at(goal, at) for at in points)


def fails_at(goal, at):
    return inside(goal.region, at) and _clearly(_WRONG_AT[type(goal)], goal, at)


def _clearly(test, *arguments):
    try:
        return bool(test(*arguments))
    except NoValue:
        return False


def _moved(at, name, by):
    return {**at, name: at[name] + by}


def _wrong_sign(goal, at):
    return sign(value(goal.term, at)) not in getattr(goal, "signs", {1})


def _rough(goal, at):
    try:
        middle = value(goal.term, at)
        for sub in walk(goal.term):
            root = sub.op == "xlogx" or (sub.op == "pow" and not _is_whole(sub.args[1]))
            if root and sub.names & goal.smooth and not sign(value(sub.args[0], at)):
                return True
            special = sub.op in FORMS and sub.names & goal.smooth
            if special and not is_in_domain(sub.op, value(sub.args[0], at), interior=True):
                return True
        for name in goal.smooth & at.keys():
            left, right = (value(goal.term, _moved(at, name, h)) for h in (-STEP, STEP))
            if abs(minus(minus(right, middle), minus(middle, left))) > 1e-35:
                return True
    except Undefined:
        return True
    return False


def _jumps(goal, at):
    near = (_moved(at, name, h) for name in goal.moving & at.keys() for h in (-STEP, STEP))
    here = value(goal.term, at)
    return any(
        inside(goal.region, p) and abs(minus(value(goal.term, p), here)) > 1e-3 for p in near
    )


def _falls(goal, at):
    name = goal.variable
    later = [v - at[name] for v in samples(goal.region.box[name]) if v > at[name]]
    for by in (-STEP, STEP, *later[:1]):
        if all(inside(goal.region, _moved(at, name, by * k / 4)) for k in range(1, 5)):
            change = minus(value(goal.term, _moved(at, name, by)), value(goal.term, at))
            if _clearly(lambda change, by: sign(change) * sign(by) < goal.strict, change, by):
                return True
    return False


def _wrong_slope(goal, at):
    start = _moved(at, goal.variable, Fraction(1, 1009))  # No exceptional point.
    end = _moved(start, goal.variable, STEP)
    if not (inside(goal.region, start) and inside(goal.region, end)):
        return False
    return sign(minus(value(goal.term, end), value(goal.term, start))) not in goal.signs


def _indefinite(goal, at):
    matrix = [[real(value(term, at)) for term in row] for row in goal.matrix]
    return matrix and min(mp.eigsy(mp.matrix(matrix), eigvals_only=True)) < -NOISE


_WRONG_AT = {
    goals.Sign: _wrong_sign,
    goals.Follows: _wrong_sign,
    goals.Defined: _rough,
    goals.Continuous: _jumps,
    goals.Rising: _falls,
    goals.Slope: _wrong_slope,
    goals.Semidefinite: _indefinite,
}


class _Slice:
    """A goal's term at one value of the parameters."""

    def __init__(self, goal, fixed, moving):
        self.region, self.fixed, self.moving = goal.region, fixed, moving
        self._value = lru_cache(None)(lambda at: value(goal.term, fixed | dict(at)))

    def __call__(self, **at):
        return self._value(tuple(sorted(at.items())))

    def samples(self, name):
        return samples(self.region.box[name])

    def changes(self, signs, x1, w1, x2, w2):
        """Whether the change from the first point to the second clearly has one of the signs."""
        return _clearly(lambda: sign(minus(self(x=x2, w=w2), self(x=x1, w=w1))) in signs)


def _not_convex(f):
    points = [at for at in grid(f.region, f.moving) if inside(f.region, f.fixed | at)]

    def above(p, q):
        middle = f(**{name: (p[name] + q[name]) / 2 for name in p})
        return sign(minus(minus(middle, f(**p)), minus(f(**q), middle))) > 0

    pairs = list(combinations(points, 2))
    return any(_clearly(above, p, q) for p, q in pairs[:: 1 + len(pairs) // 500])


def _not_axiom1(f):
    near, zero = [Fraction(1, 10**k) for k in (9, 12, 20)], Fraction(0)
    return any(
        f.changes({-1, 0}, x, zero, x, w) or f.changes({0, 1}, 1 - x, zero, 1 - x, w)
        for x, w in product(near, near)
    )


def _not_axiom2(f):
    return any(
        f.changes({-1, 1}, a, Fraction(0), b, Fraction(0)) for a, b in pairwise(f.samples("x"))
    )


def _not_p1(f):
    steps = product(pairwise(f.samples("x")), f.samples("w"))
    return any(f.changes({1}, a, w, b, w) for (a, b), w in steps)


def _not_p2(f):
    below = samples(f.region.box["w"]._replace(high_open=True))
    pairs = [(x, a, b) for x in f.samples("x") for a, b in pairwise(below)]
    at_most = [(x, a) for x, a, b in pairs if f.changes({-1, 0}, x, a, x, b)]  # g(a) ≤ x
    at_least = [(x, b) for x, a, b in pairs if f.changes({0, 1}, x, a, x, b)]  # g(b) ≥ x
    return (
        any(2 * x < 1 for x, _ in at_most)
        or any(x == 1 for x, _ in at_least)
        or any(b <= a and high < low for high, a in at_most for low, b in at_least)
    )


_FAILS = {
    "convex": _not_convex,
    "axiom1": _not_axiom1,
    "axiom2": _not_axiom2,
    "p1": _not_p1,
    "p2": _not_p2,
}
