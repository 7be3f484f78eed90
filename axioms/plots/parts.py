"""The parts of a domain on which a function is proved convex, and proved not to be."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from axioms import printing
from axioms.errors import InputError
from axioms.kernel.intervals import Interval
from axioms.kernel.statements import Function
from axioms.plots import canvas
from axioms.prover.guesses.numeric import centre, estimate, to_float
from axioms.prover.guesses.places import inner_point, within
from axioms.verifier.classification import Classification

_STYLES: dict[bool, dict[str, Any]] = {
    True: {"facecolor": canvas.PALE_BLUE, "label": "proved convex"},
    False: {"facecolor": canvas.PALE_ORANGE, "label": "proved nowhere convex", "hatch": "//"},
}
_REACH = 4.0  # How far an unbounded range is drawn beyond what happens in it.


def convex_parts(report: Classification, *, ax: Axes | None = None) -> Axes:
    """The `parts` of what `classify` returned, under the function's graph or its contours."""
    if not isinstance(report, Classification):
        raise InputError(f"Give what classify returned, not {type(report).__name__}.")
    function = report._function
    if not isinstance(function, Function):
        raise InputError("A sum over any number of terms cannot be drawn. Give it two terms.")
    names = function.variables
    if len(names) > 2:
        raise InputError(f"Only one or two variables can be drawn, not {len(names)}.")
    ax = canvas.axes(ax)
    windows = [_window(function.box[n], [p.intervals[n] for p in report.parts]) for n in names]
    for part in report.parts:
        (left, right), *rest = (
            np.clip([to_float(end) for end in part.intervals[name][:2]], *window)
            for name, window in zip(names, windows, strict=True)
        )
        style: dict[str, Any] = _STYLES[part.convex] | {
            "label": None,
            "edgecolor": "white",
            "linewidth": 0,
        }
        if rest:
            ((bottom, top),) = rest
            ax.add_patch(Rectangle((left, bottom), right - left, top - bottom, **style))
        else:
            ax.axvspan(left, right, **style)
    _draw_function(function, windows, ax)
    canvas.title(ax, canvas.literal(printing.formula(function.formula.written), 56))
    keys = [Patch(edgecolor="white", **_STYLES[kind]) for kind in (True, False)]
    canvas.legend(
        ax, [*keys, Patch(facecolor="white", edgecolor=canvas.GREY, label="open")], columns=3
    )
    return ax


def _window(whole: Interval, parts: list[Interval]) -> tuple[float, float]:
    low, high = (to_float(end) for end in whole[:2])
    ends = [to_float(end) for part in (whole, *parts) for end in part[:2]]
    near = [end for end in ends if abs(end) <= (2 * _REACH if len(parts) > 8 else 1e300)]
    near = near or [end for end in (low, high) if np.isfinite(end)] or [0.0]
    left = low if np.isfinite(low) else min(near) - _REACH
    right = high if np.isfinite(high) else max(near) + _REACH
    return (left, right) if left < right else (left - 0.5, right + 0.5)


def _draw_function(function: Function, windows: list[tuple[float, float]], ax: Axes) -> None:
    """Parameters take central values. What the conditions cut off is greyed out."""
    names, region = function.variables, function.region
    grid = np.meshgrid(*(np.linspace(*window, 201)[1:-1] for window in windows))
    place = inner_point(region) or centre(region)
    columns = {name: np.full(grid[0].size, to_float(value)) for name, value in place.items()}
    columns |= {name: points.ravel() for name, points in zip(names, grid, strict=True)}
    kept = within(region, columns).reshape(grid[0].shape)
    values = np.where(kept, estimate(function.formula.term, columns)[0].reshape(kept.shape), np.nan)
    ax.set(xlim=windows[0], xlabel=canvas.literal(names[0]))
    if len(names) == 1:
        ax.plot(grid[0], values, color="black")
        return
    ax.set(ylim=windows[1], ylabel=canvas.literal(names[1]))
    finite = values[np.isfinite(values)]
    levels = np.unique(np.quantile(finite, np.linspace(0.05, 0.95, 9)) if finite.size else finite)
    if len(levels) > 1:
        ax.contour(*grid, values, levels=levels, colors=canvas.GREY, linewidths=0.6, linestyles="-")
    if not kept.all():
        ax.contourf(*grid, ~kept * 1.0, levels=[0.5, 2], colors=["#DDDDDD"], zorder=1.5)
