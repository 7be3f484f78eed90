"""Sets of signs. "t ≥ 0" says that the sign of t lies in {0, +}."""

Signs = frozenset[int]

NEGATIVE: Signs = frozenset({-1})
ZERO: Signs = frozenset({0})
POSITIVE: Signs = frozenset({1})
NONPOSITIVE = NEGATIVE | ZERO
NONNEGATIVE = POSITIVE | ZERO
NONZERO = NEGATIVE | POSITIVE
ANY = NONZERO | ZERO

RELATIONS = {
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
    "==": ZERO,
    "!=": NONZERO,
    ">=": NONNEGATIVE,
    ">": POSITIVE,
}
SYMBOLS = {signs: symbol for symbol, signs in RELATIONS.items()}


def flipped(signs: Signs) -> Signs:
    """The signs of −t."""
    return frozenset(-sign for sign in signs)
