"""Each of the kernel's functions has every counterpart, and each counterpart is that function."""

from dataclasses import MISSING, fields

import cvxpy
import mpmath
import numpy as np
import pytest
import sympy
from flint import fmpq
from matplotlib.mathtext import MathTextParser

from axioms.atoms import FORMS
from axioms.atoms.record import Forms
from axioms.atoms.symbolic import symbol, to_text
from axioms.kernel.functions.record import Primitive
from axioms.kernel.goals import Defined
from axioms.kernel.parser import parse
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.terms import FUNCTIONS, node, var
from axioms.kernel.vocabulary import POLYGAMMAS
from axioms.prover.guesses.numeric import at, value_at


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
    forms = FORMS[name]
    u, expected = list(in_domain(name))[-1]
    for text in (forms.text % "u", to_text(forms.sympy(sympy, symbol("u")))):
        assert float(value_at(parse(text, "u").term, {"u": fmpq(str(u))})) == expected
    assert MathTextParser("path").parse(f"${forms.latex % 'u'}$").width > 0
