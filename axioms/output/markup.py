"""Escaped HTML and typeset formulas, for display in a notebook.

Formulas are LaTeX between dollar signs, which Jupyter typesets. SymPy loads on first use.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from axioms.printing import tex

if TYPE_CHECKING:
    from axioms.atoms.symbolic import Expression
    from axioms.kernel.intervals import Interval
    from axioms.kernel.statements import Function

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


def formula(expression: Expression) -> Html:
    """A SymPy object, typeset if it fits on a page."""
    source = _latex(expression)
    return typeset(source) if source else element("code", f"{str(expression)[:80]}…")


def fits(expression: Expression) -> bool:
    """Whether `formula` shows all of it."""
    return bool(_latex(expression))


def prose(words: str, expressions: Iterable[Expression]) -> Html:
    """Lines of text, in which each of these SymPy objects is typeset after "=" or "is"."""
    compound = (e for e in expressions if e.is_Matrix or e.args)
    known = {plain(e): e for e in compound if plain(e) in words and fits(e)}
    if known:
        whole = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
        pieces = re.split(rf"(?:(?<== )|(?<= is ))({whole})(?![\w*/(]| [-+] |\.\d)", words)
    else:
        pieces = [words]
    marked = (formula(known[p]) if index % 2 else text(p) for index, p in enumerate(pieces))
    lines = "".join(marked).splitlines()
    return element("div", *(element("div", Html(line), style="margin: 4px 0") for line in lines))


def plain(expression: Expression) -> str:
    """A SymPy object as an explanation spells it."""
    return str(expression.tolist() if expression.is_Matrix else expression)


def definition(function: Function, letter: str = "") -> str | None:
    """The function and its domain in LaTeX, or None if it is too long to typeset."""
    from axioms.atoms.symbolic import is_modest, symbol, to_sympy

    term = function.formula.term
    body = is_modest(term) and _latex(to_sympy(term))
    if not body:
        return None
    ranges = {**{name: function.box[name] for name in function.variables}, **function.parameters}
    names = {name: _latex(symbol(name)) for name in ranges}
    arguments = ", ".join(names[name] for name in function.variables)
    domain = r",\ ".join(rf"{names[name]} \in {_interval(ranges[name])}" for name in ranges)
    letter = letter or ("L" if function.is_objective else "f")
    return rf"{letter}({arguments}) = {body}, \qquad {domain}"


def heading(function: Function, letter: str = "") -> Html:
    """A paragraph with the function and its domain: typeset, or else as it was typed."""
    source = definition(function, letter)
    return element("p", typeset(source) if source else element("code", function))


def typeset(source: str, *, large: bool = True) -> Html:
    style = r"\displaystyle " * large
    return Html(f"<span>${style}{html.escape(source)}$</span>")


def _latex(expression: Expression) -> str:
    import sympy

    # SymPy reads meaning into names, and would print Nabs as |N|.
    names = {s: tex.name(s.name) for s in expression.free_symbols}
    source = sympy.latex(expression, symbol_names=names)
    return source if len(source) <= _LONGEST else ""


def _interval(interval: Interval) -> str:
    return str(interval).replace("oo", r"\infty")
