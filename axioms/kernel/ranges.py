"""Intervals as people type them."""

import re

from axioms.errors import FormulaError
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, End, Interval
from axioms.kernel.parser import MOST_CHARACTERS, parse
from axioms.kernel.terms import tidy, walk


def parse_interval(text: str) -> Interval:
    """Read "[0, 1)", "(0, oo)" or "[1/2, 0.75]". The ends are rational or infinite."""
    if isinstance(text, str) and len(text) > MOST_CHARACTERS:
        raise FormulaError(f"An interval is too long. The limit is {MOST_CHARACTERS:,} characters.")
    shape = isinstance(text, str) and re.fullmatch(r"([\[(])(.+)([\])])", text.strip(), re.DOTALL)
    ends = re.split(";" if ";" in text else ",", shape[2]) if shape else []
    if not shape or len(ends) != 2:
        raise FormulaError(
            f"Cannot read the interval {text!r:.60}. Write two ends in brackets, such as "
            '"[0, 1]", "[0, 0.5)" or "(0, oo)".'
        )
    low, high = map(_end, ends)
    low_open = shape[1] == "(" or low is MINUS_INFINITY
    interval = Interval(low, high, low_open, shape[3] == ")" or high is INFINITY)
    if interval.is_empty or low is INFINITY or high is MINUS_INFINITY:
        raise FormulaError(f"The interval {text.strip():.60} is empty. Put the lower end first.")
    return interval


def _end(text: str) -> End:
    infinite = re.fullmatch(r"([-−–+]?)\s*(oo|inf|infinity|∞)", text.strip(), re.IGNORECASE)
    if infinite:
        return INFINITY if infinite[1] in ("", "+") else MINUS_INFINITY
    if not re.search(r"[^\W\deE⁰¹²³⁴-⁹]", text):
        formula = parse(text, ())
        powers = (tidy(sub) for sub in walk(formula.written) if sub.op == "pow")
        if all(term.op == "num" for term in (formula.term, *powers)):
            return formula.term.value
    raise FormulaError(
        f"The end {text.strip():.60} of an interval is not a rational number. Write a fraction, "
        "a decimal or oo."
    )
