"""A report on each worker, with likely spammers marked."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axioms.crowd.methods.auto import Choice
from axioms.crowd.methods.dawid_skene import DawidSkene, dawid_skene
from axioms.crowd.results.aggregation import Aggregation
from axioms.crowd.results.ticked import Ticked
from axioms.crowd.tables.graph import Floats
from axioms.errors import InputError

# A worker whose informedness is this close to 0 is a likely spammer.
SPAMMER = 0.25
# No worker is judged on less than eight labels over two even classes would show.
EVIDENCE = 4.0


def worker_report(result: Aggregation) -> pd.DataFrame:
    """A row a worker: `labels`, `agreement` with the result, `skill`, `informedness`, `status`.

    Informedness is 1 for a worker who is always right, 0 for one whose labels do not depend on
    the truth, and negative for one who is wrong on purpose; for two classes it is Youden's J.
    The truth is Dawid–Skene's posterior, whatever the method: a spammer's own vote makes them
    agree with the majority. `status` is "ok", "spammer", "contrary" or "too few".
    """
    if not isinstance(result, Aggregation):
        raise InputError("worker_report takes the result of aggregate.")
    table = result.table
    table.require_workers("A report on workers")
    if isinstance(result, Ticked):
        return worker_report(result.by_option).assign(labels=table.worker_degrees)
    size, labels = len(table.workers), table.worker_degrees
    chosen = table.classes.get_indexer(pd.Index(result.labels))[table.task]
    with np.errstate(invalid="ignore"):  # No labels, no share.
        agreed = np.bincount(table.worker, chosen == table.label, size)
        agreement = agreed / np.bincount(table.worker, chosen >= 0, size)
    if table.is_free_text:
        informedness, judged = np.full(size, np.nan), np.zeros(size, bool)
    else:
        fit = result.dawid_skene if isinstance(result, Choice) else result
        fit = fit if isinstance(fit, DawidSkene) else dawid_skene(table)
        informedness, judged = _informedness(fit)
    status = np.select(
        [~judged, informedness >= SPAMMER, informedness > -SPAMMER],
        ["too few", "ok", "spammer"],
        "contrary",
    )
    columns = {
        "labels": labels,
        "agreement": agreement,
        "skill": result.skills.to_numpy(),
        "informedness": informedness,
        "status": status,
    }
    return pd.DataFrame(columns, table.workers)


def _informedness(fit: DawidSkene) -> tuple[Floats, NDArray[np.bool_]]:
    """Each worker's informedness, and whether there is evidence enough to judge them by it."""
    table, posterior = fit.table, fit.probabilities.to_numpy()
    size, labels = len(table.workers), table.worker_degrees
    right, chance, purity = np.zeros((3, size))
    with np.errstate(invalid="ignore", divide="ignore"):  # No labels, no rates.
        for k in range(len(table.classes)):
            truth, said = posterior[table.task, k], table.label == k
            share = np.bincount(table.worker, truth, size) / labels
            right += np.bincount(table.worker[said], truth[said], size) / labels
            chance += share * np.bincount(table.worker[said], minlength=size) / labels
            purity += share**2
        informedness = np.where(purity < 1, (right - chance) / (1 - purity), np.nan)
    return informedness, labels * (1 - purity) >= EVIDENCE
