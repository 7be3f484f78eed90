"""`axioms search`: counterexamples to one loss's properties, or the hunt on Theorem 1."""

from __future__ import annotations

import json
import textwrap
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from axioms import printing
from axioms.cli import options
from axioms.cli.terminal import print_table, progress
from axioms.errors import InputError
from axioms.output.wrapping import wrapped

if TYPE_CHECKING:
    from axioms.search import Counterexample, Hunt
    from axioms.verifier.objective import Objective

_FOR_A_LOSS = ("formula", "ability", "parameters", "properties", "box", "where", "modulus")
_FOR_THE_HUNT = ("drop", "candidates", "show")


@click.command("search", cls=options.FormulaCommand, context_settings={"show_default": True})
@options.objective_options
@options.box_option
@options.where_option
@options.wrt_option
@options.modulus_option
@click.option(
    "--property",
    "properties",
    metavar="LIST",
    multiple=True,
    help="The properties to attack, or holds for an inequality.  [default: axiom1,axiom2,p1,p2,"
    "convex, or with --box only convex]",
)
@click.option("--hunt", is_flag=True, help="Hunt for a counterexample to Theorem 1 instead.")
@click.option("--drop", metavar="AXIOM", help="With --hunt: do without axiom1 or axiom2.")
@click.option("--candidates", default=200, help="With --hunt: objectives to generate.")
@click.option("--show", is_flag=True, help="With --hunt: print what each candidate breaks.")
@click.option("--examples", default=300, help="Cases that Hypothesis draws for a property.")
@click.option("--seed", default=0, help="The same seed gives the same output.")
@options.json_option
def command(
    formula: str | None,
    ability: str | None,
    parameters: tuple[str, ...],
    box: tuple[str, ...],
    where: tuple[str, ...],
    wrt: str | None,
    modulus: str | None,
    properties: tuple[str, ...],
    hunt: bool,
    drop: str | None,
    candidates: int,
    show: bool,
    examples: int,
    seed: int,
    as_json: bool,
) -> None:
    """Search for counterexamples, or attack Theorem 1.

    \b
      axioms search "w*(1 - 2*x) + x/10" --property axiom2,convex
      axioms search "log(x)/x" --box "x=(0, 9)" --property quasiconvex
      axioms search --hunt --drop axiom2

    Finding nothing proves nothing. For a proof, use `axioms verify`.
    """
    context = click.get_current_context()
    for option in context.command.params:
        given = context.get_parameter_source(option.name or "") is not ParameterSource.DEFAULT
        if given and option.name in (_FOR_A_LOSS if hunt else _FOR_THE_HUNT):
            what = repr(formula) if option.name == "formula" else option.opts[0]
            raise InputError(f"{what} {'does not go' if hunt else 'goes'} with --hunt. See --help.")

    from axioms import search
    from axioms.search.searching import property_name
    from axioms.verifier.asking import ask, function_in
    from axioms.verifier.objective import function_of

    if hunt:
        with progress("Hunting", candidates) as advance:
            result = search.hunt(
                drop=drop, candidates=candidates, examples=examples, seed=seed, on_trial=advance
            )
        if as_json:
            click.echo(json.dumps(_hunt_json(result), indent=2))
        else:
            _print_hunt(result, show)
        return
    if formula is None:
        raise InputError("Give a formula or a model to search, or --hunt.")
    typed = ",".join(properties) or (
        "convex" if box or where or wrt else "axiom1,axiom2,p1,p2,convex"
    )
    names = dict.fromkeys(map(property_name, typed.strip(", ").split(",")))
    target: Any = formula
    domain: dict[str, Any] = {}
    if box or where or wrt or "holds" in names:
        if ability:
            raise InputError("--ability does not go with --box. Give the range of w there.")
        ranges = {"box": options.read_ranges(box), "parameters": options.read_ranges(parameters)}
        domain = {**ranges, "where": where, "wrt": wrt}
        function = function_in(ask(formula, **domain, claim="holds" in names))
        header = printing.as_json(function)
    else:
        target = options.read_objective(formula, ability, parameters)
        function, header = function_of(target), _objective_json(target)
    finds = {}
    with progress("Searching", len(names)) as advance:
        for name in names:
            finds[name] = search.counterexample(
                target, name, **domain, modulus=modulus, seed=seed, examples=examples
            )
            advance()
    if as_json:
        results = {name: _find_json(find) for name, find in finds.items()}
        click.echo(json.dumps({**header, "results": results}, indent=2))
    else:
        _print_finds(printing.function(function), finds, "decide" if domain else "verify")


# The hunt takes no formula.
next(option for option in command.params if option.name == "formula").required = False


def _echo(text: str, indent: str = "") -> None:
    """Wrap at 80 columns, with a line's continuation indented under it."""
    for line in textwrap.indent(text, indent).splitlines():
        lead = line.removesuffix(line.lstrip())
        click.echo(wrapped(line.lstrip(), lead, indent=len(lead) + 2))


def _print_finds(subject: str, finds: dict[str, Counterexample | None], deciding: str) -> None:
    _echo(subject)
    for name, find in finds.items():
        click.echo(f"\n{name}: {'counterexample' if find else 'none found'}")
        _echo(str(find or ""), "  ")
    if None in finds.values():
        command = "prove" if "holds" in finds else deciding
        click.echo(f"\nFinding none proves nothing. For a proof, use `axioms {command}`.")


def _print_hunt(result: Hunt, show: bool) -> None:
    for trial in result.trials if show else ():
        _echo(str(trial))
        click.echo()
    print_table(
        ["family", "tried", *(f"broke\n{name}" for name in result.required), "survived"],
        [[family, *row.values()] for family, row in result.counts.items()],
    )
    if survivor := result.survivor:
        click.echo("\nOne candidate survived. That is no proof of it: to decide, run")
        click.echo(f'  axioms verify "{survivor.formula}" --ability "{survivor.ability}"')
    else:
        click.echo("\nNo candidate survived. This is evidence for the theorem, not a proof.")


def _objective_json(objective: Objective) -> dict[str, Any]:
    return {
        "formula": objective.formula,
        "ability": objective.ability,
        "parameters": objective.parameters,
    }


def _find_json(find: Counterexample | None) -> dict[str, Any] | None:
    if find is None:
        return None
    return {
        "strength": find.strength,
        "points": [list(map(str, point)) for point in find.points],
        "parameters": {name: str(value) for name, value in find.parameters.items()},
        "explanation": find.explanation,
    }


def _hunt_json(result: Hunt) -> dict[str, Any]:
    return {
        "required": result.required,
        "counts": result.counts,
        "survivor": result.survivor and _objective_json(result.survivor),
        "trials": [
            {
                "family": trial.family,
                **_objective_json(trial.objective),
                "results": {find.property: _find_json(find) for find in trial.finds},
            }
            for trial in result.trials
        ],
    }
