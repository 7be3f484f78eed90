"""Labelbox: CSV or JSON with a record a label, and NDJSON with one a data row."""

from collections.abc import Iterator
from typing import Any

from axioms.crowd.reading.answers import BOXES, Answer, Form, parsed, unpack
from axioms.crowd.reading.columns import has, key
from axioms.crowd.reading.formats.record import Format, Vote, field, objects
from axioms.crowd.reading.parts import Part, Record
from axioms.crowd.reading.request import Request
from axioms.crowd.reading.text import cell_text, fold, json_fault
from axioms.errors import InputError

_IDS = ("DataRow ID", "External ID", "Labeled Data")
_ANSWERS = ("answer", "answers", "radio_answer", "checklist_answers", "text_answer")


def _claims(part: Part, request: Request) -> bool:
    header = part.header
    if request.label and has(header, request.label) and key(request.label) != "label":
        return False
    ids = not set(map(fold, _IDS)).isdisjoint(map(fold, header))
    flat = has(header, "Label", request.worker or "Created By") and ids
    return flat or has(header, "data_row", "projects")


def _read(part: Part, request: Request) -> Iterator[Vote]:
    part.notes.append("Read a Labelbox export.")
    part.submitted = True
    for record in part.records():
        values = {key(name): value for name, value in record.items()}
        ids = [_inside(record, "data_row").get("id"), *(values.get(key(name)) for name in _IDS)]
        task = field(part, record, request.task, next(filter(cell_text, ids), None))
        yield task, "", None
        for about, said in _labels(part, record, values):
            worker = field(part, about, request.worker, about.get("createdby"))
            if fold(cell_text(about.get("skipped"))) == "true" or _is_skip(said):
                part.dropped["skipped label"] += 1
                yield task, worker, None
            else:
                yield task, worker, _form(part, parsed(said))


def _labels(part: Part, record: Record, values: Record) -> Iterator[tuple[Record, Any]]:
    """What is known of each label of a record, and what it says."""
    if "label" in values:
        yield values, values["label"]
    for name in (projects := _inside(record, "projects")):
        for label in objects(part, _inside(projects, name), "labels"):
            about = _inside(label, "label_details") | _inside(label, "performance_details")
            yield {key(name): value for name, value in about.items()}, label.get("annotations")


def _is_skip(said: Any) -> bool:
    return said in ({}, None) or fold(cell_text(said)) in ("skip", '"skip"', "{}", "")


def _form(part: Part, said: Any) -> Form:
    if isinstance(said, Exception):
        raise InputError(f"{part.place} has damaged JSON as its label ({json_fault(said)}).")
    if not isinstance(said, dict) or not {"classifications", "objects"} & said.keys():
        return unpack(said, "Label", top=True)  # The first editor wrote {question: answer}.
    form: Form = (Answer("Label.objects", "", fault=BOXES),) * bool(said.get("objects"))
    for question in objects(part, said, "classifications"):
        given = next((question[name] for name in _ANSWERS if name in question), None)
        options = list(map(_name, given)) if isinstance(given, list) else _name(given)
        form += unpack(options, f"Label.{_name(question)}")
    return form


def _name(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return next((cell_text(value[k]) for k in ("value", "name", "content") if k in value), "")


def _inside(record: Record, name: str) -> Record:
    inner = parsed(record.get(name))
    return inner if isinstance(inner, dict) else {}


LABELBOX = Format(_claims, _read)
