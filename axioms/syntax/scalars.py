"""Formulas in numbers alone, which need no shapes inferred."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from axioms.kernel.terms import Term, var
from axioms.syntax import meanings
from axioms.syntax.elaboration import Elaboration, Value
from axioms.syntax.scopes import refuse_deep, resolved
from axioms.syntax.tree import Node, Span, refuse


class Source(NamedTuple):
    """What a formula keeps for messages: its text, if it had one, and each subterm's place."""

    text: str
    spans: Mapping[Term, Span]


def term_of(root: Node, *, claim: bool = False) -> tuple[Term, Source]:
    """The term as written. With `claim` it is the one that is 1 where a condition holds."""

    def leaf(at: Node) -> Value:
        if at.op == "data":
            refuse("This needs a formula in numbers, and has an array.", at.span)
        return Value((), lambda: var(at.value))

    refuse_deep(root)
    state = Elaboration(leaf, 1, longest_written=float("inf"))
    value = meanings.checked(state, resolved(root), claim=claim)
    state.lengths.reach()
    state.lengths.settle({}, ())
    return value.at(), Source(root.span.text if root.span else "", state.spans)
