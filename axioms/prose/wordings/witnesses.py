"""Refutations by points."""

from collections.abc import Sequence
from dataclasses import dataclass

from axioms.kernel.goals import Sign
from axioms.kernel.terms import Term
from axioms.printing.parts import length
from axioms.prose.layout import sentences, then
from axioms.prose.names import NAMELESS, Name
from axioms.prose.pen import Pen
from axioms.prose.places import Place, at, combined
from axioms.prose.registry import wording
from axioms.prose.steps import Step
from axioms.prose.values import applied, compared, difference
from axioms.prose.wordings.moduli import modulus
from axioms.prover.witnesses.quantified import as_failure, as_modulus, as_somewhere, chosen


@dataclass(frozen=True)
class Gap(Name):
    """The left side of an inequality less the right, which are its `sides`."""

    sides: tuple[Term, ...] = ()


def place_of(step: Step, coordinates: Sequence[Term]) -> dict[str, Term]:
    return dict(zip(sorted(step.goal.moving), coordinates, strict=True))


def chord_points(step: Step) -> list[dict[str, Term]]:
    """The first end, the point between, and the second end."""
    first, second, weight = step.arguments
    start, end = place_of(step, first), place_of(step, second)
    return [start, {n: combined(start[n], 1 - weight, end[n], weight) for n in start}, end]


def drop_points(step: Step) -> list[dict[str, Term]]:
    first, variable, size = step.arguments
    start = place_of(step, first)
    return [start, {**start, variable: combined(start[variable], 1, size, 1)}]


def _needs(pen: Pen, *steps: Step) -> str:
    """That small arrays of numbers lie in the domain is for the reader to see."""
    return pen.aside(*(e for e in steps if not e.goal.region.symbols or e.goal.region.box))


def _labelled(
    pen: Pen, name: Name, places: Sequence[Place], letters: str
) -> tuple[list[str], list[str]]:
    """f(P) for each point, and the points' definitions. A short point stands for itself."""
    if len(places[0]) == 1 and all(
        length(t) < 5 and not t.axes for place in places for t in place.values()
    ):
        return [applied(pen, name, place) for place in places], list(map(pen.point, places))
    fresh = [pen.fresh(letter + "RSTUV") for letter in letters]
    points = [f"({pen.point(p)})" if len(p) > 1 else pen.point(p) for p in places]
    return [f"{name}({c})" for c in fresh], [
        f"{c} = {p}" for c, p in zip(fresh, points, strict=True)
    ]


@wording("choose")
def choose(pen: Pen, step: Step, name: Name) -> str:
    return pen.prove(step.children[0])


def at_a_point(pen: Pen, name: Name, place: Place, sign: Step) -> str:
    """The sign of a term at a witness. For an inequality, the values of both its sides."""
    if not isinstance(name, Gap) or not name.sides:
        return then("there", pen.prove(sign, name.telling(None), stated=True))
    left, right = (pen.region.pin(at(side, place)) for side in name.sides)
    a, b = pen.fresh("ABST"), pen.fresh("BSTU")
    values = compared(pen, NAMELESS, {a: left, b: right}, a, b, sign)
    return f"the left side ${a}$ and the right side ${b}$ are {values}"


@wording("witness")
def witness(pen: Pen, step: Step, name: Name) -> str:
    if some := as_modulus(step.goal):
        return modulus(pen, step, some, name)
    place, (*needs, last) = chosen(step.goal, step.arguments[0]), step.children
    if found := as_somewhere(step.goal) or as_failure(step.goal):
        name = name or pen.name_of(found.term)
    taken = f"take {pen.assignments(place)}." if place else ""
    meets = "this meets the conditions." * bool(step.goal.proposition.domain.conditions)
    if isinstance(last.goal, Sign):
        return sentences(taken, meets, _needs(pen, *needs), at_a_point(pen, name, place, last))
    rest = then("then", pen.prove(last, name, stated=True))
    return sentences(taken, meets, _needs(pen, *needs), rest)


def _above_both(pen: Pen, step: Step, name: Name, values: dict[str, Term]) -> str:
    (left, middle, right), (first, second) = values, step.children[-2:]
    need = f"{middle} {name.either('≤ max', '≥ min')}({left}, {right})"
    return sentences(
        f"quasi-{name.either('convexity', 'concavity')} would need ${need}$.",
        f"but {compared(pen, name, values, middle, left, first)}",
        then("also", difference(pen, name, middle, right, second)),
    )


@wording("chord")
def chord(pen: Pen, step: Step, name: Name) -> str:
    goal, weight, places = step.goal, step.arguments[2], chord_points(step)
    opening, name = pen.named(name, goal.term)
    labels, (first, middle, last) = _labelled(pen, name, places, "PMQ")
    heights = [at(goal.term, place) for place in places]
    values, (left, between, right) = dict(zip(labels, heights, strict=True)), labels
    share = "halfway" if weight * 2 == 1 else f"${pen(weight)}$ of the way"
    where = f"the point ${middle}$ lies {share} from ${first}$ to ${last}$"
    where += ", and all three meet the conditions." if goal.conditions else "."
    if goal.name == "quasiconvex":
        return sentences(
            opening, where, _needs(pen, *step.children[:-2]), _above_both(pen, step, name, values)
        )
    mean = f"({pen(1 - weight)})·{left} + ({pen(weight)})·{right}"
    mean = f"({left} + {right})/2" if weight * 2 == 1 else mean
    if not at(step.children[-1].goal.term, {}).names:
        values[mean] = heights[0] * (1 - weight) + heights[2] * weight
    strict = goal.name == "strictly-convex"
    shape = "strict " * strict + name.either("convexity", "concavity")
    relation = ("<>" if strict else "≤≥")[name.negated]
    return sentences(
        opening,
        where,
        _needs(pen, *step.children[:-1]),
        f"{shape} would need ${between} {relation} {mean}$.",
        f"but {compared(pen, name, values, between, mean, step.children[-1], 'that mean')}",
    )


@wording("drop")
def drop(pen: Pen, step: Step, name: Name) -> str:
    (*conditions, fall), places = step.children, drop_points(step)
    opening, name = pen.named(name, step.goal.term)
    (before, after), (first, second) = _labelled(pen, name, places, "PQ")
    values = {a: at(step.goal.term, p) for a, p in zip((before, after), places, strict=True)}
    variable = f"{'only ' * (len(step.goal.moving) > 1)}${pen.variable(step.arguments[1])}$"
    return sentences(
        opening,
        f"in going from ${first}$ to ${second}$, {variable} grows, so we would need",
        f"${before} {name.either('≤', '≥')} {after}$.",
        _needs(pen, *conditions),
        f"but {compared(pen, name, values, before, after, fall)}",
    )


@wording("negative_minor")
def negative_minor(pen: Pen, step: Step, name: Name) -> str:
    (coordinates, variables), (*conditions, minor) = step.arguments, step.children
    opening, name = pen.named(name, step.goal.term)
    letters = list(map(pen.variable, variables))
    label, lead = name.derived(*letters, *letters), "there"
    if len(variables) > 1:
        label = Name(f"det {(letter := pen.fresh('HMQ'))}")
        lead = f"there the Hessian ${letter}$ of ${name.signed}$ in $({', '.join(letters)})$ has"
    return sentences(
        opening,
        f"take {pen.assignments(place_of(step, coordinates))}, where ${name}$ is smooth.",
        _needs(pen, *conditions),
        f"{lead} {pen.prove(minor, label, stated=True)}",
        "the same holds at nearby points inside the domain,",
        f"so ${name}$ is not {name.either('convex', 'concave')}.",
    )
