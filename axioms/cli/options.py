"""What the commands that take a formula share."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, TypeVar

import click

from axioms.errors import InputError

if TYPE_CHECKING:
    from axioms.verifier.objective import Objective

_Command = TypeVar("_Command", bound=Callable[..., Any])


class FormulaCommand(click.Command):
    """Lets a formula begin with a minus sign, and still names a mistyped option."""

    ignore_unknown_options = allow_extra_args = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = [name for parameter in self.get_params(ctx) for name in parameter.opts]
        for argument in args:
            found = re.fullmatch(r"(--[a-z][a-z-]{2,})(=.*)?|(-h)", argument)
            if found and (name := found[1] or found[3]) not in known:
                raise click.NoSuchOption(
                    name, possibilities=get_close_matches(name, known), ctx=ctx
                )
        if extra := super().parse_args(ctx, args):
            ctx.fail(f"Unexpected {' '.join(extra)!r:.60}. Put each formula and range in quotes.")
        return []


parameter_option = click.option(
    "--parameter",
    "parameters",
    multiple=True,
    metavar="NAME=RANGE",
    help='The range of another name in the formula, as in "n=(0, oo)". Repeatable.',
)
timeout_option = click.option(
    "--timeout", type=float, default=10.0, show_default=True, help="Seconds for each verdict."
)
certificate_option = click.option(
    "--certificate", metavar="FILE", help="Save the evidence, for `axioms check`."
)
proof_option = click.option("--proof", is_flag=True, help="Print the proof too.")
box_option = click.option(
    "--box",
    multiple=True,
    metavar="NAME=RANGE",
    help='A variable and its range, as in "y=(0, oo)". Repeatable.  [default: natural domain]',
)
where_option = click.option(
    "--where",
    multiple=True,
    metavar="CONDITION",
    help='Cut the box, as in "x + y < 1" or "a < b < c". Repeatable.',
)
wrt_option = click.option(
    "--wrt", metavar="NAMES", help="The names that move, as in w,b. All others are parameters."
)
modulus_option = click.option(
    "--modulus", metavar="M", help="For strongly-convex and smooth.  [default: the best one]"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def objective_options(command: _Command) -> _Command:
    """Add the arguments that `read_objective` takes."""
    ability = click.option(
        "--ability", metavar="RANGE", help='The range of w.  [default: "[0, 1]", or the model\'s]'
    )
    return click.argument("formula", metavar="FORMULA|MODEL")(ability(parameter_option(command)))


def read_ranges(assignments: Sequence[str]) -> dict[str, str]:
    ranges: dict[str, str] = {}
    for assignment in assignments:
        found = re.fullmatch(r"\s*([^=:∈]+?)\s*(?:=|:|∈|\sin\b|\\in\b)(.+)", assignment, re.DOTALL)
        if not found:
            raise InputError(
                f'Cannot read {assignment!r:.60}. Write a name and a range: "x=[0, 1]".'
            )
        name, interval = found[1], found[2].strip()
        if name in ranges:
            raise InputError(f"{name} is given two ranges. Keep one.")
        ranges[name] = (
            interval
            if re.search(r"(?i)[,;\[ℝ]|^(s?pd|psd|sym|positive\W?[sd])|\\mathbb|\\R\b", interval)
            else f"[{interval}, {interval}]"
        )
    return ranges


def read_objective(formula: str, ability: str | None, parameters: Sequence[str]) -> Objective:
    """A typed formula, or the catalog's model of that name."""
    from axioms.verifier.objective import Objective

    ranges = read_ranges(parameters)
    words = re.fullmatch(r"[A-Za-z][\w-]{2,}", formula.strip()) and formula.strip().split("-")
    if words and len(words[0]) > 2 and words[0] not in ranges:
        from axioms.catalog import model

        known = model(formula).objective
        formula, ability = known.formula, ability or known.ability
    return Objective(formula, ability or "[0, 1]", parameters=ranges)
