"""A checked statement as the text of a Coq file."""

from collections.abc import Callable
from typing import Any

from axioms.coq.arrays import theorems as arrays
from axioms.coq.proofs.task import FOLLOWERS
from axioms.coq.terms import Declined
from axioms.coq.theorems import entailments, inequalities, objectives, properties, shapes
from axioms.coq.theorems.theorem import Theorem
from axioms.errors import InvalidCertificate
from axioms.kernel import clock
from axioms.kernel.checker import Checked
from axioms.kernel.statements import Entails, Holds, NeverConvex, Satisfies, Shape

_KINDS: dict[type, Callable[[Any, Checked], Theorem]] = {
    Satisfies: objectives.satisfies,
    NeverConvex: objectives.never_convex,
    Shape: shapes.shape,
    Holds: inequalities.holds,
    Entails: entailments.entails,
}
_WITH_ARRAYS: dict[type, Callable[[Any, Checked], Theorem]] = {
    Shape: arrays.shape_of,
    Holds: arrays.holds,
}
# The kernel's rules that an export can follow. Those listed here are met where their goal arises.
RULES = frozenset(
    (
        *FOLLOWERS,
        *arrays.RULES,
        *properties.RULES,
        *("minors", "pivot", "convex_cut", "hypothesis"),
        *("choose", "witness", "chord", "drop"),
    )
)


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
