"""What the verifier makes of random statements, and whether mpmath contradicts any proof.

    python benchmarks/random_statements.py [--count 400] [--seed 0]

The inequalities are made tight: a random function against its tangent, its Taylor polynomial or its
value at a nearby point. The shapes include guards over removable singularities. Each statement
that stays unknown is printed, and any proof that sampling contradicts makes the exit code 1.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click
import mpmath
import sympy
from measure import print_markdown, timed

import axioms

X, Y = sympy.symbols("x y", real=True)
RANGES = ["(0, oo)", "(-oo, oo)", "(0, 1)", "[1, oo)", "[-1, 1]", "[0, 2]", "(-oo, 0)"]
NUMBERS = [sympy.Rational(n, d) for n, d in ((1, 1), (1, 1), (2, 1), (1, 2), (-1, 1), (3, 1))]
FUNCTIONS: list[Callable[[Any], Any]] = [
    *(sympy.exp, sympy.log, sympy.sqrt, sympy.atan, sympy.tanh, sympy.erf, sympy.cosh, sympy.sin),
    lambda u: sympy.exp(-u),
    lambda u: sympy.log(1 + u**2),
    lambda u: sympy.log(1 + sympy.exp(u)),
    lambda u: 1 / (1 + u**2),
    lambda u: u * sympy.log(u),
    lambda u: u**2,
]


@dataclass(frozen=True)
class Statement:
    """`gap` is ≥ 0 just where the claim holds, and may have variables that the formula lacks."""

    kind: str
    formula: str
    property: str
    box: dict[str, str]
    gap: Any


def function(chance: random.Random, depth: int, variables: list[Any]) -> Any:
    if not depth:
        return chance.choice(variables) * chance.choice(NUMBERS) + chance.choice([0, 0, 1])
    inner = function(chance, depth - 1, variables)
    if chance.random() < 0.6:
        return chance.choice(FUNCTIONS)(inner)
    other = function(chance, chance.randrange(depth), variables)
    return chance.choice([inner + other, inner * other, inner - other, inner / other])


def statement(chance: random.Random) -> Statement:
    kind = chance.choice(["series", "tangent", "shape", "shape in two", "guard"])
    f = function(chance, chance.choice([2, 2, 3]), [X, Y] if kind == "shape in two" else [X])
    side, span = chance.choice([1, -1]), chance.choice(RANGES)
    if kind in ("series", "tangent"):
        at, order = (Y, 2) if kind == "tangent" else (chance.choice([0, 1]), chance.randint(1, 4))
        terms = (
            f.diff(X, k).subs(X, at) * (X - at) ** k / sympy.factorial(k) for k in range(order)
        )
        bound = sum(terms)
        box = {"x": span, "y": span} if kind == "tangent" else {"x": span}
        claim = f"{f} {'>=' if side > 0 else '<='} {bound}"
        return Statement(kind, claim, "holds", box, (f - bound) * side)
    text = str(f)
    if kind == "guard":
        f, value = (f - f.subs(X, 0)) / X, f.diff(X).subs(X, 0)
        text = f"Piecewise(({value}, Eq(x, 0)), ({f}, True))"
    if kind == "shape in two":
        a, b = sympy.symbols("a b", real=True)
        curvature = f.diff(X, 2) * a**2 + 2 * f.diff(X, Y) * a * b + f.diff(Y, 2) * b**2
        box = {"x": span, "y": chance.choice(RANGES)}
        return Statement(kind, text, "convex" if side > 0 else "concave", box, curvature * side)
    order = chance.choice([1, 2])
    name = [("decreasing", "increasing"), ("concave", "convex")][order - 1][side > 0]
    return Statement(kind, text, name, {"x": span}, f.diff(X, order) * side)


def sample(chance: random.Random, span: str) -> Any:
    """A point of the range, often near an end or far out."""
    low, high = (mpmath.mpf(end.replace("oo", "inf")) for end in span[1:-1].split(","))
    if mpmath.isfinite(high - low):
        share = mpmath.mpf(chance.random()) ** chance.choice([1, 8])
        return chance.choice([low + (high - low) * share, high - (high - low) * share])
    distance = mpmath.mpf(10) ** chance.uniform(-3, 1.1)
    if mpmath.isinf(low) and mpmath.isinf(high):
        return distance * chance.choice([1, -1])
    return low + distance if mpmath.isfinite(low) else high - distance


def is_contradicted(chance: random.Random, claim: Statement) -> bool:
    variables = sorted(claim.gap.free_symbols, key=str)
    gap = sympy.lambdify(variables, claim.gap, "mpmath")
    for _ in range(40):
        point = [sample(chance, claim.box.get(v.name, "[-1, 1]")) for v in variables]
        values = []
        for digits in (120, 240):  # A value that changes with the precision is only rounding.
            with mpmath.workdps(digits):
                try:
                    values.append(mpmath.re(gap(*point)))
                except (ArithmeticError, MemoryError):
                    values.append(mpmath.nan)
        if values[1] < -1e-60 and abs(values[0] - values[1]) < abs(values[1]) / 1000:
            return True
    return False


def decide(claim: Statement, timeout: float) -> str:
    if claim.property == "holds":
        return axioms.prove(claim.formula, claim.box, timeout=timeout).status
    return axioms.decide(claim.formula, claim.property, claim.box, timeout=timeout).status


@click.command(help=__doc__)
@click.option("--count", default=400)
@click.option("--seed", default=0)
@click.option("--timeout", default=10.0)
def main(count: int, seed: int, timeout: float) -> None:
    chance, tally = random.Random(seed), Counter[tuple[str, str]]()
    while tally.total() < count:
        claim = statement(chance)
        try:
            seconds, status = timed(lambda claim=claim: decide(claim, timeout))
        except axioms.InputError:
            continue  # The formula is undefined somewhere.
        if status == "proved" and is_contradicted(random.Random(seed), claim):
            status = "WRONG"
        if status in ("unknown", "WRONG"):
            print(f"{status}, {seconds:.1f} s: {claim.property} {claim.formula} on {claim.box}")
        tally[claim.kind, status] += 1
    statuses = ["proved", "refuted", "unknown", "WRONG"]
    kinds = sorted({kind for kind, _ in tally})
    print_markdown(["Kind", *statuses], ([k, *(tally[k, s] for s in statuses)] for k in kinds))
    sys.exit(any(status == "WRONG" for _, status in tally))


if __name__ == "__main__":
    main()
