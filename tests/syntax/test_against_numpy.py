"""A term has the value and the domain that the library computes, on random numbers and arrays."""

import math
import re

import numpy as np
import pytest
from scipy import special, stats

from axioms.atoms.floats import evaluate
from axioms.syntax.dialects import DISTRIBUTIONS
from axioms.syntax.problems import pose

LIBRARIES = {"np": np, "special": special, "stats": stats, "math": math}
KEYS = {"t": "t", "x": "x[i]", "y": "y[i]", "A": "A[i,j]", "B": "B[i,j]"}
# A grammar of code. S, V and M stand for a number, a vector and a square matrix, and _ for the
# kind that is being made.
ENTRYWISE = """
    (_ + _); (_ - S); (S*_); (_*_); (_/(2 + _**2)); -_; _**2; np.abs(_)**1.5; np.log(_ + 1)
    np.tanh(_); np.sqrt(_ + 1); np.maximum(_, S); np.minimum(0.5, _); np.where(_ > 0.05, _, S)
    np.clip(_, -0.5, 0.25); np.logaddexp(_, 0); special.expit(_); special.huber(0.5, _)
    special.xlogy(_, _ + 2); np.square(_); np.hypot(_, S); (_*(S > 0.15))
    np.select([_ < -0.35, _ < 0.45], [_, S], 2); stats.norm.cdf(_, S, 2)
"""
GRAMMAR = {
    "S": """
        np.sum(V); (M).sum(); np.mean(M); np.max(V); (M).min(); np.prod(V); np.var(V); np.ptp(V)
        np.std(M, ddof=1); (V @ V); (V).dot(V); np.vdot(M, M); (V @ M @ V); np.linalg.norm(V)
        np.linalg.norm(V, 1); np.linalg.norm(V, np.inf); np.linalg.norm(V, ord=3); np.linalg.norm(M)
        np.linalg.norm(M, 2); np.linalg.norm(M, 'nuc'); np.linalg.norm(M, 1)
        np.linalg.norm(M, np.inf); np.trace(M); np.linalg.det(M); np.linalg.slogdet(A)[1]
        np.linalg.eigvalsh(A + A.T)[-1]; np.linalg.svd(M, compute_uv=False)[0]; special.logsumexp(V)
        (V)[0]; (V)[-1]; (M)[1, 0]; np.sum(np.diff(V)**2); np.max(np.diff(V, 2))
        np.mean((V)[1:]*(V)[:-1]); np.sum((V)[:2]); len(V); (M).shape[1]; (M).size
        np.einsum('i,ij,j', V, M, V); np.average(V, weights=np.exp(V)); np.max([S, S, 0])
        np.sum(np.concatenate([V, V])**2); np.sum(np.diff(M, axis=0)**2)
        np.linalg.det([[S, 1], [S, S]]); np.sum(np.append(V, S)**3); np.linalg.norm((M).ravel(), 1)
        np.sum((V)[np.array([2, 0, 2])]); np.sum(np.array([[1, 2], [3, 4.5]]) @ np.array([S, S]))
    """,
    "V": """
        (M @ V); (V @ M); np.sum(M, axis=0); (M).mean(axis=1); np.max(M, axis=-1); np.diag(M)
        (V)[::-1]; special.softmax(V); special.log_softmax(V); special.logsumexp(M, axis=1)
        np.cumsum(V); np.linalg.norm(M, axis=0); np.linalg.solve(A, V); (M)[0]; (M)[:, 1]
        np.var(M, axis=0); np.einsum('ji,j->i', M, V); np.ones_like(V); np.linalg.eigvalsh(B + B.T)
        (V*np.arange(len(x)))
    """,
    "M": """
        (M @ M); (M).T; np.outer(V, V); np.diag(V); (M + V); (M*(V)[:, None]); np.linalg.inv(B)
        (M + np.eye(len(x))); special.softmax(M, axis=1); (M - np.mean(M, axis=1, keepdims=True))
        ((V).reshape(-1, 1) - (V)[None, :]); np.linalg.matrix_power(M, 2)
    """,
}
LEAVES = {"S": ["t"], "V": ["x", "y"], "M": ["A", "B"]}


def rules(text):
    return [rule.strip() for rule in re.split("[;\n]", text) if rule.strip()]


def expanded(rule, kind, depth, rng):
    def part(found):
        own = kind if found[0] == "_" else found[0]
        options = rules(GRAMMAR[own] + ENTRYWISE) if depth else LEAVES[own]
        return f"({expanded(rng.choice(options), own, depth - 1, rng)})"

    return re.sub(r"\b[SVM_]\b", part, rule)


def compare(formula, code, rng, names=None):
    """At one size and one point. `names` renames the variables."""
    n = rng.integers(3, 6)
    point = {
        name: rng.uniform(-1.3, 1.3, [n] * key.count("i") + [n] * key.count("j"))
        for name, key in KEYS.items()
    }
    with np.errstate(all="ignore"):
        expected = eval(code, {**LIBRARIES, **point})
    names = names or {name: name for name in KEYS}
    box = {names[name] + key[1:]: "(-oo, oo)" for name, key in KEYS.items()}
    written = pose(formula, box).as_written.formula.written
    sizes = {symbol.value.name: n for symbol in written.symbols if symbol.op == "size"}
    value = evaluate(written, {**sizes, **{names[name]: at for name, at in point.items()}})
    if np.isfinite(value) or "np.where" not in code:  # NumPy compares NaN without complaint.
        assert value == pytest.approx(expected, rel=1e-7, nan_ok=True), code


CASES = [(kind, rule) for kind in GRAMMAR for rule in rules(GRAMMAR[kind])]
CASES += [("SVM"[k % 3], rule) for k, rule in enumerate(rules(ENTRYWISE))]
WHOLE = {"S": "({})", "V": "np.sum(({})*y)", "M": "np.sum(({})*B)"}


def code_for(kind, rule, depth, rng):
    whole = WHOLE[kind].format(expanded(rule, kind, depth, rng))
    return f"{whole} + 0*np.sum(x + y + A + B + B.T)"  # That ties the sizes.


@pytest.mark.parametrize(("kind", "rule"), CASES)
def test_text_and_functions_have_the_value_that_numpy_computes(kind, rule):
    rng = np.random.default_rng(CASES.index((kind, rule)))
    for depth in (0, 1):
        code = code_for(kind, rule, depth, rng)
        compare(code, code, rng)
        compare(eval(f"lambda t, x, y, A, B: {code}", dict(LIBRARIES)), code, rng)


@pytest.mark.parametrize("new", ["i n j k m", "n i e x_1 y", "B A t x y", "lam j n i E"])
def test_renaming_the_variables_changes_no_value(new):
    rng, names = np.random.default_rng(0), dict(zip(KEYS, new.split(), strict=True))
    for kind, rule in CASES[::6]:
        code = code_for(kind, rule, 0, rng)
        compare(re.sub(r"\b[txyAB]\b", lambda old: names[old[0]], code), code, rng, names)


@pytest.mark.parametrize("family", DISTRIBUTIONS)
def test_each_distribution_has_the_values_that_scipy_gives(family):
    for method in DISTRIBUTIONS[family]:
        code = code_for("S", f"stats.{family}.{method}(t, 1, scale=x[0] + 1)", 0, None)
        compare(code, code, np.random.default_rng(len(method)))
