"""The rules for matrices. S and T are symmetric, P and Q semidefinite, and X and Y definite."""

from flint import fmpq

from axioms.kernel import goals
from axioms.kernel.arrays import array, over
from axioms.kernel.arrays import squared_norm as square
from axioms.kernel.intervals import NONNEGATIVES, POSITIVES, REALS
from axioms.kernel.matrices import extreme, inner, mixture, product, trace, transposed, unit
from axioms.kernel.terms import MINUS_ONE, NOUGHT, ONE, bound, entry, node, num, var

from .arrays import A, along, convex, exp, is_false, n, nowhere_affine, sign, total, w, x, y

__all__ = ["USES", "is_false"]

t, B = var("t"), array("B", [n, n])
S, T = (array(name, [n, n], REALS, "symmetric") for name in "ST")
P, Q = (array(name, [n, n], REALS, "psd") for name in "PQ")
X, Y = (array(name, [n, n], REALS, "pd") for name in "XY")
d, d_0, d_1 = (array("d", [n], each) for each in (REALS, NONNEGATIVES, POSITIVES))


def of(op):
    return lambda matrix: node(op, (matrix,))


det, inv, eig, svd = map(of, ("det", "inverse", "eigenvalues", "singular_values"))


def plus(*matrices):
    return mixture(*((matrix, 1) for matrix in matrices))


def form(matrix, u=x, v=x):
    return inner(u, product(matrix, v))


def top(vector):
    return extreme(vector, 1)


def least(vector):
    return extreme(vector, -1)


def spectral(body, spectrum, op="sum"):
    return over(op, [n], lambda k: body(entry(spectrum, k)))


def nuclear(matrix):
    return spectral(lambda s: s, svd(matrix))


def numbers(*rows):
    return node("list", tuple(node("list", tuple(map(num, row))) for row in rows))


def whole(part, function=t, spectrum=None):
    """The arguments of `diagonalise` for one part with no vectors."""
    return spectrum or eig(S), "t", (), (part,), (function,), ((),)


def forms(vectors, *items):
    return eig(S), "t", vectors, *zip(*items, strict=True)


SQUARED, MINUS_S = product(S, S), mixture((S, -1))
BY_PLACE = over("sum", [n], lambda k: entry(eig(S), k) * entry(x, k) ** 2)
# Σ(μₖ + λₖ)·μₖ for the eigenvalues μ of −S, whose second factor is μ only once it is simplified.
_CELL = node("add", (MINUS_S.args[1].args[1], node("mul", (NOUGHT, bound(2)))))
_TWIN = entry(eig(node("table", (n, node("table", (n, _CELL))))), bound(0))
DISGUISED = [node("sum", (n, entry(eig(each), bound(0)) * _TWIN)) for each in (MINUS_S, S)]
DIAGONAL = over("prod", [n], lambda i: entry(X, i, i))
SPREAD = over(
    "sum", [n, n], lambda k, l: (entry(eig(S), k) - entry(eig(S), l)) * entry(x, l) ** 2
)  # Its first index alone would be symmetric.
PATH = numbers([2, -1, 0], [-1, 2, -1], [0, -1, 2])  # Its eigenvalues are 2 and 2 ± √2.
ZEROS = mixture((S, 0))
WIDE, NEGATED = array("W", [num(3)] * 2, REALS, "symmetric"), mixture((SQUARED, -1))
ON_A_LINE = mixture((S, 1), (T, w))

USES = {
    "of_arrays": [
        (sign(det(plus(X, P)), ">"), det(Y), (Y,), (plus(X, P),)),
        (sign(det(P), ">"), det(Y), (Y,), (P,)),  # It may be singular.
        (sign(det(plus(P, Q)), ">"), det(Y), (Y,), (plus(P, Q),)),
        (sign(trace(S)), trace(P), (P,), (S,)),
        (sign(form(A, x, y) - form(A, y, x), "=="), form(S, x, y) - form(S, y, x), (S,), (A,)),
        (sign(trace(product(A, A))), trace(SQUARED), (S,), (A,)),
        (sign(total()), total(lambda a: a, d_0), (d_0,), (x,)),
        (sign(inner(x, y)), square(x), (x,), (y,)),  # The array is not new.
        (sign(inner(x, y)), square(d), (d, d), (x, y)),
        (
            convex(trace(product(A, mixture((A, -1)))), "A"),
            trace(B),
            (B,),
            (product(A, mixture((A, -1))),),
        ),
        (convex(-square(x)), -square(d), (d,), (x,)),
    ],
    "gram": [
        (sign(form(P)), P),
        (sign(form(S)), S),
        (sign(form(P), ">"), P),
        (convex(-(trace(P) ** 2), "P"), P),
    ],
    "operator_norm": [
        (sign(top(svd(A)) ** 2 * square(x) - square(product(transposed(A), x))), A, x, True),
        (sign(top(svd(A)) ** 2 * square(x) - square(product(B, x))), A, x, False),
        (sign(top(svd(A)) ** 2 * square(x) - square(product(A, x)), ">"), A, x, False),
        (sign(top(svd(A)) ** 2 - square(A)), A, unit(n), False),
    ],
    "rayleigh": [
        (sign(inner(P, Q)), P, Q, 0),
        (sign(inner(P, S)), P, S, 0),
        (sign(inner(P, S) - least(eig(P)) * trace(S)), P, S, -1),
        (sign(form(S)), S, x, 0),
        (sign(form(S) - top(eig(S)) * square(x)), S, x, 1),
        (sign(form(S) - top(eig(S)) * square(x)), S, x, -1),
        (sign(form(P), ">", where=[(square(x), ">")]), P, x, -1),
        (sign(form(A)), A, x, -1),
        (sign(form(S)), S, x, 2),
    ],
    "bounded_by": [
        (sign(trace(S) * 2 + 1, ">", where=[(trace(S), ">=")]), num(2), ONE),
        (sign(ONE - trace(S), ">", where=[(trace(S), ">=")]), MINUS_ONE, ONE),
        (sign(trace(S) + 1, ">", where=[(trace(S), "<=")]), ONE, ONE),
        (sign(trace(S) - 1, ">", where=[(trace(S), ">=")]), ONE, ONE),
        (sign(trace(S), ">", where=[(trace(S), ">=")]), ONE, trace(S) * 0),
        (sign(trace(S) - 1, "<", where=[(trace(S), ">=")]), ONE, MINUS_ONE),
    ],
    "ky_fan": [
        (convex(entry(eig(WIDE), num(3)) + entry(eig(WIDE), num(2)), "W"), eig(WIDE), num(2), 1),
        (convex(entry(eig(WIDE), num(2)), "W"), eig(WIDE), ONE, 1),
        (convex(entry(eig(S), ONE), "S"), eig(S), ONE, -1),
        (convex(-entry(svd(A), ONE), "A"), svd(A), ONE, -1),
        (convex(entry(eig(NEGATED), n), "S"), eig(NEGATED), ONE, 1),
    ],
    "eigenvector": [
        (sign(square(A) - top(svd(A)) ** 2), svd(A), top(svd(A))),
        (sign(top(eig(S))), eig(S), top(eig(S))),
        (sign(top(eig(S)), ">=", P), eig(P), top(eig(S))),
        (sign(entry(eig(S), ONE), ">=", P), eig(P), entry(eig(S), ONE)),
        (sign(top(eig(P)), ">"), eig(P), top(eig(P))),
        (sign(top(x), ">=", P), eig(P), top(x)),
    ],
    "diagonalise": [
        (
            sign(square(x) * trace(SQUARED) - form(SQUARED)),
            *forms(
                (x,),
                (square(x), ONE, (0, 0)),
                (trace(SQUARED), t**2, ()),
                (form(SQUARED), t**2, (0, 0)),
            ),
        ),
        (sign(trace(S)), *whole(trace(S), t**2)),
        (sign(det(S)), *whole(det(S), t**2)),
        (sign(trace(product(A, A))), *whole(trace(product(A, A)), t**2, eig(A))),
        (sign(det(A)), *whole(det(A), t, svd(A))),
        (sign(inner(x, y)), *forms((x,), (inner(x, y), ONE, (0, 0)))),
        (sign(entry(eig(MINUS_S), ONE) + entry(eig(S), ONE), "=="), *whole(eig(MINUS_S), -t)),
        (sign(DISGUISED[0] + DISGUISED[1], "=="), *whole(eig(MINUS_S), -t)),
        (sign(nuclear(S) - trace(S), "=="), *whole(svd(S))),
        (convex(-form(SQUARED)), *forms((x,), (form(SQUARED), t**2, (0, 0)))),
        (sign(n - 2, ">=", P), *whole(trace(product(P, inv(P))), node("mul", (t, t**-1)), eig(P))),
        (sign(trace(S)), *whole(trace(S), exp(t))),
    ],
    "davis": [
        (convex(top(eig(ON_A_LINE)), "w"), eig(ON_A_LINE), d),
        (convex(entry(eig(S), ONE), "S"), eig(S), d),
        (convex(BY_PLACE, "S"), eig(S), d),
        (convex(SPREAD, "S"), eig(S), d),
        (convex(spectral(lambda a: a**3, eig(S)), "S"), eig(S), d_0),
        (convex(-nuclear(A), "A"), svd(A), d_0),  # It is convex in them, and falls.
        (convex(top(eig(NEGATED)), "S"), eig(NEGATED), d),
        (nowhere_affine(spectral(exp, eig(ZEROS)), "S", [S]), eig(ZEROS), d),
        (nowhere_affine(spectral(exp, eig(S)), "ST", also=[T]), eig(S), d),
        (along(goals.Quasiconvex, least(eig(S)), "S"), eig(S), d),
    ],
    "majorised": [
        (sign(DIAGONAL - spectral(lambda a: a, eig(X), "prod")), eig(X), d_1, (), ()),
        (sign(spectral(lambda a: a, eig(X), "prod") - DIAGONAL), eig(X), d_1, (), ()),
        (
            sign(nuclear(plus(A, B)) - nuclear(A) - nuclear(B)),
            svd(plus(A, B)),
            d_0,
            (A, B),
            (ONE, ONE),
        ),
        (sign(-nuclear(A) - top(eig(MINUS_S)), ">="), eig(MINUS_S), d, (S,), (MINUS_ONE,)),
        (
            sign(-nuclear(mixture((A, -1))) - nuclear(A)),
            svd(mixture((A, -1))),
            d_0,
            (A,),
            (MINUS_ONE,),
        ),
        (sign(nuclear(A) - nuclear(B)), svd(B), d_0, (A,), (ONE,)),
        (sign(entry(eig(S), ONE) - entry(S, ONE, ONE)), eig(S), d, (), ()),
        (sign(nuclear(A) - trace(A), "=="), svd(A), d_0, (), ()),
    ],
    "inverse_order": [
        (sign(form(inv(X)) - form(inv(plus(X, P)))), X, plus(X, P), x),
        (sign(form(inv(X)) - form(inv(Y))), X, Y, x),
        (sign(form(inv(mixture((X, -1)))) - form(inv(X))), mixture((X, -1)), X, x),
    ],
    "von_neumann": [
        (sign(top(svd(A)) * nuclear(B) - inner(A, B)), A, B),
        (sign(top(svd(A)) * top(svd(B)) - inner(A, B)), A, B),
        (sign(inner(svd(A), svd(B)) - inner(A, B), "=="), A, B),
    ],
    "det_product": [
        (sign(det(product(A, B)) - det(A) * det(B), "=="), det(product(A, B)), (A, B)),
        (sign(det(plus(A, B)) - det(A) * det(B), "=="), det(plus(A, B)), (A, B)),
    ],
    "identity": [
        (sign(det(transposed(A)) - det(A) + entry(eig(S), n) - top(eig(S)), "=="),),
        (sign(entry(eig(S), ONE) - top(eig(S)), "=="),),
        (sign(entry(svd(A), n) - least(svd(A)), "=="),),
        (
            sign(
                form(inv(plus(X, A, mixture((transposed(A), -1)))), x, y)
                - form(inv(plus(X, A, mixture((transposed(A), -1)))), y, x),
                "==",
            ),
        ),
    ],
    "written_out": [
        (sign(least(eig(PATH)) - fmpq(585, 1000), ">", x),),
        (sign(least(eig(PATH)) - fmpq(586, 1000), ">", x),),
        (sign(entry(eig(PATH), num(2)) - 2, ">", x),),
        (sign(top(svd(numbers([1, 2, 2]))) - 3, ">", x),),
    ],
}
