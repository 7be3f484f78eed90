"""Rules that prove convexity."""

from dataclasses import dataclass
from itertools import combinations

from axioms.kernel.calculus import derivative, determinant, is_affine, second_derivatives
from axioms.kernel.clock import tick
from axioms.kernel.goals import Continuous, Convex, Goal, Rising, Semidefinite, Sign
from axioms.kernel.intervals import Interval, point
from axioms.kernel.regions import Fact, Region
from axioms.kernel.rules.registry import defined, require, rule
from axioms.kernel.rules.sign import composition
from axioms.kernel.signs import NEGATIVE, NONNEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import NOUGHT, Term, add, first_guard, mul, resolve


@rule("affine", arrays=True)
def affine(goal: Convex) -> list[Goal]:
    """An affine function is convex."""
    require(is_affine(goal.term, goal.moving), "The term is not affine.")
    return []


@rule("combine", arrays=True)
def combine(goal: Convex) -> list[Goal]:
    """Sums, maxima and multiples by a fixed number ≥ 0 of convex functions are convex."""
    term = goal.term
    if term.op in ("add", "max"):
        return [goal.on(goal.region, arg) for arg in term.args]
    moving = [arg for arg in term.args if arg.names & goal.moving]
    require(term.op == "mul" and len(moving) == 1, "The term is no sum, maximum or multiple.")
    weight = mul(*(arg for arg in term.args if arg is not moving[0]))
    return [Sign(weight, goal.region, NONNEGATIVE), goal.on(goal.region, moving[0])]


@rule("compose", arrays=True)
def compose(
    goal: Convex,
    outer: Term,
    names: tuple[str, ...],
    inners: tuple[Term, ...],
    ranges: tuple[Interval, ...],
    curvature_signs: tuple[int, ...],
) -> list[Goal]:
    """h(u₁, …) is convex if h is, on a box that the uᵢ stay in, and each uᵢ is affine (sign 0),
    convex with h rising in it (sign 1), or concave with h falling in it (sign −1)."""
    goals, region = composition(goal, outer, names, inners, ranges)
    require(
        len(curvature_signs) == len(names) and set(curvature_signs) <= {-1, 0, 1},
        "The curvature signs do not match.",
    )
    for name, inner, curvature_sign in zip(names, inners, curvature_signs, strict=True):
        require(curvature_sign or is_affine(inner, goal.moving), "An inner term is not affine.")
        if curvature_sign:
            rises = Rising(outer * curvature_sign, region, frozenset({name}), strict=False)
            goals += [goal.on(goal.region, inner * curvature_sign), rises]
    return [*goals, Convex(outer, region, goal.moving | set(names))]


@dataclass(frozen=True)
class Cell:
    """A piece without branches, and the strict signs of the guards that lead to it."""

    piece: Term
    path: tuple[Fact, ...]

    @property
    def closed(self) -> list[Fact]:
        return [(guard, side | ZERO) for guard, side in self.path]


def cells(term: Term, path: tuple[Fact, ...] = ()) -> list[Cell]:
    tick()
    guard = first_guard(term)
    if guard is None:
        return [Cell(term, path)]
    require(len(path) < 12, "There are too many branches.")
    return [
        cell
        for side in (NEGATIVE, POSITIVE)
        for cell in cells(resolve(term, guard, side), (*path, (guard, side)))
    ]


def _dot(first: Term, second: Term, names: list[str]) -> Term:
    return add(*(derivative(first, name) * derivative(second, name) for name in names))


@rule("hessian")
def hessian(goal: Convex, infeasible: tuple[int, ...]) -> list[Goal]:
    """A continuous function is convex if, inside the box, each piece's Hessian is semidefinite and
    the slope never drops across a branch boundary. `infeasible` lists the cells that have no
    points.

    A guard with a nonzero gradient is 0 on a hypersurface. Almost every segment crosses those at
    isolated points, each with one cell on either side, where the pieces' gradients differ by a
    multiple of the guard's. So the function is convex on almost every segment inside the box, and
    by continuity on all.
    """
    require(not goal.cut, "The region is cut.")
    moving = goal.term.names & goal.moving
    inside = second_order(goal.term, goal.region.interior(moving), moving, infeasible)
    return [Continuous(goal.term, goal.region, moving), *inside]


def second_order(
    term: Term, inner: Region, moving: frozenset[str], infeasible: tuple[int, ...]
) -> list[Goal]:
    """Goals that make a continuous term convex on a region that is open and convex."""
    names = sorted(moving)
    goals: list[Goal] = []
    occupied, guards = [], {}
    for index, cell in enumerate(cells(term)):
        if index in infeasible:
            goals.append(Sign(NOUGHT, inner.assuming(cell.path), POSITIVE))
        else:
            occupied.append(cell)
        for depth, (guard, _) in enumerate(cell.path):
            guards[cell.path[:depth]] = guard, inner.assuming(cell.closed[:depth])
    for guard, region in guards.values():
        steep = Sign(_dot(guard, guard, names), region.assume(guard, ZERO), POSITIVE)
        goals += [defined(guard, region, moving), steep]
    for cell in occupied:
        goals.append(defined(cell.piece, inner.assuming(cell.closed), moving))
        goals.append(Semidefinite(second_derivatives(cell.piece, names), inner.assuming(cell.path)))
    for below, above in combinations(occupied, 2):
        guard = next(a[0] for a, b in zip(below.path, above.path, strict=False) if a != b)
        gap = above.piece - below.piece
        rise = _dot(gap, guard, names)
        skew = _dot(gap, gap, names) * _dot(guard, guard, names) - rise**2
        shared = inner.assuming([*below.closed, *above.closed, (guard, ZERO), (skew, ZERO)])
        goals.append(Sign(rise, shared, NONNEGATIVE))
    return goals


@rule("raised_face")
def raised_face(goal: Convex, name: str, upper: bool, rest: Term) -> list[Goal]:
    """A convex function stays convex when raised, on one face of the box, to a convex function:
    a point of that face lies between no two points unless both are on it."""
    require(name in goal.moving, "The variable does not move.")
    low, high, low_open, high_open = interval = goal.region.box[name]
    require(not interval[2 + upper], "That end is open.")
    on_face = goal.region.within(name, point(interval[upper]))
    off_face = goal.region.within(
        name, Interval(low, high, low_open or not upper, high_open or upper)
    )
    return [
        defined(rest, goal.region),
        Sign(goal.term - rest, off_face, ZERO),
        Sign(goal.term - rest, on_face, NONNEGATIVE),
        goal.on(goal.region, rest),
        goal.on(on_face),
    ]


@rule("minors", arrays=True)
def minors(goal: Semidefinite) -> list[Goal]:
    """A symmetric matrix is semidefinite when all its principal minors, not only the leading
    ones, are ≥ 0."""
    indices = range(len(goal.matrix))
    subsets = (rows for size in indices for rows in combinations(indices, size + 1))
    return [Sign(determinant(goal.matrix, rows), goal.region, NONNEGATIVE) for rows in subsets]


@rule("pivot")
def pivot(goal: Semidefinite, index: int, zero: bool) -> list[Goal]:
    """With a positive pivot a matrix is semidefinite when its Schur complement is. A row of zeros
    can be left out."""
    matrix, region = goal.matrix, goal.region
    require(0 <= index < len(matrix), "There is no such row.")
    row, others = matrix[index], [i for i in range(len(matrix)) if i != index]
    inverse = NOUGHT if zero else row[index] ** -1
    rest = tuple(tuple(matrix[i][j] - mul(row[i], row[j], inverse) for j in others) for i in others)
    needs = [Sign(t, region, ZERO) for t in row] if zero else [Sign(row[index], region, POSITIVE)]
    return [*needs, Semidefinite(rest, region)]
