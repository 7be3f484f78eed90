"""The functions that stand for formulas in the kernel's own.

Certificates of formats 1 and 2 hold text, so what a name in plain text expands to never changes.
A library's function is undefined wherever the library gives NaN or ±∞.
"""

from flint import fmpq

from axioms.atoms.record import Atom
from axioms.atoms.written import (
    TWO,
    absolute,
    applying,
    exp,
    largest,
    least,
    log,
    minus,
    only_where,
    opposite,
    plus,
    quotient,
    raised,
    sqrt,
    times,
    where,
)
from axioms.errors import FormulaError
from axioms.kernel.functions.gamma import LOG_GAMMAS
from axioms.kernel.terms import HALF, MINUS_ONE, NOUGHT, ONE, PI, Term, is_integer, node, num, tidy

POLYGAMMAS = LOG_GAMMAS[1:14]  # By order. The kernel has more, for the derivatives of these.
_erf, _xlogx, _gamma, _log_gamma = map(applying, ("erf", "xlogx", "gamma", "loggamma"))
_sin, _cos, _sinh, _cosh, _erfinv = map(applying, ("sin", "cos", "sinh", "cosh", "erfinv"))


def _step(u: Term, below: Term, at: Term) -> Term:
    return where(u, ">", ONE, where(u, "<", below, at))


def _sign(u: Term) -> Term:
    return _step(u, MINUS_ONE, NOUGHT)


def _leaky_relu(u: Term, slope: Term = ONE / 100) -> Term:
    return where(u, ">=", u, times(slope, u))


def _arc_cotangent(u: Term) -> Term:
    """SymPy's, which is odd. That of most textbooks lies in (0, π)."""
    return where(u, "==", quotient(PI, TWO), applying("atan")(raised(u, -1)))


def _expm1(u: Term) -> Term:
    return plus(exp(u), MINUS_ONE)


def _sigmoid(u: Term) -> Term:
    return raised(plus(ONE, exp(opposite(u))), -1)


def _softplus(u: Term) -> Term:
    return log(plus(ONE, exp(u)))


def _log_sum_exp(*terms: Term) -> Term:
    return log(node("add", tuple(map(exp, terms))))


def _erfc(u: Term) -> Term:
    return minus(ONE, _erf(u))


def _normal_cdf(u: Term) -> Term:
    return times(HALF, plus(ONE, _erf(times(u, TWO**-HALF))))


def _polygamma(n: Term, x: Term) -> Term:
    if not (is_integer(n := tidy(n)) and 0 <= n.value < len(POLYGAMMAS)):
        raise FormulaError(f"The order of polygamma is a number from 0 to {len(POLYGAMMAS) - 1}.")
    return node(POLYGAMMAS[int(n.value)], (x,))


def _xlogy(x: Term, y: Term) -> Term:
    """x·log y, which is 0 where x is, whatever y may be."""
    return _xlogx(x) if x is y else where(x, "==", NOUGHT, times(x, log(y)))


def _relative_entropy(x: Term, y: Term) -> Term:
    return minus(_xlogx(x), times(x, log(y)))


def _huber(x: Term, threshold: Term) -> Term:
    """x², continued by its tangents beyond the threshold."""
    tangent = minus(times(TWO, threshold, absolute(x)), raised(threshold, 2))
    joined = where(minus(absolute(x), threshold), "<=", raised(x, 2), tangent)
    return only_where(threshold, ">=", joined)


def _pseudo_huber(delta: Term, r: Term) -> Term:
    root = sqrt(plus(ONE, raised(quotient(r, delta), 2)))
    return only_where(delta, ">", times(raised(delta, 2), minus(root, ONE)))


def _box_cox(x: Term, power: Term) -> Term:
    transformed = quotient(minus(raised(x, power), ONE), power)
    return only_where(x, ">=", where(power, "==", log(x), transformed))


ABBREVIATIONS = (
    # Powers and logarithms
    Atom("sqrt", sqrt, python="sqrt"),
    Atom("rsqrt", lambda u: raised(sqrt(u), -1), python="rsqrt"),
    Atom("cbrt", lambda u: times(_sign(u), raised(absolute(u), fmpq(1, 3))), python="cbrt"),
    Atom("square", lambda u: raised(u, 2), python="square"),
    Atom("reciprocal", lambda u: raised(u, -1), python="reciprocal"),
    Atom("hypot", lambda *sides: sqrt(plus(*(raised(u, 2) for u in sides))), python="hypot"),
    Atom("exp2", lambda u: raised(TWO, u), python="exp2", sympy="exp2"),
    Atom("exp10", lambda u: raised(num(10), u), python="exp10"),
    Atom("expm1", _expm1, python="expm1", sympy="expm1"),
    Atom("exprel", lambda u: where(u, "==", ONE, quotient(_expm1(u), u)), python="exprel"),
    Atom("xexp", lambda u: times(u, exp(u)), text="", cvxpy="xexp"),
    Atom("log1p", lambda u: log(plus(ONE, u)), python="log1p", sympy="log1p", cvxpy="log1p"),
    Atom("log2", lambda u: quotient(log(u), log(TWO)), python="log2", sympy="log2"),
    Atom("log10", lambda u: quotient(log(u), log(num(10))), python="log10", sympy="log10"),
    Atom("boxcox", _box_cox, python="boxcox"),
    # Circular and hyperbolic functions
    Atom("tan", lambda u: quotient(_sin(u), _cos(u)), python="tan", sympy="tan", cvxpy="tan"),
    Atom("cot", lambda u: quotient(_cos(u), _sin(u)), sympy="cot"),
    Atom("sec", lambda u: raised(_cos(u), -1), sympy="sec"),
    Atom("csc", lambda u: raised(_sin(u), -1), sympy="csc"),
    Atom("coth", lambda u: raised(applying("tanh")(u), -1), sympy="coth"),
    Atom("sech", lambda u: raised(_cosh(u), -1), sympy="sech"),
    Atom("csch", lambda u: raised(_sinh(u), -1), sympy="csch"),
    Atom("acot", _arc_cotangent, text="", sympy="acot"),
    Atom("asec", lambda u: applying("acos")(raised(u, -1)), sympy="asec"),
    Atom("acsc", lambda u: applying("asin")(raised(u, -1)), sympy="acsc"),
    Atom("acoth", lambda u: applying("atanh")(raised(u, -1)), sympy="acoth"),
    # NumPy's sinc is of π·u, and papers use both.
    Atom("sinc", lambda u: where(u, "==", ONE, quotient(_sin(u), u)), text="", sympy="sinc"),
    # Kinks and jumps
    Atom("abs", absolute, python="abs absolute fabs", sympy="Abs", cvxpy="abs"),
    Atom("max", largest, text="max maximum", python="maximum fmax", sympy="Max", cvxpy="maximum"),
    Atom("min", least, text="min minimum", python="minimum fmin", sympy="Min", cvxpy="minimum"),
    Atom("relu", lambda u: largest(u, NOUGHT), python="relu"),
    Atom("leaky_relu", _leaky_relu, python="leaky_relu"),
    Atom("elu", lambda u, alpha=ONE: where(u, ">", u, times(alpha, _expm1(u))), python="elu"),
    Atom("softsign", lambda u: quotient(u, plus(ONE, absolute(u))), python="softsign soft_sign"),
    Atom("sign", _sign, latex="sign sgn", python="sign", sympy="sign"),
    Atom(
        "heaviside", lambda u, at=HALF: _step(u, NOUGHT, at), python="heaviside", sympy="Heaviside"
    ),
    # SciPy's Huber function is half of CVXPY's, and takes the threshold first. Papers use both.
    Atom("huber", lambda delta, r: quotient(_huber(r, delta), TWO), text="", python="huber"),
    Atom("twice_huber", _huber, text="", cvxpy="huber huberatom"),
    Atom("pseudo_huber", _pseudo_huber, text="", python="pseudo_huber"),
    # The logistic family, and entropies
    Atom(
        "sigmoid",
        _sigmoid,
        text="sigmoid expit",
        latex="sigmoid expit logistic sigm",
        python="sigmoid expit",
    ),
    Atom("softplus", _softplus, python="softplus", cvxpy="logistic"),
    Atom(
        "logsigmoid",
        lambda u: opposite(_softplus(opposite(u))),
        python="log_expit logsigmoid log_sigmoid",
    ),
    Atom("silu", lambda u: times(u, _sigmoid(u)), text="silu swish", python="silu swish"),
    Atom("logit", lambda u: log(quotient(u, minus(ONE, u))), python="logit"),
    Atom("logsumexp", _log_sum_exp, latex="logsumexp lse"),
    Atom("logaddexp", lambda a, b: _log_sum_exp(a, b), python="logaddexp", sympy="logaddexp"),
    Atom(
        "logaddexp2",
        lambda a, b: quotient(log(plus(raised(TWO, a), raised(TWO, b))), log(TWO)),
        python="logaddexp2",
    ),
    Atom("xlogy", _xlogy, python="xlogy"),
    Atom("xlog1py", lambda x, y: _xlogy(x, plus(ONE, y)), python="xlog1py"),
    Atom("entr", lambda u: opposite(_xlogx(u)), python="entr", cvxpy="entr"),
    Atom("rel_entr", _relative_entropy, python="rel_entr", cvxpy="rel_entr"),
    # PyTorch's kl_div is another function, which only its module tells from SciPy's.
    Atom(
        "kl_div",
        lambda x, y: plus(_relative_entropy(x, y), opposite(x), y),
        python="kl_div",
        cvxpy="kl_div",
    ),
    # The normal distribution
    Atom("erfc", _erfc, python="erfc", sympy="erfc"),
    Atom("erfcx", lambda u: times(exp(raised(u, 2)), _erfc(u)), python="erfcx"),
    Atom("phi", _normal_cdf, latex="", letter="Phi", python="ndtr", cvxpy="normcdf"),
    Atom("erfcinv", lambda u: _erfinv(minus(ONE, u)), python="erfcinv", sympy="erfcinv"),
    Atom("probit", lambda u: times(sqrt(TWO), _erfinv(minus(times(TWO, u), ONE))), python="ndtri"),
    Atom("gelu", lambda u: times(u, _normal_cdf(u))),  # JAX's is an approximation by default.
    Atom("log_ndtr", lambda u: log(_normal_cdf(u)), python="log_ndtr"),
    # The relatives of Γ. In SymPy, SciPy and mpmath alike, loggamma is real only for u > 0.
    Atom(
        "real_loggamma",
        lambda u: plus(_log_gamma(u), times(NOUGHT, log(u))),
        text="loggamma",
        python="loggamma",
        sympy="loggamma",
    ),
    Atom("polygamma", _polygamma, python="polygamma", sympy="polygamma"),
    Atom("factorial", lambda u: _gamma(plus(u, ONE)), text="", sympy="factorial"),
    Atom(
        "beta",
        lambda a, b: quotient(times(_gamma(a), _gamma(b)), _gamma(plus(a, b))),
        text="",
        python="beta",
        sympy="beta",
    ),
    Atom(
        "betaln",
        lambda a, b: plus(_log_gamma(a), _log_gamma(b), opposite(_log_gamma(plus(a, b)))),
        python="betaln",
    ),
)
