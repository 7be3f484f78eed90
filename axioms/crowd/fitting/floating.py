"""A loss and its SymPy derivatives as NumPy functions that keep their digits.

Three things differ from a plain `lambdify`. Logarithms of exponentials and of the normal
distribution are taken in the log domain. A branch is selected, so that the one not taken may be
undefined. And every kink and jump is rounded off over a `width`, which is exact at 0.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
import sympy
from scipy import special

from axioms.atoms import FORMS
from axioms.atoms.symbolic import OPERATIONS, Expression, to_sympy
from axioms.crowd.tables.graph import Floats
from axioms.kernel.terms import Term, walk

_X, _W, _WIDTH = sympy.symbols("x w width")


def _function(name: str, numeric: Callable[..., Any], *slopes: Callable[..., Expression]) -> Any:
    """A SymPy function with this NumPy form and these partial derivatives."""
    members = {
        "_imp_": staticmethod(numeric),
        "fdiff": lambda self, argindex=1: slopes[argindex - 1](*self.args),
        "_eval_evalf": lambda self, precision: None,
    }
    return type(name, (sympy.Function,), members)


def _step(u: Floats, width: float) -> Floats:
    return (1 + (u / np.hypot(u, width) if width else np.sign(u))) / 2


def _larger(a: Floats, b: Floats, width: float) -> Floats:
    gap = np.abs(a - b)
    return np.maximum(a, b) + (width**2 / (np.hypot(gap, width) + gap) / 2 if width else 0)


def _pick(u: Floats, below: Floats, on: Floats, above: Floats, width: float) -> Floats:
    exact = np.where(u > 0, above, np.where(u < 0, below, on))
    if not width:
        return exact
    blend = below + special.expit(u / width) * (above - below)
    return np.where(np.isfinite(blend), blend, exact)


def _bump(u: Floats, jump: Floats, width: float) -> Floats | float:
    if not width:
        return 0.0
    share = special.expit(u / width)
    return np.where(np.isfinite(jump), jump * share * (1 - share) / width, 0)


_Step, _Bump = _function("step", _step), _function("bump", _bump)
_Expit, _Erfcx = _function("expit", special.expit), _function("erfcx", special.erfcx)
_Larger = _function(
    "larger", _larger, lambda a, b, h: _Step(a - b, h), lambda a, b, h: _Step(b - a, h)
)
_LogSum = _function("logsum", np.logaddexp, lambda a, b: _Expit(a - b), lambda a, b: _Expit(b - a))
_XLogX = _function("xlogx", partial(FORMS["xlogx"].numpy, np), lambda u: sympy.log(u) + 1)
# SciPy's W is complex, and SymPy's derivative of it is 0/0 at 0.
_Lambert: Any = _function(
    "lambert",
    partial(FORMS["lambertw"].numpy, np),
    lambda u: sympy.exp(-_Lambert(u)) / (1 + _Lambert(u)),
)
_LogErfc = _function(
    "logerfc",
    lambda u: np.log(2) + special.log_ndtr(-np.sqrt(2) * u),
    lambda u: -2 / sympy.sqrt(sympy.pi) / _Erfcx(u),
)


class _Pick(sympy.Function):  # type: ignore[misc]
    """One of three values, by the sign of the first argument."""

    _imp_ = staticmethod(_pick)

    def _eval_derivative(self, variable: Expression) -> Expression:
        u, below, on, above, width = self.args
        slopes = (value.diff(variable) for value in (below, on, above))
        return _Pick(u, *slopes, width) + _Bump(u, above - below, width) * u.diff(variable)

    def _eval_evalf(self, precision: int) -> None:
        return None


def _log_of(u: Expression) -> Expression | None:
    """log u in the log domain, if u is built from positive numbers and exponentials."""
    if u.is_number:
        return sympy.log(u) if u.is_positive else None
    if isinstance(u, sympy.exp):
        return u.args[0]
    if isinstance(u, sympy.cosh):
        return _LogSum(u.args[0], -u.args[0]) - sympy.log(2)
    if u.is_Pow:
        return None if (base := _log_of(u.base)) is None else u.exp * base
    if u.is_Add or u.is_Mul:
        logs = [_log_of(part) for part in u.args]
        if None not in logs:
            return reduce(_LogSum, logs) if u.is_Add else sympy.Add(*logs)
    return None


def _add(*parts: Expression) -> Expression:
    """The sum, with c ± c·erf(u) as one positive factor, since its two terms cancel in a tail."""
    total = sympy.Add(*parts)
    constant, rest = total.as_coeff_Add()
    for part in sympy.Add.make_args(rest):
        scale, factor = part.as_coeff_Mul()
        if isinstance(factor, sympy.erf) and abs(scale) == abs(constant):
            return rest - part + constant * sympy.exp(_LogErfc(-scale / constant * factor.args[0]))
    return total


def _power(base: Expression, exponent: Expression) -> Expression:
    log = None if base.is_number else _log_of(base)
    return base**exponent if log is None else sympy.exp(exponent * log)


_OPERATIONS: dict[str, Callable[..., Expression]] = {
    **OPERATIONS,
    "add": _add,
    "mul": lambda *parts: sympy.powsimp(sympy.Mul(*parts), combine="exp"),
    "pow": _power,
    "log": lambda u: sympy.log(u) if (log := _log_of(u)) is None else log,
    "abs": lambda u: _Larger(u, -u, _WIDTH),
    "max": lambda a, b: _Larger(a, b, _WIDTH),
    "xlogx": _XLogX,
    "lambertw": _Lambert,
}


def _expression(term: Term) -> Expression:
    made: dict[Term, Expression] = {}
    for sub in walk(term):
        args = [made[arg] for arg in sub.args]
        if not sub.names:
            made[sub] = to_sympy(sub)
        elif sub.op == "var":
            made[sub] = sympy.Symbol(sub.value)
        elif sub.op == "if":
            values = (args[1] if sign in sub.value else args[2] for sign in (-1, 0, 1))
            made[sub] = _Pick(args[0], *values, _WIDTH)
        else:
            made[sub] = _OPERATIONS[sub.op](*args)
    return made[term]


def _compiled(*outputs: Expression) -> Callable[..., list[Floats]]:
    raw = sympy.lambdify((_X, _W, _WIDTH), list(outputs), ["scipy", "numpy"], cse=True)

    def evaluate(x: Floats, w: Floats, width: float = 0.0) -> list[Floats]:
        with np.errstate(all="ignore"):  # A branch that is not taken may be undefined.
            return [np.broadcast_to(np.asarray(out, float), x.shape) for out in raw(x, w, width)]

    return evaluate


def in_floats(term: Term) -> tuple[Callable[..., list[Floats]], Callable[..., list[Floats]]]:
    """Two functions of (x, w, width): one gives [L], and the other [L, ∂L/∂x, ∂L/∂w]."""
    loss = _expression(term)
    return _compiled(loss), _compiled(loss, loss.diff(_X), loss.diff(_W))
