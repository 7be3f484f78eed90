"""Text in NumPy's, SciPy's or `math`'s names. Its syntax tree is read, and never evaluated."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, NoReturn

from axioms.errors import FormulaError
from axioms.formulas import pieces
from axioms.formulas.parser import MOST_DEPTH
from axioms.formulas.pieces import Piece
from axioms.formulas.python import arrays, libraries
from axioms.formulas.python.arrays import Meaning, Namer
from axioms.formulas.python.libraries import BUILTINS, CONSTANTS, DISTRIBUTIONS, FUNCTIONS, MODULES
from axioms.formulas.spelling import Source, pointed

_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "power",
    ast.BitAnd: "logical_and",
    ast.BitOr: "logical_or",
    ast.And: "logical_and",
    ast.Or: "logical_or",
    ast.USub: "negative",
    ast.UAdd: "positive",
    ast.Not: "logical_not",
    ast.Invert: "logical_not",
}
_COMPARISONS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_HEADING = re.compile(r"\s*((\w+\s*=\s*)?lambda\s[\w\s,]*:|(def\s+\w+\([\w\s,]*\):\s*)?return\s)")
_WHERE = "Write np.where(condition, a, b)."


def read_python(text: str, names: Collection[str], own: Collection[str]) -> str:
    """`own` are the functions that formula text has too. Called bare, they keep that meaning."""
    return arrays.read_with_names(lambda named: _Reader(text, names, own, named).whole(), names)


class _Reader:
    def __init__(
        self, text: str, names: Collection[str], own: Collection[str], named: Namer
    ) -> None:
        heading = _HEADING.match(text)
        self.text, self.names, self.own, self.named = text, names, own, named
        body = " " * heading.end() + text[heading.end() :] if heading else text
        # A source may have no @, so % stands in for it, which binds as tightly.
        self.operators = _OPERATORS if "%" in text else {**_OPERATORS, ast.Mod: "dot"}
        self.source = Source(body if "%" in text else body.replace("@", "%"), square=True)

    def whole(self) -> Any:
        return self.read(self.source.tree(), 0)

    def fail(self, tree: ast.expr, problem: str, advice: str) -> NoReturn:
        raise FormulaError(pointed(problem, self.text, self.source.span(tree), advice))

    def read(self, tree: ast.expr, depth: int) -> Any:
        if (depth := depth + 1) > MOST_DEPTH:
            self.fail(
                tree, "The formula is nested too deeply.", f"The limit is {MOST_DEPTH} levels."
            )
        match tree:
            case ast.Constant(value=None | bool() as constant):
                return constant
            case ast.Constant(value=int() | float()):
                return Piece(self.source.python(tree))
            case ast.Name():
                return self.named(self.source.segment(tree))
            case ast.Attribute(attr=name) if self._is_module(tree.value) and name in CONSTANTS:
                return CONSTANTS[name]
            case ast.Attribute(attr="inf") if self._is_module(tree.value):
                return math.inf
            case ast.Attribute(attr="real"):
                return self.read(tree.value, depth)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Attribute(attr="inf")):
                return -self.read(tree.operand, depth)
            case ast.UnaryOp():
                return FUNCTIONS[_OPERATORS[type(tree.op)]](self.read(tree.operand, depth))
            case ast.BinOp() if type(tree.op) in self.operators:
                return self._chain(tree, depth)
            case ast.BoolOp():
                symbol = "&" if isinstance(tree.op, ast.And) else "|"
                return pieces.joined(symbol, [self.read(part, depth) for part in tree.values])
            case ast.Compare() if all(type(op) in _COMPARISONS for op in tree.ops):
                symbols = [_COMPARISONS[type(op)] for op in tree.ops]
                operands = [self.read(part, depth) for part in (tree.left, *tree.comparators)]
                return arrays.entrywise(lambda *o: pieces.compare(o, symbols))(*operands)
            case ast.List() | ast.Tuple():
                return [self.read(part, depth) for part in tree.elts]
            case ast.Subscript(value=ast.Name()):
                return self._entry(tree)
            case ast.Call(func=ast.Name() | ast.Attribute()):
                return self._call(tree, depth)
            case ast.Call():
                self.fail(tree, "A product needs its sign.", "Write * before the bracket.")
            case ast.IfExp():
                self.fail(tree, "Python's if stands where a number is needed.", _WHERE)
        self.fail(
            tree,
            "A formula is mathematics, not code.",
            "Use numbers, variables, + - * / ** and functions such as np.exp and np.log.",
        )

    def _is_module(self, tree: ast.expr) -> bool:
        if isinstance(tree, ast.Attribute):
            return tree.attr in MODULES and self._is_module(tree.value)
        return isinstance(tree, ast.Name) and tree.id in MODULES

    def _chain(self, tree: ast.expr, depth: int) -> Any:
        """a − b + c or a/b*c. A long chain is one level deep."""
        links = []
        while isinstance(tree, ast.BinOp) and type(tree.op) in self.operators:
            links.append(tree)
            tree = tree.left
        result = self.read(tree, depth)
        for link in reversed(links):
            operands = [result, self.read(link.right, depth)]
            result = self._applied(link, FUNCTIONS[self.operators[type(link.op)]], operands, {})
        return result

    def _entry(self, tree: ast.Subscript) -> Any:
        vector = self.named(self.source.segment(tree.value))
        index = self.source.segment(tree.slice)
        if not isinstance(vector, Piece) and index in map(str, range(len(vector))):
            return vector[int(index)]
        return Piece(self.source.segment(tree))

    def _call(self, tree: ast.Call, depth: int) -> Any:
        arguments = [self.read(argument, depth) for argument in tree.args]
        options = {str(option.arg): self.read(option.value, depth) for option in tree.keywords}
        match tree.func:
            case ast.Attribute(attr="sum" | "mean" | "dot" as method, value=owner) if (
                not self._is_module(owner)
            ):
                arguments.insert(0, self.read(owner, depth))
                return self._applied(tree, FUNCTIONS[method], arguments, options)
        return self._applied(tree, self._meaning(tree.func, arguments), arguments, options)

    def _applied(self, tree: ast.expr, meaning: Meaning, arguments: Any, options: Any) -> Any:
        try:
            return libraries.applied("It", meaning, arguments, options)
        except (ValueError, TypeError) as error:  # NumPy's own, when shapes do not fit, and ours.
            self.fail(tree, "Cannot read this part.", str(error))

    def _meaning(self, function: ast.expr, arguments: list[Any]) -> Meaning:
        if isinstance(function, ast.Name):
            name = self.source.segment(function)
            if name in BUILTINS and len(arguments) == 1 and isinstance(arguments[0], list):
                return BUILTINS[name]
            vector = len(arguments) == 1 and getattr(arguments[0], "vector", True)
            if name in FUNCTIONS and name not in self.names and (vector or name not in self.own):
                return FUNCTIONS[name]
            return lambda *given: _as_typed(name, given)
        assert isinstance(function, ast.Attribute)
        owner = function.value
        family = getattr(owner, "attr", getattr(owner, "id", ""))
        known = FUNCTIONS if self._is_module(owner) else DISTRIBUTIONS.get(family)
        if known is None:
            advice = "Call a function of np, math, scipy.special or scipy.stats.norm."
            self.fail(function, "A formula is mathematics, not code.", advice)
        if function.attr not in known:
            close = get_close_matches(function.attr, known, 1)
            advice = f"Did you mean {close[0]}?" if close else "Write it with exp, log and powers."
            self.fail(function, f"Unknown function {self.source.segment(function)}.", advice)
        return known[function.attr]


def _as_typed(function: str, arguments: Any) -> Piece:
    """A call that is left for the parser, such as Piecewise, whose arguments may be tuples."""
    parts = [
        _as_typed("", part) if isinstance(part, list) else pieces.lift(part) for part in arguments
    ]
    text = f"{function}({', '.join(part.text for part in parts)})"
    level = pieces.COMPARISON if function in ("And", "Or", "Eq", "Ne") else pieces.ATOM
    return Piece(text, level, any(part.vector for part in parts))
