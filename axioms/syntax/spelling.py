"""From typed or pasted text to a Python syntax tree, keeping track of where everything stood.

What Python lacks is respelt token by token: a product with no sign as %, which is refused in the
text itself, |u| as _bars(u), and ‖u‖₁ as _norm(u, 1).
"""

from __future__ import annotations

import ast
import keyword
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from threading import Lock
from typing import NamedTuple, NoReturn
from unicodedata import decomposition, normalize

from axioms.syntax.tree import MOST_CHARACTERS, MOST_DEPTH, MOST_DIGITS, Span, refuse

CODE = "A formula is mathematics, not code."
USE = "Use numbers, variables, + - * / ** and functions such as exp and log."
_SYMBOLS = {
    **dict.fromkeys("−–—‐‑﹣－", "-"),
    **dict.fromkeys("×·⋅∗", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **{"^": "**", "√": "sqrt", "∞": "inf", "≤": "<=", "≥": ">=", "≠": "!="},
    **{"½": "( 1 / 2 )", "‖": "| |", "∥": "| |"},
}
_SCRIPTS = (*range(0xA0, 0x370), *range(0x1D00, 0x20A0), 0x2C7C)
_RAISED, _LOWERED = (
    "".join(c for c in map(chr, _SCRIPTS) if decomposition(c).startswith(kind))
    for kind in ("<super>", "<sub>")
)
_RAISED += "ᐟ"
_LETTER = rf"[^\W{_RAISED}{_LOWERED}½]"
_TOKEN = re.compile(
    rf"(?P<number>([0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)([eE][-+]?[0-9]+)?)"
    rf"|(?P<raised>[{_RAISED}]+)|(?P<name>_[∞*]|(?!\d)({_LETTER}|[{_LOWERED}\u0300-\u036f])+)"
    r"""|(?P<quoted>'[a-zA-Z0-9,> -]*'|"[a-zA-Z0-9,> -]*")|\*\*|//|[<>=!:]=|[^\s\u200b\ufeff]"""
)
_WORDS = frozenset(["and", "or", "not", "if", "else", "for", "in", "is"])
_RELATIONS = frozenset(["<", "<=", ">", ">=", "==", "!=", "="])
_MATES = {"(": ")", ")": "(", "[": "]", "]": "["}
_lock = Lock()


class Token(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier() and self.text not in _WORDS

    @property
    def is_number(self) -> bool:
        return self.text.lstrip(".")[:1].isdecimal()

    @property
    def begins(self) -> bool:
        """Whether an operand can begin with it, leaving signs aside."""
        return self.is_name or self.is_number or self.text == "("

    @property
    def ends(self) -> bool:
        return self.is_name or self.is_number or self.text in (")", "]")

    def respelt(self, texts: str) -> list[Token]:
        return [self._replace(text=text) for text in texts.split()]


def plain_name(name: str) -> str:
    """The italic 𝑥 of a typeset page as x, and x₁ as x_1."""
    if name.isascii():
        return name
    lowered = re.sub(f"[{_LOWERED}]+", lambda run: "_" + normalize("NFKC", run[0]), name)
    return re.sub("[\U0001d400-\U0001d7cb]", lambda letter: normalize("NFKC", letter[0]), lowered)


def _tokens(text: str, start: int) -> Iterator[Token]:
    for found in _TOKEN.finditer(text, start):
        token = Token(found[0], *found.span())
        if found["raised"]:
            inner = " ".join(
                part.text for part in _tokens(normalize("NFKC", found[0].replace("ᐟ", "/")), 0)
            )
            yield from token.respelt(". _T" if inner == "T" else f"** ( {inner} )")
        elif found["name"]:
            yield token._replace(text=plain_name(found[0].replace("∞", "inf").replace("*", "nuc")))
        else:
            yield from token.respelt(_SYMBOLS[found[0]]) if found[0] in _SYMBOLS else [token]


class Source:
    """A formula's text from `start` on, and the Python expression that spells the same."""

    def __init__(self, text: str, start: int = 0) -> None:
        if len(text) > MOST_CHARACTERS:
            limit = f"Shorten it: the limit is {MOST_CHARACTERS:,}."
            refuse(f"The formula has {len(text):,} characters.", None, limit)
        self.text, self.tokens = text, list(_tokens(text, start))
        self._names: dict[str, str] = {}
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._python = ""
        if not self.tokens:
            refuse("The formula is empty.", None, "Type one, such as w*(1 - 2*x).")
        if found := re.search(rf"[{_RAISED}]\s*(\^|\*\*)|[×·⋅∗][×·⋅∗*]|\*[×·⋅∗]", text):
            refuse(
                "This is ambiguous.",
                Span(text, *found.span()),
                "Write powers with ** and brackets.",
            )
        for token in self.tokens:
            if token.text in "\\{}":
                advice = "Write plain text, such as log(1 + exp(-w))/2."
                self._fail("This looks like LaTeX.", token, advice)
            if token.is_number and len(token.text) > MOST_DIGITS:
                self._fail(
                    "The number is too long.", token, f"The limit is {MOST_DIGITS:,} digits."
                )
            known = token.text.isidentifier() or (token.text.isascii() and token.text.isprintable())
            if token.text in "#\"'`$%;" or not known:
                self._fail(CODE, token, USE)
        self._match_brackets()

    def _fail(self, problem: str, token: Token, advice: str) -> NoReturn:
        refuse(problem, Span(self.text, token.start, token.end), advice)

    def _match_brackets(self) -> None:
        opened: list[Token] = []
        for token in self.tokens:
            if token.text in ("(", "["):
                opened.append(token)
            elif token.text in (")", "]"):
                mate = _MATES[token.text]
                if all(start.text != mate for start in opened):
                    self._fail(
                        "This bracket was never opened.", token, f"Remove it, or add a {mate}."
                    )
                if opened[-1].text != mate:
                    break
                opened.pop()
            if len(opened) > MOST_DEPTH * 3 // 2:
                self._fail(*self._too_deep(token))
        if opened:
            self._fail(
                "This bracket is never closed.", opened[-1], f"Add a {_MATES[opened[-1].text]}."
            )

    def _too_deep(self, token: Token) -> tuple[str, Token, str]:
        return "The formula is nested too deeply.", token, f"The limit is {MOST_DEPTH} levels."

    def tree(self, scales: Callable[[str], bool], *, claim: bool) -> ast.expr:
        """`scales` tells the names that multiply a bracket after them, and are not called."""
        tokens = (
            self._with_bars(self.tokens) if any(t.text == "|" for t in self.tokens) else self.tokens
        )
        self._write(Token("(", 0, 0))  # The bracket lets a comma or a line break stand anywhere.
        before, opened = Token("(", 0, 0), [False]
        for k, token in enumerate(tokens):
            is_call = token.text == "(" and before.is_name
            if is_call and scales(before.text) and (k < 2 or tokens[k - 2].text != "."):
                is_call = False
            if before.ends and token.begins and not is_call:
                foreign = before.is_number and before.end == token.start
                if token.is_number or (foreign and re.fullmatch(r"[jJ]|[xob]\d\w+", token.text)):
                    self._fail("A product needs its sign.", token, "Write * between the factors.")
                self._write(Token("%", before.end, token.start))
            if token.text in ("(", "["):
                opened.append(is_call)
            elif token.text in (")", "]"):
                opened.pop()
            named = opened[-1] and tokens[k - 2].text in (",", "(")
            self._write(
                token._replace(text="==") if token.text == "=" and claim and not named else token
            )
            before = token
        self._write(Token(")", len(self.text), len(self.text)))
        try:
            return _parsed(self._python)
        except SyntaxError as error:
            at = min(max(2, (error.offset or 1) - 1), len(self._python) - 1)
            advice = "Look for a missing * or operand. A test of equality is written ==."
            self._fail(
                "Cannot read the formula here.", Token("", self._starts[at], self._ends[at]), advice
            )
        except (RecursionError, MemoryError):
            self._fail(*self._too_deep(tokens[0]))

    def _write(self, token: Token) -> None:
        text = token.text
        if token.is_name and (keyword.iskeyword(text) or not text.isascii() or text[:2] == "__"):
            text = f"__{len(self._names)}"
            self._names[text] = token.text
        self._python += text + " "
        self._starts += [token.start] * (len(text) + 1)
        self._ends += [token.end] * (len(text) + 1)

    def name(self, identifier: str) -> str:
        return self._names.get(identifier, identifier)

    def span(self, tree: ast.expr) -> Span:
        return Span(
            self.text, self._starts[tree.col_offset], self._ends[(tree.end_col_offset or 1) - 1]
        )

    def python(self, tree: ast.expr) -> str:
        return self._python[tree.col_offset : tree.end_col_offset]

    def _with_bars(self, tokens: list[Token]) -> list[Token]:
        """Bars pair up within one operand of a comparison. One that follows a condition is "or"."""
        groups: list[list[int]] = [[]]
        stack, after_condition = [(groups[0], False, False)], False
        for k, token in enumerate(tokens):
            bars, is_condition, is_call = stack[-1]
            if token.text in ("(", "["):
                called = tokens[k - 1].text if k and tokens[k - 1].is_name else ""
                logical = called in ("Eq", "Ne", "And", "Or")
                groups.append([])
                stack.append((groups[-1], logical, bool(called) and not logical))
            elif token.text in (")", "]"):
                stack.pop()
            elif token.text == "|" and not after_condition:
                bars.append(k)
            elif token.text in {*_RELATIONS, *_WORDS, "&", "|", "~", ","}:
                groups.append([])
                stack[-1] = groups[-1], is_condition or token.text != ",", is_call
            closes_condition = token.text == ")" and is_condition and not is_call
            after_condition = closes_condition or token.text.lower() in ("true", "false")
        new = [[token] for token in tokens]
        for bars in groups:
            pairings = _pairings(tokens, bars[: 2 * MOST_DEPTH]) if bars else []
            if len(pairings) > 1:
                shown = (self._bracketed(tokens, bars, pairing) for pairing in pairings)
                self._fail(
                    "These bars pair up in two ways.",
                    tokens[bars[1]],
                    f"Write {' or '.join(shown)}.",
                )
            for opens in pairings:
                _respell_bars(tokens, new, bars, opens)
        return [token for part in new for token in part]

    def _bracketed(
        self, tokens: Sequence[Token], bars: Sequence[int], opens: Sequence[bool]
    ) -> str:
        spelt = {k: " abs(" if is_open else ")" for k, is_open in zip(bars, opens, strict=False)}
        return "".join(spelt.get(k, tokens[k].text) for k in range(bars[0], bars[-1] + 1)).strip()


def _pairings(tokens: Sequence[Token], bars: Sequence[int]) -> list[tuple[bool, ...]]:
    """Up to two ways to say which bars open. After an operand, one before a sign closes."""

    @cache
    def rest(n: int, depth: int, opened: bool) -> list[tuple[bool, ...]]:
        if n == len(bars):
            return [] if depth else [()]
        k = bars[n]
        ended = not opened if n and bars[n - 1] == k - 1 else k > 0 and tokens[k - 1].ends
        after = tokens[k + 1] if k + 1 < len(tokens) else Token("", 0, 0)
        begins = after.begins or after.text == "|" or (after.text in ("+", "-") and not ended)
        found = [(False, *way) for way in rest(n + 1, depth - 1, False)] if ended and depth else []
        if begins and not after.text.startswith("_"):
            found += [(True, *way) for way in rest(n + 1, depth + 1, True)]
        return found[:2]

    return rest(0, 0, False)


def _respell_bars(
    tokens: Sequence[Token], new: list[list[Token]], bars: Sequence[int], opens: Sequence[bool]
) -> None:
    opened, mates = [], {}
    for k, is_open in zip(bars, opens, strict=False):
        if is_open:
            opened.append(k)
        else:
            mates[opened.pop()] = k
    for start, end in sorted(mates.items()):
        if new[start] and mates.get(start + 1) == end - 1:
            order = tokens[end + 1].text if end + 1 < len(tokens) else ""
            new[start], new[start + 1], new[end - 1] = tokens[start].respelt("_norm ("), [], []
            new[end] = tokens[end].respelt(")")
            if order.startswith("_") and order[1:]:
                new[end], new[end + 1] = [], tokens[end + 1].respelt(f", {order[1:]} )")
        elif new[start]:
            new[start], new[end] = tokens[start].respelt("_bars ("), tokens[end].respelt(")")


def _parsed(python: str) -> ast.expr:
    """Python builds a + b + … one level deeper for each term, and counts those levels against
    its recursion limit. That is one setting for the whole process, so threads take turns."""
    with _lock:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(before + len(python) // 2)
        try:
            return ast.parse(python, mode="eval").body
        finally:
            sys.setrecursionlimit(before)
