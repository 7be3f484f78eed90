"""Certificates: statements as terms, and the evidence for each verdict on them, as JSON."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from axioms.kernel.checker import Checked, Step
from axioms.kernel.encoding import Malformed, Reader, Writer
from axioms.kernel.rules import RULES
from axioms.kernel.statements import KINDS, Statement

FORMAT = 3
STATUSES = {"proved": True, "refuted": False, "unknown": None}
SIGNATURES = {name: rule.arguments for name, rule in RULES.items()}
Json = Mapping[str, Any]
Result = tuple[Statement, Checked | None]  # An unknown has no evidence.


class Offered(NamedTuple):
    """A verdict that is yet to be checked."""

    statement: Statement
    status: str
    steps: Sequence[Step]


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


def offered(data: Json) -> Iterator[Offered]:
    """The results of a certificate of this format, each of which has a status."""
    typed, kinds = Reader(data.get("terms")), {kind.__name__: kind for kind in KINDS}
    for name, entry in data["results"].items():
        if typed(entry.get("kind"), str) not in kinds:
            raise Malformed(f"{name!r:.40} is of no known kind")
        statement = typed(entry.get("statement"), kinds[entry["kind"]])
        if statement.name != name:
            raise Malformed(f"{name!r:.40} names another statement")
        steps = [typed.step(row, SIGNATURES) for row in typed(entry.get("steps"), list)]
        yield Offered(statement, entry["status"], steps)
