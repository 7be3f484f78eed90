"""The definitions, as conditions on an arbitrary function L.

They speak only of w in [0, W). A loss on [0, W] or [0, ∞) meets them there too, so what follows
from them covers all three kinds of range.
"""

from axioms.syntax.statements import Assumption

Points = tuple[str, ...]  # The values at which a proof uses an assumption.

SOME_ABILITY = Assumption("W > 0")
CHORD = ("x1", "w1", "x2", "w2", "t")


def inside(x: str, w: str) -> str:
    return f"(0 <= {x} <= 1) & (0 <= {w} < W)"


def between(first: str, second: str, t: str = "t") -> str:
    return f"(1 - {t})*({first}) + {t}*({second})"


def near_0(x: str, w: str, epsilon: str) -> str:
    return f"(0 < {x} < {epsilon}) & (0 < {w} < {epsilon})"


def near_1(x: str, w: str, epsilon: str) -> str:
    return f"(1 - {epsilon} < {x} < 1) & (0 < {w} < {epsilon})"


ON_A_CHORD = f"{inside('x1', 'w1')} & {inside('x2', 'w2')} & (0 <= t <= 1)"
MIDDLE = f"L({between('x1', 'x2')}, {between('w1', 'w2')})"
JENSEN = f"{MIDDLE} <= {between('L(x1, w1)', 'L(x2, w2)')}"


def convex(*at: Points) -> Assumption:
    return Assumption(JENSEN, ON_A_CHORD, CHORD, at, "convexity")


def quasiconvex(*at: Points) -> Assumption:
    return Assumption(
        f"{MIDDLE} <= Max(L(x1, w1), L(x2, w2))", ON_A_CHORD, CHORD, at, "quasi-convexity"
    )


def axiom_1(left: Points, right: Points) -> tuple[Assumption, ...]:
    """Its constant ε may be of any size: the squares are cut to the domain."""
    domain, point = inside("x", "w"), ("x", "w")
    return (
        Assumption("ε > 0"),
        Assumption(
            "L(x, w) > L(x, 0)", f"{domain} & {near_0('x', 'w', 'ε')}", point, (left,), "Axiom 1"
        ),
        Assumption(
            "L(x, w) < L(x, 0)", f"{domain} & {near_1('x', 'w', 'ε')}", point, (right,), "Axiom 1"
        ),
    )


def axiom_2(*at: Points) -> Assumption:
    return Assumption("L(x, 0) == L(0, 0)", "0 <= x <= 1", ("x",), at, "Axiom 2")


def p2(
    ranged: tuple[Points, ...], ordered: Points, rises: Points, falls: Points
) -> tuple[Assumption, ...]:
    """Its g is the function `g`."""
    pair, names = "(0 <= x <= 1) & (0 <= w1 < w2 < W)", ("x", "w1", "w2")
    return (
        Assumption("1/2 <= g(w) < 1", "0 <= w < W", ("w",), ranged, "P2"),
        Assumption("g(w1) <= g(w2)", "0 <= w1 < w2 < W", ("w1", "w2"), (ordered,), "P2"),
        Assumption("L(x, w1) < L(x, w2)", f"{pair} & (x < g(w1))", names, (rises,), "P2"),
        Assumption("L(x, w1) > L(x, w2)", f"{pair} & (x > g(w2))", names, (falls,), "P2"),
    )
