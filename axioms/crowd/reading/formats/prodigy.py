"""Prodigy's db-out: a record an answer, which is a choice or else a yes or no."""

from collections import Counter
from collections.abc import Iterator

from axioms.crowd.reading.answers import BOXES, FREE_TEXT, SPANS, Answer, joined, parsed
from axioms.crowd.reading.formats.record import Format, Vote, field
from axioms.crowd.reading.parts import Part, Record
from axioms.crowd.reading.request import Request, option
from axioms.crowd.reading.text import cell_text, fold
from axioms.crowd.tables.ticks import NOTHING
from axioms.errors import InputError
from axioms.output.phrases import counted, listing

# In these interfaces "accept" only submits what the worker drew or wrote.
_MANUAL = {"image_manual": BOXES, "text_input": FREE_TEXT} | dict.fromkeys(
    ("ner_manual", "spans_manual", "pos_manual", "audio_manual", "relations"), SPANS
)
_SHOWN = ("id", "text", "html", "image")  # Of an option.
_CONTENT = {"user_input": FREE_TEXT, "transcript": FREE_TEXT, "spans": SPANS, "audio_spans": SPANS}


def _claims(part: Part, request: Request) -> bool:
    return "answer" in part.header and bool({"_task_hash", "_input_hash"} & {*part.header})


def _read(part: Part, request: Request) -> Iterator[Vote]:
    part.notes.append("Read a Prodigy export.")
    proposals: Counter[str] = Counter()  # The labels that workers were to accept or reject.
    only = None if request.gold or request.label == "answer" else request.label
    part.submitted = True
    hashes: dict[tuple[str | None, str, int], str] = {}  # By all that a worker was shown.
    by_order = request.task is None  # Whether hashes differ only by the order of the options.
    for record in part.records():
        usual = record.get("_task_hash", record.get("_input_hash"))
        task = field(part, record, request.task, usual)
        usual = record.get("_annotator_id") or record.get("_session_id")
        worker = field(part, record, request.worker, usual) or None
        if by_order and record.get("options") and "_input_hash" in record:
            given, question = cell_text(record["_input_hash"]), _question(record)
            part.inputs.setdefault(task, (given, hash(frozenset(question))))
            if hashes.setdefault((worker, given, hash(question)), task) != task:
                by_order, part.inputs = False, {}
        answer = fold(cell_text(record.get("answer")))
        if answer not in ("accept", "reject", "ignore", ""):
            raise InputError(
                f"{part.place} has the answer {listing([answer])}, and Prodigy's are accept, "
                "reject and ignore."
            )
        chosen, fault = parsed(record.get("accept")), _fault(record)
        choice = isinstance(chosen, list) or bool(record.get("options"))
        if answer == "ignore" or (answer == "reject" and (choice or fault)):
            part.dropped["ignored answer" if answer == "ignore" else "rejected answer"] += 1
            yield task, worker, None
        elif not answer:
            part.dropped["unanswered task"] += 1
            yield task, worker, None
        elif choice:
            options = chosen if isinstance(chosen, list) else [chosen]
            config = parsed(record.get("config"))
            several = isinstance(config, dict) and config.get("choice_style") == "multiple"
            yield task, worker, (Answer("accept", joined(options) or NOTHING * several),)
        elif fault:
            view = cell_text(record.get("_view_id")) or "answer"
            yield task, worker, (Answer(view, "", fault=fault),)
        else:
            proposal = cell_text(record.get("label"))
            proposals[proposal] += 1
            if only is None or fold(proposal) == fold(only):
                yield task, worker, answer
    if only is not None and proposals:
        if fold(only) not in map(fold, proposals):
            raise InputError(f"No task asks about {only!r}, only about {listing(proposals, 40)}.")
        others = sum(times for name, times in proposals.items() if fold(name) != fold(only))
        part.notes.append(f"Left out {counted(others, 'answer')} about labels other than {only!r}.")
    elif len(proposals) > 1:
        part.notes.append(
            f"Each task asks about one of the labels {listing(proposals, 6)}. To keep one label's "
            f"tasks, give {option('label', next(iter(proposals)))}."
        )


def _question(record: Record) -> tuple[str, ...]:
    """What Prodigy hashes beside the input, with the options in the order shown."""
    options = parsed(record["options"])
    shown = (
        [cell_text(one.get(name)) for name in _SHOWN] if isinstance(one, dict) else [cell_text(one)]
        for one in (options if isinstance(options, list) else [options])
    )
    asked = cell_text([record.get("label"), record.get("spans")])
    return *("\0".join(map(fold, texts)) for texts in shown), asked


def _fault(record: Record) -> str:
    view = cell_text(record.get("view_id") or record.get("_view_id"))  # A review names both.
    if view == "blocks" or (not view and "label" not in record):
        return next((fault for name, fault in _CONTENT.items() if record.get(name)), "")
    return _MANUAL.get(view, "")


PRODIGY = Format(_claims, _read)
