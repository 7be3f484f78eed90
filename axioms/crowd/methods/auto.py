"""The method `auto`: try models on held-out labels, average the best, and say why."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from axioms.crowd.checks import check_function, require_within
from axioms.crowd.methods import ebcc
from axioms.crowd.methods.dawid_skene import DawidSkene, dawid_skene
from axioms.crowd.methods.evidence import Estimate, Evidence
from axioms.crowd.methods.reporting import agreement, by_vote, nothing_to_model, reported
from axioms.crowd.methods.selection.calibration import Softening
from axioms.crowd.methods.selection.candidates import CANDIDATES, VOTE, WEIGHTED, Settings
from axioms.crowd.methods.selection.contest import COLUMNS, Contest
from axioms.crowd.results.posterior import Posterior
from axioms.crowd.tables.graph import Floats
from axioms.crowd.tables.table import Responses

# `on_step` is called after each candidate's trial, after the weighing, and after the last fit.
STEPS = len(CANDIDATES) + 2
# Fewer labels than this on tasks that have several cannot tell models apart.
LEAST_LABELS = 50
# A model that starts at random gets as many starts as fit into this many labels.
_FOR_STARTS = 150_000
# The most probability that a class which nobody gave can have, beside that of the label.
_NOT_GIVEN = 0.99


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Choice(Posterior):
    """The result of `auto`: the `candidates` that it tried, and the heaviest of them, `chosen`.

    They are a row a model, best first. `log_loss` is the mean of −log P over the held-out labels,
    `behind` its excess over the least, `error` the standard error of that excess, and `weight` the
    model's share of the average. `correlation` measures how far a task's labels hang together
    beyond what the models explain, from 0 to 1.
    """

    chosen: str
    candidates: pd.DataFrame
    correlation: float
    _fit_dawid_skene: Callable[[], DawidSkene]

    @cached_property
    def dawid_skene(self) -> DawidSkene:
        """That model on the same labels and known answers, fitted on first use."""
        return self._fit_dawid_skene()

    @property
    def priors(self) -> "pd.Series[float]":
        """Each class's share of the tasks, by Dawid–Skene."""
        return self.dawid_skene.priors

    @property
    def history(self) -> tuple[float, ...]:
        """Dawid–Skene's objective by iteration."""
        return self.dawid_skene.history

    def confusion(self, worker: Any) -> pd.DataFrame:
        """The worker's confusion matrix, by Dawid–Skene."""
        return self.dawid_skene.confusion(worker)


def auto(
    table: Responses,
    *,
    iterations: int | None = None,
    tolerance: float | None = None,
    seed: int = 0,
    known: Any = None,
    on_step: Callable[[], None] | None = None,
) -> Choice:
    """Average the models that best predict held-out labels, with their probabilities softened.

    A task gets one of the labels that it was given, or its known answer. A skill is the expected
    share of a worker's labels that are right. Known answers also test the models and the
    probabilities, with half of them hidden at a time. `iterations` and `tolerance` replace
    those of every model.
    """
    check_function("on_step", on_step)
    limits: dict[str, Any] = {} if iterations is None else {"iterations": iterations}
    if tolerance is not None:
        require_within("tolerance", tolerance, 0, np.inf)
        limits["tolerance"] = tolerance
    evidence, advance = Evidence.of(table, "auto", known), on_step or (lambda: None)
    fields = {
        "method": "auto",
        "chosen": VOTE.name,
        "candidates": pd.DataFrame(np.zeros((0, 4)), pd.Index([], name="model"), COLUMNS),
        "_fit_dawid_skene": partial(dawid_skene, table, known=known, **limits),
    }
    if reason := nothing_to_model(evidence):
        return by_vote(Choice, evidence, reason, correlation=np.nan, **fields)

    starts = int(np.clip(_FOR_STARTS // len(table), 1, ebcc.STARTS))
    settings = Settings(seed, starts, limits)
    too_few = table.task_degrees[table.task_degrees > 1].sum() < LEAST_LABELS
    if not too_few:
        contest = Contest.of(evidence, replace(settings, starts=1), advance)
        (weights, notes), softening = contest.weights(), contest.softening
        softening = softening.fitted(contest.trials[next(iter(weights))])
        fields["candidates"] = contest.ranking(weights)
        notes.append(softening.in_words())
        del contest  # Its folds are as large as the table.
    elif len(evidence.held):
        weights, softening = {WEIGHTED: 1.0}, Softening.usual()
        notes = ["Weighed the votes by the known answers: there are too few labels to try models."]
    else:
        weights, softening = {VOTE: 1.0}, Softening.usual()
        notes = ["Fell back on the vote: there are too few labels to hold any out."]
    advance()

    def softened(estimate: Callable[[Evidence, Settings], Estimate], weight: float) -> Estimate:
        fit = estimate(evidence, settings)
        softening.apply(fit.posterior, table.task_degrees)
        np.multiply(fit.posterior, weight, out=fit.posterior)
        return fit

    (chosen, weight), *others = weights.items()
    fit = softened(chosen.estimate, weight)
    posterior = fit.posterior
    for candidate, weight in others:
        posterior += softened(candidate.estimate, weight).posterior
    if (others or chosen is not VOTE) and evidence.unchecked.any():
        np.copyto(posterior, softened(VOTE.estimate, 1).posterior, where=evidence.unchecked)
    _keep_to_given(evidence, posterior)
    evidence.pinned(posterior)
    advance()
    return reported(
        Choice,
        evidence,
        replace(fit, skills=agreement(evidence, posterior)),
        notes=notes,
        all_by_vote=too_few and chosen is VOTE,
        correlation=softening.correlation,
        **fields | {"chosen": chosen.name},
    )


def _keep_to_given(evidence: Evidence, posterior: Floats) -> None:
    """Hold each class that nobody gave a task below the likeliest that somebody did, in place."""
    task, _, label = evidence.codes
    given, best = posterior[label, task], np.zeros(posterior.shape[1])
    np.maximum.at(best, task, given)
    np.minimum(posterior, _NOT_GIVEN * best, out=posterior)
    posterior[label, task] = given
    posterior /= posterior.sum(axis=0).clip(min=1e-300)
