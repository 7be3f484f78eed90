"""`axioms convex-set`."""

from collections.abc import Sequence
from typing import Any

import click

from axioms.cli import options
from axioms.cli.answers import Output, deciding, on_a_domain


@click.command(cls=options.FormulaCommand)
@click.argument("conditions", nargs=-1, required=True)
@on_a_domain
@deciding
def command(
    conditions: Sequence[str], domain: dict[str, Any], timeout: float, output: Output
) -> None:
    """Decide whether some conditions describe a convex set.

    \b
    Example:
      axioms convex-set "x*y >= 1" --box "x=(0, oo)"
    """
    from axioms.verifier.solving import convex_set

    every = [*conditions, *domain.pop("where")]
    output.verdict("convex-set", convex_set(every, **domain, timeout=timeout))
