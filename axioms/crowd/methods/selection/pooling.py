"""Two forms of Dawid–Skene for workers who gave too few labels to fill a confusion matrix.

They are candidates of `auto`, and no methods of their own. Abilities are
    measured from the skill that agreement shows, so the prior does not pull towards spammers.
"""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.special import log_softmax

from axioms.crowd.methods.ascent import ascend
from axioms.crowd.methods.confusions import Confusions, class_priors, every_count
from axioms.crowd.methods.evidence import Estimate, Evidence, Positions
from axioms.crowd.methods.selection.voting import crowd_skill
from axioms.crowd.tables.graph import Floats

# Imagined labels in each row of each worker's matrix, in the collapsed form.
WEIGHT = 4.0
# The precisions of the normal priors in the hierarchical form, in the order of its parameters.
PRECISIONS = {"crowd": 10.0, "ability": 1.0, "leaning": 4.0, "own": 4.0, "classes": 10.0}


def collapsed(evidence: Evidence, iterations: int = 33, tolerance: float = 2e-4) -> Estimate:
    """Weigh each label by its worker's matrix as counted without it.

    In EM a label helps to set the rate by which it is judged, so a rare mistake vouches for itself.
    This is collapsed variational inference of order zero. `tolerance` is for the mean change of a
    probability.
    """
    confusions, pair = Confusions.of(evidence, WEIGHT), evidence.pairs.of_response
    m, (task, worker, _) = evidence.shape[0], evidence.codes

    def fit_from(posterior: Floats) -> Estimate:
        done, converged = 0, False
        while done < iterations and not converged:
            joint, log_priors = np.empty_like(posterior), np.log(class_priors(posterior))
            for k, truth in enumerate(posterior):
                by_pair, by_worker = confusions.counts(k, truth)
                own = truth.take(task)
                rates = (by_pair.take(pair) - own) / (by_worker.take(worker) - own)
                joint[k] = np.bincount(task, np.log(rates), m) + log_priors[k]
            previous, (posterior, value) = posterior, evidence.posterior(joint)
            previous -= posterior
            change = np.abs(previous, out=previous).sum() / (2 * m)
            done, converged = done + 1, bool(change < tolerance)
        chances = partial(confusions.chances, posterior)
        return Estimate(posterior, confusions.skills(posterior), value, done, converged, chances)

    return evidence.best(fit_from)


def hierarchical_size(evidence: Evidence) -> int:
    """About how many numbers a fit holds at once. L-BFGS keeps many copies of the parameters."""
    m, n, classes = evidence.shape
    return (4 * m + 25 * n * classes) * classes


def hierarchical(evidence: Evidence, iterations: int = 100, tolerance: float = 1e-5) -> Estimate:
    """Maximise the posterior of a model in which workers share most of their matrix.

    The log-odds that worker j says c when the truth is k are the sum of the crowd's pattern (c, k),
    their ability if c = k, their leaning to c, and a part (c, k) of their own. Abilities are
    measured from the skill that agreement shows, so the prior does not pull towards spammers.
    """
    model, gain = Hierarchy(evidence), tolerance * len(evidence.table)

    def fit_from(start: Floats) -> Estimate:
        point = np.zeros(len(model.precision))
        # First the start is taken for the truth, which fixes what each class means.
        point, *_ = ascend(
            lambda at: model.log_posterior(at, start)[:2], point, model.curvature, 10, gain
        )
        point, done, converged = ascend(
            lambda at: model.log_posterior(at)[:2], point, model.curvature, iterations, gain
        )
        value, _, posterior = model.log_posterior(point)
        rates = np.exp(model.logs(point)[0])

        def chances(task: Positions, worker: Positions) -> Floats:
            parts = (
                rates[:, :, k].take(worker, axis=0) * truth[task, None]
                for k, truth in enumerate(posterior)
            )
            return sum(parts, np.zeros(1))

        skills = np.einsum("jkk->j", rates) / len(posterior)
        return Estimate(posterior, skills, value, done, converged, chances)

    return evidence.best(fit_from)


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """The hierarchical form's objective. A point holds the parts that `PRECISIONS` names."""

    evidence: Evidence

    @property
    def sizes(self) -> list[int]:
        _, n, classes = self.evidence.shape
        return [classes**2, n, n * classes, n * classes**2, classes]

    @cached_property
    def precision(self) -> Floats:
        return np.repeat(list(PRECISIONS.values()), self.sizes)

    @cached_property
    def curvature(self) -> Floats:
        (m, _, classes), loads = self.evidence.shape, self.evidence.table.worker_degrees
        parts = [
            np.full(classes**2, loads.sum() / (2 * classes**2)),
            loads / 5,
            np.repeat(loads / (2 * classes), classes),
            np.repeat(loads / (2 * classes**2), classes**2),
            np.full(classes, m / classes),
        ]
        return self.precision + np.concatenate(parts)

    @cached_property
    def usual_ability(self) -> float:
        skill = crowd_skill(self.evidence)
        return float(np.log(skill * (self.evidence.shape[2] - 1) / (1 - skill)))

    def logs(self, point: Floats) -> tuple[Floats, Floats]:
        """The log rates by worker, label and class, and the classes' log priors."""
        _, n, classes = self.evidence.shape
        crowd, ability, leaning, own, priors = np.split(point, np.cumsum(self.sizes[:-1]))
        odds = own.reshape(n, classes, classes) + crowd.reshape(classes, classes)
        odds += (self.usual_ability + ability[:, None, None]) * np.eye(classes)
        odds += leaning.reshape(n, classes, 1)
        return log_softmax(odds, axis=1), log_softmax(priors)

    def log_posterior(
        self, point: Floats, truth: Floats | None = None
    ) -> tuple[float, Floats, Floats]:
        """The value, its gradient and the classes' posterior. They are summed out, or `truth`."""
        evidence, pairs, (log_rates, log_priors) = (
            self.evidence,
            self.evidence.pairs,
            self.logs(point),
        )
        joint = (pairs.of_task @ log_rates[pairs.worker, pairs.label]).T + log_priors[:, None]
        if truth is None:
            truth, value = evidence.posterior(np.ascontiguousarray(joint))
        else:
            value = float((truth * joint).sum())
        counts, tasks = every_count(evidence, truth), truth.sum(axis=1)
        own = counts - np.exp(log_rates) * counts.sum(axis=1, keepdims=True)
        in_priors = tasks - np.exp(log_priors) * tasks.sum()
        slopes = own.sum(axis=0), np.einsum("jkk->j", own), own.sum(axis=2), own, in_priors
        pull = self.precision * point
        gradient = np.concatenate([slope.ravel() for slope in slopes]) - pull
        return value - float(pull @ point) / 2, gradient, truth
