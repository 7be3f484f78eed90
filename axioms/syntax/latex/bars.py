"""Which bars open and which close, in |2|x| − 1| as in |x| − 2|y|."""

import re

from axioms.syntax.latex.tokens import Token, between, refuse
from axioms.syntax.latex.vocabulary import CLOSING, OPENING, OPERANDS
from axioms.syntax.tree import MOST_DEPTH

_NO_OPERAND = ("TIMES", "RELATION", "UP", "DOWN", "MARK", "COMMA", "IF", *CLOSING)
# By the depth, and whether the last bar closed: the oddities, the sum of depths, and the sides.
_Ways = dict[tuple[int, bool], tuple[int, int, str]]
_SKETCH = {"NAME": "n", "NUMBER": "n", "UP": "^", "DOWN": "^"}


def paired(stream: list[Token]) -> list[Token]:
    """A bar's partner has its shape and its size, and stands in the same bracket."""
    stream, levels = list(stream), [0]
    bars: dict[tuple[int, str, str], list[int]] = {}
    for at, this in enumerate(stream):
        if this.type in OPENING:
            levels.append(at + 1)
        elif this.type in CLOSING and levels[1:]:
            levels.pop()
        elif this.type == "BAR":
            bars.setdefault((levels[-1], this.value, this.style), []).append(at)
    for places in bars.values():
        for at, kind in zip(places, _sides(stream, places), strict=True):
            stream[at] = stream[at].to(kind)
        _refuse_doubt(stream, places)
    return stream


def _sides(stream: list[Token], places: list[int]) -> list[str]:
    """Of the ways to pair these bars, the one with the fewest oddities, and then the flattest.

    It is odd to put bars around a numeral, or to open one between a factor and a sign.
    """
    ways: _Ways = {(0, False): (0, 0, "")}
    own = set(places)
    for at in places:
        before, after = (stream[k].type if 0 <= k < len(stream) else "" for k in (at - 1, at + 1))
        touches = before == "BAR" and at - 1 in own
        longer: _Ways = {}
        for (depth, closed), (odd, nested, sides) in ways.items():
            follows = closed if touches else before in (*OPERANDS, "BAR")
            steps = []
            if depth and follows:
                steps.append((-1, ")", before == "NUMBER" and at - 2 in own))
            if after and after not in _NO_OPERAND and depth < MOST_DEPTH:
                steps.append((1, "(", follows and after == "SIGN"))
            for step, side, is_odd in steps:
                way, key = (odd + is_odd, nested + depth, sides + side), (depth + step, step < 0)
                longer[key] = min(way, longer.get(key, way))
        ways = longer
    if (0, True) not in ways:
        advice = r"Close each with its like, or write \lvert and \rvert."
        refuse(stream[places[0]], stream[places[-1]], "These bars do not pair up.", advice)
    return ["OPEN" if side == "(" else "CLOSE" for side in ways[0, True][2]]


def _refuse_doubt(stream: list[Token], places: list[int]) -> None:
    for first, left, right, last in zip(*(places[k:] for k in range(4)), strict=False):
        sides = [stream[at].type for at in (first, left, right, last)]
        middle = "".join(_SKETCH.get(this.type, "?") for this in stream[left + 1 : right])
        nests = re.fullmatch(r"n[n^]*", middle) and stream[right + 1].type != "SIGN"
        if nests and sides == ["OPEN", "CLOSE"] * 2 and stream[left].value == "|":
            a, b, c = (
                between(stream[start + 1], stream[end - 1])
                for start, end in ((first, left), (left, right), (right, last))
            )
            advice = rf"Write |{a}| \cdot {b} |{c}| or \left|{a} |{b}| {c}\right|."
            refuse(stream[first], stream[last], "This is ambiguous.", advice)
