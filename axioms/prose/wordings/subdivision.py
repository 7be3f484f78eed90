"""A box cut into many, as one sentence and a short table of bounds."""

from __future__ import annotations

from flint import fmpq

from axioms.kernel.balls import Expansion
from axioms.kernel.goals import Sign
from axioms.kernel.intervals import BITS, Infinity, precision
from axioms.kernel.signs import NONNEGATIVE, NONPOSITIVE
from axioms.kernel.terms import var
from axioms.output.phrases import counted
from axioms.printing import numbers
from axioms.prose.layout import items, listed, sentences, table
from axioms.prose.names import Name
from axioms.prose.pen import Pen, likewise
from axioms.prose.registry import wording
from axioms.prose.steps import Step, flattened, is_routine, is_void, tools
from axioms.prose.wordings.signs import at_sight, with_formula

_ROWS, _MOST_ARGUED, _LARGEST_EXPONENT = 4, 3, 20_000
_0 = fmpq(0)


def boxes_of(step: Step) -> list[Step]:
    return flattened([step], lambda each: each.children if each.rule == "split" else ())


def _is_vacuous(step: Step) -> bool:
    """Whether an enclosure shows that the box has no point of the region."""
    last = step.children[-1] if step.rule == "lemmas" else step
    return is_void(last) and not any(child.children for child in step.children)


def margin(step: Step) -> fmpq | None:
    """How far from 0 the kernel's enclosure keeps the term, or None if it took an argument."""
    goal = step.goal
    side = 1 if goal.signs <= NONNEGATIVE else -1
    if side < 0 and not goal.signs <= NONPOSITIVE:
        return None
    if step.rule == "mean_value":
        box = {var(name): goal.region.box[name] for name in sorted(goal.term.names)}
        with precision(BITS):
            form = Expansion(box).form(goal.term, *step.arguments) * side
            mantissa, exponent = form.lower().man_exp()
        too_far = abs(exponent) > _LARGEST_EXPONENT
        return _0 if too_far else max(mantissa * fmpq(2) ** int(exponent), _0)
    if step.rule == "enclose":
        enclosure = goal.region.enclose(goal.term, *step.arguments)
        end = enclosure[side < 0] if enclosure else _0
        return _0 if isinstance(end, Infinity) else max(end * side, _0)
    # A term that is monotone on a box is nearest to 0 on a face.
    if step.rule == "face" and is_routine(step.children[1], "slope", "differentiate"):
        margins = [margin(box) for box in boxes_of(step.children[-1])]
        return min(filter(None, margins)) if all(margins) else None
    return None


def _bound(pen: Pen, name: Name, goal: Sign, least: fmpq) -> str:
    upper, least = name.signs(goal.signs) <= NONPOSITIVE, least * name.scale
    if not least:
        return pen.relation(name, goal.signs)
    return f"{'≥≤'[upper]} {numbers.bound(-least if upper else least, up=upper, digits=2)}"


@wording("mean_value", gist="interval arithmetic")
def mean_value(pen: Pen, step: Step, name: Name) -> str:
    opening, name = with_formula(pen, step.goal, name)
    bound = _bound(pen, name, step.goal, margin(step) or _0)
    return sentences(opening, f"interval arithmetic gives ${name} {bound}$.")


def _parts(step: Step) -> list[Step]:
    """A few parts that cover the box, each with about as many of the small boxes."""
    parts = [step]
    while len(parts) < _ROWS and (cut := [part for part in parts if part.rule == "split"]):
        at = parts.index(largest := max(cut, key=lambda part: len(boxes_of(part))))
        parts[at : at + 1] = largest.children
    return parts


def _table(pen: Pen, step: Step, name: Name, margins: dict[Step, fmpq], plural: str) -> str:
    rows = []
    for part in _parts(step):
        if inside := [margins[box] for box in boxes_of(part) if box in margins]:
            ranges = pen.conditions(part.goal.region.whole, step.goal.region, ())
            bound = f"${_bound(pen, name, step.goal, min(inside))}$"
            whole = all(box in margins or _is_vacuous(box) for box in boxes_of(part))
            label = ", ".join(ranges.values()) + ", but for the cases below" * (not whole)
            rows.append([label, f"{len(inside):,}", bound])
    if len(rows) == len(margins):
        return table(["part", f"${name}$"], (row[::2] for row in rows))
    return table(["part", plural, f"${name}$"], rows)


@wording("split", gist="interval arithmetic")
def split(pen: Pen, step: Step, name: Name) -> str:
    goal = step.goal
    boxes = [box for box in boxes_of(step) if not _is_vacuous(box)]
    if not goal.term.names or not boxes:
        return f"{pen.claim(goal, name)}, by {listed(tools(step))} on {len(boxes_of(step))} boxes."
    if plain := at_sight(pen, goal, name):
        return f"{plain.removesuffix('.')} (the certificate uses {listed(tools(step))})."
    opening, name = with_formula(pen, goal, name)
    margins = {box: least for box in boxes if (least := margin(box)) is not None}
    argued = [box for box in boxes if box not in margins]
    closing = f"so ${name} {pen.relation(name, goal.signs)}$ throughout."
    if len(boxes) <= _MOST_ARGUED and (len(boxes) == 1 or argued or not all(margins.values())):
        return sentences(opening, items(pen.prove(box, name) for box in boxes), closing)
    noun = ("interval", "intervals") if len(goal.term.names) == 1 else ("box", "boxes")
    texts = [opening, f"cut the range into {counted(len(boxes), *noun)}."]
    if margins:
        faces = any(box.rule == "face" for box in margins)
        which = f"all but {len(argued)}" if argued else "each"
        texts.append(
            f"interval arithmetic bounds ${name}$ on {which}"
            + ", on some by its value at the edge toward which it is monotone" * faces
            + f":{_table(pen, step, name, margins, noun[1])}"
        )
    told = argued[: _MOST_ARGUED if len(argued) <= _MOST_ARGUED else 2]
    texts.append(items(pen.prove(box, name) for box in told))
    if rest := argued[len(told) :]:
        texts.append(likewise(rest))
    return sentences(*texts, closing * bool(argued))
