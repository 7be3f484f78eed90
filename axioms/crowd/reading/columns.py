"""Which columns of a header hold the task, the worker and the label."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

from axioms.crowd.reading.request import Request, option
from axioms.crowd.reading.text import fold
from axioms.errors import InputError
from axioms.output.phrases import listing

Row = list[str]
Role = Literal["task", "worker", "label", "gold", "row", "entry"]

# In order of preference, and compared as by `key`. A final * stands for anything. The dotted
# names and HITId are Mechanical Turk's, and those with a colon are Toloka's.
_TASK = ("task", "taskid", "hitid", "input:*", "assignment:taskid", "item", "itemid")
NAMES: dict[Role, tuple[str, ...]] = {
    "task": _TASK,
    "worker": (
        *("worker", "workerid", "assignment:workerid"),
        *("annotator", "annotatorid", "rater", "raterid"),
    ),
    "label": ("label", "answer.*", "output:*"),
    "gold": (
        "gold",
        "goldlabel",
        "truth",
        "truelabel",
        "label",
        "answer.*",
        "output:*",
        "golden:*",
    ),
    # The task in a wide file, and in a list without workers. Beside a worker, an id is more often
    # that of the row.
    "row": ("task", "taskid", "hitid", "item", "itemid", "id"),
    "entry": (*_TASK, "id"),
}
# The usual names of what a worker was shown.
SHOWN = re.compile(
    "text|sentence|image|img|audio|video|url|file(name)?|data|content|document|prompt|tweet"
)


def column(header: Row, role: Role, name: str | None) -> int:
    """The one column for a role."""
    found = matches(header, role, name)
    names = [header[i] for i in found]
    if len(found) == 1:
        return found[0]
    refuse_twins(names)
    flag = {"row": "task", "entry": "task", "gold": "label"}.get(role, role)
    if found:
        raise InputError(
            f"The {flag} could be any of {listing(names, 40)}. Choose one, as in "
            f"{option(flag, names[0])}."
        )
    raise missing(header, {flag: name})


def missing(header: Row, names: Mapping[str, str | None]) -> InputError:
    """Ask for every column that is not there. `names` has what was given for each, by option."""
    absent = _series([repr(name or flag) for flag, name in names.items()], "or")
    flags = _series([option(flag) for flag in names], "and")
    wide = f", or give {option('wide', True)} if each worker has a column"
    spare = " The worker can be left out for a plain vote, or if each has their own file."
    return InputError(
        f"There is no column {absent}. The columns are {listing(header, 40)}. Name the "
        f"{_series(list(names), 'and')} column{'s' * (len(names) > 1)} with {flags}"
        f"{'' if names.get('task') else wide}.{spare * ('worker' in names and len(names) > 1)}"
    )


def _series(words: list[str], last: str) -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def refuse_twins(names: Sequence[str]) -> None:
    """Refuse a name that two columns share."""
    if twice := [name for name, times in Counter(filter(None, names)).items() if times > 1]:
        raise InputError(f"Several columns are named {listing(twice[:1])}. Rename all but one.")


def matches(header: Row, role: Role, name: str | None) -> list[int]:
    """The columns with the given name or, if none is given, with the role's best usual name."""
    if name is not None and (named(header, name) or not name.endswith("*")):
        return named(header, name)
    keys = [key(cell) for cell in header]
    for usual in NAMES[role] if name is None else [key(name)]:
        stem, any_end, _ = usual.partition("*")
        if found := [
            i for i, k in enumerate(keys) if k == stem or (any_end and k.startswith(stem))
        ]:
            return found
    return []


def named(header: Row, name: str) -> list[int]:
    """The columns spelled as `name`, or else those that differ in case and spacing only."""
    exact = [i for i, cell in enumerate(header) if cell == name]
    return exact or [i for i, cell in enumerate(header) if key(cell) == key(name)]


def has(header: Row, *names: str) -> bool:
    """Whether there is a column of each name."""
    return all(named(header, name) for name in names)


def likeness(row: Row, request: Request) -> int:
    """How many of the columns that a request needs a row names. A row of one cell is a title."""
    if len(row) < 2:
        return 0
    wanted: Sequence[tuple[Role, str | None]]
    if request.gold:
        wanted = ("entry", None), ("gold", None), ("entry", request.task), ("gold", request.label)
    elif request.wide:
        wanted = (("row", request.task),)
    else:
        wanted = ("entry", request.task), ("worker", request.worker), ("label", request.label)
    return len({found[0] for role, name in wanted if (found := matches(row, role, name))})


def key(name: str) -> str:
    """Equal for names that differ in case, spaces, hyphens and underscores."""
    if name.isascii() and name.isalnum():
        return name.lower()
    return fold(name).replace(" ", "").replace("_", "").replace("-", "")
