"""Why a verdict on sums is what it is, in a line: for every n, or at the n that refutes it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from axioms.atoms.symbolic import to_sympy
from axioms.kernel.checker import check
from axioms.kernel.goals import Defined
from axioms.kernel.statements import SHAPES, ForEvery
from axioms.kernel.sums import Every
from axioms.kernel.terms import num
from axioms.prose.accounts.proved import mirrored
from axioms.prose.layout import listed
from axioms.prose.registry import WORDINGS, discover
from axioms.prover.outcomes import Outcome

Parts = tuple[str, Mapping[str, Any]]  # An explanation and its witness.


def account_of_sums(outcome: Outcome, explain: Callable[[Outcome], Any]) -> Parts:
    """`explain` gives the account of the statement written out."""
    statement, checked = outcome.statement, outcome.checked
    assert isinstance(statement, ForEvery)
    count = statement.vectors.count
    if checked is None:
        text = f"No proof for every {count} was found, and no {count} at which the claim fails."
        return f"{text} {outcome.reason}".strip(), {}
    if not checked.holds:
        (_, n), *steps = checked.steps
        written = statement.at(n)
        account = explain(Outcome(written, check(written, False, steps)))
        return f"Take {count} = {n}. {account.text}", {"n": n, **account.witness}
    discover()
    trees = (t for t in checked.derivations if not isinstance(getattr(t.goal, "claim", 0), Defined))
    rules = (each.rule for tree in trees for each in tree if isinstance(each.goal, Every))
    gists = list(dict.fromkeys(filter(None, (WORDINGS[rule].gist for rule in rules))))
    text = f"For every {count}, by {listed(gists) or 'a claim about the sums as numbers'}."
    if statement.wanted in SHAPES and SHAPES[statement.wanted].sign < 0:
        text = mirrored(text)
    if found := outcome.step("sum_modulus"):
        return f"{text} The modulus {found[0]} works.", {"modulus": to_sympy(num(found[0]))}
    return text, {}
