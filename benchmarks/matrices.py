"""Statements about arrays beside CVXPY's rules, and how the cost of a verdict grows with data.

    python benchmarks/matrices.py CORPUS...

CVXPY gets each formula as it is written, with its own atom for each function, at the size 3, and
with the parameters as random constants of the declared sign or structure. It has decided a row if
its rules give the curvature that the row claims. They refute nothing, and prove no inequality.
"""

import argparse
import ast
import json
import statistics
import time
import warnings
from contextlib import suppress
from functools import reduce
from operator import add, matmul, neg, sub, truediv
from typing import Any

import cvxpy as cp
import numpy as np

import axioms
from axioms.syntax.ranges import parse_interval

Row = dict[str, Any]
SIZE = 3
GENERATOR = np.random.default_rng(0)
OPERATORS = {
    ast.Add: add,
    ast.Sub: sub,
    ast.Mult: cp.multiply,
    ast.Div: truediv,
    ast.MatMult: matmul,
}
ATOMS = {
    **{name: getattr(cp, name) for name in ("sum", "mean", "max", "min", "abs", "exp", "log")},
    **{name: getattr(cp, name) for name in ("sqrt", "maximum", "minimum", "trace", "diff", "prod")},
    "norm": lambda u, p=2, axis=None: cp.norm(u, "inf" if p == np.inf else p, axis=axis),
    "Max": cp.maximum,
    "len": lambda u: u.shape[0],
    "logsumexp": cp.log_sum_exp,
    "logdet": cp.log_det,
}
# What a user of CVXPY would write in place of some idioms. U and V stand for any expressions.
IDIOMS = {
    "log(1 + exp(U))": lambda U: cp.logistic(U),
    "log(sigmoid(U))": lambda U: -cp.logistic(-U),
    "log(1 - sigmoid(U))": lambda U: -cp.logistic(U),
    "U * log(U)": lambda U: -cp.entr(U),
    "U @ U": lambda U: cp.sum_squares(U) if U.ndim == 1 else U @ U,
    "U @ V @ U": lambda U, V: cp.quad_form(U, V),
    "U @ solve(V, U)": lambda U, V: cp.matrix_frac(U, V),
    "U @ inv(V) @ U": lambda U, V: cp.matrix_frac(U, V),
    "trace(inv(U))": lambda U: cp.tr_inv(U),
    "log(det(U))": lambda U: cp.log_det(U),
    "max(eigvalsh(U))": lambda U: cp.lambda_max(U),
    "min(eigvalsh(U))": lambda U: cp.lambda_min(U),
}
PATTERNS = [(ast.parse(text, mode="eval").body, build) for text, build in IDIOMS.items()]


def matches(pattern: ast.AST, tree: ast.AST, found: dict[str, ast.AST]) -> bool:
    if isinstance(pattern, ast.Name) and pattern.id in "UV":
        return ast.dump(found.setdefault(pattern.id, tree)) == ast.dump(tree)
    parts, others = (list(ast.iter_child_nodes(each)) for each in (pattern, tree))
    if not parts or isinstance(pattern, ast.Name):
        return ast.dump(pattern) == ast.dump(tree)
    alike = type(pattern) is type(tree) and len(parts) == len(others)
    return alike and all(matches(a, b, found) for a, b in zip(parts, others, strict=True))


def in_cvxpy(tree: Any, names: dict[str, Any]) -> Any:
    for pattern, build in PATTERNS:
        if matches(pattern, tree, found := {}):
            return build(**{key: in_cvxpy(part, names) for key, part in found.items()})
    match tree:
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name):
            return np.inf if name == "inf" else names[name]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return neg(in_cvxpy(operand, names))
        case ast.BinOp(left=left, op=op, right=right):
            return OPERATORS.get(type(op), cp.power)(in_cvxpy(left, names), in_cvxpy(right, names))
        case ast.Attribute(value=value, attr="T"):
            return in_cvxpy(value, names).T
        case ast.Subscript(value=value, slice=places):
            places = places.elts if isinstance(places, ast.Tuple) else [places]
            return in_cvxpy(value, names)[tuple(in_cvxpy(place, names) - 1 for place in places)]
        case ast.Call(func=ast.Name(id="Sum"), args=[body, ast.Tuple(elts=[index, *_])]):
            return reduce(add, (in_cvxpy(body, names | {index.id: k + 1}) for k in range(SIZE)))
        case ast.Call(func=ast.Name(id=name), args=args, keywords=keywords):
            options = {each.arg: in_cvxpy(each.value, names) for each in keywords}
            return ATOMS[name](*(in_cvxpy(arg, names) for arg in args), **options)
    raise KeyError(tree)


def leaf(key: str, given: str, *, moves: bool) -> Any:
    shape = (SIZE,) * (key.count(",") + ("[" in key))
    if given in ("symmetric", "psd", "pd"):
        root = GENERATOR.standard_normal(shape)
        kind, value = (
            ("symmetric", root + root.T) if given == "symmetric" else ("PSD", root @ root.T)
        )
        return cp.Variable(shape, **{kind: True}) if moves else cp.Constant(value)
    low, high = (np.clip(float(end), -3, 3) for end in parse_interval(given)[:2])
    return (
        cp.Variable(shape, nonneg=bool(low >= 0))
        if moves
        else cp.Constant(GENERATOR.uniform(low, high, shape))
    )


def cvxpy_decides(row: Row) -> bool:
    test = {"convex": "is_convex", "concave": "is_concave"}.get(row["property"])
    test = test or {"quasiconvex": "is_quasiconvex", "quasiconcave": "is_quasiconcave"}.get(
        row["property"]
    )
    names = {
        key.partition("[")[0]: leaf(key, given, moves=part == "box")
        for part in ("box", "parameters")
        for key, given in row.get(part, {}).items()
    }
    with suppress(Exception), warnings.catch_warnings(action="ignore"):  # It has no such atom.
        expression = in_cvxpy(ast.parse(row["formula"], mode="eval").body, names)
        return bool(test and row["holds"] and getattr(expression, test)())
    return False


def ours(row: Row) -> str:
    options = {key: row[key] for key in ("where", "parameters", "modulus") if key in row}
    if row["property"] == "holds":
        return axioms.prove(row["formula"], row["box"], **options).status
    return axioms.decide(row["formula"], row["property"], row["box"], **options).status


def compare(path: str) -> None:
    with open(path) as lines:
        rows = [json.loads(line) for line in lines]
    right = wrong = 0
    times = []
    for row in rows:
        start, status = time.perf_counter(), ours(row)
        times.append(time.perf_counter() - start)
        right += status == ("proved" if row["holds"] else "refuted")
        wrong += status == ("refuted" if row["holds"] else "proved")
    asked = sum(row["holds"] and row["property"].endswith(("convex", "concave")) for row in rows)
    print(
        f"{path}: we decide {right} of {len(rows)}, {wrong} wrongly, at a median of "
        f"{statistics.median(times):.2f} s. CVXPY's rules decide {sum(map(cvxpy_decides, rows))}; "
        f"{asked} rows are true claims of curvature."
    )


def with_data(rows: int, columns: int = 40) -> tuple[float, float]:
    """Seconds for our verdict on least squares, and for CVXPY's test of curvature."""
    A, b = GENERATOR.standard_normal((rows, columns)), GENERATOR.standard_normal(rows)
    start = time.perf_counter()
    assert axioms.convex(lambda w: np.sum((A @ w - b) ** 2), timeout=120).status == "proved"
    middle = time.perf_counter()
    assert cp.sum_squares(A @ cp.Variable(columns) - b).is_convex()
    return middle - start, time.perf_counter() - middle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpora", nargs="*")
    with_data(10)  # Imports are not timed.
    for path in parser.parse_args().corpora:
        compare(path)
    (small, peer), (large, _) = with_data(3_000), with_data(30_000)
    print(
        f"Least squares on 3,000 × 40 data: {small:.2f} s, which is {small / peer:.0f} times "
        f"CVXPY's test. Ten times the rows cost {large / small:.1f} times as much."
    )


if __name__ == "__main__":
    main()
