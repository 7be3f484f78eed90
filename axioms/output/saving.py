"""Writing certificates, as the JSON that `kernel.encoding` reads, and as files."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from flint import fmpq

from axioms.errors import InputError
from axioms.kernel.certificates import FORMAT
from axioms.kernel.checker import Checked
from axioms.kernel.intervals import Interval
from axioms.kernel.signs import SYMBOLS
from axioms.kernel.statements import Statement
from axioms.kernel.terms import Term, walk
from axioms.output.files import replacing

MOST_BYTES = 100_000_000
Result = tuple[Statement, Checked | None]  # An unknown has no evidence.


class Writer:
    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._numbers: dict[Term, int] = {}

    def __call__(self, value: Any) -> Any:
        if isinstance(value, Term):
            for sub in walk(value, lambda sub: sub not in self._numbers):
                if sub not in self._numbers:
                    label = [] if sub.value is None else [self(sub.value)]
                    self.rows.append([sub.op, *label, *(self._numbers[arg] for arg in sub.args)])
                    self._numbers[sub] = len(self.rows) - 1
            return self._numbers[value]
        if isinstance(value, fmpq | Interval):
            return str(value)
        if isinstance(value, tuple):
            return [self(item) for item in value]
        if isinstance(value, Mapping):
            return {key: self(item) for key, item in value.items()}
        if is_dataclass(value):
            parts = ((f, getattr(value, f.name)) for f in fields(value) if f.compare)
            return {f.name: self(part) for f, part in parts if part != f.default}
        return SYMBOLS[value] if isinstance(value, frozenset) else value


def status_of(checked: Checked | None) -> str:
    return "unknown" if checked is None else "proved" if checked.holds else "refuted"


def certificate(results: Iterable[Result]) -> dict[str, Any]:
    plain = Writer()
    entries = {
        statement.name: {
            "status": status_of(checked),
            "kind": type(statement).__name__,
            "statement": plain(statement),
            "steps": plain(checked.steps) if checked else [],
        }
        for statement, checked in results
    }
    return {"format": FORMAT, "terms": plain.rows, "results": entries}


def save_certificate(data: dict[str, Any], path: str | os.PathLike[str]) -> None:
    text = json.dumps(data, separators=(",", ":")) + "\n"
    if len(text) > MOST_BYTES:
        raise InputError(f"The certificate is past the limit of {MOST_BYTES:,} bytes.")
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
