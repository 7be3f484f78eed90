"""Formulas in numbers alone, which need no shapes inferred."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from axioms.kernel.statements import Formula
from axioms.kernel.terms import Term
from axioms.syntax import meanings
from axioms.syntax.notations import read_value, refusing_depth
from axioms.syntax.scopes import names_in, refuse_deep, refuse_unknown, resolved
from axioms.syntax.symbols import Symbols
from axioms.syntax.tree import Context, Node, Span, refuse


class Source(NamedTuple):
    """What a formula keeps for messages: its text, if it had one, and each subterm's place."""

    text: str
    spans: Mapping[Term, Span]


@refusing_depth()
def formula_of(root: Node, names: Collection[str] | None = None, *, claim: bool = False) -> Formula:
    """With `claim`, the term that is 1 where a condition holds. No other `names` may occur."""
    refuse_deep(root)
    plain = resolved(root)
    if names is not None:
        refuse_unknown([plain], names)
    symbols = Symbols(dict.fromkeys(names_in(plain), 0), {}, (), 1)
    value = meanings.checked(symbols.state, plain, claim=claim)
    symbols.settle(0)
    symbols.state.longest_written = math.inf
    if (written := value.at()).indexed:
        refuse("This needs a formula in numbers, and has an array.", root.span)
    return Formula(written, Source(root.span.text if root.span else "", symbols.state.spans))


@refusing_depth()
def parse(
    given: Any,
    names: Collection[str] | None = None,
    functions: Collection[str] = (),
    *,
    claim: bool = False,
) -> Formula:
    """A formula in any notation. `functions` are uninterpreted ones."""
    context = Context(dict.fromkeys(names or ()), claim, functions=tuple(functions))
    return formula_of(read_value(given, context).tree, names, claim=claim)
