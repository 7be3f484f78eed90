"""Factors side by side: what each function applies to, and how far each sum and slash reaches.

Where two readings are both in use, the formula is refused with both.
"""

import re
from collections.abc import Sequence

from axioms.syntax import tree
from axioms.syntax.latex import functions
from axioms.syntax.latex.binders import Limits
from axioms.syntax.latex.parsing import (
    LETTER,
    ambiguous,
    bare,
    contents,
    fail,
    gap,
    is_comparison,
    letter_of,
    letters,
    mark,
    opening,
    scripted,
    shown,
    walk,
)
from axioms.syntax.latex.reader import Reader
from axioms.syntax.latex.survey import is_binder
from axioms.syntax.latex.tokens import Token, between
from axioms.syntax.tree import NOTHING, Node

_ROUND = ("(", "[", "{")


def _is_numeric(part: Token) -> bool:
    return not any(this.type in ("NAME", "FUNCTION") or this.style for this in walk(part))


class Product:
    """Reads a row of factors and signs of multiplication, from left to right."""

    def __init__(self, reader: Reader, row: Sequence[Token]) -> None:
        self.reader, self.names, self.row, self.at = reader, reader.names, row, 0
        self.indices: list[str] = []  # Of the sums that began in this row.
        self._open: list[str] = []  # And of those that have not ended.

    def read(self) -> Node:
        first = self.at
        factors, signs = [self._unit()], [""]
        while self.at < len(self.row) and not self._rebinds():
            sign = self._take().value if self._next("TIMES") else ""
            negative = self._next("SIGN") and self._take().value == "-"
            start = self.at
            if not sign:
                self._refuse_neighbours(start)
            unit = self._unit(enclosed=sign == "/")
            unit = -unit if negative else unit
            if sign == "/" and self._continues():
                below, beside = shown(self.row[start : self.at]), shown([self.row[self.at]])
                readings = f"/({below} {beside})", rf"/{below} \cdot {beside}"
                ambiguous(self.row[start - 1 : self.at + 1], *readings)
            if sign == "·" and self._are_vectors(self.row[start - 2], self.row[start]):
                factors[-1] = Node("inner", (factors[-1], unit))
            else:
                factors.append(functions.reciprocal(unit) if sign == "/" else unit)
                signs.append(sign)
        span = between(self.row[first], self.row[self.at - 1])
        if "⊙" in signs:
            at = signs.index("⊙") - 1
            plain = all(map(_is_numeric, self.row[first : first + at]))
            if not plain or set(signs[at + 1 :]) != {"⊙"}:
                advice = r"Write brackets, as in (Ax) \odot y or A(x \odot y)."
                tree.refuse("This is ambiguous.", span, advice)
            factors[at:] = [Node("mul", tuple(factors[at:]), None, span)]
        return Node("juxtapose", tuple(factors), None, span) if factors[1:] else factors[0]

    def _next(self, wanted: str) -> bool:
        return self.at < len(self.row) and self.row[self.at].type == wanted

    def _take(self) -> Token:
        self.at += 1
        return self.row[self.at - 1]

    def _continues(self) -> bool:
        """Whether another factor follows with no sign before it."""
        return self.at < len(self.row) and not self._next("TIMES")

    def _are_vectors(self, *factors: Token) -> bool:
        def is_vector(factor: Token) -> bool:
            base, scripts = scripted(factor)
            if opening(base) == "(" and not scripts:
                return any(self.names.axes(part) == 1 for part in walk(base))
            whole = not scripts or letter_of(base).style == "bold"
            return whole and all(mark(s) == "_" for s in scripts) and self.names.axes(base) == 1

        return all(map(is_vector, factors))

    def _rebinds(self) -> bool:
        """A sum ends before another over the same index."""
        at = min(self.at + self._next("TIMES"), len(self.row) - 1)
        below = [s for s in scripted(self.row[at])[1] if mark(s) == "_"]
        if not self._open or not is_binder(self.row[at]):
            return False
        return not below or bool({*letters(*below)[:1]} & {*self._open})

    def _refuse_neighbours(self, at: int) -> None:
        r"""2 3, 2\frac{1}{2}, 1e-3, x2, x'y and \,dx are not meant as products."""
        left, right = self.row[at - 1 : at + 1]
        first, second, base = shown([left]), shown([right]), scripted(right)[0]
        is_number = base.type == "NUMBER" and not base.style
        if left.type == "NUMBER" and not left.style:
            if is_number or (right.type == "fraction" and _is_numeric(right)):
                whole = first + second if is_number else f"{first} + {second}"
                ambiguous([left, right], whole, rf"{first} \cdot {second}")
            if found := re.match(r"[eE]([-+]?\d+)", left.span.text[left.span.end :]):
                readings = rf"{first} \cdot 10^{{{found[1]}}}", rf"{first} \cdot e {found[1]}"
                ambiguous([left, right], *readings)
        if left.type == "NAME" and is_number and not gap(left, right):
            ambiguous([left, right], f"{first}_{{{base.value}}}", rf"{first} \cdot {second}")
        letter, scripts = scripted(left)
        if letter.type in LETTER and scripts and base.type in LETTER:
            is_adjoint = mark(scripts[-1]) == "star" and letter_of(letter).value[0].isupper()
            named = self.names.range_of(self.names.spelling(letter, scripts))
            if (mark(scripts[-1]) == "prime" or is_adjoint) and not named:
                transposed = rf"{shown([letter])}^\top {second}"
                ambiguous([left, right], transposed, rf"{first} \cdot {second}")
        if right.type == "NAME" and right.value == "d" and self.row[at + 1 :]:
            after, before = self.row[at + 1], gap(left, right)
            set_off = "\\" in before or (before and not gap(right, after))
            if set_off and not self.names.find("d") and scripted(after)[0].type in LETTER:
                advice = rf"Leave it out, or write \cdot d \cdot {shown([after])} for a product."
                fail([right, after], "This looks like a differential.", advice)

    def _unit(self, *, enclosed: bool = False) -> Node:
        """One factor, or one function or big operator with what it applies to.

        It is `enclosed` if it is an argument or a divisor.
        """
        if not self._continues():
            fail([self.row[self.at - 1]], "This has no argument.", "Write one after it.")
        factor = self._take()
        if is_binder(factor):
            node = self._bound(factor, enclosed)
        elif function := self._function(self.at - 1):
            node = self._applied(function, factor)
        else:
            return self.reader.factor(*scripted(factor), followed=self._continues())
        return node.at(between(factor, self.row[self.at - 1]))

    def _function(self, at: int) -> str | None:
        after = self.row[at + 1] if at + 1 < len(self.row) else None
        return functions.named(self.names, self.row[at], after)

    def _applied(self, function: str, factor: Token) -> Node:
        own = scripted(factor)[1]
        if function == "indicator" and own and is_comparison(bare(own[0].children[-1])):
            return self.reader.raised(self.reader.indicator([own[0].children[-1]]), own[1:])
        start, name = self.at, shown([factor])
        base, scripts = scripted(self.row[start]) if self._continues() else (factor, [])
        if opening(inner := bare(base)) not in _ROUND or not self._continues():
            return functions.applied(self.reader, function, factor, [self._argument(factor)])
        self._take()
        is_sympys = shown([base]).endswith(r" \right)}")  # It prints a power of the logarithm so.
        if scripts and not is_sympys and function in ("log", "trace", "logdet"):
            whole, bracket = shown([self.row[start]]), shown([base])
            readings = f"{name}({whole})", f"({name}{bracket}){whole[len(bracket) :]}"
            ambiguous([factor, self.row[start]], *readings)
        if function == "indicator" and not own:
            return self.reader.raised(self.reader.indicator(contents(inner)), scripts)
        arguments = [self.reader.value(part) for part in contents(inner)]
        node = functions.applied(self.reader, function, factor, arguments)
        return self.reader.raised(node, scripts)

    def _argument(self, function: Token) -> Node:
        """An argument with no bracket, which ends at the next function or operator."""
        start, name = self.at, shown([function])
        argument, first = self._unit(enclosed=True), self.row[start]
        if first.type == "NUMBER" and self._is_plain(self.at):
            after = self.row[self.at]  # As in \sin 2x and \log 2\pi, but not \ln 2 \, x.
            if scripted(after)[0].type == "NAME" and not gap(first, after).strip():
                argument = Node("juxtapose", (argument, self._unit()))
        is_log = scripted(function)[0].value == "log"
        if is_log and opening(first) == "|" and self.reader.is_determinant(first, argument):
            argument = Node("det", argument.args, None, first.span)
        slash = self._next("TIMES") and self.row[self.at].value == "/"
        if is_binder(first) or self._function(start):
            last = self.row[self.at - 1]
            is_raised = opening(scripted(last)[0]) in _ROUND and last.type == "factor"
            if is_raised and scripted(function)[0].value == "log" and not is_binder(first):
                whole, base = shown(self.row[start : self.at]), shown([first, scripted(last)[0]])
                readings = f"{name}({whole})", f"({name} {base}){whole[len(base) :]}"
                ambiguous([function, last], *readings)
            return argument
        is_coefficient = _is_numeric(first) and self.at == start + 1
        goes_on = self._continues() and (is_coefficient or is_binder(self.row[self.at]))
        if self._is_plain(self.at + slash) or goes_on:
            end = len(self.row) if goes_on else self.at + slash + 1
            near, far = shown(self.row[start : self.at]), shown(self.row[self.at : end])
            readings = f"{name}({near} {far})", f"{name}({near}) {far}"
            ambiguous([function, self.row[end - 1]], *readings)
        return argument

    def _is_plain(self, at: int) -> bool:
        """Whether a factor stands here that begins no function and no sum."""
        present = at < len(self.row) and self.row[at].type not in ("TIMES", "big")
        return present and not self._function(at)

    def _bound(self, operator: Token, enclosed: bool) -> Node:
        """A sum, a product or an extremum, which reaches to the next + or −."""
        kind, start, outer = scripted(operator)[0].value, self.at, list(self.names.bound)
        found = Limits(self.reader, operator, self.row[start:])
        own = [run.index for run in found.runs]
        if kind in ("max", "min") and not {*own} <= {*found.used}:
            advice = "Give the function that is optimised, or list the values in braces."
            fail([operator], "An extremum over a variable cannot be read.", advice)
        self.names.bound += own
        self.indices += own
        self._open += own
        guards = [self.reader.condition(guard) for guard in found.guards]
        body = self.read()
        self.names.bound, self._open = outer, self._open[: -len(own)]
        if enclosed or kind != "sum":
            self._refuse_tail(start, own)
        body = -body if operator.children[-1].value == "-" else body
        guard = Node("and", tuple(guards)) if guards[1:] else guards[0] if guards else NOTHING
        for run in reversed(found.runs):
            body, guard = tree.binder(kind, run.index, body, run.low, run.high, guard), NOTHING
        return body

    def _refuse_tail(self, start: int, own: list[str]) -> None:
        r"""In \prod_i x_i / n, the last factor may be inside or outside."""
        row = self.row[start : self.at]
        last = max((at for at, part in enumerate(row) if {*own} & {*letters(part)}), default=-1)
        if 0 <= last < len(row) - 1 and not is_binder(row[last]):
            near, far = shown(self.row[start - 1 : start + last + 1]), shown(row[last + 1 :])
            inside = f"{shown([self.row[start - 1]])} ({shown(row)})"
            ambiguous([self.row[start - 1], row[-1]], inside, f"({near}) {far}")
