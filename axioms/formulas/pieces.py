"""Formula text under construction. Its arithmetic only writes, so nothing cancels or is rounded."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

from axioms.errors import FormulaError
from axioms.formulas.parser import MOST_DIGITS
from axioms.formulas.spelling import MOST_CHARACTERS

JOINED, COMPARISON, SUM, PRODUCT, POWER, ATOM = range(6)  # From the loosest binding.
_TYPED_DIGITS, _SMALL_DENOMINATOR = 14, 10_000


@dataclass(frozen=True, eq=False)
class Piece:
    """Text, and how tightly its last operation binds.

    `vector` marks a term in x[i] that stands for a whole vector, whose length n is left open.
    """

    text: str
    level: int = ATOM
    vector: bool = False

    def __post_init__(self) -> None:
        if len(self.text) > MOST_CHARACTERS:
            raise FormulaError(
                "Written out, the formula is too long. Shorten it: the limit is "
                f"{MOST_CHARACTERS:,} characters."
            )

    @property
    def is_condition(self) -> bool:
        return self.level <= COMPARISON

    def within(self, level: int) -> str:
        """The text, in brackets if it binds less tightly than `level`."""
        return self.text if self.level >= level else f"({self.text})"

    def __add__(self, other: Any) -> Any:
        return _operate(_plus, self, other)

    def __radd__(self, other: Any) -> Any:
        # Python's sum begins with this 0.
        return value(self) if type(other) is int and not other else _operate(_plus, other, self)

    def __sub__(self, other: Any) -> Any:
        return _operate(_minus, self, other)

    def __rsub__(self, other: Any) -> Any:
        return _operate(_minus, other, self)

    def __mul__(self, other: Any) -> Any:
        return _operate(_times, self, other)

    def __rmul__(self, other: Any) -> Any:
        return _operate(_times, other, self)

    def __truediv__(self, other: Any) -> Any:
        return _operate(_over, self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return _operate(_over, other, self)

    def __pow__(self, other: Any) -> Any:
        return _operate(_raised, self, other)

    def __rpow__(self, other: Any) -> Any:
        return _operate(_raised, other, self)

    def __neg__(self) -> Piece:
        return _made(f"-{_factor(value(self))}", PRODUCT, self)

    def __pos__(self) -> Piece:
        return self

    def __abs__(self) -> Piece:
        return call("Abs", self)

    def __bool__(self) -> NoReturn:
        raise FormulaError(
            f"Python's if, and, or and not cannot test {self.text:.60}, which has no one value.\n"
            "Write np.where(condition, a, b), and join conditions as (0 < x) & (x < 1)."
        )


def _made(text: str, level: int, *parts: Piece) -> Piece:
    # A part's class is kept, since a traced value has more operators.
    kind = next((type(part) for part in parts if type(part) is not Piece), Piece)
    return kind(text, level, any(part.vector for part in parts))


def _operate(operation: Callable[[Piece, Piece], Piece], left: Any, right: Any) -> Any:
    if not all(isinstance(side, Piece | numbers.Real) for side in (left, right)):
        return NotImplemented
    return operation(value(left), value(right))


def _factor(piece: Piece) -> str:
    return f"({piece.text})" if piece.text[0] == "-" else piece.within(PRODUCT)


def _plus(a: Piece, b: Piece) -> Piece:
    joint = f"- {b.text[1:]}" if b.text[0] == "-" else f"+ {b.text}"
    return _made(f"{a.text} {joint}", SUM, a, b)


def _minus(a: Piece, b: Piece) -> Piece:
    return _made(f"{a.text} - {_factor(b)}", SUM, a, b)


def _times(a: Piece, b: Piece) -> Piece:
    return _made(a.within(PRODUCT) + re.sub(r"^\*1/", "/", f"*{_factor(b)}"), PRODUCT, a, b)


def _over(a: Piece, b: Piece) -> Piece:
    return _made(f"{a.within(PRODUCT)}/{b.within(POWER)}", PRODUCT, a, b)


def _raised(a: Piece, b: Piece) -> Piece:
    if a.text == E.text:
        return call("exp", b)
    return _made(f"{a.within(ATOM)}**{b.within(ATOM)}", POWER, a, b)


E, PI, TRUE = Piece("exp(1)"), Piece("pi"), Piece("True", COMPARISON)
_NAMED_FLOATS = {math.pi: PI, math.e: E, math.tau: Piece("2*pi", PRODUCT)}


def lift(given: Any) -> Piece:
    """A piece or a number as a piece."""
    given = getattr(given, "piece", given)
    if isinstance(given, Piece):
        return given
    if isinstance(given, bool) or type(given).__name__ == "bool":  # NumPy's is no subclass.
        return Piece(str(given), COMPARISON)
    if not isinstance(given, numbers.Real):
        raise FormulaError(f"A formula needs a real number where it has {given!r:.60}.")
    if given < 0:
        return -lift(-given)
    if not isinstance(given, numbers.Rational):
        return _float(given)
    if max(int(given.numerator), int(given.denominator)) > 10**MOST_DIGITS:
        raise FormulaError(f"A number is too long. The limit is {MOST_DIGITS:,} digits.")
    return Piece(str(given), ATOM if given.denominator == 1 else PRODUCT)


def _float(number: Any) -> Piece:
    """The shortest decimal that reads back as the float: 0.1 is 1/10.

    One that fills all its digits was computed and not typed. It is read as π, e or a simple
    fraction if it is within a few roundings of one.
    """
    if not math.isfinite(number):
        raise FormulaError(f"A formula has the number {number}. Its numbers must be finite.")
    text = str(abs(number)).removesuffix(".0")
    if len(re.sub(r"e.*|\.", "", text).strip("0")) <= _TYPED_DIGITS:
        return Piece(text)
    simple = Fraction(text).limit_denominator(_SMALL_DENOMINATOR)
    if simple.denominator > 1 and abs(simple - Fraction(text)) <= 4 * math.ulp(number):
        return lift(simple)
    return _NAMED_FLOATS.get(number, Piece(text))


def value(given: Any) -> Piece:
    """A piece as a number. A condition counts as 1 where it holds, and 0 elsewhere."""
    piece = lift(given)
    return piecewise([(1, piece), (0, TRUE)]) if piece.is_condition else piece


def condition(given: Any) -> Piece:
    if not (piece := lift(given)).is_condition:
        raise FormulaError(f"{piece.text:.60} is not a condition. Compare two values.")
    return piece


def call(function: str, *arguments: Any) -> Piece:
    parts = [value(argument) for argument in arguments]
    return _made(f"{function}({', '.join(part.text for part in parts)})", ATOM, *parts)


def compare(operands: Sequence[Any], symbols: Sequence[str]) -> Piece:
    """A comparison, or a chain such as a < b <= c."""
    first, *rest = parts = [value(operand) for operand in operands]
    links = (f" {symbol} {part.text}" for symbol, part in zip(symbols, rest, strict=True))
    return _made(first.text + "".join(links), COMPARISON, *parts)


def joined(symbol: str, conditions: Iterable[Any]) -> Piece:
    """The conditions joined by & or |."""
    parts = [condition(part) for part in conditions]
    text = f" {symbol} ".join(part.within(ATOM) for part in parts)
    return _made(text, JOINED, *parts) if len(parts) > 1 else parts[0]


def negated(given: Any) -> Piece:
    return _made(f"~({condition(given).text})", JOINED, lift(given))


def piecewise(cases: Iterable[tuple[Any, Any]]) -> Piece:
    pairs = [(value(then), condition(when)) for then, when in cases]
    text = ", ".join(f"({then.text}, {when.text})" for then, when in pairs)
    return _made(f"Piecewise({text})", ATOM, *(part for pair in pairs for part in pair))


def extreme(function: str, entries: Iterable[Any]) -> Piece:
    """Max or Min of one or more numbers."""
    parts = [value(entry) for entry in entries]
    if any(part.vector for part in parts) and len(parts) == 1:
        raise FormulaError(f"{function} over a vector of any length cannot be written. Fix n.")
    return call(function, *parts) if len(parts) != 1 else parts[0]


def _chained(
    operation: Callable[[Piece, Piece], Piece], entries: Iterable[Any], empty: int
) -> Piece:
    """Entries are taken one at a time, so that a formula past the limit is refused early."""
    parts = map(value, entries)
    return reduce(operation, parts, next(parts, lift(empty)))


def total(entries: Iterable[Any]) -> Piece:
    return _chained(_plus, entries, 0)


def product(entries: Iterable[Any]) -> Piece:
    return _chained(_times, entries, 1)


def summed(term: Piece, index: str = "i", first: str = "1", last: str = "n") -> Piece:
    return type(term)(f"Sum({value(term).text}, ({index}, {first}, {last}))")
