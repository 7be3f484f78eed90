"""Whether the task ids of an export match between its workers, judged by its other columns."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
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
        self._shown: dict[str, array[int]] = defaultdict(lambda: array("q"))

    def wants(self, rows: int, *, shared: bool) -> bool:
        """Whether to add to so many rows of a table. Few will do if tasks are plainly `shared`."""
        return rows < FIRST_ROWS or (self._cells < MOST_CELLS and not shared)

    def add(self, row: int, fields: Record, *, local_ids: bool) -> None:
        """Keep the fields of a vote, from a tool that may number its tasks afresh in each file."""
        self._cells += len(fields) + 1
        texts = {n: cell_text(v) for n, v in fields.items() if not isinstance(v, dict | list)}
        if len(inputs := [name for name in texts if _INPUT.match(name)]) > 1:
            texts[f"{inputs[0][:6]}*"] = "\0".join(texts[name] for name in inputs)
        for name, cell in texts.items():
            if text := as_uploaded(cell.strip()):
                self._columns[name].extend((row, hash(text)))
                if name not in self._words and any(map(str.isalpha, text)):
                    self._words.add(name)
                if local_ids and SHOWN.fullmatch(name):
                    path = _FILE_NAME.fullmatch(text)  # Each person has their own folder.
                    self._shown[name].extend((row, hash(path[1] if path else text)))

    def mismatch(self, task: Codes, worker: Codes, label: Codes, starts: list[int]) -> str:
        """Why the ids of these rows seem not to match, or nothing. Tables begin at `starts`."""

        def votes(columns: "dict[str, array[int]]") -> Iterator[tuple[str, pd.DataFrame]]:
            for name, pairs in columns.items():
                rows, values = np.frombuffer(pairs, np.int64).reshape(-1, 2).T
                table = np.searchsorted(starts, rows, "right")
                person = table.astype(np.int64) << 32 | worker[rows]
                cells = {"task": task[rows], "worker": person, "label": label[rows]}
                yield name, pd.DataFrame(cells | {"value": values, "table": table})

        # Of several columns that could be the task, the finest joins the fewest by mistake.
        found = {
            name: (frame["value"].nunique(), name[-1:] != "*", name in self._words)
            for name, frame in votes(self._columns)
            if not _ASIDE.fullmatch(key(name)) and self._joins_workers(name, frame)
        }
        if found:
            name = max(found, key=found.__getitem__)
            return (
                f"Workers share hardly a task, yet the values of {name!r} repeat across them, so "
                f"the task ids seem not to match. To match by it, give {option('task', name)}."
            )
        for name, frame in votes(self._shown):
            spread = frame.groupby("task")[["table", "value"]].nunique()
            shared = spread[spread["table"] > 1]
            if 10 * (shared["value"] > 1).sum() > len(shared):
                return (
                    f"The files give the same task id to different values of {name!r}. To match "
                    f"by it, give {option('task', name)}."
                )
        return ""

    def _joins_workers(self, name: str, frame: pd.DataFrame) -> bool:
        """Whether a column behaves as task ids should, and the task ids do not."""

        def count(*columns: str) -> int:
            return len(frame) - int(frame.duplicated(list(columns)).sum())

        tasks, votes = count("task"), count("task", "worker")
        if votes >= 2 * tasks:
            return False
        values, seen = count("value"), count("value", "worker")
        repeats = seen - values > max(1, votes / 5, 2 * (votes - tasks))
        once_each = seen >= 0.8 * votes and count("task", "value") <= 1.05 * tasks
        if not (repeats and once_each and values > 1 and seen <= values * max(10, values)):
            return False
        if _LIKE_SHOWN.search(key(name)):
            return True
        # A trial's number repeats across workers too, and so does a country if each works once.
        telling = name in self._words and votes >= 2 * count("worker")
        return values > count("label") and (telling or _agreement(frame) > 3)


def _agreement(frame: pd.DataFrame) -> float:
    """By how many standard errors the labels with one value agree more than by chance."""

    def pairs(*columns: str) -> int:
        sizes: NDArray[Any] = frame.value_counts(list(columns)).to_numpy()
        return int((sizes * (sizes - 1)).sum()) // 2

    alike, chance = pairs("value"), 2 * pairs("label") / (len(frame) * (len(frame) - 1))
    error = (alike * chance * (1 - chance)) ** 0.5
    return float((pairs("value", "label") - alike * chance) / error) if error else 0.0
