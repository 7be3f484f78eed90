"""Derivatives and limits of terms without branches."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from axioms.errors import InvalidCertificate
from axioms.kernel.clock import tick
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.regions import Region
from axioms.kernel.signs import NEGATIVE, POSITIVE
from axioms.kernel.terms import NOUGHT, ONE, Term, add, apply, mul, node, walk

Matrix = tuple[tuple[Term, ...], ...]


@lru_cache(maxsize=512)
def derivative(term: Term, name: str) -> Term:
    """∂term/∂name. It is defined and right wherever the term is smooth in that variable."""
    slopes: dict[Term, Term] = {}
    for sub in walk(term, lambda sub: name in sub.names):
        tick()
        args = sub.args
        if name not in sub.names:
            slope = NOUGHT
        elif sub.op == "var":
            slope = ONE
        elif sub.op == "add":
            slope = add(*(slopes[arg] for arg in args))
        elif sub.op == "mul":
            moving = [i for i, arg in enumerate(args) if name in arg.names]
            slope = add(*(mul(*args[:i], slopes[args[i]], *args[i + 1 :]) for i in moving))
        elif sub.op == "pow" and args[1].op == "num":
            slope = mul(args[1], args[0] ** (args[1] - 1), slopes[args[0]])
        elif sub.op == "pow":
            base, exponent = args
            slope = sub * (exponent * slopes[base] / base + slopes[exponent] * apply("log", base))
        elif sub.op in FUNCTIONS:
            slope = FUNCTIONS[sub.op].derivative(args[0], sub) * slopes[args[0]]
        else:
            raise InvalidCertificate(f"A term that branches on {name} has no derivative.")
        slopes[sub] = slope
    return slopes[term]


def second_derivatives(term: Term, names: Sequence[str]) -> Matrix:
    return tuple(
        tuple(derivative(derivative(term, min(a, b)), max(a, b)) for b in names) for a in names
    )


def determinant(matrix: Matrix, rows: tuple[int, ...]) -> Term:
    """A principal minor, expanded along its rows."""
    minors: dict[tuple[int, ...], Term] = {(): ONE}
    for size, row in enumerate(rows, start=1):
        tick()
        minors = {
            columns: add(
                *(
                    matrix[row][c] * minors[columns[:k] + columns[k + 1 :]] * (-1) ** (size - 1 - k)
                    for k, c in enumerate(columns)
                )
            )
            for columns in combinations(rows, size)
        }
    return minors[rows]


def is_affine(term: Term, moving: frozenset[str]) -> bool:
    """Whether the term is, as written, affine in the moving variables together."""
    return all(
        sub.op in ("var", "add", "array", "entry", "sum", "table", "list")
        or (sub.op == "mul" and sum(bool(arg.names & moving) for arg in sub.args) == 1)
        or (sub.op == "if" and sub.args[0].indexed and not sub.args[0].names & moving)
        for sub in reversed(walk(term))
        if sub.names & moving
    )


def limit(term: Term, name: str, direction: int, region: Region) -> Term:
    """The finite limit as a variable tends to ±∞, right wherever the result is defined.

    Operations are continuous on their domains, so finite limits pass through them. The result is
    left unsimplified, for its definedness to say that they stay in those domains. Every
    indeterminate form is rejected.
    """
    limits: dict[Term, Term | int] = {}  # ±1 stands for ±∞.
    for sub in walk(term, lambda sub: name in sub.names):
        if name not in sub.names or sub.op == "var":
            limits[sub] = direction if name in sub.names else sub
            continue
        finite = tuple(end for arg in sub.args if isinstance(end := limits[arg], Term))
        infinite = [end for arg in sub.args if isinstance(end := limits[arg], int)]
        if sub.op in ("if", "call") or (sub.op == "pow" and sub.args[1].op != "num"):
            raise InvalidCertificate("The limit does not follow from continuity.")
        limits[sub] = (
            _at_infinity(sub, infinite, finite, region) if infinite else node(sub.op, finite)
        )
    result = limits[term]
    if isinstance(result, int):
        raise InvalidCertificate("The limit is infinite.")
    return result


def _at_infinity(
    term: Term, infinite: list[int], finite: tuple[Term, ...], region: Region
) -> Term | int:
    sign, op = infinite[0], term.op
    if op in ("add", "mul") and all(t in term.args for t in finite):
        signs = [region.signs(t) for t in finite]
        if op == "add" and len(set(infinite)) == 1:
            return sign
        if op == "mul" and all(s in (POSITIVE, NEGATIVE) for s in signs):
            return (-1) ** (infinite.count(-1) + signs.count(NEGATIVE))
    if op == "pow" and (n := term.args[1].value):
        return NOUGHT if n < 0 else sign if n.p % 2 else 1
    if op in FUNCTIONS and (end := FUNCTIONS[op].limits[sign > 0]) is not None:
        return end
    raise InvalidCertificate("The limit has an indeterminate form.")
