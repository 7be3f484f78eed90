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
from axioms.crowd.reading.formats import FORMATS
from axioms.crowd.reading.formats.record import Block, Vote
from axioms.crowd.reading.matching import Sample
from axioms.crowd.reading.merging import class_key
from axioms.crowd.reading.parts import Part, flattened
from axioms.crowd.reading.questions import choose
from axioms.crowd.reading.request import Request, option
from axioms.crowd.reading.sources import Origin, Sources, blamed
from axioms.crowd.reading.text import trim
from axioms.crowd.reading.workers import Table, how_to_leave_out, is_anonymous, name_workers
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
        self._read: list[Table] = []
        self._strangers: list[InputError] = []  # Why each table that was skipped is not labels.
        self._notes: list[str] = []
        self._sources, self._sample = Sources(request), Sample()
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
        self.inputs = {task: same for t in self._read for task, same in t.part.inputs.items()}
        self.submitted = all(table.part.submitted for table in self._read)
        self.anonymous = not request.gold and is_anonymous(
            self._read, self.codes, self._workers, request
        )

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
        """Each row's worker, the workers, and notes, given each row's task and label."""
        if self.anonymous:
            note = (
                "No column names the worker, so each row is a vote. If one does, name it with "
                f"{option('worker')}."
            )
            return np.arange(len(task), dtype=np.int32), pd.RangeIndex(len(task)), [note]
        return name_workers(self._read, list(self._workers), task, self.codes[:, 1], label)

    def check_ids(self, task: Codes, worker: Codes, label: Codes) -> None:
        """Refuse task ids that do not match between workers, unless the caller chose them."""
        if doubt := self._sample.mismatch(
            task, worker, label, [table.start for table in self._read]
        ):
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
        for origin, part in ((read.origin, read.part) for read in self._read):
            with blamed(origin):
                odd = [note for check in part.checks for note in check(table)] + part.oddities()
            several = len(self._read) > 1
            notes += part.notes + [f"{origin}: {note}" if several else note for note in odd]
        if len(self._read) > 1:
            names = [", ".join(read.origin.within) or read.origin.file for read in self._read]
            notes.insert(0, f"Combined {counted(len(names), 'table')}: {listing(names, 6)}.")
        if skipped := self._sources.skipped:
            notes.append(f"Skipped what holds no table of labels: {listing(skipped, 6)}.")
        return [*dict.fromkeys(notes), *self.dropped(), *self._notes]

    def dropped(self) -> list[str]:
        """A note on each kind of answer that is not a vote."""
        counts = sum((table.part.dropped for table in self._read), Counter[str]())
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
                raise InputError(f"{error} {how_to_leave_out()}") from None
            # Such as a sheet of instructions.
            self._strangers.append(InputError(f"{origin}: {error}"))
            self._sources.skipped.append(part.name)
            return
        nameless = layout.needs_worker and not has_worker and not request.gold
        self._read.append(Table(origin, part, len(self._codes) // 3, nameless))
        if nameless:
            self._workers[origin]  # An empty table is still a worker's.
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
        for row, _ in enumerate(part.records() if sampled else (), self._read[-1].start):
            if not self._keep(part, row):
                break

    def _keep(self, part: Part, row: int) -> bool:
        """Keep the current row's other columns, and say whether the next are wanted too."""
        self._sample.add(row, flattened(part.current()), local_ids=part.local_ids)
        plain = not (part.local_ids or part.submitted)
        shared = len(self._codes) // 3 > 2 * len(self._tasks)
        return self._sample.wants(row - self._read[-1].start, sound=plain and shared)

    def _refuse_orphan(self, part: Part, cell: Cell, task: int) -> None:
        labels = [cell] if isinstance(cell, str) else [answer.label for answer in cell]
        if given := [label for label in labels if class_key(label) not in self._empty]:
            missing = "worker" if task else "task"
            raise InputError(f"{part.place} has the label {listing(given[:1])} but no {missing}.")
