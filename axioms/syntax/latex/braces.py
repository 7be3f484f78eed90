"""What TeX's braces do: they hold a command's argument or a font, and otherwise print nothing."""

from itertools import accumulate

from axioms.syntax.latex.tokens import Token, between, refuse
from axioms.syntax.latex.vocabulary import (
    CLOSING,
    FONTS,
    OPENING,
    OPERANDS,
    OPERATORS,
    SEPARATORS,
    SIGN_SCRIPTS,
)
from axioms.syntax.tree import MOST_DEPTH

_ARGUMENTS = {"UP": 1, "DOWN": 1, "ROOT": 1, "ACCENT": 1, "FRACTION": 2, "UNDER": 2}
_SIGNS = ("OPEN", "CLOSE", "BAR", "COLON", *OPERATORS, *SEPARATORS)
_BREAKS = ("RELATION", "AND", "OR", "COLON", "IMPLIES", "MAPS", "MINIMISE", *SEPARATORS)


def outermost(stream: list[Token]) -> list[int]:
    """The places of the tokens that stand in no bracket."""
    depths = accumulate((t.type in OPENING) - (t.type in CLOSING) for t in stream)
    return [at for at, depth in enumerate(depths) if not depth]


def partners(stream: list[Token], opening: tuple[str, ...] = OPENING) -> dict[int, int]:
    """For the place of each bracket that opens, the place of the one that closes it."""
    ends, opened = {}, []
    closing = [CLOSING[OPENING.index(kind)] for kind in opening]
    for at, this in enumerate(stream):
        if this.type in opening:
            opened.append(at)
            if len(opened) > MOST_DEPTH:
                advice = f"The limit is {MOST_DEPTH} levels."
                refuse(this, this, "The formula is nested too deeply.", advice)
        elif this.type in closing:
            if not opened:
                refuse(this, this, "This bracket was never opened.", "Remove it, or add one.")
            if opening.index(stream[opened[-1]].type) != closing.index(this.type):
                break
            ends[opened.pop()] = at
    if opened:
        refuse(stream[opened[-1]], stream[opened[-1]], "This bracket is never closed.", "Close it.")
    return ends


def undecorated(stream: list[Token]) -> list[Token]:
    r"""With each letter in its font, and without the label of an \underbrace."""
    stream, ends, dropped = list(stream), partners(stream, ("BEGIN",)), set()
    for at, this in enumerate(stream):
        if this.type not in ("FONT", "LABELLED"):
            continue
        dropped.add(at)
        first = next((k for k in range(at + 1, len(stream)) if stream[k].type != "FONT"), at)
        last = ends.get(first, first)
        if this.value in ("bf", "cal"):  # These hold to the end of their group.
            last = min((e for s, e in ends.items() if s < at < e), default=len(stream) - 1)
        if this.type == "FONT":
            stream[first : last + 1] = [_styled(t, this) for t in stream[first : last + 1]]
        elif [t.type for t in stream[last + 1 : last + 2]] == [this.value]:
            dropped.update(range(last + 1, ends.get(last + 2, last + 2) + 1))
    return [this for at, this in enumerate(stream) if at not in dropped]


def _styled(this: Token, font: Token) -> Token:
    style = FONTS[font.value]
    if this.value == "1" and style != "script":
        return this._replace(style=style)
    if this.type != "NAME" or style != "double":
        return this._replace(style=style) if this.type == "NAME" else this
    if this.value in ("R", "S", "I"):
        return this.to("NAME" if this.value == "I" else "SET")._replace(style=style)
    return this.to("UNKNOWN", rf"\mathbb{{{this.value}}}")


def ungrouped(stream: list[Token]) -> list[Token]:
    r"""With braces only around arguments and factors, and one mark for each script such as ^*.

    Without braces a command takes one digit, as in \frac12.
    """
    result: list[Token] = []
    waiting = [0]  # At each level of braces, how many arguments are still to come.
    opened: list[tuple[int, bool]] = []  # Where each began, and whether it is an argument.
    stream = stream[::-1]
    while stream:
        this = stream.pop()
        if this.type == "NUMBER" and waiting[-1] and this.value[1:]:
            if result[-1].type in ("UP", "DOWN", "ROOT"):
                whole, digit, rest = this.value, this.value[0], this.value[1:]
                advice = f"Write {{{whole}}} for the number, or {{{digit}}} {rest}."
                refuse(this, this, "This is ambiguous: TeX takes one digit.", advice)
            stream.append(this.to("NUMBER", this.value[1:]))
            this = this.to("NUMBER", this.value[0])
        result.append(this)
        if this.type == "END":
            waiting.pop()
            start, is_argument = opened.pop()
            is_argument |= _is_index_of_root(result, start)
            inside, before = result[start + 1 : -1], result[start - 1] if start else None
            if not is_argument and _is_idle(before, result[start:], stream[-1] if stream else None):
                result[start:] = inside
            elif before and before.type in ("UP", "DOWN") and (mark := _mark(inside)):
                result[start - 1 :] = [Token("MARK", mark, between(before, this), before.value)]
        elif waiting[-1] and result[-2].type in ("UP", "DOWN") and (mark := _mark([this])):
            result[-2:] = [Token("MARK", mark, between(result[-2], this), result[-2].value)]
            waiting[-1] = 0
        elif this.type == "BEGIN":
            opened.append((len(result) - 1, waiting[-1] > 0))
            waiting[-1:] = [max(0, waiting[-1] - 1), 0]
        else:
            waiting[-1] = max(0, waiting[-1] - 1) + _ARGUMENTS.get(this.type, 0)
    return result


def _is_index_of_root(stream: list[Token], end: int) -> bool:
    r"""Whether the [3] of a \sqrt[3] ends before this place."""
    if not end or stream[end - 1].value != "]":
        return False
    start = next((at for at in range(end - 1, 0, -1) if stream[at].value == "["), 0)
    return start > 0 and stream[start - 1].type == "ROOT"


def _mark(script: list[Token]) -> str | None:
    return SIGN_SCRIPTS.get("".join(t.value for t in script if t.type not in ("BEGIN", "END")))


def _is_idle(before: Token | None, group: list[Token], after: Token | None) -> bool:
    """Whether braces that hold no argument can go. If they hide how a formula prints, refuse."""
    inside = group[1:-1]
    kinds = [inside[at].type for at in outermost(inside)]
    if "OVER" in kinds:
        return False
    if len(inside) < 2 or all(this.type in _SIGNS for this in inside) or {*kinds} & {*_BREAKS}:
        return True
    left, right = before.type if before else "BEGIN", after.type if after else "END"
    if inside[0].type == "TIMES" or inside[-1].type in OPERATORS:
        return True
    if inside[0].type == "SIGN" and left in (*OPERANDS, "BAR"):
        return True
    bars = accumulate(inside[at].type == "BAR" for at in outermost(inside))
    if "SIGN" not in [kind for kind, seen in zip(kinds, bars, strict=True) if seen % 2 == 0][1:]:
        return not before and not after
    opens = left in (*OPENING, *_BREAKS, "BAR") or (before and before.value == "+")
    if opens and right in (*CLOSING, *_BREAKS, "SIGN", "BAR"):
        return True
    shown = between(inside[0], inside[-1])
    advice = f"Write ({shown!s:.60}) in brackets, or leave the braces out."
    refuse(group[0], group[-1], "This is ambiguous: braces do not print.", advice)
