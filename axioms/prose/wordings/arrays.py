"""From a claim about arrays to one about numbers."""

from collections.abc import Iterator
from contextlib import contextmanager

from axioms.kernel.goals import (
    Along,
    Convex,
    Defined,
    NowhereAffine,
    Rising,
    Semidefinite,
    Sign,
    Slope,
)
from axioms.kernel.intervals import REALS
from axioms.kernel.rules.arrays.reduction import entries_of, freed
from axioms.kernel.rules.arrays.segments import with_directions
from axioms.kernel.terms import Term, entry, num
from axioms.prose.layout import items, listed, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import VARIABLE_LETTERS, Pen, likewise
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_one_symbol, of_kind
from axioms.prose.wordings.convexity import AFFINE_MAP, composed
from axioms.prose.wordings.goals import adjective

_MOST_CASES = 4


def _is_calculus(step: Step) -> bool:
    """Whether it differentiates or cuts a range, for which a sum needs a letter."""
    return any(
        isinstance(each.goal, Along | Slope | Semidefinite) or each.rule in ("split", "mean_value")
        for each in step
        if not isinstance(each.goal, Defined)
    )


@contextmanager
def _as_numbers(pen: Pen, variables: dict[Term, Term], scalar: Step) -> Iterator[str]:
    """Print each variable as its entry or its sum. Yields the definitions of any letters."""
    used = {atom: v.value for atom, v in variables.items() if v.value in scalar.goal.term.names}
    moving = getattr(scalar.goal, "moving", used.values())
    lettered = [a for a in used if not is_one_symbol(a) and used[a] in moving]
    lettered *= _is_calculus(scalar)
    letters = {atom: pen.fresh(VARIABLE_LETTERS) for atom in lettered}
    meanings = {atom: pen(atom) for atom in lettered}
    with pen.calling({v.value: letters.get(atom, atom) for atom, v in variables.items()}):
        ranges = {atom: scalar.goal.region.box[used[atom]] for atom in lettered}
        yield listed(
            f"${letters[atom]} = {meanings[atom]}"
            + f" ∈ {pen.interval(used[atom], ranges[atom])}" * (ranges[atom] != REALS)
            + "$"
            for atom in lettered
        )


def _fixed(pen: Pen, variables: dict[Term, Term], scalar: Step) -> str:
    """The sums that a condition fixes, which the steps that follow take for numbers."""
    ranges = {a: scalar.goal.region.box[v.value] for a, v in variables.items() if a.op == "sum"}
    values = (f"${pen(atom)} = {pen(num(r.low))}$" for atom, r in ranges.items() if r.is_point)
    return f"we now use that {known}." if (known := listed(values)) else ""


def _gist(step: Step) -> str:
    variables = freed(step.goal.term, step.goal.region, ())[2]
    moving = (atom for atom in variables if atom.names & getattr(step.goal, "moving", set()))
    return AFFINE_MAP * (not all(map(is_one_symbol, moving)))


@wording("abstract", gist=_gist, routine=True)
def abstract(pen: Pen, step: Step, name: Name) -> str:
    goal, (*conditions, scalar) = step.goal, step.children
    variables = freed(goal.term, goal.region, step.arguments[0])[2]
    told = scalar.goal.term if name.told is goal.term else None
    with _as_numbers(pen, variables, scalar) as meanings:
        before = sentences(pen.aside(*conditions), _fixed(pen, variables, scalar))
        if not meanings:
            own = name if not name.is_function or not goal.term.indexed else name.in_entries()
            return sentences(before, pen.prove(scalar, own.telling(told), stated=True))
        argument = pen.anew(step, scalar, name, closing=False)
    moves = any(a.names & getattr(goal, "moving", set()) for a in variables if not is_one_symbol(a))
    why = f", as a {adjective(type(goal).__name__.lower(), name)} function of an affine map" * moves
    closing = f"so {pen.claim(goal, name.telling(goal.term))}{why}."
    return sentences(f"put {meanings}.", before, then("then", argument), closing)


@wording("separable", gist="the strict convexity of each term in its own entries")
def separable(pen: Pen, step: Step, name: Name) -> str:
    *conditions, convex, nowhere_affine = step.children
    whole, inside = step.goal.term, conditions[0].goal
    places = sorted(inside.region.symbols - step.goal.region.symbols, key=lambda s: s.value.name)
    term = pen.term_at(whole, places)
    with _as_numbers(pen, freed(term, inside.region, ())[2], convex) as meanings:
        opening, own = pen.named(name.nameless, convex.goal.term)
        texts = [
            pen.aside(*conditions),
            *(pen.prove(e, own, stated=True) for e in (convex, nowhere_affine)),
        ]
    indices = listed(f"${pen(place)}$" for place in places)
    return sentences(
        f"take the term for any {indices}{f', and put {meanings}' * bool(meanings)}.",
        opening,
        *texts,
        f"along a segment some term's own entries move, so {pen.claim(step.goal, name)}.",
    )


@wording("written_out", gist="writing out the entries", routine=True)
def written_out(pen: Pen, step: Step, name: Name) -> str:
    region = step.goal.region
    small = [s for s in region.symbols if s.op == "array" and not s.symbols - {s}]
    found = entries_of(region, *(s for s in small if _is_used(s, step)))[0]
    cells = {
        cell.value: entry(array, *map(num, place))
        for array, entries in found.items()
        for place, cell in reversed(list(entries.items()))
    }
    told, rest = step.children[:_MOST_CASES], step.children[_MOST_CASES:]
    own = name.in_entries() if len(told) == 1 else name.nameless
    with pen.calling(cells):
        texts = [pen.prove(each, own, stated=True) for each in told]
    if len(told) == 1:
        return texts[0]
    texts += [likewise(rest)] if rest else []
    return f"we take each index in turn: {items(texts)} so {pen.claim(step.goal, name)}."


def _is_used(array: Term, step: Step) -> bool:
    return any(n.startswith(f"{array.value.name}[") for n in step.children[0].goal.region.box)


@wording("chain", gist="the direction in which each part moves")
def chain(pen: Pen, step: Step, name: Name) -> str:
    outer, variables, inners, ranges, directions = step.arguments
    letters = {variable: pen.fresh(VARIABLE_LETTERS) for variable in variables}
    function, (rising, _) = pen.function(outer, name), of_kind(step, Rising)
    with pen.calling(letters):
        parts = dict(zip(variables, zip(inners, ranges, strict=True), strict=True))
        opening, texts = composed(pen, step, name, function, parts), []
        for variable, inner, direction in zip(variables, inners, directions, strict=True):
            text = pen.prove(rising.pop(0), function if direction > 0 else -function, stated=True)
            if not (direction == 1 and inner.op == "entry" and inner.args[0].op == "array"):
                own = Name(letters[variable], negated=direction < 0, told=inner * direction)
                text = sentences(text, then("also", pen.prove(rising.pop(0), own)))
            texts.append(text)
    return sentences(opening, then("here", items(texts)), f"hence {pen.claim(step.goal, name)}.")


def direction_letters(pen: Pen, directions: dict[Term, Term]) -> dict[str, str]:
    """A matrix moves in the direction of a capital."""
    return {
        min(v.names - x.names): pen.fresh("VUZE" if x.axes > 1 else "vdwuzr")
        for x, v in directions.items()
    }


@wording("second_derivative", gist="the second derivative along any line")
def second_derivative(pen: Pen, step: Step, name: Name) -> str:
    goal, (smooth, sign) = step.goal, step.children
    directions = with_directions(goal.region, goal.moving)[1]
    letters = direction_letters(pen, directions)
    opening, name = pen.named(name, goal.term)
    second = name.labelled(pen.fresh("DQ"))
    with pen.calling(letters):
        ways = listed(f"${pen(x)}$ in a direction ${pen(v)}$" for x, v in directions.items())
        kept = ", not all $0$" if directions and isinstance(goal, NowhereAffine) else ""
        facts = [f for f in sign.goal.region.facts if f not in goal.region.facts]
        level = listed(pen.fact(*fact) for fact in facts[: -1 if kept else None])
        formula, second = pen.shown(second, sign.goal.term)
        return sentences(
            opening,
            pen.aside(smooth),
            f"move {ways}{kept}{f', with {level} to stay in the domain' * bool(level)}.",
            f"let ${second}$ be the second derivative of ${name}$ along that line.",
            then("then", sentences(formula, pen.prove(sign, second, stated=True))),
            f"so {pen.claim(goal, name)}.",
        )


@wording("closure")
def closure(pen: Pen, step: Step, name: Name) -> str:
    (moved,), (continuous, inside) = step.arguments, step.children
    assert isinstance(inside.goal, Convex | Sign)
    told = inside.goal.term if name.told is step.goal.term else None
    return sentences(
        pen.aside(continuous),
        f"by continuity it is enough to take the entries of ${pen(moved)}$ in",
        f"${pen.interval('', moved.value.range.interior)}$.",
        then("then", pen.prove(inside, name.telling(told), stated=True)),
    )
