"""A row a label, as people, cleanlab, Toloka and Mechanical Turk write it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from axioms.crowd.reading.answers import Cell, Unusable, cell, form
from axioms.crowd.reading.columns import Role, Row, column, key, matches, missing, named
from axioms.crowd.reading.formats.record import (
    Block,
    Format,
    Vote,
    refuse_data_above,
    refuse_totals,
)
from axioms.crowd.reading.parts import Part
from axioms.crowd.reading.request import Request
from axioms.crowd.reading.text import fold, trim
from axioms.errors import InputError, either
from axioms.output.phrases import listing

PLATFORMS = ("answer.", "output:")  # How Turk and Toloka begin the name of an answer.
# By the column that tells, the values that make a row no vote and what to call such a row.
_REVIEWED = {status: f"{status} row" for status in ("rejected", "skipped", "expired")}
_NO_VOTE = {
    "assignmentstatus": _REVIEWED,
    "assignment:status": _REVIEWED,
    "tainted": {"true": "tainted row"},
}


@dataclass(frozen=True)
class Columns:
    """Positions in a header. Several `task` columns together make one id.

    `truths` has, for a column of labels, the one with the platform's answers to control tasks.
    """

    task: list[int]
    worker: int | None
    labels: list[int]
    status: int | None
    truths: dict[int, int]


def locate(part: Part, request: Request, answers: list[int]) -> Columns:
    """Find the other columns, and say which they are. A name that is given must be there."""
    header, task = part.header, request.task
    keys = [key(name) for name in header]
    has_worker = not request.gold and bool(request.worker or matches(header, "worker", None))
    role: Role = "task" if has_worker else "entry"
    if request.gold:
        task = task if task and matches(header, role, task) else None
        if not (answers and matches(header, role, task)):
            raise _not_gold(header)
    tasks = matches(header, role, task)
    if not (tasks and answers):
        raise absent(header, request, label=not answers)
    if task is None and len(tasks) > 1 and keys[tasks[0]].startswith("input:"):
        tasks = named(header, "assignment:taskid") or tasks  # All the inputs make the question.
    elif task is None or named(header, task):
        tasks = [column(header, role, task)]
    workers = [column(header, "worker", request.worker)] if has_worker else []
    if len({*tasks, *workers, *answers}) < len(tasks + workers + answers):
        raise InputError("The task, the worker and the label must be three different columns.")

    part.checks.append(lambda table: refuse_data_above(part, answers, table.classes))
    part.checks.append(lambda table: refuse_data_above(part, workers, table.workers))
    read = {"task": tasks, "worker": workers, "label": answers if len(answers) == 1 else []}
    names = {role: [header[i] for i in at] for role, at in read.items() if at}
    if any(list(map(fold, found)) != [role] for role, found in names.items()):
        *first, last = (f"the {role} from {listing(found)}" for role, found in names.items())
        part.notes.append(f"Read {', '.join(first)}{' and ' * bool(first)}{last}.")
    status = next((i for i, name in enumerate(keys) if name in _NO_VOTE), None)
    truths = {
        i: keys.index(twin)
        for i in answers
        for twin in (keys[i].replace("output:", "golden:", 1), f"{keys[i]}gold")
        if twin != keys[i] and twin in keys
    }
    part.submitted = keys[answers[0]].startswith(PLATFORMS)
    return Columns(tasks, next(iter(workers), None), answers, status, truths)


def absent(header: Row, request: Request, *, label: bool) -> InputError:
    """Ask at once for the task and the worker, if they are missing, and perhaps for the `label`."""
    given: dict[Role, str | None] = {"task": request.task, "worker": request.worker}
    names = {str(role): name for role, name in given.items() if not matches(header, role, name)}
    return missing(header, names | ({"label": request.label} if label else {}))


def votes(
    part: Part, request: Request, at: Columns, answer: Callable[[Row], Cell]
) -> Iterator[Vote]:
    """A vote from each row that was not rejected."""
    t, w, status, several = at.task[0], at.worker, at.status, len(at.task) > 1
    wanted = [i for i in (*at.task, w, *at.labels, status, *at.truths.values()) if i is not None]
    no_vote = {} if status is None else _NO_VOTE[key(part.header[status])]
    # Turk leaves its last two columns for the requester to fill.
    optional = 2 * ([key(name) for name in part.header[-2:]] == ["approve", "reject"])
    rows = part.rows(wanted, optional=optional)
    if at.truths:
        rows = (_as_truths if request.gold else _noting_truths)(part, at, rows)
    try:
        for row in rows:
            task = _joined(row, at.task) if several else row[t]
            if not (worker := None if w is None else row[w]):
                refuse_totals(row[0], part.place)
            if status is not None and (noun := no_vote.get(fold(row[status]))):
                part.dropped[noun] += 1
                yield task, worker, None
            else:
                yield task, worker, answer(row)
    except Unusable as error:
        raise InputError(f"{part.place}: {error}") from None


def _noting_truths(part: Part, at: Columns, rows: Iterator[Row]) -> Iterator[Row]:
    names = set()
    for row in rows:
        names |= {part.header[i] for i in at.truths.values() if row[i].strip()}
        yield row
    if names:
        use = either("give the same file to --known", "read the same file with read_gold")
        part.notes.append(f"{listing(sorted(names))} could serve as known answers: {use}.")


def _as_truths(part: Part, at: Columns, rows: Iterator[Row]) -> Iterator[Row]:
    """The control tasks with their true answers or, if there are none, the rows as they are."""
    every = [(part.line, row) for row in rows]
    known = [(n, row) for n, row in every if any(row[i].strip() for i in at.truths.values())]
    for line, row in known or every:
        part.line = line
        yield [row[at.truths.get(i, i)] for i in range(len(row))] if known else row


def _read(part: Part, request: Request) -> Iterator[Vote] | Block:
    role: Role = "gold" if request.gold else "label"
    wanted = _label_name(part.header, request)
    at = locate(part, request, matches(part.header, role, wanted))
    a = column(part.header, role, wanted)
    name = part.header[a]
    if request.label is not None and not named(part.header, request.label):
        return votes(part, request, at, lambda row: form(row[a], name))
    plain = at.worker is not None and at.status is None and len(at.task) == 1 and not at.truths
    if plain and (columns := part.columns([*at.task, at.worker or 0, a])):
        codes, texts = columns[2]
        try:
            return Block(columns[0], columns[1], (codes, [cell(text, name) for text in texts]))
        except Unusable:
            pass  # The rows give its place.
    return votes(part, request, at, lambda row: row[a] if row[a].isalnum() else cell(row[a], name))


def _label_name(header: Row, request: Request) -> str | None:
    """The label's column. A name such as `column.question` picks a question within it."""
    name = request.label
    if name is None or named(header, name):
        return name
    holders = [other for other in header if key(name).startswith(key(other) + ".")]
    return max(holders, key=len, default=None if request.gold else name)


def _not_gold(header: Row) -> InputError:
    return InputError(
        f"True labels need the columns task and label. The columns are {listing(header, 40)}."
    )


def _joined(row: Row, columns: Sequence[int]) -> str:
    """One id from several cells, such that different cells give different ids."""
    cells = [trim(row[i]).replace("|", "||") for i in columns]
    return " | ".join(cells) if any(cells) else ""


LONG = Format(lambda part, request: True, _read, needs_worker=True)
