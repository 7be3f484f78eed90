"""The loss itself, as in Figures 2 and 3 of Shah and Zhou."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, MultipleLocator

from axioms.crowd.fitting.loss import Parameters
from axioms.plots import canvas
from axioms.plots.view import View
from axioms.verifier.objective import Objective


def surface(
    objective: Objective | str,
    *,
    parameters: Parameters | None = None,
    w_max: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The graph of L over the (x, w) plane, on 3D axes. A black line marks the spammer.

    For "dawid-skene" and "theorem3" these are the losses of Shah and Zhou's Figures 2 and 3.
    """
    return draw_surface(View.of(objective, parameters, w_max), canvas.axes(ax, "3d"))


def contours(
    objective: Objective | str,
    *,
    parameters: Parameters | None = None,
    w_max: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The level sets of L."""
    return draw_contours(View.of(objective, parameters, w_max), canvas.axes(ax))


def draw_surface(view: View, ax: Any) -> Axes:
    x, w = view.grid(41)
    heights = view.heights(x, w)
    ax.computed_zorder = False
    ax.plot_surface(x, w, heights, cmap="viridis", rstride=1, cstride=1, antialiased=False)
    if view.shows_spammer:
        edge = x[0], np.full_like(x[0], view.spammer)
        ax.plot(*edge, view.heights(*edge), color="black", linewidth=2, zorder=3)
    view.frame(ax, "The loss of the answer 1")
    ax.set_zlabel(f"${view.named}$")
    ax.view_init(elev=24, azim=-58)
    # Not set_xticks: Matplotlib 3.10 lays such ticks out before it projects them, far off the page.
    for axis, locator in ((ax.xaxis, MultipleLocator(0.5)), (ax.yaxis, MaxNLocator(3))):
        axis.set_major_locator(locator)
        axis.set_major_formatter("{x:g}")
    ax.zaxis.set_major_locator(MaxNLocator(4))
    ax.set_box_aspect(None, zoom=0.88)
    return ax


def draw_contours(view: View, ax: Axes) -> Axes:
    x, w = view.grid()
    heights = view.heights(x, w)
    low, high = np.nanmin(heights), np.nanmax(heights)
    if high - low <= 1e-13 * abs(high):
        canvas.remark(ax, f"L is {high:.4g} throughout.")
    else:
        filled = ax.contourf(x, w, heights, levels=16, cmap="viridis")
        ax.contour(filled, colors="white", linewidths=0.4, linestyles="solid")
        ax.figure.colorbar(filled, ax=ax, label=f"${view.named}$")
    view.frame(ax, "Contours of the loss")
    return ax
