"""The votes of every table of some files, as numbers: all that follows a format is here."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
import pandas as pd

from axioms.crowd.reading import limits
from axioms.crowd.reading.answers import Cell
from axioms.crowd.reading.columns import matches
from axioms.crowd.reading.formats import FORMATS, long
from axioms.crowd.reading.formats.record import Block, Vote
from axioms.crowd.reading.matching import Sample
from axioms.crowd.reading.merging import class_key, merge_ids
from axioms.crowd.reading.parts import Part, flattened
from axioms.crowd.reading.questions import choose
from axioms.crowd.reading.request import Request, option
from axioms.crowd.reading.sources import Origin, Sources, blamed, worker_names
from axioms.crowd.reading.text import trim
from axioms.crowd.tables.encoding import Codes
from axioms.crowd.tables.table import Responses
from axioms.crowd.tables.ticks import NOTHING
from axioms.errors import InputError
from axioms.output.phrases import counted, listing


class _Numbering(dict[Any, int]):
    """Numbers cells as they come, so that memory holds each once. Blank cells are 0."""

    def __init__(self) -> None:
        super().__init__({"": 0})

    def __missing__(self, cell: Any) -> int:
        return self.setdefault(cell, len(self)) if not isinstance(cell, str) or trim(cell) else 0

    def numbers(self, codes: Codes, cells: Sequence[Any]) -> Codes:
        return np.fromiter(map(self.__getitem__, cells), np.int32, len(cells)).take(codes)


class Tally:
    """Reads all that a request names. `codes` has a row a vote: its task, worker and cell."""

    def __init__(self, request: Request) -> None:
        self.request, self._empty = request, {"", NOTHING, *map(class_key, request.blank)}
        self._tasks, self._workers, self._cells = _Numbering(), _Numbering(), _Numbering()
        self._codes = array("i")
        self._read: list[tuple[Origin, Part]] = []
        self._nameless: list[tuple[Origin, Part]] = []  # Plain tables without a worker column.
        self._strangers: list[InputError] = []  # Why each table that was skipped is not labels.
        self._notes: list[str] = []
        self._sources, self._sample = Sources(request), Sample()
        self._starts: list[int] = []  # The first row of each table.
        self.places: list[tuple[Origin, str]] = []  # Of each row, but only for true labels.
        self.files = ", ".join(request.paths[:3]) + ", ..." * (len(request.paths) > 3)
        with closing(self._sources.tables()) as tables:
            for origin, part in tables:
                with blamed(origin):
                    self._add(origin, part)
        if not self._read:
            others = listing(self._sources.skipped) or "nothing"
            none = InputError(f"{self.files}: No table of labels is in it. It holds {others}.")
            raise next(iter(self._strangers), none)
        self.codes: Codes = np.frombuffer(self._codes, np.int32).reshape(-1, 3)
        self.tasks: list[str] = list(self._tasks)
        self.inputs = {task: same for _, part in self._read for task, same in part.inputs.items()}
        self.submitted = all(part.submitted for _, part in self._read)
        self.anonymous = not request.gold and self._is_anonymous()

    def joined_tasks(self) -> list[str]:
        """The tasks by number, with one name for all the ids of one question on one input."""
        ids = defaultdict(list)
        for task, same in self.inputs.items():
            ids[same].append(task)
        if len(ids) == len(self.inputs):
            return self.tasks
        self._notes.append("Matched tasks by their input, since their options were shuffled.")
        questions = Counter(given for given, _ in ids)
        names = {
            task: min(ids[same]) if questions[same[0]] > 1 else same[0]
            for task, same in self.inputs.items()
        }
        return [names.get(task, task) for task in self.tasks]

    def workers(self, task: Codes, label: Codes) -> tuple[Codes, pd.Index, list[str]]:
        """As `merge_ids`. A table without a worker column is named after its place."""
        if self.anonymous:
            note = (
                "No column names the worker, so each row is a vote. If one does, name it with "
                f"{option('worker')}."
            )
            return np.arange(len(task), dtype=np.int32), pd.RangeIndex(len(task)), [note]
        if self._are_installations(task, label):
            self._part_users()
        origins = {w[0] if isinstance(w, tuple) else w: 0 for w in self._workers}
        places = [origin for origin in origins if isinstance(origin, Origin)]
        names: dict[Any, str] = dict(zip(places, worker_names(places), strict=True))
        if names:
            shown = listing(dict.fromkeys(names.values()), 6)
            self._notes.append(f"Named workers after their files or sheets: {shown}.")
        cells = [
            f"{names[w[0]]}/{w[1]}" if isinstance(w, tuple) else names.get(w, w)
            for w in self._workers
        ]
        return merge_ids(cells, self.codes[:, 1], "worker")

    def check_ids(self, task: Codes, worker: Codes, label: Codes) -> None:
        """Refuse task ids that do not match between workers, unless the caller chose them."""
        if doubt := self._sample.mismatch(task, worker, label, self._starts):
            if self.request.task is None:
                raise InputError(f"{doubt} If the ids are right, name their column instead.")
            self._notes.append(doubt)

    def labels(self, classes: Collection[str] = ()) -> list[str]:
        """The label in each cell, by number."""
        forms = {number: cell for cell, number in self._cells.items() if isinstance(cell, tuple)}
        chosen, notes = choose(forms, self.codes[:, 0], self.codes[:, 2], self.request, classes)
        self._notes += notes
        return [c if isinstance(c, str) else chosen.get(n, "") for c, n in self._cells.items()]

    def checked(self, table: Responses) -> list[str]:
        """Run the formats' checks on the finished table, and give every note."""
        notes: list[str] = []
        for origin, part in self._read:
            with blamed(origin):
                odd = [note for check in part.checks for note in check(table)] + part.oddities()
            several = len(self._read) > 1
            notes += part.notes + [f"{origin}: {note}" if several else note for note in odd]
        if len(self._read) > 1:
            names = [", ".join(origin.within) or origin.file for origin, _ in self._read]
            notes.insert(0, f"Combined {counted(len(names), 'table')}: {listing(names, 6)}.")
        if skipped := self._sources.skipped:
            notes.append(f"Skipped what holds no table of labels: {listing(skipped, 6)}.")
        return [*dict.fromkeys(notes), *self.dropped(), *self._notes]

    def dropped(self) -> list[str]:
        """A note on each kind of answer that is not a vote."""
        counts = sum((part.dropped for _, part in self._read), Counter[str]())
        return [f"Dropped {counted(times, noun)}." for noun, times in counts.items()]

    def _add(self, origin: Origin, part: Part) -> None:
        request, header = self.request, part.header
        layout = next(layout for layout in FORMATS if layout.claims(part, request))
        has_worker = bool(matches(header, "worker", request.worker))
        try:
            votes = layout.votes(part, request)
        except InputError as error:
            if not origin.within:
                raise
            if has_worker or matches(header, "entry", request.task) or request.sheet:
                raise InputError(f"{error} {_pick()}") from None
            # Such as a sheet of instructions.
            self._strangers.append(InputError(f"{origin}: {error}"))
            self._sources.skipped.append(part.name)
            return
        self._read.append((origin, part))
        if layout.needs_worker and not has_worker and not request.gold:
            self._nameless.append((origin, part))
            self._workers[origin]  # An empty table is still a worker's.
        self._starts.append(len(self._codes) // 3)
        bare = layout.needs_worker and len(header) == 2 + has_worker
        sampled = not (bare or layout.matrix or request.gold)
        if isinstance(votes, Block):
            self._add_block(part, votes, sampled)
        else:
            self._add_votes(origin, part, votes, sampled)

    def _add_votes(self, origin: Origin, part: Part, votes: Iterator[Vote], sampled: bool) -> None:
        tasks, workers, cells, codes = self._tasks, self._workers, self._cells, self._codes
        gold, most = self.request.gold, 3 * limits.MAX_LABELS
        for task, worker, cell in votes:
            t, w = tasks[task], workers[origin if worker is None or gold else worker]
            if cell is None:
                continue
            if not (t and w):
                self._refuse_orphan(part, cell, t)
            if sampled:
                sampled = self._keep(part, len(codes) // 3)
            codes.extend((t, w, cells[cell]))
            if len(codes) > most:
                raise limits.past(limits.MAX_LABELS, "labels")
            if gold:
                self.places.append((origin, part.place))

    def _add_block(self, part: Part, block: Block, sampled: bool) -> None:
        t, w = self._tasks.numbers(*block.task), self._workers.numbers(*block.worker)
        codes, cells = block.answer
        if len(self._codes) // 3 + len(t) > limits.MAX_LABELS:
            raise limits.past(limits.MAX_LABELS, "labels")
        orphans = np.flatnonzero((t == 0) | (w == 0))
        for row in np.sort(orphans[np.unique(codes[orphans], return_index=True)[1]]).tolist():
            part.line = row + 1
            self._refuse_orphan(part, cells[codes[row]], t[row])
        rows = np.column_stack([t, w, self._cells.numbers(codes, cells)])
        self._codes.frombytes(rows.data.cast("B"))
        for row, _ in enumerate(part.records() if sampled else (), self._starts[-1]):
            if not self._keep(part, row):
                break

    def _keep(self, part: Part, row: int) -> bool:
        """Keep the current row's other columns, and say whether the next are wanted too."""
        self._sample.add(row, flattened(part.current()), local_ids=part.local_ids)
        shared = len(self._codes) // 3 > 2 * len(self._tasks) and not part.local_ids
        return self._sample.wants(row - self._starts[-1], shared=shared)

    def _refuse_orphan(self, part: Part, cell: Cell, task: int) -> None:
        labels = [cell] if isinstance(cell, str) else [answer.label for answer in cell]
        if given := [label for label in labels if class_key(label) not in self._empty]:
            missing = "worker" if task else "task"
            raise InputError(f"{part.place} has the label {listing(given[:1])} but no {missing}.")

    def _tables(self) -> Iterator[tuple[Origin, Part, Codes]]:
        """Each table with its rows of `codes`."""
        for table, rows in zip(self._read, np.split(self.codes, self._starts[1:]), strict=True):
            yield *table, rows

    def _are_installations(self, task: Codes, label: Codes) -> bool:
        """Whether a user's number stands for other people in other files.

        It does if it answers the same tasks differently. Two exports of a project with several
        users may differ by a few corrections.
        """
        if len(self._read) < 2 or not all(part.local_ids for _, part in self._read):
            return False
        numbered = np.array([isinstance(w, str) and w.isdecimal() for w in self._workers])
        table = np.searchsorted(self._starts, np.arange(len(task)), "right")
        rows = pd.DataFrame({"task": task, "user": self.codes[:, 1], "label": label, "in": table})
        rows = rows[numbered[self.codes[:, 1]]]
        spread = rows.groupby(["task", "user"]).nunique()
        differ = spread.loc[spread["in"] > 1, "label"] > 1
        alone = rows.groupby("in")["user"].nunique().max() == 1
        return bool(differ.sum() > (0 if alone else len(differ) / 10))

    def _part_users(self) -> None:
        """Name each user after the table, and by number too if it has several."""
        users, self._workers = list(self._workers), _Numbering()
        for origin, _, rows in self._tables():
            present = {w: users[w] for w in np.unique(rows[:, 1]).tolist() if w}
            numbers = np.zeros(len(users), np.int32)
            for w, user in present.items():
                numbers[w] = self._workers[origin if len(present) == 1 else (origin, user)]
            rows[:, 1] = numbers[rows[:, 1]]

    def _is_anonymous(self) -> bool:
        """Whether the tables hold a crowd's votes and name no worker. Refuse a mixture."""
        crowds, refusals = 0, []
        for origin, part, every in self._tables():
            if origin not in self._workers:
                continue
            rows = every[(every[:, 1] == self._workers[origin]) & (every[:, 2] > 0)]
            votes = np.unique(rows[:, 0], return_counts=True)[1]
            least = 0 if len(self._read) == 1 else len(votes) / 10
            crowds += (votes > 1).sum() > least and len(rows) == np.count_nonzero(every[:, 2])
            pairs = np.unique(rows[:, 0].astype(np.int64) << 32 | rows[:, 2])
            labels = np.unique(pairs >> 32, return_counts=True)[1]
            if (disputed := int((labels > 1).sum())) > max(1, len(labels) / 10):
                refusals.append(
                    f"{origin}: No column names the worker, and {disputed:,} tasks have several "
                    f"labels. Name the worker's among {listing(part.header, 40)} with "
                    f"{option('worker')}."
                )
        if crowds == len(self._read):
            return True
        if refusals:
            raise InputError(refusals[0])
        self._refuse_nameless()
        return False

    def _refuse_nameless(self) -> None:
        """A table is one worker's only among others like it. Else it may be the true labels."""
        tables = Counter(origin.file for origin, _ in self._read)
        nameless = Counter(origin.file for origin, _ in self._nameless)
        for origin, part in self._nameless:
            if len(self._read) == 1:
                raise InputError(f"{origin}: {long.absent(part.header, self.request, label=False)}")
            if nameless[origin.file] < tables[origin.file]:
                raise InputError(
                    f"{origin}: There is no worker column, as other tables of this file have. "
                    + _pick()
                )


def _pick() -> str:
    return f"To leave this table out, name the others with {option('sheet')}."
