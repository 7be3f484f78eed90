"""A user's own formula for an answer, read beside the function that it is about."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from axioms.errors import FormulaError
from axioms.kernel.statements import Function
from axioms.kernel.statements.answers import INFINITE, cases, is_infinite
from axioms.kernel.terms import Term, node, under_binders, var
from axioms.syntax import scopes, tree
from axioms.syntax.notations import read, refusing_depth
from axioms.syntax.problems import Problem, elaborate
from axioms.syntax.tree import Context, Declared, Node

_INFINITE = "infinite_"  # It stands for ∞ while shapes are inferred.


def _with_infinity(root: Node) -> Node:
    """`oo` may be the value of the whole formula, or of a case."""
    if side := tree.infinity(root):
        return tree.name(_INFINITE) if side > 0 else -tree.name(_INFINITE)
    if root.op != "piecewise":
        return root
    args = (arg if k % 2 else _with_infinity(arg) for k, arg in enumerate(root.args))
    return replace(root, args=tuple(args))


def _first_factor(product: Term) -> Term:
    """The array u, from the sum of the entries of u·x as it was written."""
    if product.op != "sum":
        return product.args[0]
    return node("table", (product.args[0], _first_factor(product.args[1])))


@refusing_depth()
def read_claim(
    given: Any,
    problem: Problem,
    function: Function,
    *,
    like: Sequence[str] = (),
    numbers: Sequence[str] = (),
    moving: bool = False,
    is_point: bool = False,
    is_condition: bool = False,
) -> Term:
    """A formula in the parameters, in new `numbers`, in names shaped `like` the variable and, with
    `moving`, in the variable. If it `is_point`, it has the variable's shape too."""
    question, x = (
        problem.question,
        tree.name(function.variables[0]) if function.moving else tree.TRUE,
    )
    own = problem.axes.get(x.value, 0)
    new = {**dict.fromkeys(like, own), **dict.fromkeys([*numbers, _INFINITE], 0)}
    axes = {**problem.axes, **new}
    given = str(given) if isinstance(given, Real) and not isinstance(given, bool) else given
    root = scopes.resolved(read(given, Context(dict(axes), is_condition)).tree)
    known = {*new, *function.region.names} - (set() if moving else function.moving)
    scopes.refuse_unknown([root], sorted(known - {_INFINITE}))
    root = _with_infinity(root)
    if is_condition:
        root = Node("piecewise", (tree.number(1), root, tree.number(0), tree.TRUE))
    ties = [Node("inner", (tree.name(name), x)) for name in like if own]
    whole = (
        Node("add", (Node("inner", (root, x)) if is_point and own else root, *ties))
        if ties
        else root
    )
    declared = {**question.declared, **dict.fromkeys(new, Declared(parameter=True))}
    written = elaborate(replace(question, modulus=whole, declared=declared), axes, 0).modulus
    assert written is not None
    if ties:
        written = _first_factor(written.args[0]) if is_point else written.args[0]
    symbols = {symbol.value.name: symbol for symbol in function.symbols}  # With natural ranges.

    def settled(term: Term, _: int) -> Term | None:
        if term is var(_INFINITE):
            return INFINITE
        return symbols.get(term.value.name) if term in term.symbols else None

    claim = under_binders(written, settled, simplify=False)
    if INFINITE.value in claim.names and (
        is_point
        or any(INFINITE.value in v.names and not is_infinite(v) for _, (v,) in cases(claim))
    ):
        raise FormulaError(
            'A claim can have oo only as the value of a case: "0 if y <= 1 else oo".'
        )
    return claim
