"""Excel workbooks, a sheet at a time."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from axioms.crowd.extras import library
from axioms.crowd.reading import limits
from axioms.crowd.reading.containers.record import Container, Stream, damage
from axioms.crowd.reading.containers.sheet import Numbered, grid
from axioms.crowd.reading.parts import Part
from axioms.crowd.reading.request import Request
from axioms.crowd.reading.text import cell_text

_MOST_ROWS = 2**20
_ESCAPED = re.compile("_x005F_(?=x[0-9A-Fa-f]{4}_)")  # openpyxl undoes it in shared strings only.
_ZEROS = re.compile("00+")


def _parts(stream: Stream, request: Request) -> Iterator[Part]:
    openpyxl, file = library("Excel"), stream.seekable()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # On styles and drop-down lists.
        with damage("an Excel workbook"):
            stream.room.take(sum(member.file_size for member in zipfile.ZipFile(file).infolist()))
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        for sheet in book.worksheets:
            if part := grid(_rows(sheet), "Row", request):
                part.name, part.hidden = sheet.title, sheet.sheet_state != "visible"
                yield part


def _rows(sheet: Any) -> Iterator[Numbered]:
    sheet.reset_dimensions()  # Some programs declare fewer rows than they write.
    number = 0
    with damage("an Excel workbook", lambda: f" after row {number} of {sheet.title!r}"):
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > _MOST_ROWS:
                raise limits.past(_MOST_ROWS, "rows a sheet")
            yield number, [_text(cell) for cell in row]


def _text(cell: Any) -> str:
    """A cell's value, with the leading zeros that a format such as 000 shows."""
    text = _ESCAPED.sub("_", cell_text(cell.value))
    padded = type(cell.value) is int and _ZEROS.fullmatch(cell.number_format)
    return text.zfill(len(cell.number_format)) if padded else text


EXCEL = Container((".xlsx", ".xlsm"), _parts)
