"""What the dots stand for in x₁ + ⋯ + xₙ, x₁x₂⋯xₙ and max{x₁, …, xₙ}."""

from collections.abc import Sequence

from axioms.syntax.latex.tokens import Token, between

INDEX = "ι"  # No formula has this letter, since its own would be iota.
_KINDS = {"sum": ("sum", "+"), "product": ("prod", "*·"), "list": ("table", ",")}


def elided(rule: str, row: list[Token]) -> list[Token]:
    """A phrase's children, with the terms around its dots as one phrase "elided".

    The terms must differ only in a subscript that counts up to a letter. Other dots stay.
    """
    dots = next((at for at, part in enumerate(row) if part.type == "DOTS"), 0)
    if rule not in _KINDS or not dots:
        return row
    kind, joints = _KINDS[rule]

    def is_joint(part: Token) -> bool:
        return part.type in ("SIGN", "TIMES", "COMMA") and part.value in joints

    earlier = [at for at in range(dots - 1, -1, -1) if not is_joint(row[at])]
    end = next((at for at in range(dots + 1, len(row)) if not is_joint(row[at])), dots)
    last, *compared = row[end].children if row[end].type == "relation" else [row[end]]
    start, found = dots, None
    for at in earlier:
        step = _difference(row[at], last)
        if not step or (
            found and (int(step[0].value) + 1, step[1]) != (int(found[0].value), found[1])
        ):
            break
        start, found = at, step
    # Only a sum's terms and compared names may have neighbours: a factor's may be its function.
    is_whole = kind == "sum" or compared or (start, end) == (0, len(row) - 1)
    if (
        not found
        or not is_whole
        or (start and (row[start - 1].value == "-" or int(found[0].value) > 1))
    ):
        return row
    low, places = found
    children = [_with_index(last, places), low, places[0]]
    phrase = Token("elided", kind, between(row[start], last), "", children)
    if compared:
        phrase = Token("relation", "", between(phrase, row[end]), "", [phrase, *compared])
    return [*row[:start], phrase, *row[end + 1 :]]


def _leaves(part: Token, below: bool = False) -> list[tuple[Token, bool]]:
    """Each token but the braces, and whether it stands in a subscript."""
    if not part.children:
        return [] if part.type in ("BEGIN", "END") else [(part, below)]
    below |= part.children[0].type == "DOWN"
    return [leaf for child in part.children for leaf in _leaves(child, below)]


def _difference(first: Token, last: Token) -> tuple[Token, list[Token]] | None:
    """The one whole number of `first` for which `last` has a letter, and where it has that."""
    ours, theirs = _leaves(first), _leaves(last)
    if len(ours) != len(theirs) or any(token.value == INDEX for token, _ in theirs):
        return None
    pairs = [
        (a, b, below) for (a, _), (b, below) in zip(ours, theirs, strict=True) if a[:2] != b[:2]
    ]
    if len({(a.value, b.value) for a, b, _ in pairs}) != 1 or not any(p[2] for p in pairs):
        return None
    low, high, _ = pairs[0]
    is_count = low.value.isdecimal() and len(low.value) < 9 and high.type == "NAME"
    return (low, [b for _, b, _ in pairs]) if is_count else None


def _with_index(part: Token, places: Sequence[Token]) -> Token:
    if any(part is place for place in places):
        return part.to("NAME", INDEX)
    return part._replace(children=[_with_index(child, places) for child in part.children])
