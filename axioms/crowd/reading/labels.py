"""Label files into tables of responses, and files of true labels into series."""

from dataclasses import replace
from typing import Any

import pandas as pd

from axioms.crowd.reading.merging import as_sets, class_key, has_ticks, merge_ids, merge_labels
from axioms.crowd.reading.request import Names, Paths, Request
from axioms.crowd.reading.sources import blamed
from axioms.crowd.reading.tally import Tally
from axioms.crowd.reading.text import trim
from axioms.crowd.tables.table import Responses
from axioms.crowd.tables.ticks import NOTHING, options_of
from axioms.errors import InputError


def read_labels(
    path: Paths,
    *,
    task: str | None = None,
    worker: str | None = None,
    label: str | None = None,
    wide: bool = False,
    skip: Names = (),
    blank: Names = (),
    sheet: Names = (),
    encoding: str = "utf-8",
) -> Responses:
    """Read a file of crowd labels, or a list of files, into one table.

    A file is CSV, Excel, Parquet, JSON or JSON Lines, perhaps packed by gzip or zip. It is an
    annotation tool's export, or has a row a label or, if `wide`, a row a task and a column a
    worker. Where there is no worker column, the file or sheet names the worker.

    Ids and labels are text. `task`, `worker` and `label` name columns that do not have a usual
    name, and `label` also picks one of several questions. `skip` names the columns of a wide file
    that are not workers, `blank` the labels that mean no answer, and `sheet` the only sheets or
    members of a zip archive to read. The table's `notes` say what was skipped, merged or odd.
    """
    request = Request.of(
        path,
        task=task,
        worker=worker,
        label=label,
        wide=wide,
        skip=skip,
        blank=blank,
        sheet=sheet,
        encoding=encoding,
    )
    tally = Tally(request)
    rows = tally.codes
    with blamed(tally.files):
        if not len(rows):
            raise InputError(
                " ".join(
                    ["No row below the header has a label that can be used.", *tally.dropped()]
                )
            )
        texts = as_sets(tally.labels())
        ticks = has_ticks(texts, rows[:, 2], request.blank)
        if ticks and tally.submitted:
            texts = [text or NOTHING for text in texts]
        a, classes, label_notes = merge_labels(
            texts, rows[:, 2], request.blank, wide=wide, ticks=ticks
        )
        t, tasks, task_notes = merge_ids(tally.joined_tasks(), rows[:, 0], "task")
        w, workers, worker_notes = tally.workers(t, a)
        a[(t < 0) | (w < 0)] = -1  # A row without either has no answer, not even "none".
        tally.check_ids(t, w, a)
        table = Responses.from_codes(t, w, a, tasks=tasks, workers=workers, classes=classes)
    remarks = (*tally.checked(table), *task_notes, *worker_notes, *label_notes)
    return replace(table, remarks=remarks, ticks=ticks, anonymous=tally.anonymous)


def read_gold(
    path: Paths,
    table: Responses,
    *,
    task: str | None = None,
    label: str | None = None,
    blank: Names = (),
    sheet: Names = (),
    encoding: str = "utf-8",
) -> "pd.Series[Any]":
    """Read true labels by task, spelled as the classes of `table` are.

    The files are those that `read_labels` takes, or JSON of the form {task: label}. The columns
    are those that `task` and `label` name if the file has them, or else task and one of gold,
    truth and label. Rows with a blank label are left out.
    """
    if not isinstance(table, Responses):
        raise InputError(
            "table must be the Responses that read_labels or Responses.from_frame gives, not a "
            f"{type(table).__name__}."
        )
    request = Request.of(
        path, task=task, label=label, blank=blank, sheet=sheet, encoding=encoding, gold=True
    )
    classes = {class_key(str(value)): value for value in table.classes}
    tasks = {str(value): value for value in table.tasks.tolist()}
    empty = {"", *map(class_key, request.blank), *[NOTHING] * (not table.ticks)}
    tally = Tally(request)
    with blamed(tally.files):
        texts = tally.labels(classes)
    if table.ticks:
        texts = as_sets(texts, options_of(table))
    keys = [class_key(text) for text in texts]
    tally.checked(table)
    answers: dict[str, int] = {}
    for (t, _, a), (origin, place) in zip(tally.codes.tolist(), tally.places, strict=True):
        name = trim(tally.tasks[t])
        if name not in tasks and name in tally.inputs:
            name = tally.inputs[name][0]
        if keys[a] not in empty and keys[answers.setdefault(name, a)] != keys[a]:
            raise InputError(f"{origin}: {place} gives task {name!r} a second true label.")
    if not answers:
        raise InputError(f"{tally.files}: The file has no labels.")
    values = [classes.get(keys[a], trim(texts[a])) for a in answers.values()]
    index = pd.Index([tasks.get(name, name) for name in answers], name="task")
    return pd.Series(values, index, name="label")
