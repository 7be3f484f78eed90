"""Label Studio: JSON with a record a task, and CSV or JSON-MIN with one an annotation."""

from collections.abc import Iterator
from typing import Any

from axioms.crowd.reading.answers import (
    BOXES,
    FREE_TEXT,
    SPANS,
    Answer,
    Form,
    Kind,
    joined,
    parsed,
    unpack,
)
from axioms.crowd.reading.columns import has, key
from axioms.crowd.reading.formats.record import Format, Vote, field, objects
from axioms.crowd.reading.parts import Part, Record
from axioms.crowd.reading.request import Request
from axioms.crowd.reading.text import as_uploaded, cell_text, fold

# The key of a result's value that holds a class, by the tag that writes it.
_CLASSES = ("choices", "taxonomy", "rating", "selected", "number")
_REGIONS = {"start": SPANS, "ranges": SPANS} | dict.fromkeys(
    ("x", "points", "rle", "sequence", "vertices"), BOXES
)
_BOOKKEEPING = {
    *("id", "annotator", "annotationid", "createdat", "updatedat", "leadtime"),
    *("agreement", "history", "wascancelled", "groundtruth"),
}


def _claims_tasks(part: Part, request: Request) -> bool:
    first = part.head[0] if part.head else {}
    if "completed_by" in first:
        return isinstance(first.get("result"), list)
    lists = {"annotations", "completions", "predictions"}
    return isinstance(first.get("data"), dict) and not lists.isdisjoint(part.header)


def _read_tasks(part: Part, request: Request) -> Iterator[Vote]:
    part.notes.append("Read a Label Studio export.")
    part.submitted = part.local_ids = True
    for record in part.records():
        if "result" in record:  # Cloud storage holds an annotation a file, with its task inside.
            inner, part.local_ids = record.get("task"), False
            record = (inner if isinstance(inner, dict) else {"id": inner}) | {
                "annotations": [record]
            }
        task = as_uploaded(field(part, record, request.task, record.get("id")))
        yield task, "", None
        for name, noun in (("predictions", "prediction"), ("drafts", "draft")):
            if isinstance(record.get(name), list):
                part.dropped[noun] += len(record[name])
        annotations = objects(part, record, "annotations") + objects(part, record, "completions")
        if request.gold:
            annotations = [one for one in annotations if one.get("ground_truth")] or annotations
        for annotation in annotations:
            worker = field(
                part, annotation, request.worker, _person(annotation.get("completed_by"))
            )
            if _is_cancelled(annotation):
                part.dropped["cancelled annotation"] += 1
                yield task, worker, None
            else:
                results = objects(part, annotation, "result")
                yield task, worker or None, tuple(_results(results))


def _results(results: list[Record]) -> Iterator[Answer]:
    for result in results:
        name, value = cell_text(result.get("from_name")), result.get("value")
        if name and isinstance(value, dict):  # A relation has neither.
            yield _answer(name, value) or Answer(name, "", fault=f"{result.get('type')} results")


def _answer(name: str, value: Any) -> Answer | None:
    """What a result's value says, if it is one."""
    if not isinstance(value, dict):
        return None
    if fault := next((_REGIONS[k] for k in value if k in _REGIONS), ""):
        return Answer(name, "", fault=fault)
    for tag in (tag for tag in _CLASSES if tag in value):
        options = value[tag] if isinstance(value[tag], list) else [value[tag]]
        # A taxonomy's option is a path from its root.
        paths = (" > ".join(map(cell_text, o)) if isinstance(o, list) else o for o in options)
        return Answer(name, joined(paths), Kind.TYPED if tag == "number" else Kind.CHOICE)
    return Answer(name, "", fault=FREE_TEXT) if isinstance(value.get("text"), list) else None


def _claims_flat(part: Part, request: Request) -> bool:
    header = part.header
    return has(header, "id", "annotator") and (
        has(header, "annotation_id") or has(header, "lead_time")
    )


def _read_flat(part: Part, request: Request) -> Iterator[Vote]:
    """The questions and the task's own data are columns alike."""
    part.notes.append("Read a Label Studio export.")
    part.submitted = part.local_ids = True
    spare = _BOOKKEEPING | {key(name) for name in (request.task, request.worker) if name}
    for record in part.records():
        values = {key(name): value for name, value in record.items()}
        task = as_uploaded(field(part, record, request.task, values.get("id")))
        worker = field(part, record, request.worker, _person(parsed(values.get("annotator"))))
        if _is_cancelled(record):
            part.dropped["cancelled annotation"] += 1
            yield task, worker, None
        elif not worker.strip() and not cell_text(values.get("annotationid")).strip():
            yield task, "", None  # Nobody has annotated it yet.
        else:
            columns = (_column(n, v) for n, v in record.items() if n and key(n) not in spare)
            yield task, worker, tuple(answer for form in columns for answer in form)


def _column(name: str, cell: Any) -> Form:
    value = parsed(cell)
    answers = [_answer(name, one) for one in (value if isinstance(value, list) else [value])]
    return tuple(filter(None, answers)) or unpack(cell, name, Kind.FIELD)


def _person(value: Any) -> Any:
    """A user, whom a snapshot may give in full."""
    return (value.get("email") or value.get("id")) if isinstance(value, dict) else value


def _is_cancelled(annotation: Record) -> bool:
    marks = (annotation.get("was_cancelled"), annotation.get("skipped"))
    return any(fold(cell_text(mark)) in ("true", "1") for mark in marks)


LABEL_STUDIO = Format(_claims_tasks, _read_tasks)
LABEL_STUDIO_FLAT = Format(_claims_flat, _read_flat)
