"""The symbols of one proof. Terms, points and ranges reach the page here, in the user's terms."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, count

from flint import fmpq

from axioms.atoms.written import minus
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, REALS, End, Interval
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import RELATIONS, ZERO, Signs, flipped
from axioms.kernel.statements import Function
from axioms.kernel.terms import (
    BINDERS,
    Term,
    coefficient,
    node,
    num,
    primitive,
    replace,
    substitute,
    tidy,
    var,
    walk,
)
from axioms.printing import domains
from axioms.printing.conditions import comparison
from axioms.printing.parts import addends_of, length, renamed, split_sign
from axioms.printing.typeset import RELATION, Printed, Printer
from axioms.prose import layout
from axioms.prose.places import Place
from axioms.prose.terms.abbreviations import abbreviated
from axioms.prose.terms.idiom import Idiom

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_INDICES = "ijkl"
_MOST_NODES, _MOST_CHARACTERS = 170, 1100
# The kernel's term, its form for print, its signs if it is a comparison, and if it stays whole.
_Slot = tuple[Term, Term, Signs | None, bool]


def fits(term: Term) -> bool:
    """Whether a reader could still use the formula, once its repeated parts have names."""
    return len(walk(term)) <= _MOST_NODES and length(term) <= _MOST_CHARACTERS


def _is_end(fact: Fact, end: domains.End) -> bool:
    """Whether the fact keeps a variable on the inner side of this irrational end."""
    assert end.cut
    (a, first), (b, second) = primitive(fact[0]), primitive(tidy(end.cut[0]))
    signs = fact[1] if a * b > 0 else flipped(fact[1])
    return first is second and signs - ZERO == end.cut[1] - ZERO


def _compared(shown: Term, signs: Signs) -> Term:
    if shown.op == "within":
        return node("within", (_compared(shown.args[0], signs), *shown.args[1:]))
    return comparison((shown, signs))


class Vocabulary:
    """Calling it gives a term's place in a sentence. It is printed last, when all terms are known.

    `formulas` then has each printed formula beside the kernel's term, for the tests to compare.
    """

    def __init__(self) -> None:
        self.idiom = Idiom()
        self.formulas: list[tuple[Term, Printed]] = []
        self.meanings: dict[Term, Term] = {}
        self.order: list[str] = []  # The variables as people list them.
        self.ends: dict[tuple[str, int], tuple[End, domains.End]] = {}  # See `use_ends`.
        self._region = Region({})
        self._open: tuple[Term, ...] = ()  # The indices in use, which no sum may take for its own.
        self._taken: set[str] = set()  # No letter has two meanings in one proof.
        self._users: set[str] = set()
        self._lasting: dict[str, Term] = {}  # What the kernel's variables are printed as,
        self._scope: dict[str, Term] = {}  # and what some are for the time being.
        self._slots: list[_Slot] = []
        self._indices: dict[_Slot, int] = {}

    def learn(self, written: Term) -> Term:
        """Follow this formula's way of writing from now on. Returns it as it was typed."""
        self.reserve(*written.names)
        return self.idiom.learn(written)

    def reserve(self, *names: str) -> None:
        self._users.update(name.removesuffix("()") for name in names)

    def keep_for_indices(self) -> None:
        self._taken |= set(_INDICES)

    def fresh(self, letters: str) -> str:
        """The first of these letters that means nothing yet."""
        indexed = (letters[0] + str(k).translate(_LOWERED) for k in count(1))
        taken = self._taken | self._users
        letter = next(c for c in chain(letters, indexed) if c not in taken)
        self._taken.add(letter)
        return letter

    def dummies(self, count: int) -> list[str]:
        """Letters for indices that mean nothing outside one sentence."""
        letters = [self.fresh("ijpqab") for _ in range(count)]
        self._taken -= set(letters)
        return letters

    def use_ends(self, function: Function) -> None:
        """The kernel's interval is a little wider than one with an end such as 1/e. Print the
        user's end for the kernel's, wherever the region is cut there."""
        for name, ends in domains.domain(function).ranges.items():
            widened = {**function.box, **function.parameters}[name]
            self.ends |= {(name, k): (widened[k], end) for k, end in enumerate(ends) if end.cut}

    def _own_end(self, name: str, interval: Interval, upper: int) -> tuple[str, bool]:
        """An end of the interval, and whether it is open."""
        end, is_open = interval[upper], interval[2 + upper]
        widened, own = self.ends.get((name, upper), (None, None))
        if own and own.at and end == widened:
            for fact in (fact for fact in self._region.facts if _is_end(fact, own)):
                return self.typed(own.at), is_open or 0 not in fact[1]
        return self.end(name, end), is_open

    def translate(self, meanings: Mapping[str, Term]) -> None:
        """From now on print each of these variables of the kernel as a term in the user's names."""
        self._lasting |= meanings
        self._taken.update(*(term.names for term in meanings.values()))

    def in_order(self, names: Iterable[str]) -> list[str]:
        places = {name: index for index, name in enumerate(self.order)}
        return sorted(names, key=lambda name: (places.get(name, len(places)), name))

    @contextmanager
    def calling(self, letters: Mapping[str, str | Term]) -> Iterator[None]:
        """Within the block, print each of these variables as a letter, or as another term."""
        before = self._scope
        new = {
            n: var(t) if isinstance(t, str) else self._in_users_terms(t) for n, t in letters.items()
        }
        self._scope = {**before, **new}
        try:
            yield
        finally:
            self._scope = before

    def _in_users_terms(self, term: Term) -> Term:
        # A variable that a rule brought in, and that no wording gave a letter.
        for name in sorted(term.names - self._scope.keys() - self._lasting.keys()):
            if not name.removesuffix("()").isidentifier() and name not in self._taken:
                self.translate({name: var(self.fresh("uvtsrqz"))})
        scope = {**self._lasting, **self._scope}
        symbols = (symbol for symbol in term.symbols if symbol.value.name in scope)
        if swaps := {s: renamed(s, scope[s.value.name].value) for s in symbols}:
            term = replace(term, swaps)
        return substitute(term, {n: t for n, t in scope.items() if t is not var(n)})

    def _slot(
        self, term: Term, shown: Term, signs: Signs | None = None, whole: bool = False
    ) -> str:
        """Equal terms get one slot, so that equal phrases are equal strings."""
        if self._open and any(sub.op in BINDERS for sub in walk(shown)) and not shown.axes:
            shown = node("within", (shown, *self._open))
        if (slot := (term, shown, signs, whole)) not in self._indices:
            self._indices[slot] = len(self._slots)
            self._slots.append(slot)
        return f"{layout.SLOT}{self._indices[slot]}{layout.SLOT}"

    def __call__(self, term: Term | fmpq | int) -> str:
        term = self._in_users_terms(term if isinstance(term, Term) else num(term))
        if term.op == "list":
            return self.typed(self._shown_list(term))
        return self._slot(term, self.idiom.shown(term)) if fits(term) else "⋯"

    def _shown_list(self, term: Term) -> Term:
        if term.op != "list":
            return self.idiom.shown(term)
        return node("list", tuple(map(self._shown_list, term.args)))

    def operand(self, term: Term) -> str:
        """In brackets if it is a sum or has a sign, so that it can follow "−" or "·"."""
        shown = self.idiom.shown(own) if fits(own := self._in_users_terms(term)) else own
        return f"({self(term)})" if shown.op == "add" or split_sign(shown)[0] else self(term)

    def reduced(self, term: Term) -> str:
        """A positive multiple of the term, with no fractions in it: 1 − w for 1/2 − w/2."""
        term = self._in_users_terms(term)
        term /= self.idiom.content(term)
        return self._slot(term, self.idiom.shown(term)) if fits(term) else "⋯"

    def typed(self, term: Term) -> str:
        """What `learn` returned, or part of it, in full."""
        return self._slot(term, term, whole=True)

    def condition(self, logic: Term) -> str:
        """A typed condition in words, from what `printing.conditions` makes of it."""
        parts = logic.args if logic.op in ("and", "or", "implies") else ()
        texts = [self.condition(part) for part in parts]
        if not parts:
            return f"${self.typed(logic)}$"
        if logic.op == "and":
            plain = (part.op in ("chain", "every") for part in parts)
            return layout.listed(t if p else f"({t})" for t, p in zip(texts, plain, strict=True))
        if logic.op == "or":
            return "either " + ", or ".join(texts)
        return f"if {texts[0]}, then {texts[1]}"

    def _meaning(self, name: str) -> tuple[Term, fmpq]:
        """The user's variable, and how far it is above the kernel's."""
        first, *rest = addends_of(self._in_users_terms(var(name or "_")))
        return first, -rest[0].value if rest else fmpq(0)

    def letter(self, name: str) -> str:
        """The user's name for one of the kernel's variables."""
        return str(self._meaning(name)[0].value)

    def variable(self, name: str) -> str:
        return self.typed(self._meaning(name)[0])

    def value(self, name: str, value: Term | fmpq | int) -> str:
        """The value of the user's variable when the kernel's has this one."""
        value = value if isinstance(value, Term) else num(value)
        return self(value) if value.axes else self(value + self._meaning(name)[1])

    def end(self, name: str, end: End) -> str:
        return "∞" if end is INFINITY else "−∞" if end is MINUS_INFINITY else self.value(name, end)

    def _ordered(self, place: Place) -> list[tuple[str, Term]]:
        return [(name, place[name]) for name in self.in_order(place)]

    def point(self, place: Place) -> str:
        """The coordinates, without brackets."""
        return ", ".join(self.value(name, value) for name, value in self._ordered(place))

    def assignments(self, place: Place) -> str:
        return layout.listed(
            f"${self.variable(n)} = {self.value(n, v)}$" for n, v in self._ordered(place)
        )

    def interval(self, name: str, interval: Interval) -> str:
        (low, after), (high, before) = (self._own_end(name, interval, k) for k in (0, 1))
        return f"{'[('[after]}{low}, {high}{'])'[before]}"

    def range(self, name: str, interval: Interval, letters: str = "") -> str:
        """As in "$0 ≤ w < 1$". `letters` may list several variables that share the range."""
        letters = letters or self.variable(name)
        (low, after), (high, before) = (self._own_end(name, interval, k) for k in (0, 1))
        if interval == REALS:
            return f"${letters} ∈ ℝ$"
        if interval.is_point:
            return f"${letters} = {low}$"
        if interval.high is INFINITY:
            return f"${letters} {'≥>'[after]} {low}$"
        lower = f"{low} {'≤<'[after]} " * (interval.low is not MINUS_INFINITY)
        return f"${lower}{letters} {'≤<'[before]} {high}$"

    def fact(self, term: Term, signs: Signs) -> str:
        """As in "$2x < w + 1$", with nothing taken away on either side."""
        term = self._in_users_terms(term)
        if not fits(term):
            return f"$⋯ {RELATION[signs]} 0$"
        term = term / self.idiom.content(term)
        if all(coefficient(t)[0] < 0 for t in addends_of(term) if t.names):
            term, signs = -term, flipped(signs)
        return f"${self._slot(term, self.idiom.sides(term), signs)}$"

    def compared(self, left: Term, relation: str, right: Term) -> str:
        """With each side as it is."""
        left, right = map(self._in_users_terms, (left, right))
        shown = minus(self.idiom.shown(left), self.idiom.shown(right))
        return f"${self._slot(left - right, shown, RELATIONS[relation])}$"

    def conditions(self, region: Region, known: Region, names: Container[str]) -> dict[str, str]:
        """What holds on a region beyond what is `known`, by variable and then by fact.

        Whether an end is open matters only for these `names`.
        """
        found = {}
        for name in self.in_order(region.box):
            interval, before = region.box[name], known.box.get(name, REALS)
            cut = interval.low > before.low or interval.high < before.high
            opened = interval.low_open > before.low_open or interval.high_open > before.high_open
            if cut or (opened and name in names):
                found[name] = self.range(name, interval)
        for index, (term, signs) in enumerate(region.facts):
            told = [*known.facts, *region.facts[:index]]
            weaker = any(other is term and own < signs for other, own in region.facts)
            ranged = (
                end
                for (n, k), (at, end) in self.ends.items()
                if n in found and region.box[n][k] == at
            )
            weaker |= any(_is_end((term, signs), end) for end in ranged)
            if term.names and not weaker and not {(term, signs), (-term, flipped(signs))} & {*told}:
                found[f"{term.rank} {index}"] = self.fact(term, signs)
        return found

    def lines(self, text: str, *, abbreviate: bool = True, lead: str = "") -> list[layout.Line]:
        """Print the terms in the text. `lead` goes before a formula that begins a paragraph."""
        used = dict.fromkeys(int(index) for index in text.split(layout.SLOT)[1::2])
        short = [i for i in used if abbreviate and not self._slots[i][3] and not self._slots[i][2]]
        shown, meanings = abbreviated(
            [self._slots[i][1] for i in short], lambda: self.fresh("ABCFGJKNRTUVYZ")
        )
        for index, term in zip(short, shown, strict=True):
            self._slots[index] = (self._slots[index][0], term, None, False)
        self.meanings |= meanings
        text = self._defined(text, meanings)
        printer = Printer(self._users | (self._taken - set(_INDICES)))

        def formula(index: int) -> Printed:
            checked, term, signs, _ = self._slots[index]
            printed = printer(_compared(term, signs) if signs else term)
            self.formulas.append((checked, printed))
            return printed

        return layout.lines(text, formula, lead)

    def _defined(self, text: str, meanings: dict[Term, Term]) -> str:
        """Letters for terms in the user's variables come first. Any other ends the sentence in
        which it is first used."""
        early: dict[str, str] = {}
        late: dict[str, tuple[str, frozenset[str]]] = {}
        for letter, term in meanings.items():
            definition = f"${self.typed(letter)} = {self.typed(term)}$"
            if {
                name.removesuffix("()") for name in term.names if "()" not in name
            } <= self._users | early.keys():
                early[letter.value] = definition
            else:
                late[letter.value] = definition, term.names
        parts = re.split(r"(?<=\.)(?=\s|$)", text)
        for index, part in enumerate(parts):
            needed = {
                n for i in part.split(layout.SLOT)[1::2] for n in self._slots[int(i)][1].names
            }
            for name, (_, inner) in reversed(late.items()):
                needed |= inner if name in needed else set()
            if new := [late.pop(name)[0] for name in list(late) if name in needed]:
                parts[index] = f"{part.removesuffix('.')}, where {layout.listed(new)}."
        return layout.sentences(
            f"write {layout.listed(early.values())}." * bool(early), "".join(parts)
        )
