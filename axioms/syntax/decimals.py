"""The numbers of a Python function as they were written, before Python rounded them."""

from __future__ import annotations

import ast
import dis
import linecache
import math
import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from types import CodeType
from typing import Any, Self

from axioms.syntax.floats import lift
from axioms.syntax.tree import Node

_OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}


def _exactly(operation: Callable[..., Any], *, reflected: bool = False) -> Any:
    def method(*operands: Any) -> Any:
        if not all(isinstance(operand, int | float) for operand in operands):
            return NotImplemented
        operands = operands[::-1] if reflected else operands
        rounded = operation(*map(float, operands))
        finite = all(map(math.isfinite, operands))
        return Decimal(rounded, operation(*map(lift, operands))) if finite else rounded

    return method


class Decimal(float):
    """A float that remembers the exact number behind it. Python may still test and compare it."""

    node: Node

    def __new__(cls, rounded: float, node: Node | None = None) -> Self:
        number = super().__new__(cls, rounded)
        if node is not None:
            number.node = node
        return number

    __add__, __radd__ = _exactly(operator.add), _exactly(operator.add, reflected=True)
    __sub__, __rsub__ = _exactly(operator.sub), _exactly(operator.sub, reflected=True)
    __mul__, __rmul__ = _exactly(operator.mul), _exactly(operator.mul, reflected=True)
    __pow__, __rpow__ = _exactly(operator.pow), _exactly(operator.pow, reflected=True)
    __truediv__ = _exactly(operator.truediv)
    __rtruediv__ = _exactly(operator.truediv, reflected=True)

    def __neg__(self) -> Decimal:
        return Decimal(-float(self), -self.node if hasattr(self, "node") else None)


def with_decimals(code: CodeType) -> CodeType:
    """The code with each float as a `Decimal`.

    The compiler has already folded 1 - 0.9 into 0.09999999999999998. But it notes the place of each
    constant, so the source, where there is one, says what was meant.
    """
    constants = [with_decimals(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    for step in dis.get_instructions(code):
        if step.opcode in dis.hasconst and type(step.argval) is float and step.arg is not None:
            constants[step.arg] = Decimal(step.argval)
            with suppress(SyntaxError, ValueError, ArithmeticError):
                source = _segment(code, step.positions)
                written = _number(ast.parse(source, mode="eval").body, source)
                if written == step.argval:  # The file may have changed since.
                    constants[step.arg] = written
    return code.replace(co_consts=tuple(constants))


def _segment(code: CodeType, place: Any) -> str:
    line = linecache.getline(code.co_filename, place.lineno or 0)
    return line.encode()[place.col_offset : place.end_col_offset].decode()


def _number(tree: ast.expr, source: str) -> Decimal:
    match tree:
        case ast.Constant(value=int() as whole):
            return Decimal(whole, lift(whole))
        case ast.Constant(value=float() as rounded):
            return Decimal(rounded, lift(Fraction(source[tree.col_offset : tree.end_col_offset])))
        case ast.UnaryOp() if type(tree.op) in _OPERATIONS:
            return -_number(tree.operand, source)
        case ast.BinOp() if type(tree.op) in _OPERATIONS:
            operands = _number(tree.left, source), _number(tree.right, source)
            return _OPERATIONS[type(tree.op)](*operands)
    raise ValueError("This is not arithmetic on numbers.")
