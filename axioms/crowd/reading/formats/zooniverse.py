"""Zooniverse's classifications: a row a volunteer and subject, with the answers in JSON."""

import re
from collections.abc import Iterator
from typing import Any

from axioms.crowd.reading.answers import Answer, Kind, unpack
from axioms.crowd.reading.columns import has, key
from axioms.crowd.reading.formats.record import Format, Vote, field, objects
from axioms.crowd.reading.parts import Part, Record
from axioms.crowd.reading.request import Request
from axioms.crowd.reading.text import cell_text

_PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)")  # Beside an option's text, in Markdown.


def _claims(part: Part, request: Request) -> bool:
    return has(part.header, "annotations", "subject_ids", "user_name")


def _read(part: Part, request: Request) -> Iterator[Vote]:
    part.notes.append("Read a Zooniverse export.")
    for record in part.records():
        values = {key(name): value for name, value in record.items()}
        task = field(part, record, request.task, values.get("subjectids"))
        worker = field(part, record, request.worker, values.get("username"))
        # Every workflow has its own T0.
        workflow = cell_text(values.get("workflowid")).strip()
        annotations = objects(part, values, "annotations")
        yield task, worker, tuple(_answers(annotations, workflow, request.label or ""))


def _answers(annotations: list[Record], workflow: str, asked: str) -> Iterator[Answer]:
    for annotation in annotations:
        value = annotation.get("value")
        if not isinstance(value, list):
            value = _option(value)
        elif value and all(isinstance(inner, dict) and "task" in inner for inner in value):
            yield from _answers(value, workflow, asked)  # Several questions on one screen.
            continue
        else:
            value = list(map(_option, value))
        name = f"{workflow}.{cell_text(annotation.get('task'))}".lstrip(".")
        if asked and key(asked) in ("annotations", key(cell_text(annotation.get("task_label")))):
            name = f"{asked}.{name}"
        yield from unpack(value, name, Kind.TYPED)


def _option(value: Any) -> Any:
    """The text of an answer, of a survey's choice or of a drop-down list's entry."""
    if isinstance(value, dict) and ("choice" in value or "select_label" in value):
        value = value.get("choice") or value.get("label") or value.get("value")
    if isinstance(value, str):
        return _PICTURE.sub("", value).strip() or value
    return str(value) if type(value) is int else value


ZOONIVERSE = Format(_claims, _read)
