"""A verdict stands only if it answers the question under every reading that it could have had."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from axioms.errors import FormulaError, InputError
from axioms.kernel.terms import ONE, Term, walk
from axioms.prover.outcomes import Outcome
from axioms.syntax.problems import Problem, elaborate
from axioms.verifier.rounding import despite_rounding

_MOST_READINGS = 4
_VECTOR = re.compile(r"([pqu-z]|theta|beta)(\d+|_[a-z]\w*)?", re.IGNORECASE)
_KINDS = ("a number", "a vector", "a matrix")


def under_every_reading(problem: Problem, decide: Callable[[Problem], Outcome]) -> Outcome:
    """In sum(x - b), b may be a vector or a number. What holds of a vector holds of a number, and a
    witness with a number serves for a vector too."""
    outcome = decide(problem)
    outcome = despite_rounding(outcome) if problem.rounded else outcome
    if outcome.status == "unknown" or not problem.narrower:
        return outcome
    if outcome.status == "refuted" and _has_single_entries(outcome):
        return outcome
    others = []
    for axes in problem.narrower[:_MOST_READINGS]:
        try:
            narrow = elaborate(problem.question, axes)
            if outcome.status == "proved" and _is_special_case(narrow, problem, outcome):
                continue
            others.append(decide(narrow))
        except InputError:
            continue  # That reading asks nothing.
        if others[-1].status == "unknown":
            reason = f"The verdict depends on shapes. {_difference(problem, axes)}"
            return Outcome(outcome.statement, None, reason=reason)
        if others[-1].status != outcome.status:
            raise FormulaError(
                f"The shapes can be read in two ways, and the claim is {outcome.status} in the "
                f"first and {others[-1].status} in the second. {_difference(problem, axes)}"
            )
    return others[0] if outcome.status == "refuted" and len(others) == 1 else outcome


def _has_single_entries(outcome: Outcome) -> bool:
    def terms(given: object) -> list[Term]:
        parts = given if isinstance(given, tuple | list) else ()
        return walk(given) if isinstance(given, Term) else [t for p in parts for t in terms(p)]

    found = terms(outcome.checked.steps if outcome.checked else ())
    lengths = [len(t.args) == 1 for t in found if t.op == "list"]
    lengths += [t.args[0] is ONE for t in found if t.op == "table"]
    return bool(lengths) and all(lengths)


def _is_special_case(narrow: Problem, general: Problem, outcome: Outcome) -> bool:
    """Not if the general reading ties more sizes, nor if distances between points matter."""
    sizes = [sum(s.op == "size" for s in p.as_written.symbols) for p in (narrow, general)]
    metric = getattr(outcome.statement, "wanted", "") in ("smooth", "lipschitz")
    return sizes[0] <= sizes[1] and not (metric and _doubtful(general, narrow.axes))


def _doubtful(problem: Problem, axes: Mapping[str, int]) -> list[str]:
    """The moving names to which another reading gives other shapes. In sum(x - b), an x that moves
    alone is a vector by custom, as a t or a mu is not."""
    moving = problem.as_written.moving
    changed = [name for name in axes if name in moving and axes[name] != problem.axes[name]]
    if len(moving) == len(changed) == 1 and problem.axes[changed[0]] == 1:
        return [] if _VECTOR.fullmatch(changed[0]) else changed
    return changed


def with_one_reading(problem: Problem) -> Problem:
    """A minimum over a vector b says nothing of the minimum over a number b."""
    for axes in problem.narrower:
        if doubtful := _doubtful(problem, axes):
            difference = _difference(problem, axes, doubtful[0])
            raise FormulaError(f"The shapes can be read in two ways. {difference}")
    return problem


def _difference(problem: Problem, axes: Mapping[str, int], name: str = "") -> str:
    name = name or next(name for name in axes if axes[name] != problem.axes[name])
    array = next((name for name in axes if axes[name]), None)

    def key(name: str, count: int) -> str:
        return f'"{name}[{",".join("ijkl"[:count])}]"' if count else f'"{name}"'

    first, second = (_KINDS[min(each[name], 2)] for each in (problem.axes, axes))
    beside = "" if axes[name] or not array else f" and to {key(array, axes[array])}"
    return (
        f"{name} may be {first} or {second}. For the first give a range to "
        f"{key(name, problem.axes[name])}, and for the second to {key(name, axes[name])}{beside}."
    )
