"""Certificates of formats 1 and 2, as today's statements and steps. Nothing here is trusted.

Those formats hold formulas as text. The kernel checks the translation like any other certificate,
and what is then shown is printed from the terms that it checked.
"""

import hashlib
import json
from collections.abc import Iterator

from axioms.errors import InvalidCertificate
from axioms.kernel.certificates import Json, Offered
from axioms.kernel.statements import Holds, Shape
from axioms.migrate.statements import statement_of
from axioms.migrate.steps import steps_of
from axioms.migrate.sums import steps_for_sums


def translated(data: Json) -> Iterator[Offered]:
    header = {key: part for key, part in data.items() if key != "results"}
    for name, entry in data["results"].items():
        statement, status = statement_of(header, str(name), entry), entry["status"]
        if not isinstance(evidence := entry.get("evidence"), dict) or not evidence:
            yield Offered(statement, status, ())
        elif evidence.get("for") != _seal(header, name, entry) or status == "unknown":
            raise InvalidCertificate(
                "Its evidence was made for another formula, box, property or status."
            )
        elif "count" in header and isinstance(statement, Shape | Holds):
            yield Offered(
                statement, status, steps_for_sums(statement, status == "proved", evidence)
            )
        else:
            yield Offered(statement, status, steps_of(statement, status == "proved", evidence))


def _seal(header: Json, name: str, entry: Json) -> str:
    """What tied evidence to one statement."""
    modulus = {"modulus": entry["modulus"]} if "modulus" in entry else {}
    text = json.dumps([{**header, **modulus, "format": 1}, name, entry["status"]], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
