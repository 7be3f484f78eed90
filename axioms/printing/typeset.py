"""A term in Unicode text and in LaTeX, exactly as it is built. Nothing here reorders or cancels."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from flint import fmpq

from axioms.atoms import FORMS
from axioms.kernel.signs import RELATIONS
from axioms.kernel.terms import HALF, MINUS_ONE, ONE, Term, node, num, walk
from axioms.printing import numbers, tex
from axioms.printing.conditions import TRUE, pieces
from axioms.printing.parts import rivals_of, split_sign

RELATION = {
    signs: {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}.get(symbol, symbol)
    for symbol, signs in RELATIONS.items()
}
UNBROKEN = 48  # The widest fraction, root or bracket, in characters. TeX cannot break them.
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


@dataclass(frozen=True)
class Printed:
    """`width` is that of the LaTeX, roughly in characters, and `height` counts its stacked rows."""

    text: str
    latex: str
    width: int
    height: int = 1
    level: int = _ATOM


def literal(source: str, level: int = _ATOM) -> Printed:
    return Printed(source, tex.maths(source), len(source), 1, level)


def joined(parts: Sequence[Printed | str], level: int = _SUM) -> Printed:
    """Parts side by side. A string is mathematics in Unicode."""
    all_ = [literal(part) if isinstance(part, str) else part for part in parts]
    # A space after a command such as \alpha keeps the next letter out of its name.
    source = "".join(re.sub(r"\\[A-Za-z]+$", r"\g<0> ", part.latex) for part in all_)
    height = max((part.height for part in all_), default=1)
    width = sum(part.width for part in all_)
    return Printed("".join(part.text for part in all_), tex.tidied(source), width, height, level)


def _words(text: str) -> Printed:
    return Printed(text, rf"\text{{{text}}}\allowbreak ", len(text))


def _fenced(inner: Printed, left: str = "(", right: str = ")") -> Printed:
    sizes = ("", "")
    if inner.height > 1 or left in inner.latex:
        tall = inner.height > 1 and inner.width <= UNBROKEN
        sizes = (r"\left", r"\right") if tall else (r"\bigl", r"\bigr")
    ends = (r"\lvert ", r"\rvert ") if left == "|" else (tex.maths(left), tex.maths(right))
    source = f"{sizes[0]}{ends[0]}{inner.latex}{sizes[1]}{ends[1]}"
    return Printed(f"{left}{inner.text}{right}", source, inner.width + 2, inner.height)


def _at_least(level: int, part: Printed) -> Printed:
    return part if part.level >= level else _fenced(part)


def _factors(term: Term) -> tuple[list[Term], list[Term]]:
    """Those above the line and those below."""
    if term.op == "mul":
        pairs = [_factors(arg) for arg in term.args]
        return [t for top, _ in pairs for t in top], [t for _, bottom in pairs for t in bottom]
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].value < 0:
        base, exponent = term.args
        if exponent is not MINUS_ONE:
            return [], [node("pow", (base, num(-exponent.value)))]
        top, bottom = _factors(base)
        return [], [base] if bottom else top or [ONE]
    return [term] * (term is not ONE), []


def _number(value: fmpq) -> Printed:
    if not value or (value.q == 1 and abs(value) < 10**7) or numbers.significand(value):
        text = numbers.decimal(value)
        head, dot, power = text.partition("·")
        source = tex.maths(text) if len(head) < 30 else tex.digits(head) + tex.maths(dot + power)
        level = (
            _SUM if value < 0 else _PRODUCT if dot else _ATOM if text[-1].isdecimal() else _POWER
        )
        return Printed(text, source.replace("−", "-"), len(text), 1, level)
    return joined([_number(fmpq(value.p)), "/", _number(fmpq(value.q))], int(value > 0))


class Printer:
    """`names` are all those on the page, none of which another symbol may look like."""

    def __init__(self, names: Collection[str] = ()) -> None:
        self._euler = "e" not in names
        self._letters = tex.distinct(names)
        self._known: dict[Term, Printed] = {}

    def __call__(self, term: Term) -> Printed:
        for sub in walk(term, lambda sub: sub not in self._known):
            if sub not in self._known:
                self._known[sub] = self._print(sub)
        return self._known[term]

    def _print(self, term: Term) -> Printed:
        match term.op:
            case "num":
                return _number(term.value)
            case "var":
                letter = self._letters.get(term.value) or tex.name(term.value)
                return Printed(term.value, letter, len(term.value))
            case "pi":
                return literal("π")
            case "add":
                return self._sum(term)
            case "mul":
                return self._product(term)
            case "pow":
                return self._power(term) if _factors(term)[0] else self._product(term)
            case "abs":
                return _fenced(self(term.args[0]), "|", "|")
            case "if":
                return self._branches(term)
            case "chain":
                links = zip(term.value, term.args[1:], strict=True)
                rest = (p for sign, t in links for p in (f" {RELATION[RELATIONS[sign]]} ", self(t)))
                return joined([self(term.args[0]), *rest])
            case "and" | "or" | "implies":
                return self._connected(term)
        return self._call(term)

    def _sum(self, term: Term) -> Printed:
        parts: list[Printed | str] = [self(term.args[0])]
        for negative, size in map(split_sign, term.args[1:]):
            bare = not negative and size.op == "add" and not self(size).text.startswith("−")
            parts += [" − " if negative else " + ", _at_least(int(not bare), self(size))]
        return joined(parts)

    def _product(self, term: Term) -> Printed:
        negative, size = split_sign(term)
        if negative:
            return joined(["−", _at_least(_PRODUCT, self(size))])
        if size is not term:
            return self(size)
        top, bottom = _factors(term)
        above = self._row(top)
        if not bottom:
            return above
        below = self._row(bottom)
        flat = joined([_at_least(_PRODUCT, above), "/", _at_least(_POWER, below)], _PRODUCT)
        width = max(above.width, below.width) + 1
        if width > UNBROKEN:
            return replace(flat, latex=flat.latex.replace("/", r"/\allowbreak "))
        if flat.height == 1 and flat.width < (14 if all(t.op == "num" for t in bottom) else 7):
            return flat
        source = rf"\frac{{{above.latex}}}{{{below.latex}}}"
        return Printed(flat.text, source, width, above.height + below.height, _PRODUCT)

    def _row(self, factors: list[Term]) -> Printed:
        if len(factors) < 2:
            return self(factors[0] if factors else ONE)
        parts = [_at_least(_PRODUCT if t.op == "num" else _POWER, self(t)) for t in factors]
        long = sum(part.width for part in parts) > UNBROKEN
        row = [parts[0]]
        for before, after in pairwise(parts):
            numeric = re.fullmatch(r"[\d.]+", before.text)
            close = (numeric and re.match(r"\(|(?![eE])[^\W\d_](?![A-Za-z_\d(])", after.text)) or (
                before.text[0] == after.text[0] == "("
            )
            gap = (
                r"\cdot "
                if after.text[0].isdigit()
                else r"\," * ("mathit" in before.latex + after.latex)
            )
            row += [Printed("" if close else "·", gap + r"\allowbreak " * long, 0), after]
        return joined(row, _PRODUCT)

    def _power(self, term: Term) -> Printed:
        base, exponent = map(self, term.args)
        if term.args[1] is HALF:
            text = f"sqrt({base.text})"
            if base.width > UNBROKEN - 8:
                return replace(self._raised(_fenced(base), literal("1/2")), text=text)
            return Printed(text, rf"\sqrt{{{base.latex}}}", base.width + 2, base.height)
        if term.args[1].op == "num" and 1 < term.args[1].value.q <= 16:
            exponent = literal(str(term.args[1].value), _PRODUCT)
        stacked = term.args[0].op == "exp" and self._euler
        return self._raised(_fenced(base) if stacked else _at_least(_ATOM, base), exponent)

    def _raised(self, base: Printed, exponent: Printed) -> Printed:
        bracketed = _at_least(_ATOM, exponent)
        whole = exponent.text.isdecimal()
        text = base.text + (numbers.raised(exponent.text) if whole else f"^{bracketed.text}")
        if exponent.width > UNBROKEN // 2:
            source = rf"{base.latex}\mathbin{{\hat{{\ }}}}{bracketed.latex}"
            return Printed(text, source, base.width + bracketed.width + 2, exponent.height, _POWER)
        width = base.width + (2 * exponent.width + 2) // 3
        return Printed(text, f"{base.latex}^{{{exponent.latex}}}", width, base.height, _POWER)

    def _call(self, term: Term) -> Printed:
        args = rivals_of(term) if term.op == "max" else list(term.args)
        inner = joined([part for arg in args for part in (", ", self(arg))][1:])
        fenced = _fenced(inner)
        if term.op == "exp" and self._euler:
            if args == [ONE]:
                return literal("e")
            if inner.height == 1 and inner.width <= 16 and "e^" not in inner.latex:
                return replace(
                    self._raised(literal("e"), inner), text=f"exp{fenced.text}", level=_ATOM
                )
        if (name := term.value or term.op) in FORMS:
            form, brackets = FORMS[name], r"\left(%s\right)"
            text, whole = form.text % inner.text, form.latex.replace(brackets, "%s")
            source = whole % (inner if whole == form.latex else fenced).latex
        else:
            plain = len(name) == 1 or name == "Phi"
            head = tex.name(name) if plain else rf"\operatorname{{{tex.words(name)}}}"
            text, source = name + fenced.text, head + fenced.latex
        return Printed(text, source, len(text) - len(inner.text) + inner.width, inner.height)

    def _connected(self, term: Term) -> Printed:
        if not term.args:
            return literal("0 = 0" if term is TRUE else "0 ≠ 0")
        parts = (self(t) if t.op == "chain" else _fenced(self(t)) for t in term.args)
        return joined([each for part in parts for each in (_words(f" {term.op} "), part)][1:])

    def _branches(self, term: Term) -> Printed:
        """The first row whose condition holds gives the value."""
        rows = [
            (self(t), _words("otherwise") if test is TRUE else joined([_words("if "), self(test)]))
            for t, test in pieces(term)
        ]
        listed = [part for value, test in rows for part in ("; ", value, _words(" "), test)]
        flat = _fenced(joined(listed[1:]), "{", "}")
        width = max(value.width for value, _ in rows) + max(test.width for _, test in rows) + 4
        if width > UNBROKEN + 6 or len(rows) > 8:
            return flat
        body = r" \\ ".join(f"{{}}{value.latex} & {test.latex}" for value, test in rows)
        source = rf"\begin{{cases}}{body}\end{{cases}}"
        return Printed(flat.text, source, width, sum(value.height for value, _ in rows) + 1)
