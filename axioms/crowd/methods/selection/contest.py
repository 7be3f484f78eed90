"""The candidates' trials on one table, and the weight that each earns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from axioms.crowd.methods.evidence import Evidence
from axioms.crowd.methods.selection.calibration import Softening
from axioms.crowd.methods.selection.candidates import CANDIDATES, WEIGHTED, Candidate, Settings
from axioms.crowd.methods.selection.trials import Fold, Trial, folds
from axioms.crowd.tables.graph import Floats
from axioms.output.phrases import counted

# Leads in standard errors: one that is more than noise, and the one that a flexible model needs.
_CLEAR = 2.0
_FLEXIBLE_LEAD = 3.0
# A model that is further behind than this is not worth fitting.
_OUT = 4.0
# A confusion matrix always predicts labels better, even where it mistakes hard tasks for a rare
# class. Held-out labels cannot show that, so the weighted vote keeps this share in any case.
_KEPT = 0.2
# With fewer known answers than this, a standard error means little.
_LEAST_ANSWERS = 10
COLUMNS = ["log_loss", "behind", "error", "weight"]

Weights = dict[Candidate, float]


@dataclass(frozen=True, eq=False)
class Contest:
    """The trial of each candidate that suits the table, best first, and the folds still unused."""

    trials: dict[Candidate, Trial]
    spare: list[Fold]
    settings: Settings

    @classmethod
    def of(cls, evidence: Evidence, settings: Settings, advance: Callable[[], None]) -> Self:
        (first, spare), trials = folds(evidence, np.random.default_rng(settings.seed)), {}
        for candidate in CANDIDATES:
            if candidate.suits(evidence):
                trials[candidate] = Trial.joined([Trial.of(candidate, f, settings) for f in first])
            advance()
        return cls(dict(sorted(trials.items(), key=lambda t: t[1].losses.mean())), spare, settings)

    @cached_property
    def plain(self) -> Candidate:
        """The best model that is not flexible."""
        return next(candidate for candidate in self.trials if not candidate.flexible)

    @property
    def softening(self) -> Softening:
        """From a model that has no parameters of its own to explain a correlation with."""
        return Softening.of(self.trials[self.plain].correlation)

    def ranking(self, weights: Weights) -> pd.DataFrame:
        least = next(iter(self.trials.values())).losses
        rows = [
            (trial.losses.mean(), *_excess(trial.losses, least), weights.get(candidate, 0.0))
            for candidate, trial in self.trials.items()
        ]
        return pd.DataFrame(rows, pd.Index([c.name for c in self.trials], name="model"), COLUMNS)

    def weights(self) -> tuple[Weights, list[str]]:
        """Each model's share, largest first, and the notes that explain them."""
        weights = self._by_labels()
        first = next(iter(weights))
        why = f"by how well they predicted {len(self.trials[first].losses):,} held-out labels"
        if best := self._by_answers(weights):
            answers = counted(len(self.trials[best].answers), "hidden known answer")
            weights, first, why = {best: 1.0}, best, f"by how well they predicted {answers}"
        shares = ", ".join(f"{c.name} {weight:.0%}" for c, weight in weights.items())
        notes = [f"Chose {first.name}, in which {first.means}."]
        if len(self.trials) > 1:
            notes[0] += f" Weighed {len(self.trials)} models {why}: {shares}."
        if skipped := [candidate.name for candidate in CANDIDATES if candidate not in self.trials]:
            notes.append(f"The table is too large or too thin to try {', '.join(skipped)}.")
        return weights, notes

    def _by_labels(self) -> Weights:
        """A plain model's weight falls by a factor of e for each clear lead that the best has."""
        first, least = next(iter(self.trials)), self.trials[self.plain].losses
        if first.flexible and self._beats_plain(first):
            odds = {first: 1.0}
        else:
            behind = {c: _lead(least, t.losses) for c, t in self.trials.items() if not c.flexible}
            odds = {c: float(np.exp(-lag / _CLEAR)) for c, lag in behind.items() if lag < _OUT}
        kept = _KEPT if WEIGHTED in self.trials else 0
        weights = {c: (1 - kept) * odd / sum(odds.values()) for c, odd in odds.items()}
        if kept:
            weights[WEIGHTED] = weights.get(WEIGHTED, 0) + kept
        return dict(sorted(weights.items(), key=lambda item: -item[1]))

    def _beats_plain(self, flexible: Candidate) -> bool:
        """A close contest goes on over the spare folds."""
        ours, theirs = self.trials[flexible], self.trials[self.plain]
        for fold in self.spare:
            if not 0 <= _lead(ours.losses, theirs.losses) <= _FLEXIBLE_LEAD:
                break
            ours = Trial.joined([ours, Trial.of(flexible, fold, self.settings)])
            theirs = Trial.joined([theirs, Trial.of(self.plain, fold, self.settings)])
        return _lead(ours.losses, theirs.losses) > _FLEXIBLE_LEAD

    def _by_answers(self, weights: Weights) -> Candidate | None:
        """The model, if any, that predicts the known answers clearly better than the average."""
        if len(self.trials[self.plain].answers) < _LEAST_ANSWERS:
            return None
        misses = {c: 1 - self.softening.of_answers(trial) for c, trial in self.trials.items()}
        best = min(misses, key=lambda candidate: (misses[candidate] ** 2).mean())
        average = np.average([misses[c] for c in weights], 0, list(weights.values()))
        return best if _lead(misses[best] ** 2, average**2) > _CLEAR else None


def _excess(losses: Floats, least: Floats) -> tuple[float, float]:
    """The mean of paired differences, and its standard error."""
    excess = losses - least
    return float(excess.mean()), float(excess.std() / np.sqrt(max(len(excess) - 1, 1)))


def _lead(ours: Floats, theirs: Floats) -> float:
    """How much lower our losses are, in standard errors."""
    lead, error = _excess(theirs, ours)
    return lead / max(error, 1e-12)
