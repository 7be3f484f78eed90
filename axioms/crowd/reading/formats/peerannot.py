"""peerannot's answers.json, {task: {worker: label}}, and true labels as {task: label}."""

from collections.abc import Iterator

from axioms.crowd.reading.answers import Unusable, cell
from axioms.crowd.reading.columns import likeness
from axioms.crowd.reading.formats.record import Format, Vote
from axioms.crowd.reading.parts import Part
from axioms.crowd.reading.request import Request
from axioms.crowd.reading.text import cell_text
from axioms.errors import InputError


def _claims(part: Part, request: Request) -> bool:
    if not part.head or (named := likeness(part.header, request)) > 1:
        return False
    nested = all(isinstance(value, dict) for value in part.head[0].values())
    return nested or (request.gold and len(part.head) == 1 and not named)


def _read(part: Part, request: Request) -> Iterator[Vote]:
    part.notes.append(
        "Read the outer keys as tasks and the inner keys as workers, as peerannot does."
    )
    for record in part.records():
        for task, answers in record.items():
            if not isinstance(answers, dict) and not request.gold:
                raise InputError(f"The task {task!r:.60} should have an object of workers' labels.")
            yield task, "", None
            for worker, label in answers.items() if isinstance(answers, dict) else [("", answers)]:
                try:
                    yield task, worker, cell(cell_text(label), "label")
                except Unusable as error:
                    raise InputError(f"The task {task!r:.60}: {error}") from None


PEERANNOT = Format(_claims, _read, matrix=True)
