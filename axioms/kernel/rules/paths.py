"""The rules that answers need: limits, small steps, tangents, and solutions for arrays."""

from flint import fmpq

from axioms.errors import InvalidCertificate
from axioms.kernel.arrays import COUNTING, over, shape
from axioms.kernel.calculus import derivative, is_affine, limit
from axioms.kernel.goals import Convex, ConvexRegion, Goal, Sequent, Sign
from axioms.kernel.intervals import Interval
from axioms.kernel.logic import Compare, Domain, Exists
from axioms.kernel.matrices import inner, product
from axioms.kernel.regions import Region
from axioms.kernel.rules.arrays.reduction import freed
from axioms.kernel.rules.registry import defined, fresh, opened, require, rule
from axioms.kernel.rules.witnesses import located
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from axioms.kernel.terms import Term, add, entry, node, replace, substitute, tidy

_UNIT, _MOST_ORDER = Interval(fmpq(0), fmpq(1)), 8


def _on_path(
    goal: Sequent, name: str, span: Interval, path: tuple[Term, ...]
) -> tuple[list[Goal], Region, Term]:
    """Goals that keep a path in the domain, its region, and what is to be positive somewhere."""
    claim = goal.proposition
    if not isinstance(claim, Exists) or not isinstance(claim.body, Compare):
        raise InvalidCertificate("No term is said to have a sign somewhere.")
    require(len(claim.body.signs - ZERO) == 1, "The sign has no side.")
    fresh(goal.region, name)
    region = claim.domain.beside(goal.region.extended({name: span}))
    goals, place = located(claim.domain, region, path)
    require(name not in claim.body.term.names, "A new variable is not new.")
    return goals, region, replace(claim.body.term, place) * max(claim.body.signs - ZERO)


@rule("approach", arrays=True)
def approach(
    goal: Sequent, name: str, path: tuple[Term, ...], scale: Term, form: Term
) -> list[Goal]:
    """On a path, for s > 1, let a term be at least a positive `scale` times `form`. If the form has
    a positive limit as s → ∞, the term is positive far out. `name` spells s."""
    goals, region, term = _on_path(goal, name, COUNTING.interior, path)
    goals += [defined(scale, region), defined(form, region), Sign(scale, region, POSITIVE)]
    context = Region(goal.region.box, goal.region.facts, region.symbols)
    value = limit(form, name, 1, context)
    goals += [Sign(term - scale * form, region, NONNEGATIVE), defined(value, context)]
    return [*goals, Sign(tidy(value), context, POSITIVE)]


@rule("nearby")
def nearby(goal: Sequent, name: str, path: tuple[Term, ...], form: Term, order: int) -> list[Goal]:
    """On a path, for s in (0, 1], let a term equal a `form` that is smooth at s = 0. If the first
    derivative there that is not 0 is positive, then by Taylor's theorem so is the term nearby."""
    require(0 <= order <= _MOST_ORDER, "The order is out of range.")
    goals, region, term = _on_path(goal, name, _UNIT._replace(low_open=True), path)
    goals += [
        defined(form, region.extended({name: _UNIT}), frozenset({name})),
        Sign(term - form, region, ZERO),
    ]
    context = Region(goal.region.box, goal.region.facts, region.symbols)
    for k in range(order + 1):
        goals.append(Sign(substitute(form, {name: 0}), context, POSITIVE if k == order else ZERO))
        form = derivative(form, name)
    return goals


@rule("tangent")
def tangent(
    goal: Sign,
    bowl: Term,
    names: tuple[str, ...],
    at: tuple[Term, ...],
    piece: Term,
    walls: tuple[Term, ...],
) -> list[Goal]:
    """A function that is convex on a convex region lies above its tangent at any point of it, so
    in a lower bound the tangent can stand for that part of a term, the `bowl`.

    Where the affine `walls` are positive, as they are at the point, the bowl is a smooth `piece`.
    Each segment from the point starts there, so the piece's gradient gives the bowl's slope on it.
    """
    region, moving = goal.region, frozenset(names)
    require(goal.signs in (POSITIVE, NONNEGATIVE), "This is no lower bound.")
    require(moving <= region.box.keys(), "There is no such variable.")
    require(all(is_affine(wall, moving) for wall in walls), "A wall is not affine.")
    cuts = [fact for fact in region.facts if fact[0].names & moving]
    goals, place = located(Domain.of(region, moving, cuts), region, at)
    goals += [ConvexRegion(region, moving)] * bool(cuts)
    goals += [defined(bowl, region), Convex.of(bowl, region, moving)]
    for wall in walls:
        goals += [defined(wall, region), Sign(replace(wall, place), region, POSITIVE)]
    near = region.assuming((wall, POSITIVE) for wall in walls)
    goals += [defined(piece, near, moving), Sign(bowl - piece, near, ZERO)]
    rises = (replace(derivative(piece, x.value), place) * (x - p) for x, p in place.items())
    return [*goals, goal.on(region, goal.term - bowl + replace(piece, place) + add(*rises))]


@rule("entrywise", arrays=True)
def entrywise(goal: Sequent, name: str, terms: Term) -> list[Goal]:
    """Some array makes Σgᵢ(xᵢ) negative if each gᵢ is negative at some number in its range: choose
    the entries one by one. The gᵢ are the table of `terms`, in a variable called `name`.

    The number is to exist for all values of the sums and entries in gᵢ, as for `abstract`.
    """
    claim = goal.proposition
    if not isinstance(claim, Exists) or not isinstance(claim.body, Compare):
        raise InvalidCertificate("No term is said to have a sign somewhere.")
    domain, context = claim.domain, claim.domain.beside(goal.region)
    require(claim.body.signs == NEGATIVE and not domain.conditions, "The claim is of another kind.")
    require(len(domain.variables) == 1 and domain.symbols, "More than one array is to exist.")
    (x,) = domain.symbols
    require(x.op == "array" and not x.value.structure, "The entries are not free.")
    require(shape(terms) == shape(x), "The terms have another shape.")
    fresh(domain.within(context), name)
    region, places = context.extended({name: x.value.range}), list[Term]()
    needed = defined(terms, region)
    for length in shape(x):
        region, place = opened(region, length)
        places.append(place)
    term, box, atoms = freed(entry(terms, *places), region, ())
    require(not any(name in atom.names for atom in atoms), "A sum depends on the number.")
    total = over("sum", shape(x), lambda *at: substitute(entry(terms, *at), {name: entry(x, *at)}))
    others = Region(
        {each: interval for each, interval in box.box.items() if each != name}, box.facts
    )
    some = Exists(Domain(((name, x.value.range),)), Compare(term, NEGATIVE))
    gap = Sign(claim.body.term - total, domain.within(goal.region), NONPOSITIVE)
    return [needed, defined(term, box), gap, Sequent(some, others)]


@rule("cancel_inverse", arrays=True)
def cancel_inverse(goal: Sign, matrix: Term, left: Term, right: Term) -> list[Goal]:
    """uᵀMM⁻¹v = uᵀv."""
    solved = product(inverse := node("inverse", (matrix,)), right)
    known = goal.region.assume(inner(left, product(matrix, solved)) - inner(left, right), ZERO)
    return [*(defined(each, goal.region) for each in (inverse, left, right)), goal.on(known)]
