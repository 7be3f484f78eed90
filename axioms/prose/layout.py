"""From a wording's string to lines of words and formulas, the same for every format.

A wording writes sentences, with mathematics in Unicode between dollar signs, and $$ for a formula
on a line of its own. It begins a clause in lower case, so that another can lead into it. A capital
is added wherever a sentence turns out to begin.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from axioms.printing.typeset import Printed, joined

# Marks that no name can contain, and that `plain` takes out of any other text.
SLOT, _DOLLAR, _CELL, _GIVEN, _ITEM, TAG = map(chr, range(0xE000, 0xE006))
_VERBS = (
    r" (is|are|has|never|strictly|does|says|equals|and|satisfies|violates|rises|fails|depends)\b"
)
_OPENING = r"(?:^|(?<=^ )|(?<=\. ))(?:We have|[A-Z][a-z]+)"
_OTHERWISE = {
    "Now": "Also",
    "Take": "Then take",
    "So": "Hence",
    "Hence": "Thus",
    "Here": "Now",
    "Then": "Next,",
    "We have": "Also",
}
_CONDITION = f"{_GIVEN}([^{_GIVEN}]*){_GIVEN}([^{_GIVEN}]*){_GIVEN}"


@dataclass(frozen=True)
class Maths:
    """A formula with the punctuation that follows it. A `tag` such as "1" numbers it."""

    printed: Printed
    display: bool = False
    stop: str = ""
    tag: str = ""
    leads: bool = False  # Whether it begins an item of a list, and so stays beside the bullet.


Span = str | Maths


@dataclass(frozen=True)
class Line:
    """A paragraph, an item of a list or a row of a table, inside `depth` lists.

    Only a row has several cells. `title` is set in bold before it, and `last` ends a proof.
    """

    kind: Literal["paragraph", "item", "row"]
    depth: int
    cells: tuple[tuple[Span, ...], ...]
    title: str = ""
    last: bool = False


def plain(text: str) -> str:
    """Text from elsewhere, such as a message, in which a dollar sign is only that."""
    return re.sub(f"[{SLOT}-{TAG}]", "", " ".join(text.split())).replace("$", _DOLLAR)


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def listed(parts: Iterable[str], last: str = "and") -> str:
    """ "a, b and c"."""
    *others, final = [*parts] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def then(word: str, clause: str) -> str:
    """The clause, led in by a word such as "then" if it would begin with a formula."""
    return f"{word} {clause}" if clause.startswith("$") else clause


def given(condition: str, about: str = "") -> str:
    """ "for condition, ". Several in a row become one, with the last one `about` each variable."""
    return f"{_GIVEN}{about}{_GIVEN}{condition}{_GIVEN}"


def items(texts: Iterable[str]) -> str:
    """A list, or just its item if it has one."""
    kept = [text.strip(" ").rstrip("\n") for text in dict.fromkeys(texts) if text.strip()]
    if len(kept) < 2:
        return "".join(text + "\n" * ("\n" in text) for text in kept)
    kept = ["in parts:" * text.startswith("\n") + text for text in kept]
    return "".join(f"\n\t{_ITEM}" + text.replace("\n", "\n\t") for text in kept) + "\n"


def indented(text: str) -> str:
    """An argument within an argument, set off if it is long."""
    return text if text.count(". ") < 3 else "\n\t" + text.rstrip("\n").replace("\n", "\n\t") + "\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"\n{_CELL.join(row)}" for row in (header, *rows)) + "\n"


def _conditions(found: re.Match[str]) -> str:
    pairs = re.findall(_CONDITION, found[0])
    return f"for {listed({about or text: text for about, text in pairs}.values())}, "


def _spans(source: str, formula: Callable[[int], Printed], lead: str | None) -> tuple[Span, ...]:
    """`lead` goes before a formula that begins the line. None means that it is no sentence."""
    spans: list[Span] = []
    pieces = re.split(r"(\$\$?)(.+?)\1([.,;:]?)", source)
    begins = lead is not None
    for index in range(0, len(pieces), 4):
        words = re.sub(" +", " ", pieces[index]).replace(_DOLLAR, "$")
        if lead is not None:
            start = r"\A ?|" if begins else ""
            words = re.sub(rf"({start}\. )([a-z])", lambda m: m[1] + m[2].upper(), words)
        if not pieces[index + 1 :]:
            return (*spans, words)
        fence, body, stop = pieces[index + 1 : index + 4]
        if lead is not None and (words.endswith(". ") or (begins and not words.strip())):
            # No sentence but the first begins with a symbol.
            is_subject = not stop and re.match(_VERBS, pieces[index + 4])
            first = not index and not words.strip()
            words += ("" if first else "Now ") if is_subject else lead if first else "We have "
        body, _, tag = body.partition(TAG)
        parts = [formula(int(p)) if i % 2 else p for i, p in enumerate(body.split(SLOT))]
        spans += [words, Maths(joined(parts), fence == "$$", stop, tag)]
        begins = stop == "."
    return tuple(spans)


def _varied(found: Iterable[Line]) -> Iterator[Line]:
    """No sentence begins with the same connective as the one before it."""
    last = ""

    def vary(opening: re.Match[str]) -> str:
        nonlocal last
        last = _OTHERWISE.get(last, last) if opening[0] == last else opening[0]
        return last

    for line in found:
        last *= line.kind == "paragraph"
        cells = (
            tuple(re.sub(_OPENING, vary, s) if isinstance(s, str) else s for s in cell)
            for cell in line.cells
        )
        yield replace(line, cells=tuple(cells))


def lines(source: str, formula: Callable[[int], Printed], lead: str) -> list[Line]:
    """`formula` prints what each numbered slot holds."""
    found = []
    for row in re.sub(f"(?:{_CONDITION})+", _conditions, source).split("\n"):
        text = row.lstrip("\t")
        depth, text = len(row) - len(text), text.strip(" ")
        text = text[:-1] + ":" if text.endswith(",") else text  # It leads into a list.
        if _CELL in text:
            cells = tuple(_spans(cell, formula, None) for cell in text.split(_CELL))
            found.append(Line("row", depth, cells))
        elif text.startswith(_ITEM):
            words, *rest = _spans(text[1:], formula, "")
            if not words and rest and isinstance(rest[0], Maths):
                rest[0] = replace(rest[0], leads=True)
            found.append(Line("item", depth, ((words, *rest),)))
        elif text:
            found.append(Line("paragraph", depth, (_spans(text, formula, lead),)))
    return list(_varied(found))


def said(text: str, title: str = "") -> list[Line]:
    """Words from elsewhere, as they are."""
    return [Line("paragraph", 0, ((" ".join(text.split()),),), title)]


def titled(title: str, passage: list[Line], *, closed: bool = False) -> list[Line]:
    """The passage with a bold word before it and, if `closed`, the end of a proof after it."""
    empty = Line("paragraph", 0, (("",),))
    passage = passage if passage and passage[0].kind == "paragraph" else [empty, *passage]
    passage = [replace(passage[0], title=title), *passage[1:]]
    if closed and passage[-1].kind == "row":
        passage.append(empty)
    return [*passage[:-1], replace(passage[-1], last=closed)]
