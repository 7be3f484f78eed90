"""Probabilities that allow for the labels of a task hanging together.

A model counts n labels as n independent witnesses. Where they are correlated, the log-odds carry
noise of their own whose variance grows with n, and averaging over normal noise of variance s²
divides log-odds by about √(1 + πs²/8). With K classes to spread the noise over, they are divided
by √(1 + SPREAD·ρ·√(n − 1)/(K − 1)). Such a crowd is also fooled outright more often.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from axioms.crowd.methods.evidence import Positions
from axioms.crowd.methods.selection.trials import CORRELATIONS, Trial
from axioms.crowd.tables.graph import Floats
from axioms.output.phrases import counted

# These were fitted to public sets. A ρ past the most comes of a few hard tasks among easy ones.
SPREAD = 6.0
_MOST_CORRELATION = 0.4
# The share of tasks that fool a crowd, and its growth with ρ.
_FOOLED = 0.01
_MORE_FOOLED = 0.25
# Of the normal priors on the logarithm of `factor` and the log-odds of `fooled`.
_DEVIATIONS = np.array([0.5, 1.5])


@dataclass(frozen=True)
class Softening:
    """`correlation` is ρ = 1/(1 + κ), the weight of one label of a task in forecasting the next.

    On the share of tasks where the crowd is `fooled`, its labels say nothing. Known `answers`
    correct that share, and show a further `factor` that divides the log-odds.
    """

    correlation: float
    fooled: float
    factor: float = 1.0
    answers: int = 0

    @classmethod
    def of(cls, correlation: float) -> Self:
        return cls(correlation, _FOOLED + _MORE_FOOLED * min(correlation, _MOST_CORRELATION))

    @classmethod
    def usual(cls) -> Self:
        """For a table that is too small to show its own correlation."""
        return cls.of(float(CORRELATIONS.mean()))

    def apply(self, posterior: Floats, votes: Positions) -> Floats:
        """The posterior by class and task, in place. No task's order of classes changes."""
        rho = min(self.correlation, _MOST_CORRELATION)
        noise = SPREAD * rho * np.sqrt((votes - 1).clip(min=0)) / (len(posterior) - 1)
        posterior **= 1 / (self.factor * np.sqrt(1 + noise))
        posterior *= (1 - self.fooled) / posterior.sum(axis=0).clip(min=1e-300)
        posterior += self.fooled / len(posterior)
        return posterior

    def of_answers(self, trial: Trial) -> Floats:
        """The probability that each hidden known answer gets."""
        softened = self.apply(trial.posterior.copy(), trial.votes)
        return softened[trial.answers, np.arange(len(trial.answers))]

    def fitted(self, trial: Trial) -> "Softening":
        """The likeliest softening, given the hidden known answers."""
        if not len(trial.answers):
            return self

        def at(z: Floats) -> Softening:
            log_factor, shift = _DEVIATIONS * z
            fooled = float(expit(logit(self.fooled) + shift))
            return replace(self, factor=float(np.exp(log_factor)), fooled=fooled)

        def cost(z: Floats) -> float:
            return float(z @ z / 2 - np.log(at(z).of_answers(trial)).sum())

        # Either of the two can explain the misses, so there may be a minimum for each.
        ends = (minimize(cost, start, bounds=[(-6, 6)] * 2) for start in ([0, 0], [0, 3]))
        return replace(at(min(ends, key=lambda end: end.fun).x), answers=len(trial.answers))

    def in_words(self) -> str:
        fitted = f", and to fit {counted(self.answers, 'known answer')}" if self.answers else ""
        return (
            f"Softened the probabilities for a correlation of {self.correlation:.2f} among a "
            f"task's labels{fitted}. They allow for {self.fooled:.0%} of tasks fooling the crowd."
        )
