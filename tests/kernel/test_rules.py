"""Every rule, used honestly and forged. A row is a goal, then the step's arguments.

A forgery's goal is false, and all of the rule's demands but one are met. So the rule must refuse
it, or leave a subgoal that the oracle finds false.
"""

from typing import get_args, get_origin

import pytest
from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel import goals
from axioms.kernel.checker import subgoals
from axioms.kernel.intervals import Interval
from axioms.kernel.parser import parse
from axioms.kernel.ranges import parse_interval
from axioms.kernel.regions import Region
from axioms.kernel.rules import RULES
from axioms.kernel.signs import RELATIONS, Signs
from axioms.kernel.terms import Term, node, num

from .oracle import is_false

X, XW = frozenset("x"), frozenset("xw")


def term(text):
    return parse(text, "xwau", ["f"]).term


def written(text):
    return parse(text, "xwau").written


def region(where=(), **box):
    """x is in [−1, 1] unless it is given another range."""
    box = {name: parse_interval(text) for name, text in {"x": "[-1, 1]", **box}.items()}
    return Region(box, [(term(where[0]), RELATIONS[where[1]])] if where else [])


def sign(text, relation, **box):
    return goals.Sign(term(text), region(**box), RELATIONS[relation])


def somewhere(text, relation, **box):
    return goals.Somewhere(term(text), region(**box), RELATIONS[relation])


def defined(text, smooth=frozenset(), **box):
    return goals.Defined(written(text), region(**box), smooth)


def continuous(text, **box):
    return goals.Continuous(term(text), region(**box), X)


def rising(text, strict=False, **box):
    return goals.Rising(term(text), region(**box), X, strict)


def slope(text, relation, **box):
    return goals.Slope(term(text), region(**box), "x", RELATIONS[relation])


def convex(text, **box):
    return goals.Convex(term(text), region(**box), XW if "w" in box else X)


def nonconvex(text, always=False, **box):
    return goals.Lacks(term(text), region(**box), XW if "w" in box else X, "convex", always)


def semidefinite(*rows):
    return goals.Semidefinite(tuple(tuple(term(str(t)) for t in row) for row in rows), region())


def has(name, text, w="[0, 1]"):
    return goals.Has(term(text), region(x="[0, 1]", w=w), name)


def lacks(name, text):
    return goals.Lacks(term(text), region(x="[0, 1]", w="[0, 1]"), XW, name)


def follows(conclusion):
    """The conclusion is positive, given that f(u) ≥ 0 for all u."""
    nonnegative = goals.Hypothesis(("u",), parse("f(u) >= 0", "u", ["f"], claim=True).term)
    box = {"x": "(-oo, oo)", "f()": "(-oo, oo)"}
    return goals.Follows(term(conclusion), region(**box), (nonnegative,))


GOOD = "w*(1 - 2*x)"  # It has both axioms, P1 and P2.
TILTED = "w*(1 - 2*x) + x"  # It has Axiom 1 and P2, and lacks Axiom 2 and P1.
WAVY = "w*(1/2 - x)*(x - 5/8)*(x - 3/4)"  # It has Axiom 1, and lacks P2.
DRIFTING = "w*(15/16 - x) - 3*w**2/16"  # Its threshold falls.
NOWHERE = "sqrt(-1 - x**2)"
SKIPPING = "Piecewise((x - 1, x < 0), (x + 1, True))"  # A rising seam that is never 0.
STEP_DOWN = "Piecewise((x, x < 0), (x - 1, True))"
UNIT = "[0, 1]"

# For each rule, an honest use and then its forgeries.
USES = {
    "enclose": [
        (sign("x", ">", x="(0, 1]"), 64),
        (sign("x", ">", x=UNIT), 64),
        (sign("x*w", ">", x="(0, oo)", w=UNIT), 64),
        (sign("1/x", ">", where=("x", "!=")), 64),
        (sign("cos(x) + 1/4", ">", x="[1, 5]"), 64),
        (sign("xlogx(x) + 1/3", ">", x=UNIT), 64),
        (sign("x**17", ">="), 64),
        (sign("x", ">"), 0),
    ],
    "mean_value": [
        (sign("x - x**2", ">", x="[1/4, 1/2]"), 1),
        (sign("x - x**2 - 1/8", ">", x=UNIT), 1),
        (sign("x - x**2 - 1/8", ">", x=UNIT), 2),
        (sign("x + 2", "<"), 1),
        (sign("x - 2", ">"), 1),
        (sign("1 - x", ">", x="[0, oo)"), 1),
        (sign("Piecewise((1, x < 1), (-1, True))", ">"), 1),
        (sign("atan(1/(x - 1/4))", "<", where=("x - 1/4", "!=")), 2),
    ],
    "identity": [
        (sign("log(x**2) - 2*log(-x)", "==", x="[-2, 0)"),),
        (sign("sin(x)**2 + cos(x)**2 - 1", ">"),),
        (sign("sqrt(x**2 + 2*x + 1) - x - 1", "==", x="[-2, 0]"),),
        (sign("erf(x) - erf(-x)", "=="),),
        (sign("Max(x, 0) - x", "=="),),
    ],
    "polynomial": [
        (sign("x**2 - x + 1/4", ">="),),
        (sign("x**2 - x + 1/4", ">"),),
        (sign("1 - x", ">"),),
        (sign("Piecewise((x**-2, x != 0), (-1, True))", ">"),),
        (sign("Piecewise((sqrt(x), x >= 0), (-1, True))", ">="),),
        (sign("exp(x) - 1", ">", x=UNIT),),
        (follows("f(x)"),),
    ],
    "hypothesis": [
        (follows("f(x) + 1"), 0, ["x"]),
        (follows("f(x)"), 0, ["x"]),
        (follows("f(x)"), 0, [NOWHERE]),
        (follows("f(x)"), 0, []),
        (follows("f(x)"), 1, ["x"]),
    ],
    "split": [
        (sign("x**2", ">="), "x", "0"),
        (sign("x**2", ">"), "x", "0"),
        (sign("x", ">="), "x", "0"),
        (sign("x", "<="), "x", "0"),
        (sign("x", ">"), "w", "0"),
    ],
    "cases": [
        (sign("abs(x) - x", ">="), "x", ["<", ">="]),
        (sign("abs(x)", ">"), "x", ["<", ">"]),
        (sign("Piecewise((1, x > 0), (-1, True))", ">", x=UNIT), "x", [">="]),
        (sign("x", ">="), "sqrt(x)", [">="]),
        (sign("x", ">="), "x", []),
        (convex("-abs(x)"), "x", ["<=", ">="]),
        (rising(STEP_DOWN), "x", ["<", ">="]),
        (continuous(STEP_DOWN), "x", ["<", ">="]),
    ],
    "lemmas": [
        (sign("x*(x + 2)", ">=", x=UNIT), ["x"], [">="]),
        (sign("x", ">="), ["x"], [">="]),
        (sign("x", ">="), ["sqrt(x)"], [">="]),
        (sign("x", ">="), ["x**2"], [">="]),
        (sign("x", ">="), ["x"], []),
    ],
    "rewrite": [
        (convex("x*(x + 1)"), "x*(x + 1)", "x**2 + x"),
        (sign("x", ">="), "x", "abs(x)"),
        (sign("x", ">="), "x", written("sqrt(x)**2")),
        (sign("x", ">="), "x", "x"),
        (sign("x**3", ">="), "3", node("add", (num(1), num(2)))),
    ],
    "empty": [
        (sign("x", ">", where=("x**2", "<")),),
        (sign("x", ">", where=("x**2", "<=")),),
    ],
    "widen": [
        (sign("x**2", ">=", where=("x**3", ">")),),
        (sign("x", "<", where=("x**3", ">")),),
    ],
    "face": [
        (sign("exp(x) - 1", ">", x="(0, 1]"), "x", False, True),
        (sign("x", ">", x=UNIT), "x", False, True),
        (sign("Max(x, 0)", ">", x="(-1, 1]"), "x", False, False),
        (sign("Max(x, 0)", ">", x="(-1, 1]"), "x", False, True),
        (sign("x", ">="), "x", True, False),
        (sign("x", "<="), "x", False, False),
        (sign("x", "==", x=UNIT), "x", False, False),
        (sign("log(x)", ">=", x="(0, 1]"), "x", False, False),
        (sign("exp(x) - 1/2", ">", x="(-oo, 0]"), "x", False, True),
        (sign("log(exp(x))", ">=", x="(-oo, 0]"), "x", False, False),
        (sign("x", ">=", x="(-oo, 0]"), "x", False, False),
        (sign("1/x", ">=", x="(-oo, oo)", where=("x", "!=")), "x", True, False),
    ],
    "generalise": [
        (sign("exp(x**2) - 1", ">="), "exp(u) - 1", "u", "x**2", UNIT),
        (sign("x", ">="), "u", "u", "x", UNIT),
        (sign("x", "<"), "u", "u", "x", "[-1, 0)"),
        (sign("x", ">", x=UNIT), "u", "u", "x", "(0, 1]"),
        (sign("x", ">="), "u", "u", "x", "[-1, 1]"),
        (sign("x", ">="), "u", "u", "x**2", UNIT),
        (sign("x", ">="), "u", "u", written("sqrt(x)**2"), UNIT),
        (sign("x", ">="), written("sqrt(u)**2"), "u", "x", "[-1, 1]"),
        (sign("x", ">="), "x", "x", "x", UNIT),
    ],
    "domains": [
        (defined("Piecewise((log(x), x > 0), (xlogx(-x) + (-x)**(1 - x), True))"),),
        (defined("x/x"),),
        (defined("log(x)", x=UNIT),),
        (defined("sqrt(x)"),),
        (defined("xlogx(x)"),),
        (defined("x**(-1/2)", x=UNIT),),
        (defined("x**x", x=UNIT),),
        (defined("x**(x + 2)"),),
        (defined("Piecewise((log(x), x >= 0), (0, True))"),),
        (defined("Piecewise((0, x > 0), (1/x, True))"),),
        (defined("Piecewise((0, 1/x > 0), (1, True))"),),
        (defined("Piecewise((0, x != 0))"),),
        (defined("sqrt(x)", X, x=UNIT),),
        (defined("abs(x)", X),),
    ],
    "evident": [
        (defined("log(x)", x="(0, 1]"),),
        (defined("0*log(x)", x=UNIT),),
    ],
    "composed": [
        (continuous("abs(x) + Piecewise((1, a > 0), (0, True))", a="[-1, 1]"),),
        (continuous(f"exp({STEP_DOWN})"),),
    ],
    "paste": [
        (continuous("Piecewise((x, x < 0), (2*x, True))"), "x"),
        (continuous("Piecewise((0, x < 0), (1, True))"), "x"),
        (continuous("Piecewise((0, x <= 0), (1, True))"), "x"),
        (continuous("Piecewise((0, x < 1/2), (1, True))"), "x"),
        (continuous("Piecewise((1/x, x > 0), (0, True))"), "x"),
        (continuous(f"Piecewise((0, {SKIPPING} < 0), (1, True))"), SKIPPING),
        (continuous(STEP_DOWN), NOWHERE),
    ],
    "slope": [
        (rising("x**3", strict=True),),
        (rising(STEP_DOWN),),
        (rising("Piecewise((x, x < 1), (0, True))"),),
        (rising("-x"),),
        (rising("Max(x, 0)", strict=True),),
    ],
    "differentiate": [
        (slope("exp(x)", ">"),),
        (slope("x**2", ">="),),
        (slope("abs(x)", ">="),),
        (slope("sqrt(x*w)", ">", x="(0, 1)", w=UNIT),),
    ],
    "thin": [
        (slope("-x", ">", where=("x**3", "==")), "x**3"),
        (slope("-x", ">"), "x"),
        (slope("-x", ">"), "0"),
        (slope("-x", ">"), NOWHERE),
        (slope("-x", ">", w="[0, 0]"), "w"),
    ],
    "jump": [
        (rising(SKIPPING, strict=True), "x", False),
        (rising(STEP_DOWN), "x", False),
        (rising("Piecewise((x, x <= 0), (x - 1, True))"), "x", False),
        (rising(STEP_DOWN), "x", True),
        (rising("abs(x)"), "x", False),
        (rising("Min(x, 0)", strict=True), "x", False),
        (rising("Piecewise((-1/x, x < 0), (x, True))"), "x", False),
        (rising(f"Piecewise((x, {SKIPPING} < 0), (x - 1, True))"), SKIPPING, False),
    ],
    "affine": [
        (convex("a**2*x + w", w=UNIT, a=UNIT),),
        (convex("x*w", w=UNIT),),
        (convex("x**3"),),
    ],
    "combine": [
        (convex("a*x**2", a=UNIT),),
        (convex("a*x**2", a="[-1, 1]"),),
        (convex("2*x**3"),),
        (convex("x + x**3"),),
        (convex("Max(-x**2, -1)"),),
        (convex("x*w", x=UNIT, w=UNIT),),
        (convex("sqrt(x)", x=UNIT),),
    ],
    "compose": [
        (convex("exp(x**2)"), "exp(u)", ["u"], ["x**2"], [UNIT], [1]),
        (convex("-x**2"), "-u**2", ["u"], ["x"], ["[-1, 1]"], [0]),
        (convex("-x**2"), "u**2", ["u"], ["x"], ["[-1, 1]"], [0]),
        (convex("-x**2"), "-u", ["u"], ["x**2"], [UNIT], [0]),
        (convex("-x**2"), "-u", ["u"], ["x**2"], [UNIT], [1]),
        (convex("-x**2"), "u", ["u"], ["-x**2"], ["[-1, 0]"], [1]),
        (convex("-x**2"), "u", ["u"], ["-x**2"], ["[-1, 0]"], [-1]),
        (convex("-x**2"), "-u", ["u"], ["x**2"], [UNIT], [-1]),
        (convex("-x**2"), "x*u", ["u"], ["-x"], ["[-1, 1]"], [0]),
        (convex("x**3"), "u**3", ["u"], ["x"], [UNIT], [0]),
        (convex("x**3"), "u**3", ["u"], ["x"], [UNIT], []),
        (convex("x**3"), "u**3", ["u", "u"], ["x"], [UNIT], [0]),
    ],
    "hessian": [
        (convex("x**2 + abs(x)"), []),
        (convex("x*w", w=UNIT), []),
        (convex("-abs(x)"), []),
        (convex("-abs(x - w)", w=UNIT), []),
        (convex("Piecewise((1, x == 0), (0, True))"), []),
        (convex("Piecewise((-1, x == 1), (0, True))"), []),
        (convex("Piecewise((-x**2, x > 0), (0, True))"), [1]),
        (convex("Piecewise((-x, x**3 > 0), (0, True))"), []),
        (convex("Piecewise((-x, x*(x**4 + x**2)**(1/4) > 0), (0, True))"), []),
        (convex("-sqrt(abs(x))"), []),
    ],
    "raised_face": [
        (convex("Piecewise((1, x == 1), (0, True))"), "x", True, "0"),
        (convex("Piecewise((-1, x == 1), (0, True))"), "x", True, "0"),
        (convex("Piecewise((1, x == 0), (0, True))"), "x", False, "0"),
        (convex("Piecewise((2 - w**2, x == 1), (0, True))", w=UNIT), "x", True, "0"),
        (convex("-x**2"), "x", True, "-x**2"),
        (convex("-x**2"), "x", True, NOWHERE),
        (convex("-x**2"), "w", True, "0"),
    ],
    "minors": [
        (semidefinite([1, "x"], ["x", 1]),),
        (semidefinite([0, 0], [0, -1]),),
        (semidefinite([1, 2], [2, 1]),),
        (semidefinite([1, 1, -1], [1, 1, 1], [-1, 1, 1]),),
    ],
    "pivot": [
        (semidefinite([1, "x"], ["x", 1]), 1, False),
        (semidefinite([-1, 0], [0, 1]), 0, False),
        (semidefinite([0, 1], [1, 0]), 0, False),
        (semidefinite([1, 2], [2, 1]), 0, False),
        (semidefinite([0, 1], [1, 0]), 0, True),
        (semidefinite([-1]), 1, False),
    ],
    "falls_in_x": [
        (has("p1", GOOD),),
        (has("p1", TILTED),),
        (has("p2", "-x"),),
    ],
    "flat_at_zero": [
        (has("axiom2", GOOD),),
        (has("axiom2", TILTED),),
        (has("p1", "x*w"),),
    ],
    "epsilon": [
        (has("axiom1", GOOD), "1/2"),
        (has("axiom1", "w"), "1/4"),
        (has("axiom1", "-w"), "1/4"),
        (has("axiom1", "w*Max(1 - 2*x, 0)"), "1/4"),
        (has("axiom1", "w*Min(1 - 2*x, 0)"), "1/4"),
        (has("axiom1", "w"), "0"),
        (has("p1", TILTED), "1/2"),
    ],
    "corners": [
        (has("axiom1", GOOD),),
        (has("axiom1", "-w*x"),),
        (has("axiom1", "w*(1 - x)"),),
        (has("axiom1", f"{GOOD} - 2*(1 - x)*sqrt(w)"),),
        (has("p1", TILTED),),
    ],
    "proposition_2": [
        (has("axiom1", GOOD),),
        (has("axiom1", "w"),),
        (has("p1", TILTED),),
        (lacks("p2", GOOD),),
        (lacks("p1", "-x"),),
    ],
    "threshold": [
        (has("p2", GOOD), "1/2"),
        (has("p2", "w*(1/4 - x)"), "1/4"),
        (has("p2", "w*(1 - x)"), "1"),
        (has("p2", DRIFTING), "15/16 - 3*w/8"),
        (has("p2", "w*Min(1 - 2*x, 0)"), "1/2"),
        (has("p2", "w*Max(1 - 2*x, 0)"), "1/2"),
        (has("p2", "w"), "sqrt(-1 - w)"),
        (has("p2", WAVY), "Piecewise((1/2, x < 5/8), (5/8, x == 5/8), (3/4, True))"),
        (has("p1", TILTED), "1/2"),
    ],
    "turning": [
        (has("p2", "w*(1/2 - x) + w**2/4"), "1/2 - x + w/2"),
        (has("p2", f"Piecewise((1, w == 0), ({GOOD}, True))"), "1 - 2*x"),
        (has("p2", "w*(1 - x)"), "1 - x"),
        (has("p2", WAVY), "(1/2 - x)*(x - 5/8)*(x - 3/4)"),
        (has("p2", DRIFTING), "15/16 - x - 3*w/8"),
        (has("p2", "w*(x - 1/4)*(1/2 - x)"), "1/2 - x"),
        (has("p2", WAVY), "3/4 - x"),
        (has("p2", WAVY), "1/2 - x"),
        (has("p2", "w*(1/2 - x)*(x - 5/8)**2*(x - 3/4)**2"), "-(x - 5/8)**2*(x - 3/4)**2"),
        (has("p2", "w"), NOWHERE),
        (has("p1", TILTED), "1 - 2*x"),
    ],
    "crossing": [
        (has("p2", "w*(1/2 - x) + w**2/8"), "1/2 - x + w/4", "7/8"),
        (has("p2", "w*(1 - x)"), "1 - x", "7/8"),
        (has("p2", "w*(1 - x)"), "1 - x", "2"),
        (has("p2", "w*(1/4 - x)"), "1/4 - x", "7/8"),
        (has("p2", WAVY), "(1/2 - x)*(x - 5/8)*(x - 3/4)", "7/8"),
        (has("p2", DRIFTING), "15/16 - x - 3*w/8", "31/32"),
        (has("p2", f"Piecewise((1, w == 0), ({GOOD}, True))"), "1 - 2*x", "7/8"),
        (has("p2", WAVY), "3/4 - x", "7/8"),
        (has("p2", WAVY), "1/2 - x", "7/8"),
        (has("p2", "w"), NOWHERE, "7/8"),
        (has("p2", "w"), "2 - x", "sqrt(-1 - w)"),
        (has("p1", TILTED), "1 - 2*x", "7/8"),
    ],
    "instance": [
        (nonconvex("a*x**2", a="[-1, 1]"), "a", "-1"),
        (nonconvex("a*x**2", a=UNIT), "a", "-1"),
        (nonconvex("a*x**2", a=UNIT), "a", "1"),
        (nonconvex("a*x**2", always=True, a="[-1, 1]"), "a", "-1"),
        (lacks("axiom1", GOOD), "x", "1/2"),
        (somewhere("x", "<=", x="(0, 1]"), "x", "0"),
    ],
    "throughout": [
        (somewhere("x + 2", ">"),),
        (somewhere("x**2", "<"),),
    ],
    "rise": [
        (lacks("p1", TILTED), "0", "1", "0"),
        (lacks("p1", GOOD), "0", "1", "0"),
        (lacks("p1", GOOD), "1", "0", "1"),
        (lacks("p1", GOOD), "0", "1", "-1"),
        (lacks("p2", TILTED), "0", "1", "0"),
    ],
    "tilt": [
        (lacks("axiom2", TILTED), "0", "1"),
        (lacks("axiom2", GOOD), "0", "1"),
        (lacks("axiom2", "Max(x, 1)"), "0", "2"),
        (lacks("p2", TILTED), "0", "1"),
    ],
    "curve": [
        (lacks("axiom1", "w"), True, "x", "x**2", "1/2"),
        (lacks("axiom1", GOOD), False, "x", "x", "1/4"),
        (lacks("axiom1", GOOD), True, "x", "x", "1/4"),
        (lacks("axiom1", GOOD), False, "x + 1/2", "x", "1/4"),
        (lacks("axiom1", f"{GOOD} - 4*w**2"), False, "x", "x + 1/2", "1/4"),
        (lacks("axiom1", GOOD), False, "x", "0", "1/4"),
        (lacks("axiom1", f"x*{GOOD}"), False, "0", "x", "1/4"),
        (lacks("axiom1", GOOD), False, "Piecewise((0, x == 0), (3/4, True))", "x", "1/4"),
        (lacks("axiom1", GOOD), False, NOWHERE, "x", "1/4"),
        (lacks("axiom1", GOOD), False, "x", "x", "-1"),
        (lacks("axiom1", GOOD), False, "x", "x*w", "1/4"),
        (lacks("p1", "-w"), False, "x", "x", "1/4"),
    ],
    "pairs": [
        (lacks("p2", DRIFTING), ["3/4", "3/4", "7/8"], ["7/8", "0", "1/4"]),
        (lacks("p2", GOOD), ["1/4", "0", "1/2"], []),
        (lacks("p2", GOOD), [], ["1", "0", "1/2"]),
        (lacks("p2", GOOD), ["1/2", "0", "1/2"], []),
        (lacks("p2", GOOD), [], ["1/2", "0", "1/2"]),
        (lacks("p2", GOOD), ["1/2", "1/2", "3/4"], ["1/2", "0", "1/4"]),
        (lacks("p2", GOOD), ["1/4", "1/2", "1/2"], []),
        (lacks("p2", GOOD), [], []),
        (lacks("p2", f"Piecewise((0, w == 1), ({GOOD}, True))"), ["0", "0", "1"], []),
        (lacks("p2", f"(x + 1)*{GOOD}"), ["-1", "0", "1/2"], []),
        (lacks("p2", "w*(1/2 - x) + w**2/4"), ["5/8", "0", "1/8"], ["3/4", "1/2", "3/4"]),
        (lacks("p1", "-w"), ["0", "0", "1/2"], []),
    ],
    "chord": [
        (nonconvex("x**3"), ["-1"], ["0"], "1/2"),
        (nonconvex("x"), ["-1"], ["0"], "1/2"),
        (nonconvex("x**2"), ["-1"], ["0"], "2"),
        (nonconvex("x**2"), ["-1"], ["0"], "-1"),
        (nonconvex("x**3", x=UNIT), ["-1"], ["0"], "1/2"),
        (nonconvex("x**3", x=UNIT), ["0"], ["-1"], "1/2"),
        (nonconvex("x**3", x=UNIT, a="[-1, 0)"), ["a"], ["0"], "1/2"),
        (nonconvex("x**2"), ["sqrt(-1)"], ["0"], "1/2"),
        (nonconvex("x**2"), [], ["0"], "1/2"),
        (lacks("p1", GOOD), ["0", "0"], ["1", "1"], "1/2"),
    ],
    "bend": [
        (nonconvex("x*w", w=UNIT), ["0", "0"], ["w", "x"]),
        (nonconvex("x**4"), ["0"], ["x"]),
        (nonconvex("x**3", x=UNIT), ["-1"], ["x"]),
        (nonconvex("x**(3/2)", x=UNIT), ["0"], ["x"]),
        (nonconvex("x**2 - a**2", a=UNIT), ["0"], ["a"]),
        (lacks("p1", GOOD), ["0", "0"], ["w", "x"]),
    ],
}


def typed(value, kind):
    if get_origin(kind) is tuple:
        return tuple(typed(item, get_args(kind)[0]) for item in value)
    readers = {Term: term, fmpq: fmpq, Interval: parse_interval, Signs: RELATIONS.get}
    return readers[kind](value) if kind in readers and isinstance(value, str) else value


def applied(name, row):
    goal, *arguments = USES[name][row]
    kinds = RULES[name].arguments
    return subgoals(goal, (name, *(typed(*pair) for pair in zip(arguments, kinds, strict=True))))


def test_every_rule_has_an_honest_use_and_a_forgery():
    assert {name for name, rows in USES.items() if len(rows) > 1} == set(RULES)


@pytest.mark.parametrize("name", USES)
def test_an_honest_step_leaves_only_true_subgoals(name):
    assert not is_false(USES[name][0][0])
    assert not [goal for goal in applied(name, 0) if is_false(goal)]


@pytest.mark.parametrize(("name", "row"), [(n, i) for n in USES for i in range(1, len(USES[n]))])
def test_a_forged_step_is_refused_or_leaves_a_false_subgoal(name, row):
    assert is_false(USES[name][row][0])
    try:
        left = applied(name, row)
    except InvalidCertificate:
        return
    assert any(map(is_false, left))


def test_a_term_must_be_defined_on_the_box_that_it_is_widened_to():
    goal = sign("sqrt(x)", ">=", where=("x**3", ">"))
    assert any(map(is_false, subgoals(goal, ("widen",))))


def test_a_rule_is_refused_on_another_kind_of_goal():
    with pytest.raises(InvalidCertificate, match="does not apply"):
        subgoals(convex("-abs(x)"), ("split", "x", fmpq(0)))
