"""Stands in for the ledger's statements with sums until a reader builds them."""

from typing import Any

from axioms.formulas.statements import read_claim
from axioms.kernel.statements import Statement


def with_sums(*parts: Any, **more: Any) -> Any:
    return parts


def for_every(*parts: Any) -> Statement:
    return read_claim("0 > 1", {})
