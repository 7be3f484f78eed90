"""The one way in: formulas, conditions, names and ranges, in any notation, as the kernel's text."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import replace
from typing import Any

from axioms.errors import FormulaError, InputError
from axioms.formulas.boxes import ranges_of, split_list
from axioms.formulas.domains import folded
from axioms.formulas.notations import is_from, is_latex, translate
from axioms.formulas.parser import free_names
from axioms.formulas.translation import REALS, Translation

_SUM = re.compile(r"\\(?:sum|prod)(?:\\\w*limits)?\s*(?:_\{?\s*\\?(ell|[a-z]))?")


def read_problem(
    formula: Any, box: Any, where: Any = (), parameters: Any = None, *, claim: bool = False
) -> Translation:
    """A formula with its whole domain. A name that has no range ranges over all the reals."""
    if not isinstance(where, list | tuple | Set | Iterator):
        where = [] if where is None else [where]
    given = [formula, *(each for item in where for each in _listed(item))]
    leaves = _cvxpy_leaves(given)
    box, parameters = (_indexed(ranges_of(part, leaves), formula) for part in (box, parameters))
    declared = [*box, *parameters]
    first = translate(formula, declared, claim=claim)
    vectors = [f"{stem}[i]" for stem in re.findall(r"(\w+)\[", first.text)]
    cuts = [translate(part, [*declared, *vectors], claim=True) for part in given[1:]]
    parts = [first, *cuts]
    for part in parts:
        box, parameters = {**part.ranges, **box}, {**part.parameters, **parameters}
    implied = [condition for part in parts for condition in part.where]
    for condition, cut in zip(given[1:], cuts, strict=True):
        implied += [cut.text] if is_from("cvxpy", condition) else []
    typed = [cut.text for cut in cuts if cut.text not in implied]
    texts = [first.text, *implied, *typed]
    found = [name for text in texts for name in free_names(text)]
    box |= dict.fromkeys(_undeclared(found, [*box, *parameters]), REALS)
    if leaves:
        _refuse_unnamed(leaves, declared, texts)
    problem = folded(Translation(first.text, tuple(implied), box, parameters))
    return replace(problem, where=(*problem.where, *typed))


def _listed(condition: Any) -> list[Any]:
    """The conditions in plain text such as "x > 0, y > 0". In "x, y > 0" the comma parts none."""
    if not isinstance(condition, str) or is_latex(condition):
        return [condition]
    parts = split_list(condition)
    return parts if all(re.search("[<>=≤≥]", part) for part in parts) else [condition]


def _indexed(ranges: dict[str, str], formula: Any) -> dict[str, str]:
    r"""Under \sum_k, a range for x_k is that of every entry of x."""
    indices = [index or "i" for index in _SUM.findall(formula)] if isinstance(formula, str) else []

    def key(name: str) -> str:
        stem, _, index = name.rpartition("_")
        return f"{stem}[i]" if stem and index in indices and f"{stem}[i]" not in ranges else name

    return {key(name): text for name, text in ranges.items()}


def _cvxpy_leaves(given: Iterable[Any]) -> dict[str, Any]:
    leaves: dict[str, Any] = {}
    for part in given:
        if is_from("cvxpy", part):
            for leaf in (*part.variables(), *part.parameters()):
                if leaves.setdefault(leaf.name(), leaf) is not leaf:
                    raise FormulaError(f"Two CVXPY variables are named {leaf.name()}. Rename one.")
    return leaves


def _undeclared(names: Iterable[str], declared: Collection[str]) -> list[str]:
    """Not X beside a declared x, which the parser reads as that, nor xy, which it refuses."""
    found = dict.fromkeys(names)
    taken, letters = {name.lower() for name in declared}, {*found, *declared}
    return [
        name
        for name in found
        if name.lower() not in taken and (len(name) == 1 or not letters.issuperset(name))
    ]


def _refuse_unnamed(leaves: Mapping[str, Any], declared: Collection[str], texts: list[str]) -> None:
    """A range for "x" misses the CVXPY variable that only Python calls x."""
    used = {name for text in texts for name in free_names(text)}
    unnamed = [name for name in leaves if re.fullmatch(r"(var|param)\d+", name)]
    idle = [name for name in declared if name not in used]
    if idle and unnamed and not any(name.startswith(unnamed[0]) for name in declared):
        raise InputError(
            f"{idle[0]} has a range, but CVXPY's variable is called {unnamed[0]}. Use the "
            f'variable itself as the key, or make it with name="{idle[0]}".'
        )
