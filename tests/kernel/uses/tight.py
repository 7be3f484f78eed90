"""The rules for tight claims. For each, an honest use and then its forgeries."""

from ..builders import continuous, convex, sign, written

UNIT, BOTH, FAR = "[0, 1]", "[-1, 1]", "[1, oo)"
ABOVE = {"w": BOTH, "where": ("x - w", ">=")}
SINC = "Piecewise((sin(x)/x, x != 0), (1, True))"

USES = {
    "forget": [
        (sign("x**2", ">=", where=("x**3", ">")), []),
        (sign("x", "<", where=("x**3", ">")), [0]),
        (sign("x", "<", where=("x**3", ">")), [1]),
        (sign("x", "<", where=("x**3", ">")), [-1]),
        (sign("-sqrt(x)", ">=", where=("x**3", ">")), []),
    ],
    "anchor": [
        (sign("exp(x - w) - 1", ">=", **ABOVE), "x", "w", False, False, [0]),
        (sign("exp(x - w) - 1", ">=", w=BOTH), "x", "w", False, False, []),
        (sign("exp(x - w) - 1", ">", **ABOVE), "x", "w", False, False, []),
        (sign("exp(x - w) - 1", ">", **ABOVE), "x", "w", False, True, []),
        (sign("exp(x - w) - 2", ">=", **ABOVE), "x", "w", False, False, []),
        (sign("exp(x - w) - 1", "<=", **ABOVE), "x", "w", False, False, []),
        (sign("exp(x - w) - 1", "==", **ABOVE), "x", "w", False, False, []),
        (sign("Max(x - 1/2, 0)", ">", x="(0, 1]"), "x", "0", False, True, []),
        (sign("-1 - x**2", ">="), "x", written("sqrt(-1)"), False, False, []),
        (sign("x", ">="), "x", "x/2", False, False, []),
        (sign("x", ">="), "w", "0", False, False, []),
        # The term falls, or has no value, between the anchor and the region.
        (sign("x**2 - 2*x", ">=", x=FAR), "x", "0", False, False, []),
        (sign("-1/(x - 1/2)", ">=", x=FAR), "x", "0", False, False, []),
        (sign("x**2 - 3*x + w**2", ">=", x=FAR, w="[1, 5/4]"), "x", "w - 1", False, False, []),
        (
            sign("(x - 1/2)**2 - 1/4", ">=", x=UNIT, w="[1/2, 1]", where=("x - w", ">=")),
            *("x", "0", False, False, [0]),
        ),
        (
            sign("Piecewise((x + 1, x < 0), (x - 1, True))", ">=", where=("x**2 - 1/4", ">=")),
            *("x", "-1", False, False, [0]),
        ),
    ],
    "between": [
        (sign("sin(x) - x/2", ">=", x=UNIT), "x", "0", "1", []),
        (sign("x**2 - x", ">=", x=UNIT), "x", "0", "1", []),
        (sign("x - x**2", "<=", x=UNIT), "x", "0", "1", []),
        (sign("x - x**2", ">", x=UNIT), "x", "0", "1", []),
        (sign("x - x**2", ">="), "x", "0", "1", []),
        (sign("x - x**2", ">=", x="[0, 2]"), "x", "0", "1", []),
        (sign("x - x**2", ">=", x="[0, 2]"), "x", "0", "2", []),
        (sign("x - x**2", ">="), "x", "1", "0", []),
        (sign("x - x**2", "!=", x=UNIT), "x", "0", "1", []),
    ],
    "tends": [
        (sign("x*exp(-x)", ">", x=FAR), "x", True, True, "2", "-xlogx(exp(-x))"),
        (sign("x*exp(-x) - 1/9", ">", x=FAR), "x", True, True, "2", "-xlogx(exp(-x))"),
        (sign("1/x - 1/9", ">", x=FAR), "x", True, True, "2", "1/x - 1/9"),
        (sign("1/x", "<", x=FAR), "x", True, True, "2", "1/x"),
        (sign("Max(2 - x, 0)", ">", x=FAR), "x", True, False, "3", "0"),
        (sign("Max(2 - x, 0)", ">", x=FAR), "x", True, True, "3", "0"),
        (sign("x", ">", x=UNIT), "x", False, True, "1/2", "x"),
        (sign("x - 1/2", ">=", x="(0, 1]"), "x", False, False, "0", "0"),
        (sign("x - 1/2", ">=", x="(0, 1]"), "x", False, False, "1/4", "sign(x)*(x - 1/2)"),
        (sign("log(x)", ">=", x="(0, 1]"), "x", False, False, "1/2", "log(x)"),
    ],
    "taylor": [
        (sign("exp(x) - 1 - x", ">="), "exp(x)", "0", 2, BOTH, "u", "[1/8, 2]"),
        (sign("exp(x) - 1 - x - x**2/2", ">="), "exp(x)", "0", 2, BOTH, "u", "[1/2, 2]"),
        (sign("exp(x) - 1 - x - x**2/2", ">="), "exp(x)", "0", 2, UNIT, "u", "[1/2, 2]"),
        (
            sign("exp(x) - 1 - x - x**2", ">=", x="[1, 3/2]"),
            "exp(x)",
            "0",
            2,
            "[1, 2]",
            "u",
            "[1, 4]",
        ),
        (sign("1/x - 1", "<="), "1/x", "1", 1, BOTH, "u", "(-oo, -1]"),
        (sign("abs(x) - x", "<="), "abs(x)", "1", 1, BOTH, "u", "[1, 1]"),
        (sign("exp(x) - 1", ">="), "exp(x)", "0", 1, BOTH, "x", "[0, 3]"),
        (sign("exp(x) - 1", ">="), "exp(x)", "0", 0, BOTH, "u", "[1, 3]"),
        (sign("x", ">="), "x", "0", 1, BOTH, "u", UNIT),
    ],
    "squeeze": [
        (continuous(SINC), "x", "abs(x)", "1/2"),
        (continuous("Piecewise((sin(x)/x, x != 0), (2, True))"), "x", "abs(x)", "1/2"),
        (continuous("Piecewise((sin(x)/x, x != 0), (0, True))"), "x", "abs(x)", "1/2"),
        (continuous("sign(x)"), "x", "2", "1/2"),
        (continuous("sign(x)"), "x", "2*sign(x)**2", "1/2"),
        (continuous("sign(x)"), "x", "abs(x)", "0"),
        (continuous("sign(x - 1/2)"), "x", "abs(x)", "1/4"),
        (continuous("sign(x)"), "0", "0", "1"),
        (continuous("sign(x)"), "sign(x)", "0", "1/2"),
    ],
    "glue": [
        (convex("abs(x)"), "x", "0", "1/2", "1/4"),
        (convex("-abs(x)"), "x", "0", "0", "1/4"),
        (convex("-abs(x)"), "x", "0", "0", "0"),
        (convex("-abs(x)"), "x", "0", "-sign(x)", "1/4"),
        (convex("-abs(x)"), "x", "2", "-1", "1/4"),
        (convex("x**2 - x**4"), "x", "0", "0", "1/4"),
        (convex("abs(x)*(2 - w)", w=UNIT), "x", "0", "0", "1/4"),
    ],
}
