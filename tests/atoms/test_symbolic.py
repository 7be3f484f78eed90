"""Terms in SymPy have the terms' values, and building them computes nothing large."""

import numpy as np
import pytest
import sympy

from axioms import FormulaError
from axioms.atoms import TEXT
from axioms.atoms.floats import evaluate
from axioms.atoms.symbolic import Maximum, is_modest, symbol, to_sympy
from axioms.atoms.written import exp, largest, log, plus, raised, times, where
from axioms.kernel.arrays import array, over, size
from axioms.kernel.terms import HALF, ONE, entry, node, num, var

x, n = var("x"), size("n")
v, A = array("v", [n]), array("A", [num(2), num(2)])


def nested(step, count):
    term = x
    for _ in range(count):
        term = step(term)
    return term


def test_binders_use_no_name_that_is_taken():
    term = over("sum", [n], lambda i: over("sup", [n], lambda j: entry(v, i) * j * var("i")))
    j, k, count = sympy.symbols("j k n", integer=True, positive=True)
    body = sympy.IndexedBase("v", real=True)[j] * k * symbol("i")
    assert to_sympy(term) == sympy.Sum(Maximum(body, (k, 1, count)), (j, 1, count))


@pytest.mark.parametrize(
    "term",
    [
        node("det", (A,)),
        entry(
            node(
                "inverse",
                (
                    node(
                        "list",
                        (node("list", (ONE, entry(A, ONE, ONE))), node("list", (HALF, HALF))),
                    ),
                ),
            ),
            ONE,
            num(2),
        ),
        entry(node("inverse", (A,)), ONE, num(2)),
        over("prod", [num(2)], lambda i: entry(A, i, ONE) + i),
        node("det", (over("table", [num(2)] * 2, lambda i, j: entry(A, j, i) * i + j),)),
    ],
    ids=repr,
)
def test_an_array_term_keeps_its_value(term):
    numbers = np.array([[2, 3], [5, 11]])
    explicit = to_sympy(term).replace(
        lambda e: isinstance(e, sympy.FunctionMatrix), sympy.ImmutableMatrix
    )
    base = sympy.IndexedBase("A", real=True)
    values = {base[i + 1, j + 1]: numbers[i, j] for i, j in np.ndindex(2, 2)}
    assert float(explicit.doit().subs(values)) == pytest.approx(evaluate(term, {"A": numbers}))


@pytest.mark.parametrize(
    "term",
    [
        node("loggamma", (num(10**7),)),
        node("gamma", (plus(num(10**7), HALF),)),
        node("trigamma", (raised(num(10), 9),)),
        raised(raised(raised(num(3), 1000), 1000), 1000),
        raised(num(2), times(num(999), num(999), num(999))),
        exp(times(num(10**10), log(num(3)))),
        largest(exp(exp(exp(num(9)))), x),
        nested(lambda u: where(u, ">", x, ONE), 40),
    ],
    ids=range(8),
)
def test_nothing_huge_is_computed(term):
    whole = times(raised(x, 2), term)
    assert not is_modest(whole)
    assert to_sympy(whole).free_symbols == {symbol("x")}


def test_what_is_shared_is_not_written_out_without_end():
    with pytest.raises(FormulaError, match="parts"):
        to_sympy(nested(TEXT["tan"].build, 20))
