"""What a binder's index runs over."""

from axioms.kernel import arrays
from axioms.kernel.regions import Region
from axioms.kernel.signs import NONNEGATIVE, ZERO, flipped
from axioms.kernel.terms import MINUS_ONE, NOUGHT, ONE, Term, node, replace, tidy, walk
from axioms.printing.conditions import comparison
from axioms.printing.parts import addends_of, split_sign

_NEUTRAL = {"sum": NOUGHT, "prod": ONE}


def indices_in(term: Term) -> list[Term]:
    return sorted((s for s in term.symbols if s.op == "index"), key=lambda s: s.value.name)


def spans(term: Term, index: Term, *, everywhere: bool = False) -> bool:
    """Whether the index runs over a whole axis of some entry, or over each that it is on."""
    entries = [term] if everywhere else [t for t in walk(term) if t.op == "entry"]
    found = (
        tidy(length) is tidy(index.args[0])
        for t in entries
        for place, length in zip(t.args[1:], arrays.shape(t.args[0]), strict=False)
        if place is index
    )
    return all(found) if everywhere else any(found)


def balanced(term: Term) -> Term:
    """The term as a − b, with what is added in a and what is taken away in b."""
    signed = list(map(split_sign, addends_of(term)))
    sides = ([t for negative, t in signed if negative == side] for side in (False, True))
    left, right = (node("add", tuple(s)) if s[1:] else s[0] if s else NOUGHT for s in sides)
    return node("add", (left, node("mul", (MINUS_ONE, right))))


def _is_nonnegative(term: Term) -> bool:
    """For a whole number that is affine in its indices, wherever they are on their axes."""
    corners = [term]
    for index in indices_in(term):
        corners = [replace(t, {index: end}) for t in corners for end in (ONE, index.args[0])]
    affine = all(len(indices_in(t)) <= 1 for t in addends_of(term))
    affine &= not any(sub.op == "pow" for sub in walk(term))
    return affine and all(Region({}, (), t.symbols).signs(t) <= NONNEGATIVE for t in corners)


def guarded(op: str, index: Term, body: Term, *, keep: bool) -> tuple[Term, Term, list[Term], Term]:
    """The limits of a sum or a product, the conditions on its index, and its terms.

    With `keep`, a guard that is no limit stays in the terms.
    """
    low, high, guards = ONE, index.args[0], []
    while body.op == "if" and body.args[2] is _NEUTRAL.get(op) and arrays.is_whole(body.args[0]):
        guard, at_least = tidy(body.args[0]), body.value == NONNEGATIVE
        first, last = index - guard, index + guard
        if at_least and low is ONE and index not in first.symbols and _is_nonnegative(first - 1):
            low = first
        elif at_least and index not in last.symbols and _is_nonnegative(high - last):
            high = last
        elif keep or body.value == ZERO:  # Under the sum, "i = 2" would look like a limit.
            break
        elif index in last.symbols:
            guards.append(comparison((balanced(guard), body.value)))
        else:  # The index comes first, as in j ≠ i.
            guards.append(comparison((balanced(-guard), flipped(body.value))))
        body = body.args[1]
    return low, high, guards, body
