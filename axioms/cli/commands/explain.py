"""`axioms explain`."""

import click

from axioms.errors import InvalidCertificate
from axioms.output.files import check_paths, replacing
from axioms.output.wrapping import wrapped

_BY_SUFFIX = {"md": "markdown", "markdown": "markdown", "tex": "latex"}


@click.command()
@click.argument("certificate")
@click.option(
    "--format",
    type=click.Choice(["text", "markdown", "latex"], case_sensitive=False),
    help="[default: text, or what FILE's ending says: .md or .tex]",
)
@click.option(
    "-o", "--output", metavar="FILE", help="Write to this file. LaTeX is then a whole document."
)
@click.option(
    "--timeout", type=float, default=60.0, show_default=True, help="Seconds to check each verdict."
)
def command(certificate: str, format: str | None, output: str | None, timeout: float) -> None:
    """Re-check a certificate, and print its proofs for a person to read.

    Exits 1 if any evidence fails, and 2 if CERTIFICATE is no certificate.
    """
    from axioms.certificates import confirm
    from axioms.prose.formats import Section, document
    from axioms.prose.proofs import proof
    from axioms.prover.outcomes import Outcome

    check_paths([certificate], [output])
    try:
        results = confirm(certificate, timeout)
    except InvalidCertificate as error:
        click.echo(wrapped(f"Rejected: {error}"), err=True)
        raise SystemExit(1) from None
    format = format or _BY_SUFFIX.get((output or "").rpartition(".")[2].lower(), "text")
    text = proof((Outcome(*result) for result in results.values()), format)
    if output is None:
        click.echo(text)
        return
    with replacing(output) as scratch:
        scratch.write_text(document([Section(proofs=[text])], format), encoding="utf-8")
