"""Nested values, such as JSON in a cell, as answers to named questions."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from enum import IntEnum
from typing import Any, NamedTuple

from axioms.crowd.reading.text import JSON, JSON_ERRORS, cell_text, json_fault
from axioms.crowd.tables.ticks import NOTHING
from axioms.errors import InputError

SPANS, BOXES, FREE_TEXT = "spans", "boxes or other regions", "free text"
# No class has a longer name, so no more of an answer is kept.
LONGEST = 300

# The keys that place a label, and the keys under which Turk's widgets list such labels.
_POSITIONS = {
    SPANS: ({"start", "end"}, {"start_offset", "end_offset"}, {"startOffset", "endOffset"}),
    BOXES: ({"x", "y"}, {"left", "top"}),
}
_REGIONS = {
    SPANS: {"entities", "spans", "ranges"},
    BOXES: {"inputImageProperties", "boundingBoxes", "bbox", "points", "rle", "vertices"},
}
# An object with only one of these keys stands for its value.
_WRAPPERS = {"choices", "label", "labels", "on", "value"}
_LIKE_JSON = re.compile(r"""\[\s*[\[{("']|\{\s*["']""")
# A list as pandas writes it to CSV.
_QUOTED = re.compile(r"'([^'\\]*)'")
_PRINTED_LIST = re.compile(rf"\[(\s*{_QUOTED.pattern},?)+\s*\]")


class Kind(IntEnum):
    """How sure the file makes it that a question is one to vote on."""

    OPTION = 0  # One tick box of a group, read alone only if it is asked for.
    FIELD = 1  # An answer, or else data that came with the task.
    TYPED = 2  # An answer: a choice, or else free text.
    CHOICE = 3


class Answer(NamedTuple):
    """A label for a question or, if there is a `fault`, what stands there in place of a label."""

    question: str
    label: str
    kind: Kind = Kind.CHOICE
    fault: str = ""


Form = tuple[Answer, ...]  # All that one worker said of one task.
Cell = str | Form


def refusal(subject: str, fault: str) -> str:
    """Why some answers cannot be aggregated."""
    return f"{subject} holds {fault}, and only a choice among classes can be voted on."


def joined(options: Iterable[Any]) -> str:
    """Several options as one label."""
    return "|".join(filter(None, map(cell_text, options)))


def holds_json(text: str) -> bool:
    """A quick first test, which ordinary labels fail."""
    return text.lstrip()[:1] in ("[", "{")


def cell(text: str, column: str) -> Cell:
    """What a cell of labels says. Text that is not JSON is itself the label."""
    if not holds_json(text):
        return text
    answers = unpack(text, column, top=True)
    if [answer.question for answer in answers] in ([], [column]):
        if answers and answers[0].fault:
            raise Unusable(column, answers[0].fault)
        return answers[0].label if answers else ""
    return answers


def form(text: str, column: str) -> Form:
    """As `cell`, with a plain label as the answer to a question named after the column."""
    said = cell(text, column)
    return (Answer(column, said),) * bool(said.strip()) if isinstance(said, str) else said


class Unusable(InputError):
    """A cell that holds no label. Whoever knows its place adds that."""

    def __init__(self, column: str, fault: str) -> None:
        super().__init__(refusal(f"the column {column!r}", fault))


def parsed(value: Any) -> Any:
    """The value of text that is JSON, or an error if it only starts as JSON does."""
    if not isinstance(value, str) or not holds_json(value):
        return value
    text = value.strip()
    if _PRINTED_LIST.fullmatch(text):
        return _QUOTED.findall(text)
    try:
        return JSON.decode(text)
    except JSON_ERRORS as error:
        return error if _LIKE_JSON.match(text) else value


def unpack(value: Any, name: str, kind: Kind = Kind.TYPED, *, top: bool = False) -> Form:
    """The answers in a value. Those inside an object are named by its keys, as in `name.key`.

    The keys at the `top` are separate questions, so one that holds regions spoils no other.
    """
    try:
        return tuple(_answers(value, name, kind, top))
    except RecursionError:
        return (Answer(name, "", kind, "values nested too deeply"),)


def _answers(value: Any, name: str, kind: Kind, top: bool) -> Iterator[Answer]:
    value = _unwrapped(value)
    if fault := _fault(value, top):
        yield Answer(name, "", Kind.TYPED, fault)
    elif isinstance(value, dict):
        fields = {key: _unwrapped(inner, key) for key, inner in value.items()}
        boxes = {key: inner for key, inner in fields.items() if isinstance(inner, bool)}
        if len(boxes) > 1:
            ticked = [key for key, on in boxes.items() if on]
            # Boxes that no question gathers may each be one, so no tick is an answer too.
            yield Answer(name, joined(ticked) or NOTHING * top)
            yield from (Answer(f"{name}.{key}", str(fields.pop(key)), Kind.OPTION) for key in boxes)
        for key, inner in fields.items():
            yield from _answers(inner, f"{name}.{key}", kind, False)
    elif value == []:
        yield Answer(name, NOTHING, kind)
    elif label := (joined(value) if isinstance(value, list) else cell_text(value)).strip():
        long = not top and isinstance(value, str) and len(label) > LONGEST
        yield Answer(name, label[:LONGEST] if long else label, kind, FREE_TEXT * long)


def _unwrapped(value: Any, key: str = "") -> Any:
    """A value without the lists and objects that hold nothing else, such as {"on": true}."""
    while True:
        value = parsed(value)
        if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
            value = value[0]
        elif isinstance(value, dict) and len(value) == 1 and {*value} <= _WRAPPERS | {key}:
            (value,) = value.values()
        else:
            return value


def _fault(value: Any, top: bool = False) -> str:
    """What a value holds, if that is neither labels nor questions."""
    if isinstance(value, Exception):
        return f"damaged JSON ({json_fault(value)})"
    if isinstance(value, dict):
        numbers = {key for key, inner in value.items() if _is_number(inner)}
        for fault, positions in _POSITIONS.items():
            listed = _REGIONS[fault] & value.keys() and not (top and len(value) > 1)
            if listed or any(keys <= numbers for keys in positions):
                return fault
    if not isinstance(value, list):
        return ""
    if nested := [entry for entry in value if isinstance(entry, dict | list)]:
        return _fault(nested[0]) or "a list of lists or of objects"
    numeric = [_is_number(entry) or isinstance(entry, bool) for entry in value]
    if numeric == [True, True, False]:
        return SPANS
    # As a set, [1, 0] would be [0, 1].
    return "a list of numbers, such as a box or a vector" * (len(value) > 1 and any(numeric))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)
