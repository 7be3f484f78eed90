"""Each of the kernel's functions has every counterpart, and each counterpart is that function."""

import math
from contextlib import suppress
from dataclasses import MISSING, fields

import cvxpy
import mpmath
import numpy as np
import pytest
import sympy
from flint import fmpq
from matplotlib.mathtext import MathTextParser
from scipy import special
from sympy.codegen import cfunctions, numpy_nodes

import axioms
from axioms.atoms import ATOMS, FORMS, PYTHON, SYMPY
from axioms.atoms.abbreviations import POLYGAMMAS
from axioms.atoms.floats import evaluate
from axioms.atoms.record import Forms
from axioms.atoms.symbolic import to_sympy
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.functions.record import Primitive
from axioms.kernel.goals import Defined
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.terms import node, var
from axioms.prover.guesses.numeric import at, value_at
from axioms.syntax.problems import pose


def in_domain(name):
    """Some arguments at which the kernel finds the function defined, with its values there."""
    term = node(name, (var("u"),))
    for u in (fmpq(-7, 3), fmpq(-1, 4), fmpq(3, 8), fmpq(11, 4)):
        needs = (need for _, need in conditions(Defined(term, at({"u": u}))))
        if all(need.region.signs(need.term) <= need.signs for need in needs):
            yield sympy.Rational(str(u)), float(value_at(term, {"u": u}))


def test_no_function_can_lack_a_part():
    assert FORMS.keys() == FUNCTIONS.keys()
    for part in (*fields(Primitive), *fields(Forms)):
        assert part.default is MISSING and part.default_factory is MISSING


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_counterpart_has_the_kernels_values(name):
    forms, values = FORMS[name], list(in_domain(name))
    assert values
    for u, expected in values:
        found = [
            forms.sympy(sympy, u).evalf(),
            forms.numpy(np, np.array([float(u)]))[0],
            forms.mpmath(mpmath, mpmath.mpf(float(u))),
        ]
        if forms.cvxpy:
            found.append(forms.cvxpy(cvxpy, cvxpy.Constant(float(u))).value)
        assert [float(v) for v in found] == pytest.approx([expected] * len(found), rel=1e-9)


@pytest.mark.parametrize("name", [n for n in FUNCTIONS if n in POLYGAMMAS or "poly" not in n])
def test_each_printed_form_is_read_back(name):
    forms, term = FORMS[name], node(name, (var("u"),))
    u, expected = list(in_domain(name))[-1]
    for printed in (forms.text % "u", to_sympy(term)):
        assert float(value_at(pose(printed).written, {"u": fmpq(str(u))})) == expected
    assert MathTextParser("path").parse(f"${forms.latex % 'u'}$").width > 0


@pytest.mark.parametrize(
    "formula",
    [
        "erfinv(p)",
        "scipy.special.erfinv(p)",
        "torch.erfinv(p)",
        r"\operatorname{erfinv}(p)",
        lambda p: special.erfinv(p),
        sympy.erfinv(sympy.Symbol("p")),
    ],
    ids=range(6),
)
def test_two_records_make_a_function_work_in_every_notation(formula):
    verdict = axioms.convex(formula, {"p": "[0, 1)"})
    assert verdict.status == "proved"
    assert "erfinv(p)" in verdict.proof()


NOTATIONS = ("text", "latex", "letter", "python", "sympy", "cvxpy")
# What PyTorch's and JAX's manuals define, for the names that no installed library has.
NETWORKS = {
    "rsqrt": lambda u: 1 / np.sqrt(u),
    "relu": lambda u: np.maximum(u, 0),
    "leaky_relu": lambda u, slope: np.maximum(u, 0) + slope * np.minimum(u, 0),
    "elu": lambda u, alpha: np.maximum(u, 0) + alpha * np.expm1(np.minimum(u, 0)),
    "sigmoid": special.expit,
    "lgamma": np.vectorize(math.lgamma),
    **dict.fromkeys(["logsigmoid", "log_sigmoid"], special.log_expit),
    **dict.fromkeys(["silu", "swish"], lambda u: u * special.expit(u)),
    **dict.fromkeys(["softsign", "soft_sign"], lambda u: u / (1 + abs(u))),
}
POINTS = np.array([-2.6, -0.7, -0.2, 0.3, 0.9, 1.7, 3.2])


@pytest.mark.parametrize("notation", NOTATIONS)
def test_no_two_functions_share_a_spelling(notation):
    spellings = [spelling for atom in ATOMS.values() for spelling in atom.spellings(notation)]
    assert len(spellings) == len(set(spellings))


def ours_on_a_grid(atom):
    names = "uv"[: min(2, atom.arity[-1])]
    columns = [column.ravel() for column in np.meshgrid(*[POINTS] * len(names))]
    values = dict(zip(names, columns, strict=True))
    return columns, evaluate(atom.build(*map(var, names)), values, len(columns[0]))


def real_or_nan(values):
    values = np.asarray(values, dtype=complex)
    return np.where(np.isfinite(values) & (abs(values.imag) < 1e-12), values.real, np.nan)


@pytest.mark.parametrize("name", sorted(PYTHON.keys() - {"polygamma"}))
def test_a_name_in_python_has_the_librarys_values_and_domain(name):
    function = NETWORKS.get(name) or getattr(special, name, None) or getattr(np, name)
    columns, ours = ours_on_a_grid(PYTHON[name])
    with np.errstate(all="ignore"):
        assert ours == pytest.approx(real_or_nan(function(*columns)), nan_ok=True)


@pytest.mark.parametrize("name", sorted(SYMPY.keys() - {"polygamma"}))
def test_a_name_in_sympy_has_sympys_values_and_domain(name):
    function = next(getattr(m, name) for m in (sympy, cfunctions, numpy_nodes) if hasattr(m, name))
    columns, ours = ours_on_a_grid(SYMPY[name])
    theirs = np.full(len(ours), np.nan, dtype=complex)
    for k, point in enumerate(zip(*columns, strict=True)):
        with suppress(ValueError):  # Outside its domain, erfinv raises.
            theirs[k] = (
                function(*point).replace(sympy.erfcinv, lambda u: sympy.erfinv(1 - u)).doit()
            )
    assert ours == pytest.approx(real_or_nan(theirs), nan_ok=True)
