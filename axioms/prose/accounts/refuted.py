"""Where a claim fails, from the step that gives the witness."""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq

from axioms import printing
from axioms.atoms.symbolic import to_sympy
from axioms.kernel.statements import SHAPES, Holds, Shape
from axioms.kernel.terms import NOUGHT, Term, num, substitute, tidy, var
from axioms.printing.parts import sides_of
from axioms.prose.accounts.scene import Account, Scene, digits, number, valued
from axioms.prose.steps import Step
from axioms.prose.wordings.witnesses import chord_points, drop_points, place_of


def _pair(scene: Scene, term: Term, places: list[dict[str, Term]]) -> str:
    change = number(substitute(term, places[1]) - substitute(term, places[0]))
    first, second = (scene.value(term, place) for place in places)
    return f"{first} and {second}, a change of {digits(change, 3)}"


def _curve(scene: Scene, step: Step, term: Term) -> Account:
    (corner, distance, height, length), (x, w, s) = step.arguments, scene.names
    path = {"x": -distance + 1 if corner else distance, "w": height}
    along = scene.point({name: substitute(t, {"x": var("t")}) for name, t in path.items()})
    curve = {name: to_sympy(t) for name, t in along.items()}
    text = (
        f"L({x}, {w}) {'≥' if corner else '≤'} L({x}, {s}) all along {x} = {curve[x]}, "
        f"{w} = {curve[w]} for 0 < t < {length}. That curve runs into ({int(corner)}, {s}), "
        f"so no ε works{', and by Proposition 2 no g' * (scene.statement.name == 'p2')}."
    )
    return Account(text, {"curve": curve, "length": to_sympy(num(length))})


def _along_x(scene: Scene, step: Step, term: Term) -> Account:
    (left, right, w), (x, _, s) = (*step.arguments, fmpq(0))[:3], scene.names
    places = [{"x": num(at), "w": num(w)} for at in (left, right)]
    lead = f"L rises with {x}" if step.rule == "rise" else f"L({x}, {s}) depends on {x}"
    return Account(f"{lead}: {_pair(scene, term, places)}.", scene.points(term, places))


def _pairs(scene: Scene, step: Step, term: Term) -> Account:
    (no_rise, no_fall), lines, places, w = step.arguments, [], [], scene.names[1]
    for pair, verb in ((no_rise, "rise"), (no_fall, "fall")):
        if pair:
            places += [{"x": num(pair[0]), "w": num(at)} for at in pair[1:]]
            first, second = (scene.exact(place)[w] for place in places[-2:])
            bound = f"g({first}) ≤ {pair[0]}" if verb == "rise" else f"g({second}) ≥ {pair[0]}"
            lines.append(
                f"L fails to {verb} with {w}: {_pair(scene, term, places[-2:])}. So {bound}."
            )
    rule = (
        "never decreases" if no_rise and no_fall else "is at least 1/2" if no_rise else "is below 1"
    )
    return Account(f"{' '.join(lines)} But g {rule}.", scene.points(term, places))


def _reduced(scene: Scene) -> tuple[str, int]:
    """What the goal's term is, if not ±f, and whether it is turned over."""
    statement = scene.statement
    kind = SHAPES[statement.wanted] if isinstance(statement, Shape) else SHAPES["convex"]
    if not isinstance(statement, Shape) or statement.modulus is None:
        return "log f" * kind.logarithmic, kind.sign
    bowl = f"({printing.mathematics(statement.modulus).text})‖x‖²/2"
    return f"{bowl} {'+-'[scene.option]} f" if statement.wanted == "smooth" else f"f - {bowl}", 1


def _chord(scene: Scene, step: Step, term: Term) -> Account:
    (first, second, weight), goal, places = step.arguments, step.goal, chord_points(step)
    left, middle, right = (substitute(goal.term, place) for place in places)
    gap, (other, sign) = number(middle - left * (1 - weight) - right * weight), _reduced(scene)
    side = "above" if sign > 0 else "below"
    found = f"lies {digits(gap, 3)} {side} their chord" if gap else "lies on their chord"
    if goal.name == "quasiconvex":
        found = f"lies {side} both"
    names = list(scene.point(places[0]))
    lead = "Three points" + f" ({', '.join(names)}) on a line" * (len(names) > 1)
    part = "halfway" if 2 * weight == 1 else f"{weight} of the way"
    if scene.letter == "L" and (first, second) == (
        (NOUGHT, NOUGHT),
        (num(weight / 2), num(1 - weight / 2)),
    ):
        lead = f"Theorem 1's three points, for ε = {weight}"
    plain = not other and goal.name != "quasiconvex"
    curvature = (
        scene.curvature(term, goal.region.assuming(goal.conditions), goal.moving)
        if plain
        else Account("")
    )
    text = (
        f"{lead}: {', '.join(scene.value(term, place) for place in places)}. The second is {part}"
        f" from the first to the third, and {f'for {other} it ' * bool(other)}{found}."
    )
    extra = {"weight": to_sympy(num(weight)), "gap": gap, **curvature.witness}
    return Account(text + curvature.text, {**scene.points(term, places), **extra})


def _drop(scene: Scene, step: Step, term: Term) -> Account:
    places, verb = drop_points(step), "falls" if scene.statement.name.startswith("in") else "rises"
    text = f"f {verb} with {step.arguments[1]}: {_pair(scene, term, places)}."
    return Account(text, scene.points(term, places))


def always(scene: Scene, step: Step) -> Account:
    """A chord or a Hessian that fails for every value of the parameters."""
    ends = step.arguments[: 2 if step.rule == "chord" else 1]
    places = [place_of(step, coordinates) for coordinates in ends]
    where, witness = (
        list(map(scene.assignments, places)),
        {"points": tuple(map(scene.exact, places))},
    )
    if len(places) > 1:
        return Account(
            f"The graph is always above its chord from {where[0]} to {where[1]}.", witness
        )
    moved = list(scene.point(dict.fromkeys(step.arguments[1], NOUGHT)))
    what = "Hessian's determinant" if len(moved) > 1 else f"curvature in {moved[0]}"
    for_each = bool(step.goal.term.names - step.goal.moving)
    return Account(f"The {what} is {'always ' * for_each}negative at {where[0]}.", witness)


def _no_modulus(scene: Scene, step: Step, term: Term) -> Account:
    variable = step.arguments[0]
    k = next(name for name in ("k", "k1", "k2", variable) if name not in step.goal.region.box)
    m = k if step.goal.name == "smooth" else f"1/{k}"
    (witness,) = step.children
    ends = witness.arguments[: 2 if witness.rule == "chord" else 1]
    places = [place_of(witness, [substitute(t, {variable: var(k)}) for t in end]) for end in ends]
    where = " to ".join(map(scene.assignments, places))
    text = f"For every {k} ≥ 1 the modulus {m} fails {'from' if places[1:] else 'at'} {where}."
    return Account(text, {"points": tuple(map(scene.exact, places))})


def at_a_point(scene: Scene, place: dict[str, Term]) -> Account:
    statement, option = scene.statement, scene.option
    fixed = {n: num(i.low) for n, i in scene.function.region.box.items() if i.is_point}
    place = {**fixed, **place}
    where, witness = (
        f" at {scene.assignments(place)}" * bool(place),
        {"points": (scene.exact(place),)},
    )
    if not isinstance(statement, Holds):
        value = substitute(scene.function.formula.term, place)
        values = {} if value.names else {"values": (number(value),)}
        return Account(f"f is not positive{where}, so it has no logarithm.", {**witness, **values})
    written = statement.parts[option][0]
    left, right = (substitute(tidy(side), place) for side in sides_of(written))
    if written.op == "if" or left.names or right.names:
        return Account(f"It fails{where}.", witness)
    subject = f"Comparison {option + 1}" if len(statement.parts) > 1 else "It"
    text = (
        f"{subject} fails{where}: the left side {valued(left)} and the right side {valued(right)}"
    )
    sides = {"left": number(left), "right": number(right)}
    return Account(
        f"{text}, a difference of {digits(number(left - right), 3)}.", {**witness, **sides}
    )


WITNESSES: dict[str, Callable[[Scene, Step, Term], Account]] = {
    "curve": _curve,
    "rise": _along_x,
    "tilt": _along_x,
    "pairs": _pairs,
    "chord": _chord,
    "drop": _drop,
    "bend": lambda scene, step, term: always(scene, step),
    "no_modulus": _no_modulus,
}
