"""What is known while one formula is read, and how a phrase's reader asks for its parts."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from axioms.kernel.arrays import STRUCTURES
from axioms.syntax import tree
from axioms.syntax.latex.names import Names
from axioms.syntax.latex.parsing import items, letters, walk
from axioms.syntax.latex.tokens import Token
from axioms.syntax.tree import Context, Declared, Node


class Reader(ABC):
    def __init__(self, root: Token, context: Context) -> None:
        self.names, self.given = Names(root, context.names), context.condition
        self.definitions: dict[str, Token | None] = {}  # None while it is being read.
        self.counted: set[str] = set()  # The indices that run to an n which no limit names.
        self._defined: dict[tuple[str, ...], Node] = {}
        self.clauses, self._is_claim = items(root), context.claim or context.condition

    def may_be_heading(self, part: Token) -> bool:
        return not self._is_claim and part.span.start == self.clauses[0].span.start

    def clause_at(self, part: Token) -> Token:
        start = part.span.start
        return next((c for c in self.clauses if c.span.start <= start < c.span.end), part)

    def declare(self, node: Node, declared: Declared) -> None:
        r"""In x_i \in \mathbb{R}^d, with an i that is summed over, x has a row for each i."""
        name, shape = node.value, declared.shape or ()
        places = [place for place in node.args[1:] if place.value in self.names.survey.indices]
        if places:
            if declared.structure:
                tree.refuse("Only a name can be a symmetric matrix.", node.span)
            name, shape = node.args[0].value, (None,) * len(node.args[1:]) + shape
        known = self.names.declared.get(name, Declared())
        if known.shape is not None and known.shape != shape and None not in (*known.shape, *shape):
            tree.refuse(f"{name} is given two shapes.", node.span, "Keep one.")
        shape = known.shape if known.shape and None in shape else shape
        structure = max(known.structure, declared.structure, key=STRUCTURES.index)
        self.names.declared[name] = replace(known, shape=shape, structure=structure)

    def is_matrix(self, node: Node) -> bool:
        """Whether a term of it ends in a capital, a declared matrix or a transpose."""
        if node.op in ("add", "negative", "juxtapose", "power", "binder"):
            parts = {"juxtapose": node.args[-1:], "add": node.args}.get(node.op, node.args[:1])
            return any(map(self.is_matrix, parts))
        if node.op in ("name", "subscript"):
            axes = self.names.given.get(node.value)
            return axes == 2 if axes else bool(node.value[0].isupper())
        return node.op in ("eye", "diag", "transpose")

    def is_determinant(self, bracket: Token, bars: Node) -> bool:
        r"""Whether the bars of \log|X| hold a matrix: one that is bold, declared or used as one."""
        survey, named = self.names.survey, [t for t in walk(bracket) if t.type == "NAME"]
        recurs = any(t.value[0].isupper() and survey.counts[t.value] > 1 for t in named)
        is_shown = recurs or "I" in letters(bracket) or 2 in map(self.names.axes, named)
        is_entry = bars.args[0].op == "subscript"
        has_arrays = survey.has_arrays or any(self.names.given.values())
        return has_arrays and is_shown and not is_entry and self.is_matrix(bars.args[0])

    @abstractmethod
    def value(self, part: Token) -> Node: ...

    @abstractmethod
    def condition(self, part: Token) -> Node: ...

    @abstractmethod
    def indicator(self, clauses: Sequence[Token]) -> Node:
        """1 where all the clauses hold, and 0 elsewhere."""

    @abstractmethod
    def factor(self, base: Token, scripts: list[Token], *, followed: bool = False) -> Node:
        """A base with its scripts. It is `followed` if another factor stands right after it."""

    @abstractmethod
    def raised(self, node: Node, scripts: list[Token], *, followed: bool = False) -> Node:
        """A value with its entry's place, its power, its factorial or its other marks."""
