"""What a format must do, and what the formats share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from axioms.crowd.reading.answers import Cell, parsed
from axioms.crowd.reading.columns import named
from axioms.crowd.reading.merging import class_key
from axioms.crowd.reading.parts import Column, Part, Record, flattened
from axioms.crowd.reading.request import Request
from axioms.crowd.reading.text import cell_text, fold
from axioms.crowd.tables.encoding import Codes
from axioms.errors import InputError
from axioms.output.phrases import listing

# A task, a worker and an answer. The worker None is the one whom the file or sheet names. The
# answer None is no response, and keeps the task and the worker in the table.
Vote = tuple[str, str | None, Cell | None]


@dataclass(frozen=True)
class Block:
    """All the votes of a table, by column."""

    task: Column
    worker: Column
    answer: tuple[Codes, Sequence[Cell]]


@dataclass(frozen=True)
class Format:
    """A layout. `claims` looks at a table's header and first record, and `votes` reads it.

    A layout that `needs_worker` has a column for the worker, unless each worker has a table.
    In a `matrix`, the other fields of a row are other workers' answers.
    """

    claims: Callable[[Part, Request], bool]
    votes: Callable[[Part, Request], Iterator[Vote] | Block]
    needs_worker: bool = False
    matrix: bool = False


def field(part: Part, record: Record, name: str | None, usual: Any) -> str:
    """The field of a record, or of its `data` or `meta`, that the user named, or else the usual."""
    if name is None:
        return cell_text(usual)
    if name in record:
        return cell_text(record[name])
    fields = flattened(record, dotted=True)
    if not (found := named(list(fields), name)):
        raise InputError(f"{part.place} has no {name!r}. It has {listing(fields, 40)}.")
    return cell_text(list(fields.values())[found[0]])


def objects(part: Part, record: Record, name: str) -> list[Record]:
    """The objects that a record lists under a name."""
    entries = parsed(record.get(name)) or []
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError(f"{part.place} should have a list of objects as its {name!r}.")
    return entries


def refuse_data_above(part: Part, columns: Sequence[int], values: Iterable[Any]) -> list[str]:
    """Sorting a file can move its header down. A row with a column's values is no title."""
    keys = {class_key(str(value)) for value in (values if part.above else ())}
    for line, row in part.above:
        if len(row) > 1 and any(class_key(row[i]) in keys for i in columns if i < len(row)):
            raise InputError(
                f"{part.unit} {line} holds a label, but stands above the header on "
                f"{part.unit.lower()} {part.header_line}. Put the header first."
            )
    return []


def refuse_totals(first_cell: str, place: str) -> None:
    if fold(first_cell).rstrip(":") in ("total", "totals", "grand total", "sum"):
        raise InputError(f"{place} looks like a row of totals. Remove it, or rename the task.")
