"""Results as CSV, Excel, Parquet or JSON. Users' text stays text in a spreadsheet."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from axioms.crowd.extras import library
from axioms.errors import InputError
from axioms.output.phrases import listing

EXCEL_ROWS, EXCEL_CHARACTERS = 2**20, 2**15 - 1

_DIGITS = re.compile(r"[0-9]+")
# Where a formula starts, and not a number such as -1 that runs to the next separator.
_FORMULA = r"(?=[ \"]*[-+=@])(?![ \"]*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?([,;\t\n]|\Z))"
_STARTS_FORMULA = re.compile(rf"{_FORMULA}|[\t\n]")
_NEEDS_QUOTES = re.compile(r'[,;\t\n"]')
_NOT_IN_EXCEL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Excel reads _x0020_ as a space. Programs differ on how that is escaped, but all join runs of text.
_IN_ESCAPE = re.compile("(?<=_)(?=x[0-9A-Fa-f]{4}_)")
_NOT_WRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".zst", ".tar")

Writer = Callable[[pd.DataFrame, Path], None]


def writer(name: Path) -> Writer:
    """What writes a frame's columns as the kind of file that a name asks for.

    Call it before the work, so that a name that cannot be served fails early.
    """
    suffix = name.suffix.lower()
    inner = Path(name.stem).suffix.lower() if suffix in _PACKERS else suffix
    if inner in _NOT_WRITTEN or (suffix in _PACKERS and inner in _WRITERS):
        raise InputError(
            f"Cannot write {name}. End its name in .csv, .tsv, .csv.gz, {', '.join(_WRITERS)}."
        )
    if suffix in _WRITERS:
        write, needs = _WRITERS[suffix]
        if needs:
            library(needs)
        return write

    def write_text(frame: pd.DataFrame, path: Path) -> None:
        with _PACKERS.get(suffix, open)(path, "wt", encoding="utf-8", newline="") as file:
            write_csv(frame, file, separator="\t" if inner == ".tsv" else ",")

    return write_text


def in_natural_order(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame with its index as the first column, and t2 before t10."""
    keys = [_DIGITS.sub(_padded, str(name)) for name in frame.index.tolist()]
    return frame.take(np.array(sorted(range(len(keys)), key=keys.__getitem__))).reset_index()


def write_csv(frame: pd.DataFrame, file: TextIO, *, separator: str = ",") -> None:
    """Write a frame's columns, so that no formula runs whichever separator a spreadsheet takes.

    Quotation marks guard a line's first cell under any separator. Under another than ours they
    stand in the middle of a cell and guard nothing, so later cells need apostrophes inside too.
    """
    others = ",;\t\n".replace(separator, "")
    inside = re.compile(f"(?<=[{others}]){_FORMULA}")

    def text(value: Any, first: bool) -> str:
        if not isinstance(value, str):
            return "" if pd.isna(value) else f"{value:.6g}" if type(value) is float else str(value)
        if value.isalnum():
            return value
        value = value.replace("\r\n", "\n").replace("\r", "\n")
        value = "'" * bool(_STARTS_FORMULA.match(value)) + (
            value if first else inside.sub("'", value)
        )
        return '"' + value.replace('"', '""') + '"' if _NEEDS_QUOTES.search(value) else value

    columns = [
        [text(value, not i) for value in [name, *cells.tolist()]]
        for i, (name, cells) in enumerate(frame.items())
    ]
    file.writelines(separator.join(row) + "\n" for row in zip(*columns, strict=True))


def _write_excel(frame: pd.DataFrame, path: Path) -> None:
    if len(frame) >= EXCEL_ROWS:
        raise InputError(
            f"A sheet holds {EXCEL_ROWS - 1:,} rows, and there are {len(frame):,}. Write CSV or "
            "Parquet."
        )
    rows = [list(frame.columns), *frame.astype(object).where(frame.notna(), None).to_numpy()]
    for value in (value for row in rows for value in row if isinstance(value, str)):
        if len(value) > EXCEL_CHARACTERS or _NOT_IN_EXCEL.search(value):
            raise InputError(
                f"A workbook cannot hold {listing([value])}, which has a control character or "
                f"over {EXCEL_CHARACTERS:,} characters. Write CSV or Parquet."
            )
    openpyxl = library("Excel")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    def as_text(value: str) -> Any:
        runs = _IN_ESCAPE.split(value)
        text = openpyxl.cell.rich_text.CellRichText(runs) if len(runs) > 1 else value
        cell = openpyxl.cell.WriteOnlyCell(sheet, text)
        cell.data_type, cell.number_format = "s", "@"  # Text now, and after it is edited.
        return cell

    for row in rows:
        sheet.append([as_text(value) if isinstance(value, str) else value for value in row])
    book.save(path)


def _write_json(frame: pd.DataFrame, path: Path, *, lines: bool) -> None:
    frame.to_json(path, orient="records", lines=lines, force_ascii=False, double_precision=15)


def _padded(digits: re.Match[str]) -> str:
    return digits[0].zfill(20)


@contextmanager
def _zipped(path: Path, _: str, **text: Any) -> Iterator[TextIO]:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        member = archive.open(
            Path(path.stem).with_suffix(Path(path.stem).suffix or ".csv").name,
            "w",
            force_zip64=True,
        )
        with io.TextIOWrapper(member, **text) as file:
            yield file


_PACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": _zipped}
# By extension: the writer, and the library that it needs. Any other name gets CSV.
_WRITERS: dict[str, tuple[Writer, str | None]] = {
    ".xlsx": (_write_excel, "Excel"),
    ".parquet": (lambda frame, path: frame.to_parquet(path, index=False), "Parquet"),
    ".json": (lambda frame, path: _write_json(frame, path, lines=False), None),
    ".jsonl": (lambda frame, path: _write_json(frame, path, lines=True), None),
}
