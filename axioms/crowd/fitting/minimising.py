"""Minimise the sum of any objective over a table, as in Section 2 of Shah and Zhou."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from axioms import printing
from axioms.crowd.checks import check_count
from axioms.crowd.fitting.bounds import CLOSE, lower_bound
from axioms.crowd.fitting.dcp import NotDCPError
from axioms.crowd.fitting.descent import descend
from axioms.crowd.fitting.loss import Parameters
from axioms.crowd.fitting.starting import first_point
from axioms.crowd.fitting.total import Total
from axioms.crowd.programs import SolveError, program_of
from axioms.crowd.results.aggregation import Aggregation
from axioms.crowd.results.solution import Solution
from axioms.crowd.tables.graph import Floats
from axioms.errors import stoppable
from axioms.kernel.clock import seconds
from axioms.output.phrases import counted
from axioms.verifier.deciding import TIMEOUT
from axioms.verifier.objective import Objective
from axioms.verifier.questions import convex as is_convex

_SAME_VALUE = 1e-6
_STARTS = 8


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Solution):
    """The lowest point found, with the distinct local `minima` met, lowest first.

    `hits` counts the starts that ended at each of them. A solve by CVXPY counts as one start. No
    point has a sum below `lower_bound`, which is None unless the sum is known to be convex.

    Two ends are one minimum if they have the same labels and value. A start that does not settle is
    in neither, and `notes` counts it.
    """

    minima: tuple[Solution, ...]
    hits: tuple[int, ...]
    lower_bound: float | None = None


@stoppable()
def fit(
    objective: Objective | str,
    data: Any,
    *,
    parameters: Parameters | None = None,
    worker_penalty: Any = None,
    task_penalty: Any = None,
    start: Aggregation | None = None,
    starts: int | None = None,
    iterations: int = 50,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> Fit:
    """Minimise Σ L(x, w) over the labels of a two-class table. The answer 0 costs L(1 − x, w).

    `objective` is an `Objective`, with values for its `parameters`, or the name of a model. `data`
    is as for `aggregate`. A penalty is a formula in w or in x, added once for each worker or task.

    If CVXPY's rules or the kernel, within `timeout` each, show the loss and the penalties to be
    convex, the minimum is global. Otherwise each of the `starts` descends for at most `iterations`
    rounds. They are the vote and seven random points, or else the earlier result `start` alone.

    `start` is a result of `fit` or of `aggregate`, perhaps on a smaller table: ids are matched, and
    new ones start as usual. A penalty counts only for workers or tasks that have a label.
    """
    if starts is None:
        starts = _STARTS if start is None else 1
    check_count("starts", starts, least=1)
    check_count("iterations", iterations, least=1)
    check_count("seed", seed, least=0)
    seconds(timeout)
    total = Total.of(objective, data, "fit", parameters, worker_penalty, task_penalty)
    first = first_point(total, start)
    subject = "The loss is" if len(total.parts) == 1 else "The loss and the penalties are"
    try:
        best = program_of(total).solve()
    except NotDCPError:
        convex, notes = _proved_convex(total, timeout)
    except SolveError as error:
        if error.status == "unbounded":
            raise
        convex, notes = True, [f"CVXPY's status was {error.status}, so descent took its place."]
    else:
        notes = [f"{subject} convex, and the minimum is global."]
        return _report(best, [best], [1], notes, _bound(total, best))

    ends: list[Solution] = []
    for x, w, rng in _starts(total, first, starts, seed):
        ends.append(_descended(total, x, w, iterations, rng, keep=start is not None and not ends))
        if convex and not ends[1:]:
            bound = _bound(total, ends[0])
            if ends[0].value - bound <= CLOSE * total.scale:
                best = replace(ends[0], is_global=True, converged=True)
                notes.append(f"{subject} convex, and the minimum is global.")
                return _report(best, [best], [1], notes, bound)
    ends.sort(key=lambda end: end.value)
    minima, hits = _distinct([end for end in ends if end.converged], _SAME_VALUE * total.scale)
    notes.append(
        f"{subject} convex, but the best lower bound found is {bound:.6g}. A lower point may exist."
        if convex
        else f"{counted(starts, 'start')} met "
        f"{counted(len(minima), 'local minimum', 'local minima')}. A lower point may exist."
    )
    if unsettled := starts - sum(hits):
        notes.append(f"{counted(unsettled, 'start')} did not settle. Raise iterations.")
    return _report(ends[0], minima, hits, notes, bound if convex else None)


def _proved_convex(total: Total, timeout: float) -> tuple[bool, list[str]]:
    """Whether the kernel proves every part convex, with a note if it leaves one open."""
    for part in reversed(total.parts):  # A penalty has one variable, and is the quicker to refute.
        written = part.summand.written
        status = is_convex(written, part.summand.box, timeout=timeout).status
        if status != "proved":
            doubt = f"Whether {printing.formula(written):.200} is convex stayed unknown."
            return False, [doubt] * (status == "unknown")
    return True, []


def _bound(total: Total, at: Solution) -> float:
    bound = lower_bound(total, np.asarray(at.x, float), np.asarray(at.w.fillna(0), float))
    # A bound above a value shows that floats lost the slopes, and is worth nothing.
    return bound if bound <= at.value else -np.inf


def _descended(
    total: Total, x: Floats, w: Floats, rounds: int, rng: np.random.Generator, *, keep: bool
) -> Solution:
    """Where a start ends. With `keep` that is never above the start, which a nudge might leave."""
    # L-BFGS-B makes many small calls to BLAS, whose threads would only wait for each other.
    with threadpool_limits(1, "blas"):
        end = descend(total, x, w, rounds, rng)
    if not (keep and total.value(x, w) < end.value):
        x, w = end.x, end.w
    return total.solution(
        total.with_ties(x, w), w, is_global=False, iterations=end.rounds, converged=end.converged
    )


def _starts(
    total: Total, first: tuple[Floats, Floats], count: int, seed: int
) -> Iterator[tuple[Floats, Floats, np.random.Generator]]:
    graph, reach = total.graph, min(total.loss.unit, total.loss.top)
    own, *others = np.random.default_rng(seed).spawn(count)
    yield *first, own
    for rng in others:
        yield rng.random(graph.m), reach * rng.random(graph.n), rng


def _distinct(ends: list[Solution], slack: float) -> tuple[list[Solution], list[int]]:
    """Ends with the same value and labels are one minimum, which may be a whole flat valley."""
    minima: list[Solution] = []
    hits: list[int] = []
    for end in ends:
        for index, known in enumerate(minima):
            if abs(end.value - known.value) <= slack and end.labels.equals(known.labels):
                hits[index] += 1
                break
        else:
            minima.append(end)
            hits.append(1)
    return minima, hits


def _report(
    best: Solution, minima: list[Solution], hits: list[int], notes: list[str], bound: float | None
) -> Fit:
    shared = {field.name: getattr(best, field.name) for field in fields(best)}
    shared["notes"] = (*best.notes, *notes)
    return Fit(**shared, minima=tuple(minima), hits=tuple(hits), lower_bound=bound)
