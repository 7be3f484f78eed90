"""From a fitted model to a result: ties, the tasks left to the vote, and the notes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from axioms.crowd.methods.evidence import Estimate, Evidence
from axioms.crowd.results.aggregation import winners
from axioms.crowd.results.posterior import Graded, Posterior
from axioms.crowd.tables.graph import Floats
from axioms.output.phrases import counted

# Probabilities this close differ by rounding alone.
TIE = 1e-9

_Result = TypeVar("_Result", bound=Posterior)


def reported(
    kind: type[_Result],
    evidence: Evidence,
    fit: Estimate,
    *,
    notes: Iterable[str],
    all_by_vote: bool = False,
    **fields: Any,
) -> _Result:
    """The result of a fit. A task is left to the vote if none of its workers can be checked."""
    posterior, unchecked = fit.posterior, evidence.unchecked
    choices = winners(posterior.T, TIE)
    if unchecked.any() and not all_by_vote:
        choices[unchecked] = winners(evidence.vote().T)[unchecked]
        left = (
            f"Left {counted(int(unchecked.sum()), 'task')} to the vote: "
            "nothing else in the table shows how good their workers are."
        )
        notes = (left, *notes)
    return _built(
        kind,
        evidence,
        posterior,
        choices,
        fit.skills,
        notes,
        fell_back=unchecked | all_by_vote,
        value=fit.value,
        iterations=fit.iterations,
        converged=fit.converged,
        **fields,
    )


def stopping(procedure: str, fit: Estimate) -> str:
    """How the iteration ended, in words."""
    steps = counted(fit.iterations, "iteration")
    if fit.converged:
        return f"{procedure} converged after {steps}."
    return f"{procedure} stopped at the limit of {steps} without converging."


def nothing_to_model(evidence: Evidence) -> str | None:
    """Why no model can do better than the vote, if that is so."""
    if evidence.shape[2] == 1:
        return "there is only one class"
    if np.count_nonzero(evidence.table.worker_degrees) == 1:
        return "there is only one worker"
    return None


def by_vote(kind: type[_Result], evidence: Evidence, reason: str, **fields: Any) -> _Result:
    """The vote in a model's place. Its probabilities are shares, with one vote split evenly.

    If only one class was seen, half of that vote is for a class that was not.
    """
    table, vote = evidence.table, evidence.vote()
    shares = (vote * table.task_degrees + 1 / max(len(vote), 2)) / (table.task_degrees + 1)
    voted = np.ones(len(table.tasks), bool)
    voted[evidence.held] = False
    return _built(
        kind,
        evidence,
        evidence.pinned(shares),
        winners(vote.T),
        agreement(evidence, vote),
        [f"Fell back on the vote: {reason}."],
        fell_back=voted,
        **fields,
    )


def graded_by_vote(evidence: Evidence, reason: str, method: str) -> Graded:
    """The vote, with the share of the votes against it as a task's difficulty."""
    against = graded(evidence, 1 - evidence.vote().max(axis=0))
    return by_vote(Graded, evidence, reason, method=method, difficulties=against)


def graded(evidence: Evidence, difficulties: Floats) -> "pd.Series[float]":
    table = evidence.table
    return pd.Series(difficulties, table.tasks, name="difficulty").where(table.task_degrees > 0)


def agreement(evidence: Evidence, posterior: Floats) -> Floats:
    """The expected share of each worker's labels that are right."""
    table = evidence.table
    right = np.bincount(table.worker, posterior[table.label, table.task], len(table.workers))
    return right / table.worker_degrees.clip(min=1)


def _built(
    kind: type[_Result],
    evidence: Evidence,
    posterior: Floats,
    choices: Any,
    skills: Floats,
    notes: Iterable[str],
    **fields: Any,
) -> _Result:
    table = evidence.table
    posterior[:, evidence.silent], choices[evidence.silent] = np.nan, -1
    chosen = posterior[choices, np.arange(len(choices))]
    result = kind.from_choices(
        table,
        choices,
        np.where(choices >= 0, chosen, posterior.max(axis=0)),
        np.where(table.worker_degrees > 0, skills, np.nan),
        notes=evidence.notes,
        score_name="probability",
        probabilities=pd.DataFrame(posterior.T, table.tasks, table.classes, copy=False),
        **fields,
    )
    if count := int(result.overturned.sum()):
        notes = (f"Overturned a unanimous vote on {counted(count, 'task')}.", *notes)
    return replace(result, notes=(*result.notes, *notes))
