"""A loss as a CVXPY expression with exactly the same values on the whole domain.

CVXPY's `power`, `log` and `entr` add their domains to the problem as hidden constraints, and
`power` rounds its exponent. So each is used only where interval arithmetic shows that nothing is
cut off or rounded. What cannot be written so is refused, even if it is convex.
"""

import math
from collections.abc import Mapping
from typing import Any

import cvxpy as cp
import sympy
from flint import fmpq

from axioms.atoms import FORMS
from axioms.atoms.symbolic import symbol, to_sympy
from axioms.errors import InputError
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.intervals import Interval
from axioms.kernel.regions import Region
from axioms.kernel.signs import POSITIVE, flipped
from axioms.kernel.terms import NOUGHT, Term, add, apply, is_integer, primitive, walk

_EXACT_EXPONENTS = 1024  # CVXPY keeps p/q as it is while |p| + q is at most this.


class NotDCPError(InputError):
    """A loss that CVXPY's rules of disciplined convex programming do not show to be convex."""


def translate(term: Term, box: Mapping[str, Interval], x: Any, w: Any) -> Any:
    """The convex expression L(x, w), entry by entry, for affine vectors x and w."""
    expression = _Translator(Region(box), x, w).of(term)
    if not expression.is_convex():
        raise _refusal(term)
    return expression


def _refusal(term: Term) -> NotDCPError:
    return NotDCPError(
        f"CVXPY's rules do not show the loss to be convex: they stop at {to_sympy(term)!s:.200}. "
        "Use fit, which takes any objective."
    )


def _degree(term: Term) -> float:
    """The degree as written of a polynomial with rational coefficients, or else infinity."""
    degrees: dict[Term, float] = {}
    for sub in walk(term):
        parts = [degrees[arg] for arg in sub.args]
        if sub.op in ("num", "var"):
            degrees[sub] = sub.op == "var"
        elif sub.op in ("add", "mul"):
            degrees[sub] = max(parts) if sub.op == "add" else sum(parts)
        elif sub.op == "pow" and is_integer(sub.args[1]) and sub.args[1].value > 0:
            degrees[sub] = parts[0] * int(sub.args[1].value)
        else:
            degrees[sub] = math.inf
    return degrees[term]


class _Translator:
    def __init__(self, region: Region, x: Any, w: Any) -> None:
        self.region, self.x, self.w = region, x, w
        self.made: dict[Term, Any] = {}

    def of(self, term: Term) -> Any:
        if term not in self.made:
            expression = self._translated(term)
            if expression is None or not expression.is_dcp():
                raise _refusal(term)
            self.made[term] = expression
        return self.made[term]

    def _never(self, term: Term, *signs: int) -> bool:
        return self.region.signs(term).isdisjoint(signs)

    def _translated(self, term: Term) -> Any:
        if not term.names:
            value = to_sympy(term).evalf(30)
            usable = value.is_real and (value == 0 or 1e-300 < abs(value) < 1e300)
            return cp.Constant(float(value)) if usable else None
        if _degree(term) <= 2:
            return self._quadratic(term)
        args = term.args
        match term.op:
            case "add":
                quadratic = add(*(arg for arg in args if _degree(arg) <= 2))
                return sum((self.of(arg) for arg in args if _degree(arg) > 2), self.of(quadratic))
            case "mul" if sum(bool(arg.names) for arg in args) == 1:
                return math.prod(self.of(arg) for arg in sorted(args, key=lambda a: bool(a.names)))
            case "pow" if args[1].op == "num":
                return self._power(args[0], args[1].value)
            case "pow" if not args[0].names and self._never(args[0], -1, 0):
                return cp.exp(self.of(apply("log", args[0]) * args[1]))
            case "log":
                return self._log(args[0])
            case "abs":
                return self._size(args[0])
            case "max":
                return cp.maximum(self.of(args[0]), self.of(args[1]))
            case "if":
                return self._branch(term)
            case op if op in FORMS and (form := FORMS[op].cvxpy):
                needs = FUNCTIONS[op].domain(args[0])
                if all(self.region.signs(need.term) <= need.signs for need in needs):
                    return form(cp, self.of(args[0]))
        return None

    def _quadratic(self, term: Term) -> Any:
        """Complete the square in exact arithmetic, since x·w alone has no curvature in DCP."""
        polynomial = sympy.Poly(to_sympy(term), symbol("x"), symbol("w"))
        powers = [(2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0)]
        xx, xw, ww, *linear = (polynomial.coeff_monomial(power) for power in powers)
        if xw and not xx:
            return None
        shear = xw / (2 * xx) if xw else 0
        result = float(linear[0]) * self.x + float(linear[1]) * self.w + float(linear[2])
        for weight, base in ((xx, self.x + float(shear) * self.w), (ww - xx * shear**2, self.w)):
            if weight:
                result += float(weight) * cp.square(base)
        return result

    def _size(self, term: Term) -> Any:
        """|term|, with what the domain says of its sign made known to CVXPY."""
        for sign in (1, -1):
            if self._never(term, -sign):
                size = sign * self.of(term)
                return size if size.is_concave() or size.is_nonneg() else cp.pos(size)
        return cp.abs(self.of(term))

    def _power(self, base: Term, exponent: fmpq) -> Any:
        p, q = int(exponent.p), int(exponent.q)
        if abs(p) + q > _EXACT_EXPONENTS or (p < 0 and not self._never(base, 0)):
            return None
        if self._never(base, -1) or (q == 1 and p % 2 == 0):
            return cp.power(self._size(base), p / q)
        return -cp.power(self._size(base), p) if q == 1 and self._never(base, 1) else None

    def _log(self, term: Term) -> Any:
        """log(term). That of a sum of exponentials is convex, and `cp.log` would not see it."""
        if not self._never(term, -1, 0):
            return None
        if not term.names:
            return self.of(apply("log", term))
        if term.op == "exp":
            return self.of(term.args[0])
        if term.op == "cosh":
            return self._log(apply("exp", term.args[0]) + apply("exp", -term.args[0])) - math.log(2)
        if term.op == "pow" and term.args[1].op == "num" and self._never(term.args[0], -1, 0):
            return self.of(term.args[1] * apply("log", term.args[0]))
        if term.op in ("add", "mul") and all(self._never(part, -1, 0) for part in term.args):
            if term.op == "mul":
                return self.of(add(*(apply("log", part) for part in term.args)))
            if any(sub.op == "exp" and sub.names for sub in walk(term)):
                zeros = 0 * self.x
                logs = [self.of(apply("log", part)) + zeros for part in term.args]
                return cp.log_sum_exp(cp.vstack(logs), axis=0)
        return cp.log(self.of(term))

    def _branch(self, term: Term) -> Any:
        """Two pieces that differ by a multiple of their guard are their maximum or their
        minimum."""
        guard, then, otherwise = term.args
        if (signs := self.region.signs(guard)) <= term.value or not signs & term.value:
            return self.of(then if signs & term.value else otherwise)
        if otherwise is NOUGHT and term.value in (POSITIVE, flipped(POSITIVE)):
            u = guard if term.value == POSITIVE else -guard
            if not (weight := then / u / apply("log", u)).names:  # As SymPy has to write xlogx.
                return self.of(weight * apply("xlogx", u))
        (gap_scale, gap), (guard_scale, guard) = primitive(then - otherwise), primitive(guard)
        if gap is not guard or (1 in term.value) == (-1 in term.value):
            return None
        larger = (gap_scale * guard_scale > 0) == (1 in term.value)
        return (cp.maximum if larger else cp.minimum)(self.of(then), self.of(otherwise))
