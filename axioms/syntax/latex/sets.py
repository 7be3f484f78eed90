"""Intervals, and the sets ℝⁿ₊, [0, 1]ⁿ and 𝕊ⁿ₊₊."""

from typing import NoReturn

from axioms.syntax import tree
from axioms.syntax.latex.parsing import bare, fail, items, mark, opening, scripted
from axioms.syntax.latex.reader import Reader
from axioms.syntax.latex.tokens import Token
from axioms.syntax.tree import INF, Declared, Range

_ZERO = tree.number(0)
_REALS = Range(-INF, INF, True, True)
_POSITIVE, _NONNEGATIVE = Range(_ZERO, INF, True, True), Range(_ZERO, INF, False, True)
_NEGATIVE, _NONPOSITIVE = Range(-INF, _ZERO, True, True), Range(-INF, _ZERO, True, False)
# By the sorted scripts. As is usual, ℝ₊ has 0 and ℝ⁺ lacks it.
_HALVES = {
    "": _REALS,
    **dict.fromkeys(["_plus", "_nonnegative", "^nonnegative", "^plus _0"], _NONNEGATIVE),
    **dict.fromkeys(["^plus", "_positive", "^positive", "^star _plus", "^plus _star"], _POSITIVE),
    **dict.fromkeys(["_minus", "_nonpositive"], _NONPOSITIVE),
    **dict.fromkeys(["^minus", "_negative", "^star _minus"], _NEGATIVE),
}
_CONES = {"": "symmetric", "_plus": "psd", "_positive": "pd"}


def read_set(reader: Reader, phrase: Token) -> tuple[Range, Declared]:
    """The range of each entry, and the shape and structure."""
    base, scripts = scripted(bare(phrase))
    sizes = [bare(script.children[-1]) for script in scripts if mark(script) == "^"]
    shape = tuple(length for size in sizes for length in _lengths(size))
    marks = [script.children for script in scripts if mark(script) != "^"]
    key = " ".join(sorted(m[0].style + m[0].value + "".join(t.value for t in m[1:]) for m in marks))
    is_set = base.type == "SET" or base.style == "bold"
    if is_set and base.value == "R" and key in _HALVES:
        return _HALVES[key], Declared(shape)
    if is_set and base.value == "S" and key in _CONES and len(shape) == 1:
        return _REALS, Declared(shape * 2, structure=_CONES[key])
    if opening(base) not in ("(", "[") or len(items(base)) != 2 or marks:
        _refuse(phrase)
    if base.children[2].value not in ")]":
        _refuse(phrase)
    low, high = map(reader.value, items(base))
    return Range(low, high, opening(base) == "(", base.children[2].value == ")"), Declared(shape)


def _lengths(size: Token) -> list[int | str]:
    row = size.children if size.type == "product" else [size]
    if any(sign.value != "*" for sign in row[1::2]):
        _refuse(size)
    return [
        part.value
        if part.type == "NAME"
        else int(part.value)
        if part.value.isdecimal() and int(part.value)
        else _refuse(size)
        for part in row[::2]
    ]


def _refuse(phrase: Token) -> NoReturn:
    advice = r"Write an interval such as [0, \infty), or \mathbb{R}^n_+ or \mathbb{S}^n_{++}."
    fail([phrase], "Cannot read this set.", advice)
