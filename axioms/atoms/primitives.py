"""The second record of each function in `kernel.functions`."""

import math
from importlib import import_module
from typing import Any

from axioms.atoms.record import Atom, Coq, Form, Forms
from axioms.atoms.written import (
    TWO,
    applying,
    exp,
    log,
    minus,
    opposite,
    plus,
    quotient,
    raised,
    sqrt,
    times,
)
from axioms.kernel.functions.gamma import LOG_GAMMAS
from axioms.kernel.terms import ONE, PI, Term


def _called(name: str) -> Form:
    return lambda library, u: getattr(library, name)(u)


def _special(name: str, *first: int) -> Form:
    """A function of `scipy.special`, which is imported only if it is called."""
    return lambda _, u: getattr(import_module("scipy.special"), name)(*first, u)


def _primitive(
    name: str,
    typeset: str,
    *,
    printed: str = "",
    in_numpy: Form | None = None,
    in_sympy: Form | None = None,
    in_mpmath: Form | None = None,
    in_cvxpy: Form | None = None,
    in_coq: Coq | None = None,
    **spellings: str,
) -> Atom:
    """Unless told otherwise, NumPy, SymPy and mpmath all call the function by its name."""
    forms = Forms(
        numpy=in_numpy or _called(name),
        sympy=in_sympy or _called(name),
        mpmath=in_mpmath or _called(name),
        cvxpy=in_cvxpy,
        coq=in_coq,
        text=printed or f"{name}(%s)",
        latex=typeset + r"\left(%s\right)",
    )
    return Atom(name, applying(name), forms, **{"python": name, "sympy": name, **spellings})


def _inverse(of: str, typeset: str, in_coq: Coq | None = None, cvxpy: str = "") -> Atom:
    return _primitive(
        f"a{of}",
        typeset,
        in_numpy=_called(f"arc{of}"),
        in_coq=in_coq,
        text=f"a{of} arc{of}",
        latex=f"a{of} arc{of} ar{of}",
        python=f"a{of} arc{of}",
        cvxpy=cvxpy,
    )


def _polygamma(n: int, typeset: str, **spellings: str) -> Atom:
    name = LOG_GAMMAS[n + 1]
    return _primitive(
        name,
        typeset,
        printed=f"{name}(%s)" if n < 2 else f"polygamma({n}, %s)",
        # SciPy takes a step for each pole that it passes, and cannot be interrupted.
        in_numpy=lambda np, u: _special("polygamma", n)(np, np.where(u > -1000, u, np.nan)),
        in_sympy=lambda sympy, u: sympy.polygamma(n, u, evaluate=_is_small(u)),
        in_mpmath=lambda mp, u: mp.polygamma(n, u),
        in_cvxpy=None,
        in_coq=None,
        **{"python": "", "sympy": name if n < 2 else "", **spellings},
    )


def _is_small(u: Any) -> bool:
    """Whether SymPy may look for an exact value. At 10⁷, that of Γ has 65 million digits."""
    return not u.is_Rational or bool(abs(u) <= 100)


def _exp(sympy: Any, u: Any) -> Any:
    # SymPy would expand exp(n·log 2) into all the digits of 2ⁿ.
    large = u.has(sympy.log) and any(abs(n.p) > 1000 for n in u.atoms(sympy.Rational))
    return sympy.exp(u, evaluate=not large)


def _log_gamma(sympy: Any, u: Any) -> Any:
    # SymPy's is complex below 0, where only its real part and its derivatives are ours.
    value = sympy.loggamma(u, evaluate=_is_small(u))
    return sympy.re(value, evaluate=_is_small(u)) if u.is_negative else value


def _lambert(np: Any, u: Any) -> Any:
    # SciPy has no value at the branch point itself, and a complex one below it.
    values = np.where(u > -1 / math.e, _special("lambertw")(np, u).real, np.nan)
    return np.where(u == -1 / math.e, -1.0, values)


def _lambert_slope(u: Term) -> Term:
    w = applying("lambertw")(u)
    return quotient(exp(opposite(w)), plus(w, ONE))


def _gaussian(u: Term) -> Term:
    return times(TWO, raised(sqrt(PI), -1), exp(opposite(raised(u, 2))))


def _sinh(u: Term) -> Term:
    return quotient(minus(exp(u), exp(opposite(u))), TWO)


def _cosh(u: Term) -> Term:
    return quotient(plus(exp(u), exp(opposite(u))), TWO)


PRIMITIVES = (
    _primitive(
        "exp",
        r"\exp",
        in_sympy=_exp,
        in_cvxpy=_called("exp"),
        in_coq=Coq("exp", exp, "Exp"),
        cvxpy="exp",
    ),
    _primitive(
        "log",
        r"\log",
        in_cvxpy=_called("log"),
        in_coq=Coq("ln", lambda u: raised(u, -1), "Log"),
        text="log ln",
        cvxpy="log",
    ),
    _primitive(
        "xlogx",
        r"\operatorname{xlogx}",
        in_numpy=lambda np, u: np.where(u == 0, 0.0, u * np.log(u)),
        in_sympy=lambda sympy, u: sympy.Piecewise((u * sympy.log(u), u > 0), (0, True)),
        in_mpmath=lambda mp, u: u * mp.log(u) if u else u,
        in_cvxpy=lambda cp, u: -cp.entr(u),
        in_coq=Coq("xlogx", lambda u: plus(log(u), ONE), "Xlogx"),
        python="",
        sympy="",
    ),
    _primitive("sin", r"\sin", in_coq=Coq("sin", applying("cos"), "Sin"), cvxpy="sin"),
    _primitive(
        "cos",
        r"\cos",
        in_coq=Coq("cos", lambda u: opposite(applying("sin")(u)), "Cos"),
        cvxpy="cos",
    ),
    _primitive("sinh", r"\sinh", in_coq=Coq("sinh", _sinh), cvxpy="sinh"),
    _primitive(
        "cosh",
        r"\cosh",
        in_cvxpy=lambda cp, u: (cp.exp(u) + cp.exp(-u)) / 2,
        in_coq=Coq("cosh", _cosh),
    ),
    _primitive(
        "tanh", r"\tanh", in_coq=Coq("tanh", lambda u: quotient(_sinh(u), _cosh(u))), cvxpy="tanh"
    ),
    _inverse(
        "sin", r"\arcsin", Coq("asin", lambda u: raised(sqrt(minus(ONE, raised(u, 2))), -1), "Asin")
    ),
    _inverse(
        "cos", r"\arccos", Coq("acos", lambda u: minus(quotient(PI, TWO), applying("asin")(u)))
    ),
    _inverse(
        "tan",
        r"\arctan",
        Coq("atan", lambda u: raised(plus(raised(u, 2), ONE), -1), "Atan"),
        "atan",
    ),
    _inverse(
        "sinh",
        r"\operatorname{asinh}",
        Coq("asinh", lambda u: log(plus(u, sqrt(plus(raised(u, 2), ONE))))),
        "asinh",
    ),
    _inverse(
        "cosh",
        r"\operatorname{acosh}",
        Coq("acosh", lambda u: log(plus(u, sqrt(minus(raised(u, 2), ONE))))),
    ),
    _inverse(
        "tanh",
        r"\operatorname{atanh}",
        Coq("atanh", lambda u: quotient(log(quotient(plus(ONE, u), minus(ONE, u))), TWO)),
        "atanh",
    ),
    _primitive(
        "erf",
        r"\operatorname{erf}",
        in_numpy=lambda np, u: np.vectorize(math.erf, otypes=[float])(u),
        in_coq=Coq("erf", _gaussian, "Erf"),
    ),
    _primitive(
        "erfinv",
        r"\operatorname{erfinv}",
        in_numpy=_special("erfinv"),
        in_mpmath=lambda mp, u: mp.erfinv(u) if abs(u) < 1 else mp.nan,
    ),
    _primitive(
        "lambertw",
        "W",
        printed="LambertW(%s)",
        in_numpy=_lambert,
        in_sympy=_called("LambertW"),
        in_coq=Coq("lambertw", _lambert_slope, "Lambert"),
        letter="W",
        sympy="LambertW",
    ),
    _primitive(
        "gamma",
        r"\Gamma",
        in_numpy=_special("gamma"),
        in_sympy=lambda sympy, u: sympy.gamma(u, evaluate=_is_small(u)),
        latex="",
        letter="Gamma",
    ),
    # This is log|Γ|. What the libraries call loggamma is an abbreviation, and CVXPY's is inexact.
    _primitive(
        "loggamma",
        r"\log\Gamma",
        in_numpy=_special("gammaln"),
        in_sympy=_log_gamma,
        in_mpmath=lambda mp, u: mp.re(mp.loggamma(u)),
        text="gammaln lgamma",
        python="gammaln lgamma",
        sympy="",
    ),
    _polygamma(0, r"\psi", text="digamma psi", latex="digamma", letter="psi", python="digamma psi"),
    _polygamma(1, r"\psi^{\prime}"),
    *(_polygamma(n, rf"\psi^{{({n})}}", text="") for n in range(2, len(LOG_GAMMAS) - 1)),
)
