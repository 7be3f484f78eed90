"""The result for a question whose answers are sets of ticked options."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from axioms.crowd.results.aggregation import Aggregation
from axioms.crowd.tables.table import Responses
from axioms.crowd.tables.ticks import NOTHING, options_of


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Ticked(Aggregation):
    """A label is the options that won, joined by |, and is missing where `none` did.

    `by_option` is the method's own result, with a task for each pair of task and option. A task
    is tied if one of its options is. Its probability is the product of theirs, and any other
    score is that of the least certain option.
    """

    by_option: Aggregation
    none: "pd.Series[bool]"

    @classmethod
    def gathered(cls, table: Responses, result: Aggregation, notes: list[str]) -> Self:
        """Gather a result on `by_option(table)` into a set a task."""
        options = options_of(table).to_numpy(object)

        def grid(series: "pd.Series[Any]") -> Any:
            return series.to_numpy().reshape(len(table.tasks), -1)

        won, scores = grid(result.labels.fillna(False).astype(bool)), grid(result.scores.abs())
        tied, empty = grid(result.tied).any(axis=1), table.task_degrees == 0
        sets = pd.Series(["|".join(options[row]) for row in won], table.tasks, name="label")
        overall = scores.prod(axis=1) if result.score_name == "probability" else scores.min(axis=1)
        return cls(
            method=result.method,
            table=table,
            labels=sets.where(won.any(axis=1) & ~tied),
            scores=pd.Series(overall, table.tasks, name="score"),
            _skills=result.skills,
            tied=pd.Series(tied, table.tasks, name="tied"),
            unlabelled=pd.Series(empty, table.tasks, name="unlabelled"),
            fell_back=pd.Series(grid(result.fell_back).all(axis=1), table.tasks, name="fell_back"),
            notes=(*table.notes, *notes, *result.notes[len(result.table.notes) :]),
            score_name=result.score_name,
            value=result.value,
            iterations=result.iterations,
            converged=result.converged,
            by_option=result,
            none=pd.Series(~(won.any(axis=1) | tied | empty), table.tasks, name="none"),
        )

    @property
    def probabilities(self) -> pd.DataFrame:
        """By task and option, the probability that the option applies."""
        applies = self.by_option._every_class().to_numpy()[:, 1].reshape(len(self.labels), -1)
        return pd.DataFrame(applies, self.table.tasks, options_of(self.table))

    def to_frame(self, *, probabilities: bool = False) -> pd.DataFrame:
        frame, table = super().to_frame(probabilities=probabilities), self.table
        blank = table.task[(table.classes == NOTHING)[table.label]]
        frame.loc[self.none, "agree"] = np.bincount(blank, minlength=len(frame))[self.none]
        frame.loc[self.none, "status"] = "none"
        return frame

    def _every_class(self) -> pd.DataFrame:
        return self.probabilities
