"""Rules for the sign of a term on a region, and rules that rewrite any goal about values."""

from flint import fmpq

from axioms.kernel import intervals, smt
from axioms.kernel.algebra import Algebra
from axioms.kernel.arrays import is_whole
from axioms.kernel.balls import Expansion
from axioms.kernel.calculus import limit
from axioms.kernel.clock import tick
from axioms.kernel.goals import Along, Follows, Goal, Not, Rising, Sequent, Sign, Valued
from axioms.kernel.intervals import BITS, INFINITY, MINUS_INFINITY, Interval, point
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import ARB, POLYNOMIALS, Z3, defined, fresh, inside, require, rule
from axioms.kernel.signs import ANY, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO, Signs
from axioms.kernel.spread import Spread
from axioms.kernel.sums import normal
from axioms.kernel.terms import NOUGHT, Term, replace, resolve, substitute, var

MOST_BITS = 16_384


@rule("enclose", ARB, arrays=True)
def enclose(goal: Sign, bits: int) -> list[Goal]:
    """An enclosure holds every value of the term, so the term has one of its signs."""
    require(BITS <= bits <= MOST_BITS, "The precision is out of range.")
    require(goal.region.signs(goal.term, bits) <= goal.signs, "The enclosure has another sign.")
    return []


@rule("mean_value", ARB)
def mean_value(goal: Sign, order: int) -> list[Goal]:
    """By the mean value theorem a smooth term's values on a box lie in its mean-value form."""
    box = {var(name): goal.region.box[name] for name in sorted(goal.term.names)}
    require(all(interval.is_bounded for interval in box.values()), "The box is unbounded.")
    require(order in (1, 2), "The order is out of range.")
    form = Expansion(box).form(goal.term, order)
    require(
        (form > 0 and 1 in goal.signs) or (form < 0 and -1 in goal.signs),
        "The form has another sign.",
    )
    return []


@rule("identity", ARB, POLYNOMIALS, arrays=True)
def identity(goal: Sign) -> list[Goal]:
    """A term whose numerator is the zero polynomial in its atoms is 0 wherever it is defined.
    Its sums are first brought to normal form."""
    require(0 in goal.signs, "The term may not be 0.")
    numerators = (form(goal.region).of(normal(goal.term)).top for form in (Algebra, Spread))
    require(any(top.is_zero() for top in numerators), "The term does not cancel.")
    return []


@rule("polynomial", ARB, Z3)
def polynomial(goal: Sign | Follows) -> list[Goal]:
    """No values of the variables and atoms meet the facts and give the term another sign."""
    others = ANY - goal.signs if isinstance(goal, Sign) else NONPOSITIVE
    answer, _ = smt.solve(goal.term, others, goal.region)
    tick()
    require(answer == "unsat", "Z3 does not confirm the inequality.")
    return []


@rule("hypothesis")
def hypothesis(goal: Follows, index: int, values: tuple[Term, ...]) -> list[Goal]:
    """What holds for all real numbers holds for the values of these terms."""
    require(0 <= index < len(goal.hypotheses), "There is no such hypothesis.")
    chosen = goal.hypotheses[index]
    require(len(values) == len(chosen.variables), "The hypothesis has other variables.")
    instance = substitute(chosen.holds, dict(zip(chosen.variables, values, strict=True)))
    region = Region(goal.region.box, [*goal.region.facts, (instance, POSITIVE)])
    return [*(defined(value, goal.region) for value in values), goal.on(region)]


@rule("split")
def split(goal: Sign, name: str, at: fmpq) -> list[Goal]:
    """The two halves of a box cover it."""
    require(name in goal.region.box, "There is no such variable.")
    halves = Interval(MINUS_INFINITY, at, True), Interval(at, INFINITY, False, True)
    return [goal.on(goal.region.within(name, half)) for half in halves]


@rule("cases", arrays=True)
def cases(goal: Valued | Not | Sequent, guard: Term, parts: tuple[Signs, ...]) -> list[Goal]:
    """The parts cover the region if the guard has no other sign. In each, its branches are known.

    A goal along moving variables may be cut only by a guard that does not move: pieces that are
    each convex, rising or continuous need not be so together.
    """
    require(parts, "There are no cases.")
    if isinstance(goal, Along) and (len(parts) > 1 or isinstance(goal, Not)):
        require(not guard.names & goal.moving, "The guard moves.")
    goals: list[Goal] = [defined(guard, goal.region)]
    if (covered := frozenset().union(*parts)) != ANY:
        goals.append(Sign(guard, goal.region, covered))
    if isinstance(goal, Sequent):
        return goals + [Sequent(goal.proposition, goal.region.case(guard, s)) for s in parts]
    return goals + [
        goal.on(goal.region.case(guard, s), resolve(goal.term, guard, s)) for s in parts
    ]


@rule("lemmas", arrays=True)
def lemmas(goal: Sign, terms: tuple[Term, ...], signs: tuple[Signs, ...]) -> list[Goal]:
    """What is shown on the region may be assumed on it. With `enclose` this gives the sign of a
    product or a sum from the signs of its parts."""
    require(len(terms) == len(signs), "Each lemma needs its signs.")
    facts = list(zip(terms, signs, strict=True))
    goals: list[Goal] = []
    for term, known in facts:
        goals += [defined(term, goal.region), Sign(term, goal.region, known)]
    return [*goals, goal.on(goal.region.with_facts([*goal.region.facts, *facts]))]


@rule("rewrite", arrays=True)
def rewrite(goal: Valued, old: Term, new: Term) -> list[Goal]:
    """Terms that are defined and equal all over the region can stand for each other."""
    require(old.op != "num", "A number may be an exponent, on whose form the domain depends.")
    require(not (old.indexed and is_whole(old)), "A whole number may be a length or a place.")
    terms = [new] if old is goal.term else [old, new]
    return [
        *(defined(term, goal.region) for term in terms),
        Sign(old - new, goal.region, ZERO),
        goal.on(goal.region, replace(goal.term, {old: new})),
    ]


@rule("empty", arrays=True)
def empty(goal: Valued | Not | Sequent) -> list[Goal]:
    """Where 0 > 0 at every point there are no points, and every goal holds."""
    return [Sign(NOUGHT, goal.region, POSITIVE)]


@rule("face")
def face(goal: Sign, name: str, upper: bool, strictly: bool) -> list[Goal]:
    """A term that moves away from 0 as a variable leaves one end has the sign it has at that end.

    An open or infinite end is no point of the box, so there a strict move makes the sign strict.
    """
    region = goal.region
    require(not region.facts and name in region.box, "This is no variable of a box.")
    require(goal.signs <= NONNEGATIVE or goal.signs <= NONPOSITIVE, "The sign has no side.")
    require(goal.signs != ZERO, "The sign has no side.")
    term = goal.term if goal.signs <= NONNEGATIVE else -goal.term
    interval = region.box[name]
    end, is_open = interval[upper], interval[2 + upper]
    signs = NONNEGATIVE if 0 in goal.signs or (strictly and is_open) else POSITIVE
    if isinstance(end, intervals.Infinity):
        value = limit(term, name, end.sign, region)
        needed = defined(value, region)
    else:
        region = Region({**region.box, name: intervals.hull(interval, point(end))})
        value, needed = substitute(term, {name: end}), defined(term, region)
    away = Rising(-term if upper else term, region, frozenset({name}), strictly)
    return [needed, away, Sign(value, goal.region, signs)]


def composition(
    goal: Sign | Along,
    outer: Term,
    names: tuple[str, ...],
    inners: tuple[Term, ...],
    ranges: tuple[Interval, ...],
) -> tuple[list[Goal], Region]:
    """Goals that make the term equal outer(inners), and the box on which outer is then used."""
    require(len(set(names)) == len(names) == len(inners) == len(ranges), "The parts do not match.")
    fresh(goal.region, *names)
    require(not any(interval.is_empty for interval in ranges), "A range is empty.")
    region = goal.region.whole.extended(dict(zip(names, ranges, strict=True)))
    goals: list[Goal] = [defined(outer, region)]
    for inner, interval in zip(inners, ranges, strict=True):
        goals += [defined(inner, goal.region), *inside(inner, interval, goal.region)]
    composed = replace(outer, dict(zip(map(var, names), inners, strict=True)))
    return [*goals, Sign(goal.term - composed, goal.region, ZERO)], region


@rule("generalise", arrays=True)
def generalise(goal: Sign, outer: Term, name: str, inner: Term, interval: Interval) -> list[Goal]:
    """If h(z) has the sign for every z in an interval that u stays in, so has h(u)."""
    goals, region = composition(goal, outer, (name,), (inner,), (interval,))
    return [*goals, goal.on(region, outer)]
