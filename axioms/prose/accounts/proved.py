"""Why a claim holds, from the first steps of its derivation."""

from __future__ import annotations

import re
from collections.abc import Sequence

from axioms.atoms.symbolic import to_sympy
from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Convex, Curved, Quasiconvex
from axioms.kernel.statements import SHAPES, Shape
from axioms.kernel.terms import num, substitute
from axioms.prose.accounts.scene import Account, Scene, equals, given, rational
from axioms.prose.layout import listed
from axioms.prose.registry import WORDINGS, discover
from axioms.prose.steps import Step, flattened, is_void, tools
from axioms.prose.wordings.regularity import is_smooth

_MACHINES = ("mean_value", "split", "polynomial")
_MIRRORED = {"positive": "negative", "convexity": "concavity", "convex": "concave"}


def mirrored(gists: str) -> str:
    """What is said of f, when the goals were about −f."""
    return re.sub(rf"\b({'|'.join(_MIRRORED)})\b", lambda word: _MIRRORED[word[0]], gists)


def _gist(step: Step) -> str:
    gist, goal = WORDINGS[step.rule].gist, step.goal
    if step.rule == "valley" and sum(not is_void(each) for each in step.children[-2:]) == 1:
        return "monotonicity"
    single = "Hessian" in gist and len(goal.term.names & goal.moving) == 1
    return "the sign of the second derivative" if single else gist


def by_gists(steps: Sequence[Step], *kinds: type) -> str:
    """ "By …": the outermost ideas for goals of these kinds, or of any kind, and the machines."""
    discover()

    def is_idea(step: Step) -> bool:
        is_wanted = isinstance(step.goal, kinds or object) and step.rule not in _MACHINES
        return is_wanted and bool(WORDINGS[step.rule].gist)

    outermost = flattened(steps, lambda step: () if is_idea(step) else step.children)
    ideas = listed(dict.fromkeys(_gist(step) for step in outermost if is_idea(step)))
    rules = {each.rule for step in steps for each in step}
    machines = listed(dict.fromkeys(WORDINGS[rule].gist for rule in _MACHINES if rule in rules))
    used = ", with ".join(filter(None, (ideas, machines)))
    return f"By {used or listed(['algebra', *tools(*steps)])}."


def has_property(scene: Scene, step: Step) -> Account:
    """One of the paper's axioms and properties."""
    loss, (x, w, s) = step.goal.term, scene.names
    own, flat, g = f"L({x}, {w})", f"L({x}, {s})", f"g({w})"
    sides = f"L rises with {w} where {x} < {g}, and falls where {x} > {g}."
    match step.rule, step.arguments:
        case "epsilon", (size,):
            near = "(0, ε)" if s == "0" else f"({s}, {s} + ε)"
            square = "(0, ε)²" if s == "0" else f"(0, ε) × {near}"
            text = f"{own} > {flat} on {square}, and {own} < {flat} on (1 - ε, 1) × {near}."
            return Account(f"With ε = {size}: {text}", {"epsilon": to_sympy(num(size))})
        case "corners", _:
            return Account(f"L is smooth at (0, {s}) and (1, {s}), where ∂L/∂{w} is > 0 and < 0.")
        case "proposition_2", _:
            return Account("P2 holds, and by Proposition 2 it implies Axiom 1.")
        case "flat_at_zero", _:
            value = scene.neat(substitute(loss, {"x": 0, "w": 0}))
            return Account(
                f"{flat}{equals(value) or ' is the same'} for every {x}.", given(value=value)
            )
        case "falls_in_x", _:
            slope = None if loss.branching else scene.neat(derivative(loss, "x"))
            if slope is None:
                return Account(f"∂L/∂{x} ≤ 0 on every piece, and L never jumps upward in {x}.")
            where = "" if is_smooth(loss, step.goal.region, frozenset("x")) else f" for 0 < {x} < 1"
            return Account(f"∂L/∂{x}{equals(slope)} ≤ 0{where}.", {"derivative": slope})
        case "threshold", (term,):
            found = scene.neat(term)
            return Account(f"With {g}{equals(found)}: {sides}", given(g=found))
    level = scene.neat(step.arguments[0])
    zero = f", where h{equals(level)} changes sign" * bool(equals(level))
    text = f"Let {g} be the one {x} in [1/2, 1) at which L turns in {w}{zero}."
    return Account(f"{text} It never decreases. {sides}", given(level=level))


def is_convex(scene: Scene, steps: Sequence[Step], wanted: str) -> Account:
    """Convexity, or any other shape that needs no modulus."""
    goal, kind = steps[-1].goal, SHAPES[wanted]
    if kind.basic == "increasing":
        return Account(by_gists(steps, type(goal)))
    text = by_gists(steps, Convex, Curved, Quasiconvex)
    if kind.sign < 0 and kind.basic == "quasiconvex":
        text = f"-f is quasi-convex, b{text[1:]}"
    elif kind.sign < 0:
        text = mirrored(text)
    if kind.logarithmic:
        return Account(f"f > 0, and log f is {wanted.removeprefix('log-')}, b{text[1:]}")
    if any(e.rule.startswith("hessian") and e.goal.term.branching for step in steps for e in step):
        text += f" The slope never {'drops' if kind.sign > 0 else 'rises'} where pieces meet."
    if kind.basic == "quasiconvex":
        return Account(text)
    curvature = scene.curvature(scene.function.formula.term, goal.region, goal.moving)
    return Account(text + curvature.text, curvature.witness)


def has_modulus(statement: Shape, steps: Sequence[Step], beside: Sequence[object]) -> Account:
    """`beside` are the statements with a better modulus that are refuted."""
    m = (statement.modulus or steps[0].arguments[0][0]).value
    terms = "m‖x‖²/2 ± f are" if statement.wanted == "smooth" else "f - m‖x‖²/2 is"
    text = f"With the modulus m = {rational(m)}, {terms} convex, b{by_gists(steps, Convex)[1:]}"
    for other in beside:
        if isinstance(other, Shape) and other.modulus is not None:
            text += f" The modulus {rational(other.modulus.value)} is refuted."
    return Account(text, {"modulus": to_sympy(num(m))})
