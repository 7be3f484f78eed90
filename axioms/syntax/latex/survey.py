"""What the whole of a formula tells about its letters: which are numbers, vectors or words."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise, zip_longest

from axioms.syntax.latex.parsing import (
    LETTER,
    bare,
    indices,
    letter_of,
    letters,
    mark,
    opening,
    scripted,
    walk,
)
from axioms.syntax.latex.tokens import Token
from axioms.syntax.latex.vocabulary import LETTERS

_OF_ARRAYS = ("trace", "det", "logdet", "diag", "≻", "≺", "≻=", "≺=")


def is_binder(factor: Token) -> bool:
    base, scripts = scripted(factor)
    is_extremum = base.type == "FUNCTION" and base.value in ("max", "min")
    return base.type == "BIG" or (is_extremum and any(mark(s) == "_" for s in scripts))


def loose(*parts: Token, subscripts: bool = True) -> set[str]:
    """The letters that stand somewhere outside the reach of the sums that mention them."""
    found, stack = set(), [(part, frozenset[str]()) for part in parts]
    while stack:
        part, hidden = stack.pop()
        if part.type == "NAME" and part.value not in hidden:
            found.add(part.value)
        for child in part.children:
            if is_binder(child):
                hidden = hidden.union(letters(child))
            if subscripts or child.type != "script" or mark(child) != "_":
                stack.append((child, hidden))
    return found


def signature(factor: Token) -> tuple[str, ...]:
    """A letter with its accents, and whether it has a subscript or a label."""
    base, scripts = scripted(factor)
    below = ["_" for s in scripts if mark(s) == "_" or opening(bare(s.children[-1])) == "("]
    return *(t.value for t in walk(base) if t.type in ("NAME", "ACCENT")), *below


class Survey:
    def __init__(self, root: Token, declared: Collection[str]) -> None:
        everything = list(walk(root))
        self.counts = Counter(letters(root))
        # The letters in limits and in the sizes of sets.
        heads = [p for p in everything if is_binder(p) or scripted(p)[0].type == "SET"]
        self.sizes = set(letters(*heads))
        self.indices = {first for p in everything if is_binder(p) for first in letters(p)[:1]}
        self.tables = {  # The letters with two indices.
            letter_of(p).value
            for p in everything
            if scripted(p)[0].type in LETTER and indices(p)[1:]
        }
        raised = [bare(p.children[-1]) for p in everything if p.type == "script" and mark(p) == "^"]
        powers = sum(part.value == "T" for part in raised)
        self._has_number_t = self.counts["T"] > powers and "T" not in self.sizes
        self._has_range_t, self._t_recurs = "T" in declared, self.counts["T"] > powers
        self.unbracketed: set[tuple[str, ...]] = set()  # Signatures that stand before no bracket.
        # Where the letters stand that are in a norm or an inner product, and where those stand
        # that only multiply what follows.
        self.in_vectors: set[int] = set()
        self._coefficients: set[int] = set()
        self._whole: list[Token] = []  # The letters with no subscript.
        for part in everything:
            if part.type not in ("factor", "accent"):
                self._look_at(part)
        self.vectors = {signature(part) for part in self._whole if self.is_vector(part)}
        # One small bold letter alone may be mere emphasis.
        bold = [part.value for part in everything if part.style == "bold" and part.type == "NAME"]
        self.has_arrays = bool(self.in_vectors or len({*bold}) > 1 or "".join(bold)[:1].isupper())
        self.has_arrays |= any(part.value in _OF_ARRAYS for part in everything)
        self.words = {run[0].span.start: run for run in _words(everything)}

    def _look_at(self, part: Token) -> None:
        if opening(part) in ("‖", "<"):
            self.in_vectors.update(this.span.start for this in walk(part))
        following = part.children[1:] if part.type == "product" else ()
        for factor, after in zip_longest(part.children, following):
            base, scripts = scripted(factor)
            if any(map(self.may_transpose, scripts)) and base.value != "e":
                self.in_vectors.update(t.span.start for t in walk(factor, after or factor))
            elif after and after.type != "TIMES":
                self._coefficients.add(factor.span.start)
            if base.type not in LETTER or (part.type == "script" and mark(part) == "_"):
                continue
            bracketed = after and opening(bare(scripted(after)[0])) in ("(", "[", "{")
            is_variance = scripts and signature(factor) == ("sigma",)  # σ² may stand beside σ(u).
            if not bracketed and not is_variance:
                self.unbracketed.add(signature(factor))
            if "_" not in signature(factor):
                self._whole.append(factor)

    def is_vector(self, factor: Token) -> bool:
        """Whether a factor stands where a vector or a matrix would."""
        return factor.span.start in self.in_vectors and factor.span.start not in self._coefficients

    def may_transpose(self, script: Token) -> bool:
        """An italic T with a range of its own is a power."""
        if str(script.span).replace(" ", "") == "^{-T}":
            return not self._has_range_t
        raised = bare(script.children[-1])
        is_t = mark(script) == "^" and raised.value == "T"
        return mark(script).endswith("transpose") or (
            is_t and bool(raised.style or not self._has_range_t)
        )

    def doubts(self, script: Token) -> bool:
        """Whether this is an italic T that may be a power, since T is also a number."""
        italic = re.fullmatch(r"\^[{ -]*T[} ]*", str(script.span))
        return bool(italic) and (self._t_recurs if self._has_range_t else self._has_number_t)


def _words(everything: Sequence[Token]) -> list[list[Token]]:
    """Each run of letters that looks like a word, as pi and floor do, with no command before it.

    A product such as wxy, abcd or xye^x has no vowel or keeps to the alphabet, and one such as
    bca has no letter that stands only there.
    """
    runs: dict[int, list[Token]] = {}  # By where each ends.
    for this in everything:
        if this.type == "NAME" and this.span.end - this.span.start == len(this.value) == 1:
            runs[this.span.end] = runs.pop(this.span.start, [])
            runs[this.span.end].append(this)
    spellings = {end: "".join(letters(*run)) for end, run in runs.items()}
    spelled, counts = Counter(spellings.values()), Counter(this.value for this in everything)

    def is_word(run: str) -> bool:
        ordered = all(a < b for a, b in pairwise(run.removesuffix("e")))
        spoken = run in LETTERS or bool(run[2:] and not ordered and re.search("[aiou]|e.", run))
        return spoken and any(counts[c] == spelled[run] * run.count(c) for c in run)

    return [run for end, run in runs.items() if is_word(spellings[end])]
