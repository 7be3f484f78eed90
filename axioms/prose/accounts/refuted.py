"""Where a claim fails, from the step that gives the witness."""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq

from axioms.kernel.rules.moduli import MODULUS
from axioms.kernel.statements import SHAPES, Holds, Shape
from axioms.kernel.terms import NOUGHT, Term, num, substitute, tidy, var
from axioms.printing.parts import sides_of
from axioms.prose.accounts.scene import Account, Scene, Value
from axioms.prose.places import at
from axioms.prose.steps import Step
from axioms.prose.wordings import lipschitz
from axioms.prose.wordings.moduli import with_bowl
from axioms.prose.wordings.properties import general
from axioms.prose.wordings.witnesses import chord_points, drop_points, place_of


def _pair(scene: Scene, term: Term, places: list[dict[str, Term]]) -> str:
    change = scene.digits(at(term, places[1]) - at(term, places[0]), 3)
    first, second = (scene.value(term, place) for place in places)
    return f"{first} and {second}, a change of ${change}$"


def _curve(scene: Scene, step: Step, term: Term) -> Account:
    (corner, distance, height, length), pen = step.arguments, scene.pen
    t, (loss, flat) = pen.fresh("tsr"), (general(pen, scene.name, spammer=k) for k in (False, True))
    path = {"x": -distance + 1 if corner else distance, "w": height}
    along = {name: substitute(value, {"x": var(t)}) for name, value in path.items()}
    text = (
        f"${loss} {'≤≥'[corner]} {flat}$ all along {pen.assignments(along)} for"
        f" $0 < {t} < {pen(length)}$. that curve runs into $({int(corner)}, {pen.value('w', 0)})$,"
        f" so no $ε$ works{f', and by Proposition 2 no ${pen.threshold}$' * _is(scene, 'p2')}."
    )
    return Account(text, {"curve": scene.exact(along), "length": num(length)})


def _is(scene: Scene, name: str) -> bool:
    return scene.statement.name.startswith(name)


def _along_x(scene: Scene, step: Step, term: Term) -> Account:
    (left, right, w), pen = (*step.arguments, fmpq(0))[:3], scene.pen
    places = [{"x": num(x), "w": num(w)} for x in (left, right)]
    flat = general(pen, scene.name, spammer=True)
    lead = f"${scene.name}$ rises with" if step.rule == "rise" else f"${flat}$ depends on"
    text = f"{lead} ${pen.variable('x')}$: {_pair(scene, term, places)}."
    return Account(text, scene.points(term, places))


def _pairs(scene: Scene, step: Step, term: Term) -> Account:
    (no_rise, no_fall), pen, lines, places = step.arguments, scene.pen, [], []
    for pair, rises in ((no_rise, True), (no_fall, False)):
        if pair:
            places += [{"x": num(pair[0]), "w": num(w)} for w in pair[1:]]
            there = f"{pen.threshold}({pen.value('w', pair[1 if rises else 2])})"
            lines.append(
                f"${scene.name}$ fails to {'rise' if rises else 'fall'} with ${pen.variable('w')}$:"
                f" {_pair(scene, term, places[-2:])}. so ${there} {'≥≤'[rises]} {pen(pair[0])}$."
            )
    rule = "is below $1$" if not no_rise else "never decreases" if no_fall else "is at least $1/2$"
    return Account(f"{' '.join(lines)} but ${pen.threshold}$ {rule}.", scene.points(term, places))


def _reduced(scene: Scene, step: Step) -> tuple[str, int]:
    """What the goal's term is, if not ±f, and whether it is turned over."""
    statement = scene.statement
    kind = SHAPES[statement.wanted] if isinstance(statement, Shape) else SHAPES["convex"]
    if not isinstance(statement, Shape) or statement.modulus is None:
        return f"log {scene.name}" * kind.logarithmic, kind.sign
    names = with_bowl(scene.pen, scene.name, kind.basic, step.goal.moving, tidy(statement.modulus))
    return str(names[scene.option]), 1


def _chord(scene: Scene, step: Step, term: Term) -> Account:
    (first, second, weight), goal, places = step.arguments, step.goal, chord_points(step)
    left, middle, right = (at(goal.term, place) for place in places)
    gap, (other, sign) = middle - left * (1 - weight) - right * weight, _reduced(scene, step)
    pen, side, size = scene.pen, "above" if sign > 0 else "below", scene.digits(gap, 3)
    found = "on their chord" if size == pen(NOUGHT) else f"${size}$ {side} their chord"
    found = f"{side} both" if goal.name == "quasiconvex" else found
    names = ", ".join(map(pen.variable, pen.in_order(places[0])))
    lead = "three points" + f" $({names})$ on a line" * (len(places[0]) > 1)
    part = "halfway" if 2 * weight == 1 else f"${pen(weight)}$ of the way"
    theorem = (first, second) == ((NOUGHT, NOUGHT), (num(weight / 2), num(1 - weight / 2)))
    if theorem and (scene.roles or scene.function.is_objective):
        lead = f"Theorem 1's three points, for $ε = {pen(weight)}$"
    curvature = Account("")
    if not other and goal.name != "quasiconvex" and not goal.arrays:
        curvature = scene.curvature(term, goal.region.assuming(goal.conditions), goal.moving)
    text = (
        f"{lead}: {', '.join(scene.value(term, place) for place in places)}. the second is {part}"
        f" from the first to the third, and {f'for ${other}$ it ' * bool(other)}lies {found}."
    )
    extra = {"weight": num(weight), "gap": Value(gap), **curvature.witness}
    return Account(text + curvature.text, {**scene.points(term, places), **extra})


def _drop(scene: Scene, step: Step, term: Term) -> Account:
    places, variable = drop_points(step), scene.pen.variable(step.arguments[1])
    lead = f"${scene.name}$ {'falls' if _is(scene, 'increasing') else 'rises'} with ${variable}$"
    return Account(f"{lead}: {_pair(scene, term, places)}.", scene.points(term, places))


def _ends(step: Step) -> list[dict[str, Term]]:
    """Those of a chord, or the point of a negative minor."""
    return [place_of(step, end) for end in step.arguments[: 2 if step.rule == "chord" else 1]]


def always(scene: Scene, step: Step) -> Account:
    """A chord or a Hessian that fails for every value of the parameters."""
    places, pen = _ends(step), scene.pen
    where, witness = list(map(pen.assignments, places)), {"points": tuple(map(scene.exact, places))}
    if places[1:]:
        text = f"the graph is always above its chord from {where[0]} to {where[1]}."
        return Account(text, witness)
    moved, *others = map(pen.variable, step.arguments[1])
    what = "Hessian's determinant" if others else f"curvature in ${moved}$"
    for_each = bool(step.goal.term.names - step.goal.moving)
    return Account(f"the {what} is {'always ' * for_each}negative at {where[0]}.", witness)


def _no_modulus(scene: Scene, step: Step, term: Term) -> Account:
    k, variable = var(scene.pen.fresh("knj")), step.arguments[0]
    places = [{n: at(t, {variable: k}) for n, t in p.items()} for p in _ends(step.children[0])]
    where = " to ".join(map(scene.pen.assignments, places))
    modulus = scene.pen(k if step.goal.name == "smooth" else k**-1)
    text = f"for every ${scene.pen(k)} ≥ 1$ the modulus ${modulus}$ fails"
    witness = {"points": tuple(map(scene.exact, places))}
    return Account(f"{text} {'from' if places[1:] else 'at'} {where}.", witness)


def too_steep(scene: Scene, chosen: dict[str, Term], sizes: dict[str, Term]) -> Account:
    """Two points between which a function changes faster than the modulus allows."""
    statement, pen = scene.statement, scene.pen
    assert isinstance(statement, Shape)
    m, names = lipschitz.modulus_of(pen, statement), statement.function.variables
    chosen = {
        name: at(t, {MODULUS: var(pen.letter(MODULUS))}) if MODULUS in t.names else t
        for name, t in chosen.items()
    }
    places = [{x: chosen.get(x + prime, chosen[x]) for x in names} for prime in ("", "′")]
    fixed = {name: value for name, value in chosen.items() if name.rstrip("′") not in names}
    lead = f"with {pen.assignments(fixed)}: " * bool(fixed)
    witness = {"points": tuple(map(scene.exact, places))} | ({"parameters": fixed} if fixed else {})
    if statement.modulus is None:
        where = " to ".join(map(pen.assignments, places))
        return Account(f"{lead}every modulus ${pen(m)} > 0$ fails from {where}.", witness)
    term = at(scene.function.formula.term, fixed | sizes)
    apart = scene.digits(at(lipschitz.distance(statement), chosen | sizes), 3)
    text = f"{lead}{_pair(scene, term, places)} over a distance of ${apart}$."
    return Account(text, witness | scene.points(term, places))


def at_a_point(scene: Scene, chosen: dict[str, Term], sizes: dict[str, Term]) -> Account:
    statement, box = scene.statement, scene.function.region.box
    place = {**{name: num(i.low) for name, i in box.items() if i.is_point}, **chosen}
    where = f" at {scene.pen.assignments(place)}" * bool(place)
    witness = {"points": (scene.exact(place),)}
    if not isinstance(statement, Holds):
        value = at(scene.function.formula.term, place | sizes)
        values = {} if value.names else {"values": (Value(value),)}
        text = f"${scene.name}$ is not positive{where}, so it has no logarithm."
        return Account(text, {**witness, **values})
    written = statement.parts[scene.option][0]
    left, right = (at(tidy(side), place | sizes) for side in sides_of(written))
    if written.op in ("if", "sup") or left.names or right.names:
        return Account(f"it fails{where}.", witness)
    subject = f"comparison {scene.option + 1}" if len(statement.parts) > 1 else "it"
    text = (
        f"{subject} fails{where}: the left side is ${scene.digits(left, 7)}$ and the right side is"
        f" ${scene.digits(right, 7)}$, a difference of ${scene.digits(left - right, 3)}$."
    )
    return Account(text, {**witness, "left": Value(left), "right": Value(right)})


WITNESSES: dict[str, Callable[[Scene, Step, Term], Account]] = {
    "curve": _curve,
    "rise": _along_x,
    "tilt": _along_x,
    "pairs": _pairs,
    "chord": _chord,
    "drop": _drop,
    "negative_minor": lambda scene, step, term: always(scene, step),
    "no_modulus": _no_modulus,
}
