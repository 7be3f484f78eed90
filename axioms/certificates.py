"""Checking a saved certificate of any format, and saying what it established."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from axioms import printing
from axioms.errors import InputError, InvalidCertificate, either, stoppable
from axioms.kernel import clock
from axioms.kernel.certificates import FORMAT, STATUSES, Json, Offered, offered
from axioms.kernel.checker import Checked, check
from axioms.kernel.encoding import Malformed
from axioms.output.saving import MOST_BYTES, Result, status_of

Source = Json | str | os.PathLike[str]


@dataclass(frozen=True)
class Confirmation:
    """What a certificate established: its subject, and each result's status."""

    subject: str
    statuses: Mapping[str, str]
    trusted: Mapping[str, tuple[str, ...]]


@stoppable()
def check_certificate(source: Source, *, timeout: float = 60.0) -> Confirmation:
    """Re-check a certificate, given as a path or as parsed JSON.

    Raises `InvalidCertificate` if some evidence does not establish its verdict within `timeout`
    seconds, and `InputError` if this is no certificate.

    The result has `subject`, which says what was checked, and `statuses` and `trusted` by property.
    """
    return confirmation(confirm(source, timeout))


def confirmation(results: Mapping[str, Result]) -> Confirmation:
    return Confirmation(
        printing.summary([statement for statement, _ in results.values()]),
        {name: status_of(checked) for name, (_, checked) in results.items()},
        {name: checked.trusted if checked else () for name, (_, checked) in results.items()},
    )


def confirm(source: Source, timeout: float = 60.0) -> dict[str, Result]:
    """Check as `check_certificate` does, and return each statement with what was checked of it."""
    seconds = clock.seconds(timeout)
    if not isinstance(source, Mapping | str | os.PathLike):
        raise InputError(f"A certificate is a path or parsed JSON, not {source!r:.60}.")
    try:
        return _confirm(source if isinstance(source, Mapping) else _load(Path(source)), seconds)
    except Malformed as error:
        advice = f"Make it again with {either('--certificate', 'save(path)')}."
        raise InputError(f"The certificate is damaged: {error}. {advice}") from None


def _load(path: Path) -> Any:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"{path} is past the limit of {MOST_BYTES:,} bytes for a certificate.")
    try:
        return json.loads(content, object_pairs_hook=_unique)
    except (ValueError, RecursionError) as error:
        raise Malformed(f"it is not JSON ({error!s:.100})") from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise Malformed("a key is repeated")
    return dict(pairs)


def _confirm(data: Any, seconds: float) -> dict[str, Result]:
    offers, results, subjects = _offers(data), dict[str, Result](), set()
    for name, entry in data["results"].items():
        with _checking(name, entry["status"], seconds):
            offer = next(offers)
            results[name] = offer.statement, _checked(offer)
            subjects.add(printing.subject(offer.statement))
    if len(subjects) > 1:
        raise Malformed("its results are about different subjects")
    return results


def _offers(data: Any) -> Iterator[Offered]:
    if not isinstance(data, Mapping) or type(data.get("format")) is not int:
        raise Malformed('it has no "format" number, as the output of --json has none')
    if not 1 <= data["format"] <= FORMAT:
        raise InputError(
            f"The certificate has format {data['format']}, and this release reads formats 1 to "
            f"{FORMAT}. Upgrade crowd-axioms."
        )
    if not isinstance(data.get("results"), Mapping) or not data["results"]:
        raise Malformed('it has no "results"')
    for name, entry in data["results"].items():
        if not isinstance(entry, Mapping) or entry.get("status") not in tuple(STATUSES):
            raise Malformed(f"{name!r:.40} has no status")
    if data["format"] == FORMAT:
        return offered(data)
    from axioms.migrate import translated

    return translated(data)


@contextmanager
def _checking(name: str, status: str, seconds: float) -> Iterator[None]:
    try:
        with clock.limit(seconds):
            yield
    except clock.OutOfTime:
        message = f"{name} was not confirmed within {seconds:g} s. Allow a longer timeout."
        raise InvalidCertificate(message) from None
    except (clock.TooLarge, RecursionError):
        raise InvalidCertificate(f"{name} is not {status}. The terms are too large.") from None
    except InvalidCertificate as error:
        raise InvalidCertificate(f"{name} is not {status}. {error}") from None


def _checked(offer: Offered) -> Checked | None:
    holds = STATUSES[offer.status]
    if holds is None and offer.steps:
        raise InvalidCertificate("It has evidence, which was made for another status.")
    if holds is not None and not offer.steps:
        raise InvalidCertificate("It has no evidence.")
    return None if holds is None else check(offer.statement, holds, offer.steps)
