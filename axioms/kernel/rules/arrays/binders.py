"""Rules for the terms of a sum, a product or a maximum. A table stands for the terms of its sum."""

from axioms.kernel.arrays import at, bind, over, shape, total
from axioms.kernel.goals import Convex, Goal, Quasiconvex, Rising, Sign, Valued
from axioms.kernel.intervals import Interval, meet, plus
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import defined, fresh, inside, opened, require, rule
from axioms.kernel.rules.sign import composition
from axioms.kernel.signs import NONNEGATIVE, NONZERO, POSITIVE, ZERO
from axioms.kernel.terms import ONE, Term, apply, entry, node, replace, substitute, var


@rule("termwise", arrays=True)
def termwise(goal: Sign | Convex | Quasiconvex | Rising) -> list[Goal]:
    """A sum or a maximum of terms on one side of 0 is on that side, one of convex terms is convex,
    and one of rising terms rises. A maximum of quasi-convex terms is quasi-convex."""
    kinds = ("sup",) if isinstance(goal, Quasiconvex) else ("sum", "sup")
    require(goal.term.op in kinds, "The term is no sum or maximum.")
    require(not isinstance(goal, Sign) or goal.signs != NONZERO, "The sign has no side.")
    region, place = opened(goal.region, goal.term.args[0])
    return [goal.on(region, at(goal.term, place))]


@rule("one_term", arrays=True)
def one_term(goal: Sign, whole: Term, place: Term) -> list[Goal]:
    """A maximum is at least each of its terms, and so is a sum of terms ≥ 0."""
    require(whole.op in ("sum", "sup"), "This is no sum or maximum.")
    region, each = opened(goal.region, whole.args[0])
    goals: list[Goal] = [defined(node("entry", (node("table", whole.args), place)), goal.region)]
    goals += [Sign(at(whole, each), region, NONNEGATIVE)] * (whole.op == "sum")
    return [*goals, goal.on(goal.region.assume(whole - at(whole, place), NONNEGATIVE))]


@rule("attained", arrays=True)
def attained(goal: Sign, largest: Term) -> list[Goal]:
    """A maximum of finitely many terms is one of them."""
    require(largest.op == "sup", "This is no maximum.")
    region, place = opened(goal.region, largest.args[0])
    known = region.assume(largest - at(largest, place), ZERO)
    return [defined(largest, goal.region), goal.on(known)]


@rule("product", arrays=True)
def product(goal: Valued, part: Term) -> list[Goal]:
    """A product of positive terms is the exponential of the sum of their logarithms."""
    require(part.op == "prod", "This is no product.")
    region, place = opened(goal.region, part.args[0])
    factor = at(part, place)
    new = apply("exp", bind("sum", place, apply("log", factor)))
    rewritten = goal.on(goal.region, replace(goal.term, {part: new}))
    return [defined(part, goal.region), Sign(factor, region, POSITIVE), rewritten]


def _terms(region: Region, *tables: Term) -> tuple[list[Goal], Region, list[Term]]:
    """Goals that define vectors of one length, and their entries at a new index."""
    require(tables and all(t.op == "table" and t.axes == 1 for t in tables), "This is no vector.")
    require(len({table.args[0] for table in tables}) == 1, "The lengths differ.")
    inner, place = opened(region, tables[0].args[0])
    goals: list[Goal] = [defined(node("sum", table.args), region) for table in tables]
    return goals, inner, [entry(table, place) for table in tables]


@rule("cauchy_schwarz", "the Cauchy–Schwarz inequality", arrays=True)
def cauchy_schwarz(goal: Sign, first: Term, second: Term, mixed: Term) -> list[Goal]:
    """If cᵢ² ≤ aᵢbᵢ with aᵢ, bᵢ ≥ 0, then (Σc)² ≤ (Σ√a·√b)² ≤ Σa·Σb."""
    goals, inner, (a, b, c) = _terms(goal.region, first, second, mixed)
    goals += [Sign(term, inner, NONNEGATIVE) for term in (a, b, a * b - c**2)]
    gap = total(first) * total(second) - total(mixed) ** 2
    return [*goals, goal.on(goal.region.assume(gap, NONNEGATIVE))]


@rule("hoelder", "Hölder's inequality", arrays=True)
def hoelder(goal: Sign, first: Term, second: Term, mixed: Term, share: Term) -> list[Goal]:
    """If |cᵢ| ≤ aᵢᶿ·bᵢ¹⁻ᶿ with aᵢ, bᵢ ≥ 0 and a `share` θ in (0, 1), the same holds of the sums."""
    goals, inner, (a, b, c) = _terms(goal.region, first, second, mixed)

    def gap(a: Term, b: Term, c: Term) -> Term:
        return a**share * b ** (ONE - share) - apply("abs", c)

    goals += [defined(share, goal.region), Sign(share * (ONE - share), goal.region, POSITIVE)]
    goals += [Sign(term, inner, NONNEGATIVE) for term in (a, b, gap(a, b, c))]
    return [
        *goals,
        goal.on(goal.region.assume(gap(*map(total, (first, second, mixed))), NONNEGATIVE)),
    ]


def power_sum(array: Term, p: Term) -> Term:
    return over("sum", shape(array), lambda *places: apply("abs", entry(array, *places)) ** p)


def norm(array: Term, p: Term) -> Term:
    return power_sum(array, p) ** (ONE / p)


@rule("minkowski", "Minkowski's inequality", arrays=True)
def minkowski(goal: Sign, first: Term, second: Term, p: Term) -> list[Goal]:
    """For p ≥ 1 the p-norm of the entries of a sum of two arrays is at most the sum of theirs."""
    region, axes = goal.region, shape(first)
    require(axes and axes == shape(second), "The shapes differ.")
    both = over("table", axes, lambda *places: entry(first, *places) + entry(second, *places))
    known = region.assume(norm(first, p) + norm(second, p) - norm(both, p), NONNEGATIVE)
    goals: list[Goal] = [defined(each, region) for each in (first, second, p)]
    return [*goals, Sign(p - 1, region, NONNEGATIVE), goal.on(known)]


@rule("jensen", "Jensen's inequality", arrays=True)
def jensen(
    goal: Sign,
    values: Term,
    concave: bool,
    outer: Term,
    names: tuple[str, ...],
    points: tuple[Term, ...],
    ranges: tuple[Interval, ...],
) -> list[Goal]:
    """If the `values` are h(uᵢ, …), and h is convex on a box that the `points` uᵢ, … stay in, then
    their sum is at least n·h(Σu/n, …)."""
    goals, inner, (value, *inners) = _terms(goal.region, values, *points)
    require(outer.symbols <= goal.region.symbols, "The function depends on the index.")
    more, box = composition(Sign(value, inner, ZERO), outer, names, tuple(inners), ranges)
    n, side = values.args[0], -1 if concave else 1
    at_mean = substitute(outer, {name: total(u) / n for name, u in zip(names, points, strict=True)})
    known = goal.region.assume((total(values) - n * at_mean) * side, NONNEGATIVE)
    return [*goals, *more, Convex(outer * side, box, frozenset(names)), goal.on(known)]


def partial_sums(
    goal: Sign | Convex,
    family: Term,
    partials: tuple[str, ...],
    tables: tuple[Term, ...],
    ranges: tuple[Interval, ...],
) -> tuple[list[Goal], Term, Region]:
    """What an induction starts from. Let fₘ be the `family` with each of the `partials` standing
    for the sum of the first m entries of its table. The goals make fₙ the term, and give f₁ the
    claim. A range that is closed under addition holds the partial sums if it holds each entry.

    With them come fₘ₊₁, in the partial sums and the next entries, and a region that holds those.
    """
    require(len(set(partials)) == len(partials) == len(tables) == len(ranges), "The parts differ.")
    goals, inner, terms = _terms(goal.region, *tables)
    fresh(inner, *partials)
    for term, interval in zip(terms, ranges, strict=True):
        doubled = plus(interval, interval)
        require(
            not interval.is_empty and meet(doubled, interval) == doubled, "A range is not kept."
        )
        goals += inside(term, interval, inner)
    box, each = dict(zip(partials, ranges, strict=True)), dict(zip(partials, terms, strict=True))
    last = substitute(family, dict(zip(partials, map(total, tables), strict=True)))
    following = substitute(family, {name: var(name) + term for name, term in each.items()})
    goals += [defined(family, goal.region.extended(box)), Sign(goal.term - last, goal.region, ZERO)]
    return [*goals, goal.on(inner, substitute(family, each))], following, inner.extended(box)


@rule("sign_induction", arrays=True)
def sign_induction(
    goal: Sign,
    family: Term,
    partials: tuple[str, ...],
    tables: tuple[Term, ...],
    ranges: tuple[Interval, ...],
) -> list[Goal]:
    """Every fₘ has the sign if f₁ has, and fₘ₊₁ has wherever fₘ has."""
    goals, following, wider = partial_sums(goal, family, partials, tables, ranges)
    return [*goals, goal.on(wider.assume(family, goal.signs), following)]
