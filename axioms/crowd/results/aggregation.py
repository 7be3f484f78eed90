"""What every method returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from axioms.crowd.checks import check_flag
from axioms.crowd.tables.table import Responses
from axioms.errors import InputError
from axioms.output import markup
from axioms.output.phrases import counted

_ROWS_SHOWN = 8

# A number a worker, or a function that finds them if they are asked for.
Skills = ArrayLike | Callable[[], ArrayLike]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Aggregation:
    """One label a task, with the evidence for it.

    `labels` is missing where a task is `tied` or `unlabelled`. `fell_back` marks the tasks that
    the method left to the vote. `scores` is by task, on the method's own
    scale; `score_name` is "probability" where a score is that of the label given. `value` is the
    objective at the answer, `iterations` the number run, and `converged` whether they stopped
    by themselves; each is None for a method that has no such thing.

    `skills` is by worker. It is the expected share of right labels for `auto`, the mean of θ(k, k)
    for `dawid-skene`, α for `glad`, and for `kos` and `spectral` the weighted share of answers that
    agree with the tasks' messages.

    With several ticks, `probabilities` has a column an option, `none` marks the tasks on which no
    option won, and `by_option` is the method's own result.
    """

    method: str
    table: Responses
    labels: "pd.Series[Any]"
    scores: "pd.Series[float]"
    _skills: Skills
    tied: "pd.Series[bool]"
    unlabelled: "pd.Series[bool]"
    fell_back: "pd.Series[bool]"
    notes: tuple[str, ...] = ()
    score_name: str = "score"
    value: float | None = None
    iterations: int | None = None
    converged: bool | None = None

    @classmethod
    def from_choices(
        cls,
        table: Responses,
        choices: NDArray[np.integer],
        scores: ArrayLike,
        skills: Skills,
        *,
        method: str,
        fell_back: ArrayLike | None = None,
        notes: Iterable[str] = (),
        **fields: Any,
    ) -> Self:
        """Build from each task's position in `table.classes`, or −1 where there is no winner.

        The table's notes come before `notes`. `fields` are the other fields, a subclass's too.
        """
        empty = table.task_degrees == 0
        undecided = choices < 0
        fell = np.zeros_like(empty) if fell_back is None else np.asarray(fell_back, bool) & ~empty
        return cls(
            method=method,
            table=table,
            labels=pd.Series(_take(table.classes, choices), table.tasks, name="label"),
            scores=pd.Series(np.asarray(scores, float), table.tasks, name="score"),
            _skills=skills,
            tied=pd.Series(undecided & ~empty, table.tasks, name="tied"),
            unlabelled=pd.Series(undecided & empty, table.tasks, name="unlabelled"),
            fell_back=pd.Series(fell, table.tasks, name="fell_back"),
            notes=(*table.notes, *notes),
            **fields,
        )

    @classmethod
    def from_signed(
        cls,
        table: Responses,
        scores: ArrayLike,
        skills: Skills,
        *,
        method: str,
        tolerance: float = 0.0,
        **fields: Any,
    ) -> Self:
        """Build from scores whose signs are those of `table.signs`. Otherwise as `from_choices`.

        A score within `tolerance` of 0 is a tie. With one class, every labelled task has it.
        """
        signed = np.asarray(scores, float)
        if len(table.classes) == 1:
            choices = np.zeros(len(signed), np.intp)
        else:
            choices = np.where(np.abs(signed) > tolerance, signed > 0, -1)
        choices[table.task_degrees == 0] = -1
        return cls.from_choices(table, choices, signed, skills, method=method, **fields)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} by {self.summary()}>"

    def _repr_html_(self) -> str:
        first = self.to_frame().head(_ROWS_SHOWN).astype(object)
        first = first.where(first.notna(), "")
        rows = (
            [task, label, score and f"{score:.4g}", *rest]
            for task, label, score, *rest in first.itertuples(name=None)
        )
        value = [] if self.value is None else [f"The objective's value is {self.value:.6g}."]
        hidden = len(self.labels) - len(first)
        more = [f"to_frame() has these and {hidden:,} more."] if hidden else []
        return markup.element(
            "div",
            markup.element("p", markup.element("b", self.summary())),
            markup.table(rows, ["task", *first.columns]),
            markup.element("small", " ".join([*more, *value, *self.notes])),
        )

    @cached_property
    def skills(self) -> "pd.Series[float]":
        """By worker, on the method's own scale."""
        skills = self._skills() if callable(self._skills) else self._skills
        return pd.Series(np.asarray(skills, float), self.table.workers, name="skill")

    @cached_property
    def overturned(self) -> "pd.Series[bool]":
        """Marks the tasks whose votes were all for one class, and whose label is another."""
        table, degrees = self.table, self.table.task_degrees
        labelled, marks = degrees > 0, np.zeros(len(degrees), bool)
        starts = (np.cumsum(degrees) - degrees)[labelled]
        least, most = (end.reduceat(table.label, starts) for end in (np.minimum, np.maximum))
        chosen = table.classes.get_indexer(pd.Index(self.labels))[labelled]
        marks[labelled] = (least == most) & (chosen >= 0) & (chosen != least)
        return pd.Series(marks, table.tasks, dtype=bool, name="overturned")

    def to_frame(self, *, probabilities: bool = False) -> pd.DataFrame:
        """A row a task: label, score or probability, votes, votes that agree, and status.

        `probabilities` adds a column for each class, named as in "p(yes)".
        """
        check_flag("probabilities", probabilities)
        table = self.table
        chosen = table.classes.get_indexer(pd.Index(self.labels))[table.task]
        marks = [self.unlabelled, self.tied, self.fell_back, self.overturned]
        statuses = np.array(["unlabelled", "tied", "by vote", "overturned", "ok"], object)
        columns = {
            "label": self.labels.array,
            self.score_name: self.scores.to_numpy(),
            "votes": table.task_degrees,
            "agree": np.bincount(table.task[chosen == table.label], minlength=len(table.tasks)),
            "status": statuses[np.select(marks, range(len(marks)), len(marks))],
        }
        frame = pd.DataFrame(columns, table.tasks)
        if not probabilities:
            return frame
        classes = self._every_class()
        names = [f"p({name})" for name in classes.columns]
        return pd.concat([frame, classes.set_axis(names, axis=1)], axis=1)

    def _every_class(self) -> pd.DataFrame:
        raise InputError(f"The method {self.method} gives no probabilities. Use auto.")

    def summary(self) -> str:
        """How many tasks were decided, in words."""
        tied, unlabelled = int(self.tied.sum()), int(self.unlabelled.sum())
        decided = counted(len(self.labels) - tied - unlabelled, "task")
        return f"{self.method}: {decided} labelled, {tied:,} tied, {unlabelled:,} unlabelled"


def winners(weights: NDArray[Any], tolerance: float = 0.0) -> NDArray[np.intp]:
    """The column of each row's largest weight, or −1 if another is within `tolerance` of it."""
    leaders = weights >= weights.max(axis=1, keepdims=True) - tolerance
    return np.where(leaders.sum(axis=1) == 1, leaders.argmax(axis=1), -1)


def _take(classes: pd.Index, choices: NDArray[np.integer]) -> Any:
    """The chosen classes in their own type, or in its nullable form if one is missing."""
    if choices.min() >= 0:
        return classes.take(choices)
    if isinstance(classes.dtype, np.dtype) and classes.dtype.kind in "iub":
        # These would turn into floats and objects to make room for a NaN.
        return pd.array(classes.to_numpy()).take(choices, allow_fill=True)
    return classes.take(choices, fill_value=np.nan)
