"""From a letter with its accents, labels and subscripts to a name or an entry."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from axioms.syntax import tree
from axioms.syntax.latex.parsing import (
    ambiguous,
    bare,
    fail,
    items,
    letter_of,
    letters,
    mark,
    opening,
    scripted,
    shown,
    walk,
)
from axioms.syntax.latex.survey import Survey, signature
from axioms.syntax.latex.tokens import Token, between
from axioms.syntax.latex.vocabulary import LETTERS
from axioms.syntax.letters import likeness, spelled
from axioms.syntax.tree import Declared, Node


def stems(names: Iterable[str]) -> set[str]:
    """The letters or words with which the names begin."""
    found = (re.split(r"[_\d]", name)[0] for name in names)
    return {spelled(stem) if len(stem) == 1 else stem for stem in found}


class Spelling(NamedTuple):
    """x̂_{ij}^{(k)} has the stem x_hat, the label k, the places i and j, and no other scripts."""

    stem: str
    label: tuple[Token, ...]
    places: tuple[Token, ...]
    others: list[Token]
    span: tree.Span

    def texts(self) -> list[str]:
        return [_text(place) for place in (*self.label, *self.places)]

    def name(self) -> str:
        below = self.texts()[len(self.label) :]
        joined = ("" if all(len(text) == 1 for text in below) else "_").join(below)
        return "_".join(filter(None, [self.stem, *map(_text, self.label), joined]))


def _text(place: Token) -> str:
    words = {"+": "plus", "-": "minus"}
    parts = (t for t in walk(place) if not t.children and t.type not in ("BEGIN", "END", "DOWN"))
    texts = [_word(t) if t.type == "FUNCTION" else words.get(t.value, t.value) for t in parts]
    if not all(re.fullmatch(r"\w+", text) for text in texts):
        fail([place], "Cannot read this subscript.", "Use letters and digits.")
    return "_".join(texts)


def _word(function: Token) -> str:
    return str(re.findall(r"\w+", str(function.span))[-1])


class Names:
    """The names in one formula. A declared one is found by any spelling."""

    def __init__(self, root: Token, given: Mapping[str, int | None]) -> None:
        self.given, self.survey = given, Survey(root, given)
        self.bound: list[str] = []  # The indices of the sums around.
        self.declared: dict[str, Declared] = {}
        self.in_function = False  # There no index means "for every".
        self._keys: dict[str, list[str]] = {}
        for name in given:
            self._keys.setdefault(likeness(name), []).append(name)
        self._spellings: dict[str, tuple[object, str]] = {}
        self._uses: list[tuple[Spelling, Token, bool]] = []  # And whether it has a bound place.

    def find(self, name: str) -> str | None:
        alike = [name] if name in self.given else self._keys.get(likeness(name), [])
        return alike[0] if len(alike) == 1 else None

    def range_of(self, spelling: Spelling) -> str | None:
        """The declared name of exactly this."""
        return self.find(spelling.name()) or self.find("_".join([spelling.stem, *spelling.texts()]))

    def axes(self, factor: Token) -> int | None:
        """How many axes a lone letter's key, its bold type or its place in a norm gives it."""
        if (base := bare(factor)).type not in ("NAME", "accent"):
            return None
        letter, stem = letter_of(base), self.spelling(base, []).stem
        known = self.given.get(self.find(stem) or "")
        is_small = stem[0].islower() and signature(base) in self.survey.vectors
        return known or (1 + stem[0].isupper() if letter.style == "bold" or is_small else None)

    def spelling(self, base: Token, scripts: list[Token]) -> Spelling:
        first, last, accents, others = base, base, "", []
        label: tuple[Token, ...] = ()
        places: tuple[Token, ...] = ()
        while base.type == "accent":
            accent, (base, earlier) = base, scripted(bare(base.children[1]))
            accents, scripts = f"_{accent.children[0].value}{accents}", [*earlier, *scripts]
            if base.type not in ("NAME", "accent") or any(mark(s) != "_" for s in earlier):
                fail([accent], "An accent belongs on a letter.", "Write its meaning.")
        stem = base.value + accents
        for script in scripts:
            inner = bare(script.children[-1])
            if mark(script) in ("prime", "star"):
                stem += f"_{mark(script)}"
            elif mark(script) == "_" and not places:
                places = self.places(inner, stem)
            elif mark(script) == "^" and not label and self._is_label(inner, stem):
                label = tuple(items(inner))
            else:
                others.append(script)
                continue
            last = max(last, script, key=lambda part: part.span.end)
        return Spelling(stem, label, places, others, between(first, last))

    def places(self, subscript: Token, stem: str = "") -> tuple[Token, ...]:
        """The i and j of A_{ij} or A_{i,j}, and the 1 and 2 of a matrix's A_{12}."""
        found = items(subscript) if subscript.type == "group" else [subscript]
        if len(found) == 1 and subscript.type == "product":
            found = list(subscript.children)
            if found[0].type == "NUMBER" and found[0].value != "1" and self.is_bound(*found):
                ambiguous([subscript], f"{found[0].value}, {shown(found[1:])}", "the terms out")
        is_table = stem[:1].isupper() or stem in self.survey.tables
        axes = self.given.get(self.find(stem) or "") or 1 + is_table
        if axes == 2 and re.fullmatch(r"\d\d", subscript.value):
            found = [subscript.to("NUMBER", digit) for digit in subscript.value]
        if any(part.type == "product" for place in found for part in place.children):
            fail([subscript], "Cannot read this subscript.", "Put commas between its indices.")
        return tuple(map(bare, found))

    def is_bound(self, *parts: Token) -> bool:
        return any(letter in self.bound for letter in letters(*parts))

    def _is_label(self, raised: Token, stem: str) -> bool:
        """Whether this is the (k) of x^{(k)}, which numbers a variable."""
        if opening(raised) != "(" or (stem == "e" and not self.find(stem)):
            return False
        first, *others = items(raised)
        if first.type == "sum" and self.is_bound(first):
            return True
        has_range = self.find(first.value) and first.value not in self.bound
        return not others and first.type in ("NAME", "NUMBER") and not has_range

    def read(self, base: Token, spelling: Spelling, read: Callable[[Token], Node]) -> Node:
        letter, places = letter_of(base), (*spelling.label, *spelling.places)
        whole = base._replace(span=spelling.span)
        if not places and spelling.stem in self.bound:
            return tree.name(spelling.stem, whole.span)
        self._refuse_word(letter)
        stem, name = self.find(spelling.stem) or spelling.stem, self.range_of(spelling)
        if not name and (constant := self._constant(letter, spelling, read)):
            return constant.at(whole.span)
        name, is_bound = name or spelling.name(), self.is_bound(*places)
        font = letter.style if letter.style in ("bold", "script") else ""
        self._register(name, (spelling.stem, len(spelling.label), spelling.texts(), font), whole)
        self._register(f"{stem} ", font == "script", whole)
        is_own = not places or (not is_bound and self._is_own_name(base, places))
        if not is_own:
            stem, places = self._with_labels(stem, places)
            self._refuse_other_vector(base, spelling, is_bound)
        self._refuse_iterate(base, spelling)
        self._uses.append((spelling, whole, is_bound))
        if font == "bold" and self.survey.has_arrays and (is_bound or is_own):
            axes = 1 + stem[0].isupper() + len(places) * is_bound
            self.declared.setdefault(name if is_own else stem, Declared(likely=axes))
        if is_own:
            return tree.name(name, whole.span)
        found = [tree.name(p.value, p.span) if p.type == "NAME" else read(p) for p in places]
        return Node("subscript", (tree.name(stem, base.span), *found), name, whole.span)

    def _is_own_name(self, base: Token, places: Sequence[Token]) -> bool:
        r"""Whether this is no entry: x_{\max}, x_{-1}, x_0 beside x, or the x_k of ‖x − x_k‖."""
        first, survey = places[0], self.survey
        if any(p.style == "upright" or p.type in ("FUNCTION", "CONSTANT") for p in places):
            return True
        if first.value == "0" and not places[1:]:
            return signature(base) in survey.unbracketed
        is_step = any(letter not in survey.sizes for letter in letters(*places))
        is_point = is_step and signature(base) in survey.vectors and survey.is_vector(base)
        return _text(first).startswith("minus") or (is_point and letter_of(base).value.islower())

    def _with_labels(self, stem: str, places: tuple[Token, ...]) -> tuple[str, tuple[Token, ...]]:
        """In a function, a j that nothing binds makes x_j^{(i)} the entry i of the vector x_j."""
        free = [p for p in places if p.type == "NAME" and p.value not in self.survey.sizes]
        if not (self.in_function and self.is_bound(*places)):
            known = {*self.declared, *filter(self.given.get, self.given)}
            free = [p for p in free if f"{stem}_{p.value}" in known]
        if len(free) != 1 or not places[1:]:
            return stem, places
        self.declared.setdefault(stem, Declared(()))  # So that no matrix has this name too.
        self.declared.setdefault(
            stem := f"{stem}_{free[0].value}", Declared(likely=len(places) - 1)
        )
        return stem, tuple(p for p in places if p is not free[0])

    def _refuse_other_vector(self, base: Token, spelling: Spelling, is_bound: bool) -> None:
        is_row = spelling.stem[0].isupper() and (is_bound or bool(spelling.places[1:]))
        is_vector = signature(base) in self.survey.vectors and self.survey.is_vector(base)
        if is_vector and not is_row and not self.range_of(spelling):
            problem = f"This may be an entry of {spelling.stem}, or another vector."
            tree.refuse(problem, spelling.span, "Give another vector a letter of its own.")

    def _refuse_iterate(self, base: Token, spelling: Spelling) -> None:
        """In ‖x − x^k‖, the k most likely counts steps."""
        is_vector = self.survey.is_vector(base) and spelling.stem.islower()
        for script in spelling.others if is_vector and not spelling.places else ():
            raised = bare(script.children[-1])
            is_step = raised.value in ("0", "1") or not all(map(self.find, letters(raised)))
            if is_step and mark(script) == "^" and not self.survey.may_transpose(script):
                stem, step = shown([base]), shown([raised])
                ambiguous([base, script], f"{stem}_{{{step}}} for a point", f"({stem})^{{{step}}}")

    def _constant(
        self, letter: Token, spelling: Spelling, read: Callable[[Token], Node]
    ) -> Node | None:
        is_bold, lengths = letter.style == "bold", spelling.places
        if spelling.stem == "I" and not self.find("I") and not spelling.label and not lengths[1:]:
            sized = all(p.type == "NUMBER" or not self.is_bound(p) for p in lengths)
            if self.survey.has_arrays and sized:
                return Node("eye", tuple(map(read, lengths)))
        if spelling.name() in ("e", "pi") and not is_bold:
            return tree.E if spelling.stem == "e" else tree.PI
        if spelling.name() in ("E", "Pi") and not self.survey.has_arrays:
            fail([letter], f"{spelling.stem} has no range.", "Give it one, or rename it.")
        return None

    def _register(self, name: str, spelling: object, part: Token) -> None:
        earlier, text = self._spellings.setdefault(name, (spelling, str(part.span)))
        if earlier != spelling:
            both = f"{text} and {part.span}" if text != str(part.span) else f"two fonts of {text}"
            advice = f"Both would be {name.strip()}. Give each a name of its own."
            fail([part], f"The formula has both {both}.".replace("both two", "two"), advice)

    def _refuse_word(self, letter: Token) -> None:
        run = self.survey.words.get(letter.span.start, [])
        if not all(self.find(part.value) for part in run):
            word = "".join(letters(*run))
            ambiguous(
                run, f"\\{word}" if word in LETTERS else rf"\mathrm{{{word}}}", " ".join(word)
            )
        if letter.style == "upright" and letter.value in ("d", "i") and not self.find(letter.value):
            problem = "An upright d marks a differential, and an upright i is imaginary."
            fail([letter], problem, "For a variable, write the plain letter.")
        if str(letter.span).startswith(r"\operatorname") and not self.find(letter.value):
            fail([letter], f"Unknown function {letter.value}.", "Write its definition.")

    def refuse_clashes(self) -> None:
        """Refuse a letter that is used in two ways."""
        uses = self._uses
        whole = {s.stem for s, _, _ in uses if not s.label and not s.places}
        labelled = {s.stem for s, _, bound in uses if s.label and bound}
        indexed = {s.stem for s, _, bound in uses if bound and not s.label}
        for spelling, part, is_bound in uses:
            stem, is_part = spelling.stem, bool(spelling.label or spelling.places)
            for label in spelling.label:
                if label.value in whole and not is_bound:
                    power, name = f"^{{{label.value}}}", f"_{{{label.value}}}"
                    ambiguous([label], f"{power} for a power", f"{name} for a name")
            if is_part and stem in (indexed if spelling.label else labelled):
                fail([part], f"{stem} is numbered both above and below.", "Keep to one way.")
            if stem.endswith("_bar") and stem[:-4] in indexed | labelled and not self.find(stem):
                mean = rf"\frac{{1}}{{n}} \sum_j {stem[:-4]}_j for the mean"
                ambiguous([part], mean, f"a range for {stem}")
