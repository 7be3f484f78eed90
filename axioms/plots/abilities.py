"""What ability does to the loss: P2's threshold g, and the corners of Axiom 1."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from axioms.crowd.fitting.loss import Parameters
from axioms.crowd.tables.graph import Floats
from axioms.plots import canvas
from axioms.plots.convexity import mark_chord
from axioms.plots.view import View
from axioms.syntax.ranges import parse_interval
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.objective import Objective
from axioms.verifier.verdicts import Verdict


def threshold(
    objective: Objective | str,
    *,
    parameters: Parameters | None = None,
    w_max: float | None = None,
    timeout: float = TIMEOUT,
    ax: Axes | None = None,
) -> Axes:
    """Where L rises and falls with w, with the proved g and ε, or what refutes P2 and Axiom 1."""
    return draw_threshold(View.of(objective, parameters, w_max, timeout), canvas.axes(ax))


def corners(
    objective: Objective | str,
    *,
    parameters: Parameters | None = None,
    w_max: float | None = None,
    timeout: float = TIMEOUT,
    ax: Axes | None = None,
) -> Axes:
    """Where L is above and below a spammer's, with Axiom 1's corners and the points of `chord`."""
    return draw_corners(View.of(objective, parameters, w_max, timeout), canvas.axes(ax))


def draw_threshold(view: View, ax: Axes) -> Axes:
    axiom1, p2 = view.decide("axiom1", "p2")
    x, w = view.inner_grid()
    slope = view.slopes(x, w)[1]
    shades = _shade(ax, x, w, slope, f"$L$ rises with ${view.w}$", f"$L$ falls with ${view.w}$")
    g_label = f"${view.x} = g({view.w})$"
    if "g" in p2.witness:
        abilities = np.linspace(view.spammer, max(view.spammer, view.w_max), 201)
        g = view.evaluate(p2.witness["g"], abilities)
        ax.plot(g, abilities, color="black", label=g_label)
    elif p2.status == "proved" and np.nanmin(slope) < 0 < np.nanmax(slope):
        ax.contour(x, w, np.where(w < view.spammer, np.nan, slope), levels=[0], colors="black")
        ax.plot([], [], color="black", label=g_label)
    elif "points" in p2.witness:
        view.mark(ax, *view.places(p2), "X", "points that refute P2")
    _mark_axiom1(view, ax, axiom1)
    view.frame(ax, f"The threshold $g({view.w})$", f"P2 {p2.status}, Axiom 1 {axiom1.status}")
    canvas.legend(ax, shades)
    return ax


def draw_corners(view: View, ax: Axes) -> Axes:
    axiom1, axiom2, convex = view.decide("axiom1", "axiom2", "convex")
    x, w = view.inner_grid()
    shades = []
    if parse_interval(view.objective.ability).has(view.roles.spammer):
        spammer = view.heights(x, w * 0 + view.spammer)
        change = view.heights(x, w) - spammer
        change[np.abs(change) <= 1e-13 * np.abs(spammer)] = 0
        labels = (f"${view.named} {sign} L({view.x}, {view.roles.spammer})$" for sign in "><")
        shades = _shade(ax, x, w, change, *labels)
    else:
        ax.text(0.5, 0.5, "The range has no spammer.", transform=ax.transAxes, ha="center")
    _mark_axiom1(view, ax, axiom1)
    mark_chord(view, ax, convex)
    verdicts = f"Axiom 1 {axiom1.status}, Axiom 2 {axiom2.status}"
    view.frame(ax, "The loss against a spammer's", verdicts)
    canvas.legend(ax, shades)
    return ax


def _shade(ax: Axes, x: Floats, w: Floats, values: Floats, above: str, below: str) -> list[Patch]:
    """Colour the plane by the sign of the values. Where they are 0 it stays white."""
    keys = []
    values = np.ma.masked_invalid(values)
    for sign, colour, label in ((1, canvas.PALE_ORANGE, above), (-1, canvas.PALE_BLUE, below)):
        if (sign * values > 0).filled(False).any():
            ax.contourf(x, w, sign * values, levels=[1e-300, np.inf], colors=[colour])
            keys.append(Patch(facecolor=colour, edgecolor=canvas.GREY, linewidth=0.5, label=label))
    return keys


def _mark_axiom1(view: View, ax: Axes, verdict: Verdict) -> None:
    witness = verdict.witness
    if "epsilon" in witness:
        size = float(witness["epsilon"])
        label = f"Axiom 1's corners, ε = {witness['epsilon']}"
        for left, name in ((0, label), (1 - size, "")):
            corner = Rectangle((left, view.spammer), size, size, label=name)
            corner.set(fill=False, edgecolor=canvas.GREY, linestyle="--", linewidth=1.2)
            ax.add_patch(corner)
    elif "curve" in witness:
        steps = np.linspace(0, float(witness["length"]), 25)[1:]
        x, w = (
            [float(path.subs(dict.fromkeys(path.free_symbols, t))) for t in steps]
            for path in view.coordinates(witness["curve"])
        )
        ax.plot(x, w, color=canvas.PURPLE, linewidth=3, label="curve that refutes Axiom 1")
