"""The options and messages of the commands that read or write label files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from axioms.output.files import refuse_folder
from axioms.output.wrapping import wrapped


class _Output(click.Path):
    def convert(self, value: Any, *context: Any) -> Any:
        if value:
            refuse_folder(value)  # While it still has its last slash.
        return super().convert(value, *context)


INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = _Output(dir_okay=False, readable=False, path_type=Path)

_LAYOUT = (
    click.option("--task", metavar="COL", help="The column of task ids."),
    click.option("--worker", metavar="COL", help="The column of worker ids."),
    click.option(
        "--label", metavar="COL", help="The column of labels, or one of several questions."
    ),
    click.option("--wide", is_flag=True, help="Read a row a task and a column a worker."),
    click.option(
        "--skip",
        metavar="COL",
        multiple=True,
        help="With --wide, a column that is not a worker. Repeatable.",
    ),
    click.option(
        "--blank",
        metavar="TEXT",
        multiple=True,
        help="A label that means no answer, such as NA. Repeatable.",
    ),
    click.option(
        "--sheet",
        metavar="NAME",
        multiple=True,
        help="A sheet, or a member of a zip archive, to read in place of all. Repeatable.",
    ),
    click.option("--encoding", metavar="NAME", help="The encoding of the input, if not UTF-8."),
)


def layout_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the keyword arguments of `read_labels` to a command."""
    for option in reversed(_LAYOUT):
        command = option(command)
    return command


def say(*notes: str, err: bool = True) -> None:
    """Print each note within 80 columns."""
    for note in notes:
        click.echo(wrapped(note, indent=2 * err), err=err)
