"""Answers that are sets of ticked options, as a yes or a no for each option."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axioms.crowd.tables.gold import gold_series, match_tasks
from axioms.crowd.tables.table import Responses
from axioms.errors import InputError
from axioms.output.phrases import listing

NOTHING = "[]"  # The label of a worker who ticked no option.
MAX_VOTES = 20_000_000  # Labels times options.


def options_in(label: str) -> list[str]:
    """The options of a label such as fern|moss. Any other label is its own single option."""
    options = [option.strip() for option in label.split("|")]
    return options if all(options) else [label]


def options_of(table: Responses) -> pd.Index:
    """The options that somebody ticked, in order."""
    options = {option for label in table.classes for option in options_in(label)}
    return pd.Index(sorted(options - {NOTHING}, key=str.casefold), name="option")


def by_option(table: Responses) -> Responses:
    """The table whose task t * K + k asks whether option k of K applies to task t."""
    options = options_of(table)
    if max(len(table), len(table.tasks)) * len(options) > MAX_VOTES:
        raise InputError(
            f"{len(table):,} labels by {len(options):,} options is past the limit of "
            f"{MAX_VOTES:,}. Is the right column taken as the label?"
        )
    pairs = Responses.from_codes(
        _pairs(table.task, options),
        np.repeat(table.worker, len(options)),
        _ticked(table.classes, options)[table.label].ravel().astype(np.int32),
        tasks=pd.RangeIndex(len(table.tasks) * len(options)),
        workers=table.workers,
        classes=pd.Index([False, True]),
    )
    return replace(pairs, anonymous=table.anonymous)


def gold_by_option(gold: Any, table: Responses) -> "tuple[pd.Series[bool], list[str]]":
    """True sets as true labels for `by_option(table)`, and notes on what did not match."""
    options = options_of(table)
    tasks, sets, notes = match_tasks(gold_series(gold), table)
    sets = sets.map(str)
    offered = {*options.str.casefold(), NOTHING}
    if unseen := {o for s in sets for o in options_in(s) if o.casefold() not in offered}:
        raise InputError(
            f"No worker ticked {listing(sorted(unseen), 5)}, which the true labels have. The "
            f"options are {listing(options)}."
        )
    return pd.Series(_ticked(pd.Index(sets), options).ravel(), _pairs(tasks, options)), notes


def _pairs(tasks: NDArray[np.integer], options: pd.Index) -> NDArray[np.intp]:
    return np.add.outer(tasks.astype(np.intp) * len(options), np.arange(len(options))).ravel()


def _ticked(labels: pd.Index, options: pd.Index) -> NDArray[np.bool_]:
    """A row a label and a column an option."""
    column = {option.casefold(): k for k, option in enumerate(options)}
    ticked = np.zeros((len(labels), len(options)), bool)
    for row, label in zip(ticked, labels, strict=True):
        row[[column[o.casefold()] for o in options_in(label) if o != NOTHING]] = True
    return ticked
