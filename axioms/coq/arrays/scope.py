"""What Coq's context holds at one place in a proof about arrays."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import count

from axioms.coq.arrays.terms import ArrayNotation, ends
from axioms.coq.script import Script
from axioms.coq.terms import RELATIONS, Declined
from axioms.kernel import arrays
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.regions import Fact, Region
from axioms.kernel.signs import NONNEGATIVE, Signs
from axioms.kernel.terms import Term, tidy


class ArrayScript(Script):
    """The scalar lemmas come first, each once, and then the steps that use them."""

    def __init__(self) -> None:
        super().__init__(())
        self.libraries.add("Sums")
        self.lemmas: dict[object, tuple[str, Script]] = {}
        self._numbers = count(1)

    def name(self, letter: str) -> str:
        return f"{letter}{next(self._numbers)}"

    def text(self, definitions: dict[str, str]) -> list[str]:
        steps = super().text(definitions)
        used = set(re.findall(r"\bL\d+", " ".join(steps)))
        scripts = [script for name, script in self.lemmas.values() if name in used]
        lemmas = [line for script in scripts for line in script.text(definitions)]
        return [*lemmas, "Import OfArrays.", *steps]


@dataclass(frozen=True)
class Symbol:
    """A variable, a size, an index or an array: its text, the proof that it stays in its range or
    on its axis, and the proof of how it moves. For an array those proofs take an entry's places."""

    text: str
    range: Interval = REALS
    ranged: str = "I"
    motion: str = ""
    ends: tuple[str, ...] = ()  # Its values at the ends of the theorem's segment.
    structure: str = ""  # The proof that a matrix has its structure.


def range_text(interval: Interval) -> str:
    pairs = (f"({RELATIONS[s]}, {end.value.p} # {end.value.q})" for s, end in ends(interval))
    return f"[{'; '.join(pairs)}]"


@dataclass
class Scope:
    """`facts` are the signs of tidy terms, with their proofs.

    The `moving` symbols are functions of the `point`, which is one of three on a segment. Proofs
    may mention it too. While `on_segment`, Coq's goal is about all three, and the point is unbound.
    """

    script: ArrayScript
    symbols: dict[str, Symbol] = field(default_factory=dict)
    facts: dict[Fact, str] = field(default_factory=dict)
    moving: frozenset[str] = frozenset()
    on_segment: bool = False
    point: str = "p"
    weight: str = "w"
    shown: dict[object, str] = field(default_factory=dict)  # What need not be shown again.

    def copy(self) -> Scope:
        return replace(self, symbols={**self.symbols}, facts={**self.facts}, shown={**self.shown})

    def having(self, name: str, symbol: Symbol, *, moves: bool = False) -> Scope:
        scope = replace(self.copy(), moving=self.moving - {name} | ({name} if moves else set()))
        scope.shown = {} if name in self.symbols else scope.shown
        scope.symbols[name] = symbol
        return scope

    def write(self, line: str) -> None:
        if line:
            self.script.write("{}", line)

    def apply(self, *words: str, holes: int = 1) -> None:
        self.write(f"refine ({' '.join([*words, *'_' * holes])}).")

    @property
    def notation(self) -> ArrayNotation:
        notation = ArrayNotation(())
        notation.names = {name: symbol.text for name, symbol in self.symbols.items()}
        return notation

    def __call__(self, term: Term) -> str:
        return self.notation.argument(term)

    def whole(self, term: Term) -> str:
        return self.notation.whole(term)

    def holds(self, term: Term, signs: Signs) -> str:
        return f"holds {RELATIONS[signs]} {self(term)} 0"

    def terms(self, binder: Term) -> str:
        """The length of a binder or a table, and its body as a function of the index."""
        return f"{self.whole(binder.args[0])} {self.notation.function(binder)}"

    def anywhere(self, text: str, *more: str) -> str:
        """A term or a proof, as a function of the point."""
        return f"(fun {' '.join([f'({self.point} : point)', *more])} => {text})"

    def path(self, term: Term) -> str:
        return self.anywhere(self(term))

    def at_any_point(self) -> Scope:
        self.write(f"intros {self.point}.")
        return replace(self.copy(), on_segment=False)

    def claim(self, text: str) -> tuple[str, Scope]:
        """Open a claim about each point. Returns its proof, and the scope in which to give that."""
        name = self.script.name("H")
        if not self.on_segment:
            self.write(f"assert ({name} : {text}).")
            return name, self.copy()
        self.write(f"assert ({name} : forall {self.point} : point, {text}).")
        return f"({name} {self.point})", self.at_any_point()

    def new_index(self, length: Term) -> Term:
        return arrays.index(self.script.name("#i"), length)

    def with_index(self, index: Term, text: str, placed: str = "") -> Scope:
        return self.having(index.value.name, Symbol(text, ranged=placed))

    def opened(self, index: Term) -> Scope:
        """The goal is `each`, and becomes its claim for this index."""
        name, placed = self.script.name("i"), self.script.name("H")
        self.write(f"intros {name} {placed}.")
        return self.with_index(index, name, placed)

    def long(self, length: Term) -> str:
        """The proof that an axis is not empty."""
        if not Region({}, (), length.symbols).signs(tidy(length) - 1) <= NONNEGATIVE:
            raise Declined("The length of an axis rests on a condition.")
        return "ltac:(lia)"
