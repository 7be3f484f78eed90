"""From text to phrases of the grammar, and ways to look at them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, NoReturn

from lark import Lark, UnexpectedToken

from axioms.errors import FormulaError
from axioms.syntax.latex import layout
from axioms.syntax.latex.bars import paired
from axioms.syntax.latex.braces import outermost, partners, undecorated, ungrouped
from axioms.syntax.latex.dots import elided
from axioms.syntax.latex.tokens import Token, between, lexemes, refuse
from axioms.syntax.latex.vocabulary import ADVICE, OPERANDS

LETTER = ("NAME", "accent")


def _phrase(rule: str, children: list[Token]) -> Token:
    children = elided(rule, children)
    return Token(str(rule), "", between(children[0], children[-1]), "", children)


@cache
def _grammar() -> Any:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", tree_class=_phrase)


def parse(text: str, words: Collection[str], claim: bool) -> tuple[Token, Token | None, list[str]]:
    r"""A formula's clauses, those under a leading \min, and the arguments in its heading."""
    stream = ungrouped(undecorated(list(lexemes(text, words))))
    first = next((t for t in stream if t.type != "GAP" and t.value != "&"), None)
    stream = layout.separated(layout.unstacked(stream))
    stream = layout.conditions_last(stream, first is not None and first.type == "IF")
    whole, stream, under = stream, layout.unheaded(stream, words, claim), list[Token]()
    arguments = layout.arguments_in(whole[: len(whole) - len(stream)])
    if not claim and (split := layout.minimised(stream)):
        if split[0] and not {*arguments} <= {this.value for this in split[0]}:
            advice = "Find it with minimum(...), or ask about the function that is minimised."
            fail(whole[:1], "A function that is a minimum over a variable cannot be read.", advice)
        under, stream = split[0], layout.unheaded(split[1], words, claim)
    if not stream:
        raise FormulaError("The formula is empty. Type one, such as $w(1 - 2x)$.")
    return _parsed(stream), _parsed(under) if under else None, arguments


def _parsed(stream: list[Token]) -> Token:
    for this in (this for this in stream if this.type == "UNKNOWN"):
        advice = "Write out a macro of your own, and keep to numbers, names and functions."
        advice = next((ADVICE[sign] for sign in ADVICE if re.search(sign, this.value)), advice)
        refuse(this, this, f"Cannot read {this.value.strip()} in a formula.", advice)
    parser = _grammar().parse_interactive()
    try:
        for this in _with_remark(paired(stream)):
            parser.feed_token(this)
        found: Token = parser.feed_token(stream[-1].to("$END"))
    except UnexpectedToken as error:
        advice = "Look for a missing operand, argument or condition."
        fail([error.token], "Cannot read the formula here.", advice)
    return found.children[0]


def _with_remark(stream: list[Token]) -> list[Token]:
    r"""With a comma before the condition of e^x \ (x > 0)."""
    at = next((start for start, end in partners(stream).items() if end == len(stream) - 1), 0)
    if at and stream[at].value == "(" and stream[at - 1].type in OPERANDS:
        inside = stream[at + 1 : -1]
        compares = any(inside[k].type == "RELATION" for k in outermost(inside))
        if compares and is_spaced(*stream[at - 1 : at + 1]) and not stream[at - 1].style:
            return [*stream[:at], stream[at].to("COMMA", ","), *stream[at:]]
    return stream


def gap(left: Token, right: Token) -> str:
    return left.span.text[left.span.end : right.span.start]


def is_spaced(left: Token, right: Token) -> bool:
    """Whether more than a thin space is printed between them."""
    return bool(re.search(r"\\[\s;:]|~|\\,\s*\\,|space", gap(left, right)))


def fail(parts: Sequence[Token], problem: str, advice: str) -> NoReturn:
    refuse(parts[0], parts[-1], problem, advice)


def ambiguous(parts: Sequence[Token], one: str, other: str) -> NoReturn:
    fail(parts, "This is ambiguous.", f"Write {one:.70} or {other:.70}.")


def shown(parts: Sequence[Token]) -> str:
    return str(between(parts[0], parts[-1]))


def walk(*parts: Token) -> Iterator[Token]:
    """Each phrase and token, from the left."""
    stack = list(reversed(parts))
    while stack:
        yield (top := stack.pop())
        stack += reversed(top.children)


def letters(*parts: Token) -> list[str]:
    return [this.value for this in walk(*parts) if this.type == "NAME"]


def indices(*parts: Token) -> list[str]:
    return layout.indices_in([this for this in walk(*parts) if not this.children])


def letter_of(part: Token) -> Token:
    """The letter itself, under any accent."""
    return next((this for this in walk(part) if this.type == "NAME"), part)


def items(part: Token) -> list[Token]:
    """The clauses of a list, or of the bracket or braces around one."""
    if part.type not in ("list", "group", "bracket"):
        return [part]
    return list((part if part.type == "list" else part.children[1]).children[::2])


def bare(part: Token) -> Token:
    """Without the braces around it."""
    while part.type == "group" and len(items(part)) == 1:
        part = items(part)[0]
    return part


def opening(part: Token) -> str:
    """The bracket with which a phrase opens, if it is one. Doubled bars are a norm's."""
    if part.type != "bracket":
        return ""
    return "‖" if _is_doubled(part) else part.children[0].value


def _is_doubled(part: Token) -> bool:
    first, *others = items(part)
    bars = [each.children[0].value for each in (part, first) if each.type == "bracket"]
    return bars == ["|", "|"] and not others and str(part.span).startswith("||")


def contents(bracket: Token) -> list[Token]:
    """What stands between two brackets, which must match."""
    first, _, last = bracket.children
    if first.value + last.value not in ("()", "[]", "{}", "||", "‖‖", "<>"):
        fail([bracket], "These brackets do not match.", "Close each with its like.")
    return items(items(bracket)[0] if _is_doubled(bracket) else bracket)


def mark(script: Token) -> str:
    """^, _, or what a script of signs stands for."""
    return script.children[0].value


def scripted(part: Token) -> tuple[Token, list[Token]]:
    """A factor's base and its scripts. In {x}_i^2 and {x_i}^2 the base is x."""
    if part.type not in ("factor", "big"):
        return part, []
    base, scripts = part.children[0], [s for s in part.children if s.type == "script"]
    inner, earlier = scripted(bare(base))
    if inner.type in LETTER and all(mark(script) != "^" for script in earlier):
        return inner, [*earlier, *scripts]
    return base, scripts


def limits(scripts: Sequence[Token]) -> tuple[Token | None, Token | None]:
    """The subscript and the superscript."""
    found = {mark(script): bare(script.children[-1]) for script in scripts}
    if len(found) < len(scripts) or not found.keys() <= {"_", "^"}:
        fail(scripts, "Cannot read these scripts.", "Write what they stand for.")
    return found.get("_"), found.get("^")


def is_comparison(part: Token) -> bool:
    while part.type in ("group", "bracket"):
        part = items(part)[-1]
    return part.type in ("relation", "clause", "conjunction", "negation")
