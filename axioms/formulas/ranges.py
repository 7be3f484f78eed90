"""Intervals as people type them."""

import re
from functools import lru_cache

from flint import fmpq

from axioms.errors import FormulaError
from axioms.formulas.parser import parse
from axioms.formulas.spelling import MOST_CHARACTERS
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, End, Interval
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from axioms.kernel.terms import MINUS_ONE, Term, node, tidy, var, walk

_GRID = 1024  # An interval is widened to the multiples of 1/_GRID beyond an irrational end.


def parse_interval(text: str) -> Interval:
    """Read "[0, 1)", "(0, oo)" or "[1/2, 0.75]". The ends are rational or infinite."""
    interval, constants = parse_range("x", text)
    if constants:
        raise FormulaError(
            f"An end of the interval {text.strip():.60} is not a rational number. Write a "
            "fraction, a decimal or oo."
        )
    return interval


def parse_range(name: str, text: str) -> tuple[Interval, list[Fact]]:
    """Read an interval whose ends may be constants, as in "[1/E, pi/2)".

    Returns one with rational ends that holds it, and the comparisons that cut that down to it.
    """
    if isinstance(text, str) and len(text) > MOST_CHARACTERS:
        raise FormulaError(f"An interval is too long. The limit is {MOST_CHARACTERS:,} characters.")
    shape = isinstance(text, str) and re.fullmatch(r"([\[(])(.+)([\])])", text.strip(), re.DOTALL)
    typed = re.split(";" if ";" in text else ",", shape[2]) if shape else []
    if not shape or len(typed) != 2:
        raise FormulaError(
            f"Cannot read the interval {text!r:.60}. Write two ends in brackets, such as "
            '"[0, 1]", "[0, 0.5)" or "(0, oo)".'
        )
    ends, opens, cuts = list(map(_end, typed)), [shape[1] == "(", shape[3] == ")"], []
    for upper, relations in enumerate(((NONNEGATIVE, POSITIVE), (NONPOSITIVE, NEGATIVE))):
        if isinstance(end := ends[upper], Term):
            difference = node("add", (var(name), node("mul", (MINUS_ONE, end))))
            cuts.append((difference, relations[opens[upper]]))
            ends[upper], opens[upper] = _beyond(end, upper, typed[upper]), False
    low, high = ends
    interval = Interval(low, high, opens[0] or low is MINUS_INFINITY, opens[1] or high is INFINITY)
    if interval.is_empty or low is INFINITY or high is MINUS_INFINITY:
        raise FormulaError(f"The interval {text.strip():.60} is empty. Put the lower end first.")
    return interval, cuts


def parse_rational(text: str) -> fmpq:
    """Read "2", "1/4" or "0.25"."""
    number = _end(text)
    if not isinstance(number, fmpq):
        raise FormulaError(f"{text.strip():.60} is not rational. Write a fraction or a decimal.")
    return number


@lru_cache(maxsize=256)
def _end(text: str) -> End | Term:
    """A rational, an infinity, or any other constant as written."""
    infinite = re.fullmatch(r"([-−–+]?)\s*(oo|inf|infinity|∞)", text.strip(), re.IGNORECASE)
    if infinite:
        return INFINITY if infinite[1] in ("", "+") else MINUS_INFINITY
    try:
        formula = parse(text, ())
    except FormulaError as error:
        if not str(error).startswith("Unknown name"):
            raise
        raise FormulaError(
            f"{text.strip():.60} is not a constant. Write a number such as 0.5, 1/E or oo, and "
            "put a bound that has a name in it among the `where` conditions."
        ) from None
    operations = (sub for sub in walk(formula.written) if sub.op not in ("num", "add", "mul"))
    if all(sub.op == "pow" and tidy(sub).op == "num" for sub in operations):
        return formula.term.value
    return formula.written


def _beyond(end: Term, upper: int, text: str) -> fmpq:
    enclosure = Region({}).enclose(tidy(end))
    if enclosure is None or not enclosure.is_bounded:
        raise FormulaError(f"The end {text.strip():.60} of an interval is no finite number.")
    scaled = (enclosure.high if upper else enclosure.low) * _GRID
    return fmpq(scaled.ceil() if upper else scaled.floor(), _GRID)
