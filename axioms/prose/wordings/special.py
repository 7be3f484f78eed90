"""The rules that write a special function in other terms."""

from axioms.kernel.rules.special import CLOSED_FORMS, shifted, stirlings_series
from axioms.prose.layout import sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.registry import wording
from axioms.prose.steps import Step


def _named(pen: Pen, step: Step, name: Name) -> tuple[str, Name]:
    return ("", name) if name else pen.named(name, step.goal.term)


@wording("closed_form", gist="the logarithmic forms of the inverse functions")
def closed_form(pen: Pen, step: Step, name: Name) -> str:
    (part,), (rest,) = step.arguments, step.children
    opening, name = _named(pen, step, name)
    form = CLOSED_FORMS[part.op](part.args[0])
    return sentences(opening, f"write ${pen(part)} = {pen(form)}$.", pen.prove(rest, name))


@wording("recurrence", gist="the recurrence of the gamma function")
def recurrence(pen: Pen, step: Step, name: Name) -> str:
    (part, up), (needed, rest) = step.arguments, step.children
    opening, name = _named(pen, step, name)
    moved = f"by the recurrence, ${pen(part)} = {pen(shifted(part, up))}$."
    return sentences(opening, pen.aside(needed), moved, pen.prove(rest, name))


@wording("stirling", gist="Stirling's series")
def stirling(pen: Pen, step: Step, name: Name) -> str:
    (part, count, share), (*conditions, rest) = step.arguments, step.children
    opening, name = _named(pen, step, name)
    letter = pen.fresh("θηξζ")
    with pen.calling({share: letter}):
        series = pen(stirlings_series(part, count, share))
        bounded = f"by Stirling's series, ${pen(part)} = {series}$ for some $0 < {letter} < 1$."
        general = then("then", pen.anew(step, rest, name))
        return sentences(opening, pen.aside(*conditions), bounded, general)
