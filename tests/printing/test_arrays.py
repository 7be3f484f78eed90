"""Matrix notation means exactly the indexed term: both are evaluated, on random terms."""

import random
import re

import numpy as np
import pytest

from axioms import printing
from axioms.atoms.floats import evaluate
from axioms.atoms.written import (
    absolute,
    exp,
    largest,
    minus,
    opposite,
    plus,
    raised,
    sqrt,
    times,
    where,
)
from axioms.kernel import arrays
from axioms.kernel.signs import RELATIONS
from axioms.kernel.terms import HALF, NOUGHT, ONE, node, num, tidy, var
from axioms.printing.matrices import Notation
from axioms.syntax.problems import pose

m, n = arrays.size("m"), arrays.size("n")
A, B, C = arrays.array("A", [m, n]), arrays.array("B", [n, m]), arrays.array("C", [n, n])
P = arrays.array("P", [n, n], structure="pd")
x, y, b = arrays.array("x", [n]), arrays.array("y", [n]), arrays.array("b", [m])
rng = np.random.default_rng(0)
root = rng.normal(size=(3, 3))
VALUES = {
    s.value.name: rng.normal(size=[2 if k is m else 3 for k in s.args]) for s in (A, B, C, x, y, b)
}
VALUES |= {"P": root @ root.T + np.eye(3), "i": 0.7, "m": 2, "n": 3}


def at(array, *places):
    return node("entry", (array, *places))


def over(op, lengths, body):
    return arrays.over(op, lengths, body, simplify=False)


def total(length, body):
    return over("sum", [length], body)


def Ax(i):
    return total(n, lambda j: times(at(A, i, j), at(x, j)))


def drawn(draw, depth, places):
    """A random entry at these indices, as a function of nothing, so that binders can nest."""
    leaves = [var("i"), num(2), n, *places]
    for array in (A, B, C, P, x, y, b, node("inverse", (P,)), node("eigenvalues", (P,))):
        options = [[p for p in places if p.args[0] is k] for k in arrays.shape(array)]
        if all(options):
            leaves += [at(array, *(draw.choice(o[-2:]) for o in options))] * 6 * array.axes**2
    kind, length = draw.randrange(12) if depth else -1, draw.choice([m, n, n])

    def part(*more):
        return drawn(draw, depth - 1, [*places, *more])

    def guarded(k):
        other = draw.choice([*places, num(2), length - 1])
        guard = draw.choice([k - other, other - k, k - other - 1])
        return where(guard, draw.choice([">=", "!=", "=="]), part(k), NOUGHT)

    ways = [
        lambda: minus(part(), part()),
        lambda: times(part(), part()),
        lambda: draw.choice(
            [absolute, opposite, lambda u: raised(u, 2), lambda u: largest(u, ONE)]
        )(part()),
        lambda: total(length, part),
        lambda: total(length, lambda k: raised(part(k), 2)),
        *[lambda: total(length, lambda k: times(part(k), part(k)))] * 3,
        lambda: over("sum", [length, n], lambda j, k: times(part(j, k), part(j, k))),
        lambda: total(length, guarded),
        lambda: opposite(
            over("sup", [length], lambda k: draw.choice([opposite, absolute])(part(k)))
        ),
        lambda: total(n - 1, lambda k: minus(at(x, k + 1), times(at(y, k), part()))),
        lambda: draw.choice(leaves),
    ]
    return ways[kind]()


NORMS = {"inf": np.inf, "fro": "fro", "nuc": "nuc"}
FOLDS = {
    "sum": np.sum,
    "prod": np.prod,
    "max": np.max,
    "min": np.min,
    "mean": np.mean,
    "norm": np.linalg.norm,
}
SAME = {
    "transpose": np.transpose,
    "inv": np.linalg.inv,
    "trace": np.trace,
    "abs": np.abs,
    "diag": np.diag,
    "len": len,
}
SAME |= {
    "eigvalsh": np.linalg.eigvalsh,
    "pow": np.float_power,
    "matmul": np.matmul,
}
SAME |= {
    "max": max,
    "min": min,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "column": lambda v: v[:, None],
}
SAME |= {
    "ones": lambda k: np.ones(int(k)),
    "eye": lambda k: np.eye(int(k)),
    "inner": lambda u, v: np.sum(u * v),
}


def value(term, values, paper):
    """A printed term's value. On paper a vector is a column, and nothing broadcasts."""
    if term.op in ("num", "var"):
        found = float(term.value) if term.op == "num" else values[term.value]
        return found[:, None] if paper and np.ndim(found) == 1 else found
    if term.op == "over":
        body, index, low, high, *guards = term.args
        assert index.value not in values
        run = range(int(value(low, values, paper)), int(value(high, values, paper)) + 1)
        scopes = [{**values, index.value: k} for k in run]
        kept = [s for s in scopes if all(value(guard, s, paper) for guard in guards)]
        return FOLDS[term.value[0]]([value(body, scope, paper) for scope in kept])
    if term.op == "at" and term.args[1].op == "label":
        return FOLDS[term.args[1].value](value(term.args[0], values, paper))
    args = [value(arg, values, paper) for arg in term.args]
    shapes = [np.shape(arg) for arg in args if np.ndim(arg)]
    match term.op:
        case "add":
            assert not paper or len({np.shape(a) for a in args if np.any(a)}) <= 1
            return sum(args[1:], args[0])
        case "mul":
            assert not paper or len(shapes) <= 1
            return np.prod(np.broadcast_arrays(*args), axis=0)
        case "chain" | "if":
            signs = term.value if term.op == "if" else RELATIONS[term.value[0]]
            holds = np.sign(args[0] - args[1] * (term.op == "chain")) in signs
            return holds if term.op == "chain" else args[1 if holds else 2]
        case "at":
            return np.asarray(args[0][tuple(int(k) - 1 for k in args[1:])]).item()
        case "norm":
            vector = np.ndim(args[0]) == 2 and paper and args[0].shape[1] == 1
            order = NORMS.get(term.value) or args[1]
            return np.linalg.norm(args[0].ravel() if vector else args[0], order)
        case "along":
            return FOLDS[term.value[0]](args[0], axis=term.value[1])
    if paper and term.value == "diag" and args[0].shape[1] == 1:
        return np.diag(args[0].ravel())
    found = SAME[term.value or term.op](*args)
    if paper and np.shape(found) == (1, 1):
        return found.item()
    return found[:, None] if paper and np.ndim(found) == 1 else found


@pytest.mark.parametrize("numpy", [False, True])
def test_the_notation_has_the_value_of_the_term(numpy):
    products = 0
    for seed in range(120):
        written = drawn(random.Random(seed), 2 + (seed < 20), [])
        for term in (written, tidy(written)):
            shown = Notation(VALUES, numpy=numpy)(term)
            text = printing.formula(term) if numpy else printing.mathematics(term).text
            assert value(shown, VALUES, not numpy) == pytest.approx(evaluate(term, VALUES)), text
            products += "matmul" in repr(shown)
    assert products > 10


def spectrum(function, matrix):
    return lambda i: at(node(function, (matrix,)), i)


@pytest.mark.parametrize(
    ("term", "plain", "text"),
    [
        (total(m, lambda i: raised(minus(Ax(i), at(b, i)), 2)), "sum((A@x - b)**2)", "‖Ax − b‖₂²"),
        (raised(total(n, lambda i: raised(at(x, i), 2)), -HALF), "1/norm(x)", "1/‖x‖₂"),
        (sqrt(total(m, lambda i: raised(Ax(i), 2))), "norm(A@x)", "‖Ax‖₂"),
        (
            total(n, lambda j: times(total(n, lambda i: times(at(x, i), at(P, i, j))), at(x, j))),
            "x@P@x",
            "xᵀPx",
        ),
        (
            total(n, lambda j: times(total(m, lambda i: times(at(b, i), at(A, i, j))), at(x, j))),
            "b@A@x",
            "bᵀAx",
        ),
        (over("sum", [m, n], lambda i, j: times(at(A, i, j), at(B, j, i))), "trace(A@B)", "tr(AB)"),
        (over("sum", [m, n], lambda i, j: raised(at(A, i, j), 2)), "sum(A**2)", "‖A‖_F²"),
        (
            node(
                "log",
                (
                    node(
                        "det",
                        (
                            over(
                                "table",
                                [n, n],
                                lambda i, j: plus(at(P, i, j), where(i - j, "==", ONE, NOUGHT)),
                            ),
                        ),
                    ),
                ),
            ),
            "logdet(P + eye(len(P)))",
            "log det(P + I)",
        ),
        (over("sup", [n], spectrum("eigenvalues", P)), "max(eigvalsh(P))", "λmax(P)"),
        (total(n, spectrum("singular_values", A)), "norm(A, 'nuc')", "‖A‖_*"),
        (total(m, lambda i: exp(times(at(b, i), Ax(i)))), "sum(exp(b*(A@x)))", "Σᵢ exp(bᵢ·(Ax)ᵢ)"),
        (times(total(n, lambda i: at(x, i)), raised(n, -1)), "mean(x)", "(Σᵢ xᵢ)/n"),
        (total(n, lambda i: times(var("i"), i, at(x, i))), "Sum(i*j*x[j], (j, 1, n))", "Σⱼ i·j·xⱼ"),
        (
            total(n, lambda i: where(i - 2, ">=", minus(at(x, i), at(x, i - 1)), NOUGHT)),
            "Sum(x[i] - x[i - 1], (i, 2, n))",
            "Σ[i = 2..n] (xᵢ − xᵢ₋₁)",
        ),
    ],
)
def test_what_has_a_name_in_a_textbook_gets_it(term, plain, text):
    assert (printing.formula(term), printing.mathematics(term).text) == (plain, text)


@pytest.mark.parametrize("place", [0, 1, -1])
def test_one_eigenvalue_reads_back_although_numpy_counts_from_0(place):
    def read(text):
        return pose(text, {"P[i,j]": "pd"}).written

    again = read(printing.formula(read(f"eigvalsh(P)[{place}]")))
    assert evaluate(again, {"P": VALUES["P"]}) == pytest.approx(
        np.linalg.eigvalsh(VALUES["P"])[place]
    )


def test_a_sum_is_typeset_with_its_limits_and_its_guard():
    pairs = over("sum", [n, n], lambda i, j: where(i - j, "!=", times(at(x, i), at(x, j)), NOUGHT))
    assert printing.mathematics(pairs).latex == (
        r"\sum_{i=1}^{n} \sum_{\substack{j=1 \\ j \ne i}}^{n} x_{i}x_{j}"
    )


def test_a_condition_on_a_maximum_is_one_on_every_entry():
    def below(relation, sides, then=ONE):
        return where(over("sup", [m], lambda i: minus(*sides(i))), relation, then, NOUGHT)

    strict = below("<", lambda i: (Ax(i), at(b, i)))
    equal = below("<=", lambda i: (Ax(i), at(b, i)), below("<=", lambda i: (at(b, i), Ax(i))))
    positive = below("<", lambda i: (NOUGHT, at(b, i)))
    assert list(map(printing.condition, (strict, equal, positive))) == [
        "A@x < b",
        "A@x == b",
        "b > 0",
    ]
    some = where(over("sup", [m], lambda i: opposite(at(b, i))), ">", ONE, NOUGHT)
    assert printing.condition(some) == "min(b) < 0"
    assert printing.Printer()(printing.logic(strict)).text == "(Ax)ᵢ < bᵢ for every i"


@pytest.mark.parametrize(
    "typed",
    [
        "sum((A@x - b)**2)/2 + norm(x, 1)",
        "logsumexp(A@x + b) - min(b)",
        "x@inv(P)@x - logdet(P) + trace(P@C)",
        "max(eigvalsh(P))*(x@y) - norm(A, 2)*norm(A, 'nuc')",
        "sum(norm(A, axis=1)) + mean(maximum(0, 1 - b*(A@x)))",
        "Sum(Sum(Piecewise((C[i, j]*x[i]*x[j], j != i), (0, True)), (j, 1, n)), (i, 1, n))",
    ],
)
def test_plain_text_and_latex_read_back_through_the_readers(typed):
    def read(text):
        keys = {"A[i,j]", "C[i,j]", "x[i]", "y[i]", "b[i]"}
        box = {key: "(-oo, oo)" for key in keys if re.search(rf"\b{key[0]}\b", typed)}
        return pose(
            text, box | ({"P[i,j]": "pd"} if "P@" in typed or "(P" in typed else {})
        ).written

    term, values = read(typed), {name: v for name, v in VALUES.items() if np.ndim(v)}
    for text in (printing.formula(term), printing.mathematics(term).latex):
        assert evaluate(read(text), values) == pytest.approx(evaluate(term, values)), text
