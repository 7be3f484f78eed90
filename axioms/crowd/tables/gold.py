"""Matching true labels to a table's tasks and classes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axioms.crowd.tables.encoding import encode
from axioms.crowd.tables.table import Responses
from axioms.errors import InputError
from axioms.output.phrases import counted, listing


def gold_series(gold: Any) -> "pd.Series[Any]":
    """True labels by task, without blanks, from a mapping, a Series or a task,label data frame."""
    if isinstance(gold, pd.DataFrame) and {"task", "label"} <= set(gold.columns):
        gold = gold.set_index("task")["label"]
    elif isinstance(gold, Mapping):
        gold = pd.Series(list(gold.values()), pd.Index(list(gold), tupleize_cols=False))
    if not isinstance(gold, pd.Series):
        raise InputError(
            "Give true labels as a dict or a Series by task, or as a data frame with the columns "
            "task and label."
        )
    codes, _ = encode(gold)
    gold, codes = gold[codes >= 0], codes[codes >= 0]
    gold = gold[~pd.DataFrame({"task": gold.index, "code": codes}).duplicated().to_numpy()]
    if gold.index.has_duplicates:
        twice = gold.index[gold.index.duplicated()].unique()
        raise InputError(f"The true labels give more than one answer for {listing(twice, 5)}.")
    return gold


def match_gold(
    gold: Any, table: Responses, *, strict: bool = True
) -> tuple[NDArray[np.intp], NDArray[np.intp], tuple[str, ...]]:
    """The positions of the gold tasks and of their classes, and notes on what did not match.

    A class that no worker gave is an error. Unless `strict`, it is −1 while some class matches.
    """
    tasks, series, notes = match_tasks(gold_series(gold), table)
    classes = _positions(pd.Index(series), table.classes)
    if (classes < 0).any():
        unseen = (
            f"No worker gave the true label {listing(series[classes < 0].unique(), 5)}. "
            f"The table's classes are {listing(table.classes)}."
        )
        if strict or (classes < 0).all():
            raise InputError(unseen)
        notes.append(unseen)
    return tasks, classes, tuple(notes)


def match_tasks(
    series: "pd.Series[Any]", table: Responses
) -> "tuple[NDArray[np.intp], pd.Series[Any], list[str]]":
    """The positions of the gold tasks that the table has, their labels, and a note on the rest."""
    tasks = _positions(series.index, table.tasks)
    present = tasks >= 0
    if not present.any():
        raise InputError(
            f"No true label is for a task in the table. Their tasks are "
            f"{listing(series.index, 3) or 'none'}; the table's are {listing(table.tasks, 3)}."
        )
    notes = []
    if not present.all():
        notes.append(
            f"Ignored the true labels of {counted(int((~present).sum()), 'task')} not in the "
            f"table: {listing(series.index[~present], 3)}."
        )
    return tasks[present], series[present], notes


def _positions(values: pd.Index, among: pd.Index) -> NDArray[np.intp]:
    # Python's equality, under which 1, 1.0 and True are one label whatever their dtypes.
    position = {value: i for i, value in enumerate(among.tolist())}
    return np.array([position.get(value, -1) for value in values.tolist()], np.intp)
