"""The moves of an algebraic proof."""

from ..builders import sign

UNIT, HALF_LINE, OPEN, BOTH = "[0, 1]", "[0, oo)", "(0, oo)", "[-1, 1]"
QUADRANT = {"x": HALF_LINE, "w": HALF_LINE}
OCTANT = {**QUADRANT, "a": HALF_LINE}
NOWHERE = "sqrt(-1 - x**2)"
HALVES = [[0, 1, 1, 1], [0], [0]]  # The first two coordinates are compared.
CYCLIC = "(x - w)*(w - a)*(a - x)"  # It is ≤ 0 where x ≥ w ≥ a.

USES = {
    "decomposition": [
        (sign("x**2 - x + 1", ">"), "4", ["3", "(2*x - 1)**2"]),
        (sign("x**2", ">"), "1", ["x**2"]),
        (sign("x**2 - x", ">="), "1", ["(x - 1/2)**2"]),
        (sign("x**2 - x", ">="), "1", ["x**2", "-x"]),
        (sign("x", ">="), "x", ["x**2"]),
        (sign("-1", ">="), "0", ["0"]),
        (sign("x**2", "<="), "1", ["x**2"]),
        (sign("x**2", "=="), "1", ["x**2"]),
        (sign("-1 - x**2", ">="), "1", [f"{NOWHERE}*{NOWHERE}"]),
        (sign("x", ">="), "1", []),
    ],
    "powers": [
        (sign("sqrt(x**2 + 1) - x", ">"), "sqrt(x**2 + 1)", "x", 2),
        (sign("-2 - x", ">"), "-2", "x", 2),
        (sign("x + 2", "<"), "x", "-2", 2),
        (sign("2*x", "==", x=UNIT), "x", "-x", 2),
        (sign("x", ">="), "2", "x", 2),
        (sign("x", ">="), "x + 2", "2", 0),
        (sign("x - 1", ">=", x="(0, 1]"), "x", "1", -1),
    ],
    "symmetry": [
        (sign("x**2 + w**2 - x*w", ">=", w=BOTH), ["x", "w"], False),
        (sign("x - w", ">=", w=BOTH), ["x", "w"], False),
        (sign("x - w", ">=", w=BOTH), ["x", "w"], True),
        (sign(CYCLIC, "<=", **OCTANT), ["x", "w", "a"], False),
        (sign("x + w", ">=", w=UNIT), ["x", "w"], False),
        (sign("x + w", ">=", w=BOTH, where=("w**3", ">=")), ["x", "w"], False),
        (sign("x", ">="), ["x", "u"], False),
    ],
    "substitution": [
        (sign("x - x**2", ">=", x=UNIT), ["x"], ["u**2"], ["u"], ["sqrt(x)"], [UNIT], []),
        (sign("x", ">="), ["x"], ["u**2"], ["u"], ["x"], [BOTH], []),
        (sign("x", ">="), ["x"], ["u**2"], ["u"], ["sqrt(x)"], [UNIT], []),
        (sign("x", ">="), ["x"], ["u"], ["u"], ["x"], [UNIT], []),
        (sign("x", ">="), ["x"], ["x"], ["x"], ["x"], [UNIT], []),
        (sign("x", ">="), ["x"], ["sqrt(u)**2"], ["u"], ["x"], [BOTH], []),
        (sign("x", ">="), ["x"], ["x"], [], [], [], [2]),
    ],
    "coefficients": [
        (sign("x**2 - x*w + w**2", ">=", **QUADRANT), ["x", "w", "1"], [], HALVES),
        (sign("x**2 - x*w + w**2", ">", **QUADRANT), ["x", "w", "1"], [], HALVES),
        (sign("(x - w)**2", ">", x=OPEN, w=OPEN), ["x", "w", "1"], [], HALVES),
        (sign("x - w", ">=", **QUADRANT), ["x", "w", "1"], [], HALVES),
        (sign("x - w", ">=", **QUADRANT), ["x", "w", "1"], [], HALVES[:2]),
        (sign("x - w", ">=", **QUADRANT), ["x - w", "w", "1"], [], [[0]]),
        (sign("x - w", ">=", **QUADRANT), ["x", "w", "1"], ["x - w"], [*HALVES[:2], [1]]),
        (sign("w - 1", ">=", **QUADRANT), ["x", "w", "1"], [], [[1, 2, -1, 1], [0], [0]]),
        (sign("x", ">", x=UNIT), ["x", "1 - x"], [], [[0]]),
        (sign("x", ">="), ["x**2", "1"], [], [[0]]),
        (sign("x*w", ">=", x=UNIT, w=BOTH), ["x", "1"], [], [[0]]),
        (sign("1/(x - 1/3)", ">=", x=UNIT), ["x", "1"], [], [[0]]),
        (sign("1/(x - 2)**3", ">=", x=UNIT), ["x", "1 - x"], [], [[0]]),
        (sign("x", "==", x=UNIT), ["x", "1"], [], [[0]]),
        (sign("x - 1", ">=", x=UNIT, where=("-x**2", ">=")), ["x", "1"], ["-x**2"], [[1]]),
    ],
    "tangent_plane": [
        (sign("exp(x) - 1 - x", ">="), ["0"]),
        (sign("exp(x) - 1 - x", ">"), ["0"]),
        (sign("exp(x) - 1 - x", "<="), ["0"]),
        (sign("x**3", ">="), ["0"]),
        (sign("x**2 - 1/4", ">="), ["1/2"]),
        (sign("(x - 2)**3*(x - 4)*(1/2 - x)/4", ">=", x="[3/4, 1]"), ["2"]),
        (sign("x", ">="), []),
    ],
    "weighted_jensen": [
        (sign("exp(x) + exp(-x) - 2", ">="), "exp(u)", "u", BOTH, ["1", "1"], ["x", "-x"], "0"),
        (sign("exp(x) + exp(-x) - 2", ">"), "exp(u)", "u", BOTH, ["1", "1"], ["x", "-x"], "0"),
        (sign("exp(x) + exp(-x) - 2", "<="), "exp(u)", "u", BOTH, ["1", "1"], ["x", "-x"], "0"),
        (sign("2*x**2 - 1", ">="), "u**2", "u", BOTH, ["1", "1"], ["x", "-x"], "-1"),
        (sign("2*x**2 - 1", ">="), "u**2", "u", BOTH, ["1", "1"], ["x", "-x"], "0"),
        (sign("-2*x**2", ">="), "-u**2", "u", BOTH, ["1", "1"], ["x", "-x"], "0"),
        (sign("-2*x**2", ">="), "u**2", "u", BOTH, ["2", "-1"], ["0", "x"], "0"),
        (sign("3*x**3/4", ">="), "u**3", "u", UNIT, ["1", "1"], ["0", "x"], "0"),
    ],
}
