"""Why a verdict is what it is, in a sentence or two, read off the derivation that was checked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from axioms.kernel.goals import Has, Not, Sign
from axioms.kernel.statements import SHAPES, Holds, NeverConvex, Satisfies, Shape
from axioms.kernel.statements.answers import ANSWERS
from axioms.kernel.terms import Term
from axioms.prose import formats, layout, proofs
from axioms.prose.accounts import answers, proved, refuted
from axioms.prose.accounts.scene import Account, Scene
from axioms.prose.layout import Line, listed, sentences
from axioms.prose.pen import Pen
from axioms.prose.places import at
from axioms.prose.steps import Step
from axioms.prover.outcomes import Outcome
from axioms.prover.witnesses import quantified


@dataclass(frozen=True)
class Explanation:
    """`accounts.exact` makes SymPy objects of the witness."""

    lines: Sequence[Line]
    witness: Mapping[str, Any] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return formats.unwrapped(self.lines)


def explain(outcome: Outcome) -> Explanation:
    def written() -> Explanation:
        if outcome.checked is None:
            return Explanation(proofs.open_goal(outcome))
        pen, *_ = proofs.begun(outcome.statement, outcome.checked.holds)
        account = _account(pen, outcome)
        return Explanation(pen.lines(account.text, abbreviate=False), account.witness)

    late = outcome.reason or "The certificate has the evidence, which is too long to sum up."
    return proofs.in_time(outcome, written) or Explanation(layout.said(late))


def _account(pen: Pen, outcome: Outcome) -> Account:
    statement, checked = outcome.statement, outcome.checked
    assert checked
    if isinstance(statement, ANSWERS):
        return answers.account(pen, checked)
    steps = checked.derivations[len(statement.premises()) :]
    if not isinstance(statement, Shape | Holds | Satisfies | NeverConvex):
        return Account(f"by {proved.gists(steps)}.")
    scene = Scene.of(pen, statement, statement.function)
    if not checked.holds:
        account = _refuted(scene, steps[0])
        concave = any(
            other.holds and other.statement.name.startswith("concave") for other in outcome.beside
        )
        first, newline, rest = account.text.partition("\n")
        text = f"{first}{' the function is concave.' * concave}{newline}{rest}"
        return Account(text, account.witness)
    if not steps:
        return Account("the claim is True as it was given, so nothing is left to show.")
    if isinstance(steps[0].goal, Has):
        return proved.has_property(scene, steps[0])
    if isinstance(steps[0].goal, Not):
        return refuted.always(scene, steps[0])
    if isinstance(statement, Shape) and SHAPES[statement.wanted].has_modulus:
        account = proved.has_modulus(scene, steps, [other.statement for other in outcome.beside])
    elif isinstance(statement, Shape | Satisfies):
        account = proved.is_convex(scene, steps, statement.wanted)
    else:
        account = Account(f"by {proved.gists(steps)}.")
    sizes = sorted(s.value.name for s in scene.function.symbols if s.op == "size")
    every = (
        f"for {'all' if sizes[1:] else 'every'} {listed(f'${pen.variable(n)}$' for n in sizes)},"
    )
    return Account(sentences(every * bool(sizes), account.text), account.witness)


def _refuted(scene: Scene, step: Step) -> Account:
    """Pass the steps that only choose, down to the one that has the witness."""
    chosen: dict[str, Term] = {}
    while step.rule in ("witness", "choose", "proposition_2"):
        if step.rule == "witness":
            chosen |= quantified.chosen(step.goal, step.arguments[0])
        elif step.rule == "choose":
            scene = replace(scene, option=step.arguments[0])
        step = step.children[-1]
    names = sorted(s.value.name for s in scene.function.symbols if s.op == "size")
    sizes = {name: chosen.pop(name) for name in names if name in chosen}
    if getattr(scene.statement, "wanted", "") == "lipschitz":
        account = refuted.too_steep(scene, chosen, sizes)
    elif isinstance(step.goal, Sign):
        account = refuted.at_a_point(scene, chosen, sizes)
    else:
        account = _of_a_shape(scene, step, chosen | sizes)
        if chosen:
            text = f"with {scene.pen.assignments(chosen)}: {account.text}"
            account = Account(text, {**account.witness, "parameters": scene.exact(chosen)})
    taken = f"take {scene.pen.assignments(sizes)}." * bool(sizes)
    counts = {name: int(size.value) for name, size in sizes.items() if size.op == "num"}
    return Account(sentences(taken, account.text), {**counts, **account.witness})


def _of_a_shape(scene: Scene, step: Step, chosen: dict[str, Term]) -> Account:
    term = step.goal.region.pin(at(scene.function.formula.term, chosen))
    data = {symbol.value.name for symbol in term.symbols if symbol.value.values}
    symbolic = (term.names | step.goal.term.names) - step.goal.moving - data
    if step.rule == "chord" and symbolic:
        return refuted.always(scene, step)
    if step.rule not in refuted.WITNESSES:
        return Account(f"by {proved.gists([step])}.")
    if symbolic and step.rule not in ("curve", "negative_minor", "no_modulus"):
        return Account("it fails for every value of the parameters.")
    return refuted.WITNESSES[step.rule](scene, step, term)
