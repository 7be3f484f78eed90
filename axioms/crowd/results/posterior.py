"""The results of the methods that give every class a probability."""

from dataclasses import dataclass

import pandas as pd

from axioms.crowd.results.aggregation import Aggregation


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Posterior(Aggregation):
    """An aggregation with `probabilities` by task and class. An unlabelled task has NaN."""

    probabilities: pd.DataFrame

    def _every_class(self) -> pd.DataFrame:
        return self.probabilities


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Graded(Posterior):
    """A posterior with `difficulties` by task. Higher is harder, and an unlabelled task has NaN.

    For `glad` a difficulty is 1/β.
    """

    difficulties: "pd.Series[float]"
