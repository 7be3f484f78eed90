"""Rows of cells as a header and the rows below it, whatever stands above it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from axioms.crowd.reading.columns import Row, likeness
from axioms.crowd.reading.parts import HEAD, Part, Record
from axioms.crowd.reading.request import Request
from axioms.crowd.reading.text import fold, trim
from axioms.errors import InputError
from axioms.output.phrases import counted, listing

# Not a Markdown fence, a rule, a comment or a row with another separator.
_LONE_ID = re.compile(r"\w[^,;\t]*")

Numbered = tuple[int, Row]


class Sheet(Part):
    """Numbered rows. `head` ends with the header, and `body` follows it."""

    def __init__(
        self, head: list[Numbered], body: Iterable[Numbered], unit: str, separator: str | None
    ) -> None:
        super().__init__([trim(cell) for cell in filled(head[-1][1])], unit)
        self.header_line, self.above = head[-1][0], head[:-1]
        self.body, self.separator = body, separator
        # The lines of each kind of odd row: how many there are, and the first.
        self._odd: dict[str, tuple[int, int]] = {}
        self._row: Row = []

    def rows(
        self, wanted: Sequence[int] | None = None, *, optional: int = 0, lone_cells: bool = False
    ) -> Iterator[Row]:
        width = len(self.header)
        names = {"", *map(fold, self.header), *map(str.lower, self.header)}
        for line, row in self.body:
            self.line, self._row = line, row
            if len(row) == width and row[0].isascii() and row[0].strip().lower() not in names:
                yield row  # The common case, told apart cheaply.
            elif self._is_data(row, names, width - optional, lone_cells):
                yield (row + [""] * width)[:width]

    def current(self) -> Record:
        return dict(zip(self.header, self._row, strict=False))

    def oddities(self) -> list[str]:
        unit = self.unit.lower()
        notes = [
            f"{text.format(counted(times, 'row'))} ({'first at ' * (times > 1)}{unit} {line})."
            for text, (times, line) in self._odd.items()
        ]
        if self.above:
            notes.insert(0, f"Skipped {counted(len(self.above), unit)} above the header.")
        return notes

    def remark(self, text: str, line: int) -> None:
        """Count an odd row, by a sentence with room for the count."""
        times, first = self._odd.get(text, (0, line))
        self._odd[text] = times + 1, first

    def _is_data(self, row: Row, names: set[str], least: int, lone_cells: bool) -> bool:
        """Sort out a row that is empty, ragged or like the header."""
        cells, separator = filled(row), self.separator
        if not cells:
            return False
        if len(cells) > len(self.header):
            quote = f", and put a cell that holds {separator!r} in quotation marks"
            raise InputError(
                f"{self.place} has {len(cells)} cells, and the header has {len(self.header)}: "
                f"{listing(cells)}. Name every column{quote if separator else ''}."
            )
        if len(row) == 1 and separator and not (lone_cells and _LONE_ID.fullmatch(trim(row[0]))):
            raise InputError(
                f"{self.place} has no {separator!r} in it, as the header has: {listing(row)}. "
                "Mend or remove it."
            )
        if len(row) == 1 and not separator and " " in trim(row[0]):
            self.remark("Kept {} with a single cell, which may be a footer", self.line)
        if len(cells) == len(self.header) and fold(cells[-1]) in names:
            folded, header = [fold(cell).strip('"') for cell in cells], [*map(fold, self.header)]
            if folded == header:
                self.remark("Skipped {} repeating the header", self.line)
                return False
            if sorted(folded) == sorted(header):
                raise InputError(
                    f"{self.place} repeats the header in another order: {listing(cells)}. "
                    "Put the columns in one order throughout."
                )
        if len(row) < least and separator:
            self.remark("Took the cells missing from the end of {} as blank", self.line)
        return True


def grid(rows: Iterable[Numbered], unit: str, request: Request) -> Sheet | None:
    """A table whose cells are already apart, or None if it is empty."""
    body = ((line, cells) for line, row in rows if (cells := filled(row)))
    head = list(islice(body, HEAD))
    if not head:
        return None
    end = header_among(head, request)[1] + 1
    return Sheet(head[:end], chain(head[end:], body), unit, None)


def header_among(rows: list[Numbered], request: Request) -> tuple[int, int]:
    """The best likeness to a header, and the first row that has it or else the first full row."""
    scores = [likeness(filled(row), request) for _, row in rows]
    if best := max(scores):
        return best, scores.index(best)
    widths = [len(filled(row)) for _, row in rows]
    full = min(max(widths), usual_width(rows)[1])
    return 0, next(i for i, width in enumerate(widths) if width >= full)


def usual_width(rows: list[Numbered]) -> tuple[int, int]:
    """How many rows have the commonest width above one, and that width."""
    widths = Counter(len(row) for _, row in rows if len(row) > 1)
    return max(((times, width) for width, times in widths.items()), default=(0, 1))


def filled(row: Row) -> Row:
    """A row without the blank cells at its end."""
    end = len(row)
    while end and not trim(row[end - 1]):
        end -= 1
    return row[:end]
