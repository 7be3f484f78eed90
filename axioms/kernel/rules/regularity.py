"""Rules for being defined, smooth and continuous."""

from collections.abc import Iterable

from axioms.kernel.arrays import is_whole, shape
from axioms.kernel.clock import tick
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.goals import Along, Continuous, Defined, Goal, Sign
from axioms.kernel.regions import Region
from axioms.kernel.rules.registry import ARB, defined, opened, require, rule
from axioms.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Signs
from axioms.kernel.terms import (
    BINDERS,
    BRANCHES,
    INDEXED,
    OF_A_MATRIX,
    Term,
    entry,
    instantiate,
    is_integer,
    node,
    resolve,
    tidy,
    walk,
)

_SCOPES = ("if", *BINDERS)  # Their arguments are evaluated on other regions.
_NOT_SMOOTH = (*BRANCHES, "call", "sup", "eigenvalues", "singular_values")


def conditions(goal: Defined) -> list[tuple[Term, Sign]]:
    """Each operation that is not defined everywhere, with what it needs where it is evaluated."""
    found: list[tuple[Term, Sign]] = []
    met: dict[Region, set[Term]] = {}
    pending = [(goal.term, goal.region)]
    while pending:
        top, region = pending.pop()
        seen, guarded = met.setdefault(region, set()), top.branching or top.indexed
        for term in walk(top, lambda sub: sub.op not in _SCOPES) if guarded else walk(top):
            if term.op in ("num", "var", "add", "mul") or term in seen:
                continue
            tick()
            seen.add(term)
            smooth = bool(term.names & goal.smooth)
            require(not smooth or term.op not in _NOT_SMOOTH, "A branch is not smooth.")
            if term.op == "if":
                guard, then, otherwise = term.args
                pending.append((otherwise, region.assume(tidy(guard), ANY - term.value)))
                pending += [(then, region.assume(tidy(guard), term.value)), (guard, region)]
            elif term.op in BINDERS:
                found += [(term, need) for need in _long_enough(term.args[:1], region)]
                inner, place = opened(region, term.args[0])
                pending.append((body := instantiate(term.args[1], place, simplify=False), inner))
                if smooth and term.op == "prod":
                    found.append((term, Sign(tidy(body), inner, NONZERO)))
            else:
                needs = _array_needs if term.op in INDEXED else _needs
                found += [(term, need) for need in needs(term, region, smooth)]
    return found


def _long_enough(lengths: Iterable[Term], region: Region) -> list[Sign]:
    doubtful = (n for n in map(tidy, lengths) if n.op != "size")
    return [Sign(n, region, POSITIVE) for n in doubtful if n.op != "num" or n.value < 1]


def _array_needs(term: Term, region: Region, smooth: bool) -> list[Sign]:
    if term.op in ("array", "map"):
        return _long_enough(term.args, region)
    if term.op == "entry":
        needs = []
        for place, length in zip(term.args[1:], shape(term.args[0]), strict=True):
            require(is_whole(place), "The place of an entry is no whole number.")
            source = place.args[0] if place.op == "entry" else place
            if source.op not in ("index", "map") or source.args[-1] is not length:
                gaps = tidy(place) - 1, tidy(length) - tidy(place)
                needs += [Sign(gap, region, NONNEGATIVE) for gap in gaps]
        return needs
    if term.op not in OF_A_MATRIX or term.op == "singular_values":
        return []
    (matrix,), (rows, columns) = term.args, shape(term.args[0])
    require(rows is columns, "The matrix is not square.")
    if term.op == "eigenvalues":
        return [symmetry(matrix, region)]
    singular = term.op == "inverse" or smooth
    return [Sign(tidy(node("det", (matrix,))), region, NONZERO)] if singular else []


def symmetry(matrix: Term, region: Region) -> Sign:
    """The goal that a square matrix is symmetric."""
    region, i = opened(region, shape(matrix)[0])
    region, j = opened(region, shape(matrix)[0])
    return Sign(entry(tidy(matrix), i, j) - entry(tidy(matrix), j, i), region, ZERO)


def _needs(term: Term, region: Region, smooth: bool) -> list[Sign]:
    if function := FUNCTIONS.get(term.op):
        needs = (function.smooth if smooth else function.domain)(term.args[0])
        return [
            Sign(tidy(part), region.assuming((tidy(t), s) for t, s in given), signs)
            for part, signs, given in needs
        ]
    if term.op != "pow":
        return []
    exponent = term.args[1]
    if is_integer(exponent):
        return [Sign(tidy(term.args[0]), region, NONZERO)] if exponent.value < 0 else []
    base = tidy(term.args[0])
    if smooth or (exponent.op == "num" and exponent.value < 0):
        return [Sign(base, region, POSITIVE)]
    if exponent.op == "num":
        return [Sign(base, region, NONNEGATIVE)]
    at_zero = Sign(tidy(exponent), region.assume(base, ZERO), POSITIVE)
    return [Sign(base, region, NONNEGATIVE), at_zero]


@rule("domains", arrays=True)
def domains(goal: Defined) -> list[Goal]:
    """By induction a term is defined where each operation's arguments are in its domain, and
    analytic where they are in the interior of it."""
    return [need for _, need in conditions(goal)]


@rule("evident", ARB, arrays=True)
def evident(goal: Defined) -> list[Goal]:
    """`domains`, with every condition settled by `enclose`."""
    for _, need in conditions(goal):
        require(need.region.signs(need.term) <= need.signs, "An argument may leave its domain.")
    return []


@rule("composed", arrays=True)
def composed(goal: Continuous) -> list[Goal]:
    """Every operation but a Piecewise is continuous on its domain, so only those can jump."""
    tops = walk(goal.term, lambda sub: sub.op != "if")
    return [
        goal.on(goal.region, t) for t in tops if t.op in ("if", "call") and t.names & goal.moving
    ]


def closed_sides(goal: Along, guard: Term) -> tuple[list[Goal], list[tuple[Signs, Term, Region]]]:
    """Goals that make a guard continuous and the pieces on either side defined up to it.

    With them come the side, the piece, and the closed region, for below and for above the guard's
    zeros.
    """
    goals: list[Goal] = [defined(guard, goal.region), Continuous(guard, goal.region, goal.moving)]
    pieces = [
        (side, resolve(goal.term, guard, side), goal.region.assume(guard, side | ZERO))
        for side in (NEGATIVE, POSITIVE)
    ]
    return goals + [defined(piece, region) for _, piece, region in pieces], pieces


@rule("paste")
def paste(goal: Continuous, guard: Term) -> list[Goal]:
    """A term that is continuous on each of two closed sets is continuous on their union."""
    goals, pieces = closed_sides(goal, guard)
    on_guard = resolve(goal.term, guard, ZERO)
    for _, piece, region in pieces:
        goals += [goal.on(region, piece), Sign(on_guard - piece, region.assume(guard, ZERO), ZERO)]
    return goals
