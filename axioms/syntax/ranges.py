"""The keys and the ranges of a box, in any notation."""

from __future__ import annotations

import keyword
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from flint import fmpq

from axioms.atoms import RESERVED
from axioms.errors import FormulaError, InputError
from axioms.kernel.arrays import STRUCTURES
from axioms.kernel.intervals import INFINITY, MINUS_INFINITY, End, Interval
from axioms.kernel.regions import Region
from axioms.kernel.terms import Term, tidy, walk
from axioms.syntax import tree
from axioms.syntax.notations import is_from, is_latex, read
from axioms.syntax.scalars import formula_of
from axioms.syntax.scopes import names_in, resolved
from axioms.syntax.spelling import plain_name
from axioms.syntax.tree import MOST_CHARACTERS, Context, Declared, Node, Range

_GRID = 1024  # An interval is widened to the multiples of 1/_GRID beyond an irrational end.
_STRUCTURES = {
    **{name: name for name in STRUCTURES if name},
    **{"sym": "symmetric", "positivesemidefinite": "psd", "spd": "pd", "positivedefinite": "pd"},
}


@dataclass(frozen=True)
class Key:
    """What the caller says of a name, with the `letters` in its key.

    The range has rational ends. `ends` are the comparisons that cut it down to others, as to 1/E.
    """

    declared: Declared
    ends: tuple[tuple[str, Node], ...] = ()
    letters: tuple[str, ...] = ()


def check_name(name: object) -> None:
    usable = isinstance(name, str) and name.isidentifier() and name.lower() not in RESERVED
    if not usable or (keyword.iskeyword(str(name)) and name != "lambda"):
        raise FormulaError(f"{name!r:.60} cannot name a variable. Choose a name such as y or lam.")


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


def name_of(key: Any) -> str:
    r"""The name that a key, a symbol, a CVXPY variable or LaTeX such as \theta_j stands for."""
    return _key(key)[0]


def _key(key: Any) -> tuple[str, tuple[str, ...]]:
    """The name, and the letters in its brackets. x[0] is the name x_0."""
    key = key.name() if is_from("cvxpy", key) else str(key)
    if is_latex(key):
        from axioms.syntax.latex import read_name

        stem, bracket, rest = key.partition("[")
        key = f"{read_name(stem).value}{bracket}{rest}"
    text = plain_name(key.strip())
    found = re.fullmatch(r"(.*?)\s*\[([^\[\]]*)\]", text)
    name, places = (
        (found[1], tuple(p.strip() for p in found[2].split(","))) if found else (text, ())
    )
    if places and all(map(str.isdecimal, places)):
        name, places = "_".join([name, *places]), ()
    check_name(name if all(place.isidentifier() or place == ":" for place in places) else text)
    return name, places


def _entries(key: Any) -> list[Any]:
    """A part of a CVXPY vector or matrix, such as x[:2], stands for each of its entries."""
    if not (is_from("cvxpy", key) and type(key).__name__ in ("index", "special_index")):
        return [key]
    import numpy as np

    whole = key.args[0]
    places = np.ravel(key.numeric([np.arange(whole.size).reshape(whole.shape)])).astype(int)
    return [whole[tuple(map(int, np.unravel_index(k, whole.shape)))] for k in places]


def keys_of(box: Any, parameters: Any) -> dict[str, Key]:
    keys: dict[str, Key] = {}
    for ranges, fixed in ((box, False), (parameters, True)):
        if not isinstance(ranges, Mapping | None):
            raise InputError(
                f'Ranges map names to intervals, as in {{"x": "[0, 1]"}}, not {ranges!r:.60}.'
            )
        for given, value in ((e, v) for k, v in (ranges or {}).items() for e in _entries(k)):
            (name, letters), key = _key(given), range_of(value)
            if name in keys and keys[name].declared.parameter != fixed:
                raise InputError(f"{name} is both a variable and a parameter. Rename one of them.")
            if name in keys:
                raise InputError(f"{name} is given two ranges. Keep one, or rename a symbol.")
            shape = key.declared.shape or (None,) * len(letters) or None
            if letters and len(shape or ()) != len(letters):
                raise InputError(f"The range of {given} is not for {len(letters)} indices.")
            declared = replace(key.declared, shape=shape, parameter=fixed)
            keys[name] = Key(declared, key.ends, letters)
    for name, key in keys.items():
        typed = {word for _, end in key.ends for word in re.findall(r"\w+", str(end.span))}
        if both := sorted(typed & keys.keys()):
            raise FormulaError(
                f"In the range of {name}, {both[0]} could be the constant or the variable. "
                "Rename the variable, or put the bound among the `where` conditions."
            )
    return keys


def range_of(given: Any) -> Key:
    """Read "[0, 1)", "[1/E, pi/2)", "psd", their LaTeX, or a SymPy `Interval`."""
    if isinstance(given, Interval):
        return Key(Declared(range=given))
    if not getattr(given, "is_Interval", False):
        return _from_text(given) if isinstance(given, str) else _unreadable(given)
    low, high = (
        _end(str(end)) if end.is_infinite else read(end, Context()).tree
        for end in (given.start, given.end)
    )
    return _interval(Range(low, high, bool(given.left_open), bool(given.right_open)), str(given))


def _unreadable(given: Any) -> Key:
    raise FormulaError(
        f"Cannot read the interval {given!r:.60}. Write two ends in brackets, such as "
        '"[0, 1]", "[0, 0.5)" or "(0, oo)". A matrix may be "symmetric", "psd" or "pd".'
    )


@lru_cache(maxsize=256)
def _from_text(text: str) -> Key:
    if len(text) > MOST_CHARACTERS:
        raise FormulaError(f"An interval is too long. The limit is {MOST_CHARACTERS:,} characters.")
    if structure := _STRUCTURES.get(re.sub(r"[\s_-]", "", text.lower())):
        return Key(Declared(shape=(None, None), structure=structure))
    if is_latex(text) or "ℝ" in text:
        from axioms.syntax.latex import read_range

        found = read_range(text)
        return Key(found) if isinstance(found, Declared) else _interval(found, text)
    shape = re.fullmatch(r"([\[(])(.+)([\])])", text.strip(), re.DOTALL)
    typed = re.split(";" if ";" in text else ",", shape[2]) if shape else []
    if not shape or len(typed) != 2:
        return _unreadable(text)
    return _interval(Range(_end(typed[0]), _end(typed[1]), shape[1] == "(", shape[3] == ")"), text)


def _end(text: str) -> Node:
    if found := re.fullmatch(r"([-−–+]?)\s*(oo|inf|infinity|∞)", text.strip(), re.IGNORECASE):
        return tree.INF if found[1] in ("", "+") else -tree.INF
    if re.fullmatch(r"\s*-?(0|[1-9][0-9]{0,30})(/[1-9][0-9]{0,30})?\s*", text):
        return tree.number(fmpq(text.strip()))
    return read(text, Context()).tree


def _constant(end: Node) -> End | Term:
    """A rational, an infinity, or any other constant as written."""
    if end.op == "number" and end.value.height_bits() < 128:
        return end.value
    if tree.infinity(end):
        return INFINITY * tree.infinity(end)
    if names := names_in(resolved(end)):
        raise FormulaError(
            f"{end.span or names[0]!s:.60} is not a constant. Write a number such as 0.5, 1/E or "
            "oo, and put a bound that has a name in it among the `where` conditions."
        )
    written = formula_of(end).written
    operations = (sub for sub in walk(written) if sub.op not in ("num", "add", "mul"))
    if all(sub.op == "pow" and tidy(sub).op == "num" for sub in operations):
        return tidy(written).value
    return written


def _interval(given: Range, text: str) -> Key:
    ends, opens, cuts = [_constant(end) for end in given[:2]], list(given[2:]), []
    for upper, relations in enumerate(((">=", ">"), ("<=", "<"))):
        if isinstance(end := ends[upper], Term):
            enclosure = Region({}).enclose(tidy(end))
            if enclosure is None or not enclosure.is_bounded:
                raise FormulaError(
                    f"An end of the interval {text.strip():.60} is no finite number."
                )
            cuts.append((relations[opens[upper]], given.high if upper else given.low))
            beyond = (enclosure.high * _GRID).ceil() if upper else (enclosure.low * _GRID).floor()
            ends[upper], opens[upper] = fmpq(beyond, _GRID), False
    low, high = ends
    interval = Interval(low, high, opens[0] or low is MINUS_INFINITY, opens[1] or high is INFINITY)
    if interval.is_empty or low is INFINITY or high is MINUS_INFINITY:
        raise FormulaError(f"The interval {text.strip():.60} is empty. Put the lower end first.")
    return Key(Declared(range=interval), tuple(cuts))


def parse_interval(given: Any) -> Interval:
    """Read "[0, 1)", "(0, oo)" or "[1/2, 0.75]". The ends are rational or infinite."""
    key = range_of(given)
    if key.ends or key.declared.range is None:
        raise FormulaError(
            f"An end of the interval {str(given).strip():.60} is not a rational number. Write a "
            "fraction, a decimal or oo."
        )
    return key.declared.range


def parse_rational(text: str) -> fmpq:
    """Read "2", "1/4" or "0.25"."""
    number = _constant(_end(text))
    if not isinstance(number, fmpq):
        raise FormulaError(f"{text.strip():.60} is not rational. Write a fraction or a decimal.")
    return number
