"""What the deciding commands share: their options, and saving and printing what they found."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any, NoReturn

import click

from axioms.cli import options
from axioms.output.files import check_paths
from axioms.output.wrapping import wrapped

if TYPE_CHECKING:
    from axioms.verifier.answers import Answer
    from axioms.verifier.verdicts import Report, Verdict

Command = Callable[..., None]
_OF_AN_ANSWER = (
    *("subject", "status", "statement", "explanation", "variables"),
    *("expr", "low", "high", "point", "trusted"),
)


def _plain(value: Any) -> Any:
    """For JSON, which has no infinity."""
    if isinstance(value := getattr(value, "tolist", lambda: value)(), list | tuple):
        return list(map(_plain, value))
    return {math.inf: "oo", -math.inf: "-oo"}.get(value, value)


def no_evidence(*paths: str) -> NoReturn:
    """Fail, so that an older file is not taken for this run's."""
    for path in paths:
        older = " The file that is there is an older one." * os.path.exists(path)
        click.echo(f"There is no such evidence, so {path} was not written.{older}", err=True)
    raise SystemExit(1)


@dataclass(frozen=True)
class Output:
    """What the user asked to be saved and shown."""

    certificate: str | None
    as_json: bool
    proof: bool

    def verdict(self, name: str, verdict: Verdict) -> None:
        self._save(verdict)
        text = f"{wrapped(verdict.statement)}\n{verdict}"
        self.show(verdict, text, verdict.statement, {name: verdict})

    def answer(self, answer: Answer, at: Mapping[str, Any]) -> None:
        """An answer and, if values are given, its value there."""
        if self.certificate is not None and answer.status == "proved":
            answer.save(self.certificate)
        value = {"value": _plain(answer(**at))} if at and answer.status == "proved" else {}
        proof = {"proof": answer.proof()} if self.proof else {}
        if self.as_json:
            parts = {name: getattr(answer, name) for name in _OF_AN_ANSWER}
            click.echo(json.dumps({**parts, **value, **proof}, indent=2, default=str))
        else:
            there = [f"value    {value['value']}"] if value else []
            text = "\n".join([wrapped(answer.subject), str(answer), *there])
            click.echo("\n\n".join([text, *proof.values()]))
        if self.certificate is not None and answer.status != "proved":
            no_evidence(self.certificate)

    def report(self, report: Report, **more: object) -> None:
        self._save(report)
        self.show(report, str(report), report.subject, report, **more)

    def _save(self, result: Verdict | Report) -> None:
        if self.certificate is not None:
            result.save(self.certificate)

    def show(
        self, result: Any, text: str, subject: str, verdicts: Mapping[str, Verdict], **more: object
    ) -> None:
        """Print the text, or else JSON with the subject, `more`, and the verdicts."""
        proof = {"proof": result.proof()} if self.proof else {}
        if not self.as_json:
            click.echo("\n\n".join([text, *proof.values()]))
            return
        results = {
            name: {
                "status": verdict.status,
                "explanation": verdict.explanation,
                "witness": verdict.witness,
                "trusted": verdict.trusted,
            }
            for name, verdict in verdicts.items()
        }
        whole = {"subject": subject, **more, "results": results, **proof}
        click.echo(json.dumps(whole, indent=2, default=str))


def deciding(command: Command) -> Command:
    """Add --certificate, --proof and --json as the argument `output`, and --timeout.

    A file that cannot be written is refused before the work.
    """

    @options.certificate_option
    @options.proof_option
    @options.timeout_option
    @options.json_option
    @wraps(command)
    def run(certificate: str | None, as_json: bool, proof: bool, **arguments: Any) -> None:
        check_paths((), [certificate, arguments.get("plot"), arguments.get("refutation")])
        command(output=Output(certificate, as_json, proof), **arguments)

    return run


def on_a_domain(command: Command) -> Command:
    """Add --box, --where, --parameter and --wrt, as keywords in the argument `domain`."""

    @options.box_option
    @options.where_option
    @options.parameter_option
    @options.wrt_option
    @wraps(command)
    def run(
        box: Sequence[str],
        where: Sequence[str],
        parameters: Sequence[str],
        wrt: str | None,
        **arguments: Any,
    ) -> None:
        ranges = {"box": options.read_ranges(box), "parameters": options.read_ranges(parameters)}
        command(domain={**ranges, "where": where, "wrt": wrt}, **arguments)

    return run
