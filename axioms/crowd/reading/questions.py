"""Which of the questions in an export is the one to aggregate."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from axioms.crowd.reading.answers import FREE_TEXT, Form, Kind, refusal
from axioms.crowd.reading.columns import SHOWN, key
from axioms.crowd.reading.merging import class_key
from axioms.crowd.reading.request import Request, option
from axioms.crowd.reading.text import fold
from axioms.crowd.tables.encoding import Codes
from axioms.crowd.tables.ticks import NOTHING
from axioms.errors import InputError
from axioms.output.phrases import listing

_ASIDE = re.compile(r"(comment|feedback|note|remark)s?$")


@dataclass
class _Question:
    name: str
    kind: Kind = Kind.OPTION
    fault: str = ""
    labels: dict[int, str] = field(default_factory=dict)  # By the number of the form.

    def is_free_text(self, uses: Codes) -> bool:
        """Whether answers seldom repeat, and are too many or too long to be classes."""
        options: Counter[str] = Counter()
        for number, label in self.labels.items():
            options.update(dict.fromkeys(label.casefold().split("|"), int(uses[number])))
        wordy = sum(len(text.split()) > 3 for text in options) > max(1, len(options) / 2)
        return len(options) > 0.8 * options.total() and (len(options) > 7 or wordy)

    def spread(self, task: Codes, form: Codes) -> tuple[int, int, int]:
        """How many tasks there are, how many answers, and how many pairs of the two."""
        answers = pd.Index([class_key(label) for label in self.labels.values()], dtype=object)
        ranks, distinct = answers.factorize()
        by_form = np.zeros(form.max() + 1, np.int64)
        by_form[list(self.labels)] = ranks + 1
        pairs = np.unique(task * np.int64(len(distinct) + 1) + by_form[form])
        return len(np.unique(task)), len(distinct), len(pairs)


def choose(
    forms: Mapping[int, Form], task: Codes, cell: Codes, request: Request, classes: Collection[str]
) -> tuple[dict[int, str], list[str]]:
    """The label in each numbered form, and a note on the question that it answers.

    `task` and `cell` are the numbers in each row. True labels are expected among `classes`.
    """
    found: dict[str, _Question] = {}
    for number, form in forms.items():
        for name, label, kind, fault in form:
            question = found.get(fold(name)) or found.setdefault(fold(name), _Question(name))
            question.kind, question.fault = max(question.kind, kind), question.fault or fault
            earlier = question.labels.get(number)
            question.labels[number] = f"{earlier}|{label}" if earlier else label
    # Such as a list of regions that nobody drew.
    found = {n: q for n, q in found.items() if q.fault or {*q.labels.values()} != {NOTHING}}
    if not found:
        return {}, []
    uses = np.bincount(cell, minlength=max(forms) + 1).astype(np.int32)
    for question in found.values():
        known = any(class_key(label) in classes for label in question.labels.values())
        if question.kind in (Kind.FIELD, Kind.TYPED) and not question.fault and not known:
            question.fault = FREE_TEXT * question.is_free_text(uses)
    offered = [question for question in found.values() if question.kind != Kind.OPTION]
    asked = _asked(list(found.values()), offered, request)
    if len(asked) > 1:
        rows = np.isin(cell, list(forms))
        asked = _likely(asked, task[rows], cell[rows], classes)
    usable = [question for question in asked if not question.fault]
    if not usable:
        raise InputError(" ".join(refusal(f"The question {q.name!r}", q.fault) for q in asked[:3]))
    if len(usable) > 1:
        names = [question.name for question in usable]
        raise InputError(
            f"The label could be any of {listing(names, 40)}. Choose one, as in "
            f"{option('label', names[0])}."
        )
    chosen = usable[0]
    others = [q.name + f" ({q.fault})" * bool(q.fault) for q in offered if q is not chosen]
    left_out = f" Left out {listing(others, 6)}." if others else ""
    return chosen.labels, [f"Read the answers to {chosen.name!r}.{left_out}"]


def _asked(every: list[_Question], offered: list[_Question], request: Request) -> list[_Question]:
    """The questions that the request's label names, in full or by some of its dotted steps."""
    if (name := request.label) is None:
        return offered

    def has_steps(question: _Question) -> bool:
        steps = iter(key(question.name).split("."))
        return all(step in steps for step in key(name).split("."))

    found = (
        [question for question in every if question.name == name and question.kind != Kind.OPTION]
        or list(filter(has_steps, offered))
        or list(filter(has_steps, every))
    )
    if not found and not request.gold:
        names = listing([question.name for question in offered], 40)
        raise InputError(f"There is no question {name!r}. The questions are {names}.")
    return found or offered


def _likely(
    questions: list[_Question], task: Codes, form: Codes, classes: Collection[str]
) -> list[_Question]:
    """Leave out boxes for comments, and fields that describe the task."""
    known = [q for q in questions if any(class_key(a) in classes for a in q.labels.values())]
    questions = known or questions
    asides = [q for q in questions if q.kind != Kind.CHOICE and _ASIDE.search(key(q.name))]
    questions = [q for q in questions if q not in asides] or questions
    spreads = {q.name: q.spread(task, form) for q in questions if q.kind == Kind.FIELD}
    # Data are the same for all the workers of a task, and text or a link differs between tasks.
    steady = {name for name, (tasks, _, pairs) in spreads.items() if pairs == tasks}
    unique = {name for name in steady if spreads[name][0] == spreads[name][1]}
    answers = [question for question in questions if question.name not in steady]
    questions = answers or [q for q in questions if q.name not in unique] or questions
    shown = {name for name in spreads if SHOWN.fullmatch(key(name))}
    return [q for q in questions if q.name not in shown] or questions
