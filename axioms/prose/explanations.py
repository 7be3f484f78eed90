"""Why a verdict is what it is, in a sentence or two, read off the derivation that was checked."""

from __future__ import annotations

from dataclasses import replace

from axioms.kernel.goals import Has, Not, Sign
from axioms.kernel.statements import SHAPES, Satisfies, Shape
from axioms.kernel.terms import Term, substitute
from axioms.prose.accounts import proved, refuted
from axioms.prose.accounts.scene import Account, Scene
from axioms.prose.proofs import left_open
from axioms.prose.steps import Step
from axioms.prover.outcomes import Outcome
from axioms.prover.witnesses import quantified


def explain(outcome: Outcome) -> Account:
    statement, checked = outcome.statement, outcome.checked
    if checked is None:
        return Account(left_open(outcome))
    steps = checked.derivations[len(statement.premises()) :]
    if (scene := Scene.of(statement)) is None:
        return Account(proved.by_gists(steps))
    if not checked.holds:
        account = _refuted(scene, steps[0])
        concave = any(
            other.holds and other.statement.name.startswith("concave") for other in outcome.beside
        )
        first, newline, rest = account.text.partition("\n")
        return Account(
            f"{first}{' The function is concave.' * concave}{newline}{rest}", account.witness
        )
    if isinstance(steps[0].goal, Has):
        return proved.has_property(scene, steps[0])
    if isinstance(steps[0].goal, Not):
        return refuted.always(scene, steps[0])
    if isinstance(statement, Shape) and SHAPES[statement.wanted].has_modulus:
        return proved.has_modulus(statement, steps, [other.statement for other in outcome.beside])
    if isinstance(statement, Shape | Satisfies):
        return proved.is_convex(scene, steps, statement.wanted)
    return Account(proved.by_gists(steps))


def _refuted(scene: Scene, step: Step) -> Account:
    """Pass the steps that only choose, down to the one that has the witness."""
    chosen: dict[str, Term] = {}
    while step.rule in ("witness", "choose", "proposition_2"):
        if step.rule == "witness":
            chosen |= quantified.chosen(step.goal, step.arguments[0])
        elif step.rule == "choose":
            scene = replace(scene, option=step.arguments[0])
        step = step.children[-1]
    if isinstance(step.goal, Sign):
        return refuted.at_a_point(scene, chosen)
    term = step.goal.region.pin(substitute(scene.function.formula.term, chosen))
    symbolic = (term.names | step.goal.term.names) - step.goal.moving
    if step.rule == "chord" and symbolic:
        account = refuted.always(scene, step)
    elif symbolic and step.rule not in ("curve", "bend", "no_modulus"):
        account = Account("It fails for every value of the parameters.")
    else:
        account = refuted.WITNESSES[step.rule](scene, step, term)
    if not chosen:
        return account
    text = f"With {scene.assignments(chosen)}: {account.text}"
    return Account(text, {**account.witness, "parameters": scene.exact(chosen)})
