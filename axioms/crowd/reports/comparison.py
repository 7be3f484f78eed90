"""Every method on one table, scored against true labels."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from axioms.crowd.checks import check_count, check_function
from axioms.crowd.methods.registry import METHODS, aggregate, options_of
from axioms.crowd.tables.gold import match_gold
from axioms.crowd.tables.table import Responses
from axioms.crowd.tables.ticks import by_option, gold_by_option
from axioms.errors import InputError
from axioms.output.phrases import counted

# Past this many labels the linear program takes minutes, and the cut gives the same minimum.
MOST_FOR_THEOREM3 = 100_000


def compare(
    data: Any,
    gold: Any,
    *,
    iterations: int | None = None,
    seed: int = 0,
    known: Any = None,
    on_method: Callable[[], None] | None = None,
) -> pd.DataFrame:
    """A row a method: `accuracy` on the gold tasks, `undecided` among them, `seconds`, `note`.

    An undecided task counts as a guess among the classes. `iterations` and `known` go to the
    methods that take them, and known tasks are not scored. A method that cannot take the table
    has no accuracy, and its note says why. `attrs["notes"]` says what was scored.

    `on_method` is called after each method, for a progress bar.
    """
    check_function("on_method", on_method)
    check_count("seed", seed, least=0)
    check_count("iterations", 1 if iterations is None else iterations, least=1)
    table = Responses.of(data)
    sets: list[str] = []
    if table.ticks:
        gold, sets = gold_by_option(gold, table)
        known = None if known is None else gold_by_option(known, table)[0]
        table, sets = by_option(table), [*sets, "Each option of a task is scored as a task."]
    tasks, truth, notes = match_gold(gold, table, strict=False)
    if known is not None:
        unseen = ~np.isin(tasks, match_gold(known, table)[0])
        tasks, truth = tasks[unseen], truth[unseen]
        if not len(tasks):
            raise InputError("Every gold task is also a known answer, so none is left to score.")

    def score(method: str, **options: Any) -> tuple[float, int | None, float, str]:
        if method == "theorem3" and len(table) > MOST_FOR_THEOREM3:
            return np.nan, None, np.nan, f"Not run past {MOST_FOR_THEOREM3:,} labels."
        shared = {"iterations": iterations, "known": known, "warn": False}
        takes = options_of(method)
        options |= {name: value for name, value in shared.items() if name in takes}
        start = time.perf_counter()
        try:
            labels = aggregate(table, method, seed=seed, **options).labels
        except InputError as error:
            return np.nan, None, np.nan, str(error)
        seconds = time.perf_counter() - start
        chosen = table.classes.get_indexer(pd.Index(labels))[tasks]
        credit = np.where(chosen < 0, 1 / len(table.classes), chosen == truth) * (truth >= 0)
        note = "Used the known answers." if options.get("known") is not None else ""
        return float(credit.mean()), int((chosen < 0).sum()), seconds, note

    rows = {}
    for method in METHODS:
        rows[method] = score(method)
        if method == "kos":
            rows["kos, as published"] = score(method, normalise=False)
        if on_method is not None:
            on_method()
    columns = ["accuracy", "undecided", "seconds", "note"]
    scores = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="method"), columns)
    scores = scores.astype({"undecided": "Int64"})
    scores.attrs["notes"] = (
        *sets,
        *notes,
        f"Scored on {counted(len(tasks), 'task')}. An undecided task counts as a guess.",
    )
    return scores
