"""Whether the task ids of an export match between its workers, judged by its other columns."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axioms.crowd.reading.columns import SHOWN, key
from axioms.crowd.reading.parts import Record
from axioms.crowd.reading.request import option
from axioms.crowd.reading.text import as_uploaded, cell_text
from axioms.crowd.tables.encoding import Codes

# Rows are kept until there are this many cells, and after that only the first of each table.
MOST_CELLS, FIRST_ROWS = 1_000_000, 200

# Column names, as `key` gives them: of what a worker was shown, and of what says nothing of that.
_LIKE_SHOWN = re.compile(f"{SHOWN.pattern}|input|external|question|item")
_ASIDE = re.compile(r"(answer\.|output:|golden:).*|.*(time|timestamp|date|edat|annotationid)")
_INPUT = re.compile(r"input[.:]", re.IGNORECASE)
_FILE_NAME = re.compile(r"\S*[/\\=]([^/\\?=]+\.\w{2,4})(\?\S*)?")


class Sample:
    """The other columns of the first rows, as hashes."""

    def __init__(self) -> None:
        self._cells = 0
        self._columns: dict[str, array[int]] = defaultdict(lambda: array("q"))  # Row, hash, ...
        self._words: set[str] = set()  # The columns that hold more than numbers.
        self._whole: set[str] = set()  # Those that hold all of a task's input.
        # Where ids are local, the same without folders, since each person has their own.
        self._local: dict[str, array[int]] = defaultdict(lambda: array("q"))

    def wants(self, rows: int, *, sound: bool) -> bool:
        """Whether to add to so many rows of a table. Few will do if the ids look `sound`."""
        return rows < FIRST_ROWS or (self._cells < MOST_CELLS and not sound)

    def add(self, row: int, fields: Record, *, local_ids: bool) -> None:
        """Keep the fields of a vote, from a tool that may number its tasks afresh in each file."""
        self._cells += len(fields) + 1
        texts = {n: cell_text(v) for n, v in fields.items() if not isinstance(v, dict | list)}
        if len(inputs := [name for name in texts if _INPUT.match(name)]) > 1:
            texts[f"{inputs[0][:6]}*"] = "\0".join(texts[name] for name in inputs)
        self._whole.update(inputs if len(inputs) < 2 else [f"{inputs[0][:6]}*"])
        for name, cell in texts.items():
            if text := as_uploaded(cell.strip()):
                self._columns[name].extend((row, hash(text)))
                if name not in self._words and any(map(str.isalpha, text)):
                    self._words.add(name)
                if local_ids and name in self._words:
                    path = _FILE_NAME.fullmatch(text)
                    self._local[name].extend((row, hash(path[1] if path else text)))

    def mismatch(self, task: Codes, worker: Codes, label: Codes, starts: list[int]) -> str:
        """Why the ids of these rows seem not to match, or nothing. Tables begin at `starts`."""

        def votes(columns: "dict[str, array[int]]") -> Iterator[tuple[str, pd.DataFrame]]:
            for name, pairs in columns.items():
                if _ASIDE.fullmatch(key(name)):
                    continue
                rows, values = np.frombuffer(pairs, np.int64).reshape(-1, 2).T
                table = np.searchsorted(starts, rows, "right")
                person = table.astype(np.int64) << 32 | worker[rows]
                cells = {"task": task[rows], "worker": person, "label": label[rows]}
                yield name, pd.DataFrame(cells | {"value": values, "table": table})

        # Of several columns that could be the task, the finest joins the fewest by mistake.
        found = {
            name: (frame["value"].nunique(), name[-1:] != "*", name in self._words)
            for name, frame in votes(self._columns)
            if self._joins_workers(name, frame)
        }
        if found:
            name = max(found, key=found.__getitem__)
            return (
                f"The values of {name!r} repeat across workers under different task ids, so the "
                f"ids seem not to match. To match by it, give {option('task', name)}."
            )
        for name, frame in votes(self._local if len(starts) > 1 else {}):
            if _parts_tasks(name, frame):
                return (
                    f"The files give the same task id to different values of {name!r}. To match "
                    f"by it, give {option('task', name)}."
                )
        return ""

    def _joins_workers(self, name: str, frame: pd.DataFrame) -> bool:
        """Whether a column behaves as task ids should, and the task ids do not."""
        count = partial(_count, frame)
        tasks, votes, values = count("task"), count("task", "worker"), count("value")
        if values < 2 or tasks > values * max(10, values):
            return False  # Such as the conditions of a survey.
        if name in self._whole and values < 0.8 * tasks:
            return True
        seen = count("value", "worker")
        repeats = seen - values > max(1, votes / 5, 2 * (votes - tasks))
        if not (repeats and seen >= 0.8 * votes and count("task", "value") <= 1.05 * tasks):
            return False
        if _LIKE_SHOWN.search(key(name)):
            return True
        # A trial's number repeats across workers too, and so does a country if each works once.
        telling = name in self._words and votes >= 2 * count("worker")
        return values > count("label") and (telling or _agreement(frame) > 3)


def _parts_tasks(name: str, frame: pd.DataFrame) -> bool:
    """Whether a column tells items apart, and differs between tables within a task."""
    values, listed = _count(frame, "value"), _count(frame, "value", "table")
    # Comments differ too, but do not come again in another table. Answers do, and fix the label.
    answers = _count(frame, "value", "label") == values <= 3 * _count(frame, "label")
    items = SHOWN.fullmatch(name) or (4 < values < 0.8 * listed and not answers)
    if not items or listed < 0.9 * _count(frame, "task", "table"):
        return False
    spread = frame.groupby("task")[["table", "value"]].nunique()
    shared = spread[spread["table"] > 1]
    return bool(10 * (shared["value"] > 1).sum() > len(shared))


def _count(frame: pd.DataFrame, *columns: str) -> int:
    """How many different rows some columns have."""
    return len(frame) - int(frame.duplicated(list(columns)).sum())


def _agreement(frame: pd.DataFrame) -> float:
    """By how many standard errors the labels with one value agree more than by chance."""

    def pairs(*columns: str) -> int:
        sizes: NDArray[Any] = frame.value_counts(list(columns)).to_numpy()
        return int((sizes * (sizes - 1)).sum()) // 2

    alike, chance = pairs("value"), 2 * pairs("label") / (len(frame) * (len(frame) - 1))
    error = (alike * chance * (1 - chance)) ** 0.5
    return float((pairs("value", "label") - alike * chance) / error) if error else 0.0
