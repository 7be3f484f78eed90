"""The full report of CrowdFlower, later Figure Eight and Appen: a row a judgment."""

import re
from collections.abc import Iterator
from dataclasses import replace

from axioms.crowd.reading.answers import Cell, Kind, joined, parsed, unpack
from axioms.crowd.reading.columns import Row, column, has, key, refuse_twins
from axioms.crowd.reading.formats import long
from axioms.crowd.reading.formats.record import Format, Vote
from axioms.crowd.reading.parts import Part
from axioms.crowd.reading.request import Request
from axioms.crowd.reading.text import fold

# Ticked boxes stand a line each, or each in its brackets.
_BETWEEN_TICKS = re.compile(r"[\r\n]+|(?<=\]) *(?=\[)")
_OURS = re.compile(r"_.*|orig_.*|.*_gold(_reason)?|", re.IGNORECASE)


def _claims(part: Part, request: Request) -> bool:
    return {"_unit_id", "_worker_id"} <= set(map(fold, part.header))


def _read(part: Part, request: Request) -> Iterator[Vote]:
    """The questions and the unit's own data are columns alike, but only a question has gold."""
    header = part.header
    refuse_twins(header)
    task, worker = request.task or "_unit_id", request.worker or "_worker_id"
    kinds = {
        i: Kind.TYPED if has(header, f"{name}_gold") else Kind.FIELD
        for i, name in enumerate(header)
        if not _OURS.fullmatch(name) and key(name) not in (key(task), key(worker))
    }
    if request.label is not None and (has(header, request.label) or not request.gold):
        kinds = {column(header, "label", request.label): Kind.CHOICE}
    at = long.locate(part, replace(request, task=task, worker=worker), list(kinds))
    part.submitted = True

    def answer(row: Row) -> Cell:
        forms = (unpack(_ticks(row[i]), header[i], kind) for i, kind in kinds.items())
        return tuple(answer for form in forms for answer in form)

    return long.votes(part, request, at, answer)


def _ticks(text: str) -> str:
    return joined(_BETWEEN_TICKS.split(text)) if parsed(text) is text else text


CROWDFLOWER = Format(_claims, _read)
