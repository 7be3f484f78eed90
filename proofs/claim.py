"""What a row of the ledger is made of. A claim is data: importing one runs nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from axioms.sources import Source

if TYPE_CHECKING:
    from axioms.kernel.statements import Statement


@dataclass(frozen=True)
class Measured:
    """The outcome of an experiment: whether it bears the claim out, and the figures."""

    ok: bool
    figures: str


@dataclass(frozen=True)
class Experiment:
    """A seeded simulation or search. Its result is reported as measured, never as proved."""

    run: Callable[[], Measured]


@dataclass(frozen=True)
class Claim:
    """One result of a source, with the verdict that we expect.

    Several statements are proved when all are, and refuted when all are. `correction` marks a
    departure from the source: a refuted claim, or the repair that stands beside it.
    """

    source: Source
    says: str
    statement: "Statement | tuple[Statement, ...] | Experiment"
    expect: Literal["proved", "refuted", "measured"]
    note: str = ""
    correction: bool = False
