"""doccano: a file a user, with a record an example. Old versions name the user in each record."""

from collections import defaultdict
from collections.abc import Iterator

from axioms.crowd.reading.answers import SPANS, Answer, holds_json, joined, parsed, unpack
from axioms.crowd.reading.columns import has, matches
from axioms.crowd.reading.formats.record import Format, Vote, field, objects
from axioms.crowd.reading.parts import Part, Record
from axioms.crowd.reading.request import Request
from axioms.crowd.reading.text import cell_text
from axioms.errors import InputError

_ANSWERS = ("label", "labels", "cats", "categories", "entities", "bbox", "segmentation")
# Columns that only doccano writes, and those that its old versions share with other files.
_MARKS, _OLD_MARKS = {"Comments", "annotation_approver"}, {"annotations", "data", "user"}


def _claims(part: Part, request: Request) -> bool:
    header = part.header
    if request.worker or matches(header, "worker", None):
        return False
    if request.label and request.label in header and request.label not in _ANSWERS:
        return False
    marked = not _MARKS.isdisjoint(header) or (
        not matches(header, "task", None)
        and (not _OLD_MARKS.isdisjoint(header) or any(map(_lists_labels, part.head)))
    )
    content = not {"text", "data", "filename"}.isdisjoint(header)
    answers = not {*_ANSWERS, "annotations"}.isdisjoint(header)
    own_truth = request.gold and matches(header, "gold", None) != matches(header, "label", None)
    return has(header, "id") and content and answers and marked and not own_truth


def _lists_labels(record: Record) -> bool:
    return any(isinstance(record.get(name), list) for name in _ANSWERS)


def _read(part: Part, request: Request) -> Iterator[Vote]:
    if part.name == "all" and not request.gold:
        raise InputError(
            "doccano writes this file when a project shares its annotations, and it does not say "
            "who gave which label. Turn the sharing off, and export again."
        )
    part.notes.append("Read a doccano export.")
    part.local_ids = True
    for record in part.records():
        task = field(part, record, request.task, record.get("id"))
        if "annotations" in record:
            yield task, "", None
            by_user = defaultdict(list)
            for annotation in objects(part, record, "annotations"):
                by_user[cell_text(annotation.get("user"))].append(annotation)
            for user, given in by_user.items():
                fault = SPANS * any("start_offset" in one for one in given)
                label = joined(one.get("label") for one in given)
                yield task, user or None, (Answer("label", label, fault=fault),)
            continue
        answers: tuple[Answer, ...] = ()
        for name in _ANSWERS:
            value = record.get(name)
            if isinstance(value, str) and not holds_json(value) and all(value.split("#")):
                value = value.split("#")  # How its CSV joins labels.
            if parsed(value) != []:  # A user's file also lists the examples that they never saw.
                answers += unpack(value, name)
        old = "annotation_approver" in record or "Comments" not in record
        yield task, cell_text(record.get("user") if old else None) or None, answers


DOCCANO = Format(_claims, _read)
