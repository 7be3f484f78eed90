"""Rules for what a term with arrays does along a segment."""

from collections.abc import Callable, Mapping
from itertools import count

from axioms.kernel.arrays import array, at, bind, index, new_name, over, shape, squared_norm
from axioms.kernel.calculus import derivative, is_affine
from axioms.kernel.goals import Continuous, Convex, Goal, NowhereAffine, Rising, Sign
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.binders import partial_sums
from axioms.kernel.rules.arrays.reduction import atoms_of, in_variables, variables_for
from axioms.kernel.rules.registry import defined, require, rule
from axioms.kernel.rules.sign import composition
from axioms.kernel.signs import NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import (
    NOUGHT,
    Term,
    add,
    coefficient,
    entry,
    node,
    replace,
    substitute,
    var,
)


@rule("convex_induction", arrays=True)
def convex_induction(
    goal: Convex,
    family: Term,
    partials: tuple[str, ...],
    tables: tuple[Term, ...],
    ranges: tuple[Interval, ...],
    step: Term,
    name: str,
    interval: Interval,
) -> list[Goal]:
    """Every fₘ is convex if f₁ is, and fₘ₊₁ = G(fₘ, …) for a convex `step` G that rises with its
    variable `name`. G may also take the next entries, and the partial sums that are affine."""
    goals, following, wider = partial_sums(goal, family, partials, tables, ranges)
    used = {p: table for p, table in zip(partials, tables, strict=True) if p in step.names}
    require(all(is_affine(table, goal.moving) for table in used.values()), "A sum is not affine.")
    moving = goal.moving.union([name], (p for p in used if used[p].names & goal.moving))
    more, box = composition(Sign(following, wider, ZERO), step, (name,), (family,), (interval,))
    rises = Rising(step, box, frozenset({name}), strict=False)
    return [*goals, *more, rises, Convex(step, box, moving)]


@rule("chain", arrays=True)
def chain(
    goal: Rising,
    outer: Term,
    names: tuple[str, ...],
    inners: tuple[Term, ...],
    ranges: tuple[Interval, ...],
    directions: tuple[int, ...],
) -> list[Goal]:
    """h(u₁, …) rises if each uᵢ rises with h rising in it (direction 1), or falls with h falling in
    it (direction −1). No entry of an array falls as one rises."""
    require(not goal.strict and not outer.names & goal.moving, "The outer function moves.")
    require(len(directions) == len(names) and set(directions) <= {-1, 1}, "A direction is wrong.")
    goals, box = composition(goal, outer, names, inners, ranges)
    for name, inner, direction in zip(names, inners, directions, strict=True):
        goals.append(Rising(outer * direction, box, frozenset({name}), strict=False))
        if not (direction == 1 and inner.op == "entry" and inner.args[0].op == "array"):
            goals.append(goal.on(goal.region, inner * direction))
    return goals


def with_directions(region: Region, moving: frozenset[str]) -> tuple[Region, dict[Term, Term]]:
    """A direction for each variable and array that moves, and the region that declares them. Along
    a segment on which an affine term is 0, so is its derivative."""
    directions: dict[Term, Term] = {}
    symbols = {symbol.value.name: symbol for symbol in region.symbols}
    for name in sorted(moving):
        primed = next(p for p in (name + "′" * k for k in count(1)) if p not in region.names)
        if name in region.box:
            directions[var(name)], region = var(primed), region.extended({primed: REALS})
        else:
            require(symbols[name].op == "array", "Only a number or an array moves.")
            structure = "symmetric" if symbols[name].value.structure else ""
            directions[symbols[name]] = array(primed, shape(symbols[name]), REALS, structure)
            region = region.extended(symbols=[directions[symbols[name]]])
    level = [t for t, signs in region.facts if signs == ZERO and is_affine(t, moving)]
    return region.assuming((directional(t, directions), ZERO) for t in level), directions


def directional(term: Term, directions: Mapping[Term, Term]) -> Term:
    """The derivative along the directions, by the chain rule, wherever the term is smooth."""
    moving = {name for moved in directions for name in moved.names if moved.op == "var"}
    moving |= {moved.value.name for moved in directions if moved.axes}

    def slope(part: Term) -> Term:
        if not part.names & moving or part in directions:
            return directions.get(part, NOUGHT)
        if part.op in ("sum", "prod"):
            k = index(
                new_name(part.names.union(*(d.names for d in directions.values()))), part.args[0]
            )
            scale, rate = coefficient(slope(at(part, k)))
            if part.op == "sum":
                return bind("sum", k, rate) * scale
            return part * bind("sum", k, rate / at(part, k)) * scale
        if part.op == "det":
            inverse = node("inverse", part.args)
            return part * _paired(part.args[0], lambda i, j: entry(inverse, j, i))
        if part.op == "entry":
            whole, *places = part.args
            if whole.op == "inverse":
                row, column = places
                return -_paired(
                    whole.args[0], lambda i, j: entry(whole, row, i) * entry(whole, j, column)
                )
            require(whole in directions, "The term is not smooth.")
            return entry(directions[whole], *places)
        require(part.op != "sup", "A maximum is not smooth.")
        variables = variables_for(atoms_of(part), part.names)
        plain, back = (
            in_variables(part, variables),
            {v.value: atom for atom, v in variables.items()},
        )
        rates = {name: slope(back.get(name) or var(name)) for name in sorted(plain.names)}
        return add(
            *(
                substitute(derivative(plain, name), back) * rate
                for name, rate in rates.items()
                if rate is not NOUGHT
            )
        )

    def _paired(matrix: Term, weight: Callable[[Term, Term], Term]) -> Term:
        return over("sum", shape(matrix), lambda i, j: weight(i, j) * slope(entry(matrix, i, j)))

    return slope(term)


@rule("second_derivative", arrays=True)
def second_derivative(goal: Convex | NowhereAffine) -> list[Goal]:
    """A term that is smooth along a segment is convex there if its second derivative is ≥ 0, and
    not affine if that is > 0."""
    region, directions = with_directions(goal.region, goal.moving)
    second = directional(directional(goal.term, directions), directions)
    if isinstance(goal, NowhereAffine):
        region = region.assume(add(*map(squared_norm, directions.values())), POSITIVE)
    signs = POSITIVE if isinstance(goal, NowhereAffine) else NONNEGATIVE
    return [defined(goal.term, goal.region, goal.moving), Sign(second, region, signs)]


@rule("closure", arrays=True)
def closure(goal: Convex, moved: Term) -> list[Goal]:
    """A continuous function is convex if it is so where the entries of an array stay off the ends
    of their range, since those arrays are dense."""
    region = goal.region
    require(moved in region.symbols and moved.op == "array", "There is no such array.")
    known = moved.value
    require(not known.structure and not known.values, "The array has a structure, or values.")
    require(all(known.name not in fact.names for fact, _ in region.facts), "A fact cuts the array.")
    inner = array(known.name, shape(moved), known.range.interior)
    opened = Region(region.box, region.facts, region.symbols - {moved} | {inner})
    return [
        Continuous(goal.term, region, goal.moving | {known.name}),
        goal.on(opened, replace(goal.term, {moved: inner})),
    ]
