"""The rules that rewrite a goal about values, or cut its region by a guard."""

from collections.abc import Sequence
from dataclasses import replace

from axioms.kernel.goals import Continuous, Goal, Sequent, Sign
from axioms.kernel.signs import NEGATIVE, POSITIVE, ZERO
from axioms.kernel.terms import ONE, coefficient, tidy, walk
from axioms.printing.parts import factors_of, product
from axioms.prose.layout import items, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.reasons import signs_of
from axioms.prose.registry import wording
from axioms.prose.steps import Step, flattened, is_routine, is_void, ratio
from axioms.prose.terms.forms import oriented, weights
from axioms.prose.vocabulary import fits
from axioms.prose.wordings.signs import evidently, with_formula, with_lemmas

_MECHANICAL = ("split", "mean_value", "polynomial")


def _keeping_weights(pen: Pen, step: Step, name: Name) -> str:
    """The sign of a factored form in which the user's weights are multiplied out.

    If one factor decides, it is given as a quotient, and so is never spelled out.
    """
    term, region = step.goal.term, step.goal.region
    *others, last = step.children or [step]
    hard = [each for each in others if not is_routine(each) and not pen.has_shown(each.goal)]
    if step.rule in ("lemmas", "cases") and len(hard) == 1 and last.rule == "enclose":
        factor = hard[0].goal.term
        scale, rest = coefficient(tidy(product([t for t in factors_of(term) if t is not factor])))
        signs = signs_of(rest, last.goal.region)
        alone = factor in factors_of(term) and isinstance(hard[0].goal, Sign)
        if rest is ONE and alone:
            return pen.prove(hard[0], name.over(1 / scale).telling(factor), stated=True, levels=1)
        if alone and signs in (POSITIVE, NEGATIVE) and hard[0].rule in _MECHANICAL:
            side = 1 if signs == POSITIVE else -1
            own = pen.function(factor, name).over(side / scale)
            divisor = pen(oriented(rest * side, region))
            return sentences(
                f"let ${own}$ be ${name}$ divided by ${divisor}$, which is positive.",
                pen.prove(hard[0], own, stated=True, levels=1),
                f"so ${name} {pen.relation(name, step.goal.signs)}$.",
            )
    if step.rule == "split":
        return pen.prove(step, name.telling(term), levels=1)
    return then("after factoring,", pen.prove(step, name.telling(None)))


@wording("rewrite", routine=True)
def rewrite(pen: Pen, step: Step, name: Name) -> str:
    first, goal, texts, substituted = step, step.goal, [], False
    while step.rule == "rewrite":
        *conditions, equal, rest = step.children
        texts.append(pen.aside(*conditions))
        if not is_routine(equal):
            old, new = map(pen, step.arguments)
            texts.append(f"we may replace ${old}$ by ${new}$: {pen.prove(equal)}")
        elif step.arguments[0].op == "var":
            old, new = map(pen, step.arguments)
            texts.append(f"we may substitute ${old} = {new}$.")
            name, substituted = replace(name, spelled=False), True
        elif isinstance(goal, Continuous) and "xlogx" in {t.op for t in walk(step.arguments[1])}:
            limit = "recall that a number times its logarithm tends to $0$ with it."
            texts.append(limit * pen.once("xlogx"))
        step = rest
    term = step.goal.term
    if step.rule == "enclose" and is_routine(equal):
        return sentences(*texts, evidently(pen, goal, name, term))
    if substituted and name.is_function and isinstance(goal, Sign):
        return sentences(*texts, pen.anew(first, step, name))
    if isinstance(goal, Sign) and pen.idiom.weights and weights(term) - weights(goal.term):
        opening, name = with_formula(pen, goal, name)
        return sentences(*texts, opening, _keeping_weights(pen, step, name))
    if ratio(term, goal.term) == 1:
        name = name.telling(term if name.told is goal.term else None)
    elif isinstance(goal, Sign) and not name and fits(goal.term):
        opening, name = pen.named(name, goal.term)
        texts.append(opening)
    elif not isinstance(goal, Sign | Continuous) and fits(term) and (name or fits(goal.term)):
        before, after = name.value(goal.term), name.value(term)
        if pen.idiom.shown(before) is not pen.idiom.shown(after):
            texts.append(f"${str(name) or pen(before)} = {pen(after)}$.")
        name = name.telling(term)
    return sentences(*texts, pen.prove(step, name))


def _inner_cases(step: Step) -> Sequence[Step]:
    """Cases within cases make one list."""
    if step.rule != "cases" or not (
        getattr(step.goal, "term", ONE).branching
        or any(fact.branching for fact, _ in step.goal.region.facts)
    ):
        return ()
    count = len(step.arguments[1])
    return step.children[-count:] if all(map(is_routine, step.children[:-count])) else ()


def _is_resolved(goal: Goal, part: Goal) -> bool:
    term = getattr(goal, "term", ONE)
    return term.branching and getattr(part, "term", ONE) is not term


@wording("cases", routine=True)
def cases(pen: Pen, step: Step, name: Name) -> str:
    goal, count = step.goal, len(step.arguments[1])
    conditions, branches = step.children[:-count], step.children[-count:]
    if isinstance(goal, Sign) and count == 1 and branches[0].goal.term is goal.term:
        return with_lemmas(pen, goal, name, conditions, branches[0])
    if isinstance(goal, Sign) and goal.signs == ZERO and is_routine(step):
        return f"{pen.claim(goal, name)}, as one checks on each piece."
    opening = ""
    if isinstance(goal, Sign) and not goal.term.branching:
        opening, name = pen.shown(name, goal.term)
    before = pen.aside(*conditions)
    live = [each for each in flattened(branches, _inner_cases) if not is_void(each)]
    texts = [
        pen.prove(
            each,
            replace(name, piece=_is_resolved(goal, each.goal)),
            stated=len(live) == 1,
        )
        for each in live
    ]
    # Without a name, each case speaks only of its own piece.
    closing = "" if name or isinstance(goal, Continuous | Sequent) else f"{pen.claim(goal, name)}."
    closing = "so " * bool(closing and any((opening, before, *texts))) + closing
    return sentences(opening, before, items(texts), closing)


@wording("empty", routine=True)
def empty(pen: Pen, step: Step, name: Name) -> str:
    return pen.prove(step.children[0])


@wording("forget", "whole_box")
def forget(pen: Pen, step: Step, name: Name) -> str:
    """An argument by a derivative may leave the region, so then the reader is told."""
    defined, whole = step.children
    opening = "the sign below holds even without the conditions." * (
        step.arguments == ((),) and not step.goal.region.symbols and not is_routine(whole)
    )
    return sentences(opening, pen.aside(defined), pen.prove(whole, name, stated=True))
