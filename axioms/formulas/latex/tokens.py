"""From LaTeX to the grammar's tokens, each with its place. What only sets type is dropped."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NoReturn

from lark import Token

from axioms.errors import FormulaError
from axioms.formulas.latex.headings import unheaded
from axioms.formulas.latex.layout import conditions_last, undecorated, unwrapped
from axioms.formulas.latex.vocabulary import (
    ADVICE,
    FUNCTIONS,
    INDICATOR,
    LETTERS,
    PHRASES,
    SYMBOLS,
    WORDS,
    spelled,
)
from axioms.formulas.parser import MOST_DEPTH
from axioms.formulas.spelling import pointed

_END = r"(?![A-Za-z])"
_DISPLAYS = r"(?:equation|displaymath|math|align|aligned|split|multline|gather|gathered|eqnarray)"
_FONTS = r"(?:math(?:bf|it|cal|sf|tt|scr|frak|normal|op|rm)|bm|boldsymbol|pmb|vec)"
_LEXEME = re.compile(
    rf"""
    (?P<cases>\\begin\{{d?cases\*?\}}|\\left\s*\\\{{\s*\\begin\{{(?:array\}}\{{[^{{}}]*|aligned|matrix)\}})
    |(?P<end_cases>\\end\{{d?cases\*?\}}|\\end\{{(?:array|aligned|matrix)\}}\s*\\right\s*\.)
    |(?P<indicator>\\(?:mathbbm?|mathds|mathbf)\s*(?:\{{\s*[1I]\s*\}}|[1I]))
    |(?P<reals>(?:\\mathbb\s*(?:\{{R\}}|R)|\\R{_END})(?:\^(?:\w|\{{\w\}}))?
        (?:_(?:(?P<closed>\+|\{{(?:\+|\\geq?\s*0)\}})|(?P<open>\{{(?:\+\+|>\s*0)\}})))?)
    |(?P<text>\\(?:text(?:rm|normal|it|sf|bf|sc|tt)?|mbox|mathrm|operatorname\*?)\s*
        \{{(?P<words>(?:[^{{}}$\\^]|\\[ ,;:!_])*)[}}$]|\{{\s*\\rm\s(?P<roman>[\w\s]*)\}})
    |(?P<resumed>\$(?P<more>[A-Za-z\s,.]*)(?:\}}|(?<=\s)\$))
    |(?P<skipped>\s+|[~$\u200b\ufeff]|(?<![\d}}])%.*|\\[\s,;:!>()\[\]]
        |\\(?:begin|end)\{{{_DISPLAYS}\*?\}}|\\(?:label|tag|hspace|[hv]?phantom|(?:text)?color)\*?\s*\{{[^{{}}]*\}}
        |\\(?:stackrel|overset)\s*\{{(?:[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}})*\}}(?=[\s{{]*(?:[=<>]|\\[lg]eq?{_END}))
        |\\q?quad\s*\(\d+(?:\.\d+)*\)(?=[\s$]*(?:\\\]|\\end|\Z))
        |\\(?:(?:display|text|script)style|(?:no)?limits|nonumber|notag|substack|rm|bf|it|boxed
        |(?:(?:neg)?(?:thin|med|thick)|en)space|hfill|smash|ensuremath|math(?:rel|bin|strut)
        |[bB]igg?|{_FONTS}){_END})
    |(?P<sized>\\(?:(?P<left>m?left|[bB]igg?l)|m?right|[bB]igg?r){_END}\s*
        (?P<delimiter>\\[A-Za-z]+|\\?.))
    |(?P<row>\\\\(?:\[[\d.]+\s*[a-z]{{2}}\])?)
    |(?P<number>\d+(?:(?:\\,|\{{,\}})\d{{3}}(?!\d))*(?:\.\d+)?|\.\d+)
    |(?P<raised>⁻?[⁰¹²³⁴-⁹]+)
    |(?P<word>[^\W\d_⁰¹²³⁴-⁹]+)
    |(?P<unequal>(?<=\s)!=)
    |(?P<symbol>\\[A-Za-z]+|[<>=:!]=|!!|\\?.)
    """,
    re.VERBOSE,
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_OPENING, _CLOSING = ("OPEN", "BEGIN", "CASES"), ("CLOSE", "END", "END_CASES")
_OPERANDS = ("NUMBER", "NAME", "MARK", *_CLOSING)
_OPERATORS = ("SIGN", "TIMES", "RELATION", "AND", "OR")
_SEPARATORS = ("COMMA", "IF", "GAP", "ROW", "OTHERWISE", "STOP")
_SCRIPT_MARKS = {"*": "star", "+": "plus", "-": "minus"}


def token(kind: str, meaning: str, start: int, end: int) -> Token:
    return Token(kind, meaning, start_pos=start, end_pos=end)


def refuse(text: str, first: Token, last: Token, problem: str, advice: str) -> NoReturn:
    span = (first.start_pos or 0, last.end_pos or 0)
    raise FormulaError(pointed(problem, text, span, advice)) from None


def tokens(text: str, words: Collection[str], claim: bool) -> list[Token]:
    """`words` are the declared names, which are not split into letters."""
    stream = undecorated(_scripted(text, list(_lexemes(text, words))))
    first = next((t for t in stream if t.type not in ("BEGIN", "GAP") and t != "&"), None)
    stream = unwrapped(_separated(text, stream))
    if stream and first and first.type == "IF":
        advice = "End them with a colon, or write them last."
        stream = conditions_last(stream) or refuse(
            text, first, stream[-1], "It is not clear where these conditions end.", advice
        )
    stream = _nested(text, unheaded(stream, words, claim))
    for this in (this for this in stream if this.type == "UNKNOWN"):
        advice = "Write out a macro of your own, and keep to numbers, names and functions."
        advice = next((ADVICE[sign] for sign in ADVICE if re.search(sign, this)), advice)
        refuse(text, this, this, f"Cannot read {this.strip()} in a formula.", advice)
    return stream


def _lexemes(text: str, words: Collection[str]) -> Iterator[Token]:
    end, in_text = 0, False  # In \text{if $x > 0$ or}, the second dollar resumes the prose.
    while found := _LEXEME.match(text, end):
        typed, (start, end) = found[0], found.span()
        if found.lastgroup == "resumed" and not in_text:
            end = start + 1
            continue
        if found.lastgroup in ("text", "resumed"):
            in_text = typed.endswith("$")
        match found.lastgroup:
            case "cases" | "end_cases" | "row":
                yield token(str(found.lastgroup).upper(), "", start, end)
            case "indicator":
                yield token("FUNCTION", INDICATOR, start, end)
            case "reals":
                side = "≥" if found["closed"] else ">" if found["open"] else ""
                yield token("NAME", f"ℝ{side}", start, end)
            case "text" | "resumed":
                prose = found["words"] or found["roman"] or found["more"] or ""
                prose = re.sub(r"\\.", " ", prose.replace("\\_", "_"))
                for word in re.findall(r"o[./]w|\w+|[^\w\s.:]", PHRASES.sub("if", prose)):
                    kind, meaning = _upright(word, words)
                    if kind == "NAME" and word[1:] and " " in prose and word not in words:
                        kind, meaning = "UNKNOWN", f'the word "{word}"'  # A name has no spaces.
                    yield token(kind, meaning, start, end)
            case "sized":
                kind, meaning = SYMBOLS.get(found["delimiter"], ("", ""))
                if kind in ("OPEN", "CLOSE", "BAR"):
                    yield token("OPEN" if found["left"] else "CLOSE", meaning, start, end)
                elif found["delimiter"] != ".":
                    yield token("UNKNOWN", typed, start, end)
            case "unequal":
                yield token("RELATION", typed, start, end)
            case "number":
                yield token("NUMBER", re.sub(r"[^\d.]", "", typed), start, end)
            case "raised":
                inner = _lexemes(f"^{{{typed.translate(_RAISED)}}}", ())
                yield from (token(part.type, part, start, end) for part in inner)
            case "word":
                yield from _letters(typed, start, words)
            case "symbol":
                yield token(*_symbol(typed), start, end)


def _upright(word: str, words: Collection[str]) -> tuple[str, str]:
    r"""A word in \text, \mathrm or \operatorname, which is never a product of its letters."""
    if word.lower() in FUNCTIONS and word not in words:
        return "FUNCTION", FUNCTIONS[word.lower()]
    if word.isdecimal():
        return "NUMBER", word
    if not word.isidentifier():
        return WORDS.get(word) or _symbol(word)
    return WORDS.get(word.lower(), ("NAME", "ℯ" if word == "e" else word))


def _letters(run: str, start: int, words: Collection[str]) -> Iterator[Token]:
    """Letters side by side are a product, except for those that spell a function or a name."""
    known = [
        *filter(None, words),
        *FUNCTIONS,
        *(letter for letter in LETTERS if len(letter) > 3),
        "otherwise",
    ]
    at = 0
    while at < len(run):
        word = max((w for w in known if run.startswith(w, at)), key=len, default=run[at])
        kind, meaning = _upright(word, words) if len(word) > 1 else ("NAME", spelled(word))
        yield token(kind, meaning, start + at, start + at + len(word))
        at += len(word)


def _symbol(typed: str) -> tuple[str, str]:
    name = typed.removeprefix("\\")
    if name in LETTERS:
        return "NAME", name
    if name.lower() in FUNCTIONS and typed not in SYMBOLS:
        return "FUNCTION", FUNCTIONS[name.lower()]
    return SYMBOLS.get(typed, ("UNKNOWN", typed))


def _scripted(text: str, stream: list[Token]) -> list[Token]:
    r"""Without braces a command takes one digit, as in \frac12. And ^* or _+ is one mark."""
    result: list[Token] = []
    stream = stream[::-1]
    waiting = [0]  # At each level of braces, how many arguments are still to come.
    while stream:
        this = stream.pop()
        if this.type in ("UP", "DOWN"):
            braced = [part.type for part in stream[-3:]][::2] == ["END", "BEGIN"]
            inner = stream[-1 - braced] if stream else this
            if inner.type == "MARK" or (inner.type in _OPERATORS and inner in _SCRIPT_MARKS):
                *_, last = (stream.pop() for _ in range(1 + 2 * braced))
                meaning = _SCRIPT_MARKS.get(inner, str(inner))
                result.append(token("MARK", meaning, this.start_pos or 0, last.end_pos or 0))
                continue
        if this.type == "NUMBER" and waiting[-1] and len(this) > 1:
            if result[-1].type in ("UP", "DOWN", "ROOT"):
                advice = f"Write {{{this}}} for the number, or {{{this[0]}}} {this[1:]}."
                refuse(text, this, this, "This is ambiguous: TeX takes one digit.", advice)
            start = this.start_pos or 0
            stream.append(token("NUMBER", this[1:], start + 1, this.end_pos or 0))
            this = token("NUMBER", this[0], start, start + 1)
        if this.type == "END" and len(waiting) > 1:
            waiting.pop()
        elif this.type == "FRACTION":
            waiting[-1] = 2
        else:
            waiting[-1] = 1 if this.type in ("UP", "DOWN", "ROOT") else max(0, waiting[-1] - 1)
            if this.type == "BEGIN":
                waiting.append(0)
        result.append(this)
    return result


def _separated(text: str, stream: list[Token]) -> list[Token]:
    """Make one token of each run of commas, gaps, line breaks and words such as "if"."""
    result: list[Token] = []
    run: list[Token] = []
    inside = 0
    for this in [*stream, token("", "", len(text), len(text))]:
        if this.type == "END" and not run and result and result[-1].type == "BEGIN":
            result.pop()  # {} only spaces.
        elif this.type in _SEPARATORS:
            run.append(this)
        else:
            result += _separator(text, result[-1] if result else None, run, this, inside > 0)
            result.append(this)
            inside += (this.type == "CASES") - (this.type == "END_CASES")
            run = []
    return result[:-1]


def _separator(
    text: str, before: Token | None, run: list[Token], after: Token, in_cases: bool
) -> list[Token]:
    found = {part.type: part for part in run}
    kept = [found["OTHERWISE"]] if "OTHERWISE" in found else []
    if (
        before is None
        or before.type in ("CASES", "BEGIN")
        or after.type in ("", "END", "END_CASES")
    ):
        return kept
    if in_cases and "ROW" in found:
        return [*kept, found["ROW"]]
    if kept or not run or before.type in _OPERATORS or after.type in ("RELATION", "AND", "OR"):
        return kept
    worded = any(part.type == "IF" and part != "&" for part in run)
    if worded or (in_cases and found.keys() & {"IF", "GAP"}):
        return [run[0].update("IF")]
    if "COMMA" in found:
        return [found["COMMA"]]
    if after.type in _OPERATORS or found.keys() == {"IF"}:  # A long line was broken, or aligned.
        return []
    return [run[0].update("UNKNOWN" if "STOP" in found else "COMMA")]


def _nested(text: str, stream: list[Token]) -> list[Token]:
    """Check the brackets, and say of each bar whether it opens or closes."""
    opened: list[Token] = []
    for index, this in enumerate(stream):
        if this.type == "BAR":
            closes = (
                opened and opened[-1].value == this.value and stream[index - 1].type in _OPERANDS
            )
            stream[index] = this = this.update("CLOSE" if closes else "OPEN")
        if this.type in _OPENING:
            opened.append(this)
            if len(opened) > MOST_DEPTH:
                advice = f"The limit is {MOST_DEPTH} levels."
                refuse(text, this, this, "The formula is nested too deeply.", advice)
        elif this.type in _CLOSING:
            if not opened:
                refuse(text, this, this, "This bracket was never opened.", "Remove it, or add one.")
            if _OPENING.index(opened[-1].type) != _CLOSING.index(this.type):
                break
            opened.pop()
    if opened:
        refuse(text, opened[-1], opened[-1], "This bracket is never closed.", "Close it.")
    return stream
