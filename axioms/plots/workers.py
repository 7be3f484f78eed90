"""Who labelled what, and how well."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from axioms.crowd.checks import check_count
from axioms.crowd.reports.workers import worker_report
from axioms.crowd.results.aggregation import Aggregation
from axioms.crowd.tables.table import Responses
from axioms.errors import InputError
from axioms.output.phrases import counted
from axioms.plots import canvas

MOST_NAMES = 30  # More would overlap.
MOST_EDGES = 5000

_EDGES = ((canvas.VERMILION, "--"), (canvas.BLUE, "-"), (canvas.GREEN, ":"), (canvas.PURPLE, "-."))
_STATUSES = {
    "ok": (canvas.BLUE, "o"),
    "spammer": (canvas.ORANGE, "s"),
    "contrary": (canvas.PURPLE, "v"),
    "too few": (canvas.GREY, "x"),
}


def assignment(data: Any, *, tasks: int = 12, ax: Axes | None = None) -> Axes:
    """The graph that joins the first `tasks` tasks to their workers.

    `data` is an assignment, or as for `aggregate`. Up to four classes are told apart by colour.

    It draws up to 5,000 edges.
    """
    check_count("tasks", tasks, least=1)
    unanswered = isinstance(data, pd.DataFrame) and "label" not in data
    table = Responses.of(data.assign(label=1) if unanswered else data)
    shown = table.task < tasks
    if shown.sum() > MOST_EDGES:
        raise InputError(f"That is over {MOST_EDGES:,} edges to draw. Ask for fewer tasks.")
    task_ids, task, label = table.tasks[:tasks], table.task[shown], table.label[shown]
    codes, worker = np.unique(table.worker[shown], return_inverse=True)
    # Putting each worker at the mean of their tasks spares many crossings.
    order = np.argsort(np.bincount(worker, task) / np.bincount(worker), kind="stable")
    top, bottom = _spread(len(task_ids)), _spread(len(codes))
    ends = np.stack([top[task], task * 0 + 1, bottom[np.argsort(order)[worker]], task * 0], axis=1)
    edges = ends.reshape(-1, 2, 2)

    ax = canvas.axes(ax)
    width = 1.1 if len(edges) <= 60 else 0.6
    if unanswered or len(table.classes) > len(_EDGES):
        ax.add_collection(LineCollection(list(edges), colors=canvas.GREY, linewidths=width))
    else:
        for code, (answer, (colour, dashes)) in enumerate(zip(table.classes, _EDGES, strict=False)):
            lines = LineCollection(list(edges[label == code]), colors=colour, linewidths=width)
            lines.set(linestyle=dashes, label=f"answer {canvas.literal(answer)}")
            ax.add_collection(lines)
    for height, x, marker in ((1, top, "s"), (0, bottom, "o")):
        size = 7 if len(x) <= MOST_NAMES else 2
        ax.plot(x, [height] * len(x), marker, color="black", markersize=size)
    ax.set(xlim=(0, 1), ylim=(-0.04, 1.04), yticks=[], frame_on=False)
    above = ax.secondary_xaxis("top")
    above.spines["top"].set_visible(False)
    _name_ticks(above, top, task_ids, "task")
    _name_ticks(ax, bottom, table.workers[codes[order]], "worker")
    part = f"The first {len(task_ids):,} of " * (len(task_ids) < len(table.tasks))
    whose = f"{counted(len(table.tasks), 'task')}, and their {counted(len(codes), 'worker')}"
    canvas.title(ax, part + whose)
    canvas.legend(ax, columns=4)
    return ax


def skills(
    result: Aggregation,
    *,
    reliabilities: "Mapping[Hashable, float] | pd.Series[float] | None" = None,
    ax: Axes | None = None,
) -> Axes:
    """The workers in order of estimated skill, marked as `worker_report` marks them.

    `reliabilities` adds each worker's true chance of being right, where that is known.
    """
    if not isinstance(result, Aggregation):
        raise InputError(f"Give the result of aggregate or fit, not a {type(result).__name__}.")
    report = worker_report(result).dropna(subset="skill").sort_values("skill", kind="stable")
    truth = None if reliabilities is None else _by_worker(reliabilities, report.index)
    ax, ranks = canvas.axes(ax), np.arange(1, len(report) + 1)
    size = 6 if len(report) <= 100 else 3
    many: dict[str, Any] = {"linestyle": "", "markersize": size, "rasterized": len(report) > 5000}
    if truth is not None:
        wider: dict[str, Any] = many | {"markersize": 2 * size}
        ax.plot(ranks, truth, marker="_", color="black", label="true reliability", **wider)
    for status, (colour, marker) in _STATUSES.items():
        if (chosen := (report["status"] == status).to_numpy()).any():
            label = f"{status} ({chosen.sum():,})"
            skill = report["skill"][chosen]
            ax.plot(ranks[chosen], skill, marker=marker, color=colour, label=label, **many)
    if report.empty:
        canvas.remark(ax, "No worker has an estimate.")
    if len(report) <= MOST_NAMES:
        _name_ticks(ax, ranks, report.index, "worker")
    else:
        ax.set_xlabel("workers, from the least skilled")
    ax.set_ylabel("estimated skill")
    ax.grid(alpha=0.25)
    canvas.title(ax, f"Workers' skills by {canvas.literal(result.method)}")
    canvas.legend(ax, columns=3)
    return ax


def _by_worker(reliabilities: Any, workers: pd.Index) -> "pd.Series[float]":
    if isinstance(reliabilities, Mapping | pd.Series):
        given = pd.to_numeric(pd.Series(reliabilities), errors="coerce").dropna()
        if given.index.is_unique and (workers.empty or workers.isin(given.index).any()):
            return given.reindex(workers)
    raise InputError("Give the reliabilities as a dict or a Series, with one number a worker's id.")


def _spread(count: int) -> Any:
    return (np.arange(count) + 0.5) / max(count, 1)


def _name_ticks(ax: Any, positions: Any, ids: pd.Index, noun: str) -> None:
    names = [canvas.literal(name, 12) for name in ids] if len(ids) <= MOST_NAMES else []
    crowded = len(names) * (1 + max(map(len, names), default=0)) > 60
    ax.set_xticks(positions[: len(names)], names, fontsize="small", rotation=90 * crowded)
    ax.set_xlabel(noun)
