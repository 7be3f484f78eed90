"""Mechanical Turk's and Toloka's results, where the answers take several columns or one of JSON."""

from collections.abc import Iterator
from typing import Any

from axioms.crowd.reading.answers import Cell, form, unpack
from axioms.crowd.reading.columns import Row, key, matches, named, refuse_twins
from axioms.crowd.reading.formats import long
from axioms.crowd.reading.formats.record import Format, Vote
from axioms.crowd.reading.parts import Part
from axioms.crowd.reading.request import Request
from axioms.crowd.reading.text import fold

_TICKS = {"true": True, "false": False}


def _answer_columns(header: Row, request: Request) -> list[int]:
    usual = matches(header, "gold" if request.gold else "label", None)
    return [i for i in usual if key(header[i]).startswith(long.PLATFORMS)]


def _claims(part: Part, request: Request) -> bool:
    """One column of answers, or one that is named, is an ordinary column of labels."""
    columns = _answer_columns(part.header, request)
    if request.label is None:
        return len(columns) > 1
    return bool(columns) and not named(part.header, request.label)


def _read(part: Part, request: Request) -> Iterator[Vote]:
    header = part.header
    at = long.locate(part, request, _answer_columns(header, request))
    names = [header[i] for i in at.labels]
    refuse_twins(names)
    packed = named(header, "Answer.taskAnswers")
    paths = {i: _path(header[i], names) for i in at.labels if i not in packed}

    def answer(row: Row) -> Cell:
        fields: dict[str, Any] = {}
        for i, (*groups, last) in paths.items():
            inner = fields
            for group in groups:
                inner = inner.setdefault(group, {})
            inner[last] = _TICKS.get(fold(row[i]), row[i])
        answers = unpack(_unticked(fields), names[0][:6], top=True)
        return answers + tuple(answer for i in packed for answer in form(row[i], header[i]))

    return long.votes(part, request, at, answer)


def _path(name: str, names: list[str]) -> list[str]:
    """The keys that Turk joined to name a column, as in Answer.plant.moss."""
    rest = name[7:].strip()  # After "Answer." or "OUTPUT:".
    return [rest] if any(name.startswith(other + ".") for other in names) else rest.split(".")


def _unticked(fields: dict[str, Any], *, group: bool = False) -> dict[str, Any]:
    """Take an empty cell among a question's true and false ones as false."""
    boxes = group and (
        {*fields} == {"on"} or any(isinstance(value, bool) for value in fields.values())
    )
    return {
        name: _unticked(value, group=True)
        if isinstance(value, dict)
        else (value or False if boxes else value)
        for name, value in fields.items()
    }


TURK = Format(_claims, _read, needs_worker=True)
