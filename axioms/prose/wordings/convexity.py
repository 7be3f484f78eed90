"""Proofs of convexity."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from axioms.kernel.calculus import is_affine
from axioms.kernel.goals import Convex, Defined, Rising, Sign
from axioms.kernel.intervals import REALS, Infinity, Interval
from axioms.kernel.terms import HALF, Term, add, num
from axioms.printing.parts import length
from axioms.prose.layout import items, listed, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import VARIABLE_LETTERS, Pen, likewise
from axioms.prose.registry import wording
from axioms.prose.steps import Step, flattened, is_one_symbol, is_routine, of_kind
from axioms.prose.wordings.faces import ends
from axioms.prose.wordings.goals import adjective, moving
from axioms.prose.wordings.matrices import is_flat, pieces, semidefinite
from axioms.prose.wordings.regularity import is_smooth, needs

AFFINE_MAP = "composition with an affine map"
_MOST_PARTS = 14
_INSIDE = "smooth inside the domain, where we now work."


@wording("affine", gist="being affine", routine=True)
def affine(pen: Pen, step: Step, name: Name) -> str:
    goal = step.goal
    kind = "affine" if goal.term.names & goal.moving else "constant"
    return f"{pen.subject(name, goal.term)} is {kind}{moving(pen, goal)}."


def _multiple(pen: Pen, step: Step, name: Name) -> str:
    weight, rest = step.children
    plain = weight.goal.term.op == "num"
    if plain and not name and _classical(rest) and _is_letter(rest.goal.term.args[0]):
        return f"{pen.claim(step.goal, name)}."
    argument, subject = pen.prove(rest, name.nameless), pen.subject(name, step.goal.term)
    if plain:
        return f"{argument} hence so is {subject}."
    if (sign := pen.prove(weight)).count("$") == 2:
        return f"{argument} hence so is {subject}, as {sign}"
    return f"{argument} {then('also', sign)} hence {pen.claim(step.goal, name)}."


@wording("combine", gist="the convexity of its parts")
def combine(pen: Pen, step: Step, name: Name) -> str:
    goal, shape, own = step.goal, adjective("convex", name), name.nameless
    if goal.term.op == "mul":
        return _multiple(pen, step, name)
    parts = flattened(
        step.children,
        lambda each: each.rule == "combine" and each.goal.term.op == goal.term.op and each.children,
    )
    flat = [part.goal.term for part in parts if part.rule == "affine"]
    nonaffine = sorted(
        (part for part in parts if part.rule != "affine"),
        key=lambda part: (length(part.goal.term), sorted(part.goal.term.names)),
    )
    told = nonaffine if len(nonaffine) <= _MOST_PARTS else nonaffine[:3]
    texts = [pen.prove(part, own) for part in told]
    if rest := nonaffine[len(told) :]:
        texts.append(likewise(rest))
    kind = "sum" if goal.term.op == "add" else name.either("maximum", "minimum")
    if not texts:
        return f"{pen.claim(goal, name)}, as a {kind} of affine functions."
    flat = [add(*flat)] if flat and kind == "sum" else flat
    if any(term.names for term in flat):
        listing = listed(pen.subject(own, term) for term in flat)
        texts.append(f"{listing} {'is' if len(flat) == 1 else 'are'} affine{moving(pen, goal)}.")
    if len(texts) == 1:
        return f"{texts[0]} hence so is {pen.subject(name, goal.term)}."
    return f"{pen.claim(goal, name)}, as a {kind} of {shape} functions: {items(texts)}"


def composed(
    pen: Pen, step: Step, name: Name, function: Name, parts: Mapping[str, tuple[Term, Interval]]
) -> str:
    """ "f = h(u), with h(u) = … and u = …", and why each new variable stays in its range."""
    (signs, _), outer = of_kind(step, Sign), step.arguments[0]
    variables = pen.in_order(outer.names & {*parts, *step.goal.moving})
    applied = f"{function}({', '.join(map(pen.variable, variables))})"
    definitions, reasons = [f"${applied} = {pen(function.value(outer))}$"], []
    for variable, (inner, interval) in parts.items():
        letter, count = (
            pen.variable(variable),
            sum(not isinstance(e, Infinity) for e in interval[:2]),
        )
        stays = f" ∈ {pen.interval(variable, interval)}" * (interval != REALS)
        definitions.append(f"${letter} = {pen(inner)}{stays}$")
        bounds, signs = ends(pen, letter, interval, signs[:count]), signs[count:]
        reasons += [pen.prove(each, label) for each, label in bounds if each.rule != "enclose"]
    left = str(name) or pen(name.value(step.goal.term))
    others = pen.aside(*signs, *of_kind(step, Defined)[0])
    return sentences(f"${left} = {applied}$, with {listed(definitions)}.", *reasons, others)


def _classical(step: Step) -> str:
    """ "square", "exponential" or "absolute value", if the term is that of an affine function."""
    term = step.goal.term
    square = term.op == "pow" and term.args[1] is num(2)
    known = "square" if square else {"exp": "exponential", "abs": "absolute value"}.get(term.op, "")
    plain = known and is_affine(term.args[0], step.goal.moving) and is_routine(step, "compose")
    return known if plain else ""


def _is_letter(term: Term) -> bool:
    return term.op == "var" or is_one_symbol(term)


def _at_sight(pen: Pen, step: Step, name: Name) -> str:
    """The claim alone, for a function that everyone knows to be convex."""
    if not (known := _classical(step)):
        return ""
    why = f", as the {known} of an affine function" * (not _is_letter(step.goal.term.args[0]))
    return f"{pen.claim(step.goal, name)}{why}."


def as_a_norm(pen: Pen, step: Step, name: Name) -> str:
    """The claim alone, for a norm of an affine map or for the square of the Euclidean one."""
    whole, rooted = step.goal.term, step.goal.term.op == "pow" and step.goal.term.args[1] is HALF
    term = whole = whole.args[0] if rooted else whole
    while term.op == whole.op and term.op in ("sum", "sup"):
        term = term.args[1]
    squares = whole.op == "sum" and term.op == "pow" and term.args[1] is num(2)
    if not isinstance(step.goal, Convex) or term is whole or name.negated:
        return ""
    if not (squares or (term.op == "abs" and not rooted)) or not is_affine(
        term.args[0], step.goal.moving
    ):
        return ""
    norm = "a norm" if rooted or not squares else "the square of a norm"
    norm += " of an affine map" * (term.args[0].op != "entry")
    return f"{pen.claim(step.goal, name)}, as {norm}."


def _composition(step: Step) -> str:
    inners, curvature_signs = step.arguments[2], step.arguments[4]
    if any(curvature_signs) or not step.goal.term.indexed:
        return "composition with a convex function"
    return AFFINE_MAP * (not all(map(is_one_symbol, inners)))


@wording("compose", gist=_composition)
def compose(pen: Pen, step: Step, name: Name) -> str:
    goal, (outer, variables, inners, ranges, curvature_signs) = step.goal, step.arguments
    ((*inner_steps, general), _), (rising, _) = of_kind(step, Convex), of_kind(step, Rising)
    if known := _at_sight(pen, step, name):
        return known
    if not any(curvature_signs) and pen.has_shown(general.goal) and is_routine(step, "compose"):
        forms = listed(f"${pen(inner)}$" for inner in inners)
        return f"{pen.claim(goal, name)} in the same way, as a function of {forms}."
    letters = {variable: pen.fresh(VARIABLE_LETTERS) for variable in variables}
    function = pen.function(outer, name)
    with pen.calling(letters):
        parts = dict(zip(variables, zip(inners, ranges, strict=True), strict=True))
        opening = composed(pen, step, name, function, parts)
        texts, straight = [pen.prove(general, function, stated=True)], []
        for variable, curvature_sign in zip(variables, curvature_signs, strict=True):
            if not curvature_sign:
                straight.append(f"${letters[variable]}$")
                continue
            term = inner_steps[0].goal.term
            inner = Name(
                letters[variable], True, len(term.names) == 1, curvature_sign < 0, told=term
            )
            monotone = pen.prove(
                rising.pop(0), function if curvature_sign > 0 else -function, stated=True
            )
            texts.append(f"{pen.prove(inner_steps.pop(0), inner)} {then('also', monotone)}")
    why = f", as {listed(straight)} {'is' if len(straight) == 1 else 'are'} affine" * bool(straight)
    if goal.term.indexed and not any(curvature_signs):
        why = f", as a {adjective('convex', name)} function of an affine map"
        why *= not all(map(is_one_symbol, inners))
    body = items(texts) if len(texts) > 1 else then("here", texts[0])
    return sentences(opening, body, f"hence {pen.claim(goal, name)}{why}.")


def _smoothness(pen: Pen, step: Step, name: Name, smooth: Step) -> str:
    goal = step.goal
    whole = Defined(goal.term, goal.region, goal.term.names & goal.moving)
    if smooth.goal.region != goal.region and not is_smooth(goal.term, goal.region, goal.moving):
        return sentences(f"${name}$ is continuous, and {_INSIDE}", pen.prove(smooth, stated=True))
    reasons = needs(pen, whole)
    return sentences(
        pen.prove(smooth, stated=True), f"${name}$ is smooth{reasons}." * bool(reasons)
    )


def _is_brief(steps: Sequence[Step]) -> bool:
    """Whether one formula shows the sign of the second derivative."""
    plain = all(
        is_routine(step) and each.rule not in ("cases", "pivot") for step in steps for each in step
    )
    return plain and not is_flat(steps[-1])


def by_second_derivatives(
    pen: Pen,
    step: Step,
    name: Name,
    steps: Sequence[Step],
    infeasible: Sequence[int],
    continuous: Step | None,
) -> str:
    """`steps` are those of `second_order`, or a `Defined` and a `Semidefinite`."""
    goal, matrix = step.goal, steps[-1]
    variables = sorted(goal.term.names & goal.moving)
    # The signs are shown off the boundary, where a reason such as x > 0 could be false.
    is_open = not pen.conditions(goal.region.interior(variables), goal.region, variables)
    inside = "" if is_open else "inside the domain, "
    if (not name or goal.term.branching) and (known := _at_sight(pen, step, name)):
        return known
    if not name and len(variables) == 1 and not goal.term.branching and _is_brief(steps):
        second = pen.prove(matrix.children[0], name, stated=True)
        smooth = is_smooth(goal.term, goal.region, goal.moving)
        where = inside if smooth else "it is continuous, and inside the domain "
        return f"{pen.claim(goal, name)}: {where}its second derivative is {second}"
    opening, name = pen.named(name, goal.term)
    joined = pen.prove(continuous, name) if continuous else ""
    if goal.term.branching:
        lead = f"${name}$ is continuous{moving(pen, goal)}, and it is smooth inside each piece."
        lead = "so " * bool(joined) + lead
        argument = pieces(pen, goal.term, name, variables, infeasible, steps)
    else:
        lead, argument = (
            _smoothness(pen, step, name, steps[0]),
            semidefinite(pen, matrix, name, variables),
        )
        if len(variables) == 1 and argument.startswith("$") and not is_flat(matrix):
            whose = f"{'its' if lead or opening else 'the'} second derivative is "
            argument = whose * (not name.by) + argument
        inside *= not (is_flat(matrix) or _INSIDE in lead)
    lead = then("then", lead) if opening else lead
    return sentences(opening, joined, lead, inside + argument, f"so {pen.claim(goal, name)}.")


@wording("hessian", gist="a positive semidefinite Hessian", routine=True)
def hessian(pen: Pen, step: Step, name: Name) -> str:
    continuous, *steps = step.children
    return by_second_derivatives(pen, step, name, steps, step.arguments[0], continuous)


@wording("raised_face", gist="a jump that only raises a face of the box")
def raised_face(pen: Pen, step: Step, name: Name) -> str:
    goal, (variable, upper, rest) = step.goal, step.arguments
    defined, off, above, inside, on = step.children
    opening, name = pen.named(name, goal.term)
    other, end = pen.function(rest, name), goal.region.box[variable][upper]
    face = f"${pen.variable(variable)} = {pen.value(variable, end)}$"
    return sentences(
        opening,
        f"off the face {face}, ${name}$ equals ${other} = {pen(other.value(rest))}$.",
        pen.aside(defined, off),
        items(
            [
                pen.prove(inside, other),
                pen.prove(above, name.labelled(f"{name} − {other}")),
                pen.prove(on, replace(name, told=None, piece=True)),
            ]
        ),
        "a point of that face lies between two others only if both are on it.",
        f"so {pen.claim(goal, name)}.",
    )
