"""Formulas as people type them, read with `ast.parse` and never evaluated."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import NoReturn
from unicodedata import normalize

from flint import fmpq

from axioms.errors import FormulaError
from axioms.formulas import spelling
from axioms.formulas.vocabulary import (
    CALLABLE,
    OF_SEVERAL,
    POLYGAMMAS,
    RESERVED,
    UNARY,
    E,
    constant,
    negated,
    plain_product,
    plain_sum,
)
from axioms.kernel.clock import TooLarge
from axioms.kernel.signs import RELATIONS
from axioms.kernel.statements import Formula
from axioms.kernel.terms import (
    MINUS_ONE,
    NOUGHT,
    ONE,
    UNDEFINED,
    Term,
    base_and_exponent,
    node,
    num,
    rebuilt,
    walk,
)

MOST_DEPTH, MOST_EXPONENT, MOST_DIGITS = 100, 1000, 1000
_LARGEST = 10**MOST_DIGITS
Span = tuple[int, int]
_COMPARISONS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}


@dataclass(frozen=True)
class Typed:
    """A formula's text, and where each subterm stands in it."""

    text: str
    spans: dict[Term, Span]
    expression: str  # The text without a leading "L =", and with each name as declared.


def parse(
    text: str, variables: Collection[str], functions: Collection[str] = (), *, claim: bool = False
) -> Formula:
    """Read a formula. With `claim`, read a condition, as the term that is 1 where it holds."""
    return Reader(spelling.Source(text), variables, functions).formula(claim=claim)


def free_names(text: str) -> list[str]:
    """The names in a formula or a claim that are neither called nor constants, from the left."""
    source = spelling.Source(text)
    trees = list(ast.walk(source.tree()))
    called = {tree.func for tree in trees if isinstance(tree, ast.Call)}
    found = (tree for tree in trees if isinstance(tree, ast.Name) and tree not in called)
    names = dict.fromkeys(source.segment(tree) for tree in sorted(found, key=source.span))
    return [name for name in names if name.lower() not in RESERVED and not constant(name)]


class Reader:
    """Makes terms of one source's syntax tree, or points at the place where it cannot."""

    def __init__(
        self, source: spelling.Source, variables: Collection[str], functions: Collection[str]
    ) -> None:
        self.source = source
        self.variables, self.functions = variables, functions
        self.spans: dict[Term, Span] = {}
        self.respelled: dict[str, str] = {}
        self._simple: dict[Term, Term] = {}

    def formula(self, *, claim: bool) -> Formula:
        text, tree = self.source.text, self.source.tree()
        if claim:
            self._refuse_lost_equation(text)
        written = self.condition(tree, ONE, NOUGHT, 0) if claim else self.value(tree, 0)
        unnamed = re.sub(spelling.NAMING, "", text).strip()
        expression = re.sub(r"\w+", lambda name: self.respelled.get(name[0], name[0]), unnamed)
        self.simplified(written, tree)
        return Formula(written, Typed(text, self.spans, expression))

    def _refuse_lost_equation(self, text: str) -> None:
        """A leading "f(x) =" only names what follows. In "exp(x) = y >= 0" it would be a claim."""
        if not (found := re.match(spelling.NAMING, text)):
            return
        name = normalize("NFKC", re.findall(r"\w+", found[0])[0])
        declared = {normalize("NFKC", each) for each in (*self.variables, *self.functions)}
        if name in declared or name.lower() in CALLABLE or constant(name):
            advice = f"Write == for an equation, or leave out the name: {name} is taken."
            raise FormulaError(spelling.pointed("This is ambiguous.", text, found.span(), advice))

    def fail(self, tree: ast.expr, problem: str, advice: str) -> NoReturn:
        raise FormulaError(
            spelling.pointed(problem, self.source.text, self.source.span(tree), advice)
        )

    def simplified(self, term: Term, tree: ast.expr) -> Term:
        """Simplify bottom up, refusing a power or a number before it can grow any further."""
        for sub in walk(term, lambda sub: sub not in self._simple):
            if sub not in self._simple:
                try:
                    simple = rebuilt(sub, [self._simple[arg] for arg in sub.args])
                except TooLarge:
                    simple = num(_LARGEST + 1)
                self._simple[sub] = simple
                for part in (simple, *simple.args):
                    self._refuse_large(part, tree)
        return self._simple[term]

    def _refuse_large(self, term: Term, tree: ast.expr) -> None:
        base, exponent = base_and_exponent(term)
        if abs(exponent) > MOST_EXPONENT:
            self.fail(tree, "The exponent is too large.", f"The limit is {MOST_EXPONENT:,}.")
        if base.op == "num":
            bits = (base.value.height_bits() - 1) * abs(exponent)
            if max(abs(base.value.p), base.value.q) > _LARGEST or bits > _LARGEST.bit_length():
                self.fail(tree, "The number is too long.", f"The limit is {MOST_DIGITS:,} digits.")

    def _deeper(self, tree: ast.expr, depth: int) -> int:
        if depth > MOST_DEPTH:
            self.fail(
                tree, "The formula is nested too deeply.", f"The limit is {MOST_DEPTH} levels."
            )
        return depth + 1

    def value(self, tree: ast.expr, depth: int) -> Term:
        term = self._value(tree, self._deeper(tree, depth))
        # What a name such as tan expands to stands where that name does.
        for sub in walk(term, lambda sub: sub not in self._simple):
            self.spans.setdefault(sub, self.source.span(tree))
        self.simplified(term, tree)
        return term

    def _value(self, tree: ast.expr, depth: int) -> Term:
        match tree:
            case ast.Constant(value=value) if type(value) in (int, float):
                return self._number(tree)
            case ast.Name():
                return self._name(tree)
            case ast.UnaryOp(op=ast.USub()):
                return negated(self.value(tree.operand, depth))
            case ast.UnaryOp(op=ast.UAdd()):
                return self.value(tree.operand, depth)
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                return plain_sum(*self._chain(tree, (ast.Add, ast.Sub), depth))
            case ast.BinOp(op=ast.Mult() | ast.Div()):
                return plain_product(*self._chain(tree, (ast.Mult, ast.Div), depth))
            case ast.BinOp(op=ast.Pow()):
                return self._power(tree, depth)
            case ast.Call(func=ast.Name(), keywords=[]):
                return self._call(tree, depth)
            case ast.Call(func=ast.Constant() | ast.BinOp() | ast.Call() | ast.UnaryOp()):
                self.fail(tree, "A product needs its sign.", "Write * before the bracket.")
            case ast.Call(func=ast.Attribute(attr=name)) if name.lower() in CALLABLE:
                self.fail(tree.func, "A formula is mathematics, not code.", f"Write just {name}.")
            case ast.Tuple():
                advice = "Write decimals with a point, as in 0.5."
                self.fail(tree, "A comma stands outside the arguments of a function.", advice)
            case (
                ast.Compare()
                | ast.BoolOp()
                | ast.IfExp()
                | ast.BinOp(op=ast.BitAnd() | ast.BitOr())
            ):
                self.fail(tree, "A condition stands where a number is needed.", _PIECEWISE)
        self.fail(
            tree,
            "A formula is mathematics, not code.",
            "Use numbers, variables, + - * / ** and functions such as exp and log.",
        )

    def _chain(self, tree: ast.expr, kinds: tuple[type, type], depth: int) -> list[Term]:
        """The operands of a − b + c or a/b*c."""
        first, links = _links(tree, kinds)
        terms = [self.value(first, depth)]
        for link in links:
            term = self.value(link.right, depth)
            if isinstance(link.op, ast.Div):
                term = node("pow", (term, MINUS_ONE))
                self.spans.setdefault(term, self.source.span(link))
            terms.append(negated(term) if isinstance(link.op, ast.Sub) else term)
        return terms

    def _power(self, tree: ast.BinOp, depth: int) -> Term:
        base, exponent = self.value(tree.left, depth), self.value(tree.right, depth)
        if base is E:
            return node("exp", (exponent,))
        simple = self._simple[exponent]
        if simple.op != "num":
            return node("pow", (base, exponent))
        if abs(simple.value) > MOST_EXPONENT:
            self.fail(tree, "The exponent is too large.", f"The limit is {MOST_EXPONENT:,}.")
        # The written exponent stays, times zero, because it too must be defined.
        result = node("pow", (base, simple))
        self.spans.setdefault(result, self.source.span(tree))
        return result if exponent is simple else plain_sum(result, plain_product(NOUGHT, exponent))

    def _number(self, tree: ast.expr) -> Term:
        text = self.source.python(tree)
        scale = text.lower().partition("e")[2]
        if scale and abs(int(scale)) > 2 * MOST_DIGITS:
            self.fail(tree, "The number is too long.", f"The limit is {MOST_DIGITS:,} digits.")
        return num(fmpq(*Fraction(text).as_integer_ratio()))

    def _name(self, tree: ast.Name) -> Term:
        name = self.source.segment(tree)
        if name in self.variables:
            return node("var", (), name)
        if number := constant(name):
            return number
        alike = [v for v in self.variables if v.lower() == name.lower()]
        if len(alike) == 1:
            if re.search(rf"\b{alike[0]}\b", self.source.text):
                advice = f"Write {alike[0]} throughout, or give {name} a range of its own."
                self.fail(tree, f"The formula has both {name} and {alike[0]}.", advice)
            self.respelled[name] = alike[0]
            return node("var", (), alike[0])
        if name.lower() in RESERVED and name.lower() in CALLABLE:
            self.fail(tree, f"{name} is a function.", f"Write {name}(...) with brackets.")
        if all(letter in self.variables for letter in name):
            self.fail(tree, f"Unknown name {name}.", f"For a product, write {'*'.join(name)}.")
        known = f"The variables are {', '.join(self.variables)}. " if self.variables else ""
        self.fail(tree, f"Unknown name {name}.", f"{known}Another needs a range, as a parameter.")

    def _call(self, tree: ast.Call, depth: int) -> Term:
        name = self.source.segment(tree.func)
        lower = "phi" if name == "Φ" else name.lower()
        if name in self.functions and tree.args:
            return node("call", tuple(self.value(arg, depth) for arg in tree.args), name)
        if name in self.variables or lower in self.variables or constant(name):
            hidden = " For the function, rename the variable." if lower in CALLABLE else ""
            self.fail(tree, "A product needs its sign.", f"Write {name}*(...).{hidden}")
        if name == "phi":
            advice = "Write Phi for the distribution function, or exp(-u**2/2)/sqrt(2*pi)."
            self.fail(tree.func, "phi may mean the normal density.", advice)
        if lower not in CALLABLE:
            close = [known for known in CALLABLE if sorted(known) == sorted(lower)]
            hint = f"Did you mean {close[0]}? " if close else ""
            names = ", ".join(CALLABLE).replace("phi", "Phi")
            self.fail(tree.func, f"Unknown function {name}.", f"{hint}The functions are {names}.")
        if lower == "piecewise":
            return self._piecewise(tree, depth)
        args = [self.value(arg, depth) for arg in tree.args]
        if lower in OF_SEVERAL:
            if len(args) < 2:
                self.fail(tree, f"{name} takes two or more arguments.", f"Write {name}(a, b).")
            return OF_SEVERAL[lower](*args)
        if lower == "polygamma":
            orders = {num(n): op for n, op in enumerate(POLYGAMMAS)}
            if len(args) != 2 or args[0] not in orders:
                advice = f"Write {name}(n, u), with n a whole number from 0 to {len(orders) - 1}."
                self.fail(tree, f"{name} takes an order and an argument.", advice)
            return node(orders[args[0]], (args[1],))
        if len(args) != 1:
            advice = "Write decimals with a point, and a logarithm to base b as log(u)/log(b)."
            if lower == "lambertw":
                advice = "Only the principal branch is read."
            self.fail(tree, f"{name} takes one argument.", advice)
        return UNARY[lower](args[0])

    def _piecewise(self, tree: ast.Call, depth: int) -> Term:
        if not tree.args:
            self.fail(tree, "Piecewise has no pieces.", _PIECEWISE)
        self.spans.setdefault(UNDEFINED, self.source.span(tree))
        term = UNDEFINED
        for piece in reversed(tree.args):
            if not isinstance(piece, ast.Tuple) or len(piece.elts) != 2:
                self.fail(piece, "A piece is a value and a condition in brackets.", _PIECEWISE)
            term = self.condition(piece.elts[1], self.value(piece.elts[0], depth), term, depth)
        return term

    def condition(self, tree: ast.expr, then: Term, otherwise: Term, depth: int) -> Term:
        """The term that is `then` where the condition holds. It is tested from left to right."""
        depth = self._deeper(tree, depth)
        match tree:
            case ast.Constant() | ast.Name() if self.source.segment(tree).lower() in (
                "true",
                "false",
            ):
                return then if self.source.segment(tree).lower() == "true" else otherwise
            case ast.UnaryOp(op=ast.Not() | ast.Invert()):
                return self.condition(tree.operand, otherwise, then, depth)
            case ast.BoolOp(op=op, values=parts):
                return self._joined(parts, isinstance(op, ast.And), then, otherwise, depth)
            case ast.BinOp(op=ast.BitAnd() | ast.BitOr() as op):
                first, links = _links(tree, (type(op),))
                parts = [first, *(link.right for link in links)]
                return self._joined(parts, isinstance(op, ast.BitAnd), then, otherwise, depth)
            case ast.Call(func=ast.Name(id="And" | "Or" as name), args=[_, *_], keywords=[]):
                return self._joined(tree.args, name == "And", then, otherwise, depth)
            case ast.Call(func=ast.Name(id="Eq" | "Ne" as name), args=[left, right], keywords=[]):
                return self._compare(
                    [left, right], ["==" if name == "Eq" else "!="], then, otherwise, depth
                )
            case ast.Compare() if all(type(op) in _COMPARISONS for op in tree.ops):
                symbols = [_COMPARISONS[type(op)] for op in tree.ops]
                return self._compare(
                    [tree.left, *tree.comparators], symbols, then, otherwise, depth
                )
        self.fail(tree, "This is not a condition.", "Compare two values, or write True.")

    def _joined(
        self, parts: list[ast.expr], both: bool, then: Term, otherwise: Term, depth: int
    ) -> Term:
        for part in reversed(parts):
            result = self.condition(part, then, otherwise, depth)
            then, otherwise = (result, otherwise) if both else (then, result)
        return result

    def _compare(
        self, operands: list[ast.expr], symbols: list[str], then: Term, otherwise: Term, depth: int
    ) -> Term:
        for operand in operands:
            if isinstance(operand, ast.BinOp) and isinstance(operand.op, ast.BitAnd | ast.BitOr):
                advice = "Put each comparison in brackets: (x > 0) & (w < 1)."
                self.fail(operand, "& and | bind more tightly than a comparison.", advice)
        values = [self.value(operand, depth) for operand in operands]
        for i in reversed(range(len(symbols))):
            seam = plain_sum(values[i], negated(values[i + 1]))
            then = node("if", (seam, then, otherwise), RELATIONS[symbols[i]])
        return then


def _links(tree: ast.expr, kinds: tuple[type, ...]) -> tuple[ast.expr, list[ast.BinOp]]:
    """The first operand of a chain, and its operations in order. A long chain is one level deep."""
    links = []
    while isinstance(tree, ast.BinOp) and isinstance(tree.op, kinds):
        links.append(tree)
        tree = tree.left
    return tree, links[::-1]


_PIECEWISE = "Write Piecewise((value, condition), ..., (value, True))."
