"""What a wording writes with: it words the steps below it, and names what it must refer to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from axioms.kernel.arrays import at
from axioms.kernel.checker import Derivation
from axioms.kernel.goals import About, Goal, Sequent, Sign
from axioms.kernel.intervals import Interval, meet
from axioms.kernel.regions import Region
from axioms.kernel.signs import Signs
from axioms.kernel.statements import Statement
from axioms.kernel.terms import Term
from axioms.output.phrases import counted
from axioms.printing.parts import length
from axioms.printing.typeset import RELATION
from axioms.prose.layout import given, listed, sentences
from axioms.prose.names import NAMELESS, Name
from axioms.prose.registry import GOALS, WORDINGS, discover, for_kind
from axioms.prose.steps import Step, implies, is_routine, theorems, tools
from axioms.prose.terms.forms import oriented
from axioms.prose.vocabulary import Vocabulary, fits

DEEPEST, _LONGEST_ASIDE = 40, 20  # In levels, and in steps.
_AS_A_FUNCTION = "as a function of"
FUNCTION_LETTERS, VARIABLE_LETTERS = "hkφχηθξ", "uvtsrqz"


def likewise(steps: Sequence[Step]) -> str:
    """For the rest of a list that is too long to print."""
    used = listed(["algebra", *tools(*steps), *theorems(*steps)])
    return f"the certificate treats the other {len(steps)} likewise, by {used}."


class Pen(Vocabulary):
    """`region` is that of the goal in hand. Steps below `deepest` are only counted."""

    def __init__(self, statement: Statement, deepest: int = DEEPEST) -> None:
        super().__init__()
        discover()
        self.statement, self._levels = statement, deepest
        self.spare = deepest  # How many levels the proof has not needed.
        self.threshold = "g"  # The function of P2.
        self.parameters: frozenset[str] = frozenset()
        self._region = self._known = Region({})  # The second is what the reader was told.
        self._names: dict[Term, Name] = {}
        self._proved: list[Goal] = []
        self._remarks: set[str] = set()
        self._letters: dict[object, str] = {}

    @property
    def region(self) -> Region:
        return self._region

    @region.setter
    def region(self, region: Region) -> None:
        """The reader has been told that we work here."""
        self._region = self._known = region

    @contextmanager
    def knowing(self, ranges: Mapping[str, Interval]) -> Iterator[None]:
        """Within the block, the reader has been told the ranges of these new variables."""
        before, self._known = self._known, self._known.extended(ranges)
        try:
            yield
        finally:
            self._known = before

    def call(self, term: Term, name: Name) -> Name:
        """Use this name for the term, and for minus the term, wherever a goal has no other."""
        self._names = {**self._names, -term: -name, term: name}
        return name

    def name_of(self, term: Term | None) -> Name:
        return self._names.get(term, NAMELESS) if term else NAMELESS

    def function(self, term: Term, like: Name = NAMELESS) -> Name:
        """A new letter for a term whose formula the reader is about to see."""
        letter, single = self.fresh(FUNCTION_LETTERS), len(term.names) == 1 and not term.indexed
        return Name(letter, True, single, like.negated, told=term, scale=like.scale)

    def letter_for(self, thing: object, letters: str) -> str:
        """The same letter whenever the thing comes up."""
        if thing not in self._letters:
            self._letters[thing] = self.fresh(letters)
        return self._letters[thing]

    def term_at(self, whole: Term, places: Sequence[Term]) -> Term:
        """A term of nested sums. From now on it is printed as the user wrote it."""
        for place in places:
            self.idiom.open(place)
            whole = at(whole, place)
        return whole

    def once(self, remark: str) -> bool:
        """Whether this is the first time that the proof has occasion for the remark."""
        first = remark not in self._remarks
        self._remarks.add(remark)
        return first

    def has_shown(self, goal: Goal) -> bool:
        return any(implies(earlier, goal) for earlier in self._proved)

    def prove(
        self, step: Step, name: Name = NAMELESS, *, stated: bool = False, levels: int = DEEPEST
    ) -> str:
        """The step's sentences. They begin with what its region adds, unless that was `stated`.

        Arguments more than so many `levels` down are only counted.
        """
        goal, region = step.goal, step.goal.region
        term = goal.term if isinstance(goal, About) else None
        name = name or self.name_of(term) or name
        outer = self._region, self._known, self._levels, self._names, self._open
        self._region = region
        names = term.names if term else region.names if isinstance(goal, Sequent) else frozenset()
        added = {} if stated else self.conditions(region, self._known, names)
        indices = (s for s in region.symbols if s.op == "index" and s.value.name.isidentifier())
        self._open = tuple(sorted({*self._open, *indices}, key=lambda index: index.value.name))
        if not stated:
            new = sorted(
                s.value.name for s in region.symbols - self._known.symbols if s.op == "index"
            )
            used = (index for index in new if term and index in term.names)
            added = {index: f"each ${self.variable(index)}$" for index in used} | added
        known = {} if stated else self._known.box
        box = {key: meet(own, known.get(key, own)) for key, own in region.box.items()}
        self._known = region.extended(box)
        self._levels = min(self._levels, levels) - 1
        self.spare = min(self.spare, outer[2] - 1)
        try:
            text = self._worded(step, name)
        finally:
            self._region, self._known, self._levels, self._names, self._open = outer
        return text and "".join(given(words, about) for about, words in added.items()) + text

    def _worded(self, step: Step, name: Name) -> str:
        if isinstance(step.goal, About) and not is_routine(step) and self.has_shown(step.goal):
            return f"{self.claim(step.goal, name.telling(step.goal.term))}, as above."
        if step.rule in WORDINGS and (self._levels >= 0 or not step.children):
            text = WORDINGS[step.rule].write(self, step, name)
        else:
            size = counted(sum(1 for _ in step), "step")
            used = listed(["algebra", *tools(step), *theorems(step)])
            text = (
                f"{self.claim(step.goal, name)}: the certificate shows this in {size}, by {used}."
            )
        self._proved.append(step.goal)
        return text

    def anew(
        self, step: Step, last: Step, name: Name, told: Term | None = None, closing: bool = True
    ) -> str:
        """The proof of `last`, which has the term of the `step` in a new variable. Where the named
        function would be differentiated, that is another function, with another letter."""
        text = self.prove(last, name.restricted(told), stated=True)
        closing &= bool(name) and not name.rewritten and _AS_A_FUNCTION in text
        return (
            f"{text} so {self.claim(step.goal, name.telling(step.goal.term))}." if closing else text
        )

    def aside(self, *steps: Step) -> str:
        """The proofs of side conditions, but for those that are routine or were given above."""
        texts = []
        for step in steps:
            if is_routine(step) or self.has_shown(step.goal):
                continue
            if isinstance(step.goal, Sign) and is_routine(step, "polynomial", "lemmas"):
                # Its cases and lemmas only lead up to what Z3 decides.
                step = Derivation(step.goal, "polynomial", ())
            long = isinstance(step.goal, Sign) and sum(1 for _ in step) > _LONGEST_ASIDE
            texts.append(self.prove(step, levels=0 if long else DEEPEST))
        return sentences(*texts)

    def claim(self, goal: Goal, name: Name = NAMELESS) -> str:
        """The goal as a clause."""
        say = for_kind(GOALS, goal)
        name = name or self.name_of(goal.term if isinstance(goal, About) else None) or name
        return say(self, goal, name) if say else "a condition holds"

    def subject(self, name: Name, term: Term) -> str:
        """The name, or else the formula."""
        if name and (name.is_function or name.spelled):
            return f"${name}$"
        return (
            f"${self.equation(name, term)}$" if name or fits(term) else "a term too long to print"
        )

    def equation(self, name: Name, term: Term, form: Term | None = None) -> str:
        """ "f′ = 2x", less what the reader has seen. `form` is another form of the right side."""
        if name and not form and (name.told is term or not fits(term)):
            return str(name)
        shown = self(form or oriented(name.value(term), self.region))
        return f"{name} = {shown}" if name else shown

    def relation(self, name: Name, signs: Signs) -> str:
        return f"{RELATION[name.signs(signs)]} 0"

    def named(self, name: Name, term: Term) -> tuple[str, Name]:
        """A letter that can be differentiated or applied, and the sentence that brings it in."""
        if name.is_function:
            return "", name
        if name.rewritten:
            new = self.function(term, name)
            meaning = f"= {self(name.value(term))}$," if fits(term) else f"$ be ${name}$"
            letters = listed(f"${self.variable(each)}$" for each in self.in_order(term.names))
            return f"let ${new} {meaning} {_AS_A_FUNCTION} {letters}.", new
        if len(name.letter) == 1:
            return "", replace(name, is_function=True, single=len(term.names) == 1)
        new = self.function(term, name)
        if not name and not fits(term):
            return f"let ${new}$ be this term, which is too long to print.", new
        return f"let ${new} = {name if name.spelled else self.equation(name, term)}$.", new

    def shown(self, name: Name, term: Term) -> tuple[str, Name]:
        """A sentence with the formula for a name, unless the reader has it."""
        if (
            not name
            or name.told is term
            or not fits(term)
            or (name.spelled and (name.is_function or length(term) > 80))
        ):
            return "", name
        return f"${self.equation(name, term)}$.", replace(name, told=term, piece=False)
