"""The rules for sums, maxima and arrays. x and y are vectors of length n, and k is an index."""

from flint import fmpq

from axioms.kernel import goals
from axioms.kernel.arrays import array, bind, index, over, size
from axioms.kernel.intervals import NONNEGATIVES, POSITIVES, REALS, Interval
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.binders import norm
from axioms.kernel.rules.moduli import slack
from axioms.kernel.signs import RELATIONS, ZERO
from axioms.kernel.terms import HALF, NOUGHT, ONE, apply, branch, entry, node, num, var

from ..arrays_oracle import is_false

__all__ = ["USES", "is_false"]

LINE, POSITIVE, HALF_LINE, COUNTS = "(-oo, oo)", "(0, oo)", "[0, oo)", "[1, oo)"
n, m = size("n"), size("m")
k, l = index("k", n), index("l", n)
x, y, p = array("x", [n]), array("y", [n]), array("p", [n], POSITIVES)
z, A = array("z", [n], NONNEGATIVES), array("A", [n, n])
pair, S = array("x", [num(2)]), array("S", [num(2)] * 2, REALS, "psd")
B = array("B", [num(2)] * 2, Interval(fmpq(0), fmpq(1, 4)))
u, t, w = var("u"), var("t"), var("w")


def each(op, body, *arrays):
    """The sum, maximum, product or table of a function of the arrays' entries."""
    arrays = arrays or (x,)
    return over(op, arrays[0].args, lambda *at: body(*(entry(a, *at) for a in arrays)))


def total(body=lambda a: a, *arrays):
    return each("sum", body, *arrays)


def table(body=lambda a: a, *arrays):
    return each("table", body, *arrays)


def exp(a):
    return apply("exp", a)


def log(a):
    return apply("log", a)


def square(a):
    return a**2


def cube(a):
    return a**3


def region(*terms, where=()):
    terms = (*terms, *(fact for fact, _ in where))
    box = {name: REALS for term in terms for name in term.names & {"w"}}
    facts = [(fact, RELATIONS[relation]) for fact, relation in where]
    return Region(box, facts, frozenset().union(*(term.symbols for term in terms)))


def sign(term, relation=">=", *also, where=()):
    return goals.Sign(term, region(term, *also, where=where), RELATIONS[relation])


def along(kind, term, moving, *more, also=()):
    return kind(term, region(term, *also), frozenset(moving), *more)


def convex(term, moving="x"):
    return along(goals.Convex, term, moving)


def nowhere_affine(term, moving="x", also=()):
    return along(goals.NowhereAffine, term, moving, also=also)


def rising(term):
    return along(goals.Rising, term, "x", False)


def on_diagonal(term):
    return bind("sum", l, branch(l - k, ZERO, term, NOUGHT))


SUM, SQUARES, LARGEST = total(), total(square), each("sup", lambda a: a)
MIXED, ONES = total(lambda a, b: a * b, x, y), node("table", (n, ONE))
CAUCHY_SCHWARZ = SQUARES * total(square, y) - MIXED**2
TABLES = table(square), table(square, y), table(lambda a, b: a * b, x, y)
LOG_SUM = log(u), ("u",), (table(exp),), (POSITIVE,)
BOTH, FIRST = table(lambda a, b: a + b, x, y), node("list", (entry(y, ONE),))
SHIFTED = over("sum", [n], lambda i: entry(x, i + 1))

USES = {
    "abstract": [
        (convex(exp(SUM) + SUM**2), ()),
        (convex(total(lambda a: -(a**2))), ()),  # The sum is not affine.
        (convex(-LARGEST), ()),
        (sign(SUM, where=[(SUM - 1, "<=")]), (0,)),
        (sign(entry(x, k) - entry(x, l)), ()),  # Two entries are two numbers.
        (sign(n - k - 1), ()),
        (along(goals.Quasiconvex, total(lambda a: -(a**2)), "x"), ()),
        (rising(entry(x, k) * entry(x, l)), ()),
    ],
    "identity": [
        (
            sign(
                total(lambda a: (a - SUM / n) ** 2)
                - SQUARES
                + SUM**2 / n
                + on_diagonal(entry(x, l))
                - entry(x, k),
                "==",
            ),
        ),
        (sign(node("pow", (entry(x, k) ** 2, HALF)) - entry(x, k), "=="),),
        (sign(SUM**2 - SQUARES, "=="),),  # True at n = 1.
        (
            sign(
                over(
                    "sum", [n, n], lambda i, j: entry(A, i, j) * (entry(A, j, i) - entry(A, i, j))
                ),
                "==",
            ),
        ),
        (sign(over("sum", [n], lambda i: branch(i - 2, ZERO, ONE, NOUGHT)) - 1, "=="),),
        (sign(over("sum", [m], lambda i: branch(i - k, ZERO, ONE, NOUGHT)) - 1, "=="),),
    ],
    "enclose": [
        (sign(total(exp) + total(lambda a: apply("cosh", a)) - 1, ">"), 64),
        (sign(-total(lambda a: apply("sin", a) ** 2) + 1), 64),  # Each term is at most 1.
        (sign(each("prod", lambda a: a + 1, z) - 2), 64),
        (sign(entry(S, ONE, num(2))), 64),
        (sign(node("det", (S,)), ">"), 64),
    ],
    "domains": [
        (goals.Defined(total(log, p), region(p)),),
        (goals.Defined(total(log, z), region(z)),),
        (goals.Defined(SHIFTED, region(x)),),
        (goals.Defined(entry(x, num(2)), region(x)),),
        (goals.Defined(entry(x, k / 2 + HALF), region(x, k)),),
        (goals.Defined(over("sum", [n - 1], lambda i: ONE), region(n)),),
        (goals.Defined(entry(node("inverse", (S,)), ONE, ONE), region(S)),),
        (goals.Defined(entry(node("eigenvalues", (A,)), ONE), region(A)),),
        (goals.Defined(LARGEST, region(x), frozenset("x")),),
    ],
    "separable": [
        (nowhere_affine(total(lambda a: a**4)),),
        (nowhere_affine(total(lambda a: a**2), "xy", also=[y]),),
        (nowhere_affine(total(lambda a: (a - SUM / n) ** 2)),),
        (nowhere_affine(entry(x, ONE) ** 2),),
        (nowhere_affine(total(lambda a: a**2 + w), "xw"),),
        (nowhere_affine(over("sum", [num(2)], lambda i: entry(B, i, i) ** 2), "B"),),
    ],
    "written_out": [
        (sign(entry(S, ONE, ONE) + entry(S, num(2), num(2)) - entry(S, ONE, num(2)) * 2),),
        (sign(node("det", (S,)), ">"),),
        (sign(total(lambda a: a, pair) - entry(pair, index("k", num(2))), "=="),),
        (sign(-n + 2),),
        (nowhere_affine(entry(pair, ONE) ** 2),),
        (convex(each("prod", lambda a: a, pair)),),
    ],
    "termwise": [
        (convex(total(exp)),),
        (convex(each("prod", lambda a: a)),),
        (sign(total(lambda a: branch(a, RELATIONS[">"], ONE, -ONE)), "!="),),
        (along(goals.Quasiconvex, total(lambda a: a**3), "x"),),
        (sign(total(square), ">"),),
    ],
    "one_term": [
        (sign(LARGEST - entry(x, k)), LARGEST, k),
        (sign(SUM - entry(x, k)), SUM, k),
        (sign(LARGEST - entry(y, k)), LARGEST, k),
        (sign(n - 2), over("sup", [n], lambda i: i), num(2)),
        (sign(over("sup", [n], lambda i: i) - 2), over("sup", [n], lambda i: i), num(2)),
    ],
    "attained": [
        (sign(total(lambda a: a, z) - each("sup", lambda a: a, z)), each("sup", lambda a: a, z)),
        (sign(n - 2), over("sup", [n - 1], lambda i: i)),  # There may be no term.
        (sign(entry(x, k) - LARGEST), LARGEST),
    ],
    "product": [
        (sign(each("prod", lambda a: a, p), ">"), each("prod", lambda a: a, p)),
        (sign(each("prod", lambda a: a, z), ">"), each("prod", lambda a: a, z)),
    ],
    "cauchy_schwarz": [
        (sign(CAUCHY_SCHWARZ), *TABLES),
        (sign(SQUARES - SUM**2), table(square), node("table", (ONE, ONE)), table()),
        (
            sign(SUM * total(lambda a: a, y), ">=", x),
            table(),
            table(lambda a: a, y),
            table(lambda a: a * 0),
        ),
        (sign(SQUARES * n - SUM**2 * 4), table(square), ONES, table(lambda a: a * 2)),
    ],
    "hoelder": [
        (
            sign(n ** (ONE * 2 / 3) * total(cube, z) ** (ONE / 3) - total(lambda a: a, z)),
            table(cube, z),
            ONES,
            table(lambda a: a, z),
            ONE / 3,
        ),
        (
            sign(total(lambda a: a, p) ** 2 / n - total(square, p)),
            table(lambda a: a, p),
            ONES,
            table(square, p),
            num(2),
        ),
        (
            sign(total(cube, z) ** HALF * n**HALF - total(lambda a: a, z)),
            table(cube, z),
            ONES,
            table(lambda a: a, z),
            HALF,
        ),
    ],
    "minkowski": [
        (sign(norm(x, num(3)) + norm(y, num(3)) - norm(BOTH, num(3))), x, y, num(3)),
        (sign(norm(x, HALF) + norm(y, HALF) - norm(BOTH, HALF)), x, y, HALF),
        (sign(norm(x, ONE) + norm(FIRST, ONE) - norm(BOTH, ONE), ">=", y), x, FIRST, ONE),
    ],
    "jensen": [
        (
            sign(total(exp) - n * exp(SUM / n)),
            table(exp),
            False,
            exp(u),
            ("u",),
            (table(),),
            (LINE,),
        ),
        (
            sign(n * exp(SUM / n) - total(exp)),
            table(exp),
            True,
            exp(u),
            ("u",),
            (table(),),
            (LINE,),
        ),
        (
            sign(total(lambda a: a**3) - SUM**3 / n**2),
            table(lambda a: a**3),
            False,
            u**3,
            ("u",),
            (table(),),
            (HALF_LINE,),
        ),
        (
            sign(SQUARES - n * exp(SUM / n)),
            table(square),
            False,
            exp(u),
            ("u",),
            (table(),),
            (LINE,),
        ),
    ],
    "sign_induction": [
        (
            sign(total(lambda a: a, z) ** 2 - total(square, z)),
            u**2 - t,
            ("u", "t"),
            (table(lambda a: a, z), table(square, z)),
            (HALF_LINE,) * 2,
        ),
        (sign(SUM**2 - SQUARES), u**2 - t, ("u", "t"), (table(), table(square)), (HALF_LINE,) * 2),
        (sign(-n + 2), -u + 2, ("u",), (ONES,), ("[1, 1]",)),
        (sign(n - 2), u - 2, ("u",), (ONES,), (COUNTS,)),
    ],
    "convex_induction": [
        (convex(log(total(exp))), *LOG_SUM, log(exp(t) + exp(entry(x, index("i", n)))), "t", LINE),
        (
            convex(-log(total(exp))),
            -log(u),
            *LOG_SUM[1:],
            -log(exp(-t) + exp(entry(x, index("i", n)))),
            "t",
            LINE,
        ),
        # The step hides a sum that is not affine.
        (
            convex(-SQUARES),
            -u,
            ("u",),
            (table(square),),
            (HALF_LINE,),
            -u - entry(x, index("i", n)) ** 2,
            "t",
            LINE,
        ),
    ],
    "chain": [
        (rising(log(total(exp))), log(u), ("u",), (total(exp),), (POSITIVE,), (1,)),
        (rising(-entry(x, k)), -u, ("u",), (entry(x, k),), (LINE,), (-1,)),
        (rising(SQUARES), u, ("u",), (SQUARES,), (LINE,), (1,)),
        (rising(SUM - entry(x, k) * 2), u - entry(x, k) * 2, ("u",), (SUM,), (LINE,), (1,)),
    ],
    "second_derivative": [
        (convex(SQUARES * n - SUM**2),),
        (convex(SQUARES * 2 - SUM**2),),  # It fails from n = 3.
        (convex(-LARGEST),),
        (nowhere_affine(SQUARES * n - SUM**2),),
        (convex(node("det", (array("X", [n, n], REALS, "pd"),)), "X"),),
        (convex(each("prod", lambda a: a, p), "p"),),
    ],
    "lipschitz": [
        (sign(slack(log(total(exp)), {x: y}, ONE)), log(total(exp)), ("x",), (y,), ONE),
        (sign(slack(SUM, {x: y}, ONE)), SUM, ("x",), (y,), ONE),
        (sign(slack(SUM, {x: y}, -n)), SUM, ("x",), (y,), -n),
        (sign(slack(LARGEST * 2, {x: y}, ONE)), LARGEST * 2, ("x",), (y,), ONE),
        # The other point is outside the range on which the slope is small.
        (
            sign(slack(total(lambda a: -exp(-a), z), {z: y}, n)),
            total(lambda a: -exp(-a), z),
            ("z",),
            (y,),
            n,
        ),
        (sign(slack(SQUARES, {x: y}, ONE)), SQUARES, ("x",), (y,), ONE),
    ],
    "closure": [
        (convex(total(lambda a: -(a**HALF), z), "z"), z),
        (convex(total(lambda a: branch(a, RELATIONS[">"], ONE, NOUGHT), z), "z"), z),
    ],
}
