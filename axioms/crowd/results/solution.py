"""A minimiser of Shah and Zhou's sum: soft answers x, abilities w, and their roundings."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axioms.crowd.checks import check_count
from axioms.crowd.results.aggregation import Aggregation
from axioms.crowd.tables.graph import Floats
from axioms.crowd.tables.table import Responses


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Solution(Aggregation):
    """An aggregation whose scores are x and whose skills are w. x = 1 is the table's last class.

    `labels` rounds x at 1/2, where a task is tied. `is_global` says that no point has a lower
    sum. `at_open_end` marks the workers whose ability was stopped short of an end that it cannot
    reach, so that `value` only approaches an infimum.

    A task is tied, and its x set to 1/2, if x is within 10⁻⁶ of 1/2. Without added constraints it
    is also tied if 1/2 costs the same, to within 10⁻⁸ of the loss's spread for each label. The
    spread is the gap between the loss's 10th and 90th percentiles. So a task that only spammers
    answered gets no label.
    """

    value: float
    is_global: bool
    at_open_end: "pd.Series[bool]"

    @classmethod
    def at(
        cls,
        table: Responses,
        x: Floats,
        w: Floats,
        *,
        at_open_end: NDArray[np.bool_] | None = None,
        **fields: Any,
    ) -> Self:
        """Build from a point whose ties are exactly 1/2. A worker with no label has no ability."""
        stopped = np.zeros(len(w), bool) if at_open_end is None else at_open_end
        return cls.from_choices(
            table,
            _choices(table, np.where(x == 0.5, -1, x > 0.5)),
            np.abs(x),  # A solver's zero may have a sign.
            np.where(table.worker_degrees > 0, np.abs(w), np.nan),
            at_open_end=pd.Series(stopped, table.workers, name="at_open_end"),
            **fields,
        )

    @property
    def x(self) -> "pd.Series[float]":
        """The soft answer of each task, in [0, 1]."""
        return self.scores.rename("x")

    @property
    def w(self) -> "pd.Series[float]":
        """The ability of each worker."""
        return self.skills.rename("w")

    @property
    def confidence(self) -> "pd.Series[float]":
        """|x − 1/2| for each task."""
        return (self.scores - 0.5).abs().rename("confidence")

    def random_labels(self, *, seed: int = 0) -> "pd.Series[Any]":
        """Give each labelled task the last class with probability x, and otherwise the first."""
        check_count("seed", seed, least=0)
        drawn = np.random.default_rng(seed).random(len(self.scores)) < self.scores.to_numpy()
        choices = _choices(self.table, drawn.astype(np.intp))
        return Aggregation.from_choices(
            self.table, choices, self.scores, self.skills, method=self.method
        ).labels


def _choices(table: Responses, sides: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.where(table.task_degrees == 0, -1, sides if len(table.classes) == 2 else 0)
