"""`axioms verify`."""

import click

from axioms.cli import options


@click.command(context_settings=options.FORMULA_COMMAND)
@options.objective_options
@click.option(
    "--require",
    multiple=True,
    metavar="NAMES",
    help="Exit 1 unless these properties are proved, as in p1,convex.",
)
@options.certificate_option
@options.timeout_option
@options.json_option
def command(
    formula: str,
    ability: str | None,
    parameters: tuple[str, ...],
    require: tuple[str, ...],
    certificate: str | None,
    timeout: float,
    as_json: bool,
) -> None:
    """Decide the axioms, P1-P3 and convexity of a loss L(x, w).

    x in [0, 1] is the soft answer and w the worker's ability. `axioms models` lists the models.

    \b
    Example:
      axioms verify "-log((1 + w*(2*x - 1))/2)" --ability "[0, 1)"
    """
    from axioms.verification import property_names, verify

    required = property_names(",".join(require)) if require else []
    report = verify(options.read_objective(formula, ability, parameters), timeout=timeout)
    if certificate:
        report.save(certificate)
    if as_json:
        options.print_json(report.subject, report)
    else:
        click.echo(report)
    if missing := [name for name in required if report[name].status != "proved"]:
        found = ", ".join(f"{name} is {report[name].status}" for name in missing)
        click.echo(f"Required to be proved, but {found}.", err=True)
        raise SystemExit(1)
