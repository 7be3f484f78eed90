"""Lines of a proof as text, Markdown, LaTeX or HTML, and fragments as one document."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any, Self

from axioms.errors import InputError
from axioms.output import markup
from axioms.output.wrapping import wrapped
from axioms.printing import tex
from axioms.prose.layout import Line, Maths, Span

_GLUE = "\N{NO-BREAK SPACE}"
_MOST_DEPTH = 5  # LaTeX nests six lists.
_LIST = r"\begin{list}{$\bullet$}{\setlength{\leftmargin}{1.4em}\setlength{\itemsep}{0pt}}"
_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage{amsmath,amssymb}
\usepackage[margin=3cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}
\begin{document}"""


def _blocks(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Each line by itself, but the rows of a table together."""
    for is_table, group in groupby(lines, key=lambda line: line.kind == "row"):
        block = list(group)
        yield from [block] if is_table else ([line] for line in block)


def _depth(line: Line) -> int:
    return min(line.depth, _MOST_DEPTH)


def _inline(
    cell: Sequence[Span], words: Callable[[str], str], maths: Callable[[Maths], str]
) -> str:
    return "".join(words(s) if isinstance(s, str) else maths(s) for s in cell).strip(" ")


def _as_text(formula: Maths) -> str:
    return formula.printed.text + formula.stop


def _text_formula(formula: Maths) -> str:
    text = _as_text(formula)
    if formula.display or len(text) > 58:
        return f"\n\t{text}{f'   ({formula.tag})'.replace(' ', _GLUE) * bool(formula.tag)}\n"
    # A line may break after a relation, and within one side only if that is long.
    sides = re.split(r"(?<= [=<>≤≥]) (?=.{12})", text) if len(text) > 30 else [text]
    return " ".join(side.replace(" ", _GLUE) if len(side) < 48 else side for side in sides)


def text(lines: Sequence[Line]) -> str:
    out: list[str] = []
    for block in _blocks(lines):
        line, margin = block[0], "  " * _depth(block[0])
        out += [""] * bool(out and line.title in ("Claim.", "Unknown.", "Note."))
        if line.kind == "row":
            rows = [[_inline(c, str, _as_text) for c in r.cells] for r in block]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            padded = ("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
            out += [wrapped(row, margin + "    ", indent=len(margin) + 6) for row in padded]
            continue
        body = f"{line.title} {_inline(line.cells[0], str, _text_formula)}".strip(" \n")
        lead = margin[2:] + "- " if line.kind == "item" else margin
        for part in (body + f"{_GLUE}∎" * line.last).split("\n"):
            if part.strip():
                shift = "    " * (part.startswith("\t") and lead == margin)
                hang = len(margin + shift) + 2 * bool(shift)
                out.append(wrapped(part.strip(" \t"), lead + shift, indent=hang))
                lead = margin
    return "\n".join(out)


def unwrapped(lines: Sequence[Line]) -> str:
    """Paragraphs as text, each on one line."""
    return "\n".join(_inline(line.cells[0], str, _as_text) for line in lines)


def _stands_alone(formula: Maths) -> bool:
    printed = formula.printed
    widest = 50 if printed.height == 1 else 0 if printed.height > 2 else 14
    return formula.display or (printed.width > widest and not formula.leads)


def _tagged(formula: Maths) -> str:
    return formula.printed.latex + formula.stop + rf" \tag{{{formula.tag}}}" * bool(formula.tag)


def _dollars(formula: Maths) -> str:
    style = r"\displaystyle " * (formula.leads and formula.printed.height > 1)
    return f"${style}{formula.printed.latex.strip()}${formula.stop}"


def _markdown_words(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#|$&~]", r"\\\g<0>", text)


def _markdown(lines: Sequence[Line]) -> str:
    def formula(span: Maths) -> str:
        return f"\n\n$${_tagged(span)}$$\n\n" if _stands_alone(span) else _dollars(span)

    out = []
    for block in _blocks(lines):
        line, margin = block[0], "  " * _depth(block[0])
        if line.kind == "row":
            rows = [[_inline(c, _markdown_words, _dollars) for c in row.cells] for row in block]
            rows.insert(1, ["---"] * len(rows[0]))
            out.append("\n".join(f"{margin}| {' | '.join(row)} |" for row in rows))
            continue
        body = f"**{line.title}** " * bool(line.title) + _inline(
            line.cells[0], _markdown_words, formula
        )
        parts = [part.strip() for part in (body + " ∎" * line.last).split("\n\n") if part.strip()]
        lead = margin[2:] + "- " if line.kind == "item" else margin
        out.append(lead + f"\n\n{margin}".join(parts))
    return "\n\n".join(out)


def _latex_formula(formula: Maths, depth: int) -> str:
    if not _stands_alone(formula):
        return _dollars(formula)
    if formula.printed.width <= 62 - 3 * depth:
        return f"\n\\[ {_tagged(formula)} \\]\n"
    # TeX breaks no display, but it breaks a formula in a paragraph at its signs.
    tag = rf"\hfill ({formula.tag})" * bool(formula.tag)
    body = rf"$\displaystyle {formula.printed.latex}{formula.stop}${tag}"
    return f"\n\\begin{{center}}{body}\\end{{center}}\n"


def _gathered(displays: re.Match[str]) -> str:
    rows = (row[3:-3] for row in displays[0].splitlines())
    return "\\begin{gather*}\n" + " \\\\\n".join(rows) + "\n\\end{gather*}\n"


def _latex_table(block: Sequence[Line]) -> str:
    rows = [" & ".join(_inline(c, tex.words, _dollars) for c in row.cells) for row in block]
    first = (_inline(row.cells[0], str, lambda m: m.printed.text) for row in block)
    wide = max(map(len, first)) > 30 - 3 * _depth(block[0])
    columns = (r"p{0.55\linewidth}" if wide else "l") + "l" * (len(block[0].cells) - 1)
    head, *body = (r"\raggedright " * wide + row + r" \tabularnewline" for row in rows)
    opening = rf"\begin{{center}}\begin{{tabular}}{{{columns}}}"
    return "\n".join([opening, head + r" \hline", *body, r"\end{tabular}\end{center}"])


def _latex(lines: Sequence[Line]) -> str:
    out, depth = [r"\begin{sloppypar}\setlength{\lineskip}{3pt}"], 0
    # LaTeX's own list has wide margins, and nests only four deep.
    shallow = all(line.depth <= 2 for line in lines)
    begin, finish = (r"\begin{itemize}", r"\end{itemize}") if shallow else (_LIST, r"\end{list}")
    for block in _blocks(lines):
        line = block[0]
        opened, depth = _depth(line) - depth, _depth(line)
        out += [finish] * -opened + [begin] * min(opened, 1)
        out += [r"\item[]" + begin] * (opened - 1)
        out += [r"\item[]"] * (opened > 0 and line.kind != "item")
        if line.kind == "row":
            out.append(_latex_table(block))
            continue
        body = _inline(
            line.cells[0], tex.words, partial(_latex_formula, depth=depth * (1 + shallow))
        )
        item = r"\item" + "{}" * body.startswith("[")
        lead = f"{item} " if line.kind == "item" else r"\par\noindent "
        if line.title:
            lead = rf"\par\smallskip\noindent\textbf{{{line.title}}} "
        end = r" \hspace*{\fill}$\blacksquare$" * line.last
        source = re.sub(r"\s*\n\s*", "\n", lead + body + end).strip()
        out.append(re.sub(r"(?:\\\[ .* \\\]\n){2,}", _gathered, source))
    return "\n".join([*out, *[finish] * depth, r"\end{sloppypar}"])


def html(lines: Sequence[Line]) -> markup.Html:
    """For a notebook, which typesets the formulas."""

    def formula(span: Maths, alone: bool = True) -> str:
        if alone and _stands_alone(span):
            source = span.printed.latex + span.stop + rf"\qquad ({span.tag})" * bool(span.tag)
            return markup.element("div", markup.typeset(source), style="margin: 6px 2em")
        return markup.typeset(span.printed.latex, large=span.leads) + span.stop

    out = []
    for block in _blocks(lines):
        line = block[0]
        style = f"margin: 4px 0 4px {1.5 * line.depth}em; text-align: left"
        if line.kind == "row":
            head, *rows = (
                [
                    markup.Html(_inline(c, markup.text, lambda m: formula(m, False)))
                    for c in row.cells
                ]
                for row in block
            )
            out.append(markup.element("div", markup.table(rows, head), style=style))
            continue
        title = [markup.element("b", line.title), " "] if line.title else []
        body = markup.Html(_inline(line.cells[0], markup.text, formula))
        style += "; display: list-item" * (line.kind == "item")
        out.append(markup.element("div", *title, body, " ∎" * line.last, style=style))
    return markup.element("div", *out)


@dataclass(frozen=True)
class Format:
    """`words` makes any text safe, and `heading` takes such text and a level, 1 or 2."""

    passage: Callable[[Sequence[Line]], str]
    words: Callable[[str], str]
    heading: Callable[[str, int], str]
    opening: str = ""
    closing: str = ""


def _underlined(text: str, level: int) -> str:
    return f"{text}\n{' =-'[level] * max(map(len, text.splitlines()))}"


FORMATS = {
    "text": Format(text, wrapped, _underlined),
    "markdown": Format(_markdown, _markdown_words, lambda text, level: f"{'#' * level} {text}"),
    "latex": Format(
        _latex,
        tex.words,
        lambda text, level: rf"\{'sub' * (level - 1)}section*{{\raggedright {text}}}",
        _PREAMBLE + "\n\\sloppy",
        r"\end{document}",
    ),
}


def chosen(format: object) -> Format:
    if not isinstance(format, str) or format.lower() not in FORMATS:
        raise InputError(f"Unknown format {format!r:.40}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[format.lower()]


class Proof(str):
    """A proof's text, which a notebook typesets. LaTeX is shown as its source, to be copied."""

    _lines: Sequence[Line]
    _format: Format

    def __new__(cls, lines: Sequence[Line], format: object) -> Self:
        proof = super().__new__(cls, (style := chosen(format)).passage(lines))
        proof._lines, proof._format = lines, style
        return proof

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str | None:
        return None if self._format is FORMATS["latex"] else html(self._lines)


@dataclass(frozen=True)
class Section:
    """`heading` and `notes` are plain text. `proofs` are fragments in the document's format."""

    heading: str = ""
    notes: Sequence[str] = ()
    proofs: Sequence[str] = ()


def document(sections: Iterable[Section], format: str, title: str = "") -> str:
    """One whole document, which pdflatex compiles if the format is "latex"."""
    style = chosen(format)

    def safe(text: str) -> str:
        return style.words(" ".join(text.split()))

    parts = [style.opening, title and style.heading(safe(title), 1)]
    for section in sections:
        parts.append(section.heading and style.heading(safe(section.heading), 2))
        parts += [*map(safe, section.notes), *section.proofs]
    return "\n\n".join(part for part in [*parts, style.closing] if part) + "\n"
