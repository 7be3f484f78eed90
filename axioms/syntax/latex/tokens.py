"""From text to tokens, each with its place. Only spaces, sizes, colours and labels are dropped."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, NoReturn

from axioms.syntax import tree
from axioms.syntax.latex.vocabulary import (
    FONTS,
    FUNCTIONS,
    LETTERS,
    PHRASES,
    SYMBOLS,
    WORDS,
)
from axioms.syntax.letters import spelled

_END = r"(?![A-Za-z])"
_DISPLAYS = r"(?:equation|displaymath|math|align|aligned|split|multline|gather|gathered|eqnarray)"
_RAISED, _LOWERED = "⁰¹²³⁴-⁾ⁱⁿʰ-ʸˡ-ˣᴬ-ᵡᶜᶠᶻᶿ", "₀-₎ₐ-ₜᵢ-ᵪⱼ"
_LEXEME = re.compile(
    rf"""
    (?P<cases>\\begin\{{d?cases\*?\}}
        |\\left\s*\\\{{\s*\\begin\{{(?:array\}}\{{[^{{}}]*|aligned|matrix)\}})
    |(?P<end_cases>\\end\{{d?cases\*?\}}|\\end\{{(?:array|aligned|matrix)\}}\s*\\right\s*\.)
    |(?P<text>\\(?:text(?:rm|normal|it|sf|bf(?!\{{\w\}})|sc|tt)?|mbox|math(?:rm|sf)
        |mathit(?=\{{\w\w+\}})|operatorname\*?)\s*\{{(?P<words>(?:[^{{}}$\\^]|\\[ ,;:!_])*)[}}$]
        |\{{\s*\\(?:rm|sf)\s(?P<roman>[\w\s]*)\}}|\\math(?:rm|sf)\s+(?P<upright>[A-Za-z]))
    |(?P<resumed>\$(?P<more>[A-Za-z\s,.]*)(?:\}}|(?<=\s)\$))
    |(?P<skipped>\s+|[~$\u200b\ufeff]|\\[\s,;:!>()\[\]]
        |(?<![\d}}])%(?=[\s%]*[A-Za-z]{{2}}|[ %]*\n).*
        |\\(?:begin|end)\{{{_DISPLAYS}\*?\}}
        |\\(?:label|tag|hspace|[hv]?phantom|(?:text)?color)\*?\s*(?:\[\w+\])?\{{[^{{}}]*\}}
        |\\(?:stackrel|overset)\s*\{{(?:[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}})*\}}
            (?=[\s{{]*(?:[=<>]|\\[lg]eq?{_END}))
        |\\q?quad\s*\(\d+(?:\.\d+)*\)(?=[\s$]*(?:\\\]|\\end|\Z))
        |\\(?:(?:display|text|script)style|(?:no)?limits|nonumber|notag|substack|rm|it|boxed
        |(?:(?:neg)?(?:thin|med|thick)|en)space|hfill|smash|ensuremath
        |math(?:rel|bin|strut|it|sf|tt|normal|op|rm)){_END})
    |(?P<sized>\\(?:(?P<left>m?left|[bB]igg?l)|(?P<right>m?right|[bB]igg?r)|(?P<size>[bB]igg?))
        {_END}\s*(?P<delimiter>\\[A-Za-z]+|\\?.))
    |(?P<row>\\\\(?:\[[\d.]+\s*[a-z]{{2}}\])?)
    |(?P<number>[0-9]+(?:(?:\\,|\{{,\}})[0-9]{{3}}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+)
    |(?P<raised>[{_RAISED}]+)|(?P<lowered>[{_LOWERED}]+)
    |(?P<word>(?:(?![{_RAISED}{_LOWERED}])[^\W\d_])+)
    |(?P<unequal>(?<=\s)!=|\\not\s*=)
    |(?P<symbol>\\[A-Za-z]+|[<>=:!]=|!!|\.\.\.|\\?.)
    """,
    re.VERBOSE,
)
# Unmarked, "tr" is t times r unless it stands before a capital's bracket, as in tr(AB).
_WORDS = [*FUNCTIONS.keys() - {"tr"}, *(name for name in LETTERS if name[3:]), "otherwise"]
_TRACE = re.compile(r"[Tt]r(?=\}|\s*(\\left)?\(\s*[A-Z])")


class Token(NamedTuple):
    """A token or, with `children`, a phrase of the grammar, whose type is in small letters.

    `style` is a letter's font, a bar's size, a mark's ^ or _, or "wide" for a comma with a gap.
    """

    type: str
    value: str
    span: tree.Span
    style: str = ""
    children: Sequence[Token] = ()

    def to(self, kind: str, value: str | None = None) -> Token:
        return self._replace(type=kind, value=self.value if value is None else value)


def between(first: Token, last: Token) -> tree.Span:
    return first.span._replace(end=last.span.end)


def refuse(first: Token, last: Token, problem: str, advice: str) -> NoReturn:
    tree.refuse(problem, between(first, last), advice)


def lexemes(text: str, words: Collection[str]) -> Iterator[Token]:
    """`words` are the declared names, which are not split into letters."""
    end, in_text = 0, False  # In \text{if $x > 0$ or}, the second dollar resumes the prose.
    while found := _LEXEME.match(text, end):
        typed, span, end = found[0], tree.Span(text, *found.span()), found.end()
        match kind := found.lastgroup:
            case "resumed" if not in_text:
                end = span.start + 1
            case "cases" | "end_cases" | "row":
                yield Token(kind.upper(), "", span)
            case "text" | "resumed":
                in_text = typed.endswith("$")
                prose = found["words"] or found["roman"] or found["upright"] or found["more"] or ""
                yield from (Token(*meaning, span, "upright") for meaning in _prose(prose, words))
            case "sized":
                yield from _sized(found, span)
            case "unequal":
                yield Token("RELATION", "!=", span)
            case "number":
                yield Token("NUMBER", re.sub(r"[^\d.]", "", typed), span)
            case "raised" | "lowered":
                script = f"{'^' if kind == 'raised' else '_'}{{{typed}}}"
                inner = lexemes(unicodedata.normalize("NFKC", script), ())
                yield from (part._replace(span=span) for part in inner)
            case "word":
                yield from _letters(span, words)
            case "symbol":
                yield Token(*_symbol(typed), span)


def _sized(found: re.Match[str], span: tree.Span) -> Iterator[Token]:
    typed = {"<": "⟨", ">": "⟩"}.get(found["delimiter"], found["delimiter"])
    kind, meaning = _symbol(typed)
    if found["size"]:
        yield Token(kind, meaning, span, found["size"])
    elif kind in ("OPEN", "CLOSE", "BAR"):
        yield Token("OPEN" if found["left"] else "CLOSE", meaning, span)
    elif kind != "STOP":
        yield Token("UNKNOWN", found[0], span)


def _prose(prose: str, words: Collection[str]) -> Iterator[tuple[str, str]]:
    prose = PHRASES.sub("if", re.sub(r"\\.", " ", prose.replace("\\_", "_")))
    for word in re.findall(r"o[./]w|\d*\.\d+|\w+|[^\w\s.:]", re.sub(r"arg\s+", "arg", prose)):
        kind, meaning = _upright(word, words)
        is_prose = kind == "NAME" and word[1:] and " " in prose and word not in words
        yield ("UNKNOWN", f'the word "{word}"') if is_prose else (kind, meaning)


def _upright(word: str, words: Collection[str]) -> tuple[str, str]:
    r"""A word in \text, \mathrm or \operatorname, which is never a product of its letters."""
    if word.lower() in FUNCTIONS and word not in words:
        return "FUNCTION", FUNCTIONS[word.lower()]
    if re.fullmatch(r"[0-9]*\.?[0-9]+", word):
        return "NUMBER", word
    if not word.isidentifier():
        return WORDS.get(word) or _symbol(word)
    return WORDS.get(word.lower(), ("CONSTANT" if word == "e" else "NAME", word))


def _letters(span: tree.Span, words: Collection[str]) -> Iterator[Token]:
    """Letters side by side are a product, except for those that spell a function or a name."""
    text, at, end = span
    known = [word for word in (*words, *_WORDS) if word and word in text[at:end]]
    while at < end:
        word = max((w for w in known if text.startswith(w, at)), key=len, default=text[at])
        if at == span.start and word not in words and _TRACE.match(text, at):
            word = text[at : at + 2]
        if word[1:]:
            kind, meaning = _upright(word, words)
        else:
            kind, meaning = SYMBOLS.get(word, ("NAME", spelled(word)))
            kind = kind if meaning.isidentifier() else "UNKNOWN"
        style = "bold" if "BOLD" in unicodedata.name(word[0], "") else ""
        yield Token(kind, meaning, tree.Span(text, at, at := at + len(word)), style)


def _symbol(typed: str) -> tuple[str, str]:
    name = typed.removeprefix("\\")
    if typed in SYMBOLS:
        return SYMBOLS[typed]
    if name in LETTERS:
        return "NAME", name
    if name in FONTS or name in WORDS:
        return WORDS.get(name, ("FONT", name))
    if name.lower() in FUNCTIONS:
        return "FUNCTION", FUNCTIONS[name.lower()]
    return "UNKNOWN", typed
