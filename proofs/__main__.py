"""`python -m proofs`: check the ledger and print it."""

import io
import json
import sys

import click

from axioms.cli.terminal import progress
from axioms.errors import InputError


@click.command()
@click.argument("pattern", default="")
@click.option("--json", "as_json", is_flag=True, help="Print a list of rows, with every check.")
def command(pattern: str, as_json: bool) -> None:
    """Check the results of Shah and Zhou, and of Karger, Oh and Shah.

    PATTERN keeps the claims whose source, module or text contains it, in any letter case: try
    "Example 4", shah_zhou, kos or ridge.

    Exits 0 when every claim has its expected verdict, 1 when one has not, and 2 when no claim
    matches.
    """
    from proofs.ledger import Ledger, select
    from proofs.rows import row_of

    try:
        entries = select(pattern)
    except InputError as error:
        raise click.UsageError(str(error)) from None
    rows = []
    with progress("Checking", len(entries)) as advance:
        for module, claim in entries:
            rows.append(row_of(claim, module))
            advance()
    ledger = Ledger(tuple(rows))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every encoding has an ε.
    click.echo(json.dumps([row.to_dict() for row in ledger], indent=2) if as_json else ledger)
    sys.exit(0 if ledger.ok else 1)


if __name__ == "__main__":
    command(prog_name="python -m proofs")
