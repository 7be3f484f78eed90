"""Choices and witnesses.

A witness must lie in its domain, which may be empty. So each condition is itself a subgoal at the
witness, and never a hypothesis.
"""

from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel import arrays
from axioms.kernel.calculus import determinant, second_derivatives
from axioms.kernel.goals import Goal, Not, Semidefinite, Sequent, Sign, goals_of
from axioms.kernel.intervals import Interval
from axioms.kernel.logic import Domain, Exists, Or, substituted
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import about, defined, inside, require, rule
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import ONE, Term, add, entry, num, replace

Place = dict[Term, Term]


@rule("choose", arrays=True)
def choose(goal: Sequent, index: int) -> list[Goal]:
    """One option is enough."""
    options = goal.proposition.parts if isinstance(goal.proposition, Or) else ()
    require(0 <= index < len(options), "There is no such option.")
    return goals_of(options[index], goal.region)


@rule("witness", arrays=True)
def witness(goal: Sequent, coordinates: tuple[Term, ...]) -> list[Goal]:
    """One point of the domain is enough. It may depend on the variables of the context."""
    if not isinstance(claim := goal.proposition, Exists):
        raise InvalidCertificate("Nothing is said to exist.")
    context = claim.domain.beside(goal.region)
    needs, place = located(claim.domain, context, coordinates)
    return needs + goals_of(substituted(claim.body, place), context)


def located(
    domain: Domain, context: Region, coordinates: tuple[Term, ...]
) -> tuple[list[Goal], Place]:
    """Goals that keep a point in a domain. Its coordinates go by name, in alphabetical order."""
    variables, ranges = domain.variables, dict(domain.ranges)
    require(len(coordinates) == len(variables), "The point has other coordinates.")
    place = dict(zip(variables.values(), coordinates, strict=True))
    goals: list[Goal] = []
    for (name, variable), term in zip(variables.items(), coordinates, strict=True):
        context.require_declared(term, variable.axes)
        require(term.names.isdisjoint(variables), "The point moves.")
        goals += [defined(term, context)] * (term.op != "num")
        if name in ranges:
            goals += _within(term, ranges[name], context)
        else:
            goals += _as_declared(
                term, variable, [replace(n, place) for n in variable.args], context
            )
    return goals + _conditions_at(domain, context, place), place


def _within(term: Term, interval: Interval, context: Region) -> list[Sign]:
    return [] if term.op == "num" and interval.has(term.value) else inside(term, interval, context)


def _conditions_at(domain: Domain, context: Region, place: Place) -> list[Goal]:
    """Each is defined where those before it hold, so all are here."""
    return [Sign(replace(term, place), context, signs) for term, signs in domain.conditions]


def _is_whole(term: Term) -> bool:
    if term.op == "entry" and term.args[0].op == "list":
        return all(map(_is_whole, term.args[0].args))
    return all(map(_is_whole, term.args[1:])) if term.op == "if" else arrays.is_whole(term)


def _as_declared(term: Term, symbol: Term, lengths: list[Term], context: Region) -> list[Goal]:
    """Goals that make a term a value of a size, an index, a map or an array with these lengths."""
    axes, declared = lengths[: symbol.axes], symbol.value
    require(list(arrays.shape(term)) == axes, "A coordinate has another shape.")
    places = [arrays.index(f"#i{len(context.names) + k}", n) for k, n in enumerate(axes)]
    require(context.names.isdisjoint(p.value.name for p in places), "An index is not new.")
    each, value = context.extended(symbols=places), entry(term, *places)
    goals: list[Goal] = [*_within(value, declared.range, each)]
    if symbol.op == "size":
        arrays.index("#i", term)  # It refuses all but a polynomial in sizes.
    elif symbol.op != "array":
        require(_is_whole(value), "An index is no whole number.")
        goals += [Sign(gap, each, NONNEGATIVE) for gap in (value - ONE, lengths[-1] - value)]
    if declared.structure:
        goals.append(Sign(value - entry(term, *reversed(places)), each, ZERO))
    if declared.structure in ("psd", "pd"):
        require(axes[0].op == "num" and axes[0].value <= 12, "The matrix has no small fixed size.")
        rows = range(1, int(axes[0].value.p) + 1)
        matrix = tuple(tuple(entry(term, num(i), num(j)) for j in rows) for i in rows)
        goals.append(Semidefinite(matrix, context))
        if declared.structure == "pd":
            goals.append(Sign(determinant(matrix, tuple(range(len(rows)))), context, POSITIVE))
    return goals


@rule("chord", arrays=True)
def chord(goal: Not, first: tuple[Term, ...], second: tuple[Term, ...], weight: fmpq) -> list[Goal]:
    """A point of the graph above a chord refutes convexity, and one on a chord between different
    points refutes strict convexity. One above both ends refutes quasi-convexity.

    `weight` is the second point's.
    """
    about(goal, "convex", "strictly-convex", "quasiconvex")
    require(0 < weight < 1, "The weight is not between 0 and 1.")
    (needs, start), (more, end) = (located(goal.domain, goal.region, p) for p in (first, second))
    between = {x: arrays.mixed(start[x], 1 - weight, end[x], weight) for x in start}
    left, middle, right = (replace(goal.term, place) for place in (start, between, end))
    gap = middle - left * (1 - weight) - right * weight
    distance = add(
        *(arrays.squared_norm(arrays.mixed(end[x], fmpq(1), start[x], fmpq(-1))) for x in start)
    )
    wanted = {
        "convex": [(gap, POSITIVE)],
        "strictly-convex": [(distance, POSITIVE), (gap, NONNEGATIVE)],
        "quasiconvex": [(middle - left, POSITIVE), (middle - right, POSITIVE)],
    }[goal.name]
    signs = (Sign(term, goal.region, signs) for term, signs in wanted)
    return [*needs, *more, *_conditions_at(goal.domain, goal.region, between), *signs]


@rule("drop", arrays=True)
def drop(goal: Not, first: tuple[Term, ...], name: str, step: Term) -> list[Goal]:
    """A term is not increasing if it is lower after one variable has grown by a positive step.
    The step of an array is an array with no negative entry."""
    about(goal, "increasing")
    require(name in goal.moving, "The variable does not move.")
    region, variable = goal.region, goal.domain.variables[name]
    require(arrays.shape(step) == arrays.shape(variable), "The step has another shape.")
    require(step.names.isdisjoint(goal.moving), "The step moves.")
    needs, start = located(goal.domain, region, first)
    second = {**start, variable: arrays.mixed(start[variable], fmpq(1), step, fmpq(1))}
    more, end = located(goal.domain, region, tuple(second.values()))
    least = -arrays.over("sup", arrays.shape(step), lambda *at: -entry(step, *at))
    fall = replace(goal.term, start) - replace(goal.term, end)
    rise = Sign(least, region, NONNEGATIVE if step.axes else POSITIVE)
    return [defined(step, region), *needs, *more, rise, Sign(fall, region, POSITIVE)]


@rule("negative_minor")
def negative_minor(goal: Not, at: tuple[Term, ...], names: tuple[str, ...]) -> list[Goal]:
    """A principal minor of the Hessian that is negative at a point where the term is smooth is so
    at nearby points inside the box too, which refutes convexity.

    On a cut region the point must meet each fact strictly, and the facts be smooth there, so that
    those nearby points lie in the region.
    """
    about(goal, "convex")
    require(set(names) <= goal.moving & goal.term.names, "A variable does not move.")
    require(len(set(names)) == len(names), "A variable is repeated.")
    require(not goal.arrays, "An array moves.")
    cuts = [(t, signs - ZERO if t.names & goal.moving else signs) for t, signs in goal.conditions]
    require(all(signs for _, signs in cuts), "The region has no inside.")
    needs, place = located(Domain(goal.domain.ranges, tuple(cuts)), goal.region, at)
    there = goal.region.assuming((variable - term, ZERO) for variable, term in place.items())
    smooth = [defined(term, there, goal.moving) for term in (*(t for t, _ in cuts), goal.term)]
    minor = determinant(second_derivatives(goal.term, names), tuple(range(len(names))))
    return [*needs, *smooth, Sign(replace(minor, place), goal.region, NEGATIVE)]
