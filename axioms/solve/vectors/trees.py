"""The cases of an answer, as a tree."""

from collections.abc import Callable

from axioms.kernel.terms import Term, node


def leaves(tree: Term, change: Callable[[Term], Term | None]) -> Term | None:
    """The tree with new leaves. A branch that has none left is cut off."""
    if tree.op != "if":
        return change(tree)
    then, otherwise = (leaves(arg, change) for arg in tree.args[1:])
    if then is None or otherwise is None or then is otherwise:
        return then or otherwise
    return node("if", (tree.args[0], then, otherwise), tree.value)
