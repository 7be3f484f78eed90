"""Print each formula of a corpus expanded, rescaled and reordered, with the same labels.

    python benchmarks/rearrange.py benchmarks/corpus/fresh.jsonl > rearranged.jsonl

The output is a corpus too. A rearrangement that is unchanged or too long to parse is left out.
"""

import argparse
import ast
import json
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

import sympy

from axioms.atoms.symbolic import Expression, to_sympy
from axioms.printing import formula
from axioms.syntax.from_sympy import to_term
from axioms.syntax.scalars import parse
from axioms.syntax.tree import MOST_CHARACTERS

Row = dict[str, Any]
SCALE, OFFSET = sympy.Rational(7, 3), 5


def to_text(expression: Expression) -> str:
    return formula(to_term(expression))


def expanded(expression: Expression) -> str:
    """Multiply out, and split no logarithm or power: sqrt(a*b) is real where sqrt(a) is not."""
    return to_text(sympy.expand(expression, log=False, power_base=False, power_exp=False))


def rescaled(expression: Expression) -> str:
    """A positive factor and an offset change none of the properties."""
    return to_text(SCALE * expression + OFFSET)


def reordered(expression: Expression) -> str:
    """Reverse every sum and product. This works on the text, because SymPy sorts as it prints."""
    return ast.unparse(_Reverser().visit(ast.parse(to_text(expression), mode="eval")))


class _Reverser(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not isinstance(node.op, ast.Add | ast.Sub | ast.Mult):
            return self.generic_visit(node)
        chained = ast.Mult if isinstance(node.op, ast.Mult) else ast.Add | ast.Sub
        join = ast.Mult() if isinstance(node.op, ast.Mult) else ast.Add()
        operands: list[ast.expr] = []
        rest: ast.expr = node
        while isinstance(rest, ast.BinOp) and isinstance(rest.op, chained):
            last = self.visit(rest.right)
            operands.append(ast.UnaryOp(ast.USub(), last) if isinstance(rest.op, ast.Sub) else last)
            rest = rest.left
        operands.append(self.visit(rest))
        return reduce(lambda left, right: ast.BinOp(left, join, right), operands)


def rearrangements(row: Row) -> Iterator[Row]:
    names = [*row.get("box", ("x", "w")), *row.get("parameters", ())]
    expression = to_sympy(parse(row["formula"], names).term)
    seen = {row["formula"].replace(" ", "")}
    for rearrange in (expanded, rescaled, reordered):
        formula = rearrange(expression)
        unspaced = formula.replace(" ", "")
        if unspaced not in seen and len(formula) <= MOST_CHARACTERS:
            seen.add(unspaced)
            yield {**row, "id": f"{row['id']}-{rearrange.__name__}", "formula": formula}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", nargs="+", type=Path, help="a file of JSON lines")
    for path in parser.parse_args().corpus:
        for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
            for row in rearrangements(json.loads(line)):
                print(json.dumps(row))


if __name__ == "__main__":
    main()
