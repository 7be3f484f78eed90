"""The rules for cut regions, moduli, strictness, quasi-convexity and their witnesses."""

from fractions import Fraction
from itertools import combinations

from axioms.kernel import goals, logic
from axioms.kernel.regions import Region
from axioms.kernel.rules.moduli import some_modulus
from axioms.kernel.signs import RELATIONS
from axioms.prover.witnesses.quantified import as_failure, as_modulus
from axioms.syntax.ranges import parse_interval

from .. import oracle
from ..builders import XW, X, term, written

UNIT, LINE = "[0, 1]", "(-oo, oo)"


def cut(*facts, **box):
    """x is in [−1, 1] unless it is given another range. A fact is text such as "x + w <= 0"."""
    box = {name: parse_interval(text) for name, text in {"x": "[-1, 1]", **box}.items()}
    parts = (fact.rsplit(" ", 2) for fact in facts)
    return Region(box, [(term(text), RELATIONS[relation]) for text, relation, _ in parts])


def along(kind, *extra):
    def build(text, *facts, **box):
        return kind(term(text), cut(*facts, **box), XW if "w" in box else X, *extra)

    return build


convex, nowhere_affine, quasi = (
    along(goals.Convex.of),
    along(goals.NowhereAffine),
    along(goals.Quasiconvex),
)


def modulus(name, text, **box):
    parameters, domain = logic.roles(cut(**box), X)
    return goals.closed(logic.ForAll(parameters, some_modulus(name, term(text), domain)), cut())


def lacks(name, text, *facts, **box):
    """For every value of the parameters."""
    region = cut(*facts, **box)
    return goals.Not(term(text), region.whole, XW if "w" in box else X, name, region.facts)


def lacks_somewhere(name, text, *facts, **box):
    return goals.closed(logic.lacks(term(text), name, cut(*facts, **box), X), cut())


def either(*options):
    return goals.Sequent(logic.Or(tuple(o.proposition for o in options)), options[0].region)


def for_each_a(goal, *facts):
    """The goal that there is an x for each a in [0, 1] that meets the facts."""
    context = cut(*facts, a=UNIT)
    return goals.Sequent(goal.proposition, Region({"a": context.box["a"]}, context.facts))


def convex_region(*facts, **box):
    return goals.ConvexRegion(cut(*facts, **box), XW if "w" in box else X)


def somewhere(text, relation, *facts, **box):
    return goals.closed(logic.somewhere(term(text), RELATIONS[relation], cut(*facts, **box)), cut())


def _points(region, names):
    return [at for at in oracle.grid(region, names) if oracle.inside(region, at)]


def _segments(goal, on_axes=False):
    """Ends and midpoints, for each value of the parameters. The ends lie in the region."""
    names = set(goal.region.box)
    for fixed in oracle.grid(goal.region, names - goal.moving):
        points = [fixed | at for at in oracle.grid(goal.region, goal.moving)]
        pairs = list(combinations([at for at in points if oracle.inside(goal.region, at)], 2))
        if on_axes:
            pairs = [(p, q) for p, q in pairs if sum(p[n] != q[n] for n in p) == 1]
        yield [
            (p, {n: (p[n] + q[n]) / 2 for n in p}, q) for p, q in pairs[:: 1 + len(pairs) // 700]
        ]


def _breaks(name, goal, segment):
    start, middle, end = (oracle.value(goal.term, at) for at in segment)
    gap = oracle.minus(oracle.minus(middle, start), oracle.minus(end, middle))
    if name == "quasiconvex":
        return min(oracle.sign(oracle.minus(middle, v)) for v in (start, end)) > 0
    if name == "increasing":
        return oracle.sign(oracle.minus(start, end)) > 0
    return oracle.sign(gap) in {"convex": {1}, "nowhereaffine": {0}}.get(name, {0, 1})


def _failures(name, goal):
    """For each value of the parameters, whether a segment in the region shows the failure."""
    return [
        any(
            oracle.inside(goal.region, segment[1]) and oracle._clearly(_breaks, name, goal, segment)
            for segment in segments
        )
        for segments in _segments(goal, name == "increasing")
    ]


def _has_no_modulus(goal):
    """Second differences at 0 that vanish, or that grow without bound."""
    step = Fraction(1, 10**12)
    left, middle, right = (oracle.value(goal.term, {"x": k * step}) for k in (-1, 0, 1))
    second = (left + right - 2 * middle) / step**2
    return abs(second) > 10**5 if goal.name == "smooth" else second < 1e-9


def is_false(goal):
    match goal:
        case goals.Sequent(logic.Or(parts)):
            return all(is_false(goals.Sequent(part, goal.region)) for part in parts)
        case goals.ConvexRegion():
            middles = (s[1] for segments in _segments(goal) for s in segments)
            return not all(oracle.inside(goal.region, at) for at in middles)
        case goals.Sequent() if as_modulus(goal):
            return _has_no_modulus(as_modulus(goal))
        case goals.Not(name="strongly-convex" | "smooth"):
            return not _has_no_modulus(goal)
        case goals.Not():
            return not all(_failures(goal.name, as_failure(goal)))
        case goals.Sequent() if failure := as_failure(goal):
            return not any(_failures(failure.name, failure))
        case goals.Sequent(logic.Exists(domain, logic.Compare(value, signs)), context):
            sign = goals.Sign(value, domain.within(context), signs)
            points = _points(sign.region, set(sign.region.box))
            good = [at for at in points if not oracle.fails_at(sign, at)]
            fixed = _points(context, set(context.box))
            return not all(any(each.items() <= at.items() for at in good) for each in fixed)
        case goals.Convex() | goals.NowhereAffine() | goals.Quasiconvex():
            return any(_failures(type(goal).__name__.lower(), goal))
    return oracle.is_false(goal)


TRUE, FALSE = somewhere("x", ">"), somewhere("x**2", "<")
DISC = "x**2 + w**2 - 1 <= 0"
BOTH = {"w": "[-1, 1]"}
SQUARE = {"x": UNIT, "w": UNIT}
RIDGE = "-sqrt(x**2 - 2*x*w + w**2)"  # −|x − w|, with no branch to show for it.

USES = {
    "choose": [
        (either(FALSE, TRUE), 1),
        (either(FALSE, FALSE), 0),
        (either(FALSE), -1),
        (FALSE, 0),
    ],
    "witness": [
        (for_each_a(somewhere("x - a", ">=", "x**2 - 1/2 > 0")), ["(a + 3)/4"]),
        (for_each_a(somewhere("x - a", ">")), ["a + 1"]),
        (for_each_a(somewhere("x - 2*a", ">=")), ["1"]),
        (somewhere("x", ">", "x**2 - 2 > 0", x="[1/2, 1]"), ["1"]),
        (somewhere("x", "<=", x="(0, 1]"), ["0"]),
        (somewhere("x**2 - 2", "=="), ["sqrt(2)"]),
        (somewhere("x**2 + 1", "=="), [written("sqrt(-1)")]),
        (somewhere("x - 2", ">"), ["x + 4"]),
        (somewhere("x - 2", ">"), []),
        (either(FALSE, FALSE), ["0"]),
        (lacks_somewhere("convex", "a*x**2", a=UNIT), ["-1"]),
        (lacks_somewhere("convex", "a*x**2", a=UNIT), ["1"]),
        (lacks_somewhere("convex", "-x**2", "x**2 + a + 1 < 0", a=UNIT), ["1"]),
        (modulus("strongly-convex", "x**4"), ["0"]),
        (modulus("strongly-convex", "x**4"), ["1/2"]),
        (modulus("smooth", "Abs(x)"), ["2"]),
        (modulus("smooth", "-Abs(x)"), ["2"]),
    ],
    "cases": [
        (for_each_a(somewhere("x - a", ">=")), "a - 1/2", ["<", ">="]),
        (for_each_a(somewhere("x - a", ">")), "a - 1", ["<"]),
        (lacks("convex", "-a*x**2", a=UNIT), "a", [">"]),
        (lacks("convex", "x**2"), "x - 2", ["<"]),
    ],
    "chord": [
        (lacks("convex", "x*w", "x + w - 1 == 0", **SQUARE), ["0", "1"], ["1", "0"], "1/2"),
        (lacks("convex", "x*w", "x - w == 0", **SQUARE), ["0", "1"], ["1", "0"], "1/2"),
        (lacks("convex", "-x**2", "a**2 + 1 < 0", a=UNIT), ["0"], ["1"], "1/2"),
        (lacks("convex", "-x**2", "x**2 - 1 == 0"), ["-1"], ["1"], "1/2"),
        (lacks("strictly-convex", "x**2"), ["0"], ["0"], "1/2"),
        (lacks("strictly-convex", "x**2"), ["0"], ["1"], "1/2"),
        (lacks("quasiconvex", "x**3"), ["-1"], ["0"], "1/2"),
        (lacks("quasiconvex", "-x**3"), ["0"], ["1"], "1/2"),
        (lacks("quasiconvex", "0*x"), ["0"], ["1"], "1/2"),
        (lacks("increasing", "x**3"), ["-1"], ["0"], "1/2"),
    ],
    "negative_minor": [
        (lacks("convex", "x*w", DISC, **BOTH), ["0", "0"], ["w", "x"]),
        (lacks("convex", "x*w", "x - w == 0", **BOTH), ["0", "0"], ["w", "x"]),
        (lacks("convex", "x*w", "(x - w)**2 <= 0", **BOTH), ["0", "0"], ["w", "x"]),
        (
            lacks("convex", "x*w", "Piecewise((1, x == w), (0, True)) > 0", **BOTH),
            ["0", "0"],
            ["w", "x"],
        ),
    ],
    "drop": [
        (lacks("increasing", "x**2"), ["-1"], "x", "1"),
        (lacks("increasing", "x"), ["1"], "x", "-1"),
        (lacks("increasing", "0*x"), ["0"], "x", "1"),
        (lacks("increasing", "x**2", x=UNIT), ["-1"], "x", "1"),
        (lacks("increasing", "-x**2", x="[-1, 0]"), ["0"], "x", "1"),
        (lacks("increasing", "-x**2", "x**3 <= 0"), ["0"], "x", "1"),
        (lacks("increasing", "x - a", a=UNIT), ["0"], "a", "1"),
        (lacks("convex", "x**2"), ["-1"], "x", "1"),
    ],
    "no_modulus": [
        (lacks("strongly-convex", "x"), "a", 0),
        (lacks("strongly-convex", "x**2"), "a", 0),
        (lacks("strongly-convex", "x**2"), "x", 0),
        (lacks("smooth", "x**2"), "a", 1),
        (lacks("smooth", "x**2"), "a", 2),
        (lacks("convex", "x**2/4"), "a", 0),
    ],
    "convex_cut": [
        (convex_region("4*x*w - 1 >= 0", x="(0, 1]", w=UNIT), 0, "w - 1/(4*x)", ">="),
        (convex_region("4*x*w - 1 >= 0", **BOTH), 0, "4*x*w - 1", ">="),
        (convex_region("4*x*w - 1 >= 0", **BOTH), 0, "x + w", ">="),
        (convex_region("4*x*w - 1 >= 0", **BOTH), 0, "1", ">="),
        (convex_region("x**2 - 1/4 == 0"), 0, "x**2 - 1/4", "=="),
        (convex_region("x**2 > 0"), 0, "x", "!="),
        (convex_region("x**2 > 0", "x + 2 > 0"), 1, "x + 2", ">"),
        (convex_region("x**-2 > 0"), 0, "1", ">"),
    ],
    "whole_box": [
        (convex("x**2", DISC, **BOTH),),
        (convex("x*w", DISC, **BOTH),),
        (convex("sqrt(x)", "x**3 >= 0"),),
    ],
    "jointly": [
        (convex("(x - a)**2", a=UNIT), ["a"]),
        (convex("a**2 - x**2", a=UNIT), ["a"]),
    ],
    "eliminate": [
        (convex("x*w", "x - w == 0", **BOTH), "w", "x"),
        (convex("x*w", "x + w == 0", **BOTH), "w", "x"),
        (convex("x*w", "x - w >= 0", **BOTH), "w", "x"),
        (convex("-w**2", "w - Abs(x) == 0", **BOTH), "w", "w"),
        (convex("-x**2", "x - a >= 0", a=UNIT), "x", "a"),
        (nowhere_affine("w", "w - Abs(x) == 0", **BOTH), "w", "Abs(x)"),
    ],
    "curvature": [
        (convex("(x - w)**3", "x - w >= 0", **BOTH),),
        (convex("(x - w)**3", "x - w <= 0", **BOTH),),
        (convex(RIDGE, DISC, **BOTH),),
    ],
    "hessian": [
        (convex("x**2"), []),
        (convex("-x**2", "x*w <= 0", **SQUARE), []),
    ],
    "hessian_inside": [
        (
            convex("-sqrt(1 - x - w)", "1 - x - w >= 0", **SQUARE),
            ["1 - x - w"],
            [">="],
            ["1/4", "1/4"],
            [],
        ),
        (convex("-x**2", "w - x == 0", **BOTH), ["w - x", "x - w"], [">=", ">="], ["0", "0"], []),
        (convex("-x**2", "w*x <= 0", **SQUARE), ["-w"], [">="], ["0", "1/2"], []),
        (convex("-x**2", "w**3 <= 0", **SQUARE), ["-w"], [">="], ["-1", "1/2"], []),
        (convex(RIDGE, DISC, **BOTH), ["(x - w)**2"], [">="], ["1/2", "0"], []),
        (convex("(x - w)**3", DISC, **BOTH), ["x - w"], [">"], [], []),
        (convex("(x - w)**3", DISC, **BOTH), ["x - w"], ["!="], [], []),
        (
            convex("Piecewise((-1, x + w >= 1), (0, True))", "1 - x - w >= 0", **SQUARE),
            ["1 - x - w"],
            [">="],
            ["1/4", "1/4"],
            [],
        ),
    ],
    "from_convex": [
        (quasi("x**2"),),
        (quasi("-x**2"),),
        (quasi("-x**2", "w*(x + 2) <= 0", w=UNIT),),
    ],
    "larger": [(quasi("Max(x**3, -x)"),), (quasi("Max(-x**2, -1)"),), (quasi("x**3 - x"),)],
    "monotone_of": [
        (quasi("log(1 + x**2)"), "log(u)", "u", "1 + x**2", "[1, 2]", 1),
        (quasi("-x**2"), "-u", "u", "x**2", UNIT, 1),
        (quasi("-x**2"), "-u", "u", "x**2", UNIT, -1),
        (quasi("(x**2 - 1/4)**2"), "u**2", "u", "x**2 - 1/4", "[-1, 1]", 0),
        (quasi("(x**2 - 1/4)**2"), "u**2", "u", "x**2 - 1/4", UNIT, 1),
        (quasi("x**3 - x"), "u - x", "u", "x**3", "[-1, 1]", 1),
        (quasi("-x**2"), "u", "u", "-x**2", "[-1, 0]", 2),
    ],
    "valley": [
        (quasi("sqrt(Abs(x))"), "x", "x"),
        (quasi("-x**2"), "-x", "-x"),
        (quasi("-x**2"), "x", "x"),
        (quasi("x**4 - x**2"), "x + 3/4", "x - 3/4"),
        (
            quasi("-x**2"),
            "Piecewise((-1, x <= -1), (1, True))",
            "Piecewise((-1, x < 1), (1, True))",
        ),
        (quasi("x*w", **BOTH), "1", "1"),
    ],
    "sublevel": [
        (quasi("x/w", x=UNIT, w="[1/2, 1]"), "a", "[0, 2]"),
        (quasi("-x**2"), "a", "[-1, 0]"),
        (quasi("-x**2"), "a", UNIT),
        (quasi("-x**2"), "x", "[-1, 0]"),
    ],
    "definite": [
        (nowhere_affine("x**2 + w**2", **BOTH),),
        (nowhere_affine("(x - w)**2", **BOTH),),
        (nowhere_affine("x**2", **BOTH),),
        (nowhere_affine("x**2 + Abs(x) - x*x"),),
    ],
    "analytic": [
        (nowhere_affine("x**4"), "1/2"),
        (nowhere_affine("Max(x, 0)**4"), "1/2"),
        (nowhere_affine("(x + sqrt(x**2))**2"), "1/2"),
        (nowhere_affine("(x + sqrt(x**2))**2", x="[-1, 0]"), "1/2"),
        (nowhere_affine("x**4", **BOTH), "1/2"),
        (nowhere_affine("a*x**4", a=UNIT), "1/2"),
    ],
    "pieces": [
        (nowhere_affine("x**2 + Abs(x)"), "x"),
        (nowhere_affine("Max(x, 0)**2"), "x"),
        (nowhere_affine("x**2*(1 + w**2)", x="[-1/2, 1/2]", w="[0, 1/2]"), "x"),
    ],
    "strict_sum": [
        (nowhere_affine("x**4 + w**4", **BOTH), ["x**4", "w**4"]),
        (nowhere_affine("x**4", **BOTH), ["x**4"]),
        (nowhere_affine("x**4", **BOTH), ["x**4", "w**4"]),
        (nowhere_affine("x**4 + w", **BOTH), ["x**4", "w"]),
        (nowhere_affine("x"), ["-x**2"]),
    ],
}
