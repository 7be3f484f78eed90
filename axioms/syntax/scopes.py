"""Telling bound indices from names, and entries such as x_1 from names of their own."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from axioms.syntax.tree import MOST_DEPTH, NOTHING, Node, nodes, refuse

_MOST_LEVELS = 2 * MOST_DEPTH + 20  # One level of text, such as a − b, may be two of the tree.


def names_in(*roots: Node) -> list[str]:
    """From the left."""
    return list(dict.fromkeys(node.value for node in nodes(*roots) if node.op == "name"))


def refuse_deep(root: Node) -> None:
    if len(nodes(root)) <= _MOST_LEVELS:
        return
    depths: dict[Node, int] = {}
    for node in nodes(root):
        depths[node] = 1 + max((depths[arg] for arg in node.args), default=0)
        if depths[node] > _MOST_LEVELS:
            limit = f"The limit is {MOST_DEPTH} levels."
            refuse("The formula is nested too deeply.", node.span, limit)


def refuse_unknown(roots: Sequence[Node], names: Collection[str]) -> None:
    for at in (node for node in nodes(*roots) if node.op == "name" and node.value not in names):
        name, twins = at.value, [known for known in names if known.lower() == at.value.lower()]
        if twins:
            advice = f"Write {twins[0]} throughout, or give {name} a range of its own."
            refuse(f"The formula has both {name} and {twins[0]}.", at.span, advice)
        if all(letter in names for letter in name):
            refuse(f"Unknown name {name}.", at.span, f"For a product, write {'*'.join(name)}.")
        known = f"The variables are {', '.join(names)}. " if names else ""
        refuse(f"Unknown name {name}.", at.span, f"{known}Another needs a range, as a parameter.")


def resolved(
    root: Node, entries: Collection[Node] = (), values: Mapping[str, Node] | None = None
) -> Node:
    """The tree with a node bound(low, high) for each index, and binder(body, bound, guard).

    A subscript becomes an entry if it has a bound place or is one of `entries`, and otherwise a
    name. The names in `values` are replaced.
    """
    order = list(nodes(root))
    if not values and not any(node.op in ("binder", "subscript") for node in order):
        return root
    names: dict[Node, frozenset[str]] = {}
    for node in order:
        own = [node.value] if node.op in ("name", "subscript") else []
        names[node] = frozenset(own).union(*(names[arg] for arg in node.args))
    done: dict[tuple[Node, frozenset[tuple[str, Node]]], Node] = {}

    def visit(node: Node, scope: Mapping[str, Node]) -> Node:
        key = node, frozenset(item for item in scope.items() if item[0] in names[node])
        if key not in done:
            done[key] = rebuilt(node, scope)
        return done[key]

    def rebuilt(node: Node, scope: Mapping[str, Node]) -> Node:
        if node.op == "name":
            return scope.get(node.value, node)
        if node.op == "binder" and node.value[1]:
            limits = visit(node.args[1], scope), visit(node.args[2], scope)
            index = Node("bound", limits, node.value[1], node.span)
            inner = {**scope, index.value: index}
            parts = visit(node.args[0], inner), index, visit(node.args[3], inner)
            return Node("binder", parts, (node.value[0], ""), node.span)
        args = tuple([visit(arg, scope) for arg in node.args])
        if node.op != "subscript":
            return Node(node.op, args, node.value, node.span) if args != node.args else node
        if node in entries or any(part.op == "bound" for part in nodes(*args[1:])):
            return Node("index", args, None, node.span)
        return scope.get(node.value) or Node("name", (), node.value, node.span)

    return visit(root, values or {})


def sizes_in(*roots: Node) -> list[str]:
    """The names in the limits of binders and in the lengths of arrays."""
    holders = (node for node in nodes(*roots) if node.op in ("bound", "eye", "ones"))
    return list(dict.fromkeys(n for node in holders for n in _whole_names(node.args)))


def loose_indices(root: Node, sizes: Collection[str]) -> list[str]:
    """The names that stand as places and count nothing. Beside np.arange(n), one holds labels."""
    lists = (node.args[1:] for node in nodes(root) if node.op == "index")
    places = [p for each in lists if all(p.op != "binder" for p in each) for p in each]
    return [name for name in dict.fromkeys(_whole_names(places)) if name not in sizes]


def _whole_names(parts: Sequence[Node]) -> list[str]:
    """The names of sums and products, but not those of arrays, as in len(x) or task[i]."""
    arithmetic = ("add", "mul", "negative", "juxtapose", "slice")
    inner = (_whole_names(part.args) if part.op in arithmetic else [] for part in parts)
    return [part.value for part in parts if part.op == "name"] + [n for each in inner for n in each]


def for_every(condition: Node, indices: Sequence[str]) -> Node:
    """The condition for every value of those of the indices that it has."""
    if condition.op == "and":
        return Node("and", tuple(for_every(part, indices) for part in condition.args))
    present = [name for name in names_in(condition) if name in indices]
    bound = {name: Node("bound", (NOTHING, NOTHING), name, condition.span) for name in present}
    if not bound:
        return condition
    return Node("all", (resolved(condition, (), bound), *bound.values()), None, condition.span)
