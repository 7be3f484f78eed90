"""The picture of an answer."""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from axioms.atoms.floats import evaluate
from axioms.errors import InputError
from axioms.kernel.checker import Checked
from axioms.kernel.intervals import REALS, Interval
from axioms.kernel.logic import Domain
from axioms.kernel.statements.answers import (
    INFINITE,
    Answered,
    Conjugate,
    Extremum,
    Prox,
    When,
)
from axioms.prover.arrays.samples import size_near
from axioms.prover.guesses.numeric import middle, to_float
from axioms.solve.lines import extended
from axioms.solve.values import arguments, evaluated, point_of

_POINTS = 241
_BLUE, _VERMILION, _PALE = "#0072B2", "#D55E00", "#FBE0C3"
Values = Callable[..., Any]


def _window(interval: Interval, centre: float = 0.0, reach: float = 4.0) -> np.ndarray:
    low, high = to_float(interval.low), to_float(interval.high)
    centre = min(max(centre, low), high)
    if math.isinf(high - low):
        low, high = max(low, centre - reach), min(high, centre + reach)
    return np.round(np.linspace(low, high, _POINTS), 12)


def _curve(value: Callable[[float], Any], places: np.ndarray) -> np.ndarray:
    """The values, with NaN where there is none or it is infinite."""

    def at(place: float) -> float:
        with suppress(InputError):
            found = value(float(place))
            return math.nan if found is None else float(np.ravel(found)[0])
        return math.nan

    values = np.array([at(place) for place in places])
    return np.where(np.isfinite(values), values, np.nan)


def draw(checked: Checked, ax: Axes, values: Mapping[str, Any]) -> None:
    statement = checked.statement
    assert isinstance(statement, Answered | When)

    def answer(**given: Any) -> Any:
        return evaluated(statement, given)

    region, variables = statement.function.region, arguments(statement)
    ranges = {**region.box, **dict(getattr(statement, "given", Domain()).ranges)}
    fixed: dict[str, Any] = {}
    for name, variable in variables.items():
        if variable.op == "size":
            fixed[name] = size_near(variable, 2)
            continue
        simple = to_float(middle(variable.value.range if variable.axes else ranges[name])) or 1.0
        lengths = [int(n.value.p) if n.op == "num" else 2 for n in variable.args]
        is_square = variable.axes and variable.value.structure
        fixed[name] = (
            np.eye(lengths[0]) if is_square else np.full(lengths, simple / 2) if lengths else simple
        )
    fixed |= values
    match statement:
        case Extremum():
            name = _extremum(ax, checked, statement, fixed)
        case When(asked=(name, *_)):
            _ranges(ax, answer, name, _window(ranges[name], reach=6), fixed)
        case Conjugate(dual=name) | Prox(centre=name):
            _against(ax, answer, name, fixed)
        case _:
            name = statement.function.variables[0]
            _slopes(ax, answer, name, _window(ranges[name]), fixed)
    others = [f"{n} = {np.round(v, 3).tolist()}" for n, v in fixed.items() if n != name]
    ax.set_title(", ".join([statement.name, *others])[:70], fontsize="medium")
    ax.set_xlabel(name + "[1]" * bool(np.ndim(fixed.get(name, 0))))


def _against(ax: Axes, answer: Values, name: str, fixed: dict[str, Any]) -> None:
    def at(place: float) -> Any:
        moved = np.array(fixed[name], dtype=float)
        moved.flat[0] = place
        return answer(**{**fixed, name: moved if moved.ndim else place})

    places = _window(REALS)
    heights = _curve(at, places)
    ax.plot(places, heights, color=_BLUE, marker="o" if np.isfinite(heights).sum() < 3 else "")
    if np.isnan(heights).any():
        shade: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "color": _PALE}
        ax.fill_between(places, 0, 1, where=np.isnan(heights).tolist(), label="+∞", **shade)
        ax.legend(frameon=False)


def _slopes(ax: Axes, answer: Values, name: str, places: np.ndarray, fixed: dict[str, Any]) -> None:
    """The graph, which is upright at a kink."""
    pairs = [(x, answer(**{**fixed, name: float(x)})) for x in places]
    graph = np.array([(x, slope) for x, pair in pairs for slope in pair or (math.nan,)])
    finite = graph[np.isfinite(graph[:, 1]), 1]
    room = 1 + (np.ptp(finite) if finite.size else 0) / 4
    ax.plot(
        graph[:, 0],
        graph[:, 1].clip(finite.min(initial=0) - room, finite.max(initial=0) + room),
        color=_BLUE,
    )


def _ranges(ax: Axes, answer: Values, name: str, places: np.ndarray, fixed: dict[str, Any]) -> None:
    verdicts = _curve(lambda place: answer(**{**fixed, name: place}), places)
    for verdict, colour in ((1, _BLUE), (0, _VERMILION)):
        ax.plot(places, np.where(verdicts == verdict, verdict, np.nan), ".", color=colour)
    ax.set_yticks([0, 1], ["fails", "holds"])
    ax.set_ylim(-0.5, 1.5)


def _extremum(ax: Axes, checked: Checked, statement: Extremum, fixed: dict[str, Any]) -> str:
    """The function along its first variable, through the best point."""
    function = statement.function
    name, best = function.variables[0], math.nan
    with suppress(InputError):
        best = evaluated(statement, fixed)
    if function.symbols:
        ax.text(0.5, 0.5, f"The {statement.name} is {best:.6g}.", ha="center")
        return name
    through = {n: to_float(middle(interval)) for n, interval in function.box.items()}
    place = point_of(checked)
    through |= {n: float(evaluate(term, fixed)) for n, term in (place or {}).items()}
    places = _window(function.box[name], np.nan_to_num(through[name]))
    heights = evaluate(
        extended(function.formula.term, statement.domain),
        {**fixed, **through, name: places, INFINITE.value: math.nan},
        _POINTS,
    )
    ax.plot(places, heights, color=_BLUE)
    if math.isfinite(best):
        span = np.nanmedian(abs(heights - best)) if np.isfinite(heights).any() else 0
        if 0 < 4 * span < np.nanmax(abs(heights - best), initial=0):  # Steep sides hide the rest.
            ax.set_ylim(*sorted(best + span * k * (-1) ** statement.largest for k in (-0.2, 3)))
        ax.axhline(best, color=_VERMILION, linestyle="--", label=f"{best:.8g}")
        ax.plot(*([[through[name]], [best]] if place else [[], []]), "o", color=_VERMILION)
        ax.legend(frameon=False)
    return name


def as_svg(checked: Checked) -> str:
    """The picture, for a page."""
    figure, text = Figure((4.6, 3.2), layout="constrained"), io.StringIO()
    draw(checked, figure.add_subplot(), {})
    figure.savefig(text, format="svg", metadata={"Date": None})
    return text.getvalue()
