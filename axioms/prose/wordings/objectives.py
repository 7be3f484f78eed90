"""The claims about a crowdsourcing loss, in the model's own names."""

from axioms.kernel.statements import NeverConvex, Satisfies
from axioms.kernel.terms import var
from axioms.prose.layout import listed
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.registry import claim_wording
from axioms.prose.wordings.goals import TITLES
from axioms.prose.wordings.properties import general
from axioms.prose.wordings.statements import for_some, setting


def _loss(pen: Pen, statement: Satisfies | NeverConvex) -> tuple[str, Name]:
    function, loss, roles = statement.function, statement.loss, statement.roles
    if roles.fit(function):
        pen.reserve(*roles.slice)
        opening, name = setting(pen, function, "Lℓ", [roles.answer, roles.ability])
        sliced = listed(
            f"${pen.typed(var(other))} = {pen.typed(pen.learn(value))}$"
            for other, value in statement.roles.slice.items()
        )
        opening += f" this is the model on the slice {sliced}." * bool(sliced)
        pen.order, pen.threshold, pen.parameters = (
            ["x", "w"],
            pen.fresh("gγ"),
            frozenset(loss.parameters),
        )
        pen.translate({own: roles.back(var(own)) for own in loss.region.box})
    else:
        opening, name = setting(pen, function, "fFg", function.variables)
    for term in (loss.formula.term, loss.region.pin(loss.formula.term)):
        pen.call(term, name.telling(term))
    return opening, name


def _meaning(pen: Pen, wanted: str, name: Name) -> str:
    x, w = pen.variable("x"), pen.variable("w")
    loss, flat, g = general(pen, name), general(pen, name, spammer=True), pen.threshold
    if wanted == "axiom1":
        return (
            f"for some $ε > 0$ and all $0 < {pen(var('w'))} < ε$, ${loss} > {flat}$ if"
            f" $0 < {x} < ε$, and ${loss} < {flat}$ if $1 − ε < {x} < 1$"
        )
    if wanted == "p2":
        return (
            f"for some nondecreasing ${g}$ with values in $[1/2, 1)$, ${name}$ strictly increases"
            f" with ${w}$ where ${x} < {g}({w})$, and strictly decreases where ${x} > {g}({w})$"
        )
    return (
        f"${name}$ never increases with ${x}$"
        if wanted == "p1"
        else f"${flat}$ does not depend on ${x}$"
    )


@claim_wording(Satisfies)
def satisfies(pen: Pen, statement: Satisfies, holds: bool) -> tuple[str, str]:
    opening, name = _loss(pen, statement)
    some = for_some(holds, statement.function.parameters)
    if statement.wanted == "convex":
        return opening, f"${name}$ is {'not ' * (not holds)}convex{some}"
    title, meaning = TITLES[statement.wanted], _meaning(pen, statement.wanted, name)
    if statement.wanted in ("p1", "p2") and statement.loss.box["w"].low < 0:
        meaning = f"for ${pen.variable('w')} ≥ {pen.value('w', 0)}$, {meaning}"
    if holds:
        return opening, f"${name}$ satisfies {title}: {meaning}"
    which = f"{some}. {title}" if some else ", which"
    return opening, f"${name}$ violates {title}{which} says that {meaning}"


@claim_wording(NeverConvex)
def never_convex(pen: Pen, statement: NeverConvex, holds: bool) -> tuple[str, str]:
    opening, name = _loss(pen, statement)
    fixed = listed(f"${pen.typed(var(each))}$" for each in statement.function.parameters)
    return opening, f"${name}$ is not convex" + f", whatever the value of {fixed}" * bool(fixed)
