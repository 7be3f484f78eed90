"""Why a claim holds, from the first steps of its derivation."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from axioms.kernel.calculus import derivative
from axioms.kernel.goals import Convex, NowhereAffine, Quasiconvex
from axioms.kernel.statements import SHAPES, Shape
from axioms.kernel.terms import num, substitute, tidy
from axioms.prose.accounts.scene import Account, Scene
from axioms.prose.layout import listed
from axioms.prose.registry import WORDINGS, discover
from axioms.prose.steps import Step, flattened, theorems, tools
from axioms.prose.wordings.moduli import with_bowl
from axioms.prose.wordings.properties import general
from axioms.prose.wordings.regularity import is_smooth

_MACHINES = ("mean_value", "split", "polynomial")
_IN_PARTS = ("termwise", "combine")
_MIRRORED = {
    "positive": "negative",
    "convexity": "concavity",
    "convex sublevel": "convex superlevel",
    "convex": "concave",
    "maximum": "minimum",
}
_MIRRORED |= {"falling and then rising": "rising and then falling"}


def mirrored(gists: str) -> str:
    """What is said of f, when the goals were about −f."""
    return re.sub(rf"\b({'|'.join(_MIRRORED)})\b", lambda word: _MIRRORED[word[0]], gists)


def _gist(step: Step) -> str:
    gist = WORDINGS[step.rule].gist
    gist = gist if isinstance(gist, str) else gist(step)
    single = "Hessian" in gist and len(step.goal.term.names & step.goal.moving) == 1
    return "the sign of the second derivative" if single else gist


def _outermost(steps: Sequence[Step], is_idea: Callable[[Step], bool]) -> Iterator[Step]:
    for step in flattened(steps, lambda step: () if is_idea(step) else step.children):
        if is_idea(step):
            yield step
        if step.goal.region.symbols and step.rule in _IN_PARTS:
            yield from (e for e in _outermost(step.children, is_idea) if e.goal.region.symbols)


def gists(steps: Sequence[Step], *kinds: type) -> str:
    """What follows "by": the outermost ideas for goals of these kinds, or of any kind, then the
    theorems and the machines. With arrays the ideas go on, down to a claim about numbers."""
    discover()

    def is_idea(step: Step) -> bool:
        is_wanted = isinstance(step.goal, kinds or object) and step.rule not in _MACHINES
        return is_wanted and step.rule in WORDINGS and bool(_gist(step))

    every = [each for step in steps for each in step]
    ideas = dict.fromkeys(_gist(step) for step in _outermost(steps, is_idea))
    if any(each.goal.region.symbols for each in steps):
        for plain in ("being affine", "the convexity of its parts"):
            ideas = {idea: None for idea in ideas if idea != plain} or ideas
    helps = [name for name in theorems(*steps) if not any(name in idea for idea in ideas)]
    helps += dict.fromkeys(_gist(each) for each in every if each.rule in _MACHINES)
    used = ", with ".join(filter(None, (listed(ideas), listed(helps))))
    return used or listed(["algebra", *tools(*steps)])


def has_property(scene: Scene, step: Step) -> Account:
    """One of the paper's axioms and properties."""
    loss, pen, name = step.goal.term, scene.pen, scene.name
    x, w, s = pen.variable("x"), pen.variable("w"), pen.value("w", 0)
    own, flat = general(pen, name), general(pen, name, spammer=True)
    g = f"{pen.threshold}({w})"
    sides = f"${name}$ rises with ${w}$ where ${x} < {g}$, and falls where ${x} > {g}$."
    match step.rule, step.arguments:
        case "epsilon", (size,):
            near = "(0, ε)" if s == pen(0) else f"({s}, {s} + ε)"
            square = "(0, ε)²" if s == pen(0) else f"(0, ε) × {near}"
            text = f"${own} > {flat}$ on ${square}$, and ${own} < {flat}$ on $(1 − ε, 1) × {near}$."
            return Account(f"with $ε = {pen(size)}$: {text}", {"epsilon": num(size)})
        case "corners", _:
            corners = f"${name}$ is smooth at $(0, {s})$ and $(1, {s})$"
            return Account(f"{corners}, where ${name.derived(w)}$ is $> 0$ and $< 0$.")
        case "proposition_2", _:
            return Account("P2 holds, and by Proposition 2 it implies Axiom 1.")
        case "flat_at_zero", _:
            value = scene.neat(substitute(loss, {"x": 0, "w": 0}))
            same = f"${flat}{scene.equals(value)}$" + " is the same" * (not scene.equals(value))
            return Account(f"{same} for every ${x}$.", scene.kept(value=value))
        case "falls_in_x", _:
            slope = None if loss.branching else scene.neat(derivative(loss, "x"))
            falls = f"${name.derived(x)}{scene.equals(slope)} ≤ 0$"
            if loss.branching:
                return Account(f"{falls} on every piece, and ${name}$ never jumps up in ${x}$.")
            smooth = is_smooth(loss, step.goal.region, frozenset("x"))
            text = f"{falls}{f' for $0 < {x} < 1$' * (not smooth)}."
            return Account(text, scene.kept(derivative=slope))
        case "threshold", (term,):
            found = scene.neat(term)
            return Account(f"with ${g}{scene.equals(found)}$: {sides}", scene.kept(g=found))
    level = scene.neat(step.arguments[0])
    zero = f", where ${pen(level)}$ changes sign" if level and scene.equals(level) else ""
    text = f"let ${g}$ be the one ${x}$ in $[1/2, 1)$ at which ${name}$ turns in ${w}${zero}."
    return Account(f"{text} it never decreases. {sides}", scene.kept(level=level))


def is_convex(scene: Scene, steps: Sequence[Step], wanted: str) -> Account:
    """Convexity, or any other shape that needs no modulus."""
    goal, kind, name = steps[-1].goal, SHAPES[wanted], scene.name
    if kind.basic == "increasing":
        return Account(f"by {gists(steps, type(goal))}.")
    text = f"by {gists(steps, Convex, NowhereAffine, Quasiconvex)}."
    if kind.sign < 0:
        text = mirrored(text)
    if kind.logarithmic:
        return Account(f"${name} > 0$, and $log {name}$ is {wanted.removeprefix('log-')}, {text}")
    kinked = any(e.rule.startswith("hessian") and e.goal.term.branching for s in steps for e in s)
    if kinked and not goal.region.symbols:
        text += f" the slope never {'drops' if kind.sign > 0 else 'rises'} where pieces meet."
    if kind.basic == "quasiconvex":
        return Account(text)
    curvature = scene.curvature(scene.function.formula.term, goal.region, goal.moving)
    return Account(text + curvature.text, curvature.witness)


def has_modulus(scene: Scene, steps: Sequence[Step], beside: Sequence[object]) -> Account:
    """`beside` are the statements with a better modulus that are refuted."""
    statement, pen = scene.statement, scene.pen
    assert isinstance(statement, Shape)
    chosen = (each.arguments[0][0] for s in steps for each in s if each.rule == "witness")
    m, kind = tidy(statement.modulus or next(chosen)), SHAPES[statement.wanted].basic
    names = [] if kind == "lipschitz" else with_bowl(pen, scene.name, kind, statement.moving, m)
    terms = [f"${each}$" for each in names]
    convex = f"{listed(terms)} {'are' if terms[1:] else 'is'} convex, " * bool(terms)
    text = f"with the modulus ${pen(m)}$, {convex}by {gists(steps, *[Convex] * bool(terms))}."
    for other in beside:
        if isinstance(other, Shape) and other.modulus is not None:
            text += f" the modulus ${pen(other.modulus)}$ is refuted."
    return Account(text, {"modulus": m})
