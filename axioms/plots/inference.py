"""KOS beside its theory: error rates, messages and singular values."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from axioms.crowd import theory
from axioms.crowd.checks import check_count
from axioms.crowd.methods.kos import kos
from axioms.crowd.methods.spectral import spectral
from axioms.crowd.simulation import Crowd, Simulation
from axioms.crowd.tables.table import Responses
from axioms.errors import InputError
from axioms.plots import canvas

MOST_ITERATIONS = 15  # Before KOS first rescales its messages.
MOST_VALUES = 200

_STYLES = {
    "majority": (canvas.VERMILION, "s"),
    "kos": (canvas.BLUE, "o"),
    "one-coin": (canvas.GREEN, "^"),
    "spectral": (canvas.SKY, "x"),
    "oracle": (canvas.PURPLE, "D"),
}
_OTHER_STYLES = ((canvas.ORANGE, "P"), ("black", "*"), (canvas.GREY, "h"))


def error_rates(
    rates: pd.DataFrame, *, crowd: Crowd | None = None, iterations: int = 10, ax: Axes | None = None
) -> Axes:
    """A sweep's errors against l, with bars of two standard errors.

    With the `crowd`, also the transition, Lemma 2.4, and Theorem 2.1 for this many `iterations`.

    A rate of 0 is a triangle at the foot.
    """
    columns = ["l", "r", "method", "error", "standard_error"]
    if not isinstance(rates, pd.DataFrame) or rates.empty or not set(columns) <= set(rates):
        raise InputError(f"Give the result of sweep, with the columns {', '.join(columns)}.")
    _check_crowd(crowd)
    check_count("iterations", iterations, least=1)
    ax = canvas.axes(ax)
    seen = rates["error"][rates["error"] > 0]
    floor = min(seen.min() / (2 if len(seen) == len(rates) else 6), 0.05) if len(seen) else 1e-4
    others = cycle(_OTHER_STYLES)
    methods = rates.sort_values("l", kind="stable").groupby("method", sort=False)
    for place, (method, rows) in enumerate(methods):
        colour, marker = _STYLES.get(str(method)) or next(others)
        l, error = rows["l"], rows["error"].where(rows["error"] > 0)
        style: dict[str, Any] = {"color": colour, "linewidth": 1.3}
        dashes = (0, (2, 3)) if method == "spectral" else "-"  # It often lies on top of KOS.
        label = canvas.literal(method)
        ax.plot(l, error, marker=marker, markersize=5, linestyle=dashes, label=label, **style)
        ax.vlines(
            l, error - 2 * rows["standard_error"], error + 2 * rows["standard_error"], **style
        )
        if (flawless := l[error.isna()]).size:  # A logarithmic axis has no 0.
            row = [0.02 + 0.025 * place] * len(flawless)
            foot = ax.get_xaxis_transform()
            ax.plot(flawless, row, "v", color=colour, fillstyle="none", transform=foot)
    if len(seen) < len(rates):
        ax.plot([], [], "v", color="black", fillstyle="none", label="no mistake seen")
    if crowd is not None and crowd.q > 0:
        _draw_theory(ax, rates, crowd, iterations)
    ax.set(yscale="log", ylim=(floor, 1.1), xlabel="labels a task, $l$", ylabel="error")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.grid(alpha=0.25)
    canvas.title(ax, "Error against labels", canvas.literal(crowd.name, 50) if crowd else "")
    canvas.legend(ax, columns=3)
    return ax


def _draw_theory(ax: Axes, rates: pd.DataFrame, crowd: Crowd, iterations: int) -> None:
    q, first, last = crowd.q, rates["l"].min(), rates["l"].max()
    l = np.linspace(first, last, 200)
    mark = "_" if first == last else ""
    lower = [theory.minimax_lower_bound(degree, q) for degree in l]
    ax.plot(l, lower, f":{mark}", color="black", label="Lemma 2.4, lower")

    ratios, loads = (rates["r"] / rates["l"]).unique(), rates["r"].unique()
    if len(ratios) == 1:
        r, turn = l * ratios[0], theory.transition(q, ratio=ratios[0])
    elif len(loads) == 1 and loads[0] > 1:
        r, turn = np.full_like(l, loads[0]), 1 + 1 / (q**2 * (loads[0] - 1))
    else:
        return
    above = l > turn * (1 + 1e-9)
    if crowd.mu > 0 and above.any():
        degrees = zip(l[above], r[above], strict=True)
        upper = [theory.error_bound(*pair, q, crowd.mu, iterations) for pair in degrees]
        ax.plot(l[above], upper, f"--{mark}", color="black", label="Theorem 2.1, upper")
    if first - 1 <= turn <= last + 1:
        ax.axvline(turn, color=canvas.GREY, linestyle="-.", label=f"transition, {turn:.2f}")


def messages(
    trial: Simulation,
    *,
    crowd: Crowd | None = None,
    iteration: int = 3,
    seed: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """A histogram of the task messages of KOS, each multiplied by its task's truth.

    With the `crowd`, also the Gaussian that has the mean and variance of density evolution.

    `iteration` is at most 15.
    """
    if not isinstance(trial, Simulation):
        raise InputError("Give a Simulation: the messages are drawn against the truth.")
    _check_crowd(crowd)
    check_count("iteration", iteration, least=1)
    if iteration > MOST_ITERATIONS:
        raise InputError(f"iteration is at most {MOST_ITERATIONS}, not {iteration}.")
    table = trial.table
    record = kos(table, iterations=iteration, seed=seed, messages=True, warn=False).messages
    assert record is not None
    last = record[record["iteration"] == iteration]
    # KOS counts the last class as +1, which it is not in a table where all answers are −1.
    x = last["x"].to_numpy() * trial.truth[last["task"]].to_numpy() * table.classes[-1]

    ax = canvas.axes(ax)
    edges = _edges(x)
    density = np.histogram(x, edges, density=True)[0]
    wrong = edges[:-1] + edges[1:] < 0
    for side, colour, label in (
        (wrong, canvas.ORANGE, f"wrong sign, {np.mean(x < 0):.1%}"),
        (~wrong, canvas.SKY, f"right sign, {np.mean(x > 0):.1%}"),
    ):
        ax.stairs(density * side, edges, fill=True, color=colour, label=label)
    for mean, deviation in _predicted(table, crowd, iteration):
        z = np.linspace(-3.5, 3.5, 200)
        bell = np.exp(-(z**2) / 2) / deviation / np.sqrt(2 * np.pi)
        ax.plot(mean + deviation * z, bell, color="black", label="density evolution")
    ax.set(xlabel="task message × truth", ylabel="density", yticks=[])
    ax.ticklabel_format(axis="x", scilimits=(-3, 4), useMathText=True)
    canvas.title(ax, f"Messages at iteration {iteration}")
    canvas.legend(ax)
    return ax


def _edges(values: Any, bins: int = 50) -> Any:
    """Equal bins with an edge at 0, so that none mixes the signs."""
    low, high = min(values.min(), 0), max(values.max(), 0)
    width = (high - low) / bins or 1.0
    return width * np.arange(np.floor(low / width) - 1, np.ceil(high / width) + 2)


def _predicted(table: Responses, crowd: Crowd | None, k: int) -> Iterator[tuple[float, float]]:
    """The mean and standard deviation of a message, if density evolution covers this case."""
    l, r = float(table.task_degrees.mean()), float(table.worker_degrees.mean())
    if crowd is not None and crowd.mu > 0 and min(l, r) > 1:
        mean, variance = theory.message_moments(l, r, crowd.q, crowd.mu, k)
        yield mean, variance**0.5


def singular_values(data: Any, *, count: int = 20, ax: Axes | None = None) -> Axes:
    """The largest singular values of a two-class table. The first stands apart if there is signal.

    `data` is as for `aggregate`. A regular table also gets √(l − 1) + √(r − 1), where those of a
    large table of coin tosses end.

    `count` is at most 200.
    """
    check_count("count", count, least=1)
    if count > MOST_VALUES:
        raise InputError(f"count is at most {MOST_VALUES}, not {count}.")
    table = Responses.of(data)
    values = spectral(table, iterations=1, singular_values=count).singular_values
    ax = canvas.axes(ax)
    ranks = np.arange(1, len(values) + 1)
    ax.plot(ranks[:1], values[:1], "D", color=canvas.VERMILION, label="the largest")
    ax.plot(ranks[1:], values[1:], "o", color=canvas.BLUE, markersize=4, label="the next")
    degrees = (table.task_degrees, table.worker_degrees)
    if all(np.ptp(d) <= 1 and d.min() > 1 for d in degrees):
        edge = sum(np.sqrt(d.mean() - 1) for d in degrees)
        label = r"coin tosses, $\sqrt{l - 1} + \sqrt{r - 1}$"
        ax.axhline(edge, color=canvas.GREY, linestyle="--", label=label)
    # A spread of a fifth at least, or noise would look like a gap.
    low, high = ax.get_ylim()
    ax.set_ylim(min(low, 0.9 * values[0]), max(high, 1.1 * values[0]))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel="rank", ylabel="singular value")
    canvas.title(ax, "Singular values of the answers")
    canvas.legend(ax)
    return ax


def _check_crowd(crowd: object) -> None:
    if crowd is not None and not isinstance(crowd, Crowd):
        raise InputError("crowd must be a Crowd, such as Crowd.spammer_hammer(0.3).")
