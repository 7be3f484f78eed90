"""The vote as a model, and the vote with weights for workers. They are candidates of `auto`.

In both, classes are equally likely and a wrong label is any other class alike. A class that nobody
gave a task has the weight 0 there, so the work does not grow with the number of classes.
"""

import numpy as np
from scipy.special import logit

from axioms.crowd.methods.evidence import Estimate, Evidence, one_coin_chances
from axioms.crowd.methods.rounding import summable
from axioms.crowd.tables.graph import Floats

# A crowd is taken to be right this often beforehand, on the strength of a few labels.
_PRIOR_SKILL = 0.8
_PRIOR_LABELS = 4.0
# Labels at the crowd's skill that are imagined for each worker.
_IMAGINED = 6.0


def crowd_skill(evidence: Evidence) -> float:
    """The chance of being right at which two labels of a task would agree as often as they do."""
    classes, (place, _) = evidence.shape[2], evidence.given
    others = evidence.table.task_degrees[evidence.table.task] - 1
    agreed = ((np.bincount(place)[place] - 1) / others.clip(min=1)).sum()
    agreed += _PRIOR_LABELS * (_PRIOR_SKILL**2 + (1 - _PRIOR_SKILL) ** 2 / (classes - 1))
    excess = agreed / (np.count_nonzero(others) + _PRIOR_LABELS) - 1 / classes
    return float(1 / classes + np.sqrt(max(excess, 0.01) * (classes - 1) / classes))


def vote(evidence: Evidence) -> Estimate:
    """Every worker has the crowd's skill, so the class with the most votes is the likeliest."""
    skill = crowd_skill(evidence)
    return _estimate(
        evidence, np.full(len(evidence.table), skill), np.full(evidence.shape[1], skill)
    )


def weighted(evidence: Evidence, iterations: int = 20, tolerance: float = 1e-4) -> Estimate:
    """Weigh each label by its worker's record on their other tasks, drawn towards the crowd's.

    A task on which nobody and nothing can contradict a worker is no part of their record.
    """
    (m, n, classes), (task, worker, label) = evidence.shape, evidence.codes
    (place, owner), skill = evidence.given, crowd_skill(evidence)
    answers = np.full(m, -1)
    answers[evidence.held] = evidence.answers
    known = np.flatnonzero(answers[task] >= 0)
    checked = (evidence.table.task_degrees > 1)[task]
    checked[known] = True
    loads = np.bincount(worker, checked, n) + _IMAGINED
    not_given = classes - np.bincount(owner, minlength=m)

    # Known answers come first, since they may show most of the crowd to be wrong.
    marks = label[known] == answers[task[known]]
    record = np.bincount(worker[known], marks, n) + _IMAGINED * skill
    skills = record / (np.bincount(worker[known], minlength=n) + _IMAGINED)
    rates, done, converged = skills.take(worker), 0, False
    while done < iterations and not converged:
        logs, peak = np.bincount(place, _log_odds(rates, classes)), np.where(not_given, 0, -np.inf)
        np.maximum.at(peak, owner, logs)
        odds: Floats = np.exp(logs - peak.take(owner))
        odds /= (np.bincount(owner, odds, m) + not_given * np.exp(-np.abs(peak))).take(owner)
        # In place, the chance that a label is right becomes its worker's rate on their others.
        np.multiply(summable(odds, 32).take(place), checked, out=rates)
        rates[known] = marks
        record = np.bincount(worker, rates, n) + _IMAGINED * skill
        np.subtract(record.take(worker), rates, out=rates)
        rates /= loads.take(worker) - checked
        previous, skills = skills, record / loads
        done, converged = done + 1, bool(np.abs(skills - previous).mean() < tolerance)
    return _estimate(evidence, rates, skills, done, converged)


def _log_odds(rates: Floats, classes: int) -> Floats:
    return summable(logit(rates) + np.log(classes - 1), 32)


def _estimate(
    evidence: Evidence, rates: Floats, skills: Floats, done: int = 0, converged: bool = True
) -> Estimate:
    """The fit in which each response is right at its rate. Its value is the log-likelihood."""
    m, _, classes = evidence.shape
    posterior, value = evidence.posterior(evidence.by_class(_log_odds(rates, classes)))
    value += float(np.log1p(-rates).sum() - len(rates) * np.log(classes - 1) - m * np.log(classes))
    return Estimate(
        posterior,
        skills,
        value,
        done,
        converged,
        lambda task, worker: one_coin_chances(posterior, task, skills[worker]),
    )
