"""Who gave each vote, where no column says so or its numbers are another's in the next file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from axioms.crowd.reading.formats.long import absent
from axioms.crowd.reading.merging import merge_ids
from axioms.crowd.reading.parts import Part
from axioms.crowd.reading.request import Request, option
from axioms.crowd.reading.sources import Origin, worker_names
from axioms.crowd.tables.encoding import Codes
from axioms.errors import InputError
from axioms.output.phrases import listing


@dataclass(frozen=True)
class Table:
    """A table that was read. Its votes begin at the row `start`.

    It is `nameless` if its layout has a column for the worker, and it has none.
    """

    origin: Origin
    part: Part
    start: int
    nameless: bool


def is_anonymous(
    tables: list[Table], codes: Codes, workers: dict[Any, int], request: Request
) -> bool:
    """Whether the tables hold a crowd's votes and name no worker. Refuse a mixture."""
    crowds, refusals = 0, []
    for table, every in zip(tables, _cut(codes, tables), strict=True):
        if table.origin not in workers:
            continue
        given = every[every[:, 2] > 0]
        rows = given[given[:, 1] == workers[table.origin]]
        votes = np.unique(rows[:, 0], return_counts=True)[1]
        least = 0 if len(tables) == 1 else len(votes) / 10
        crowds += (votes > 1).sum() > least and len(rows) == len(given)
        pairs = np.unique(rows[:, 0].astype(np.int64) << 32 | rows[:, 2])
        labels = np.unique(pairs >> 32, return_counts=True)[1]
        if (disputed := int((labels > 1).sum())) > max(1, len(labels) / 10):
            refusals.append(
                f"{table.origin}: No column names the worker, and {disputed:,} tasks have several "
                f"labels. Name the worker's among {listing(table.part.header, 40)} with "
                f"{option('worker')}."
            )
    if crowds == len(tables):
        return True
    if refusals:
        raise InputError(refusals[0])
    _refuse_nameless(tables, request)
    return False


def _refuse_nameless(tables: list[Table], request: Request) -> None:
    """A table is one worker's only among others like it. Else it may be the true labels."""
    named = {table.origin.file for table in tables if not table.nameless}
    for table in (table for table in tables if table.nameless):
        if len(tables) == 1:
            raise InputError(f"{table.origin}: {absent(table.part.header, request, label=False)}")
        if table.origin.file in named:
            raise InputError(
                f"{table.origin}: There is no worker column, as other tables of this file have. "
                + how_to_leave_out()
            )


def how_to_leave_out() -> str:
    return f"To leave this table out, name the others with {option('sheet')}."


def name_workers(
    tables: list[Table], cells: list[str | Origin], task: Codes, worker: Codes, label: Codes
) -> tuple[Codes, pd.Index, list[str]]:
    """As `merge_ids`, where a cell that is a table's origin is named after that place."""
    people = [(cell, "") if isinstance(cell, Origin) else (None, cell) for cell in cells]
    if _are_installations(tables, cells, task, worker, label):
        people, worker = [], worker.copy()
        for table, rows in zip(tables, _cut(worker, tables), strict=True):
            users, rows[:] = np.unique(rows, return_inverse=True)
            rows += len(people)
            several = int(np.count_nonzero(users)) > 1
            people += [(table.origin, f"/{cells[w]}" * several) if w else (None, "") for w in users]
    places = list(dict.fromkeys(place for place, _ in people if place))
    names = dict(zip(places, worker_names(places), strict=True))
    texts = [names[place] + user if place else user for place, user in people]
    codes, workers, notes = merge_ids(texts, worker, "worker")
    if names:
        shown = listing(dict.fromkeys(names.values()), 6)
        notes.insert(0, f"Named workers after their files or sheets: {shown}.")
    return codes, workers, notes


def _are_installations(
    tables: list[Table], cells: Sequence[str | Origin], task: Codes, worker: Codes, label: Codes
) -> bool:
    """Whether a user's number stands for other people in other files.

    It does if it answers the same tasks differently. Two exports of a project with several users
    may differ by a few corrections.
    """
    if len(tables) < 2 or not all(table.part.local_ids for table in tables):
        return False
    numbered = np.array([isinstance(cell, str) and cell.isdecimal() for cell in cells])
    place = np.searchsorted([table.start for table in tables], np.arange(len(task)), "right")
    rows = pd.DataFrame({"task": task, "user": worker, "label": label, "table": place})
    rows = rows[numbered[worker]]
    spread = rows.groupby(["task", "user"]).nunique()
    differ = spread.loc[spread["table"] > 1, "label"] > 1
    alone = rows.groupby("table")["user"].nunique().max() == 1
    return bool(differ.sum() > (0 if alone else len(differ) / 10))


def _cut(rows: Codes, tables: list[Table]) -> list[Codes]:
    return np.split(rows, [table.start for table in tables[1:]])
