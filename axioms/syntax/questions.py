"""A question's parts, each read in its own notation, with their indices resolved."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from axioms.errors import FormulaError, InputError, either
from axioms.syntax import declarations, scopes, tree
from axioms.syntax.notations import is_latex, read, read_value
from axioms.syntax.ranges import Key, name_of, split_list
from axioms.syntax.tree import Context, Declared, Node, Reading, nodes, refuse

MOST_CONDITIONS = 40
_CONDITIONS = ("compare", "and", "or", "not", "all")


@dataclass(frozen=True)
class Question:
    """The trees of a question, and all that is known of their names but the shapes.

    The conditions at the places `implied` came with the notation.
    """

    formula: Node
    conditions: tuple[Node, ...]
    implied: range
    modulus: Node | None
    declared: Mapping[str, Declared]
    sizes: Collection[str]
    wrt: Collection[str]
    origin: int
    claim: bool
    keyed: Collection[str]  # The names that the caller gave ranges.
    count: str = ""  # The name of the one size, which no sum shows.

    @property
    def roots(self) -> list[Node]:
        return [self.formula, *self.conditions, *[self.modulus] * (self.modulus is not None)]  # type: ignore[list-item]


def read_question(
    formula: Any,
    keys: dict[str, Key],
    where: Any,
    wrt: Any,
    modulus: Any,
    context: Context,
    *,
    by_heading: bool,
) -> Question:
    """If `by_heading`, a heading "f(x) =" stands for a `wrt` that is not given."""
    where, wrt, claim = _listed(where), _moving(wrt), context.claim
    if len(where) > MOST_CONDITIONS:
        raise InputError(f"There are {len(where)} conditions. The limit is {MOST_CONDITIONS}.")
    names = dict.fromkeys(wrt) | {n: len(k.declared.shape or ()) or None for n, k in keys.items()}
    first = read(formula, replace(context, names=names))
    _refuse_other_kind(first.tree, claim)
    lower = {name.lower() for name in names}
    names = {n: None for n in scopes.names_in(first.tree) if n.lower() in lower} | names
    entries = (n.args for n in nodes(first.tree) if n.op == "subscript" and n.args[2:])
    tables = (stem.value for stem, *places in entries if places[0].op == "name")
    names = (
        dict.fromkeys(tables, 2)
        | {n: d.likely for n, d in first.declared.items() if d.likely}
        | names
    )
    cuts = [read(each, Context(names, True, True, context.functions)) for each in where]
    extra = [] if modulus is None else [_modulus(modulus, Context(names))]
    readings = [first, *cuts, *extra]
    if wrt and first.wrt and {*wrt} != {*first.wrt}:
        raise InputError(
            f"The formula itself says that {', '.join(first.wrt)} moves. Leave out wrt."
        )
    implied = [condition for reading in readings for condition in reading.conditions]
    typed = [cut.tree for cut in cuts if cut.tree is not tree.TRUE]
    roots = [first.tree, *implied, *typed, *(reading.tree for reading in extra)]
    for root in roots:
        scopes.refuse_deep(root)
    declared = {name: key.declared for name, key in keys.items()}
    for name, own in (item for reading in readings for item in reading.declared.items()):
        moves = name in wrt or (name in keys and not keys[name].declared.parameter)
        declared[name] = declarations.merged(name, declared.get(name, Declared()), own, moves=moves)
    own_names = {*declared, *scopes.names_in(first.tree)}
    data = {
        n.value.name: n
        for n in nodes(first.tree)
        if n.op == "data" and n.value.name not in own_names
    }
    roots, stems = declarations.with_entries(roots, declared, data)
    for name in [name for name in declared if name in stems]:
        stem, own = stems[name][0], declarations.for_stem(declared.pop(name), stems[name][1])
        declared[stem] = declarations.merged(stem, declared.get(stem, Declared()), own, moves=False)
    ends = [
        tree.compare(tree.name(stems.get(name, [name])[0]), *end)
        for name in sorted(keys, key=lambda name: (keys[name].declared.parameter, name))
        for end in keys[name].ends
    ]
    roots[1:1] = ends
    sizes = [*scopes.sizes_in(*roots)]
    sizes += [n for d in declared.values() for n in d.shape or () if isinstance(n, str)]
    count = len(roots) - len(extra)
    roots[:count] = _closed(roots[:count], sizes, declared, claim)
    _refuse_size_in_key(keys, sizes)
    is_paper = isinstance(formula, str) and is_latex(formula)
    origin = 1 if is_paper else _origin(roots, first.from_zero)
    moving = [stems.get(name, [name])[0] for name in wrt or first.wrt]
    if by_heading and not (moving or claim):
        arguments = [stems.get(name, [name])[0] for name in first.arguments]
        present = _present(arguments, {*scopes.names_in(roots[0])} - {*sizes})
        moving = [name for name in present if not declared.get(name, Declared()).parameter]
    last = roots[count] if extra else None
    conditions = tuple(roots[1:count])
    return Question(
        roots[0],
        conditions,
        range(len(ends), len(ends) + len(implied)),
        last,
        declared,
        sizes,
        moving,
        origin,
        claim,
        {stems.get(name, [name])[0] for name in keys},
    )


def _listed(where: Any) -> list[Any]:
    if isinstance(where, Set):  # Its order must not depend on the hash seed.
        return sorted(where, key=lambda c: str(getattr(getattr(c, "__code__", 0), "co_code", c)))
    if isinstance(where, list | tuple | Iterator):
        return list(where)
    return [] if where is None else [where]


def _moving(wrt: Any) -> list[str]:
    if wrt is None:
        return []
    listed = split_list(wrt) if isinstance(wrt, str) else wrt
    if not (listed := list(listed) if isinstance(listed, list | tuple | Set) else [listed]):
        raise InputError("wrt is empty. Name the variables that move, or leave it out.")
    return [name_of(each) for each in listed]


def _present(arguments: Sequence[str], names: Collection[str]) -> list[str]:
    """A heading's x may stand for x_1 and x_2. One that lists a stranger says nothing."""
    found = [
        [name] if name in names else sorted(n for n in names if re.fullmatch(rf"{name}_?\d+", n))
        for name in arguments
    ]
    return [name for each in found for name in each] if all(found) else []


def _is_condition(root: Node) -> bool:
    return root.op in _CONDITIONS or (root.op == "constant" and root.value in ("true", "false"))


def _modulus(given: Any, context: Context) -> Reading:
    if isinstance(given, bool | list | tuple) or (
        isinstance(given, Real) and not math.isfinite(given)
    ):
        raise InputError(f'A modulus is a number or a formula, such as "1/4", not {given!r:.60}.')
    return read_value(given, context)


def _origin(roots: Sequence[Node], from_zero: bool) -> int:
    """Beside code's entries, text counts from 0 too, unless it has a sum with limits of its own."""
    entries = [node for node in nodes(*roots) if node.op == "index"]
    typed = [(node, place) for node in entries if node.value is None for place in node.args[1:]]
    within = nodes(*(place for _, place in typed))
    limited = any(n.op == "bound" and n.args[1] is not tree.NOTHING for n in within)
    beside_code = any(node.value == 0 for node in entries)
    for at in (node for node, place in typed if place.op == "number" and limited and beside_code):
        advice = "Write the sums with limits as code, or all the entries as text."
        refuse("This entry may be counted from 0 or from 1.", at.span, advice)
    return int(limited or not (from_zero or beside_code))


def _refuse_other_kind(root: Node, claim: bool) -> None:
    if _is_condition(root) and not claim:
        call = either("axioms prove", "prove(...)")
        raise FormulaError(f"This is an inequality, and not a function. To decide it, use {call}.")
    if claim and not _is_condition(root) and root.op not in ("stack", "index"):
        call = either("axioms decide or axioms classify", "decide(...) or classify(...)")
        raise FormulaError(
            "This is a function, and claims nothing. Compare it with something, as in "
            f'"log(1 + x) <= x", or ask about its shape with {call}.'
        )


def _closed(
    roots: list[Node], sizes: list[str], declared: Mapping[str, Declared], claim: bool
) -> list[Node]:
    """An index that nothing binds means "for every". But x[n] is the last entry."""
    closed = []
    for place, root in enumerate(roots):
        loose = [
            n for n in scopes.loose_indices(root, sizes) if not declared.get(n, Declared()).shape
        ]
        if "n" in loose and not sizes:
            sizes.append(loose.pop(loose.index("n")))
        for name in loose:
            if name in declared or not (place or claim):
                at = next(n for n in nodes(root) if n.op == "name" and n.value == name)
                advice = f"Sum over it, as in Sum(x[{name}], ({name}, 1, n)), or write a number."
                refuse(f"The index {name} stands outside any sum over it.", at.span, advice)
        closed.append(scopes.for_every(root, loose) if loose else root)
    return closed


def _refuse_size_in_key(keys: Mapping[str, Key], sizes: Collection[str]) -> None:
    for name, key in keys.items():
        for letter in (letter for letter in key.letters if letter in sizes):
            raise InputError(
                f"{name}[{letter}] may be one entry, or say how many there are. For the range of "
                f"every entry, use a letter that names no size, as in {name}[i]."
            )
