"""Verdicts and reports as HTML, for a notebook."""

from __future__ import annotations

import base64
from collections.abc import Mapping, Sequence

from axioms.output import markup
from axioms.printing.statements import says
from axioms.prose import formats, proofs
from axioms.prose.explanations import Explanation
from axioms.prover.outcomes import Outcome

GLOSSES = {"smooth": "a Lipschitz gradient"}  # For a word that has another meaning too.


def _row(outcome: Outcome, explanation: Explanation) -> list[object]:
    gloss = GLOSSES.get(getattr(outcome.statement, "wanted", ""))
    said = markup.phrase([*says(outcome.statement), f" ({gloss})" * bool(gloss)])
    return [said, markup.badge(outcome.status), formats.html(explanation.lines)]


def verdict(outcome: Outcome, explanation: Explanation) -> markup.Html:
    trusted = [f"Checked with {', '.join(outcome.checked.trusted)}."] if outcome.checked else []
    return markup.element(
        "div",
        formats.html(proofs.subject(outcome.statement)),
        markup.table([_row(outcome, explanation)]),
        _unfolding(outcome, ""),
        markup.element("small", *trusted),
    )


def answer(outcome: Outcome, picture: str) -> markup.Html:
    """`picture` is an SVG file's text."""
    if not outcome.checked:
        return markup.element("div", markup.badge("unknown"), " ", outcome.reason)
    source = f"data:image/svg+xml;base64,{base64.b64encode(picture.encode()).decode()}"
    return markup.element(
        "div",
        markup.badge("proved"),
        formats.html(proofs.passage(outcome).claim),
        markup.Html(f'<img alt="A picture of the answer" src="{source}">'),
        _unfolding(outcome, ""),
        markup.element("small", f"Checked with {', '.join(outcome.checked.trusted)}."),
    )


def report(
    verdicts: Mapping[str, tuple[Outcome, Explanation]], notes: Sequence[str]
) -> markup.Html:
    return markup.element(
        "div",
        formats.html(proofs.subject(next(iter(verdicts.values()))[0].statement)),
        markup.table((_row(*row) for row in verdicts.values()), ["property", "verdict", "why"]),
        *(markup.element("p", markup.element("b", "Note: "), note) for note in notes),
        *(_unfolding(outcome, name) for name, (outcome, _) in verdicts.items()),
    )


def _unfolding(outcome: Outcome, name: str) -> markup.Html:
    """The proof, folded away under its title."""
    title = "The proof" if outcome.checked else "How far the search got"
    summary = markup.element(
        "summary", f"{title}{f' for {name}' * bool(name)}", style="cursor: pointer"
    )
    return markup.element("details", summary, formats.html(proofs.lines([outcome])))
