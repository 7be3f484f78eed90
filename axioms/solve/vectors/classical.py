"""Infima that are known by heart: of quadratics, of norms and maxima less a linear function, and
over the simplex."""

from __future__ import annotations

from functools import partial

from axioms.errors import InvalidCertificate
from axioms.kernel.arrays import at, over, shape
from axioms.kernel.goals import Sequent, Sign
from axioms.kernel.intervals import REALS
from axioms.kernel.matrices import inner, mixture, product, unit
from axioms.kernel.rules.arrays.reduction import atoms_of
from axioms.kernel.rules.arrays.segments import directional
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO
from axioms.kernel.statements.answers import SLACK
from axioms.kernel.sums import monomials, normal
from axioms.kernel.terms import (
    HALF,
    NOUGHT,
    ONE,
    Term,
    add,
    apply,
    branch,
    coefficient,
    entry,
    maximum,
    mul,
    node,
    replace,
    var,
    walk,
)
from axioms.prover.arrays import facts, forms
from axioms.prover.arrays.samples import signs_seen
from axioms.prover.forms import addends
from axioms.prover.state import Proof, Search, Stuck
from axioms.solve.vectors.problems import Problem, Ray, Solution, unless


def _apart(part: Term, search: Search, goal: Sign) -> Proof:
    """The term is a `part` that is never negative, or minus that, and a rest that the conditions
    settle."""
    own = part * max(goal.signs - ZERO)
    rest = normal(goal.term - own)
    lemmas = ("lemmas", (part, rest), (NONNEGATIVE, goal.signs))
    both = node("add", (node("mul", (ONE * max(goal.signs - ZERO), part)), rest))
    return search.chain(goal, [lemmas, ("rewrite", goal.term, both)])


def _bound_by(problem: Problem, part: Term, search: Search, goal: Sign) -> Proof:
    if problem.x not in goal.term.symbols or goal.signs != NONNEGATIVE:
        raise Stuck(goal)
    return _apart(part, search, goal)


def _divergence(problem: Problem, share: Term, exponent: Term) -> Term:
    """Of some shares from the softmax of some exponents. None of its terms is negative."""
    total = problem.over("sum", apply("exp", exponent))
    entropy = apply("xlogx", share) - share * (exponent - apply("log", total))
    return problem.over("sum", entropy - share + apply("exp", exponent) / total)


def on_a_plane(problem: Problem) -> Solution | None:
    """Σq·x²/2 + w·x where a·x − b is 0, or on one side of 0, by a Lagrange multiplier."""
    parts = [problem.by_entry(t) for t in (problem.term, *dict(problem.domain.conditions))]
    if len(parts) != 2 or None in parts or problem.x.value.range != REALS:
        return None
    (each, rest), (row, offset) = filter(None, parts)
    own, linear = problem.as_quadratic(each), problem.as_quadratic(row)
    if not own or not linear or linear[0] is not NOUGHT or own[0] is NOUGHT:
        return None
    (q, w, c), (_, a, d), signs = own, linear, problem.domain.conditions[0][1]
    side = -1 if 1 in signs else 1
    total = partial(problem.over, "sum")
    centre = add(*(-addend / q for addend in addends(w)))
    scale = q if q.symbols.isdisjoint(problem.places) else ONE
    way = a * scale / q
    gap, weight = (normal(t) for t in (total(d + a * centre) + offset, total(a * way)))
    free, excess = normal(total(c - w**2 / q / 2) + rest), scale * gap**2 / weight / 2
    move = (gap if signs == ZERO else maximum(gap * side, NOUGHT) * side) / weight
    value = (
        free + excess if signs == ZERO else node("if", (gap * side, free + excess, free), POSITIVE)
    )
    point = centre - move * way
    squares = total(q * (problem.entry - point) ** 2 / 2)
    sign = partial(_bound_by, problem, squares)
    return Solution(problem, value, problem.over("table", point), sign)


def quadratic(problem: Problem) -> Solution | None:
    """xᵀHx/2 + gᵀx + c is least at −H⁻¹g, if H is positive definite."""
    x, term = problem.x, problem.term
    if problem.domain.conditions or x.axes != 1 or x.value.range != REALS:
        return None
    (length,), origin = shape(x), {x: over("table", shape(x), lambda _: NOUGHT)}

    def slope(part: Term, place: Term) -> Term:
        return normal(directional(part, {x: entry(unit(length), place)}))

    try:
        hessian = normal(over("table", [length] * 2, lambda i, j: slope(slope(term, i), j)))
    except InvalidCertificate:
        return None
    if x in hessian.symbols:
        return None
    gradient = normal(over("table", [length], lambda i: replace(slope(term, i), origin)))
    scale, matrix = _drawn_out(hessian)
    step = product(node("inverse", (matrix,)), gradient)
    point = over("table", [length], lambda i: -entry(step, i) / scale)
    value = normal(replace(term, origin)) - inner(gradient, step) / scale / 2
    offset = mixture((x, 1), (point, -1))
    # A prox's inequality has the curvature of f alone.
    curvature_signs = [
        normal(over("table", [length] * 2, lambda i, j: slope(slope(problem.f, i), j))),
        hessian,
    ]
    squares = [inner(offset, product(curvature, offset)) / 2 for curvature in curvature_signs]
    splits = [
        (squares[1], mixture((x, 1), (point, -HALF))),
        (squares[0], offset),
        (NOUGHT, mixture((point, HALF))),
    ]

    def sign(search: Search, goal: Sign) -> Proof:
        """The term is a square, and a multiple of the equation that the point solves."""
        for part, left in splits:
            residual = inner(left, product(matrix, step)) - inner(left, gradient)
            if add(*monomials(normal(goal.term - part + residual))) is NOUGHT:
                both = node("add", (part, node("mul", (-ONE, residual))))
                lemmas = ("lemmas", (part,), (NONNEGATIVE,))
                return search.chain(
                    goal,
                    [
                        lemmas,
                        ("cancel_inverse", matrix, left, gradient),
                        ("rewrite", goal.term, both),
                    ],
                )
        raise Stuck(goal)

    return Solution(problem, value, point, sign)


def _drawn_out(matrix: Term) -> tuple[Term, Term]:
    """A multiple of a named matrix, as the number and the name."""
    cell = matrix.args[1].args[1] if matrix.op == "table" else ONE
    scale = mul(*(t for t in cell.args if not t.loose)) if cell.op == "mul" else ONE
    return scale, normal(over("table", shape(matrix), lambda i, j: entry(matrix, i, j) / scale))


def _less_linear(problem: Problem, part: Term) -> tuple[Term, Term, Term] | None:
    """(a, y, c), if the term is a·(part − Σy·x) + c with a > 0."""
    stands = var("#N")
    term = replace(problem.term, {part: stands})
    apart = problem.by_entry(term)
    linear = apart and problem.as_quadratic(apart[0])
    if not apart or not linear or linear[0] is not NOUGHT or stands.value in apart[0].names:
        return None
    rest = replace(apart[1], {stands: NOUGHT})
    weight = replace(apart[1], {stands: ONE}) - rest
    if apart[1] is not rest + weight * stands or problem.region.signs(weight) != POSITIVE:
        return None
    return (
        weight,
        -linear[1] / weight,
        rest + (NOUGHT if linear[2] is NOUGHT else problem.over("sum", linear[2])),
    )


def _sign_of(term: Term) -> Term:
    return branch(term, NEGATIVE, -ONE, ONE)


def support(problem: Problem) -> Solution | None:
    """A maximum, the largest size or log-sum-exp, less y·x, is bounded for y in a dual set."""
    if problem.domain.conditions or problem.x.value.range != REALS:
        return None
    x, total, table = problem.entry, partial(problem.over, "sum"), partial(problem.over, "table")
    largest, longest = problem.over("sup", x), problem.over("sup", apply("abs", x))
    soft, origin = apply("log", total(apply("exp", x))), table(NOUGHT)
    for part in (largest, longest, soft):
        if part not in walk(problem.f) or not (found := _less_linear(problem, part)):
            continue
        weight, y, rest = found
        if part is longest:
            excess = total(apply("abs", y)) - 1
            ray = Ray(table(_sign_of(y)), weight * excess, rest)
            return Solution(problem, unless([(excess, POSITIVE)], rest), origin, rays=[ray])
        count, lack = mul(*shape(problem.x)), maximum(-y, NOUGHT)
        start = rest + weight * apply("log", count) * int(part is soft)
        excess = total(y) - 1
        rays = [
            Ray(table(-lack), weight * total(lack**2), start),
            Ray(table(excess), weight * excess**2, start),
        ]
        guards = [(problem.over("sup", -y), POSITIVE), (excess, NONZERO)]
        if part is largest:
            return Solution(problem, unless(guards, rest), origin, rays=rays)
        value = unless(guards, rest - weight * total(apply("xlogx", y)))
        gap = weight * _divergence(problem, y, x)
        near = partial(_near_shares, problem, y, var(SLACK) / (count * weight * 2), weight)
        return Solution(problem, value, None, partial(_bound_by, problem, gap), rays, near)
    return None


def _near_shares(
    problem: Problem, y: Term, small: Term, weight: Term, search: Search, goal: Sequent
) -> Proof:
    """The softmax of log(y + small) is near y, even where y is 0."""
    point, total = apply("log", y + small), partial(problem.over, "sum")
    old, new = total(apply("exp", point)), total(y + small)
    gain = weight * total(y * point - apply("xlogx", y))

    def last(sign: Sign) -> Proof:
        same = Sign(old - new, sign.region, ZERO)
        whole = total(apply("exp", point) - y - small)
        search.remember(same, search.chain(same, [("rewrite", same.term, whole), ("termwise",)]))
        return search.by(sign, "rewrite", old, new, last=partial(_apart, gain, search))

    return search.by(goal, "witness", (problem.over("table", point),), last=last)


def on_the_simplex(problem: Problem) -> Solution | None:
    """A linear function is least on the least coefficients, and with entropy at their softmax."""
    x, total = problem.entry, partial(problem.over, "sum")
    sums = [(t, s) for t, s in problem.domain.conditions if t in (total(x) - 1, ONE - total(x))]
    apart = problem.by_entry(problem.term)
    if not apart or not sums or sums[0][1] != ZERO:
        return None
    each = replace(apart[0], {apply("log", x): apply("xlogx", x) / x})
    plain = forms.put(replace(each, {apply("xlogx", x): NOUGHT}), {})
    weight, linear = (each - plain) / apply("xlogx", x), problem.as_quadratic(plain)
    if not linear or linear[0] is not NOUGHT or not weight.symbols.isdisjoint(problem.places):
        return None
    _, w, c = linear
    rest = apart[1] + (NOUGHT if c is NOUGHT else total(c))
    if weight is NOUGHT:
        return _at_the_largest(problem, -w, ONE, ONE, rest)
    share, sign = apply("exp", -w / weight), weight * _divergence(problem, x, -w / weight)
    value, point = rest - weight * apply("log", total(share)), share / total(share)
    return Solution(problem, value, problem.over("table", point), partial(_bound_by, problem, sign))


def evenly(problem: Problem) -> Solution | None:
    """One convex function of each entry, with their sum fixed, is least where they are equal."""
    x, total, apart = problem.entry, partial(problem.over, "sum"), problem.by_entry(problem.term)
    if not apart or len(problem.domain.conditions) != 1 or apart[0].branching:
        return None
    ((condition, _),), (each, rest) = problem.domain.conditions, apart
    level = next(
        (t for side in (1, -1) if problem.x not in (t := total(x) + condition * side).symbols), None
    )
    mean = level and level / mul(*shape(problem.x))
    if not mean or not (slope := forms.Plain(each + x, problem.region).slope(x)):
        return None
    there, rate = (replace(term, {x: mean}) for term in (each, slope - 1))
    if not there.symbols.isdisjoint(problem.places):
        return None
    above = partial(_bound_by, problem, total(each - there - rate * (x - mean)))
    return Solution(
        problem, there * mul(*shape(problem.x)) + rest, problem.over("table", mean), above
    )


def in_a_diamond(problem: Problem) -> Solution | None:
    """Where Σ|x| ≤ r, a linear function is least on the coefficients that are largest in size."""
    apart, size = problem.by_entry(problem.term), problem.over("sum", apply("abs", problem.entry))
    linear = apart and problem.as_quadratic(apart[0])
    if not apart or not linear or linear[0] is not NOUGHT or len(problem.domain.conditions) != 1:
        return None
    ((condition, signs),), (_, w, c) = problem.domain.conditions, linear
    radius = size + condition * max(signs - ZERO, default=0)
    if problem.x in radius.symbols or 0 not in signs:
        return None
    rest = apart[1] + (NOUGHT if c is NOUGHT else problem.over("sum", c))
    return _at_the_largest(
        problem, apply("abs", -w if coefficient(w)[0] < 0 else w), radius, -_sign_of(w), rest
    )


def _at_the_largest(problem: Problem, gain: Term, radius: Term, side: Term, rest: Term) -> Solution:
    """The entries with the largest gain share the radius."""
    largest = problem.over("sup", gain)
    count = problem.over("sum", share := branch(gain - largest, ZERO, ONE, NOUGHT))
    point = problem.over("table", radius * side * share / count)

    def sign(search: Search, goal: Sign) -> Proof:
        """At the point, each sum is a multiple of the count, as one sees term by term."""
        steps = []
        for whole in (
            t for t in atoms_of(goal.term) if t.op == "sum" and t is not count and count in walk(t)
        ):
            multiples = (radius * largest, -radius * largest, radius)
            new = next((t for t in multiples if signs_seen(whole - t, goal.region) <= ZERO), NOUGHT)
            same = Sign(whole - new, goal.region, ZERO)
            gaps = problem.over("sum", at(whole, problem.places[0]) - new * share / count)
            proof, each = facts.after(search, same, [("rewrite", same.term, gaps), ("termwise",)])
            search.remember(same, proof + search.by(each, "abstract", facts.relevant(each)))
            steps.append(("rewrite", whole, new))
        if not steps:
            raise Stuck(goal)
        return search.chain(goal, steps)

    return Solution(problem, rest - radius * largest, point, sign, count=count)
