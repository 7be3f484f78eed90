"""Assertions for a test suite. Each passes only on a checked verdict, so unknown is a failure."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from axioms.errors import InputError
from axioms.verifier import solving
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.objective import Objective, require_objective
from axioms.verifier.questions import Ranges, decide, prove
from axioms.verifier.verification import verify

if TYPE_CHECKING:
    from axioms.verifier.verdicts import Verdict

__all__ = [
    "assert_conjugate",
    "assert_convex",
    "assert_convex_set",
    "assert_fails",
    "assert_holds",
    "assert_is",
    "assert_is_not",
    "assert_maximum",
    "assert_minimum",
    "assert_not_convex",
    "assert_proved",
    "assert_prox",
    "assert_refuted",
    "assert_subdifferential",
    "assert_when",
]

# pytest and unittest leave this module's frames out of a failure's traceback.
__tracebackhide__ = __unittest = True


def assert_holds(objective: Objective, *properties: str, timeout: float = TIMEOUT) -> None:
    """Raise `AssertionError` unless each property is proved, in `timeout` seconds each."""
    _expect("proved", _verdicts(objective, properties, timeout))


def assert_fails(objective: Objective, *properties: str, timeout: float = TIMEOUT) -> None:
    """Raise `AssertionError` unless each property is refuted, in `timeout` seconds each."""
    _expect("refuted", _verdicts(objective, properties, timeout))


def assert_convex(
    formula: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    timeout: float = TIMEOUT,
) -> None:
    """Raise `AssertionError` unless the formula is proved convex on the domain."""
    assert_is(formula, "convex", box, where=where, parameters=parameters, wrt=wrt, timeout=timeout)


def assert_not_convex(
    formula: Any,
    box: Ranges = None,
    *,
    where: Any = (),
    parameters: Ranges = None,
    wrt: Any = None,
    timeout: float = TIMEOUT,
) -> None:
    """Raise `AssertionError` unless the formula's convexity on the domain is refuted."""
    assert_is_not(
        formula, "convex", box, where=where, parameters=parameters, wrt=wrt, timeout=timeout
    )


def assert_is(formula: Any, property: str, box: Ranges = None, **options: Any) -> None:
    """Raise `AssertionError` unless `decide`, given these arguments, proves the property."""
    _expect("proved", [decide(formula, property, box, **options)])


def assert_is_not(formula: Any, property: str, box: Ranges = None, **options: Any) -> None:
    """Raise `AssertionError` unless `decide`, given these arguments, refutes the property."""
    _expect("refuted", [decide(formula, property, box, **options)])


def assert_proved(inequality: Any, box: Ranges = None, **options: Any) -> None:
    """Raise `AssertionError` unless `prove`, given these arguments, proves the inequality."""
    _expect("proved", [prove(inequality, box, **options)])


def assert_refuted(inequality: Any, box: Ranges = None, **options: Any) -> None:
    """Raise `AssertionError` unless `prove`, given these arguments, refutes the inequality."""
    _expect("refuted", [prove(inequality, box, **options)])


def assert_minimum(formula: Any, claim: Any, box: Ranges = None, **options: Any) -> None:
    """Raise `AssertionError` unless `minimum`, given these arguments, proves the claim."""
    _expect("proved", [solving.minimum(formula, box, claim=_given(claim), **options)])


def assert_maximum(formula: Any, claim: Any, box: Ranges = None, **options: Any) -> None:
    """Raise `AssertionError` unless `maximum`, given these arguments, proves the claim."""
    _expect("proved", [solving.maximum(formula, box, claim=_given(claim), **options)])


def assert_conjugate(formula: Any, claim: Any, box: Ranges = None, **options: Any) -> None:
    """Raise `AssertionError` unless `conjugate`, given these arguments, proves the claim."""
    _expect("proved", [solving.conjugate(formula, box, claim=_given(claim), **options)])


def assert_prox(formula: Any, claim: Any, box: Ranges = None, **options: Any) -> None:
    """Raise `AssertionError` unless `prox`, given these arguments, proves the claim."""
    _expect("proved", [solving.prox(formula, box, claim=_given(claim), **options)])


def assert_subdifferential(formula: Any, claim: Any, box: Ranges = None, **options: Any) -> None:
    """Raise `AssertionError` unless `subdifferential`, given these arguments, proves the claim."""
    _expect("proved", [solving.subdifferential(formula, box, claim=_given(claim), **options)])


def assert_when(
    formula: Any, property: str, claim: Any, box: Ranges = None, **options: Any
) -> None:
    """Raise `AssertionError` unless the property is proved to hold just where the claim does."""
    _expect("proved", [solving.when(formula, property, box, claim=_given(claim), **options)])


def assert_convex_set(conditions: Any, box: Ranges = None, **options: Any) -> None:
    """Raise `AssertionError` unless `convex_set`, given these arguments, proves the set convex."""
    _expect("proved", [solving.convex_set(conditions, box, **options)])


def _given(claim: Any) -> Any:
    if claim is None:
        raise InputError("Give the formula that is claimed to be the answer.")
    return claim


def _verdicts(objective: Objective, properties: tuple[str, ...], timeout: float) -> list[Verdict]:
    objective = require_objective(objective)
    if not properties or not all(isinstance(name, str) for name in properties):
        raise InputError('Name the properties one by one, as in (loss, "p1", "convex").')
    return list(verify(objective, ",".join(properties), timeout=timeout).values())


def _expect(status: str, verdicts: Iterable[Verdict]) -> None:
    failures = [
        f"Expected {status}, but {verdict.status}: {verdict.statement}\n"
        + textwrap.indent(verdict.explanation, "  ")
        for verdict in verdicts
        if verdict.status != status
    ]
    if failures:
        raise AssertionError("\n".join(failures))
