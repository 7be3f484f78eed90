"""The names that a formula may call, in lower case, and the terms that they stand for."""

from collections.abc import Callable

from axioms.kernel.functions.gamma import LOG_GAMMAS
from axioms.kernel.signs import RELATIONS
from axioms.kernel.terms import HALF, MINUS_ONE, NOUGHT, ONE, PI, Term, node, num


def plain_sum(*terms: Term) -> Term:
    return node("add", terms)


def plain_product(*terms: Term) -> Term:
    return node("mul", terms)


def negated(term: Term) -> Term:
    return plain_product(MINUS_ONE, term)


def _of(function: str) -> Callable[[Term], Term]:
    return lambda u: node(function, (u,))


_exp, _log, _erf = _of("exp"), _of("log"), _of("erf")


def _max(*terms: Term) -> Term:
    half = len(terms) // 2
    return node("max", (_max(*terms[:half]), _max(*terms[half:]))) if half else terms[0]


def _over(top: Term, bottom: Term) -> Term:
    return plain_product(top, node("pow", (bottom, MINUS_ONE)))


def _step(u: Term, below: Term, at: Term) -> Term:
    return node("if", (u, ONE, node("if", (u, below, at), RELATIONS["<"])), RELATIONS[">"])


_FORMAT_1: dict[str, Callable[[Term], Term]] = {
    **{name: _of(name) for name in ("exp", "log", "erf", "atan", "tanh", "sinh", "cosh")},
    **{name: _of(name) for name in ("sin", "cos", "xlogx", "abs")},
    "ln": _log,
    "log1p": lambda u: _log(plain_sum(ONE, u)),
    "log2": lambda u: _over(_log(u), _log(num(2))),
    "log10": lambda u: _over(_log(u), _log(num(10))),
    "expm1": lambda u: plain_sum(_exp(u), MINUS_ONE),
    "sqrt": lambda u: node("pow", (u, HALF)),
    "tan": lambda u: _over(node("sin", (u,)), node("cos", (u,))),
    "arctan": _of("atan"),
    "erfc": lambda u: plain_sum(ONE, negated(_erf(u))),
    "sigmoid": lambda u: node("pow", (plain_sum(ONE, _exp(negated(u))), MINUS_ONE)),
    "softplus": lambda u: _log(plain_sum(ONE, _exp(u))),
    "logit": lambda u: _log(_over(u, plain_sum(ONE, negated(u)))),
    "relu": lambda u: node("max", (u, NOUGHT)),
    "sign": lambda u: _step(u, MINUS_ONE, NOUGHT),
    "heaviside": lambda u: _step(u, NOUGHT, HALF),
    "phi": lambda u: plain_product(HALF, plain_sum(ONE, _erf(plain_product(u, num(2) ** -HALF)))),
}
# No variable has one of these names. Any other function is hidden by a variable of its name, so
# that adding a function changes the meaning of no formula. This set must never grow.
RESERVED = frozenset([*_FORMAT_1, "max", "min", "piecewise", "pi", "true", "false", "oo"]) - {"phi"}

_INVERTED = ("sin", "cos", "sinh", "cosh", "tanh")
UNARY = {
    **_FORMAT_1,
    **{f"{prefix}{name}": _of(f"a{name}") for prefix in ("a", "arc") for name in _INVERTED},
    **{name: _of(name) for name in ("lambertw", "gamma", "digamma", "trigamma")},
    "psi": _of("digamma"),
    "gammaln": _of("loggamma"),
    "lgamma": _of("loggamma"),
    # Those two are log|Γ|, but loggamma is real only for u > 0, in SymPy, SciPy and mpmath alike.
    "loggamma": lambda u: plain_sum(node("loggamma", (u,)), plain_product(NOUGHT, _log(u))),
}
OF_SEVERAL: dict[str, Callable[..., Term]] = {
    "max": _max,
    "min": lambda *terms: negated(_max(*map(negated, terms))),
    "logsumexp": lambda *terms: _log(plain_sum(*map(_exp, terms))),
}
POLYGAMMAS = LOG_GAMMAS[1:14]  # By order. The kernel has more, for the derivatives of these.
CALLABLE = (*UNARY, *OF_SEVERAL, "polygamma", "piecewise")
E = _exp(ONE)


def constant(name: str) -> Term | None:
    return PI if name == "π" else {"pi": PI, "e": E}.get(name.lower())
