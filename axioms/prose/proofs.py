"""A verdict as a claim and its proof, from the derivation that the kernel checked."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from axioms.errors import stoppable
from axioms.kernel import clock
from axioms.kernel.checker import Checked
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.goals import Sign
from axioms.kernel.statements import Statement
from axioms.kernel.terms import walk
from axioms.prose import formats, layout, unknowns
from axioms.prose.layout import Line, listed, sentences
from axioms.prose.pen import DEEPEST, Pen
from axioms.prose.registry import ARGUMENTS, CLAIMS, for_kind
from axioms.prose.wordings.statements import premises_and_claims
from axioms.prover.outcomes import Outcome

_Text = TypeVar("_Text")
_LEAST_SECONDS = 2.0
MOST_LINES = 110  # Of a verdict in text.


@dataclass(frozen=True)
class Passage:
    """The `claim` begins with its `setting`, such as "Let f(x) = …". The `bare` claim does not."""

    setting: list[Line]
    bare: list[Line]
    claim: list[Line]
    proof: list[Line]
    pen: Pen


def begun(statement: Statement, holds: bool, deepest: int = DEEPEST) -> tuple[Pen, str, str]:
    """A pen that knows the statement's symbols, the setting, and the claim."""
    pen = Pen(statement, deepest)
    say = for_kind(CLAIMS, statement)
    assert say, "Every kind of statement has a claim."
    return pen, *say(pen, statement, holds)


def _on_the_domain(pen: Pen, outcome: Outcome) -> None:
    """For an unknown, which has no derivation to take the domain from."""
    if outcome.stuck:
        claims = outcome.statement.claims()
        pen.region = claims[-1].region
        for goal in claims:
            unknowns.name_derivatives(pen, goal)


def _argument(pen: Pen, checked: Checked) -> str:
    if not checked.derivations:
        return "The claim is True as it was given."
    pen.region = checked.derivations[-1].goal.region
    if argue := for_kind(ARGUMENTS, checked.statement):
        return argue(pen, checked)
    premises, claims = premises_and_claims(pen, checked)
    return sentences(premises, *(pen.prove(step, stated=True) for step in claims))


def _with_z3(proof: str, checked: Checked) -> str:
    """Say what Z3 is where the proof first relies on it."""
    goals = [s.goal for tree in checked.derivations for s in tree if s.rule == "polynomial"]
    terms = [t for g in goals if isinstance(g, Sign) for t in (g.term, *dict(g.region.facts))]
    atoms = sorted({sub.op for term in terms for sub in walk(term) if sub.op in FUNCTIONS})
    free = f", and takes each value of {listed(atoms)} as an unknown within known bounds"
    return proof.replace(
        "by Z3", f"by Z3 (a program that decides polynomial inequalities{free * bool(atoms)})", 1
    )


def _spectra(formulas: str) -> list[Line]:
    """What the letters for a spectrum mean, if these formulas have them."""
    used = [
        f"{letter}(·) lists the {values}"
        for letter, values in (("λ", "eigenvalues"), ("σ", "singular values"))
        if re.search(rf"{letter}([₀-ₜᵢⱼᵣ]+|\[.*?\])?\(", formulas)
    ]
    return layout.said(f"Here {listed(used)}, from the least.") if used else []


def _written(outcome: Outcome, deepest: int) -> Passage:
    checked = outcome.checked
    pen, setting, claim = begun(outcome.statement, checked.holds if checked else True, deepest)
    if checked:
        titles, proof, bare = (
            ("Claim.", "Proof."),
            _with_z3(_argument(pen, checked), checked),
            f"{claim}.",
        )
        whole = sentences(setting, "then" * bool(setting), bare)
    else:
        _on_the_domain(pen, outcome)
        titles, proof = (
            ("Unknown.", "Progress." if outcome.stuck else "Reason."),
            unknowns.progress(pen, outcome),
        )
        bare = f"it is neither proved nor refuted that {claim}."
        whole = sentences(setting, bare)
    opening, short, long = (pen.lines(text, abbreviate=False) for text in (setting, bare, whole))
    argument = pen.lines(proof, lead="We have ")
    key = _spectra(" ".join(printed.text for _, printed in pen.formulas))
    return Passage(
        opening,
        layout.titled(titles[0], short + key),
        layout.titled(titles[0], long + key),
        layout.titled(titles[1], argument, closed=bool(checked)),
        pen,
    )


@stoppable()
def in_time(outcome: Outcome, write: Callable[[], _Text]) -> _Text | None:
    """What is written, unless that takes longer than the search was allowed to."""
    seconds = max(outcome.seconds, _LEAST_SECONDS)
    with suppress(clock.OutOfTime, clock.TooLarge, RecursionError), clock.limit(seconds):
        return write()
    return None


def passage(outcome: Outcome, most: int = MOST_LINES) -> Passage:
    """Where there is no time for more, its proof only counts the steps."""
    found = in_time(outcome, partial(_fitted, outcome, most))
    return found or _written(outcome, 0)


def _fitted(outcome: Outcome, most: int) -> Passage:
    """With as much detail as fits in so many lines, of which the claim takes a fifth at most."""
    deepest = DEEPEST
    while True:
        found = _written(outcome, deepest)
        claim, proof = (formats.text(part).count("\n") + 1 for part in (found.claim, found.proof))
        if min(claim, most // 5) + proof <= most or not deepest:
            return found
        deepest = 3 * min(deepest, deepest - found.pen.spare) // 4


def lines(outcomes: Iterable[Outcome], notes: Sequence[str] = ()) -> list[Line]:
    """The claims and proofs in turn. A setting that several share is given once, before them."""
    passages = [
        passage(each, MOST_LINES // (1 + len(outcome.beside)))
        for outcome in outcomes
        for each in (
            outcome,
            *(
                replace(outcome, statement=other.statement, checked=other)
                for other in outcome.beside
            ),
        )
    ]
    settings = ["", *(formats.text(each.setting) for each in passages), ""]
    found: list[Line] = []
    for index, each in enumerate(passages):
        before, own, after = settings[index : index + 3]
        found += (
            each.bare if own == before else each.setting + each.bare if own == after else each.claim
        )
        found += each.proof
    return found + [line for note in notes for line in layout.said(note, "Note.")]


def proof(outcomes: Iterable[Outcome], format: str, notes: Sequence[str] = ()) -> str:
    return formats.Proof(lines(outcomes, notes), format)


def subject(statement: Statement) -> list[Line]:
    """What a statement is about: its formula on its domain, or else the claim itself."""
    pen, setting, claim = begun(statement, True)
    whole = setting and statement.name not in ("holds", "entails")
    return pen.lines(setting if whole else sentences(setting, f"claim: {claim}."), abbreviate=False)


def open_goal(outcome: Outcome) -> list[Line]:
    """What stayed open, and why the search ended."""
    if not outcome.stuck:
        return layout.said(outcome.reason)
    pen, *_ = begun(outcome.statement, True)
    _on_the_domain(pen, outcome)
    goal = unknowns.open_goal(pen, outcome.stuck)
    return pen.lines(sentences(goal, layout.plain(outcome.reason)), abbreviate=False)
