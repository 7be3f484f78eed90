"""What the caller's keys and the notations say of each name, put together."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from axioms.errors import FormulaError, InputError
from axioms.kernel.arrays import STRUCTURES
from axioms.kernel.intervals import meet
from axioms.syntax import sorts
from axioms.syntax.scopes import resolved
from axioms.syntax.symbols import entry_keys
from axioms.syntax.tree import Declared, Node, nodes


def merged(name: str, given: Declared, own: Declared, *, moves: bool) -> Declared:
    """The caller's declaration, or an earlier notation's, with a notation's own."""
    if None not in (given.owner, own.owner) and given.owner != own.owner:
        raise FormulaError(f"Two different symbols or variables are named {name}. Rename one.")
    shape, both = own.shape if given.shape is None else given.shape, given.range or own.range
    if given.shape is not None and own.shape is not None:
        pairs = list(zip(given.shape, own.shape, strict=False))
        if len(given.shape) != len(own.shape) or any(a and b and a != b for a, b in pairs):
            raise InputError(f"{name} is declared with two shapes. Keep one.")
        shape = tuple(a or b for a, b in pairs)
    if given.range and own.range:
        both = meet(given.range, own.range)
        if both.is_empty or (own.assumed and both != given.range):
            raise InputError(
                f"The range {given.range} of {name} goes beyond {own.range}, where the formula "
                "itself puts it. Change one of them."
            )
    structure = max(given.structure, own.structure, key=STRUCTURES.index)
    parameter = given.parameter or (own.parameter and not moves)
    owner = given.owner if own.owner is None else own.owner
    return Declared(shape, given.likely or own.likely, both, False, structure, parameter, owner)


def shown_axes(
    declared: Mapping[str, Declared], names: Collection[str]
) -> tuple[dict[str, int], dict[str, int]]:
    """The axes that are declared, and those that are likely, as when x_0 and x_1 have ranges."""
    axes = {name: len(d.shape) for name, d in declared.items() if d.shape is not None}
    others = declared.keys() - names
    likely = {name: 1 for name in names if name not in declared and entry_keys(name, others)}
    return axes, likely | {name: d.likely for name, d in declared.items() if d.likely is not None}


def with_entries(
    roots: Sequence[Node], declared: Mapping[str, Declared], values: Mapping[str, Node]
) -> tuple[list[Node], dict[str, tuple[str, int]]]:
    """Resolve indices and subscripts. x_1 is an entry if x is an array and x_1 is no such array.

    Also gives each subscript that stands for every entry, as x_i does, its stem and its places.
    """
    trees = [resolved(root, (), values) for root in roots]
    subscripts = [node for node in nodes(*roots) if node.op == "subscript"]
    if not subscripts:
        return trees, {}
    order = list(nodes(*trees))
    names = {node.value for node in order if node.op == "name"}
    every = {
        n.value: (n.args[0].value, len(n.args) - 1)
        for n in subscripts
        if n.args[0].op == "name" and all(p.op == "name" for p in n.args[1:])
    }
    fixed, likely = shown_axes(declared, names)
    axes = fixed | sorts.readings(trees, fixed, likely, (), lambda _: True)[0]
    from_zero = any(
        n.op == "bound" and n.args[0].op == "number" and not n.args[0].value for n in order
    )
    indices = {node.value for node in order if node.op == "bound"}

    def is_entry(node: Node) -> bool:
        stem, *places = node.args
        if any(p.op == "number" and not p.value for p in places) and not from_zero:
            return False
        if node.value in every and node.value in declared and places[0].value not in indices:
            return False
        spare = axes.get(stem.value, 0) - len(places) if stem.op == "name" else 0
        return axes.get(node.value, spare) == spare or (spare > 0 and not axes[node.value])

    entries = {node for node in subscripts if is_entry(node)}
    letters = {
        p.value for node in entries if node.value in names for p in node.args[1:] if p.op == "name"
    }
    entries |= {n for n in subscripts if n.value in every and n.args[1].value in letters}
    kept = {node.value for node in subscripts if node not in entries} & names
    if entries:
        trees = [resolved(root, entries, values) for root in roots]
    return trees, {name: stem for name, stem in every.items() if name not in kept}


def for_stem(declared: Declared, places: int) -> Declared:
    """What is said of x_i, said of x."""
    shape = None if declared.shape is None else (None,) * places + declared.shape
    return replace(declared, shape=shape, likely=declared.likely and declared.likely + places)
