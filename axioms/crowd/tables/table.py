"""The sparse table of responses that every method reads."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axioms.crowd.tables.encoding import Codes, encode
from axioms.errors import InputError, either
from axioms.output.phrases import counted, listing

# Methods hold a number for each task and class, so free text as labels would exhaust memory.
MAX_CELLS = 100_000_000
# Labels times classes, where the labels are free text.
MAX_FREE_TEXT = 2_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Responses:
    """Who gave which label to which task, with one vote a worker a task.

    Response e says that `workers[worker[e]]` gave `classes[label[e]]` to `tasks[task[e]]`. Ids
    and classes are sorted, and responses are sorted by task and then by worker, so the table
    does not depend on the order of the rows it came from. A task or a worker may have no response.

    `blanks` counts rows with no label, and `repeats` rows equal to another row. `contradictions`
    counts the times that a worker gave one task different labels: the label given most often
    stands, and none does if there is no such label. `remarks` are those of a file's reader.
    With `ticks`, a class is a set of options. If `anonymous`, nothing says who gave a label, and
    each has a worker of its own.
    """

    task: Codes
    worker: Codes
    label: Codes
    tasks: pd.Index
    workers: pd.Index
    classes: pd.Index
    blanks: int = 0
    repeats: int = 0
    contradictions: int = 0
    remarks: tuple[str, ...] = ()
    ticks: bool = False
    anonymous: bool = False

    @classmethod
    def of(cls, data: Any) -> "Responses":
        """Take a table as it is, a data frame as rows of labels, and anything else as a matrix."""
        if isinstance(data, Responses):
            return data
        if isinstance(data, pd.DataFrame):
            return cls.from_frame(data)
        table = cls.from_matrix(data)
        if len(table.tasks) == 3 and len(table) == 3 * len(table.workers) > 9:
            ids, labels = (len(set(table.label[(table.task == 2) == last])) for last in (0, 1))
            if ids > 2 * labels:
                raise InputError(
                    "These look like rows of task, worker and label. Give them as a data frame "
                    "with those columns or, if a row is a worker, through Responses.from_matrix."
                )
        return table

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        *,
        task: Hashable = "task",
        worker: Hashable = "worker",
        label: Hashable = "label",
    ) -> Self:
        """Read a row a label. Missing values and empty strings are blanks."""
        if not isinstance(frame, pd.DataFrame):
            raise InputError(f"Give a pandas data frame. This is a {type(frame).__name__}.")
        columns = [_column(frame, name) for name in (task, worker, label)]
        if len({column.name for column in columns}) < 3:
            raise InputError("The task, the worker and the label must be three different columns.")
        (t, tasks), (w, workers), (a, classes) = map(encode, columns)
        for codes, name in ((t, task), (w, worker)):
            if codes.min(initial=0) < 0 and (orphans := (codes < 0) & (a >= 0)).any():
                row = frame.index[int(orphans.argmax())]
                raise InputError(f"Row {row} has a label but no {name}.")
        return cls.from_codes(t, w, a, tasks=tasks, workers=workers, classes=classes)

    @classmethod
    def from_matrix(cls, matrix: Any, *, gap: Hashable = None) -> Self:
        """Read a row a worker and a column a task. A data frame's axes give the ids.

        None, NaN, masked entries, entries that a sparse matrix does not store and entries equal
        to `gap` are gaps.
        """
        if not pd.api.types.is_scalar(gap):
            raise InputError(f"gap must be a single value, such as 0, not {gap!r}.")
        if hasattr(matrix, "tocoo"):
            stored = matrix.tocoo()
            shape, rows, columns, values = stored.shape, stored.row, stored.col, stored.data
        else:
            grid = _grid(matrix)
            shape, cells = grid.shape, np.ma.getdata(grid)
            rows, columns = np.nonzero(pd.notna(cells) & ~np.ma.getmaskarray(grid))
            values = cells[rows, columns]
        labels = pd.Series(values).infer_objects()
        if gap is not None:
            given = (labels != gap).to_numpy()
            rows, columns, labels = rows[given], columns[given], labels[given]
        named = isinstance(matrix, pd.DataFrame)
        w, workers = encode(matrix.index if named else pd.RangeIndex(shape[0]))
        t, tasks = encode(matrix.columns if named else pd.RangeIndex(shape[1]))
        if min(w.min(initial=0), t.min(initial=0)) < 0:
            raise InputError("A row or a column of the matrix has no name.")
        a, classes = encode(labels)
        return cls.from_codes(t[columns], w[rows], a, tasks=tasks, workers=workers, classes=classes)

    @classmethod
    def from_codes(
        cls,
        task: NDArray[np.integer],
        worker: NDArray[np.integer],
        label: NDArray[np.integer],
        *,
        tasks: pd.Index,
        workers: pd.Index,
        classes: pd.Index,
    ) -> Self:
        """Read positions in sorted ids and classes, in any row order. The label −1 is a blank."""
        rows = len(label)
        if label.min(initial=0) < 0:
            given = label >= 0
            task, worker, label = task[given], worker[given], label[given]
        if not len(label):
            raise InputError(
                "Every label in the table is blank." if rows else "The table has no labels."
            )
        if len(tasks) * len(classes) > MAX_CELLS:
            raise InputError(
                f"{len(tasks):,} tasks by {len(classes):,} classes is past the limit of "
                f"{MAX_CELLS:,}. Is the right column taken as the label?"
            )
        # One integer a response: sorting these is several times faster than any argsort.
        worker_bits, label_bits = (len(workers) - 1).bit_length(), (len(classes) - 1).bit_length()
        keys = task.astype(np.int64)
        keys <<= worker_bits
        keys |= worker
        keys <<= label_bits
        keys |= label
        keys.sort()
        keys, repeats, contradictions = _one_vote_each(keys, label_bits)
        codes = np.empty((3, len(keys)), np.int32)
        np.bitwise_and(keys, (1 << label_bits) - 1, out=codes[2], casting="unsafe")
        keys >>= label_bits
        np.bitwise_and(keys, (1 << worker_bits) - 1, out=codes[1], casting="unsafe")
        np.right_shift(keys, worker_bits, out=codes[0], casting="unsafe")
        codes.flags.writeable = False
        if not len(keys):
            raise InputError("No label is left: every worker contradicts themselves on every task.")
        return cls(
            codes[0],
            codes[1],
            codes[2],
            tasks.rename("task"),
            workers.rename("worker"),
            classes.rename("label"),
            rows - len(label),
            repeats,
            contradictions,
        )

    def __len__(self) -> int:
        return len(self.task)

    def __repr__(self) -> str:
        return f"<Responses: {self.summary()}>"

    @cached_property
    def task_degrees(self) -> NDArray[np.intp]:
        """The number of responses of each task."""
        return degrees(self.task, len(self.tasks))

    @cached_property
    def worker_degrees(self) -> NDArray[np.intp]:
        """The number of responses of each worker."""
        return np.bincount(self.worker, minlength=len(self.workers))

    def votes(self) -> NDArray[np.intp]:
        """Count the responses by task (rows) and class (columns)."""
        shape = len(self.tasks), len(self.classes)
        cells = self.task.astype(np.intp) * shape[1] + self.label
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

    def signs(self, method: str) -> NDArray[np.int8]:
        """The responses as +1 for the last class and −1 for the other, for a binary `method`."""
        if len(self.classes) > 2:
            raise InputError(
                f"{method} takes two classes, and the table has {len(self.classes):,}: "
                f"{listing(self.classes)}."
            )
        return (self.label == len(self.classes) - 1).astype(np.int8) * np.int8(2) - np.int8(1)

    def to_frame(self) -> pd.DataFrame:
        """A row a response, with the columns task, worker and label."""
        return pd.DataFrame(
            {
                "task": self.tasks.take(self.task),
                "worker": self.workers.take(self.worker),
                "label": self.classes.take(self.label),
            }
        )

    def summary(self) -> str:
        """The table's size in words."""
        workers = "unnamed workers" if self.anonymous else counted(len(self.workers), "worker")
        return (
            f"{counted(len(self), 'label')}, {counted(len(self.tasks), 'task')}, {workers}, "
            f"{counted(len(self.classes), 'class', 'classes')} ({listing(self.classes, 6)})"
        )

    @property
    def notes(self) -> tuple[str, ...]:
        """What was set aside in building the table, and what is odd about it."""
        notes = list(self.remarks)
        if self.blanks:
            notes.append(f"Skipped {counted(self.blanks, 'blank label')}.")
        if self.repeats:
            notes.append(f"Skipped {counted(self.repeats, 'exact repeat')}.")
        if self.contradictions:
            notes.append(
                f"Found {counted(self.contradictions, 'self-contradiction')}: a worker who gave "
                "a task different labels votes for the most frequent one, or else not at all."
            )
        if len(self.classes) == 1:
            notes.append(f"Only one class was seen: {listing(self.classes)}.")
        if self.is_free_text:
            notes.append("Most classes are rare: the labels look like free text or measurements.")
        return (*notes, *self._lookalikes)

    @property
    def is_free_text(self) -> bool:
        """Whether there are many classes, with too few labels each to learn from."""
        return len(self.classes) > max(50, len(self) / 10) and not self.ticks

    def require_workers(self, job: str) -> None:
        """Refuse a job that rests on who gave which label, if that is not known."""
        if self.anonymous:
            raise InputError(
                f"{job} needs to know who gave each label. Name the worker column with "
                f"{either('--worker', 'worker=')}. Without one, use auto or majority."
            )

    def require_classes(self, method: str) -> None:
        """Refuse free text on which a method that weighs every class would take minutes."""
        if self.is_free_text and len(self) * len(self.classes) > MAX_FREE_TEXT:
            raise InputError(
                f"{len(self):,} labels in {len(self.classes):,} classes look like free text, which "
                f"{method} cannot model. Check the label column, or use the method majority."
            )

    @cached_property
    def _lookalikes(self) -> tuple[str, ...]:
        """Notes on values that were kept apart, though they read alike."""
        spelled = {"labels": self.classes.astype(object).map(lambda c: str(c).strip().casefold())}
        for kind, ids in (("tasks", self.tasks), ("workers", self.workers)):
            if ids.inferred_type.startswith("mixed"):
                spelled[kind] = ids.map(str)
        values = {"labels": self.classes, "tasks": self.tasks, "workers": self.workers}
        return tuple(
            f"Kept apart {kind} that differ only in type, case or spacing: "
            f"{listing(values[kind][texts == texts[texts.duplicated()][0]], 3)}."
            for kind, texts in spelled.items()
            if texts.has_duplicates
        )


def degrees(codes: NDArray[np.integer], size: int) -> NDArray[np.intp]:
    """How often each position occurs in sorted codes, found from where they change."""
    counts, ends = np.zeros(size, np.intp), np.flatnonzero(np.diff(codes, append=np.int32(-1)) != 0)
    counts[codes[ends]] = np.diff(ends, prepend=-1)
    return counts


def _column(frame: pd.DataFrame, name: Hashable) -> "pd.Series[Any] | pd.Index":
    """The column or index level of this name, or else of this name in another case."""
    if not pd.api.types.is_hashable(name):
        raise InputError(f"A column's name is a single value, not {name!r:.60}.")
    names: list[Hashable] = [*frame.columns, *frame.index.names]
    columns = len(frame.columns)
    exact = [i for i, other in enumerate(names) if other == name]
    alike = [i for i, other in enumerate(names) if str(other).strip().lower() == str(name).lower()]
    found = [i for i in exact if i < columns] or exact or alike
    if len(found) != 1:
        raise InputError(
            f"The data frame needs one column named {name!r}, and has "
            f"{listing(frame.columns) or 'no columns'}. For other names use "
            "Responses.from_frame, and for a row a worker, Responses.from_matrix."
        )
    at = found[0]
    return frame.iloc[:, at] if at < columns else frame.index.get_level_values(at - columns)


def _grid(matrix: Any) -> NDArray[Any]:
    if isinstance(matrix, pd.DataFrame):
        return matrix.to_numpy()
    grid = matrix if isinstance(matrix, np.ndarray) else np.array(matrix, dtype=object)
    if grid.ndim != 2:
        raise InputError(
            "Give a data frame with the columns task, worker and label, or a matrix with a row "
            f"a worker and a column a task. This {type(matrix).__name__} is neither."
            + " To read a file, use read_labels."
            * isinstance(matrix, str | PathLike)
        )
    return np.asarray(grid) if isinstance(grid, np.matrix) else grid


def _one_vote_each(keys: NDArray[np.int64], label_bits: int) -> tuple[NDArray[np.int64], int, int]:
    """Reduce sorted keys to one a task and worker, and count repeats and contradictions."""
    again = (keys[1:] ^ keys[:-1]) < (1 << label_bits)
    if not again.any():
        return keys, 0, 0
    shared = np.append(again, False) | np.append(False, again)
    where = np.flatnonzero(shared)
    distinct, first, times = np.unique(keys[where], return_index=True, return_counts=True)
    _, starts, pair, sizes = np.unique(
        distinct >> label_bits, return_index=True, return_inverse=True, return_counts=True
    )
    most = times == np.maximum.reduceat(times, starts)[pair]
    stands = most & (np.bincount(pair, most)[pair] == 1)
    shared[where[first[stands]]] = False
    return keys[~shared], len(where) - len(distinct), int((sizes > 1).sum())
