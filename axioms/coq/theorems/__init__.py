"""A checked statement as the text of a Coq file."""

from collections.abc import Callable
from typing import Any

from axioms.coq.arrays import theorems as arrays
from axioms.coq.proofs.task import FOLLOWERS
from axioms.coq.terms import DEFINED, UNARY, Declined
from axioms.coq.theorems import (
    answers,
    entailments,
    inequalities,
    objectives,
    properties,
    propositions,
    shapes,
)
from axioms.coq.theorems.theorem import Theorem
from axioms.errors import InvalidCertificate
from axioms.kernel import clock
from axioms.kernel.checker import Checked
from axioms.kernel.functions import FUNCTIONS
from axioms.kernel.goals import Defined
from axioms.kernel.rules import RULES as KERNEL_RULES
from axioms.kernel.statements import KINDS, Entails, Holds, NeverConvex, Satisfies, Shape
from axioms.kernel.statements.answers import Conjugate, ConvexSet, Extremum, Prox, Subdifferential

_KINDS: dict[type, Callable[[Any, Checked], Theorem]] = {
    Satisfies: objectives.satisfies,
    NeverConvex: objectives.never_convex,
    Shape: shapes.shape,
    Holds: inequalities.holds,
    Entails: entailments.entails,
    ConvexSet: answers.convex_set,
    **dict.fromkeys((Extremum, Conjugate, Prox, Subdifferential), answers.answer),
}
_WITH_ARRAYS: dict[type, Callable[[Any, Checked], Theorem]] = {
    Shape: arrays.shape_of,
    Holds: arrays.holds,
}
_SCALAR = (Satisfies, NeverConvex, Entails, Subdifferential)  # These never have arrays.
# The kernel's rules that an export can follow. Those listed here are met where their goal arises.
RULES = frozenset(
    (
        *FOLLOWERS,
        *arrays.RULES,
        *properties.RULES,
        *("minors", "pivot", "convex_cut", "hypothesis"),
        *propositions.RULES,
        *("chord", "drop", "negative_minor", "no_modulus"),
    )
)


def left_out() -> dict[str, list[str]]:
    """What the kernel has and an export lacks. Coq shows by itself that a formula is defined."""
    rules = (name for name, rule in KERNEL_RULES.items() if rule.goal is not Defined)
    return {
        "Statements": [kind.__name__ for kind in KINDS if kind not in _KINDS],
        "Statements about arrays": [
            kind.__name__ for kind in KINDS if kind not in _WITH_ARRAYS and kind not in _SCALAR
        ],
        "Functions": [name for name in FUNCTIONS if name not in {*UNARY, *DEFINED}],
        "Rules": [name for name in rules if name not in RULES],
    }


def source(checked: Checked, name: str, seconds: float) -> str:
    """The file that states and proves the verdict as the theorem `name`, or `Declined`."""
    statement = checked.statement
    has_arrays = any(tree.goal.region.symbols for tree in checked.derivations)
    kinds = _WITH_ARRAYS if has_arrays else _KINDS
    if type(statement) not in kinds:
        raise Declined("The Coq library has no definitions for this kind of statement.")
    try:
        with clock.limit(seconds):
            return kinds[type(statement)](statement, checked).text(name, checked)
    except clock.OutOfTime:
        raise Declined(f"No proof for Coq was found within {seconds:g} s.") from None
    except (clock.TooLarge, RecursionError, InvalidCertificate):
        raise Declined("The terms of the proof for Coq grow too large.") from None
