"""The kernel's statements exactly as written, from formulas in which every number has its range."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from axioms.kernel import statements
from axioms.kernel.statements import Entails, Function, Holds
from axioms.syntax.problems import pose
from axioms.syntax.scalars import parse


def read_function(
    formula: Any,
    box: Mapping[str, Any],
    parameters: Mapping[str, Any],
    where: Sequence[str] = (),
    *,
    claim: bool = False,
    functions: tuple[str, ...] = (),
) -> Function:
    """With `claim` the formula is a condition, and may be about constants alone."""
    return pose(
        formula, box, where, parameters, claim=claim, strict=True, functions=functions
    ).as_written


def read_claim(
    claim: str,
    box: Mapping[str, str],
    parameters: Mapping[str, str] | None = None,
    where: Sequence[str] = (),
    functions: tuple[str, ...] = (),
) -> Holds:
    return Holds(
        read_function(claim, box, parameters or {}, where, claim=True, functions=functions)
    )


class Assumption(NamedTuple):
    """The kernel's `Assumption`, in text."""

    says: str
    given: str = "True"
    variables: tuple[str, ...] = ()
    at: tuple[tuple[str, ...], ...] = ((),)
    name: str = ""


def read_entailment(
    constants: tuple[str, ...],
    functions: tuple[str, ...],
    assumptions: Sequence[Assumption],
    conclusion: str = "False",
) -> Entails:
    """Write conditions as in a Piecewise, and functions as L(x, w). Divide only by numbers."""
    read = []
    for says, given, variables, at, name in assumptions:
        names = [*constants, *variables]
        said, where = (parse(text, names, functions, claim=True).written for text in (says, given))
        values = tuple(tuple(parse(t, constants, functions).term for t in each) for each in at)
        read.append(statements.Assumption(said, where, variables, values, name))
    concluded = parse(conclusion, constants, functions, claim=True).written
    return Entails(constants, functions, tuple(read), concluded)
