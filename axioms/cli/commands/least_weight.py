"""`axioms least-weight`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from axioms.cli import options
from axioms.cli.answers import Output, deciding, no_evidence
from axioms.cli.roles import on_an_objective

if TYPE_CHECKING:
    from axioms.verifier.objective import Objective


@click.command(cls=options.FormulaCommand)
@on_an_objective
@click.argument("regulariser")
@click.option("--refutation", metavar="FILE", help="Save the evidence at the refuted weight.")
@deciding
def command(
    objective: Objective,
    regulariser: str,
    refutation: str | None,
    timeout: float,
    output: Output,
) -> None:
    """Find the least weight that makes a loss convex.

    Convexity of the loss plus a multiple of REGULARISER is refuted at one weight and proved at
    another, at most 0.001 above it. The certificate has the evidence at the proved weight, or that
    no weight works. Exits 1 if evidence that was asked for is not there to save.

    \b
    Example:
      axioms least-weight glad "(x**2 + w**2)/2"
    """
    from axioms.verifier.regularisation import least_weight

    result = least_weight(objective, regulariser, timeout=timeout)
    upper = result.refutation if result.status == "none" else result.report
    wanted = [
        pair for pair in ((output.certificate, upper), (refutation, result.refutation)) if pair[0]
    ]
    for path, evidence in wanted:
        if path and evidence is not None:
            evidence.save(path)
    low, high = (None if end is None else float(end) for end in result)
    summary = {"status": result.status, "low": low, "high": high, "breaks": result.breaks}
    text = str(result) if result.report is None else f"{result}\n\n{result.report}"
    verdicts = {} if result.report is None else result.report
    output.show(
        result, text, objective.formula, verdicts, **summary, explanation=result.explanation
    )
    if missing := [path for path, evidence in wanted if path and evidence is None]:
        no_evidence(*missing)
