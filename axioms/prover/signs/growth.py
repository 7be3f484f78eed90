"""How a term grows or decays at one end of a variable's range.

The distance to the end, or the reciprocal of a variable that runs off, is a new variable t ↓ 0.
A scale is a product of powers of t, of −log t and of exponentials of scales, and is held as its
logarithm. A term is written as the scale that dominates it times a rest with no indeterminate form,
which has a narrow enclosure near the end and a limit that the kernel can see. As with every other
form, the kernel's `identity` confirms it.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from flint import fmpq

from axioms.kernel.algebra import Algebra, Polynomial
from axioms.kernel.clock import TooLarge, tick
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.intervals import REALS, Infinity, Interval
from axioms.kernel.regions import Region
from axioms.kernel.spread import Spread
from axioms.kernel.terms import (
    NOUGHT,
    ONE,
    Term,
    add,
    apply,
    base_and_exponent,
    mul,
    num,
    rebuilt,
    replace,
    substitute,
    var,
    walk,
)
from axioms.prover import forms
from axioms.prover.guesses.numeric import ball_at, centre, middle

_PROBES = (fmpq(1, 2**200), fmpq(1, 2**20), fmpq(1, 12))  # The later ones are for towers of exp.
_MOST_PEELS, _MOST_TERMS = 6, 400
_SINGULAR = ("log", "xlogx", "pow")
_HYPERBOLIC = {
    "sinh": lambda up, down: (up - down) / 2,
    "cosh": lambda up, down: (up + down) / 2,
    "tanh": lambda up, down: (up - down) / (up + down),
}


class Unclear(ArithmeticError):
    """The leading terms cancel, or the growth is of a kind that is not known here."""


class Leading(NamedTuple):
    """term = exp(growth)·rest. The scale tends to 0, 1 or ∞ as `trend` is −1, 0 or 1."""

    growth: Term
    trend: int
    rest: Term
    limit: Term  # That of the rest.


class End:
    """One end of a variable's range. `distance` is t in terms of the variable, `position` is the
    variable in terms of t, and `reach` is a value of t that is well inside the range."""

    def __init__(self, region: Region, variable: str, upper: bool) -> None:
        (self.name,) = forms.fresh(region)
        self.t, interval, side = var(self.name), region.box[variable], 1 if upper else -1
        end, other = interval[upper], interval[not upper]
        if isinstance(end, Infinity):
            self.distance, self.position = var(variable) ** -1 * side, self.t**-1 * side
            self.reach = fmpq(1, 2 if other * side < 1 else 2 * fmpq(other * side).ceil())
        else:
            self.distance = (num(end) - var(variable)) * side
            self.position = num(end) - self.t * side
            self.reach = min(fmpq(1, 2), abs(middle(interval) - end))
        self.variable, self.place = variable, centre(region)
        self.spellings: set[Term] = set()  # The atoms that were made here to stand for scales.
        self._box = {**region.box, self.name: Interval(fmpq(0), self.reach, True)}
        self._log = apply("log", self.t)
        self._log_log = apply("log", -self._log)
        self._known: dict[Term, Leading] = {}
        self._hidden: dict[Term, Term] = {}  # A variable for each atom that stays bounded.
        self._limits: dict[Term, Term] = {}
        # In a rest, a variable stands for each small scale that has both large and small factors.
        self.contested: dict[Term, Term] = {}

    def in_distance(self, term: Term) -> Term:
        return substitute(term, {self.variable: self.position})

    def at(self, distance: fmpq) -> fmpq:
        """The variable's value at a distance from the end."""
        return fmpq(substitute(self.position, {self.name: distance}).value)

    def sign(self, term: Term) -> int:
        """The sign of a term without t where the other variables are central, or 0 if unclear."""
        value = ball_at(term, self.place) if term.names <= self.place.keys() else 0
        return (value > 0) - (value < 0)

    def tamed(self, term: Term) -> Term:
        """A bounded term in the old variable, with no indeterminate form at the end."""
        bounded = self._bounded(self.leading(self.in_distance(term)))
        return substitute(bounded, {self.name: self.distance})

    def leading(self, term: Term) -> Leading:
        if term not in self._known:
            flat = self._flat(term)
            algebra = Spread(Region(dict.fromkeys(flat.names, REALS) | self._box))
            top, bottom = algebra.of(flat)
            above, below = self._dominant(algebra, top), self._dominant(algebra, bottom)
            growth, shown = above[0] - below[0], {v: atom for atom, v in self._hidden.items()}
            rest = replace(above[1] / below[1], shown)
            limit = replace(above[2] / below[2], self._limits)
            self._known[term] = Leading(growth, self._trend(growth), rest, limit)
        return self._known[term]

    def scale(self, growth: Term) -> Term:
        power, log_power, exponent = self._parts(growth)
        exponentials = (apply("exp", addend) for addend in forms.addends(exponent))
        return mul(self.t**power, (-self._log) ** log_power, *exponentials)

    def spelled(self, rest: Term) -> Term:
        """A rest in t alone, with each contested scale in a form that has an evident limit."""
        present = {v: g for g, v in self.contested.items() if v.value in rest.names}
        return replace(rest, {v: self._spelled(growth) for v, growth in present.items()})

    def order(self, term: Term) -> float:
        """The power of t at which a small term vanishes, or 1 if it is no such power."""
        power, _, exponent = self._parts(self.leading(term).growth)
        return float(power.value) if power.op == "num" and exponent is NOUGHT else 1

    def is_scale(self, atom: Term) -> bool:
        if atom.op == "exp":
            inside = self.leading(atom.args[0])
            return inside.trend > 0 and inside.rest is inside.limit
        is_root = atom.op == "pow" and atom.args[1].op == "num"
        return (is_root or atom.op == "log") and atom.args[0] is self.t

    def is_settled(self, atom: Term) -> bool:
        """Whether no scale can be drawn out of the atom."""
        if atom.op == "pow" and atom.args[1].op != "num":
            return False
        trend = self.leading(atom.args[0]).trend
        if atom.op in _SINGULAR:
            return not trend
        return trend <= 0 or atom.op not in ("exp", *_HYPERBOLIC)

    def reduced(self, atom: Term) -> Term:
        """An equal term whose atoms are scales or settled: log(1 + 1/t) is log(1 + t) − log t."""
        op, argument = atom.op, atom.args[0]
        if op == "pow" and atom.args[1].op != "num":
            return apply("exp", atom.args[1] * apply("log", argument))
        inside = self.leading(argument)
        if self.is_settled(atom):
            tame = argument if inside.trend > 0 else self._bounded(inside)
            return rebuilt(atom, [tame, *atom.args[1:]])
        if op in _HYPERBOLIC:
            return _HYPERBOLIC[op](apply("exp", argument), apply("exp", -argument))
        if op == "exp":
            return self._peeled(argument)
        if self.sign(inside.limit) <= 0 or self._parts(inside.growth)[1]:
            raise Unclear
        rest = self.spelled(inside.rest)
        if op == "pow":
            return self.scale(inside.growth * atom.args[1]) * rest ** atom.args[1]
        logarithm = inside.growth + apply("log", rest)
        return logarithm if op == "log" else argument * logarithm

    def _peeled(self, exponent: Term) -> Term:
        peeled = ONE
        for _ in range(_MOST_PEELS):
            inside = self.leading(exponent)
            if inside.trend <= 0:
                return peeled * apply("exp", self._bounded(inside))
            if not self.sign(inside.limit):
                break
            largest = self.scale(inside.growth) * inside.limit
            peeled, exponent = peeled * apply("exp", largest), exponent - largest
        raise Unclear

    def _bounded(self, leading: Leading) -> Term:
        if leading.trend > 0:
            raise Unclear
        return self.spelled(self._small(leading.growth) * leading.rest)

    def _flat(self, term: Term) -> Term:
        """The term as a rational function of scales and of variables that hide the other atoms."""
        tick()
        if term.branching:
            raise Unclear
        new: dict[Term, Term] = {}
        for sub in walk(term, lambda sub: self.name in sub.names and not forms.is_atom(sub)):
            if self.name not in sub.names or not sub.args:
                new[sub] = sub
            elif not forms.is_atom(sub):
                new[sub] = rebuilt(sub, [new[arg] for arg in sub.args])
            elif self.is_scale(sub):
                new[sub] = sub
            else:
                new[sub] = (
                    self._hide(sub) if self.is_settled(sub) else self._flat(self.reduced(sub))
                )
        return new[term]

    def _hide(self, atom: Term) -> Term:
        inside, shown = self.leading(atom.args[0]), self.reduced(atom)
        hidden = self._hidden.setdefault(shown, var(f"?{len(self._hidden)}"))
        limit = rebuilt(atom, [NOUGHT if inside.trend else inside.limit, *atom.args[1:]])
        if inside.trend > 0:
            function = FUNCTIONS[atom.op]
            if not function.enclosure(REALS).is_bounded:
                raise Unclear
            far = function.limits[self.sign(inside.limit) > 0]
            limit = far if isinstance(far, Term) else hidden
        self._limits[hidden] = limit
        return hidden

    def _dominant(self, algebra: Algebra, p: Polynomial) -> tuple[Term, Term, Term]:
        """The largest scale in a polynomial, the polynomial over it, and its coefficient."""
        if len(p) > _MOST_TERMS:
            raise TooLarge
        groups: dict[Term, list[Term]] = defaultdict(list)
        for powers, c in p.terms():
            growth, factors = [], [num(c)]
            for atom, k in ((a, int(powers[i])) for i, a in algebra.atoms.items() if powers[i]):
                base, root = base_and_exponent(atom)
                if self.name not in atom.names:
                    factors.append(atom**k)
                elif atom is self._log:
                    growth.append(self._log_log * k)
                    factors.append(num((-1) ** k))
                else:
                    growth.append((base.args[0] if base.op == "exp" else self._log) * (root * k))
            groups[add(*growth)].append(mul(*factors))
        largest = next(iter(groups), NOUGHT)
        for other in groups:
            largest = other if self._trend(other - largest) > 0 else largest
        rest = add(*(self._small(other - largest) * add(*c) for other, c in groups.items()))
        return largest, rest, add(*groups[largest])

    def _parts(self, growth: Term) -> tuple[Term, int, Term]:
        """(a, b, g) for the scale tᵃ·(−log t)ᵇ·exp(g)."""
        power, log_power, exponent = NOUGHT, 0, NOUGHT
        for addend in forms.addends(growth):
            if self.name not in (multiple := addend / self._log).names:
                power += multiple
            elif (multiple := addend / self._log_log).op == "num":
                log_power += int(multiple.value.floor())
            else:
                exponent += addend
        return power, log_power, exponent

    def _trend(self, growth: Term) -> int:
        power, log_power, exponent = self._parts(growth)
        if exponent is NOUGHT:
            return -self.sign(power) or (log_power > 0) - (log_power < 0)
        for probe in _PROBES:
            value = ball_at(exponent, self.place | {self.name: probe})
            if value > 0 or value < 0:
                return 1 if value > 0 else -1
        raise Unclear

    def _small(self, growth: Term) -> Term:
        power, log_power, exponent = self._parts(growth)
        factors = (self._log * power, self._log_log * log_power, *forms.addends(exponent))
        if all(self._trend(factor) <= 0 for factor in factors):
            return self.scale(growth)
        return self.contested.setdefault(growth, var(f"!{len(self.contested)}"))

    def _spelled(self, growth: Term) -> Term:
        """A scale that tends to 0, with each large factor taken into some u·log u that is small."""
        power, log_power, exponent = self._parts(growth)
        if log_power > 0:
            small = (power if exponent is NOUGHT else ONE) / log_power
            taken = (-self._guarded("xlogx", self.t**small) / small) ** log_power
            left = growth - (self._log_log + self._log * small) * log_power
            return taken * (ONE if exponent is NOUGHT else self._spelled(left))
        if exponent is NOUGHT or (exponent.op != "add" and self.sign(power) >= 0):
            return self.scale(growth)
        inside = self.leading(exponent)
        steepness = self._parts(inside.growth)[0]
        is_power = steepness.op == "num" and inside.growth is self._log * steepness
        if exponent.op != "add" and is_power and power.op == "num":
            n = int((power.value / steepness.value).ceil())
            taken = (self._guarded("xlogx", apply("exp", exponent / n)) * n) ** n
            return self.scale(growth - exponent) / exponent**n * taken
        whole = self.leading(exponent + self._log * power)
        decay = self._guarded("exp", self.scale(whole.growth) * self.spelled(whole.rest))
        return decay * (-self._log) ** log_power

    def _guarded(self, function: str, argument: Term) -> Term:
        atom = apply(function, argument)
        self.spellings.update(walk(atom))
        return atom
