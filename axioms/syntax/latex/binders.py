"""What the limits of a sum, a product or a maximum say: the indices, their ends and a guard."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from axioms.syntax import tree
from axioms.syntax.latex.parsing import (
    ambiguous,
    contents,
    fail,
    indices,
    items,
    letters,
    limits,
    opening,
    scripted,
    shown,
)
from axioms.syntax.latex.reader import Reader
from axioms.syntax.latex.survey import loose
from axioms.syntax.latex.tokens import Token
from axioms.syntax.tree import NOTHING, Node

_ONE = tree.number(1)


@dataclass
class Run:
    """An index and its ends, which are NOTHING if it runs over all of an axis."""

    index: str
    low: Node = NOTHING
    high: Node = NOTHING


def counted(reader: Reader, listed: Sequence[Token]) -> tuple[Node, Node] | None:
    """The ends of 1, …, n, of 1, 2, …, n or of 0, 1."""
    dotted = len(listed) > 2 and listed[-2].type == "DOTS"
    start = listed[:-2] if dotted else listed
    if not dotted or start[1:]:
        if not all(part.type == "NUMBER" and part.value.isdecimal() for part in start):
            return None
        if any(int(part.value) != k for k, part in enumerate(start, int(start[0].value))):
            return None
    return reader.value(listed[0]), reader.value(listed[-1])


def take_run(reader: Reader, clauses: list[Token]) -> Run | None:
    """Remove "i = 1, …, n", "i ∈ [n]" or "i ∈ {1, …, n}" from the front of a list."""
    if clauses[0].type != "relation" or len(clauses[0].children) != 3:
        return None
    index, sign, right = clauses[0].children
    dots = next((at for at, part in enumerate(clauses[:4]) if part.type == "DOTS"), 0)
    ends, taken = None, 1
    if sign.value == "==" and dots:
        ends, taken = counted(reader, [right, *clauses[1 : dots + 2]]), dots + 2
    elif sign.value == "in" and opening(right) == "{":
        ends = counted(reader, contents(right))
    elif sign.value == "in" and opening(right) == "[" and len(items(right)) == 1:
        ends = _ONE, reader.value(contents(right)[0])
    if index.type != "NAME" or not ends:
        return None
    del clauses[:taken]
    return Run(index.value, *ends)


class Limits:
    """The runs of one operator, outermost first, and the conditions on them."""

    def __init__(self, reader: Reader, operator: Token, body: Sequence[Token]) -> None:
        self.reader, self.operator, self.used = reader, operator, indices(*body)
        self.runs: list[Run] = []
        self.guards: list[Token] = []
        below, above = limits(scripted(operator)[1])
        clauses = items(below) if below and below.type == "group" else [below] if below else []
        waiting: list[str] = []  # The i of i, j = 1.
        while clauses:
            if run := take_run(reader, clauses):
                found = [run]
            elif (clause := clauses.pop(0)).type in ("NAME", "product"):
                row = clause.children or [clause]
                waiting += [t.value if t.type == "NAME" else self._refuse() for t in row]
                continue
            else:
                found = self._relation(clause, waiting, above is not None)
            if found:
                self.runs += [Run(index, found[0].low, found[0].high) for index in waiting] + found
                waiting = []
        self.runs += map(Run, waiting if below else self._implied(body))
        self._close(above)

    def _refuse(self) -> NoReturn:
        fail([self.operator], "Cannot read these limits.", r"Write them as in \sum_{i=1}^{n}.")

    def _implied(self, body: Sequence[Token]) -> list[str]:
        found = [i for i in self.used if i in loose(*body) and i not in self.reader.names.bound]
        return found if len(found) == 1 else self._refuse()

    def _relation(self, clause: Token, waiting: list[str], has_top: bool) -> list[Run]:
        """The runs of i = 1, of 1 ≤ i < j ≤ n or of j ≠ i. What else it says is a guard."""
        if clause.type != "relation":
            self._refuse()
        operands, signs = list(clause.children[::2]), [s.value for s in clause.children[1::2]]
        known = {*self.reader.names.bound, *waiting, *(run.index for run in self.runs)}
        first, last, value = operands[0], operands[-1], self.reader.value
        if signs == ["=="] and first.type == "NAME" and first.value not in waiting:
            return [Run(first.value, value(last))]
        if {*signs} <= {"<", "<="} and all(t.type == "NAME" for t in operands[1:-1]):
            inner = operands[1:-1]
            if signs[1:] and not has_top and not known.intersection(letters(*inner)):
                if inner[1:]:
                    self.guards.append(clause._replace(children=clause.children[2:-2]))
                low = value(first) + 1 if signs[0] == "<" else value(first)
                high = value(last) - 1 if signs[-1] == "<" else value(last)
                return [Run(part.value, low, high) for part in inner]
        new = [t.value for t in operands if t.type == "NAME" and t.value not in known]
        if "in" in signs:
            self._refuse()
        whole = self.reader.clause_at(self.operator)
        if waiting or self.runs:
            new = []
        elif new[1:]:
            new = [i for i in new if i in self.used and i not in loose(whole)]
            if new[1:] and ord(max(new)[0]) - ord(min(new)[0]) > len(new):
                ambiguous(
                    [self.operator],
                    f"_{{{', '.join(new)} : {shown([clause])}}} for each",
                    f"_{{{new[0]} : {shown([clause])}}} for one",
                )
        is_top = signs in (["<"], ["<="]) and new == [first.value] and not has_top
        if is_top and first.value in self.used and not {*known, *indices(whole)} & {*letters(last)}:
            return [Run(first.value, _ONE, value(last) - 1 if signs == ["<"] else value(last))]
        self.guards.append(clause)
        return [Run(index) for index in new]

    def _close(self, above: Token | None) -> None:
        """Give each run its upper end. A bare sum beside a bare n has n terms."""
        names = self.reader.names
        unsized = [run for run in self.runs if run.high is NOTHING]
        if not self.runs or (above and not unsized):
            self._refuse()
        top = self.reader.value(above) if above else NOTHING
        counts = {"n", "N"} & names.survey.counts.keys() - names.survey.sizes - names.given.keys()
        if not above and unsized and (counts := counts - {*self.used}):
            self.reader.counted.update(run.index for run in unsized)
            if len(counts) > 1 or unsized[1:] or {*names.bound} & self.reader.counted:
                problem = f"It is not clear whether {min(counts)} counts these terms."
                fail([self.operator], problem, r"Write the limits, as in \sum_{i=1}^{n}.")
            top = tree.name(min(counts), self.operator.span)
        for run in unsized:
            if top is not NOTHING:
                run.low, run.high = _ONE if run.low is NOTHING else run.low, top
            elif run.low is not NOTHING:
                if (run.low.op, run.low.value) != ("number", 1):
                    self._refuse()
                run.low = NOTHING
