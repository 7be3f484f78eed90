"""`axioms check`."""

import click

from axioms.errors import InvalidCertificate
from axioms.output.wrapping import wrapped

_OUTCOMES = {
    "confirmed": "confirmed by Coq",
    "left out": "not exported.",
    "failed": "the export failed, which is not a refutation.",
}


@click.command()
@click.argument("file")
@click.option("--coq", "with_coq", is_flag=True, help="Have Coq check each verdict too.")
@click.option(
    "--timeout", type=float, default=60.0, show_default=True, help="Seconds for each verdict."
)
def command(file: str, with_coq: bool, timeout: float) -> None:
    """Re-check a certificate with the kernel alone.

    Prints what it confirmed. Exits 1 if any evidence fails or, with --coq, unless Coq confirms
    every result, and 2 if FILE is no certificate. The first use of --coq takes a minute more, to
    compile the lemmas.
    """
    from axioms import printing
    from axioms.certificates import confirm, confirmation

    try:
        results = confirm(file, timeout)
    except InvalidCertificate as error:
        click.echo(wrapped(f"Rejected: {error}"), err=True)
        raise SystemExit(1) from None
    confirmed = confirmation(results)
    click.echo(wrapped(printing.summary([statement for statement, _ in results.values()])))
    width = max(map(len, results)) + 2
    leads = {name: f"{name:{width}}{status:9}" for name, status in confirmed.statuses.items()}
    for name, lead in leads.items():
        trusted = ", ".join(confirmed.trusted[name])
        click.echo(wrapped(f"checked by {trusted}" if trusted else "nothing to check", lead))
    if not with_coq:
        return
    from axioms.coq.exports import theorems
    from axioms.coq.running import coq

    outcomes = []
    with coq() as program:
        click.echo()
        checks = {name: checked for name, (_, checked) in results.items()}
        for name, written in theorems(checks, timeout).items():
            outcomes.append((each := program.check(written, timeout)).outcome)
            click.echo(wrapped(f"{_OUTCOMES[each.outcome]} {each.reason}", leads[name]))
    click.echo(f"Coq confirmed {outcomes.count('confirmed')} of {len(outcomes)}.")
    if set(outcomes) != {"confirmed"}:
        raise SystemExit(1)
