"""The claim that something follows from assumptions about unknown functions, such as Theorem 1."""

from __future__ import annotations

from axioms.kernel.statements import Entails
from axioms.kernel.terms import (
    NOUGHT,
    ONE,
    var,
)
from axioms.printing.conditions import logic
from axioms.prose.layout import items, listed, plain
from axioms.prose.pen import Pen
from axioms.prose.registry import claim_wording
from axioms.prose.terms.abbreviations import abbreviated


def title(statement: Entails, index: int) -> str:
    return plain(statement.assumptions[index].name) or f"assumption {index + 1}"


@claim_wording(Entails)
def entails(pen: Pen, statement: Entails, holds: bool) -> tuple[str, str]:
    pen.reserve(*statement.constants, *statement.functions)
    pen.idiom.aliases.said.add(
        "min"
    )  # The points at which the assumptions are used are no formulas.
    kinds = []
    for names, kind in (
        (statement.constants, "real number"),
        (statement.functions, "real function"),
    ):
        if names:
            letters = listed(f"${pen.typed(var(name))}$" for name in names)
            kinds.append(f"{letters} be {f'{kind}s' if names[1:] else f'a {kind}'}")
    texts = []
    for index, each in enumerate(statement.assumptions):
        says, where = map(pen.learn, (each.says, each.given))
        every = ", ".join(pen.typed(var(name)) for name in each.variables)
        scope = (
            f" whenever {pen.condition(logic(where))}"
            if where is not ONE
            else f" for all ${every}$" * bool(every)
        )
        label = f"{title(statement, index)}: " * bool(each.name or each.variables)
        texts.append(f"{label}{pen.condition(logic(says))}{scope}.")
    opening = f"let {', and let '.join(kinds)}" if kinds else ""
    opening += (
        f"{'. ' * bool(kinds)}suppose the following. {items(texts)}" if texts else "." * bool(kinds)
    )
    conclusion = pen.learn(statement.conclusion)
    if conclusion is NOUGHT:
        return opening, "these assumptions contradict each other"
    (conclusion,), short = abbreviated([conclusion], lambda: pen.fresh("εηκ"), 1)
    meanings = listed(f"${pen.typed(letter)} = {pen.typed(t)}$" for letter, t in short.items())
    return opening, f"with {meanings}, " * bool(meanings) + pen.condition(logic(conclusion))
