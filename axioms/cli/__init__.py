"""The `axioms` command. Each command imports what it needs when it runs, to keep `--help` fast."""

import os
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NoReturn

import click

from axioms.cli import commands
from axioms.cli.terminal import speak_utf8
from axioms.errors import ON_COMMAND_LINE, InputError

__all__ = ["main"]

_COMMANDS = [module.name.replace("_", "-") for module in iter_modules(commands.__path__)]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _COMMANDS:
            return None
        return import_module(f"axioms.cli.commands.{name.replace('-', '_')}").command

    def main(self, *args: Any, **options: Any) -> Any:
        # Python has no stream for a descriptor that the shell closed. Writing to this one fails.
        sys.stdout = sys.stdout or open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115
        speak_utf8()
        try:
            try:
                return super().main(*args, **options)
            finally:
                sys.stdout.flush()
        except OSError as error:
            _fail(error)

    def invoke(self, ctx: click.Context) -> Any:
        token = ON_COMMAND_LINE.set(True)
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)
        finally:
            ON_COMMAND_LINE.reset(token)


def _fail(error: OSError) -> NoReturn:
    """End on a file or stream that cannot be used, quietly if a reader such as `head` has left."""
    quiet = isinstance(error, BrokenPipeError)
    for stream, text in ((sys.stdout, ""), (sys.stderr, "" if quiet else f"Error: {error}\n")):
        try:
            print(text, end="", file=stream, flush=True)
        except OSError:  # Or Python would try again as it exits, and report that.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(1 if quiet else 2)


@click.group(cls=_Commands)
@click.version_option(package_name="crowd-axioms")
def main() -> None:
    """Decide convexity, inequalities and crowdsourcing axioms, and aggregate crowd labels.

    Exits 0 when the job ran, 1 when a requirement or a check fails, and 2 on bad input.
    """
