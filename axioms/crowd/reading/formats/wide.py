"""A row a task and a column a worker, as in a spreadsheet or a matrix from Snorkel or cleanlab."""

from collections.abc import Iterator

import numpy as np

from axioms.crowd.reading.answers import Unusable, cell
from axioms.crowd.reading.columns import Row, column, matches, named, refuse_twins
from axioms.crowd.reading.formats.record import Format, Vote, refuse_data_above, refuse_totals
from axioms.crowd.reading.merging import class_key
from axioms.crowd.reading.parts import Part
from axioms.crowd.reading.request import Request, option
from axioms.crowd.reading.text import trim
from axioms.crowd.tables.table import Responses
from axioms.errors import InputError
from axioms.output.phrases import listing


def _read(part: Part, request: Request) -> Iterator[Vote]:
    if len(part.header) < 2:
        raise InputError(
            f"There is no column for a worker. The columns are {listing(part.header)}."
        )
    return _votes(part, request)


def _votes(part: Part, request: Request) -> Iterator[Vote]:
    header, task, skip = part.header, request.task, request.skip
    if matches(header, "worker", None) and matches(header, "label", None) and not skip:
        raise InputError(
            f"The columns {listing(header)} are a row a label. Leave out {option('wide', True)}."
        )
    by_name = task is not None or bool(matches(header, "row", None))
    t = column(header, "row", task) if by_name else 0
    columns = _worker_columns(part, t, skip)
    width, empty, rows = len(header), {"", *request.blank}, 0
    first = last = ("", "")  # A task and its place.
    for row in part.rows(lone_cells=True):
        if len(row) > width:  # A JSON record has brought a new worker.
            columns, width = _worker_columns(part, t, skip), len(row)
        last = row[t], part.place
        first, rows = first if rows else last, rows + 1
        if not trim(row[t]):
            raise InputError(
                f"{part.place} has no task in the column {header[t]!r}. If the tasks are in "
                f"another column, name it with {option('task')}."
            )
        yield row[t], "", None
        for i in columns:
            if row[i].strip() not in empty:
                try:
                    yield row[t], header[i], cell(row[i], "label")
                except Unusable as error:
                    raise InputError(f"{part.place}, under {header[i]!r}: {error}") from None
    refuse_totals(*last)
    workers = [header[i] for i in columns if header[i]]
    yield from (("", name, None) for name in workers)

    def check(table: Responses) -> Iterator[str]:
        classes = {class_key(value) for value in table.classes}
        refuse_data_above(part, columns, classes)
        if all(class_key(name) in classes for name in workers) and not by_name and header[t]:
            raise InputError(
                f"{part.unit} {part.header_line} should name the workers, and holds labels: "
                f"{listing(header)}. Add a header, or give {option('task')} if this is one."
            )
        if not by_name and len(table.tasks) < rows and classes >= set(map(class_key, table.tasks)):
            raise InputError(
                f"The first column, {header[t]!r}, holds labels. Add a column of task ids, as "
                f"pandas does when it writes the index, or name it with {option('task')}."
            )
        _refuse_other_columns(table)
        for name, place in (first, last) if rows else ():
            if _stands_apart(table, trim(name)):
                yield (
                    f"{place} was read as the task {name!r}, but is unlike the other rows. If it "
                    "holds units, a second header or a footer, remove it."
                )

    part.notes.append(
        f"Read the task from {header[t]!r} and the workers from {listing(workers, 6)}."
    )
    part.checks.append(check)


def _worker_columns(part: Part, task: int, skip: tuple[str, ...]) -> list[int]:
    header: Row = part.header
    for name in skip:
        if not named(header, name):
            raise InputError(f"There is no column {name!r} to skip among {listing(header, 40)}.")
    others = {task, *(i for name in skip for i in named(header, name))}
    columns = [i for i in range(len(header)) if i not in others]
    workers = [header[i] for i in columns if header[i]]
    if not workers:
        raise InputError(f"There is no column for a worker. The columns are {listing(header)}.")
    refuse_twins(workers)
    return columns


def _stands_apart(table: Responses, task: str) -> bool:
    """Whether a task shares no class with the others, which do share theirs, or has no label."""
    own = table.task == table.tasks.get_loc(task)
    if not own.any():
        return " " in task and not any(" " in name for name in table.tasks if name != task)
    others = np.unique(table.label[~own])
    return 0 < len(others) < len(table.tasks) - 1 and not np.isin(table.label[own], others).any()


def _refuse_other_columns(table: Responses) -> None:
    """In a wide file, a column of text or of totals has values that no worker gives."""
    classes = len(table.classes)
    worker, label = np.divmod(np.unique(table.worker * np.int64(classes) + table.label), classes)
    own = np.bincount(worker, np.bincount(label)[label] == 1)
    given = np.bincount(worker)
    apart = (own == given) & (table.worker_degrees[: len(given)] > 2) & (classes - own > 1)
    odd = np.flatnonzero(apart | ((own > 2) & (2 * own > given)))
    if len(odd) and len(table.workers) > 1:
        names = table.workers[odd]
        raise InputError(
            f"Most values of {listing(names)} are in no other column, so they do not look "
            f"like a worker's labels. Leave a column out with {option('skip', names[0])}."
        )


WIDE = Format(lambda part, request: request.wide, _read, matrix=True)
