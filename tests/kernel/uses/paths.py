"""The rules that follow a path: to a limit, a little way, or along a tangent."""

from axioms.kernel import goals

from ..builders import sign, term, written
from .shapes import LINE, UNIT, cut, somewhere
from .shapes import is_false as is_false


def above(text, *facts, **box):
    return goals.Sign(term(text), cut(*facts, **box), sign("x", ">=").signs)


USES = {
    "approach": [
        (somewhere("x - 3", ">", x=LINE), "a", ["a"], "a", "1 - 3/a"),
        (somewhere("x - 3", ">"), "a", ["a"], "a", "1 - 3/a"),
        (somewhere("-exp(x)", ">", x=LINE), "a", ["-a"], "1", "-exp(-a)"),
        (somewhere("-exp(x)", ">", x=LINE), "a", ["-a"], "1", "1"),
        (somewhere("-exp(x)", ">", x=LINE), "a", ["-a"], "-exp(-a)", "1"),
        (somewhere("x - 3", ">", "x**2 - 1 <= 0", x=LINE), "a", ["a"], "a", "1 - 3/a"),
        (somewhere("x**2 + 1", "==", x=LINE), "a", ["a"], "a**2", "1"),
        (somewhere("-x**2 - 1", ">", x=LINE), "a", [written("sqrt(-4*a)")], "1", "1"),
    ],
    "nearby": [
        (somewhere("x**2 - x**3", ">"), "a", ["a"], "a**2 - a**3", 2),
        (somewhere("-x**2", ">"), "a", ["a"], "-a**2", 1),
        (somewhere("x**2 - x", ">", x=UNIT), "a", ["a"], "a**2 - a", 2),
        (somewhere("x**2 - x", ">", x=UNIT), "a", ["-a"], "a**2 + a", 1),
        (somewhere("-x**2", ">"), "a", ["a"], "a", 1),
        (somewhere("-x**2", ">"), "a", ["a"], "-a**2", -1),
        (somewhere("-sqrt(x**2)", ">", x="[-1, 0]"), "a", ["-a"], written("-sqrt(a**2)"), 1),
    ],
    "tangent": [
        (above("exp(x) - 1 - x"), "exp(x)", ["x"], ["0"], "exp(x)", []),
        (above("x**3"), "x**3", ["x"], ["0"], "x**3", []),
        (above("abs(x) - 2*x"), "abs(x)", ["x"], ["0"], "2*x", []),
        (above("abs(x) - 2*x"), "abs(x)", ["x"], ["0"], "2*x", ["-1"]),
        (above("x**2 - 2*x", x=UNIT), "x**2", ["x"], ["0"], "2*x", ["-x"]),
        (above("x**3 - 3*x - 1", x=UNIT), "x**3", ["x"], ["-1"], "x**3", []),
        (above("1 - x**2", x="[0, 2]"), "-x**2", ["x"], ["0"], "-x**2", []),
        (above("x**2 - 1"), "x**2", ["x"], ["x + 1"], "x**2", []),
        (above("x**3 - 3*x + 2", "x**2 - 1/4 >= 0", x="[-3, 3]"), "x**3", ["x"], ["1"], "x**3", []),
        (goals.Sign(term("x**2"), cut(), sign("x", "<=").signs), "x**2", ["x"], ["0"], "x**2", []),
    ],
}
