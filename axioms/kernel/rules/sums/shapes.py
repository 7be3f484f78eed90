"""Rules for the convexity and monotonicity of a term with sums."""

from flint import fmpq

from axioms.kernel.calculus import derivative
from axioms.kernel.goals import (
    Convex,
    Curved,
    Goal,
    Quasiconvex,
    Rising,
    Sign,
)
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import defined, require, rule
from axioms.kernel.rules.sign import composition
from axioms.kernel.rules.sums.summands import claimed, combination, like, partial_sums, straight
from axioms.kernel.signs import NONNEGATIVE, ZERO
from axioms.kernel.sums import Every, Sum, Sums
from axioms.kernel.terms import Term, add, replace, var


def _convex(goal: Every, term: Term) -> Every:
    return Every(Convex(term, goal.region, goal.claim.moving), goal.sums)


@rule("gather")
def gather(
    goal: Every, names: tuple[str, ...], weights: tuple[Term, ...], part: Term, summand: Term
) -> list[Goal]:
    """A part of the term that equals c₁S₁ + c₂S₂ + … is one new sum, whose `summand` equals
    c₁g₁ + c₂g₂ + …."""
    term, region = claimed(goal, Convex)
    each, total, goals = combination(goal, names, weights)
    row = Sum(f"∑{len(goal.sums.rows)}", max(goal.sums.named[n].index for n in names), summand)
    require(part.op == "add" and row.index, "The part is no sum of sums.")
    for given, meant in ((part, total), (summand, each)):
        goals += [defined(given, region), Sign(given - meant, region, ZERO)]
    sums = Sums((*goal.sums.rows, row))
    wider = Region({**region.box, row.name: REALS}, region.facts)
    claim = Convex(replace(term, {part: var(row.name)}), wider, sums.moved_by(goal.claim.moving))
    return [*goals, Every(claim, sums)]


@rule("termwise")
def termwise(
    goal: Every, names: tuple[str, ...], weights: tuple[Term, ...], rest: Term
) -> list[Goal]:
    """A sum of convex functions is convex. The term is written as a rest plus the sum of
    hᵢ = c₁g₁ + c₂g₂ + …, whose weights may move, but do not depend on the index.

    It is strictly convex if h is so in the scalars and entries, since along a segment a scalar
    moves, or an entry at some index."""
    term, region = claimed(goal, Convex, Curved)
    each, total, goals = combination(goal, names, weights)
    goals += [defined(term, region), defined(rest, region), Sign(term - total - rest, region, ZERO)]
    if isinstance(goal.claim, Curved):
        own = goal.claim.moving.difference(goal.sums.named)
        require(each.names & goal.claim.moving <= own, "A sum moves inside the term.")
        box = region.uncut(goal.claim.moving)
        goals += [defined(each, box), Curved(each, box, own)]
    return [*goals, _convex(goal, each), _convex(goal, rest)]


def _outer(
    claim: Convex | Quasiconvex,
    outer: Term,
    names: tuple[str, ...],
    inners: tuple[Term, ...],
    ranges: tuple[Interval, ...],
    bends: tuple[int, ...],
) -> list[Goal]:
    """The goals of the scalar `compose`, but for those on the curvature of the inner terms."""
    goals, box = composition(claim, outer, names, inners, ranges)
    require(len(bends) == len(names) and set(bends) <= {-1, 1}, "The bends do not match.")
    for name, bend in zip(names, bends, strict=True):
        goals.append(Rising(outer * bend, box, frozenset({name}), strict=False))
    goals.append(like(claim, outer, box, claim.moving | set(names)))
    return [defined(claim.term, claim.region), *goals]


@rule("compose_sums")
def compose_sums(
    goal: Every,
    outer: Term,
    names: tuple[str, ...],
    inners: tuple[Term, ...],
    ranges: tuple[Interval, ...],
    bends: tuple[int, ...],
) -> list[Goal]:
    """h(u₁, …) is convex, or quasi-convex, if h is so on a box that the uᵢ stay in, and each uᵢ is
    convex with h rising in it (bend 1), or concave with h falling in it (bend −1). Of the sums
    that move, only the affine ones may stay in h."""
    claimed(goal, Convex, Quasiconvex)
    straight(goal, outer.names)
    goals = _outer(goal.claim, outer, names, inners, ranges, bends)
    return [*goals, *(_convex(goal, u * bend) for u, bend in zip(inners, bends, strict=True))]


@rule("convex_induction")
def convex_induction(
    goal: Every,
    family: Term,
    partials: tuple[str, ...],
    sums: tuple[str, ...],
    ranges: tuple[Interval, ...],
    step: Term,
    name: str,
    interval: Interval,
) -> list[Goal]:
    """Every fₘ is convex if f₁ is, and fₘ₊₁ = G(fₘ, …) for a convex `step` G that rises with
    its variable `name`. G may also take the next entries, and the partial sums that are affine."""
    claimed(goal, Convex)
    goals, following, wider = partial_sums(goal, family, partials, sums, ranges)
    whole = dict(zip(partials, sums, strict=True))
    straight(goal, {whole.get(n, n) for n in step.names})
    moving = goal.claim.moving | {p for p in partials if whole[p] in goal.claim.moving}
    claim = Convex(following, wider, moving)
    return goals + _outer(claim, step, (name,), (family,), (interval,), (1,))


def _primed(name: str) -> str:
    """x′[i] for x[i]. No formula can spell it."""
    head, bracket, index = name.partition("[")
    return f"{head}′{bracket}{index}"


@rule("second_derivative")
def second_derivative(goal: Every) -> list[Goal]:
    """A function that is smooth along a segment is convex there if its second derivative is ≥ 0.
    With x′ for the direction of x, the derivatives S′ and S′′ of a sum are sums too."""
    term, region = claimed(goal, Convex)
    moving = goal.claim.moving
    rows = [row for row in goal.sums.within(term) if row.name in moving]
    smooth = [term, *(row.summand for row in rows)]
    varying = moving | {_primed(row.name) for row in rows}

    def along(part: Term) -> Term:
        return add(*(derivative(part, n) * var(_primed(n)) for n in sorted(part.names & varying)))

    new = [
        Sum(name, row.index, summand)
        for row in rows
        for name, summand in (
            (_primed(row.name), along(row.summand)),
            (_primed(_primed(row.name)), along(along(row.summand))),
        )
    ]
    box = dict.fromkeys([*map(_primed, sorted(moving)), *(row.name for row in new)], REALS)
    form = Sign(along(along(term)), Region({**region.box, **box}, region.facts), NONNEGATIVE)
    return [
        *(defined(part, region, moving) for part in smooth),
        Every(form, Sums((*goal.sums.rows, *new))),
    ]


def with_modulus(goal: Every, m: fmpq) -> list[Every]:
    """The goals that make the term "strongly-convex", or "smooth", with the modulus m. The square
    of the norm takes one sum for each vector that moves."""
    claim, rows, squares = goal.claim, list(goal.sums.rows), []
    for name in sorted(claim.moving - goal.sums.named.keys()):
        if "[" not in name:
            squares.append(var(name) ** 2)
        elif name.partition("[")[2] == "i]":
            alike = (row for row in rows if (row.index, row.summand) == ("i", var(name) ** 2))
            if (row := next(alike, None)) is None:
                rows.append(row := Sum(f"∑{len(rows)}", "i", var(name) ** 2))
            squares.append(var(row.name))
    sums, bowl = Sums(tuple(rows)), add(*squares) * m / 2
    region = Region({row.name: REALS for row in rows} | claim.region.box, claim.region.facts)
    terms = [bowl + claim.term, bowl - claim.term]
    if claim.name == "strongly-convex":
        terms = [claim.term - bowl]
    return [Every(Convex(term, region, sums.moved_by(claim.moving)), sums) for term in terms]


@rule("chain")
def chain(goal: Every, bends: tuple[int, ...]) -> list[Goal]:
    """A term rises if, on the box, it rises with each moving entry, and with each moving sum whose
    terms rise (bend 1), and falls with each whose terms fall (bend −1). Names go in order."""
    term, region = claimed(goal, Rising)
    names = sorted(term.names & goal.claim.moving)
    require(not goal.claim.strict, "The rise is strict.")
    require(len(bends) == len(names) and set(bends) <= {-1, 1}, "The bends do not match.")
    goals: list[Goal] = [defined(term, region.whole)]
    for name, bend in zip(names, bends, strict=True):
        goals.append(Rising(term * bend, region.whole, frozenset({name}), strict=False))
        if row := goal.sums.named.get(name):
            goals += [defined(row.summand, region), goal.of(row.summand * bend)]
        else:
            require(bend == 1, "An entry does not fall.")
    return goals
