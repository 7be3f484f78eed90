"""Escaped HTML and typeset formulas, for display in a notebook.

Formulas are LaTeX between dollar signs, which Jupyter typesets.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Sequence

from axioms import printing
from axioms.kernel.statements import Function
from axioms.printing import statements
from axioms.printing.statements import Phrase
from axioms.printing.typeset import Printer

_LONGEST = 700  # Characters of LaTeX. A longer formula is wider than any page.
_TINTS = {"proved": "0, 114, 178", "refuted": "213, 94, 0", "unknown": "128, 128, 128"}


class Html(str):
    """Markup that is safe as it stands. Any other string is text, and gets escaped."""


def text(content: object) -> Html:
    """Anything as text that neither a browser nor MathJax will interpret."""
    if isinstance(content, Html):
        return content
    # MathJax finds a formula only if both its delimiters are in one element.
    return Html(re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(str(content))))


def element(name: str, *children: object, style: str = "") -> Html:
    opening = f'{name} style="{html.escape(style)}"' if style else name
    return Html(f"<{opening}>{''.join(map(text, children))}</{name}>")


def table(rows: Iterable[Sequence[object]], header: Sequence[object] = ()) -> Html:
    def row(cell: str, contents: Sequence[object]) -> Html:
        return element("tr", *(element(cell, c, style="text-align: left") for c in contents))

    head = [element("thead", row("th", header))] if header else []
    body = element("tbody", *(row("td", contents) for contents in rows))
    return element("table", *head, body, style="margin-left: 0; table-layout: auto")


def badge(status: str) -> Html:
    """The word itself says the status. The tint suits light and dark pages."""
    tint = f"background-color: rgba({_TINTS[status]}, 0.25); padding: 2px 6px; white-space: nowrap"
    return element("b", status, style=tint)


def phrase(parts: Phrase) -> Html:
    """Words, and terms typeset."""
    printer = Printer({name for part in parts if not isinstance(part, str) for name in part.names})
    spans = (p if isinstance(p, str) else typeset(printer(p).latex, large=False) for p in parts)
    return Html("".join(map(text, spans)))


def definition(function: Function, letter: str = "") -> str | None:
    """The function and its domain in LaTeX, or None if it is too long to typeset."""
    source = statements.definition(function, letter or ("L" if function.is_objective else "f"))
    return source if len(source) <= _LONGEST else None


def heading(function: Function, letter: str = "") -> Html:
    """A paragraph with the function and its domain: typeset, or else as plain text."""
    source = definition(function, letter)
    return element("p", typeset(source) if source else element("code", printing.function(function)))


def typeset(source: str, *, large: bool = True) -> Html:
    style = r"\displaystyle " * large
    return Html(f"<span>${style}{html.escape(source)}$</span>")
