"""The parts of the manual that are written from the code. Each yields paragraphs of Markdown."""

import inspect
import textwrap
from collections.abc import Iterator
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Any

import click
import sympy

from axioms.catalog import MODELS
from axioms.cli import main
from axioms.coq.theorems import left_out
from axioms.kernel.rules import RULES
from proofs.__main__ import command as ledger

PUBLIC = (
    "axioms",
    "axioms.testing",
    "axioms.coq",
    "axioms.search",
    "axioms.catalog",
    "axioms.plots",
    "axioms.crowd",
    "axioms.crowd.fitting",
    "axioms.crowd.programs",
    "axioms.crowd.simulation",
    "axioms.crowd.theory",
    "axioms.crowd.planning",
    "proofs",
)
ROOT = Path(__file__).parents[2]
# The members that only our own code uses.
INTERNAL = {
    "Aggregation": "from_choices, from_signed",
    "Solution": "at",
    "Responses": "task, worker, label, remarks, ticks, anonymous, of, from_codes, task_degrees, "
    "worker_degrees, votes, signs, is_free_text, require_workers, require_classes",
}
# The classes that a user makes. Others are results, whose constructors are internal.
CONSTRUCTED = ("Objective",)


def readme() -> Iterator[str]:
    text = (ROOT / "README.md").read_text("utf-8")
    yield text.replace("](docs/", "](").replace("](CHANGELOG.md", "](changelog.md")


def changelog() -> Iterator[str]:
    yield (ROOT / "CHANGELOG.md").read_text("utf-8").replace("](docs/", "](")


def api() -> Iterator[str]:
    """Each public module's names, with its functions first."""
    for path in PUBLIC:
        module = import_module(path)
        yield f"## {path}"
        if path in ("axioms.plots", "axioms.crowd.theory"):  # These define their notation.
            yield inspect.getdoc(module) or ""
        names = sorted(module.__all__, key=lambda name: (name[0].isupper(), name))
        entries = "\n\n".join(_entry(name, getattr(module, name)) for name in names)
        yield f"```{{eval-rst}}\n.. currentmodule:: {path}\n\n{entries}\n```"


def _entry(name: str, value: Any) -> str:
    if not callable(value):
        return f".. data:: {name}\n\n   It holds {', '.join(f'`{key}`' for key in value)}."
    if not inspect.isclass(value):
        return f".. autofunction:: {name}"
    lines = [f".. autoclass:: {name}{'' if name in CONSTRUCTED else '()'}", ":members:"]
    lines += [":undoc-members:", ":special-members: __call__"]
    if value.__base__ is not object:
        lines.append(":show-inheritance:")
    if name in INTERNAL:
        lines.append(f":exclude-members: {INTERNAL[name]}")
    return "\n   ".join(lines)


def commands() -> Iterator[str]:
    """Each command's help, as the terminal shows it."""
    context = click.Context(main)
    named = {
        f"axioms {name}": main.get_command(context, name) for name in main.list_commands(context)
    }
    for name, command in (named | {"python -m proofs": ledger}).items():
        yield f"## {name}"
        context = click.Context(command, info_name=name, terminal_width=80)
        yield f"```text\n{command.get_help(context)}\n```"


def rules() -> Iterator[str]:
    """Each rule's justification, under the module that holds it."""
    by_module = sorted(RULES.items(), key=lambda item: item[1].apply.__module__.count("."))
    for path, group in groupby(by_module, key=lambda item: item[1].apply.__module__):
        yield f"### `{path.removeprefix('axioms.kernel.').replace('.', '/')}.py`"
        yield inspect.getdoc(import_module(path)) or ""
        for name, rule in group:
            trusts = f" It trusts {' and '.join(rule.trusts)}." if rule.trusts else ""
            justification = textwrap.indent(f"{inspect.getdoc(rule.apply)}{trusts}", "  ")
            yield f"`{name}`\n: {justification.lstrip()}"


def models() -> Iterator[str]:
    """Each model's loss for the answer 1, its slice, and our departures from its source."""
    for entry in MODELS.values():
        yield f"### `{entry.name}`"
        yield f"$${sympy.latex(entry.losses[1])}$$"
        sliced = ", ".join(
            f"${sympy.latex(name)} = {sympy.latex(value)}$" for name, value in entry.substitution
        )
        sentences = [f"From {entry.source}.", f"The slice is {sliced}." if sliced else ""]
        yield " ".join([*sentences, f"The ability lies in {entry.ability}.", *entry.departures])


def unexported() -> Iterator[str]:
    for kind, names in left_out().items():
        yield f"**{kind}:** {', '.join(f'`{name}`' for name in names)}."


PARTS = {
    part.__name__: part for part in (readme, changelog, api, commands, rules, models, unexported)
}
