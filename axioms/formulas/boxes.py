"""The names and ranges of a box, in any notation, as text."""

import re
from collections.abc import Mapping
from typing import Any

from axioms.errors import InputError
from axioms.formulas.notations import is_from, is_latex


def name_of(key: Any) -> str:
    r"""The name that a symbol, a CVXPY variable or LaTeX such as \theta_j stands for."""
    name, *others = _names(key)
    if others:
        raise InputError(f"{key!s:.60} is a vector. Name one of its entries.")
    return name


def split_list(text: str) -> list[str]:
    """The items of "a, b", cut at the commas that stand in no bracket."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and depth == 0 and not items[-1].endswith("\\"):
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items]


def _names(key: Any) -> list[str]:
    if is_from("cvxpy", key):
        from axioms.formulas.python.atoms import entry_names

        return entry_names(key)
    if isinstance(key, str) and is_latex(key):
        from axioms.formulas.latex.reading import read_name

        return [read_name(key)]
    return [re.sub(r"\[(\d+)\]", r"_\1", str(key).strip())]


def range_of(value: Any) -> Any:
    """A value of a box as text such as "[0, 1)". The kernel refuses what is not."""
    if isinstance(value, str):
        if not is_latex(value):
            return re.sub(r"\b(?:np|numpy|math)\.(inf|pi|e)\b", r"\1", value)
        from axioms.formulas.latex.reading import read_range

        return read_range(value)
    if not getattr(value, "is_Interval", False):
        return value
    from axioms.atoms.symbolic import to_text

    opening, closing = "[("[bool(value.left_open)], "])"[bool(value.right_open)]
    return f"{opening}{to_text(value.start)}, {to_text(value.end)}{closing}"


def ranges_of(box: Any, vectors: Mapping[str, Any] | None = None) -> dict[str, str]:
    """A whole box, or the parameters. A vector as a key gives each of its entries the range.

    `vectors` are those that a key may call by name.
    """
    if box is None:
        return {}
    if not isinstance(box, Mapping):
        raise InputError(
            f'Ranges map names to intervals, as in {{"x": "[0, 1]"}}, not {box!r:.60}.'
        )
    ranges = {}
    for key, value in box.items():
        meant = (vectors or {}).get(key.removesuffix("[i]"), key) if isinstance(key, str) else key
        for name in _names(meant):
            if name in ranges:
                raise InputError(f"Two symbols with a range have the name {name}. Rename one.")
            ranges[name] = range_of(value)
    return ranges
