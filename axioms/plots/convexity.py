"""Where convexity fails: the Hessian's least eigenvalue, and the chord that refutes it."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator
from sympy import Rational

from axioms.crowd.fitting.loss import Parameters
from axioms.crowd.tables.graph import Floats
from axioms.plots import canvas
from axioms.plots.view import View
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.objective import Objective
from axioms.verifier.verdicts import Verdict

_STEP = 1e-7  # Of the differences that take the Hessian from the gradient.
_VISIBLE = 0.03  # A smaller gap, as a share of the picture's height, cannot be seen.


def curvature(
    objective: Objective | str,
    *,
    parameters: Parameters | None = None,
    w_max: float | None = None,
    timeout: float = TIMEOUT,
    ax: Axes | None = None,
) -> Axes:
    """The Hessian's least eigenvalue, hatched where it is negative. Kinks and jumps do not show."""
    return draw_curvature(View.of(objective, parameters, w_max, timeout), canvas.axes(ax))


def chord(
    objective: Objective | str,
    *,
    parameters: Parameters | None = None,
    timeout: float = TIMEOUT,
    ax: Axes | None = None,
) -> Axes:
    """L along the segment that refutes convexity: Theorem 1's, where both axioms are proved."""
    return draw_chord(View.of(objective, parameters, None, timeout), canvas.axes(ax))


def draw_curvature(view: View, ax: Axes) -> Axes:
    convex = view.decide("axiom1", "axiom2", "convex")[-1]
    x, w = view.inner_grid()
    least, greatest = eigenvalues(view, x, w)
    sizes = np.abs(least[np.isfinite(least) & (least != 0)])
    # An eigenvalue that grows without bound at an edge must not bleach the rest.
    reach = float(np.quantile(sizes, 0.9)) if sizes.size else 1.0
    levels = MaxNLocator(12, symmetric=True).tick_values(-reach, reach)
    # An eigenvalue on the edge of a band, such as 0, takes the band above whatever its rounding.
    # The colours are kept light, for the hatching.
    filled = ax.contourf(
        x,
        w,
        least + reach * 1e-5,
        levels=levels,
        colors=colormaps["RdBu"](np.linspace(0.15, 0.85, len(levels) + 1)),
        extend="both",
    )
    ax.figure.colorbar(filled, ax=ax, label="least eigenvalue")
    keys = []
    for region, hatch, label in (
        ((least < 0) & (greatest > 0), "//", "indefinite"),
        ((least < 0) & (greatest <= 0), "..", "concave"),
        (least >= 0, "", "semidefinite, as sampled"),
    ):
        if region.any():
            keys.append(Patch(facecolor="white", edgecolor="black", hatch=hatch * 2, label=label))
            if hatch:
                ax.contourf(x, w, region * 1.0, levels=[0.5, 2], colors="none", hatches=[hatch])
    view.frame(ax, "The Hessian", f"convexity {convex.status}")
    canvas.legend(ax, keys, columns=3)
    return ax


def eigenvalues(view: View, x: Floats, w: Floats) -> tuple[Floats, Floats]:
    """The Hessian's two eigenvalues: 0 where rounding hides the sign, and NaN on a branch
    boundary."""

    def gradient(dx: float, dw: float) -> Floats:
        return view.slopes(x + dx, w + dw)

    hx, hw = _STEP, _STEP * (view.w_max - view.w_min)
    with np.errstate(all="ignore"):
        here = gradient(0, 0)
        ahead, behind = (
            np.array([(gradient(s * hx, 0) - here) / hx, (gradient(0, s * hw) - here) / hw]) * s
            for s in (1, -1)
        )
        (a, b), (c, d) = hessian = (ahead + behind) / 2
        size, doubt = (np.abs(m).max(axis=(0, 1)) for m in (hessian, ahead - behind))
        rounding = 1e-14 * (np.abs(here).max(axis=0) + view.loss.scale) / min(hx, hw)
        middle, radius = (a + d) / 2, np.hypot((a - d) / 2, (b + c) / 2)
        both = np.array([middle - radius, middle + radius])
        both[np.abs(both) <= 1e-6 * size + rounding] = 0
        both[:, ~(doubt <= size / 10 + rounding)] = np.nan
    return both[0], both[1]


def draw_chord(view: View, ax: Axes) -> Axes:
    verdict = view.decide("axiom1", "axiom2", "convex")[-1]
    ax.set(xlabel="share of the way from A to C", ylabel=f"${view.named}$")
    if "gap" not in verdict.witness:
        none = "No chord lies below the graph." if verdict.status == "proved" else "None was found."
        canvas.remark(ax, none)
        view.entitle(ax, "The search for a chord", f"convexity {verdict.status}")
        return ax
    witness, (x, w) = verdict.witness, view.places(verdict)
    values = np.array([float(value) for value in witness["values"]])
    shares, gap = np.array([0, float(witness["weight"]), 1]), float(witness["gap"])
    t = np.linspace(0, 1, 401)
    graph = view.heights(x[0] + t * (x[2] - x[0]), w[0] + t * (w[2] - w[0]))
    line = values[0] + t * (values[2] - values[0])
    if gap < 1e-12 * np.abs(values).max():
        graph = t * np.nan  # Floats cannot follow it. The three points are still right.
    if not gap > _VISIBLE * np.ptp(np.r_[values, graph[np.isfinite(graph)]]):
        graph, line, values = graph - line, line * 0, np.array([0, gap, 0])
        ax.set_ylabel(f"${view.named}$ less the chord")

    ax.fill_between(t, line, graph, where=(graph > line).tolist(), color=canvas.PALE_ORANGE)
    ax.plot(t, _broken_at_jumps(graph), color=canvas.BLUE, linewidth=2, label="the loss")
    ax.plot(t, line, "--", color=canvas.VERMILION, label="the chord")
    ax.vlines(shares[1], values[1] - gap, values[1], "black", ":", label=f"gap {gap:.3g}")
    for name, share, value, point in zip("ABC", shares, values, witness["points"], strict=True):
        where = f"({', '.join(canvas.literal(at, 12) for at in view.coordinates(point))})"
        ax.plot(share, value, "o", color="black", label=f"{name} = {where}")
        _name(ax, name, share, value)
    ax.margins(0.06, 0.15)
    whose = "Theorem 1's chord" if _is_theorem_1(view, verdict) else "A chord below the graph"
    view.entitle(ax, whose, "convexity refuted")
    canvas.legend(ax)
    return ax


def mark_chord(view: View, ax: Axes, verdict: Verdict) -> None:
    """Draw the refuting segment, if there is one, in the (x, w) plane."""
    if "gap" in verdict.witness:
        x, w = view.places(verdict)
        ax.plot(x, w, color="black", linewidth=1)
        label = (
            "Theorem 1's points" if _is_theorem_1(view, verdict) else "points that refute convexity"
        )
        view.mark(ax, x, w, "o", label)
        for name, across, up in zip("ABC", x, w, strict=True):
            _name(
                ax,
                name,
                across,
                up,
                down=up > 0.9 * view.w_max + 0.1 * view.w_min,
                left=across > 0.95,
            )


def _is_theorem_1(view: View, verdict: Verdict) -> bool:
    first, _, last = map(view.coordinates, verdict.witness["points"])
    half, spammer = verdict.witness["weight"] / 2, Rational(view.objective.spammer)
    return (first, last) == ((0, spammer), (1 - half, spammer + half))


def _name(ax: Axes, name: str, x: float, y: float, down: bool = False, left: bool = False) -> None:
    ax.annotate(
        name,
        (x, y),
        (-12 if left else 3, -14 if down else 6),
        textcoords="offset points",
        fontweight="bold",
        path_effects=[withStroke(linewidth=2, foreground="white")],
    )


def _broken_at_jumps(heights: Floats) -> Floats:
    """The heights with a gap wherever one step dwarfs those beside it."""
    steps = np.abs(np.diff(heights))
    beside = np.maximum(np.r_[0, steps[:-1]], np.r_[steps[1:], 0])
    return np.where(np.r_[False, steps > 20 * beside + np.nansum(steps) / 100], np.nan, heights)
