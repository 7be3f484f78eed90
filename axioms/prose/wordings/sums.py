"""Claims about sums for every n, and the facts that a proof gathers about the sums."""

from __future__ import annotations

import re

from axioms.kernel.checker import Checked, check
from axioms.kernel.goals import Convex, Curved, Defined, Quasiconvex, Rising
from axioms.kernel.statements import SHAPES, ForEvery, Holds
from axioms.kernel.statements.function import comparisons
from axioms.kernel.sums import Every, ForSome
from axioms.kernel.terms import Term, apply, substitute, tidy, var
from axioms.printing.parts import sides_of
from axioms.printing.typeset import RELATION
from axioms.prose.indexed import (
    LOWERED,
    claim_of,
    combined,
    defining,
    name_for,
    spell,
    squares,
)
from axioms.prose.layout import items, listed, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.registry import argument_wording, claim_wording, goal_wording, wording
from axioms.prose.steps import Step, is_routine
from axioms.prose.wordings.goals import adjective
from axioms.prose.wordings.statements import for_some, inequality_argument, name_terms, reduction


def _compared(pen: Pen, written: Term) -> str:
    """A condition, as the comparisons that it makes."""
    found = comparisons(written)
    if found is None:
        return f"${pen(tidy(written))} = 1$"
    return listed(
        f"${pen(tidy(left))} {RELATION[signs]} {pen(tidy(right))}$"
        for (left, right), signs in ((sides_of(seam), signs) for seam, signs in found)
    )


def _shape(pen: Pen, statement: ForEvery) -> str:
    words = {"increasing": "nondecreasing", "decreasing": "nonincreasing"}
    text = words.get(statement.wanted) or adjective(statement.wanted)
    if statement.block:
        text += f" in ${', '.join(key.removesuffix('[i]') for key in statement.block)}$"
    return text + (f" with modulus ${pen(statement.modulus)}$" if statement.modulus else "")


@claim_wording(ForEvery)
def for_every(pen: Pen, statement: ForEvery, holds: bool) -> tuple[str, str]:
    vectors, (function, _) = statement.vectors, statement.generic
    declared, box = vectors.declared, {**function.box, **function.parameters}
    pen.reserve(*declared.box, *declared.parameters, *vectors.functions, *LOWERED)
    spell(pen, box, vectors.count)
    ranges, fixed = (
        listed(pen.range(key, box[key]) for key in sorted(set(keys) - {vectors.count}))
        for keys in (vectors.box, vectors.parameters)
    )
    count = pen.range(vectors.count, vectors.counts)
    rows, term = statement.sums.rows[1:], function.formula.term
    is_a_sum = [var(row.name) for row in rows] == [term]
    sums = defining(pen, rows, "fFg") if is_a_sum else defining(pen, rows)
    indices = listed(f"${index}$" for index in sorted({row.index for row in rows}))
    setting = f"let {sums}, with {indices} from $1$ to ${pen.variable(vectors.count)}$"
    setting += f", for {ranges}" * bool(ranges) + f", with any fixed {fixed}" * bool(fixed)
    where = listed(dict.fromkeys(_compared(pen, each.written) for each in function.where))
    setting += f", with {where}." if where else "."
    every = f"for every whole {count}" if holds else f"for some whole {count}"
    every += "".join(f" and every function ${name}$" for name in vectors.functions)
    if statement.wanted == "holds":
        claim = _compared(pen, function.formula.written)
        return setting, f"{every}, {claim}" if holds else f"{every} it can fail that {claim}"
    name = Name(pen.letter(term.value) if is_a_sum else pen.fresh("fFg"), True)
    for own in (term, function.region.pin(term)):
        pen.call(own, name.telling(own))
        if SHAPES[statement.wanted].logarithmic:
            pen.call(apply("log", own), Name(f"log {name}"))
    shape = _shape(pen, statement) + for_some(holds, fixed)
    subject = f"${name}$" if is_a_sum else f"${name} = {pen(term)}$"
    return setting, f"{every}, {subject} is {'not ' * (not holds)}{shape}"


@argument_wording(ForEvery)
def for_every_argument(pen: Pen, checked: Checked) -> str:
    if not checked.holds:
        return pen.prove(checked.derivations[0], stated=True)
    assert isinstance(checked.statement, ForEvery)
    function = checked.statement.generic[0]
    pen.region = function.region
    texts = [squares(pen, len(checked.statement.sums.rows), checked.derivations[-1].goal)]
    for step in checked.derivations:
        claim = claim_of(step)
        if isinstance(claim, Defined) and is_routine(step):
            continue
        is_cut = isinstance(claim, Quasiconvex) and step is not checked.derivations[-1]
        if not is_cut:
            defined = "so the formula is defined." * isinstance(claim, Defined)
            texts.append(sentences(pen.prove(step, stated=True), defined))
        elif any(each.rule == "compose_sums" for each in step):
            texts.append(f"{pen.prove(step, stated=True)} so its condition cuts out a convex set.")
    return sentences(texts[0], items(texts[1:]))


@goal_wording(Every)
def _every(pen: Pen, goal: Every, name: Name) -> str:
    claim = goal.claim
    name = name or pen.name_of(claim.term) or name
    if isinstance(claim, Rising):
        verb = name.either("never decreases", "never increases")
        moved = sorted(claim.moving - goal.sums.named.keys())[0]
        return f"{pen.subject(name, claim.term)} {verb} with ${pen.variable(moved)}$"
    if isinstance(claim, Convex | Quasiconvex | Curved):
        shape = "strictly-convex" if isinstance(claim, Curved) else type(claim).__name__.lower()
        return f"{pen.subject(name, claim.term)} is {adjective(shape, name)}"
    return pen.claim(claim, name)


@goal_wording(ForSome)
def _for_some(pen: Pen, goal: ForSome, name: Name) -> str:
    return f"the claim fails for some ${pen.variable(goal.count)}$"


@wording("written_out", gist="the sums written out")
def written_out(pen: Pen, step: Step, name: Name) -> str:
    assert isinstance(pen.statement, ForEvery)
    (n,), count = step.arguments, pen.statement.vectors.count
    *premises, denial = step.children
    statement = pen.statement.at(n)
    spell(pen, denial.goal.region.box, count)
    pen.region = denial.goal.region
    pen.order = sorted(pen.region.box, key=lambda n: re.sub(r"\d+", lambda m: m[0].zfill(3), n))
    opening = f"take ${pen.variable(count)} = {n}$."
    if isinstance(statement, Holds):
        steps = [(each.rule, *each.arguments) for child in step.children for each in child]
        return sentences(opening, inequality_argument(pen, check(statement, False, steps)))
    f = pen.name_of(pen.statement.generic[0].formula.term)
    name_terms(pen, statement, f)
    meaning = reduction(pen, statement, f)
    return sentences(opening, meaning, pen.aside(*premises), pen.prove(denial, stated=True))


@wording("free_sums", routine=True)
def free_sums(pen: Pen, step: Step, name: Name) -> str:
    assert isinstance(step.goal, Every)
    *sides, main = step.children
    claim, sums = step.goal.claim, step.goal.sums
    moving = sorted(claim.term.names & getattr(claim, "moving", set()) & sums.named.keys())
    lead = ""
    if moving:
        letters = listed(f"${pen.variable(each)}$" for each in moving)
        lead = f"we may treat {letters} as free, being affine in the entries."
    return sentences(
        lead, pen.aside(*sides), pen.prove(main, name_for(pen, step, name), stated=True)
    )


def _learnt(pen: Pen, step: Step, name: Name, *reasons: str) -> str:
    """The reasons for a new fact about the sums, and then the rest of the proof."""
    rest = pen.prove(last := step.children[-1], name_for(pen, step, name), stated=True)
    concludes = any(reasons) and last.rule == "free_sums"
    return sentences(*reasons, then("from this,", rest) if concludes else rest)


@wording("sum_range", routine=True)
def sum_range(pen: Pen, step: Step, name: Name) -> str:
    (total, interval), sides = step.arguments, step.children[:-1]
    said = f"{pen.range(total, interval)}, like each of its terms."
    is_used = total in claim_of(step).term.names
    is_plain = step.children[-1].rule == "termwise" and all(map(is_routine, sides))
    return _learnt(pen, step, name, pen.aside(*sides), said * (is_used and not is_plain))


@wording("add_up", gist="adding up an inequality between the terms")
def add_up(pen: Pen, step: Step, name: Name) -> str:
    *sides, term, _ = step.children
    (index, _, total), (signs, less) = combined(step), step.arguments[2:]
    summed = f"summing over ${index}$ gives ${pen(total)} {RELATION[signs]} 0$."
    if less:
        summed = f"so ${pen(total)}$ is at {'most' if -1 in signs else 'least'} each of its terms."
    each = f"for each ${index}$, {pen.prove(term, stated=True)}"
    return _learnt(pen, step, name, pen.aside(*sides), each, summed)


@wording("jensen", gist="Jensen's inequality")
def jensen(pen: Pen, step: Step, name: Name) -> str:
    assert isinstance(step.goal, Every)
    target, concave, outer, names, sums, _ = step.arguments
    *sides, convex, _ = step.children
    n, letters = var(step.goal.sums.count), {each: pen.fresh("uvtsrqz") for each in names}
    bound = n * substitute(outer, {z: var(u) / n for z, u in zip(names, sums, strict=True)})
    h = Name(pen.fresh("hkφψχηθ"), True, len(outer.names) == 1, concave)
    with pen.calling(letters):
        inners = ", ".join(pen(step.goal.sums.named[u].summand) for u in sums)
        opening = (
            f"the terms of ${pen.variable(target)}$ are ${h}({inners})$, with "
            f"${h}({', '.join(letters.values())}) = {pen(outer)}$."
        )
        shape = pen.prove(convex, h.telling(-outer if concave else outer))
    result = f"by Jensen's inequality, ${pen.variable(target)} {'≥≤'[concave]} {pen(bound)}$."
    return _learnt(pen, step, name, opening, pen.aside(*sides), shape, result)
