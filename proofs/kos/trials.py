"""What the simulations of this ledger share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from axioms.crowd import aggregate
from axioms.crowd.simulation import Crowd, Simulation, sweep
from axioms.crowd.simulation.sweeps import mean_and_error

CROWD = Crowd.spammer_hammer(0.3)


@dataclass(frozen=True)
class Estimate:
    """A mean over independent trials. Comparisons allow three standard errors."""

    mean: float
    standard_error: float

    @classmethod
    def of(cls, values: Iterable[float]) -> "Estimate":
        return cls(*mean_and_error(list(values)))

    @property
    def low(self) -> float:
        return self.mean - 3 * self.standard_error

    @property
    def high(self) -> float:
        return self.mean + 3 * self.standard_error

    def covers(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __str__(self) -> str:
        return f"{self.mean:.4f} ± {self.standard_error:.4f}"


def error_rate(method: str, l: int, crowd: Crowd = CROWD, **options: Any) -> Estimate:
    """One row of a sweep: by default 30 trials of 1,000 tasks, with r = l."""
    row = sweep(crowd, l=l, methods=method, **options).iloc[0]
    return Estimate(float(row["error"]), float(row["standard_error"]))


def kos_error(trial: Simulation, **options: Any) -> float:
    """The error of KOS, as published, on one trial."""
    return trial.error(aggregate(trial.table, "kos", normalise=False, warn=False, **options))
