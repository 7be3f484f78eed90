"""Names, words and Unicode mathematics as LaTeX that pdflatex and MathJax both read."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_GREEK = _LETTERS.split()
_NICKNAMES = {"lam": "lambda", "lamb": "lambda", "lamda": "lambda", "eps": "varepsilon"}
_PAIRS = (
    r"≤\le ≥\ge ≠\ne ≈\approx ∈\in ∉\notin ⊂\subset →\to ↦\mapsto ⇒\Rightarrow ∞\infty ∂\partial "
    r"∇\nabla ·\cdot ×\times ±\pm …\ldots ∑\sum Σ\Sigma ∏\prod ∫\int √\surd ∘\circ ‖\| ∪\cup ∩\cap "
    r"ℝ\mathbb{R} ℓ\ell ⟨\langle ⟩\rangle ⌈\lceil ⌉\rceil ⌊\lfloor ⌋\rfloor ½\tfrac12 ε\varepsilon "
    r"φ\varphi ⋯\cdots ∎\blacksquare ∼\sim ≡\equiv −- ′' ″'' ‴''' {\{ }\}"
)
_SYMBOLS = {pair[0]: pair[1:] for pair in _PAIRS.split()}
_SPECIAL = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **dict(zip("–—‘’“”", ("--", "---", "`", "'", "``", "''"), strict=True)),
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    '"': "''",
    **{character: f"${character}$" for character in "<>|*"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0307\u0308", "`'^~=.\"", strict=True))
_OPERATORS = r"(?<![A-Za-z])(?:det|exp|log|lim|max|min|inf|sup)(?![A-Za-z])"
_RAISED, _LOWERED = "⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱᵀᵃᵇᶜᵈᵉᶠᵍʰʲᵏˡᵐᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", "₀-₉₊₋ₐ-ₜᵢⱼᵣ"
_SCRIPTS = rf"[{_RAISED}]+|[{_LOWERED}]+"
_RUN = 16  # A longer name or number may be broken across lines.


def maths(source: str) -> str:
    """Mathematics typed in Unicode, such as "∂f/∂x₁ ≥ 0", for use between dollar signs."""
    spelled = re.sub(rf"{_OPERATORS}|{_SCRIPTS}|[^ -z|]", lambda found: _symbol(found[0]), source)
    return tidied(spelled)


def tidied(source: str) -> str:
    """Without doubled spaces, or an empty base for a script that follows a symbol."""
    return re.sub(r"(?<=[A-Za-z\d)]) ?\{\}(?=[_^])", "", source.replace("  ", " "))


def words(source: str) -> str:
    """Any text, so that LaTeX prints it and obeys none of it."""

    def spelled(found: re.Match[str]) -> str:
        return _SPECIAL.get(found[0]) or _accented(found[0]) or f"${_symbol(found[0]).strip()}$"

    return re.sub(rf"{_SCRIPTS}|[^\n -~]|[#$%&_{{}}\\^~\"<>|*]", spelled, source)


def name(text: str) -> str:
    """A variable. Only a Greek letter's name and a trailing index have any meaning."""
    if text.endswith("′"):
        return name(text[:-1]) + "'"
    indexed = re.fullmatch(r"([^\W\d_]+?)(?:_?(\d{1,4})|_([A-Za-z]{1,4})|([₀-₉ᵢⱼₖₙ]+))?", text)
    stem = indexed[1] if indexed else ""
    greek = stem in _GREEK or stem in _NICKNAMES
    if indexed and (len(stem) == 1 or greek) and not _accented(text[0]):
        letter = "\\" + _NICKNAMES.get(stem, stem) if greek else maths(stem).strip()
        index = indexed[2] or indexed[3]
        return f"{letter}_{{{index}}}" if index else letter + maths(indexed[4] or "")[2:]
    return _spelled(text)


def _spelled(text: str) -> str:
    letters = [r"\_" if c == "_" else maths(c) for c in text]
    return r"\allowbreak ".join(rf"\mathit{{{''.join(run)}}}" for run in _runs(letters))


def distinct(names: Collection[str]) -> dict[str, str]:
    """The names that would look alike, as lam and lambda or x1 and x_1 would, spelled in full."""
    looks = Counter(map(name, names))
    return {each: _spelled(each) for each in names if looks[name(each)] > 1}


def digits(text: str) -> str:
    """A number, which may be longer than a line."""
    return r"\allowbreak ".join("".join(run) for run in _runs(list(text)))


def _runs(characters: list[str]) -> list[list[str]]:
    size = _RUN if len(characters) > 2 * _RUN else 2 * _RUN
    return [characters[start : start + size] for start in range(0, len(characters), size)]


def _accented(character: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", character))
    known = base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS
    return f"\\{_ACCENTS[marks[0]]}{{{base}}}" if known else ""


def _symbol(source: str) -> str:
    if source.isascii() and source.isalpha():
        return f"\\{source} "
    if re.fullmatch(_SCRIPTS, source):
        mark = "^" if re.match(f"[{_RAISED}]", source) else "_"
        return f"{{}}{mark}{{{maths(unicodedata.normalize('NFKC', source))}}}"
    if source in _SYMBOLS:
        return _SYMBOLS[source] + " " * _SYMBOLS[source][-1].isalpha()
    kind, _, letter = unicodedata.name(source, "").replace("LAMDA", "LAMBDA").rpartition(" ")
    letter = letter.capitalize() if "CAPITAL" in kind else letter.lower()
    if kind.startswith("GREEK") and letter in _GREEK:
        return f"\\{letter} "
    # pdflatex has no glyph for any other character, so that its code stands for it.
    return rf"\text{{{_accented(source) or f'[U+{ord(source):04X}]'}}}"
