"""What each operation of the tree means. Importing this fills in `elaboration.RULES`."""

from axioms.syntax.elaboration import Elaboration, Value
from axioms.syntax.meanings import entrywise, indices, matrices
from axioms.syntax.tree import Along, Node, refuse

__all__ = ["checked", "entrywise", "indices", "matrices"]


def checked(state: Elaboration, root: Node, *, claim: bool) -> Value:
    """A function's value, which is a number, or a claim's, which is about every entry."""
    value = state.value(Node("all", (root,), None, root.span) if claim else root)
    if value.test and not claim:
        refuse("A condition stands where a number is needed.", root.span, entrywise.PIECEWISE)
    if any(state.lengths.resolved(length).value != 1 for length in value.shape):
        advice = "Take its sum, a norm or one entry."
        state.misfit(
            root, "A formula's value is one number, and this has the shape", value, advice=advice
        )
    return state.value(Node("reduce", (root,), Along("sum"))) if value.shape else value
