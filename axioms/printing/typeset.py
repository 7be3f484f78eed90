"""A term in Unicode text and in LaTeX, exactly as it is built. Nothing here reorders or cancels."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from flint import fmpq

from axioms.atoms import FORMS
from axioms.kernel.signs import RELATIONS
from axioms.kernel.terms import HALF, MINUS_ONE, ONE, Term, node, num, walk
from axioms.printing import numbers, tex
from axioms.printing.conditions import TRUE, pieces
from axioms.printing.matrices import Notation
from axioms.printing.parts import rivals_of, shared, split_sign

RELATION = {
    signs: {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}.get(symbol, symbol)
    for symbol, signs in RELATIONS.items()
}
_LONGEST_RUN = 5
UNBROKEN = 48  # The widest fraction, root or bracket, in characters. TeX cannot break them.
# How tightly an operation binds. A sum over an index is open to the right.
_SUM, _OPEN, _PRODUCT, _POWER, _ATOM = range(5)
_BINDERS = {
    "sum": ("Σ", r"\sum"),
    "prod": ("Π", r"\prod"),
    "max": ("max", r"\max"),
    "min": ("min", r"\min"),
}
_OPERATORS = {
    "trace": ("tr", r"\operatorname{tr}"),
    "determinant": ("det", r"\det"),
    "logdet": ("log det", r"\log\det"),
    "eigvalsh": ("λ", r"\lambda"),
    "svdvals": ("σ", r"\sigma"),
}
_RAISED = str.maketrans("0123456789nmdkp×", "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿᵐᵈᵏᵖˣ")
_ORDERS = {"fro": "F", "nuc": "*", "inf": "∞"}
_LOWERED = dict(zip("0123456789+−ijklmnprs", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₗₘₙₚᵣₛ", strict=True))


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
    tall = inner.height > 1 or re.search(r"\\(sum|prod)_", inner.latex)
    if tall or left in inner.latex:
        sizes = (r"\left", r"\right") if tall and inner.width <= UNBROKEN else (r"\bigl", r"\bigr")
    ends = (r"\lvert ", r"\rvert ") if left == "|" else (tex.maths(left), tex.maths(right))
    source = f"{sizes[0]}{ends[0]}{inner.latex}{sizes[1]}{ends[1]}"
    return Printed(f"{left}{inner.text}{right}", source, inner.width + 2, inner.height)


def _at_least(level: int, part: Printed) -> Printed:
    return part if part.level >= level else _fenced(part)


def _listed(parts: Sequence[Printed]) -> Printed:
    return joined([each for part in parts for each in (", ", part)][1:])


def _lowered(base: Printed, places: Sequence[Printed], otherwise: str = "[%s]") -> Printed:
    """With a subscript, which is in brackets in text if Unicode lacks one of its characters."""
    letters = all(len(place.text) == 1 and place.text.isalpha() for place in places)
    below = joined(places) if letters else _listed(places)
    small = [_LOWERED.get(c, "") for c in below.text.replace(" ", "")]
    if below.text in ("max", "min"):
        small, otherwise = [""], "%s"
    text = "".join(small) if all(small) else otherwise % _listed(places).text
    return Printed(
        base.text + text, f"{base.latex}_{{{below.latex}}}", base.width + below.width, base.height
    )


def _vector(entries: Sequence[Printed]) -> Printed:
    """A long run of equal entries is counted."""
    parts: list[Printed] = []
    for each, run in groupby(entries):
        if (count := len(list(run))) <= _LONGEST_RUN:
            parts += [each] * count
        else:
            source = rf"\underbrace{{{each.latex}, \ldots, {each.latex}}}_{{{count}}}"
            parts.append(Printed(f"{each.text} ({count} times)", source, 2 * each.width + 5))
    return _fenced(_listed(parts))


def _matrix(rows: Sequence[Term], printer: Printer) -> Printed:
    cells = [list(map(printer, row.args)) for row in rows]
    text = ", ".join(f"[{_listed(row).text}]" for row in cells)
    body = r" \\ ".join(" & ".join(f"{{}}{cell.latex}" for cell in row) for row in cells)
    width = sum(max(cell.width for cell in column) + 2 for column in zip(*cells, strict=True))
    height = sum(max(cell.height for cell in row) for row in cells)
    columns = "c" * len(cells[0])
    source = rf"\left(\begin{{array}}{{{columns}}}{body}\end{{array}}\right)"
    return Printed(f"[{text}]", source, width, height)


def _chained(term: Term) -> list[Term]:
    return [t for arg in term.args for t in _chained(arg)] if term.op == "matmul" else [term]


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
    return joined(
        [_number(fmpq(value.p)), "/", _number(fmpq(value.q))], _PRODUCT if value > 0 else _SUM
    )


class Printer:
    """`names` are all those on the page, none of which another symbol may look like."""

    def __init__(self, names: Collection[str] = ()) -> None:
        self._euler = "e" not in names
        self._letters = tex.distinct(names)
        self._names, self._notation = set(names), Notation(names, numpy=False)
        self._known: dict[Term, Printed] = {}

    def __call__(self, term: Term) -> Printed:
        if term not in self._known:
            term = shared(self._notation(term) if term.indexed else term, self._names)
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
                text = "λ" if term.value == "lambda" and "λ" not in self._names else term.value
                return Printed(text, letter, len(text))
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
            case "where":
                whole, *named = map(self, term.args)
                return joined([whole, _words(" (where "), _listed(named), _words(")")])
        return self._of_arrays(term) or self._of_sets(term) or self._call(term)

    def _of_arrays(self, term: Term) -> Printed | None:
        parts = list(map(self, term.args))
        match term.op, parts:
            case "items", _:
                return _matrix(term.args, self) if term.args[0].op == "items" else _vector(parts)
            case "label", _:
                return literal(term.value)
            case "at", [_, *places] if term.args[0].op in ("eigvalsh", "svdvals"):
                letter = Printed(*_OPERATORS[term.args[0].op], 1)
                return joined(
                    [_lowered(letter, places), _fenced(self(term.args[0].args[0]))], _ATOM
                )
            case "at", [array, *places]:
                plain = term.args[0].op == "var" and "_" not in array.latex
                return _lowered(array if plain else _fenced(array), places)
            case "over", _:
                return self._binder(term)
            case "every", [chain, *indices]:
                return joined([chain, _words(" for every "), _listed(indices)])
            case "matmul", _:
                return self._side_by_side(term)
            case "inner", _:
                return _fenced(_listed(parts), "⟨", "⟩")
            case "transpose" | "inv", [array]:
                base, marks = (
                    _at_least(_ATOM, array),
                    ("ᵀ", r"\top") if term.op == "transpose" else ("⁻¹", "-1"),
                )
                return Printed(
                    base.text + marks[0],
                    f"{base.latex}^{{{marks[1]}}}",
                    base.width + 1,
                    base.height,
                    _POWER,
                )
            case "norm", [array, *order]:
                return _lowered(
                    _fenced(array, "‖", "‖"), order or [literal(_ORDERS[term.value])], "_%s"
                )
            case "ones" | "eye", _:
                bold = Printed(
                    *(("𝟏", r"\mathbf{1}") if term.op == "ones" else ("𝐈", r"\mathbf{I}")), 1
                )
                return literal("I") if term.op == "eye" and "I" not in self._names else bold
            case name, [matrix] if name in _OPERATORS:
                return joined([Printed(*_OPERATORS[name], 3), _fenced(matrix)], _ATOM)
        return None

    def _binder(self, term: Term) -> Printed:
        (kind, spans), (body, index, low, high, *guards) = term.value, map(self, term.args)
        if kind == "table":
            rows = _fenced(body)
            source = f"{rows.latex}_{{{index.latex}=1}}^{{{high.latex}}}"
            return Printed(
                f"{rows.text}[{index.text} = 1..{high.text}]",
                source,
                rows.width + 3,
                rows.height,
                _POWER,
            )
        letter, command = _BINDERS[kind]
        run = [joined([index, " = ", low, "..", high])] * (not spans) + guards
        text = f"{letter}[{_listed(run).text}]" if run else _lowered(literal(letter), [index]).text
        below, above = f"{index.latex}={low.latex}", f"^{{{high.latex}}}"
        if kind in ("max", "min"):
            below, above = index.latex if spans else rf"1 \le {index.latex} \le {high.latex}", ""
        if guards:
            rows_ = r" \\ ".join([below, *(guard.latex for guard in guards)])
            below = rf"\substack{{{rows_}}}"
        head = Printed(f"{text} ", f"{command}_{{{below}}}{above} ", 5)
        return joined([head, _at_least(_OPEN, body)], _OPEN)

    def _side_by_side(self, term: Term) -> Printed:
        factors = _chained(term)
        parts = [_at_least(_POWER, self(t)) for t in factors]
        names = [sub.value for t in factors for sub in walk(t) if sub.op in ("var", "call")]
        close = all(len(name) == 1 for name in names) and "".join(names) not in self._names
        gap = Printed("" if close else "·", r"\," * (not close), 0)
        return joined([each for part in parts for each in (gap, part)][1:], _PRODUCT)

    def _of_sets(self, term: Term) -> Printed | None:
        match term.op, list(map(self, term.args)):
            case "in", [member, among]:
                return joined([member, " ∈ ", among])
            case "infinity" | "reals", _:
                return literal("∞" if term.op == "infinity" else "ℝ")
            case "interval", _ if all(split_sign(end)[1].op == "infinity" for end in term.args):
                return literal("ℝ")
            case "interval", [low, high]:
                return joined([term.value[0], low, ", ", high, term.value[1]], _ATOM)
            case "places", [length]:
                return joined(["{1, …, ", length, "}"], _ATOM)
            case "shaped", [among, *lengths]:
                shape = joined([p for n in lengths for p in ("×", _at_least(_PRODUCT, n))][1:])
                text = shape.text.translate(_RAISED)
                text = text if re.fullmatch("[⁰¹²³⁴-⁹ⁿᵐᵈᵏᵖˣ]+", text) else f"^({shape.text})"
                return Printed(
                    among.text + text,
                    f"{among.latex}^{{{shape.latex}}}",
                    among.width + shape.width,
                    1,
                    _POWER,
                )
        return None

    def _sum(self, term: Term) -> Printed:
        parts: list[Printed | str] = [self(term.args[0])]
        for negative, size in map(split_sign, term.args[1:]):
            bare = not negative and size.op == "add" and not self(size).text.startswith("−")
            parts += [" − " if negative else " + ", _at_least(_SUM if bare else _OPEN, self(size))]
        return joined(parts)

    def _product(self, term: Term) -> Printed:
        negative, size = split_sign(term)
        if negative:
            return joined(["−", _at_least(_OPEN, self(size))])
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
        plain = ("num", "matmul") if sum(t.op == "matmul" for t in factors) == 1 else ("num",)
        levels = [_PRODUCT if t.op in plain else _POWER for t in factors]
        levels[-1] = _OPEN if self(factors[-1]).level == _OPEN else levels[-1]
        parts = [_at_least(level, self(t)) for level, t in zip(levels, factors, strict=True)]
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
        return joined(row, min(levels[-1], _PRODUCT))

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
        inner = _listed(list(map(self, args)))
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
