"""From typed or pasted text to a Python syntax tree, keeping track of where everything stood."""

import ast
import re
import sys
from threading import Lock
from typing import NoReturn
from unicodedata import normalize

from axioms.errors import FormulaError

MOST_CHARACTERS = 10_000
_SYMBOLS = {
    **dict.fromkeys("−–—‐‑﹣－", "-"),
    **dict.fromkeys("×·⋅∗", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("\u200b\ufeff", " "),
    "^": "**",
    "√": "sqrt",
    "½": "(1/2)",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
}
_MATES = {"(": ")", ")": "(", "[": "]", "]": "["}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
NAMING = r"\A\s*[^\W\d]\w*\s*(?:\([\w\s,;]*\)\s*)?:?=(?!=)"  # A leading "L(x, w) =".
# That, a run of superscripts, a name that Python keeps for itself, or one character.
_PIECES = re.compile(rf"(?P<name>{NAMING})|(?P<raised>⁻?[⁰¹²³⁴-⁹]+)|\blambda\b|.", re.DOTALL)
_MISTAKES = (
    (r"[\d_]{1001}", "The number is too long.", "The limit is 1,000 digits."),
    (
        r"(?<![\w.])(?>(\d[\d_]*\.?[\d_]*|\.\d[\d_]*)([eE][-+]?\d+)?)"
        r"\s*(?!(and|or|if|else|for)\b\s)[^\W\d]\w*",
        "A product needs its sign.",
        "Write * after the number, as in 2*x.",
    ),
    (r"\bsqrt(?!\s*\()\w*", "A root needs brackets.", "Write sqrt(...)."),
    (r"\\\w*|[{}]", "This looks like LaTeX.", "Write plain text, such as log(1 + exp(-w))/2."),
    (
        r"[#\"'`$@\x00-\x1f\ud800-\udfff]",
        "A formula is mathematics, not code.",
        "Use numbers, variables, + - * / ** and functions such as exp and log.",
    ),
)
_lock = Lock()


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


def _plain(name: str) -> str:
    """The italic 𝑥 of a typeset page as x."""
    return re.sub("[\U0001d400-\U0001d7cb]", lambda letter: normalize("NFKC", letter[0]), name)


def pointed(problem: str, text: str, span: tuple[int, int], advice: str) -> str:
    """A message that shows the input, marks the place and gives the next step."""
    start, end = span
    first = max(0, min(start - 20, len(text) - 68))
    shown = "".join(c if c.isprintable() else " " for c in text[first : first + 68])
    before, after = "..." * (first > 0), "..." * (first + 68 < len(text))
    marks = " " * (len(before) + start - first) + "^" * max(1, min(end, first + 68) - start)
    return f"{problem}\n    {before}{shown}{after}\n    {marks}\n{advice}"


class Source:
    """A formula's text, and the Python expression that spells the same.

    Square brackets are refused unless `square` is set, as it is for entries such as x[i].
    """

    def __init__(self, text: str, *, square: bool = False) -> None:
        if not isinstance(text, str):
            raise FormulaError(f"A formula is text, such as 'w*(1 - 2*x)', not {text!r:.60}.")
        if len(text) > MOST_CHARACTERS:
            raise FormulaError(
                f"The formula has {len(text):,} characters. Shorten it: the limit is "
                f"{MOST_CHARACTERS:,}."
            )
        self.text, self._square = text, square
        pieces, self._origins = ["("], [0]  # The bracket lets the text begin with a space.
        for found in _PIECES.finditer(text):
            piece = found[0]
            if found["raised"]:
                piece = f"**({piece.translate(_RAISED)})"
            elif found["name"] or piece.isspace():
                piece = " "
            pieces.append("lambd_" if piece == "lambda" else _SYMBOLS.get(piece, piece))
            self._origins += [found.start()] * len(pieces[-1])
        self._python = "".join(pieces) + ")"
        self._origins += [len(text)] * 2
        # The syntax tree counts bytes of UTF-8.
        self._characters = [
            i for i, c in enumerate(self._python + " ") for _ in c.encode(errors="replace")
        ]

    def tree(self) -> ast.expr:
        if not self._python[1:-1].strip():
            raise FormulaError("The formula is empty. Type one, such as w*(1 - 2*x).")
        if found := re.search(r"[⁰¹²³⁴-⁹]\s*(\^|\*\*)|[×·⋅∗][×·⋅∗*]|\*[×·⋅∗]", self.text):
            advice = "Write powers with ** and brackets."
            raise FormulaError(pointed("This is ambiguous.", self.text, found.span(), advice))
        for pattern, problem, advice in _MISTAKES:
            if found := re.search(pattern, self._python):
                self._fail(problem, found.start(), found.end(), advice)
        self._match_brackets()
        try:
            return _parsed(self._python)
        except SyntaxError as error:
            start = min(max(1, (error.offset or 1) - 1), len(self._python) - 1)
            end = min(max(start + 1, (error.end_offset or 1) - 1), len(self._python))
            advice = "Look for a missing * or operand. |u| is written Abs(u), and a test ==."
            self._fail("Cannot read the formula here.", start, end, advice)
        except (RecursionError, MemoryError):
            self._fail("The formula is nested too deeply.", 1, 2, "The limit is 100 levels.")

    def _match_brackets(self) -> None:
        opened = []
        for i, character in enumerate(self._python[1:-1], start=1):
            if character in "[]" and not self._square:
                self._fail("Square brackets are not read.", i, i + 1, "Use round brackets.")
            elif character in "([":
                opened.append(i)
            elif character in ")]":
                mate = _MATES[character]
                if all(self._python[start] != mate for start in opened):
                    advice = f"Remove it, or add a {mate}."
                    self._fail("This bracket was never opened.", i, i + 1, advice)
                if self._python[opened[-1]] != mate:
                    break
                opened.pop()
            if len(opened) > 150:
                self._fail(
                    "The formula is nested too deeply.", i, i + 1, "The limit is 100 levels."
                )
        if opened:
            advice = f"Add a {_MATES[self._python[opened[-1]]]}."
            self._fail("This bracket is never closed.", opened[-1], opened[-1] + 1, advice)

    def _fail(self, problem: str, start: int, end: int, advice: str) -> NoReturn:
        span = (self._origins[start], self._origins[end])
        raise FormulaError(pointed(problem, self.text, span, advice)) from None

    def span(self, tree: ast.expr) -> tuple[int, int]:
        start, end = tree.col_offset, tree.end_col_offset or tree.col_offset
        return self._origins[self._characters[start]], self._origins[self._characters[end]]

    def segment(self, tree: ast.expr) -> str:
        start, end = self.span(tree)
        typed = self.text[start:end]
        return _SYMBOLS.get(typed) or _plain(typed)

    def python(self, tree: ast.expr) -> str:
        return self._python.encode()[tree.col_offset : tree.end_col_offset].decode()
