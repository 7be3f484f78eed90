"""Being defined, smooth and continuous."""

from axioms.kernel.goals import Defined, Sign
from axioms.kernel.regions import Region
from axioms.kernel.rules.regularity import conditions
from axioms.kernel.signs import ZERO
from axioms.kernel.terms import Term
from axioms.printing.parts import length
from axioms.printing.typeset import RELATION
from axioms.prose.layout import listed, sentences, then
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.reasons import signs_of
from axioms.prose.registry import wording
from axioms.prose.steps import Step, is_routine, is_void, of_kind


def is_smooth(term: Term, region: Region, moving: frozenset[str]) -> bool:
    """Whether the term is plainly smooth on the boundary too."""
    needs = conditions(Defined(term, region, moving))
    return all(need.region.signs(need.term) <= need.signs for _, need in needs)


def needs(pen: Pen, goal: Defined) -> str:
    """ ", since 1 + exp(x) > 0": what keeps the logarithms, roots and divisors in their domains."""
    found = {}
    for _, need in conditions(goal):
        if need.term.names and need.region == goal.region:
            signs = signs_of(need.term, need.region) & need.signs
            found[need.term / pen.idiom.content(need.term)] = signs or need.signs
    if not 0 < len(found) <= 3 or sum(map(length, found)) > 50:
        return ""
    return (
        f", since {listed(f'${pen.reduced(t)} {RELATION[signs]} 0$' for t, signs in found.items())}"
    )


@wording("evident", routine=True)
def evident(pen: Pen, step: Step, name: Name) -> str:
    return ""


@wording("domains", routine=True)
def domains(pen: Pen, step: Step, name: Name) -> str:
    return then("note that", pen.aside(*step.children))


@wording("composed", routine=True)
def composed(pen: Pen, step: Step, name: Name) -> str:
    own = (name if each.goal.term is step.goal.term else name.nameless for each in step.children)
    return sentences(*map(pen.prove, step.children, own))


@wording("paste")
def paste(pen: Pen, step: Step, name: Name) -> str:
    gaps, others = of_kind(step, Sign)
    together = is_routine(step, "paste")
    joints = [each for each in step if each.rule == "paste"] if together else [step]
    guards = {j.arguments[0]: None for j in joints if not all(map(is_void, of_kind(j, Sign)[0]))}
    places = listed((pen.fact(guard, ZERO) for guard in guards), "or")
    hard = "" if together else pen.aside(*gaps)
    agree = f"the pieces agree where {places}{':' if hard else '.'}" * bool(guards)
    return sentences(agree, hard, "" if together else pen.aside(*others))
