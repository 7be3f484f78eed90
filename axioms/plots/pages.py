"""Several pictures on one figure, as `--plot` writes them."""

from fractions import Fraction

from matplotlib.figure import Figure

from axioms import printing
from axioms.catalog.models import objective_of
from axioms.crowd.fitting.loss import Parameters
from axioms.crowd.methods.registry import aggregate
from axioms.crowd.simulation import Crowd, Simulation
from axioms.plots import canvas
from axioms.plots.abilities import draw_corners, draw_threshold
from axioms.plots.convexity import draw_chord, draw_curvature
from axioms.plots.heights import draw_contours, draw_surface
from axioms.plots.inference import messages, singular_values
from axioms.plots.view import View
from axioms.plots.workers import MOST_EDGES, assignment, skills
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.objective import Objective, statement_of
from axioms.verifier.verdicts import Report

_SIX, _FOUR = (14.4, 9.0), (10.8, 8.8)


def overview(
    objective: Objective | str,
    *,
    parameters: Parameters | None = None,
    w_max: float | None = None,
    timeout: float = TIMEOUT,
) -> Figure:
    """A new figure with all six pictures of an objective."""
    view = View.of(objective, parameters, w_max, timeout)
    return _draw_loss(view, objective_of(objective), canvas.new_figure())


def draw_report(objective: Objective, report: Report, timeout: float, figure: Figure) -> None:
    """The overview of a verified objective, with its parameters where a refutation puts them."""
    settings = (report[name].witness.get("parameters") for name in reversed(list(report)))
    chosen: dict[str, object] = next(filter(None, settings), {})
    view = View.of(objective, {n: Fraction(str(v)) for n, v in chosen.items()}, None, timeout)
    for name, verdict in report.items():
        # A refutation at other values, or an unknown for all values, says nothing of these.
        same = verdict.witness.get("parameters") == chosen or not objective.parameters
        if same or verdict.status == "proved":
            view.verdicts[name] = verdict
    _draw_loss(view, objective, figure)


def draw_trial(trial: Simulation, crowd: Crowd, seed: int, figure: Figure) -> None:
    """The assignment, messages, singular values and skills of one simulated table."""
    figure.set_size_inches(_FOUR)
    panels = [figure.add_subplot(2, 2, index) for index in (1, 2, 3, 4)]
    l = int(trial.table.task_degrees.max())
    assignment(trial.table, tasks=max(1, min(12, MOST_EDGES // l)), ax=panels[0])
    messages(trial, crowd=crowd, seed=seed, ax=panels[1])
    singular_values(trial.table, ax=panels[2])
    skills(aggregate(trial.table, "one-coin"), reliabilities=trial.reliabilities, ax=panels[3])
    figure.suptitle(canvas.literal(f"{crowd.name}: {trial.table.summary()}", 110))


def _draw_loss(view: View, objective: Objective, figure: Figure) -> Figure:
    figure.set_size_inches(_SIX)
    draw_surface(view, figure.add_subplot(2, 3, 1, projection="3d"))
    flat = (draw_contours, draw_curvature, draw_threshold, draw_corners, draw_chord)
    for index, draw in enumerate(flat, 2):
        draw(view, figure.add_subplot(2, 3, index))
    figure.suptitle(canvas.literal(printing.subject(statement_of(objective, "convex")), 140))
    return figure
