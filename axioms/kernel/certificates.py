"""Reading a certificate: statements as terms, and the evidence for each verdict on them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from axioms.kernel.checker import Step
from axioms.kernel.encoding import Malformed, Reader
from axioms.kernel.rules import RULES
from axioms.kernel.statements import KINDS, Statement

FORMAT = 3
STATUSES = {"proved": True, "refuted": False, "unknown": None}
SIGNATURES = {name: rule.arguments for name, rule in RULES.items()}
Json = Mapping[str, Any]


class Offered(NamedTuple):
    """A verdict that is yet to be checked."""

    statement: Statement
    status: str
    steps: Sequence[Step]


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
