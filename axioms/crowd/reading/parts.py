"""One table of a file: all of a CSV file, say, or a sheet of a workbook."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from axioms.crowd.reading.columns import Row, named, refuse_twins
from axioms.crowd.reading.text import cell_text, trim
from axioms.crowd.tables.encoding import Codes
from axioms.crowd.tables.table import Responses
from axioms.errors import InputError

# The header is looked for in this many lines.
HEAD = 200

Record = dict[str, Any]
Column = tuple[Codes, list[str]]  # Each row's position among some texts, and those texts.


def flattened(record: Record, *, dotted: bool = False) -> Record:
    """A record with the fields that tools keep inside it, and if asked as `data.text` too."""
    fields = dict(record)
    for name in ("data", "meta", "data_row"):
        if isinstance(inner := record.get(name), dict):
            fields |= inner | ({f"{name}.{k}": v for k, v in inner.items()} if dotted else {})
    return fields


class Part(ABC):
    """An open table, which can be read once: as rows of text, or as records of values.

    `line` is where the current row starts, counted in `unit`s. A format leaves here what the
    user should hear: `notes`, the answers that were `dropped` as no votes, counted by a noun for
    them, and `checks`, which look at the finished table and give more notes.

    It also says what it knows of the tool. Answers were `submitted` if an empty one means that
    the worker ticked nothing, and not that they never came to it. With `local_ids`, each
    installation numbers its tasks and users from 1. `inputs` gives, for a task id, the id of its
    input and a hash of its question, where ids that agree in both are one task.
    """

    def __init__(self, header: Row, unit: str) -> None:
        self.header, self.unit = header, unit
        self.line = self.header_line = 0
        self.above: list[tuple[int, Row]] = []
        self.name = ""  # A sheet's own, or else the file's without its extension.
        self.hidden = False
        self.head: list[Record] = []  # The first records, if values may be nested.
        self.notes: list[str] = []
        self.dropped: Counter[str] = Counter()
        self.checks: list[Callable[[Responses], Iterable[str]]] = []
        self.submitted = self.local_ids = False
        self.inputs: dict[str, tuple[str, int]] = {}

    @property
    def place(self) -> str:
        """The current row, to open a sentence."""
        return f"{self.unit} {self.line}"

    @abstractmethod
    def rows(
        self, wanted: Sequence[int] | None = None, *, optional: int = 0, lone_cells: bool = False
    ) -> Iterator[Row]:
        """The rows that hold anything, as wide as the header.

        Only the `wanted` columns need be filled. The last `optional` columns may be left off
        without remark. A line of one cell is taken for a footer or a comment, and refused,
        unless `lone_cells` and it could be an id.
        """

    @abstractmethod
    def current(self) -> Record:
        """The current row, with every column."""

    def records(self) -> Iterator[Record]:
        """The rows by the names of their columns, with nested values if the container has them."""
        refuse_twins(self.header)
        return (dict(zip(self.header, row, strict=True)) for row in self.rows())

    def columns(self, wanted: Sequence[int]) -> list[Column] | None:
        """Whole columns, if the container stores them so. Row i is then at `line` i + 1."""
        return None

    def oddities(self) -> list[str]:
        """What was skipped or odd, once the rows have been read."""
        return []


class Records(Part):
    """Numbered JSON objects. The header holds the keys of the first, and grows as more are met."""

    def __init__(self, numbered: Iterable[tuple[int, Any]], unit: str) -> None:
        super().__init__([], unit)
        objects = self._objects(numbered)
        head = list(islice(objects, HEAD))
        self.head, self._numbered = [record for _, record in head], chain(head, objects)
        self._keys = dict.fromkeys(chain.from_iterable(self.head))
        self.header += map(trim, self._keys)
        self._record: Record = {}

    def records(self) -> Iterator[Record]:
        for line, record in self._numbered:
            self.line, self._record = line, record
            yield record

    def current(self) -> Record:
        return self._record

    def rows(
        self, wanted: Sequence[int] | None = None, *, optional: int = 0, lone_cells: bool = False
    ) -> Iterator[Row]:
        at = {key: i for i, key in enumerate(self._keys)}
        for record in self.records():
            if not record.keys() <= at.keys():
                for key in [key for key in record if key not in at]:
                    at[key] = self._position(key, wanted)
            row = [""] * len(self.header)
            for key, value in record.items():
                if wanted is None or at[key] in wanted:
                    row[at[key]] = value if type(value) is str else cell_text(value)
            yield row

    def _position(self, key: str, wanted: Sequence[int] | None) -> int:
        """The column of a key that the first records lack. It may be another's, respelled."""
        if wanted is not None:
            return next(iter(named(self.header, key)), -1)
        self.header.append(trim(key))
        return len(self.header) - 1

    def _objects(self, numbered: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Record]]:
        for number, value in numbered:
            if not isinstance(value, dict):
                raise InputError(
                    f"{self.unit} {number} should be a JSON object, and is {value!r:.40}."
                )
            if value:
                yield number, value
