"""The commands that compute an answer, which all take the same options."""

from __future__ import annotations

import json
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import click

from axioms.cli import options
from axioms.cli.answers import Output, deciding, on_a_domain
from axioms.errors import InputError


def _values(assignments: Sequence[str]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for assignment in assignments:
        name, _, text = (part.strip() for part in assignment.partition("="))
        if name in found:
            raise InputError(f"{name} is given two values. Keep one.")
        try:
            found[name] = (
                json.loads(text)
                if text.startswith("[")
                else (Fraction if "/" in text else float)(text)
            )
        except (ValueError, ArithmeticError):
            example = '"t=1/2" or "v=[3, -4]"'
            raise InputError(f"Cannot read {assignment!r:.60}. Write {example}.") from None
    return found


def answering(name: str, help: str, *arguments: str) -> click.Command:
    """The command for the function of this name, which takes a formula and these `arguments`."""

    @on_a_domain
    @click.option(
        "--claim",
        "claims",
        multiple=True,
        metavar="FORMULA",
        help="Decide your own answer instead.",
    )
    @click.option(
        "--at", multiple=True, metavar="NAME=VALUE", help="Evaluate the answer. Repeatable."
    )
    @deciding
    def run(
        domain: dict[str, Any],
        claims: Sequence[str],
        at: Sequence[str],
        timeout: float,
        output: Output,
        **given: str,
    ) -> None:
        from axioms.verifier import solving

        values = _values(at)
        if claims and values:
            raise InputError("--at evaluates a computed answer. Leave it out, or --claim.")
        if claims[1 + (name == "subdifferential") :]:
            raise InputError("There are too many claims. Give one at a time.")
        claim = claims if claims[1:] else next(iter(claims), None)
        asked = (given[argument] for argument in ("formula", *arguments))
        result = getattr(solving, name)(*asked, **domain, claim=claim, timeout=timeout)
        if claims:
            output.verdict(name, result)
        else:
            output.answer(result, values)

    for argument in reversed(("formula", *arguments)):
        run = click.argument(argument)(run)
    return click.command(cls=options.FormulaCommand, help=help)(run)
