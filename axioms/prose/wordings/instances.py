"""A proof from assumptions about unknown functions: their instances, and what those lead to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from axioms.errors import InvalidCertificate
from axioms.kernel.checker import subgoals
from axioms.kernel.clock import TooLarge
from axioms.kernel.goals import Follows
from axioms.kernel.regions import Region
from axioms.kernel.signs import POSITIVE, ZERO, Signs
from axioms.kernel.statements import Entails
from axioms.kernel.statements.function import comparisons
from axioms.kernel.terms import (
    NOUGHT,
    ONE,
    Term,
    branch,
    coefficient,
    replace,
    substitute,
    tidy,
    var,
    walk,
)
from axioms.printing.parts import call, sides_of
from axioms.printing.typeset import RELATION
from axioms.prose.layout import TAG, items, listed, sentences
from axioms.prose.names import Name
from axioms.prose.pen import Pen
from axioms.prose.places import Place
from axioms.prose.registry import wording
from axioms.prose.steps import Step
from axioms.prose.terms.forms import expanded
from axioms.prose.wordings.entailments import title


@dataclass(frozen=True)
class _Line:
    """A comparison of two terms, and the assumption that it comes from."""

    left: Term
    signs: Signs
    right: Term
    source: str = ""

    @property
    def holds(self) -> Term:
        return branch(self.left - self.right, self.signs, ONE, NOUGHT)

    @property
    def calls(self) -> set[Term]:
        return {t for side in (self.left, self.right) for t in walk(side) if t.op == "call"}

    def shown(self, pen: Pen) -> str:
        return f"{pen(self.left)} {RELATION[self.signs]} {pen(self.right)}"

    def substituted(self, used: Sequence[_Line]) -> _Line:
        """With the left side of each line in `used` replaced by its right side."""
        left, right = (replace(t, {u.left: u.right for u in used}) for t in (self.left, self.right))
        strict = any(0 not in line.signs for line in used)
        return _Line(left, self.signs - ZERO if strict else self.signs, right)


class _Instances:
    """The uses of assumptions in one proof. A value such as min(1, W)/4 gets a letter."""

    def __init__(self, pen: Pen, uses: Sequence[Step]) -> None:
        self._box = uses[0].goal.region.box
        self._closed = [u.goal.hypotheses[u.arguments[0]].holds for u in uses if not u.arguments[1]]
        self._short: dict[Term, Term] = {}
        self.letters: dict[Term, Term] = {}
        values = dict.fromkeys(value for use in uses for value in use.arguments[1])
        for value in sorted(values, key=lambda value: -abs(coefficient(value)[0])):
            scale, atom = coefficient(value)
            if atom.op == "max" and atom not in self._short:
                pen.reserve(letter := pen.fresh("δηκ"))
                self._short[atom], self.letters[var(letter)] = var(letter) / scale, value

    def neat(self, term: Term) -> Term:
        term = replace(term, self._short)
        calls = [t for t in walk(term) if t.op == "call"]
        return replace(term, {t: call(t.value, *map(expanded, t.args)) for t in calls})

    def lines(self, written: Term, place: Place, source: str) -> list[_Line] | None:
        """The comparisons that a condition makes at a place, if it is a conjunction of them."""
        if (found := comparisons(written)) is None:
            return None
        sides = (
            [self.neat(substitute(tidy(t), place)) for t in sides_of(guard)] for guard, _ in found
        )
        return [_Line(a, signs, b, source) for (a, b), (_, signs) in zip(sides, found, strict=True)]

    def confirm(self, conclusion: Term, *facts: Term) -> bool:
        """Whether the kernel, through Z3, confirms a step that the text spells out."""
        conclusion, *known = (replace(t, self.letters) for t in (conclusion, *self._closed, *facts))
        goal = Follows(conclusion, Region(self._box, [(fact, POSITIVE) for fact in known]), ())
        try:
            return conclusion is ONE or not subgoals(goal, ("polynomial",))
        except (InvalidCertificate, TooLarge):
            return False


def _contradiction(pen: Pen, lines: list[_Line], instances: _Instances) -> str:
    """Substitute the bounds, and then the equations, in the comparison with most values in it."""
    *_, main = sorted(lines, key=lambda line: len(line.calls))
    bounds = [line for line in lines if line is not main and line.signs != ZERO]
    equations = [line for line in lines if line is not main and line.signs == ZERO]
    if not bounds or any(line.left.op != "call" for line in (*bounds, *equations)):
        return ""
    middle = main.substituted(bounds)
    last = middle.substituted(equations)
    follows = instances.confirm(middle.holds, *(line.holds for line in (main, *bounds)))
    if not follows or not instances.confirm(branch(last.holds, POSITIVE, NOUGHT, ONE)):
        return ""
    texts, source = [], ""
    for number, line in enumerate(bounds, start=1):
        lead = "and" if line.source == source else f"{'and ' * bool(source)}{line.source} gives"
        texts.append(f"{lead} $${line.shown(pen)}{TAG}{number}$${'.' * (number == len(bounds))}")
        source = line.source
    tags = listed(f"({number})" for number in range(1, len(bounds) + 1))
    sources = listed(dict.fromkeys(line.source for line in equations))
    return sentences(
        *texts,
        f"{main.source} gives $${main.shown(pen)}$$.",
        f"substituting {tags} in this, we get $${middle.shown(pen)}$$.",
        f"by {sources} this reads $${last.shown(pen)}$$, which is absurd." * bool(equations),
        "that is absurd." * (not equations),
        "Z3 confirms each step, and that each point meets the conditions of its assumption.",
    )


def _use(pen: Pen, use: Step, instances: _Instances) -> tuple[str, list[_Line]]:
    """One instance as a sentence, and its comparisons if its conditions are known to hold."""
    statement, (index, values) = pen.statement, use.arguments
    assert isinstance(statement, Entails)
    each, source = statement.assumptions[index], title(statement, index)
    place = dict(zip(each.variables, values, strict=True))
    says, where = statement.assumptions[index].says, statement.assumptions[index].given
    conclusions, conditions = (instances.lines(part, place, source) for part in (says, where))
    if conclusions is None or conditions is None:
        at = (f"${pen.typed(var(v))} = {pen(instances.neat(t))}$" for v, t in place.items())
        return f"we use {source} at {listed(at)}.", []
    said = listed(f"${line.shown(pen)}$" for line in conclusions)
    if instances.confirm(substitute(tidy(where), place)):
        return f"{source} gives {said}.", conclusions
    needed = listed(f"${c.shown(pen)}$" for c in conditions if not instances.confirm(c.holds))
    return f"by {source}, if {needed}, then {said}.", []


@wording("hypothesis", gist="instances of the assumptions")
def hypothesis(pen: Pen, step: Step, name: Name) -> str:
    uses = []
    while step.rule == "hypothesis":
        uses.append(step)
        step = step.children[-1]
    instances = _Instances(pen, uses)
    letters = listed(
        f"${pen(letter)} = {pen(value)}$" for letter, value in instances.letters.items()
    )
    opening = f"put {letters}." * bool(letters)
    told = [_use(pen, use, instances) for use in uses if use.arguments[1]]
    if step.goal.term is NOUGHT and told and all(lines for _, lines in told):
        chain = _contradiction(pen, [line for _, lines in told for line in lines], instances)
        if chain:
            return sentences(opening, chain)
    return sentences(opening, items(text for text, _ in told), pen.prove(step, stated=True))
